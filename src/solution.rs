//! Solutions.

/// A set of options that solves a [`Model`](crate::Model).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution(Vec<usize>);

impl Solution {
    pub(crate) fn new(options: impl IntoIterator<Item = u32>) -> Self {
        let mut options: Vec<usize> = options.into_iter().map(|option| option as usize).collect();
        options.sort_unstable();
        Self(options)
    }

    /// The chosen options by position in the model, ascending.
    pub fn options(&self) -> &[usize] {
        &self.0
    }
}

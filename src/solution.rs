//! Solutions.

use smallvec::SmallVec;

/// A set of options that solves a [`Model`](crate::Model).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution(Options);

/// A listing makes solutions on one thread and drops them on another, where a heap is slow. Small ones need none.
type Options = SmallVec<[usize; 16]>;

impl Solution {
    pub(crate) fn new(options: impl IntoIterator<Item = u32>) -> Self {
        let mut options: Options = options.into_iter().map(|option| option as usize).collect();
        options.sort_unstable();
        Self(options)
    }

    /// The options must ascend.
    pub(crate) fn sorted(options: &[u32]) -> Self {
        let mut own = Options::with_capacity(options.len());
        own.extend(options.iter().map(|&option| option as usize));
        Self(own)
    }

    /// For a model that is too large to build: numbers that only its adapter can read.
    pub(crate) fn coded(numbers: impl IntoIterator<Item = u32>) -> Self {
        Self(numbers.into_iter().map(|number| number as usize).collect())
    }

    /// The chosen options by position in the model, ascending. Where the model is
    /// [too large to build](crate::Model::check_size), the numbers mean something only to [`Tiler::tiling`](crate::Tiler::tiling).
    pub fn options(&self) -> &[usize] {
        &self.0
    }
}

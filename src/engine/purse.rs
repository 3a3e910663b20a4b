//! The money side of a priced search.

/// The share of the allowance that a paced search holds back at its root.
const RESERVE: f64 = 0.85;

#[derive(Clone, Copy, Default)]
pub(crate) struct Purse<'a> {
    /// By the model's numbers, ascending, so that those which a node can afford come first. Empty
    /// unless the search is priced.
    pub prices: &'a [u64],
    /// The most that a solution's prices may add up to.
    pub allowance: i128,
    /// If set, the options in a solution, over which spending must be spread about evenly. That misses
    /// some solutions, but passes over most nodes: those that spend early and then need luck.
    pub pace: Option<f64>,
    /// The prices of the options chosen above the part of the engine that is at work.
    pub paid: i128,
}

impl Purse<'_> {
    /// What is left after paying `more` for a total of `chosen` options; `None` if that is too much.
    #[inline(always)]
    pub fn left(&self, more: i128, chosen: usize) -> Option<u64> {
        let left = self.allowance - self.paid - more;
        let clamped = |amount: i128| amount.clamp(0, u64::MAX.into()) as u64;
        let reserve =
            |options: f64| RESERVE * clamped(self.allowance) as f64 * (1.0 - chosen as f64 / options);
        (left >= 0 && self.pace.is_none_or(|options| clamped(left) as f64 >= reserve(options)))
            .then(|| clamped(left))
    }
}

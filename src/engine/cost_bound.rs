//! Pruning a depth-first search by reduced costs.

/// A solution is wanted only if its options' reduced costs, none of them negative, add up to no more
/// than the *gap* between the highest cost of interest and the dual bound.
#[derive(Clone, Copy, Default)]
pub(super) struct CostBound<'a> {
    /// By option, ascending, so that those within a node's gap come first. Empty if there is no bound.
    pub reduced_costs: &'a [u64],
    pub gap: i128,
    /// The reduced costs of the options chosen above the part of the engine that is at work.
    pub used: i128,
    pub pace: Option<Pace>,
}

/// A heuristic: the gap must be used up about evenly over a solution's options. That misses some
/// solutions, but passes over most nodes: those that use it early and can then take only options of reduced cost near 0.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// The expected number of options in a solution.
    pub options: f64,
    /// The share of the gap that is held back at the root, and released level by level.
    pub reserve: f64,
}

impl CostBound<'_> {
    /// The gap that is left after `more` is used, with `chosen` options in all; `None` if that is too much.
    #[inline(always)]
    pub fn left(&self, more: i128, chosen: usize) -> Option<u64> {
        let left = self.gap - self.used - more;
        let clamped = |amount: i128| amount.clamp(0, u64::MAX.into()) as u64;
        let reserve =
            |pace: Pace| pace.reserve * clamped(self.gap) as f64 * (1.0 - chosen as f64 / pace.options);
        let is_within = left >= 0 && self.pace.is_none_or(|pace| clamped(left) as f64 >= reserve(pace));
        is_within.then(|| clamped(left))
    }
}

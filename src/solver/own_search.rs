//! What an adapter knows that its model does not show: searches and tests of its own, and a smaller model for one solution.

use std::sync::Arc;

use crate::model::{Model, Solution};

/// An adapter's ways to one solution, or to a cheapest one. None of them reads its model.
pub(crate) trait Shortcuts: Send + Sync {
    /// Searches for any solution. With a seed, they go another way.
    fn searches(&self, seed: Option<u64>) -> Vec<Box<dyn OwnSearch>>;

    /// Searches for ever cheaper solutions, and a lower bound on the total cost; `None` if it has no such searches.
    fn cheap_searches(&self) -> Option<(Vec<Box<dyn OwnSearch>>, i64)> {
        None
    }

    /// A smaller model that has a solution just if the real one has and, if asked, the same least cost.
    fn stand_in(&self, _keeps_cost: bool) -> Option<StandIn> {
        None
    }
}

/// A test of solutions that an adapter's model cannot express.
pub(crate) trait Filter: Send + Sync {
    /// `None` if it needs more than so many bytes, or if `spend`, which records its ticks, says not to go on.
    fn passes(&self, solution: &Solution, spend: &dyn Fn(u64) -> bool, bytes: usize) -> Option<bool>;
}

#[derive(Clone)]
pub(crate) struct StandIn {
    pub model: Model,
    /// Turns its solutions into the real model's.
    pub restore: Arc<dyn Fn(&Solution) -> Solution + Send + Sync>,
}

pub(crate) trait OwnSearch: Send {
    /// Its method, in words for the user.
    fn name(&self) -> &'static str;

    /// Its weight beside the adapter's other searches.
    fn weight(&self) -> f64 {
        1.0
    }

    /// Does a little work, and adds the ticks for that. A search for cheaper solutions wants those that cost no more than `most`,
    /// which never rises, and it may be called again after a solution.
    fn step(&mut self, most: i64, ticks: &mut u64) -> Option<Settled>;
}

pub(crate) enum Settled {
    /// A solution of the real model.
    Solution(Solution),
    /// There is none or, in a search for cheaper ones, none that is still wanted.
    NoSolution,
    GaveUp,
}

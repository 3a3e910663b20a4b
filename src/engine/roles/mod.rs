//! What an engine can do, as the solver sees it.

mod budget;
mod finder;
mod search;
mod sweep;

use crate::model::matrix::Matrix;

pub(crate) use budget::Budget;
pub(crate) use finder::{Finder, FinderKind, FinderSetup, Outcome, in_steps};
pub(crate) use search::{Branch, Host, Report, Scratch, Search, SearchSetup};
pub(crate) use sweep::{
    CostLimit, CountingSweep, Halt, Halves, Index, LayeredSweep, NewSweep, Purpose, Resources, Shares, Sweep,
    SweepSetup, Tracer,
};

/// A method of search. It fills one role or more, and gives the way to set itself up for each.
pub(crate) trait Engine: Sync {
    /// The name of the strategy that uses this engine alone.
    fn name(&self) -> &'static str;

    /// To count and list depth first, in jobs.
    fn search(&self) -> Option<NewSearch> {
        None
    }

    /// Whether its search may be far better on this problem than the usual one, so that `auto` should compare them.
    fn is_specialist_for(&self, _matrix: &Matrix) -> bool {
        false
    }

    /// To find one solution, or prove that there is none.
    fn finder(&self) -> Option<&'static FinderKind> {
        None
    }

    /// To count, list and optimise by merging equal states.
    fn sweep(&self) -> Option<NewSweep> {
        None
    }

    /// Whether it finds the cheapest solutions, by [branch and bound](super::branch_bound).
    fn branches_and_bounds(&self) -> bool {
        false
    }
}

pub(crate) type NewSearch = for<'m> fn(SearchSetup<'m>) -> Result<Box<dyn Search + 'm>, Unsuited>;

/// Why an engine cannot take a problem, in words for the user.
#[derive(Debug)]
pub(crate) struct Unsuited(pub String);

//! What a run can be asked for. Each task is a function over a context and a query.

mod best;
mod count;
mod decomposition;
mod estimate;
mod list;
mod optimise;
mod query;
mod sample;
mod sample_tree;
mod small;
mod solve;
mod split;
mod trials;

pub(super) use best::best;
pub(super) use count::{Share, count, count_shares};
pub use estimate::Estimate;
pub(super) use estimate::estimate;
pub(super) use query::Query;
pub(super) use small::{count_small, solve_small};
pub(super) use solve::solve;
pub(super) use split::split;

use super::runtime::Outlet;
use crate::error::{Error, Result};
use crate::solver::context::Context;

/// A task that sends solutions as it goes.
#[derive(Clone, Copy)]
pub(super) enum Listing {
    All,
    Samples { seed: u64 },
}

impl Listing {
    pub fn send(self, context: &Context, query: &Query, outlet: Outlet) -> Result<()> {
        let ended = match self {
            Self::All => list::list(context, query, outlet),
            Self::Samples { seed } => sample::sample(context, query, seed, outlet),
        };
        ended.map_err(Error::without_partial)
    }
}

//! What a run can be asked for. Each task is a function over a context and a query.

mod best;
mod conflict;
mod count;
mod decomposition;
mod estimate;
mod explain;
mod filter;
mod list;
mod odds;
mod optimise;
mod query;
mod sample;
mod sample_tree;
mod small;
mod solve;
mod split;
mod trials;

pub(super) use best::best;
pub use conflict::Conflict;
pub(super) use conflict::conflict;
pub(super) use count::{Share, count, count_shares};
pub use estimate::Estimate;
pub(super) use estimate::estimate;
pub(super) use filter::{Limited, filter, within_limits};
pub use odds::Odds;
pub(super) use odds::odds;
pub(super) use query::Query;
pub(super) use small::{count_small, solve_small};
pub(super) use solve::solve;
pub(super) use split::split;

use std::sync::Arc;

use super::runtime::Outlet;
use crate::error::{Error, Result};
use crate::model::matrix::{Item, Matrix};
use crate::model::{Model, Solution};
use crate::presolve::Residual;
use crate::solver::context::Context;

/// A task that sends solutions as it goes.
#[derive(Clone)]
pub(super) enum Listing {
    All,
    Samples {
        seed: u64,
    },
    /// One that does not search the run's own model.
    Own(Arc<Sender>),
}

type Sender = dyn Fn(&Context, Outlet) -> Result<()> + Send + Sync;

impl Listing {
    pub fn send(&self, context: &Context, query: &Query, outlet: Outlet) -> Result<()> {
        if !matches!(self, Self::Own(_))
            && let Some((whole, exact)) = with_slack(context, query)?
        {
            let own = |solution: Solution| {
                Solution::new(
                    solution.options().iter().filter_map(|&option| whole.origin.get(option).copied()),
                )
            };
            let outlet = |batch: Vec<Solution>| outlet(batch.into_iter().map(own).collect());
            return self.send(context, &Query::of(Model::nameless(exact)), &outlet);
        }
        let ended = match self {
            Self::All => list::list(context, query, outlet),
            Self::Samples { seed } => sample::sample(context, query, *seed, outlet),
            Self::Own(send) => send(context, outlet),
        };
        ended.map_err(Error::without_partial)
    }
}

/// The residual problem, and the same with implied slack. A checkpoint and symmetry classes go by the model's own options.
fn with_slack(context: &Context, query: &Query) -> Result<Option<(Residual, Matrix)>> {
    let is_free =
        query.classes.is_none() && query.symmetries.is_none() && !context.runtime.checkpoint.is_active();
    if !is_free || query.model.matrix().items.iter().all(|&item| item == Item::EXACT) {
        return Ok(None);
    }
    let instance = query.instance();
    Ok(instance
        .residual(context)?
        .and_then(|whole| instance.with_slack(context, &whole).map(|exact| (whole, exact))))
}

//! Which engine runs next, and for how long. Only [`plan`] reads the strategy.

mod challenger;
mod context;
mod counting;
mod eliminator;
mod finders;
mod member;
mod opening;
mod optimiser;
mod own_search;
mod plan;
mod race;
mod searcher;
mod sweep_design;
mod sweep_forecast;
mod sweep_jobs;
mod sweeper;
mod tree_size;

pub(super) use challenger::{Challenger, Verdict};
pub(super) use context::{Context, Instance};
pub(super) use counting::count_by_race;
pub(super) use finders::{Finders, Finding};
pub(super) use opening::{Opening, open_listing};
pub(super) use optimiser::optimise;
pub(super) use own_search::{NewOwnSearch, OwnFinder};
pub(crate) use own_search::{OwnSearch, Settled};
pub(crate) use plan::{Plan, Task, choose, is_able};
pub(super) use race::{Output, Race};
pub(super) use searcher::Searcher;
pub(super) use sweep_design::Goal;
pub(super) use sweep_jobs::{count_by_sweeps, count_part, divide_count, list_by_sweeps};
pub(super) use sweeper::Traced;
pub(super) use tree_size::{Samples, TreeEstimator};

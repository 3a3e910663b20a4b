//! Running one depth-first search or one sweep, with its threads, memory, forecasts and snapshots. Nothing here chooses
//! between methods.

mod searcher;
mod sweep_design;
mod sweep_forecast;
mod sweep_jobs;
mod sweeper;
mod tree_size;

pub(super) use searcher::Searcher;
pub(super) use sweep_design::Goal;
pub(super) use sweep_jobs::{count_by_sweeps, count_part, divide_count, list_by_sweeps, send_all};
pub(super) use sweeper::{Status, Sweeper, Traced};
pub(super) use tree_size::{Samples, TreeEstimator};

//! The public face of the search, and the layers behind it.
//!
//! A `task` puts the `methods` of its `lineup` in a `schedule`. A method runs an engine through a `driver`, on the
//! threads and by the clock of the `runtime`.

mod assumptions;
mod context;
mod driver;
mod facade;
mod filtered;
mod folder;
mod lineup;
mod methods;
mod own_search;
mod plan;
mod questions;
mod replay;
mod request;
mod runtime;
mod schedule;
mod solutions;
mod strategy;
mod symmetries;
mod task;
#[cfg(test)]
mod tests;

pub use facade::Solver;
pub use folder::JobFolder;
pub(crate) use own_search::{Filter, OwnSearch, Settled, Shortcuts, StandIn};
pub(crate) use plan::{Task, is_able};
pub(crate) use runtime::files::read as read_file;
pub use runtime::{Event, Progress, Refutation, Statistics, Stopper};
pub use solutions::Solutions;
pub use strategy::Strategy;
pub use symmetries::Symmetries;
pub use task::{Conflict, Estimate, Odds};

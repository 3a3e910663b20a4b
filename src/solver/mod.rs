//! The public face of the search, over three layers: tasks, the portfolio and the runtime.

mod assumptions;
mod facade;
mod folder;
mod portfolio;
mod replay;
mod request;
mod runtime;
mod solutions;
mod strategy;
mod symmetries;
mod task;
#[cfg(test)]
mod tests;

pub use facade::Solver;
pub use folder::JobFolder;
pub(crate) use portfolio::{OwnSearch, Settled};
pub(crate) use portfolio::{Task, is_able};
pub(crate) use runtime::files::read as read_file;
pub use runtime::{Event, Progress, Refutation, Statistics, Stopper};
pub use solutions::Solutions;
pub use strategy::Strategy;
pub use symmetries::Symmetries;
pub use task::Estimate;

//! Comparing ways to search: measuring a run, and showing many runs as a table and as JSON.

pub(crate) mod comparison;
#[allow(missing_docs, reason = "they are no part of the public API")]
pub mod generators;
mod json;
mod measurement;
mod table;

pub use comparison::Comparison;
pub use measurement::{Measurement, Outcome, Task};

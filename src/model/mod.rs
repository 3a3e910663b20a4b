//! Exact-cover problems and their solutions.

mod builder;
mod definition;
pub(crate) mod matrix;
pub(crate) mod pairs;
mod verify;

pub(crate) use builder::Draft;
pub use builder::ModelBuilder;
pub(crate) use definition::Recipe;
pub use definition::{Model, Shortage};
pub use verify::Violation;

pub use crate::solution::Solution;

//! Cells, lattices and their motions.

pub(crate) mod balls;
mod brick;
mod cell;
mod lattice;
mod region;
mod seams;

pub use brick::Brick;
pub use cell::Cell;
pub use lattice::Lattice;
pub(crate) use lattice::Motion;
pub(crate) use region::{Region, bounding_box};
pub(crate) use seams::Seams;

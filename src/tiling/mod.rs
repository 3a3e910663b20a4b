//! The tiling adapter: a board and pieces become a model with one option for each placement.

mod area;
mod board;
pub(crate) mod catalogue;
mod challenge;
mod collections;
mod constraints;
mod difficulty;
mod encoding;
mod hints;
mod keys;
mod kind;
mod layout;
mod leaving;
pub(crate) mod letters;
mod motions;
mod obstacles;
pub(crate) mod pattern;
mod piece;
mod placed;
mod puzzle;
mod reason;
mod rectangles;
mod skyline;
mod solved;
#[cfg(test)]
mod tests;
mod tiler;
mod verify;

pub use board::Board;
pub(crate) use board::Mark;
pub use challenge::{Challenge, Challenges};
pub use collections::Collection;
pub use keys::{Apart, Wrap};
pub(crate) use kind::Kind;
pub use motions::Distinct;
pub(crate) use piece::ANY;
pub use piece::Piece;
pub(crate) use placed::placed_copies;
pub(crate) use puzzle::Dialect;
pub use puzzle::Puzzle;
pub use reason::Reason;
pub use solved::{Placement, Tiling};
pub use tiler::Tiler;

//! Puzzles whose board and pieces are all rectangles or bricks. Nothing here lists cells, so the work follows the number of
//! pieces and not the unit of length.

mod bounds;
mod check;
mod greedy;
mod pairs;
mod problem;
mod reduced;
mod skyline;
mod sums;
mod unbuilt;

pub(super) use bounds::{lower_bound, obstacle};
pub(super) use check::check;
pub(super) use greedy::Greedy;
pub(super) use pairs::Pairs;
pub(super) use problem::{Boxes, Encode, Goal, Packing};
pub(super) use reduced::Reduced;
pub(super) use skyline::Skyline;
pub(super) use unbuilt::{Unbuilt, coded, decoded};

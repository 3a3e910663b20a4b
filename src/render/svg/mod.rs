//! SVG.

mod booklet;
mod bricks;
mod drawing;
mod flat;
#[cfg(any(test, feature = "draft"))]
pub(crate) mod parts;
mod path;
mod sheet;
mod solid;
mod steps;

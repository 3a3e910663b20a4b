//! SVG.

mod booklet;
mod drawing;
mod flat;
mod path;
mod sheet;
mod solid;

//! Reading problems from text, and writing models for other solvers.

mod any;
mod boardcover;
pub(crate) mod detect;
mod dlx;
mod drawing;
mod export;
mod fields;
mod fill;
mod json;
mod kind;
mod matrix;
mod miniexact;
mod options;
mod orlib;
mod pieces;
pub(crate) mod puzzle;
mod shape;
mod sudoku;
pub(crate) mod text;
mod toml_syntax;
mod xmpuzzle;

pub(crate) use any::{Content, Reader};
#[cfg(any(test, feature = "draft"))]
pub(crate) use detect::candidates;
pub use export::Export;
pub(crate) use export::xmpuzzle::write as write_xmpuzzle;
pub use kind::Format;
pub use shape::migrate_shapes;
pub(crate) use sudoku::{Form as SudokuForm, Grid as SudokuGrid};

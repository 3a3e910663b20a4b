//! Reading problems from text, and writing models for other solvers.

mod any;
mod boardcover;
mod detect;
mod dlx;
mod drawing;
mod export;
mod fields;
mod fill;
mod kind;
mod matrix;
mod miniexact;
mod orlib;
mod pieces;
pub(crate) mod puzzle;
mod sudoku;
pub(crate) mod text;
mod xmpuzzle;

pub(crate) use any::{Content, Reading, read};
pub use export::Export;
pub use kind::Format;
pub(crate) use sudoku::{Form as SudokuForm, Grid as SudokuGrid};

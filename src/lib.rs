//! A fast exact-cover solver, with adapters for polyform tiling and hole filling.
//!
//! | to | start at |
//! | --- | --- |
//! | solve an exact-cover problem of your own | [`ModelBuilder`], then [`Solver`] |
//! | tile a board with pieces | [`Puzzle`] |
//! | load a file in any format, or a bundled example | [`Source`] |
//! | print or cut a puzzle's pieces | [`Kit`] |
//! | match pieces to holes | [`Fill`] |
//! | compare strategies, or try a branching rule of your own | [`Comparison`], [`Branching`] |
//!
//! ```
//! use polycover::{ModelBuilder, Solver};
//!
//! let mut builder = ModelBuilder::new();
//! for item in ["a", "b", "c"] {
//!     builder.primary(item)?;
//! }
//! builder.option(["a", "b"])?;
//! builder.option(["b", "c"])?;
//! builder.option(["c"])?;
//! let solution = Solver::new(&builder.build()?).solve()?;
//! assert_eq!(solution.unwrap().options(), [0, 2]);
//! # Ok::<(), polycover::Error>(())
//! ```

mod bench;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod count;
mod cpu;
mod decimal;
#[cfg(any(test, feature = "draft"))]
#[doc(hidden)]
pub mod draft;
mod engine;
mod error;
mod escape;
mod family;
mod files;
mod fill;
mod format;
mod geometry;
mod job;
mod limits;
mod model;
#[cfg(test)]
mod oracle;
mod presolve;
mod problem;
mod render;
mod sliding;
mod solution;
mod solver;
mod sort;
mod store;
mod sudoku;
mod symmetry;
mod sync;
mod tiling;
mod tuning;

#[doc(hidden)]
pub use bench::generators;
pub use bench::{Comparison, Measurement, Outcome, Task};
pub use count::Count;
pub use decimal::Decimal;
pub use engine::{Branching, Candidate, Rule};
pub use error::{Error, ErrorKind, Remedy, Result, StopReason};
pub use family::{Boards, Coverage, Family};
pub use fill::{Fill, Filling, Match};
#[doc(hidden)]
pub use format::migrate_shapes;
pub use format::{Export, Format};
pub use geometry::{Brick, Cell, Lattice};
pub use model::{Model, ModelBuilder, Shortage, Solution, Violation};
pub use problem::{Example, Problem, Problems, Record, Source};
pub use render::{Kit, Mesh, Picture};
pub use sliding::{Disassembly, Move};
pub use solver::{
    Conflict, Estimate, Event, JobFolder, Odds, Progress, Refutation, Solutions, Solver, Statistics, Stopper,
    Strategy, Symmetries,
};
pub use tiling::{
    Apart, Board, CellOdds, Challenge, Challenges, Collection, Distinct, Hint, Piece, Placement,
    PlacementOdds, Puzzle, Reason, Symmetry, Tiler, Tiling, Wrap,
};

/// Runs the code in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

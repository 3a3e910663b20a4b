//! The command line.

mod commands;
mod contests;
mod families;
mod files;
mod long_runs;
mod puzzles;
mod searches;
mod shared;
mod values;

pub use commands::{Arguments, Command};
pub use contests::{Boardcover, Fill};
pub use families::{Bench, By, Table};
pub use files::{Examples, Export, Verify};
pub use long_runs::{Estimate, Merge, Split, Work};
pub use puzzles::{Challenge, Hint, Pieces};
pub use searches::{Best, Count, Sample, Solve};
pub use shared::{Drawing, Problem, Reading, Resources, Results, Saving, Search, Sliding};
pub use values::{Method, Peer};

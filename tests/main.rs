//! The tests of the public API and of the command, as one program: each further one would add to the build.

#[cfg(all(feature = "cli", unix))]
mod bench;
mod bricks;
mod burrtools;
#[cfg(all(feature = "cli", unix))]
mod cli;
mod common;
#[cfg(all(feature = "cli", unix))]
mod destinations;
mod export;
mod families;
mod file_forms;
mod finding;
mod formats;
mod fuzz;
#[cfg(all(feature = "cli", unix))]
mod gpu;
mod growth;
mod hosts;
mod key_cases;
mod layers;
#[cfg(all(feature = "cli", unix))]
mod long_runs;
mod making;
mod pictures;
mod puzzle_keys;
mod puzzles;
#[cfg(all(feature = "cli", unix))]
mod questions;
#[cfg(all(feature = "cli", unix))]
mod separable;
#[cfg(all(feature = "cli", unix))]
mod shell;
#[cfg(all(feature = "cli", unix))]
mod slurm_script;
mod solver;
#[cfg(all(feature = "cli", unix))]
mod stored;
#[cfg(all(feature = "cli", unix))]
mod tables;
mod tiling;

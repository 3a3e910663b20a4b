//! The tests of the public API and of the command, as one program: each further one would add to the build.
//! `compat/` stands apart, since its files never change.

#[cfg(all(feature = "cli", unix))]
mod bench;
#[cfg(all(feature = "cli", unix))]
mod cli;
mod common;
#[cfg(all(feature = "cli", unix))]
mod destinations;
mod export;
mod file_forms;
mod finding;
mod formats;
mod fuzz;
mod growth;
mod hosts;
mod layers;
#[cfg(all(feature = "cli", unix))]
mod long_runs;
mod pictures;
mod puzzles;
#[cfg(all(feature = "cli", unix))]
mod shell;
#[cfg(all(feature = "cli", unix))]
mod slurm_script;
mod solver;
mod tiling;

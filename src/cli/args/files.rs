//! The flags of `verify`, `export` and `examples`, which check or write a file with no search.

use std::path::PathBuf;

use crate::Export as Target;
use clap::Args;

use super::shared::Problem;

#[derive(Args)]
pub struct Verify {
    /// The solutions, as JSON Lines; `-` for standard input
    #[arg(long, value_name = "FILE")]
    pub solutions: PathBuf,
    #[command(flatten)]
    pub problem: Problem,
}

#[derive(Args)]
pub struct Export {
    /// dlx for Knuth's programs, lp for integer programming, cnf for SAT solvers and model counters, or xmpuzzle for BurrTools
    #[arg(long, value_name = "FORMAT")]
    pub to: Target,
    /// Write to FILE, rather than to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub problem: Problem,
}

#[derive(Args)]
pub struct Examples {
    /// The example to print
    pub name: Option<String>,
}

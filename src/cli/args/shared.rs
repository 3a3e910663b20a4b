//! The groups of flags that commands share.

use std::path::PathBuf;
use std::time::Duration;

use crate::{Distinct, Format, Lattice, Solver};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::values::{Method, MethodParser, parse_size, parse_time};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Problem")]
#[command(group = clap::ArgGroup::new("source").required(true).args(["file", "example", "board"]))]
pub struct Problem {
    /// A puzzle, DLX, matrix, JSON, OR-Library, sudoku, miniexact or BurrTools file; `-` for standard input
    #[arg(value_name = "PROBLEM")]
    pub file: Option<PathBuf>,
    /// A bundled problem; `polycover examples` lists them
    #[arg(long, value_name = "NAME")]
    pub example: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
}

// A problem without a file, and how to read one. The command must have the arguments `file` and `example`.
#[derive(Args, Clone, Default)]
pub struct Reading {
    /// A size such as 6x10 or 3x4x5, "pyramid 5", or a drawing such as "..#/..."
    #[arg(long, requires = "pieces")]
    pub board: Option<String>,
    /// Built-in pieces, such as "pentominoes,O4" or "L3:any"
    #[arg(long, requires = "board", conflicts_with_all = ["file", "example"])]
    pub pieces: Option<String>,
    /// The lattice of --board: square, cube, hex, triangle or sphere
    #[arg(long, requires = "board", conflicts_with_all = ["file", "example"])]
    pub lattice: Option<Lattice>,
    /// The file's format: dlx, puzzle, matrix, options, orlib, orlib-cover, sudoku, miniexact or xmpuzzle [default: from its extension, or else its content]
    #[arg(long, conflicts_with_all = ["example", "board"])]
    pub format: Option<Format>,
    /// The first row of a matrix names the items, even if it has only 0 and 1
    #[arg(long, conflicts_with_all = ["example", "board"])]
    pub header: bool,
    /// The first row of a matrix is an option, even if it is 0,1
    #[arg(long, conflicts_with_all = ["example", "board", "header"])]
    pub no_header: bool,
    /// Which problem of a BurrTools file, from 1
    #[arg(long, value_name = "N", conflicts_with_all = ["example", "board"], value_parser = clap::value_parser!(u32).range(1..))]
    pub problem: Option<u32>,
    /// Take the cell with this label off the board, overriding the puzzle's `leave` key; may be repeated
    #[arg(long, value_name = "LABEL")]
    pub leave: Vec<String>,
}

#[derive(Args)]
pub struct Classes {
    /// Treat tilings as one if a rotation or reflection of the board maps one to the other; with `=rotations`, only a rotation
    #[arg(long, value_name = "MOTIONS", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    #[arg(value_parser = PossibleValuesParser::new(["all", "rotations"])
        .map(|motions| if motions == "all" { Distinct::All } else { Distinct::Rotations }))]
    pub distinct: Option<Distinct>,
}

impl Classes {
    pub fn solver(&self, problem: &crate::Problem) -> crate::Result<Solver> {
        self.distinct.map_or_else(|| Ok(problem.solver()), |distinct| problem.distinct_solver(distinct))
    }
}

#[derive(Args, Default)]
pub struct Sliding {
    /// Keep only the assemblies of cubes that come apart by straight slides
    #[arg(long)]
    pub separable: bool,
}

impl Sliding {
    pub fn apply(&self, problem: crate::Problem) -> crate::Result<crate::Problem> {
        if self.separable { problem.separable() } else { Ok(problem) }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// The search algorithm; it changes the speed, not the answer
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = MethodParser)]
    pub strategy: Method,
    /// Do not use symmetry to cut the search
    #[arg(long)]
    pub no_symmetry: bool,
    #[command(flatten)]
    pub resources: Resources,
}

impl Search {
    pub fn apply(&self, solver: Solver) -> Solver {
        self.strategy.apply(solver).use_symmetry(!self.no_symmetry)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Search")]
pub struct Resources {
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Stop after this long, such as 30, 1.5s, 10m or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// Use no more memory than this, such as 512M or 4G [default: half of the machine's or the container's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// Say what the solver chooses, and why
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct Results {
    /// Write JSON Lines
    #[arg(long)]
    pub json: bool,
    /// Write the results to FILE
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Drawing {
    /// Also draw the solutions as SVG
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Long runs")]
pub struct Saving {
    /// Save the run in FILE at intervals and on any stop, and resume from FILE if it exists
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The time between saves [default: 1m]
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "checkpoint")]
    pub checkpoint_every: Option<Duration>,
}

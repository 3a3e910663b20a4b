//! The commands, and the flags that are their own.

use std::path::PathBuf;
use std::time::Duration;

use crate::Export as Target;
use clap::{Args, Parser, Subcommand};

use super::families::{Bench, Table};
use super::shared::{Classes, Drawing, Problem, Resources, Results, Saving, Search, Sliding};
use super::values::{parse_share, parse_time};

/// A fast exact-cover solver, with adapters for polyform tiling and hole filling.
#[derive(Parser)]
#[command(name = "polycover", version, max_term_width = 110)]
#[command(
    after_help = "Examples:\n  polycover solve --board 6x10 --pieces pentominoes\n  polycover count --example queens"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Find one, some or all solutions
    #[command(after_help = "Example:\n  polycover solve --example soma --limit 2 --svg soma.svg")]
    Solve(Solve),
    /// Count the solutions exactly
    #[command(after_help = "Example:\n  polycover count --board 6x10 --pieces pentominoes --distinct")]
    Count(Count),
    /// Find the cheapest solutions, and prove that they are
    #[command(after_help = "Example:\n  polycover best --example inventory")]
    Best(Best),
    /// Draw independent, exactly uniform random solutions
    #[command(after_help = "Example:\n  polycover sample --board 14x14 --pieces I2:any --seed 1")]
    Sample(Sample),
    /// Answer a whole family of problems, a row each, as CSV
    #[command(
        after_help = "Examples:\n  polycover table --board 4x1..12 --pieces I2:any\n  polycover table --example calendar --leave Jan..Dec --leave 1..31\n  polycover table --board 1..20x1..20 --pieces Y5:any --smallest"
    )]
    Table(Table),
    /// Make starting positions that have exactly one solution each
    #[command(
        after_help = "Example:\n  polycover challenge --example pentominoes --limit 12 --seed 1 --svg booklet.svg"
    )]
    Challenge(Challenge),
    /// Say which placed pieces must go, and give one move that leads to a solution
    #[command(after_help = "Example:\n  polycover hint --board \"II../..../..../....\" --pieces I2:any")]
    Hint(Hint),
    /// Draw the pieces of a list or a puzzle, or write files to print or cut them
    #[command(
        after_help = "Examples:\n  polycover pieces pentominoes,-X5,2x3\n  polycover pieces --example soma --stl soma --size 15"
    )]
    Pieces(Pieces),
    /// Time strategies and other solvers side by side, and check that they agree
    #[command(
        after_help = "Example:\n  polycover bench --example soma --strategy bitset,links,sparse:first --repeat 3 --svg chart.svg"
    )]
    Bench(Bench),
    /// Forecast the count and the time that it takes
    #[command(after_help = "Example:\n  polycover estimate --board 5x18 --pieces one-sided-pentominoes")]
    Estimate(Estimate),
    /// Cut a count or a listing into a folder of jobs, with a Slurm script
    #[command(after_help = "Example:\n  polycover split --example pentominoes --jobs 12 --out jobs")]
    Split(Split),
    /// Run one job of a folder, or resume it
    #[command(
        after_help = "Example:\n  seq 0 11 | xargs -n 1 -P 4 polycover work jobs --threads 1 --memory-limit 1G --job"
    )]
    Work(Work),
    /// Add up the results in a folder of jobs, or name the jobs that are missing
    #[command(after_help = "Example:\n  polycover merge jobs")]
    Merge(Merge),
    /// Check solutions in the form that `solve --json` writes
    #[command(
        after_help = "Example:\n  polycover solve --example queens --all --json | polycover verify --example queens --solutions -"
    )]
    Verify(Verify),
    /// Write the model for another solver
    #[command(after_help = "Example:\n  polycover export --example soma --to cnf --output soma.cnf")]
    Export(Export),
    /// Count the L-tromino tilings of each board in a BOARDCOVER file
    #[command(after_help = "Example:\n  polycover examples boardcover | polycover boardcover")]
    Boardcover(Boardcover),
    /// Fill the holes in a board with pieces from a table, and count the cells filled
    #[command(after_help = "Example:\n  polycover examples fill | polycover fill --verbose")]
    Fill(Fill),
    /// List the bundled problems, or print one's file to start from
    #[command(after_help = "Example:\n  polycover examples calendar > calendar.toml")]
    Examples(Examples),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(polycover completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Solve {
    /// Find every solution
    #[arg(long, conflicts_with = "limit")]
    pub all: bool,
    /// Find up to N solutions [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub limit: Option<u64>,
    /// Search in a random order, for one solution that is quick and varied but not uniform
    #[arg(long, value_name = "S", conflicts_with_all = ["all", "limit"])]
    pub seed: Option<u64>,
    /// If there is no solution, name items that cannot be satisfied together, though any fewer of them can
    #[arg(long, conflicts_with_all = ["all", "limit", "separable"])]
    pub conflict: bool,
    #[command(flatten)]
    pub sliding: Sliding,
    #[command(flatten)]
    pub classes: Classes,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub drawing: Drawing,
    #[command(flatten)]
    pub saving: Saving,
}

#[derive(Args)]
pub struct Count {
    /// Stop as soon as there are N; 2 tells whether a solution is unique
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), conflicts_with = "checkpoint")]
    pub limit: Option<u64>,
    #[command(flatten)]
    pub sliding: Sliding,
    #[command(flatten)]
    pub classes: Classes,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub saving: Saving,
}

#[derive(Args)]
pub struct Split {
    /// The number of jobs; some may have no work
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub jobs: u32,
    /// A new or empty folder for them
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// List every solution, rather than count them
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub classes: Classes,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Args)]
pub struct Work {
    /// The folder that `split` made
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// The job to run, from 0
    #[arg(long, value_name = "K")]
    pub job: usize,
    /// The time between saves [default: 1m]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub checkpoint_every: Option<Duration>,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Args)]
pub struct Merge {
    /// The folder that `split` made
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
#[command(mut_arg("time_limit", |arg| arg.help("Take about this long, such as 1.5s or 10m [default: 3s]")))]
pub struct Estimate {
    #[command(flatten)]
    pub classes: Classes,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub results: Results,
}

#[derive(Args)]
pub struct Best {
    /// Stop once the cost is within this share of the lower bound, such as 1% or 0.01
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    pub gap: Option<f64>,
    /// The number of solutions, cheapest first
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    pub limit: u64,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub drawing: Drawing,
    #[command(flatten)]
    pub saving: Saving,
}

#[derive(Args)]
pub struct Export {
    /// dlx for Knuth's programs, lp for integer programming, cnf for SAT solvers and model counters, or xmpuzzle for BurrTools
    #[arg(long, value_name = "FORMAT")]
    pub to: Target,
    /// Write to FILE
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub problem: Problem,
}

#[derive(Args)]
pub struct Sample {
    /// The number of solutions to draw; one may come more than once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    pub limit: u64,
    /// Draw the same solutions as another run with this seed [default: a random one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
#[command(mut_arg("svg", |arg| arg.help("Also make a booklet to print, as SVG")))]
pub struct Challenge {
    /// The number of challenges
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: u32,
    /// Make the same challenges as another run with this seed [default: a random one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Leave just K pieces to place [default: lift pieces until none can be]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub loose: Option<u32>,
    #[command(flatten)]
    pub sliding: Sliding,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
#[command(mut_arg("svg", |arg| arg.help("Also draw the board after the move, as SVG")))]
pub struct Hint {
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
#[command(mut_arg("svg", |arg| arg.help("Also draw the pieces as SVG")))]
#[command(mut_arg("file", |arg| arg.value_name("LIST|PUZZLE")
    .help("Built-in pieces, such as \"pentominoes,O4\", or else a puzzle or BurrTools file; `-` for standard input")))]
#[command(group = clap::ArgGroup::new("made").multiple(true).args(["stl", "cut"]))]
pub struct Pieces {
    /// Write a mesh of each piece into DIR, to print
    #[arg(long, value_name = "DIR")]
    pub stl: Option<PathBuf>,
    /// Write an outline of each copy of each piece, and the tray, as SVG to cut
    #[arg(long, value_name = "FILE")]
    pub cut: Option<PathBuf>,
    /// The edge of a cell, in millimetres [default: 10]
    #[arg(long, value_name = "MM", requires = "made", allow_negative_numbers = true)]
    pub size: Option<f64>,
    /// The play between two printed pieces, in millimetres [default: 0.2]
    #[arg(long, value_name = "MM", requires = "stl", allow_negative_numbers = true)]
    pub clearance: Option<f64>,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
pub struct Verify {
    /// The solutions, as JSON Lines; `-` for standard input
    #[arg(long, value_name = "FILE")]
    pub solutions: PathBuf,
    #[command(flatten)]
    pub problem: Problem,
}

#[derive(Args)]
pub struct Boardcover {
    /// The cases; `-` for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub results: Results,
}

#[derive(Args)]
#[command(mut_arg("verbose", |arg| arg.help("Show which piece went where on standard error, even if that is no terminal")))]
#[command(mut_arg("threads", |arg| arg.help("The most threads; a fill takes one")))]
pub struct Fill {
    /// The board and the table, as JSON or plain grids; `-` for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Allow mirror images of the pieces
    #[arg(long)]
    pub flip: bool,
    /// Let a piece lie inside a larger hole
    #[arg(long)]
    pub loose: bool,
    #[command(flatten)]
    pub resources: Resources,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
pub struct Examples {
    /// The example to print
    pub name: Option<String>,
}

//! The flags of `bench` and `table`, which run many problems.

use std::path::PathBuf;
use std::time::Duration;

use crate::Task;
use clap::builder::{ArgPredicate, Resettable};
use clap::{Arg, Args, ValueEnum};

use super::shared::{Classes, Drawing, Reading, Resources, Results, Search, Sliding};
use super::values::{Method, MethodParser, Peer};

fn ranged(board: Arg) -> Arg {
    board.requires(Resettable::Reset).help(
        "A board whose sides may be ranges or multiples of n, such as 4x1..12 or nx2n; it takes the place of a puzzle's own",
    )
}

#[derive(Args)]
#[command(mut_arg("time_limit", |arg| arg.help("Stop each run after this long, such as 1.5s or 10m [default: 10s, or 1s with --suite]")))]
#[command(mut_arg("threads", |arg| arg.help("The number of threads [default: one for each core, or 1 beside a peer]")))]
#[command(mut_arg("svg", |arg| arg.help("Also draw a chart, as SVG")))]
#[command(mut_arg("board", ranged))]
#[command(group = clap::ArgGroup::new("source").required(true).multiple(true).args(["file", "example", "pieces", "suite"]))]
pub struct Bench {
    /// Files in any format; `-` for standard input
    #[arg(value_name = "PROBLEM")]
    pub file: Vec<PathBuf>,
    /// A bundled problem; may be repeated
    #[arg(long, value_name = "NAME")]
    pub example: Vec<String>,
    /// Run the built-in suite of problems, or those of them that are named, with commas between
    #[arg(long, value_name = "NAMES", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    #[arg(conflicts_with_all = ["file", "example", "Reading", "distinct"])]
    pub suite: Option<Vec<String>>,
    /// count, solve or best; with --suite, keep to the problems of this task [default: count]
    #[arg(long)]
    pub task: Option<Task>,
    /// The strategies, with commas between; sparse:RULE picks a branching rule [default: all that do the task]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = MethodParser)]
    pub strategy: Vec<Method>,
    /// Also time a shell command, which gets the problem as DLX on standard input; may be repeated
    #[arg(long, value_name = "NAME=COMMAND")]
    pub peer: Vec<Peer>,
    /// Run each row N times, interleaved, and show the median and the range
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub repeat: u32,
    /// Let no strategy use symmetry to cut its search
    #[arg(long)]
    pub no_symmetry: bool,
    #[command(flatten)]
    pub classes: Classes,
    #[command(flatten, next_help_heading = "Problem")]
    pub reading: Reading,
    /// The values of n in the sides of --board, such as 1..8
    #[arg(long, value_name = "RANGE", requires = "board")]
    pub n: Option<String>,
    #[command(flatten)]
    pub resources: Resources,
    #[command(flatten)]
    pub results: Results,
    /// Write CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    #[command(flatten)]
    pub drawing: Drawing,
}

impl Bench {
    pub fn time_limit(&self) -> Duration {
        self.resources.time_limit.unwrap_or(Duration::from_secs(if self.suite.is_some() { 1 } else { 10 }))
    }
}

#[derive(Args)]
#[command(mut_arg("time_limit", |arg| arg.help("Stop each row after this long, such as 1.5s or 10m")))]
#[command(mut_arg("leave", |arg| arg.value_name("LABELS").help("Leave out each of these cells in turn, such as Jan..Dec or A1,B2; may be repeated")))]
#[command(mut_arg("board", ranged))]
#[command(mut_arg("svg", |arg| arg.help("With --by cell, also draw a heat map, as SVG")))]
#[command(group = clap::ArgGroup::new("named").args(["file", "example", "pieces"]).required(true))]
pub struct Table {
    /// A problem's file, or a file of sudokus; `-` for standard input
    #[arg(value_name = "PROBLEM")]
    pub file: Option<PathBuf>,
    /// A bundled problem; `polycover examples` lists them
    #[arg(long, value_name = "NAME")]
    pub example: Option<String>,
    /// The question for each row: count, solve or best; with --smallest, the default is solve
    #[arg(long, default_value = "count", default_value_if("smallest", ArgPredicate::Equals("true".into()), "solve"))]
    pub task: Task,
    /// Find the boards of least area that have a solution
    #[arg(long, requires = "board", conflicts_with_all = ["by", "leave"])]
    pub smallest: bool,
    /// Count the solutions that use each collection of `pieces`, that use each `option`, or that cover each `cell`
    #[arg(long, value_name = "WHAT", hide_possible_values = true, conflicts_with = "distinct")]
    pub by: Option<By>,
    #[command(flatten)]
    pub sliding: Sliding,
    #[command(flatten)]
    pub classes: Classes,
    #[command(flatten, next_help_heading = "Problem")]
    pub reading: Reading,
    /// The values of n in the sides of --board, such as 1..8
    #[arg(long, value_name = "RANGE", requires = "board")]
    pub n: Option<String>,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub results: Results,
    #[command(flatten)]
    pub drawing: Drawing,
}

// Help for each value would put all of `table --help` in clap's long layout.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum By {
    Pieces,
    Option,
    Cell,
}

//! The flags of `estimate`, `split`, `work` and `merge`, which plan and divide long runs.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::shared::{Classes, Drawing, Problem, Results, Search};
use super::values::parse_time;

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
pub struct Split {
    /// The number of jobs; a small problem may leave some of them empty
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub jobs: u32,
    /// A new or empty folder for the jobs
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

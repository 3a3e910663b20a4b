//! The flags of `solve`, `count`, `best` and `sample`, which search one problem.

use clap::Args;

use super::shared::{Classes, Drawing, Problem, Results, Saving, Search, Sliding};
use super::values::parse_share;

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
    /// If there is no solution, name a minimal set of items that cannot be satisfied together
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
    /// Stop at N solutions; a limit of 2 tells whether a solution is unique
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
pub struct Best {
    /// Stop once the lower bound is within this share of the cost, such as 1% or 0.01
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

//! The flags of `boardcover` and `fill`, which read problems in the form of programming contests.

use std::path::PathBuf;

use clap::Args;

use super::shared::{Drawing, Resources, Results, Search};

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
#[command(mut_arg("verbose", |arg| arg.help("Draw the filled board on standard error, even when that is not a terminal")))]
#[command(mut_arg("svg", |arg| arg.help("Also draw the filled board, as SVG")))]
#[command(mut_arg("threads", |arg| arg.help("Has no effect: `fill` uses one thread")))]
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

//! The flags of `challenge`, `hint` and `pieces`, which take only puzzles.

use std::path::PathBuf;

use clap::{Arg, Args};

use super::shared::{Drawing, Problem, Results, Search, Sliding};

/// The help of these commands leaves out what only other kinds of problem have.
fn for_puzzles(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "file" => arg.value_name("PUZZLE").help("A puzzle or BurrTools file; `-` for standard input"),
        "format" => arg
            .help("The file's format: puzzle or xmpuzzle [default: from its extension, or else its content]"),
        "header" | "no_header" => arg.hide(true),
        _ => arg,
    }
}

#[derive(Args)]
#[command(mut_args = for_puzzles)]
#[command(mut_arg("svg", |arg| arg.help("Also make a booklet to print, as SVG")))]
pub struct Challenge {
    /// The number of challenges
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: u32,
    /// Make the same challenges as another run with this seed [default: a random one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Leave just K pieces to place [default: as many as keep the solution unique]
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
#[command(mut_args = for_puzzles)]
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
#[command(mut_args = for_puzzles)]
#[command(mut_arg("svg", |arg| arg.help("Also draw the pieces as SVG")))]
#[command(mut_arg("file", |arg| arg.value_name("LIST|PUZZLE")
    .help("Built-in pieces, such as \"pentominoes,O4\", or else a puzzle or BurrTools file; `-` for standard input")))]
#[command(group = clap::ArgGroup::new("made").multiple(true).args(["stl", "cut"]))]
pub struct Pieces {
    /// Write an STL mesh of each piece into DIR, for 3D printing
    #[arg(long, value_name = "DIR")]
    pub stl: Option<PathBuf>,
    /// Write an outline of each copy of each piece, and the tray, as SVG for laser cutting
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

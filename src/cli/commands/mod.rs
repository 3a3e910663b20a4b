//! A file for each command, or for a few that belong together.

mod bench;
mod challenge;
mod cluster;
mod completions;
mod count;
mod estimate;
mod examples;
mod export;
mod fill;
mod hint;
mod pieces;
mod solve;
mod table;
mod verify;

use crate::cli::args::Command;
use crate::cli::failure::Result;

pub fn run(command: Command) -> Result {
    match command {
        Command::Solve(args) => solve::solve(&args),
        Command::Count(args) => count::count(&args),
        Command::Best(args) => solve::best(&args),
        Command::Export(args) => export::export(&args),
        Command::Estimate(args) => estimate::estimate(&args),
        Command::Split(args) => cluster::split(&args),
        Command::Work(args) => cluster::work(&args),
        Command::Merge(args) => cluster::merge(&args),
        Command::Completions { shell } => completions::completions(shell),
        Command::Sample(args) => solve::sample(&args),
        Command::Table(args) => table::table(&args),
        Command::Challenge(args) => challenge::challenge(&args),
        Command::Hint(args) => hint::hint(&args),
        Command::Pieces(args) => pieces::pieces(&args),
        Command::Bench(args) => bench::bench(&args),
        Command::Verify(args) => verify::verify(&args),
        Command::Boardcover(args) => count::boardcover(&args),
        Command::Fill(args) => fill::fill(&args),
        Command::Examples(args) => examples::examples(&args),
    }
}

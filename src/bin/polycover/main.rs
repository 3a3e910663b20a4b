//! The `polycover` command. It uses only the library's public API.

mod args;
mod bench;
mod cluster;
mod completions;
mod count;
mod examples;
mod export;
mod failure;
mod fill;
mod limits;
mod output;
mod problem;
mod progress;
mod record;
mod solve;
mod verify;

use std::process::ExitCode;

use args::{Arguments, Command};
use clap::Parser;
use failure::Failure;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    if words.windows(2).any(|pair| pair[0] == "--distinct" && pair[1] == "rotations") {
        return Failure::error("write `--distinct=rotations`, with the equals sign").report().into();
    }
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // Help and the version come as errors too, and their writing can fail like any result's.
        Err(error) => {
            return match error.print() {
                Err(cause) if !error.use_stderr() => {
                    Failure::writing("standard output", &cause).report().into()
                }
                _ => (error.exit_code() as u8).into(),
            };
        }
    };
    let result = match arguments.command {
        Command::Solve(args) => solve::solve(&args),
        Command::Count(args) => count::count(&args),
        Command::Best(args) => solve::best(&args),
        Command::Export(args) => export::export(&args),
        Command::Estimate(args) => count::estimate(&args),
        Command::Split(args) => cluster::split(&args),
        Command::Work(args) => cluster::work(&args),
        Command::Merge(args) => cluster::merge(&args),
        Command::Completions { shell } => completions::completions(shell),
        Command::Sample(args) => solve::sample(&args),
        Command::Bench(args) => bench::bench(&args),
        Command::Verify(args) => verify::verify(&args),
        Command::Boardcover(args) => count::boardcover(&args),
        Command::Fill(args) => fill::fill(&args),
        Command::Examples(args) => examples::examples(&args),
    };
    progress::clear();
    result.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}

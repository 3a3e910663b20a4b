//! The `polycover` command. It uses only the library's public API.

mod args;
mod bench;
mod count;
mod examples;
mod export;
mod failure;
mod fill;
mod limits;
mod output;
mod problem;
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
    let result = match Arguments::parse().command {
        Command::Solve(args) => solve::solve(&args),
        Command::Count(args) => count::count(&args),
        Command::Best(args) => solve::best(&args),
        Command::Export(args) => export::export(&args),
        Command::Sample(args) => solve::sample(&args),
        Command::Bench(args) => bench::bench(&args),
        Command::Verify(args) => verify::verify(&args),
        Command::Boardcover(args) => count::boardcover(&args),
        Command::Fill(args) => fill::fill(&args),
        Command::Examples(args) => examples::examples(&args),
    };
    result.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}

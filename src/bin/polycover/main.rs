//! The `polycover` command. It uses only the library's public API.

mod args;
mod count;
mod examples;
mod failure;
mod fill;
mod output;
mod problem;
mod solve;
mod verify;

use std::process::ExitCode;

use args::{Arguments, Command};
use clap::Parser;

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Solve(args) => solve::solve(&args),
        Command::Count(args) => count::count(&args),
        Command::Verify(args) => verify::verify(&args),
        Command::Boardcover(args) => count::boardcover(&args),
        Command::Fill(args) => fill::fill(&args),
        Command::Examples(args) => examples::examples(&args),
    };
    result.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}

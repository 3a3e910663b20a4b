//! The `polycover` command. It uses only the library's public API.

mod args;
mod commands;
mod failure;
mod input;
mod limits;
mod listing;
mod output;
mod progress;
mod signals;
mod spreadsheet;
mod terminal;
mod watchdog;

use std::process::ExitCode;

use args::Arguments;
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
    let result = commands::run(arguments.command);
    terminal::clear_status();
    result.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}

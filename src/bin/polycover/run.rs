//! From a command line to an exit status.

use clap::Parser;

use crate::args::Arguments;
use crate::failure::Failure;
use crate::invocation::Invocation;
use crate::{commands, terminal};

pub fn run(invocation: Invocation) -> u8 {
    let words = &invocation.remember().words;
    if words.windows(2).any(|pair| pair[0] == "--distinct" && pair[1] == "rotations") {
        return Failure::error("write `--distinct=rotations`, with the equals sign").report();
    }
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        // Help and the version come as errors too, and their writing can fail like any result's.
        Err(error) => {
            return match error.print() {
                Err(cause) if !error.use_stderr() => Failure::writing("standard output", &cause).report(),
                _ => error.exit_code() as u8,
            };
        }
    };
    let result = commands::run(arguments.command);
    terminal::clear_status();
    result.map_or_else(Failure::report, |()| 0)
}

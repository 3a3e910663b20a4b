//! From a command line to an exit status.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;

use crate::cli::args::Arguments;
use crate::cli::failure::Failure;
use crate::cli::invocation::Invocation;
use crate::cli::{commands, output, terminal};
use crate::cpu::Processor;
use crate::escape::is_obeyed;

/// Runs a command line. `program` is the file that starts the command again. This takes the process's signals, and
/// may end the process.
pub fn run(program: PathBuf, words: Vec<OsString>) -> u8 {
    let words = &Invocation { program, words }.remember().words;
    if words.windows(2).any(|pair| pair[0] == "--distinct" && pair[1] == "rotations") {
        return Failure::error("write `--distinct=rotations`, with the equals sign").report();
    }
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(error)
            if error.use_stderr() && words.iter().any(|word| word.to_string_lossy().contains(is_obeyed)) =>
        {
            terminal::say(error.to_string().trim_end());
            return error.exit_code() as u8;
        }
        // Help and the version come as errors too, and their writing can fail like any result's.
        Err(error) => {
            return match error.print() {
                Err(cause) if !error.use_stderr() => Failure::writing("standard output", &cause).report(),
                _ => error.exit_code() as u8,
            };
        }
    };
    if let Err(cause) = Processor::requested() {
        return Failure::error(cause).report();
    }
    let result = commands::run(arguments.command);
    terminal::clear_status();
    let status = result.map_or_else(Failure::report, |()| 0);
    output::settle_partials();
    status
}

//! `export`.

use crate::cli::args::{self, Results};
use crate::cli::failure::Result;
use crate::cli::input;
use crate::cli::output::{Output, Paths, check_paths};
use crate::cli::watchdog::Watchdog;

pub fn export(args: &args::Export) -> Result {
    let results = Results { json: false, output: args.output.clone() };
    check_paths(args.problem.file.as_deref(), Paths::of(&results))?;
    Watchdog::start();
    let problem = input::load(&args.problem)?;
    problem.model().check_size()?;
    let mut output = Output::open(&results)?;
    output.write_with(|out| problem.model().export(args.to, out))?;
    output.finish()
}

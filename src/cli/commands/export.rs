//! `export`.

use crate::Export;

use crate::cli::args::{self, Results};
use crate::cli::failure::{Failure, Result};
use crate::cli::input;
use crate::cli::output::{Output, Paths, check_paths};
use crate::cli::watchdog::Watchdog;

pub fn export(args: &args::Export) -> Result {
    let results = Results { json: false, output: args.output.clone() };
    check_paths(args.problem.file.as_deref(), Paths::of(&results))?;
    Watchdog::start();
    let problem = input::load(&args.problem)?;
    let mut output = Output::open(&results)?;
    if args.to == Export::Xmpuzzle {
        // In memory, only the puzzle can be at fault.
        let mut file = Vec::new();
        problem.export(args.to, &mut file).map_err(Failure::error)?;
        output.write(file)?;
    } else {
        problem.model().check_size()?;
        output.write_with(|out| problem.export(args.to, out))?;
    }
    output.finish()
}

//! `export`.

use crate::args::{self, Results};
use crate::failure::Result;
use crate::output::{Output, check_paths};
use crate::problem::Problem;

pub fn export(args: &args::Export) -> Result {
    check_paths(args.problem.file.as_ref(), &[&args.output])?;
    let problem = Problem::load(&args.problem)?;
    let mut output = Output::open(&Results { json: false, output: args.output.clone() })?;
    output.write_with(|writer| problem.model().export(args.to, writer))?;
    output.flush()
}

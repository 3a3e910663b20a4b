//! `verify`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;
use polycover::{Cell, Violation};
use serde::Deserialize;

use crate::args;
use crate::failure::{Failure, Result, say};
use crate::output::Output;
use crate::problem::{Problem, is_stdin, name_of};

#[derive(Deserialize)]
struct Options {
    options: Vec<usize>,
}

#[derive(Deserialize)]
struct Pieces {
    pieces: Vec<Copy>,
}

#[derive(Deserialize)]
struct Copy {
    name: String,
    cells: Vec<Vec<i32>>,
}

pub fn verify(args: &args::Verify) -> Result {
    if is_stdin(&args.solutions) && args.problem.file.as_deref().is_some_and(is_stdin) {
        return Err(Failure::error("the problem and the solutions cannot both come from standard input"));
    }
    let (problem, file) = (Problem::load(&args.problem)?, name_of(&args.solutions));
    let unreadable = |cause: io::Error| Failure::error(format_args!("cannot read {file}: {cause}"));
    let source: Box<dyn Read> = if is_stdin(&args.solutions) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(&args.solutions).map_err(unreadable)?)
    };
    // A listing can be far larger than memory, so it is read a line at a time.
    let mut checked = 0u64;
    for (number, line) in (1u64..).zip(BufReader::new(DecodeReaderBytes::new(source)).lines()) {
        let line = line.map_err(unreadable)?;
        for record in
            line.trim_start_matches('\u{feff}').split('\r').filter(|record| !record.trim().is_empty())
        {
            let verdict = check(&problem, record).map_err(|cause| {
                let shown: String = record.chars().filter(|c| !c.is_control()).take(96).collect();
                Failure::error(format_args!("{file}, line {number}: {cause}\n  {number} | {shown}"))
            })?;
            if let Err(violation) = verdict {
                say(format_args!("wrong: {file}, line {number}: {violation}"));
                return Err(Failure::Negative);
            }
            checked += 1;
        }
    }
    if checked == 0 {
        return Err(Failure::error(format_args!("{file} has no solutions to check")));
    }
    let mut output = Output::open(&args::Results::default())?;
    output.write(format!(
        "{checked} {} correct\n",
        if checked == 1 { "solution is" } else { "solutions are" }
    ))?;
    output.flush()
}

/// The verdict on one record, or why it cannot be read.
fn check(problem: &Problem, record: &str) -> std::result::Result<std::result::Result<(), Violation>, String> {
    let malformed = |fault: serde_json::Error| {
        format!(
            "this is not a solution as `solve --json` writes them, one to a line: {}",
            fault.to_string().replace(" line 1 ", " ")
        )
    };
    match problem {
        Problem::Model(model) => {
            Ok(model.verify(&serde_json::from_str::<Options>(record).map_err(malformed)?.options))
        }
        Problem::Puzzle(tiler) => {
            let Pieces { pieces } = serde_json::from_str(record).map_err(malformed)?;
            let coordinates = tiler.lattice().coordinates();
            if pieces.iter().flat_map(|copy| &copy.cells).any(|axes| axes.len() != coordinates) {
                return Err(format!("a cell of this puzzle has {coordinates} coordinates"));
            }
            let cell = |axes: &Vec<i32>| Cell::from([0, 1, 2].map(|axis| *axes.get(axis).unwrap_or(&0)));
            let cells: Vec<Vec<Cell>> =
                pieces.iter().map(|copy| copy.cells.iter().map(cell).collect()).collect();
            Ok(tiler.verify(pieces.iter().zip(&cells).map(|(copy, cells)| (&*copy.name, &**cells))))
        }
    }
}

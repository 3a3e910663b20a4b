//! `verify`.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use crate::cli::args;
use crate::cli::failure::{Failure, Result};
use crate::cli::input::{self, is_dash, name_of};
use crate::cli::output::Output;
use crate::cli::terminal::say;
use crate::{Solution, Solver};

pub fn verify(args: &args::Verify) -> Result {
    if is_dash(&args.solutions) && args.problem.file.as_deref().is_some_and(is_dash) {
        return Err(Failure::error("the problem and the solutions cannot both come from standard input"));
    }
    let (problem, file) = (input::load(&args.problem)?, name_of(&args.solutions));
    let unreadable = |cause: io::Error| Failure::error(format_args!("cannot read {file}: {cause}"));
    let source: Box<dyn Read> = if is_dash(&args.solutions) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(&args.solutions).map_err(unreadable)?)
    };
    // A listing can be far larger than memory, so it is read a line at a time.
    let (mut checked, mut repeats) = (0u64, Repeats::default());
    for (number, line) in (1u64..).zip(BufReader::new(DecodeReaderBytes::new(source)).lines()) {
        let line = line.map_err(unreadable)?;
        for record in
            line.trim_start_matches('\u{feff}').split('\r').filter(|record| !record.trim().is_empty())
        {
            let verdict = problem.read_json(record).map_err(|cause| {
                let shown: String = record.chars().filter(|c| !c.is_control()).take(96).collect();
                Failure::error(format_args!("{file}, line {number}: {cause}\n  {number} | {shown}"))
            })?;
            repeats.add(&verdict.map_err(|violation| {
                say(format_args!("wrong: {file}, line {number}: {violation}"));
                Failure::Negative
            })?);
            checked += 1;
        }
    }
    if checked == 0 {
        return Err(Failure::error(format_args!("{file} has no solutions to check")));
    }
    let mut output = Output::open(&args::Results::default())?;
    output.write(format!(
        "{checked} {} correct{repeats}\n",
        if checked == 1 { "solution is" } else { "solutions are" }
    ))?;
    output.finish()
}

/// Solutions that have come before, known by their fingerprints.
#[derive(Default)]
struct Repeats {
    seen: foldhash::HashSet<u128>,
    count: u64,
    /// There was no memory to remember some solution.
    is_full: bool,
}

impl Repeats {
    /// The most that an entry takes, which is while the table grows.
    const ENTRY_BYTES: u64 = 64;

    fn add(&mut self, solution: &Solution) {
        let bytes = Vec::from_iter(solution.options().iter().flat_map(|option| option.to_le_bytes()));
        let fingerprint = xxhash_rust::xxh3::xxh3_128(&bytes);
        if self.seen.contains(&fingerprint) {
            self.count += 1;
        } else if self.seen.len() as u64 * Self::ENTRY_BYTES < Solver::default_memory_limit() {
            self.seen.insert(fingerprint);
        } else {
            self.is_full = true;
        }
    }
}

impl fmt::Display for Repeats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            count if self.is_full => {
                write!(f, "; at least {count} are repeats, and there was no memory to look for more")
            }
            0 => Ok(()),
            1 => write!(f, "; 1 is a repeat"),
            count => write!(f, "; {count} are repeats"),
        }
    }
}

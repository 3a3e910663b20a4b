//! `challenge`.

use std::collections::BTreeMap;

use crate::{Challenge, Challenges, StopReason};

use crate::cli::failure::{Failure, Result};
use crate::cli::limits::Limits;
use crate::cli::listing::explain;
use crate::cli::output::{Output, Paths, check_paths, write_file};
use crate::cli::terminal::{self, say};
use crate::cli::{args, input};

pub fn challenge(args: &args::Challenge) -> Result {
    check_paths(args.problem.file.as_deref(), Paths::of(&args.results).drawing(&args.drawing))?;
    let limits = Limits::enforce(&args.search.resources);
    let problem = input::load_sliding(&args.problem, &args.sliding)?;
    let tiler = problem.tiler().ok_or_else(|| {
        Failure::error("`challenge` needs a puzzle with a board, and this problem has none")
    })?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    if args.search.resources.verbose {
        say(format_args!("seed {seed}"));
    }
    let mut maker = args
        .loose
        .iter()
        .fold(tiler.challenges(seed), |maker, &loose| Challenges::loose(maker, loose as usize));
    let solver = limits.for_many_runs(args.search.apply(tiler.solver()));
    let mut made = Vec::new();
    let mut ended = Ok(());
    while ended.is_ok() && made.len() < args.limit as usize {
        if terminal::can_show_status() {
            terminal::show_status(&format!("{} of {} made", made.len(), args.limit));
        }
        match maker.make(&solver) {
            Ok(Some(challenge)) => made.push(challenge),
            Ok(None) => {
                return Err(explain(
                    &problem,
                    args.sliding.separable.then(|| "no assembly comes apart by straight slides".into()),
                    limits.lift_time_limit(),
                ));
            }
            Err(error) => ended = Err(error),
        }
    }
    let is_late = limits.lift_time_limit().is_zero();
    limits.lift_memory_limit();
    made.sort_by_key(|challenge| challenge.difficulty);
    if !made.is_empty() {
        write(args, &made, ended.is_ok())?;
    }
    ended.map_err(|error| {
        let cause = match error.stop_reason() {
            None => return error.into(),
            Some(StopReason::GaveUp) if made.is_empty() => {
                "in many tries, too few pieces could be lifted; where a piece may be left out, lifting it lets in a second solution".into()
            }
            Some(StopReason::GaveUp) => "many tries gave no further one".into(),
            Some(StopReason::Cancelled) if is_late => "the time limit ended the run".into(),
            Some(_) => error.to_string(),
        };
        Failure::Stopped(format!("{} of {} challenges were made: {cause}", made.len(), args.limit))
    })
}

fn write(args: &args::Challenge, challenges: &[Challenge], is_finished: bool) -> Result {
    let mut output = Output::open(&args.results)?;
    for (challenge, number) in challenges.iter().zip(1..) {
        if args.results.json {
            output.write(challenge.json() + "\n")?;
            continue;
        }
        let picture = output.drawn(&challenge.picture());
        // Standard output has only boards, so that it can be pasted.
        output.write(if number > 1 { "\n\n" } else { "" })?;
        output.flush()?;
        say(format_args!(
            "challenge {number}, difficulty {}; loose: {}",
            challenge.difficulty,
            loose(challenge)
        ));
        output.write(picture + "\n")?;
    }
    output.end(is_finished)?;
    args.drawing.svg.iter().try_for_each(|path| write_file(path, Challenge::booklet(challenges), is_finished))
}

fn loose(challenge: &Challenge) -> String {
    let mut copies = BTreeMap::<&str, usize>::new();
    challenge.solution.pieces().for_each(|piece| *copies.entry(piece.name).or_default() += 1);
    challenge.given.pieces().for_each(|piece| *copies.entry(piece.name).or_default() -= 1);
    let entry = |(name, copies): (&str, usize)| {
        crate::escape::printable(name) + &if copies > 1 { format!(":{copies}") } else { String::new() }
    };
    Vec::from_iter(copies.into_iter().filter(|piece| piece.1 > 0).map(entry)).join(", ")
}

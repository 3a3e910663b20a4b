//! `count`, `estimate` and `boardcover`.

use std::time::Duration;

use polycover::{Count, Puzzle};

use crate::args;
use crate::failure::{Result, say};
use crate::limits::Limits;
use crate::output::{Output, check_paths};
use crate::problem::{Problem, Source};
use crate::progress::{rough, span};

/// The time that an estimate takes.
const EFFORT: Duration = Duration::from_secs(3);

pub fn count(args: &args::Count) -> Result {
    check_paths(args.problem.file.as_ref(), &[&args.results.output, &args.saving.checkpoint])?;
    let limits = Limits::enforce(&args.search.means);
    let problem = Problem::load(&args.problem)?;
    let solver = limits.configure(problem.solver(args.classes.distinct)?.strategy(args.search.strategy));
    let count = limits.saving(solver, &args.saving).count();
    limits.release();
    // A run that gives nothing leaves an earlier result in its file.
    if let Some(error) =
        count.as_ref().err().filter(|error| error.partial_count().is_none() || !args.results.json)
    {
        return Err(error.clone().into());
    }
    if write_count(count, &mut Output::open(&args.results)?, args.results.json)? == 0
        && let Some(obstacle) = problem.obstacle()
    {
        say(format_args!("no solution: {obstacle}"));
    }
    Ok(())
}

pub fn boardcover(args: &args::Boardcover) -> Result {
    check_paths(Some(&args.file), &[&args.results.output])?;
    let limits = Limits::enforce(&args.search.means);
    let source = Source::read(&args.file)?;
    let cases = source.parse(Puzzle::from_boardcover)?;
    let mut output = Output::open(&args.results)?;
    for case in cases {
        let solver =
            limits.configure(source.parse(|_| case.tiler())?.solver().strategy(args.search.strategy));
        write_count(solver.count(), &mut output, args.results.json)?;
    }
    Ok(())
}

pub fn estimate(args: &args::Estimate) -> Result {
    check_paths(args.problem.file.as_ref(), &[&args.results.output])?;
    let limits = Limits::until(&args.search.means, None);
    let solver = limits.configure(
        Problem::load(&args.problem)?.solver(args.classes.distinct)?.strategy(args.search.strategy),
    );
    let estimate = solver.estimate(args.search.means.time_limit.unwrap_or(EFFORT))?;
    let (counts, seconds) = (estimate.count_range.as_ref(), &estimate.seconds_range);
    let text = if args.results.json {
        let record = serde_json::json!({
            "exact": estimate.is_exact,
            "count": estimate.count.to_string(),
            "count_low": counts.map(|range| range.start().to_string()),
            "count_high": counts.map(|range| range.end().to_string()),
            "seconds": estimate.seconds,
            "seconds_low": seconds.start(),
            "seconds_high": seconds.end(),
        });
        format!("{record}\n")
    } else if estimate.is_exact {
        format!("count  {}, exactly\ntime   {}\n", estimate.count, span(estimate.seconds))
    } else {
        let count = match counts {
            Some(range) => format!(
                "about {} ({} to {})",
                rough(&estimate.count),
                rough(range.start()),
                rough(range.end())
            ),
            None if estimate.count == 0 => "unknown: no sample met a solution".into(),
            None => format!(
                "very roughly {}; the samples are too uneven for an error bar, and it may be far more",
                rough(&estimate.count)
            ),
        };
        let [least, likely, most] = [*seconds.start(), estimate.seconds, *seconds.end()].map(span);
        if *seconds.end() > 1e3 * estimate.seconds {
            format!(
                "count  {count}\ntime   unknown: at least {least}, and out of reach if the sweep outgrows memory, as it may\n"
            )
        } else {
            format!("count  {count}\ntime   about {likely} ({least} to {most})\n")
        }
    };
    let mut output = Output::open(&args.results)?;
    output.write(text)?;
    output.flush()
}

pub fn write_count(result: polycover::Result<Count>, output: &mut Output, json: bool) -> Result<Count> {
    let record =
        |count: &Count, complete: bool| format!("{{\"count\": \"{count}\", \"complete\": {complete}}}\n");
    match (&result, json) {
        (Ok(count), false) => output.write(format!("{count}\n"))?,
        (Ok(count), true) => output.write(record(count, true))?,
        (Err(error), true) => {
            error.partial_count().map_or(Ok(()), |count| output.write(record(count, false)))?
        }
        (Err(_), false) => {}
    }
    output.flush()?;
    Ok(result?)
}

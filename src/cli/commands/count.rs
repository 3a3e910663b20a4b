//! `count` and `boardcover`.

use crate::{Count, Error, Puzzle};

use crate::cli::failure::Result;
use crate::cli::limits::Limits;
use crate::cli::listing::explain;
use crate::cli::output::{Output, Paths, check_paths};
use crate::cli::terminal::say;
use crate::cli::{args, input};

pub fn count(args: &args::Count) -> Result {
    check_paths(args.problem.file.as_deref(), Paths::of(&args.results).saving(&args.saving))?;
    let limits = Limits::enforce(&args.search.resources);
    let problem = input::load_sliding(&args.problem, &args.sliding)?;
    let solver = limits.configure(args.search.apply(args.classes.solver(&problem)?));
    let count = match args.limit {
        Some(limit) => solver.count_up_to(limit).map(Count::from),
        None => limits.saving(solver, &args.saving).count(),
    };
    limits.lift_memory_limit();
    let mut output = Output::open(&args.results)?;
    if let Some(limit) = args.limit.filter(|&limit| count.as_ref().is_ok_and(|count| *count == limit)) {
        output.write(if args.results.json { record(&limit.into(), false) } else { format!("{limit}\n") })?;
        say(format_args!("the count has reached --limit {limit}, so there may be more"));
        return output.finish();
    }
    let count = write_count(count, &mut output, args.results.json)?;
    output.finish()?;
    let time_left = limits.lift_time_limit();
    if count == 0 {
        explain(&problem, limits.reason(&problem), time_left);
    }
    Ok(())
}

pub fn boardcover(args: &args::Boardcover) -> Result {
    check_paths([&*args.file], Paths::of(&args.results))?;
    let limits = Limits::enforce(&args.search.resources);
    let cases = input::parse(&args.file, |bytes| Puzzle::from_boardcover(bytes))?;
    let mut output = Output::open(&args.results)?;
    for case in cases {
        let tiler = case.tiler().map_err(|error| error.in_file(input::name_of(&args.file)))?;
        let solver = limits.configure(args.search.apply(tiler.solver()));
        write_count(solver.count(), &mut output, args.results.json)?;
    }
    output.finish()
}

fn record(count: &Count, is_complete: bool) -> String {
    format!("{{\"count\": \"{count}\", \"complete\": {is_complete}}}\n")
}

pub fn write_count(result: crate::Result<Count>, output: &mut Output, json: bool) -> Result<Count> {
    let line = match (&result, result.as_ref().err().and_then(Error::partial_count)) {
        (Ok(count), _) if json => record(count, true),
        (Ok(count), _) => format!("{count}\n"),
        (_, Some(least)) if json => record(least, false),
        (Err(error), _) => return Err(error.into()),
    };
    output.write(line)?;
    output.flush()?;
    Ok(result?)
}

//! `count` and `boardcover`.

use polycover::{Count, Puzzle, Solver};

use crate::args;
use crate::failure::{Result, say};
use crate::limits::Limits;
use crate::output::{Output, check_paths};
use crate::problem::{Problem, Source};

pub fn count(args: &args::Count) -> Result {
    check_paths(args.problem.file.as_ref(), &[&args.results.output])?;
    let limits = Limits::enforce(&args.search.means);
    let problem = Problem::load(&args.problem)?;
    let solver = limits.configure(problem.solver(args.classes.distinct)?.strategy(args.search.strategy));
    if write_count(&solver, &mut Output::open(&args.results)?, args.results.json)? == 0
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
        write_count(&solver, &mut output, args.results.json)?;
    }
    Ok(())
}

fn write_count(solver: &Solver, output: &mut Output, json: bool) -> Result<Count> {
    let result = solver.count();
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

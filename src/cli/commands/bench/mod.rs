//! `bench`. Every run is a process of its own, so that all are timed alike and none inherits memory. This
//! process never loads a problem, since a child's peak memory starts from its parent's.

mod cases;
mod chart;
mod child;
mod printed;
mod process;
mod runner;
mod strays;
mod suite;

use crate::{Comparison, Measurement, Outcome};
use serde_json::Value;

use self::cases::{Case, cases};
use self::child::Step;
use self::runner::{Input, Runner};
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Output, Paths, check_paths, write_file};
use crate::cli::terminal::{self, say};
use crate::cli::watchdog::Watchdog;
use crate::cli::{args, spreadsheet};

#[rustfmt::skip]
const COLUMNS: [&str; 21] = [
    "problem", "task", "strategy", "count", "solvable", "cost", "complete", "runs", "seconds", "seconds_low", "seconds_high",
    "setup_seconds", "cpu_seconds", "peak_bytes", "nodes", "ticks", "threads", "symmetries", "speedup", "reason", "confirmed",
];

pub fn bench(args: &args::Bench) -> Result {
    let cases = cases(args)?;
    if let Some(step) = Step::of_this_process() {
        return step.carry_out(args, &cases);
    }
    for case in &cases {
        case.check_peers(&args.peer)?;
    }
    check_paths(args.file.iter().map(|path| &**path), Paths::of(&args.results).drawing(&args.drawing))?;
    Watchdog::start();
    let runner = Runner::new(args);
    // The boards of one file share its input. A fault in the last problem should not wait for the first to be timed.
    let groups = || cases.chunk_by(|a, b| a.size.is_some() && a.file() == b.file());
    let mut inputs = Vec::new();
    for group in groups() {
        let input = Runner::input(&group[0])?;
        let mut warnings = group.iter().map(|case| runner.check(case, &input)).collect::<Result<Vec<_>>>()?;
        warnings.dedup();
        warnings.iter().flat_map(|text| text.lines()).for_each(say);
        inputs.push(input);
    }
    let mut comparison = Comparison::new();
    let mut unanswered = Vec::new();
    for (case, input) in
        groups().zip(&inputs).flat_map(|(group, input)| group.iter().map(move |case| (case, input)))
    {
        let rows = time_all(&runner, case, input, args, cases.len())?;
        unanswered.extend(lack_of_answer(&rows[..case.methods.len()]).map(|outcome| (&*case.name, outcome)));
        let names = case
            .methods
            .iter()
            .map(ToString::to_string)
            .chain(args.peer.iter().map(|peer| peer.name.clone()));
        names.zip(rows).for_each(|(name, runs)| comparison.add(&case.name, &name, runs));
    }
    let ended = conclude(&unanswered, cases.len());
    write(args, &cases, &comparison, ended.is_ok())?;
    let disagreements = comparison.disagreements();
    for line in &disagreements {
        say(format_args!("the strategies disagree, which is a fault in polycover: {line}"));
    }
    if disagreements.is_empty() { ended } else { Err(Failure::Negative) }
}

/// The runs of each strategy and then each peer. One that does not finish is not repeated.
fn time_all(
    runner: &Runner,
    case: &Case,
    input: &Input,
    args: &args::Bench,
    cases: usize,
) -> Result<Vec<Vec<Measurement>>> {
    let exported =
        (case.is_generated() || !args.peer.is_empty()).then(|| runner.export(case, input)).transpose()?;
    let input = exported.as_ref().filter(|_| case.is_generated()).unwrap_or(input);
    let mut rows = vec![Vec::<Measurement>::new(); case.methods.len() + args.peer.len()];
    let all = rows.len();
    for round in 1..=args.repeat {
        for row in 0..all {
            if rows[row].last().is_some_and(|run| run.outcome.reason().is_some()) {
                continue;
            } else if terminal::can_show_status() {
                let (problem, row) = (case.number + 1, row + 1);
                terminal::show_status(&format!(
                    "problem {problem}/{cases}, round {round}/{}, run {row}/{all}",
                    args.repeat
                ));
            }
            let run = match (row.checked_sub(case.methods.len()), &exported) {
                (Some(peer), Some(dlx)) => {
                    let mut outcomes = rows[..case.methods.len()].iter().flatten().map(|run| &run.outcome);
                    runner.peer(
                        case,
                        &args.peer[peer],
                        dlx,
                        outcomes.find(|outcome| outcome.reason().is_none()),
                    )?
                }
                _ => runner.strategy(case, row, input)?,
            };
            rows[row].push(run);
        }
    }
    Ok(rows)
}

/// Why a problem has no answer, if it has none. A limit is the likelier cause, and the one to report.
fn lack_of_answer(rows: &[Vec<Measurement>]) -> Option<Outcome> {
    let outcomes = || rows.iter().filter_map(|runs| runs.last()).map(|run| &run.outcome);
    let cause = outcomes().min_by_key(|outcome| !matches!(outcome, Outcome::Stopped { .. }));
    cause.filter(|_| outcomes().all(|outcome| outcome.reason().is_some())).cloned()
}

fn write(args: &args::Bench, cases: &[Case], comparison: &Comparison, is_finished: bool) -> Result {
    let mut output = Output::open(&args.results)?;
    if args.csv {
        output.write(spreadsheet::header(COLUMNS))?;
        for record in comparison.json().lines().flat_map(serde_json::from_str::<Value>) {
            output.write(spreadsheet::line(COLUMNS.map(|column| &record[column])))?;
        }
    } else {
        output.write(if args.results.json { comparison.json() } else { format!("{comparison}\n") })?;
    }
    output.end(is_finished)?;
    args.drawing.svg.iter().try_for_each(|path| write_file(path, chart::svg(comparison, cases), is_finished))
}

/// A problem that the strategies cannot take is an error only if all are such.
fn conclude(unanswered: &[(&str, Outcome)], cases: usize) -> Result {
    let cause = |name: &str, outcome: &Outcome| {
        let name = if cases > 1 { format!("{}: ", name.escape_debug()) } else { String::new() };
        name + outcome.reason().unwrap_or_default()
    };
    let first = |is_wanted: fn(&Outcome) -> bool| {
        unanswered.iter().find(|(_, outcome)| is_wanted(outcome)).map(|(name, outcome)| cause(name, outcome))
    };
    if let Some(cause) = first(|outcome| matches!(outcome, Outcome::Failed(_))) {
        Err(Failure::Error(cause))
    } else if let Some(cause) = first(|outcome| matches!(outcome, Outcome::Stopped { .. })) {
        Err(Failure::Stopped(cause))
    } else if unanswered.len() == cases {
        Err(Failure::Error(first(|_| true).unwrap_or_default()))
    } else {
        Ok(())
    }
}

//! `bench`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use polycover::{Count, ErrorKind, Event, Solver, Strategy};
use serde_json::json;

use crate::args;
use crate::failure::{Failure, Result, say};
use crate::limits::Limits;
use crate::output::{Output, check_paths};
use crate::problem::Problem;

const TIME_LIMIT: Duration = Duration::from_secs(10);

struct Lap {
    strategy: Strategy,
    count: polycover::Result<Count>,
    seconds: f64,
    nodes: u64,
}

pub fn bench(args: &args::Bench) -> Result {
    check_paths(args.problem.file.as_ref(), &[&args.results.output])?;
    let limits = Limits::until(&args.means, None);
    let solver = limits.configure(Problem::load(&args.problem)?.solver(args.classes.distinct)?);
    let solver = solver.time_limit(args.means.time_limit.unwrap_or(TIME_LIMIT));
    let strategies = if args.strategy.is_empty() { Strategy::ALL } else { &args.strategy };
    let laps: Vec<Lap> =
        strategies.iter().map(|&strategy| lap(&solver, strategy, args.means.verbose)).collect();
    if let Some(Err(error)) = laps.last().map(|lap| &lap.count).filter(|_| crate::limits::signal().is_some())
    {
        return Err(error.clone().into());
    }
    let mut output = Output::open(&args.results)?;
    output.write(if args.results.json { records(&laps) } else { table(&laps) })?;
    output.flush()?;
    if contradict(&laps) {
        say("the strategies disagree, which is a fault in polycover");
        return Err(Failure::Negative);
    }
    // With no answer at all, a limit is the likelier cause and the one to report.
    let errors: Option<Vec<_>> = laps.into_iter().map(|lap| lap.count.err()).collect();
    errors
        .into_iter()
        .flatten()
        .min_by_key(|error| error.kind() != ErrorKind::Stopped)
        .map_or(Ok(()), |error| Err(error.into()))
}

fn lap(solver: &Solver, strategy: Strategy, verbose: bool) -> Lap {
    let nodes = Arc::<AtomicU64>::default();
    let tally = nodes.clone();
    let solver = solver.clone().strategy(strategy).observe(move |event| match event {
        Event::Decision(decision) if verbose => say(format_args!("{strategy}: {decision}")),
        Event::Ended { nodes, .. } => tally.store(nodes, Relaxed),
        _ => {}
    });
    let start = Instant::now();
    let count = solver.count();
    Lap { strategy, count, seconds: start.elapsed().as_secs_f64(), nodes: nodes.load(Relaxed) }
}

/// A finished lap's speed over the slowest finished one's.
fn speed_up(lap: &Lap, laps: &[Lap]) -> Option<f64> {
    let slowest = laps.iter().filter(|lap| lap.count.is_ok()).map(|lap| lap.seconds).fold(0.0, f64::max);
    lap.count.is_ok().then(|| slowest / lap.seconds.max(1e-9))
}

fn table(laps: &[Lap]) -> String {
    let answer = |lap: &Lap| match &lap.count {
        Ok(count) => count.to_string(),
        Err(error) if error.kind() == ErrorKind::Unsupported => "unsupported".into(),
        Err(_) => "unknown".into(),
    };
    let width = laps.iter().map(|lap| answer(lap).len()).fold(6, usize::max);
    let mut table = format!("strategy  {:>width$}  {:>10}  {:>13}  speed-up\n", "answer", "time", "nodes");
    for lap in laps {
        let speed_up = speed_up(lap, laps).map_or("-".into(), |ratio| format!("{ratio:.1}x"));
        table += &format!(
            "{:8}  {:>width$}  {:>8.4} s  {:>13}  {speed_up:>8}\n",
            lap.strategy,
            answer(lap),
            lap.seconds,
            lap.nodes
        );
    }
    table
}

fn records(laps: &[Lap]) -> String {
    let record = |lap: &Lap| {
        let record = json!({
            "strategy": lap.strategy.name(),
            "count": lap.count.as_ref().ok().map(Count::to_string),
            "complete": lap.count.is_ok(),
            "seconds": lap.seconds,
            "nodes": lap.nodes,
            "speedup": speed_up(lap, laps),
            "reason": lap.count.as_ref().err().map(ToString::to_string),
        });
        format!("{record}\n")
    };
    laps.iter().map(record).collect()
}

/// Whether two answers differ, or a stopped lap had counted past one.
fn contradict(laps: &[Lap]) -> bool {
    let Some(answer) = laps.iter().find_map(|lap| lap.count.as_ref().ok()) else { return false };
    laps.iter().any(|lap| match &lap.count {
        Ok(count) => count != answer,
        Err(error) => error.partial_count().is_some_and(|least| least > answer),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_answers_fail() {
        let laps = |counts: [u64; 3]| {
            counts.map(|count| Lap {
                strategy: Strategy::Auto,
                count: Ok(count.into()),
                seconds: 1.0,
                nodes: 1,
            })
        };
        assert!(!contradict(&laps([5, 5, 5])));
        assert!(contradict(&laps([5, 5, 6])));
    }
}

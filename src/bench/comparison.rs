//! Runs by problem and strategy, and what they add up to.

use indexmap::IndexMap;

use super::measurement::{Measurement, Outcome, Task};
use crate::escape::printable;
use crate::sort;

/// Runs side by side. It displays as the table of `polycover bench`.
///
/// ```
/// use polycover::{Comparison, Measurement, Source, Strategy, Task};
///
/// let solver = Source::example("queens")?.load()?.solver();
/// let mut comparison = Comparison::new();
/// for strategy in [Strategy::Bitset, Strategy::Links] {
///     let run = Measurement::take(&solver.clone().strategy(strategy), Task::Count);
///     comparison.add("8 queens", strategy.name(), [run]);
/// }
/// assert!(comparison.disagreements().is_empty());
/// println!("{comparison}");
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Comparison(IndexMap<(String, Task), Vec<Runs>>);

/// A strategy's name, and one run or more.
type Runs = (String, Vec<Measurement>);

/// The rows of one problem.
pub(crate) struct Block<'a> {
    pub problem: &'a str,
    pub task: Task,
    pub rows: Vec<Row<'a>>,
}

/// The runs of one strategy on one problem.
pub(crate) struct Row<'a> {
    pub strategy: &'a str,
    pub runs: usize,
    /// The first run that did not finish, or else the one in the middle.
    pub shown: &'a Measurement,
    /// Medians, unless a run did not finish.
    pub seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub range: [f64; 2],
    pub peak_bytes: Option<u64>,
    /// Whether every run of a peer printed the answer.
    pub confirmed: Option<bool>,
}

impl Comparison {
    /// One with no runs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a row, for repeats of one task. It shows their median and range or, if one did not finish, that one.
    pub fn add(&mut self, problem: &str, strategy: &str, runs: impl IntoIterator<Item = Measurement>) {
        let runs = Vec::from_iter(runs);
        if let Some(task) = runs.first().map(|run| run.task) {
            self.0.entry((problem.into(), task)).or_default().push((strategy.into(), runs));
        }
    }

    /// A line for each problem on which answers differ, a stopped run had counted past an answer, or a solution was wrong.
    pub fn disagreements(&self) -> Vec<String> {
        let lines = self.0.iter().filter_map(|((problem, _), rows)| {
            let outcomes =
                || rows.iter().flat_map(|(name, runs)| runs.iter().map(move |run| (name, &run.outcome)));
            let answer =
                outcomes().find(|(_, outcome)| outcome.reason().is_none() && **outcome != Outcome::Finished);
            let fault = outcomes().find_map(|(name, outcome)| match (outcome, answer) {
                (Outcome::Wrong(reason), _) => Some(format!("{name} gave a wrong solution: {reason}")),
                (Outcome::Stopped { at_least, .. }, Some((first, Outcome::Count(count))))
                    if at_least > count =>
                {
                    Some(format!("{first} says {count}, and {name} at least {at_least}"))
                }
                (
                    Outcome::Count(_) | Outcome::Solvable(_) | Outcome::Cost(_) | Outcome::DecimalCost(_),
                    Some((first, answer)),
                ) if outcome != answer => {
                    Some(format!("{first} says {}, and {name} {}", answer.word(), outcome.word()))
                }
                _ => None,
            });
            fault.map(|fault| printable(&format!("{problem}: {fault}")))
        });
        lines.collect()
    }

    pub(crate) fn blocks(&self) -> Vec<Block<'_>> {
        let blocks = self.0.iter().map(|((problem, task), rows)| Block {
            problem,
            task: *task,
            rows: rows.iter().map(|(strategy, runs)| Row::new(strategy, runs)).collect(),
        });
        blocks.collect()
    }
}

impl Outcome {
    /// As it stands in a table.
    pub(crate) fn word(&self) -> String {
        match self {
            Self::Count(count) => count.to_string(),
            Self::Solvable(true) => "solved".into(),
            Self::Solvable(false) | Self::Cost(None) => "no solution".into(),
            Self::Cost(Some(cost)) => format!("cost {cost}"),
            Self::DecimalCost(cost) => format!("cost {cost}"),
            Self::Finished => "finished".into(),
            Self::Stopped { .. } => "stopped".into(),
            Self::Unsupported(_) => "unsupported".into(),
            Self::Failed(_) => "failed".into(),
            Self::Wrong(_) => "wrong".into(),
        }
    }
}

impl<'a> Row<'a> {
    fn new(strategy: &'a str, runs: &'a [Measurement]) -> Self {
        let unfinished = runs.iter().find(|run| run.outcome.reason().is_some());
        let mut sorted = Vec::from_iter(runs);
        sort::by(&mut sorted, |a, b| a.seconds.total_cmp(&b.seconds));
        let summed_up = unfinished.map_or(runs, std::slice::from_ref);
        Self {
            strategy,
            runs: runs.len(),
            shown: unfinished.unwrap_or(sorted[sorted.len() / 2]),
            seconds: median(summed_up.iter().map(|run| run.seconds)).unwrap_or(0.0),
            cpu_seconds: median(summed_up.iter().filter_map(|run| run.cpu_seconds)),
            range: [sorted[0].seconds, sorted[sorted.len() - 1].seconds],
            peak_bytes: runs.iter().filter_map(|run| run.peak_bytes).max(),
            confirmed: runs.iter().filter_map(|run| run.confirmed).min(),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.shown.outcome.reason().is_none()
    }

    /// Whether it ended without a fault, but was not seen to do the work.
    pub fn is_unconfirmed(&self) -> bool {
        self.is_finished() && self.confirmed == Some(false)
    }

    fn is_rated(&self) -> bool {
        self.is_finished() && !self.is_unconfirmed()
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self.shown.outcome, Outcome::Stopped { .. })
    }
}

impl Block<'_> {
    pub fn rated(&self) -> impl Iterator<Item = &Row<'_>> {
        self.rows.iter().filter(|row| row.is_rated())
    }

    /// A rated row's speed over the slowest rated one's.
    pub fn speed_up(&self, row: &Row) -> Option<f64> {
        let slowest = self.rated().map(|row| row.seconds).fold(1e-9, f64::max);
        row.is_rated().then(|| slowest / row.seconds.max(1e-9))
    }
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    sort::by(&mut values, f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

/// A time to three figures.
pub(crate) fn time(seconds: f64) -> String {
    let (number, unit) = if seconds < 0.9995 { (seconds * 1e3, "ms") } else { (seconds, "s") };
    let decimals = usize::from(number < 99.95) + usize::from(number < 9.995);
    format!("{number:.decimals$} {unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs in a row that have one name share a row.
    fn of(runs: impl IntoIterator<Item = (&'static str, Outcome, f64)>) -> Comparison {
        let mut comparison = Comparison::new();
        for row in Vec::from_iter(runs).chunk_by(|a, b| a.0 == b.0) {
            comparison.add(
                "p",
                row[0].0,
                row.iter().map(|run| Measurement::new(Task::Count, run.1.clone(), run.2)),
            );
        }
        comparison
    }

    fn count(count: u64) -> Outcome {
        Outcome::Count(count.into())
    }

    fn stopped(at_least: u64) -> Outcome {
        Outcome::Stopped { reason: "late".into(), at_least: at_least.into() }
    }

    #[test]
    fn every_kind_of_disagreement_is_found() {
        let beside = |one: Outcome, name, other| of([("a", one, 1.0), (name, other, 1.0)]).disagreements();
        for other in [count(5), stopped(5), Outcome::Finished, Outcome::Failed("broken".into())] {
            assert!(beside(count(5), "b", other).is_empty());
        }
        assert_eq!(beside(count(5), "b", count(6)), ["p: a says 5, and b 6"]);
        assert_eq!(beside(count(5), "a", count(6)), ["p: a says 5, and a 6"]);
        assert_eq!(beside(stopped(6), "b", count(5)), ["p: b says 5, and a at least 6"]);
        assert_eq!(beside(Outcome::Solvable(true), "b", Outcome::Solvable(false)).len(), 1);
        assert_eq!(beside(Outcome::Cost(Some(1)), "b", Outcome::Cost(None)).len(), 1);
        assert_eq!(beside(stopped(0), "b", Outcome::Wrong("it overlaps".into())).len(), 1);
    }

    #[test]
    fn a_row_has_the_median_unless_a_run_was_stopped() {
        let even = [4.0, 1.0, 9.0, 2.0].map(|seconds| ("a", count(5), seconds));
        let comparison =
            of(even.into_iter().chain([("b", count(5), 1.0), ("b", count(5), 1.0), ("b", stopped(0), 7.0)]));
        let block = &comparison.blocks()[0];
        let summary = |row: &Row| (row.runs, row.seconds, row.range, block.speed_up(row));
        assert_eq!(summary(&block.rows[0]), (4, 3.0, [1.0, 9.0], Some(1.0)));
        assert_eq!(summary(&block.rows[1]), (3, 7.0, [1.0, 7.0], None));
    }

    #[test]
    fn times_have_three_figures() {
        assert_eq!([0.001234, 0.09996, 0.9996, 12.34].map(time), ["1.23 ms", "100 ms", "1.00 s", "12.3 s"]);
    }
}

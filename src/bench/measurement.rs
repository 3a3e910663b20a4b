//! One run, and what it took.

use std::fmt;
use std::str::FromStr;

use crate::count::Count;
use crate::decimal::Decimal;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::model::Solution;
use crate::solver::{self, Solver, Strategy};

/// What is asked of a problem in a [`Comparison`](crate::Comparison).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Task {
    /// The number of solutions.
    #[default]
    Count,
    /// A solution, or a proof that there is none.
    Solve,
    /// The least cost.
    Best,
}

impl Task {
    const ALL: [Self; 3] = [Self::Count, Self::Solve, Self::Best];

    /// The strategies that can do it.
    pub fn strategies(self) -> impl Iterator<Item = Strategy> {
        let task = match self {
            Self::Count => solver::Task::Count,
            Self::Solve => solver::Task::Solve,
            Self::Best => solver::Task::Best,
        };
        Strategy::ALL.iter().copied().filter(move |&strategy| solver::is_able(strategy, task))
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Count => "count",
            Self::Solve => "solve",
            Self::Best => "best",
        })
    }
}

impl FromStr for Task {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let task = Self::ALL.into_iter().find(|task| task.to_string().eq_ignore_ascii_case(name));
        task.ok_or_else(|| {
            Error::input(format!("there is no task {}; use count, solve or best", quoted(name)))
        })
    }
}

/// How a measured run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// There are so many solutions.
    Count(Count),
    /// Whether there is a solution.
    Solvable(bool),
    /// The least cost; `None` if there is no solution.
    Cost(Option<i64>),
    /// The least cost, where that is not whole.
    DecimalCost(Decimal),
    /// Another program finished, and its answer was not read.
    Finished,
    /// A limit ended the run, or the strategy gave up.
    Stopped {
        /// Which, in words.
        reason: String,
        /// The solutions that it had counted.
        at_least: Count,
    },
    /// The strategy cannot do the task, for this reason.
    Unsupported(String),
    /// It failed, for this reason.
    Failed(String),
    /// It gave a solution that is none, for this reason.
    Wrong(String),
}

impl Outcome {
    pub(crate) fn of_cost(cost: Option<Decimal>) -> Self {
        cost.filter(|cost| cost.places() > 0)
            .map_or(Self::Cost(cost.and_then(Decimal::to_i64)), Self::DecimalCost)
    }

    /// The least cost, if it is one.
    pub(crate) fn cost(&self) -> Option<Decimal> {
        match *self {
            Self::Cost(cost) => cost.map(Decimal::from),
            Self::DecimalCost(cost) => Some(cost),
            _ => None,
        }
    }

    /// Why the run did not finish; `None` if it did.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Count(_) | Self::Solvable(_) | Self::Cost(_) | Self::DecimalCost(_) | Self::Finished => {
                None
            }
            Self::Stopped { reason, .. }
            | Self::Unsupported(reason)
            | Self::Failed(reason)
            | Self::Wrong(reason) => Some(reason),
        }
    }
}

/// One run, for a [`Comparison`](crate::Comparison). What was not measured is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// What was asked.
    pub task: Task,
    /// How it ended.
    pub outcome: Outcome,
    /// The elapsed time.
    pub seconds: f64,
    /// The part of that before the search, for starting a process and reading the problem.
    pub setup_seconds: Option<f64>,
    /// User and system time, on all threads.
    pub cpu_seconds: Option<f64>,
    /// The most memory that was resident.
    pub peak_bytes: Option<u64>,
    /// As in [`Statistics`](crate::Statistics).
    pub nodes: Option<u64>,
    /// As in [`Statistics`](crate::Statistics).
    pub ticks: Option<u64>,
    /// As in [`Statistics`](crate::Statistics).
    pub threads: Option<u64>,
    /// As in [`Statistics`](crate::Statistics).
    pub symmetries: Option<u64>,
    /// For another program: whether it printed the answer. If it did not, its speed is not rated.
    pub confirmed: Option<bool>,
}

impl Measurement {
    /// For a run that was timed elsewhere.
    pub fn new(task: Task, outcome: Outcome, seconds: f64) -> Self {
        Self {
            task,
            outcome,
            seconds,
            setup_seconds: None,
            cpu_seconds: None,
            peak_bytes: None,
            nodes: None,
            ticks: None,
            threads: None,
            symmetries: None,
            confirmed: None,
        }
    }

    /// Runs a solver in this process, and checks any solution that it gives. CPU time and memory need a
    /// process for each run, as `polycover bench` has.
    pub fn take(solver: &Solver, task: Task) -> Self {
        let model = solver.model();
        let checked = |solution: Option<Solution>, outcome: Outcome| {
            // Checking would build a model that the search did without.
            let violation = solution
                .filter(|_| !model.is_deferred())
                .and_then(|solution| model.verify(solution.options()).err());
            violation.map_or(outcome, |violation| Outcome::Wrong(violation.to_string()))
        };
        let (outcome, statistics) = solver.with_statistics(|solver| match task {
            Task::Count => solver.count().map(Outcome::Count),
            Task::Solve => {
                solver.solve().map(|found| checked(found.clone(), Outcome::Solvable(found.is_some())))
            }
            Task::Best => solver.best(1).map(|mut best| {
                let cost = best.first().map(|solution| model.amount(model.total_cost(solution)));
                checked(best.pop(), Outcome::of_cost(cost))
            }),
        });
        let outcome = outcome.unwrap_or_else(|error| match error.kind() {
            ErrorKind::Stopped => Outcome::Stopped {
                reason: error.to_string(),
                at_least: error.partial_count().cloned().unwrap_or_default(),
            },
            ErrorKind::Unsupported => Outcome::Unsupported(error.to_string()),
            _ => Outcome::Failed(error.to_string()),
        });
        Self {
            nodes: Some(statistics.map_or(0, |run| run.nodes)),
            ticks: statistics.map(|run| run.ticks),
            threads: statistics.map(|run| run.threads.max(1) as u64),
            symmetries: Some(statistics.map_or(1, |run| run.symmetries as u64)),
            ..Self::new(task, outcome, statistics.map_or(0.0, |run| run.elapsed.as_secs_f64()))
        }
    }
}

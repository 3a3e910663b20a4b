//! Runs of the solver.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use polycover::{Distinct, Event, Rule, Solver, StopReason, Strategy};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::batches::Listing;
use crate::convert::{Whole, raised};
use crate::found::Batch;
use crate::problem::Problem;
use crate::waiting::Watch;

/// A model of fewer options is first tried for so many ticks on the caller's thread, since starting another
/// would be most of a small run.
const SMALL_OPTIONS: usize = 2000;
const SMALL_TICKS: u64 = 400_000;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    distinct: Option<String>,
    strategy: String,
    symmetry: bool,
    threads: usize,
    time_limit: Option<f64>,
    tick_limit: Option<u64>,
    memory_limit: Option<u64>,
    force: Vec<usize>,
    exclude: Vec<usize>,
    seed: Option<u64>,
    checkpoint: Option<PathBuf>,
    pub wants_progress: bool,
}

impl Settings {
    pub fn method(&self) -> PyResult<(Strategy, Option<Rule>)> {
        let (strategy, rule) =
            self.strategy.split_once(':').map_or((&*self.strategy, None), |(name, rule)| (name, Some(rule)));
        Ok((strategy.parse().map_err(raised)?, rule.map(str::parse).transpose().map_err(raised)?))
    }

    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
    }

    /// Those that suit any model.
    pub fn apply(&self, (strategy, rule): &(Strategy, Option<Rule>), solver: Solver) -> Solver {
        let solver = rule.iter().cloned().fold(solver, Solver::rule);
        let solver = solver.strategy(*strategy).use_symmetry(self.symmetry).threads(self.threads);
        let solver = self.time_limit().into_iter().fold(solver, Solver::time_limit);
        let solver = self.tick_limit.into_iter().fold(solver, Solver::tick_limit);
        self.memory_limit.into_iter().fold(solver, Solver::memory_limit)
    }
}

/// A solver for one run.
#[pyclass(frozen, module = "polycover._native")]
pub struct Search {
    problem: polycover::Problem,
    solver: Solver,
    watch: Arc<Watch>,
    is_small: bool,
}

impl Search {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        report: Option<&Bound<'_, PyAny>>,
        task: impl Fn(&Solver) -> polycover::Result<T> + Send + Sync + 'static,
    ) -> PyResult<T> {
        let solver = self.solver.clone();
        if self.is_small {
            match py.detach(|| task(&solver.clone().threads(1).tick_limit(SMALL_TICKS))) {
                Err(error) if error.stop_reason() == Some(StopReason::Ticks) => {}
                result => return result.map_err(raised),
            }
        }
        self.watch.wait(py, report, move || task(&solver))?.map_err(raised)
    }
}

#[pymethods]
impl Search {
    #[new]
    fn new(problem: &Problem, settings: Settings) -> PyResult<Self> {
        let problem = &problem.0;
        let solver = match settings.distinct.as_deref() {
            None => problem.solver(),
            Some(motions) => {
                let tiler = problem
                    .tiler()
                    .ok_or_else(|| PyValueError::new_err("distinct needs a puzzle with a board"))?;
                tiler.distinct_solver(if motions == "rotations" {
                    Distinct::Rotations
                } else {
                    Distinct::All
                })
            }
        };
        let solver = settings.apply(&settings.method()?, solver);
        let solver = settings.seed.into_iter().fold(solver, Solver::seed);
        let solver = settings
            .checkpoint
            .iter()
            .fold(solver, Solver::checkpoint)
            .force(settings.force)
            .exclude(settings.exclude);
        let watch = Arc::new(Watch::new(settings.checkpoint.is_some()));
        // Asking a puzzle for its size could build a model that it does not need.
        let is_small = problem.tiler().is_none() && problem.model().option_count() < SMALL_OPTIONS;
        let is_small = is_small && settings.checkpoint.is_none() && settings.tick_limit.is_none();
        Ok(Self {
            problem: problem.clone(),
            solver: watch.attach(solver, settings.wants_progress),
            watch,
            is_small,
        })
    }

    fn count(&self, py: Python<'_>, report: Option<&Bound<'_, PyAny>>) -> PyResult<Whole> {
        self.run(py, report, Solver::count).map(Whole)
    }

    fn solve(&self, py: Python<'_>, report: Option<&Bound<'_, PyAny>>) -> PyResult<Batch> {
        Ok(self.run(py, report, Solver::solve)?.into_iter().collect())
    }

    fn best(&self, py: Python<'_>, limit: usize, report: Option<&Bound<'_, PyAny>>) -> PyResult<Batch> {
        Ok(self.run(py, report, move |solver| solver.best(limit))?.into_iter().collect())
    }

    /// Why there is no solution; `None` if there is one.
    fn reason(&self, py: Python<'_>, report: Option<&Bound<'_, PyAny>>) -> PyResult<Option<String>> {
        let problem = self.problem.clone();
        self.run(py, report, move |solver| {
            let proof = Arc::new(OnceLock::new());
            let heard = proof.clone();
            let found = solver.clone().observe(move |event| {
                if let Event::Refuted(why) = event {
                    heard.get_or_init(|| why.clone());
                }
            });
            let reason = || {
                problem
                    .obstacle()
                    .or(proof.get().map(|why| problem.explain(why).to_string()))
                    .unwrap_or_else(|| "the search was exhaustive".into())
            };
            Ok(found.solve()?.is_none().then(reason))
        })
    }

    /// With a seed, samples.
    fn listing(&self, py: Python<'_>, seed: Option<u64>) -> PyResult<Listing> {
        let solver = self.solver.clone();
        let solutions = py.detach(|| seed.map_or_else(|| solver.solutions(), |seed| solver.samples(seed)));
        Listing::start(solutions.map_err(raised)?, self.watch.clone())
    }
}

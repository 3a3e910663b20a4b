//! Runs of the solver.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use polycover::{CellOdds, Distinct, Event, Picture, Rule, Solver, StopReason, Strategy};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::batches::Listing;
use crate::convert::{Whole, raised, reason_name};
use crate::found::Batch;
use crate::problem::Problem;
use crate::waiting::Watch;

/// A model of fewer options is first tried for so many ticks on the caller's thread, since starting another
/// would be most of a small run.
const SMALL_OPTIONS: usize = 2000;
const SMALL_TICKS: u64 = 400_000;
/// The most that a conflict takes where it is only a reason.
const CONFLICT_TICKS: u64 = 1_000_000_000;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    distinct: Option<String>,
    strategy: String,
    symmetry: bool,
    separable: bool,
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

    pub fn problem(&self, Problem(problem, _): &Problem) -> PyResult<polycover::Problem> {
        if self.separable { problem.clone().separable().map_err(raised) } else { Ok(problem.clone()) }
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

/// A cell's coordinates, and the solutions that have each piece on it.
type CellRow = (Vec<i32>, Vec<(String, Whole)>);

/// A solver for one run.
#[pyclass(frozen, module = "polycover._native")]
pub struct Search {
    problem: polycover::Problem,
    solver: Solver,
    watch: Arc<Watch>,
    is_small: bool,
    has_assumptions: bool,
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
        let problem = &settings.problem(problem)?;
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
        let has_assumptions = !settings.force.is_empty() || !settings.exclude.is_empty();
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
            has_assumptions,
        })
    }

    fn count(
        &self,
        py: Python<'_>,
        limit: Option<u64>,
        report: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Whole> {
        let count = move |solver: &Solver| {
            limit.map_or_else(|| solver.count(), |limit| Ok(solver.count_up_to(limit)?.into()))
        };
        self.run(py, report, count).map(Whole)
    }

    fn odds(&self, py: Python<'_>, report: Option<&Bound<'_, PyAny>>) -> PyResult<Vec<Whole>> {
        Ok(self.run(py, report, Solver::odds)?.options().iter().cloned().map(Whole).collect())
    }

    /// The count, a row for each cell, and the heat map as text and as SVG.
    fn cell_odds(
        &self,
        py: Python<'_>,
        report: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(Whole, Vec<CellRow>, String, String)> {
        let tiler =
            self.problem.tiler().ok_or_else(|| PyValueError::new_err("this problem has no board"))?.clone();
        self.run(py, report, move |solver| {
            let odds = tiler.check_cell_odds().and_then(|()| solver.odds())?;
            let cells = tiler.cell_odds(&odds)?;
            let map = Picture::heat_map(tiler.puzzle(), &cells, odds.total());
            let row = |CellOdds { cell, pieces, .. }| {
                let pieces =
                    pieces.into_iter().filter(|own| own.1 != 0).map(|own| (own.0.into(), Whole(own.1)));
                ([cell.x, cell.y, cell.z][..tiler.lattice().coordinates()].into(), pieces.collect())
            };
            Ok((
                Whole(odds.total().clone()),
                cells.into_iter().map(row).collect(),
                map.to_string(),
                Picture::svg(&[map]),
            ))
        })
    }

    /// Its items, and why it is perhaps not minimal.
    fn conflict(
        &self,
        py: Python<'_>,
        report: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Option<(Vec<usize>, Option<&'static str>)>> {
        // The ticks of a first try on this thread would cut the shrinking short.
        let solver = self.solver.clone();
        let conflict = self.watch.wait(py, report, move || solver.conflict())?.map_err(raised)?;
        Ok(conflict
            .map(|own| (own.items().into(), (!own.is_minimal()).then(|| reason_name(own.stop_reason())))))
    }

    fn solve(&self, py: Python<'_>, report: Option<&Bound<'_, PyAny>>) -> PyResult<Batch> {
        Ok(self.run(py, report, Solver::solve)?.into_iter().collect())
    }

    fn best(
        &self,
        py: Python<'_>,
        limit: usize,
        gap: f64,
        report: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(Batch, Option<i64>)> {
        let (best, lower_bound) = self.run(py, report, move |solver| solver.best_within(limit, gap))?;
        Ok((best.into_iter().collect(), lower_bound))
    }

    /// Why there is no solution; `None` if there is one. Forced and excluded options have no proofs, so a conflict stands in.
    fn reason(&self, py: Python<'_>, report: Option<&Bound<'_, PyAny>>) -> PyResult<Option<String>> {
        let (problem, has_assumptions) = (self.problem.clone(), self.has_assumptions);
        self.run(py, report, move |solver| {
            let proof = Arc::new(OnceLock::new());
            let (heard, asked) = (proof.clone(), problem.clone());
            let found = solver.clone().observe(move |event| {
                let why = match event {
                    Event::Refuted(why) => asked.explain(why).to_string(),
                    Event::Inseparable(1..) => "no assembly comes apart by straight slides".into(),
                    _ => return,
                };
                heard.get_or_init(|| why);
            });
            if found.solve()?.is_some() {
                return Ok(None);
            }
            let reason = problem.obstacle().or(proof.get().cloned());
            let conflict = || {
                let conflict = solver.clone().tick_limit(CONFLICT_TICKS).conflict().ok().flatten()?;
                Some(format!(
                    "with these options forced and excluded, there is a {}",
                    problem.conflict_text(&conflict)
                ))
            };
            let reason = reason.or_else(|| has_assumptions.then(conflict)?);
            Ok(Some(reason.unwrap_or_else(|| "the search was exhaustive".into())))
        })
    }

    /// With a seed, samples.
    fn listing(&self, py: Python<'_>, seed: Option<u64>) -> PyResult<Listing> {
        let solver = self.solver.clone();
        let solutions = py.detach(|| seed.map_or_else(|| solver.solutions(), |seed| solver.samples(seed)));
        Listing::start(solutions.map_err(raised)?, self.watch.clone())
    }
}

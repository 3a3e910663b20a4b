//! Answering the rows of a family, in batches.

use std::num::NonZero;
use std::ops::Range;
use std::sync::RwLock;
use std::thread;
use std::time::{Duration, Instant};

use crate::{Family, Format, Solution, Solver, StopReason, Task};
use serde_json::Value;

use super::rows::Row;
use super::subject::Subject;
use crate::cli::args;
use crate::cli::failure::{Failure, Result};
use crate::cli::limits::Limits;

/// The rows that are timed to see whether one search for many would be quicker, and the fewest that it is tried for.
const TRIAL_ROWS: usize = 4;
const LEAST_SHARED_ROWS: usize = 16;
/// About the time that such a search takes for each tiling.
const TIME_PER_TILING: Duration = Duration::from_nanos(700);
/// Sudokus in a batch. Each is too quick to be worth a message.
const SUDOKU_ROWS: usize = 32;
/// The least memory for each row that is under way, with its model and its thread.
const WORKER_BYTES: u64 = 16 << 20;

pub struct Answers<'a> {
    args: &'a args::Table,
    limits: &'a Limits<'a>,
    subject: &'a Subject,
    pub workers: usize,
    /// Rows share this while they share the memory. A row that needs all of the memory holds it alone.
    sharing: RwLock<()>,
}

pub struct Batches {
    pub rows: usize,
    pub length: usize,
    /// If one search answers a batch: the lists of labels that vary within it, and the time that it may take.
    shared: Option<(usize, Duration)>,
}

impl Batches {
    pub fn count(&self) -> usize {
        self.rows.div_ceil(self.length)
    }
}

impl<'a> Answers<'a> {
    pub fn new(args: &'a args::Table, limits: &'a Limits, subject: &'a Subject) -> Self {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let resources = &args.search.resources;
        let memory = resources.memory_limit.unwrap_or_else(Solver::default_memory_limit);
        let workers =
            resources.threads.map_or_else(cores, usize::from).min((memory / WORKER_BYTES).max(1) as usize);
        Self { args, limits, subject, workers, sharing: RwLock::default() }
    }

    /// For one of so many runs at once.
    pub fn configure(&self, solver: Solver, runs: usize) -> Solver {
        let resources = &self.args.search.resources;
        let memory = resources.memory_limit.unwrap_or_else(Solver::default_memory_limit) / runs as u64;
        let solver = self
            .limits
            .for_many_runs(self.args.search.apply(solver))
            .threads(self.workers / runs)
            .memory_limit(memory);
        resources.time_limit.into_iter().fold(solver, Solver::time_limit)
    }

    pub fn plan(&self) -> Result<Batches> {
        let rows = self.subject.rows();
        let alone = Batches { rows, length: 1, shared: None };
        let Subject::Family(family) = self.subject else {
            return Ok(Batches { length: SUDOKU_ROWS.min(rows.div_ceil(8 * self.workers)), ..alone });
        };
        // The first list stays apart if the others give enough rows, so that rows come early and threads have work.
        let length = |lists: usize| family.lists.iter().rev().take(lists).map(Vec::len).product::<usize>();
        let all = family.lists.len();
        let lists = if length(all.saturating_sub(1)) >= 4 * LEAST_SHARED_ROWS { all - 1 } else { all };
        if length(lists) < LEAST_SHARED_ROWS
            || self.args.task != Task::Count
            || self.args.classes.distinct.is_some()
        {
            return Ok(alone);
        }
        let start = Instant::now();
        let mut tilings = 0.0;
        for row in (0..TRIAL_ROWS)
            .map(|trial| (2 * trial + 1) * (rows / (2 * TRIAL_ROWS)) + trial % 2)
            .filter(|&row| self.subject.key(row).is_some())
        {
            let solver = self
                .configure(self.subject.problem(row)?.solver(), self.workers)
                .time_limit(Duration::from_secs(1));
            let Ok(count) = solver.count() else { return Ok(alone) };
            tilings += count.to_f64();
        }
        if tilings * TIME_PER_TILING.as_secs_f64() > start.elapsed().as_secs_f64() {
            return Ok(alone);
        }
        let most = (start.elapsed() / TRIAL_ROWS as u32)
            .min(self.args.search.resources.time_limit.unwrap_or(Duration::MAX));
        Ok(Batches { rows, length: length(lists), shared: Some((lists, most.mul_f64(length(lists) as f64))) })
    }

    pub fn batch(&self, batches: &Batches, batch: usize) -> Result<Vec<Row>> {
        let rows = batch * batches.length..batches.rows.min((batch + 1) * batches.length);
        // The last batches get the threads that have no more to begin.
        let runs = self.workers.min(batches.count() - batch);
        if let (Some(shared), Subject::Family(family)) = (batches.shared, self.subject)
            && let Some(rows) = self.together(family, rows.clone(), shared, runs)
        {
            return Ok(rows);
        }
        rows.filter_map(|row| self.subject.key(row).map(|key| Ok([key, self.answer(row, runs)?].concat())))
            .collect()
    }

    /// `None` if the search fails, so that each row can say why.
    fn together(
        &self,
        family: &Family,
        rows: Range<usize>,
        (lists, time): (usize, Duration),
        runs: usize,
    ) -> Option<Vec<Row>> {
        let _sharing = self.sharing.read();
        let configure = |solver| self.configure(solver, runs).time_limit(time);
        let counts = family.count_together(rows.clone(), lists, configure).ok()?;
        let row = |(row, count): (usize, u64)| {
            let answer = vec![("count", count.to_string().into()), ("complete", true.into())];
            Some([self.subject.key(row)?, answer].concat())
        };
        Some(rows.zip(counts).filter_map(row).collect())
    }

    pub fn answer(&self, row: usize, runs: usize) -> Result<Row> {
        let sharing = self.sharing.read();
        match self.attempt(row, runs)? {
            (_, Some(StopReason::Memory)) if runs > 1 => {
                drop(sharing);
                let _alone = self.sharing.write();
                Ok(self.attempt(row, 1)?.0)
            }
            (row, _) => Ok(row),
        }
    }

    /// The names of an answer's fields, without `complete`.
    pub fn fields(&self, is_sudoku: bool) -> &'static [&'static str] {
        match self.args.task {
            Task::Solve if is_sudoku => &["solvable", "grid"],
            Task::Solve => &["solvable"],
            Task::Best => &["solvable", "cost"],
            _ => &["count"],
        }
    }

    /// Also returns the limit that left the row unknown, if one did.
    fn attempt(&self, row: usize, runs: usize) -> Result<(Row, Option<StopReason>)> {
        let problem = self.subject.problem(row)?;
        let solver = self.configure(self.args.classes.solver(&problem)?, runs);
        let grid = |solution: &Solution| {
            serde_json::from_str::<Value>(&problem.record(solution).json())
                .map_or(Value::Null, |mut record| record["grid"].take())
        };
        let is_sudoku = problem.format() == Some(Format::Sudoku);
        let values: crate::Result<Vec<Value>> = match self.args.task {
            Task::Solve if is_sudoku => solver
                .solve()
                .map(|found| vec![found.is_some().into(), found.as_ref().map_or(Value::Null, grid)]),
            Task::Solve => solver.solve().map(|found| vec![found.is_some().into()]),
            Task::Best => {
                let model = problem.model();
                let cost =
                    solver.best(1).map(|best| best.first().map(|best| model.amount(model.total_cost(best))));
                cost.map(|cost| vec![cost.is_some().into(), cost.into()])
            }
            _ => solver.count().map(|count| vec![count.to_string().into()]),
        };
        let limit = values.as_ref().err().and_then(crate::Error::stop_reason);
        let values = match values {
            Err(error) if error.stop_reason().is_some_and(|reason| reason != StopReason::Cancelled) => None,
            Err(error) if error.stop_reason().is_some() => return Err(Failure::Stopped(error.to_string())),
            values => Some(values?),
        };
        let complete = ("complete", values.is_some().into());
        let values = values.into_iter().flatten().chain(std::iter::repeat(Value::Null));
        Ok((self.fields(is_sudoku).iter().copied().zip(values).chain([complete]).collect(), limit))
    }
}

//! Running one sweep: its threads, its memory and its forecast.

mod results;
mod snapshots;

use super::sweep_design::{Design, Designer, Goal, Started};
use super::sweep_forecast::History;
use crate::count::Count;
use crate::engine::{Budget, Halt, Resources, Sweep};
use crate::error::{Error, ErrorKind, Result, StopReason};
use crate::model::matrix::Matrix;
use crate::presolve::find_order;
use crate::solver::context::Context;
use crate::solver::runtime::{Deadline, Standing, Workers};

pub(crate) use results::Traced;

/// About the ticks for each entry that ordering the items and building a sweep's tables take.
const SET_UP_COST: u64 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Done,
    Unfinished,
    /// A report or a save is due, or the run has ended.
    Paused,
    OutOfMemory,
}

pub(crate) struct Sweeper<'a> {
    context: &'a Context,
    resources: Share<'a>,
    designer: Designer<'a>,
    design: Design,
    started: Started,
    history: History,
    /// The ticks that it has taken in this run, with earlier designs too.
    ticks: u64,
    /// The fingerprint of its matrix, if it is saved.
    key: Option<String>,
}

/// A sweep's share of the runtime.
struct Share<'a> {
    deadline: &'a Deadline,
    workers: &'a Workers,
    bytes: usize,
}

impl Resources for Share<'_> {
    fn budget(&self) -> &dyn Budget {
        self.deadline
    }

    fn must_pause(&self) -> bool {
        self.deadline.must_pause()
    }

    #[cfg(feature = "gpu")]
    fn now(&self) -> std::time::Duration {
        self.deadline.now()
    }

    fn workers(&self) -> usize {
        self.workers.count()
    }

    fn spread(&self, work: &(dyn Fn() + Sync)) {
        self.workers.run(self.workers.count(), &|_| work());
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl<'a> Sweeper<'a> {
    /// The bytes that a sweep of a matrix has for its tables.
    pub fn table_bytes(context: &Context, matrix: &Matrix) -> Result<usize> {
        let runtime = &context.runtime;
        let spare = runtime.memory.spare(matrix, 2).ok_or_else(|| Error::stopped(StopReason::Memory))?;
        Ok((spare as f64 * runtime.tuning.runtime.sweep_memory_share) as usize)
    }

    pub fn set_up_ticks(matrix: &Matrix) -> u64 {
        SET_UP_COST * matrix.entries().len() as u64
    }

    fn resources(context: &'a Context, matrix: &Matrix) -> Result<Share<'a>> {
        let runtime = &context.runtime;
        Ok(Share {
            deadline: &runtime.deadline,
            workers: &runtime.workers,
            bytes: Self::table_bytes(context, matrix)?,
        })
    }

    /// A sweep of a residual problem, from where the checkpoint has it if it does. The plan must have an engine for it.
    pub fn new(context: &'a Context, matrix: &'a Matrix, goal: Goal<'a>) -> Result<Self> {
        let runtime = &context.runtime;
        let resources = Self::resources(context, matrix)?;
        let key = if matches!(goal, Goal::Count(_)) { runtime.checkpoint.key(matrix) } else { None };
        if let Some(snapshot) = key.as_ref().and_then(|key| runtime.checkpoint.take_snapshot(key)) {
            runtime.events.note(format_args!("resuming a sweep from the checkpoint"));
            return Self::resume(context, matrix, &mut std::iter::from_fn(snapshot));
        }
        let mut designer = Designer::new(context, matrix, goal);
        let (design, started) = designer.first(find_order(matrix, runtime.tuning), &resources)?;
        Ok(Self { context, resources, designer, design, started, history: History::default(), ticks: 0, key })
    }

    fn sweep(&self) -> &dyn Sweep {
        self.started.sweep()
    }

    /// Expands a layer or more: until so many ticks are spent, or the sweep is forecast to take longer than a rival.
    pub fn advance(&mut self, ticks: u64, rival_forecast: f64) -> Result<Status> {
        let deadline = &self.context.runtime.deadline;
        let end = self.ticks.saturating_add(ticks);
        while self.sweep().position() < self.sweep().end() {
            self.redesign()?;
            let position = self.sweep().position();
            match self.step() {
                Ok(()) => {}
                Err(Halt::DeviceFailed(cause)) => return Err(Error::new(ErrorKind::System, cause)),
                Err(_) => return Ok(Status::OutOfMemory),
            }
            let is_paused = deadline.must_pause();
            let is_within_layer = is_paused && self.sweep().position() == position;
            if self.sweep().position() == self.sweep().end() {
                break;
            } else if !is_within_layer && (self.ticks >= end || self.forecast() > rival_forecast) {
                return Ok(Status::Unfinished);
            } else if is_paused {
                return Ok(Status::Paused);
            }
        }
        Ok(Status::Done)
    }

    /// Sweeps to the end, with pauses to report and to save. It is left unfinished once it is forecast to take more than so
    /// many further ticks. Forecasts are poor in the first layers, so a small share of those ticks is spent in any case.
    pub fn finish(&mut self, most: f64) -> Result<Status> {
        let runtime = &self.context.runtime;
        loop {
            match self.advance(u64::MAX, most)? {
                Status::Paused => {
                    runtime.progress.forget_estimates();
                    runtime.report(|_| self.standing());
                    runtime.end_pause(self.snapshot(), |_| {})?;
                }
                Status::Unfinished if (self.ticks as f64) < runtime.tuning.schedule.least_weight * most => {
                    runtime.deadline.check()?
                }
                status => return Ok(status),
            }
        }
    }

    fn step(&mut self) -> Result<(), Halt> {
        let runtime = &self.context.runtime;
        let (position, states) = (self.sweep().position(), self.sweep().states());
        let start = runtime.deadline.now();
        let (ticks, shares) = match &mut self.started {
            Started::Counting { sweep, .. } => {
                let ticks = sweep.step(&self.resources)?;
                runtime.events.add_nodes(sweep.take_searched_nodes());
                (ticks, sweep.shares())
            }
            Started::Layered(sweep) => (sweep.step(&self.resources)?, None),
        };
        if let Some(engine) = self.context.plan.sweep
            && shares.is_some()
            && !self.history.has_parked()
        {
            runtime.events.note(format_args!("{}", engine.parking_note));
        }
        self.ticks += ticks;
        self.history.add_work(ticks, (runtime.deadline.now() - start).as_secs_f64(), shares);
        if self.sweep().position() > position {
            self.history.add_layer(states);
            runtime.events.add_nodes(states as u64);
        }
        Ok(())
    }

    /// Starts afresh if the designer has something better.
    fn redesign(&mut self) -> Result<()> {
        let (ticks, ticks_left) = (self.ticks(), self.ticks_left());
        if let Some(design) = self.designer.improve(&self.design, ticks, ticks_left)?
            && let Ok(started) = self.designer.start(&design, None, &self.resources)
        {
            (self.design, self.started) = (design, started);
            self.history = History::default();
        }
        Ok(())
    }

    /// The solutions under the parts that are done, if the sweep has parked states.
    pub fn found(&self) -> Count {
        if self.history.has_parked() { self.count() } else { Count::default() }
    }

    pub fn standing(&self) -> Standing {
        let threads = self.context.runtime.workers.count() as f64;
        let standing = Standing::counting(self.found(), self.seconds_left() * threads);
        // In the first layers, and just after a parking, there is nothing to go by.
        let is_early = 20 * self.sweep().position() < self.sweep().end() && !self.history.has_parked();
        Standing {
            thread_seconds_left: standing.thread_seconds_left.filter(|&left| left > 0.0 && !is_early),
            ..standing
        }
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn bytes(&self) -> usize {
        self.sweep().bytes()
    }

    fn ticks_left(&self) -> f64 {
        self.history.ticks_left(self.sweep())
    }

    /// The ticks that are left if memory is ample. The growth still to come is the least certain part, so it is capped.
    pub fn likely_ticks_left(&self) -> f64 {
        let most_growth = self.context.runtime.tuning.methods.most_assumed_growth;
        self.least_ticks_left() * self.history.growth(self.sweep()).min(most_growth)
    }

    /// The forecast that the sweep competes with. A sweep that will not fit in memory must repeat work, about by the square of its excess.
    pub fn forecast(&self) -> f64 {
        let growth = self.history.growth(self.sweep());
        let excess = if self.history.has_parked() { 1.0 } else { (self.memory_share() * growth).max(1.0) };
        self.likely_ticks_left() * excess.powi(2)
    }

    /// A low guess at the ticks that the next layer takes.
    pub fn layer_ticks(&self) -> u64 {
        (self.sweep().states() as f64 * self.history.ticks_per_state() / 2.0) as u64
    }

    /// The share of its memory that the sweep has filled.
    pub fn memory_share(&self) -> f64 {
        self.bytes() as f64 / self.resources.bytes.max(1) as f64
    }

    /// The ticks that are left if the layers grow no more.
    pub fn least_ticks_left(&self) -> f64 {
        self.ticks_left() / self.history.growth(self.sweep())
    }

    pub fn seconds_left(&self) -> f64 {
        self.history.seconds_left(self.sweep())
    }

    pub fn may_outgrow_memory(&self) -> bool {
        self.memory_share() * self.history.growth(self.sweep()) > 1.0
    }

    pub fn count(&self) -> Count {
        let factor = if let Started::Counting { factor, .. } = self.started { factor } else { 1 };
        Count(self.sweep().count() * factor)
    }

    /// Whether it is a count, and not a sweep with an index.
    pub fn is_counting(&self) -> bool {
        self.started.counting().is_some()
    }
}

//! Running one sweep: its threads and memory, its forecast, and its snapshots.

use std::sync::Arc;

use num_bigint::BigUint;

use super::sweep_design::{Design, Designer, Goal, Started};
use super::sweep_forecast::History;
use crate::count::Count;
use crate::engine::{Budget, Halt, Index, Resources, Sweep, Tracer, sweep_odds};
use crate::error::{Error, ErrorKind, Result, StopReason};
use crate::model::matrix::Matrix;
use crate::presolve::find_order;
use crate::solver::context::Context;
use crate::solver::runtime::{Deadline, Snapshot, Standing, Workers};
use crate::symmetry::{Group, Shortcut};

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

/// A random image of a random one of these solutions is a uniform solution of the instance.
pub(crate) struct Traced {
    pub tracer: Box<dyn Tracer>,
    /// The residual problem's number for each of the tracer's options.
    pub origin: Vec<u32>,
    pub group: Arc<Group>,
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

    /// Takes up a part that a count was [divided](Self::divide) into, from where the checkpoint has it if it does.
    pub(super) fn of_part(context: &'a Context, matrix: &'a Matrix, words: &[u64]) -> Result<Self> {
        if context.runtime.checkpoint.has_snapshot_of(matrix) {
            Self::new(context, matrix, Goal::Count(None))
        } else {
            Self::resume(context, matrix, &mut words.iter().copied())
        }
    }

    /// The saved design is used, so that a release with a better one can still resume. It is kept too, since
    /// the snapshot may be of only a part of the count.
    fn resume(
        context: &'a Context,
        matrix: &'a Matrix,
        mut words: &mut dyn Iterator<Item = u64>,
    ) -> Result<Self> {
        let runtime = &context.runtime;
        let damaged = || runtime.checkpoint.damaged();
        let resources = Self::resources(context, matrix)?;
        let designer = Designer::new(context, matrix, Goal::Count(None)).settled();
        let design = Design::from_words(&mut words, matrix.items.len()).ok_or_else(damaged)?;
        let head = Vec::from_iter(words.take(2));
        let window = head.get(1).map(|&window| window as u32);
        // A device cannot take every sweep that the cores can.
        let refusal =
            |cause| if context.plan.device.is_some() { context.plan.unsuited(cause) } else { damaged() };
        let mut started = designer.start(&design, window, &resources).map_err(refusal)?;
        let Started::Counting { sweep, .. } = &mut started else { return Err(damaged()) };
        let mut words = head.into_iter().chain(words);
        if sweep.signature().into_iter().any(|own| words.next() != Some(own)) {
            return Err(damaged());
        }
        let mut history = History::from_words(&mut words).ok_or_else(damaged)?;
        let restored = sweep.restore(&mut || words.next(), &resources);
        // The layers from before a parking say nothing of what is left.
        history.add_work(0, 0.0, sweep.shares());
        match restored {
            Ok(()) => Ok(Self {
                context,
                resources,
                designer,
                design,
                started,
                history,
                ticks: 0,
                key: runtime.checkpoint.key(matrix),
            }),
            Err(Halt::Unreadable) => Err(damaged()),
            Err(_) => runtime.deadline.check().and(Err(Error::stopped(StopReason::Memory))),
        }
    }

    /// A snapshot is the design, the sweep's signature, its history, and then its own words.
    fn header(&self, history: &History) -> impl Iterator<Item = u64> {
        let signature = self.started.counting().map(|sweep| sweep.signature()).unwrap_or_default();
        self.design.words().chain(signature).chain(history.words())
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

    /// `None` unless the sweep is a count with a checkpoint.
    pub fn snapshot(&self) -> Option<Snapshot<'_>> {
        let (sweep, key) = self.started.counting().zip(self.key.as_deref())?;
        let write = move |write: &mut dyn FnMut(u64)| {
            self.header(&self.history).for_each(&mut *write);
            sweep.save(write);
        };
        Some(Snapshot { key, write: Box::new(write) })
    }

    /// Whether parts of this count would hardly repeat each other's work.
    pub fn divides_well(&self) -> bool {
        self.started.counting().is_some_and(|sweep| sweep.has_hubs())
    }

    /// Sweeps until it has so many bytes of states, or will soon have fewer, and then cuts a count into so many
    /// saved ones. `None` if memory is short.
    pub fn divide(mut self, parts: usize, bytes: usize) -> Result<Option<Vec<Vec<u64>>>> {
        let deadline = self.resources.deadline;
        while self.sweep().bytes() < bytes
            && 2 * self.sweep().position() < self.sweep().end()
            && !self.history.has_parked()
        {
            self.redesign()?;
            let Ok(()) = self.step() else { return Ok(None) };
            deadline.check()?;
        }
        let Started::Counting { sweep, .. } = &mut self.started else { return Ok(None) };
        let Ok(parts) = sweep.divide(parts, &self.resources) else { return deadline.check().map(|()| None) };
        let history = &History::default();
        Ok(Some(parts.into_iter().map(|words| self.header(history).chain(words).collect()).collect()))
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

    /// The ticks that are left if memory is ample. This is hopeful about the growth still to come, which is the least certain part.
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

    /// The solutions of a finished count, or `None` if it has kept no layers.
    pub fn into_traced(self) -> Option<Traced> {
        let Started::Counting { sweep, .. } = self.started else { return None };
        let (origin, group) = match &self.design.shortcut {
            Some(Shortcut::Anchor(anchor)) => (anchor.origin(self.designer.matrix)?, self.design.group),
            _ => ((0..self.designer.matrix.option_count() as u32).collect(), Arc::default()),
        };
        Some(Traced { tracer: sweep.into_tracer()?, origin, group })
    }

    /// For each option, the solutions of a finished sweep that have it, but only as a sum over each orbit of the group.
    /// `None` if there is no memory for that.
    pub fn into_odds(self) -> Result<Option<(Vec<BigUint>, Arc<Group>)>> {
        let Started::Counting { sweep, factor } = self.started else { return Ok(None) };
        let deadline = &self.resources.deadline.without_alarm();
        let Ok(own) = sweep_odds(sweep, &Share { deadline, ..self.resources }) else {
            return deadline.check().map(|()| None);
        };
        let odds = match &self.design.shortcut {
            Some(shortcut) => shortcut.odds(self.designer.matrix, own),
            None => Some(own),
        };
        Ok(odds.map(|odds| (odds.into_iter().map(|own| own * factor).collect(), self.design.group)))
    }

    /// The solutions of a finished sweep, or `None` if it has kept no layers or there is no memory for them.
    pub fn into_index(self) -> Result<Option<Box<dyn Index>>> {
        let Started::Layered(sweep) = self.started else { return Ok(None) };
        match sweep.into_index(&self.resources) {
            Ok(index) => Ok(Some(index)),
            Err(_) => self.resources.deadline.check().map(|()| None),
        }
    }

    /// Gives `take` the solutions of a finished sweep, cheapest first. `false` as for [`Self::into_index`].
    pub fn into_cheapest(self, costs: &[i64], take: &mut dyn FnMut(Vec<u32>) -> bool) -> Result<bool> {
        let Started::Layered(sweep) = self.started else { return Ok(false) };
        match sweep.into_cheapest(costs, take, &self.resources) {
            Ok(()) => Ok(true),
            Err(_) => self.resources.deadline.check().map(|()| false),
        }
    }
}

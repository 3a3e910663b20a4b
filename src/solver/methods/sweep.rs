//! The sweep as a method. Its first slice orders the items, and each later one expands a layer or more.

use std::time::Duration;

use super::shared::{Answer, Methods, Shared};
use crate::error::{ErrorKind, Result, StopReason};
use crate::solver::driver::{Goal, Status, Sweeper};
use crate::solver::plan::Task;
use crate::solver::runtime::{Snapshot, Standing};
use crate::solver::schedule::{Method, Slice, Step};

pub(crate) fn start<'a>(shared: &'a Shared<'a>) -> Methods<'a> {
    match shared.context.plan.sweep {
        Some(_) => vec![Box::new(Sweep { shared, sweeper: None, has_yielded: false })],
        None => Vec::new(),
    }
}

struct Sweep<'a> {
    shared: &'a Shared<'a>,
    sweeper: Option<Box<Sweeper<'a>>>,
    has_yielded: bool,
}

impl<'a> Sweep<'a> {
    fn set_up(&mut self) -> Result<Step<Answer<'a>>> {
        let Shared { context, task, whole, instance, .. } = *self.shared;
        let goal = match (task, instance) {
            (Task::Count, Some(instance)) if self.shared.wants_odds => Goal::Odds(instance, whole),
            (Task::Count, _) => Goal::Count(instance.map(|instance| (instance, whole))),
            (Task::Sample, Some(instance)) => Goal::Trace(instance, whole),
            _ => Goal::Index,
        };
        match Sweeper::new(context, &whole.matrix, goal) {
            Ok(sweeper) => self.sweeper = Some(sweeper.into()),
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                return Ok(Step::GaveUp("the frontier is too wide"));
            }
            Err(error) if error.stop_reason() == Some(StopReason::Memory) => return Ok(self.overflow()),
            // The scheduler's pause ends the run, and saves the other methods.
            Err(error) if error.kind() == ErrorKind::Stopped => {}
            Err(error) => return Err(error),
        }
        Ok(Step::Unfinished)
    }

    fn overflow(&self) -> Step<Answer<'a>> {
        self.shared.has_sweep_overflowed.set(true);
        self.shared.sweep_bytes.set(0);
        Step::GaveUp("it outgrew the memory limit")
    }

    /// A count's sweep that has given up its memory to the search starts again if that search runs far past its forecasts.
    fn is_waiting(&self) -> bool {
        self.has_yielded && !self.shared.is_search_unforeseeable.get()
    }

    fn ticks_left(&self) -> f64 {
        match &self.sweeper {
            Some(sweeper) => sweeper.forecast(),
            // A saved sweep may be nearly done.
            None if self.shared.context.runtime.checkpoint.has_snapshot_of(&self.shared.whole.matrix) => 0.0,
            None => self.shared.context.runtime.tuning.methods.least_sweep * self.least_slice() as f64,
        }
    }
}

impl<'a> Method<Answer<'a>> for Sweep<'a> {
    fn name(&self) -> &'static str {
        "sweep"
    }

    fn advance(&mut self, slice: Slice) -> Result<Step<Answer<'a>>> {
        let Some(sweeper) = &mut self.sweeper else { return self.set_up() };
        let status = sweeper.advance(slice.ticks, slice.rival_forecast)?;
        self.shared.sweep_bytes.set(sweeper.bytes());
        self.shared.raise_found(&sweeper.found());
        let tuning = &self.shared.context.runtime.tuning.methods;
        // Early growth says little, so it counts against the sweep only if the layers would not fit.
        let ticks_left =
            if sweeper.may_outgrow_memory() { sweeper.forecast() } else { sweeper.least_ticks_left() };
        Ok(match status {
            Status::Done => Step::Answered(Answer::Swept(self.sweeper.take().expect("it has just run"))),
            Status::OutOfMemory => self.overflow(),
            Status::Paused => Step::Paused,
            Status::Unfinished
                if ticks_left > slice.rival_forecast
                    && sweeper.memory_share() > tuning.losing_memory_share =>
            {
                self.shared.sweep_bytes.set(0);
                (self.sweeper, self.has_yielded) = (None, true);
                let may_return =
                    self.shared.task == Task::Count && !self.shared.is_search_unforeseeable.get();
                if may_return {
                    Step::Unfinished
                } else {
                    Step::GaveUp("it was losing, and held much memory")
                }
            }
            Status::Unfinished => Step::Unfinished,
        })
    }

    /// For one solution, a sweep matters only where it could soon be done.
    fn weight(&self) -> f64 {
        let tuning = self.shared.context.runtime.tuning;
        if self.is_waiting() {
            return 0.0;
        } else if self.shared.task != Task::Solve {
            return 1.0;
        }
        let nearness = (self.shared.elapsed() as f64 / self.ticks_left().max(1.0)).min(1.0);
        nearness.max(tuning.schedule.least_weight)
    }

    fn forecast(&self) -> Option<f64> {
        Some(self.ticks_left()).filter(|_| self.shared.task != Task::Solve && !self.is_waiting())
    }

    fn least_slice(&self) -> u64 {
        self.sweeper
            .as_ref()
            .map_or(Sweeper::set_up_ticks(&self.shared.whole.matrix), |sweeper| sweeper.layer_ticks())
    }

    fn standing(&mut self, _: Duration) -> Option<Standing> {
        self.sweeper.as_ref().map(|sweeper| sweeper.standing())
    }

    fn snapshot(&self) -> Option<Snapshot<'_>> {
        self.sweeper.as_ref()?.snapshot()
    }
}

//! Saving a count by sweep, resuming it, and dividing it into saved parts.

use super::Sweeper;
use crate::engine::Halt;
use crate::error::{Error, Result, StopReason};
use crate::model::matrix::Matrix;
use crate::solver::context::Context;
use crate::solver::driver::sweep_design::{Design, Designer, Goal, Started};
use crate::solver::driver::sweep_forecast::History;
use crate::solver::runtime::Snapshot;

impl<'a> Sweeper<'a> {
    /// Takes up a part that a count was [divided](Self::divide) into, from where the checkpoint has it if it does.
    pub fn of_part(context: &'a Context, matrix: &'a Matrix, words: &[u64]) -> Result<Self> {
        if context.runtime.checkpoint.has_snapshot_of(matrix) {
            Self::new(context, matrix, Goal::Count(None))
        } else {
            Self::resume(context, matrix, &mut words.iter().copied())
        }
    }

    /// The saved design is used, so that a release with a better one can still resume. The sweep never changes it, since
    /// the snapshot may be of only a part of the count.
    pub(super) fn resume(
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
}

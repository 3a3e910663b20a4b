//! The services of one run: workers, deadline, memory, events, progress and checkpoint.
//!
//! Nothing else in the library touches threads, clocks or files, and this can do without all three.

mod checkpoint;
mod clock;
mod deadline;
mod events;
pub(crate) mod files;
mod memory;
mod platform;
mod pool;
mod progress;
mod queue;
mod refutation;
mod search_state;
mod settings;
mod sink;
mod stopper;
mod stream;
mod threads;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub(super) use checkpoint::{Checkpointer, Snapshot};
pub(super) use deadline::Deadline;
pub use events::{Event, Statistics};
pub(super) use memory::default_limit as default_memory_limit;
pub(super) use pool::Pool;
pub use progress::Progress;
pub(super) use progress::Standing;
pub(super) use queue::WorkQueue;
pub use refutation::Refutation;
pub(super) use search_state::SearchState;
pub(super) use settings::Settings;
pub(super) use sink::{Outlet, Sent, Sink};
pub use stopper::Stopper;
pub(super) use stream::{Channel, Stream};
pub(super) use threads::Workers;

use crate::count::Count;
use crate::engine::{Budget, Search, stack_bytes};
use crate::error::{Error, ErrorKind, Result, StopReason};
use crate::model::Model;
use crate::model::matrix::Matrix;
use crate::store::{Checkpoint, Decimal};
use crate::tuning::Tuning;

/// Only the leader uses this. It lends the helpers what they need.
pub(crate) struct Runtime {
    pub tuning: &'static Tuning,
    pub deadline: Deadline,
    pub workers: Arc<Workers>,
    pub memory: memory::Memory,
    pub events: events::Events,
    pub progress: progress::Reporter,
    pub checkpoint: Checkpointer,
}

/// Runs the leader of a search of a model, or of any, on a stack that is deep enough. A small search stays on the
/// caller's thread, since starting another would be most of its time.
pub(super) fn lead<T: Send>(
    settings: &Settings,
    model: Option<&Model>,
    leader: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let tuning = settings.tuning;
    let is_deep = |model: &Model| {
        model.is_deferred() || stack_bytes(model.matrix(), tuning) > tuning.runtime.caller_stack_bytes
    };
    if settings.platform.can_spawn() && model.is_none_or(is_deep) {
        threads::on_large_stack(leader)
    } else {
        leader()
    }
}

impl Runtime {
    /// Starts the clock of a run on a model.
    pub fn start(settings: &Settings, model: &Model) -> Self {
        let runtime = Self {
            tuning: settings.tuning,
            deadline: Deadline::start(settings),
            workers: Arc::new(Workers::new(settings)),
            memory: memory::Memory::new(settings, model),
            events: events::Events::new(settings.observer.clone(), model),
            progress: progress::Reporter::new(settings.on_progress.clone(), settings.tuning),
            checkpoint: Checkpointer::default(),
        };
        runtime.set_alarm();
        runtime
    }

    /// For a part of the run that ends at a deadline of its own, and neither reports nor saves.
    pub fn silent(&self, deadline: Deadline) -> Self {
        Self {
            tuning: self.tuning,
            deadline,
            workers: self.workers.clone(),
            memory: self.memory,
            events: self.events.silent(),
            progress: progress::Reporter::new(None, self.tuning),
            checkpoint: Checkpointer::default(),
        }
    }

    /// Resumes from the checkpoint at a path, which must be of the same task and problem as `fresh`, or starts it as that.
    pub fn open_checkpoint(&mut self, settings: &Settings, path: &Path, fresh: Checkpoint) -> Result<()> {
        self.checkpoint =
            Checkpointer::open(files::Disk::new(settings)?, path, settings.checkpoint_every, fresh)?;
        self.set_alarm();
        Ok(())
    }

    /// As many of the workers as there is memory for, when so many take as much as `searches` of a matrix.
    pub fn threads_for(&self, matrix: &Matrix, searches: impl Fn(u64) -> u64) -> Result<usize> {
        let fits = |&threads: &usize| self.memory.spare(matrix, searches(threads as u64)).is_some();
        (1..=self.workers.count()).rfind(fits).ok_or_else(|| Error::stopped(StopReason::Memory))
    }

    /// A pool of the leader alone, which counts.
    pub fn pool<'a>(&'a self, search: &'a dyn Search, deadline: &'a Deadline) -> Pool<'a> {
        Pool {
            search,
            workers: &self.workers,
            threads: 1,
            deadline,
            sink: None,
            tuning: &self.tuning.runtime,
        }
    }

    /// During a pause, reports progress if that is due. `standing` is told the time that it may take.
    pub fn report(&self, standing: impl FnOnce(Duration) -> Standing) {
        if self.progress.due().is_some_and(|due| self.deadline.now() >= due) && !self.deadline.must_stop() {
            let standing = standing(self.progress.estimate_time());
            self.progress.report(
                standing,
                self.deadline.clock(),
                self.workers.count(),
                self.thread_seconds(),
            );
        }
    }

    /// Ends a pause, and fails if the run has ended. If it has, or a save is due, `update` brings the
    /// checkpoint's record up to date, and that is saved.
    pub fn end_pause(&self, snapshot: Option<Snapshot>, update: impl FnOnce(&Checkpointer)) -> Result<()> {
        let ended = self.deadline.check();
        let before = self.deadline.now();
        if self.checkpoint.due().is_some_and(|due| ended.is_err() || before >= due) {
            update(&self.checkpoint);
            self.save(snapshot)?;
            // A large snapshot may be slow to write, and the sweep must still get most of the time.
            let after = self.deadline.now();
            let has_sweep = self.checkpoint.record(|record| record.snapshot.is_some()) == Some(true);
            let times = if has_sweep { self.tuning.runtime.sweep_time_per_save } else { 0 };
            self.checkpoint.postpone(after, times * (after - before));
        }
        self.set_alarm();
        ended
    }

    /// Saves what the record has if a stop came between pauses, unless that would lose a snapshot.
    pub fn saving_if_stopped<T>(&self, result: Result<T>) -> Result<T> {
        let is_stopped = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Stopped);
        if is_stopped && self.checkpoint.record(|record| record.snapshot.is_none()) == Some(true) {
            self.save(None)?;
        }
        result
    }

    /// Saves the result of a finished task, and nothing of the way there.
    pub fn save_result(&self, count: &Count) -> Result<()> {
        self.checkpoint.record(|record| {
            record.result = Some(Decimal(count.clone()));
            record.open.clear();
            record.group.clear();
        });
        self.save(None)
    }

    pub fn save(&self, snapshot: Option<Snapshot>) -> Result<()> {
        if !self.checkpoint.is_active() {
            return Ok(());
        }
        self.events.tell(Event::Saving);
        let saved = self.checkpoint.write(self.thread_seconds(), snapshot);
        self.events.tell(Event::Saved);
        saved
    }

    fn set_alarm(&self) {
        self.deadline.set_alarm(self.progress.due().into_iter().chain(self.checkpoint.due()).min());
    }

    /// The time so far, summed over the threads, earlier runs on the same checkpoint included.
    fn thread_seconds(&self) -> f64 {
        self.checkpoint.earlier_seconds() + self.deadline.now().as_secs_f64() * self.workers.count() as f64
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        let clock = self.deadline.clock();
        let threads = self.workers.most_used();
        self.events.end(|so_far| Statistics {
            ticks: clock.ticks(),
            elapsed: clock.elapsed(),
            threads,
            ..so_far
        });
    }
}

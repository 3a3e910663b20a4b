//! Running jobs on threads. A worker that sees the queue empty hands its work back, and all take
//! from what it left.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::deadline::Deadline;
use super::queue::{Busy, WorkQueue};
use super::search_state::SearchState;
use super::sink::{Batch, Sink};
use super::threads::Workers;
use crate::engine::{Budget, Host, Search};
use crate::job::Job;
use crate::tuning;

/// How to run jobs.
#[derive(Clone, Copy)]
pub(crate) struct Pool<'a> {
    pub search: &'a dyn Search,
    pub workers: &'a Workers,
    /// How many of the workers to use.
    pub threads: usize,
    pub deadline: &'a Deadline,
    /// Where solutions go, if they are wanted.
    pub sink: Option<&'a Sink<'a>>,
    pub tuning: &'a tuning::Runtime,
}

impl Pool<'_> {
    /// Works until the jobs are done, about so many ticks are spent, the sink is full or the deadline says pause.
    pub fn advance(self, state: &mut SearchState, ticks: u64) {
        let solo = self.tuning.solo_quanta * self.tuning.quantum;
        if self.sink.is_none() || self.threads == 1 {
            return self.take_turn(state, ticks);
        }
        let end = state.ticks.saturating_add(ticks);
        Self { threads: 1, ..self }.take_turn(state, ticks.min(solo));
        if !state.is_done() && state.ticks < end && !self.must_pause() {
            self.take_turn(state, end - state.ticks);
        }
    }

    fn take_turn(self, state: &mut SearchState, ticks: u64) {
        let turn =
            Turn { pool: self, ticks, spent: 0.into(), queue: WorkQueue::new(state), is_empty: false.into() };
        self.workers.run(self.threads, &|is_leader| turn.work(is_leader));
        turn.queue.lock().ticks += turn.spent.load(Relaxed);
    }

    fn must_pause(self) -> bool {
        self.deadline.must_pause() || self.sink.is_some_and(Sink::is_full)
    }
}

/// What the workers share during one time slice.
struct Turn<'a> {
    pool: Pool<'a>,
    ticks: u64,
    /// Ticks that were granted, less those that came back.
    spent: AtomicU64,
    queue: WorkQueue<&'a mut SearchState>,
    /// Whether other workers would find the queue empty. It is refilled before they have to wait, since waking is slow.
    is_empty: AtomicBool,
}

impl<'a> Turn<'a> {
    fn work(&self, is_leader: bool) {
        let Pool { search, deadline, sink, .. } = self.pool;
        let mut scratch = self.queue.lock().scratches.pop().unwrap_or_default();
        let odds = vec![0; self.queue.lock().odds.len()];
        let mut worker =
            Worker { turn: self, granted: 0, images: Vec::new(), batch: sink.map(Sink::batch), odds };
        while let Some((job, _busy)) = self.take(is_leader) {
            worker.granted = 0;
            worker.images.clone_from(&job.images);
            self.spent.fetch_add(search.start_cost(), Relaxed);
            let report = search.run(job, &mut scratch, &mut worker);
            worker.flush();
            self.spent.fetch_sub(report.unspent, Relaxed);
            let on_clock = worker.granted.saturating_sub(self.pool.tuning.quantum);
            deadline.spend(search.start_cost() + report.spent.saturating_sub(on_clock));
            let state = &mut self.queue.lock();
            state.count.0 += u128::from(report.found) * worker.images.len() as u128;
            state.nodes += report.nodes;
            state.share = report.share;
            // The leader's job stays on top for the next slice. In a listing, that is where solutions have come from.
            let place = if is_leader || !self.must_end() { state.jobs.len() } else { 0 };
            state.jobs.splice(place..place, report.rest);
        }
        let state = &mut self.queue.lock();
        state.scratches.push(scratch);
        state.odds.iter_mut().zip(worker.odds).for_each(|(all, own)| *all += own);
    }

    /// Waits for a plain job. The leader goes on depth first; the others take the largest parts.
    fn take(&self, is_leader: bool) -> Option<(Job, Busy<'_, &'a mut SearchState>)> {
        self.queue.take(|state, _| {
            // However soon the alarm rings, a slice gets some work done.
            if self.must_end() && (self.spent.load(Relaxed) > 0 || self.pool.deadline.must_stop()) {
                return Break(None);
            }
            let parts = state.jobs.pop().map(if is_leader { Job::split_deep } else { Job::split_shallow });
            let job = parts.map(|(job, rest)| {
                state.jobs.extend(rest);
                job
            });
            self.is_empty.store(state.jobs.is_empty() && self.pool.threads > 1, Relaxed);
            job.map_or(Continue(()), |job| Break(Some(job)))
        })
    }

    fn must_end(&self) -> bool {
        self.spent.load(Relaxed) >= self.ticks || self.pool.must_pause()
    }
}

struct Worker<'t, 'a> {
    turn: &'t Turn<'a>,
    /// Ticks granted to the current job. All but the last quantum are on the run's clock.
    granted: u64,
    images: Vec<u32>,
    batch: Option<Batch<'a>>,
    odds: Vec<u64>,
}

impl Worker<'_, '_> {
    fn flush(&mut self) {
        if let Some(batch) = &mut self.batch {
            batch.flush();
        }
    }
}

impl Host for Worker<'_, '_> {
    fn grant(&mut self) -> Option<u64> {
        self.flush();
        let Pool { search, deadline, tuning, .. } = self.turn.pool;
        if self.granted > 0 {
            let unshared =
                tuning.unshared_quanta * tuning.quantum + tuning.unshared_starts * search.start_cost();
            if self.turn.must_end() || self.granted >= unshared && self.turn.is_empty.load(Relaxed) {
                return None;
            }
            deadline.spend(tuning.quantum);
        }
        self.granted += tuning.quantum;
        self.turn.spent.fetch_add(tuning.quantum, Relaxed);
        Some(tuning.quantum)
    }

    fn is_listing(&self) -> bool {
        self.batch.is_some() || self.is_tallying()
    }

    fn is_tallying(&self) -> bool {
        !self.odds.is_empty()
    }

    fn tally(&mut self, option: u32, solutions: u64) {
        self.odds[option as usize] += solutions * self.images.len() as u64;
    }

    fn solution(&mut self, options: &[u32]) -> bool {
        if self.is_tallying() {
            options.iter().for_each(|&option| self.tally(option, 1));
        }
        self.batch.as_mut().is_none_or(|batch| batch.push(options, &self.images))
            && !self.turn.pool.deadline.is_closed()
    }
}

//! Running jobs on threads. A worker that sees the queue empty hands its work back, and all take
//! from what it left.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use super::sink::{Batch, Sink};
use super::threads::search_thread;
use super::watch::Watch;
use crate::count::Count;
use crate::engine::job::Job;
use crate::engine::{Host, Scratch, Searcher};

/// Ticks between a worker's looks at the outside world.
const QUANTUM: u64 = if cfg!(test) { 2000 } else { 50_000 };
/// A listing stays on one thread for this many ticks, so that a short one always has the same order.
const SOLO: u64 = 20 * QUANTUM;

/// A search under way: what is done, and what is not.
#[derive(Default)]
pub(super) struct Backlog {
    pub jobs: Vec<Job>,
    pub count: Count,
    pub nodes: u64,
    pub ticks: u64,
    /// A guess at the share that was done of the last job to be handed back.
    pub share: f64,
    /// The fingerprint of its matrix, if it is to be saved.
    pub key: Option<String>,
    /// It is for only a share of the matrix's solutions.
    pub is_share: bool,
    /// Its jobs are swept, not searched.
    pub is_swept: bool,
    /// What the threads have learnt, from one turn to the next.
    pub scratches: Vec<Scratch>,
}

impl Backlog {
    pub fn new(mut jobs: Vec<Job>) -> Self {
        jobs.reverse();
        Self { jobs, ..Self::default() }
    }

    /// A low guess at the ticks to come. A probe whose first branches die young sees little of a
    /// huge tree, but the many forks on the path where it stopped give the tree away.
    pub fn ticks_owed(&self) -> f64 {
        100.0 * self.jobs.iter().map(|job| 2f64.powi(job.forks().min(500) as i32)).sum::<f64>()
    }

    pub fn is_done(&self) -> bool {
        self.jobs.is_empty()
    }
}

/// How to run jobs.
#[derive(Clone, Copy)]
pub(super) struct Crew<'a> {
    pub searcher: &'a Searcher<'a>,
    pub threads: usize,
    pub watch: &'a Watch,
    /// Where solutions go, if they are wanted.
    pub sink: Option<&'a Sink<'a>>,
}

impl Crew<'_> {
    /// Works until the jobs are done, about `budget` ticks are spent, the sink is full or the watch
    /// says pause. The calling thread leads, and must be a [`search_thread`].
    pub fn advance(self, backlog: &mut Backlog, budget: u64) {
        let queue = Queue { backlog: std::mem::take(backlog), busy: 0 };
        let (changed, spent) = Default::default();
        let pool = Pool { crew: self, budget, spent, queue: queue.into(), changed, hungry: false.into() };
        thread::scope(|scope| pool.work(Some(scope)));
        *backlog = std::mem::take(&mut pool.lock().backlog);
        backlog.ticks += pool.spent.load(Relaxed);
    }
}

struct Pool<'a> {
    crew: Crew<'a>,
    budget: u64,
    spent: AtomicU64,
    queue: Mutex<Queue>,
    changed: Condvar,
    /// Whether the queue is empty. It is refilled before anyone has to wait, since waking is slow.
    hungry: AtomicBool,
}

struct Queue {
    backlog: Backlog,
    busy: usize,
}

impl Pool<'_> {
    /// The leader has the scope in which to start the helpers.
    fn work<'s>(&'s self, scope: Option<&'s Scope<'s, '_>>) {
        let (leads, mut scratch) = (scope.is_some(), self.lock().backlog.scratches.pop().unwrap_or_default());
        let batch = self.crew.sink.map(Sink::batch);
        let mut worker = Worker { pool: self, scope, granted: 0, images: Vec::new(), batch };
        while let Some((job, _busy)) = self.take(leads) {
            worker.granted = 0;
            worker.images.clone_from(&job.images);
            self.spent.fetch_add(self.crew.searcher.start_cost(), Relaxed);
            let report = self.crew.searcher.run(job, &mut scratch, &mut worker);
            worker.flush();
            self.spent.fetch_sub(report.unspent, Relaxed);
            let backlog = &mut self.lock().backlog;
            backlog.count.0 += u128::from(report.found) * worker.images.len() as u128;
            backlog.nodes += report.nodes;
            backlog.share = report.share;
            backlog.jobs.extend(report.rest);
        }
        self.lock().backlog.scratches.push(scratch);
    }

    /// Waits for a plain job. The leader goes on depth first; the others take the largest parts.
    fn take(&self, leads: bool) -> Option<(Job, Busy<'_>)> {
        let mut queue = self.lock();
        // However soon the alarm rings, a turn gets some work done.
        while !self.must_end() || self.spent.load(Relaxed) == 0 && !self.crew.watch.has_ended() {
            if let Some(job) = queue.backlog.jobs.pop() {
                let (job, rest) = if leads { job.split_deep() } else { job.split_shallow() };
                queue.backlog.jobs.extend(rest);
                queue.busy += 1;
                self.hungry.store(queue.backlog.jobs.is_empty() && self.crew.threads > 1, Relaxed);
                self.changed.notify_one();
                return Some((job, Busy(self)));
            }
            if queue.busy == 0 {
                break;
            }
            self.hungry.store(true, Relaxed);
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn must_end(&self) -> bool {
        self.spent.load(Relaxed) >= self.budget
            || self.crew.watch.must_pause()
            || self.crew.sink.is_some_and(Sink::is_full)
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Held while a job runs. It is released even by a panic, which would otherwise hang the others.
struct Busy<'p>(&'p Pool<'p>);

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.0.lock().busy -= 1;
        self.0.changed.notify_all();
    }
}

struct Worker<'s, 'e> {
    pool: &'s Pool<'s>,
    /// Until the helpers are started.
    scope: Option<&'s Scope<'s, 'e>>,
    /// Ticks granted to the current job.
    granted: u64,
    images: Vec<u32>,
    batch: Option<Batch<'s>>,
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
        let pool = self.pool;
        // A job shares its work only once it has repaid the starting of the jobs that it hands back.
        let patience = 4 * QUANTUM + 10 * pool.crew.searcher.start_cost();
        if self.granted > 0 && pool.must_end() || self.granted >= patience && pool.hungry.load(Relaxed) {
            return None;
        }
        self.granted += QUANTUM;
        if (pool.spent.fetch_add(QUANTUM, Relaxed) >= SOLO || self.batch.is_none())
            && let Some(scope) = self.scope.take()
        {
            // A helper that the system refuses costs speed and nothing else.
            let start = |_| search_thread().spawn_scoped(scope, || pool.work(None)).map(drop);
            let _ = (1..pool.crew.threads).try_for_each(start);
            // A new thread can wait for milliseconds behind this one before it is moved to an idle core.
            thread::yield_now();
        }
        Some(QUANTUM)
    }

    fn is_listing(&self) -> bool {
        self.batch.is_some()
    }

    fn solution(&mut self, options: &[u32]) -> bool {
        self.batch.as_mut().is_none_or(|batch| batch.push(options, &self.images))
            && !self.pool.crew.watch.is_closed()
    }
}

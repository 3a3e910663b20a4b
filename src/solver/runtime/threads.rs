//! Starting threads. A run has a *leader*, which makes every decision, and *helpers*, which join it for a time slice.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::thread::{self, JoinHandle};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::memory;
use super::platform::Platform;
use super::settings::Settings;
use crate::engine::MOST_STACK_BYTES;
use crate::error::{Error, ErrorKind, Result};
use crate::sync::{Once, lock};

/// Runs a leader on a thread with room for any search, and waits for it.
pub(super) fn on_large_stack<T: Send>(lead: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| unwound(builder().spawn_scoped(scope, lead).map_err(refused)?.join()))
}

/// A leader that runs beside its caller.
#[derive(Debug)]
pub(super) struct Background<T>(JoinHandle<T>);

impl<T: Send + 'static> Background<T> {
    pub fn start(lead: impl FnOnce() -> T + Send + 'static) -> Result<Self> {
        builder().spawn(lead).map(Self).map_err(refused)
    }

    pub fn join(self) -> T {
        unwound(self.0.join())
    }

    /// Waits for it, whatever becomes of it.
    pub fn discard(self) {
        let _ = self.0.join();
    }
}

fn builder() -> thread::Builder {
    thread::Builder::new().stack_size(MOST_STACK_BYTES)
}

fn refused(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::System, format!("cannot start a thread: {cause}"))
}

fn unwound<T>(joined: thread::Result<T>) -> T {
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The leader and its helpers. Those start when they are first needed, and stay for the run. A helper that
/// the system refuses costs speed and nothing else.
pub(crate) struct Workers {
    count: usize,
    helpers: OnceLock<Option<ThreadPool>>,
    most_used: AtomicUsize,
}

impl Workers {
    pub(super) fn new(settings: &Settings) -> Self {
        // Asking takes several system calls, which would be most of a tiny run.
        static CORES: Once<usize> = Once::new();
        let count = match settings.threads {
            _ if !settings.platform.can_spawn() => 1,
            0 if settings.tick_limit.is_some() => 1,
            0 => *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from)),
            threads => threads,
        };
        Self {
            count: if count > 1 {
                count.min(settings.tuning.runtime.most_threads).min(memory::most_threads())
            } else {
                1
            },
            helpers: OnceLock::new(),
            most_used: 1.into(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The most that have worked at once.
    pub(super) fn most_used(&self) -> usize {
        self.most_used.load(Relaxed)
    }

    /// Runs `work` on up to so many workers at once, and waits for them all. It is told whether it is the leader.
    pub fn run(&self, workers: usize, work: &(dyn Fn(bool) + Sync)) {
        let helpers = if workers > 1 && Platform::NATIVE.can_spawn() {
            self.helpers.get_or_init(|| self.start_helpers()).as_ref()
        } else {
            None
        };
        let Some(helpers) = helpers else { return work(true) };
        self.most_used.fetch_max(workers.min(1 + helpers.current_num_threads()), Relaxed);
        helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| {
                if helper.index() + 1 < workers {
                    work(false);
                }
            });
            work(true);
        });
    }

    /// Calls `work` with each item, on as many workers as there are items.
    pub fn for_each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        let workers = items.len().min(self.count);
        let waiting = Mutex::new(items.iter_mut());
        self.run(workers, &|_| std::iter::from_fn(|| lock(&waiting).next()).for_each(&work));
    }

    fn start_helpers(&self) -> Option<ThreadPool> {
        let start =
            |helpers| ThreadPoolBuilder::new().num_threads(helpers).stack_size(MOST_STACK_BYTES).build().ok();
        let halvings = std::iter::successors(Some(self.count - 1), |helpers| Some(helpers / 2));
        let pool = halvings.take_while(|&helpers| helpers > 0).find_map(start);
        // A new thread can wait for milliseconds behind this one before it is moved to an idle core.
        thread::yield_now();
        pool
    }
}

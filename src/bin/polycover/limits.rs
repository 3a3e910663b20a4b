//! Limits and signals for the whole process. The solver heeds them by itself; a guard covers the
//! phases around it, such as reading the input and building the model.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use polycover::{Event, Solver, Stopper};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::args::{Means, Saving};
use crate::failure::{Failure, say};
use crate::output::between_records;
use crate::progress;

const PATROL: Duration = Duration::from_millis(10);
/// How long the solver has to stop by itself, and report what it found, before the guard steps in.
const GRACE: Duration = Duration::from_millis(600);

/// A sweep that is moving its tables cannot pause, so the wait for its snapshot grows with its memory.
const NANOS_PER_BYTE: u64 = 3;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// The signal that has asked the process to stop.
pub fn signal() -> Option<u8> {
    Some(SIGNAL.load(Relaxed) as u8).filter(|&signal| signal > 0)
}

pub struct Limits<'a> {
    means: &'a Means,
    guard: Arc<Guard>,
}

struct Guard {
    deadline: Option<Instant>,
    memory: u64,
    stopper: Stopper,
    /// The answer is known, so only a signal still ends the process.
    is_released: AtomicBool,
    /// There is a checkpoint; and it is being written. That is worth waiting for.
    will_save: AtomicBool,
    is_saving: AtomicBool,
}

impl<'a> Limits<'a> {
    pub fn enforce(means: &'a Means) -> Self {
        Self::until(means, means.time_limit.and_then(|limit| Instant::now().checked_add(limit)))
    }

    /// Guards the memory limit, and the given deadline in place of the time limit.
    pub fn until(means: &'a Means, deadline: Option<Instant>) -> Self {
        let memory = means.memory_limit.unwrap_or(0);
        let guard = Arc::new(Guard {
            deadline,
            memory,
            stopper: Stopper::new(),
            is_released: false.into(),
            will_save: false.into(),
            is_saving: false.into(),
        });
        let patrolling = guard.clone();
        // Without the guard, the limits still hold in the search, and a signal ends the process at once.
        if thread::Builder::new().stack_size(1 << 17).spawn(move || patrolling.patrol()).is_ok() {
            for signal in [SIGINT, SIGTERM] {
                let _ = signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize);
            }
        }
        Self { means, guard }
    }

    pub fn configure(&self, solver: Solver) -> Solver {
        let (guard, is_verbose) = (self.guard.clone(), self.means.verbose);
        let solver =
            self.means.memory_limit.into_iter().fold(solver, Solver::memory_limit).observe(move |event| {
                match event {
                    Event::Saving | Event::Saved => {
                        guard.is_saving.store(matches!(event, Event::Saving), Relaxed)
                    }
                    Event::Decision(decision) if is_verbose => say(decision),
                    Event::Ended { nodes, .. } if is_verbose => say(format_args!("{nodes} nodes")),
                    _ => {}
                }
            });
        let solver = progress::show(solver).stopper(&self.guard.stopper);
        solver.threads(self.means.threads.map_or(0, usize::from)).time_limit(self.time_left())
    }

    /// Gives a solver its checkpoint, if it has one.
    pub fn saving(&self, solver: Solver, saving: &Saving) -> Solver {
        self.guard.will_save.store(saving.checkpoint.is_some(), Relaxed);
        let solver = saving.checkpoint.iter().fold(solver, Solver::checkpoint);
        saving.checkpoint_every.into_iter().fold(solver, Solver::checkpoint_every)
    }

    /// Dismisses the guard of the limits, once the answer is known. Returns the time that is left.
    pub fn release(&self) -> Duration {
        self.guard.is_released.store(true, Relaxed);
        self.time_left()
    }

    fn time_left(&self) -> Duration {
        self.guard
            .deadline
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

impl Guard {
    fn patrol(&self) {
        let mut waited = Duration::ZERO;
        let cause = loop {
            let start = Instant::now();
            thread::sleep(PATROL);
            let is_limited = !self.is_released.load(Relaxed);
            let memory = if self.memory > 0 { self.memory } else { Solver::default_memory_limit() };
            let cause = if signal().is_some() {
                self.stopper.stop();
                "the run was interrupted"
            } else if is_limited && resident_bytes().is_some_and(|bytes| bytes > memory) {
                break "the memory limit ended the run";
            } else if is_limited && self.deadline.is_some_and(|deadline| start > deadline) {
                "the time limit ended the run"
            } else {
                continue;
            };
            waited =
                if self.is_saving.load(Relaxed) { waited.min(GRACE / 2) } else { waited + start.elapsed() };
            let bytes = resident_bytes().filter(|_| self.will_save.load(Relaxed)).unwrap_or(0);
            if waited > GRACE + Duration::from_nanos(NANOS_PER_BYTE * bytes) {
                break cause;
            }
        };
        // After a signal, a reader that has stopped reading must not keep the process alive.
        let _silence = between_records(signal().map(|_| GRACE / 4));
        process::exit(Failure::Stopped(format!("{cause}, so the answer is unknown")).report().into());
    }
}

/// The process's own memory, apart from its code. Known only on Linux.
fn resident_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?.split_whitespace().next()?;
    Some(1024 * kilobytes.parse::<u64>().ok()?)
}

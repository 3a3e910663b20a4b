//! Ends the process at a limit or a signal, if the solver has not. That covers the phases around the
//! search, such as reading the input, building the model and writing results.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use crate::Stopper;

use crate::cli::failure::Failure;
use crate::cli::{output, signals};
use crate::sync::lock;

const POLL: Duration = Duration::from_millis(10);
/// How long the solver has to stop by itself, and report what it found.
const GRACE: Duration = Duration::from_millis(600);
/// A sweep that is moving its tables cannot pause, so the wait for its snapshot grows with its memory.
const NANOS_PER_BYTE: u64 = 3;

#[derive(Default)]
pub struct Watchdog {
    deadline: Mutex<Option<Instant>>,
    /// The limit in bytes; 0 for none.
    pub memory: AtomicU64,
    pub stopper: Stopper,
    /// The solvers have no time limit of their own.
    pub stops_at_deadline: AtomicBool,
    /// There is a checkpoint; and it is being written. That is worth waiting for.
    pub will_save: AtomicBool,
    pub is_saving: AtomicBool,
    /// Half of the grace has passed, so output that can end early should.
    pub is_overdue: AtomicBool,
}

impl Watchdog {
    /// At first it watches only for signals.
    pub fn start() -> Arc<Self> {
        let watchdog = Arc::new(Self::default());
        let own = watchdog.clone();
        // Without its thread, the limits still hold in the search, and a signal ends the process at once.
        if thread::Builder::new().stack_size(1 << 17).spawn(move || own.watch()).is_ok() {
            signals::catch();
        }
        watchdog
    }

    pub fn deadline(&self) -> MutexGuard<'_, Option<Instant>> {
        lock(&self.deadline)
    }

    fn watch(&self) {
        let mut waited = Duration::ZERO;
        let cause = loop {
            let start = Instant::now();
            thread::sleep(POLL);
            let memory = self.memory.load(Relaxed);
            let cause = if signals::received().is_some() {
                self.stopper.stop();
                "the run was interrupted"
            } else if memory > 0 && resident_bytes().is_some_and(|bytes| bytes > memory) {
                break "the memory limit ended the run";
            } else if self.deadline().is_some_and(|deadline| start > deadline) {
                if self.stops_at_deadline.load(Relaxed) {
                    self.stopper.stop();
                }
                "the time limit ended the run"
            } else {
                continue;
            };
            waited =
                if self.is_saving.load(Relaxed) { waited.min(GRACE / 2) } else { waited + start.elapsed() };
            self.is_overdue.store(waited > GRACE / 2, Relaxed);
            let unsaved = if self.will_save.load(Relaxed) { resident_bytes().unwrap_or(0) } else { 0 };
            if waited > GRACE + Duration::from_nanos(NANOS_PER_BYTE * unsaved) {
                break cause;
            }
        };
        // A reader that has stopped reading must not keep the process alive.
        let _silence = output::silence(GRACE / 4);
        let status = Failure::Stopped(format!("{cause}, so the answer is unknown")).report();
        output::settle_partials();
        process::exit(status.into());
    }
}

/// The process's own memory, apart from its code. Known only on Linux.
fn resident_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?.split_whitespace().next()?;
    Some(1024 * kilobytes.parse::<u64>().ok()?)
}

//! Time and memory limits for the whole process. The solver keeps within them by itself; a guard
//! covers the phases around it, such as reading the input and building the model.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use polycover::{Event, Solver};

use crate::args::Means;
use crate::failure::{Failure, say};
use crate::output::between_records;

const PATROL: Duration = Duration::from_millis(10);
/// How long the solver has to stop by itself, and report what it found, before the guard steps in.
const GRACE: Duration = Duration::from_millis(500);

pub struct Limits<'a> {
    means: &'a Means,
    deadline: Option<Instant>,
    released: Arc<AtomicBool>,
}

impl<'a> Limits<'a> {
    pub fn enforce(means: &'a Means) -> Self {
        Self::until(means, means.time_limit.and_then(|limit| Instant::now().checked_add(limit)))
    }

    /// Guards the memory limit, and the given deadline in place of the time limit.
    pub fn until(means: &'a Means, deadline: Option<Instant>) -> Self {
        let (released, memory) = (Arc::<AtomicBool>::default(), means.memory_limit);
        let is_released = released.clone();
        let guard = move || {
            let limit = loop {
                thread::sleep(PATROL);
                if is_released.load(Relaxed) {
                    return;
                } else if deadline.is_some_and(|deadline| deadline.elapsed() > GRACE) {
                    break "time";
                } else if resident_bytes()
                    .is_some_and(|bytes| bytes > memory.unwrap_or_else(Solver::default_memory_limit))
                {
                    break "memory";
                }
            };
            let _silence = between_records();
            process::exit(
                Failure::Stopped(format!("the {limit} limit ended the run, so the answer is unknown"))
                    .report()
                    .into(),
            );
        };
        // Without the guard, the limits still hold in the search.
        let _ = thread::Builder::new().stack_size(1 << 17).spawn(guard);
        Self { means, deadline, released }
    }

    pub fn configure(&self, mut solver: Solver) -> Solver {
        if let Some(bytes) = self.means.memory_limit {
            solver = solver.memory_limit(bytes);
        }
        if self.means.verbose {
            solver = solver.observe(|event| match event {
                Event::Decision(decision) => say(decision),
                Event::Ended { nodes, .. } => say(format_args!("{nodes} nodes")),
                _ => {}
            });
        }
        solver.threads(self.means.threads.map_or(0, usize::from)).time_limit(self.time_left())
    }

    /// Dismisses the guard, once the answer is known. Returns the time that is left.
    pub fn release(&self) -> Duration {
        self.released.store(true, Relaxed);
        self.time_left()
    }

    fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

/// The process's own memory, apart from its code. Known only on Linux.
fn resident_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?.split_whitespace().next()?;
    Some(1024 * kilobytes.parse::<u64>().ok()?)
}

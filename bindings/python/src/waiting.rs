//! Work on a thread of its own, so that the caller's can release the GIL, report progress and take Ctrl-C.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use polycover::{Progress, Solver, Stopper};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::convert::{Halted, Whole};

const POLL: Duration = Duration::from_millis(20);
/// How long work that was interrupted is waited for. Set-up cannot be stopped, and is left to end by itself.
const PATIENCE: Duration = Duration::from_millis(300);

/// What a caller and one run share.
#[derive(Default)]
pub struct Watch {
    pub stopper: Stopper,
    latest: Arc<Mutex<Option<Progress>>>,
    /// The run saves when it is stopped, which is worth any wait.
    will_save: bool,
    /// For work of many runs, each of which has a clock of its own.
    deadline: Option<Instant>,
}

impl Watch {
    pub fn new(will_save: bool) -> Self {
        Self { will_save, ..Self::default() }
    }

    pub fn within(limit: Option<Duration>) -> Self {
        Self { deadline: limit.and_then(|limit| Instant::now().checked_add(limit)), ..Self::default() }
    }

    pub fn attach(&self, solver: Solver, wants_progress: bool) -> Solver {
        let latest = self.latest.clone();
        let note = move |progress: &Progress| {
            *latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress.clone())
        };
        if wants_progress { solver.on_progress(note) } else { solver }.stopper(&self.stopper)
    }

    pub fn wait<T: Send + 'static>(
        &self,
        py: Python<'_>,
        report: Option<&Bound<'_, PyAny>>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || drop(sender.send(work())))?;
        self.receive(py, report, &mut receiver)
    }

    /// If a signal's handler or `report` raises, the run is stopped.
    pub fn receive<T: Send>(
        &self,
        py: Python<'_>,
        report: Option<&Bound<'_, PyAny>>,
        receiver: &mut Receiver<T>,
    ) -> PyResult<T> {
        let mut receive = |time: Duration| {
            let receiver = &mut *receiver;
            py.detach(move || receiver.recv_timeout(time))
        };
        loop {
            match receive(POLL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("a fault in polycover ended the run"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(error) = self.attend(py, report) {
                self.stopper.stop();
                drop(receive(if self.will_save { Duration::MAX } else { PATIENCE }));
                return Err(error);
            }
        }
    }

    pub fn attend(&self, py: Python<'_>, report: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        py.check_signals()?;
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(Halted::new_err((
                "the time limit ended the run, so the answer is unknown",
                "time",
                None::<u8>,
                [0; 0],
                None::<u8>,
            )));
        }
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some((report, progress)) = report.zip(latest) else { return Ok(()) };
        let Progress { elapsed, share, remaining, solutions, best_cost, lower_bound, .. } = progress;
        let remaining = remaining.map(|time| time.as_secs_f64());
        report
            .call1((elapsed.as_secs_f64(), share, remaining, Whole(solutions), best_cost, lower_bound))
            .map(drop)
    }
}

//! Solutions as they are found. A thread waits for them, so that the caller's can take Ctrl-C.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use polycover::{Solution, Solutions};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::convert::raised;
use crate::found::Batch;
use crate::waiting::Watch;

/// An empty one is the last.
type Message = polycover::Result<Vec<Solution>>;

#[pyclass(module = "polycover._native")]
pub struct Listing {
    batches: Mutex<Option<Receiver<Message>>>,
    watch: Arc<Watch>,
    /// A fork has none of the search's threads.
    process: u32,
}

impl Listing {
    pub fn start(mut solutions: Solutions, watch: Arc<Watch>) -> PyResult<Self> {
        let (sender, receiver) = mpsc::sync_channel(2);
        thread::Builder::new().spawn(move || {
            loop {
                let first = solutions.next();
                let ready = solutions.size_hint().0;
                let batch: Message = first.into_iter().chain(solutions.by_ref().take(ready)).collect();
                let is_last = !batch.as_ref().is_ok_and(|batch| !batch.is_empty());
                if sender.send(batch).is_err() || is_last {
                    break;
                }
            }
        })?;
        Ok(Self { batches: Some(receiver).into(), watch, process: std::process::id() })
    }
}

#[pymethods]
impl Listing {
    /// Some solutions; none at the end.
    fn next_batch(&mut self, py: Python<'_>, report: Option<&Bound<'_, PyAny>>) -> PyResult<Batch> {
        let batches = self.batches.get_mut().unwrap_or_else(PoisonError::into_inner);
        let Some(batches) = batches.as_mut().filter(|_| self.process == std::process::id()) else {
            return Err(PyRuntimeError::new_err("an iterator of solutions cannot be used after a fork"));
        };
        self.watch.attend(py, report)?;
        Ok(self.watch.receive(py, report, batches)?.map_err(raised)?.into_iter().collect())
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.watch.stopper.stop();
        if self.process != std::process::id() {
            // The channel may have been in use by a thread that is not here.
            std::mem::forget(self.batches.get_mut().unwrap_or_else(PoisonError::into_inner).take());
        }
    }
}

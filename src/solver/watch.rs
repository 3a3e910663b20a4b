//! What can end a run from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind, Result};

#[derive(Clone, Debug)]
pub(super) struct Watch {
    deadline: Option<Instant>,
    /// Set when the caller has lost interest.
    closed: Arc<AtomicBool>,
}

impl Watch {
    pub fn start(time_limit: Option<Duration>) -> Self {
        Self {
            deadline: time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            closed: Arc::default(),
        }
    }

    pub fn close(&self) {
        self.closed.store(true, Relaxed);
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// Once true, this stays true.
    pub fn has_ended(&self) -> bool {
        self.is_closed() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn check(&self) -> Result<()> {
        if self.has_ended() {
            return Err(Error::new(
                ErrorKind::Stopped,
                "the time limit ended the run, so the answer is unknown",
            ));
        }
        Ok(())
    }
}

//! What the caller has asked of each run.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::events::Observer;
use super::platform::Platform;
use super::progress::ProgressCallback;
use super::stopper::Stopper;
use crate::tuning::Tuning;

#[derive(Clone)]
pub(crate) struct Settings {
    pub platform: Platform,
    pub tuning: &'static Tuning,
    /// 0 leaves the choice to the runtime.
    pub threads: usize,
    pub time_limit: Option<Duration>,
    pub tick_limit: Option<u64>,
    pub memory_limit: Option<u64>,
    pub stopper: Stopper,
    /// The flag of a run that this one is [tied](super::Deadline::tied) to.
    pub is_closed: Option<Arc<AtomicBool>>,
    pub observer: Option<Observer>,
    pub on_progress: Option<ProgressCallback>,
    pub checkpoint: Option<PathBuf>,
    pub checkpoint_every: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            platform: Platform::NATIVE,
            tuning: if Platform::NATIVE.has_threads { &Tuning::DEFAULT } else { &Tuning::SMALL_STACK },
            threads: 0,
            time_limit: None,
            tick_limit: None,
            memory_limit: None,
            stopper: Stopper::new(),
            is_closed: None,
            observer: None,
            on_progress: None,
            checkpoint: None,
            checkpoint_every: Duration::from_secs(60),
        }
    }
}

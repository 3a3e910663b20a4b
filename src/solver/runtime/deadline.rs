//! What can end or pause a run from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::clock::Clock;
use super::settings::Settings;
use super::stopper::Stopper;
use crate::engine::Budget;
use crate::error::{Error, Result, StopReason};

/// The end of a run, or of a part of one.
pub(crate) struct Deadline {
    limits: Arc<Limits>,
    /// When this part ends, if sooner than the run.
    end: Option<Duration>,
    /// When it next pauses to report or save, in nanoseconds.
    alarm: AtomicU64,
}

/// What all parts of a run share.
struct Limits {
    clock: Clock,
    time: Option<Duration>,
    ticks: Option<u64>,
    stopper: Stopper,
    /// Set when the caller has all the solutions that it wants.
    is_closed: Arc<AtomicBool>,
}

const NO_ALARM: u64 = u64::MAX;

impl Deadline {
    pub fn start(settings: &Settings) -> Self {
        let limits = Limits {
            clock: Clock::start(settings.platform, settings.tick_limit.is_some()),
            time: settings.time_limit,
            ticks: settings.tick_limit,
            stopper: settings.stopper.clone(),
            is_closed: settings.is_closed.clone().unwrap_or_default(),
        };
        Self { limits: Arc::new(limits), end: None, alarm: NO_ALARM.into() }
    }

    /// A deadline that ends with this one, and never pauses.
    pub fn without_alarm(&self) -> Self {
        Self { limits: self.limits.clone(), end: self.end, alarm: NO_ALARM.into() }
    }

    /// A deadline that never pauses, and ends with this one or after `most`, whichever is sooner.
    pub fn within(&self, most: Duration) -> Self {
        let end = self.now().saturating_add(most);
        Self { end: Some(self.end.map_or(end, |own| own.min(end))), ..self.without_alarm() }
    }

    pub fn clock(&self) -> &Clock {
        &self.limits.clock
    }

    pub fn now(&self) -> Duration {
        self.clock().now()
    }

    pub fn set_alarm(&self, at: Option<Duration>) {
        self.alarm.store(at.and_then(|at| at.as_nanos().try_into().ok()).unwrap_or(NO_ALARM), Relaxed);
    }

    /// Ends the whole run, or lets it go on again.
    pub fn set_closed(&self, is_closed: bool) {
        self.limits.is_closed.store(is_closed, Relaxed);
    }

    /// Settings for another run, which is closed whenever this one is, and the other way round.
    pub fn tied(&self, settings: &Settings) -> Settings {
        Settings { is_closed: Some(self.limits.is_closed.clone()), ..settings.clone() }
    }

    pub fn is_closed(&self) -> bool {
        self.limits.is_closed.load(Relaxed)
    }

    /// Whether it has ended, or the alarm has rung.
    pub fn must_pause(&self) -> bool {
        let alarm = self.alarm.load(Relaxed);
        self.must_stop() || alarm != NO_ALARM && self.now() >= Duration::from_nanos(alarm)
    }

    /// Fails if it has ended.
    pub fn check(&self) -> Result<()> {
        self.stop_reason().map_or(Ok(()), |reason| Err(Error::stopped(reason)))
    }

    fn stop_reason(&self) -> Option<StopReason> {
        let Limits { clock, time, ticks, stopper, .. } = &*self.limits;
        if stopper.has_stopped() || self.is_closed() {
            Some(StopReason::Cancelled)
        } else if ticks.is_some_and(|limit| clock.ticks() >= limit) {
            Some(StopReason::Ticks)
        } else if time.is_some_and(|limit| clock.elapsed() >= limit)
            || self.end.is_some_and(|end| clock.now() >= end)
        {
            Some(StopReason::Time)
        } else {
            None
        }
    }
}

impl Budget for Deadline {
    fn spend(&self, ticks: u64) {
        self.clock().spend(ticks);
    }

    fn must_stop(&self) -> bool {
        self.stop_reason().is_some()
    }
}

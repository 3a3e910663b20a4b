//! Reports of how far a run has got.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Duration;

use super::clock::Clock;
use super::platform::Platform;
use crate::count::Count;
use crate::tuning::{self, Tuning};

/// How far a run has got; see [`Solver::on_progress`](crate::Solver::on_progress). Shares and times are estimates.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The time since this run began.
    pub elapsed: Duration,
    /// The share of the work that is done, from 0 to 1, earlier runs on the same checkpoint included.
    pub share: Option<f64>,
    /// The time that is left.
    pub remaining: Option<Duration>,
    /// The solutions so far, or a lower bound on their classes if those are wanted. A sweep may have none until it ends. In a
    /// problem of independent parts, they are those of one part.
    pub solutions: Count,
    /// In a search for the best, the least cost so far, in [the model's units](crate::Model::cost_places).
    pub best_cost: Option<i64>,
    /// In a search for the best, a cost that no solution is below.
    pub lower_bound: Option<i64>,
}

pub(crate) type ProgressCallback = Arc<dyn Fn(&Progress) + Send + Sync>;

/// Where the method that is at work stands.
#[derive(Default)]
pub(crate) struct Standing {
    /// Its times and share are left to the reporter.
    pub progress: Progress,
    /// A fresh estimate of the seconds that are left, summed over the threads.
    pub thread_seconds_left: Option<f64>,
}

impl Standing {
    pub fn counting(solutions: Count, thread_seconds_left: f64) -> Self {
        Self {
            progress: Progress { solutions, ..Progress::default() },
            thread_seconds_left: Some(thread_seconds_left),
        }
    }
}

pub(crate) struct Reporter {
    callback: Option<ProgressCallback>,
    tuning: &'static tuning::Runtime,
    /// When the last report was made.
    last: Cell<Duration>,
    /// The running mean of the thread-seconds that were left then.
    left: Cell<f64>,
    /// The estimates in that mean.
    estimates: Cell<u32>,
    /// See [`Self::set_scale`].
    scale: RefCell<(Count, usize, usize)>,
}

impl Reporter {
    pub(super) fn new(callback: Option<ProgressCallback>, tuning: &'static Tuning) -> Self {
        Self {
            callback,
            tuning: &tuning.runtime,
            last: Cell::default(),
            left: Cell::default(),
            estimates: Cell::default(),
            scale: RefCell::new((Count::default(), 1, 1)),
        }
    }

    /// From now on, `n` solutions are reported as `(earlier + weight * n) / divisor`: a term of Burnside's sum.
    pub fn set_scale(&self, earlier: Count, weight: usize, divisor: usize) {
        self.scale.replace((earlier, weight, divisor));
    }

    /// Forgets the estimates so far, since another method has taken over.
    pub fn forget_estimates(&self) {
        self.estimates.set(0);
    }

    /// With no clock, the interval goes by ticks, and a phone's browser takes several nanoseconds for each.
    fn interval(&self) -> Duration {
        self.tuning.report_every / if Platform::NATIVE.has_clock { 1 } else { 4 }
    }

    /// When the next report is due, if any is wanted.
    pub(super) fn due(&self) -> Option<Duration> {
        self.callback.as_ref().map(|_| self.last.get() + self.interval())
    }

    /// The time that the next estimate may take.
    pub(super) fn estimate_time(&self) -> Duration {
        let share = if self.estimates.get() == 0 {
            self.tuning.first_estimate_share
        } else {
            self.tuning.estimate_share
        };
        self.interval().mul_f64(share)
    }

    pub(super) fn report(&self, standing: Standing, clock: &Clock, threads: usize, thread_seconds_done: f64) {
        let Some(callback) = &self.callback else { return };
        let mut progress = Progress { elapsed: clock.elapsed(), ..standing.progress };
        let (earlier, weight, divisor) = &*self.scale.borrow();
        progress.solutions.0 = (&earlier.0 + progress.solutions.0 * weight) / divisor;
        if let Some(estimate) = standing.thread_seconds_left {
            let left = self
                .smoothed(estimate.min(1e30), (clock.now() - self.last.get()).as_secs_f64() * threads as f64);
            progress.share = Some(thread_seconds_done / (thread_seconds_done + left));
            progress.remaining =
                Some(Duration::try_from_secs_f64(left / threads as f64).unwrap_or(Duration::MAX));
        }
        callback(&progress);
        self.last.set(clock.now());
    }

    /// Each estimate is noisy, so those from about the last sixth of the time that is left are averaged.
    fn smoothed(&self, estimate: f64, passed: f64) -> f64 {
        let expected = (self.left.get() - passed).max(self.left.get() / 2.0);
        self.estimates.update(|estimates| estimates + 1);
        let weight =
            (6.0 * passed / expected.max(passed)).min(0.5).max(1.0 / f64::from(self.estimates.get()));
        self.left.set(expected + weight * (estimate - expected));
        self.left.get()
    }
}

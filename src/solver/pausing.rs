//! What a run does when its alarm makes it pause: report its progress, and save its checkpoint.

use std::time::Duration;

use super::Event;
use super::journal::Journal;
use super::run::Run;
use crate::count::Count;
use crate::error::{ErrorKind, Result};

const REPORT_EVERY: Duration = if cfg!(test) { Duration::from_millis(1) } else { Duration::from_secs(1) };

/// How far a run has got; see [`Solver::on_progress`](super::Solver::on_progress). Shares and times are estimates.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The time since this run began.
    pub elapsed: Duration,
    /// The share of the work that is done, from 0 to 1, earlier runs on the same checkpoint included.
    pub share: Option<f64>,
    /// The time that is left.
    pub remaining: Option<Duration>,
    /// The solutions so far in the part that is being searched, whether or not they are distinct. A sweep has none until it ends.
    pub solutions: Count,
    /// In a search for the best, the least cost so far.
    pub best_cost: Option<i64>,
    /// In a search for the best, a cost that no solution is below.
    pub lower_bound: Option<i64>,
}

/// When the next report is due, and the running estimate of the thread-seconds that are left, from so many.
#[derive(Clone, Copy, Default)]
pub(super) struct Reports {
    last: Duration,
    left: f64,
    estimates: f64,
}

impl Run<'_> {
    pub fn set_alarm(&self) {
        let report = self.solver.reporter.as_ref().map(|_| self.reports.get().last + REPORT_EVERY);
        let save = self.journal.borrow().as_ref().map(|journal| journal.due);
        self.watch.set_alarm(report.into_iter().chain(save).min().unwrap_or(Duration::MAX));
    }

    /// Uses the checkpoint, if there is one.
    pub fn journal<T>(&self, with: impl FnOnce(&mut Journal) -> T) -> Option<T> {
        self.journal.borrow_mut().as_mut().map(with)
    }

    /// Reports if that is due. `survey` gets the time that it may take, and returns the progress with
    /// a fresh estimate of the thread-seconds that are left.
    pub fn report(&self, survey: impl FnOnce(Duration) -> (Progress, Option<f64>)) {
        let (mut reports, now) = (self.reports.get(), self.watch.elapsed());
        let Some(reporter) = self
            .solver
            .reporter
            .as_ref()
            .filter(|_| now >= reports.last + REPORT_EVERY && !self.watch.has_ended())
        else {
            return;
        };
        let (mut progress, left) = survey(REPORT_EVERY / if reports.estimates == 0.0 { 40 } else { 125 });
        let threads = self.threads as f64;
        if let Some(left) = left.map(|left| left.min(1e30)) {
            // Each estimate is noisy, so those from about the last sixth of the time that is left are averaged.
            let passed = (now - reports.last).as_secs_f64() * threads;
            let expected = (reports.left - passed).max(reports.left / 2.0);
            reports.estimates += 1.0;
            let weight = (6.0 * passed / expected.max(passed)).min(0.5).max(1.0 / reports.estimates);
            reports.left = expected + weight * (left - expected);
            progress.share = Some(self.seconds() / (self.seconds() + reports.left));
            progress.remaining =
                Some(Duration::try_from_secs_f64(reports.left / threads).unwrap_or(Duration::MAX));
        }
        reporter(&Progress { elapsed: now, ..progress });
        self.reports.set(Reports { last: self.watch.elapsed(), ..reports });
    }

    /// Forgets the estimates so far, since another method has taken over.
    pub fn forget_estimates(&self) {
        self.reports.set(Reports { estimates: 0.0, ..self.reports.get() });
    }

    fn seconds(&self) -> f64 {
        self.journal(|journal| journal.earlier).unwrap_or(0.0)
            + self.watch.elapsed().as_secs_f64() * self.threads as f64
    }

    /// Ends a pause. Saves if that is due or the run has ended, after `update` has brought the record
    /// up to date. Fails if the run has ended.
    pub fn resume(&self, update: impl FnOnce(&mut Journal)) -> Result<()> {
        self.resume_sweep(update, None, |_| {})
    }

    /// The same, with the key and the words of a snapshot.
    pub fn resume_sweep(
        &self,
        update: impl FnOnce(&mut Journal),
        key: Option<&str>,
        words: impl FnOnce(&mut dyn FnMut(u64)),
    ) -> Result<()> {
        let (ended, now) = (self.watch.check(), self.watch.elapsed());
        if self.journal(|journal| ended.is_err() || now >= journal.due) == Some(true) {
            self.journal(update);
            self.save(key, words)?;
            // A large snapshot may be slow to write, and the sweep must still get most of the time.
            let (after, least) = (self.watch.elapsed(), if key.is_some() && !cfg!(test) { 4 } else { 0 });
            self.journal(|journal| {
                journal.due = after.saturating_add(journal.every.max(least * (after - now)))
            });
        }
        self.set_alarm();
        ended
    }

    /// Saves what the record has if a stop came between pauses, unless that would lose a snapshot.
    pub fn saving_if_stopped<T>(&self, result: Result<T>) -> Result<T> {
        let is_stopped = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Stopped);
        if is_stopped && self.journal(|journal| journal.record.snapshot.is_none()) == Some(true) {
            self.save(None, |_| {})?;
        }
        result
    }

    /// Saves the result of a finished run.
    pub fn conclude(&self, count: Count) -> Result<()> {
        self.journal(|journal| journal.set_result(count)).map_or(Ok(()), |()| self.save(None, |_| {}))
    }

    pub fn save(&self, key: Option<&str>, words: impl FnOnce(&mut dyn FnMut(u64))) -> Result<()> {
        let seconds = self.seconds();
        self.tell(Event::Saving);
        let saved = self.journal(|journal| {
            journal.record.seconds = seconds;
            journal.save(key, words)
        });
        self.tell(Event::Saved);
        saved.unwrap_or(Ok(()))
    }
}

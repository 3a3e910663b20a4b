//! Running one job of a folder.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::journal::Journal;
use super::run::Run;
use super::{JobFolder, Solutions, Solver};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::model::{Model, Solution};
use crate::store::{self, Decimal, Open, SavedJob, failed};

/// A matrix of the plan, and jobs in it.
type Share = (usize, Vec<SavedJob>);

impl JobFolder {
    /// Runs a job to its end, from wherever it had got to; a finished one takes no time. If another
    /// process is at work on it, this waits for that. `configure` sets threads, limits and the like;
    /// the folder decides the model and the checkpoint's place.
    pub fn work(&self, job: usize, configure: impl FnOnce(Solver) -> Solver) -> Result<()> {
        if job >= self.plan.jobs {
            return Err(Error::input(format!(
                "there is no job {job}; they go from 0 to {}",
                self.plan.jobs.saturating_sub(1)
            )));
        }
        let (shares, listed) =
            (self.assignment(job)?.shares, self.matrices.first().filter(|_| self.plan.is_listing));
        let model = Model::nameless(listed.map(|listed| listed.0.clone()).unwrap_or_default());
        let configured = configure(Solver::new(&model));
        let mut solver =
            Solver { model, classes: None, symmetries: None, refuted: shares.is_empty(), ..configured };
        let _lock = self.lock(job, &mut solver)?;

        let mut fresh = self.task(job);
        if self.plan.is_listing {
            (fresh.open, fresh.group) =
                (shares.iter().filter_map(|share| self.opened(share)).collect(), self.plan.group.clone());
        }
        let journal = Journal::open(&self.file(job, "checkpoint"), solver.checkpoint_every, fresh)?;
        if self.plan.is_listing {
            let classes = store::load_group(&self.plan.classes, solver.model.matrix())
                .ok_or_else(|| journal.damaged())?;
            solver.classes = Some(Arc::new(LazyLock::new(Box::new(|| classes))));
            let line = |out: &mut dyn Write, solution: &Solution, _| {
                serde_json::to_writer(&mut *out, solution.options())?;
                writeln!(out)
            };
            Solutions::write(&solver, Some(journal), &self.file(job, "solutions"), line).map(drop)
        } else if journal.record.result.is_none() {
            solver.run(Some(journal), |run| run.saving_if_stopped(self.count_shares(run, &shares)))
        } else {
            Ok(())
        }
    }

    /// A share as a search that has begun. A whole matrix needs none, and is free to be swept.
    fn opened(&self, (matrix, jobs): &Share) -> Option<Open> {
        let open = || Open {
            matrix: self.matrices[*matrix].1.clone(),
            jobs: jobs.clone(),
            is_share: true,
            ..Open::default()
        };
        (!matches!(&jobs[..], [only] if only.is_whole())).then(open)
    }

    /// Equal matrices have one fingerprint, so a job's record holds one share at a time.
    fn count_shares(&self, run: &Run, shares: &[Share]) -> Result<()> {
        for share in shares.iter().skip(run.journal(|journal| journal.record.shares.len()).unwrap_or(0)) {
            run.journal(|Journal { record, .. }| {
                if record.open.is_empty() && record.counted.is_empty() {
                    record.open.extend(self.opened(share));
                }
            });
            let count = run.count_matrix(&self.matrices[share.0].0, false).map_err(Error::without_partial)?;
            run.journal(|Journal { record, .. }| {
                record.shares.push((share.0, Decimal(count)));
                (record.open, record.counted) = (Vec::new(), Vec::new());
            });
        }
        run.conclude(Count::default())
    }

    /// Waits for the job's lock, out of the solver's time. Where the file system has no locks, twins only
    /// waste time: each checkpoint is whole, and a listing that they garble fails its checksum.
    fn lock(&self, job: usize, solver: &mut Solver) -> Result<File> {
        let (path, watch) = (self.file(job, "lock"), solver.watch());
        let file = File::create(&path).map_err(|cause| failed("write", &path, &cause))?;
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            watch.check()?;
            std::thread::sleep(Duration::from_millis(20));
        }
        solver.time_limit = solver.time_limit.map(|limit| limit.saturating_sub(watch.elapsed()));
        Ok(file)
    }
}

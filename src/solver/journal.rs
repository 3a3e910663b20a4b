//! A run's checkpoint: what it has been told of the run, and when it is next written.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender};
use std::time::Duration;

use super::Solver;
use super::pool::Backlog;
use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Solution;
use crate::model::matrix::Matrix;
use crate::store::{self, Attachment, Bookmark, Checkpoint, Decimal, Open};

const KIND: &str = "checkpoint";

/// A listing's line to its reader. An empty batch asks for all solutions so far to be dealt with, and
/// the answer is where they end in the reader's file.
pub(super) struct Reader {
    pub sender: SyncSender<Vec<Solution>>,
    pub answers: Receiver<Result<Bookmark>>,
}

pub(super) struct Journal {
    path: PathBuf,
    pub record: Checkpoint,
    /// A sweep that was saved and has not been taken up yet.
    snapshot: Option<(String, Attachment)>,
    pub reader: Option<Reader>,
    pub every: Duration,
    /// Since the start of the run.
    pub due: Duration,
    /// The time that earlier runs spent.
    pub earlier: f64,
}

impl Journal {
    /// Opens the checkpoint at a path if it is of the same task and problem as `fresh`, or else starts from that.
    pub fn open(path: &Path, every: Duration, fresh: Checkpoint) -> Result<Self> {
        let (record, attachment) = match store::read::<Checkpoint>(path, KIND)? {
            Some((record, _)) if record.task != fresh.task => {
                let [theirs, ours] = [&record, &fresh].map(|record| crate::error::quoted(&record.task));
                return Err(refusal(path, &format!("is for the task {theirs}, not {ours}")));
            }
            Some((record, _)) if record.problem != fresh.problem => {
                return Err(refusal(path, "is for another problem"));
            }
            Some((record, attachment)) => (record, Some(attachment)),
            None => {
                store::write(path, KIND, &fresh, |_| {})?;
                (fresh, None)
            }
        };
        let snapshot = record.snapshot.clone().zip(attachment);
        Ok(Self {
            path: path.into(),
            earlier: record.seconds,
            record,
            snapshot,
            reader: None,
            every,
            due: every,
        })
    }

    /// The solver's checkpoint, if it has one. `detail` is whatever the task depends on besides the matrix.
    pub fn of(solver: &Solver, task: &str, detail: impl Iterator<Item = u64>) -> Result<Option<Self>> {
        let Some(path) = &solver.checkpoint else { return Ok(None) };
        let classes = solver.classes.as_ref().map_or(&[][..], |classes| classes.permutations());
        let classes = classes.iter().flatten().map(|&image| u64::from(image));
        let problem = store::fingerprint(store::words(solver.model.matrix()).chain(classes).chain(detail));
        let task = if solver.classes.is_some() { format!("{task}, distinct") } else { task.into() };
        Self::open(path, solver.checkpoint_every, Checkpoint { task, problem, ..Checkpoint::default() })
            .map(Some)
    }

    /// The error for a record that makes no sense.
    pub fn damaged(&self) -> Error {
        refusal(&self.path, "is damaged: it does not fit the problem")
    }

    pub fn counted(&self, key: &str) -> Option<Count> {
        self.record.counted.iter().find(|counted| counted.0 == key).map(|counted| counted.1.0.clone())
    }

    pub fn set_counted(&mut self, key: &str, count: &Count) {
        self.record.open.retain(|open| open.matrix != key);
        self.record.counted.push((key.into(), Decimal(count.clone())));
    }

    /// The search of a matrix that was under way, whose images are in a group of at most this order.
    pub fn resume(&self, key: &str, matrix: &Matrix, order: usize) -> Result<Option<Backlog>> {
        let Some(open) = self.record.open.iter().find(|open| open.matrix == key) else { return Ok(None) };
        let jobs = open
            .jobs
            .iter()
            .map(|job| job.load(matrix, order))
            .collect::<Option<_>>()
            .ok_or_else(|| self.damaged())?;
        let Open { is_share, is_swept, ticks, .. } = *open;
        // With nothing done, a fresh start can still use symmetry and independent parts.
        let has_begun = is_share || open.count.0 != 0 || !matches!(&open.jobs[..], [only] if only.is_whole());
        Ok(has_begun.then(|| Backlog {
            ticks,
            jobs,
            count: open.count.0.clone(),
            is_share,
            is_swept,
            key: Some(key.into()),
            ..Backlog::default()
        }))
    }

    /// Notes where a search stands, for the next save.
    pub fn set_open(&mut self, backlog: &Backlog) {
        let Some(key) = &backlog.key else { return };
        self.record.open.retain(|open| open.matrix != *key);
        self.record.open.push(Open {
            matrix: key.clone(),
            count: Decimal(backlog.count.clone()),
            jobs: backlog.jobs.iter().map(Into::into).collect(),
            is_share: backlog.is_share,
            is_swept: backlog.is_swept,
            ticks: backlog.ticks,
        });
    }

    pub fn has_snapshot(&self) -> bool {
        self.snapshot.is_some()
    }

    pub fn take_snapshot(&mut self, key: &str) -> Option<Attachment> {
        self.snapshot.take_if(|snapshot| snapshot.0 == key).map(|snapshot| snapshot.1)
    }

    /// Writes the record, with the snapshot of a sweep if there is a key for one.
    pub fn save(&mut self, snapshot: Option<&str>, words: impl FnOnce(&mut dyn FnMut(u64))) -> Result<()> {
        if let Some(Reader { sender, answers }) = &self.reader {
            let gone = || Error::new(ErrorKind::Stopped, "the listing was dropped");
            sender.send(Vec::new()).map_err(|_| gone())?;
            self.record.bookmark = answers.recv().map_err(|_| gone())??;
        }
        (self.record.snapshot, self.snapshot) = (snapshot.map(String::from), None);
        store::write(&self.path, KIND, &self.record, words)
    }

    /// Leaves just the result to be saved.
    pub fn set_result(&mut self, count: Count) {
        (self.record.result, self.record.open, self.record.group) =
            (Some(Decimal(count)), Vec::new(), Vec::new());
    }
}

fn refusal(path: &Path, cause: &str) -> Error {
    store::refused(path, format!("this checkpoint {cause}"))
}

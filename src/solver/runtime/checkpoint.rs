//! A run's checkpoint: the record as it stands, and when it is next written.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::envelope::{self, Attachment};
use super::files::{Disk, refused};
use super::platform::Platform;
use super::search_state::SearchState;
use crate::count::Count;
use crate::error::{Error, Result, quoted};
use crate::model::matrix::Matrix;
use crate::store::{self, Bookmark, Checkpoint, Decimal, Open};

const KIND: &str = "checkpoint";

/// Has the caller deal with all the solutions that a listing has sent, and returns where they end.
pub(super) type Flush = Box<dyn Fn() -> Result<Bookmark> + Send>;

type Words<'w> = &'w mut dyn FnMut(u64);

/// A sweep's states, to be saved after the record.
pub(crate) struct Snapshot<'a> {
    /// The fingerprint of its matrix.
    pub key: &'a str,
    pub write: Box<dyn Fn(Words) + 'a>,
}

/// For a run with no checkpoint, this finds nothing and keeps nothing.
#[derive(Default)]
pub(crate) struct Checkpointer(Option<RefCell<Active>>);

/// A sweep that an earlier run saved. Every save keeps it, until there is a later one or the count is known.
struct Inherited {
    key: String,
    words: Attachment,
    is_taken: bool,
}

struct Active {
    disk: Disk,
    path: PathBuf,
    record: Checkpoint,
    inherited: Option<Inherited>,
    flush: Option<Flush>,
    every: Duration,
    due: Duration,
    /// The thread-seconds that earlier runs spent.
    earlier: f64,
}

impl Checkpointer {
    /// Opens the checkpoint at a path if it is of the same task and problem as `fresh`, or else starts from that.
    pub(super) fn open(disk: Disk, path: &Path, every: Duration, fresh: Checkpoint) -> Result<Self> {
        let (record, attachment) = match envelope::read::<Checkpoint>(path, KIND)? {
            Some((record, _)) if record.task != fresh.task => {
                let [theirs, ours] = [&record, &fresh].map(|record| quoted(&record.task));
                return Err(refused(path, format!("this checkpoint is for the task {theirs}, not {ours}")));
            }
            Some((record, _)) if record.problem != fresh.problem => {
                return Err(refused(path, "this checkpoint is for another problem"));
            }
            Some((record, attachment)) => (record, Some(attachment)),
            None => {
                envelope::write(disk, path, KIND, &fresh, |_| Ok(()))?;
                (fresh, None)
            }
        };
        let inherited = record.snapshot.clone().zip(attachment).map(|(key, words)| Inherited {
            key,
            words,
            is_taken: false,
        });
        let earlier = record.seconds;
        Ok(Self(Some(
            Active { disk, path: path.into(), record, inherited, flush: None, every, due: every, earlier }
                .into(),
        )))
    }

    /// On a platform with no files this is a constant, so the code for checkpoints is left out.
    fn active(&self) -> Option<&RefCell<Active>> {
        self.0.as_ref().filter(|_| Platform::NATIVE.has_files)
    }

    fn with<T>(&self, action: impl FnOnce(&mut Active) -> T) -> Option<T> {
        self.active().map(|active| action(&mut active.borrow_mut()))
    }

    pub fn is_active(&self) -> bool {
        self.active().is_some()
    }

    /// Reads or changes the record. A change is written with the next save.
    pub fn record<T>(&self, action: impl FnOnce(&mut Checkpoint) -> T) -> Option<T> {
        self.with(|active| action(&mut active.record))
    }

    /// The fingerprint under which work on a matrix is saved.
    pub fn key(&self, matrix: &Matrix) -> Option<String> {
        self.is_active().then(|| store::key(matrix))
    }

    /// The error for a record that makes no sense.
    pub fn damaged(&self) -> Error {
        let path = self.with(|active| active.path.clone()).unwrap_or_default();
        refused(&path, "this checkpoint is damaged: it does not fit the problem")
    }

    /// The result of a task that has finished.
    pub fn result(&self) -> Option<Count> {
        self.record(|record| record.result.clone())?.map(|result| result.0)
    }

    pub fn counted(&self, key: &str) -> Option<Count> {
        self.record(|record| {
            record.counted.iter().find(|counted| counted.0 == key).map(|counted| counted.1.0.clone())
        })?
    }

    /// Forgets the saved sweep, whether or not it was taken up.
    pub fn drop_snapshot(&self) {
        self.with(|active| active.inherited = None);
    }

    pub fn set_counted(&self, key: &str, count: &Count) {
        self.with(|active| active.inherited.take_if(|sweep| sweep.is_taken));
        self.record(|record| {
            record.open.retain(|open| open.matrix != key);
            record.counted.push((key.into(), Decimal(count.clone())));
        });
    }

    /// The search of a matrix that was under way, whose images are in a group of at most this order.
    pub fn search(&self, key: &str, matrix: &Matrix, order: usize) -> Result<Option<SearchState>> {
        let open = self.record(|record| record.open.iter().find(|open| open.matrix == key).cloned());
        let Some(Open { count, jobs, is_share, is_swept, ticks, .. }) = open.flatten() else {
            return Ok(None);
        };
        // With nothing done, a fresh start can still use symmetry and components.
        let has_begun = is_share || count.0 != 0 || !matches!(&jobs[..], [only] if only.is_whole());
        let jobs = jobs
            .iter()
            .map(|job| job.load(matrix, order))
            .collect::<Option<_>>()
            .ok_or_else(|| self.damaged())?;
        let key = Some(key.into());
        Ok(has_begun.then(|| SearchState {
            jobs,
            count: count.0,
            ticks,
            key,
            is_share,
            is_swept,
            ..SearchState::default()
        }))
    }

    /// Notes where a search stands, if it has a key.
    pub fn set_search(&self, state: &SearchState) {
        let Some(key) = &state.key else { return };
        self.record(|record| {
            record.open.retain(|open| open.matrix != *key);
            record.open.push(Open {
                matrix: key.clone(),
                count: Decimal(state.count.clone()),
                jobs: state.jobs.iter().map(Into::into).collect(),
                is_share: state.is_share,
                is_swept: state.is_swept,
                ticks: state.ticks,
            });
        });
    }

    /// Whether a saved sweep is waiting to be taken up.
    pub fn has_snapshot(&self) -> bool {
        self.with(|active| active.inherited.as_ref().is_some_and(|sweep| !sweep.is_taken)) == Some(true)
    }

    /// Whether that sweep is of this matrix.
    pub fn has_snapshot_of(&self, matrix: &Matrix) -> bool {
        self.has_snapshot()
            && self.with(|active| Some(active.inherited.as_ref()?.key == store::key(matrix)))
                == Some(Some(true))
    }

    /// Takes up the saved sweep, if it has this key. The words are good until the next save.
    pub fn take_snapshot(&self, key: &str) -> Option<impl FnMut() -> Option<u64> + use<'_>> {
        self.with(|active| {
            let sweep = active.inherited.as_mut().filter(|sweep| sweep.key == key && !sweep.is_taken)?;
            sweep.is_taken = true;
            sweep.words.rewind().ok()
        })??;
        Some(|| self.with(|active| active.inherited.as_mut()?.words.word())?)
    }

    pub(super) fn set_flush(&self, flush: Flush) {
        self.with(|active| active.flush = Some(flush));
    }

    pub(super) fn earlier_seconds(&self) -> f64 {
        self.with(|active| active.earlier).unwrap_or(0.0)
    }

    pub(super) fn due(&self) -> Option<Duration> {
        self.with(|active| active.due)
    }

    /// Sets the next save for the usual time from `now`, or for `least` if that is longer.
    pub(super) fn postpone(&self, now: Duration, least: Duration) {
        self.with(|active| active.due = now.saturating_add(active.every.max(least)));
    }

    pub(super) fn write(&self, seconds: f64, snapshot: Option<Snapshot>) -> Result<()> {
        let write = |active: &mut Active| {
            if let Some(flush) = &active.flush {
                active.record.bookmark = flush()?;
            }
            active.record.seconds = seconds;
            if snapshot.is_some() || active.record.result.is_some() {
                active.inherited = None;
            }
            let inherited = active.inherited.as_mut();
            active.record.snapshot = snapshot
                .as_ref()
                .map(|snapshot| snapshot.key.into())
                .or(inherited.as_ref().map(|sweep| sweep.key.clone()));
            envelope::write(active.disk, &active.path, KIND, &active.record, |out| {
                match (snapshot, inherited) {
                    (Some(snapshot), _) => {
                        let mut written = Ok(());
                        (snapshot.write)(&mut |word| {
                            if written.is_ok() {
                                written = out.write_all(&word.to_le_bytes());
                            }
                        });
                        written
                    }
                    (None, Some(sweep)) => sweep.words.copy_to(out),
                    (None, None) => Ok(()),
                }
            })
        };
        self.with(write).unwrap_or(Ok(()))
    }
}

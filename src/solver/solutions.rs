//! The caller's end of a listing.

use std::io::{self, Write};
use std::path::Path;
use std::{fmt, vec};

use super::replay::Replay;
use super::request::Run;
use super::runtime::files::{Disk, ListingFile, failed};
use super::runtime::{Channel, Stream};
use super::task::Listing;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Solution;
use crate::store::Bookmark;

/// Solutions as the search finds them; see [`Solver::solutions`](crate::Solver::solutions).
///
/// The search runs only a little ahead of the caller, and dropping this ends it. A listing that
/// fails or is cut short ends with an `Err`. The lower bound of `size_hint` is the number of
/// solutions that can be had without waiting.
pub struct Solutions {
    ready: vec::IntoIter<Solution>,
    source: Source,
    earlier: u64,
    delivered: u64,
}

enum Source {
    Stream(Stream),
    Replay(Box<Replay>),
    Failed(Error),
    Ended,
}

impl Solutions {
    pub(super) fn start(Run { settings, context, query }: Run, listing: Listing) -> Result<Self> {
        let runtime = &context.runtime;
        let earlier = runtime.checkpoint.record(|record| record.bookmark.solutions).unwrap_or(0);
        let source = if settings.platform.can_spawn() {
            let channel = Channel::new(&runtime.deadline, &runtime.checkpoint, runtime.tuning);
            Source::Stream(channel.start(move |outlet| listing.send(&context, &query, outlet))?)
        } else if runtime.checkpoint.is_active() {
            return Err(Error::new(ErrorKind::Unsupported, "a listing with a checkpoint needs threads"));
        } else {
            Source::Replay(Box::new(Replay::new(context, query, listing)))
        };
        Ok(Self { ready: Vec::new().into_iter(), source, earlier, delivered: 0 })
    }

    /// The solutions that earlier runs on the same checkpoint delivered, and that will not come again.
    pub fn earlier(&self) -> u64 {
        self.earlier
    }

    /// Lists into a file, from the checkpoint's bookmark on. Returns the number of solutions in the file.
    pub(super) fn write(
        run: Run,
        path: &Path,
        mut record: impl FnMut(&mut dyn Write, &Solution, u64) -> io::Result<()>,
    ) -> Result<u64> {
        let checkpoint = &run.context.runtime.checkpoint;
        let bookmark = checkpoint.record(|record| record.bookmark.clone()).unwrap_or_default();
        let disk = Disk::new(run.settings)?;
        if checkpoint.result().is_some() {
            return ListingFile::check_finished(disk, path, bookmark);
        }
        let mut file = ListingFile::open(disk, path, bookmark)?;
        let listed = Self::start(run, Listing::All).and_then(|mut solutions| {
            let mut text = Vec::new();
            while let Some(solution) = solutions.next_flushing(&mut || file.mark()) {
                text.clear();
                record(&mut text, &solution?, file.solutions())
                    .map_err(|cause| failed("write", path, &cause))?;
                file.push(&text)?;
            }
            Ok(())
        });
        match listed {
            Ok(()) => file.finish(),
            Err(error) => Err(file.abandon(error)),
        }
    }

    /// Before each save, `flush` says where the solutions so far end.
    fn next_flushing(&mut self, flush: &mut dyn FnMut() -> Result<Bookmark>) -> Option<Result<Solution>> {
        while self.ready.len() == 0 {
            let batch = match &mut self.source {
                Source::Stream(stream) => match stream.next(flush)? {
                    Ok(batch) => batch,
                    Err(error) => return Some(Err(error)),
                },
                Source::Replay(replay) => {
                    let (batch, end) = replay.next_batch();
                    if let Some(end) = end {
                        self.source = end.map_or_else(Source::Failed, |()| Source::Ended);
                    }
                    batch
                }
                Source::Failed(error) => {
                    let error = error.clone();
                    self.source = Source::Ended;
                    return Some(Err(error));
                }
                Source::Ended => return None,
            };
            self.ready = batch.into_iter();
        }
        self.delivered += 1;
        self.ready.next().map(Ok)
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution>;

    fn next(&mut self) -> Option<Self::Item> {
        let solutions = self.earlier + self.delivered;
        self.next_flushing(&mut || Ok(Bookmark { solutions, ..Bookmark::default() }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), None)
    }
}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions")
            .field("earlier", &self.earlier)
            .field("delivered", &self.delivered)
            .finish_non_exhaustive()
    }
}

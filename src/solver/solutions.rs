//! The caller's end of a listing.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use super::Solver;
use super::journal::{Journal, Reader};
use super::run::Run;
use super::threads::{no_thread, search_thread};
use super::watch::Watch;
use crate::error::{Error, Result};
use crate::model::Solution;
use crate::store::{Bookmark, ListingFile, failed};

/// Solutions as the search finds them; see [`Solver::solutions`](super::Solver::solutions).
///
/// The search runs only a little ahead of the caller, and dropping this ends it. A listing that
/// fails or is cut short ends with an `Err`. The lower bound of `size_hint` is the number of
/// solutions that can be had without waiting.
#[derive(Debug)]
pub struct Solutions {
    ready: std::vec::IntoIter<Solution>,
    search: Option<Search>,
    earlier: u64,
    delivered: u64,
}

#[derive(Debug)]
struct Search {
    receiver: Receiver<Vec<Solution>>,
    /// See [`Reader`].
    answers: SyncSender<Result<Bookmark>>,
    watch: Watch,
    thread: JoinHandle<Result<()>>,
}

impl Search {
    fn end(self) -> thread::Result<Result<()>> {
        self.watch.close();
        drop((self.receiver, self.answers));
        self.thread.join()
    }
}

impl Solutions {
    /// Runs a schedule on a thread of its own.
    pub(super) fn start(
        solver: &Solver,
        mut journal: Option<Journal>,
        schedule: impl FnOnce(&Run, &SyncSender<Vec<Solution>>) -> Result<()> + Send + 'static,
    ) -> Result<Self> {
        let ((sender, receiver), (answers, answered)) = (sync_channel(8), sync_channel(1));
        let earlier = journal.as_ref().map_or(0, |journal| journal.record.bookmark.solutions);
        if let Some(journal) = &mut journal {
            journal.reader = Some(Reader { sender: sender.clone(), answers: answered });
        }
        let (solver, watch) = (solver.clone(), solver.watch());
        let seen = watch.clone();
        let search =
            move || schedule(&Run::new(&solver, &seen, journal), &sender).map_err(Error::without_partial);
        let thread = search_thread().spawn(search).map_err(no_thread)?;
        Ok(Self {
            ready: Vec::new().into_iter(),
            search: Some(Search { receiver, answers, watch, thread }),
            earlier,
            delivered: 0,
        })
    }

    /// The solutions that earlier runs on the same checkpoint delivered, and that will not come again.
    pub fn earlier(&self) -> u64 {
        self.earlier
    }

    /// Lists into a file, from the journal's bookmark on. Returns the number of solutions in the file.
    pub(super) fn write(
        solver: &Solver,
        journal: Option<Journal>,
        path: &Path,
        mut record: impl FnMut(&mut dyn Write, &Solution, u64) -> io::Result<()>,
    ) -> Result<u64> {
        let bookmark = journal.as_ref().map(|journal| journal.record.bookmark.clone());
        if let Some(finished) =
            journal.as_ref().map(|journal| &journal.record).filter(|record| record.result.is_some())
        {
            return ListingFile::read(path, &finished.bookmark).map(|_| finished.bookmark.solutions);
        }
        let (mut file, mut text) = (ListingFile::open(path, bookmark.unwrap_or_default())?, Vec::new());
        let mut solutions = Self::start(solver, journal, |run, sender| run.list(sender, false))?;
        while let Some(solution) = solutions.next_marking(|| file.mark()) {
            let solution = solution.or_else(|error| file.mark().and(Err(error)))?;
            text.clear();
            record(&mut text, &solution, file.solutions()).map_err(|cause| failed("write", path, &cause))?;
            file.push(&text)?;
        }
        file.mark().map(|bookmark| bookmark.solutions)
    }

    fn next_marking(&mut self, mut mark: impl FnMut() -> Result<Bookmark>) -> Option<Result<Solution>> {
        while self.ready.len() == 0 {
            let search = self.search.as_ref()?;
            let Ok(batch) = search.receiver.recv() else {
                let ended = self.search.take()?.end();
                return ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).err().map(Err);
            };
            if batch.is_empty() {
                // The search waits for the answer, so this cannot fail.
                let _ = search.answers.send(mark());
            }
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
        self.next_marking(|| Ok(Bookmark { solutions, ..Bookmark::default() }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), None)
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        // The caller has stopped listening, so how the search ended is of no use to anyone.
        let _ = self.search.take().map(Search::end);
    }
}

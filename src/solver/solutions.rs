//! The caller's end of a listing.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use super::threads::{no_thread, search_thread};
use super::watch::Watch;
use crate::error::Result;
use crate::model::Solution;

/// Solutions as the search finds them; see [`Solver::solutions`](super::Solver::solutions).
///
/// The search runs only a little ahead of the caller, and dropping this ends it. A listing that
/// fails or is cut short ends with an `Err`. The lower bound of `size_hint` is the number of
/// solutions that can be had without waiting.
#[derive(Debug)]
pub struct Solutions {
    ready: std::vec::IntoIter<Solution>,
    search: Option<Search>,
}

#[derive(Debug)]
struct Search {
    receiver: Receiver<Vec<Solution>>,
    watch: Watch,
    thread: JoinHandle<Result<()>>,
}

impl Search {
    fn end(self) -> thread::Result<Result<()>> {
        self.watch.close();
        drop(self.receiver);
        self.thread.join()
    }
}

impl Solutions {
    /// Runs `search` on a thread of its own. It must end soon after `watch` is closed.
    pub(super) fn start(
        watch: Watch,
        search: impl FnOnce(&SyncSender<Vec<Solution>>) -> Result<()> + Send + 'static,
    ) -> Result<Self> {
        let (sender, receiver) = sync_channel(8);
        let thread = search_thread().spawn(move || search(&sender)).map_err(no_thread)?;
        Ok(Self { ready: Vec::new().into_iter(), search: Some(Search { receiver, watch, thread }) })
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.len() == 0 {
            let Ok(batch) = self.search.as_ref()?.receiver.recv() else {
                let ended = self.search.take()?.end();
                return ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).err().map(Err);
            };
            self.ready = batch.into_iter();
        }
        self.ready.next().map(Ok)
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

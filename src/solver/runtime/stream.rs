//! A listing on a thread of its own, which runs only a little ahead of its caller.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::checkpoint::Checkpointer;
use super::deadline::Deadline;
use super::sink::Outlet;
use super::threads::Background;
use crate::error::{Error, Result, StopReason};
use crate::model::Solution;
use crate::store::Bookmark;
use crate::tuning::Tuning;

enum Message {
    Batch(Vec<Solution>),
    /// The checkpoint is about to be written, and waits to be told where the solutions so far end.
    Flush(SyncSender<Result<Bookmark>>),
}

/// A stream that has not started yet.
pub(crate) struct Channel {
    sender: SyncSender<Message>,
    receiver: Receiver<Message>,
    deadline: Deadline,
}

/// Dropping it ends the listing.
pub(crate) struct Stream {
    running: Option<(Receiver<Message>, Background<Result<()>>)>,
    deadline: Deadline,
}

impl Channel {
    pub fn new(deadline: &Deadline, checkpoint: &Checkpointer, tuning: &Tuning) -> Self {
        let (sender, receiver) = sync_channel(tuning.runtime.queued_batches);
        let requests = sender.clone();
        checkpoint.set_flush(Box::new(move || {
            let (answer, answered) = sync_channel(1);
            // If the caller has gone, the request is dropped, and no answer comes.
            let _ = requests.send(Message::Flush(answer));
            answered.recv().unwrap_or_else(|_| Err(Error::stopped(StopReason::Cancelled)))
        }));
        Self { sender, receiver, deadline: deadline.without_alarm() }
    }

    /// `list` must own the checkpointer, so that the stream ends when it does.
    pub fn start(self, list: impl FnOnce(Outlet) -> Result<()> + Send + 'static) -> Result<Stream> {
        let Self { sender, receiver, deadline } = self;
        // Sending fails only once the caller has gone, and then the deadline ends the search.
        let leader = Background::start(move || list(&|batch| drop(sender.send(Message::Batch(batch)))))?;
        Ok(Stream { running: Some((receiver, leader)), deadline })
    }
}

impl Stream {
    /// Waits for more solutions; `None` at the end. Before each save, `flush` says where those so far end.
    pub fn next(&mut self, flush: &mut dyn FnMut() -> Result<Bookmark>) -> Option<Result<Vec<Solution>>> {
        loop {
            match self.running.as_ref()?.0.recv() {
                Ok(Message::Batch(batch)) => return Some(Ok(batch)),
                // The listing waits for the answer, so this cannot fail.
                Ok(Message::Flush(answer)) => drop(answer.send(flush())),
                Err(_) => return self.running.take()?.1.join().err().map(Err),
            }
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if let Some((receiver, leader)) = self.running.take() {
            self.deadline.set_closed(true);
            drop(receiver);
            leader.discard();
        }
    }
}

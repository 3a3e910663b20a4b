//! Work on many threads, with results in their order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use crate::cli::failure::{Failure, Result};

/// `take` is also told whether the next result has yet to be waited for. If it fails, no more work is begun.
pub fn in_order<T: Send>(
    jobs: usize,
    workers: usize,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T, bool) -> Result,
) -> Result {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(4 * workers);
        let start = |_| {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let numbers =
                std::iter::repeat_with(move || next.fetch_add(1, Relaxed)).take_while(move |&job| job < jobs);
            thread::Builder::new().spawn_scoped(scope, move || {
                numbers.into_iter().try_for_each(|job| sender.send((job, work(job))).ok())
            })
        };
        // One worker is enough.
        if let Some(Err(cause)) = Vec::from_iter((0..workers.min(jobs)).map(start)).first() {
            return Err(Failure::error(format_args!("cannot start a thread: {cause}")));
        }
        drop(sender);
        let mut ready = BTreeMap::new();
        for job in 0..jobs {
            while !ready.contains_key(&job)
                && let Ok((number, result)) = receiver.recv()
            {
                ready.insert(number, result);
            }
            ready.extend(receiver.try_iter());
            let is_waiting = !ready.contains_key(&(job + 1));
            ready.remove(&job).into_iter().try_for_each(|result| take(result, is_waiting))?;
        }
        Ok(())
    })
}

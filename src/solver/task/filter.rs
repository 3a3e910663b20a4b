//! Keeping to the solutions that pass an adapter's test, which the model cannot express.
//!
//! A listing of the model is a run of its own, and the workers of this one take its solutions to test. So the tests have
//! all threads, however the listing goes about its work.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use crate::engine::Budget;
use crate::error::{Error, Result, StopReason};
use crate::model::Solution;
use crate::solver::context::Context;
use crate::solver::own_search::Filter;
use crate::solver::runtime::{Outlet, Runtime};
use crate::sync::lock;

/// The most solutions that a worker takes at once. Fewer would spend their time on the lock, and more would share badly.
const MOST_TAKEN: usize = 16;

/// An adapter's search. It is given a function that records ticks and says whether to go on, and its bytes. It returns
/// `None` if either has run out.
pub(crate) type Limited<'a, T> = &'a dyn Fn(&dyn Fn(u64) -> bool, usize) -> Option<T>;

/// Runs such searches within a run's limits, and with one of so many shares of its memory.
pub(crate) fn within_limits<T>(
    Runtime { deadline, memory, .. }: &Runtime,
    shares: usize,
) -> impl Fn(Limited<T>) -> Result<T> + Sync {
    let bytes = usize::try_from(memory.bytes() / shares as u64).unwrap_or(usize::MAX);
    move |search| {
        // Reading the clock takes as long as a small step.
        let unrecorded = std::cell::Cell::new(0);
        let spend = |ticks: u64| {
            unrecorded.set(unrecorded.get() + ticks);
            unrecorded.get() < 50_000 || {
                deadline.spend(unrecorded.take());
                !deadline.must_stop()
            }
        };
        let answer = search(&spend, bytes);
        deadline.spend(unrecorded.get());
        answer.ok_or_else(|| deadline.check().err().unwrap_or_else(|| Error::stopped(StopReason::Memory)))
    }
}

/// Sends those of some solutions that pass, and returns how many did not. A test that a limit leaves undecided ends the run.
pub(crate) fn filter(
    Context { runtime, .. }: &Context,
    filter: &dyn Filter,
    solutions: &mut (dyn Iterator<Item = Result<Solution>> + Send),
    outlet: Outlet,
) -> Result<u64> {
    let (workers, deadline) = (runtime.workers.count(), &runtime.deadline);
    let [shared, alone] = [workers, 1].map(|shares| within_limits(runtime, shares));
    // Tests share this while they share the memory. One that needs all of it holds it alone.
    let sharing = std::sync::RwLock::new(());
    let passes = |solution: &Solution| {
        let test = |spend: &dyn Fn(u64) -> bool, bytes| filter.passes(solution, spend, bytes);
        let held = sharing.read();
        let answer = shared(&test);
        drop(held);
        match answer {
            Err(error) if workers > 1 && error.stop_reason() == Some(StopReason::Memory) => {
                let _held = sharing.write();
                alone(&test)
            }
            answer => answer,
        }
    };
    let (solutions, failed, rejected) = (Mutex::new(solutions), OnceLock::new(), AtomicU64::new(0));
    let work = || -> Result<()> {
        loop {
            let taken = {
                let solutions = &mut *lock(&solutions);
                let ready = solutions.size_hint().0 / (4 * workers);
                Vec::from_iter(solutions.take(ready.clamp(1, MOST_TAKEN)))
            };
            if taken.is_empty() {
                return Ok(());
            }
            let (tested, mut passed) = (taken.len(), Vec::new());
            let ended = taken.into_iter().try_for_each(|solution| {
                let solution = solution?;
                passed.extend(passes(&solution)?.then_some(solution));
                Ok(())
            });
            rejected.fetch_add((tested - passed.len()) as u64, Relaxed);
            if !passed.is_empty() {
                outlet(passed);
            }
            ended.and_then(|()| deadline.check())?;
        }
    };
    runtime.workers.run(workers, &|_| {
        if let Err(error) = work() {
            failed.get_or_init(|| error);
            deadline.set_closed(true);
        }
    });
    failed.into_inner().map_or(Ok(rejected.into_inner()), Err)
}

//! Work that threads share, and that those who are busy may add to.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::sync::lock;

pub(crate) struct WorkQueue<S> {
    state: Mutex<S>,
    /// The workers that are busy, and those that wait. Both change only while the state is locked.
    busy: AtomicUsize,
    waiting: AtomicUsize,
    changed: Condvar,
}

impl<S> WorkQueue<S> {
    pub fn new(state: S) -> Self {
        Self { state: state.into(), busy: 0.into(), waiting: 0.into(), changed: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, S> {
        lock(&self.state)
    }

    /// Waking is a system call even when nobody waits.
    fn has_waiters(&self) -> bool {
        self.waiting.load(Relaxed) > 0
    }

    /// Asks `next` until it breaks, with work or without, or until nobody is busy who could add some.
    /// It is told whether that is so.
    pub fn take<W>(
        &self,
        mut next: impl FnMut(&mut S, bool) -> ControlFlow<Option<W>>,
    ) -> Option<(W, Busy<'_, S>)> {
        let mut state = self.lock();
        loop {
            let is_idle = self.busy.load(Relaxed) == 0;
            match next(&mut state, is_idle) {
                Break(Some(work)) => {
                    self.busy.fetch_add(1, Relaxed);
                    if self.has_waiters() {
                        self.changed.notify_one();
                    }
                    return Some((work, Busy(self)));
                }
                Continue(()) if !is_idle => {
                    self.waiting.fetch_add(1, Relaxed);
                    state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                    self.waiting.fetch_sub(1, Relaxed);
                }
                _ => return None,
            }
        }
    }
}

/// Held while work is done. It is released even by a panic, which would otherwise hang the others.
pub(crate) struct Busy<'q, S>(&'q WorkQueue<S>);

impl<S> Drop for Busy<'_, S> {
    fn drop(&mut self) {
        let state = self.0.lock();
        self.0.busy.fetch_sub(1, Relaxed);
        let has_waiters = self.0.has_waiters();
        drop(state);
        if has_waiters {
            self.0.changed.notify_all();
        }
    }
}

//! The cheapest solutions so far, shared by all threads.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use super::Problem;
use crate::engine::lock;

/// A cost, and options in ascending order.
type Entrant = (i64, Vec<u32>);

pub(crate) struct Podium {
    places: usize,
    /// A set, since searches overlap and find the same solution again.
    held: Mutex<BTreeSet<Entrant>>,
    limit: AtomicI64,
    bytes: AtomicU64,
}

impl Podium {
    pub fn new(places: usize, limit: i64) -> Self {
        Self { places, held: Mutex::default(), limit: limit.into(), bytes: 0.into() }
    }

    /// The highest cost that is still of interest. It only falls.
    pub fn limit(&self) -> i64 {
        self.limit.load(Relaxed)
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    pub fn places(&self) -> usize {
        self.places
    }

    /// Takes a solution, with its options in any order.
    pub fn offer(&self, problem: &Problem, mut options: Vec<u32>) {
        let cost = problem.cost(&options);
        debug_assert_eq!(cost, problem.round_down(cost));
        if cost > self.limit() {
            return;
        }
        options.sort_unstable();
        let mut held = self.held();
        self.bytes.store(held.len() as u64 * (100 + 12 * options.len() as u64), Relaxed);
        held.insert((cost, options));
        if held.len() > self.places {
            held.pop_last();
        }
        if let Some(last) = held.last().filter(|_| held.len() == self.places) {
            self.limit.fetch_min(last.0 - problem.grain, Relaxed);
        }
    }

    /// The cheapest first.
    pub fn held(&self) -> MutexGuard<'_, BTreeSet<Entrant>> {
        lock(&self.held)
    }
}

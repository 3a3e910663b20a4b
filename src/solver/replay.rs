//! A lazy listing with no thread of its own.
//!
//! Such a listing cannot wait for its caller. So it is run again for each batch, and passes over what it has
//! delivered. Batches double, so that all runs together list at most about four times as much.

use std::sync::Mutex;

use foldhash::HashMap;

use super::context::Context;
use super::task::{Listing, Query};
use crate::error::Result;
use crate::model::Solution;
use crate::sync::lock;

pub(super) struct Replay {
    context: Context,
    query: Query,
    listing: Listing,
    /// How often each solution has been delivered. Samples repeat.
    delivered: HashMap<Solution, u64>,
    /// The size of the next batch.
    wanted: usize,
}

impl Replay {
    pub fn new(context: Context, query: Query, listing: Listing) -> Self {
        let wanted = context.runtime.tuning.tasks.first_replay;
        Self { context, query, listing, delivered: HashMap::default(), wanted }
    }

    /// More solutions and, if they are the last, how the listing ended.
    pub fn next_batch(&mut self) -> (Vec<Solution>, Option<Result<()>>) {
        let deadline = &self.context.runtime.deadline;
        let wanted = self.wanted;
        let state = Mutex::new((self.delivered.clone(), Vec::new()));
        let ended = self.listing.send(&self.context, &self.query, &|batch| {
            let (to_pass, fresh) = &mut *lock(&state);
            for solution in batch {
                match to_pass.get_mut(&solution) {
                    Some(times @ 1..) => *times -= 1,
                    _ => fresh.push(solution),
                }
            }
            deadline.set_closed(fresh.len() >= wanted);
        });
        let is_over = ended.is_ok() || !deadline.is_closed();
        deadline.set_closed(false);
        let fresh = std::mem::take(&mut lock(&state).1);
        fresh.iter().for_each(|solution| *self.delivered.entry(solution.clone()).or_default() += 1);
        self.wanted += fresh.len();
        (fresh, is_over.then_some(ended))
    }
}

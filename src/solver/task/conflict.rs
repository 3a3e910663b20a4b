//! Shrinking a problem that has no solution to a few items that have none.
//!
//! Runs of items are left out in turn, and stay out if there is still no solution. The runs halve down to single items.
//! Each trial has a time, so that one hard trial does not hold up many easy ones. That time grows until all are settled.

use std::time::Duration;

use fixedbitset::FixedBitSet;

use super::query::Query;
use super::small::solve_small;
use super::solve::solve;
use crate::error::{Error, Result, StopReason};
use crate::model::Model;
use crate::model::matrix::{Entry, Matrix};
use crate::solver::context::Context;

/// Items that no choice of options satisfies together, even if all others are left out; see
/// [`Solver::conflict`](crate::Solver::conflict).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    items: Vec<usize>,
    stop_reason: Option<StopReason>,
}

impl Conflict {
    /// The items' numbers, ascending. There is none if an option is forced that can never be chosen.
    pub fn items(&self) -> &[usize] {
        &self.items
    }

    /// Whether it is proved that any fewer of the items can be satisfied. Other conflicts may be smaller.
    pub fn is_minimal(&self) -> bool {
        self.stop_reason.is_none()
    }

    /// The limit that ended the shrinking, unless it is minimal.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop_reason
    }
}

/// The matrix must have no solution. Its first `items` may be left out, and the others always bind.
pub(crate) fn conflict(context: &Context, matrix: &Matrix, items: usize) -> Result<Conflict> {
    let plan = context.plan.for_other_problems()?;
    let mut kept = FixedBitSet::with_capacity(matrix.items.len());
    kept.insert_range(..);
    let stop_reason = match shrink(&Context { plan, ..context.silent() }, matrix, items, &mut kept) {
        Ok(()) => None,
        Err(error) => Some(error.stop_reason().ok_or(error)?),
    };
    Ok(Conflict { items: kept.ones().take_while(|&item| item < items).collect(), stop_reason })
}

/// Whenever it returns, a search has shown that the kept items have no solution.
fn shrink(context: &Context, matrix: &Matrix, items: usize, kept: &mut FixedBitSet) -> Result<()> {
    let tuning = &context.runtime.tuning.tasks;
    let mut time = tuning.conflict_trial + tuning.conflict_trial_per_entry * matrix.entries().len() as u32;
    // The items that are not yet known to be needed. The last go first, so that a puzzle's conflict is of cells where it can be.
    let mut open = Vec::from_iter((0..items).rev());
    let mut length = items;
    while !open.is_empty() {
        length = length.min(open.len()).div_ceil(2);
        for run in std::mem::take(&mut open).chunks(length) {
            let mut fewer = kept.clone();
            run.iter().for_each(|&item| fewer.remove(item));
            match has_solution(context, restricted(matrix, &fewer), time)? {
                Some(false) => *kept = fewer,
                Some(true) if run.len() == 1 => {}
                _ => open.extend(run),
            }
        }
        if length == 1 {
            (length, time) = (open.len(), time.saturating_mul(4));
        }
    }
    Ok(())
}

/// `None` if the time is too short to tell.
fn has_solution(context: &Context, matrix: Matrix, time: Duration) -> Result<Option<bool>> {
    let (query, deadline) = (Query::of(Model::nameless(matrix)), &context.runtime.deadline);
    let start = deadline.now();
    let found = context.trial(time, |context| {
        let found = solve_small(context, &query).map_or_else(|| solve(context, &query, None), Ok);
        // A search that finds a solution ends the run.
        deadline.set_closed(false);
        found
    })?;
    if found.is_none() && deadline.now() - start < time {
        return Err(Error::stopped(StopReason::Memory));
    }
    Ok(found.map(|solution| solution.is_some()))
}

/// The problem of some items alone. It has only the options that help one of them to what it needs.
fn restricted(matrix: &Matrix, kept: &FixedBitSet) -> Matrix {
    let mut numbers = vec![0; matrix.items.len()];
    kept.ones().zip(0..).for_each(|(item, number)| numbers[item] = number);
    let mut own = Matrix::new(kept.ones().map(|item| matrix.items[item]).collect());
    for option in matrix.options() {
        let entries = || option.iter().filter(|entry| kept[entry.item()]);
        if entries().any(|entry| matrix.items[entry.item()].need() > 0) {
            own.push(entries().map(|&entry| Entry { item: numbers[entry.item()], ..entry }));
        }
    }
    own
}

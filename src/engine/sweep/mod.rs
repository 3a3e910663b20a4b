//! The top-left rule, breadth first: equal states are merged and their counts added, so the cost
//! follows the width of the frontier and not the number of solutions.

mod cheapest;
mod forward;
mod layers;
mod snapshot;
mod table;
mod tally;

use num_bigint::BigUint;

use super::frontier::{Blueprint, Plan, with_words};
use super::job::Step;
use crate::model::matrix::Matrix;
pub(crate) use tally::{Outlay, Tally, Ways};

/// What a sweep may use.
pub(crate) trait Means: Sync {
    /// The most workers that [`Self::spread`] runs.
    fn workers(&self) -> usize;

    /// Runs `work` on every worker, and waits for them all.
    fn spread(&self, work: &(dyn Fn() + Sync));

    fn must_stop(&self) -> bool;

    /// Whether a step should return soon, with its layer part done. True once [`Self::must_stop`] is.
    fn must_pause(&self) -> bool;

    fn bytes(&self) -> usize;
}

/// Why a sweep was given up. It cannot go on afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Stopped,
    OutOfMemory,
    /// Its snapshot makes no sense.
    Unreadable,
}

/// A sweep in progress.
pub(crate) trait Sweep {
    /// The positions that are done, and all of them.
    fn progress(&self) -> (usize, usize);

    /// The states that the next step expands.
    fn states(&self) -> usize;

    /// The memory in its tables.
    fn bytes(&self) -> usize;

    /// Expands the next position's states, or some of them if it must pause, and returns the ticks that took.
    fn step(&mut self, means: &dyn Means) -> Result<u64, Halt>;

    /// Writes the states that are still to be expanded, as words.
    fn save(&self, write: &mut dyn FnMut(u64));

    /// Takes a fresh sweep that keeps no layers to where a saved one with the same blueprint was.
    fn restore(&mut self, read: &mut dyn FnMut() -> Option<u64>, means: &dyn Means) -> Result<(), Halt>;

    /// The number of solutions, once every position is done.
    fn count(&self) -> BigUint;

    /// Gives `take` the solutions of a finished sweep that kept its layers, cheapest first, until it returns `false`.
    fn into_cheapest(
        self: Box<Self>,
        costs: &[i64],
        take: &mut dyn FnMut(Vec<u32>) -> bool,
        means: &dyn Means,
    ) -> Result<(), Halt>;

    /// Numbers the solutions of a finished sweep that kept its layers.
    fn into_index(self: Box<Self>, means: &dyn Means) -> Result<Box<dyn Index>, Halt>;
}

/// Every solution by number, in an order that depends only on the problem.
pub(crate) trait Index {
    /// The options of a solution. The rank must be below the count.
    fn solution(&self, rank: BigUint) -> Vec<u32>;

    /// The steps of a job for that solution and all later ones.
    fn rest(&self, rank: BigUint) -> Vec<Step>;
}

/// Starts a sweep of a residual problem. Keeping its layers allows [`Sweep::into_index`].
pub(crate) fn start(
    matrix: &Matrix,
    blueprint: &Blueprint,
    tally: impl Tally,
    keep: bool,
    means: &dyn Means,
) -> Box<dyn Sweep> {
    with_words!(blueprint, N => Box::new(forward::Forward::new(Plan::<N>::new(matrix, blueprint), tally, keep, means)))
}

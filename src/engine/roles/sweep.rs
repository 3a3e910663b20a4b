//! The role of sweeping: dynamic programming over an order of the items, one layer of states at a time.

use std::any::Any;

use num_bigint::BigUint;

use super::{Budget, Unsuited};
use crate::job::Step;
use crate::model::matrix::Matrix;
use crate::tuning::Tuning;

#[derive(Clone, Copy)]
pub(crate) struct SweepSetup<'a> {
    /// A residual matrix.
    pub matrix: &'a Matrix,
    /// Each item's place in the order.
    pub ranks: &'a [u32],
    /// To take up a snapshot, the second number of its signature.
    pub window: Option<u32>,
    pub tuning: &'static Tuning,
}

/// The two kinds of sweep.
#[derive(Clone, Copy)]
pub(crate) struct NewSweep {
    pub counting: fn(SweepSetup, Option<&Halves>, &dyn Resources) -> Started<dyn CountingSweep>,
    /// With a limit, it keeps each state's least cost, and not its count.
    pub layered: fn(SweepSetup, Option<CostLimit>, &dyn Resources) -> Started<dyn LayeredSweep>,
    /// Whether a count makes use of [`Halves`].
    pub can_join: bool,
    /// What it means that a count has parked states, in words for the user.
    pub parking_note: &'static str,
}

type Started<S> = Result<Box<S>, Unsuited>;

/// A symmetry that swaps the options of the first exact items with the later ones, bar a few central options.
pub(crate) struct Halves {
    /// How many those first items are. Every option has an exact item.
    pub early_items: u32,
    /// In ascending order, the items that central options or both halves have, each with its image. The two bounds of
    /// each are equal. Any other such item has bounds that cannot be broken.
    pub shared: Vec<(u32, u32)>,
    /// The options that are their own images.
    pub central: Vec<u32>,
}

/// Only solutions whose reduced costs add up to no more than the gap are wanted.
#[derive(Clone)]
pub(crate) struct CostLimit {
    pub reduced_costs: Vec<u64>,
    pub gap: u64,
}

/// What a sweep may use.
pub(crate) trait Resources: Sync {
    fn budget(&self) -> &dyn Budget;

    /// Whether a step should return soon, with its layer part done. True once the budget says stop.
    fn must_pause(&self) -> bool;

    /// The time since the run began.
    #[cfg(feature = "gpu")]
    fn now(&self) -> std::time::Duration;

    /// The most workers that [`Self::spread`] runs.
    fn workers(&self) -> usize;

    /// Runs `work` on every worker, and waits for them all.
    fn spread(&self, work: &(dyn Fn() + Sync));

    /// The memory for its tables.
    fn bytes(&self) -> usize;
}

/// Why a sweep was given up. It cannot go on afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Stopped,
    OutOfMemory,
    /// Its snapshot makes no sense.
    Unreadable,
    /// With the cause, in words for the user.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    DeviceFailed(String),
}

/// A sweep in progress.
pub(crate) trait Sweep {
    /// The positions that are done. A count that has parked states goes back for them.
    fn position(&self) -> usize;

    /// The number of positions.
    fn end(&self) -> usize;

    /// The states that the next step expands.
    fn states(&self) -> usize;

    /// The memory in its tables.
    fn bytes(&self) -> usize;

    /// Expands the next position's states, or some of them if it must pause, and returns the ticks that took.
    fn step(&mut self, resources: &dyn Resources) -> Result<u64, Halt>;

    /// The number of solutions, once every position is done. Until then it is a lower bound.
    fn count(&self) -> BigUint;

    /// The nodes that a device has searched for it since the last call.
    fn take_searched_nodes(&mut self) -> u64 {
        0
    }
}

/// Shares of a count, each from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Shares {
    pub done: f64,
    /// Under the states that are being swept.
    pub active: f64,
}

impl Shares {
    pub const WHOLE: Self = Self { done: 0.0, active: 1.0 };
}

/// Why a count keeps its layers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// For a [`Tracer`], which needs hubs.
    Trace,
    Odds,
}

/// A sweep that forgets each layer when it is done.
pub(crate) trait CountingSweep: Sweep + Any {
    /// `None` unless it has outgrown its memory, and is sweeping under a part of its states at a time.
    fn shares(&self) -> Option<Shares>;

    /// Whether some items stay in its states to the end, so that states which differ in those seldom merge.
    fn has_hubs(&self) -> bool;

    /// Makes a fresh sweep keep its layers after all, for as long as it can.
    fn keep_layers(&mut self, _purpose: Purpose) {}

    /// Numbers the solutions of a finished sweep; `None` if it has not kept its layers, or has over 2^64 solutions.
    fn into_tracer(self: Box<Self>) -> Option<Box<dyn Tracer>> {
        None
    }

    /// Numbers that differ whenever the meaning of its states does.
    fn signature(&self) -> Vec<u64>;

    /// Writes the states that are still to be expanded, as words.
    fn save(&self, write: &mut dyn FnMut(u64));

    /// Takes a fresh sweep to where a saved one with the same signature was.
    fn restore(
        &mut self,
        read: &mut dyn FnMut() -> Option<u64>,
        resources: &dyn Resources,
    ) -> Result<(), Halt>;

    /// Gives up its states to so many saved sweeps, whose counts add up to its own.
    fn divide(&mut self, snapshots: usize, resources: &dyn Resources) -> Result<Vec<Vec<u64>>, Halt>;
}

/// A sweep that keeps its layers, which getting at the solutions takes. It must be finished for that. A count
/// of 2^64 - 1 or more is only a lower bound.
pub(crate) trait LayeredSweep: Sweep {
    /// Gives `take` the solutions, cheapest first, until it returns `false`.
    fn into_cheapest(
        self: Box<Self>,
        costs: &[i64],
        take: &mut dyn FnMut(Vec<u32>) -> bool,
        resources: &dyn Resources,
    ) -> Result<(), Halt>;

    /// Numbers the solutions.
    fn into_index(self: Box<Self>, resources: &dyn Resources) -> Result<Box<dyn Index>, Halt>;
}

/// Solutions by number, in an order that depends only on the problem.
pub(crate) trait Index {
    /// The options of a solution. The rank must be below the count, and below 2^63.
    fn solution(&self, rank: BigUint) -> Vec<u32>;

    /// The steps of a job for that solution and all later ones.
    fn rest(&self, rank: BigUint) -> Vec<Step>;

    /// The options of an exactly uniform solution. There must be one.
    fn draw(&self, rng: &mut fastrand::Rng) -> Vec<u32>;
}

/// Solutions by number, from layers that are far cheaper to make, and far slower to read.
pub(crate) trait Tracer {
    fn count(&self) -> u64;

    /// The options of a solution. The rank must be below the count.
    fn solution(&mut self, rank: u64) -> Vec<u32>;

    /// The ticks that all solutions so far have taken.
    fn ticks(&self) -> u64;
}

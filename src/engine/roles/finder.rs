//! The role of looking for one solution.

use super::Budget;
use crate::job::{Job, Step};
use crate::model::matrix::Matrix;
use crate::presolve::{Graph, Proof, Residual};
use crate::tuning::Tuning;

/// A way to look for one solution, and what the scheduler needs to know before it sets a finder up.
pub(crate) struct FinderKind {
    /// Its name for the user.
    pub name: &'static str,
    /// About the ticks that setting up takes, for each entry. The caller charges them.
    pub start_per_entry: u64,
    /// About the memory that it takes, as a multiple of its problem's. A depth-first search takes 4.
    pub copies: u64,
    /// Whether it works on the simplified and ordered problem, and not on the problem as it is.
    pub needs_presolve: bool,
    /// Its first weight on a problem; see the scheduler. A depth-first search has a weight of about 1.
    pub weight: fn(&Matrix, &Tuning) -> f64,
    pub new: for<'m> fn(FinderSetup<'m>) -> Box<dyn Finder + 'm>,
}

impl FinderKind {
    pub fn start_ticks(&self, matrix: &Matrix) -> u64 {
        self.start_per_entry * matrix.entries().len() as u64
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FinderSetup<'m> {
    pub problem: &'m Residual,
    /// The items' neighbours, if they are known. Then the items are in an order that keeps those together.
    pub graph: Option<&'m Graph>,
    /// Finders with different seeds go different ways.
    pub seed: u64,
    /// The bytes that it may take besides tables that are linear in the problem.
    pub bytes: usize,
    pub tuning: &'static Tuning,
}

/// A search for one solution of a residual problem. It may give up on any part of the tree.
pub(crate) trait Finder: Send {
    /// Goes on for about so many ticks. After an outcome, it must not be called again.
    fn advance(&mut self, ticks: u64, budget: &dyn Budget) -> Option<Outcome>;

    /// The options that it has tried.
    fn nodes(&self) -> u64 {
        0
    }

    /// The factor by which its progress so far changes its weight.
    fn promise(&self) -> f64 {
        1.0
    }
}

pub(crate) enum Outcome {
    /// A job for all solutions, whose forced options are one of them, so that a listing can go on from
    /// there. It is in the numbering of the problem that the residual one was cut from.
    Found(Job),
    /// With a proof if it has one. That is in the numbering of the residual problem, and is not yet checked.
    NoSolution(Option<Proof>),
    /// Its method cannot settle this problem.
    GaveUp,
}

impl Outcome {
    /// For a solution that did not come from a depth-first search.
    pub fn found(problem: &Residual, options: impl IntoIterator<Item = u32>) -> Self {
        Self::Found(Job { steps: problem.widen(options).map(Step::Fork).collect(), ..Job::default() })
    }
}

/// Takes steps until one has an outcome, the ticks are spent or the budget ends. Each step adds its ticks to its argument.
#[inline(always)]
pub(crate) fn in_steps(
    mut ticks: u64,
    budget: &dyn Budget,
    tuning: &Tuning,
    mut step: impl FnMut(&mut u64) -> Option<Outcome>,
) -> Option<Outcome> {
    let mut outcome = None;
    while outcome.is_none() && ticks > 0 && !budget.must_stop() {
        let mut spent = 0;
        while outcome.is_none() && spent < ticks.min(tuning.runtime.quantum) {
            spent += 1;
            outcome = step(&mut spent);
        }
        budget.spend(spent);
        ticks = ticks.saturating_sub(spent);
    }
    outcome
}

//! Looking for a first solution of a large problem.
//!
//! The time that takes has a heavy tail: one early mistake can keep a search in a huge subtree with no solution. So this one
//! restarts, with options in a fresh random order, and turns first to the items that have failed (dom/wdeg).

use super::cells::{Cells, Choice};
use super::search::{Level, backtrack};
use crate::engine::roles::{Budget, Finder, Outcome, in_steps};
use crate::job::Job;
use crate::presolve::Residual;
use crate::tuning::Tuning;

pub(in crate::engine) struct Restarts<'m> {
    problem: &'m Residual,
    tuning: &'static Tuning,
    cells: Cells<'m>,
    levels: Vec<Level>,
    /// `None` until the first restart with seed 0, whose first run tries the model's own order.
    rng: Option<fastrand::Rng>,
    restarts: u64,
    /// Since the last restart.
    failures: u64,
    nodes: u64,
}

impl<'m> Restarts<'m> {
    pub fn new(problem: &'m Residual, seed: u64, tuning: &'static Tuning) -> Self {
        Self {
            problem,
            tuning,
            cells: Cells::new(&problem.matrix),
            levels: Vec::new(),
            rng: (seed > 0).then(|| fastrand::Rng::with_seed(seed)),
            restarts: 0,
            failures: 0,
            nodes: 0,
        }
    }

    /// Chooses one option, or backs out of one failure.
    fn step(&mut self) -> Option<Outcome> {
        match self.cells.choice() {
            Choice::Solved => {
                let widened = |level: &Level| level.step.map(|option| self.problem.origin[option as usize]);
                let steps = self.levels.iter().map(widened).collect();
                return Some(Outcome::Found(Job { steps, ..Job::default() }));
            }
            Choice::Branch { item } => {
                let options = || self.cells.options_of(item);
                let option = match &mut self.rng {
                    Some(rng) => options().nth(rng.usize(..options().len())),
                    None => Some(self.cells.early_option(item)),
                };
                let option = option.expect("an item to branch on has an option");
                self.levels.push(Level::new(&self.cells, item, option));
                self.cells.choose(option);
                self.nodes += 1;
            }
            Choice::Stuck { item } => {
                self.cells.add_weight(item, 1.0);
                self.failures += 1;
                if backtrack(&mut self.cells, &mut self.levels).is_none() {
                    return Some(Outcome::NoSolution(None));
                }
                let tuning = &self.tuning.restarts;
                let shortest_run = tuning.failures + tuning.failures_per_level * self.levels.len() as u64;
                if self.failures > luby(self.restarts + 1) * shortest_run {
                    self.restart();
                }
            }
        }
        None
    }

    fn restart(&mut self) {
        while let Some(level) = self.levels.pop() {
            self.cells.undo(level.step, level.live);
        }
        self.rng.get_or_insert_with(|| fastrand::Rng::with_seed(0));
        self.restarts += 1;
        self.failures = 0;
    }
}

impl Finder for Restarts<'_> {
    fn advance(&mut self, ticks: u64, budget: &dyn Budget) -> Option<Outcome> {
        in_steps(ticks, budget, self.tuning, |spent| {
            let outcome = self.step();
            *spent += self.cells.take_full_cost();
            outcome
        })
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// Luby's sequence 1, 1, 2, 1, 1, 2, 4, …: within a logarithm of the best fixed cutoff, and unbounded, so the search ends.
pub(in crate::engine) fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

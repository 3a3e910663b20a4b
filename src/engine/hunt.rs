//! Looking for a first solution of a large problem.
//!
//! The time that takes has a heavy tail: one early mistake can bury a search for ever. So the hunt
//! restarts, with options in a fresh random order, and turns first to the items that have failed.

use super::cells::{Cells, Choice};
use super::job::Job;
use super::reduce::Residual;
use super::sparse::{Level, backtrack};

pub(crate) enum Outcome {
    /// A job for all solutions, whose deepest plain part is one solution.
    Found(Job),
    NoSolution,
}

pub(crate) struct Hunt<'m> {
    problem: &'m Residual,
    cells: Cells<'m>,
    levels: Vec<Level>,
    /// `None` until the first restart of the first hunter, which tries the model's own order.
    rng: Option<fastrand::Rng>,
    restarts: u64,
    failures: u64,
}

impl<'m> Hunt<'m> {
    /// Hunters with different seeds go different ways.
    pub fn new(problem: &'m Residual, seed: u64) -> Self {
        let rng = (seed > 0).then(|| fastrand::Rng::with_seed(seed));
        Self {
            problem,
            cells: Cells::new(&problem.matrix),
            levels: Vec::new(),
            rng,
            restarts: 0,
            failures: 0,
        }
    }

    /// Goes on for as long as `grant` gives ticks.
    pub fn advance(&mut self, mut grant: impl FnMut() -> Option<u64>) -> Option<Outcome> {
        let mut budget = 0;
        loop {
            budget -= 30 + 6 * std::mem::take(&mut self.cells.updates) as i64;
            while budget < 0 {
                budget += grant()? as i64;
            }
            match self.cells.choice() {
                Choice::Solved => {
                    let steps = self
                        .levels
                        .iter()
                        .map(|level| level.step.map(|option| self.problem.origin[option as usize]));
                    return Some(Outcome::Found(Job { steps: steps.collect(), ..Job::default() }));
                }
                Choice::Branch { item } => {
                    let options = || self.cells.options_of(item);
                    let option = match &mut self.rng {
                        Some(rng) => options().nth(rng.usize(..options().len())),
                        None => options().min(),
                    };
                    let option = option.expect("an item to branch on has an option");
                    self.levels.push(Level::new(&self.cells, item, option));
                    self.cells.choose(option);
                }
                Choice::Stuck { item } => {
                    self.cells.blame(item);
                    self.failures += 1;
                    if backtrack(&mut self.cells, &mut self.levels).is_none() {
                        return Some(Outcome::NoSolution);
                    }
                    // A deep search gets longer, so that going down again stays a small share of its time.
                    if self.failures > luby(self.restarts + 1) * (200 + 4 * self.levels.len() as u64) {
                        self.restart();
                    }
                }
            }
        }
    }

    fn restart(&mut self) {
        while let Some(level) = self.levels.pop() {
            self.cells.undo(level.step, level.live);
        }
        self.rng.get_or_insert_with(|| fastrand::Rng::with_seed(0));
        (self.restarts, self.failures) = (self.restarts + 1, 0);
    }
}

/// 1, 1, 2, 1, 1, 2, 4, …: within a logarithm of the best fixed cutoff, and unbounded, so the hunt ends.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

//! Hunting for a first solution on several threads, each with its own seed.

use std::cell::OnceCell;
use std::sync::OnceLock;

use super::run::Run;
use super::threads::spread;
use crate::engine::frontier::find_order;
use crate::engine::hunt::{Hunt, Outcome};
use crate::engine::reduce::Residual;
use crate::error::Result;

const QUANTUM: u64 = 50_000;

pub(super) struct Hunters<'a> {
    run: &'a Run<'a>,
    problem: &'a Residual,
    /// The problem in an order that keeps near items together, once that is needed.
    tidy: &'a OnceCell<Residual>,
    hunts: Vec<Hunt<'a>>,
}

impl<'a> Hunters<'a> {
    pub fn new(run: &'a Run<'a>, problem: &'a Residual, tidy: &'a OnceCell<Residual>) -> Self {
        Self { run, problem, tidy, hunts: Vec::new() }
    }

    /// Gives each hunter about `budget` ticks. The first turn has one hunter, on the problem as it
    /// is, so that an easy problem costs little and always gets the same solution.
    pub fn advance(&mut self, budget: u64) -> Result<Option<Outcome>> {
        let matrix = &self.problem.matrix;
        if self.hunts.is_empty() {
            self.hunts.push(Hunt::new(self.problem, 0));
        } else if self.tidy.get().is_none() && self.run.spare_bytes(matrix, 3).is_some() {
            self.hunts.clear();
            let tidy = self.tidy.get_or_init(|| self.problem.reordered(&find_order(matrix)));
            let hunters = self.run.workers_for(matrix, |hunters| hunters + 2);
            self.hunts.extend((0..hunters.unwrap_or(1)).map(|seed| Hunt::new(tidy, seed as u64)));
        }
        let (watch, decided) = (self.run.watch, OnceLock::new());
        spread(&mut self.hunts, |hunt| {
            let mut left = budget;
            let outcome = hunt.advance(|| {
                let ticks = left.min(QUANTUM);
                left -= ticks;
                (ticks > 0 && decided.get().is_none() && !watch.has_ended()).then_some(ticks)
            });
            outcome.map(|outcome| decided.set(outcome));
        });
        decided.into_inner().map_or_else(|| watch.check().map(|()| None), |outcome| Ok(Some(outcome)))
    }
}

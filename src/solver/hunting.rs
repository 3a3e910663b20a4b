//! Hunting for a first solution on several threads, each with its own seed.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use super::run::Run;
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
            let hunters = (1..=self.run.threads)
                .rfind(|&hunters| self.run.spare_bytes(matrix, hunters as u64 + 2).is_some());
            self.hunts.extend((0..hunters.unwrap_or(1)).map(|seed| Hunt::new(tidy, seed as u64)));
        }
        let (watch, decided) = (self.run.watch, AtomicBool::new(false));
        let turn = |hunt: &mut Hunt| {
            let mut left = budget;
            let outcome = hunt.advance(|| {
                let ticks = left.min(QUANTUM);
                left -= ticks;
                (ticks > 0 && !decided.load(Relaxed) && !watch.has_ended()).then_some(ticks)
            });
            decided.fetch_or(outcome.is_some(), Relaxed);
            outcome
        };
        let (first, others) = self.hunts.split_at_mut(1);
        let outcome = thread::scope(|scope| {
            // A helper that the system refuses costs speed and nothing else.
            let helpers: Vec<_> = others
                .iter_mut()
                .flat_map(|hunt| thread::Builder::new().spawn_scoped(scope, || turn(hunt)))
                .collect();
            let joined = |helper: thread::ScopedJoinHandle<_>| {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            turn(&mut first[0]).or_else(|| helpers.into_iter().find_map(joined))
        });
        outcome.map_or_else(|| self.run.watch.check().map(|()| None), |outcome| Ok(Some(outcome)))
    }
}

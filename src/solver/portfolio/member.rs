//! One finder in a portfolio, and its account of ticks.
//!
//! A turn pays into the account by the finder's share, and what the finder spends is taken out. So one that is slow to
//! set up waits until the others have had as long, and one that overruns misses turns.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::own_search::OwnFinder;
use crate::engine::{Budget, Finder, FinderSetup, Method, Outcome};
use crate::presolve::Restorer;
use crate::solver::runtime::Deadline;

pub(super) struct Member<'a> {
    pub description: &'static str,
    /// `None` for an adapter's own search, which comes ready.
    method: Option<&'static Method>,
    setup: FinderSetup<'a>,
    /// For one that works on the prepared problem.
    pub restorer: Option<&'a Restorer>,
    pub share: f64,
    finder: Option<Box<dyn Finder + 'a>>,
    pub balance: f64,
    pub outcome: Option<Outcome>,
}

/// One member's turn. It ends early once another has settled the problem.
struct Turn<'a> {
    deadline: &'a Deadline,
    is_settled: &'a OnceLock<()>,
    spent: AtomicU64,
}

impl Budget for Turn<'_> {
    fn spend(&self, ticks: u64) {
        self.spent.fetch_add(ticks, Relaxed);
        self.deadline.spend(ticks);
    }

    fn must_stop(&self) -> bool {
        self.is_settled.get().is_some() || self.deadline.must_stop()
    }
}

impl<'a> Member<'a> {
    pub fn new(method: &'static Method, setup: FinderSetup<'a>, restorer: Option<&'a Restorer>) -> Self {
        let share = (method.share)(&setup.problem.matrix, setup.tuning);
        Self {
            description: method.description,
            method: Some(method),
            setup,
            restorer,
            share,
            finder: None,
            balance: 0.0,
            outcome: None,
        }
    }

    pub fn own(own: OwnFinder, setup: FinderSetup<'a>) -> Self {
        Self {
            description: own.search.description(),
            method: None,
            setup,
            restorer: None,
            share: setup.tuning.portfolio.own_share,
            finder: Some(Box::new(own)),
            balance: 0.0,
            outcome: None,
        }
    }

    pub fn is_own(&self) -> bool {
        self.method.is_none()
    }

    pub fn nodes(&self) -> u64 {
        self.finder.as_ref().map_or(0, |finder| finder.nodes())
    }

    /// Its share, as its progress has changed that.
    pub fn weight(&self) -> f64 {
        self.share * self.finder.as_ref().map_or(1.0, |finder| finder.promise())
    }

    /// Spends its balance, unless another member settles the problem first.
    pub fn take_turn(&mut self, deadline: &Deadline, is_settled: &OnceLock<()>) {
        let turn = &Turn { deadline, is_settled, spent: 0.into() };
        let matrix = &self.setup.problem.matrix;
        let waiting = self.method.filter(|_| self.finder.is_none());
        let start_cost = waiting.map_or(0, |method| method.start_per_entry * matrix.entries().len() as u64);
        if turn.must_stop() || self.balance <= start_cost as f64 {
            return;
        }
        turn.spend(start_cost);
        if let Some(method) = waiting {
            self.finder = Some((method.new)(self.setup));
        }
        let Some(finder) = &mut self.finder else { return };
        self.outcome = match finder.advance((self.balance - start_cost as f64).ceil() as u64, turn) {
            Some(Outcome::NoSolution(Some(proof))) if proof.check(matrix).is_none() => Some(Outcome::GaveUp),
            outcome => outcome,
        };
        self.balance -= turn.spent.load(Relaxed) as f64;
        if matches!(self.outcome, Some(Outcome::Found(_) | Outcome::NoSolution(_))) {
            turn.is_settled.get_or_init(|| ());
        }
    }
}

//! What the methods of one schedule have in common: the problem, what is known of it, and the kinds of answer.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use crate::count::Count;
use crate::engine::Elimination;
use crate::job::Job;
use crate::model::Solution;
use crate::presolve::{Prepared, Residual};
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Searcher, Sweeper};
use crate::solver::own_search::OwnSearch;
use crate::solver::plan::Task;
use crate::solver::runtime::{SearchState, Sink};
use crate::solver::schedule::Method;
use crate::symmetry::Group;

pub(crate) enum Answer<'a> {
    /// The number of solutions. Only a count gets one that is not 0. In `Best`, 0 means that no cheaper solution is left.
    Counted(Count),
    /// A finder's solution; see [`Outcome::Found`](crate::engine::Outcome::Found).
    Found(Job),
    /// A solution from an adapter's own search. It is of the caller's model, even where a smaller one stands in for that.
    Own(Solution),
    /// The plain search has sent a first solution to the sink, and this is what it has left.
    Opened(SearchState),
    /// The search under this group is the way to get the solutions, and this is what it has not sent yet.
    Searching(Arc<Group>, SearchState),
    /// A sweep has finished, and holds every solution.
    Swept(Box<Sweeper<'a>>),
    /// For odds, a search under this group has finished, or an elimination has, with this count.
    Searched(Arc<Group>, SearchState),
    Eliminated(Box<Elimination<'a>>, Count),
}

pub(crate) type Methods<'a> = Vec<Box<dyn Method<Answer<'a>> + 'a>>;

/// Makes the methods of one row of the lineup: none if the plan has no engine for them. It must take next to no time, so
/// any set-up belongs in the method's first slice.
pub(crate) type Start = for<'a> fn(&'a Shared<'a>) -> Methods<'a>;

pub(crate) struct Shared<'a> {
    pub context: &'a Context,
    pub task: Task,
    /// Whether a count also finds how many solutions have each option.
    pub wants_odds: bool,
    /// The instance without the options that can never be chosen.
    pub whole: &'a Residual,
    /// The depth-first engine, if the task has use for one.
    pub searcher: Option<&'a Searcher<'a>>,
    /// The instance whose symmetries a sweep may use.
    pub instance: Option<&'a Instance<'a>>,
    /// The fingerprint under which the search is saved, if it is.
    pub key: Option<&'a str>,
    /// Where the search sends solutions, in the task `Solve`.
    pub sink: Option<&'a Sink<'a>>,
    /// The search that a checkpoint holds, and an adapter's own searches. Their methods take them.
    pub saved: Cell<Option<SearchState>>,
    pub own: Cell<&'a mut [Option<Box<dyn OwnSearch>>]>,
    /// The solutions that the methods have counted so far, which is a lower bound on all.
    pub found: RefCell<Count>,
    /// The simplified problem for the finders, once presolve has made it.
    pub prepared: OnceCell<Prepared>,
    /// The memory that the finders hold, as a multiple of the problem's.
    pub finder_copies: Cell<u64>,
    /// The first forecast for a search with no use of symmetry, in ticks; infinite until there is one.
    pub plain_forecast: Cell<f64>,
    /// Whether the search has run far past its forecasts.
    pub is_search_unforeseeable: Cell<bool>,
    /// The memory that a sweep holds, and whether one has run out of memory.
    pub sweep_bytes: Cell<usize>,
    pub has_sweep_overflowed: Cell<bool>,
    /// The run's ticks when this schedule began.
    pub start: u64,
}

impl<'a> Shared<'a> {
    pub fn new(context: &'a Context, task: Task, whole: &'a Residual) -> Self {
        Self {
            context,
            task,
            wants_odds: false,
            whole,
            searcher: None,
            instance: None,
            key: None,
            sink: None,
            saved: Cell::default(),
            own: Cell::default(),
            found: RefCell::default(),
            prepared: OnceCell::new(),
            finder_copies: Cell::default(),
            plain_forecast: f64::INFINITY.into(),
            is_search_unforeseeable: Cell::default(),
            sweep_bytes: Cell::default(),
            has_sweep_overflowed: Cell::default(),
            start: context.runtime.deadline.clock().ticks(),
        }
    }

    pub fn entries(&self) -> u64 {
        self.whole.matrix.entries().len() as u64
    }

    /// The ticks of all methods so far.
    pub fn elapsed(&self) -> u64 {
        self.context.runtime.deadline.clock().ticks() - self.start
    }

    pub fn has_solution(&self) -> bool {
        *self.found.borrow() != 0
    }

    /// Notes that there are at least so many solutions.
    pub fn raise_found(&self, count: &Count) {
        if *count > *self.found.borrow() {
            self.found.replace(count.clone());
        }
    }

    /// The ticks that a first look at the problem gets, before any costly set-up: enough for a few descents to a solution.
    pub fn first_look(&self) -> u64 {
        let tuning = &self.context.runtime.tuning.methods;
        tuning.first_look + tuning.first_look_per_entry * self.entries()
    }
}

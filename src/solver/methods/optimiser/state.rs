//! What the methods of a search for the cheapest solutions share: the incumbents, the open nodes and the bounds.

use super::open_list::OpenList;
use crate::engine::branch_bound::{Globals, Heuristics, Node, NodeProcessor, ReducedCosts};
use crate::job::Job;
use crate::model::Model;
use crate::presolve::Residual;
use crate::solver::context::{Context, Instance};
use crate::solver::plan::is_within;
use crate::solver::runtime::Progress;

pub(crate) struct Optimiser<'a> {
    pub(super) context: &'a Context,
    pub(super) instance: &'a Instance<'a>,
    /// The instance, with its costs.
    pub(super) model: &'a Model,
    pub(super) whole: &'a Residual,
    pub(super) globals: Globals<'a>,
    pub(super) open: OpenList,
    /// The best reduced costs for the whole problem.
    pub(super) reduced: ReducedCosts,
    /// Whether the root's relaxation is solved.
    pub(super) is_relaxed: bool,
    /// One of each for each thread.
    pub(super) processors: Vec<NodeProcessor>,
    pub(super) heuristics: Vec<Heuristics>,
    /// These two weights rise while their methods find cheaper solutions, and fall while they do not.
    pub(super) heuristic_weight: f64,
    pub(super) finder_weight: f64,
    pub(super) finder_attempts: u64,
    /// The bound that areas alone give, and its reduced costs.
    pub(super) by_area: ReducedCosts,
    pub(super) may_sweep: bool,
    /// The slices that the branch and bound has finished, and the ticks that the last was meant to take.
    pub(super) slices: u32,
    pub(super) last_slice: u64,
    pub(super) has_tried_cuts: bool,
    pub(super) symmetry: SymmetryUse,
}

pub(super) enum SymmetryUse {
    Unexamined,
    /// Jobs that leave out the images under symmetry, until the search has taken long enough to switch to them.
    Waiting {
        jobs: Vec<Job>,
        order: usize,
    },
    /// Symmetry is in use, or there is none.
    Settled,
}

impl<'a> Optimiser<'a> {
    /// `by_area` has the first reduced costs. The search has so many threads, and so many spare bytes.
    pub fn new(
        context: &'a Context,
        (instance, whole, model): (&'a Instance<'a>, &'a Residual, &'a Model),
        globals: Globals<'a>,
        by_area: ReducedCosts,
        (threads, spare): (usize, u64),
    ) -> Self {
        let tuning = context.runtime.tuning;
        let root = Node::new(Vec::new(), by_area.bound(globals.problem));
        Self {
            context,
            instance,
            model,
            whole,
            globals,
            open: OpenList::new(root, (spare / 4).min(tuning.optimiser.open_list_bytes) as usize),
            reduced: by_area.clone(),
            is_relaxed: false,
            processors: (0..threads).map(|_| NodeProcessor::default()).collect(),
            heuristics: (0..threads).map(|seed| Heuristics::new(seed as u64, tuning)).collect(),
            heuristic_weight: tuning.optimiser.first_heuristic_weight,
            finder_weight: 1.0,
            finder_attempts: 0,
            by_area,
            may_sweep: context.plan.sweep.is_some(),
            slices: 0,
            last_slice: 0,
            has_tried_cuts: false,
            symmetry: SymmetryUse::Unexamined,
        }
    }

    pub fn nodes(&self) -> u64 {
        self.processors.iter().map(|processor| processor.nodes).sum()
    }

    /// The ticks of the next slice of the branch and bound. Each is twice as long as the last.
    pub(super) fn next_slice(&self) -> u64 {
        let tuning = &self.context.runtime.tuning.optimiser;
        let first = tuning.first_slice + tuning.first_slice_per_entry * self.entries();
        (2 * self.last_slice).min(tuning.longest_slice).max(first)
    }

    /// Takes a finder's solution.
    pub fn offer(&self, job: &Job) {
        let own = |option: u32| self.whole.origin.partition_point(|&other| other < option) as u32;
        self.globals.incumbents.offer(self.globals.problem, job.forced().map(own).collect());
    }

    /// Notes that there is no further solution.
    pub fn close(&mut self) {
        self.open.raise(i64::MAX);
    }

    /// The least cost of a solution that is still to be found; `None` once the search is over.
    pub fn bound(&self) -> Option<i64> {
        self.open.bound(self.globals.incumbents)
    }

    pub fn progress(&self) -> Progress {
        let best = self.globals.incumbents.least_cost();
        let total = |cost: i64| cost + self.model.fixed_cost();
        let lower_bound = self.bound().into_iter().chain(best).min().map(total);
        Progress { best_cost: best.map(total), lower_bound, ..Progress::default() }
    }

    pub(super) fn entries(&self) -> u64 {
        self.whole.matrix.entries().len() as u64
    }

    /// Whether it has all the solutions that are wanted, and they are within the plan's gap.
    pub(super) fn is_near_enough(&self) -> bool {
        let Globals { problem, incumbents, .. } = self.globals;
        let dearest = || incumbents.limit() + problem.granularity + self.model.fixed_cost();
        self.context.plan.gap > 0.0
            && incumbents.limit() < problem.ceiling
            && self
                .progress()
                .lower_bound
                .is_some_and(|bound| is_within(self.context.plan.gap, dearest(), bound))
    }
}

//! A slice of the branch and bound, and the cuts and symmetries with which it starts afresh.

use super::state::{Optimiser, SymmetryUse};
use crate::engine::Budget;
use crate::engine::branch_bound::{Decision, Globals, Node};
use crate::error::{Error, Result, StopReason};
use crate::job::{Job, Step};
use crate::solver::runtime::Progress;
use crate::symmetry;

impl Optimiser<'_> {
    /// Branches and bounds for so many ticks, and returns `false` if a pause comes first. Once that has taken long enough to repay
    /// them, it also tries cuts and symmetry.
    pub(super) fn branch(&mut self, ticks: u64) -> Result<bool> {
        let runtime = &self.context.runtime;
        let deadline = &runtime.deadline;
        let Globals { problem, budget, .. } = self.globals;
        let end = self.open.ticks.saturating_add(ticks);
        self.open
            .advance(&runtime.workers, &mut self.processors, self.globals, end, &|| deadline.must_pause());
        for root in self.processors.iter_mut().filter_map(|processor| processor.root.take()) {
            self.is_relaxed = true;
            if root.bound(problem) >= self.reduced.bound(problem) {
                self.reduced = root;
            }
        }
        if self.bound().is_none() {
            return Ok(true);
        } else if budget.must_stop() && !deadline.must_stop() {
            return Err(Error::stopped(StopReason::Memory));
        } else if self.open.ticks < end || deadline.must_stop() {
            return Ok(false);
        }
        self.last_slice = self.next_slice();
        self.slices += 1;
        let Progress { best_cost, lower_bound, .. } = self.progress();
        let [best, least] = [best_cost, lower_bound]
            .map(|cost| cost.map_or("none".into(), |cost| self.model.amount(cost).to_string()));
        runtime.events.note(format_args!("branch and bound: lower bound {least}; best so far: {best}"));
        if (problem.has_weights() || self.open.ticks >= runtime.tuning.optimiser.cuts_after)
            && self.add_cuts()
        {
            self.search_cores(self.last_slice / 2)?;
        }
        self.use_symmetry(self.open.ticks / 2).map(|()| true)
    }

    /// Tries for cuts once, when the root is solved, and begins again if they pay. Returns whether they do.
    fn add_cuts(&mut self) -> bool {
        let problem = self.globals.problem;
        let Some(bound) = self.bound().filter(|_| self.is_relaxed && !self.has_tried_cuts) else {
            return false;
        };
        self.has_tried_cuts = true;
        let ticks = self.open.ticks / 2
            + u64::from(problem.has_weights()) * self.globals.tuning.optimiser.knapsack_cutting;
        let globals = self.globals;
        let strengthened =
            self.processors.iter_mut().find_map(|processor| processor.strengthen(globals, ticks));
        let Some((cuts, reduced, mut root)) = strengthened else { return false };
        self.context.runtime.events.note(format_args!("{cuts} cuts raise the root's bound"));
        root.bound = bound.max(reduced.bound(problem));
        self.reduced = reduced;
        self.open.replace(vec![root]);
        if problem.has_weights() {
            self.open.forget_rounds();
        }
        self.symmetry = SymmetryUse::Unexamined;
        true
    }

    /// Starts afresh without the images under symmetry, once that loses no more than so many ticks.
    /// Only a search for one solution can do without them.
    fn use_symmetry(&mut self, ticks: u64) -> Result<()> {
        let runtime = &self.context.runtime;
        let tuning = &runtime.tuning.optimiser;
        let entries = self.entries();
        let is_due = ticks >= 4 * tuning.first_slice + tuning.symmetry_per_entry * entries;
        if !is_due || self.globals.incumbents.capacity() > 1 || runtime.deadline.must_stop() {
            return Ok(());
        }
        let Some(bound) = self.bound() else { return Ok(()) };
        if matches!(self.symmetry, SymmetryUse::Unexamined) {
            let cost = |option: usize| self.model.cost(option);
            let keeps_costs = |images: &[u32]| {
                (0..).zip(images).all(|(option, &image)| cost(option) == cost(image as usize))
            };
            let group = self.instance.group(self.context, ticks / 20)?.subgroup(keeps_costs);
            self.symmetry = match group.order() {
                1 => SymmetryUse::Settled,
                order => SymmetryUse::Waiting {
                    jobs: symmetry::split(&self.instance.matrix, &group, f64::INFINITY, runtime.tuning),
                    order,
                },
            };
        }
        if let SymmetryUse::Waiting { jobs, order } = &self.symmetry
            && jobs.len() as u64 * tuning.job_per_entry * entries < ticks
        {
            runtime
                .events
                .note(format_args!("symmetries that keep costs cut the search into {} jobs", jobs.len()));
            runtime.events.add_group(*order);
            let decision = |step: &Step| {
                let option = self.whole.origin.binary_search(&step.option()).ok()? as u32;
                Some(if step.forced().is_some() {
                    Decision::Force(option)
                } else {
                    Decision::Exclude(option)
                })
            };
            let node = |job: &Job| Node::new(job.steps.iter().filter_map(decision).collect(), bound);
            self.open.replace(jobs.iter().rev().map(node).collect());
            self.symmetry = SymmetryUse::Settled;
        }
        Ok(())
    }
}

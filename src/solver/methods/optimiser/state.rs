//! What the methods of a search for the cheapest solutions share, and the work that each of them does on it.

use std::sync::Mutex;

use super::open_list::OpenList;
use super::saving;
use crate::engine::branch_bound::{Decision, Globals, Heuristics, Node, NodeProcessor, ReducedCosts, Target};
use crate::engine::{Budget, CostLimit, Outcome};
use crate::error::{Error, ErrorKind, Result, StopReason};
use crate::job::{Job, Step};
use crate::model::Model;
use crate::presolve::{Coverage, Residual};
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Goal, Status, Sweeper};
use crate::solver::methods::finder;
use crate::solver::plan::is_within;
use crate::solver::runtime::Progress;
use crate::store::Best;
use crate::symmetry;
use crate::sync::lock;

pub(crate) struct Optimiser<'a> {
    context: &'a Context,
    instance: &'a Instance<'a>,
    /// The instance, with its costs.
    model: &'a Model,
    whole: &'a Residual,
    globals: Globals<'a>,
    open: OpenList,
    /// The best reduced costs for the whole problem.
    reduced: ReducedCosts,
    /// Whether the root's relaxation is solved.
    is_relaxed: bool,
    /// One of each for each thread.
    processors: Vec<NodeProcessor>,
    heuristics: Vec<Heuristics>,
    /// These two weights rise while their methods find cheaper solutions, and fall while they do not.
    pub(super) heuristic_weight: f64,
    finder_weight: f64,
    finder_attempts: u64,
    /// The bound that areas alone give, and its reduced costs.
    by_area: ReducedCosts,
    pub(super) may_sweep: bool,
    /// The slices that the branch and bound has finished, and the ticks that the last was meant to take.
    pub(super) slices: u32,
    pub(super) last_slice: u64,
    has_tried_cuts: bool,
    symmetry: SymmetryUse,
}

enum SymmetryUse {
    Unexamined,
    /// Jobs that leave out the images under symmetry, until the search has taken long enough to switch to them.
    Waiting {
        jobs: Vec<Job>,
        order: usize,
    },
    /// It is in use, or there is none.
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

    pub fn record(&self) -> Best {
        saving::record(self.whole, self.globals, &self.open, matches!(self.symmetry, SymmetryUse::Settled))
    }

    /// Takes up a search that was saved.
    pub fn resume(&mut self, saved: &Best) -> Result<()> {
        saving::load(saved, self.whole, self.globals, &mut self.open)
            .ok_or_else(|| self.context.runtime.checkpoint.damaged())?;
        if saved.is_symmetric {
            self.symmetry = SymmetryUse::Settled;
        }
        // The root's reduced costs are not saved, and its basis is a good start for every node.
        let leader = &mut self.processors[0];
        let mut root = saved.nodes.iter().any(|node| !node.1.is_empty()).then(Node::root);
        while let Some(node) = root
            && leader.root.is_none()
            && !self.globals.budget.must_stop()
        {
            root = leader.process(self.globals, node, i64::MIN).pop();
        }
        Ok(())
    }

    fn entries(&self) -> u64 {
        self.whole.matrix.entries().len() as u64
    }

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

    /// Searches under targets that rise from the lower bound, for as long as each search ends within the ticks.
    pub(super) fn search_cores(&mut self, ticks: u64) -> Result<()> {
        let globals = self.globals;
        let leader = &mut self.heuristics[0];
        let end = leader.processor.ticks + ticks;
        let mut stride = 0;
        while let Some(bound) = self.open.bound(globals.incumbents).filter(|_| self.is_relaxed)
            && let Some(ticks) = end.checked_sub(leader.processor.ticks)
            && let Some(reached) = leader.search_core(globals, &self.reduced, bound + stride, ticks)
        {
            self.open.raise(globals.problem.round_up(reached));
            stride = (2 * stride + globals.problem.granularity).min(1 << 56);
        }
        Ok(())
    }

    /// Whether relaxing does no better than areas. Then branch and bound has little to go by, and the finders matter more.
    fn is_bound_by_area(&self) -> bool {
        let problem = self.globals.problem;
        let bound = self.bound().filter(|_| !self.is_relaxed).unwrap_or(self.reduced.bound(problem));
        self.by_area.bound(problem) >= bound
    }

    pub(super) fn finder_weight(&self) -> f64 {
        let Context { plan, runtime } = self.context;
        match (plan.is_portfolio, self.is_bound_by_area()) {
            (false, _) => 0.0,
            (true, true) => self.finder_weight,
            (true, false) => self.finder_weight * runtime.tuning.optimiser.finder_weight_with_relaxation,
        }
    }

    /// The cost of the best solution that is known. That may be the caller's, which only lowers the incumbents' limit.
    fn best_known(&self) -> Option<i64> {
        let Globals { problem, incumbents, .. } = self.globals;
        incumbents
            .least_cost()
            .or((incumbents.limit() < problem.ceiling).then(|| incumbents.limit() + problem.granularity))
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

    /// Has the finders look for a solution at the lower bound or, every other time, halfway to the incumbent. If they
    /// or the refuters show that there is none, the bound rises.
    pub(super) fn find_cheap(&mut self, ticks: u64) -> Result<()> {
        let Globals { problem, incumbents, tuning, .. } = self.globals;
        // The area bound's reduced costs are the rounder numbers.
        let reduced = if self.is_bound_by_area() { &self.by_area } else { &self.reduced };
        let (Some(bound), Some(before)) = (self.bound(), self.best_known()) else { return Ok(()) };
        if bound >= before || ticks < finder::PRESOLVE_COST * self.entries() {
            return Ok(());
        }
        let is_least = self.finder_attempts.is_multiple_of(2);
        let most = if is_least { bound } else { problem.round_down(bound.midpoint(before - 1)).max(bound) };
        self.finder_attempts += 1;
        if let Some(target) = Target::new(problem, reduced, most, is_least, &tuning.branch_bound) {
            let mut context = self.context.silent();
            context.plan.seed = self.finder_attempts;
            match finder::run_only(
                &context,
                &target.problem,
                &[finder::start_quick, finder::presolve, finder::finders, finder::refuters]
                    [..3 + usize::from(target.is_complete)],
                ticks,
            ) {
                Ok(Outcome::Found(job)) => incumbents.offer(problem, target.widen(job.forced())),
                Ok(Outcome::NoSolution(_)) if target.is_complete => {
                    self.open.raise(problem.round_up(most + 1))
                }
                Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
                _ => {}
            }
        }
        self.finder_weight *=
            if (self.bound(), self.best_known()) == (Some(bound), Some(before)) { 0.8 } else { 1.5 };
        self.finder_weight = self.finder_weight.clamp(tuning.optimiser.least_helper_weight, 1.0);
        Ok(())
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

    /// Dives, and searches the neighbourhoods of the incumbent.
    pub(super) fn run_heuristics(&mut self, ticks: u64) -> Result<()> {
        let Some(bound) = self.bound() else { return Ok(()) };
        let globals = self.globals;
        let Globals { problem, incumbents, budget, tuning } = globals;
        let reduced = &self.reduced;
        let before = incumbents.least_cost();
        let ticks = ticks / self.heuristics.len() as u64;
        let descent = tuning.optimiser.descent_per_entry * self.entries();
        let leader = &mut self.heuristics[0];
        if before.is_none() && !leader.find_any(globals, reduced, ticks / 4 + descent) {
            self.close();
            return Ok(());
        }
        // Where the bound is tight, as it often is in a packing, a solution is all that is missing.
        if bound == reduced.bound(problem)
            && ticks > descent
            && !budget.must_stop()
            && leader.processor.enumerate_root(globals, reduced, bound, ticks / 4)
        {
            self.open.raise(bound + problem.granularity);
        }

        let Some(start) = self.open.nodes().min_by_key(|node| node.bound) else { return Ok(()) };
        let start = Mutex::new(self.is_relaxed.then(|| start.clone()));
        let dive_ticks = if incumbents.least_cost().is_none() { ticks } else { ticks / 3 };
        self.context.runtime.workers.for_each(&mut self.heuristics, |heuristics| {
            let start = lock(&start).take();
            if let Some(start) = start {
                heuristics.dive(globals, start, dive_ticks);
            }
            heuristics.search_neighbourhoods(globals, reduced, bound, ticks);
        });
        let was_in_vain = incumbents.least_cost() == before && (before.is_some() || !self.is_relaxed);
        self.heuristic_weight *= if was_in_vain { 0.5 } else { 1.5 };
        self.heuristic_weight = self.heuristic_weight.clamp(tuning.optimiser.least_helper_weight, 1.0);
        Ok(())
    }

    /// Sweeps for all solutions that are still wanted, if that looks like ending within so many ticks.
    pub(super) fn try_sweep(&mut self, ticks: u64) -> Result<()> {
        if ticks < 5 * Sweeper::set_up_ticks(&self.whole.matrix) {
            return Ok(());
        }
        match self.sweep(self.globals.incumbents.limit(), ticks as f64) {
            Err(error)
                if error.kind() == ErrorKind::Unsupported
                    || error.stop_reason() == Some(StopReason::Memory) =>
            {
                self.may_sweep = false;
                Ok(())
            }
            ended => ended,
        }
    }

    /// Sweeps for the solutions up to a cost, and raises the lower bound past that, unless it would take more than so many ticks.
    fn sweep(&mut self, target: i64, most: f64) -> Result<()> {
        let Globals { problem, incumbents, .. } = self.globals;
        let (options, reduced_costs) = self.reduced.within_gap(target).unzip();
        if let Some(core) = Coverage::of(problem.matrix, []).and_then(|coverage| coverage.residual(options)) {
            let gap = self.reduced.gap(target).clamp(0, u64::MAX.into()) as u64;
            let goal = Goal::Cheapest(CostLimit { reduced_costs, gap });
            let mut sweeper = Sweeper::new(self.context, &core.matrix, goal)?;
            match sweeper.finish(most)? {
                Status::Done => {}
                Status::OutOfMemory => return Err(Error::stopped(StopReason::Memory)),
                _ => return Ok(()),
            }
            self.context.runtime.events.note(format_args!("a sweep over (min, +) finished"));
            let costs: Vec<i64> = core.origin.iter().map(|&option| problem.costs[option as usize]).collect();
            let mut take = |options: Vec<u32>| {
                let options: Vec<u32> = core.widen(options).collect();
                let is_wanted = problem.cost(&options) <= target.min(incumbents.limit());
                incumbents.offer(problem, options);
                is_wanted
            };
            if !sweeper.into_cheapest(&costs, &mut take)? {
                return Err(Error::stopped(StopReason::Memory));
            }
        }
        self.open.raise(problem.round_up(target + 1));
        Ok(())
    }

    /// Sweeps under a rising target, since few states are within reach of a low one.
    pub fn only_sweep(&mut self) -> Result<()> {
        let Globals { problem, incumbents, .. } = self.globals;
        let mut stride = self.reduced.quantile(problem.matrix.items.len());
        while let Some(bound) = self.bound() {
            self.sweep(incumbents.limit().min(bound + stride), f64::INFINITY)?;
            stride = 2 * stride + problem.granularity;
        }
        Ok(())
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

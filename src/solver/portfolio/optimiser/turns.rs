//! Branch and bound, primal heuristics and a sweep take turns that double, and share their incumbents.

use std::sync::Mutex;

use super::open_list::OpenList;
use super::saving;
use crate::engine::branch_bound::{Decision, Globals, Heuristics, Node, NodeProcessor, ReducedCosts, Target};
use crate::engine::{Budget, CostLimit};
use crate::error::{Error, ErrorKind, Result, StopReason};
use crate::job::{Job, Step};
use crate::model::Model;
use crate::presolve::{Coverage, Residual};
use crate::solver::portfolio::challenger::{Challenger, Verdict};
use crate::solver::portfolio::context::{Context, Instance};
use crate::solver::portfolio::finders::{Finders, Finding, Preparation};
use crate::solver::portfolio::sweep_design::Goal;
use crate::solver::runtime::{Progress, Standing};
use crate::store::Best;
use crate::symmetry;
use crate::sync::lock;

pub(super) struct Optimiser<'a> {
    pub context: &'a Context,
    pub instance: &'a Instance<'a>,
    /// The instance, with its costs.
    pub model: &'a Model,
    pub whole: &'a Residual,
    pub globals: Globals<'a>,
    pub open: OpenList,
    /// The best reduced costs for the whole problem.
    pub reduced: ReducedCosts,
    /// Whether the root's relaxation is solved.
    pub is_relaxed: bool,
    /// One for each thread.
    pub processors: Vec<NodeProcessor>,
    pub heuristics: Vec<Heuristics>,
    /// The heuristics' share of a turn.
    pub heuristic_share: f64,
    /// Likewise the finders', once there is an incumbent.
    pub finder_share: f64,
    pub finder_turns: u64,
    pub has_tried_cuts: bool,
    pub symmetry: SymmetryUse,
}

pub(super) enum SymmetryUse {
    Unexamined,
    /// Jobs that leave out the images under symmetry, until the search has taken long enough to switch to them.
    Waiting {
        jobs: Vec<Job>,
        order: usize,
    },
    /// It is in use, or there is none.
    Settled,
}

/// How a sweep for the cheapest solutions ended.
enum Swept {
    Finished,
    Behind,
    Failed(Error),
}

impl Optimiser<'_> {
    pub fn solve(&mut self) -> Result<()> {
        let Context { plan, runtime } = self.context;
        if !plan.branches_and_bounds {
            return self.only_sweep();
        }
        let tuning = &runtime.tuning.optimiser;
        let mut ticks = tuning.first_turn + tuning.first_turn_per_entry * self.entries();
        let mut may_sweep = plan.sweep.is_some();
        // Sweeps for the best are not saved, so a resumed run does not begin with one.
        let mut last_sweep = self.open.ticks;
        let prepared = Preparation::new();
        let mut finders =
            (!plan.refuters.is_empty()).then(|| Finders::new(self.context, self.whole, &prepared));
        while let Some(bound) = self.branch(ticks)? {
            let Progress { best_cost, lower_bound, .. } = self.progress();
            let [best, least] =
                [best_cost, lower_bound].map(|cost| cost.map_or("none".into(), |cost| cost.to_string()));
            runtime.events.note(format_args!("branch and bound: lower bound {least}; best so far: {best}"));
            self.pause()?;
            self.search_cores(ticks / 4);
            if self.open.ticks >= tuning.cuts_after && self.add_cuts() {
                self.search_cores(ticks / 2);
            }
            self.run_heuristics(self.bound().unwrap_or(bound), ticks);
            finders.take_if(|_| self.globals.incumbents.least_cost().is_some());
            if let Some(own) = &mut finders
                && self.find_first(own, ticks)?
            {
                finders = None;
            }
            if !plan.refuters.is_empty() {
                self.find_cheap(ticks)?;
            }
            let rival_ticks = self.open.ticks / 2;
            if may_sweep
                && rival_ticks >= last_sweep
                && !runtime.deadline.must_stop()
                && self.bound().is_some()
            {
                may_sweep =
                    matches!(self.sweep(self.globals.incumbents.limit(), rival_ticks as f64)?, Swept::Behind);
                last_sweep = self.open.ticks - self.open.ticks / 8;
            }
            self.use_symmetry(rival_ticks)?;
            ticks = (2 * ticks).min(tuning.longest_turn.max(ticks));
        }
        Ok(())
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

    fn pause(&self) -> Result<()> {
        let runtime = &self.context.runtime;
        runtime.report(|_| Standing { progress: self.progress(), thread_seconds_left: None });
        runtime.end_pause(None, |checkpoint| {
            checkpoint.record(|record| record.best = Some(self.record()));
        })
    }

    /// A turn of branch and bound. Returns the lower bound, unless the search is over.
    fn branch(&mut self, ticks: u64) -> Result<Option<i64>> {
        let runtime = &self.context.runtime;
        let deadline = &runtime.deadline;
        let Globals { problem, budget, .. } = self.globals;
        let end = self.open.ticks.saturating_add(ticks);
        loop {
            self.open.advance(&runtime.workers, &mut self.processors, self.globals, end, &|| {
                deadline.must_pause()
            });
            if self.open.ticks >= end || budget.must_stop() || self.bound().is_none() {
                break;
            }
            self.pause()?;
        }
        for root in self.processors.iter_mut().filter_map(|processor| processor.root.take()) {
            self.is_relaxed = true;
            if root.bound(problem) >= self.reduced.bound(problem) {
                self.reduced = root;
            }
        }
        let Some(bound) = self.bound() else { return Ok(None) };
        if budget.must_stop() {
            deadline.check().and(Err(Error::stopped(StopReason::Memory)))
        } else {
            Ok(Some(bound))
        }
    }

    /// The finders' share of a turn, while there is no incumbent. Returns whether they have settled the problem.
    fn find_first(&mut self, finders: &mut Finders, turn: u64) -> Result<bool> {
        let share = self.context.runtime.tuning.portfolio.doubt_share;
        match finders.take_turn((turn as f64 * share) as u64 + 1)? {
            None => return Ok(false),
            Some(Finding::NoSolution) => self.open.raise(i64::MAX),
            Some(Finding::Solution(job)) => {
                let own = |option: u32| self.whole.origin.partition_point(|&other| other < option) as u32;
                self.globals.incumbents.offer(self.globals.problem, job.forced().map(own).collect());
            }
        }
        Ok(true)
    }

    /// Searches under targets that rise from the lower bound, for as long as each search ends within a turn.
    fn search_cores(&mut self, turn: u64) {
        let globals = self.globals;
        let leader = &mut self.heuristics[0];
        let end = leader.processor.ticks + turn;
        let mut stride = 0;
        while let Some(bound) = self.open.bound(globals.incumbents).filter(|_| self.is_relaxed)
            && let Some(ticks) = end.checked_sub(leader.processor.ticks)
            && let Some(reached) = leader.search_core(globals, &self.reduced, bound + stride, ticks)
        {
            self.open.raise(globals.problem.round_up(reached));
            stride = (2 * stride + globals.problem.granularity).min(1 << 56);
        }
    }

    /// The finders' share of a turn, for a solution at the lower bound or, every other time, halfway to the incumbent.
    fn find_cheap(&mut self, turn: u64) -> Result<()> {
        let Globals { problem, incumbents, tuning, .. } = self.globals;
        // Where relaxing does no better than areas, branch and bound has little to go by. The area bound's
        // reduced costs are also the rounder numbers.
        let by_area =
            ReducedCosts::by_area(problem).filter(|area| area.bound(problem) >= self.reduced.bound(problem));
        let weight = if by_area.is_some() { 1.0 } else { tuning.optimiser.finder_weight_with_relaxation };
        let ticks = (turn as f64 * self.finder_share * weight) as u64;
        let (Some(bound), Some(before)) = (self.bound(), incumbents.least_cost()) else { return Ok(()) };
        if bound >= before || ticks < tuning.portfolio.preparing_per_entry * self.entries() {
            return Ok(());
        }
        let target = if self.finder_turns.is_multiple_of(2) {
            bound
        } else {
            problem.round_down(bound.midpoint(before - 1)).max(bound)
        };
        self.finder_turns += 1;
        if let Some(target) =
            Target::new(problem, by_area.as_ref().unwrap_or(&self.reduced), target, &tuning.branch_bound)
        {
            let mut context = self.context.silent();
            context.plan.seed = self.finder_turns;
            context.plan.refuters = &[];
            match Finders::settle(&context, &target.problem, ticks) {
                Ok(Some(Finding::Solution(job))) => incumbents.offer(problem, target.widen(job.forced())),
                Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
                _ => {}
            }
        }
        self.finder_share *= if incumbents.least_cost() == Some(before) { 0.8 } else { 1.5 };
        self.finder_share = self.finder_share.clamp(tuning.optimiser.least_finder_share, 1.0);
        Ok(())
    }

    /// Tries for cuts once, when the root is solved, and begins again if they pay. Returns whether they do.
    fn add_cuts(&mut self) -> bool {
        let problem = self.globals.problem;
        let Some(bound) = self.bound().filter(|_| self.is_relaxed && !self.has_tried_cuts) else {
            return false;
        };
        self.has_tried_cuts = true;
        let ticks = self.open.ticks / 2;
        let globals = self.globals;
        let strengthened =
            self.processors.iter_mut().find_map(|processor| processor.strengthen(globals, ticks));
        let Some((cuts, reduced, mut root)) = strengthened else { return false };
        self.context.runtime.events.note(format_args!("{cuts} cuts raise the root's bound"));
        root.bound = bound.max(reduced.bound(problem));
        self.reduced = reduced;
        self.open.replace(vec![root]);
        self.symmetry = SymmetryUse::Unexamined;
        true
    }

    /// The heuristics' share of a turn.
    fn run_heuristics(&mut self, bound: i64, turn: u64) {
        let globals = self.globals;
        let Globals { problem, incumbents, budget, tuning } = globals;
        let reduced = &self.reduced;
        let before = incumbents.least_cost();
        let ticks = (turn as f64 * self.heuristic_share) as u64 / self.heuristics.len() as u64;
        let descent = tuning.optimiser.descent_per_entry * self.entries();
        let leader = &mut self.heuristics[0];
        if before.is_none() && !leader.find_any(globals, reduced, ticks / 4 + descent) {
            return self.open.raise(i64::MAX);
        }
        // Where the bound is tight, as it often is in a packing, a solution is all that is missing.
        if bound == reduced.bound(problem)
            && ticks > descent
            && !budget.must_stop()
            && leader.processor.enumerate_root(globals, reduced, bound, ticks / 4)
        {
            self.open.raise(bound + problem.granularity);
        }

        let Some(start) = self.open.nodes().min_by_key(|node| node.bound) else { return };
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
        self.heuristic_share *= if was_in_vain { 0.5 } else { 1.5 };
        self.heuristic_share = self.heuristic_share.clamp(tuning.optimiser.least_heuristic_share, 1.0);
    }

    /// Sweeps for the solutions up to a cost, if that looks quicker than the rival's ticks.
    fn sweep(&mut self, target: i64, rival_ticks: f64) -> Result<Swept> {
        let Globals { problem, incumbents, .. } = self.globals;
        if !Challenger::is_worth_planning(self.context, problem.matrix, true, rival_ticks) {
            return Ok(Swept::Behind);
        }
        let (options, reduced_costs) = self.reduced.within_gap(target).unzip();
        if let Some(core) = Coverage::of(problem.matrix, []).and_then(|coverage| coverage.residual(options)) {
            let gap = self.reduced.gap(target).clamp(0, u64::MAX.into()) as u64;
            let goal = Goal::Cheapest(CostLimit { reduced_costs, gap });
            let sweeper =
                match Challenger::new(self.context, &core.matrix, goal, true).take_turn(rival_ticks)? {
                    Verdict::Finished(sweeper) => sweeper,
                    Verdict::Behind => return Ok(Swept::Behind),
                    Verdict::Failed(error) => return Ok(Swept::Failed(error)),
                };
            self.context.runtime.events.note(format_args!("a sweep over (min, +) finished"));
            let costs: Vec<i64> = core.origin.iter().map(|&option| problem.costs[option as usize]).collect();
            let mut take = |options: Vec<u32>| {
                let options: Vec<u32> = core.widen(options).collect();
                let is_wanted = problem.cost(&options) <= target.min(incumbents.limit());
                incumbents.offer(problem, options);
                is_wanted
            };
            if !sweeper.into_cheapest(&costs, &mut take)? {
                return Ok(Swept::Failed(Error::stopped(StopReason::Memory)));
            }
        }
        self.open.raise(problem.round_up(target + 1));
        Ok(Swept::Finished)
    }

    /// Sweeps under a rising target, since few states are within reach of a low one.
    fn only_sweep(&mut self) -> Result<()> {
        let Globals { problem, incumbents, .. } = self.globals;
        let mut stride = self.reduced.quantile(problem.matrix.items.len());
        while let Some(bound) = self.bound() {
            if let Swept::Failed(error) = self.sweep(incumbents.limit().min(bound + stride), f64::INFINITY)? {
                return Err(error);
            }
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
        let is_due =
            ticks >= tuning.symmetry_after_turns * tuning.first_turn + tuning.symmetry_per_entry * entries;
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
                    jobs: symmetry::split(&self.instance.matrix, &group, runtime.tuning),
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

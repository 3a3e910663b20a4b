//! The attempts that run beside the branch and bound, to find a cheaper solution or to raise the lower bound.

use std::sync::Mutex;

use super::state::Optimiser;
use crate::engine::branch_bound::{Globals, Target};
use crate::engine::{CostLimit, Outcome};
use crate::error::{Error, ErrorKind, Result, StopReason};
use crate::presolve::Coverage;
use crate::solver::context::Context;
use crate::solver::driver::{Goal, Status, Sweeper};
use crate::solver::methods::finder;
use crate::sync::lock;

impl Optimiser<'_> {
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
        let has_failed = incumbents.least_cost() == before && (before.is_some() || !self.is_relaxed);
        self.heuristic_weight *= if has_failed { 0.5 } else { 1.5 };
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
}

//! What every depth-first engine keeps track of.

use super::cost_bound::CostBound;
use super::roles::{Branch, Host, Report};
use crate::job::{Job, Step};
use crate::model::matrix::Matrix;
use crate::presolve::{Residual, reduce};

/// The ticks that starting any job takes.
pub(super) const JOB_START_COST: u64 = 2000;

/// The decisions from the root of a stopped search to the node that it was about to enter.
pub(super) type Trail = Vec<Step>;

/// Counts a search's ticks, nodes and solutions, and asks the host when to stop.
pub(super) struct Meter<'a> {
    host: &'a mut dyn Host,
    pub listing: bool,
    /// The model's number for each of the engine's options.
    pub origin: &'a [u32],
    /// Scratch space, which begins with the job's `forced` options.
    solution: Vec<u32>,
    forced: usize,
    pub found: u64,
    pub nodes: u64,
    /// Ticks that are granted and not yet spent.
    budget: i64,
    /// The ticks spent so far, plus the budget.
    horizon: u64,
    /// Of the node that a stopped search has unwound to, the share that is done.
    pub share: f64,
    pub branch: Option<Branch>,
    pub cost_bound: CostBound<'a>,
}

impl<'a> Meter<'a> {
    pub fn new(host: &'a mut dyn Host, origin: &'a [u32], cost_bound: CostBound<'a>) -> Self {
        let listing = host.is_listing();
        Self {
            cost_bound: CostBound { gap: host.gap(), ..cost_bound },
            host,
            listing,
            origin,
            solution: Vec::new(),
            forced: 0,
            found: 0,
            nodes: 0,
            budget: 0,
            horizon: 0,
            share: 0.0,
            branch: None,
        }
    }

    /// The report on a job, whose search stopped at the end of `trail` if there is one.
    pub fn into_report(self, mut job: Job, trail: Option<Trail>) -> Report {
        let rest = trail.map(|trail| {
            job.steps.extend(trail.into_iter().map(|step| step.map(|option| self.origin[option as usize])));
            job
        });
        Report {
            found: self.found,
            nodes: self.nodes,
            spent: self.spent(),
            unspent: self.budget.max(0) as u64,
            rest,
            share: self.share,
            branch: self.branch,
        }
    }

    #[inline(always)]
    pub fn spend(&mut self, ticks: usize) {
        self.budget -= ticks as i64;
    }

    /// Asked before each option is tried; `true` means hand back the work.
    #[inline(always)]
    pub fn must_stop(&mut self) -> bool {
        self.budget <= 0 && self.is_refused()
    }

    #[cold]
    fn is_refused(&mut self) -> bool {
        self.cost_bound.gap = self.host.gap();
        // Under a cost bound, one step can overspend by far, and its hosts rely on the ticks that they grant.
        while self.has_cost_bound() && self.budget < 0 {
            let Some(ticks) = self.host.grant() else { return true };
            self.horizon += ticks;
            self.budget += ticks as i64;
        }
        self.budget <= 0 && self.host.grant().map(|ticks| self.set_budget(ticks)).is_none()
    }

    fn set_budget(&mut self, ticks: u64) {
        self.horizon = self.spent() + ticks;
        self.budget = ticks as i64;
    }

    /// The ticks spent so far.
    pub fn spent(&self) -> u64 {
        self.horizon.wrapping_add_signed(-self.budget)
    }

    #[inline(always)]
    pub fn has_cost_bound(&self) -> bool {
        !self.cost_bound.reduced_costs.is_empty()
    }

    #[inline(always)]
    pub fn reduced_cost(&self, option: u32) -> i128 {
        self.cost_bound.reduced_costs[self.origin[option as usize] as usize].into()
    }

    /// How many of some ascending options have reduced costs of no more than `left`. `origin` renumbers them first.
    #[inline(always)]
    pub fn within_gap(&self, left: u64, options: &[u32], origin: Option<&[u32]>) -> usize {
        match origin {
            None if self.origin.len() == self.cost_bound.reduced_costs.len() => {
                options.partition_point(|&option| self.cost_bound.reduced_costs[option as usize] <= left)
            }
            _ => options.partition_point(|&option| {
                self.reduced_cost(origin.map_or(option, |origin| origin[option as usize])) <= left.into()
            }),
        }
    }

    /// Moves the share that is done up to a node, of whose `branches` so many have `passed`.
    pub fn ascend(&mut self, passed: u32, branches: u32) {
        self.share = (f64::from(passed) + self.share) / f64::from(branches);
    }

    pub fn is_tallying(&self) -> bool {
        self.host.is_tallying()
    }

    /// Counts solutions for a host that tallies. Each option comes with the number of them that have it.
    pub fn tally(&mut self, solutions: u64, options: &mut dyn Iterator<Item = (u32, u64)>) {
        self.found += solutions;
        self.solution[..self.forced].iter().for_each(|&option| self.host.tally(option, solutions));
        options.for_each(|(option, own)| self.host.tally(self.origin[option as usize], own));
    }

    /// Counts a solution. Its options are asked for only if the host wants them.
    #[inline(always)]
    pub fn record<I: Iterator<Item = u32>>(&mut self, options: impl FnOnce() -> I) {
        self.found += 1;
        if self.listing {
            self.solution.truncate(self.forced);
            self.solution.extend(options().map(|option| self.origin[option as usize]));
            self.spend(4 * self.solution.len());
            if !self.host.solution(&self.solution) {
                self.set_budget(0);
            }
            self.cost_bound.gap = self.host.gap();
        }
    }
}

/// Runs a job by searching the residual problem that its steps leave.
pub(super) fn search_residual(
    matrix: &Matrix,
    job: Job,
    host: &mut dyn Host,
    mut cost_bound: CostBound,
    search: impl FnOnce(&Residual, &mut Meter) -> Option<Trail>,
) -> Report {
    let Some(rest) = reduce(matrix, &job.steps) else {
        return Meter::new(host, &[], cost_bound).into_report(job, None);
    };
    let forced: Vec<u32> = job.forced().collect();
    let reduced_costs = forced.iter().filter_map(|&option| cost_bound.reduced_costs.get(option as usize));
    cost_bound.used = reduced_costs.map(|&cost| i128::from(cost)).sum();
    let mut meter =
        Meter { forced: forced.len(), solution: forced, ..Meter::new(host, &rest.origin, cost_bound) };
    let trail = search(&rest, &mut meter);
    // A branch that an engine took over from another is not the job's top one.
    Report { branch: None, ..meter.into_report(job, trail) }
}

/// About the ticks that [`search_residual`] takes to start a job, with tables that are linear in the matrix.
pub(super) fn residual_start_cost(matrix: &Matrix) -> u64 {
    JOB_START_COST + 20 * matrix.entries().len() as u64
}

//! What every depth-first engine keeps track of.

use super::job::Step;
use super::purse::Purse;
use super::{Branch, Host};

/// The decisions from the root of a stopped search to the node that it was about to enter.
pub(super) type Trail = Vec<Step>;

/// An engine's account of work and solutions, and its line to the host.
pub(super) struct Meter<'a> {
    host: &'a mut dyn Host,
    pub listing: bool,
    /// The model's number for each of the engine's options.
    pub origin: &'a [u32],
    /// Scratch space, which begins with the job's `forced` options.
    pub solution: Vec<u32>,
    pub forced: usize,
    pub found: u64,
    pub nodes: u64,
    pub budget: i64,
    /// The ticks spent so far, plus the budget.
    horizon: u64,
    /// Of the node that a stopped search has unwound to, the share that is done.
    pub share: f64,
    pub branch: Option<Branch>,
    pub purse: Purse<'a>,
}

impl<'a> Meter<'a> {
    pub fn new(host: &'a mut dyn Host, purse: Purse<'a>) -> Self {
        let listing = host.is_listing();
        Self {
            purse: Purse { allowance: host.allowance(), ..purse },
            host,
            listing,
            origin: &[],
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
        self.purse.allowance = self.host.allowance();
        // One step of a priced search can overdraw by far, and its hosts rely on the ticks that they grant.
        while self.is_priced() && self.budget < 0 {
            let Some(ticks) = self.host.grant() else { return true };
            (self.horizon, self.budget) = (self.horizon + ticks, self.budget + ticks as i64);
        }
        self.budget <= 0 && self.host.grant().map(|ticks| self.set_budget(ticks)).is_none()
    }

    fn set_budget(&mut self, ticks: u64) {
        (self.horizon, self.budget) = (self.clock() + ticks, ticks as i64);
    }

    /// The ticks spent so far.
    pub fn clock(&self) -> u64 {
        self.horizon.wrapping_add_signed(-self.budget)
    }

    #[inline(always)]
    pub fn is_priced(&self) -> bool {
        !self.purse.prices.is_empty()
    }

    #[inline(always)]
    pub fn price(&self, option: u32) -> i128 {
        self.purse.prices[self.origin[option as usize] as usize].into()
    }

    /// How many of some ascending options cost no more than `left`. `origin` renumbers them first.
    #[inline(always)]
    pub fn affordable(&self, left: u64, options: &[u32], origin: Option<&[u32]>) -> usize {
        match origin {
            None if self.origin.len() == self.purse.prices.len() => {
                options.partition_point(|&option| self.purse.prices[option as usize] <= left)
            }
            _ => options.partition_point(|&option| {
                self.price(origin.map_or(option, |origin| origin[option as usize])) <= left.into()
            }),
        }
    }

    /// Moves the share that is done up to a node, of whose `branches` so many have `passed`.
    pub fn ascend(&mut self, passed: u32, branches: u32) {
        self.share = (f64::from(passed) + self.share) / f64::from(branches);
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
            self.purse.allowance = self.host.allowance();
        }
    }
}

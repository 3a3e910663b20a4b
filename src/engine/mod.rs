//! The search engines. They know nothing of names, files, geometry, clocks or threads.
//!
//! An engine starts from a plain [`Job`], works while its [`Host`] grants it *ticks*, and hands
//! back what it has not done as another job. A tick is roughly a nanosecond's work.

pub(crate) mod best;
pub(crate) mod bitset;
mod cells;
mod first;
pub(crate) mod frontier;
pub(crate) mod hunt;
pub(crate) mod job;
mod links;
mod lp;
mod meter;
pub(crate) mod parts;
mod purse;
mod ranking;
pub(crate) mod reduce;
mod sparse;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod walk;

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::model::matrix::Matrix;
use frontier::Blueprint;
use job::Job;
use meter::{Meter, Trail};
use purse::Purse;
use reduce::reduce;

/// A panic elsewhere reaches the caller when its thread is joined, so a poisoned lock is no news.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The side of a search that knows about the outside world.
pub(crate) trait Host {
    /// More ticks to spend, or `None` to make the engine hand back its work.
    fn grant(&mut self) -> Option<u64>;

    /// Whether solutions are wanted, rather than only their number.
    fn is_listing(&self) -> bool;

    /// Takes a solution, with its options in any order. `false` asks for an early call of `grant`.
    fn solution(&mut self, options: &[u32]) -> bool;

    /// In a [priced](Searcher::set_purse) search, the most that a solution's prices may add up to.
    fn allowance(&self) -> i128 {
        0
    }
}

/// A depth-first engine.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Engine {
    Bitset(bitset::Settings),
    First,
    Sparse,
    Links,
}

/// What one run of an engine did.
pub(crate) struct Report {
    /// Past 2^63, solutions are found one at a time, so a machine word outlasts any run.
    pub found: u64,
    pub nodes: u64,
    /// Ticks that were used; and that were granted and not used.
    pub spent: u64,
    pub unspent: u64,
    /// If there is a rest, a guess at the share of the job that is done, taking all branches of a
    /// node as equal. `links` makes none.
    pub share: f64,
    /// The part of the job that is not done.
    pub rest: Option<Job>,
    /// If there is a rest and `bitset` knows it, the top branch of the job.
    pub branch: Option<Branch>,
}

/// A branch on an exact item. Each solution under it has just one of the options.
pub(crate) struct Branch {
    pub options: Vec<u32>,
    /// The options that are open at its node.
    pub open: usize,
}

/// An engine, set up for one problem. Threads share it.
pub(crate) struct Searcher<'m> {
    matrix: &'m Matrix,
    engine: Engine,
    /// If the whole problem suits a bit matrix, jobs start from that and cost next to nothing.
    root: Option<(bitset::Root, Vec<u32>)>,
    /// For `first`, each item's place in the order.
    ranks: Vec<u32>,
    purse: Purse<'m>,
}

/// What one thread keeps from job to job of one [`Searcher`].
#[derive(Default)]
pub(crate) struct Scratch(bitset::Scratch);

impl Scratch {
    /// Takes over what another has learnt about which ways pay.
    pub fn learn_from(&mut self, other: &Self) {
        self.0.learn_from(&other.0);
    }
}

impl<'m> Searcher<'m> {
    /// `None` if the engine cannot search this problem.
    pub fn new(engine: Engine, matrix: &'m Matrix) -> Option<Self> {
        let root = match engine {
            Engine::Bitset(settings) if bitset::Gate::new(matrix, settings).admits_all() => {
                reduce(matrix, &[]).map(|whole| (bitset::Root::lasting(whole.matrix, settings), whole.origin))
            }
            _ => None,
        };
        let mut ranks = Vec::new();
        if matches!(engine, Engine::First)
            && let Some(whole) = reduce(matrix, &[])
        {
            let order = frontier::find_order(&whole.matrix);
            Blueprint::new(&whole.matrix, |item| order[item as usize])?;
            ranks.resize(matrix.items.len(), 0);
            whole.item_origin.iter().zip(order).for_each(|(&item, rank)| ranks[item as usize] = rank);
        }
        Some(Self { matrix, engine, root, ranks, purse: Purse::default() })
    }

    /// Makes a `bitset` or `sparse` search look only for the solutions within the host's allowance.
    pub fn set_purse(&mut self, purse: Purse<'m>) {
        debug_assert!(purse.prices.is_sorted() && purse.prices.len() == self.matrix.option_count());
        self.purse = purse;
    }

    pub fn matrix(&self) -> &'m Matrix {
        self.matrix
    }

    /// Whether the search runs on a bit matrix from its start.
    pub fn is_dense(&self) -> bool {
        self.root.is_some()
    }

    pub fn name(&self) -> &'static str {
        match self.engine {
            Engine::Bitset(_) if self.is_dense() => "bitset",
            Engine::Bitset(_) => "sparse, and bitset where few options are left",
            Engine::First => "first",
            Engine::Sparse => "sparse",
            Engine::Links => "links",
        }
    }

    /// About the ticks that it takes to start a job.
    pub fn start_cost(&self) -> u64 {
        let per_entry = match self.engine {
            Engine::First => 60,
            _ if self.is_dense() => 0,
            _ => 20,
        };
        2000 + per_entry * self.matrix.entries().len() as u64
    }

    /// Runs a plain job. Whatever the host grants, the parts of the job handed back are smaller.
    pub fn run(&self, mut job: Job, scratch: &mut Scratch, host: &mut dyn Host) -> Report {
        let residual;
        let mut meter = Meter::new(host, self.purse);
        let trail = if let Some((root, origin)) = &self.root {
            meter.origin = origin;
            root.search(&job.steps, origin, &mut scratch.0, &mut meter)
        } else if let Some(rest) = reduce(self.matrix, &job.steps) {
            residual = rest;
            meter.origin = &residual.origin;
            meter.solution = job.steps.iter().filter_map(|step| step.forced()).collect();
            meter.forced = meter.solution.len();
            meter.purse.paid = meter
                .solution
                .iter()
                .filter_map(|&option| self.purse.prices.get(option as usize))
                .map(|&price| i128::from(price))
                .sum();
            let (matrix, rank) =
                (&residual.matrix, |item: u32| self.ranks[residual.item_origin[item as usize] as usize]);
            match self.engine {
                Engine::Bitset(settings) => sparse::search(matrix, settings, &mut scratch.0, &mut meter),
                Engine::Links => links::search(matrix, &mut meter),
                // A part of a problem can, rarely, need a wider key than the whole.
                Engine::First | Engine::Sparse => {
                    match (!self.ranks.is_empty()).then(|| Blueprint::new(matrix, rank)).flatten() {
                        Some(blueprint) => first::search(matrix, &blueprint, &mut meter),
                        None => sparse::search(
                            matrix,
                            bitset::Settings { most_options: 0, ..Default::default() },
                            &mut scratch.0,
                            &mut meter,
                        ),
                    }
                }
            }
        } else {
            None
        };
        let rest = trail.map(|trail| {
            job.steps.extend(trail.into_iter().map(|step| step.map(|option| meter.origin[option as usize])));
            job
        });
        Report {
            found: meter.found,
            nodes: meter.nodes,
            spent: meter.clock(),
            unspent: meter.budget.max(0) as u64,
            share: meter.share,
            rest,
            branch: meter.branch.filter(|_| self.is_dense()),
        }
    }
}

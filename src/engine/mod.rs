//! The search engines. They know nothing of names, files, geometry, clocks or threads.
//!
//! An engine starts from a plain [`Job`], works while its [`Host`] grants it *ticks*, and hands
//! back what it has not done as another job. A tick is roughly a nanosecond's work.

pub(crate) mod bitset;
mod cells;
pub(crate) mod job;
mod links;
mod ranking;
pub(crate) mod reduce;
mod sparse;
#[cfg(test)]
mod tests;

use crate::model::matrix::Matrix;
use job::{Job, Step};
use reduce::reduce;

/// The side of a search that knows about the outside world.
pub(crate) trait Host {
    /// More ticks to spend, or `None` to make the engine hand back its work.
    fn grant(&mut self) -> Option<u64>;

    /// Whether solutions are wanted, rather than only their number.
    fn is_listing(&self) -> bool;

    /// Takes a solution, with its options in any order. `false` asks for an early call of `grant`.
    fn solution(&mut self, options: &[u32]) -> bool;
}

/// A depth-first engine.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Engine {
    Bitset(bitset::Settings),
    Links,
}

/// What one run of an engine did.
pub(crate) struct Report {
    /// Solutions are found one at a time, so a machine word outlasts any run.
    pub found: u64,
    pub nodes: u64,
    /// Ticks that were granted and not used.
    pub unspent: u64,
    /// The part of the job that is not done.
    pub rest: Option<Job>,
}

/// An engine, set up for one problem. Threads share it.
pub(crate) struct Searcher<'m> {
    matrix: &'m Matrix,
    engine: Engine,
    /// If the whole problem suits a bit matrix, jobs start from that and cost next to nothing.
    root: Option<(bitset::Root, Vec<u32>)>,
}

/// What one thread keeps from job to job.
#[derive(Default)]
pub(crate) struct Scratch(bitset::Scratch);

impl<'m> Searcher<'m> {
    pub fn new(engine: Engine, matrix: &'m Matrix) -> Self {
        let root = match engine {
            Engine::Bitset(settings) if bitset::Gate::new(matrix, settings).admits_all() => {
                reduce(matrix, &[]).map(|whole| (bitset::Root::new(&whole.matrix, settings), whole.origin))
            }
            _ => None,
        };
        Self { matrix, engine, root }
    }

    /// About the ticks that it takes to start a job.
    pub fn start_cost(&self) -> u64 {
        (if self.root.is_some() { 1 } else { 20 }) * self.matrix.entries().len() as u64
    }

    /// Runs a plain job. Whatever the host grants, the parts of the job handed back are smaller.
    pub fn run(&self, mut job: Job, scratch: &mut Scratch, host: &mut dyn Host) -> Report {
        let residual;
        let mut meter = Meter::new(host);
        let trail = if let Some((root, origin)) = &self.root {
            meter.origin = origin;
            root.search(&job.steps, origin, &mut scratch.0, &mut meter)
        } else if let Some(rest) = reduce(self.matrix, &job.steps) {
            residual = rest;
            meter.origin = &residual.origin;
            meter.solution = job.steps.iter().filter_map(|step| step.forced()).collect();
            meter.forced = meter.solution.len();
            match self.engine {
                Engine::Bitset(settings) => {
                    sparse::search(&residual.matrix, settings, &mut scratch.0, &mut meter)
                }
                Engine::Links => links::search(&residual.matrix, &mut meter),
            }
        } else {
            None
        };
        let rest = trail.map(|trail| {
            job.steps.extend(trail.into_iter().map(|step| step.map(|option| meter.origin[option as usize])));
            job
        });
        Report { found: meter.found, nodes: meter.nodes, unspent: meter.budget.max(0) as u64, rest }
    }
}

/// The decisions from the root of a stopped search to the node that it was about to enter.
type Trail = Vec<Step>;

/// An engine's account of work and solutions, and its line to the host.
struct Meter<'a> {
    host: &'a mut dyn Host,
    listing: bool,
    /// The model's number for each of the engine's options.
    origin: &'a [u32],
    /// Scratch space, which begins with the job's `forced` options.
    solution: Vec<u32>,
    forced: usize,
    found: u64,
    nodes: u64,
    budget: i64,
}

impl<'a> Meter<'a> {
    fn new(host: &'a mut dyn Host) -> Self {
        let listing = host.is_listing();
        Self { host, listing, origin: &[], solution: Vec::new(), forced: 0, found: 0, nodes: 0, budget: 0 }
    }

    #[inline(always)]
    fn spend(&mut self, ticks: usize) {
        self.budget -= ticks as i64;
    }

    /// Asked before each option is tried; `true` means hand back the work.
    #[inline(always)]
    fn must_stop(&mut self) -> bool {
        self.budget <= 0 && self.is_refused()
    }

    #[cold]
    fn is_refused(&mut self) -> bool {
        self.host.grant().map(|ticks| self.budget = ticks as i64).is_none()
    }

    /// Counts a solution. Its options are asked for only if the host wants them.
    #[inline(always)]
    fn record<I: Iterator<Item = u32>>(&mut self, options: impl FnOnce() -> I) {
        self.found += 1;
        if self.listing {
            self.solution.truncate(self.forced);
            self.solution.extend(options().map(|option| self.origin[option as usize]));
            self.spend(4 * self.solution.len());
            if !self.host.solution(&self.solution) {
                self.budget = 0;
            }
        }
    }
}

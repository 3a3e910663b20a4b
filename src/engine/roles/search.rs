//! The role of searching depth first.
//!
//! A search starts from a plain [`Job`], works while its [`Host`] grants it ticks, and hands back what it
//! has not done as another job.

use std::any::Any;

use crate::job::Job;
use crate::model::matrix::Matrix;
use crate::tuning::Tuning;

#[derive(Clone, Copy)]
pub(crate) struct SearchSetup<'m> {
    pub matrix: &'m Matrix,
    pub tuning: &'static Tuning,
    /// The memory that each thread may use for caches.
    pub cache_bytes: usize,
}

/// An engine, set up for one matrix. Threads share it.
pub(crate) trait Search: Sync {
    /// Its method, in words for the user.
    fn description(&self) -> &'static str;

    /// About the ticks that it takes to start a job.
    fn start_cost(&self) -> u64;

    /// Runs a plain job. Whatever the host grants, the parts of the job handed back are smaller.
    fn run(&self, job: Job, scratch: &mut Scratch, host: &mut dyn Host) -> Report;

    /// Whether jobs start from tables that are ready, at next to no cost, and report their [`Branch`].
    fn is_dense(&self) -> bool {
        false
    }

    /// Makes a thread decide as the one with `teacher` has learnt to, with no experiments of its own.
    fn imitate(&self, _scratch: &mut Scratch, _teacher: &Scratch) {}
}

/// The side of a search that knows about the outside world.
pub(crate) trait Host {
    /// More ticks to spend, or `None` to make the engine hand back its work.
    fn grant(&mut self) -> Option<u64>;

    /// Whether solutions are wanted, rather than only their number.
    fn is_listing(&self) -> bool;

    /// Takes a solution, with its options in any order. `false` asks for an early call of `grant`.
    fn solution(&mut self, options: &[u32]) -> bool;

    /// Whether a listing needs only how many solutions have each option. A search may then [`tally`](Self::tally) some.
    fn is_tallying(&self) -> bool {
        false
    }

    /// Records that so many more solutions have an option. Those solutions are not passed to the host.
    fn tally(&mut self, _option: u32, _solutions: u64) {}

    /// In a search with a cost bound, the most that a solution's reduced costs may add up to.
    fn gap(&self) -> i128 {
        0
    }
}

/// What one run of a search did.
pub(crate) struct Report {
    /// Past 2^63, solutions are found one at a time, so a machine word outlasts any run.
    pub found: u64,
    pub nodes: u64,
    /// Ticks that were used.
    pub spent: u64,
    /// Ticks that were granted and not used.
    pub unspent: u64,
    /// The part of the job that is not done.
    pub rest: Option<Job>,
    /// If there is a rest, a guess at the share of the job that is done, taking all branches of a
    /// node as equal. It is 0 from an engine that makes no guess.
    pub share: f64,
    /// If there is a rest and the search is dense, the top branch of the job, where that is on an exact item.
    pub branch: Option<Branch>,
}

/// A branch on an exact item. Each solution under it has just one of the options.
pub(crate) struct Branch {
    pub options: Vec<u32>,
    /// The number of options that are open at its node.
    pub open: usize,
}

/// What one thread keeps from job to job of one search. Only the engine knows its type.
#[derive(Default)]
pub(crate) struct Scratch(Option<Box<dyn Any + Send>>);

impl Scratch {
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.as_ref()?.downcast_ref()
    }

    pub fn get_or_default<T: Any + Default + Send>(&mut self) -> &mut T {
        let own = self.0.get_or_insert_with(|| Box::new(T::default()));
        own.downcast_mut().expect("a scratch serves one engine")
    }
}

//! An adapter's own search for one solution. It knows the problem's structure, and so can do without the model.

use std::sync::Arc;

use crate::engine::{Budget, Finder, Outcome, in_steps};
use crate::job::{Job, Step};
use crate::tuning::Tuning;

pub(crate) trait OwnSearch: Send {
    /// Its method, in words for the user.
    fn description(&self) -> &'static str;

    /// Does a little work, and adds the ticks for that.
    fn step(&mut self, ticks: &mut u64) -> Option<Settled>;
}

pub(crate) enum Settled {
    /// Options of the model.
    Solution(Vec<u32>),
    NoSolution,
}

/// It takes a seed.
pub(crate) type NewOwnSearch = Arc<dyn Fn(u64) -> Box<dyn OwnSearch> + Send + Sync>;

pub(crate) struct OwnFinder {
    pub search: Box<dyn OwnSearch>,
    pub tuning: &'static Tuning,
}

impl Finder for OwnFinder {
    fn advance(&mut self, ticks: u64, budget: &dyn Budget) -> Option<Outcome> {
        in_steps(ticks, budget, self.tuning, |spent| {
            Some(match self.search.step(spent)? {
                Settled::Solution(options) => Outcome::Found(Job {
                    steps: options.into_iter().map(Step::Fork).collect(),
                    ..Job::default()
                }),
                Settled::NoSolution => Outcome::NoSolution(None),
            })
        })
    }
}

//! Dancing cells: sparse sets in place of linked lists, in memory linear in the problem.

mod brancher;
mod cells;
mod probe;
mod restarts;
mod rule;
mod search;
mod siblings;
mod sums;
mod tournament;

pub(crate) use probe::{Probe, ProbeNode};
pub(super) use restarts::{Restarts, luby};
pub use rule::{Branching, Candidate, Rule};
pub(super) use search::{Subsolver, Variant, search};

use self::brancher::Brancher;
use super::meter::{residual_start_cost, search_residual};
use super::roles::{Engine, FinderKind, Host, NewSearch, Report, Scratch, Search, SearchSetup};
use crate::job::Job;

pub(super) struct Sparse;

impl Engine for Sparse {
    fn name(&self) -> &'static str {
        "sparse"
    }

    fn search(&self) -> Option<NewSearch> {
        Some(|setup| Ok(Box::new(SparseSearch { setup, rule: None })))
    }

    fn finder(&self) -> Option<&'static FinderKind> {
        Some(&FinderKind {
            name: "restarts",
            start_per_entry: 10,
            copies: 4,
            needs_presolve: true,
            weight: |matrix, tuning| {
                (tuning.restarts.few_clashes / matrix.mean_clashes()).clamp(tuning.restarts.least_weight, 1.0)
            },
            new: |setup| Box::new(Restarts::new(setup.problem, setup.seed, setup.tuning)),
        })
    }
}

/// A search by a branching rule. The first `model_items` items have the model's numbers, and only they are shown to a caller's rule.
pub(crate) fn search_by_rule<'m>(
    setup: SearchSetup<'m>,
    rule: &'m Rule,
    model_items: usize,
) -> Box<dyn Search + 'm> {
    Box::new(SparseSearch { setup, rule: Some((rule, model_items)) })
}

struct SparseSearch<'m> {
    setup: SearchSetup<'m>,
    rule: Option<(&'m Rule, usize)>,
}

impl Search for SparseSearch<'_> {
    fn description(&self) -> &'static str {
        "sparse"
    }

    fn start_cost(&self) -> u64 {
        residual_start_cost(self.setup.matrix)
    }

    fn run(&self, job: Job, scratch: &mut Scratch, host: &mut dyn Host) -> Report {
        let SearchSetup { matrix, tuning, .. } = self.setup;
        search_residual(matrix, job, host, Default::default(), |rest, meter| {
            let variant = self.rule.map_or(Variant::Plain, |(rule, model_items)| {
                Variant::ByRule(Brancher::new(rule, scratch.get_or_default(), rest, model_items))
            });
            search(&rest.matrix, variant, meter, &tuning.sparse)
        })
    }
}

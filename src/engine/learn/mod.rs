//! Conflict-driven clause learning, with items propagated as they are and not as pairs of clauses.

mod analysis;
mod clauses;
mod constraints;
mod literal;
mod order;
mod propagation;
mod search;
mod trail;

use super::roles::{Engine, FinderKind};

pub(super) struct Learn;

impl Engine for Learn {
    fn name(&self) -> &'static str {
        "learn"
    }

    fn finder(&self) -> Option<&'static FinderKind> {
        Some(&FinderKind {
            name: "clause learning",
            start_per_entry: 60,
            copies: 4,
            needs_presolve: true,
            weight: |matrix, tuning| {
                let tuning = &tuning.learning;
                (tuning.weight * tuning.few_clashes / matrix.mean_clashes())
                    .clamp(tuning.least_weight, tuning.weight)
            },
            new: |setup| Box::new(search::Learner::new(setup)),
        })
    }
}

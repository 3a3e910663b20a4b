//! Methods that prove in polynomial time that there is no solution, where a search would never end.

mod congruences;
mod matching;
mod relaxation;

use super::roles::FinderKind;

pub(super) const MATCHING: FinderKind = FinderKind {
    name: "matching",
    start_per_entry: 0,
    copies: 1,
    needs_presolve: false,
    weight: |_, tuning| tuning.refutation.matching_weight,
    new: |setup| Box::new(matching::Matching::new(setup.problem)),
};

pub(super) const CONGRUENCES: FinderKind = FinderKind {
    name: "congruences",
    start_per_entry: 0,
    copies: 1,
    needs_presolve: false,
    weight: |_, tuning| tuning.refutation.congruence_weight,
    new: |setup| Box::new(congruences::Congruences::new(setup.problem, setup.tuning)),
};

pub(super) const RELAXATION: FinderKind = FinderKind {
    name: "relaxation",
    start_per_entry: 20,
    copies: 4,
    needs_presolve: false,
    weight: |matrix, tuning| {
        let tuning = &tuning.refutation;
        tuning.relaxation_weight * (tuning.many_entries / matrix.entries().len() as f64).clamp(0.2, 1.0)
    },
    new: |setup| Box::new(relaxation::Relaxation::new(setup)),
};

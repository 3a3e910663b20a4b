//! Local search: two finders that keep a set of options which fit together, and change a few at a time. Neither proves anything.

mod repair;
mod selection;
mod weighting;

use super::roles::{Engine, FinderKind};

pub(super) struct Repair;

impl Engine for Repair {
    fn name(&self) -> &'static str {
        "repair"
    }

    fn finder(&self) -> Option<&'static FinderKind> {
        Some(&FinderKind {
            name: "window repair",
            start_per_entry: 4,
            copies: 1,
            needs_presolve: true,
            // A problem that a few windows would hold is better left to the searches.
            weight: |matrix, tuning| {
                let windows = matrix.items.len() as f64 / tuning.repair.largest_window as f64;
                (windows / 2.0).powi(2).min(tuning.repair.most_weight)
            },
            new: |setup| Box::new(repair::WindowRepair::new(setup)),
        })
    }
}

pub(super) struct Local;

impl Engine for Local {
    fn name(&self) -> &'static str {
        "local"
    }

    fn finder(&self) -> Option<&'static FinderKind> {
        Some(&FinderKind {
            name: "local search",
            start_per_entry: 4,
            copies: 1,
            needs_presolve: true,
            weight: |matrix, tuning| {
                let optional =
                    matrix.entries().iter().filter(|entry| matrix.items[entry.item()].need() == 0).count();
                let is_loose = optional as f64 > tuning.local.loose_share * matrix.entries().len() as f64;
                if is_loose { tuning.local.loose_weight } else { tuning.local.weight }
            },
            new: |setup| Box::new(weighting::WeightedSearch::new(setup)),
        })
    }
}

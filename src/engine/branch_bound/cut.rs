//! Cuts: rows that every solution obeys, and that are not items.

use smallvec::SmallVec;

use crate::model::matrix::{Matrix, NO_TOP};

/// The weights of the chosen options add up to a number within bounds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    /// Options, ascending, each with its weight.
    pub terms: Vec<(u32, u32)>,
    pub bounds: (u32, u32),
}

impl Cut {
    /// At most so many of some options are chosen.
    pub fn at_most(mut options: Vec<u32>, most: u32) -> Self {
        options.sort_unstable();
        Self { terms: options.into_iter().map(|option| (option, 1)).collect(), bounds: (0, most) }
    }

    /// By how much these values of the options break it, in multiples of its largest weight, and their distance from it.
    pub fn excess(&self, values: &[f64]) -> (f64, f64) {
        let weights = || self.terms.iter().map(|term| f64::from(term.1));
        let sum: f64 = self.terms.iter().map(|term| values[term.0 as usize] * f64::from(term.1)).sum();
        let excess = (f64::from(self.bounds.0) - sum).max(sum - f64::from(self.bounds.1));
        (
            excess / weights().fold(1.0, f64::max),
            excess / weights().map(|weight| weight * weight).sum::<f64>().sqrt(),
        )
    }
}

/// Cuts as rows that follow the items'.
pub(super) struct Cuts {
    bounds: Vec<(u32, u32)>,
    first_row: u32,
    /// By option, each with its weight.
    rows: Vec<SmallVec<[(u32, u32); 2]>>,
}

impl Cuts {
    pub fn new(matrix: &Matrix, cuts: &[Cut]) -> Self {
        let (mut rows, first_row) = (vec![SmallVec::new(); matrix.option_count()], matrix.items.len() as u32);
        for (row, cut) in (first_row..).zip(cuts) {
            cut.terms.iter().for_each(|&(option, weight)| rows[option as usize].push((row, weight)));
        }
        Self { bounds: cuts.iter().map(|cut| cut.bounds).collect(), first_row, rows }
    }

    pub fn rows_of(&self, option: u32) -> &[(u32, u32)] {
        &self.rows[option as usize]
    }

    /// What some chosen options leave of the bounds.
    pub fn bounds_after(&self, chosen: &[u32]) -> Vec<(u32, u32)> {
        let mut bounds = self.bounds.clone();
        for &(row, weight) in chosen.iter().flat_map(|&option| self.rows_of(option)) {
            let (lo, hi) = &mut bounds[(row - self.first_row) as usize];
            (*lo, *hi) =
                (lo.saturating_sub(weight), if *hi == NO_TOP { NO_TOP } else { hi.saturating_sub(weight) });
        }
        bounds
    }
}

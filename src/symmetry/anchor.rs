//! Symmetry in a sweep, by an *anchor*: an exact item that some symmetries fix.
//!
//! Every solution has one of the anchor's options, and the options of one orbit are in equally many solutions. So the
//! sweep keeps the earliest of each orbit, weighted by the orbit's size. Once it has passed them all, the states that have
//! not covered the anchor are dead.

use super::group::Group;
use super::recast::Recast;
use crate::model::matrix::{Columns, Entry, Item, Matrix};
use crate::presolve::{beginnings, reduce};

pub(crate) struct Anchor {
    pub item: u32,
    /// A weight is copies of an option, times this.
    pub factor: u32,
    /// For each option of the item.
    pub copies: Vec<u32>,
}

impl Anchor {
    /// The best among the [spread](crate::presolve::spread_items) items. Any other is soon forgotten, and gains nothing.
    pub(super) fn find(matrix: &Matrix, ranks: &[u32], group: &Group, is_spread: &[bool]) -> Option<Self> {
        let columns = Columns::new(matrix);
        let begins = beginnings(matrix, ranks);
        let candidate = |item: usize| {
            let column = columns.of(item);
            let fixes = |&element: &u32| {
                column.iter().all(|&option| column.binary_search(&group.apply(element, option)).is_ok())
            };
            let stabiliser = Vec::from_iter(group.elements().filter(fixes));
            let moves = |&element: &u32| column.iter().any(|&option| group.apply(element, option) != option);
            stabiliser.iter().any(moves).then_some((stabiliser, item))
        };
        let exact =
            (0..matrix.items.len()).filter(|&item| matrix.items[item] == Item::EXACT && is_spread[item]);
        let (stabiliser, item) = exact.filter_map(candidate).max_by_key(|(stabiliser, item)| {
            (stabiliser.len(), std::cmp::Reverse(columns.of(*item).len()))
        })?;

        let weight = |&option: &u32| {
            let mut orbit = Vec::from_iter(stabiliser.iter().map(|&element| group.apply(element, option)));
            orbit.sort_unstable();
            orbit.dedup();
            let earliest = orbit.iter().min_by_key(|&&image| begins[image as usize]);
            if earliest == Some(&option) { orbit.len() as u32 } else { 0 }
        };
        let weights = Vec::from_iter(columns.of(item).iter().map(weight));
        let divides_all = |factor: &u32| weights.iter().all(|weight| weight % factor == 0);
        let factor = (1..=stabiliser.len() as u32).rfind(divides_all)?;
        let copies = weights.iter().map(|weight| weight / factor).collect();
        Some(Self { item: item as u32, factor, copies })
    }

    /// For each option of the problem that [`Self::recast`] makes, the one that it is a copy of.
    pub fn origin(&self, matrix: &Matrix) -> Option<Vec<u32>> {
        let (weighted, origin) = self.weighted(matrix)?;
        Some(reduce(&weighted, &[])?.origin.iter().map(|&option| origin[option as usize]).collect())
    }

    /// The matrix with so many copies of each option, and their origins.
    fn weighted(&self, matrix: &Matrix) -> Option<(Matrix, Vec<u32>)> {
        let (mut weighted, mut origin) = (Matrix::new(matrix.items.clone()), Vec::new());
        let mut weights = self.copies.iter();
        for (number, option) in (0..).zip(matrix.options()) {
            for _ in 0..if self.is_in(option) { *weights.next()? } else { 1 } {
                weighted.push(option.iter().copied());
                origin.push(number);
            }
        }
        Some((weighted, origin))
    }

    fn is_in(&self, option: &[Entry]) -> bool {
        option.iter().any(|entry| entry.item == self.item)
    }

    /// `None` if it does not fit the matrix, or plainly leaves no solution.
    pub(super) fn recast(&self, matrix: &Matrix, ranks: &[u32]) -> Option<Recast> {
        let begins = beginnings(matrix, ranks);
        let (weighted, origin) = self.weighted(matrix)?;
        let anchored = origin.iter().filter(|&&option| self.is_in(matrix.option(option)));
        let last = anchored.map(|&option| begins[option as usize]).max().unwrap_or(0);
        let rest = reduce(&weighted, &[])?;
        let rank = |&item: &u32| {
            let own = 2 * ranks[item as usize];
            if item == self.item { own.min(2 * last + 1) } else { own }
        };
        Some(Recast {
            ranks: rest.item_origin.iter().map(rank).collect(),
            matrix: rest.matrix,
            factor: self.factor,
            halves: None,
        })
    }
}

//! An order of the items is either a list of them, or a *rank* for each.

use std::ops::Range;

use crate::model::matrix::{Entry, Item, Matrix};

/// Each item's place in a list of them all.
pub(super) fn ranks_of(order: &[u32]) -> Vec<u32> {
    let mut ranks = vec![0; order.len()];
    (0..).zip(order).for_each(|(rank, &item)| ranks[item as usize] = rank);
    ranks
}

/// For each option, the rank at which a sweep decides it.
pub(crate) fn beginnings(matrix: &Matrix, ranks: &[u32]) -> Vec<u32> {
    // Exact items come before all others.
    let place = |(item, &rank): (&Item, &u32)| u64::from(*item != Item::EXACT) << 32 | u64::from(rank);
    let places = Vec::from_iter(matrix.items.iter().zip(ranks).map(place));
    let begin = |option: &[Entry]| option.iter().map(|entry| places[entry.item()]).min().unwrap_or(0) as u32;
    matrix.options().map(begin).collect()
}

/// For each item, the ranks over which its options begin.
pub(super) fn spans(matrix: &Matrix, ranks: &[u32]) -> Vec<Range<u32>> {
    let mut spans = vec![Range { start: u32::MAX, end: 0 }; matrix.items.len()];
    for (option, begin) in matrix.options().zip(beginnings(matrix, ranks)) {
        for entry in option {
            let span = &mut spans[entry.item()];
            *span = span.start.min(begin)..span.end.max(begin + 1);
        }
    }
    spans
}

/// For each item, whether its options begin all along the order and before it, as those of a piece do.
pub(crate) fn spread_items(matrix: &Matrix, ranks: &[u32]) -> Vec<bool> {
    let spans = spans(matrix, ranks);
    let length = spans.iter().map(|span| span.end).max().unwrap_or(0) as usize;
    let is_spread = |(item, span): (usize, &Range<u32>)| {
        2 * span.len() > length && (matrix.items[item] != Item::EXACT || span.end <= ranks[item])
    };
    spans.iter().enumerate().map(is_spread).collect()
}

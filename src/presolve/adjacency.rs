//! The graph in which two items are adjacent if an option has both.

use crate::model::matrix::{Entry, Matrix};

/// For each item, those adjacent to it, ascending. Entries that `matters` rejects are left out.
pub(super) fn adjacency(matrix: &Matrix, matters: impl Fn(Entry) -> bool) -> Vec<Vec<u32>> {
    let mut edges = vec![Vec::new(); matrix.items.len()];
    for option in matrix.options() {
        let items = || option.iter().filter(|&&entry| matters(entry)).map(|entry| entry.item);
        items().for_each(|item| edges[item as usize].extend(items().filter(|&other| other != item)));
    }
    for neighbours in &mut edges {
        neighbours.sort_unstable();
        neighbours.dedup();
    }
    edges
}

/// The pairs of entries that making the graph looks at.
pub(super) fn pairs(matrix: &Matrix) -> u64 {
    matrix.options().map(|option| option.len().pow(2) as u64).sum()
}

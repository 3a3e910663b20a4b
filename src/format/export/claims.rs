//! Which options can share a secondary item.

use crate::model::matrix::{Columns, Matrix, NO_COLOUR};

/// An item's choosable options, in groups that can share it: one for each colour, and one for each
/// option that has none.
pub(super) fn claims(matrix: &Matrix, columns: &Columns, item: usize) -> Vec<Vec<u32>> {
    let choosable = columns.marked(matrix, item).filter(|&(option, _)| matrix.is_choosable(option));
    let mut marked = Vec::from_iter(choosable.map(|(option, colour)| (colour, option)));
    marked.sort_unstable();
    let groups = marked.chunk_by(|a, b| a.0 == b.0 && a.0 != NO_COLOUR);
    groups.map(|group| group.iter().map(|claim| claim.1).collect()).collect()
}

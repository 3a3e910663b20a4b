//! The terms of Burnside's lemma: the classes number the mean of the solutions that each element fixes.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;

use crate::model::matrix::{Entry, Matrix};

/// A problem with one solution for each of `matrix`'s that a symmetry carries onto itself. Its
/// options are whole orbits, so one may cover an item several times.
pub(crate) fn fixed_by(matrix: &Matrix, images: &[u32]) -> Matrix {
    let mut folded = Matrix::new(matrix.items.clone());
    let mut seen = FixedBitSet::with_capacity(matrix.option_count());
    let mut entries = Vec::new();
    for first in 0..matrix.option_count() as u32 {
        entries.clear();
        let mut option = first;
        while !seen.put(option as usize) {
            entries.extend_from_slice(matrix.option(option));
            option = images[option as usize];
        }
        if !entries.is_empty() && matrix.join(&mut entries) {
            folded.push(entries.iter().copied());
        }
    }
    without_twins(&folded)
}

/// Drops each item that says the same as an earlier one, as a cell and its image now do.
fn without_twins(matrix: &Matrix) -> Matrix {
    let mut columns = vec![Vec::new(); matrix.items.len()];
    for (option, entries) in (0u32..).zip(matrix.options()) {
        entries.iter().for_each(|entry| columns[entry.item()].push((option, entry.mark)));
    }
    let (mut firsts, mut slim) = (HashMap::default(), Matrix::default());
    let renumber = |(&item, column)| {
        firsts.insert((item, column), ()).is_none().then(|| {
            slim.items.push(item);
            slim.items.len() as u32 - 1
        })
    };
    let numbers: Vec<Option<u32>> = matrix.items.iter().zip(&columns).map(renumber).collect();
    for option in matrix.options() {
        slim.push(option.iter().filter_map(|entry| Some(Entry { item: numbers[entry.item()]?, ..*entry })));
    }
    slim
}

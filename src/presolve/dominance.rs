//! Options that a solution can do without, since another does the same and takes up no more.

use fixedbitset::FixedBitSet;

use crate::model::matrix::{Entry, Item, Matrix};
use crate::tuning;

/// The options of a residual problem that are worth choosing, ascending. If there is a solution, one is kept.
///
/// An option is *dominated* by one that has the same needed items, and only some of its other
/// entries. One of the needed items must be exact, so that no solution has both.
pub(super) fn undominated(matrix: &Matrix, tuning: &tuning::Presolve) -> Vec<u32> {
    let is_needed = |entry: &&Entry| matrix.items[entry.item()].need() > 0;
    let needed = |option: u32| matrix.option(option).iter().filter(is_needed);
    let mut kept = Vec::new();
    let mut comparable = Vec::new();
    for option in 0..matrix.option_count() as u32 {
        if needed(option).any(|entry| matrix.items[entry.item()] == Item::EXACT) {
            let hash = needed(option).fold(0u64, |sum, entry| sum.wrapping_add(entry.scrambled()));
            comparable.push((hash, matrix.option(option).len(), option));
        } else if needed(option).next().is_some() {
            kept.push(option);
        }
    }
    crate::sort::by(&mut comparable, Ord::cmp);
    let mut marks = vec![None; matrix.items.len()];
    for alike in comparable.chunk_by(|a, b| a.0 == b.0) {
        if let [(.., option)] = alike {
            kept.push(*option);
            continue;
        }
        let first = kept.len();
        for &(.., option) in alike {
            let entries = matrix.option(option);
            entries.iter().for_each(|entry| marks[entry.item()] = Some(entry.mark));
            let dominates = |&rival: &u32| {
                matrix.option(rival).iter().all(|entry| marks[entry.item()] == Some(entry.mark))
                    && needed(rival).count() == needed(option).count()
            };
            if !kept[first..].iter().take(tuning.most_rivals).any(dominates) {
                kept.push(option);
            }
            entries.iter().for_each(|entry| marks[entry.item()] = None);
        }
    }
    let kept: FixedBitSet = kept.into_iter().map(|option| option as usize).collect();
    kept.ones().map(|option| option as u32).collect()
}

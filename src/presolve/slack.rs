//! Implied slack. Where the needed items take up nearly all optional ones, as pieces do the cells of a box with a
//! little room, a search gains by knowing how few may stay uncovered.

use crate::model::matrix::{Entry, Item, Matrix};
use crate::tuning;

/// Shares are whole numbers of this fraction of an item.
const SCALE: u128 = 1 << 32;

/// The optional items, and the most of them that can stay uncovered; `None` if that is too many.
pub(crate) fn slack(matrix: &Matrix, tuning: &tuning::Presolve) -> Option<(Vec<u32>, u32)> {
    let mut is_optional = Vec::from_iter(matrix.items.iter().map(|item| item.bounds() == (0, 1)));
    matrix.entries().iter().for_each(|&entry| is_optional[entry.item()] &= !matrix.is_coloured(entry));
    let optional = Vec::from_iter((0..is_optional.len() as u32).filter(|&item| is_optional[item as usize]));
    optional.first()?;

    // Each option's optional items are shared out over its needed ones, and each of those is sure of its least share.
    let mut shares = vec![u128::MAX; is_optional.len()];
    for option in matrix.options() {
        let needed = || option.iter().filter(|entry| matrix.items[entry.item()].need() > 0);
        let taken = option.iter().filter(|entry| is_optional[entry.item()]).count() as u128;
        let share = taken * SCALE / needed().map(|entry| u128::from(entry.mark)).sum::<u128>().max(1);
        needed().for_each(|entry| shares[entry.item()] = shares[entry.item()].min(share));
    }
    let taken: u128 =
        matrix.items.iter().zip(shares).map(|(item, share)| u128::from(item.need()) * share).sum();
    let slack = (optional.len() as u128).saturating_sub(taken.div_ceil(SCALE)) as u32;
    (f64::from(slack) <= tuning.most_slack_share * optional.len() as f64).then_some((optional, slack))
}

/// The same problem with its optional items made exact, an option that covers each alone, and an item that counts
/// those. They come after its own options, and each solution has just one way to add them. `None` if too many may stay uncovered.
/// The matrix must be a residual one.
pub(crate) fn with_slack(matrix: &Matrix, tuning: &tuning::Presolve) -> Option<Matrix> {
    let (optional, slack) = slack(matrix, tuning)?;
    let mut exact = matrix.clone();
    optional.iter().for_each(|&item| exact.items[item as usize] = Item::EXACT);
    exact.mend_marks();
    if slack > 0 {
        let counter = exact.items.len() as u32;
        exact.items.push(Item::Primary { lo: 0, hi: slack });
        optional.iter().for_each(|&item| exact.push([item, counter].map(Entry::once)));
    }
    Some(exact)
}

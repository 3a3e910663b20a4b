//! The checker for packings of bricks. It shares nothing with the searches.

use super::problem::{Boxes, Packing};
use crate::error::quoted;
use crate::geometry::Brick;
use crate::model::Violation;

/// The named bricks as a packing, if they are one. The board's corner must be the origin.
pub(in crate::tiling) fn check(boxes: &Boxes, pieces: &[(&str, Brick)]) -> Result<Packing, Violation> {
    let kinds: foldhash::HashMap<&str, usize> =
        boxes.stocks.iter().map(|stock| &*stock.name).zip(0..).collect();
    let fault = |name: &str, cause: &str| Violation(format!("piece {} {cause}", quoted(name)));
    let (mut packing, mut copies) = (Packing::new(), vec![0; boxes.stocks.len()]);
    for &(name, brick) in pieces {
        let kind = *kinds.get(name).ok_or_else(|| fault(name, "is not in the puzzle"))?;
        if !boxes.board.contains(brick) {
            return Err(fault(name, &format!("at {} reaches off the board", boxes.lattice.show(brick.at))));
        } else if !boxes.stocks[kind].shapes.contains(&brick.size) {
            return Err(fault(name, "has the wrong shape, or is turned in a way that it may not be"));
        }
        copies[kind] += 1;
        packing.push((kind, brick));
    }

    if let Some([one, other]) = overlap(packing.iter().collect()) {
        let [own, at] = [one.1, other.1].map(|brick| boxes.lattice.show(brick.at));
        let cause = format!("at {own} overlaps {} at {at}", quoted(&boxes.stocks[other.0].name));
        return Err(fault(&boxes.stocks[one.0].name, &cause));
    }
    if let Some((stock, copies)) =
        boxes.stocks.iter().zip(copies).find(|(stock, copies)| !(stock.lo..=stock.hi).contains(copies))
    {
        return Err(fault(&stock.name, &format!("is used {copies} times, which its count does not allow")));
    }
    match boxes.board.volume() - packing.iter().map(|copy| copy.1.volume()).sum::<u128>() {
        empty if empty > 0 && !boxes.gaps => Err(Violation(format!("{empty} cells are not covered"))),
        _ => Ok(packing),
    }
}

type Copy = (usize, Brick);

/// Two copies that overlap. A plane through the middle leaves two smaller sets to check, and a copy that it cuts is in both.
fn overlap(copies: Vec<&Copy>) -> Option<[Copy; 2]> {
    let mut sets = vec![copies];
    while let Some(set) = sets.pop() {
        let halves = |axis: usize| {
            let middle = set.iter().map(|copy| copy.1.span(axis).iter().sum::<i64>()).sum::<i64>()
                / (2 * set.len() as i64);
            [|span: [i64; 2], at| span[0] < at, |span: [i64; 2], at| span[1] > at].map(
                |is_in: fn([i64; 2], i64) -> bool| {
                    Vec::from_iter(set.iter().copied().filter(|copy| is_in(copy.1.span(axis), middle)))
                },
            )
        };
        let larger = |halves: &[Vec<&Copy>; 2]| halves[0].len().max(halves[1].len());
        match (set.len() > 8).then(|| (0..3).map(halves).min_by_key(larger)).flatten() {
            Some(halves) if 8 * larger(&halves) < 7 * set.len() => sets.extend(halves),
            _ => {
                let mut pairs = set
                    .iter()
                    .enumerate()
                    .flat_map(|(index, &one)| set[..index].iter().map(move |&other| [*one, *other]));
                if let Some(pair) = pairs.find(|[one, other]| one.1.overlaps(other.1)) {
                    return Some(pair);
                }
            }
        }
    }
    None
}

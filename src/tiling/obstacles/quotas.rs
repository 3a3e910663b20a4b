//! Groups and totals that cannot be met.

use crate::tiling::area::{self, Stock};
use crate::tiling::layout::Layout;
use crate::tiling::reason::Reason;

pub(super) fn argument(layout: &Layout, stocks: &[Stock]) -> Option<Reason> {
    let argument = groups(layout, stocks).or_else(|| lines(layout)).or_else(|| sums(layout, stocks))?;
    Some(Reason::Quota { argument })
}

fn groups(layout: &Layout, stocks: &[Stock]) -> Option<String> {
    let index = layout.groups.iter().position(|group| {
        let sum = |end: fn(&Stock) -> u64| group.kinds.iter().map(|&kind| end(&stocks[kind])).sum::<u64>();
        let is_out_of_reach =
            |(lo, hi): (u32, u32)| sum(|own| own.hi) < lo.into() || sum(|own| own.lo) > hi.into();
        layout.remaining_of(group).is_none_or(is_out_of_reach)
    })?;
    Some(format!("no allowed numbers of its pieces add up to the count of group {}", index + 1))
}

fn lines(layout: &Layout) -> Option<String> {
    let line = layout.totals.lines.iter().find(|line| line.gaps().is_none())?;
    let (cells, verb) =
        if line.total > line.cells { (line.cells, "can") } else { (line.cells - line.optional, "must") };
    let offer =
        if layout.most_gaps() == 0 && verb == "must" { "; `gaps = true` lets cells stay empty" } else { "" };
    Some(format!(
        "{} has the total {}, but {cells} of its cells {verb} be covered{offer}",
        line.name(),
        line.total
    ))
}

/// The lines must each be possible.
fn sums(layout: &Layout, stocks: &[Stock]) -> Option<String> {
    let sum = |totals: &Option<Vec<Option<u32>>>| totals.as_ref()?.iter().copied().sum::<Option<u32>>();
    let [columns, rows] = layout.puzzle.totals.each_ref().map(sum);
    if let Some((rows, columns)) = rows.zip(columns).filter(|sums| sums.0 != sums.1) {
        return Some(format!(
            "the totals of the rows add up to {rows}, but those of the columns to {columns}"
        ));
    }
    let sum = rows.or(columns).filter(|_| !layout.puzzle.overlap)?;
    let placed: usize = layout.placed.iter().map(|copy| copy.1.len()).sum();
    (!area::covers(&stocks[..layout.kinds.len()], sum as usize - placed))
        .then(|| format!("the totals add up to {sum}, and no choice of the pieces has so many cells"))
}

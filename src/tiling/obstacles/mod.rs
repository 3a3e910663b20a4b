//! Quick proofs that there is no tiling.

mod colouring;
mod holes;
mod quotas;

use super::area;
use super::boxes;
use super::encoding::Encoding;
use super::layout::Layout;
use super::piece::ANY;
use super::reason::Reason;
use crate::geometry::{Cell, Region};
use crate::sort;

/// The first that holds.
pub(super) fn find(encoding: &Encoding) -> Option<Reason> {
    let layout = &encoding.layout;
    if let Some(boxes) = &layout.oversized {
        return boxes::obstacle(boxes);
    }
    let stocks = layout.stocks();
    let overlap = layout.puzzle.overlap;
    let open = layout.free.len() - layout.covered.count_ones(..);
    let has_area = if overlap { area::range(&stocks).1 >= open as u128 } else { area::covers(&stocks, open) };
    if !has_area {
        let pieces = &stocks[..layout.kinds.len()];
        let (least, most) = area::range(pieces);
        let is_bounded = pieces.iter().all(|stock| stock.hi < ANY.into());
        let most = if is_bounded { u64::try_from(most).ok() } else { None };
        let optional = layout.optional.count_ones(..);
        return Some(Reason::Area {
            required: open - optional,
            optional,
            least: least.try_into().unwrap_or(u64::MAX),
            most,
        });
    }
    let quota = quotas::argument(layout, &stocks);
    // The other arguments take each cell to be covered once.
    if quota.is_some() || overlap {
        return quota.or_else(|| unplaceable(encoding, &stocks));
    }
    let enclosed = || {
        region(layout, &stocks)
            .or_else(|| layout.free.seams.is_plain().then(|| holes::argument(encoding, &stocks))?)
    };
    // Bricks in a box enclose nothing, and their sides tell sooner than their cells whether they fit.
    match &encoding.boxes {
        Some(boxes) if encoding.model.is_deferred() => boxes::obstacle(boxes),
        _ => unplaceable(encoding, &stocks).or_else(|| is_connected(layout).then(enclosed)?),
    }
    .or_else(|| colouring::argument(encoding, &area::narrowed(&stocks, layout.free.len() as u64)))
    .or_else(|| boxes::obstacle(encoding.boxes.as_ref().filter(|_| !encoding.model.is_deferred())?))
}

fn unplaceable(encoding: &Encoding, stocks: &[area::Stock]) -> Option<Reason> {
    let layout = &encoding.layout;
    let (mut fits, mut covered) = (vec![false; stocks.len()], layout.covered.clone());
    let mut blocks = Vec::from_iter(
        encoding.blocks.iter().filter(|block| !block.options.is_empty() && stocks[block.stock].hi > 0),
    );
    // The smallest shapes tend to cover everything, and are the quickest to go through.
    sort::by_key(&mut blocks, |block| block.shape.len());
    for block in blocks {
        fits[block.stock] = true;
        if !covered.is_full() {
            let cells = block.options.clone().flat_map(|option| encoding.cells(block, option));
            covered.extend(cells.map(|cell| cell as usize));
        }
    }
    if let Some(kind) = (0..layout.kinds.len()).find(|&kind| stocks[kind].lo > 0 && !fits[kind]) {
        return Some(Reason::UnplaceablePiece { name: layout.kinds[kind].name.clone() });
    }
    let cell = covered.zeroes().map(|cell| layout.free.cell(cell as u32)).min()?;
    Some(Reason::UncoverableCell { cell, lattice: layout.lattice() })
}

/// A piece in several parts can reach into several regions.
fn is_connected(layout: &Layout) -> bool {
    layout
        .kinds
        .iter()
        .all(|kind| Region::new(layout.lattice(), kind.orientations[0].clone()).components().len() == 1)
}

fn region(layout: &Layout, stocks: &[area::Stock]) -> Option<Reason> {
    let lattice = layout.lattice();
    let sums = area::sums(&stocks[..layout.kinds.len()], layout.free.len());
    let is_impossible = |region: &Vec<u32>| {
        let required = region.iter().filter(|&&cell| !layout.optional[cell as usize]).count();
        !sums[required..=region.len()].contains(&true)
    };
    let region = layout.free.components().into_iter().filter(is_impossible).min_by_key(Vec::len)?;
    let mut cells: Vec<Cell> = region.into_iter().map(|cell| layout.free.cell(cell)).collect();
    cells.sort_unstable();
    Some(Reason::Region { cells, lattice })
}

//! Pieces with a hole that no piece can fill.

use foldhash::HashSet;

use crate::geometry::{Cell, Region};
use crate::tiling::area::Stock;
use crate::tiling::encoding::{Block, Encoding};
use crate::tiling::reason::Reason;

/// A piece that must be used, and that walls in a cell wherever it lies. All pieces must be connected.
pub(super) fn argument(encoding: &Encoding, stocks: &[Stock]) -> Option<Reason> {
    let kinds = &encoding.layout.kinds;
    let smallest = stocks[..kinds.len()].iter().filter(|stock| stock.hi > 0).map(|stock| stock.size).min()?;
    let blocks = encoding.blocks.chunk_by(|a, b| a.stock == b.stock);
    let mut needed = blocks.filter(|own| own[0].stock < kinds.len() && stocks[own[0].stock].lo > 0);
    let own =
        needed.find(|own| own.iter().all(|block| always_walls_in(encoding, block, smallest as usize)))?;
    Some(Reason::UnfillableHole { name: kinds[own[0].stock].name.clone() })
}

fn always_walls_in(encoding: &Encoding, block: &Block, smallest: usize) -> bool {
    let layout = &encoding.layout;
    let lattice = layout.lattice();
    let shape = Region::new(lattice, block.shape.clone());
    let outside =
        |cell: Cell| lattice.neighbours(cell).into_iter().filter(|&next| shape.number(next).is_none());
    // A cell beside the shape is in a small hole if a flood from there ends early.
    let mut open = HashSet::default();
    let is_walled_in = |&start: &Cell| {
        let (mut hole, mut next, most) = (vec![start], 0, smallest.min(MOST_HOLE_CELLS));
        while next < hole.len() && hole.len() < most && !open.contains(&hole[next]) {
            for cell in outside(hole[next]) {
                hole.extend((!hole.contains(&cell)).then_some(cell));
            }
            next += 1;
        }
        let is_small = next == hole.len() && hole.len() < smallest;
        open.extend(hole.into_iter().filter(|_| !is_small));
        is_small
    };
    let holes = Vec::from_iter(shape.cells().flat_map(outside).filter(is_walled_in));
    block.options.clone().all(|option| {
        let offset = lattice.offset(layout.free.cell(encoding.anchor(option)));
        holes
            .iter()
            .filter_map(|cell| layout.free.number(cell.plus(offset)))
            .any(|cell| !layout.optional[cell as usize])
    })
}

/// Larger holes are left to the search.
const MOST_HOLE_CELLS: usize = 12;

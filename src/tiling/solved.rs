//! A solution as pieces on the board.

use std::ops::Range;
use std::sync::Arc;

use super::encoding::Encoding;
use super::layout::Layout;
use crate::geometry::Cell;
use crate::model::Solution;

/// Pieces on a board; see [`Tiler::tiling`](crate::Tiler::tiling).
#[derive(Clone)]
pub struct Tiling {
    encoding: Arc<Encoding>,
    /// Each copy's kind, and where its cells lie in `cells`.
    pieces: Vec<(usize, Range<usize>)>,
    cells: Vec<Cell>,
}

/// One copy of a piece in a [`Tiling`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement<'a> {
    /// The piece's name.
    pub name: &'a str,
    /// The cells that it covers, in the board's coordinates.
    pub cells: &'a [Cell],
}

impl Tiling {
    pub(super) fn new(encoding: Arc<Encoding>, solution: &Solution) -> Self {
        let Encoding { layout, blocks, .. } = &*encoding;
        let mut tiling = Self { encoding: encoding.clone(), pieces: Vec::new(), cells: Vec::new() };
        for (kind, cells) in &layout.placed {
            tiling.push(*kind, cells.iter().copied());
        }
        for option in solution.options().iter().map(|&option| option as u32) {
            let block = &blocks[blocks.partition_point(|block| block.options.end <= option)];
            if block.stock < layout.kinds.len() {
                let offset = layout.lattice().offset(layout.free.cell(encoding.anchor(option)));
                tiling.push(
                    block.stock,
                    block.shape.iter().map(|cell| layout.free.seams.wrapped(cell.plus(offset))),
                );
            }
        }
        tiling
    }

    fn push(&mut self, kind: usize, cells: impl Iterator<Item = Cell>) {
        let start = self.cells.len();
        self.cells.extend(cells);
        if !self.encoding.layout.free.seams.is_plain() {
            self.cells[start..].sort_unstable();
        }
        self.pieces.push((kind, start..self.cells.len()));
    }

    /// Every copy on the board, those that were already placed included.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Placement<'_>> {
        self.copies().map(|(kind, cells)| Placement { name: &self.layout().kinds[kind].name, cells })
    }

    pub(crate) fn copies(&self) -> impl ExactSizeIterator<Item = (usize, &[Cell])> {
        self.pieces.iter().map(|(kind, span)| (*kind, &self.cells[span.clone()]))
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.encoding.layout
    }
}

impl std::fmt::Debug for Tiling {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.pieces()).finish()
    }
}

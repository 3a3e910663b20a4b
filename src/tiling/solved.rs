//! A solution as pieces on the board.

use std::ops::Range;
use std::sync::Arc;

use super::boxes::decoded;
use super::cell_list::CellList;
use super::encoding::Encoding;
use super::layout::Layout;
use crate::geometry::{Brick, Cell, Lattice};
use crate::limits;
use crate::model::Solution;

/// Pieces on a board; see [`Tiler::tiling`](crate::Tiler::tiling).
#[derive(Clone)]
pub struct Tiling {
    encoding: Arc<Encoding>,
    /// Each copy's kind, and where its cells lie in `cells`.
    pieces: Vec<(usize, Range<usize>)>,
    cells: Vec<Cell>,
    /// Each copy's cells instead, if the puzzle has no model.
    bricks: Vec<CellList>,
}

/// One copy of a piece in a [`Tiling`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement<'a> {
    /// The piece's name.
    pub name: &'a str,
    /// The cells that it covers, in the board's coordinates. It is empty on a board of more than 16 million cells.
    pub cells: &'a [Cell],
    /// Its corner and its sides, if it is a rectangle of squares or a brick of cubes.
    pub brick: Option<Brick>,
}

impl Tiling {
    pub(super) fn new(encoding: Arc<Encoding>, solution: &Solution) -> Self {
        if encoding.layout.oversized.is_none() {
            let placements = encoding.placements(solution);
            return Self::of_placements(encoding, &placements);
        }
        let (pieces, bricks) =
            decoded(solution).map(|(kind, brick)| ((kind, 0..0), CellList::of_brick(brick))).unzip();
        Self { encoding, pieces, cells: Vec::new(), bricks }
    }

    /// The placed copies, and these options of the blocks.
    pub(super) fn of_placements(encoding: Arc<Encoding>, placements: &[usize]) -> Self {
        let Encoding { layout, blocks, .. } = &*encoding;
        let mut tiling =
            Self { encoding: encoding.clone(), pieces: Vec::new(), cells: Vec::new(), bricks: Vec::new() };
        for (kind, cells) in &layout.placed {
            tiling.push(*kind, cells.iter().copied());
        }
        for option in placements.iter().map(|&option| option as u32) {
            let block = &blocks[encoding.block_of(option)];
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

    /// Only the copies with the wanted numbers.
    pub(crate) fn select(&self, is_wanted: impl Fn(usize) -> bool) -> Self {
        let copies = || (0..self.pieces.len()).filter(|&copy| is_wanted(copy));
        Self {
            pieces: copies().map(|copy| self.pieces[copy].clone()).collect(),
            bricks: copies().filter_map(|copy| self.bricks.get(copy).cloned()).collect(),
            ..self.clone()
        }
    }

    /// Every copy on the board, those that were already placed included.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Placement<'_>> {
        let layout = self.layout();
        let has_cells = layout.puzzle.board.cells.volume() <= limits::CELLS as u128;
        self.copies().zip(self.bricks()).enumerate().map(move |(copy, ((kind, cells), brick))| {
            let cells = self.bricks.get(copy).filter(|_| has_cells).map_or(cells, |cells| cells);
            Placement { name: &layout.kinds[kind].name, cells, brick }
        })
    }

    /// Whether the puzzle has a model. If not, only [`Self::pieces`] lists any cells.
    pub(crate) fn has_cells(&self) -> bool {
        self.layout().oversized.is_none()
    }

    /// Each copy's kind and cells.
    pub(crate) fn copies(&self) -> impl ExactSizeIterator<Item = (usize, &[Cell])> {
        self.pieces.iter().map(|(kind, span)| (*kind, &self.cells[span.clone()]))
    }

    /// Each copy as a brick, if it is one.
    pub(crate) fn bricks(&self) -> impl ExactSizeIterator<Item = Option<Brick>> {
        let has_bricks = matches!(self.layout().lattice(), Lattice::Square | Lattice::Cube);
        self.copies().enumerate().map(move |(copy, (_, cells))| match self.bricks.get(copy) {
            Some(cells) => cells.brick(),
            None => has_bricks.then(|| Brick::of(cells.iter().copied()))?,
        })
    }

    /// The board, if it and all pieces are bricks and no piece was placed beforehand.
    pub(crate) fn boxed_board(&self) -> Option<Brick> {
        let board = self.encoding.boxes.as_ref()?.board;
        (!self.layout().puzzle.dialect.is_y_up && board.volume() == self.layout().puzzle.board.cells.volume())
            .then_some(board)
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

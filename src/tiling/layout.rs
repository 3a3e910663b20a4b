//! A puzzle with its rules worked out: kinds of piece, placed copies and free cells.

use fixedbitset::FixedBitSet;

use super::area::Stock;
use super::board::Board;
use super::boxes::Boxes;
use super::cell_list::CellList;
use super::kind::{Fault, Kind};
use super::placed::{Placed, placed_copies};
use super::{ANY, Mark, Puzzle};
use crate::error::{Error, Result};
use crate::geometry::{Brick, Lattice, Region};
use crate::limits;

#[derive(Debug)]
pub(crate) struct Layout {
    pub puzzle: Puzzle,
    pub kinds: Vec<Kind>,
    pub placed: Vec<Placed>,
    /// The cells that the search has to deal with.
    pub free: Region,
    /// Those of them that may stay empty.
    pub optional: FixedBitSet,
    /// A puzzle of bricks whose model would pass the limits. It has no free cells here, and its kinds lack their shapes.
    pub(super) oversized: Option<Boxes>,
}

impl Puzzle {
    /// Whether it is a puzzle of bricks whose model would pass the limits.
    pub(crate) fn is_oversized(&self) -> bool {
        Boxes::oversized(self).is_some()
    }

    /// Its kinds, once its board is known to be within the limits. In a puzzle of bricks that has no model, each brick is one cell.
    pub(crate) fn checked_kinds(&self) -> Result<Vec<Kind>, Fault> {
        if !self.is_oversized() {
            let fault = |error| (0, "board", error);
            return self.board.cells.check("the board").map_err(fault).and_then(|()| self.kinds());
        }
        let mut pieces = self.pieces.clone();
        for piece in pieces.iter_mut().filter(|piece| piece.cells.brick().is_some()) {
            piece.cells = CellList::of_brick(Brick::sized([1; 3]));
        }
        Self { pieces, ..self.on(Board::sized(self.board.lattice, [1; 3])) }.kinds()
    }
}

impl Layout {
    pub fn new(puzzle: Puzzle) -> Result<Self> {
        puzzle.check_keys().map_err(|(_, error)| error)?;
        let (kinds, board) = (puzzle.checked_kinds().map_err(|(.., error)| error)?, &puzzle.board);
        if let Some(boxes) = Boxes::oversized(&puzzle) {
            if boxes.most_copies() > limits::COPIES as u128 {
                return Err(too_many("copies that could lie on its board", limits::COPIES));
            }
            let (free, optional) = (puzzle.region(Vec::new()), FixedBitSet::new());
            return Ok(Self { puzzle, kinds, placed: Vec::new(), free, optional, oversized: Some(boxes) });
        }
        let is_free = |mark| matches!(mark, Mark::Open | Mark::Optional);
        let shapes: usize = kinds.iter().map(|kind| kind.orientations.len()).sum();
        if shapes.saturating_mul(board.cells.iter().filter(|cell| is_free(cell.1)).count())
            > limits::POSITIONS
        {
            return Err(too_many("positions to try its pieces in", limits::POSITIONS));
        }
        let free = puzzle.region(board.select(is_free));
        let mut optional = FixedBitSet::with_capacity(free.len());
        optional.set_range(.., puzzle.gaps);
        let marked = board.select(|mark| mark == Mark::Optional);
        optional
            .extend(marked.into_iter().filter_map(|cell| free.number(cell)).map(|number| number as usize));
        Ok(Self {
            placed: placed_copies(&puzzle, &kinds).map_err(|(_, error)| error)?,
            kinds,
            free,
            optional,
            oversized: None,
            puzzle,
        })
    }

    pub fn lattice(&self) -> Lattice {
        self.free.lattice
    }

    /// The free cells under their own numbers, and then those of the placed copies.
    pub fn whole(&self) -> Region {
        let mut whole = self.free.clone();
        whole.extend(self.placed.iter().flat_map(|copy| copy.1.iter().copied()));
        whole
    }

    /// Whether any copies that fit the board without overlapping may lie there together, as they would on an open plane.
    pub fn is_plain(&self) -> bool {
        let is_plain =
            |kind: &Kind| kind.apart.is_none() && kind.faces[0].is_empty() && kind.choice.is_none();
        self.free.seams.is_plain() && !self.puzzle.has_rules() && self.kinds.iter().all(is_plain)
    }

    /// The free cells, if their coordinates fill a box, all or none of them may stay empty, and there are no further rules.
    pub fn plain_box(&self) -> Option<Brick> {
        let is_uniform = [0, self.free.len()].contains(&self.optional.count_ones(..));
        let suits = is_uniform && self.is_plain() && self.puzzle.dialect.most_gaps.is_none();
        suits.then(|| Brick::of((0..self.free.len() as u32).map(|cell| self.free.cell(cell))))?
    }

    /// The most cells that may stay empty.
    pub fn most_gaps(&self) -> u32 {
        (self.optional.count_ones(..) as u32).min(self.puzzle.dialect.most_gaps.unwrap_or(ANY))
    }

    /// One for each kind, and then the empty cell.
    pub(super) fn stocks(&self) -> Vec<Stock> {
        let stock =
            |size: usize, (lo, hi): (u32, u32)| Stock { size: size as u64, lo: lo.into(), hi: hi.into() };
        let pieces = self.kinds.iter().zip(self.remaining()).map(|(kind, count)| stock(kind.size(), count));
        pieces.chain([stock(1, (0, self.most_gaps()))]).collect()
    }

    /// For each kind, the fewest and the most copies that are still to be placed.
    pub fn remaining(&self) -> Vec<(u32, u32)> {
        let mut counts: Vec<_> = self.kinds.iter().map(|kind| kind.count).collect();
        for &(kind, _) in &self.placed {
            let (lo, hi) = counts[kind];
            counts[kind] = (lo.saturating_sub(1), if hi == ANY { ANY } else { hi - 1 });
        }
        counts
    }
}

pub(super) fn too_many(what: &str, most: usize) -> Error {
    Error::input(format!("the puzzle is too large: it has more than {most} {what}"))
}

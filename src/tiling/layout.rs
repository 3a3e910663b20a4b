//! A puzzle with its rules worked out: kinds of piece, placed copies and free cells.

use fixedbitset::FixedBitSet;

use super::area::Stock;
use super::board::Board;
use super::boxes::Boxes;
use super::cell_list::CellList;
use super::groups::Group;
use super::kind::{Fault, Kind};
use super::piece::less;
use super::placed::{Placed, placed_copies};
use super::symmetry::{self, Action, Numbered};
use super::totals::Totals;
use super::{ANY, Mark, Puzzle};
use crate::error::{Error, Result};
use crate::geometry::{Brick, Cell, Lattice, Region};
use crate::limits;

#[derive(Debug)]
pub(crate) struct Layout {
    pub puzzle: Puzzle,
    pub kinds: Vec<Kind>,
    pub placed: Vec<Placed>,
    /// The cells on which the search may put pieces.
    pub free: Region,
    /// The free cells that may stay empty.
    pub optional: FixedBitSet,
    /// The free cells that placed copies cover. There are none unless pieces may overlap.
    pub(super) covered: FixedBitSet,
    pub groups: Vec<Group>,
    pub(super) totals: Totals,
    /// The [motions](symmetry::actions) that every tiling has.
    pub(super) symmetry: Vec<Action>,
    /// A puzzle of bricks whose model would pass the limits. It has no free cells here, and its kinds lack their shapes.
    pub(super) oversized: Option<Boxes>,
}

impl Puzzle {
    /// Whether it is a puzzle of bricks whose model would pass the limits.
    pub(crate) fn is_oversized(&self) -> bool {
        Boxes::oversized(self).is_some()
    }

    /// Refuses a `symmetry` that the board or the pieces lack. Other faults are left to [`Self::tiler`].
    pub(crate) fn check_symmetry(&self) -> Result<()> {
        match (!self.symmetry.is_empty()).then(|| Layout::without_symmetry(self.clone())) {
            Some(Ok(layout)) => symmetry::actions(self, &layout.kinds, &layout.whole()).map(drop),
            _ => Ok(()),
        }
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
        let mut layout = Self::without_symmetry(puzzle)?;
        if !layout.puzzle.symmetry.is_empty() {
            layout.symmetry = symmetry::actions(&layout.puzzle, &layout.kinds, &layout.whole())?;
        }
        Ok(layout)
    }

    fn without_symmetry(puzzle: Puzzle) -> Result<Self> {
        puzzle.check_keys().map_err(|(_, error)| error)?;
        let (kinds, board) = (puzzle.checked_kinds().map_err(|(.., error)| error)?, &puzzle.board);
        let oversized = Boxes::oversized(&puzzle);
        if oversized.as_ref().is_some_and(|boxes| boxes.most_copies() > limits::COPIES as u128) {
            return Err(too_many("copies that could lie on its board", limits::COPIES));
        }
        let select = |wanted: &dyn Fn(Mark) -> bool| {
            if oversized.is_some() { Vec::new() } else { board.select(wanted) }
        };
        let is_covered = |mark| puzzle.overlap && matches!(mark, Mark::Placed(_));
        let cells = select(&|mark| matches!(mark, Mark::Open | Mark::Optional) || is_covered(mark));
        let shapes: usize = kinds.iter().map(|kind| kind.orientations.len()).sum();
        if shapes.saturating_mul(cells.len()) > limits::POSITIONS {
            return Err(too_many("positions to try its pieces in", limits::POSITIONS));
        }
        let free = puzzle.region(cells);
        let marked = |wanted: &dyn Fn(Mark) -> bool| {
            let mut marked = FixedBitSet::with_capacity(free.len());
            marked.extend(select(wanted).into_iter().filter_map(|cell| Some(free.number(cell)? as usize)));
            marked
        };
        let (mut optional, covered) = (marked(&|mark| mark == Mark::Optional), marked(&is_covered));
        if puzzle.gaps {
            optional.insert_range(..);
        }
        let placed = if board.has_placed_pieces() { placed_copies(&puzzle, &kinds) } else { Ok(Vec::new()) };
        Ok(Self {
            placed: placed.map_err(|(_, error)| error)?,
            groups: puzzle.checked_groups().map_err(|(_, error)| error)?,
            totals: Totals::new(&puzzle),
            symmetry: Vec::new(),
            kinds,
            free,
            optional,
            covered,
            oversized,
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
        self.free.seams.is_plain() && self.puzzle.is_plain() && self.kinds.iter().all(is_plain)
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

    /// The cost of one copy of a stock.
    pub(super) fn cost(&self, stock: usize) -> i64 {
        self.kinds.get(stock).map_or(self.puzzle.gap_cost, |kind| kind.cost)
    }

    pub(super) fn placed_cost(&self) -> i64 {
        let cost: i128 = self.placed.iter().map(|copy| i128::from(self.cost(copy.0))).sum();
        cost.clamp(i64::MIN.into(), i64::MAX.into()) as i64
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
            counts[kind] = less(counts[kind], 1).expect("the placed copies are within their counts");
        }
        counts
    }

    /// The fewest and the most copies of a group that are still to be placed; `None` if too many are placed.
    pub(super) fn remaining_of(&self, group: &Group) -> Option<(u32, u32)> {
        less(
            group.count,
            self.placed.iter().filter(|copy| group.kinds.binary_search(&copy.0).is_ok()).count() as u32,
        )
    }
}

/// A copy on cells of the [whole board](Layout::whole).
pub(super) fn numbered(whole: &Region, kind: usize, cells: &[Cell]) -> Numbered {
    let mut cells = Vec::from_iter(cells.iter().filter_map(|&cell| whole.number(cell)));
    cells.sort_unstable();
    (kind, cells)
}

pub(super) fn too_many(what: &str, most: usize) -> Error {
    Error::input(format!("the puzzle is too large: it has more than {most} {what}"))
}

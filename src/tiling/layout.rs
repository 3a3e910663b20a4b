//! A puzzle with its rules worked out: kinds of piece, placed copies and free cells.

use fixedbitset::FixedBitSet;

use super::kind::Kind;
use super::placed::{Placed, placed_copies};
use super::{ANY, Mark, Puzzle};
use crate::error::{Error, Result};
use crate::geometry::{Lattice, Region};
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
}

impl Layout {
    pub fn new(puzzle: Puzzle) -> Result<Self> {
        puzzle.check_keys().map_err(|(_, error)| error)?;
        let (kinds, board) = (puzzle.kinds().map_err(|(.., error)| error)?, &puzzle.board);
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

    /// The most cells that may stay empty.
    pub fn most_gaps(&self) -> u32 {
        (self.optional.count_ones(..) as u32).min(self.puzzle.dialect.most_gaps.unwrap_or(ANY))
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

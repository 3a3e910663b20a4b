//! A piece as the user describes it.

use std::ops::{Bound, RangeBounds};

use super::cell_list::CellList;
use super::keys::Apart;
use crate::geometry::{Brick, Cell, Lattice, balls};

/// The upper count of a piece of which there is any number.
pub(crate) const ANY: u32 = u32::MAX;

/// The fewest and the most copies in a range; `None` if it is empty.
pub(super) fn ends(count: impl RangeBounds<u32>) -> Option<(u32, u32)> {
    let lo = match count.start_bound() {
        Bound::Included(&lo) => Some(lo),
        Bound::Excluded(lo) => lo.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let hi = match count.end_bound() {
        Bound::Included(&hi) => Some(hi),
        Bound::Excluded(hi) => hi.checked_sub(1),
        Bound::Unbounded => Some(ANY),
    };
    lo.zip(hi).filter(|(lo, hi)| lo <= hi)
}

/// A count, less so many copies that are placed; `None` if those are too many.
pub(crate) fn less((lo, hi): (u32, u32), placed: u32) -> Option<(u32, u32)> {
    Some((lo.saturating_sub(placed), if hi == ANY { ANY } else { hi.checked_sub(placed)? }))
}

/// A shape, and how many copies of it a [`Puzzle`](crate::Puzzle) uses.
///
/// Copies of one piece are interchangeable; two pieces with the same shape are not.
/// See also [`Piece::parse`] and [`Piece::built_in`].
#[derive(Clone, Debug)]
pub struct Piece {
    pub(crate) name: String,
    pub(crate) cells: CellList,
    /// The lattice that a drawn or built-in shape was made for.
    pub(crate) lattice: Option<Lattice>,
    /// The fewest and the most copies; `None` for an empty range.
    pub(crate) count: Option<(u32, u32)>,
    pub(crate) rotate: Option<bool>,
    pub(crate) flip: Option<bool>,
    pub(crate) letter: Option<char>,
    pub(crate) cost: i64,
    pub(crate) pattern: Option<String>,
    pub(crate) back: Option<String>,
    pub(crate) apart: Option<Apart>,
    pub(crate) colour: Option<[u8; 3]>,
}

impl Piece {
    /// One copy of a shape, which need not be connected.
    pub fn new(name: impl Into<String>, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let (name, cells) = (name.into(), CellList::Listed(cells.into_iter().map(Into::into).collect()));
        Self {
            name,
            cells,
            lattice: None,
            count: Some((1, 1)),
            rotate: None,
            flip: None,
            letter: None,
            cost: 0,
            pattern: None,
            back: None,
            apart: None,
            colour: None,
        }
    }

    /// Sets the number of copies: `3..=3` for exactly three, `0..=2` for up to two, `..` for any.
    #[must_use]
    pub fn count(mut self, count: impl RangeBounds<u32>) -> Self {
        self.count = ends(count);
        self
    }

    /// Says whether this piece may be turned, in place of the puzzle's rule.
    #[must_use]
    pub fn rotate(mut self, rotate: bool) -> Self {
        self.rotate = Some(rotate);
        self
    }

    /// Says whether this piece may be mirrored, in place of the puzzle's rule.
    #[must_use]
    pub fn flip(mut self, flip: bool) -> Self {
        self.flip = Some(flip);
        self
    }

    /// Sets the piece's mark in pictures and boards. The default is its name's first character or,
    /// if that is taken, the first free letter.
    #[must_use]
    pub fn letter(mut self, letter: char) -> Self {
        self.letter = Some(letter);
        self
    }

    /// Sets the cost of each copy, which its options have in the model.
    #[must_use]
    pub fn cost(mut self, cost: i64) -> Self {
        self.cost = cost;
        self
    }

    /// Gives each cell a letter, in their order, so that it lies only on a cell with that letter in the
    /// [board's pattern](crate::Board::pattern). `*` goes with any. Spaces, `/`, `.` and `#` are skipped.
    #[must_use]
    pub fn pattern(mut self, pattern: &str) -> Self {
        self.pattern = Some(pattern.into());
        self
    }

    /// Sets the letters that the same cells show once a flat piece is flipped. The default is its pattern.
    #[must_use]
    pub fn back(mut self, pattern: &str) -> Self {
        self.back = Some(pattern.into());
        self
    }

    /// Keeps the copies of this piece from touching, in place of the puzzle's rule.
    #[must_use]
    pub fn apart(mut self, apart: Apart) -> Self {
        self.apart = Some(apart);
        self
    }

    /// Sets the red, green and blue of its copies in pictures.
    #[must_use]
    pub fn colour(mut self, colour: [u8; 3]) -> Self {
        self.colour = Some(colour);
        self
    }

    /// Its bounds, if its cells fill them.
    pub(crate) fn brick(&self) -> Option<Brick> {
        self.cells.brick().or_else(|| Brick::of(self.cells.iter().copied()))
    }

    /// Its cells in their order, as balls if it is a flat piece that is used as such.
    pub(crate) fn cells_on(&self, lattice: Lattice) -> Vec<Cell> {
        let converted = |&cell| match (self.lattice, lattice) {
            (Some(Lattice::Square), Lattice::Sphere) => balls::from_layers(cell),
            (Some(Lattice::Hex), Lattice::Sphere) => balls::from_hexagons(cell),
            _ => cell,
        };
        self.cells.iter().map(converted).collect()
    }

    /// The piece as a puzzle on a lattice that it suits has it.
    pub(crate) fn on(&self, lattice: Lattice) -> Self {
        let cells = if lattice == Lattice::Sphere {
            CellList::Listed(self.cells_on(lattice))
        } else {
            self.cells.clone()
        };
        Self { cells, lattice: Some(lattice), ..self.clone() }
    }

    /// The lattice that it was made for, or else that of squares or of cubes.
    pub(crate) fn own_lattice(&self) -> Lattice {
        let is_flat = || self.cells.iter().all(|cell| cell.z == 0);
        self.lattice.unwrap_or_else(|| if is_flat() { Lattice::Square } else { Lattice::Cube })
    }

    /// The piece's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The piece's cells; none for a brick of more than 16 million.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

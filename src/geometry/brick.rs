//! Rectangles and bricks, by their corner and their sides.

use super::cell::Cell;
use super::region::bounding_box;

/// A rectangle of squares, or a brick of cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Brick {
    /// Its cell with the least coordinates.
    pub at: Cell,
    /// Its sides along x, y and z. A rectangle's third is 1.
    pub size: [u32; 3],
}

impl Brick {
    /// One whose corner is at the origin.
    pub(crate) fn sized(size: [u32; 3]) -> Self {
        Self { at: Cell::default(), size }
    }

    /// The brick that some different cells make up, if they do.
    pub(crate) fn of(cells: impl ExactSizeIterator<Item = Cell>) -> Option<Self> {
        let count = cells.len() as u128;
        let (at, last) = bounding_box(cells);
        let brick = Self {
            at,
            size: [0, 1, 2].map(|axis| last.axes()[axis].abs_diff(at.axes()[axis]).saturating_add(1)),
        };
        (brick.volume() == count).then_some(brick)
    }

    /// The brick that some cells make up, if they do. Cells may repeat.
    pub(crate) fn filled_by(mut cells: Vec<Cell>) -> Option<Self> {
        cells.sort_unstable();
        Self::of(cells.iter().copied()).filter(|_| cells.windows(2).all(|pair| pair[0] != pair[1]))
    }

    pub(crate) fn volume(self) -> u128 {
        self.size.iter().map(|&side| u128::from(side)).product()
    }

    /// On one axis, its first coordinate and the one after its last.
    pub(crate) fn span(self, axis: usize) -> [i64; 2] {
        let first = i64::from(self.at.axes()[axis]);
        [first, first + i64::from(self.size[axis])]
    }

    /// Whether it ends on an axis before another begins.
    pub(crate) fn precedes(self, other: Self, axis: usize) -> bool {
        self.span(axis)[1] <= other.span(axis)[0]
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        (0..3).all(|axis| !self.precedes(other, axis) && !other.precedes(self, axis))
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        (0..3).all(|axis| {
            self.span(axis)[0] <= other.span(axis)[0] && other.span(axis)[1] <= self.span(axis)[1]
        })
    }

    /// Its cells in order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let along = move |axis: usize| self.span(axis)[0] as i32..self.span(axis)[1] as i32;
        along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| Cell::new(x, y, z))))
    }
}

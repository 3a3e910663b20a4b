//! Puzzles whose board and pieces are all rectangles.

use super::layout::Layout;
use crate::geometry::{Cell, Lattice, bounding_box};

/// The board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rectangles {
    pub corner: Cell,
    pub sides: [u32; 2],
}

/// The width and the height of a normalised rectangle.
pub(super) fn sides(shape: &[Cell]) -> [u32; 2] {
    let extent = shape[shape.len() - 1].minus(shape[0]);
    [extent.x as u32 + 1, extent.y as u32 + 1]
}

/// The first cell and the sides of some cells, if they are a rectangle.
fn rectangle(cells: impl Iterator<Item = Cell> + Clone) -> Option<(Cell, [u32; 2])> {
    let (low, high) = bounding_box(cells.clone());
    let sides = sides(&[low, high]);
    (u64::from(sides[0]) * u64::from(sides[1]) == cells.count() as u64).then_some((low, sides))
}

impl Rectangles {
    /// Any cell may stay empty, or none may.
    pub fn of(layout: &Layout) -> Option<Self> {
        let is_uniform = [0, layout.free.len()].contains(&layout.optional.count_ones(..));
        let suits = layout.lattice() == Lattice::Square
            && is_uniform
            && layout.is_plain()
            && layout.kinds.iter().all(|kind| rectangle(kind.orientations[0].iter().copied()).is_some());
        let (corner, sides) = suits.then(|| rectangle(layout.free.cells()))??;
        Some(Self { corner, sides })
    }

    /// Whether a rectangle fits with its first cell on one of the board's.
    pub fn fits(self, sides: [u32; 2], anchor: Cell) -> bool {
        let place = anchor.minus(self.corner);
        place.x as u32 + sides[0] <= self.sides[0] && place.y as u32 + sides[1] <= self.sides[1]
    }
}

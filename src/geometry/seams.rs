//! Boards whose opposite edges are joined.

use super::{Cell, Motion};

/// The default joins nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Seams {
    /// The first column and row.
    pub corner: Cell,
    /// The columns and the rows after which the board repeats; 0 where it does not.
    pub periods: [i32; 2],
}

impl Seams {
    pub fn is_plain(self) -> bool {
        self.periods == [0, 0]
    }

    /// The cell of the board that a cell beyond a seam stands for.
    #[inline]
    pub fn wrapped(self, cell: Cell) -> Cell {
        let wrap = |at: i32, first: i32, period: i32| {
            if period == 0 { at } else { first + (at - first).rem_euclid(period) }
        };
        Cell::new(
            wrap(cell.x, self.corner.x, self.periods[0]),
            wrap(cell.y, self.corner.y, self.periods[1]),
            cell.z,
        )
    }

    pub fn are_kept_by(self, motion: Motion) -> bool {
        self.periods[0] == self.periods[1] || !motion.swaps_axes()
    }
}

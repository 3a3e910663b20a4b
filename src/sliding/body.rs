//! A piece as a few bricks, and how far it can slide against another.

use crate::geometry::{Brick, Cell};
use crate::sort;

/// A piece never meets the other.
pub(super) const FREE: u32 = u32::MAX;

/// For each axis, how far a first piece can slide up it before it meets a second, and how far the second can.
pub(super) type Room = [[u32; 2]; 3];

/// For each axis, a brick's first coordinate and the one after its last.
type Spans = [[i32; 2]; 3];

pub(crate) struct Body {
    bricks: Vec<Spans>,
    /// Pieces with one *bond* need not be parted from each other.
    pub bond: Option<u32>,
}

impl Body {
    pub fn of_brick(brick: Brick) -> Self {
        Self { bricks: vec![[0, 1, 2].map(|axis| brick.span(axis).map(|end| end as i32))], bond: None }
    }

    /// Cells are joined into rods, those into plates, and those into bricks.
    pub fn of_cells(cells: &[Cell]) -> Self {
        let mut bricks = Vec::from_iter(cells.iter().map(|cell| cell.axes().map(|at| [at, at + 1])));
        for axis in 0..3 {
            let section = |spans: &Spans| [spans[(axis + 2) % 3], spans[(axis + 1) % 3]];
            sort::by_key(&mut bricks, |spans| (section(spans), spans[axis]));
            bricks.dedup_by(|next, last| {
                let joins = section(next) == section(last) && next[axis][0] == last[axis][1];
                if joins {
                    last[axis][1] = next[axis][1];
                }
                joins
            });
        }
        Self { bricks, bond: None }
    }

    pub(super) fn is_bonded_to(&self, other: &Self) -> bool {
        self.bond.is_some() && self.bond == other.bond
    }

    pub(super) fn bricks(&self) -> usize {
        self.bricks.len()
    }

    /// A key by which pieces that lie higher, and then nearer the viewer, come later.
    pub(super) fn height(&self) -> [i32; 3] {
        [2, 1, 0].map(|axis| self.bricks.iter().map(|spans| spans[axis][0]).min().unwrap_or(0))
    }

    /// The other has been moved by an offset. The two must not overlap.
    pub(super) fn room(&self, other: &Self, offset: [i32; 3]) -> Room {
        let mut room = [[FREE; 2]; 3];
        for theirs in &other.bricks {
            let theirs = [0, 1, 2].map(|axis| theirs[axis].map(|end| end + offset[axis]));
            for own in &self.bricks {
                // The gap from the own brick up to theirs, and from theirs up to the own. Where both are negative, they overlap.
                let gaps =
                    [0, 1, 2].map(|axis| [theirs[axis][0] - own[axis][1], own[axis][0] - theirs[axis][1]]);
                let overlaps = gaps.map(|[ahead, behind]| ahead & behind);
                for axis in 0..3 {
                    // A negative gap is a huge one as it is cast, and this mask makes it `FREE`.
                    let misses = !((overlaps[(axis + 1) % 3] & overlaps[(axis + 2) % 3]) >> 31);
                    for side in 0..2 {
                        let gap = gaps[axis][side];
                        room[axis][side] = room[axis][side].min((gap | gap >> 31 | misses) as u32);
                    }
                }
            }
        }
        room
    }
}

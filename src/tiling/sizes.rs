//! What a puzzle's pieces and keys say about every board that is given by a size.

use super::keys::{Symmetry, Wrap};
use super::kind::Kind;
use super::puzzle::Puzzle;
use crate::count::gcd;
use crate::geometry::Lattice;

/// The areas from `least` to `most` in steps of `step`, which is 0 if there is only one.
pub(crate) struct Areas {
    least: u128,
    pub most: u128,
    step: u128,
}

impl Areas {
    pub fn may_have(&self, area: u128) -> bool {
        (self.least..=self.most).contains(&area) && (area - self.least).is_multiple_of(self.step)
    }
}

impl Puzzle {
    /// Some areas, among which are those of all such boards that have a tiling.
    pub(crate) fn areas(&self) -> Areas {
        let mut areas = Areas { least: 0, most: 0, step: 0 };
        for piece in &self.pieces {
            let (size, (lo, hi)) = (piece.cells.volume(), piece.count.unwrap_or_default());
            areas.least = areas.least.saturating_add(size * u128::from(lo));
            areas.most = areas.most.saturating_add(size * u128::from(hi));
            if lo < hi {
                areas.step = gcd(areas.step as u64, size.try_into().unwrap_or(1)).into();
            }
        }
        if self.pieces.iter().any(|piece| piece.count.is_some_and(|count| count.1 == super::ANY)) {
            areas.most = u128::MAX;
        }
        match (self.gaps, self.overlap) {
            (true, _) => Areas { most: u128::MAX, step: 1, ..areas },
            (_, true) => Areas { least: 0, step: 1, ..areas },
            _ => areas,
        }
    }

    /// Whether the order of a board's sides is sure to make no difference to its tilings.
    pub(crate) fn is_transposable(&self, kinds: &[Kind]) -> bool {
        let lattice = self.board.lattice;
        // A parallelogram's transpose is its mirror image, where a rectangle's or a box's is a turn away.
        let is_slanted = matches!(lattice, Lattice::Hex | Lattice::Triangle);
        kinds.iter().all(|kind| kind.rotates && (kind.flips || !is_slanted))
            && matches!(self.wrap, None | Some(Wrap::XY))
            && !self.has_totals()
            && self.symmetry.iter().all(|&motion| motion == Symmetry::HalfTurn && !lattice.is_solid())
    }
}

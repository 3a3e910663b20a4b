//! Likely slips in a puzzle that has no tiling.

use std::time::Duration;

use super::board::{Board, Mark};
use super::layout::Layout;
use super::puzzle::Puzzle;
use super::reason::Reason;
use super::tiler::Tiler;

/// Time for each hint, which a person waits for after the answer is known.
const HINT_TIME: Duration = Duration::from_secs(1);
/// Positions for the pieces above which there are no hints, since each builds a model.
const HINT_POSITIONS: usize = 100_000;

impl Tiler {
    /// For a puzzle of modest size with no tiling, the likely slips in it. Looking for each takes a search of up
    /// to a second.
    pub fn hints(&self) -> Vec<Reason> {
        let Layout { puzzle, kinds, .. } = &*self.encoding.layout;
        let is_solvable = |puzzle: Puzzle| {
            let orientations: usize = kinds.iter().map(|kind| kind.orientations.len()).sum();
            orientations * puzzle.board.cells.len() <= HINT_POSITIONS
                && puzzle
                    .tiler()
                    .and_then(|tiler| tiler.solver().threads(1).time_limit(HINT_TIME).solve())
                    .is_ok_and(|found| found.is_some())
        };
        let mut reasons = Vec::new();
        if self.model().check_size().is_err() {
            return reasons;
        }
        if kinds.iter().any(|kind| !kind.flips) && !matches!(self.obstacle, Some(Reason::Area { .. })) {
            let pieces = puzzle.pieces.iter().map(|piece| piece.clone().flip(true)).collect();
            reasons.extend(is_solvable(Puzzle { pieces, ..puzzle.clone() }).then_some(Reason::NeedsFlips));
        }
        if puzzle.spacing.is_some() && self.encoding.layout.most_gaps() == 0 {
            reasons.extend(is_solvable(puzzle.clone().gaps(true)).then_some(Reason::NeedsGaps));
        }
        let walls: Vec<_> = puzzle
            .board
            .select(|mark| mark == Mark::Wall)
            .into_iter()
            .map(|cell| (cell, Mark::Open))
            .collect();
        // A few walls in an open board are no sign of a slip, even if a piece happens to fit them.
        let is_forced = kinds.iter().all(|kind| kind.count.0 == kind.count.1);
        if !walls.is_empty() && (is_forced || walls.len() >= self.encoding.layout.free.len()) {
            let swapped = Puzzle { board: Board::marked(self.lattice(), walls), ..puzzle.clone() };
            reasons.extend(is_solvable(swapped).then_some(Reason::SwappedMarks));
        }
        reasons
    }
}

//! Errors and warnings for keys of a puzzle that do not go together.

use super::board::Mark;
use super::piece::Piece;
use super::puzzle::{Puzzle, TOTALS};
use crate::error::{Error, Result, quoted};
use crate::geometry::Lattice;

impl Puzzle {
    /// Refuses keys that have no meaning together. An error comes with the key at fault.
    pub(crate) fn check_keys(&self) -> Result<(), (&'static str, Error)> {
        let lattice = self.board.lattice;
        let has_gaps = || self.gaps || self.board.cells.iter().any(|cell| cell.1 == Mark::Optional);
        let off_squares = |what: &str| format!("{what} needs the `square` lattice, and this is `{lattice}`");
        let (key, cause) = if self.wrap.is_some() && lattice != Lattice::Square {
            ("wrap", off_squares("`wrap`"))
        } else if self.has_rules() && lattice != Lattice::Square {
            ("rules", off_squares("`rules`"))
        } else if self.has_rules() && self.wrap.is_some() {
            ("rules", "`rules` does not go with `wrap`".into())
        } else if self.has_rules() && has_gaps() {
            ("rules", "`rules` does not go with `gaps`, or with `?` cells".into())
        } else if self.overlap && self.spacing.is_some() {
            ("overlap", "`overlap` does not go with `spacing`".into())
        } else if self.overlap && self.gaps {
            ("overlap", "`overlap` does not go with `gaps`: it covers every cell but those marked `?`".into())
        } else {
            return (0..2)
                .try_for_each(|axis| self.check_totals(axis).map_err(|error| (TOTALS[axis].0, error)));
        };
        Err((key, Error::input(cause)))
    }

    fn check_totals(&self, axis: usize) -> Result<()> {
        let Some(totals) = &self.totals[axis] else { return Ok(()) };
        self.board.cells.check("the board")?;
        let ((key, line), lattice, (first, last)) = (TOTALS[axis], self.board.lattice, self.bounds());
        let [lines, length] = [axis, 1 - axis].map(|axis| last.minus(first).axes()[axis] as u32 + 1);
        Err(Error::input(if lattice != Lattice::Square {
            format!("`{key}` needs the `square` lattice, and this is `{lattice}`")
        } else if totals.len() != lines as usize {
            format!(
                "`{key}` has {} totals, but the board has {lines} {line}s; \"?\" is any total",
                totals.len()
            )
        } else if let Some(total) = totals.iter().flatten().find(|&&total| total > length) {
            format!("`{key}` has the total {total}, but a {line} has {length} cells")
        } else {
            return Ok(());
        }))
    }

    /// A warning about an `apart` that can have no effect.
    pub(crate) fn idle_apart(&self) -> Option<String> {
        let has_copies = |piece: &Piece| piece.count.is_some_and(|count| count.1 > 1);
        let is_idle = |piece: &Piece| !has_copies(piece) || piece.apart.or(self.apart) <= self.spacing;
        let subject = match self.pieces.iter().find(|piece| piece.apart.is_some() && is_idle(piece)) {
            Some(piece) => format!(" on piece {}", quoted(&piece.name)),
            None => (self.apart.is_some() && self.pieces.iter().all(is_idle)).then(String::new)?,
        };
        Some(format!(
            "`apart` has no effect{subject}: it only parts copies of one piece, and `spacing` keeps any two pieces from touching"
        ))
    }
}

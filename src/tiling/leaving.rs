//! Counting many puzzles at once that differ only in the cells that they leave out.
//!
//! One search lists the tilings of them all, with a piece of one cell for each choice. That repays itself where each
//! puzzle has few tilings for the work that it takes.

use std::collections::BTreeMap;

use super::{Puzzle, Tiler};
use crate::error::{Error, ErrorKind, Result};
use crate::solver::Solver;

impl Puzzle {
    /// For each way to [leave](Self::leave) one label from each list, the number of tilings. A key has a position in each
    /// list, and ways with no tiling have none. The time follows the number of tilings, since they are all listed, so
    /// it is wise to `configure` a limit. A puzzle with `rules`, `spacing`, totals, `overlap` or `symmetry` is refused.
    ///
    /// ```
    /// let calendar = polycover::Puzzle::from_toml(polycover::Example::find("calendar")?.text())?;
    /// let counts = calendar.count_leaving(&[vec!["Oct", "Dec"], vec!["6", "25"]], |solver| solver)?;
    /// assert_eq!((counts[&vec![0, 0]], counts[&vec![1, 1]]), (7, 92));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn count_leaving(
        &self,
        labels: &[Vec<&str>],
        configure: impl FnOnce(Solver) -> Solver,
    ) -> Result<BTreeMap<Vec<usize>, u64>> {
        if self.has_plain_cells() && labels.iter().any(Vec::is_empty) {
            return Ok(BTreeMap::new());
        }
        let tiler = self.with_choices(labels)?;
        let tally = tiler.tally(&configure(tiler.solver()), self.pieces.len(), |_, _| true)?;
        let positions = |key: Vec<u32>| key.into_iter().map(|position| position as usize).collect();
        Ok(tally.into_iter().flatten().map(|(key, count)| (positions(key), count)).collect())
    }

    /// The puzzle with a choice for each list. None may be empty.
    pub(crate) fn with_choices(&self, labels: &[Vec<&str>]) -> Result<Tiler> {
        if !self.has_plain_cells() {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "this puzzle's rules depend on the cells that are left out",
            ));
        }
        let cells = |labels: &Vec<&str>| {
            labels.iter().map(|label| Ok(self.board.cells[self.board.find(label)?].0)).collect()
        };
        let choices: Vec<Vec<_>> = labels.iter().map(cells).collect::<Result<_>>()?;
        if choices.iter().any(|cells| foldhash::HashSet::from_iter(cells).len() < cells.len()) {
            return Err(Error::input("a list has a label twice"));
        }
        Self { choices, ..self.clone() }.tiler()
    }
}

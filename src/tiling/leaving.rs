//! Counting many puzzles at once that differ only in the cells that they leave out.
//!
//! One search lists the tilings of them all, with a piece of one cell for each choice. That repays itself where each
//! puzzle has few tilings for the work that it takes.

use std::collections::BTreeMap;

use super::Puzzle;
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
        if !self.has_plain_cells() {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "this puzzle's rules depend on the cells that are left out",
            ));
        } else if labels.iter().any(Vec::is_empty) {
            return Ok(BTreeMap::new());
        }
        let cells = |labels: &Vec<&str>| {
            labels.iter().map(|label| Ok(self.board.cells[self.board.find(label)?].0)).collect()
        };
        let lists: Vec<Vec<_>> = labels.iter().map(cells).collect::<Result<_>>()?;
        let mut puzzle = self.clone();
        puzzle.choices.clone_from(&lists);
        puzzle.choices.iter_mut().for_each(|cells| cells.sort_unstable());
        if puzzle.choices.iter().any(|cells| cells.windows(2).any(|pair| pair[0] == pair[1])) {
            return Err(Error::input("a list has a label twice"));
        }
        let tiler = puzzle.tiler()?;
        let encoding = &tiler.encoding;
        // The choices' options follow each other, in the order of the lists.
        let blocks = encoding
            .blocks
            .iter()
            .filter(|block| (0..lists.len()).contains(&block.stock.wrapping_sub(self.pieces.len())));
        let first = blocks.clone().next().map_or(0, |block| block.options.start as usize);
        let positions = Vec::from_iter(blocks.flat_map(|block| {
            let list = &lists[block.stock - self.pieces.len()];
            let cells =
                block.options.clone().map(|option| encoding.layout.free.cell(encoding.anchor(option)));
            cells.filter_map(|cell| list.iter().position(|&own| own == cell))
        }));
        let mut counts = BTreeMap::<Vec<usize>, u64>::new();
        let mut key = Vec::new();
        for solution in configure(tiler.solver()).solutions()? {
            key.clear();
            key.extend(
                solution?.options().iter().filter_map(|option| positions.get(option.wrapping_sub(first))),
            );
            match counts.get_mut(&key) {
                Some(count) => *count += 1,
                None => drop(counts.insert(key.clone(), 1)),
            }
        }
        Ok(counts)
    }
}

//! How each collection of pieces does on all the members.

use std::collections::BTreeMap;

use super::members::Family;
use crate::count::Count;
use crate::error::Result;
use crate::solver::Solver;
use crate::tuning::Tuning;

/// How one collection of pieces does on a whole family; see [`Family::collections`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// Each piece's name and copies, placed ones included, in the puzzle's order.
    pub pieces: Vec<(String, u32)>,
    /// The members that it tiles.
    pub solvable: usize,
    /// The members in all, less those that name a cell twice.
    pub of: usize,
    /// The fewest tilings that it gives a member, which is 0 unless it tiles them all.
    pub least: Count,
    /// The most tilings that it gives a member.
    pub most: Count,
}

/// By each piece's copies: the members that they tile, and the fewest and the most tilings of those.
#[derive(Default)]
struct Summary(BTreeMap<Vec<u32>, (usize, Count, Count)>);

impl Summary {
    fn add(&mut self, copies: &[u32], count: Count) {
        let Some((solvable, least, most)) = self.0.get_mut(copies) else {
            return drop(self.0.insert(copies.into(), (1, count.clone(), count)));
        };
        *solvable += 1;
        if count < *least {
            *least = count;
        } else if count > *most {
            *most = count;
        }
    }
}

impl Family {
    /// Each collection of pieces that tiles some member, in ascending order of their copies. `configure` is given the solver
    /// of each run, and its member, or `None` if the run is for them all.
    ///
    /// ```
    /// use polycover::{Family, Puzzle};
    ///
    /// let puzzle = Puzzle::from_toml("board = '1x4'\nlabels = 'a b c d'\npieces = 'I1:0..1,I2:0..1,I3:0..1'")?;
    /// let rows = Family::new(puzzle).leave("a..d")?.collections(|solver, _| solver)?;
    /// assert_eq!(Vec::from_iter(rows.iter().map(|row| (row.solvable, row.of))), [(2, 4), (4, 4)]);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn collections(&self, configure: impl Fn(Solver, Option<usize>) -> Solver) -> Result<Vec<Coverage>> {
        let members = || (0..self.count()).filter(|&member| self.labels(member).is_some());
        let mut summary = Summary::default();
        if !self.summarise_together(&mut summary, |solver| configure(solver, None)) {
            for member in members() {
                for collection in self.puzzle(member)?.collections(|solver| configure(solver, Some(member))) {
                    let collection = collection.map_err(|error| self.placing(member, error))?;
                    let copies = Vec::from_iter(collection.pieces.iter().map(|piece| piece.1));
                    summary.add(&copies, collection.count);
                }
            }
        }
        let of = members().count();
        let coverage = |(copies, (solvable, least, most)): (Vec<u32>, _)| Coverage {
            pieces: self.puzzle.pieces.iter().map(|piece| piece.name.clone()).zip(copies).collect(),
            solvable,
            of,
            least: if solvable == of { least } else { Count::default() },
            most,
        };
        Ok(summary.0.into_iter().map(coverage).collect())
    }

    /// Lists the tilings of all members in one search. That is given up, with nothing added, if it fails or if there are
    /// so many for each collection and member that counting them is quicker. Each member can then say what is wrong.
    fn summarise_together(&self, summary: &mut Summary, configure: impl FnOnce(Solver) -> Solver) -> bool {
        let (pieces, tuning) = (self.puzzle.pieces.len(), Tuning::DEFAULT.tiling);
        let is_worthwhile = |tilings, keys| tilings <= tuning.most_tallied + tuning.tilings_per_count * keys;
        let tally = (!self.lists.is_empty()).then(|| {
            let tiler = self.puzzle.with_choices(&self.label_lists()).ok()?;
            tiler.tally(&configure(tiler.solver()), 0, is_worthwhile).ok()?
        });
        let Some(tally) = tally.flatten() else { return false };
        tally.into_iter().for_each(|(key, count)| summary.add(&key[..pieces], count.into()));
        true
    }
}

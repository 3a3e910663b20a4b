//! The next move for a player who is stuck.

use super::board::Mark;
use super::cell_list::CellList;
use super::{Placement, Puzzle, Tiler, Tiling};
use crate::error::{Error, ErrorKind, Result};
use crate::model::matrix::{Entry, Item, Matrix};
use crate::model::{Model, Solution};
use crate::solver::Solver;

/// The fewest placed pieces that must go, and then one placement that leads to a tiling; see [`Tiler::hint`].
#[derive(Clone, Debug)]
pub struct Hint {
    pub(crate) lift: Tiling,
    /// It has one copy or none.
    pub(crate) place: Tiling,
    /// The pieces that are on the board afterwards.
    pub(crate) after: Tiling,
}

impl Hint {
    /// The pieces to take off the board.
    pub fn lift(&self) -> impl ExactSizeIterator<Item = Placement<'_>> {
        self.lift.pieces()
    }

    /// The piece to put on it then; `None` if those that stay are a tiling already.
    pub fn place(&self) -> Option<Placement<'_>> {
        self.place.pieces().next()
    }
}

impl Puzzle {
    /// The same puzzle with no piece placed. The cells under them are to be covered.
    #[must_use]
    pub fn cleared(mut self) -> Self {
        if self.board.has_placed_pieces() {
            let lifted = |mark| if matches!(mark, Mark::Placed(_)) { Mark::Open } else { mark };
            let cells = self.board.cells.iter().map(|&(cell, mark)| (cell, lifted(mark)));
            self.board.cells = CellList::Listed(cells.collect());
        }
        self
    }
}

impl Tiler {
    /// A move from the pieces that the board comes with; `None` if there is no tiling even without them. `configure` is
    /// given the solver of each of up to three runs.
    ///
    /// ```
    /// let tiler = polycover::Puzzle::from_toml("board = '.II.'\npieces = 'I2:2'")?.tiler()?;
    /// let hint = tiler.hint(|solver| solver)?.unwrap();
    /// assert_eq!((hint.lift().len(), hint.place().unwrap().cells[0].x), (1, 0));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn hint(&self, configure: impl Fn(Solver) -> Solver) -> Result<Option<Hint>> {
        self.hint_within(&|| self.puzzle().clone().cleared().tiler(), &configure)
    }

    /// The same, but it lifts no piece that is also on the board of `cleared`, which is otherwise the same puzzle.
    pub(crate) fn hint_within(
        &self,
        cleared: &dyn Fn() -> Result<Self>,
        configure: &dyn Fn(Solver) -> Solver,
    ) -> Result<Option<Hint>> {
        let placed = self.start();
        if self.puzzle().is_separable {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "a hint cannot keep to the tilings that come apart",
            ));
        } else if self.is_tiling(&placed) {
            return Ok(Some(self.step(&placed, &placed)));
        } else if let Some(solution) = configure(self.solver()).solve()? {
            return Ok(Some(self.step(&placed, &self.tiling(&solution))));
        } else if self.encoding.layout.placed.is_empty() {
            return Ok(None);
        }
        let cleared = cleared()?;
        // The adapter's own checks and searches are the quickest to see that there is no tiling at all.
        if configure(cleared.solver()).solve()?.is_none() {
            return Ok(None);
        }
        let options = cleared.model().option_count();
        let best = configure(Solver::new(&cleared.with_lifts(&placed))).best(1);
        Ok(best.map_err(|error| error.without_partial())?.first().map(|best| {
            let own = best.options().iter().filter(|&&option| option < options);
            cleared.step(&placed, &cleared.tiling(&Solution::new(own.map(|&option| option as u32))))
        }))
    }

    fn is_tiling(&self, pieces: &Tiling) -> bool {
        self.solution(pieces.pieces().map(|piece| (piece.name, piece.cells))).is_ok()
    }

    /// The model, with an item for each copy. That is covered by the option that has the copy, or else by a further
    /// one that lifts it. Only those cost anything.
    fn with_lifts(&self, copies: &Tiling) -> Model {
        let whole = self.model().matrix();
        let mut matrix =
            Matrix::new([whole.items.clone(), vec![Item::EXACT; copies.copies().len()]].concat());
        let items = (whole.items.len() as u32..matrix.items.len() as u32).map(Entry::once);
        let mut added = vec![Vec::new(); whole.option_count()];
        for ((kind, cells), item) in copies.copies().zip(items.clone()) {
            let options = self.encoding.options(self.placement(kind, cells).as_slice());
            options.options().iter().for_each(|&option| added[option].push(item));
        }
        whole
            .options()
            .zip(added)
            .for_each(|(entries, added)| matrix.push(entries.iter().copied().chain(added)));
        items.for_each(|item| matrix.push([item]));
        let costs =
            (0..matrix.option_count()).map(|option| (option >= whole.option_count()).into()).collect();
        Model::costed(matrix, costs, 0)
    }

    /// The way from some copies towards a tiling. Of the copies that are missing, the first in reading order is placed.
    fn step(&self, placed: &Tiling, goal: &Tiling) -> Hint {
        let [own, wanted] = [placed, goal].map(|tiling| foldhash::HashSet::from_iter(tiling.copies()));
        let is_kept = Vec::from_iter(goal.copies().map(|copy| own.contains(&copy)));
        let is_lifted = Vec::from_iter(placed.copies().map(|copy| !wanted.contains(&copy)));
        let is_finished = self.is_tiling(&goal.select(|copy| is_kept[copy]));
        let missing = goal.pieces().enumerate().filter(|&(copy, _)| !is_finished && !is_kept[copy]);
        let next = missing.min_by_key(|(_, piece)| {
            let cells = piece.brick.map(|brick| brick.at).into_iter().chain(piece.cells.iter().copied());
            cells.map(|cell| self.lattice().reading_order(cell)).min()
        });
        let next = next.map(|(copy, _)| copy);
        Hint {
            lift: placed.select(|copy| is_lifted[copy]),
            place: goal.select(|copy| Some(copy) == next),
            after: goal.select(|copy| is_kept[copy] || Some(copy) == next),
        }
    }
}

//! A puzzle with its model built.

use std::sync::Arc;

use super::encoding::Encoding;
use super::layout::Layout;
use super::motions::{self, Distinct};
use super::obstacles;
use super::puzzle::Puzzle;
use super::reason::Reason;
use super::separable::Separable;
use super::shortcuts::TilingShortcuts;
use super::solved::Tiling;
use crate::error::Result;
use crate::geometry::{Cell, Lattice};
use crate::model::{Model, Solution};
use crate::solver::{Solver, Symmetries};
use crate::tuning::Tuning;

/// A [`Puzzle`] that is ready to solve. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Tiler {
    pub(super) encoding: Arc<Encoding>,
    /// A quick proof that there is no tiling.
    pub(super) obstacle: Option<Reason>,
}

impl Puzzle {
    /// Checks the puzzle and builds its model.
    pub fn tiler(&self) -> Result<Tiler> {
        if self.is_separable {
            self.check_sliding()?;
        }
        let encoding = Arc::new(Encoding::new(Layout::new(self.clone())?, &Tuning::DEFAULT)?);
        Ok(Tiler { obstacle: obstacles::find(&encoding), encoding })
    }
}

impl Tiler {
    /// A proof that there is no tiling, if a quick check finds one.
    pub fn obstacle(&self) -> Option<&Reason> {
        self.obstacle.as_ref()
    }

    /// The tiler of the [separable](Puzzle::separable) puzzle. The model is the same, so it is built again only if it is shared.
    pub(crate) fn separable(mut self) -> Result<Self> {
        self.puzzle().check_sliding()?;
        match Arc::get_mut(&mut self.encoding).and_then(|own| Arc::get_mut(&mut own.layout)) {
            Some(layout) => layout.puzzle.is_separable = true,
            None => self = self.puzzle().clone().separable(true).tiler()?,
        }
        Ok(self)
    }

    /// The puzzle that it was made from.
    pub fn puzzle(&self) -> &Puzzle {
        &self.encoding.layout.puzzle
    }

    /// The puzzle's lattice.
    pub fn lattice(&self) -> Lattice {
        self.encoding.layout.lattice()
    }

    /// The exact-cover model. Its items' names may change between releases. For bricks, it may be [too large to build](Model::check_size).
    pub fn model(&self) -> &Model {
        &self.encoding.model
    }

    /// The cells that the model's first items are; `None` if each stands for several.
    pub(crate) fn cell_items(&self) -> Option<Vec<Cell>> {
        self.encoding.orbits.is_none().then(|| self.encoding.layout.free.cells().collect())
    }

    /// The cell that an item of the model is, if it is one.
    pub(crate) fn item_cell(&self, item: usize) -> Option<Cell> {
        self.encoding.item_cell(item)
    }

    /// The pieces that were already placed.
    pub(crate) fn start(&self) -> Tiling {
        Tiling::of_placements(self.encoding.clone(), &[])
    }

    /// A solver for all tilings, which knows the board's symmetries and the quick [`Reason`]s.
    pub fn solver(&self) -> Solver {
        self.solver_with(&self.symmetries(Distinct::All))
    }

    /// A solver that counts and lists one tiling from each symmetry class.
    pub fn distinct_solver(&self, distinct: Distinct) -> Solver {
        let all = self.symmetries(Distinct::All);
        let classes = if distinct == Distinct::All { all.clone() } else { self.symmetries(distinct) };
        self.solver_with(&all).distinct(&classes)
    }

    fn solver_with(&self, symmetries: &Symmetries) -> Solver {
        let solver = Solver::new(self.model()).symmetries(symmetries);
        let solver = TilingShortcuts::new(&self.encoding)
            .into_iter()
            .fold(solver, |solver, own| solver.shortcuts(Arc::new(own)));
        let filter = self.puzzle().is_separable.then(|| Arc::new(Separable(self.encoding.clone())));
        let solver = filter.into_iter().fold(solver, |solver, filter| solver.filter(filter));
        if self.obstacle.is_some() { solver.proved_unsolvable() } else { solver }
    }

    fn symmetries(&self, distinct: Distinct) -> Symmetries {
        let encoding = self.encoding.clone();
        Symmetries::lazy(self.model(), move || motions::permutations(encoding, distinct))
    }

    /// The pieces that a solution of this puzzle's model puts on the board.
    ///
    /// # Panics
    /// May panic if the solution is another model's.
    pub fn tiling(&self, solution: &Solution) -> Tiling {
        Tiling::new(self.encoding.clone(), solution)
    }
}

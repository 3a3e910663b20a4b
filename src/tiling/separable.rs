//! Tilings of cubes that come apart.

use std::sync::Arc;

use super::encoding::Encoding;
use super::puzzle::Puzzle;
use super::solved::Tiling;
use crate::error::{Error, Result};
use crate::geometry::{Brick, Cell, Lattice};
use crate::model::Solution;
use crate::sliding::{self, Body, Disassembly, Effort};
use crate::solver::{Filter, Solver};

impl Puzzle {
    /// Keeps to the tilings that come apart completely by straight slides along the axes. Turns are not tried, and only
    /// pieces are in the way: the board's walls are not. It is for cubes, with no `wrap` or `overlap`.
    ///
    /// The solver of such a puzzle tests each tiling in turn. It can solve, list and count, and uses no checkpoint.
    ///
    /// ```
    /// let lock = polycover::Puzzle::from_toml(polycover::Example::find("lock")?.text())?;
    /// let tiler = lock.separable(true).tiler()?;
    /// let tiling = tiler.tiling(&tiler.solver().solve()?.unwrap());
    /// assert!(tiling.disassembly(&tiler.solver())?.unwrap().level()[0] > 1);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    #[must_use]
    pub fn separable(mut self, is_separable: bool) -> Self {
        self.is_separable = is_separable;
        self
    }

    /// Whether it keeps to the tilings that [come apart](Self::separable).
    pub fn is_separable(&self) -> bool {
        self.is_separable
    }

    /// The group of a BurrTools file that a piece is in.
    pub(crate) fn bond(&self, name: &str) -> Option<u32> {
        self.pieces.iter().zip(&self.dialect.bonds).find(|own| own.0.name == name).and_then(|own| *own.1)
    }

    /// Fails unless its tilings are solids that can slide.
    pub(crate) fn check_sliding(&self) -> Result<()> {
        match self.board.lattice {
            _ if self.dialect.has_split_bonds => {
                Err(Error::input("pieces cannot be taken apart where a group has only some copies of one"))
            }
            Lattice::Cube if self.wrap.is_none() && !self.overlap => Ok(()),
            Lattice::Cube => Err(Error::input("pieces that `wrap` or `overlap` cannot be taken apart")),
            _ => Err(Error::input("only a puzzle of cubes can be taken apart")),
        }
    }
}

impl Tiling {
    /// Slides that take it apart, by the rules of [`Puzzle::separable`]; `None` if there are none. The search keeps to a
    /// solver's limits.
    pub fn disassembly(&self, limits: &Solver) -> Result<Option<Disassembly>> {
        self.layout().puzzle.check_sliding()?;
        let bodies = self.bodies();
        limits.within_limits(&|spend, bytes| {
            let effort = Effort { spend, bytes };
            let may_part = self.layout().puzzle.is_separable || sliding::comes_apart(&bodies, effort).ok()?;
            if may_part { sliding::disassemble(&bodies, effort).ok() } else { Some(None) }
        })
    }

    /// A choice of a cell to leave out is no piece.
    fn bodies(&self) -> Vec<Body> {
        let puzzle = &self.layout().puzzle;
        let body = |((kind, cells), brick): ((usize, &[Cell]), Option<Brick>)| {
            let mut body = brick.map_or_else(|| Body::of_cells(cells), Body::of_brick);
            body.bond = puzzle.dialect.bonds.get(kind).copied().flatten();
            (kind < puzzle.pieces.len()).then_some(body)
        };
        self.copies().zip(self.bricks()).filter_map(body).collect()
    }
}

pub(super) struct Separable(pub Arc<Encoding>);

impl Filter for Separable {
    fn passes(&self, solution: &Solution, spend: &dyn Fn(u64) -> bool, bytes: usize) -> Option<bool> {
        sliding::comes_apart(&Tiling::new(self.0.clone(), solution).bodies(), Effort { spend, bytes }).ok()
    }
}

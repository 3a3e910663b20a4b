//! The cells of a board or a piece, which for a brick are listed only if they are read.

use std::ops::Deref;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::geometry::{Brick, Cell};
use crate::limits;
use crate::sync::Once;

/// A brick that is past the limit on cells reads as empty, so whatever needs its cells must [check](Self::check) first.
#[derive(Clone)]
pub(crate) enum CellList<T = Cell> {
    Listed(Vec<T>),
    Brick(Brick, Arc<Once<Vec<T>>>),
}

impl<T: From<Cell>> CellList<T> {
    pub fn of_brick(brick: Brick) -> Self {
        Self::Brick(brick, Arc::new(Once::new()))
    }

    /// The brick, if it was given as one.
    pub fn brick(&self) -> Option<Brick> {
        if let Self::Brick(brick, _) = self { Some(*brick) } else { None }
    }

    /// The number of cells, with no need to list them.
    pub fn volume(&self) -> u128 {
        self.brick().map_or_else(|| self.len() as u128, Brick::volume)
    }

    pub fn check(&self, owner: &str) -> Result<()> {
        if self.volume() <= limits::CELLS as u128 {
            return Ok(());
        }
        let cause = "only a puzzle of plain rectangles or bricks may be larger";
        Err(Error::input(format!("{owner} has more than {} cells; {cause}", limits::CELLS)))
    }
}

impl<T: From<Cell>> Deref for CellList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Listed(cells) => cells,
            Self::Brick(brick, _) if brick.volume() > limits::CELLS as u128 => &[],
            Self::Brick(brick, cells) => cells.get_or_init(|| brick.cells().map(T::from).collect()),
        }
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for CellList<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Listed(cells) => cells.fmt(f),
            Self::Brick(brick, _) => brick.fmt(f),
        }
    }
}

//! The cells of a piece or a tray that is to be made.

use crate::error::{Error, Result};
use crate::geometry::{Cell, Lattice, Motion, bounding_box};
use crate::limits;
use crate::tiling::{Board, Mark, checked};

/// Different cells of a lattice, within the limits on what is made.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub lattice: Lattice,
    pub cells: Vec<Cell>,
}

pub(super) fn check_cells(cells: u128, subject: &str) -> Result<()> {
    if cells <= limits::MADE_CELLS as u128 {
        return Ok(());
    }
    Err(Error::input(format!("{subject} more than {} cells, which is too many to make", limits::MADE_CELLS)))
}

impl Shape {
    pub fn new(lattice: Lattice, cells: Vec<Cell>, owner: &str) -> Result<Self> {
        let cells = lattice.normalised(Motion::IDENTITY, &checked(lattice, cells, owner)?);
        let shape = Self { lattice, cells };
        let cause = if lattice == Lattice::Sphere {
            "is of balls; only squares, cubes, hexagons and triangles can be made".into()
        } else if shape.cells.is_empty() {
            "has no cell".into()
        } else if shape.span() > limits::MADE_SPAN {
            format!("is more than {} cells across, which is too large to make", limits::MADE_SPAN)
        } else {
            return Ok(shape);
        };
        Err(Error::input(format!("{owner} {cause}")))
    }

    /// A cell that is left out by its label stays in the tray, which serves for every label.
    pub fn of_board(board: &Board) -> Result<Self> {
        check_cells(board.cells.volume(), "the board has")?;
        Self::new(board.lattice, board.select(|mark| mark != Mark::Wall), "the board")
    }

    fn sides(&self) -> [i32; 3] {
        let (low, high) = bounding_box(self.cells.iter().copied());
        high.minus(low).axes().map(|extent| extent + 1)
    }

    /// The most cells along any axis.
    pub fn span(&self) -> i32 {
        self.sides().into_iter().fold(0, i32::max)
    }

    /// Cubes that lie in one plane become squares.
    pub fn laid_flat(self) -> Option<Self> {
        if self.lattice != Lattice::Cube {
            return Some(self);
        }
        let thin = self.sides().iter().rposition(|&side| side == 1)?;
        let square = |cell: &Cell| Cell::from([1, 2].map(|step| cell.axes()[(thin + step) % 3]));
        Some(Self { lattice: Lattice::Square, cells: self.cells.iter().map(square).collect() })
    }
}

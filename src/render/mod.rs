//! Pictures of tilings and fillings: plain letters, terminal colours and SVG.

mod compose;
mod letters;
mod outline;
mod palette;
mod svg;
mod terminal;

use crate::geometry::{Cell, Lattice};

/// A picture of a [`Tiling`](crate::Tiling) or a [`Filling`](crate::Filling).
///
/// It displays as plain letters; a tiling's can be pasted back as a board. What pictures look like
/// may change between releases.
#[derive(Clone, Debug)]
pub struct Picture {
    title: String,
    /// A flat lattice: a box is shown as panels of squares.
    lattice: Lattice,
    panels: Vec<Panel>,
    /// Whether the panels are the layers of one box.
    layered: bool,
    figures: Vec<Figure>,
}

#[derive(Clone, Debug, Default)]
struct Panel {
    caption: String,
    tiles: Vec<(Cell, Tile)>,
    /// The mark, in letters, of a place that has no tile.
    background: char,
}

/// One copy of a piece.
#[derive(Clone, Debug)]
struct Figure {
    name: String,
    letter: char,
    /// Its letter or, beside a copy that has that, a spare one.
    mark: char,
    /// An index into the palette that no touching figure has.
    colour: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Tile {
    Figure(usize),
    /// A cell with no piece on it, and its mark in letters.
    Empty(char),
    /// A cell that was taken off the board, and its label.
    Left(String),
}

impl Tile {
    /// Tiles with the same owner have no outline between them.
    fn owner(&self) -> usize {
        match *self {
            Self::Figure(figure) => figure + 2,
            Self::Empty(_) => 0,
            Self::Left(_) => 1,
        }
    }
}

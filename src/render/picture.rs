//! What a picture holds, whichever way it is drawn.

use super::palette::Colour;
use crate::geometry::{Brick, Cell, Lattice, Seams};
use crate::sliding::Move;

/// A picture of a [`Tiling`](crate::Tiling), a [`Filling`](crate::Filling), a [`Challenge`](crate::Challenge) or a piece.
///
/// It displays as plain letters; a tiling's can be pasted back as a board, unless its pieces overlap. Very large bricks are listed instead. What pictures look like
/// may change between releases.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub(super) title: String,
    pub(super) subject: Subject,
    /// Whether a cell that is left out stays a cell in plain letters, so that they paste back beside the board's `labels`.
    pub(super) keeps_labels: bool,
    /// A flat lattice: a solid is shown as panels of squares.
    pub(super) lattice: Lattice,
    pub(super) panels: Vec<Panel>,
    /// If the panels are the layers of one solid, what that is made of.
    pub(super) solid: Option<Lattice>,
    pub(super) seams: Seams,
    pub(super) figures: Vec<Figure>,
    /// For bricks that are large beside a cell. Very large ones have no panels beside it.
    pub(super) scene: Option<Scene>,
    pub(super) margins: Option<Margins>,
    /// Those that take its figures apart, as they are seen, if they are known.
    pub(super) moves: Option<Vec<Move>>,
}

/// The totals below a board of squares and to its right.
#[derive(Clone, Debug)]
pub(super) struct Margins {
    /// The first and the last column and row.
    pub bounds: [Cell; 2],
    /// Those of the columns and of the rows, each all or none. `?` is any.
    pub totals: [Vec<String>; 2],
}

/// A packing of bricks.
#[derive(Clone, Debug)]
pub(super) struct Scene {
    pub lattice: Lattice,
    pub board: Brick,
    /// One for each figure.
    pub bricks: Vec<Brick>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Subject {
    Tiling,
    /// A tiling whose empty cells are yet to be covered.
    Challenge,
    /// One piece, which the title names.
    Piece,
    HeatMap,
    #[default]
    Filling,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Panel {
    pub caption: String,
    pub layer: i32,
    pub tiles: Vec<(Cell, Tile)>,
    /// The mark, in letters, of a place that has no tile.
    pub background: char,
    /// The letters of a pattern.
    pub pattern: Vec<(Cell, char)>,
}

/// One copy of a piece.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub name: String,
    pub letter: char,
    /// Its letter or, beside a copy that has that, a spare one.
    pub mark: char,
    /// Its piece's colour, which a legend shows. Beside another copy it is a lighter tint of that.
    pub colour: Colour,
    /// Its colour in a terminal, which has few tints and may have no room for outlines. No touching figure has it, unless
    /// it is the user's.
    pub contrast: Colour,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Tile {
    Figure(usize),
    /// A cell with no piece on it, and its mark in letters.
    Empty(char),
    /// A cell that was taken off the board, and its label.
    Left(String),
    /// A cell that only the pieces of other panels cover.
    Elsewhere,
    Shaded(Box<Shade>),
}

/// A cell's colour, the word on it, and its mark in letters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Shade {
    pub colour: Colour,
    pub word: String,
    pub mark: char,
}

impl Picture {
    /// Adds another's panels, under a caption. A view in space could not show several boards, so it has none.
    pub(super) fn append(&mut self, other: Self, caption: &str) {
        self.lattice = other.lattice;
        for panel in other.panels {
            let comma = if panel.caption.is_empty() { "" } else { ", " };
            self.panels.push(Panel { caption: format!("{caption}{comma}{}", panel.caption), ..panel });
        }
    }

    /// The cells of all tiles and, if there are totals, the board's corners.
    pub(super) fn extremes(&self) -> impl Iterator<Item = Cell> {
        let tiles = self.panels.iter().flat_map(|panel| &panel.tiles).map(|tile| tile.0);
        tiles.chain(self.margins.iter().flat_map(|margins| margins.bounds))
    }
}

impl Tile {
    /// Tiles with the same owner have no outline between them.
    pub fn owner(&self) -> usize {
        match *self {
            Self::Figure(figure) => figure + 3,
            Self::Empty(_) => 0,
            Self::Left(_) => 1,
            Self::Elsewhere => 2,
            Self::Shaded(ref shade) => {
                !shade.colour.0.iter().fold(0, |all, &part| all << 8 | usize::from(part))
            }
        }
    }
}

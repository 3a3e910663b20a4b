//! What an editor draws with.

use super::drawing::Drawing;
use crate::geometry::{Cell, Lattice};
use crate::render::compose::posed;
use crate::render::outline::{self, Point};
use crate::tiling::{Kind, Puzzle};

/// A kind of piece in one orientation as an SVG document with no background, and its colour.
pub(crate) fn icon(puzzle: &Puzzle, number: usize, kind: &Kind, orientation: usize) -> (String, String) {
    const EDGE: f64 = 3.0;
    let picture = posed(puzzle, number, kind, orientation);
    let mut icon = Drawing::default();
    icon.place([EDGE; 2], picture.drawing(true, 0.0));
    icon.size = icon.size.map(|side| side + EDGE);
    let shown = icon.size.map(|side| side.ceil().to_string());
    (icon.document(shown, "none"), picture.figures[0].colour.to_string())
}

/// The corners and the centre of a flat cell, with rows one unit apart.
pub(crate) fn polygon(lattice: Lattice, cell: Cell) -> (Vec<Point>, Point) {
    (outline::corners(lattice, cell).into_vec(), outline::centre(lattice, cell))
}

//! Pictures in separate parts, for a page that arranges them itself.

use super::drawing::Drawing;
use super::sheet::{DETAILED_CELLS, WIDEST_ROW, legend_figures, swatch};
use crate::geometry::{Cell, Lattice};
use crate::render::compose::posed;
use crate::render::outline::{self, Point};
use crate::render::picture::{Picture, Subject};
use crate::tiling::{Kind, Puzzle};

/// An SVG document, and its caption.
pub(crate) type Part = (String, String);

/// A document with no background, whose words are light on a dark page.
fn document(drawing: Drawing) -> String {
    const EDGE: f64 = 3.0;
    let mut framed = Drawing::default();
    framed.add("<style>@media (prefers-color-scheme: dark) { svg { color: #ddd } }</style>".into());
    framed.place([EDGE; 2], drawing);
    framed.size = framed.size.map(|side| side + EDGE);
    let shown = framed.size.map(|side| side.ceil().to_string());
    framed.document(shown, "none")
}

fn parts(drawings: Vec<(Drawing, String)>) -> Vec<Part> {
    drawings.into_iter().map(|(drawing, caption)| (document(drawing), caption)).collect()
}

impl Picture {
    /// Its panels, and a solid's view in space.
    pub(crate) fn view_parts(&self) -> Vec<Part> {
        parts(self.views(self.cells() <= DETAILED_CELLS))
    }

    pub(crate) fn legend_parts(&self) -> Vec<Part> {
        let figures = legend_figures(std::slice::from_ref(self));
        parts(figures.into_iter().map(|figure| (swatch(figure), figure.name.clone())).collect())
    }

    /// Fails with the reason why a solid has none.
    pub(crate) fn step_parts(&self) -> Result<Vec<Part>, &'static str> {
        if self.cells() <= DETAILED_CELLS { self.steps().map(parts) } else { Ok(Vec::new()) }
    }
}

/// A tiling's one panel, or its view in space, with its empty cells white.
pub(crate) fn icon_of(picture: Picture) -> String {
    let subject = if picture.solid.is_some() { Subject::Tiling } else { Subject::Challenge };
    Picture { subject, ..picture }.view_parts().pop().unwrap_or_default().0
}

/// A kind of piece in one orientation as an SVG document, and its colour.
pub(crate) fn icon(puzzle: &Puzzle, number: usize, kind: &Kind, orientation: usize) -> (String, String) {
    let picture = posed(puzzle, number, kind, orientation);
    (document(picture.drawing(true, WIDEST_ROW)), picture.figures[0].colour.to_string())
}

/// The corners and the centre of a flat cell, with rows one unit apart.
pub(crate) fn polygon(lattice: Lattice, cell: Cell) -> (Vec<Point>, Point) {
    (outline::corners(lattice, cell).into_vec(), outline::centre(lattice, cell))
}

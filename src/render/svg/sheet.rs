//! One picture, or a sheet of them.

use super::drawing::{Drawing, GUTTER, INK, SMALL_TEXT, UNIT};
use super::flat::{Panels, ink};
use super::solid::Solid;
use crate::geometry::Lattice;
use crate::render::picture::{Figure, Picture, Subject};

/// Around the sheet and between pictures.
const MARGIN: f64 = 1.1 * UNIT;
/// A row of panels is no wider, unless two are.
pub(super) const WIDEST_ROW: f64 = 24.0 * UNIT;
/// The most cells that are drawn in detail, and in space.
pub(super) const DETAILED_CELLS: usize = 20_000;
/// The side of a colour in the legend.
const SWATCH: f64 = 0.5 * UNIT;
/// The longest side at which a document opens, in pixels. Viewers give up on far larger ones.
const MOST_PIXELS: f64 = 4000.0;

impl Picture {
    /// An SVG document of the pictures, in rows and columns, under the first one's title and above a legend. A
    /// solid also gets a view in space and, if it is alone, the steps that build it.
    pub fn svg(pictures: &[Self]) -> String {
        let is_detailed = pictures.iter().map(Self::cells).sum::<usize>() <= DETAILED_CELLS;
        let drawings =
            Vec::from_iter(pictures.iter().map(|picture| picture.drawing(is_detailed, WIDEST_ROW)));
        // About as wide as it is tall.
        let area: f64 =
            drawings.iter().map(|drawing| (drawing.size[0] + MARGIN) * (drawing.size[1] + MARGIN)).sum();
        let all = Drawing::flow(drawings, 1.15 * area.sqrt(), [MARGIN; 2]);
        let width = all.size[0].max(6.0 * UNIT);
        let title =
            pictures.first().filter(|first| first.subject != Subject::Piece).map_or("", |first| &first.title);
        let title = Drawing::label(title, 0.5 * UNIT).fitted([width, UNIT]);
        let steps = match pictures {
            [alone] if is_detailed => alone.all_steps(width),
            _ => Drawing::default(),
        };
        let legend = if is_detailed { legend(pictures, width) } else { Drawing::default() };

        let mut sheet = Drawing::default();
        sheet.place([MARGIN; 2], Drawing::stack([title, all, legend, steps], 1.5 * GUTTER));
        sheet.size = sheet.size.map(|side| (side + MARGIN).ceil());
        let shrink = sheet.fit([MOST_PIXELS; 2]);
        let shown = sheet.size.map(|side| (shrink * side).round().max(1.0).to_string());
        sheet.document(shown, "#fff")
    }

    pub(super) fn cells(&self) -> usize {
        self.scene.as_ref().map_or_else(
            || self.panels.iter().map(|panel| panel.tiles.len()).sum(),
            |scene| scene.bricks.len(),
        )
    }

    /// Its panels and then a solid's view in space, each with its caption.
    pub(super) fn views(&self, is_detailed: bool) -> Vec<(Drawing, String)> {
        if let Some(scene) = &self.scene {
            return scene.drawings(&self.figures);
        }
        let solid = self.solid.filter(|_| is_detailed).map(|_| Solid::new(self));
        let flat = Panels::new(self, is_detailed);
        let mut views = match (&solid, self.subject) {
            (Some(_), Subject::Piece) => Vec::new(),
            (Some(solid), _) if self.solid == Some(Lattice::Sphere) => {
                let caption =
                    |number: usize| if number == 1 { "bottom".into() } else { format!("layer {number}") };
                solid.ball_layers().into_iter().zip((1..).map(caption)).collect()
            }
            _ => self.panels.iter().map(|panel| (flat.draw(panel), panel.caption.clone())).collect(),
        };
        views.extend(solid.map(|solid| {
            let colour = |figure: usize| Some(self.figures[figure].colour);
            (solid.view(self.subject == Subject::Challenge, colour), String::new())
        }));
        views
    }

    /// Its views, in rows of about this width.
    pub(super) fn drawing(&self, is_detailed: bool, width: f64) -> Drawing {
        let views = Vec::from_iter(self.views(is_detailed).into_iter().map(|(drawing, caption)| {
            Drawing::stack([drawing, Drawing::label(&caption, SMALL_TEXT)], GUTTER / 3.0)
        }));
        let two =
            views.first().filter(|_| self.scene.is_none()).map_or(0.0, |view| 2.0 * view.size[0] + GUTTER);
        let name =
            Drawing::label(if self.subject == Subject::Piece { &self.title } else { "" }, 1.5 * SMALL_TEXT);
        Drawing::stack([Drawing::flow(views, width.max(two), [GUTTER; 2]), name], GUTTER / 3.0)
    }
}

/// The first copy of each piece in some tilings.
pub(super) fn legend_figures(pictures: &[Picture]) -> Vec<&Figure> {
    let tilings =
        pictures.iter().filter(|picture| matches!(picture.subject, Subject::Tiling | Subject::Challenge));
    let mut names = foldhash::HashSet::default();
    tilings.flat_map(|picture| &picture.figures).filter(|figure| names.insert(&figure.name)).collect()
}

/// A piece's letter on its colour.
pub(super) fn swatch(figure: &Figure) -> Drawing {
    let mut swatch = Drawing::blank([SWATCH; 2]);
    swatch.add(format!(
        r#"<rect width="{SWATCH}" height="{SWATCH}" rx="3" fill="{}" stroke="{INK}"/>"#,
        figure.colour
    ));
    swatch.text([SWATCH / 2.0; 2], 0.65 * SWATCH, ink(figure.colour.is_dark()), &figure.letter.to_string());
    swatch
}

fn legend(pictures: &[Picture], width: f64) -> Drawing {
    let entry = |figure: &Figure| {
        let mut entry = swatch(figure);
        let name = Drawing::label(&figure.name, SMALL_TEXT).fitted([width - 2.0 * SWATCH, UNIT]);
        entry.place([1.25 * SWATCH, (SWATCH - name.size[1]) / 2.0], name);
        entry
    };
    Drawing::flow(legend_figures(pictures).into_iter().map(entry), width, [GUTTER, GUTTER / 2.0])
}

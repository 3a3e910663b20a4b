//! One picture, or a sheet of them.

use indexmap::IndexMap;

use super::drawing::{Drawing, GUTTER, INK, SMALL_TEXT, UNIT};
use super::flat::{Panels, ink};
use super::solid::Solid;
use crate::geometry::Lattice;
use crate::render::picture::{Figure, Picture, Subject};

/// Around the sheet and between pictures.
const MARGIN: f64 = 1.1 * UNIT;
/// A row of panels is no wider, unless two are.
const WIDEST_ROW: f64 = 24.0 * UNIT;
/// The most cells that are drawn in detail, and in space.
const DETAILED_CELLS: usize = 20_000;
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
            [alone] if is_detailed => alone.steps(width),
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

    fn cells(&self) -> usize {
        self.scene.as_ref().map_or_else(
            || self.panels.iter().map(|panel| panel.tiles.len()).sum(),
            |scene| scene.bricks.len(),
        )
    }

    /// Its panels, in rows of about this width, and a solid's view in space.
    pub(super) fn drawing(&self, is_detailed: bool, width: f64) -> Drawing {
        let captioned = |drawing: Drawing, caption: &str| {
            Drawing::stack([drawing, Drawing::label(caption, SMALL_TEXT)], GUTTER / 3.0)
        };
        if let Some(scene) = &self.scene {
            let parts = scene
                .drawings(&self.figures)
                .into_iter()
                .map(|(drawing, caption)| captioned(drawing, &caption));
            return Drawing::flow(parts, width, [GUTTER; 2]);
        }
        let solid = self.solid.filter(|_| is_detailed).map(|_| Solid::new(self));
        let view = solid.as_ref().map(|solid| {
            solid.view(self.subject == Subject::Challenge, |figure| Some(self.figures[figure].colour))
        });
        let flat = Panels::new(self, is_detailed);
        let panels = match (&solid, self.subject) {
            (Some(_), Subject::Piece) => Vec::new(),
            (Some(solid), _) if self.solid == Some(Lattice::Sphere) => {
                let caption =
                    |number: usize| if number == 1 { "bottom".into() } else { format!("layer {number}") };
                solid
                    .ball_layers()
                    .into_iter()
                    .zip(1..)
                    .map(|(layer, number)| captioned(layer, &caption(number)))
                    .collect()
            }
            _ => self.panels.iter().map(|panel| captioned(flat.draw(panel), &panel.caption)).collect(),
        };
        let two = panels.first().map_or(0.0, |panel: &Drawing| 2.0 * panel.size[0] + GUTTER);
        let drawing = Drawing::flow(panels.into_iter().chain(view), width.max(two), [GUTTER; 2]);
        let name =
            Drawing::label(if self.subject == Subject::Piece { &self.title } else { "" }, 1.5 * SMALL_TEXT);
        Drawing::stack([drawing, name], GUTTER / 3.0)
    }
}

/// Each piece's letter on its first copy's colour, and its name.
fn legend(pictures: &[Picture], width: f64) -> Drawing {
    const SIDE: f64 = 0.5 * UNIT;
    let mut pieces = IndexMap::<&str, &Figure>::new();
    for picture in
        pictures.iter().filter(|picture| matches!(picture.subject, Subject::Tiling | Subject::Challenge))
    {
        for figure in &picture.figures {
            pieces.entry(&figure.name).or_insert(figure);
        }
    }
    let entry = |figure: &&Figure| {
        let mut entry = Drawing::blank([SIDE; 2]);
        entry.add(format!(
            r#"<rect width="{SIDE}" height="{SIDE}" rx="3" fill="{}" stroke="{INK}"/>"#,
            figure.colour
        ));
        entry.text([SIDE / 2.0; 2], 0.65 * SIDE, ink(figure.colour.is_dark()), &figure.letter.to_string());
        let name = Drawing::label(&figure.name, SMALL_TEXT).fitted([width - 2.0 * SIDE, UNIT]);
        entry.place([1.25 * SIDE, (SIDE - name.size[1]) / 2.0], name);
        entry
    };
    Drawing::flow(pieces.values().map(entry), width, [GUTTER, GUTTER / 2.0])
}

//! SVG: one picture, or a sheet of them.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::outline::{Corner, Point, boundary, in_plane, steps};
use super::palette;
use super::picture::{Panel, Picture, Tile};
use super::xml::Escaped;
use crate::geometry::Lattice;

/// Pixels to a cell.
const UNIT: f64 = 40.0;
/// In cells: around the sheet and between pictures, between panels, and the height of a line of text.
const MARGIN: f64 = 1.1;
const GUTTER: f64 = 0.35;
const LINE: f64 = 0.7;
const INK: &str = "#222";
/// No piece is grey, and a wall is the white of the page.
const UNCOVERED: &str = "#8a8a8a";
/// The most cells that get letters, names and a grid. Those take twenty times the room of the outlines.
const DETAILED_CELLS: usize = 20_000;
/// The longest side at which a document opens, in pixels. Viewers give up on far larger ones.
const MOST_PIXELS: f64 = 4000.0;

impl Picture {
    /// An SVG document of the pictures, in rows and columns, under the first one's title.
    pub fn svg(pictures: &[Self]) -> String {
        let mut svg = String::new();
        // Writing to a `String` cannot fail.
        let _ = sheet(&mut svg, pictures);
        svg
    }

    /// The panels to a row, and the room that each takes.
    fn panel_grid(&self) -> (usize, Point) {
        let [width, height] = self.frame().1;
        let caption = if self.panels.iter().any(|panel| !panel.caption.is_empty()) { LINE } else { 0.0 };
        let room = [width.max(2.0 * caption) + GUTTER, height + caption + GUTTER];
        (self.panels.len().clamp(1, ((24.0 / room[0]) as usize).max(2)), room)
    }

    fn size(&self) -> Point {
        let (across, room) = self.panel_grid();
        [
            across as f64 * room[0] - GUTTER,
            self.panels.len().div_ceil(across).max(1) as f64 * room[1] - GUTTER,
        ]
    }

    fn draw(&self, svg: &mut String, at: Point, is_detailed: bool) -> fmt::Result {
        let ((across, room), (origin, size)) = (self.panel_grid(), self.frame());
        for (index, panel) in self.panels.iter().enumerate() {
            let corner =
                [at[0] + (index % across) as f64 * room[0], at[1] + (index / across) as f64 * room[1]];
            let place = |point: Point| [0, 1].map(|axis| UNIT * (point[axis] - origin[axis] + corner[axis]));
            if !panel.caption.is_empty() {
                let ([x, y], [width, height]) = (place(origin), size.map(|side| UNIT * side));
                writeln!(
                    svg,
                    r##"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="#f3f3f3"/>"##
                )?;
                text(svg, [x + width / 2.0, y + height + UNIT * LINE / 2.0], 0.35, &panel.caption)?;
            }
            self.draw_panel(svg, panel, place, is_detailed)?;
        }
        Ok(())
    }

    /// Shapes are in whole numbers, under one transformation, which keeps them short.
    fn draw_panel(
        &self,
        svg: &mut String,
        panel: &Panel,
        place: impl Fn(Point) -> Point,
        is_detailed: bool,
    ) -> fmt::Result {
        let Some(&(first, _)) = panel.tiles.first() else { return Ok(()) };
        // Far from the origin, a viewer's floats would be too coarse.
        let origin = boundary(self.lattice, &[first])[0][0];
        let [across, down] = steps(self.lattice).map(|step| UNIT * step);
        let [x, y] = place(in_plane(self.lattice, origin));
        let pen = |width: f64| format!(r#"stroke-width="{:.3}""#, width / down);
        writeln!(
            svg,
            r#"<g transform="translate({x:.1} {y:.1}) scale({across:.6} {down:.6})" stroke="{INK}" stroke-linejoin="round">"#
        )?;
        let mut paths = BTreeMap::<(usize, String), (Path, &str)>::new();
        let mut grid = Path::new(origin);
        for (index, group) in Self::groups(panel).into_iter().enumerate() {
            let (fill, name) = match group[0].1 {
                Tile::Figure(figure) => {
                    (palette::hex(self.figures[figure].colour), &*self.figures[figure].name)
                }
                Tile::Empty(_) => (UNCOVERED.into(), "empty"),
                Tile::Left(_) => ("#fff".into(), "left out"),
            };
            let cells = Vec::from_iter(group.iter().map(|tile| tile.0));
            // Without detail, all pieces of a colour are one element.
            let key = (if is_detailed { index } else { 0 }, fill);
            paths
                .entry(key)
                .or_insert_with(|| (Path::new(origin), name))
                .0
                .add(boundary(self.lattice, &cells))?;
            if is_detailed {
                cells.iter().try_for_each(|&cell| grid.add(boundary(self.lattice, &[cell])))?;
            }
        }
        for ((_, fill), (path, name)) in paths {
            for part in path.parts {
                write!(svg, r#"<path d="{part}" fill="{fill}" {}"#, pen(2.5))?;
                if is_detailed {
                    writeln!(svg, "><title>{}</title></path>", Escaped(name))
                } else {
                    writeln!(svg, "/>")
                }?;
            }
        }
        for part in grid.parts {
            writeln!(svg, r#"<path d="{part}" fill="none" stroke-opacity=".15" {}/>"#, pen(1.0))?;
        }
        writeln!(svg, "</g>")?;
        let largest: f64 = if self.lattice == Lattice::Triangle { 0.36 } else { 0.45 };
        let words = if is_detailed { self.words(panel) } else { Vec::new() };
        words
            .iter()
            .try_for_each(|(at, word)| text(svg, place(*at), largest.min(1.15 / word.width() as f64), word))
    }
}

/// Path data, with each point given from the one before.
struct Path {
    origin: Corner,
    /// Each is the data of one element. XML parsers refuse an attribute of many megabytes.
    parts: Vec<String>,
    pen: Corner,
}

impl Path {
    const PART_BYTES: usize = 1 << 16;

    fn new(origin: Corner) -> Self {
        Self { origin, parts: Vec::new(), pen: origin }
    }

    /// Adds a shape with its holes, which must be in one element.
    fn add(&mut self, loops: Vec<Vec<Corner>>) -> fmt::Result {
        if self.parts.last().is_none_or(|part| part.len() > Self::PART_BYTES) {
            self.parts.push(String::new());
            self.pen = self.origin;
        }
        let Some(data) = self.parts.last_mut() else { return Ok(()) };
        for corners in loops {
            write!(data, "m{} {}", corners[0][0] - self.pen[0], corners[0][1] - self.pen[1])?;
            self.pen = corners[0];
            for pair in corners.windows(2) {
                match [0, 1].map(|axis| pair[1][axis] - pair[0][axis]) {
                    [x, 0] => write!(data, "h{x}"),
                    [0, y] => write!(data, "v{y}"),
                    [x, y] => write!(data, "l{x} {y}"),
                }?;
            }
            data.push('z');
        }
        Ok(())
    }
}

fn sheet(svg: &mut String, pictures: &[Picture]) -> fmt::Result {
    let room = pictures
        .iter()
        .map(Picture::size)
        .fold([0.0; 2], |room: Point, size| [0, 1].map(|axis| room[axis].max(size[axis] + MARGIN)));
    // As many columns as make the sheet about as wide as it is tall.
    let across =
        ((pictures.len() as f64 * room[1] / room[0]).sqrt().round() as usize).clamp(1, pictures.len().max(1));
    let title = pictures.first().map_or("", |picture| &picture.title);
    let top = MARGIN + if title.is_empty() { 0.0 } else { LINE };
    let [width, height] =
        [MARGIN + across as f64 * room[0], top + pictures.len().div_ceil(across) as f64 * room[1]];
    let (size, [width, height]) =
        (0.5_f64.min(1.6 * width / title.width() as f64), [width, height].map(|side| (UNIT * side).ceil()));
    let shrink = (MOST_PIXELS / width.max(height)).min(1.0);
    let [across_pixels, down_pixels] = [width, height].map(|side| (shrink * side).ceil());
    let cells: usize =
        pictures.iter().flat_map(|picture| &picture.panels).map(|panel| panel.tiles.len()).sum();
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{across_pixels}" height="{down_pixels}" viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">"#
    )?;
    writeln!(svg, r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)?;
    if !title.is_empty() {
        text(svg, [width / 2.0, UNIT * top / 2.0], size, title)?;
    }
    for (index, picture) in pictures.iter().enumerate() {
        picture.draw(
            svg,
            [MARGIN + (index % across) as f64 * room[0], top + (index / across) as f64 * room[1]],
            cells <= DETAILED_CELLS,
        )?;
    }
    svg.write_str("</svg>\n")
}

/// Text centred on a point. Its size is in cells.
fn text(svg: &mut String, [x, y]: Point, size: f64, words: &str) -> fmt::Result {
    let (size, baseline) = (UNIT * size, y + 0.36 * UNIT * size);
    writeln!(
        svg,
        r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size:.1}" fill="{INK}">{}</text>"#,
        Escaped(words)
    )
}

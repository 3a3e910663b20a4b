//! One panel of squares, hexagons or triangles.

use std::collections::BTreeMap;

use foldhash::HashMap;
use unicode_width::UnicodeWidthStr;

use super::drawing::{BARE_INK, Drawing, INK, UNIT};
use super::path::Path;
use crate::geometry::{Cell, Lattice};
use crate::render::outline::{Point, boundary, centre, in_plane, steps};
use crate::render::palette::Colour;
use crate::render::picture::{Panel, Picture, Subject, Tile};
use crate::render::xml::Escaped;

/// The room beside a seam, in cells, for its arrow.
const SEAM: f64 = 0.5;

/// A picture's panels, as they are drawn.
pub(super) struct Panels<'a> {
    pub picture: &'a Picture,
    /// The box that holds any one of them.
    frame: (Point, Point),
    /// Whether there are letters, names and a grid. Those take twenty times the room of the outlines.
    is_detailed: bool,
}

impl Picture {
    /// No piece is grey by default, and a wall is the white of the page.
    pub(super) fn colour(&self, tile: &Tile) -> Colour {
        match *tile {
            Tile::Figure(figure) => self.figures[figure].colour,
            Tile::Empty(_) if self.subject != Subject::Challenge => Colour([0x8a; 3]),
            Tile::Empty(_) | Tile::Left(_) => Colour([0xff; 3]),
            Tile::Elsewhere => Colour([0xe4; 3]),
            Tile::Shaded(ref shade) => shade.colour,
        }
    }
}

pub(super) fn ink(is_on_dark: bool) -> &'static str {
    if is_on_dark { "#fff" } else { INK }
}

impl<'a> Panels<'a> {
    pub fn new(picture: &'a Picture, is_detailed: bool) -> Self {
        let (mut origin, mut size) = picture.frame();
        for axis in (0..2).filter(|&axis| picture.seams.periods[axis] > 0) {
            origin[axis] = f64::from(picture.seams.corner.axes()[axis]) - SEAM;
            size[axis] = f64::from(picture.seams.periods[axis]) + 2.0 * SEAM;
        }
        Self { picture, frame: (origin, size), is_detailed }
    }

    fn place(&self, point: Point) -> Point {
        [0, 1].map(|axis| UNIT * (point[axis] - self.frame.0[axis]))
    }

    pub fn draw(&self, panel: &Panel) -> Drawing {
        let picture = self.picture;
        let mut drawing =
            Drawing::blank([0, 1].map(|axis| UNIT * (self.frame.1[axis] + picture.margin()[axis])));
        if !panel.caption.is_empty() {
            let [width, height] = drawing.size;
            drawing.add(format!(
                r##"<rect width="{width:.1}" height="{height:.1}" fill="#888" fill-opacity=".1"/>"##
            ));
        }
        self.shapes(&mut drawing, panel);
        self.seams(&mut drawing, panel);
        if self.is_detailed {
            let largest: f64 = if picture.lattice == Lattice::Triangle { 0.36 } else { 0.45 };
            let words =
                picture.words(panel).into_iter().map(|(at, word, is_on_dark)| (at, word, ink(is_on_dark)));
            for (at, word, ink) in
                words.chain(picture.totals().into_iter().map(|(at, word)| (at, word, BARE_INK)))
            {
                drawing.text(self.place(at), UNIT * largest.min(1.15 / word.width() as f64), ink, &word);
            }
            self.pattern_letters(&mut drawing, panel);
        }
        drawing
    }

    /// Shapes are in whole numbers, under one transformation, which keeps them short.
    fn shapes(&self, drawing: &mut Drawing, panel: &Panel) {
        let picture = self.picture;
        let lattice = picture.lattice;
        let Some(&(first, _)) = panel.tiles.first() else { return };
        // Far from the origin, a viewer's floats would be too coarse.
        let origin = boundary(lattice, &[first])[0][0];
        let [across, down] = steps(lattice).map(|step| UNIT * step);
        let [x, y] = self.place(in_plane(lattice, origin));
        let pen = |width: f64| format!(r#"stroke-width="{:.3}""#, width / down);
        drawing.add(format!(r#"<g transform="translate({x:.1} {y:.1}) scale({across:.6} {down:.6})" stroke="{INK}" stroke-linejoin="round">"#));
        let mut paths = BTreeMap::<(usize, Colour), (Path, &str)>::new();
        let mut grid = Path::new(origin);
        for (index, group) in Picture::groups(panel).into_iter().enumerate() {
            let name = match group[0].1 {
                Tile::Figure(figure) => &*picture.figures[figure].name,
                Tile::Empty(_) => "empty",
                Tile::Left(_) => "left out",
                Tile::Elsewhere => "covered in another part",
                Tile::Shaded(ref shade) => &shade.word,
            };
            let cells = Vec::from_iter(group.iter().map(|tile| tile.0));
            // Without detail, all pieces of a colour are one element.
            let key = (if self.is_detailed { index } else { 0 }, picture.colour(&group[0].1));
            paths.entry(key).or_insert_with(|| (Path::new(origin), name)).0.add(boundary(lattice, &cells));
            cells.iter().filter(|_| self.is_detailed).for_each(|&cell| grid.add(boundary(lattice, &[cell])));
        }
        // Outlines between equal shares would look like pieces.
        let outline = pen(if picture.subject == Subject::HeatMap { 0.0 } else { 2.5 });
        for ((_, fill), (path, name)) in paths {
            let end = if self.is_detailed {
                format!("><title>{}</title></path>", Escaped(name))
            } else {
                "/>".into()
            };
            // The usual ink would not show between two such pieces.
            let end = if fill.0.iter().all(|&part| part < 0x48) {
                format!(r##" stroke="#999"{end}"##)
            } else {
                end
            };
            path.parts
                .iter()
                .for_each(|part| drawing.add(format!(r#"<path d="{part}" fill="{fill}" {outline}{end}"#)));
        }
        let faint = if matches!(picture.subject, Subject::Challenge | Subject::HeatMap) { 0.3 } else { 0.15 };
        for part in grid.parts {
            drawing.add(format!(r#"<path d="{part}" fill="none" stroke-opacity="{faint}" {}/>"#, pen(1.0)));
        }
        let mut shade = Path::new(origin);
        let shaded = self.shaded_letter().filter(|_| self.is_detailed);
        panel
            .pattern
            .iter()
            .filter(|cell| Some(cell.1) == shaded)
            .for_each(|cell| shade.add(boundary(lattice, &[cell.0])));
        shade
            .parts
            .iter()
            .for_each(|part| drawing.add(format!(r#"<path d="{part}" fill-opacity=".22" stroke="none"/>"#)));
        drawing.add("</g>".into());
    }

    /// The first letter of a pattern that has two.
    fn shaded_letter(&self) -> Option<char> {
        let letters = || self.picture.panels.iter().flat_map(|panel| &panel.pattern).map(|cell| cell.1);
        let (first, last) = letters().min().zip(letters().max())?;
        (first != last && letters().all(|letter| letter == first || letter == last)).then_some(first)
    }

    /// Small, and beside the place of a piece's letter.
    fn pattern_letters(&self, drawing: &mut Drawing, panel: &Panel) {
        let picture = self.picture;
        let tiles: HashMap<Cell, &Tile> = panel
            .tiles
            .iter()
            .take_while(|_| !panel.pattern.is_empty())
            .map(|(cell, tile)| (*cell, tile))
            .collect();
        for &(cell, letter) in &panel.pattern {
            let [x, y] = centre(picture.lattice, cell);
            let [left, up] = match (picture.lattice, cell.z) {
                (Lattice::Triangle, z) => [0.28, f64::from(1 - 2 * z) * 0.18],
                _ => [0.31, 0.29],
            };
            drawing.text(
                self.place([x - left, y - up]),
                0.22 * UNIT,
                ink(picture.colour(tiles[&cell]).is_dark()),
                &letter.to_string(),
            );
        }
    }

    /// Opens the outline where a piece goes on across a seam, and puts like arrows on the edges that are joined.
    fn seams(&self, drawing: &mut Drawing, panel: &Panel) {
        let picture = self.picture;
        let seams = picture.seams;
        for axis in (0..2).filter(|&axis| seams.periods[axis] > 0) {
            let first = seams.corner.axes()[axis];
            let point = |across: f64, along: f64| {
                let [x, y] = self.place(if axis == 0 { [across, along] } else { [along, across] });
                format!("{x:.1} {y:.1}")
            };
            let edge = |at: i32| {
                panel
                    .tiles
                    .iter()
                    .filter(move |tile| tile.0.axes()[axis] == at)
                    .map(|tile| (tile.0.axes()[1 - axis], &tile.1))
            };
            let lasts: HashMap<i32, &Tile> = edge(first + seams.periods[axis] - 1).collect();
            let crossing =
                Vec::from_iter(edge(first).filter(|(along, tile)| {
                    matches!(tile, Tile::Figure(_)) && lasts.get(along) == Some(tile)
                }));
            let middle = self.frame.0[1 - axis] + self.frame.1[1 - axis] / 2.0;
            for (at, outward) in [(f64::from(first), -1.0), (f64::from(first + seams.periods[axis]), 1.0)] {
                for &(along, tile) in crossing.iter().filter(|_| self.is_detailed) {
                    let [from, to] =
                        [0.03, 0.97].map(|end| point(at + 0.04 * outward, f64::from(along) + end));
                    drawing.add(format!(
                        r#"<path d="M{from}L{to}" stroke="{}" stroke-width="7"/>"#,
                        picture.colour(tile)
                    ));
                }
                let beside = at + 0.33 * outward;
                let ends = [0.0, 1.0].map(|end| {
                    point(beside, self.frame.0[1 - axis] + SEAM + end * (self.frame.1[1 - axis] - 2.0 * SEAM))
                });
                let heads = (0..=axis).map(|head| middle + 0.2 * head as f64).map(|tip| {
                    format!(
                        "M{}L{}L{}",
                        point(beside - 0.13, tip - 0.2),
                        point(beside, tip),
                        point(beside + 0.13, tip - 0.2)
                    )
                });
                let heads = String::from_iter(heads);
                drawing.add(format!(
                    r#"<path d="M{}L{}{heads}" fill="none" stroke="{BARE_INK}" stroke-width="1.5"/>"#,
                    ends[0], ends[1]
                ));
            }
        }
    }
}

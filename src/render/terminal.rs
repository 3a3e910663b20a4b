//! Coloured pictures, made of half blocks: each character is two pixels, one above the other.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use super::outline::{Point, SLANT, corners, extent};
use super::picture::{Panel, Picture, Tile};
use crate::geometry::Lattice;

const OUTLINE: u8 = 235;
/// Two greys that show on a dark background and on a light one, where a wall is that background.
const EMPTY: u8 = 244;
const PAPER: u8 = 252;
/// Columns between panels.
const GUTTER: usize = 3;
/// Stands in the column that a wide character takes besides its own.
const SECOND_HALF: char = '\0';

impl Picture {
    /// The picture for a 256-colour terminal that is so many columns wide. A picture that cannot
    /// be made to fit comes as plain letters.
    pub fn ansi(&self, columns: usize) -> String {
        // Pixels to a unit, across and down; the first gives room for outlines and letters.
        let scales: &[Point] = match self.lattice {
            Lattice::Square | Lattice::Cube | Lattice::Sphere => &[[4.0, 4.0], [2.0, 2.0], [1.0, 1.0]],
            Lattice::Hex => &[[6.0 / SLANT, 6.0], [2.0 / SLANT, 2.0]],
            Lattice::Triangle => &[[8.0 / SLANT, 8.0], [4.0 / SLANT, 4.0]],
        };
        let (origin, mut size) = self.frame();
        // Totals are written only at the first scale, and may stand a little further out beside a seam.
        let scales = if self.margins.is_some() { &scales[..1] } else { scales };
        (0..2).for_each(|axis| {
            size[axis] += self.margin()[axis] * if self.seams.is_plain() { 1.0 } else { 1.25 }
        });
        let pixels = |scale: Point| [0, 1].map(|axis| (size[axis] * scale[axis] - 0.01).ceil() as usize + 1);
        let fitting = scales.iter().position(|&scale| pixels(scale)[0] <= columns);
        let (Some(zoom), false) = (fitting, self.is_scattered()) else { return self.plain(columns) };
        let [width, height] = pixels(scales[zoom]);
        let longest_caption = self.panels.iter().map(|panel| panel.caption.len()).max().unwrap_or(0);
        let width = width.max(longest_caption.min(columns));
        let canvas = Canvas {
            origin,
            scale: scales[zoom],
            width,
            height: height.next_multiple_of(2),
            detailed: zoom == 0,
        };

        let mut lines = Vec::new();
        for row_of_panels in self.panels.chunks(((columns.saturating_add(GUTTER)) / (width + GUTTER)).max(1))
        {
            if row_of_panels.iter().any(|panel| !panel.caption.is_empty()) {
                let captions: String = row_of_panels
                    .iter()
                    .map(|panel| format!("{:1$}", panel.caption, width + GUTTER))
                    .collect();
                lines.push(captions.trim_end().into());
            }
            let drawn: Vec<Vec<String>> =
                row_of_panels.iter().map(|panel| canvas.draw(self, panel)).collect();
            let line = |row: usize| {
                drawn.iter().map(|panel| &*panel[row]).collect::<Vec<_>>().join(&" ".repeat(GUTTER))
            };
            lines.extend((0..canvas.height / 2).map(line));
        }
        lines.join("\n")
    }
}

struct Canvas {
    origin: Point,
    scale: Point,
    width: usize,
    height: usize,
    detailed: bool,
}

impl Canvas {
    fn place(&self, point: Point) -> Point {
        [0, 1].map(|axis| (point[axis] - self.origin[axis]) * self.scale[axis])
    }

    /// The tile under each pixel.
    fn rasterise<'a>(&self, lattice: Lattice, panel: &'a Panel) -> Vec<Option<&'a Tile>> {
        let mut pixels = vec![None; self.width * self.height];
        for (cell, tile) in &panel.tiles {
            let corners: Vec<Point> =
                corners(lattice, *cell).into_iter().map(|corner| self.place(corner)).collect();
            let (low, size) = extent(corners.iter().copied());
            let span = |axis: usize, end: usize| {
                low[axis] as usize..end.min((low[axis] + size[axis]).ceil() as usize)
            };
            for (y, x) in span(1, self.height).flat_map(|y| span(0, self.width).map(move |x| (y, x))) {
                // Off centre, so that no sample lies on a side.
                let point = [x as f64 + 0.51, y as f64 + 0.503];
                let mut sides = corners.iter().zip(corners.iter().cycle().skip(1));
                if sides.all(|(a, b)| (b[0] - a[0]) * (point[1] - a[1]) >= (b[1] - a[1]) * (point[0] - a[0]))
                {
                    pixels[y * self.width + x] = Some(tile);
                }
            }
        }
        pixels
    }

    fn draw(&self, picture: &Picture, panel: &Panel) -> Vec<String> {
        let pixels = self.rasterise(picture.lattice, panel);
        let at = |x: usize, y: usize| {
            if x < self.width && y < self.height { pixels[y * self.width + x] } else { None }
        };
        let colour = |x: usize, y: usize| {
            let (left, up) = (x.wrapping_sub(1), y.wrapping_sub(1));
            // On slanted sides, a look at the corner too would make the outline twice as thick.
            let corner = if picture.lattice == Lattice::Square { at(left, up) } else { at(x, y) };
            let differs = |other: Option<&Tile>| other.map(Tile::owner) != at(x, y).map(Tile::owner);
            if self.detailed && [at(left, y), at(x, up), corner].into_iter().any(differs) {
                return Some(OUTLINE);
            }
            at(x, y).map(|tile| match *tile {
                Tile::Figure(figure) => picture.figures[figure].contrast.terminal(),
                Tile::Empty(_) => EMPTY,
                Tile::Shaded(ref shade) => shade.colour.terminal(),
                Tile::Left(_) | Tile::Elsewhere => PAPER,
            })
        };
        let mut text = vec![None; self.width * self.height / 2];
        let mut words = Vec::new();
        if self.detailed {
            words = picture.words(panel);
            words.extend(picture.totals().into_iter().map(|(centre, word)| (centre, word, false)));
        }
        for (centre, word, is_on_dark) in words {
            let columns =
                word.chars().flat_map(|c| [c, SECOND_HALF].into_iter().take(c.width().unwrap_or(0)));
            let mut word = Vec::from_iter(columns.take(4));
            word.truncate(if word.get(3) == Some(&SECOND_HALF) { 2 } else { 3 });
            let [x, y] = self.place(centre).map(|axis| (axis + 0.01) as usize);
            let start = x.saturating_sub(word.len() / 2);
            let row = &mut text[y / 2 * self.width..][..self.width];
            if let Some(places) = row.get_mut(start..start + word.len())
                && places.iter().all(Option::is_none)
            {
                (start..).zip(places).zip(word).for_each(|((x, place), letter)| {
                    *place = Some((letter, if is_on_dark { PAPER } else { OUTLINE }, colour(x, y)))
                });
            }
        }
        let line = |row: usize| {
            let (mut line, mut style) = (String::new(), (None, None));
            for x in 0..self.width {
                let (glyph, ink, paper) =
                    match (text[row * self.width + x], colour(x, 2 * row), colour(x, 2 * row + 1)) {
                        (Some((SECOND_HALF, ..)), ..) => continue,
                        (Some((letter, ink, paper)), ..) => (letter, paper.map(|_| ink), paper),
                        (None, top, bottom) if top == bottom => (' ', style.0, top),
                        (None, None, bottom) => ('▄', bottom, None),
                        (None, top, bottom) => ('▀', top, bottom),
                    };
                if std::mem::replace(&mut style, (ink, paper)) != (ink, paper) {
                    let code = |layer: u8, colour: Option<u8>| {
                        colour.map_or_else(String::new, |colour| format!(";{layer};5;{colour}"))
                    };
                    let _ = write!(line, "\x1b[0{}{}m", code(38, ink), code(48, paper));
                }
                line.push(glyph);
            }
            line + "\x1b[0m"
        };
        (0..self.height / 2).map(line).collect()
    }
}

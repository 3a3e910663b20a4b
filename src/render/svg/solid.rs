//! Cubes and balls in space: a view from above and in front, and the layers of balls.

use foldhash::HashMap;

use super::drawing::{Drawing, INK, UNIT};
use super::flat::ink;
use crate::geometry::{Cell, Lattice, balls};
use crate::render::outline::{Point, extent};
use crate::render::palette::Colour;
use crate::render::picture::{Picture, Tile};
use crate::sort;

/// To the right, toward the viewer, and up. Cells that touch are one apart.
pub(super) type Place = [f64; 3];

/// The sine and the cosine of the angle by which the viewer stands to the right, and of that by which above.
const ASIDE: [f64; 2] = [0.40, 0.9165];
const ABOVE: [f64; 2] = [0.52, 0.8542];
/// Pixels to a cell.
const SCALE: f64 = 0.85 * UNIT;
/// How far a cube is drawn from its centre, in cells.
const CUBE_REACH: f64 = 0.8;

struct Body<'a> {
    cell: Cell,
    place: Place,
    tile: &'a Tile,
    /// Its letter in the pattern.
    letter: Option<char>,
}

pub(super) struct Solid<'a> {
    picture: &'a Picture,
    /// The furthest from the viewer first.
    bodies: Vec<Body<'a>>,
}

fn dot(a: Place, b: Place) -> f64 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

pub(super) fn projected([right, front, up]: Place) -> Point {
    [
        SCALE * (right * ASIDE[1] - front * ASIDE[0]),
        SCALE * ((right * ASIDE[0] + front * ASIDE[1]) * ABOVE[0] - up * ABOVE[1]),
    ]
}

/// The directions to the right, to the front and up in which some balls stand on their largest face. All
/// have the handedness of the layers.
fn stance(cells: &[Cell]) -> [Place; 3] {
    let [half, third, sixth] = [2.0, 3.0, 6.0].map(|squares: f64| 1.0 / (2.0 * squares).sqrt());
    let base = |up: [i32; 3]| {
        let heights = cells.iter().map(|cell| (0..3).map(|axis| up[axis] * cell.axes()[axis]).sum::<i32>());
        let least = heights.clone().min();
        heights.filter(|&height| Some(height) == least).count()
    };
    let diagonals = (0..8).map(|signs| [0, 1, 2].map(|axis| 1 - 2 * (signs >> axis & 1)));
    match diagonals
        .filter(|&up| base(up) > base([0, 0, 1]))
        .max_by_key(|&up| base(up))
        .map(|up| up.map(f64::from))
    {
        Some([x, y, z]) => {
            let front = -x * y * z * sixth;
            [
                [x * half, -y * half, 0.0],
                [x * front, y * front, -2.0 * z * front],
                [x * third, y * third, z * third],
            ]
        }
        None => [[0.5, 0.5, 0.0], [0.5, -0.5, 0.0], [0.0, 0.0, 0.5f64.sqrt()]],
    }
}

impl<'a> Solid<'a> {
    pub fn new(picture: &'a Picture) -> Self {
        let is_balls = picture.solid == Some(Lattice::Sphere);
        let mut bodies = Vec::new();
        for panel in &picture.panels {
            let letters: HashMap<Cell, char> = panel.pattern.iter().copied().collect();
            bodies.extend(panel.tiles.iter().map(|(flat, tile)| {
                let cell = Cell { z: panel.layer, ..*flat };
                let cell = if is_balls { balls::from_layers(cell) } else { cell };
                Body { cell, place: [0.0; 3], tile, letter: letters.get(flat).copied() }
            }));
        }
        let cells = Vec::from_iter(bodies.iter().map(|body| body.cell));
        let axes =
            if is_balls { stance(&cells) } else { [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] };
        for body in &mut bodies {
            body.place = axes.map(|axis| dot(axis, body.cell.minus(cells[0]).axes().map(f64::from)));
        }
        Self::sorted(picture, bodies)
    }

    fn sorted(picture: &'a Picture, mut bodies: Vec<Body<'a>>) -> Self {
        let viewer = [ASIDE[0] * ABOVE[1], ASIDE[1] * ABOVE[1], ABOVE[0]];
        sort::by(&mut bodies, |a, b| dot(a.place, viewer).total_cmp(&dot(b.place, viewer)));
        Self { picture, bodies }
    }

    /// Each figure's cells.
    pub fn figures(&self) -> Vec<Vec<Cell>> {
        let mut figures = vec![Vec::new(); self.picture.figures.len()];
        for body in &self.bodies {
            if let &Tile::Figure(figure) = body.tile {
                figures[figure].push(body.cell);
            }
        }
        figures
    }

    /// A solid of cubes with each figure moved by an offset.
    pub fn moved(&self, offsets: &[Cell]) -> Self {
        let moved = |body: &Body<'a>| {
            let by = if let &Tile::Figure(figure) = body.tile { offsets[figure] } else { Cell::default() };
            let place = [0, 1, 2].map(|axis| body.place[axis] + f64::from(by.axes()[axis]));
            Body { cell: body.cell.plus(by), place, ..*body }
        };
        Self::sorted(self.picture, self.bodies.iter().map(moved).collect())
    }

    /// The least corner and the size of a view, less its margin.
    fn extent(&self) -> (Point, Point) {
        extent(self.bodies.iter().map(|body| projected(body.place)))
    }

    /// The tail and the tip, in a view, of an arrow that pushes some figures along a direction from so far behind them.
    pub fn arrow(&self, figures: &[usize], direction: Place, length: f64) -> [Point; 2] {
        let is_pushed = |body: &&Body| matches!(body.tile, Tile::Figure(figure) if figures.contains(figure));
        // Of the hindmost cubes, the one nearest the viewer.
        let last = self.bodies.iter().filter(is_pushed).max_by_key(|body| -dot(body.place, direction) as i64);
        let (place, low) = (last.map_or([0.0; 3], |body| body.place), self.extent().0);
        [0.5 + length, 0.5].map(|back| {
            let point = projected([0, 1, 2].map(|axis| place[axis] - back * direction[axis]));
            [0, 1].map(|axis| point[axis] - low[axis] + SCALE * CUBE_REACH)
        })
    }

    /// The figures to which `colour` gives one. All views of a solid have one size.
    pub fn view(&self, has_floor: bool, colour: impl Fn(usize) -> Option<Colour>) -> Drawing {
        let is_balls = self.picture.solid == Some(Lattice::Sphere);
        let reach = SCALE * if is_balls { 0.52 } else { CUBE_REACH };
        let (low, size) = self.extent();
        let mut drawing = Drawing::blank(size.map(|side| side + 2.0 * reach));
        let at = |place: Place| [0, 1].map(|axis| projected(place)[axis] - low[axis] + reach);
        let shown = Vec::from_iter(self.bodies.iter().filter_map(|body| match *body.tile {
            Tile::Figure(figure) => Some((body, figure, colour(figure)?)),
            _ => None,
        }));
        let owners: HashMap<Cell, usize> =
            shown.iter().map(|&(body, figure, _)| (body.cell, figure)).collect();
        if has_floor {
            self.floor(&mut drawing, at);
        }
        for (body, _, colour) in shown {
            if is_balls {
                ball(&mut drawing, at(body.place), SCALE, colour, true)
            } else {
                cube(&mut drawing, body, colour, &owners, at)
            }
        }
        drawing
    }

    /// A dot under each cell of the lowest layer.
    fn floor(&self, drawing: &mut Drawing, at: impl Fn(Place) -> Point) {
        let bottom = self.bodies.iter().map(|body| body.place[2]).fold(f64::INFINITY, f64::min);
        for body in self.bodies.iter().filter(|body| body.place[2] < bottom + 0.1) {
            let [x, y] = at([body.place[0], body.place[1], bottom - 0.5]);
            drawing.add(format!(r##"<ellipse cx="{x:.1}" cy="{y:.1}" rx="4" ry="2" fill="#aaa"/>"##));
        }
    }

    /// The layers of balls from above, the lowest first. A bar joins two of one piece that touch.
    pub fn ball_layers(&self) -> Vec<Drawing> {
        let mut bodies = Vec::from_iter(&self.bodies);
        sort::by(&mut bodies, |a, b| a.place[2].total_cmp(&b.place[2]));
        let (low, size) = extent(bodies.iter().map(|body| [body.place[0], body.place[1]]));
        let at = |body: &Body| [0, 1].map(|axis| UNIT * (body.place[axis] - low[axis] + 0.55));
        let layer = |layer: &[&Body]| {
            let mut drawing = Drawing::blank(size.map(|side| UNIT * (side + 1.1)));
            let [width, height] = drawing.size;
            drawing.add(format!(
                r##"<rect width="{width:.1}" height="{height:.1}" fill="#888" fill-opacity=".1"/>"##
            ));
            let by_cell: HashMap<Cell, &Body> = layer.iter().map(|&body| (body.cell, body)).collect();
            for body in layer.iter().filter(|body| matches!(body.tile, Tile::Figure(_))) {
                let around =
                    Lattice::Sphere.neighbours(body.cell).into_iter().filter_map(|cell| by_cell.get(&cell));
                for other in around.filter(|other| other.cell > body.cell && other.tile == body.tile) {
                    let ([x1, y1], [x2, y2]) = (at(body), at(other));
                    drawing.add(format!(
                        r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{INK}" stroke-width="9"/>"#
                    ));
                }
            }
            for body in layer {
                let colour = self.picture.colour(body.tile);
                let [x, y] = at(body);
                ball(&mut drawing, [x, y], 0.84 * UNIT, colour, false);
                let word = match body.tile {
                    Tile::Figure(figure) => self.picture.figures[*figure].letter.into(),
                    Tile::Left(label) => String::from_iter(label.chars().take(3)),
                    Tile::Empty(_) | Tile::Elsewhere | Tile::Shaded(_) => String::new(),
                };
                let words = [(0.0, 0.36, word), (0.29, 0.2, String::from_iter(body.letter))];
                for (up, height, word) in words.into_iter().filter(|word| !word.2.is_empty()) {
                    drawing.text([x, y - up * UNIT], height * UNIT, ink(colour.is_dark()), &word);
                }
            }
            drawing
        };
        bodies.chunk_by(|a, b| b.place[2] - a.place[2] < 0.1).map(layer).collect()
    }
}

fn ball(drawing: &mut Drawing, [x, y]: Point, width: f64, colour: Colour, has_gleam: bool) {
    drawing.add(format!(
        r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="{colour}" stroke="{INK}" stroke-width="1.3"/>"#,
        width / 2.0
    ));
    if has_gleam {
        let [x, y] = [x, y].map(|at| at - 0.17 * width);
        drawing.add(format!(
            r##"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="#fff" fill-opacity=".45"/>"##,
            0.14 * width
        ));
    }
}

/// The three faces toward the viewer, where nothing shown lies against them. An edge is heavy unless the piece goes on flat there.
fn cube(
    drawing: &mut Drawing,
    body: &Body,
    colour: Colour,
    owners: &HashMap<Cell, usize>,
    at: impl Fn(Place) -> Point,
) {
    let step = |axis: usize, sign: i32| Cell::from([0, 1, 2].map(|own| sign * i32::from(own == axis)));
    for (normal, shadow) in [(0, 0.3), (1, 0.14), (2, 0.0)]
        .into_iter()
        .filter(|face| !owners.contains_key(&body.cell.plus(step(face.0, 1))))
    {
        let [first, second] = [(normal + 1) % 3, (normal + 2) % 3];
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[along, across]| {
            let mut place = body.place;
            (place[normal], place[first], place[second]) =
                (place[normal] + 0.5, place[first] + along, place[second] + across);
            let [x, y] = at(place);
            format!("{x:.1} {y:.1}")
        });
        let (fill, line) = (colour.toward(0, shadow), colour.toward(0, shadow + 0.15));
        drawing.add(format!(
            r#"<polygon points="{}" fill="{fill}" stroke="{line}" stroke-width=".7"/>"#,
            corners.join(" ")
        ));
        let beyond = [step(second, -1), step(first, 1), step(second, 1), step(first, -1)]
            .map(|step| body.cell.plus(step));
        let goes_on = |side: usize| {
            owners.get(&beyond[side]) == owners.get(&body.cell)
                && !owners.contains_key(&beyond[side].plus(step(normal, 1)))
        };
        let edges = String::from_iter(
            (0..4)
                .filter(|&side| !goes_on(side))
                .map(|side| format!("M{}L{}", corners[side], corners[(side + 1) % 4])),
        );
        if !edges.is_empty() {
            drawing.add(format!(
                r#"<path d="{edges}" stroke="{INK}" stroke-width="1.8" stroke-linecap="round"/>"#
            ));
        }
    }
}

//! A packing of bricks, drawn to scale with no cells.

use super::drawing::{Drawing, INK, UNIT};
use super::flat::ink;
use super::solid::projected;
use crate::geometry::Brick;
use crate::render::outline::extent;
use crate::render::picture::{Figure, Scene};
use crate::render::xml::Escaped;
use crate::sort;

/// The most floors that get a plan, and the most bricks that are put in an exact order for the view in space.
const MOST_FLOORS: usize = 12;
const MOST_ORDERED: usize = 2000;
/// A board's shorter sides are drawn at least this share of its longest, so that a long strip still shows its pieces.
const LEAST_SHARE: f64 = 0.05;

impl Scene {
    /// For each axis, the length that one unit is drawn at, so that the longest side comes to `longest`.
    fn scales(&self, longest: f64) -> [f64; 3] {
        let most = f64::from(self.board.size.into_iter().max().unwrap_or(1));
        self.board.size.map(|side| (longest / most).max(LEAST_SHARE * longest / f64::from(side)))
    }

    /// A brick's near and far corners, from the board's.
    fn corners(&self, brick: Brick, scales: [f64; 3]) -> [[f64; 3]; 2] {
        [0, 1].map(|end| {
            [0, 1, 2].map(|axis| (brick.span(axis)[end] - self.board.span(axis)[0]) as f64 * scales[axis])
        })
    }

    /// The bricks that lie at one height, from above.
    fn plan(&self, figures: &[Figure], z: i64, longest: f64) -> Drawing {
        let scales = self.scales(longest);
        let [_, [width, height, _]] = self.corners(self.board, scales);
        let mut drawing = Drawing::blank([width, height]);
        drawing.add(format!(
            r##"<rect width="{width:.1}" height="{height:.1}" fill="#8a8a8a" stroke="{INK}"/>"##
        ));
        for (&brick, figure) in
            self.bricks.iter().zip(figures).filter(|own| (own.0.span(2)[0]..own.0.span(2)[1]).contains(&z))
        {
            let [[x, y, _], [right, bottom, _]] = self.corners(brick, scales);
            let (width, height, name) = (right - x, bottom - y, Escaped(&figure.name));
            let (least, fill) = (width.min(height), figure.colour);
            drawing.add(format!(
                r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" fill="{fill}" stroke="{INK}" stroke-width="{:.2}"><title>{name}</title></rect>"#,
                (0.1 * least).min(1.5)
            ));
            if least > 0.3 * UNIT {
                drawing.text(
                    [x + width / 2.0, y + height / 2.0],
                    (0.7 * least).min(0.45 * UNIT),
                    ink(fill.is_dark()),
                    &figure.letter.to_string(),
                );
            }
        }
        drawing
    }

    /// The bricks from the back. One hides another only if it lies beyond that on some axis, and before it on none.
    fn back_to_front(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.bricks.len());
        sort::by_key(&mut order, |&own| (0..3).map(|axis| self.bricks[own].span(axis)[0]).sum::<i64>());
        let precedes = |a: usize, b: usize| (0..3).any(|axis| self.bricks[a].precedes(self.bricks[b], axis));
        let hides = |front: usize, back: usize| usize::from(precedes(back, front) && !precedes(front, back));
        let count = if order.len() <= MOST_ORDERED { order.len() } else { 0 };
        let mut hidden =
            Vec::from_iter((0..count).map(|front| (0..count).map(|back| hides(front, back)).sum::<usize>()));
        for next in 0..count {
            let first = (next..count).min_by_key(|&place| hidden[order[place]]).unwrap_or(next);
            order[next..=first].rotate_right(1);
            order[next + 1..].iter().for_each(|&front| hidden[front] -= hides(front, order[next]));
        }
        order
    }

    /// From above and in front, before the board's floor and far walls.
    fn view(&self, figures: &[Figure]) -> Drawing {
        let scales = self.scales(11.0);
        let board = self.corners(self.board, scales);
        let (low, size) =
            extent((0..8).map(|corner| projected([0, 1, 2].map(|axis| board[corner >> axis & 1][axis]))));
        let face = |corners: [[f64; 3]; 2], normal: usize, end: usize| {
            let point = |[along, across]: [usize; 2]| {
                let mut ends = [end; 3];
                (ends[(normal + 1) % 3], ends[(normal + 2) % 3]) = (along, across);
                let [x, y] = projected([0, 1, 2].map(|axis| corners[ends[axis]][axis]));
                format!("{:.1} {:.1}", x - low[0], y - low[1])
            };
            [[0, 0], [1, 0], [1, 1], [0, 1]].map(point).join(" ")
        };
        let mut drawing = Drawing::blank(size);
        for normal in 0..3 {
            drawing.add(format!(
                r##"<polygon points="{}" fill="#f3f3f3" stroke="#aaa"/>"##,
                face(board, normal, 0)
            ));
        }
        for own in self.back_to_front() {
            for (normal, shadow) in [0.3, 0.14, 0.0].into_iter().enumerate() {
                let (points, fill) = (
                    face(self.corners(self.bricks[own], scales), normal, 1),
                    figures[own].colour.toward(0, shadow),
                );
                drawing.add(format!(
                    r#"<polygon points="{points}" fill="{fill}" stroke="{INK}" stroke-linejoin="round"/>"#
                ));
            }
        }
        drawing
    }

    /// Drawings with their captions. A solid has a plan at each height where some brick begins, and a view in space.
    pub(super) fn drawings(&self, figures: &[Figure]) -> Vec<(Drawing, String)> {
        if !self.lattice.is_solid() {
            return vec![(self.plan(figures, self.board.span(2)[0], 18.0 * UNIT), String::new())];
        }
        let floors = crate::sort::set_of(self.bricks.iter().map(|brick| brick.span(2)[0]));
        let plans =
            floors.iter().take(MOST_FLOORS).map(|&z| (self.plan(figures, z, 7.0 * UNIT), format!("z = {z}")));
        let caption = if floors.len() > MOST_FLOORS {
            format!("the plans show {MOST_FLOORS} of {} heights", floors.len())
        } else {
            String::new()
        };
        plans.chain([(self.view(figures), caption)]).collect()
    }
}

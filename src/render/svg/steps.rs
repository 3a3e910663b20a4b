//! The steps that put a solid together. They are the moves that take it apart, backwards, so each can really be made.

use super::drawing::{Drawing, GUTTER, INK, SMALL_TEXT, UNIT};
use super::solid::Solid;
use crate::geometry::{Cell, Lattice};
use crate::render::outline::Point;
use crate::render::picture::{Picture, Subject};
use crate::sliding::{self, Body, Effort, Move};
use crate::tuning::Tuning;

/// The most pieces, and the most moves, that get steps.
const MOST_PIECES: usize = 36;
const MOST_MOVES: usize = 400;
/// An arrow's length in cells, and the room for it around a view.
const ARROW: f64 = 1.4;
const AROUND: f64 = 0.8 * UNIT;
/// For each axis, the words for going down it and up it.
const WAYS: [[&str; 2]; 3] = [["left", "right"], ["back", "forward"], ["down", "up"]];

impl Picture {
    /// For a solid tiling, a view after each step with its caption, or the reason why there are none.
    pub(super) fn steps(&self) -> Result<Vec<(Drawing, String)>, &'static str> {
        if self.solid.is_none()
            || self.scene.is_some()
            || self.subject != Subject::Tiling
            || self.figures.len() < 2
        {
            return Ok(Vec::new());
        }
        let solid = Solid::new(self);
        Ok(self.step_views(&solid, &self.moves_apart(&solid)?))
    }

    /// The steps in rows, or a line that says why there are none.
    pub(super) fn all_steps(&self, width: f64) -> Drawing {
        let captioned = |((view, caption), number): ((Drawing, String), usize)| {
            let view = view.scaled(0.7);
            let caption =
                Drawing::label(&format!("{number}. {caption}"), SMALL_TEXT).fitted([view.size[0], UNIT]);
            Drawing::stack([view, caption], 0.0)
        };
        match self.steps() {
            Ok(steps) => {
                // Many steps make the sheet wider, so that it is not a narrow strip.
                let views = Vec::from_iter(steps.into_iter().zip(1..).map(captioned));
                let area: f64 = views.iter().map(|view| view.size[0] * view.size[1]).sum();
                Drawing::flow(views, width.max(area.sqrt()), [GUTTER / 2.0, GUTTER])
            }
            Err(cause) => {
                Drawing::label(&format!("No steps of assembly: {cause}."), SMALL_TEXT).fitted([width, UNIT])
            }
        }
    }

    fn moves_apart(&self, solid: &Solid) -> Result<Vec<Move>, &'static str> {
        let tuning = Tuning::DEFAULT.tiling;
        let search = || {
            let ticks = std::cell::Cell::new(0);
            let spend = |own: u64| ticks.replace(ticks.get() + own) < tuning.step_ticks;
            let bodies = Vec::from_iter(solid.figures().iter().map(|cells| Body::of_cells(cells)));
            match sliding::disassemble(&bodies, Effort { spend: &spend, bytes: tuning.step_bytes }) {
                Ok(found) => {
                    found.map(|own| own.0).ok_or("these pieces do not go together by straight slides")
                }
                Err(_) => Err("a short search found none"),
            }
        };
        if self.solid != Some(Lattice::Cube) {
            Err("no order is checked for balls")
        } else if !self.seams.is_plain() {
            Err("the board wraps round")
        } else if self.figures.len() > MOST_PIECES {
            Err("the pieces are too many to show")
        } else {
            let moves = self.moves.clone().map_or_else(search, Ok)?;
            if moves.len() > MOST_MOVES { Err("the moves are too many to show") } else { Ok(moves) }
        }
    }

    fn step_views(&self, solid: &Solid, moves: &[Move]) -> Vec<(Drawing, String)> {
        let pieces = self.figures.len();
        // A group is named by the number of the move that made it.
        let (mut groups, mut offsets) = (vec![0; pieces], vec![Cell::default(); pieces]);
        let has_floor = moves.iter().all(|own| own.is_away);
        // From the last step to the first.
        let mut steps = Vec::new();
        for (Move { pieces: moving, by, is_away }, number) in moves.iter().zip(1..) {
            let group = Vec::from_iter((0..pieces).filter(|&piece| groups[piece] == groups[moving[0]]));
            let moved = solid.moved(&offsets);
            let axis = by.iter().position(|&own| own != 0).unwrap_or(0);
            let way = WAYS[axis][usize::from(by[axis] < 0)];
            let mut view = self.view(&moved, &group, moving, has_floor);
            arrow(&mut view, moved.arrow(moving, by.map(|own| f64::from(-own.signum())), ARROW));
            let (names, far) = (self.names(moving), by[axis].abs());
            steps.push((
                view,
                if *is_away { format!("add {names}, {way}") } else { format!("slide {names} {way} {far}") },
            ));
            for &piece in moving {
                if *is_away {
                    groups[piece] = number;
                } else {
                    offsets[piece] = offsets[piece].plus((*by).into());
                }
            }
            // A group begins with what is never parted.
            let rest = Vec::from_iter(group.into_iter().filter(|piece| !moving.contains(piece)));
            if *is_away && !moves[number..].iter().any(|later| groups[later.pieces[0]] == groups[rest[0]]) {
                let verb = if number == moves.len() { "start with" } else { "apart, take" };
                steps.push((
                    self.view(&moved, &rest, &rest, has_floor),
                    format!("{verb} {}", self.names(&rest)),
                ));
            }
        }
        let framed = |(view, caption): (Drawing, String)| {
            let mut framed = Drawing::blank(view.size.map(|side| side + 2.0 * AROUND));
            framed.place([AROUND; 2], view);
            (framed, caption)
        };
        steps.into_iter().rev().map(framed).collect()
    }

    /// A group, in which all but some pieces are pale. Those show through whatever stands before them.
    fn view(&self, solid: &Solid, group: &[usize], bright: &[usize], has_floor: bool) -> Drawing {
        let own = |figure: usize| bright.contains(&figure).then(|| self.figures[figure].colour);
        let pale =
            |figure: usize| group.contains(&figure).then(|| self.figures[figure].colour.toward(0xee, 0.8));
        let mut view = solid.view(has_floor, |figure| own(figure).or(pale(figure)));
        view.add(format!(r#"<g opacity=".45">{}</g>"#, solid.view(false, own).body));
        view
    }

    fn names(&self, figures: &[usize]) -> String {
        Vec::from_iter(figures.iter().map(|&figure| &*self.figures[figure].name)).join(" + ")
    }
}

/// It has a white edge, so that it shows on any piece.
fn arrow(drawing: &mut Drawing, [tail, tip]: [Point; 2]) {
    let (x, y) = (tip[0] - tail[0], tip[1] - tail[1]);
    let (length, degrees) = (x.hypot(y).max(30.0), y.atan2(x).to_degrees());
    drawing.add(format!(
        r##"<path class="arrow" transform="translate({:.1} {:.1}) rotate({degrees:.0})" d="M0 0l-15 -10v6.5H{:.1}v7H-15v6.5z" fill="{INK}" stroke="#fff" stroke-width="1.5"/>"##,
        tip[0], tip[1], -length
    ));
}

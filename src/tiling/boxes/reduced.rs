//! A model in reduced coordinates.
//!
//! A brick can be pushed along an axis until it meets the board's side or another brick. So it needs only the places that are a sum of
//! other bricks' sides, and two bricks overlap just if they share a point of the grid that those places make.
//!
//! ```text
//! bricks of 27 and 17 on a side of 60:   places 0, 17, 27, 34 in place of 0 to 43
//! ```
//!
//! That keeps whether there is a solution, and the least cost. It does not keep the number of solutions.

use super::bounds::Marks;
use super::problem::{Boxes, Goal, Packing};
use super::sums::{Sums, longest};
use crate::geometry::Brick;
use crate::model::matrix::{Entry, Item, Matrix, NO_COLOUR};
use crate::model::{Model, Recipe, Solution};

/// A place on one axis: its coordinate, and the range of the points that a brick there covers.
type Place = (u32, [u32; 2]);

/// One orientation of a piece, and its places on each axis. It has an option for each combination of those.
struct Shape {
    kind: usize,
    size: [u32; 3],
    places: [Vec<Place>; 3],
    first_option: usize,
}

impl Shape {
    /// A cell for each option, whose coordinates are the numbers of its places.
    fn choices(&self) -> Brick {
        Brick::sized(self.places.each_ref().map(|places| places.len() as u32))
    }
}

pub(in crate::tiling) struct Reduced {
    boxes: Boxes,
    goal: Goal,
    shapes: Vec<Shape>,
    /// The points on each axis.
    points: [u32; 3],
    pub options: u128,
    pub entries: u128,
}

/// For each shape, the places that it needs on one axis.
fn starts(boxes: &Boxes, axis: usize, most: u128) -> Option<Vec<Vec<u32>>> {
    let (length, sums) = (boxes.board.size[axis], Sums::new(boxes, axis, false)?);
    (sums.0.len() as u128 * boxes.used_shapes().count() as u128 <= most / 8).then_some(())?;
    let unlimited = Sums::new(boxes, axis, true);
    let of_side = |side: u32| {
        let far = sums.0.iter().rev().filter_map(|sum| (length - side).checked_sub(*sum));
        // With gaps, bricks are pushed to the far side and then rounded down to sums, which merges places. These are the *raster points*.
        let mut starts: Vec<u32> = match boxes.gaps {
            true => far.map(|start| longest(&unlimited, start)).collect(),
            false => far.filter(|start| sums.0.binary_search(start).is_ok()).collect(),
        };
        starts.dedup();
        starts
    };
    Some(boxes.used_shapes().map(|shape| of_side(shape[axis])).collect())
}

/// The coordinates that need an item. Without gaps, each stretch between two ends of bricks must be covered. With gaps, it is enough to
/// have each point that is the last start before an end.
fn points(boxes: &Boxes, axis: usize, starts: &[Vec<u32>]) -> Vec<u32> {
    let spans = boxes
        .used_shapes()
        .zip(starts)
        .flat_map(|(shape, starts)| starts.iter().map(move |&start| [start, start + shape[axis]]));
    // At one coordinate, an end comes before a start.
    let mut events = Vec::from_iter(spans.flat_map(|[start, end]| [2 * start + 1, 2 * end]));
    events.sort_unstable();
    let mut points: Vec<u32> = match boxes.gaps {
        true => events.windows(2).filter(|pair| pair[0] % 2 > pair[1] % 2).map(|pair| pair[0] / 2).collect(),
        false => [0]
            .into_iter()
            .chain(events.iter().map(|event| event / 2))
            .filter(|&at| at < boxes.board.size[axis])
            .collect(),
    };
    points.dedup();
    points
}

impl Reduced {
    /// `None` if it would have more than so many entries. The boxes must be trimmed for the goal.
    pub fn new(boxes: Boxes, goal: Goal, most: u128) -> Option<Self> {
        let starts = [starts(&boxes, 0, most)?, starts(&boxes, 1, most)?, starts(&boxes, 2, most)?];
        let points = [0, 1, 2].map(|axis| points(&boxes, axis, &starts[axis]));
        let used = boxes.stocks.iter().enumerate().filter(|stock| stock.1.hi > 0);
        let (mut shapes, mut options, mut entries) = (Vec::new(), 0, 0);
        for (kind, &size) in
            used.flat_map(|(kind, stock)| stock.shapes.iter().map(move |shape| (kind, shape)))
        {
            let places = [0, 1, 2].map(|axis| {
                let point = |at: u32| points[axis].partition_point(|&point| point < at) as u32;
                Vec::from_iter(
                    starts[axis][shapes.len()]
                        .iter()
                        .map(|&start| (start, [start, start + size[axis]].map(point))),
                )
            });
            let covered = |places: &Vec<Place>| {
                places.iter().map(|place| u128::from(place.1[1] - place.1[0])).sum::<u128>()
            };
            let shape = Shape { kind, size, places, first_option: options as usize };
            options += shape.choices().volume();
            entries += shape.choices().volume() + shape.places.iter().map(covered).product::<u128>();
            shapes.push(shape);
        }
        let points = points.map(|points| points.len() as u32);
        entries += Brick::sized(points).volume();
        (entries <= most).then_some(Self { boxes, goal, shapes, points, options, entries })
    }

    pub fn packing(&self, solution: &Solution) -> Packing {
        let copy = |&option: &usize| {
            let shape = &self.shapes[self.shapes.partition_point(|shape| shape.first_option <= option) - 1];
            let mut rest = option - shape.first_option;
            let at = shape.places.each_ref().map(|places| {
                let place;
                (rest, place) = (rest / places.len(), rest % places.len());
                places[place].0 as i32
            });
            (shape.kind, Brick { at: at.into(), size: shape.size })
        };
        solution.options().iter().map(copy).collect()
    }
}

/// The numbers of a brick's cells in a grid of this size.
fn numbers(brick: Brick, [width, height, _]: [u32; 3]) -> impl Iterator<Item = u32> {
    brick.cells().map(move |cell| (cell.z as u32 * height + cell.y as u32) * width + cell.x as u32)
}

impl Recipe for std::sync::Arc<Reduced> {
    fn build(&self) -> Model {
        let boxes = &self.boxes;
        let (point, mark) = if boxes.gaps { (Item::Secondary, NO_COLOUR) } else { (Item::EXACT, 1) };
        let mut matrix = Matrix::new(vec![point; Brick::sized(self.points).volume() as usize]);
        let mut counters = Vec::new();
        for stock in &boxes.stocks {
            let is_free =
                !boxes.gaps && stock.lo == 0 && u128::from(stock.hi) >= boxes.board.volume() / stock.volume;
            counters.push((!is_free).then_some(Entry::once(matrix.items.len() as u32)));
            matrix
                .items
                .extend((!is_free).then_some(Item::Primary { lo: stock.lo as u32, hi: stock.hi as u32 }));
        }
        // If the needed pieces take up all of some marks, each mark is an exact item, and no piece can spare one.
        let is_tight = |marks: &Marks| {
            marks.pieces == marks.board && (2..=matrix.items.len() as u128).contains(&marks.board)
        };
        let marks = Marks::all(boxes).filter(is_tight).max_by_key(|marks| marks.board).filter(|_| boxes.gaps);
        let first_mark = matrix.items.len() as u32;
        matrix.items.extend(marks.iter().flat_map(|marks| (0..marks.board).map(|_| Item::EXACT)));
        let mut costs = Vec::new();
        for shape in &self.shapes {
            for choice in shape.choices().cells() {
                let places = [0, 1, 2].map(|axis| shape.places[axis][choice.axes()[axis] as usize]);
                let points = Brick {
                    at: places.map(|place| place.1[0] as i32).into(),
                    size: places.map(|place| place.1[1] - place.1[0]),
                };
                let mut entries = Vec::from_iter(
                    numbers(points, self.points).map(|item| Entry { item, mark }).chain(counters[shape.kind]),
                );
                if let Some(marks) = marks {
                    let own = marks
                        .under(Brick { at: places.map(|place| place.0 as i32).into(), size: shape.size });
                    let all = marks.under(Brick::sized(boxes.board.size)).size;
                    entries.extend(numbers(own, all).map(|mark| Entry::once(first_mark + mark)));
                    // An option with no items is never chosen.
                    entries.retain(|_| own.volume() == marks.least(&boxes.stocks[shape.kind]));
                }
                let cost = if entries.is_empty() { 0 } else { boxes.stocks[shape.kind].cost as i64 };
                matrix.push(entries);
                costs.extend((self.goal == Goal::Cheapest).then_some(cost));
            }
        }
        Model::costed(matrix, costs, boxes.cost(std::iter::empty()))
    }

    fn total_cost(&self, solution: &Solution) -> i64 {
        self.boxes.cost(self.packing(solution).into_iter().map(|copy| copy.0))
    }
}

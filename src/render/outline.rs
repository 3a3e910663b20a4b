//! Cells as polygons in the plane, with y down and neighbouring rows one unit apart.

use smallvec::SmallVec;

use super::picture::{Margins, Panel, Picture, Tile};
use crate::geometry::{Cell, Lattice};
use crate::sort;

pub(super) type Point = [f64; 2];

/// The side of a triangle, and the width of a hexagon.
pub(super) const SLANT: f64 = 1.154_700_538_379_251_5;

/// A corner of a cell, in whole steps across and down.
pub(super) type Corner = [i64; 2];

/// The size of those steps, in cells. They are nearly square, so that a pen that is scaled by them stays round.
pub(super) fn steps(lattice: Lattice) -> Point {
    match lattice {
        Lattice::Square | Lattice::Cube | Lattice::Sphere => [1.0, 1.0],
        Lattice::Hex => [SLANT / 24.0, 1.0 / 21.0],
        Lattice::Triangle => [SLANT / 8.0, 1.0 / 7.0],
    }
}

/// The length of a cell's side.
pub(super) fn edge(lattice: Lattice) -> f64 {
    match lattice {
        Lattice::Square | Lattice::Cube | Lattice::Sphere => 1.0,
        Lattice::Hex => 2.0 / 3.0,
        Lattice::Triangle => SLANT,
    }
}

/// Clockwise. Side `k` runs from corner `k`, and faces the cell's neighbour `k`.
pub(super) fn exact_corners(lattice: Lattice, cell: Cell) -> impl ExactSizeIterator<Item = Corner> + Clone {
    // Along the lattice's own axes, in so many parts of a cell.
    let (parts, corners): (i64, &[Corner]) = match (lattice, cell.z) {
        (Lattice::Square | Lattice::Cube | Lattice::Sphere, _) => (1, &[[1, 0], [1, 1], [0, 1], [0, 0]]),
        (Lattice::Hex, _) => (3, &[[2, -1], [1, 1], [-1, 2], [-2, 1], [-1, -1], [1, -2]]),
        (Lattice::Triangle, 0) => (1, &[[0, 0], [1, 0], [0, 1]]),
        (Lattice::Triangle, _) => (1, &[[1, 0], [1, 1], [0, 1]]),
    };
    let is_slanted = matches!(lattice, Lattice::Hex | Lattice::Triangle);
    corners.iter().map(move |[x, y]| {
        let [x, y] = [x + parts * i64::from(cell.x), y + parts * i64::from(cell.y)];
        if is_slanted { [8 * x + 4 * y, 7 * y] } else { [x, y] }
    })
}

pub(super) fn in_plane(lattice: Lattice, corner: Corner) -> Point {
    [0, 1].map(|axis| corner[axis] as f64 * steps(lattice)[axis])
}

pub(super) fn corners(lattice: Lattice, cell: Cell) -> SmallVec<[Point; 6]> {
    exact_corners(lattice, cell).map(|corner| in_plane(lattice, corner)).collect()
}

/// The closed paths around some cells, each as the corners at which it turns. Holes run the other way round.
pub(super) fn boundary(lattice: Lattice, cells: &[Cell]) -> Vec<Vec<Corner>> {
    let mut sides = Vec::new();
    for &cell in cells {
        let corners = exact_corners(lattice, cell);
        sides.extend(corners.clone().zip(corners.cycle().skip(1)));
    }
    crate::sort::by(&mut sides, Ord::cmp);
    // A side between two of the cells is there in both directions.
    let mut is_done =
        Vec::from_iter(sides.iter().map(|&(from, to)| sides.binary_search(&(to, from)).is_ok()));
    let mut paths = Vec::new();
    for first in 0..sides.len() {
        let mut path = Vec::new();
        let mut heading = [0; 2];
        let mut next = (!is_done[first]).then_some(first);
        while let Some(side) = next {
            is_done[side] = true;
            let (from, to) = sides[side];
            if std::mem::replace(&mut heading, [to[0] - from[0], to[1] - from[1]]) != heading {
                path.push(from);
            }
            let mut onward = (sides.partition_point(|side| side.0 < to)..sides.len())
                .take_while(|&side| sides[side].0 == to);
            next = onward.find(|&side| !is_done[side]);
        }
        paths.extend((!path.is_empty()).then_some(path));
    }
    paths
}

pub(super) fn centre(lattice: Lattice, cell: Cell) -> Point {
    let corners = corners(lattice, cell);
    [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64)
}

/// The least corner and the size of the box around some points.
pub(super) fn extent(points: impl Iterator<Item = Point>) -> (Point, Point) {
    let widen = |(low, high): (Point, Point), (point, _): (Point, Point)| {
        ([0, 1].map(|axis| low[axis].min(point[axis])), [0, 1].map(|axis| high[axis].max(point[axis])))
    };
    let (low, high) = points.map(|point| (point, point)).reduce(widen).unwrap_or_default();
    (low, [high[0] - low[0], high[1] - low[1]])
}

impl Picture {
    /// The box that holds any one of the panels.
    pub(super) fn frame(&self) -> (Point, Point) {
        extent(self.extremes().flat_map(|cell| corners(self.lattice, cell)))
    }

    /// The further room that the totals take, to the right of that box and below it.
    pub(super) fn margin(&self) -> Point {
        [1, 0].map(|axis| f64::from(self.margins.as_ref().is_some_and(|own| !own.totals[axis].is_empty())))
    }

    /// The panel's tiles, grouped by owner.
    pub(super) fn groups(panel: &Panel) -> Vec<Vec<&(Cell, Tile)>> {
        let mut tiles: Vec<_> = panel.tiles.iter().collect();
        sort::by_key(&mut tiles, |tile| tile.1.owner());
        tiles.chunk_by(|a, b| a.1.owner() == b.1.owner()).map(<[_]>::to_vec).collect()
    }

    /// The words on a panel: a letter on the middle cell of each figure, and the labels. Each says whether it is on a dark colour.
    pub(super) fn words(&self, panel: &Panel) -> Vec<(Point, String, bool)> {
        let mut words = Vec::new();
        for group in Self::groups(panel) {
            let centres = || group.iter().map(|tile| centre(self.lattice, tile.0));
            if let Tile::Figure(figure) = group[0].1 {
                let mean =
                    [0, 1].map(|axis| centres().map(|centre| centre[axis]).sum::<f64>() / group.len() as f64);
                let distance = |point: &Point| (point[0] - mean[0]).hypot(point[1] - mean[1]);
                let middle = centres().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                words.extend(middle.map(|middle| {
                    (middle, self.figures[figure].letter.into(), self.figures[figure].colour.is_dark())
                }));
            }
            for (tile, centre) in group.iter().zip(centres()) {
                match &tile.1 {
                    Tile::Left(label) => words.push((centre, crate::escape::printable(label), false)),
                    Tile::Shaded(shade) if !shade.word.is_empty() => {
                        words.push((centre, shade.word.clone(), shade.colour.toward(0, 0.15).is_dark()))
                    }
                    _ => {}
                }
            }
        }
        words
    }

    /// The totals beside the board, each with its centre.
    pub(super) fn totals(&self) -> Vec<(Point, String)> {
        let mut words = Vec::new();
        if let Some(Margins { bounds: [first, last], totals }) = &self.margins {
            for (axis, totals) in totals.iter().enumerate() {
                // A seam's arrow comes first.
                let beyond = if self.seams.periods[1 - axis] > 0 { 1.9 } else { 1.5 };
                for (along, total) in (first.axes()[axis]..).zip(totals) {
                    let mut at = [f64::from(last.axes()[1 - axis]) + beyond; 2];
                    at[axis] = f64::from(along) + 0.5;
                    words.push((at, total.clone()));
                }
            }
        }
        words
    }
}

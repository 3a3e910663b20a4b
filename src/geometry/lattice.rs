//! The lattices behind one interface: neighbours, translations and motions.

use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use super::{Cell, balls};
use crate::error::{Error, quoted};
use crate::sync::Once;

/// The kind of cell that boards and pieces are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// `[x, y]`, with x to the right and y down.
    #[default]
    Square,
    /// `[x, y, z]`, with z by layer.
    Cube,
    /// Axial `[q, r]`, with neighbours at (±1, 0), (0, ±1), (1, -1) and (-1, 1).
    Hex,
    /// `[x, y, z]` with z 0 or 1, where (x, y, 0) touches (x, y, 1), (x-1, y, 1) and (x, y-1, 1).
    Triangle,
    /// Stacked balls: `[x, y, z]` with an even sum, each touching the twelve at (±1, ±1, 0) in any order.
    Sphere,
}

/// A rotation or reflection that fixes the origin, as a matrix on coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion([[i32; 3]; 3]);

impl Motion {
    pub const IDENTITY: Self = Self([[1, 0, 0], [0, 1, 0], [0, 0, 1]]);
    const QUARTER_TURN: Self = Self([[0, -1, 0], [1, 0, 0], [0, 0, 1]]);
    const TILT: Self = Self([[1, 0, 0], [0, 0, -1], [0, 1, 0]]);
    const FLIP: Self = Self([[-1, 0, 0], [0, 1, 0], [0, 0, 1]]);
    const SIXTH_TURN: Self = Self([[0, -1, 0], [1, 1, 0], [0, 0, 1]]);
    const AXIAL_FLIP: Self = Self([[-1, -1, 0], [0, 1, 0], [0, 0, 1]]);

    /// The one with this matrix on x and y, which keeps z.
    pub fn in_plane([[a, b], [c, d]]: [[i32; 2]; 2]) -> Self {
        Self([[a, b, 0], [c, d, 0], [0, 0, 1]])
    }

    fn times(self, vector: [i32; 3]) -> [i32; 3] {
        self.0.map(|row| row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2])
    }

    /// Whether it exchanges the x and y axes of squares.
    pub fn swaps_axes(self) -> bool {
        self.0[0][0] == 0
    }

    fn after(self, first: Self) -> Self {
        Self(self.0.map(|row| [0, 1, 2].map(|column| (0..3).map(|k| row[k] * first.0[k][column]).sum())))
    }

    /// The group that `turns` generate, the identity first, and then each of those after `flip`.
    fn group(turns: &[Self], flip: Self) -> Vec<Self> {
        let mut group = vec![Self::IDENTITY];
        let mut next = 0;
        while let Some(&motion) = group.get(next) {
            for product in turns.iter().map(|turn| turn.after(motion)) {
                if !group.contains(&product) {
                    group.push(product);
                }
            }
            next += 1;
        }
        let mirrored: Vec<Self> = group.iter().map(|turn| turn.after(flip)).collect();
        [group, mirrored].concat()
    }
}

impl Lattice {
    /// How many coordinates name a cell.
    pub fn coordinates(self) -> usize {
        match self {
            Self::Square | Self::Hex => 2,
            Self::Cube | Self::Triangle | Self::Sphere => 3,
        }
    }

    /// Whether its cells fill space, and not a plane.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Cube | Self::Sphere)
    }

    pub(crate) fn contains(self, cell: Cell) -> bool {
        match self {
            Self::Square | Self::Hex => cell.z == 0,
            Self::Triangle => cell.z == 0 || cell.z == 1,
            Self::Cube => true,
            Self::Sphere => (cell.x + cell.y + cell.z) % 2 == 0,
        }
    }

    /// A cell as a user writes it.
    pub(crate) fn show(self, cell: Cell) -> String {
        format!("{:?}", &cell.axes()[..self.coordinates()])
    }

    /// A key that sorts cells as a drawing shows them.
    pub(crate) fn reading_order(self, cell: Cell) -> [i32; 3] {
        match self {
            Self::Triangle => [cell.y, cell.x, cell.z],
            Self::Sphere => Self::Cube.reading_order(balls::in_layers(cell)),
            _ => [cell.z, cell.y, cell.x],
        }
    }

    /// The motions that a piece may make, the identity first. A flip is left to right.
    pub(crate) fn motions(self, rotate: bool, flip: bool) -> impl Iterator<Item = Motion> + Clone {
        static GROUPS: Once<[Vec<Motion>; 3]> = Once::new();
        let groups = GROUPS.get_or_init(|| {
            [
                Motion::group(&[Motion::QUARTER_TURN], Motion::FLIP),
                Motion::group(&[Motion::QUARTER_TURN, Motion::TILT], Motion::FLIP),
                Motion::group(&[Motion::SIXTH_TURN], Motion::AXIAL_FLIP),
            ]
        });
        let group = match self {
            Self::Square => &groups[0],
            Self::Cube | Self::Sphere => &groups[1],
            Self::Hex | Self::Triangle => &groups[2],
        };
        let turns = group.len() / 2;
        group
            .chunks(turns)
            .take(1 + usize::from(flip))
            .flat_map(move |half| &half[..if rotate { turns } else { 1 }])
            .copied()
    }

    pub(crate) fn apply(self, motion: Motion, cell: Cell) -> Cell {
        if self != Self::Triangle {
            return motion.times(cell.axes()).into();
        }
        // Triangles move as their centres do, which lie at thirds of the axial coordinates.
        let [x, y, _] = motion.times([3 * cell.x + 1 + cell.z, 3 * cell.y + 1 + cell.z, 0]);
        Cell::new(x.div_euclid(3), y.div_euclid(3), x.rem_euclid(3) - 1)
    }

    /// The translation that takes a cell as near to the origin as it can go.
    pub(crate) fn offset(self, cell: Cell) -> Cell {
        if self == Self::Triangle { Cell { z: 0, ..cell } } else { cell }
    }

    /// The moved cells, sorted, with the first at the origin: equal just for translates.
    pub(crate) fn normalised(self, motion: Motion, cells: &[Cell]) -> Vec<Cell> {
        let mut moved: Vec<Cell> = cells.iter().map(|&cell| self.apply(motion, cell)).collect();
        moved.sort_unstable();
        let offset = self.offset(moved.first().copied().unwrap_or_default());
        moved.iter_mut().for_each(|cell| *cell = cell.minus(offset));
        moved
    }

    /// A shape's different orientations, normalised, beginning with the one given.
    pub(crate) fn orientations(self, cells: &[Cell], rotate: bool, flip: bool) -> Vec<Vec<Cell>> {
        let mut found = Vec::new();
        for shape in self.motions(rotate, flip).map(|motion| self.normalised(motion, cells)) {
            if !found.contains(&shape) {
                found.push(shape);
            }
        }
        found
    }

    /// The least orientation: equal just for shapes that can be turned into each other.
    pub(crate) fn canonical(self, cells: &[Cell], flip: bool) -> Vec<Cell> {
        self.motions(true, flip).map(|motion| self.normalised(motion, cells)).min().unwrap_or_default()
    }

    /// The points of the grid at a cell's corners. Hexagons and balls get none, since only neighbours touch there.
    pub(crate) fn corners(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        let steps = match self {
            Self::Square => 0..4,
            Self::Cube => 0..8,
            Self::Triangle => cell.z..cell.z + 3,
            Self::Hex | Self::Sphere => 0..0,
        };
        steps.map(move |bits| self.offset(cell).plus(Cell::new(bits & 1, bits >> 1 & 1, bits >> 2)))
    }

    pub(crate) fn neighbours(self, cell: Cell) -> SmallVec<[Cell; 12]> {
        let steps: &[[i32; 3]] = match (self, cell.z) {
            (Self::Square, _) => &[[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]],
            (Self::Cube, _) => &[[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]],
            (Self::Hex, _) => &[[1, 0, 0], [0, 1, 0], [-1, 1, 0], [-1, 0, 0], [0, -1, 0], [1, -1, 0]],
            (Self::Sphere, _) => &balls::STEPS,
            (Self::Triangle, 0) => &[[0, -1, 1], [0, 0, 1], [-1, 0, 1]],
            (Self::Triangle, _) => &[[1, 0, -1], [0, 1, -1], [0, 0, -1]],
        };
        steps.iter().map(|&step| cell.plus(step.into())).collect()
    }
}

impl fmt::Display for Lattice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Square => "square",
            Self::Cube => "cube",
            Self::Hex => "hex",
            Self::Triangle => "triangle",
            Self::Sphere => "sphere",
        })
    }
}

impl FromStr for Lattice {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = [Self::Square, Self::Cube, Self::Hex, Self::Triangle, Self::Sphere];
        let unknown = || {
            Error::input(format!(
                "there is no lattice {}; use square, cube, hex, triangle or sphere",
                quoted(name)
            ))
        };
        all.into_iter().find(|lattice| lattice.to_string().eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn motions_are_all_there_and_keep_neighbours_together() {
        for (lattice, order) in [
            (Lattice::Square, 8),
            (Lattice::Cube, 48),
            (Lattice::Hex, 12),
            (Lattice::Triangle, 12),
            (Lattice::Sphere, 48),
        ] {
            let sizes = [(true, true), (true, false), (false, true), (false, false)];
            assert_eq!(
                sizes.map(|(rotate, flip)| lattice.motions(rotate, flip).count()),
                [order, order / 2, 2, 1]
            );
            for motion in lattice.motions(true, true) {
                for cell in [Cell::new(3, -5, 0), Cell::new(-2, 7, lattice.coordinates() as i32 - 2)] {
                    let around = lattice.neighbours(lattice.apply(motion, cell));
                    assert!(
                        lattice
                            .neighbours(cell)
                            .iter()
                            .all(|&next| around.contains(&lattice.apply(motion, next)))
                    );
                }
            }
        }
    }
}

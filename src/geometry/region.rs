//! A numbered set of cells, and where shapes fit in it.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use super::{Cell, Lattice, Motion, Seams};
use crate::sort;

/// Cells of the box around a region, for each of its own, up to which it gets an array of the box. The array then takes
/// about the memory of its hash table.
const MOST_BOX_PER_CELL: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub lattice: Lattice,
    pub seams: Seams,
    cells: IndexSet<Cell, foldhash::fast::RandomState>,
    /// The cells' numbers in an array, which is several times quicker to read. `None` if the cells are scattered.
    grid: Option<Grid>,
}

/// The number of each cell of a box, or `ABSENT`.
#[derive(Clone, Debug)]
struct Grid {
    low: Cell,
    sides: [usize; 3],
    numbers: Vec<u32>,
}

const ABSENT: u32 = u32::MAX;

impl Grid {
    fn new(cells: impl ExactSizeIterator<Item = Cell> + Clone) -> Option<Self> {
        let (low, high) = bounding_box(cells.clone());
        let sides = high.minus(low).axes().map(|span| span as usize + 1);
        let most = MOST_BOX_PER_CELL * cells.len();
        let volume = sides.into_iter().try_fold(1, usize::checked_mul).filter(|&volume| volume <= most)?;
        let mut grid = Self { low, sides, numbers: vec![ABSENT; volume] };
        for (number, cell) in (0..).zip(cells) {
            let place = grid.place(cell)?;
            grid.numbers[place] = number;
        }
        Some(grid)
    }

    #[inline]
    fn place(&self, cell: Cell) -> Option<usize> {
        let ([x, y, z], [width, height, depth]) = (cell.axes(), self.sides);
        let [x, y, z] = [x.wrapping_sub(self.low.x), y.wrapping_sub(self.low.y), z.wrapping_sub(self.low.z)]
            .map(|at| at as u32 as usize);
        (x < width && y < height && z < depth).then(|| (z * height + y) * width + x)
    }
}

/// The least and the greatest coordinates on each axis.
pub(crate) fn bounding_box(cells: impl IntoIterator<Item = Cell>) -> (Cell, Cell) {
    let pick = |a: Cell, b: Cell, pick: fn(i32, i32) -> i32| {
        Cell::new(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z))
    };
    let boxes = cells.into_iter().map(|cell| (cell, cell));
    boxes.reduce(|a, b| (pick(a.0, b.0, i32::min), pick(a.1, b.1, i32::max))).unwrap_or_default()
}

impl Region {
    /// Numbers the cells along the short sides first, which keeps a search's frontier narrow.
    pub fn new(lattice: Lattice, mut cells: Vec<Cell>) -> Self {
        let (low, high) = bounding_box(cells.iter().copied());
        let mut axes = [2, 1, 0];
        sort::by_key(&mut axes, |&axis| -high.minus(low).axes()[axis]);
        cells.sort_unstable_by_key(|cell| axes.map(|axis| cell.axes()[axis]));
        let mut region = Self { lattice, seams: Seams::default(), cells: IndexSet::default(), grid: None };
        region.extend(cells.into_iter());
        region
    }

    pub fn joined(self, seams: Seams) -> Self {
        Self { seams, ..self }
    }

    /// Adds cells under the next numbers.
    pub fn extend(&mut self, cells: impl Iterator<Item = Cell>) {
        self.cells.extend(cells);
        self.grid = Grid::new(self.cells.iter().copied());
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn cell(&self, number: u32) -> Cell {
        self.cells[number as usize]
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.cells.iter().copied()
    }

    pub fn number(&self, cell: Cell) -> Option<u32> {
        let cell = self.seams.wrapped(cell);
        match &self.grid {
            Some(grid) => Some(grid.numbers[grid.place(cell)?]).filter(|&number| number != ABSENT),
            None => self.cells.get_index_of(&cell).map(|number| number as u32),
        }
    }

    /// The shift that brings its first cell back after a motion. On an open plane, no other can carry it onto itself.
    pub fn shift_after(&self, motion: Motion) -> Cell {
        let first = |motion| self.cells().map(|cell| self.lattice.apply(motion, cell)).min();
        let corner = |motion| self.lattice.offset(first(motion).unwrap_or_default());
        corner(Motion::IDENTITY).minus(corner(motion))
    }

    /// The number of the cell onto which a motion and then a shift carry a cell.
    pub fn image(&self, cell: u32, motion: Motion, shift: Cell) -> Option<u32> {
        self.number(self.lattice.apply(motion, self.cell(cell)).plus(shift))
    }

    /// Whether a normalised shape fits with its first cell on `anchor`; if so, `covered` holds the
    /// numbers of its cells. Across a seam, one may be there twice.
    pub fn fits(&self, shape: &[Cell], anchor: Cell, covered: &mut Vec<u32>) -> bool {
        let offset = self.lattice.offset(anchor);
        covered.clear();
        // Where a large shape sticks out, its last cell tends to.
        let has_last = || shape.len() < 16 || self.number(shape[shape.len() - 1].plus(offset)).is_some();
        shape[0].plus(offset) == anchor
            && has_last()
            && shape
                .iter()
                .all(|cell| self.number(cell.plus(offset)).map(|number| covered.push(number)).is_some())
    }

    /// The groups of cells that are connected through their sides.
    pub fn components(&self) -> Vec<Vec<u32>> {
        let mut seen = FixedBitSet::with_capacity(self.len());
        let mut components = Vec::new();
        for start in 0..self.len() {
            if seen.put(start) {
                continue;
            }
            let (mut component, mut next) = (vec![start as u32], 0);
            while let Some(&number) = component.get(next) {
                let around = self
                    .lattice
                    .neighbours(self.cell(number))
                    .into_iter()
                    .filter_map(|cell| self.number(cell));
                component.extend(around.filter(|&number| !seen.put(number as usize)));
                next += 1;
            }
            components.push(component);
        }
        components
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_places_in_the_list_whether_cells_are_close_or_scattered() {
        for seed in 0..100 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let reach = rng.i32(1..5);
            let mut cell = |reach: i32| Cell::from([0; 3].map(|_| rng.i32(-reach..reach)));
            let mut region = Region::new(Lattice::Cube, (0..seed % 40).map(|_| cell(reach)).collect());
            region.extend((0..seed % 3).map(|_| cell(reach + 1)));
            for probe in (0..300).map(|_| cell(reach + 2)).chain(region.cells()) {
                let place = region.cells().position(|own| own == probe);
                assert_eq!(region.number(probe), place.map(|place| place as u32), "seed {seed}");
            }
        }
    }
}

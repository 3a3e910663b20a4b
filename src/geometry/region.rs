//! A numbered set of cells, and where shapes fit in it.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use super::{Cell, Lattice, Seams};
use crate::sort;

#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub lattice: Lattice,
    pub seams: Seams,
    cells: IndexSet<Cell, foldhash::fast::RandomState>,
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
        Self { lattice, seams: Seams::default(), cells: cells.into_iter().collect() }
    }

    pub fn joined(self, seams: Seams) -> Self {
        Self { seams, ..self }
    }

    /// Adds cells under the next numbers.
    pub fn extend(&mut self, cells: impl Iterator<Item = Cell>) {
        self.cells.extend(cells);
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
        self.cells.get_index_of(&self.seams.wrapped(cell)).map(|number| number as u32)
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

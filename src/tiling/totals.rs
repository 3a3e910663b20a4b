//! The rows and columns that have a total.

use super::{Mark, Puzzle, TOTALS};
use crate::geometry::Cell;

#[derive(Debug)]
pub(super) struct Line {
    /// 0 for a column, and 1 for a row.
    pub axis: usize,
    /// Its place among those, from 0.
    pub index: usize,
    pub total: u32,
    /// Its cells, bar walls and those that are left out.
    pub cells: u32,
    /// The line's cells that placed copies cover, and those that may stay empty.
    pub placed: u32,
    pub optional: u32,
}

impl Line {
    pub fn name(&self) -> String {
        format!("{} {}", TOTALS[self.axis].1, self.index + 1)
    }

    /// The number of its cells that stay empty; `None` if so many cannot.
    pub fn gaps(&self) -> Option<u32> {
        self.cells.checked_sub(self.total).filter(|&gaps| gaps <= self.optional)
    }
}

#[derive(Debug, Default)]
pub(super) struct Totals {
    pub lines: Vec<Line>,
    /// The first column and row.
    corner: Cell,
    /// For each column and each row, its place in `lines`.
    numbers: [Vec<Option<usize>>; 2],
}

impl Totals {
    /// The puzzle's keys must have been checked.
    pub fn new(puzzle: &Puzzle) -> Self {
        if !puzzle.has_totals() {
            return Self::default();
        }
        let mut own = Self { corner: puzzle.bounds().0, ..Self::default() };
        for (axis, totals) in puzzle.totals.iter().enumerate() {
            for (index, total) in totals.iter().flatten().enumerate() {
                own.numbers[axis].push(total.map(|_| own.lines.len()));
                own.lines.extend(total.map(|total| Line {
                    axis,
                    index,
                    total,
                    cells: 0,
                    placed: 0,
                    optional: 0,
                }));
            }
        }
        for &(cell, mark) in
            puzzle.board.cells.iter().filter(|cell| !matches!(cell.1, Mark::Wall | Mark::Left))
        {
            for number in own.through(cell).into_iter().flatten() {
                let line = &mut own.lines[number];
                line.cells += 1;
                line.placed += u32::from(matches!(mark, Mark::Placed(_)));
                line.optional += u32::from(mark == Mark::Optional || mark == Mark::Open && puzzle.gaps);
            }
        }
        own
    }

    /// The places in `lines` of a cell's column and row.
    pub fn through(&self, cell: Cell) -> [Option<usize>; 2] {
        [0, 1].map(|axis| *self.numbers[axis].get(cell.minus(self.corner).axes()[axis] as usize)?)
    }

    /// The totals of a cell's column and row.
    pub fn at(&self, cell: Cell) -> [Option<u32>; 2] {
        self.through(cell).map(|line| Some(self.lines[line?].total))
    }
}

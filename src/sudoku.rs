//! The sudoku adapter: an option for each number that the clues allow in each cell.

use crate::error::Result;
use crate::model::matrix::Entry;
use crate::model::{Model, ModelBuilder, Solution, Violation};
use crate::sync::Once;

/// Cells go in reading order, and hold numbers from 1, or 0 for a blank.
#[derive(Debug)]
pub(crate) struct Sudoku {
    side: usize,
    pub clues: Vec<u8>,
    pub model: Model,
}

/// The sides that a sudoku may have.
pub(crate) const SIDES: [usize; 7] = [9, 4, 6, 8, 12, 16, 25];

/// How a number is written in the sudoku's file.
type Symbol<'a> = &'a dyn Fn(u8) -> String;

const UNITS: [&str; 3] = ["row", "column", "box"];

/// A cell's row, column and box. A box is square, or as near as it can be and wider than tall.
fn units(side: usize, cell: usize) -> [usize; 3] {
    let (row, column, height) = (cell / side, cell % side, side.isqrt());
    [row, column, row / height * height + column / (side / height)]
}

/// The items that say that a cell's row, column and box have a number. The cells' own items come before them.
fn unit_items(side: usize, cell: usize, number: u8) -> [usize; 3] {
    let units = units(side, cell);
    [0, 1, 2].map(|kind| ((kind + 1) * side + units[kind]) * side + usize::from(number) - 1)
}

/// A builder with the items of a sudoku. Naming them takes longer than solving does.
fn items(side: usize) -> ModelBuilder {
    static BUILDERS: [Once<ModelBuilder>; 26] = [const { Once::new() }; 26];
    let declare = || {
        let mut builder = ModelBuilder::new();
        for (prefix, infix) in [("r", "c"), ("r", "="), ("c", "="), ("b", "=")] {
            for index in 0..side * side {
                builder
                    .primary(format!("{prefix}{}{infix}{}", index / side + 1, index % side + 1))
                    .expect("the names differ");
            }
        }
        builder
    };
    BUILDERS[side].get_or_init(declare).clone()
}

impl Sudoku {
    /// Checkpoints and job folders go by the order of these items and options.
    pub fn new(side: usize, clues: Vec<u8>) -> Result<Self> {
        let mut builder = items(side);
        let mut is_given = vec![false; builder.item_count()];
        for (cell, &clue) in clues.iter().enumerate().filter(|(_, clue)| **clue > 0) {
            unit_items(side, cell, clue).into_iter().for_each(|item| is_given[item] = true);
        }
        for (cell, &clue) in clues.iter().enumerate() {
            for number in 1..=side as u8 {
                let items = unit_items(side, cell, number);
                if number == clue || clue == 0 && items.iter().all(|&item| !is_given[item]) {
                    builder
                        .push(&[cell, items[0], items[1], items[2]].map(|item| Entry::once(item as u32)))?;
                }
            }
        }
        Ok(Self { side, clues, model: builder.build()? })
    }

    pub fn side(&self) -> usize {
        self.side
    }

    /// The cell that an option fills, and its number.
    fn meaning(&self, option: usize) -> (usize, u8) {
        let entries = self.model.matrix().option(option as u32);
        (entries[0].item(), (entries[1].item() % self.side()) as u8 + 1)
    }

    /// Each cell's number.
    pub fn grid(&self, solution: &Solution) -> impl Iterator<Item = u8> {
        solution.options().iter().map(|&option| self.meaning(option).1)
    }

    /// Why there is no solution, if the clues show it at a glance.
    pub fn obstacle(&self, symbol: Symbol) -> Option<String> {
        if let Some(clash) = self.clash(&self.clues, symbol) {
            return Some(format!("the clues have {clash}"));
        }
        let item = self.model.matrix().column_sizes().iter().position(|&size| size == 0)?;
        let (kind, index) = (item / self.clues.len(), item % self.clues.len());
        let [major, minor] = [index / self.side() + 1, index % self.side() + 1];
        Some(match kind {
            0 => format!("the clues leave no number for row {major}, column {minor}"),
            _ => {
                format!("the clues leave no place for {} in {} {major}", symbol(minor as u8), UNITS[kind - 1])
            }
        })
    }

    fn clash(&self, grid: &[u8], symbol: Symbol) -> Option<String> {
        let mut is_seen = vec![false; 4 * grid.len()];
        for (cell, &number) in grid.iter().enumerate().filter(|(_, number)| **number > 0) {
            for (kind, item) in unit_items(self.side, cell, number).into_iter().enumerate() {
                if std::mem::replace(&mut is_seen[item], true) {
                    return Some(format!(
                        "{} twice in {} {}",
                        symbol(number),
                        UNITS[kind],
                        units(self.side, cell)[kind] + 1
                    ));
                }
            }
        }
        None
    }

    /// Checks a grid of the right size against the rules, and not against the model.
    pub fn solution(&self, grid: &[u8], symbol: Symbol) -> Result<Solution, Violation> {
        for (cell, (&number, &clue)) in grid.iter().zip(&self.clues).enumerate() {
            let [row, column, _] = units(self.side, cell).map(|index| index + 1);
            if number == 0 || clue != 0 && number != clue {
                let fault = if number == 0 { "is blank" } else { "differs from its clue" };
                return Err(Violation(format!("row {row}, column {column} {fault}")));
            }
        }
        if let Some(clash) = self.clash(grid, symbol) {
            return Err(Violation(format!("the grid has {clash}")));
        }
        let is_chosen = |&option: &usize| {
            let (cell, number) = self.meaning(option);
            grid[cell] == number
        };
        Ok(Solution::new((0..self.model.option_count()).filter(is_chosen).map(|option| option as u32)))
    }
}

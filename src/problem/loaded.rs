//! A problem of any kind, behind one type.

use std::io::{self, Write};
use std::sync::Arc;

use crate::error::{Error, Remedy, Result};
use crate::format::{Export, Format, SudokuForm, write_xmpuzzle};
use crate::model::Model;
use crate::solver::Solver;
use crate::sudoku::Sudoku;
use crate::tiling::{Distinct, Tiler};

/// A model, with the adapter that gives its solutions their meaning. It comes from a
/// [`Source`](crate::Source), a [`Model`] or a [`Tiler`]. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) adapter: Adapter,
    pub(super) format: Option<Format>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Adapter {
    Model(Model),
    Tiler(Tiler),
    Sudoku(Arc<Sudoku>, Arc<SudokuForm>),
}

impl From<Model> for Problem {
    fn from(model: Model) -> Self {
        Self { adapter: Adapter::Model(model), format: None, warnings: Vec::new() }
    }
}

impl From<Tiler> for Problem {
    fn from(tiler: Tiler) -> Self {
        Self { adapter: Adapter::Tiler(tiler), format: None, warnings: Vec::new() }
    }
}

impl Problem {
    /// The exact-cover model.
    pub fn model(&self) -> &Model {
        match &self.adapter {
            Adapter::Model(model) => model,
            Adapter::Tiler(tiler) => tiler.model(),
            Adapter::Sudoku(sudoku, _) => &sudoku.model,
        }
    }

    /// The tiler, if this is a puzzle.
    pub fn tiler(&self) -> Option<&Tiler> {
        if let Adapter::Tiler(tiler) = &self.adapter { Some(tiler) } else { None }
    }

    /// The format that it was read in, if it came from a file.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// What its reader should be told about the file, a line each. The words may change between releases.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// A solver that knows what the adapter knows.
    pub fn solver(&self) -> Solver {
        self.tiler().map_or_else(|| Solver::new(self.model()), Tiler::solver)
    }

    /// A solver for one tiling of each symmetry class. Fails unless this is a puzzle.
    pub fn distinct_solver(&self, distinct: Distinct) -> Result<Solver> {
        self.tiler()
            .map(|tiler| tiler.distinct_solver(distinct))
            .ok_or_else(|| Self::needs_puzzle("distinct"))
    }

    /// The same puzzle, [kept to the tilings that come apart](crate::Puzzle::separable). Solutions keep their numbers.
    pub fn separable(self) -> Result<Self> {
        let Adapter::Tiler(tiler) = self.adapter else { return Err(Self::needs_puzzle("separable")) };
        // The one warning about a BurrTools file is that its assemblies may not come apart.
        let warnings = if self.format == Some(Format::Xmpuzzle) { Vec::new() } else { self.warnings };
        Ok(Self { adapter: Adapter::Tiler(tiler.separable()?), format: self.format, warnings })
    }

    /// A proof in words that there is no solution, if a quick check finds one.
    pub fn obstacle(&self) -> Option<String> {
        match &self.adapter {
            Adapter::Model(model) => model.uncoverable_item().map(|shortage| shortage.to_string()),
            Adapter::Tiler(tiler) => tiler.obstacle().map(ToString::to_string),
            Adapter::Sudoku(sudoku, form) => sudoku.obstacle(&|number| form.symbol(number)),
        }
    }

    /// As [`Model::export`], but a puzzle can also be [`Export::Xmpuzzle`]. One with a rule that BurrTools lacks is
    /// refused before anything is written.
    pub fn export(&self, format: Export, mut out: impl Write) -> io::Result<()> {
        match self.tiler().filter(|_| format == Export::Xmpuzzle) {
            Some(tiler) => {
                out.write_all(write_xmpuzzle(tiler.puzzle()).map_err(io::Error::other)?.as_bytes())
            }
            None => self.model().export(format, out),
        }
    }

    /// If this is a sudoku, each cell's symbol in a solution or, with none, its clue. A blank is empty.
    #[cfg(any(test, feature = "draft"))]
    pub(crate) fn sudoku_cells(&self, solution: Option<&crate::model::Solution>) -> Option<Vec<String>> {
        let Adapter::Sudoku(sudoku, form) = &self.adapter else { return None };
        let numbers = solution.map_or_else(|| sudoku.clues.clone(), |own| sudoku.grid(own).collect());
        Some(numbers.into_iter().map(|own| if own == 0 { String::new() } else { form.symbol(own) }).collect())
    }

    pub(super) fn needs_puzzle(setting: &'static str) -> Error {
        Error::input(format!("`{setting}` needs a puzzle with a board, and this problem has none"))
            .with_remedy(Remedy::Omit(setting))
    }
}

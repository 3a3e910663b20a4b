//! How a text is to be read: what the command learns from a file's name and from its flags.

use crate::error::{Error, Remedy, Result};
use crate::format::{Format, candidates};
use crate::problem::{Problem, Problems, Source};
use crate::tiling::Puzzle;

/// The most cells in all placements, which take about 8 bytes each in every copy of the model.
const MOST_ENTRIES: usize = 30_000_000;

/// With no field set, a text is read by its content.
#[derive(Default)]
pub struct Reading {
    /// The name of the file that the text came from.
    pub file: String,
    /// The format that the user has named.
    pub format: Option<Format>,
    /// Whether a matrix's first row names the items.
    pub header: Option<bool>,
    /// Which of the file's problems, from 1.
    pub problem: Option<usize>,
}

impl Reading {
    /// Whether a text is meant for a puzzle file, even if it has a mistake.
    pub fn is_puzzle(&self, text: &str) -> bool {
        let format = self.format.or(Format::of_file(&self.file));
        let is_likely = || text.trim().is_empty() || candidates(text, None).first() == Some(&Format::Puzzle);
        format.map_or_else(is_likely, |format| format == Format::Puzzle)
    }

    /// The chosen problem, and whether the text has others.
    pub fn load(&self, text: &str) -> Result<(Problem, bool)> {
        if self.is_puzzle(text) {
            let puzzle = Puzzle::from_toml(text)?;
            check_size(&puzzle)?;
            return Ok((puzzle.tiler()?.into(), false));
        }
        let number = self.problem.unwrap_or(1);
        let source = self.format.into_iter().fold(Source::new(&*self.file, text), Source::format);
        let source = match self.header {
            Some(false) => source.no_header(),
            header => source.header(header.is_some()),
        };
        if text.trim_start().starts_with('<') {
            let has_others =
                source.puzzle().is_err_and(|error| error.remedy() == Some(Remedy::ChooseProblem));
            let source = if has_others { source.problem(number) } else { source };
            source.puzzle().iter().try_for_each(check_size)?;
            return Ok((source.load()?, has_others));
        }
        // The command wants to be told of a sudoku that is not 9x9. The page shows the grid, so the guess is seen.
        // Clues that clash are more likely a matrix with a slip in it.
        let has_sound_clues = |grids: &Problems| grids.load(0).is_ok_and(|first| first.obstacle().is_none());
        let problems = source.load_all().or_else(|error| match self.format {
            None => source.format(Format::Sudoku).load_all().ok().filter(has_sound_clues).ok_or(error),
            Some(_) => Err(error),
        })?;
        match problems.count() {
            1 => Ok((problems.load(0)?, false)),
            count if (1..=count).contains(&number) => Ok((problems.load(number - 1)?, true)),
            count => Err(Error::input(format!("there is no problem {number}; this file has {count}"))),
        }
    }
}

/// Refuses a puzzle whose model would take too much of a browser's memory.
pub fn check_size(puzzle: &Puzzle) -> Result<()> {
    let kinds = puzzle.checked_kinds().map_err(|(.., error)| error)?;
    let per_cell: usize = kinds.iter().map(|kind| kind.orientations.len() * (kind.size() + 8)).sum();
    if !puzzle.is_oversized() && per_cell.saturating_mul(puzzle.board.cells.len()) > MOST_ENTRIES {
        return Err(Error::input(
            "this puzzle is too large for a browser; save it, and give the file to the polycover command",
        ));
    }
    Ok(())
}

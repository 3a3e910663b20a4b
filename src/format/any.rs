//! Reading a file of any format.

use super::detect::{candidates, first_line, not_known, with_doubt};
use super::kind::Format;
use super::text::Text;
use super::{dlx, matrix, miniexact, options, orlib, puzzle, sudoku, xmpuzzle};
use crate::error::{Error, Remedy, Result};
use crate::model::Model;
use crate::tiling::Puzzle;

pub(crate) enum Content {
    Model(Model),
    Puzzle(Box<Puzzle>),
    Sudokus(sudoku::Grids),
}

/// What is known of a file besides its content.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reader {
    /// The format that the user has named.
    pub format: Option<Format>,
    /// The format that the file's extension stands for.
    pub extension: Option<Format>,
    /// Whether a matrix's first row names the items, if the user has said.
    pub header: Option<bool>,
    /// Which problem of a BurrTools file, from 1.
    pub problem: Option<usize>,
    /// Labels that replace a puzzle's key `leave`.
    pub leave: Option<Vec<String>>,
}

impl Reader {
    pub fn read(&self, bytes: &[u8]) -> Result<(Format, Content)> {
        let named = self.format.or(self.header.map(|_| self.extension.unwrap_or(Format::Matrix)));
        if let Some(format) = named.filter(|&format| self.header.is_some() && format != Format::Matrix) {
            let cause = format!("only a matrix has a header, and this is read as `{format}`");
            let setting = if self.header == Some(true) { "header" } else { "no-header" };
            return Err(Error::input(cause).with_remedy(Remedy::Omit(setting)));
        }
        let expected = named.or(self.extension);
        if expected.map_or_else(|| xmpuzzle::is_likely(bytes), |format| format == Format::Xmpuzzle) {
            let puzzle = xmpuzzle::parse(bytes, self.problem)?;
            let puzzle = self.leave.iter().flatten().try_fold(puzzle, |puzzle, label| puzzle.leave(label))?;
            return Ok((Format::Xmpuzzle, Content::Puzzle(puzzle.into())));
        } else if self.problem.is_some() {
            let cause = "only a BurrTools file has problems to choose from";
            return Err(Error::input(cause).with_remedy(Remedy::Omit("problem")));
        }
        let text = Text::new(bytes)?;
        match named {
            Some(format) => Ok((format, self.parse(&text, format)?)),
            None => self.parse_one_of(&text, &candidates(&text.lossy, self.extension)),
        }
    }

    fn parse(&self, text: &Text, format: Format) -> Result<Content> {
        Ok(match format {
            // Columns go by position, so bytes that are not UTF-8 can spoil only their names.
            Format::Matrix => Content::Model(matrix::parse(&text.lossy, self.header)?),
            Format::Dlx => Content::Model(dlx::parse(text.exact()?)?),
            Format::Options => Content::Model(options::parse(text.exact()?)?),
            Format::Orlib => Content::Model(orlib::partitioning(text.exact()?)?),
            Format::OrlibCover => Content::Model(orlib::covering(text.exact()?)?),
            Format::Miniexact => Content::Model(miniexact::parse(text.exact()?)?),
            Format::Puzzle => Content::Puzzle(puzzle::parse(text.exact()?, self.leave.as_deref())?.into()),
            Format::Sudoku => Content::Sudokus(sudoku::parse(text.exact()?)?),
            Format::Xmpuzzle => Content::Puzzle(xmpuzzle::parse(text.lossy.as_bytes(), None)?.into()),
        })
    }

    /// The one reading that is valid. If there is none, the first format names the fault.
    fn parse_one_of(&self, text: &Text, formats: &[Format]) -> Result<(Format, Content)> {
        let (mut valid, mut fault) = (None, None);
        for (rank, &format) in formats.iter().enumerate() {
            match self.parse(text, format) {
                // Almost any line is valid as items with no options.
                Ok(Content::Model(model)) if model.option_count() == 0 && rank > 0 => {}
                Ok(Content::Sudokus(grids)) if grids.all.iter().any(|grid| grid.side != 9) => {
                    let error = Error::input("this looks like a sudoku that is not 9x9")
                        .on(&text.lossy, first_line(&text.lossy));
                    fault.get_or_insert(error.with_remedy(Remedy::ReadAs("sudoku")));
                }
                Ok(content) => {
                    if let Some((other, _)) = valid.replace((format, content)) {
                        let cause = format!("this is valid both as `{other}` and as `{format}`");
                        return Err(Error::input(cause).with_remedy(Remedy::NameFormat));
                    }
                }
                Err(error) if Some(format) == self.extension => drop(fault.get_or_insert(error)),
                Err(error) => drop(fault.get_or_insert_with(|| with_doubt(&text.lossy, format, error))),
            }
        }
        valid.ok_or_else(|| fault.unwrap_or_else(|| not_known(&text.lossy)))
    }
}

//! Reading a file of any format.

use super::detect::{detect, doubt};
use super::kind::Format;
use super::{dlx, matrix, miniexact, orlib, puzzle, sudoku, text, xmpuzzle};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::tiling::Puzzle;

pub(crate) enum Content {
    Model(Model),
    Puzzle(Box<Puzzle>),
    Sudokus(sudoku::Grids),
}

pub(crate) struct Reading {
    pub format: Format,
    pub content: Content,
    pub warnings: Vec<String>,
}

/// With no format named, it is told from the content. `header` is for a matrix, and `problem` for a BurrTools file.
pub(crate) fn read(
    bytes: &[u8],
    named: Option<Format>,
    header: bool,
    problem: Option<usize>,
) -> Result<Reading> {
    if named.map_or_else(|| xmpuzzle::is_likely(bytes), |named| named == Format::Xmpuzzle) {
        let content = Content::Puzzle(xmpuzzle::parse(bytes, problem)?.into());
        return Ok(Reading { format: Format::Xmpuzzle, content, warnings: vec![xmpuzzle::CAVEAT.into()] });
    } else if problem.is_some() {
        return Err(Error::input("--problem needs a BurrTools file"));
    }
    let text = &*text::decode(bytes)?;
    let format = named.map_or_else(|| detect(text), Ok)?;
    let mut warnings = Vec::new();
    let content = match format {
        Format::Dlx => dlx::parse(text).map(Content::Model),
        Format::Matrix => matrix::parse(text, header, &mut warnings).map(Content::Model),
        Format::Orlib => orlib::parse(text).map(Content::Model),
        Format::Miniexact => miniexact::parse(text).map(Content::Model),
        Format::Puzzle => puzzle::parse(text).map(Box::new).map(Content::Puzzle),
        Format::Sudoku => sudoku::parse(text).map(Content::Sudokus),
        Format::Xmpuzzle => xmpuzzle::parse(bytes, None).map(Box::new).map(Content::Puzzle),
    };
    // An extension can be as wrong as a guess.
    let looks_like_sudoku =
        format != Format::Sudoku && named.is_some() && sudoku::likeness(text) == sudoku::Likeness::Whole;
    let sudoku_advice =
        format!("it was read as `{format}`, but looks like a sudoku; if so, use `--format sudoku`");
    let content = content.map_err(|error| match named {
        None => doubt(text, format, error),
        Some(_) if looks_like_sudoku => error.noting(&sudoku_advice),
        Some(_) => error,
    })?;
    if looks_like_sudoku && detect(text).is_ok_and(|format| format == Format::Sudoku) {
        if matches!(&content, Content::Model(model) if model.option_count() == 0) && format == Format::Matrix
        {
            return Err(Error::input(sudoku_advice));
        }
        warnings.push(sudoku_advice);
    }
    Ok(Reading { format, content, warnings })
}

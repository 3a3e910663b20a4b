//! The formats by name.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};

/// A way of writing a problem down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's DLX text; see [`Model::from_dlx`](crate::Model::from_dlx).
    Dlx,
    /// A puzzle file; see [`Puzzle::from_toml`](crate::Puzzle::from_toml).
    Puzzle,
    /// A matrix of 0 and 1, perhaps with a header, labels and costs.
    Matrix,
    /// OR-Library set partitioning.
    Orlib,
    /// OR-Library set covering. It is never told from the content.
    OrlibCover,
    /// JSON with a list of items for each option.
    Options,
    /// A sudoku, in one line or as a grid.
    Sudoku,
    /// Either format of the solver miniexact.
    Miniexact,
    /// A BurrTools file, gzipped or not; see [`Source::problem`](crate::Source::problem).
    Xmpuzzle,
}

/// All names, for a message.
pub(super) fn names() -> String {
    Format::NAMED.map(|named| named.1).join(", ")
}

impl Format {
    pub(crate) const NAMED: [(Self, &str); 9] = [
        (Self::Dlx, "dlx"),
        (Self::Puzzle, "puzzle"),
        (Self::Matrix, "matrix"),
        (Self::Options, "options"),
        (Self::Orlib, "orlib"),
        (Self::OrlibCover, "orlib-cover"),
        (Self::Sudoku, "sudoku"),
        (Self::Miniexact, "miniexact"),
        (Self::Xmpuzzle, "xmpuzzle"),
    ];

    /// The format that a file's extension stands for.
    pub(crate) fn of_file(name: &str) -> Option<Self> {
        match Path::new(name).extension()?.to_ascii_lowercase().to_str()? {
            "dlx" => Some(Self::Dlx),
            "toml" => Some(Self::Puzzle),
            "xmpuzzle" => Some(Self::Xmpuzzle),
            "csv" | "tsv" => Some(Self::Matrix),
            _ => None,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMED.iter().find(|named| named.0 == *self).map_or("", |named| named.1))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::NAMED.iter().find(|named| named.1.eq_ignore_ascii_case(name));
        named.map(|named| named.0).ok_or_else(|| {
            Error::input(format!("there is no format {}; use one of {}", quoted(name), names()))
        })
    }
}

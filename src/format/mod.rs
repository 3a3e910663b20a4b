//! Reading problems from text.

mod boardcover;
mod dlx;
mod drawing;
mod fill;
mod pieces;
mod puzzle;
mod text;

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
}

impl Format {
    /// Tells the format from the content. Fails if the content is valid in more than one.
    pub fn detect(text: impl AsRef<[u8]>) -> Result<Self> {
        let text = text::decode(text.as_ref())?;
        if !puzzle::has_known_key(&text) {
            Ok(Self::Dlx)
        } else if dlx::parse(&text).is_ok() && puzzle::parse(&text).is_ok() {
            Err(Error::input("this is both a valid DLX file and a valid puzzle; say which with `--format`"))
        } else {
            Ok(Self::Puzzle)
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "dlx" => Ok(Self::Dlx),
            "puzzle" => Ok(Self::Puzzle),
            _ => Err(Error::input(format!("there is no format {}; use dlx or puzzle", quoted(name)))),
        }
    }
}

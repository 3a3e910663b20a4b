//! The values of a puzzle's keys that are words.

use std::str::FromStr;

use crate::error::{Error, Result, quoted};

/// The edges of a board of squares that are joined; see [`Puzzle::wrap`](crate::Puzzle::wrap).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The last column touches the first: a cylinder.
    X,
    /// The last row touches the first.
    Y,
    /// Both: a torus.
    XY,
}

impl FromStr for Wrap {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "x" => Ok(Self::X),
            "y" => Ok(Self::Y),
            "xy" => Ok(Self::XY),
            _ => Err(Error::input(format!("`wrap` is `x`, `y` or `xy`, not {}", quoted(name)))),
        }
    }
}

/// What two copies of a piece never share; see [`Piece::apart`](crate::Piece::apart).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Apart {
    /// A side, a face or, for balls, a point of contact.
    Sides,
    /// On squares, even a corner.
    Corners,
}

impl FromStr for Apart {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "sides" => Ok(Self::Sides),
            "corners" => Ok(Self::Corners),
            _ => Err(Error::input(format!("`apart` is `sides` or `corners`, not {}", quoted(name)))),
        }
    }
}

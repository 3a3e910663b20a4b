//! The values of a puzzle's keys that are words.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};
use crate::geometry::{Lattice, Motion};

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

/// What two copies never share; see [`Piece::apart`](crate::Piece::apart) and [`Puzzle::spacing`](crate::Puzzle::spacing).
/// The stricter is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Apart {
    /// A side, a face or, for balls, a point of contact.
    Sides,
    /// Even a corner.
    Corners,
}

impl FromStr for Apart {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "sides" => Ok(Self::Sides),
            "corners" => Ok(Self::Corners),
            _ => Err(Error::input(format!(
                "`apart` and `spacing` are `sides` or `corners`, not {}",
                quoted(name)
            ))),
        }
    }
}

/// A motion of the board that a tiling must have; see [`Puzzle::symmetry`](crate::Puzzle::symmetry). A solid moves layer by layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// A turn by 180°.
    HalfTurn,
    /// A turn by 90°, on squares, cubes or balls.
    QuarterTurn,
    /// The mirror that exchanges left and right.
    LeftRight,
    /// The mirror that exchanges the first row and the last.
    TopBottom,
    /// The mirror on the diagonal from the top left.
    Diagonal,
    /// A turn by 120°, on hexagons or triangles.
    ThirdTurn,
    /// A turn by 60°, on the same.
    SixthTurn,
}

impl Symmetry {
    pub(crate) const NAMED: [(Self, &str); 7] = [
        (Self::HalfTurn, "half-turn"),
        (Self::QuarterTurn, "quarter-turn"),
        (Self::LeftRight, "left-right"),
        (Self::TopBottom, "top-bottom"),
        (Self::Diagonal, "diagonal"),
        (Self::ThirdTurn, "third-turn"),
        (Self::SixthTurn, "sixth-turn"),
    ];

    /// `None` if the lattice lacks it.
    pub(crate) fn motion(self, lattice: Lattice) -> Option<Motion> {
        let is_slanted = matches!(lattice, Lattice::Hex | Lattice::Triangle);
        // The rows of balls run along the diagonals of their coordinates.
        let is_balls = lattice == Lattice::Sphere;
        Some(Motion::in_plane(match self {
            Self::HalfTurn => [[-1, 0], [0, -1]],
            Self::QuarterTurn if !is_slanted => [[0, -1], [1, 0]],
            Self::ThirdTurn if is_slanted => [[-1, -1], [1, 0]],
            Self::SixthTurn if is_slanted => [[0, -1], [1, 1]],
            Self::QuarterTurn | Self::ThirdTurn | Self::SixthTurn => return None,
            Self::LeftRight if is_balls => [[0, -1], [-1, 0]],
            Self::TopBottom if is_balls => [[0, 1], [1, 0]],
            Self::Diagonal if is_balls => [[1, 0], [0, -1]],
            Self::LeftRight => [[-1, -i32::from(is_slanted)], [0, 1]],
            Self::TopBottom => [[1, i32::from(is_slanted)], [0, -1]],
            Self::Diagonal => [[0, 1], [1, 0]],
        }))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMED[*self as usize].1)
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::NAMED.iter().find(|named| named.1.eq_ignore_ascii_case(name));
        found.map(|named| named.0).ok_or_else(|| {
            let names = Self::NAMED.map(|named| named.1).join(", ");
            Error::input(format!("there is no symmetry {}; there are {names}", quoted(name)))
        })
    }
}

//! Why a puzzle has no solution.

use std::fmt;

use crate::error::quoted;
use crate::geometry::{Cell, Lattice};

/// A cause of a puzzle's having no tiling, or a hint at a slip in it; see [`Tiler::obstacle`](crate::Tiler::obstacle) and
/// [`Tiler::hints`](crate::Tiler::hints).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// No allowed choice of copies has the board's area. Placed pieces count on neither side.
    #[non_exhaustive]
    Area {
        /// The cells that must be covered.
        required: usize,
        /// The further cells that may be.
        optional: usize,
        /// The least area of the pieces.
        least: u64,
        /// Their greatest area, unless there is any number of some piece.
        most: Option<u64>,
    },
    /// A piece that must be used fits nowhere.
    #[non_exhaustive]
    UnplaceablePiece {
        /// The piece's name.
        name: String,
    },
    /// No piece can cover a cell.
    #[non_exhaustive]
    UncoverableCell {
        /// The cell.
        cell: Cell,
        /// Its lattice.
        lattice: Lattice,
    },
    /// No choice of pieces has the area of an enclosed region.
    #[non_exhaustive]
    Region {
        /// The region's cells.
        cells: Vec<Cell>,
        /// Their lattice.
        lattice: Lattice,
    },
    /// The pieces cannot cover as many cells of a pattern as the board has.
    #[non_exhaustive]
    Colouring {
        /// The cells in the pattern.
        shaded: Vec<Cell>,
        /// The pattern, in words.
        pattern: String,
        /// How many of them the pieces can cover, in words.
        pieces_cover: String,
    },
    /// The sides of a puzzle's rectangles or bricks rule out a packing.
    #[non_exhaustive]
    Bricks {
        /// The argument, in words.
        argument: String,
    },
    /// A hint: there is a tiling if all pieces may be flipped.
    NeedsFlips,
    /// A hint: the pieces would tile the board's walls.
    SwappedMarks,
    /// A piece that must be used has a hole that no piece fits, and no wall or optional cell for that to lie on.
    #[non_exhaustive]
    UnfillableHole {
        /// The piece's name.
        name: String,
    },
    /// The count of a group, or the totals of rows and columns, cannot be met.
    #[non_exhaustive]
    Quota {
        /// The argument, in words.
        argument: String,
    },
    /// A hint: with its `spacing`, there is a tiling if cells may stay empty.
    NeedsGaps,
}

fn in_cells(count: usize) -> String {
    format!("{count} cell{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Area { required, optional, least, most } => {
                write!(f, "the board has {} to cover", in_cells(*required))?;
                if *optional > 0 {
                    write!(f, " and {optional} that may stay empty")?;
                }
                match *most {
                    Some(most) if most == *least => write!(f, ", but the pieces have {most}"),
                    Some(most) if most < *required as u64 => {
                        write!(f, ", but the pieces have at most {most}")
                    }
                    _ if *least > (required + optional) as u64 => {
                        write!(f, ", but the pieces have at least {least}")
                    }
                    _ => write!(f, ", and no choice of the pieces adds up to that"),
                }
            }
            Self::UnplaceablePiece { name } => write!(f, "piece {} fits nowhere on the board", quoted(name)),
            Self::UnfillableHole { name } => {
                write!(
                    f,
                    "wherever piece {} lies, its hole is on a cell that no piece can then cover",
                    quoted(name)
                )
            }
            Self::UncoverableCell { cell, lattice } => {
                write!(f, "no piece can cover the cell {}", lattice.show(*cell))
            }
            Self::Region { cells, lattice } => {
                let (size, first) = (cells.len(), lattice.show(cells.first().copied().unwrap_or_default()));
                write!(
                    f,
                    "the enclosed region at {first} has {}, and no choice of the pieces adds up to that",
                    in_cells(size)
                )
            }
            Self::Colouring { shaded, pattern, pieces_cover } => {
                let shaded = shaded.len();
                write!(
                    f,
                    "colour the cells where {pattern}: the board has {shaded}, but the pieces cover {pieces_cover} of them"
                )
            }
            Self::Bricks { argument } | Self::Quota { argument } => f.write_str(argument),
            Self::NeedsFlips => f.write_str("it can be solved if the pieces may be flipped (`flip = true`)"),
            Self::NeedsGaps => {
                f.write_str("it can be solved if cells may stay empty between the pieces (`gaps = true`)")
            }
            Self::SwappedMarks => {
                f.write_str("`#` and `.` seem swapped: in a board, `.` is a cell to cover and `#` a wall")
            }
        }
    }
}

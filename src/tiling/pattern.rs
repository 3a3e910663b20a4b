//! Letters on the cells of boards and pieces, which must agree.

use crate::error::{Error, Result};

/// The letter that goes with any other.
pub(crate) const WILD: char = '*';

/// The letters of a pattern for so many cells.
pub(crate) fn letters(pattern: &str, cells: usize, owner: &str) -> Result<Vec<char>> {
    let letters =
        Vec::from_iter(pattern.chars().filter(|&mark| !mark.is_whitespace() && !"/.#".contains(mark)));
    if letters.len() != cells {
        let found = letters.len();
        return Err(Error::input(format!(
            "{owner} has {found} letters for {cells} cells; spaces, `/`, `.` and `#` are skipped, and `*` goes with any"
        )));
    }
    Ok(letters)
}

/// Which letters of pieces may lie on which of the board.
#[derive(Clone, Debug, Default)]
pub(crate) enum Agreement {
    #[default]
    Equal,
    Pairs(Vec<(char, char)>),
}

impl Agreement {
    pub fn allows(&self, piece: char, board: char) -> bool {
        piece == WILD
            || board == WILD
            || match self {
                Self::Equal => piece == board,
                Self::Pairs(pairs) => pairs.binary_search(&(piece, board)).is_ok(),
            }
    }
}

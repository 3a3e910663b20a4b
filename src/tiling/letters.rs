//! The marks that stand for pieces in pictures and boards.

use foldhash::HashSet;

use super::Piece;
use crate::error::{Error, Result, quoted};
use crate::geometry::Lattice;

/// Spare letters for one piece: enough to keep its touching copies apart.
const SPARES: usize = 11;

/// For each piece, its own letter, and then spare ones if it has several copies. An error comes
/// with the index of the piece at fault.
pub(crate) fn assign(lattice: Lattice, pieces: &[Piece]) -> Result<Vec<Vec<char>>, (usize, Error)> {
    let usable = |letter: char| {
        let reserved = if lattice == Lattice::Triangle { "#.?/^v▲▼" } else { "#.?/" };
        !(letter.is_whitespace() || crate::escape::is_obeyed(letter) || reserved.contains(letter))
    };
    let mut taken = HashSet::default();
    for (index, piece) in pieces.iter().enumerate() {
        let Some(letter) = piece.letter.filter(|&letter| !usable(letter) || !taken.insert(letter)) else {
            continue;
        };
        let cause = if usable(letter) { "an earlier piece has" } else { "means something else in a board" };
        let (name, letter) = (quoted(&piece.name), quoted(&letter.to_string()));
        return Err((
            index,
            Error::input(format!("piece {name} cannot have the letter {letter}, which {cause}")),
        ));
    }
    // The last range is long enough for the most pieces that a puzzle may have.
    let mut alphabet = ['A'..='Z', 'a'..='z', '0'..='9', 'À'..='ƿ', '一'..='龥']
        .into_iter()
        .flatten()
        .filter(|c| c.is_alphanumeric());
    let mut letters = Vec::new();
    for piece in pieces {
        let mut claim = |letter: &char| usable(*letter) && taken.insert(*letter);
        let own = piece
            .letter
            .or_else(|| piece.name.chars().next().filter(&mut claim))
            .or_else(|| alphabet.find(claim));
        letters.push(vec![own.expect("the alphabet outlasts the pieces")]);
    }
    // `o`, `x`, 0 and 1 are left out: in a board they are more likely a slip than a piece.
    let spares =
        ('a'..='z').chain('2'..='9').filter(|&c| usable(c) && !"ox".contains(c) && !taken.contains(&c));
    let several: Vec<usize> =
        (0..pieces.len()).filter(|&piece| pieces[piece].count.is_some_and(|count| count.1 > 1)).collect();
    for (&piece, spare) in several.iter().cycle().take(SPARES * several.len()).zip(spares) {
        letters[piece].push(spare);
    }
    Ok(letters)
}

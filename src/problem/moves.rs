//! The moves that take a solid apart, as text and as JSON.

use serde::Deserialize;

use crate::escape::printable;
use crate::geometry::Brick;
use crate::model::Violation;
use crate::sliding::{self, Disassembly, Move};
use crate::tiling::Tiling;

#[derive(Deserialize)]
pub(super) struct StatedMove {
    pieces: Vec<usize>,
    by: Option<[i32; 3]>,
    away: Option<[i32; 3]>,
}

/// Replays a record's moves on its pieces, and compares their level with the one that it states, if any.
pub(super) fn check(
    moves: Vec<StatedMove>,
    level: Option<Vec<usize>>,
    pieces: &[Vec<Brick>],
    bonds: &[Option<u32>],
) -> Result<(), Violation> {
    let read =
        |StatedMove { pieces, by, away }| Some(Move { pieces, by: by.xor(away)?, is_away: away.is_some() });
    let moves: Option<_> = moves.into_iter().map(read).collect();
    let stated = Disassembly(moves.ok_or_else(|| Violation("a move has either `by` or `away`".into()))?);
    sliding::replay(pieces, bonds, stated.moves()).map_err(Violation)?;
    match level.filter(|level| *level != stated.level()) {
        Some(level) => {
            Err(Violation(format!("its moves have the level {:?}, not {level:?}", stated.level())))
        }
        None => Ok(()),
    }
}

/// Appends the fields `moves` and `level`.
pub(super) fn push_json(json: &mut String, disassembly: &Disassembly) {
    let record = |Move { pieces, by, is_away }: &Move| {
        format!("{{\"pieces\": {pieces:?}, \"{}\": {by:?}}}", if *is_away { "away" } else { "by" })
    };
    let moves = Vec::from_iter(disassembly.moves().iter().map(record)).join(", ");
    *json += &format!(", \"moves\": [{moves}], \"level\": {:?}", disassembly.level());
}

/// The level and a line for each move, after a blank one. A piece that has copies is told by a cell on which it began.
pub(super) fn text(tiling: &Tiling, disassembly: &Disassembly) -> String {
    let pieces = Vec::from_iter(tiling.pieces());
    let mut copies = foldhash::HashMap::<&str, usize>::default();
    pieces.iter().for_each(|piece| *copies.entry(piece.name).or_default() += 1);
    let name = |&number: &usize| {
        let piece = pieces[number];
        let first = piece.brick.map(|brick| brick.at).or(piece.cells.first().copied());
        let place = first.filter(|_| copies[piece.name] > 1).map(|cell| format!(" at {:?}", cell.axes()));
        printable(piece.name) + &place.unwrap_or_default()
    };
    let level = Vec::from_iter(disassembly.level().iter().map(usize::to_string)).join(".");
    let mut text = if level.is_empty() { String::new() } else { format!("\n\nlevel {level}") };
    for (Move { pieces, by, is_away }, number) in disassembly.moves().iter().zip(1..) {
        let axis = by.iter().position(|&own| own != 0).unwrap_or(0);
        let way = format!("{}{}", if by[axis] > 0 { '+' } else { '-' }, ['x', 'y', 'z'][axis]);
        let (names, far) = (Vec::from_iter(pieces.iter().map(name)).join(", "), by[axis].abs());
        text += &if *is_away {
            format!("\n{number}. take {names} out along {way}")
        } else {
            format!("\n{number}. slide {names} by {far} along {way}")
        };
    }
    text
}

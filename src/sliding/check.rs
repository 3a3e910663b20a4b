//! Replaying moves. It shares no code with the search.

use super::Move;
use crate::geometry::Brick;

/// Fails, with the cause, unless the moves collide nowhere and leave each piece alone, or with those of its bond. Each
/// piece is some bricks, or single cells.
pub(crate) fn replay(pieces: &[Vec<Brick>], bonds: &[Option<u32>], moves: &[Move]) -> Result<(), String> {
    let spans = |brick: &Brick| [0, 1, 2].map(|axis| brick.span(axis));
    let mut pieces = Vec::from_iter(pieces.iter().map(|bricks| Vec::from_iter(bricks.iter().map(spans))));
    // A group is named by the number of the move that made it.
    let mut groups = vec![0; pieces.len()];
    for (Move { pieces: moving, by, is_away }, number) in moves.iter().zip(1..) {
        let wrong = |cause: &str| Err(format!("move {number} {cause}"));
        let mut axes = (0..3).filter(|&axis| by[axis] != 0);
        let (Some(axis), None) = (axes.next(), axes.next()) else { return wrong("is not along one axis") };
        let Some(&group) = moving.first().and_then(|&first| groups.get(first)) else {
            return wrong("has no piece of the solution");
        };
        let mut is_moving = vec![false; pieces.len()];
        for &piece in moving {
            if groups.get(piece) != Some(&group) || std::mem::replace(&mut is_moving[piece], true) {
                return wrong("does not have different pieces of one group");
            }
        }
        let staying =
            Vec::from_iter((0..pieces.len()).filter(|&piece| groups[piece] == group && !is_moving[piece]));
        if staying.is_empty() {
            return wrong("has all pieces of its group");
        }
        let distance = i64::from(by[axis]);
        for &piece in moving {
            for mut swept in pieces[piece].iter().copied() {
                let end = &mut swept[axis][usize::from(distance > 0)];
                *end = if *is_away { distance.signum() * i64::MAX } else { *end + distance };
                let is_hit = |own: &[[i64; 2]; 3]| {
                    (0..3).all(|axis| own[axis][0] < swept[axis][1] && swept[axis][0] < own[axis][1])
                };
                if let Some(other) = staying.iter().find(|&&other| pieces[other].iter().any(is_hit)) {
                    return wrong(&format!("drives piece {piece} into piece {other}"));
                }
            }
        }
        for &piece in moving {
            if *is_away {
                groups[piece] = number;
            } else {
                pieces[piece].iter_mut().for_each(|own| own[axis] = own[axis].map(|end| end + distance));
            }
        }
    }
    let mut firsts = vec![None; moves.len() + 1];
    for (piece, group) in groups.into_iter().enumerate() {
        let bond = bonds.get(piece).copied().flatten();
        if firsts[group].replace(bond).is_some_and(|other| other.is_none() || other != bond) {
            return Err("its moves leave some pieces together".into());
        }
    }
    Ok(())
}

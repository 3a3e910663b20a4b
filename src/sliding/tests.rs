//! Seeded solids against a plain search over all subsets of their pieces.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::geometry::{Brick, Cell};

type Pieces = Vec<BTreeSet<[i32; 3]>>;

/// No solid here is as long.
const FAR: i32 = 24;

const AMPLE: Effort = Effort { spend: &|_| true, bytes: usize::MAX };

/// Pieces that grow from seeds through a box, and leave some of it empty.
fn solid(seed: u64) -> Pieces {
    let mut rng = Rng::with_seed(seed);
    let (side, count) = (rng.i32(3..=4), rng.usize(2..=4));
    let mut pieces = vec![BTreeSet::new(); count];
    let cells = side.pow(3) as usize * rng.usize(60..=90) / 100;
    while pieces.iter().map(BTreeSet::len).sum::<usize>() < cells {
        let (cell, piece) = ([0; 3].map(|_| rng.i32(0..side)), rng.usize(..count));
        let touches = |own: &[i32; 3]| (0..3).map(|axis| own[axis].abs_diff(cell[axis])).sum::<u32>() == 1;
        if pieces.iter().all(|own| !own.contains(&cell))
            && (pieces[piece].is_empty() || pieces[piece].iter().any(touches))
        {
            pieces[piece].insert(cell);
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// A solid whose cells have been dealt out anew, one at a time, wherever that did not make it take fewer moves.
fn interlocked(seed: u64) -> Pieces {
    let (mut pieces, mut rng, mut most) = (solid(seed), Rng::with_seed(seed), 0);
    for _ in 0..400 {
        let (mut next, cell) = (pieces.clone(), [0; 3].map(|_| rng.i32(0..4)));
        next.iter_mut().for_each(|piece| _ = piece.remove(&cell));
        next.get_mut(rng.usize(..=pieces.len())).into_iter().for_each(|piece| _ = piece.insert(cell));
        let moves = disassemble(&bodies(&next), AMPLE).unwrap().map_or(0, |own| own.moves().len());
        if moves >= most && next.iter().all(|piece| !piece.is_empty()) {
            (pieces, most) = (next, moves);
        }
    }
    pieces
}

/// The fewest moves that part the pieces, and the two groups.
fn first_parting(pieces: &Pieces) -> Option<(usize, [Pieces; 2])> {
    let (mut layer, mut seen) = (vec![pieces.clone()], BTreeSet::from([pieces.clone()]));
    for depth in 1.. {
        for state in std::mem::take(&mut layer) {
            for (set, way) in
                (1..1usize << (state.len() - 1)).flat_map(|set| (0..6).map(move |way| (set, way)))
            {
                let side = |state: &Pieces, bit: usize| -> Pieces {
                    (0..state.len())
                        .filter(|own| set >> own & 1 == bit)
                        .map(|own| state[own].clone())
                        .collect()
                };
                let staying = BTreeSet::from_iter(side(&state, 0).into_iter().flatten());
                let mut moved = state.clone();
                let mut reached = Vec::new();
                while reached.len() < FAR as usize {
                    for piece in (0..state.len()).filter(|own| set >> own & 1 == 1) {
                        let step = |mut cell: [i32; 3]| (cell[way / 2] += 1 - 2 * (way as i32 % 2), cell).1;
                        moved[piece] = moved[piece].iter().copied().map(step).collect();
                    }
                    if side(&moved, 1).iter().any(|piece| !piece.is_disjoint(&staying)) {
                        break;
                    }
                    reached.push(moved.clone());
                }
                if reached.len() == FAR as usize {
                    return Some((depth, [0, 1].map(|bit| side(&state, bit))));
                }
                layer.extend(reached.into_iter().filter(|own| seen.insert(own.clone())));
            }
        }
        layer.first()?;
    }
    None
}

fn is_separable(pieces: &Pieces) -> bool {
    pieces.len() < 2 || first_parting(pieces).is_some_and(|parting| parting.1.iter().all(is_separable))
}

fn bodies(pieces: &Pieces) -> Vec<Body> {
    pieces
        .iter()
        .map(|piece| Body::of_cells(&Vec::from_iter(piece.iter().map(|&cell| Cell::from(cell)))))
        .collect()
}

fn cubes(pieces: &Pieces) -> Vec<Vec<Brick>> {
    pieces
        .iter()
        .map(|piece| piece.iter().map(|&cell| Brick { at: cell.into(), size: [1; 3] }).collect())
        .collect()
}

#[test]
fn answers_and_first_levels_match_a_plain_search() {
    let (mut locked, mut deep, mut together) = (0, 0, 0);
    for seed in 0..400 {
        let pieces = if seed % 6 == 0 { interlocked(seed) } else { solid(seed) };
        let found = disassemble(&bodies(&pieces), AMPLE).unwrap();
        assert_eq!(found.is_some(), is_separable(&pieces), "seed {seed}");
        assert_eq!(comes_apart(&bodies(&pieces), AMPLE).unwrap(), found.is_some(), "seed {seed}");
        let Some(found) = found else {
            locked += 1;
            continue;
        };
        assert_eq!(replay(&cubes(&pieces), &[], found.moves()), Ok(()), "seed {seed}");
        assert_eq!(found.level().first().copied(), first_parting(&pieces).map(|own| own.0), "seed {seed}");
        deep += usize::from(found.level().iter().any(|&moves| moves > 2));
        together += usize::from(found.moves().iter().any(|own| own.pieces.len() > 1));
    }
    assert!(locked > 10 && deep > 10 && together > 5, "{locked}, {deep} and {together}");
}

#[test]
fn a_replay_refuses_wrong_moves() {
    let row = |x| vec![Brick { at: Cell::new(x, 0, 0), size: [1; 3] }];
    let pieces = [row(0), row(2), row(3)];
    let make = |pieces: &[usize], by, is_away| Move { pieces: pieces.into(), by, is_away };
    let [first, second] = [0, 1].map(|piece| make(&[piece], [-1, 0, 0], true));
    assert_eq!(replay(&pieces, &[], &[make(&[0], [1, 0, 0], false), first.clone(), second.clone()]), Ok(()));
    for (moves, cause) in [
        (vec![first.clone()], "leave some pieces together"),
        (vec![second], "move 1 drives piece 1 into piece 0"),
        (vec![make(&[0], [9, 0, 0], false)], "drives piece 0 into piece 1"),
        (vec![make(&[0], [1, 1, 0], false)], "one axis"),
        (vec![make(&[3], [1, 0, 0], true)], "no piece"),
        (vec![make(&[0, 0], [-1, 0, 0], true)], "different pieces"),
        (vec![first.clone(), make(&[0, 1], [0, 1, 0], true)], "one group"),
        (vec![first.clone(), first], "all pieces"),
    ] {
        assert!(replay(&pieces, &[], &moves).unwrap_err().contains(cause), "{cause}");
    }
}

/// A box of this side with a hole in its lid, if there is one, and so many single cubes in it.
fn cage(side: i32, hole: Option<[i32; 3]>, cubes: usize) -> Pieces {
    let cells = Brick::sized([side as u32; 3]).cells().map(Cell::axes).filter(|&cell| Some(cell) != hole);
    let (walls, inside): (BTreeSet<_>, BTreeSet<_>) =
        cells.partition(|cell| cell.iter().any(|at| at % (side - 1) == 0));
    std::iter::once(walls).chain(inside.into_iter().take(cubes).map(|cell| [cell].into())).collect()
}

#[test]
fn loose_pieces_and_many_pieces_are_settled() {
    // The cubes can lie in more ways than any search could go through.
    assert!(!comes_apart(&bodies(&cage(7, None, 70)), AMPLE).unwrap());
    // There are more pieces than a word has bits.
    let mut pieces = cage(4, Some([1, 1, 3]), 2);
    pieces.extend((0..100).map(|x| [[x, 9, 0]].into()));
    let found = disassemble(&bodies(&pieces), AMPLE).unwrap().unwrap();
    assert_eq!((replay(&cubes(&pieces), &[], found.moves()), found.level().len()), (Ok(()), 102));
}

#[test]
fn a_search_keeps_to_its_effort() {
    let bodies = bodies(&cage(6, Some([4, 4, 5]), 9));
    assert!(comes_apart(&bodies, Effort { bytes: 20_000, ..AMPLE }).is_err());
    assert!(comes_apart(&bodies, Effort { spend: &|_| false, ..AMPLE }).is_err());
}

#[test]
fn pieces_of_one_bond_may_stay_together() {
    let pieces = cage(4, None, 2);
    for (bonds, expected) in
        [([Some(1); 3], true), ([Some(1), Some(1), Some(2)], false), ([None, Some(1), Some(1)], false)]
    {
        let mut bodies = bodies(&pieces);
        bodies.iter_mut().zip(bonds).for_each(|(body, bond)| body.bond = bond);
        assert_eq!(comes_apart(&bodies, AMPLE).unwrap(), expected);
        assert_eq!(replay(&cubes(&pieces), &bonds, &[]).is_ok(), expected);
    }
}

#[test]
fn bricks_come_off_from_the_top() {
    for seed in 0..200 {
        let (mut rng, mut bricks) = (Rng::with_seed(seed), Vec::<Brick>::new());
        for _ in 0..60 {
            let brick =
                Brick { at: [0; 3].map(|_| rng.i32(0..6)).into(), size: [0; 3].map(|_| rng.u32(1..4)) };
            bricks.extend((!bricks.iter().any(|other| other.overlaps(brick))).then_some(brick));
        }
        let found =
            disassemble(&Vec::from_iter(bricks.iter().copied().map(Body::of_brick)), AMPLE).unwrap().unwrap();
        assert_eq!(
            replay(&Vec::from_iter(bricks.iter().map(|&brick| vec![brick])), &[], found.moves()),
            Ok(())
        );
    }
}

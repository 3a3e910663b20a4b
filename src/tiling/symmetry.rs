//! The key `symmetry`: the motions that every tiling must have.

use super::Puzzle;
use super::kind::{Kind, Placer};
use super::pairing::{self, fingerprint, word};
use crate::error::{Error, Result, quoted};
use crate::geometry::Region;

/// A stock, and its cells by their numbers in the whole board, ascending.
pub(super) type Numbered = (usize, Vec<u32>);

/// What a motion does to the cells of the whole board, and to the stocks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Action {
    cells: Vec<u32>,
    pub stocks: Vec<usize>,
}

impl Action {
    pub fn image(&self, (stock, cells): &Numbered) -> Numbered {
        let mut cells = Vec::from_iter(cells.iter().map(|&cell| self.cells[cell as usize]));
        cells.sort_unstable();
        (self.stocks[*stock], cells)
    }
}

/// One action for each motion of the key, and then their other products. Fails if the board or the pieces lack a motion.
pub(super) fn actions(puzzle: &Puzzle, kinds: &[Kind], whole: &Region) -> Result<Vec<Action>> {
    let profiles = |images: &mut dyn Iterator<Item = u32>| {
        let (words, mut placer) =
            (Vec::from_iter(images.map(|cell| word(cell.into()))), Placer::new(puzzle, whole));
        let mut placements = Vec::new();
        for (number, kind) in kinds.iter().enumerate() {
            placer.each(number, kind, &mut |cells| {
                placements.push((number, fingerprint(&words, cells.iter().copied())))
            });
        }
        pairing::profiles(kinds, &mut placements.into_iter())
    };
    let numbers = 0..whole.len() as u32;
    let unmoved = profiles(&mut numbers.clone());
    let mut actions = Vec::new();
    for (index, symmetry) in puzzle.symmetry.iter().enumerate() {
        let fault = |cause: String| Error::input(format!("the symmetry `{symmetry}` {cause}"));
        let motion = symmetry
            .motion(whole.lattice)
            .ok_or_else(|| fault(format!("is no motion of the `{}` lattice", whole.lattice)))?;
        let shift = whole.shift_after(motion);
        let cells: Option<Vec<u32>> = numbers.clone().map(|cell| whole.image(cell, motion, shift)).collect();
        let cells = cells
            .filter(|_| whole.seams.are_kept_by(motion))
            .ok_or_else(|| fault("does not carry the board onto itself".into()))?;
        let stocks = match &puzzle.piece_images {
            Some(settled) => settled[index].clone(),
            None => pairing::images(&unmoved, &profiles(&mut cells.iter().copied())).map_err(|kind| {
                let name = quoted(&kinds[kind].name);
                fault(format!(
                    "carries piece {name} onto no piece with the same count and `apart`; it needs a twin, or to turn and flip"
                ))
            })?,
        };
        actions.push(Action { cells, stocks });
    }
    let mut next = 0;
    while next < actions.len() {
        for generator in 0..puzzle.symmetry.len() {
            let (first, then) = (&actions[next], &actions[generator]);
            let product = Action {
                cells: first.cells.iter().map(|&cell| then.cells[cell as usize]).collect(),
                stocks: first.stocks.iter().map(|&stock| then.stocks[stock]).collect(),
            };
            if !actions.contains(&product) {
                actions.push(product);
            }
        }
        next += 1;
    }
    Ok(actions)
}

/// Whether a permutation of the cells normalises the actions. Then it carries symmetric tilings onto symmetric ones.
pub(super) fn are_kept(actions: &[Action], images: &[u32]) -> bool {
    actions.iter().all(|own| {
        actions.iter().any(|other| {
            own.cells
                .iter()
                .zip(images)
                .all(|(&cell, &image)| images[cell as usize] == other.cells[image as usize])
        })
    })
}

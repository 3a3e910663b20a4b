//! The copies that a board comes with.

use std::collections::BTreeMap;

use super::kind::{Kind, Placer};
use super::{Mark, Puzzle, constraints};
use crate::error::{Error, Result, quoted};
use crate::geometry::{Cell, Region};
use crate::solver::Solver;
use crate::tuning::Tuning;

/// A copy's kind, and its cells in order.
pub(super) type Placed = (usize, Vec<Cell>);

/// Splits the cells of each letter on the board into copies of its piece. An error comes with the
/// letter at fault.
pub(crate) fn placed_copies(puzzle: &Puzzle, kinds: &[Kind]) -> Result<Vec<Placed>, (char, Error)> {
    let board = &puzzle.board;
    let mut claimed = foldhash::HashSet::default();
    let mut lettered = BTreeMap::<char, Vec<Cell>>::new();
    for &(cell, mark) in board.cells.iter() {
        if let Mark::Placed(letter) = mark {
            lettered.entry(letter).or_default().push(cell);
        }
    }
    let (mut placed, mut copies) = (Vec::new(), vec![0; kinds.len()]);
    for (letter, cells) in lettered {
        let place = format!("{} at {}", quoted(&letter.to_string()), board.lattice.show(cells[0]));
        let fault = |cause: String| (letter, Error::input(format!("the board has {place}, {cause}")));
        let Some(index) = kinds.iter().position(|kind| kind.letters.contains(&letter)) else {
            let legend: Vec<String> = kinds
                .iter()
                .take(24)
                .map(|kind| format!("{} for {}", kind.letters[0], quoted(&kind.name)))
                .collect();
            let marks = if board.cells.iter().any(|cell| matches!(cell.1, Mark::Placed('0'..='9'))) {
                "a size is written like `6x10`, a range like `4x1..12` is for `table`, and in a drawing `.` is a cell to cover and `#` a wall"
            } else {
                "`.` is a cell to cover, `#` a wall, and `?` may stay empty"
            };
            return Err(fault(format!(
                "which is no piece's letter; {marks}; the letters are {}",
                legend.join(", ")
            )));
        };
        let (kind, name) = (&kinds[index], quoted(&kinds[index].name));
        let split = split(puzzle, puzzle.region(cells), kind).map_err(|cause| {
            let pattern = if kind.faces[0].is_empty() { "" } else { " with its pattern on the board's" };
            fault(format!("but the cells with that letter {cause} piece {name}{pattern}"))
        })?;
        let seams = puzzle.seams();
        let mut claims =
            split.iter().flat_map(|cells| constraints::claims(puzzle, seams, index, kind, cells));
        if let Some(claim) = claims.find(|&claim| !claimed.insert(claim)) {
            return Err(fault(if claim.is_of_spacing() {
                format!("where piece {name} touches another, which `spacing` forbids")
            } else {
                format!("where two copies of piece {name} touch, which `apart` forbids")
            }));
        }
        copies[index] += split.len();
        if copies[index] > kind.count.1 as usize {
            return Err(fault(format!(
                "which makes {} copies of piece {name}; its count allows {}",
                copies[index], kind.count.1
            )));
        }
        placed.extend(split.into_iter().map(|cells| (index, cells)));
    }
    Ok(placed)
}

/// The one way to cut a region into copies of a piece: itself an exact-cover problem.
fn split(puzzle: &Puzzle, region: Region, kind: &Kind) -> Result<Vec<Vec<Cell>>, &'static str> {
    const NONE: &str = "are not whole copies of";
    const UNSURE: &str = "take too long to split into copies of";
    if !region.len().is_multiple_of(kind.size()) {
        return Err(NONE);
    }
    let mut builder = crate::model::ModelBuilder::new();
    (0..region.len()).try_for_each(|cell| builder.primary(cell.to_string())).map_err(|_| UNSURE)?;
    for cells in Placer::new(puzzle, &region).all(0, kind) {
        builder.numbered_option(cells.iter().map(|&cell| (cell as usize, None))).map_err(|_| UNSURE)?;
    }
    let model = builder.build().map_err(|_| UNSURE)?;
    let solver = Solver::new(&model).threads(1).time_limit(Tuning::DEFAULT.tiling.placed_copies_time);
    let ways: Vec<_> = solver.solutions().and_then(|ways| ways.take(2).collect()).map_err(|_| UNSURE)?;
    let cells = |&option: &usize| {
        let mut cells =
            Vec::from_iter(model.matrix().option(option as u32).iter().map(|entry| region.cell(entry.item)));
        cells.sort_unstable();
        cells
    };
    match &ways[..] {
        [] => Err(NONE),
        [way] => Ok(way.options().iter().map(cells).collect()),
        _ => Err("split in more than one way into copies of"),
    }
}

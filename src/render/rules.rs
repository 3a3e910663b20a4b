//! A puzzle's rules in words, for a person who solves it by hand.

use crate::geometry::Lattice;
use crate::tiling::{ANY, Apart, Kind, Mark, Puzzle};

pub(super) fn count_in_words(count: (u32, u32)) -> String {
    match count {
        (lo, hi) if lo == hi => lo.to_string(),
        (0, ANY) => "any".into(),
        (lo, ANY) => format!("{lo} or more"),
        (lo, hi) => format!("{lo} to {hi}"),
    }
}

/// Those that differ from a plain tray of pieces, a sentence each.
pub(crate) fn rules(puzzle: &Puzzle, kinds: &[Kind]) -> Vec<String> {
    let (lattice, periods) = (puzzle.board.lattice, puzzle.seams().periods);
    let has_optional = puzzle.gaps || puzzle.board.cells.iter().any(|cell| cell.1 == Mark::Optional);
    let about = |has: &dyn Fn(&Kind) -> bool| {
        let names = Vec::from_iter(kinds.iter().filter(|kind| has(kind)).map(|kind| &*kind.name));
        (!names.is_empty())
            .then(|| if names.len() == kinds.len() { "any piece".into() } else { names.join(", ") })
    };
    let fixed = [
        (puzzle.tatami, "Four pieces never meet at a point."),
        (puzzle.fault_free, "Some piece crosses each grid line."),
        (puzzle.board.has_pattern(), "A piece's letters match the board's."),
        (periods[0] > 0, "The left and right edges are joined."),
        (periods[1] > 0, "The top and bottom edges are joined."),
        (has_optional, "Some cells may stay empty."),
        (puzzle.spacing == Some(Apart::Sides), "Two pieces never share a side."),
        (puzzle.spacing == Some(Apart::Corners), "Two pieces never touch, even at a corner."),
        (puzzle.has_totals(), "A number gives the covered cells of its row or column."),
        (puzzle.overlap, "Pieces may overlap."),
    ];
    let named = [
        about(&|kind| !kind.rotates).map(|names| format!("Do not turn {names}.")),
        about(&|kind| !lattice.is_solid() && !kind.flips).map(|names| format!("Do not flip {names}.")),
        about(&|kind| kind.flips && lattice == Lattice::Cube)
            .map(|names| format!("A mirror image may stand for {names}.")),
        about(&|kind| kind.apart == Some(Apart::Sides))
            .map(|names| format!("Two copies of {names} never share a side.")),
        about(&|kind| kind.apart == Some(Apart::Corners))
            .map(|names| format!("Two copies of {names} never touch, even at a corner.")),
    ];
    let backs = puzzle
        .pieces
        .iter()
        .filter_map(|piece| Some(format!("Flipped, {} shows {}.", piece.name, piece.back.as_ref()?.trim())));
    let groups = puzzle.groups.iter().filter_map(|(names, count)| {
        Some(format!("Of {} together, use {}.", names.join(", "), count_in_words((*count)?)))
    });
    let symmetry = puzzle.symmetry.iter().map(|symmetry| format!("The answer has {symmetry} symmetry."));
    fixed
        .into_iter()
        .filter(|rule| rule.0)
        .map(|rule| rule.1.into())
        .chain(named.into_iter().flatten())
        .chain(backs)
        .chain(groups)
        .chain(symmetry)
        .collect()
}

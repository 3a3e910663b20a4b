//! A puzzle's rules in words, for a person who solves it by hand.

use crate::geometry::Lattice;
use crate::tiling::{ANY, Apart, Kind, Tiling};

pub(super) fn count_in_words(count: (u32, u32)) -> String {
    match count {
        (lo, hi) if lo == hi => lo.to_string(),
        (0, ANY) => "any".into(),
        (lo, ANY) => format!("{lo} or more"),
        (lo, hi) => format!("{lo} to {hi}"),
    }
}

/// Those that differ from a plain tray of pieces, a sentence each.
pub(super) fn rules(tiling: &Tiling) -> Vec<String> {
    let layout = tiling.layout();
    let (puzzle, is_flat) = (&layout.puzzle, !layout.lattice().is_solid());
    let about = |has: &dyn Fn(&Kind) -> bool| {
        let names = Vec::from_iter(layout.kinds.iter().filter(|kind| has(kind)).map(|kind| &*kind.name));
        (!names.is_empty())
            .then(|| if names.len() == layout.kinds.len() { "any piece".into() } else { names.join(", ") })
    };
    let fixed = [
        (puzzle.tatami, "Four pieces never meet at a point."),
        (puzzle.fault_free, "Some piece crosses each grid line."),
        (puzzle.board.has_pattern(), "A piece's letters match the board's."),
        (!layout.free.seams.is_plain(), "Edges with like arrows are joined."),
        (layout.optional.count_ones(..) > 0, "Some cells may stay empty."),
        (puzzle.spacing == Some(Apart::Sides), "Two pieces never share a side."),
        (puzzle.spacing == Some(Apart::Corners), "Two pieces never touch, even at a corner."),
        (puzzle.has_totals(), "A number gives the covered cells of its row or column."),
        (puzzle.overlap, "Pieces may overlap."),
    ];
    let named = [
        about(&|kind| !kind.rotates).map(|names| format!("Do not turn {names}.")),
        about(&|kind| is_flat && !kind.flips).map(|names| format!("Do not flip {names}.")),
        about(&|kind| kind.flips && layout.lattice() == Lattice::Cube)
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

//! A name for a puzzle that has none, such as "6×10 board, pentominoes".

use super::document::{Document, count_text};
use crate::geometry::Lattice;
use crate::tiling::{Kind, Mark};

/// Pieces whose names are longer than this together are only counted.
const LONGEST_LIST: usize = 32;

pub(super) fn title(document: &Document, kinds: &[Kind]) -> String {
    let board = &document.puzzle.board;
    let cells = board.cells.iter().filter(|cell| cell.1 != Mark::Wall).count();
    let size = document.board.as_ref().ok().map(|canvas| canvas.size);
    let board = match (board.lattice, size.filter(|size| size.iter().product::<i32>() as usize == cells)) {
        (Lattice::Square, Some([columns, rows, _])) => format!("{rows}×{columns} board"),
        (Lattice::Cube, Some([columns, rows, layers])) => format!("{layers}×{rows}×{columns} box"),
        (Lattice::Square, _) => counted(cells, "square"),
        (Lattice::Cube, _) => counted(cells, "cube"),
        (Lattice::Hex, _) => counted(cells, "hexagon"),
        (Lattice::Triangle, _) => counted(cells, "triangle"),
        (Lattice::Sphere, _) => counted(cells, "ball"),
    };
    let name = |kind: &Kind| match kind.count {
        (1, 1) => kind.name.clone(),
        count => format!("{} ×{}", kind.name, count_text(count)),
    };
    let set = document.toml.get("pieces").and_then(|list| list.as_str()).filter(|list| {
        !document.toml.contains_key("piece") && list.chars().all(|c| c.is_ascii_lowercase() || c == '-')
    });
    let names = set.map_or_else(|| Vec::from_iter(kinds.iter().map(name)).join(", "), String::from);
    let is_listed = (1..=LONGEST_LIST).contains(&names.len());
    format!("{board}, {}", if is_listed { names } else { counted(kinds.len(), "piece") })
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

//! What an editor shows of a puzzle's text.

use serde_json::{Value, json};

use super::canvas::Canvas;
use super::document::{Document, count_text};
use crate::error::{Error, Result};
use crate::format::{Format, candidates};
use crate::geometry::{Cell, Lattice};
use crate::render::svg::parts::{icon, polygon};
use crate::tiling::{ANY, Kind, Mark, Puzzle, catalogue};

/// The most pieces that are listed, and the most cells in one that gets a picture.
const MOST_PIECES: usize = 400;
const MOST_ICON_CELLS: usize = 400;
/// A shape is drawn on at least so many columns and rows.
const LEAST_SIDE: i32 = 5;
/// The most cells in all placements, which take about 8 bytes each in every copy of the model.
const MOST_ENTRIES: usize = 30_000_000;

/// Whether a text is meant for a puzzle, and not for a bare model or a sudoku.
pub fn is_puzzle(text: &str) -> bool {
    text.trim().is_empty() || candidates(text, None).first() == Some(&Format::Puzzle)
}

/// Refuses a puzzle whose model would take too much of a browser's memory.
pub fn check_size(puzzle: &Puzzle) -> Result<()> {
    let kinds = puzzle.checked_kinds().map_err(|(.., error)| error)?;
    let per_cell: usize = kinds.iter().map(|kind| kind.orientations.len() * (kind.size() + 8)).sum();
    if !puzzle.is_oversized() && per_cell.saturating_mul(puzzle.board.cells.len()) > MOST_ENTRIES {
        return Err(Error::input(
            "this puzzle is too large for a browser; save it, and give the file to the `polycover` command",
        ));
    }
    Ok(())
}

/// Whether solutions can differ in cost.
pub fn has_costs(puzzle: &Puzzle) -> bool {
    puzzle.gaps || puzzle.pieces.iter().any(|piece| piece.cost != 0)
}

/// JSON for the board and the pieces. `piece` is the one that is being drawn or put in place, in that orientation.
pub fn view(text: &str, piece: usize, orientation: usize) -> Result<Value> {
    let document = Document::read(text)?;
    let (puzzle, board) = (&document.puzzle, &document.puzzle.board);
    if puzzle.pieces.len() > MOST_PIECES {
        return Err(Error::input(format!(
            "at most {MOST_PIECES} pieces are listed here; this puzzle can be changed as text"
        )));
    }
    let kinds = if puzzle.pieces.is_empty() { Vec::new() } else { document.kinds()? };
    let icon = |number: usize, orientation: usize| {
        let kind: &Kind = kinds.get(number).filter(|kind| kind.size() <= MOST_ICON_CELLS)?;
        Some(icon(puzzle, number, kind, orientation % kind.orientations.len()))
    };
    let icons = Vec::from_iter((0..kinds.len()).map(|number| icon(number, 0)));
    let pieces = kinds.iter().zip(&icons).map(|(kind, icon)| {
        json!({
            "name": kind.name,
            "count": count_text(kind.count),
            "rotate": kind.rotates,
            "flip": kind.flips,
            "letters": String::from_iter(&kind.letters),
            "icon": icon.as_ref().map(|icon| &icon.0),
            "colour": icon.as_ref().map_or("#999999", |icon| &icon.1),
        })
    });
    let shape = document.shape(piece).and_then(|mut shape| {
        let columns = if shape.lattice == Lattice::Triangle { 2 * LEAST_SIDE - 1 } else { LEAST_SIDE };
        let [across, down, layers] = shape.extent().map(|side| side + 1);
        shape.resize([across.max(columns), down.max(LEAST_SIDE), layers]).map(|()| grid(&shape))
    });
    let cells = |is_wanted: fn(Mark) -> bool| board.cells.iter().filter(|cell| is_wanted(cell.1)).count();
    let area = |copies: fn(&Kind) -> u32| {
        kinds.iter().map(|kind| kind.size() as u64 * u64::from(copies(kind))).sum::<u64>()
    };
    Ok(json!({
        "name": puzzle.name,
        "isSolid": board.lattice.is_solid(),
        "board": document.board.as_ref().ok().map(grid),
        "shape": shape.ok(),
        "pose": icon(piece, orientation).map(|icon| icon.0),
        "pieces": Vec::from_iter(pieces),
        "builtIn": catalogue::names(board.lattice),
        "leave": document.leave,
        "gaps": puzzle.gaps,
        "overlap": puzzle.overlap,
        "boardCells": cells(|mark| mark != Mark::Wall),
        "optionalCells": cells(|mark| mark == Mark::Optional),
        "leastArea": area(|kind| kind.count.0),
        "mostArea": kinds.iter().all(|kind| kind.count.1 < ANY).then(|| area(|kind| kind.count.1)),
    }))
}

fn grid(canvas: &Canvas) -> Value {
    let place = |place: Cell| {
        let (corners, centre) = match canvas.lattice {
            lattice if lattice.is_solid() => polygon(Lattice::Square, Cell { z: 0, ..place }),
            lattice => polygon(lattice, canvas.cell_at(place)),
        };
        let spot = canvas.spots.get(&place);
        json!({
            "at": place.axes(),
            "corners": corners,
            "centre": centre,
            "mark": spot.map(|spot| spot.mark),
            "words": spot.map_or(&[None, None], |spot| &spot.words),
        })
    };
    json!({ "size": canvas.size, "places": Vec::from_iter(canvas.places().map(place)) })
}

//! A puzzle that is being played. The copies on the puzzle's own board are *given*, and no move or hint lifts them.

use serde_json::{Value, json};

use super::canvas::Canvas;
use super::document::Document;
use super::placing::{Held, relettered};
use super::reading::check_size;
use crate::error::Result;
use crate::geometry::{Cell, Motion};
use crate::solver::Solver;
use crate::tiling::{Kind, Puzzle, Tiler, Tiling};

/// A larger piece is not shown under the pointer, since that is worked out for every place.
const MOST_PREVIEW_CELLS: usize = 64;

fn tiler(text: &str) -> Result<Tiler> {
    let puzzle = Puzzle::from_toml(text)?;
    check_size(&puzzle).and_then(|()| puzzle.tiler())
}

/// The numbers of the cells' places, in reading order.
fn indices(canvas: &Canvas, cells: &[Cell]) -> Vec<i32> {
    let [columns, rows, _] = canvas.size;
    let places = cells.iter().map(|&cell| canvas.place_of(cell));
    places.map(|place| (place.z * rows + place.y) * columns + place.x).collect()
}

/// JSON for a copy. One that crosses a seam is taken to be in its first orientation.
fn shown(canvas: &Canvas, number: usize, kind: &Kind, cells: &[Cell]) -> Value {
    let shape = canvas.lattice.normalised(Motion::IDENTITY, cells);
    let orientation = kind.orientations.iter().position(|own| *own == shape).unwrap_or(0);
    json!({ "piece": number, "orientation": orientation, "places": indices(canvas, cells) })
}

/// JSON for a position: the copies on the board, whether they are a solution, and for each place those that
/// a piece would cover if it were put there.
pub fn game(position: &str, piece: usize, orientation: usize) -> Result<Value> {
    let document = Document::read(position)?;
    let (canvas, kinds) = (document.board.clone()?, document.kinds()?);
    let mut copies = vec![0; kinds.len()];
    let placed = Vec::from_iter(document.placed().into_iter().flatten().map(|(kind, cells)| {
        copies[kind] += 1;
        shown(&canvas, kind, &kinds[kind], &cells)
    }));
    let held = kinds
        .get(piece)
        .filter(|kind| kind.size() <= MOST_PREVIEW_CELLS && copies[piece] < kind.count.1)
        .map(|kind| Held::new(&document, &canvas, kind, orientation));
    let preview = |place| Some(indices(&canvas, &held.as_ref()?.over(canvas.cell_at(place))?));

    // The rules are checked only where the counts allow a solution, since that builds the model.
    let open = canvas.spots.values().filter(|spot| spot.mark == '.').count();
    let may_be_solved = (document.puzzle.gaps || open <= document.leave.len())
        && kinds.iter().zip(&copies).all(|(kind, &copies)| copies >= kind.count.0);
    let is_solved = may_be_solved && tiler(position).is_ok_and(|tiler| tiler.is_tiling(&tiler.start()));
    Ok(json!({
        "placed": placed,
        "previews": Vec::from_iter(canvas.places().map(preview)),
        "isSolved": is_solved,
    }))
}

/// JSON for the next step from a position: the fewest pieces to lift or, if there are none, one to place. It has the
/// position after that step, and is null if the puzzle has no solution.
pub fn hint(text: &str, position: &str, configure: &dyn Fn(Solver) -> Solver) -> Result<Value> {
    // Once its board is written out, a text's cells are those of its canvas.
    let redrawn = |text: &str| {
        let mut document = Document::read(text)?;
        let canvas = document.board.clone()?;
        document.write_board(&canvas).map(|()| (document.toml.to_string(), canvas))
    };
    let (position, canvas) = redrawn(position)?;
    let Some(hint) = tiler(&position)?.hint_within(&|| tiler(&redrawn(text)?.0), configure)? else {
        return Ok(Value::Null);
    };
    let mut document = Document::read(&position)?;
    let kinds = document.kinds()?;
    let shown = |copies: &Tiling| {
        Vec::from_iter(copies.copies().map(|(kind, cells)| shown(&canvas, kind, &kinds[kind], cells)))
    };
    let mut copies = document.placed().unwrap_or_default();
    copies.retain(|copy| !hint.lift.copies().any(|lifted| lifted == (copy.0, &copy.1)));
    let place = hint.place.select(|_| hint.lift().len() == 0);
    copies.extend(place.copies().map(|(kind, cells)| (kind, cells.to_vec())));
    relettered(&mut document, copies)?;
    Ok(json!({ "lift": shown(&hint.lift), "place": shown(&place), "position": document.toml.to_string() }))
}

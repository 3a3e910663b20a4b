//! A puzzle that is being played. The copies on the puzzle's own board are *given*, and no move or hint lifts them.

use serde_json::{Value, json};

use super::canvas::Canvas;
use super::document::Document;
use super::edit::edit;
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

fn shown(document: &Document, canvas: &Canvas, kinds: &[Kind], (piece, cells): (usize, &[Cell])) -> Value {
    let (seams, shapes) = (document.puzzle.seams(), &kinds[piece].orientations);
    let shape = canvas.lattice.normalised(Motion::IDENTITY, cells);
    let lies_across_seams = |shape: &Vec<Cell>| {
        let covers = |&anchor: &Cell| {
            shape.iter().all(|own| cells.contains(&seams.wrapped(own.minus(shape[0]).plus(anchor))))
        };
        cells.iter().any(covers)
    };
    let orientation =
        shapes.iter().position(|own| *own == shape).or_else(|| shapes.iter().position(lies_across_seams));
    json!({ "piece": piece, "orientation": orientation.unwrap_or(0), "places": indices(canvas, cells) })
}

/// The position after an edit.
pub fn moved(text: &str, position: &str, step: &Value) -> Result<String> {
    with_optional_cells(text, &edit(position, step)?)
}

/// A letter hides that its cell may stay empty. So when a piece is lifted, the puzzle's own text must tell.
fn with_optional_cells(text: &str, position: &str) -> Result<String> {
    let (original, mut document) = (Document::read(text)?.board?, Document::read(position)?);
    let mut canvas = document.board.clone()?;
    for (place, spot) in canvas.spots.iter_mut().filter(|spot| spot.1.mark == '.') {
        spot.mark = if original.spots.get(place).is_some_and(|own| own.mark == '?') { '?' } else { '.' };
    }
    document.write_board(&canvas).map(|()| document.toml.to_string())
}

/// JSON for a position: the copies on the board, their cost if they are a solution, and for each place those that
/// a piece would cover if it were put there.
pub fn game(position: &str, piece: usize, orientation: usize) -> Result<Value> {
    let document = Document::read(position)?;
    let (canvas, kinds) = (document.board.clone()?, document.kinds()?);
    let mut copies = vec![0; kinds.len()];
    let placed = Vec::from_iter(document.placed().into_iter().flatten().map(|(kind, cells)| {
        copies[kind] += 1;
        shown(&document, &canvas, &kinds, (kind, &cells))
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
    let cost = |tiler: &Tiler| {
        let solution = tiler.solution(tiler.start().pieces().map(|piece| (piece.name, piece.cells))).ok()?;
        Some(tiler.model().total_cost(&solution).to_string())
    };
    Ok(json!({
        "placed": placed,
        "previews": Vec::from_iter(canvas.places().map(preview)),
        "cost": may_be_solved.then(|| cost(&tiler(position).ok()?)),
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
    let shown =
        |copies: &Tiling| Vec::from_iter(copies.copies().map(|copy| shown(&document, &canvas, &kinds, copy)));
    let mut copies = document.placed().unwrap_or_default();
    copies.retain(|copy| !hint.lift.copies().any(|lifted| lifted == (copy.0, &copy.1)));
    let place = hint.place.select(|_| hint.lift().len() == 0);
    copies.extend(place.copies().map(|(kind, cells)| (kind, cells.to_vec())));
    let (lift, place) = (shown(&hint.lift), shown(&place));
    relettered(&mut document, copies)?;
    Ok(
        json!({ "lift": lift, "place": place, "position": with_optional_cells(text, &document.toml.to_string())? }),
    )
}

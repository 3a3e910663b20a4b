//! What an editor shows of a puzzle's text.

use serde_json::{Value, json};

use super::canvas::Canvas;
use super::document::{Document, count_text};
use super::title::title;
use crate::error::{Error, Result};
use crate::geometry::{Cell, Lattice};
use crate::render::rules::rules;
use crate::render::svg::parts::{icon, polygon};
use crate::tiling::{ANY, Apart, Kind, Mark, Piece, Puzzle, Symmetry, catalogue};

/// The most pieces that are listed, and the most cells in one that gets a picture.
const MOST_PIECES: usize = 400;
const MOST_ICON_CELLS: usize = 400;
/// The chosen piece is shown in at most so many orientations. Cubes that may flip have 48.
const MOST_POSES: usize = 48;
/// A shape is drawn on at least so many columns and rows.
const LEAST_SIDE: i32 = 5;

/// Whether solutions can differ in cost.
pub fn has_costs(puzzle: &Puzzle) -> bool {
    let varies = |piece: &&Piece| piece.count.is_some_and(|(least, most)| least < most);
    let has_optional = || puzzle.board.cells.iter().any(|cell| cell.1 == Mark::Optional);
    puzzle.pieces.iter().filter(varies).any(|piece| puzzle.gaps || piece.cost != 0)
        || puzzle.gaps && !puzzle.is_oversized() && has_optional()
}

/// JSON for the board and the pieces. `piece` is the one that is being drawn or put in place. The number after the last stands for a
/// new piece, which has no cell yet.
pub fn view(text: &str, piece: usize) -> Result<Value> {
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
        Some(icon(puzzle, number, kind, orientation))
    };
    let icons = Vec::from_iter((0..kinds.len()).map(|number| icon(number, 0)));
    let pieces = kinds.iter().zip(&icons).map(|(kind, icon)| {
        json!({
            "name": kind.name,
            "count": count_text(kind.count),
            "most": kind.count.1,
        "cost": kind.cost,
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
    let poses = kinds.get(piece).map_or(0, |kind| kind.orientations.len().min(MOST_POSES));
    let group = |(names, count): &(Vec<String>, Option<_>)| json!({ "pieces": names, "count": count.map_or_else(String::new, count_text) });
    let symmetries = Symmetry::NAMED.iter().filter(|named| named.0.motion(board.lattice).is_some());
    Ok(json!({
        "name": puzzle.name,
        "title": title(&document, &kinds),
        "lattice": board.lattice.to_string(),
        "isSolid": board.lattice.is_solid(),
        "board": document.board.as_ref().ok().map(grid),
        "shape": shape.ok(),
        "poses": Vec::from_iter((0..poses).filter_map(|orientation| Some(icon(piece, orientation)?.0))),
        "pieces": Vec::from_iter(pieces),
        "builtIn": catalogue::names(board.lattice),
        "leave": document.leave,
        "rules": rules(puzzle, &kinds),
        "choices": document.choices(),
        "gaps": puzzle.gaps,
        "spacing": puzzle.spacing.map(|spacing| if spacing == Apart::Sides { "sides" } else { "corners" }),
        "symmetry": Vec::from_iter(puzzle.symmetry.iter().map(ToString::to_string)),
        "symmetries": Vec::from_iter(symmetries.map(|named| named.1)),
        "totals": puzzle.totals,
        "groups": Vec::from_iter(puzzle.groups.iter().map(group)),
        "overlap": puzzle.overlap,
        "boardCells": cells(|mark| mark != Mark::Wall),
        "optionalCells": cells(|mark| mark == Mark::Optional),
        "leastArea": area(|kind| kind.count.0),
        "mostArea": kinds.iter().all(|kind| kind.count.1 < ANY).then(|| area(|kind| kind.count.1)),
    }))
}

/// A ball from above, as a polygon.
fn circle([x, y]: [f64; 2]) -> Vec<[f64; 2]> {
    /// The cosine and the sine of a twentieth of a turn.
    const STEP: [f64; 2] = [0.951_056_516, 0.309_016_994];
    let turned = |&[a, b]: &[f64; 2]| Some([a * STEP[0] - b * STEP[1], a * STEP[1] + b * STEP[0]]);
    std::iter::successors(Some([0.48, 0.0]), turned).take(20).map(|[a, b]| [x + a, y + b]).collect()
}

fn grid(canvas: &Canvas) -> Value {
    let place = |place: Cell| {
        let (corners, centre) = match canvas.lattice {
            lattice if lattice.is_solid() => polygon(Lattice::Square, Cell { z: 0, ..place }),
            lattice => polygon(lattice, canvas.cell_at(place)),
        };
        let corners = if canvas.lattice == Lattice::Sphere { circle(centre) } else { corners };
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

/// The name of a puzzle's lattice.
pub fn lattice(puzzle: &Puzzle) -> String {
    puzzle.board.lattice.to_string()
}

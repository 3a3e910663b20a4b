//! Changes to a puzzle's text, as a drawing makes them.

use serde::Deserialize;
use toml_edit::{DocumentMut, Table};

use super::canvas::{Canvas, Spot};
use super::document::{Document, count_value, set};
use super::view::is_puzzle;
use crate::error::{Error, Result, quoted};
use crate::format::migrate_shapes;
use crate::format::puzzle::VERSION;
use crate::geometry::{Cell, Motion};
use crate::tiling::{Piece, placed_copies};

/// Its JSON is `{"action": {fields}}`. With the action among the fields, reading it would take several times the code.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Edit {
    /// `#` is a wall.
    PaintBoard {
        places: Vec<[i32; 3]>,
        mark: char,
    },
    Resize {
        size: [i32; 3],
    },
    /// Puts a copy over a place, or lifts the one that is there.
    Put {
        piece: usize,
        orientation: usize,
        place: [i32; 3],
    },
    /// Leaves the cell with this label uncovered, or covers it again.
    ToggleLeft {
        label: String,
    },
    SetGaps {
        gaps: bool,
    },
    PaintPiece {
        piece: usize,
        places: Vec<[i32; 3]>,
        fills: bool,
    },
    AddPiece {},
    AddBuiltIn {
        name: String,
    },
    RemovePiece {
        piece: usize,
    },
    SetName {
        piece: usize,
        name: String,
    },
    SetCount {
        piece: usize,
        count: String,
    },
    SetRotate {
        piece: usize,
        rotate: bool,
    },
    SetFlip {
        piece: usize,
        flip: bool,
    },
}

/// A placed copy's kind and cells.
type Copies = Vec<(usize, Vec<Cell>)>;

/// The text after an edit, which is given as JSON. One that would leave it unreadable is refused.
pub fn edit(text: &str, edit: &str) -> Result<String> {
    let edit: Edit = serde_json::from_str(edit).map_err(|cause| Error::input(cause.to_string()))?;
    let mut document = Document::read(text)?;
    let before = document.placed();
    let mut placed = before.clone();
    let is_put = matches!(edit, Edit::Put { .. });
    apply(&mut document, edit, &mut placed)?;
    let text = document.toml.to_string();
    let document = Document::read(&text)?;
    if !document.puzzle.pieces.is_empty() {
        document.kinds()?;
    }
    let text =
        match placed.filter(|placed| !placed.is_empty() || before.is_some_and(|before| !before.is_empty())) {
            Some(placed) if document.board.is_ok() => relettered(document, placed)?,
            _ => text,
        };
    if is_put {
        // A copy may not be put where `apart` or `spacing` forbids it.
        let document = Document::read(&text)?;
        placed_copies(&document.puzzle, &document.kinds()?).map_err(|(_, error)| error)?;
    }
    Ok(text)
}

/// The text with the format's version in it, for saving. One that is not TOML is returned as it is.
pub fn versioned(text: &str) -> String {
    match text.parse::<DocumentMut>() {
        Ok(mut toml) if !toml.contains_key("version") => {
            set(&mut toml, "version", VERSION);
            toml.to_string()
        }
        _ => text.into(),
    }
}

/// A text from version 1 of the page's links and storage, which had the labels to leave beside it.
pub fn migrated(text: &str, leave: &[String]) -> String {
    let text = migrate_shapes(text);
    if leave.is_empty() || !is_puzzle(&text) {
        return text;
    }
    // The text need not be TOML, and a key can always come first.
    let mut key = DocumentMut::new();
    write_leave(&mut key, leave);
    key.to_string() + &text
}

fn write_leave(table: &mut Table, labels: &[String]) {
    match labels {
        [] => drop(table.remove("leave")),
        _ => set(table, "leave", toml_edit::Array::from_iter(labels)),
    }
}

fn apply(document: &mut Document, edit: Edit, placed: &mut Option<Copies>) -> Result<()> {
    let canvas = |document: &Document| document.board.clone();
    match edit {
        Edit::PaintBoard { places, mark } => {
            let mut canvas = canvas(document)?;
            let cells = Vec::from_iter(places.iter().map(|&place| canvas.cell_at(place.into())));
            placed
                .iter_mut()
                .for_each(|placed| placed.retain(|copy| !copy.1.iter().any(|cell| cells.contains(cell))));
            paint(&mut canvas, &places, (mark != '#').then_some(mark));
            document.write_board(&canvas)?;
        }
        Edit::Resize { size } => {
            let mut canvas = canvas(document)?;
            let old = canvas.size;
            canvas.resize(size)?;
            let new =
                canvas.places().map(Cell::axes).filter(|place| (0..3).any(|axis| place[axis] >= old[axis]));
            paint(&mut canvas, &Vec::from_iter(new), Some('.'));
            document.write_board(&canvas)?;
        }
        Edit::Put { piece, orientation, place } => {
            let placed = placed
                .as_mut()
                .ok_or_else(|| Error::input("the letters on the board must be put right first"))?;
            let canvas = canvas(document)?;
            put(document, &canvas, placed, (piece, orientation), canvas.cell_at(place.into()))?;
            document.write_board(&canvas)?;
        }
        Edit::ToggleLeft { label } => {
            let leave = &mut document.leave;
            if leave.extract_if(.., |own| *own == label).count() == 0 {
                leave.push(label);
            }
            write_leave(&mut document.toml, leave);
        }
        Edit::SetGaps { gaps } => set(&mut document.toml, "gaps", gaps),
        Edit::PaintPiece { piece, places, fills } => {
            let mut shape = document.shape(piece)?;
            paint(&mut shape, &places, fills.then_some('#'));
            write_shape(document.table(piece)?, shape)?;
        }
        Edit::AddPiece {} => {
            let names = ('A'..='Z').map(String::from).chain((1..).map(|number| format!("piece {number}")));
            let is_taken =
                |name: &String| document.puzzle.pieces.iter().any(|piece| piece.name.starts_with(name));
            let mut table = Table::new();
            set(&mut table, "name", names.into_iter().find(|name| !is_taken(name)).unwrap_or_default());
            set(&mut table, "shape", "#");
            document.tables().push(table);
        }
        Edit::AddBuiltIn { name } => {
            let (earlier, added) = (document.built_in_count(), Piece::built_in(&name)?.len());
            extend_list(document, &name);
            placed.iter_mut().flatten().filter(|copy| copy.0 >= earlier).for_each(|copy| copy.0 += added);
        }
        Edit::RemovePiece { piece } => {
            document.rename_in_groups(piece, None)?;
            remove_piece(document, piece)?;
            placed.iter_mut().for_each(|placed| placed.retain(|copy| copy.0 != piece));
            placed.iter_mut().flatten().filter(|copy| copy.0 > piece).for_each(|copy| copy.0 -= 1);
        }
        Edit::SetName { name, .. } if name.trim().is_empty() => {
            return Err(Error::input("a piece needs a name"));
        }
        Edit::SetName { piece, name } => {
            document.rename_in_groups(piece, Some(&name))?;
            set(document.table(piece)?, "name", name);
        }
        Edit::SetCount { piece, count } => set(document.table(piece)?, "count", count_value(&count)),
        Edit::SetRotate { piece, rotate } => set(document.table(piece)?, "rotate", rotate),
        Edit::SetFlip { piece, flip } => set(document.table(piece)?, "flip", flip),
    }
    Ok(())
}

/// A spot that stays keeps its words.
fn paint(canvas: &mut Canvas, places: &[[i32; 3]], mark: Option<char>) {
    for place in places
        .iter()
        .filter(|place| place.iter().all(|&axis| (0..1000).contains(&axis)))
        .map(|&place| Cell::from(place))
    {
        match mark {
            Some(mark) => canvas.spots.entry(place).or_insert(Spot { mark, words: [None, None] }).mark = mark,
            None => drop(canvas.spots.remove(&place)),
        }
    }
}

fn write_shape(table: &mut Table, mut shape: Canvas) -> Result<()> {
    if shape.spots.is_empty() {
        return Err(Error::input("a piece needs at least one cell"));
    }
    shape.resize(shape.extent())?;
    table.remove("cells");
    set(table, "shape", shape.drawing('.'));
    for (which, key) in ["pattern", "back"].into_iter().enumerate() {
        if table.contains_key(key) {
            set(table, key, shape.words(which, "*", ".", ""));
        }
    }
    Ok(())
}

fn extend_list(document: &mut Document, entry: &str) {
    let list = document
        .toml
        .get("pieces")
        .and_then(|list| list.as_str())
        .map_or(entry.into(), |list| format!("{list},{entry}"));
    set(&mut document.toml, "pieces", list);
}

fn remove_piece(document: &mut Document, piece: usize) -> Result<()> {
    let name = document.piece(piece)?.name.clone();
    match document.built_in_count() {
        built_in if piece >= built_in => drop(document.tables().remove(piece - built_in)),
        1 => {
            let comments = document.remove_list();
            let trailing = document.toml.trailing().as_str().unwrap_or_default().to_owned();
            document.toml.set_trailing(trailing + &comments);
        }
        _ => extend_list(document, &format!("-{name}")),
    }
    Ok(())
}

fn put(
    document: &Document,
    canvas: &Canvas,
    placed: &mut Copies,
    (piece, orientation): (usize, usize),
    cell: Cell,
) -> Result<()> {
    if let Some(copy) = placed.iter().position(|copy| copy.1.contains(&cell)) {
        placed.remove(copy);
        return Ok(());
    }
    let (puzzle, kinds) = (&document.puzzle, document.kinds()?);
    let kind = kinds.get(piece).ok_or_else(|| Error::input("choose a piece to put in place"))?;
    if placed.iter().filter(|copy| copy.0 == piece).count() >= kind.count.1 as usize {
        return Err(Error::input(format!(
            "every copy of {} is in place; choose another piece",
            quoted(&kind.name)
        )));
    }
    let open =
        canvas.spots.iter().filter(|spot| ".?".contains(spot.1.mark)).map(|spot| canvas.cell_at(*spot.0));
    let (open, orientation) = (puzzle.region(open.collect()), orientation % kind.orientations.len());
    // The piece is held by its middle if it fits so, and otherwise by the nearest cell with which it does.
    let shape = &kind.orientations[orientation];
    let mut handles = shape.clone();
    let distance =
        |one: &Cell, other: &Cell| one.minus(*other).axes().map(i64::from).map(i64::abs).iter().sum::<i64>();
    crate::sort::by_key(&mut handles, |handle| {
        shape.iter().take(64).map(|other| distance(handle, other)).sum::<i64>()
    });
    let anchors =
        handles.iter().filter(|handle| canvas.lattice.offset(cell.minus(**handle)) == cell.minus(**handle));
    let mut covered = Vec::new();
    let mut anchors = anchors.map(|&handle| open.seams.wrapped(shape[0].plus(cell.minus(handle))));
    if !anchors.any(|anchor| kind.fits(puzzle, &open, (orientation, anchor), &mut covered)) {
        return Err(Error::input(format!("{} does not fit there that way round", quoted(&kind.name))));
    }
    placed.push((piece, covered.into_iter().map(|number| open.cell(number)).collect()));
    Ok(())
}

/// Letters follow the pieces' order and counts, so the copies are written afresh. One that no longer fits is lifted.
fn relettered(mut document: Document, placed: Copies) -> Result<String> {
    let (mut canvas, kinds) = (document.board.clone()?, document.kinds()?);
    let old = canvas.drawing('#');
    canvas.spots.values_mut().filter(|spot| spot.mark != '?').for_each(|spot| spot.mark = '.');
    let seams = document.puzzle.seams();
    let mut copies = vec![0; kinds.len()];
    for (number, cells) in placed {
        let kind = &kinds[number];
        let is_shape = !seams.is_plain() && cells.len() == kind.size()
            || kind.orientations.contains(&canvas.lattice.normalised(Motion::IDENTITY, &cells));
        let places = Vec::from_iter(cells.iter().map(|&cell| canvas.place_of(cell)));
        if is_shape
            && copies[number] < kind.count.1
            && places.iter().all(|place| canvas.spots.contains_key(place))
        {
            copies[number] += 1;
            let around = cells
                .iter()
                .flat_map(|&cell| canvas.lattice.neighbours(cell))
                .map(|cell| canvas.place_of(seams.wrapped(cell)));
            let taken =
                Vec::from_iter(around.filter_map(|place| canvas.spots.get(&place)).map(|spot| spot.mark));
            let letter =
                kind.letters.iter().find(|letter| !taken.contains(letter)).unwrap_or(&kind.letters[0]);
            paint(&mut canvas, &Vec::from_iter(places.into_iter().map(Cell::axes)), Some(*letter));
        }
    }
    if canvas.drawing('#') != old {
        document.write_board(&canvas)?;
    }
    Ok(document.toml.to_string())
}

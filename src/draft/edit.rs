//! Changes to a puzzle's text, as a drawing makes them.

use serde_json::Value;
use toml_edit::{Array, Table};

use super::canvas::Canvas;
use super::document::{Document, count_value, set, tables_of};
use super::placing::{Copies, put, relettered};
use crate::error::{Error, Result};
use crate::geometry::Cell;
use crate::tiling::{Piece, placed_copies};

/// An `Edit` of `protocol.ts`, which says what each action does. A field that is missing has its default.
#[derive(Clone, Copy)]
struct Edit<'a>(&'a Value);

impl<'a> Edit<'a> {
    fn text(self, field: &str) -> &'a str {
        self.0[field].as_str().unwrap_or_default()
    }

    fn number(self, field: &str) -> usize {
        self.0[field].as_u64().unwrap_or_default() as usize
    }

    fn list(self, field: &str) -> &'a [Value] {
        self.0[field].as_array().map_or(&[], Vec::as_slice)
    }
}

fn triple(value: &Value) -> [i32; 3] {
    [0, 1, 2].map(|axis| value[axis].as_i64().and_then(|own| own.try_into().ok()).unwrap_or_default())
}

/// The text after an edit. One that would leave it unreadable is refused.
pub fn edit(text: &str, edit: &Value) -> Result<String> {
    let mut document = Document::read(text)?;
    let mut placed = document.placed();
    let had_copies = placed.as_ref().is_some_and(|placed| !placed.is_empty());
    apply(&mut document, Edit(edit), &mut placed)?;
    let mut document = Document::read(&document.toml.to_string())?;
    if !document.puzzle.pieces.is_empty() {
        document.kinds()?;
    }
    if let Some(placed) = placed.filter(|placed| (had_copies || !placed.is_empty()) && document.board.is_ok())
    {
        relettered(&mut document, placed)?;
    }
    let text = document.toml.to_string();
    if edit["action"] == "put" {
        // A copy may not be put where `apart` or `spacing` forbids it.
        let document = Document::read(&text)?;
        // The message begins with the letter and the cell at fault, which a drawing does not show.
        placed_copies(&document.puzzle, &document.kinds()?).map_err(|(_, error)| {
            error
                .to_string()
                .split_once(", where ")
                .map_or(error, |(_, cause)| Error::input(format!("there, {cause}")))
        })?;
    }
    Ok(text)
}

fn apply(document: &mut Document, edit: Edit, placed: &mut Option<Copies>) -> Result<()> {
    let (piece, name) = (edit.number("piece"), edit.text("name"));
    let places = Vec::from_iter(edit.list("places").iter().map(triple));
    let mut lift = |cells: &[Cell]| {
        placed
            .iter_mut()
            .for_each(|placed| placed.retain(|copy| !copy.1.iter().any(|cell| cells.contains(cell))))
    };
    match edit.text("action") {
        "paintBoard" => {
            let mut canvas = document.board.clone()?;
            lift(&Vec::from_iter(places.iter().map(|&place| canvas.cell_at(place.into()))));
            canvas.paint(&places, edit.text("mark").chars().next().filter(|&mark| mark != '#'));
            document.write_board(&canvas)?;
        }
        "resize" => {
            let mut canvas = document.board.clone()?;
            let old = canvas.size;
            let given = triple(&edit.0["size"]);
            canvas.resize(
                [0, 1, 2].map(|axis| if edit.0["size"][axis].is_null() { old[axis] } else { given[axis] }),
            )?;
            let new =
                canvas.places().map(Cell::axes).filter(|place| (0..3).any(|axis| place[axis] >= old[axis]));
            canvas.paint(&Vec::from_iter(new), Some('.'));
            document.write_board(&canvas)?;
        }
        "put" => {
            let placed = placed
                .as_mut()
                .ok_or_else(|| Error::input("the letters on the board must be put right first"))?;
            let canvas = document.board.clone()?;
            let cell = canvas.cell_at(triple(&edit.0["place"]).into());
            put(document, &canvas, placed, (piece, edit.number("orientation")), cell)?;
            document.write_board(&canvas)?;
        }
        "toggleLeft" => {
            document.toggle_left(edit.text("label").into());
            lift(&document.left_cells());
        }
        "setKey" => set_key(&mut document.toml, edit),
        "setPieceKey" => set_key(document.table(piece)?, edit),
        "setGroup" => set_group(document, edit),
        "paintPiece" => {
            let mut shape = document.shape(piece)?;
            shape.paint(&places, (edit.0["fills"] == true).then_some('#'));
            if piece == document.puzzle.pieces.len() {
                add_table(document);
            }
            write_shape(document.table(piece)?, shape)?;
        }
        "addBuiltIn" => {
            let (earlier, added) = (document.built_in_count(), Piece::built_in(name)?.len());
            extend_list(document, name);
            placed.iter_mut().flatten().filter(|copy| copy.0 >= earlier).for_each(|copy| copy.0 += added);
        }
        "removePiece" => {
            document.rename_in_groups(piece, None)?;
            remove_piece(document, piece)?;
            placed.iter_mut().for_each(|placed| placed.retain(|copy| copy.0 != piece));
            placed.iter_mut().flatten().filter(|copy| copy.0 > piece).for_each(|copy| copy.0 -= 1);
        }
        "setName" if name.trim().is_empty() => return Err(Error::input("a piece needs a name")),
        "setName" => {
            document.rename_in_groups(piece, Some(name))?;
            set(document.table(piece)?, "name", name);
        }
        "setCount" => set(document.table(piece)?, "count", count_value(edit.text("count"))),
        _ => return Err(Error::input("there is no such edit")),
    }
    Ok(())
}

/// A value that TOML lacks, such as null, removes the key.
fn set_key(table: &mut Table, edit: Edit) {
    match toml_value(&edit.0["value"]) {
        Some(value) => set(table, edit.text("key"), value),
        None => drop(table.remove(edit.text("key"))),
    }
}

fn toml_value(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Bool(truth) => Some((*truth).into()),
        Value::String(text) => Some(text.into()),
        Value::Array(values) => Some(Array::from_iter(values.iter().filter_map(toml_value)).into()),
        _ => value.as_i64().map(Into::into),
    }
}

/// The number after the last adds a group, and a group with no pieces is removed.
fn set_group(document: &mut Document, edit: Edit) {
    let (groups, index) = (tables_of(&mut document.toml, "group"), edit.number("group"));
    if index >= groups.len() {
        groups.push(Table::new());
    }
    let index = index.min(groups.len() - 1);
    match groups.get_mut(index).zip(toml_value(&edit.0["pieces"])) {
        Some((group, pieces)) if !edit.list("pieces").is_empty() => {
            set(group, "pieces", pieces);
            set(group, "count", count_value(edit.text("count")));
        }
        _ => drop(groups.remove(index)),
    }
}

/// Adds a piece that has only a name.
fn add_table(document: &mut Document) {
    let names = ('A'..='Z').map(String::from).chain((1..).map(|number| format!("piece {number}")));
    let is_taken = |name: &String| document.puzzle.pieces.iter().any(|piece| piece.name.starts_with(name));
    let mut table = Table::new();
    set(&mut table, "name", names.into_iter().find(|name| !is_taken(name)).unwrap_or_default());
    document.tables().push(table);
    document.puzzle.pieces.push(Piece::new("", Vec::<Cell>::new()));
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

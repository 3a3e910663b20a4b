//! A piece's `shape` that is an array: coordinates, or rows of 0 and 1.

use toml::de::{DeTable, DeValue};

use super::fields::{Field, Table};
use crate::error::Result;
use crate::geometry::{Cell, Lattice};
use crate::tiling::Board;

pub(super) fn cells(shape: Field, lattice: Lattice) -> Result<Vec<Cell>> {
    let Some((rows, drawn)) = as_bits(shape, lattice) else { return shape.cells(lattice) };
    let all_differ = (0..rows.len()).all(|row| !rows[..row].contains(&rows[row]));
    match shape.cells(lattice) {
        // The two readings never give the same piece.
        Ok(listed) if rows[0].len() == lattice.coordinates() && all_differ => Err(shape.fault(format!(
            "this reads two ways: as rows of bits it is `shape = \"{}\"`, and as coordinates it is `shape = \"{}\"`; \
             write one of those, or use the key `cells` for coordinates",
            drawing(&drawn),
            drawing(&listed)
        ))),
        _ => Ok(drawn),
    }
}

/// The rows and the cells that they draw, if that is one connected piece with no empty row or column.
fn as_bits(shape: Field, lattice: Lattice) -> Option<(Vec<Vec<bool>>, Vec<Cell>)> {
    let bit = |field: Field| match field.value.get_ref() {
        DeValue::Boolean(bit) => Some(*bit),
        DeValue::Integer(_) => field.integer().ok().filter(|bit| (0..=1).contains(bit)).map(|bit| bit == 1),
        _ => None,
    };
    let rows: Vec<Vec<bool>> =
        shape.array()?.map(|row| row.array()?.map(bit).collect()).collect::<Option<_>>()?;
    let width = rows.first()?.len();
    let is_full = rows.iter().all(|row| row.len() == width && row.contains(&true))
        && (0..width).all(|column| rows.iter().any(|row| row[column]));
    let ones = rows.iter().zip(0..).flat_map(|(row, y)| {
        row.iter().zip(0..).filter(|(bit, _)| **bit).map(move |(_, x)| Cell::new(x, y, 0))
    });
    let cells = Vec::from_iter(ones);
    let is_piece = matches!(lattice, Lattice::Square | Lattice::Cube) && is_full && is_connected(&cells);
    is_piece.then_some((rows, cells))
}

fn is_connected(cells: &[Cell]) -> bool {
    let mut unseen = foldhash::HashSet::from_iter(&cells[1..]);
    let mut reached = vec![cells[0]];
    while let Some(cell) = reached.pop() {
        reached.extend(
            Lattice::Square.neighbours(cell).into_iter().filter(|neighbour| unseen.remove(neighbour)),
        );
    }
    unseen.is_empty()
}

/// A drawing on one line.
fn drawing(cells: &[Cell]) -> String {
    let (least, most) = crate::geometry::bounding_box(cells.iter().copied());
    let mark = |x, y, z| if cells.contains(&Cell::new(x, y, z)) { '#' } else { '.' };
    let row = |y, z| String::from_iter((least.x..=most.x).map(|x| mark(x, y, z)));
    let layer = |z| Vec::from_iter((least.y..=most.y).map(|y| row(y, z))).join("/");
    Vec::from_iter((least.z..=most.z).map(layer)).join("//")
}

/// Migrates a puzzle that was stored when an array in `shape` always meant coordinates: each one that could now be
/// rows of bits gets the key `cells`. Any other text is returned as it is.
pub fn migrate_shapes(text: &str) -> String {
    let Ok(document) = DeTable::parse(text) else { return text.into() };
    let top = Table { text, entries: document.get_ref() };
    let named = top.get("lattice").and_then(|lattice| lattice.word().ok());
    let board = top.get("board").and_then(|board| Board::parse(board.string().ok()?, named).ok());
    let lattice = board.map_or(named.unwrap_or_default(), |board| board.lattice());
    let pieces = top.get("piece").and_then(Field::array).into_iter().flatten();
    let keys = pieces.filter_map(|piece| {
        let (key, value) = piece.value.get_ref().as_table()?.get_key_value("shape")?;
        let shape = Field { text, value };
        (as_bits(shape, lattice).is_some() && shape.cells(lattice).is_ok()).then(|| key.span())
    });
    let mut migrated = text.to_owned();
    Vec::from_iter(keys).into_iter().rev().for_each(|key| migrated.replace_range(key, "cells"));
    migrated
}

//! Rows of packed bits, such as `1100`, perhaps after a label.

use super::cell::{bit, is_cost_heading, is_packed};
use super::sheet::{Row, Sheet};
use crate::error::{Error, Result};
use crate::model::ModelBuilder;
use crate::model::matrix::Entry;

fn bits(row: &Row) -> &str {
    row.cell(row.filled.saturating_sub(1))
}

/// Whether a row has the form. A row such as `01 00` does not: its cells are set apart.
fn suits(row: &Row) -> bool {
    let label = row.cell(row.filled.saturating_sub(2));
    let is_numbered = row.filled == 2 && !(is_packed(label) && label.starts_with('0'));
    is_packed(bits(row)) && (row.filled == 1 || is_numbered || bit(label).is_none() && !is_packed(label))
}

/// Whether all rows are packed, but perhaps for a first one of names.
pub(super) fn is_plausible(sheet: &Sheet) -> bool {
    let mut rows = sheet.rows();
    let Some(first) = rows.next() else { return false };
    // Groups of bits, such as `1100 0011`, are no label and its row.
    if first.filled > 1 && is_packed(first.cell(0)) || first.cells(0..first.filled).any(is_cost_heading) {
        return false;
    }
    let mut any = suits(first);
    // With one cell to a row, a row that does not suit is a slip, which is reported at its own line.
    let is_bare = any && first.filled == 1;
    let mut labels = foldhash::HashSet::default();
    while let Some(row) = rows.next() {
        // Cells such as `1 01` are set apart too, unless the first ones count the rows.
        if !(suits(row) || is_bare && row.filled == 1)
            || row.filled > 1 && is_number_like(row.cell(0)) && !labels.insert(row.cell(0).to_owned())
        {
            return false;
        }
        any = true;
    }
    any
}

fn is_number_like(label: &str) -> bool {
    label.bytes().all(|byte| byte == b'0' || byte == b'1')
}

pub(super) fn parse(sheet: &Sheet, header: Option<bool>) -> Result<ModelBuilder> {
    let mut rows = sheet.rows();
    let first = rows.next().cloned().unwrap_or_default();
    let has_header = header.unwrap_or(sheet.has_commented_header || !suits(&first));
    let mut row = if has_header { rows.next() } else { Some(&first) };
    let width = row.map_or(0, |row| bits(row).len());

    // A header with a word for each bit names the items. One with a word for each cell is only a caption.
    let names = first.filled.checked_sub(width).filter(|&corner| has_header && corner <= 1);
    let is_caption = row.is_some_and(|row| row.filled == first.filled) && !bits(&first).contains(['0', '1']);
    if has_header && names.is_none() && !is_caption && !sheet.has_commented_header {
        let cause = format!("this row is neither {width} bits, as the next is, nor a name for each of them");
        return Err(sheet.at_row(&first, Error::input(cause)));
    }
    let mut builder = ModelBuilder::new();
    builder.lack_costs();
    for column in 0..width {
        let name = names.map(|corner| sheet.name(&first, corner + column));
        builder.column(&name.unwrap_or_default()).map_err(|error| sheet.at_row(&first, error))?;
    }
    while let Some(own) = row {
        if !suits(own) {
            return Err(sheet.at_row(own, Error::input("this is not a row of bits")));
        } else if bits(own).len() != width {
            let cause = format!("this row has {} bits, but the first has {width}", bits(own).len());
            return Err(sheet.at_cell(own, own.filled - 1, Error::input(cause)));
        }
        let entries = Vec::from_iter(bits(own).match_indices('1').map(|(item, _)| Entry::once(item as u32)));
        builder.push(&entries).map_err(|error| sheet.at_row(own, error))?;
        row = rows.next();
    }
    Ok(builder)
}

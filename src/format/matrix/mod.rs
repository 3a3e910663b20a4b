//! 0/1 matrices, as spreadsheets, numpy and pandas write them. `docs/formats.md` has the rules.

mod cell;
mod columns;
mod header;
mod packed;
mod sheet;

pub(super) use cell::is_data;
use cell::{bit, is_packed, not_a_bit};
use columns::Column;
use sheet::{Row, Sheet};

use crate::error::{Error, Remedy, Result};
use crate::model::matrix::Entry;
use crate::model::{Model, ModelBuilder};

/// Whether a text is a list of lists, rows of packed bits, or ends in a row that is data but for a label and a cost.
pub(super) fn is_plausible(text: &str) -> bool {
    let (mark, data, others) = sheet::split_last_row(text);
    sheet::is_nested(text)
        || data > 0 && others <= if mark == b' ' { data.min(2) } else { 2 }
        || text.trim_end().ends_with(['0', '1', '"']) && packed::is_plausible(&Sheet::new(text))
}

/// `header` says whether the first row names the items, if the user has.
pub(super) fn parse(text: &str, header: Option<bool>) -> Result<Model> {
    let sheet = Sheet::new(text);
    if sheet.is_nested && text.matches(['[', '{']).count() > text.matches([']', '}']).count() {
        let error = Error::input("the brackets are not all closed, so the end may be missing");
        return Err(error.on(text, &text[text.trim_end().len()..]));
    }
    let builder =
        if packed::is_plausible(&sheet) { packed::parse(&sheet, header) } else { table(&sheet, header) };
    builder?.build()
}

fn table(sheet: &Sheet, stated: Option<bool>) -> Result<ModelBuilder> {
    let (header, rows_above) = header::find(sheet, stated)?;
    let columns = columns::find(sheet, header.as_ref(), rows_above)?;
    let mut builder = ModelBuilder::new();
    for column in &columns {
        if let Column::Item(name) = column {
            builder.column(name)?;
        }
    }
    if builder.item_count() == 0 {
        return Err(sheet.at_row(&header.unwrap_or_default(), Error::input("the matrix has no columns")));
    } else if !columns.iter().any(|column| matches!(column, Column::Cost)) {
        builder.lack_costs();
    }

    // Without a header, the first row says how wide the matrix is.
    let mut rows = sheet.rows_after(rows_above);
    let (mut width, mut entries) = (header.as_ref().map(|_| columns.len()), Vec::new());
    while let Some(row) = rows.next() {
        let may_be_header = width.is_none() && stated.is_none() && !sheet.is_nested;
        let width = *width.get_or_insert(row.len().min(columns.len()));
        if row.len() < width || row.filled > width {
            let cause = format!("this row fills {} of its cells, but there are {width} columns", row.filled);
            return Err(sheet.at_row(row, Error::input(cause)));
        }
        let added = add_row(sheet, row, &columns, &mut entries, &mut builder);
        added.map_err(|error| if may_be_header { error.with_remedy(Remedy::SayHeader) } else { error })?;
    }
    Ok(builder)
}

fn add_row(
    sheet: &Sheet,
    row: &Row,
    columns: &[Column],
    entries: &mut Vec<Entry>,
    builder: &mut ModelBuilder,
) -> Result<()> {
    entries.clear();
    let (mut item, mut cost) = (0, 0.into());
    for (index, (column, cell)) in columns.iter().zip(row.cells(0..columns.len())).enumerate() {
        let fault = |error| sheet.at_cell(row, index, error);
        match column {
            Column::Passed => {}
            Column::Cost => cost = cell::cost(cell).map_err(fault)?,
            Column::Item(_) => {
                // Alone in its row, `001` is three bits and not the number 1.
                match bit(cell).filter(|_| builder.item_count() > 1 || !is_packed(cell)) {
                    Some(is_set) => entries.extend(is_set.then_some(Entry::once(item))),
                    None if cell.is_empty() => {}
                    None => return Err(fault(not_a_bit(cell))),
                }
                item += 1;
            }
        }
    }
    builder
        .push(entries)
        .and_then(|option| builder.set_decimal_cost(option, cost))
        .map_err(|error| sheet.at_row(row, error))
}

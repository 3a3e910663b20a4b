//! Which rows of a matrix stand above its options: titles, and a header of names.

use super::cell::{bit, is_cost_heading, is_data, number};
use super::sheet::{Row, Sheet};
use crate::error::{Error, Remedy, Result};

/// The header if there is one, and the number of rows above the options. `stated` is what the user has said of it.
pub(super) fn find(sheet: &Sheet, stated: Option<bool>) -> Result<(Option<Row>, usize)> {
    let stated = stated.or(sheet.has_commented_header.then_some(true));
    let mut rows = sheet.rows();
    let mut titles = 0;
    while let Some(row) = rows.next() {
        if !matches!(row.filled_cells()[..], [title] if !is_data(title)) {
            let is_wide = row.filled_cells().len() > 1;
            if titles > 0 && is_wide && is_header(sheet, row, None, stated)? {
                return Ok((Some(row.clone()), titles + 1));
            }
            break;
        }
        titles += 1;
    }
    let mut rows = sheet.rows();
    let first = rows.next().cloned().ok_or_else(|| Error::input("the matrix has no rows"))?;
    Ok(if is_header(sheet, &first, rows.next(), stated)? { (Some(first), 1) } else { (None, 0) })
}

fn is_header(sheet: &Sheet, row: &Row, below: Option<&Row>, stated: Option<bool>) -> Result<bool> {
    let cells = row.filled_cells();
    if let Some(stated) = stated {
        return Ok(stated);
    } else if cells.iter().any(|cell| is_cost_heading(cell)) || row.cell(0).eq_ignore_ascii_case("id") {
        return Ok(true);
    } else if cells.iter().all(|cell| bit(cell).is_none()) {
        // One word with another below it is the label of an empty option. In a list, numbers are never names.
        let is_label = cells.len() == 1 && below.is_some_and(|below| !is_data(below.cell(row.filled - 1)));
        return Ok(!(is_label || sheet.is_nested && cells.iter().any(|cell| number(cell).is_some())));
    }

    // What is left is columns that are numbered, as pandas does it, beside at most one name.
    let numbers = Vec::from_iter(cells.iter().filter_map(|cell| cell.parse::<u32>().ok()));
    let has_corner = row.cell(0).is_empty();
    if cells.len() > numbers.len() + 1 || cells.len() + usize::from(has_corner) < row.filled {
        return Ok(false);
    }
    let counts_from = |start: u32| numbers.iter().copied().eq(start..start + numbers.len() as u32);
    let is_bare = has_corner && cells.len() == numbers.len();
    match numbers[..] {
        [0] | [0, 1] | [1, 2] if is_bare => Ok(true),
        [0, 1] | [1, 0] if sheet.is_csv() && (is_bare || numbers[0] == 0) => {
            let error = Error::input("this row could be an option, or the numbers of the columns");
            Err(sheet.at_row(row, error.with_remedy(Remedy::SayWhetherHeader)))
        }
        _ => Ok(numbers.len() > 2 && (counts_from(0) || counts_from(1) && !sheet.is_nested)),
    }
}

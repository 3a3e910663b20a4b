//! What a cell of a matrix says.

use crate::error::{Error, Result, quoted};

/// `None` unless it is some spelling of 0 or 1.
pub(super) fn bit(cell: &str) -> Option<bool> {
    match cell {
        "0" => Some(false),
        "1" => Some(true),
        _ if cell.eq_ignore_ascii_case("true") => Some(true),
        _ if cell.eq_ignore_ascii_case("false") => Some(false),
        _ => number(cell).filter(|&value| value == 0.0 || value == 1.0).map(|value| value == 1.0),
    }
}

pub(super) fn number(cell: &str) -> Option<f64> {
    // Spreadsheets that part cells with semicolons write a decimal comma.
    cell.contains(|c: char| c.is_ascii_digit()).then(|| cell.replace(',', ".").parse().ok())?
}

/// Whether it is a whole row, such as `1100`.
pub(super) fn is_packed(cell: &str) -> bool {
    cell.len() > 1 && cell.bytes().all(|byte| byte == b'0' || byte == b'1')
}

/// An empty cell is a 0.
pub(crate) fn is_data(cell: &str) -> bool {
    cell.is_empty() || bit(cell).is_some()
}

pub(super) fn is_cost_heading(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("cost")
}

pub(super) fn cost(cell: &str) -> Result<i64> {
    // Below this, a float holds every whole number.
    const EXACT: f64 = (1u64 << 53) as f64;
    if cell.rsplit_once(['.', ',']).is_some_and(|(_, tail)| tail.len() == 3) && number(cell).is_some() {
        let cause = "could have a decimal mark or a mark for thousands; write it with neither";
        return Err(Error::input(format!("the cost {} {cause}", quoted(cell))));
    }
    let float = || number(cell).filter(|value| value.fract() == 0.0 && value.abs() < EXACT);
    cell.parse().ok().or_else(|| Some(float()? as i64)).ok_or_else(|| match cell {
        "" => Error::input("this row has no cost"),
        _ => Error::input(format!("a cost is a whole number within ±2^53, not {}", quoted(cell))),
    })
}

pub(super) fn not_a_bit(cell: &str) -> Error {
    let error = Error::input(format!("a cell is 0, 1, true, false or empty, not {}", quoted(cell)));
    if cell == "..." {
        error.noting("numpy has left cells out, and `numpy.savetxt` writes them all")
    } else {
        error
    }
}

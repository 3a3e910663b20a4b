//! What a cell of a matrix says.

use crate::decimal::Decimal;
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

pub(super) fn cost(cell: &str) -> Result<Decimal> {
    // Below this, a float holds every whole number.
    const EXACT: f64 = (1u64 << 53) as f64;
    let may_be_thousands = |(head, tail): (&str, &str)| {
        let head = head.trim_start_matches(['+', '-']);
        tail.len() == 3 && (1..=3).contains(&head.len()) && !head.starts_with('0')
    };
    if cell.rsplit_once(['.', ',']).is_some_and(may_be_thousands) && number(cell).is_some() {
        let cause = "could have a decimal mark or a mark for thousands; leave the mark out if it is for thousands, and else add a 0";
        return Err(Error::input(format!("the cost {} {cause}", quoted(cell))));
    } else if cell.is_empty() {
        return Err(Error::input("this row has no cost"));
    }
    // numpy writes 0.1 as `1.000000000000000056e-01`. A float's shortest form is what was meant.
    let shortest = || number(cell).filter(|value| value.abs() < EXACT)?.to_string().parse().ok();
    cell.replace(',', ".").parse().or_else(|error| shortest().ok_or(error))
}

pub(super) fn not_a_bit(cell: &str) -> Error {
    let error = Error::input(format!("a cell is 0, 1, true, false or empty, not {}", quoted(cell)));
    if cell == "..." {
        error.noting("numpy has left cells out, and `numpy.savetxt` writes them all")
    } else {
        error
    }
}

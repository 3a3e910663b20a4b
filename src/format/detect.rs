//! Telling a format from the content.

use super::kind::{Format, names};
use super::{dlx, matrix, miniexact, orlib, puzzle, sudoku, text, xmpuzzle};
use crate::error::{Error, Result};
use crate::model::Model;

impl Format {
    /// Tells the format from the content. Fails if the content is valid in more than one. Content that
    /// is valid in none gets the format that it looks most like, so that reading it names the fault.
    pub fn detect(text: impl AsRef<[u8]>) -> Result<Self> {
        if xmpuzzle::is_likely(text.as_ref()) {
            Ok(Self::Xmpuzzle)
        } else {
            detect(&text::decode(text.as_ref())?)
        }
    }
}

pub(super) fn detect(text: &str) -> Result<Format> {
    if let Some(format) = unmistakable(text) {
        return Ok(format);
    }
    let likeness = matrix::likeness(text);
    let is_numbers =
        text.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace() || byte == b'-');
    let alike = [
        (Format::Puzzle, puzzle::has_known_key(text)),
        (Format::Miniexact, miniexact::is_plausible(text)),
        (Format::Matrix, likeness != matrix::Likeness::None),
        (Format::Orlib, is_numbers && text.split_ascii_whitespace().nth(1).is_some()),
    ];
    let alike = Vec::from_iter(alike.into_iter().filter(|format| format.1).map(|format| format.0));
    let near_sudoku = sudoku::likeness(text) == sudoku::Likeness::Near;
    let first = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    // As DLX, a drawing or a row of bits is one item with a strange name, and would get a plausible count.
    let is_drawing = first.len() > 1 && first.chars().all(|c| ".#?01[],█·".contains(c));
    if near_sudoku && (alike.is_empty() || !is_valid(text, alike[0])) && !has_options(dlx::parse(text)) {
        sudoku::parse(text).map_err(|error| error.advising(advice(Format::Sudoku)))?;
        return Err(Error::input("this looks like a sudoku that is not 9x9; if so, use `--format sudoku`")
            .on(text, first));
    }
    let Some(&likeliest) = alike.first() else {
        if is_drawing {
            let cause = "this looks like a drawing, which goes in a puzzle file as `board`; `--format dlx` reads it as an item";
            return Err(Error::input(cause).on(text, first));
        }
        return if is_stray_line(text) { Err(stray_line(text).on(text, first)) } else { Ok(Format::Dlx) };
    };
    if likeness == matrix::Likeness::Packed && is_drawing {
        return Ok(Format::Matrix);
    } else if alike.len() == 1 && !is_valid(text, Format::Dlx) {
        return Ok(likeliest);
    }
    let mut valid =
        Vec::from_iter(alike.into_iter().chain([Format::Dlx]).filter(|&format| is_valid(text, format)));
    if valid.len() > 1 && valid[0] == Format::Matrix && !matrix::is_plain(text) {
        valid.remove(0);
    }
    match valid[..] {
        [one, other, ..] => Err(Error::input(format!(
            "this is valid both as `{one}` and as `{other}`; say which with `--format`"
        ))),
        [Format::Dlx] if is_drawing || is_stray_line(text) => Ok(likeliest),
        // A line of a puzzle with a slip in it can pass for a line of items.
        [valid] if likeliest != Format::Puzzle => Ok(valid),
        _ => Ok(likeliest),
    }
}

/// Some of these would pass for DLX, with items such as `<` or `[[1,`.
fn unmistakable(text: &str) -> Option<Format> {
    if miniexact::is_plausible(text)
        && (text.contains(';') || !text.contains('<'))
        && miniexact::parse(text).is_ok()
    {
        return Some(Format::Miniexact);
    }
    let is_matrix = || {
        matrix::likeness(text) == matrix::Likeness::Separated
            && matrix::is_plain(text)
            && is_valid(text, Format::Matrix)
    };
    let is_sudoku =
        sudoku::likeness(text) == sudoku::Likeness::Whole && !is_matrix() && !is_valid(text, Format::Orlib);
    if is_sudoku {
        return Some(Format::Sudoku);
    }
    (matrix::is_nested(text) && !has_options(dlx::parse(text))).then_some(Format::Matrix)
}

/// As DLX, one line of anything is items with no options. Brackets, quotes or rows of digits show that it is not meant so.
fn is_stray_line(text: &str) -> bool {
    let is_odd = text.contains(['[', '{', '(', '<', '"'])
        || text.matches(|c: char| c.is_ascii_digit() || c == '.').count()
            > 16 * text.split_whitespace().count();
    is_odd && text.trim().lines().count() == 1 && dlx::parse(text).is_ok()
}

fn stray_line(text: &str) -> Error {
    let known = foreign_format(text).map_or(String::new(), |foreign| format!(", and looks like {foreign}"));
    Error::input(format!(
        "this is in none of the formats that were tried{known}: {}; `--format dlx` reads it as items",
        names()
    ))
}

fn has_options(model: Result<Model>) -> bool {
    model.is_ok_and(|model| model.option_count() > 0)
}

fn is_valid(text: &str, format: Format) -> bool {
    match format {
        Format::Dlx => dlx::parse(text).is_ok(),
        Format::Puzzle => puzzle::parse(text).is_ok(),
        Format::Matrix => matrix::parse(text, false, &mut Vec::new()).is_ok(),
        Format::Orlib => orlib::parse(text).is_ok(),
        Format::Sudoku => sudoku::parse(text).is_ok(),
        Format::Xmpuzzle => xmpuzzle::parse(text.as_bytes(), None).is_ok(),
        // Valid ones with a `;` are unmistakable, and those without are DLX if they can be.
        Format::Miniexact => miniexact::parse(text).is_ok() && dlx::parse(text).is_err(),
    }
}

fn advice(format: Format) -> String {
    format!("It was read as `{format}`, the nearest of {}; `--format` names another.", names())
}

/// The error to give for a text that failed in the format that was detected.
pub(super) fn doubt(text: &str, format: Format, error: Error) -> Error {
    match foreign_format(text) {
        Some(foreign) => Error::input(format!(
            "this looks like {foreign}, which polycover does not read; it tried its own formats: {}",
            names()
        )),
        None if format == Format::Puzzle => error,
        None => error.advising(advice(format)),
    }
}

/// The formats of other solvers and tools, by how their lines begin.
fn foreign_format(text: &str) -> Option<&'static str> {
    const SIGNS: &[(&str, &[&str])] = &[
        ("DIMACS", &["p cnf ", "p wcnf ", "p edge ", "p col ", "p sp ", "p sc ", "p hs ", "p ds "]),
        ("an LP file", &["subject to", "such that", "s.t.", "minimize", "maximize", "minimise", "maximise"]),
        ("an MPS file", &["endata", "rows\n"]),
        ("a pseudo-Boolean OPB file", &["* #variable="]),
        ("a Matrix Market file", &["%%matrixmarket"]),
        ("MiniZinc or FlatZinc", &["solve satisfy", "constraint ", "var bool:"]),
        ("SMT-LIB", &["(set-logic", "(declare-", "(assert "]),
        ("XML", &["<?xml", "<instance", "<!doctype", "<html", "<svg"]),
        ("a JSON object", &["{\"", "{\n", "{ \"", "[{"]),
    ];
    let begins =
        |line: &str, sign: &str| line.get(..sign.len()).is_some_and(|start| start.eq_ignore_ascii_case(sign));
    let sign = |line: &str| SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| begins(line, sign)));
    // Such a word further down is more likely the name of an item.
    let is_comment = |line: &&str| {
        line.trim().is_empty()
            || line.starts_with(['\\', '%', ';'])
            || line.starts_with("c ")
            || *line == "c\n"
    };
    let lines = text.split_inclusive('\n').map(|line| line.trim_start_matches([' ', '\t']));
    lines
        .clone()
        .take(1)
        .chain(lines.filter(|line| !is_comment(line)).take(4))
        .find_map(sign)
        .map(|(name, _)| *name)
}

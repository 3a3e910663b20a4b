//! The formats that a text could be in, by the signs that each one shows.

use super::kind::{Format, names};
use super::sudoku::Likeness;
use super::{matrix, miniexact, options, puzzle, sudoku};
use crate::error::{Error, Remedy};

/// The formats to try, the likeliest first. An extension rules out all others but a sudoku, which has none of its own.
pub(crate) fn candidates(text: &str, extension: Option<Format>) -> Vec<Format> {
    let likeness = sudoku::likeness(text);
    let sudoku = (likeness != Likeness::None).then_some(Format::Sudoku);
    if extension.is_some() {
        return sudoku.into_iter().chain(extension).collect();
    }
    let is_numbers =
        text.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace() || byte == b'-');
    let (is_options, is_miniexact) = (options::is_plausible(text), miniexact::is_plausible(text));
    // Each of these would pass for DLX with strange names, and would get a plausible count.
    let is_not_dlx = likeness == Likeness::Whole
        || miniexact::is_numbered(text)
        || is_drawing(text)
        || text.contains(['[', '{', '(', '<', '"']) && text.trim().lines().nth(1).is_none();
    let signs = [
        (Format::Puzzle, puzzle::has_known_key(text)),
        (Format::Miniexact, is_miniexact),
        (Format::Sudoku, sudoku.is_some()),
        (Format::Options, is_options),
        (Format::Matrix, !is_options && !is_miniexact && matrix::is_plausible(text)),
        (Format::Orlib, is_numbers && text.split_ascii_whitespace().nth(1).is_some()),
        (Format::Dlx, !is_not_dlx),
    ];
    signs.into_iter().filter_map(|(format, is_shown)| is_shown.then_some(format)).collect()
}

pub(super) fn first_line(text: &str) -> &str {
    text.trim_start().lines().next().unwrap_or(&text[..0]).trim_end()
}

fn is_drawing(text: &str) -> bool {
    first_line(text).len() > 1 && first_line(text).chars().all(|c| ".#?01[],█·".contains(c))
}

/// The error for a text that shows the signs of no format.
pub(super) fn not_known(text: &str) -> Error {
    let error = foreign_format(text).unwrap_or_else(|| match is_drawing(text) {
        true => Error::input("this looks like a drawing, which goes in a puzzle file as `board`"),
        false => Error::input(format!("this is in none of the formats that were tried: {}", names())),
    });
    error.on(text, first_line(text)).with_remedy(Remedy::NameFormat)
}

/// The error for a text that failed in the likeliest format, which may have been the wrong one.
pub(super) fn with_doubt(text: &str, format: Format, error: Error) -> Error {
    match foreign_format(text) {
        _ if format == Format::Puzzle || error.remedy().is_some() => error,
        Some(foreign) => foreign,
        None => error
            .advising(format!("It was read as `{format}`, the nearest of {}.", names()))
            .with_remedy(Remedy::NameFormat),
    }
}

/// The refusal of another tool's format, which is known by how one of its first lines begins.
fn foreign_format(text: &str) -> Option<Error> {
    const SIGNS: &[(&str, &[&str])] = &[
        ("DIMACS", &["p cnf ", "p wcnf ", "p edge ", "p col ", "p sp ", "p sc ", "p hs ", "p ds "]),
        ("an LP file", &["subject to", "such that", "s.t.", "minimize", "maximize", "minimise", "maximise"]),
        ("an MPS file", &["endata", "rows\n"]),
        ("a pseudo-Boolean OPB file", &["* #variable="]),
        ("a Matrix Market file", &["%%matrixmarket"]),
        ("MiniZinc or FlatZinc", &["solve satisfy", "constraint ", "var bool:"]),
        ("SMT-LIB", &["(set-logic", "(declare-", "(assert "]),
        ("XML", &["<?xml", "<instance", "<!doctype", "<html", "<svg"]),
        ("a list of JSON objects", &["[{"]),
    ];
    let begins =
        |line: &str, sign: &str| line.get(..sign.len()).is_some_and(|start| start.eq_ignore_ascii_case(sign));
    let sign = |line: &str| SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| begins(line, sign)));
    let is_comment = |line: &&str| {
        line.trim().is_empty()
            || *line == "c\n"
            || ["\\", "%", ";", "c "].iter().any(|mark| line.starts_with(mark))
    };
    let lines = text.split_inclusive('\n').map(|line| line.trim_start_matches([' ', '\t']));
    let (name, _) =
        lines.clone().take(1).chain(lines.filter(|line| !is_comment(line)).take(4)).find_map(sign)?;
    Some(Error::input(format!(
        "this looks like {name}, which polycover does not read; its formats are {}",
        names()
    )))
}

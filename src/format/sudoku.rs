//! Sudokus as people write them: in one line, or as a grid with or without spaces and box lines.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Error, Remedy, Result, quoted};
use crate::sudoku::SIDES;

const BLANKS: &str = ".0_*?·-";
/// Marks that stand between cells. Two commas in a row have a blank between them, and so do two semicolons or tabs.
const SEPARATORS: &str = "|!+[]{}\"',;│┃║";
const DIGITS_FIRST: &str = "123456789ABCDEFGHIJKLMNOP";
const HEXADECIMAL: &str = "123456789ABCDEF0";
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXY";
/// The lines that are looked at first, to tell a sudoku from other texts.
const OPENING_LINES: usize = 8;

/// A sudoku's text with its cells cut out, so that a solution can be printed in the same form.
#[derive(Debug)]
pub(crate) struct Form {
    /// What stands before each cell, and after the last.
    gaps: Vec<String>,
    /// The symbol for each number from 1.
    symbols: Vec<char>,
    /// If cells are written as numbers of up to two digits, the width of each.
    number_width: Option<usize>,
}

/// A sudoku that has been read.
#[derive(Debug)]
pub(crate) struct Grid {
    pub side: usize,
    pub clues: Vec<u8>,
    pub form: Arc<Form>,
}

/// Those of one file.
pub(crate) struct Grids {
    pub all: Vec<Grid>,
    /// If there are several, the error for a reader that wants one.
    pub surplus: Option<Error>,
}

impl Form {
    pub fn filled(&self, grid: impl Iterator<Item = u8>) -> String {
        let cell = |number: u8| format!("{:>1$}", self.symbol(number), self.number_width.unwrap_or(1));
        self.gaps[0].clone()
            + &grid.zip(&self.gaps[1..]).map(|(number, gap)| cell(number) + gap).collect::<String>()
    }

    /// A number as it is written.
    pub fn symbol(&self, number: u8) -> String {
        self.number_width.map_or_else(|| self.symbols[usize::from(number) - 1].into(), |_| number.to_string())
    }

    /// The rows joined, with one symbol for each cell.
    pub fn joined(&self, grid: impl Iterator<Item = u8>) -> String {
        grid.map(|number| self.symbols[usize::from(number) - 1]).collect()
    }

    /// 0 for a blank.
    pub fn number(&self, symbol: char) -> Option<u8> {
        let place = self.symbols.iter().position(|own| own.eq_ignore_ascii_case(&symbol));
        let is_blank =
            BLANKS.contains(symbol) || self.symbols.len() < 25 && symbol.eq_ignore_ascii_case(&'x');
        place.map(|place| place as u8 + 1).or(is_blank.then_some(0))
    }
}

/// Whether a line is drawn between boxes, in a grid that is so many cells wide.
fn is_rule(line: &str, widths: [usize; 2]) -> bool {
    let has_stroke = ["--", "==", "- -", "─", "━", "═"].iter().any(|stroke| line.contains(stroke));
    // A row of dashes for blanks has just one for each cell, and no joints.
    let is_blank_row = widths.contains(&line.matches('-').count()) && line.chars().all(|c| "- |".contains(c));
    has_stroke && !is_blank_row && !line.contains(char::is_alphanumeric)
}

/// The lines from the first to the last of the grid. Comments and a title are left out.
fn body(text: &str) -> Vec<&str> {
    if let Some(array) = array(text) {
        return vec![array];
    }
    let is_blank = |line: &str| line.trim().is_empty() && line.matches('\t').count() != 8;
    let is_comment = |line: &str| ["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
    let mut lines = Vec::from_iter(text.lines().filter(|line| !is_blank(line) && !is_comment(line)));
    // Collections put a name, a rating or the solution beside the line.
    for line in &mut lines {
        *line = line
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '.')
            .find(|word| word.len() == 81)
            .unwrap_or(line);
    }
    if let [first, second, ..] = lines[..] {
        let has_word = first
            .split(|c: char| !c.is_alphabetic())
            .any(|word| word.len() > 2 && !word.contains(['x', 'X']));
        let is_capitalised = first.starts_with(char::is_uppercase) && first.contains(char::is_lowercase);
        if is_capitalised || has_word && !second.contains(char::is_alphabetic) {
            lines.remove(0);
        }
    }
    lines
}

/// The list of lists that a text is, in brackets or braces, perhaps inside a call.
fn array(text: &str) -> Option<&str> {
    let span = text.find(['[', '{'])?..text.rfind([']', '}'])? + 1;
    let is_call = text[..span.start].trim().is_empty() || text[..span.start].ends_with("array(");
    text.get(span).filter(|array| {
        is_call && array.get(1..).is_some_and(|rest| rest.trim_start().starts_with(['[', '{']))
    })
}

/// A row's cells, as slices of it: its words, or else its characters.
fn cells<'t>(row: &'t str, by_word: bool) -> Vec<&'t str> {
    let is_gap = |c: char| c.is_whitespace() || SEPARATORS.contains(c);
    let delimiter = [',', ';', '\t']
        .into_iter()
        .find(|&mark| row.matches(mark).count() >= 3 && !row.contains(['[', '{', '|']));
    let fields = delimiter.map_or(vec![row], |mark| row.split(mark).collect());
    let is_whole = SIDES.iter().any(|&side| [side, side * side].contains(&fields.len()));
    // numpy writes a whole float as `5.`, and pandas as `5.0`. Only where cells are set apart is that dot no blank.
    let integer = |word: &'t str| {
        Some(word.trim_end_matches('0').strip_suffix('.')?).filter(|digits| digits.parse::<u8>().is_ok())
    };
    let words = || row.split(is_gap).filter(|word| !word.is_empty());
    let has_floats = is_whole || words().count() > 5 && words().all(|word| integer(word).is_some());
    let mut cells = Vec::new();
    for field in fields {
        let before = cells.len();
        for word in field.split(is_gap).filter(|word| !word.is_empty()) {
            let word = integer(word).filter(|_| has_floats).unwrap_or(word);
            if by_word { cells.push(word) } else { cells.extend(word.split_inclusive(|_| true)) }
        }
        if is_whole && cells.len() == before {
            cells.push(&field[..0]);
        }
    }
    cells
}

/// The numbers of characters and of words in the first row that has a symbol or a dot.
fn widths(lines: &[&str]) -> [usize; 2] {
    let row = lines.iter().find(|line| line.contains(|c: char| c.is_alphanumeric() || c == '.'));
    [false, true].map(|by_word| row.or(lines.first()).map_or(0, |row| cells(row, by_word).len()))
}

fn rows<'t>(lines: &[&'t str], by_word: bool) -> Vec<(&'t str, Vec<&'t str>)> {
    let widths = widths(lines);
    let rows = lines.iter().filter(|line| !is_rule(line, widths)).map(|&line| (line, cells(line, by_word)));
    rows.filter(|(_, cells)| !cells.is_empty()).collect()
}

/// How a text resembles a sudoku.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    None,
    /// Its size is wrong, or is one that must be asked for.
    Near,
    /// It is one 9x9, or several.
    Whole,
}

fn grid_lines(text: &str) -> Vec<&str> {
    let mut lines = body(text);
    lines.retain(|line| !line.starts_with("Grid "));
    lines
}

fn is_cell(cell: &str) -> bool {
    cell.chars().all(|c| c.is_ascii_digit() || BLANKS.contains(c) || c == 'x' || c == 'X')
}

/// Whether a text has several rows, and a letter or the like in one of them.
fn has_rows_of_other_symbols(text: &str) -> bool {
    let rows = rows(&grid_lines(text), false);
    rows.len() > 1 && rows.iter().any(|(_, cells)| !cells.iter().copied().all(is_cell))
}

pub(super) fn likeness(text: &str) -> Likeness {
    // The top of a long file shows what it is.
    let top = &text[..text.floor_char_boundary(1 << 16)];
    let top = if top.len() < text.len() { &top[..top.rfind('\n').unwrap_or(0)] } else { top };
    // Its first lines rule out most other texts, in a small part of the time.
    let opening = top.match_indices('\n').nth(OPENING_LINES).map(|(end, _)| &top[..end]);
    if opening.filter(|_| array(top).is_none()).is_some_and(has_rows_of_other_symbols) {
        return Likeness::None;
    }
    let lines = grid_lines(top);
    let rows = rows(&lines, false);
    let all = || rows.iter().flat_map(|(_, cells)| cells).copied();
    let is_large =
        rows.len() == 1 && [256, 625].contains(&all().count()) && top.split_whitespace().count() == 1;
    // A grid that has more ones than other digits is a matrix, perhaps with a slip in it.
    let count = |test: fn(char) -> bool| all().filter(|cell| cell.starts_with(test)).count();
    let has_clues =
        count(|c| c == '.') > 0 || count(|c| matches!(c, '2'..='9')) >= count(|c| c == '1').max(1);
    if !has_clues || !all().all(is_cell) && !is_large {
        return Likeness::None;
    }
    let is_even = |&(line, _): &(&str, Vec<&str>)| {
        cells(line, true).iter().all(|word| [0, 1, 3, 9, 81].contains(&word.chars().count()))
    };
    let all_have = |count: usize| rows.iter().all(|row| row.1.len() == count && is_even(row));
    let is_unspaced = lines.iter().all(|line| line.split_whitespace().count() == 1);
    if all_have(81) || all_have(9) && rows.len().is_multiple_of(9) {
        Likeness::Whole
    } else if (7..=11).contains(&rows.len())
        && (63..=99).contains(&all().count())
        && rows.iter().all(|row| row.1.len() > 6)
        || rows.len() > 1 && side(&rows).is_some()
        || is_unspaced && rows[0].1.len() >= 16 && all().any(|cell| cell != ".")
    {
        Likeness::Near
    } else {
        Likeness::None
    }
}

/// The side of a grid with these rows, or of one in a line.
fn side(rows: &[(&str, Vec<&str>)]) -> Option<usize> {
    let fits = |&side: &usize| match rows {
        [(_, line)] => line.len() == side * side,
        _ => rows.len() == side && rows.iter().all(|(_, cells)| cells.len() == side),
    };
    SIDES.into_iter().find(fits)
}

fn wrong_size(text: &str, rows: &[(&str, Vec<&str>)]) -> Error {
    let Some((first, _)) = rows.first() else { return Error::input("there is no sudoku here") };
    let wanted = match rows {
        [(_, line)] => {
            return Error::input(format!("this line has {} cells, and a sudoku has 81", line.len()))
                .on(text, first);
        }
        _ => SIDES
            .into_iter()
            .min_by_key(|side| rows.iter().filter(|row| row.1.len() != *side).count())
            .unwrap_or(9),
    };
    match rows.iter().find(|(_, cells)| cells.len() != wanted) {
        Some((line, cells)) => {
            Error::input(format!("this row has {} cells, not {wanted}", cells.len())).on(text, line)
        }
        None => Error::input(format!("the grid has {} rows, not {wanted}", rows.len()))
            .on(text, rows[rows.len() - 1].0),
    }
}

pub(super) fn parse(text: &str) -> Result<Grids> {
    let lines = body(text);
    let parts = parts(&lines);
    let Some(second) = parts.get(1) else {
        return Ok(Grids { all: vec![grid(text, &lines)?], surplus: None });
    };
    let several = if second.len() == 1 { "a sudoku on each of several lines" } else { "several sudokus" };
    let surplus = Error::input(format!("this file has {several}; give one at a time"))
        .on(text, second[0])
        .with_remedy(Remedy::LoadAll);
    Ok(Grids {
        all: parts.iter().map(|lines| grid(text, lines)).collect::<Result<_>>()?,
        surplus: Some(surplus),
    })
}

/// The lines of each sudoku: one long line, or as many rows as the first has cells.
fn parts<'t>(lines: &[&'t str]) -> Vec<Vec<&'t str>> {
    let mut rows = Vec::from_iter(lines.iter().copied().filter(|line| !line.starts_with("Grid ")));
    let widths = widths(&rows);
    rows.retain(|line| !is_rule(line, widths));
    let height = match widths {
        [_, side @ (12 | 16 | 25)] | [side, _]
            if SIDES.contains(&side) && rows.len().is_multiple_of(side) =>
        {
            side
        }
        [16, _] if rows.len() < 14 || rows.len() > 18 => 1,
        [cells, _] if SIDES.iter().any(|side| cells == side * side && cells > 25) => 1,
        [cells, words] if cells > 60 && words == 1 => 1,
        _ => usize::MAX,
    };
    rows.chunks(height).map(Vec::from).collect()
}

/// The symbols for the numbers from 1. `0` is a blank, unless another mark is one and the last symbol is absent.
fn symbols(text: &str, cells: &[&str], side: usize) -> Result<&'static str> {
    let has = |test: &dyn Fn(char) -> bool| cells.iter().any(|cell| cell.contains(test));
    let is_lettered = side > 9 && has(&char::is_alphabetic) && !has(&|c| matches!(c, '1'..='9'));
    let usual = if is_lettered { LETTERS } else { DIGITS_FIRST };
    let is_blank = |c: char| c != '0' && BLANKS.contains(c) || side < 25 && "xX".contains(c);
    let has_other_blank = has(&is_blank) || cells.contains(&"");
    let is_last = |cell: &&str| cell.eq_ignore_ascii_case(&usual[side - 1..side]) || cell.parse() == Ok(side);
    let Some(zero) = cells.iter().find(|cell| **cell == "0").filter(|_| has_other_blank) else {
        return Ok(usual);
    };
    if side == 16
        && cells.iter().all(|cell| cell.chars().count() < 2)
        && !has(&|c| !c.is_ascii_hexdigit() && !is_blank(c))
    {
        Ok(HEXADECIMAL)
    } else if side != 16 && cells.iter().any(is_last) {
        Ok(usual)
    } else {
        let cause = "`0` could be a symbol or a blank, since blanks have another mark too; use one mark for all blanks, and number from 1";
        Err(Error::input(cause).on(text, zero))
    }
}

fn grid(text: &str, lines: &[&str]) -> Result<Grid> {
    let [by_word, by_character] = [true, false].map(|by_word| rows(lines, by_word));
    let (rows, side) = match [side(&by_character), side(&by_word)] {
        [Some(side), _] => (by_character, side),
        [None, Some(side @ 12..)] => (by_word, side),
        _ if by_word.len() > 11 && by_word[0].1.len() > 11 => return Err(wrong_size(text, &by_word)),
        _ => return Err(wrong_size(text, &by_character)),
    };
    let cells = Vec::from_iter(rows.into_iter().flat_map(|(_, cells)| cells));
    let has = |test: fn(char) -> bool| cells.iter().any(|cell| cell.contains(test));
    let has_numbers = cells.iter().any(|cell| cell.chars().count() > 1);
    let symbols = symbols(text, &cells, side)?.chars().take(side);
    let is_lower = has(char::is_lowercase);
    let symbols = symbols.map(|symbol| if is_lower { symbol.to_ascii_lowercase() } else { symbol }).collect();

    let span = |part: &str| -> Range<usize> {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        start..start + part.len()
    };
    let starts = [span(lines[0]).start].into_iter().chain(cells.iter().map(|cell| span(cell).end));
    let ends = cells.iter().map(|cell| span(cell).start).chain([span(lines[lines.len() - 1]).end]);
    let mut gaps = Vec::from_iter(starts.zip(ends).map(|(start, end)| text[start..end].to_owned()));
    let is_padded = has_numbers && !text.contains([',', ';', '\t']);
    for (gap, cell) in gaps.iter_mut().zip(&cells) {
        // The space that padded a short number comes back with the next short number.
        if is_padded
            && cell.len() == 1
            && (gap.ends_with("  ")
                || gap.ends_with("\n ")
                || gap == " " && span(cell).start == span(lines[0]).start + 1)
        {
            gap.pop();
        }
    }
    let form = Form { gaps, symbols, number_width: has_numbers.then_some(if is_padded { 2 } else { 1 }) };

    let clue = |cell: &&str| {
        let number = match cell.parse::<char>() {
            Ok(symbol) => form.number(symbol),
            Err(_) if cell.chars().all(|c| BLANKS.contains(c)) => Some(0),
            Err(_) => cell.parse().ok().filter(|&number| usize::from(number) <= side),
        };
        number.ok_or_else(|| {
            let [first, last] = [0, side - 1].map(|place| form.symbols[place]);
            let last = if has_numbers { side.to_string() } else { last.into() };
            Error::input(format!("a cell is {first} to {last}, or `.` for a blank, not {}", quoted(cell)))
                .on(text, cell)
        })
    };
    let clues = cells.iter().map(clue).collect::<Result<_>>()?;
    Ok(Grid { side, clues, form: form.into() })
}

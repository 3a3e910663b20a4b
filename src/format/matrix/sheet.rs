//! From a matrix's text to rows of cells.
//!
//! The `csv` crate reads a copy in which brackets and comments are blanked. That copy has the same length, so a
//! place in it is a place in the user's text.

use std::borrow::Cow;
use std::ops::Range;

use csv::{ReaderBuilder, StringRecord};

use super::cell::{is_data, is_packed};
use crate::error::Error;

/// No text has this control character.
const HIDDEN_SEPARATOR: &str = "\u{1}";

pub(super) struct Sheet<'t> {
    text: &'t str,
    plain: Cow<'t, str>,
    /// Where the rows begin.
    start: usize,
    /// A space stands for any white space.
    separator: u8,
    pub is_nested: bool,
    /// The first row is a comment that names the columns, as numpy writes it.
    pub has_commented_header: bool,
}

#[derive(Clone, Default)]
pub(super) struct Row {
    record: StringRecord,
    /// The fields of `record` that are cells. Between spaces, empty ones are not.
    fields: Vec<usize>,
    /// The cells as far as the last that is not empty.
    pub filled: usize,
    span: Range<usize>,
}

impl Row {
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// Empty past the end.
    pub fn cell(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |&field| self.record[field].trim())
    }

    pub fn cells(&self, columns: Range<usize>) -> impl Iterator<Item = &str> + Clone {
        columns.map(|column| self.cell(column))
    }

    pub fn filled_cells(&self) -> Vec<&str> {
        self.cells(0..self.filled).filter(|cell| !cell.is_empty()).collect()
    }
}

pub(super) struct Rows<'s> {
    sheet: &'s Sheet<'s>,
    reader: csv::Reader<&'s [u8]>,
    start: usize,
    row: Row,
}

impl Rows<'_> {
    /// The next row that has something in it.
    pub fn next(&mut self) -> Option<&Row> {
        let row = &mut self.row;
        loop {
            let start = self.start + self.reader.position().byte() as usize;
            // Reading text from memory, with rows of any length, cannot fail.
            self.reader.read_record(&mut row.record).ok()?.then_some(())?;
            row.span = start..self.start + self.reader.position().byte() as usize;
            if self.sheet.plain[row.span.clone()].trim_start_matches(is_filler).is_empty() {
                continue;
            }
            let is_cell = |(_, field): &(usize, &str)| self.sheet.separator != b' ' || !field.is_empty();
            row.fields.clear();
            row.fields.extend(row.record.iter().enumerate().filter(is_cell).map(|(index, _)| index));
            row.filled =
                (0..row.len()).rfind(|&column| !row.cell(column).is_empty()).map_or(0, |last| last + 1);
            return Some(row);
        }
    }
}

fn is_filler(c: char) -> bool {
    [',', ';', ' ', '\t', '\n'].contains(&c)
}

/// Whether a text is a list of lists, in brackets or braces, as JSON, Python, numpy or C has it.
pub(super) fn is_nested(text: &str) -> bool {
    let text = text.trim_start();
    let call =
        ["array(", "np.array(", "numpy.array(", "matrix("].iter().find_map(|call| text.strip_prefix(call));
    let inside = call.unwrap_or(text).trim_start().strip_prefix(['[', '{']);
    inside.is_some_and(|inside| inside.trim_start().starts_with(['[', '{']))
}

impl<'t> Sheet<'t> {
    pub fn new(text: &'t str) -> Self {
        let is_nested = is_nested(text);
        let plain = if is_nested { without_brackets(text).into() } else { Cow::Borrowed(text) };
        let (separator, ..) = split_last_row(&plain);
        let mut sheet = Self { text, plain, start: 0, separator, is_nested, has_commented_header: false };
        if separator == b' ' && sheet.plain.contains(|c: char| c.is_whitespace() && c != ' ' && c != '\n') {
            let blank =
                |c: char| if c.is_whitespace() && c != '\n' { " ".repeat(c.len_utf8()) } else { c.into() };
            sheet.plain = sheet.plain.chars().map(blank).collect::<String>().into();
        }
        if sheet.plain.contains('"') {
            sheet.plain = with_plain_quotes(&sheet.plain, separator.into()).into();
        }
        sheet.skip_preamble();
        sheet
    }

    /// Passes over Excel's `sep=` line and the comments at the top. The last of those is kept if it has a word for each column.
    fn skip_preamble(&mut self) {
        let has_sep_line = ["sep=,\n", "sep=;\n", "sep=\t\n"].iter().any(|line| self.text.starts_with(line));
        let mut comment = None;
        for line in self.plain.split_inclusive('\n') {
            if line.starts_with("# ") {
                comment = Some(self.start..self.start + line.len());
            } else if !(line.chars().all(is_filler) || self.start == 0 && has_sep_line) {
                break;
            }
            self.start += line.len();
        }
        let Some(comment) = comment else { return };
        let words = self.rows_in(comment.start + 2..comment.end).next().map(|row| row.filled);
        if self.rows().next().is_none_or(|row| Some(row.filled) == words) {
            self.start = comment.start + 2;
            self.has_commented_header = true;
        }
    }

    /// A cell as an item's name.
    pub fn name(&self, row: &Row, column: usize) -> String {
        row.cell(column).replace(HIDDEN_SEPARATOR, &char::from(self.separator).to_string())
    }

    pub fn rows(&self) -> Rows<'_> {
        self.rows_in(self.start..self.plain.len())
    }

    pub fn rows_after(&self, skipped: usize) -> Rows<'_> {
        let mut rows = self.rows();
        for _ in 0..skipped {
            rows.next();
        }
        rows
    }

    /// Whether its cells are parted as a spreadsheet or pandas parts them.
    pub fn is_csv(&self) -> bool {
        self.separator != b' '
    }

    fn rows_in(&self, span: Range<usize>) -> Rows<'_> {
        let text = &self.plain[span.clone()];
        // A quote that is never closed would swallow all later rows.
        let is_open = text.matches('"').count() % 2 == 1
            && text.rfind('"').is_some_and(|at| self.opens_cell(span.start + at));
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.separator).quoting(!is_open);
        Rows {
            sheet: self,
            reader: builder.from_reader(text.as_bytes()),
            start: span.start,
            row: Row::default(),
        }
    }

    fn opens_cell(&self, at: usize) -> bool {
        at <= self.start || [b'\n', self.separator].contains(&self.plain.as_bytes()[at - 1])
    }

    /// An error that points at a row.
    pub fn at_row(&self, row: &Row, error: Error) -> Error {
        error.on(self.text, self.text[row.span.clone()].trim_start())
    }

    /// An error that points at a cell, or at its row if the cell is not written as it reads.
    pub fn at_cell(&self, row: &Row, column: usize, error: Error) -> Error {
        let mut span = row.span.start..row.span.start;
        for cell in row.cells(0..column + 1) {
            let Some(at) = self.text[span.end..row.span.end].find(cell) else {
                return self.at_row(row, error);
            };
            span = span.end + at..span.end + at + cell.len();
        }
        if span.is_empty() { self.at_row(row, error) } else { error.at(self.text, span) }
    }
}

/// The separator, and how many cells of the last row are data with it and how many are not. Names may have any
/// separator in them, so the one that gives that row the most data is taken.
pub(super) fn split_last_row(text: &str) -> (u8, usize, usize) {
    let row = text.lines().rfind(|line| !line.chars().all(is_filler)).unwrap_or_default();
    let split = |mark: char| {
        let cells =
            if mark == ' ' { Vec::from_iter(row.split_whitespace()) } else { row.split(mark).collect() };
        let cells = cells.iter().map(|cell| cell.trim().trim_matches('"').trim());
        let data = cells.clone().filter(|cell| is_data(cell) || is_packed(cell)).count();
        (mark as u8, data, cells.len() - data)
    };
    // Of equals, the last is the greatest.
    let marks = [' ', ',', ';', '\t'].into_iter().filter(|&mark| mark == ' ' || row.contains(mark));
    marks.map(split).max_by_key(|split| split.1).unwrap_or_default()
}

/// A line for each inner list, with spaces between its cells. numpy breaks a long one over several lines.
fn without_brackets(text: &str) -> String {
    // A call, or a statement's semicolon, may stand around the list.
    let is_wrapped = |&end: &usize| text[end..].trim_end().ends_with([')', ';']);
    let end = text.rfind([']', '}']).filter(is_wrapped).unwrap_or(text.len());
    let start = text.find(['[', '{']).unwrap_or(0);
    let mut plain = " ".repeat(start);
    let (mut depth, mut is_quoted) = (0, false);
    for c in text[start..end].chars() {
        is_quoted ^= c == '"';
        plain.push(match c {
            _ if is_quoted => c,
            '[' | '{' | ']' | '}' => {
                let opens = "[{".contains(c);
                depth += if opens { 1 } else { -1 };
                // Brackets that are nested deeper stay, and are refused as cells.
                if depth > 2 {
                    c
                } else if opens {
                    ' '
                } else {
                    '\n'
                }
            }
            '\n' if depth < 2 => c,
            ',' | '\n' | '\t' => ' ',
            _ => c,
        });
    }
    plain
}

/// To `csv`, a quote opens a cell only as its first character. So spaces before a quote move to the end of the last
/// cell, and a separator between quotes in mid-cell, as in `f("x,y")`, is [hidden](HIDDEN_SEPARATOR).
fn with_plain_quotes(text: &str, separator: char) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut is_mid_cell = false;
    for (index, part) in text.split_inclusive('"').enumerate() {
        let inside = part.strip_suffix('"').unwrap_or_default();
        let head = if separator == ' ' { inside } else { inside.trim_end_matches(' ') };
        if index % 2 == 1 && is_mid_cell && !part.contains('\n') {
            plain.push_str(&part.replace(separator, HIDDEN_SEPARATOR));
        } else if index % 2 == 0 && head.ends_with([separator, '\n']) {
            let (before, mark) = head.split_at(head.len() - 1);
            plain.extend([before, &inside[head.len()..], mark, "\""]);
            is_mid_cell = false;
        } else if index == 0 && head.is_empty() && part.ends_with('"') {
            plain.extend(["\"", inside]);
        } else {
            plain.push_str(part);
            is_mid_cell |= index % 2 == 0 && !head.is_empty();
        }
    }
    plain
}

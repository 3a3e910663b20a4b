//! What each column of a matrix holds: an item, the costs, or nothing that is kept.

use super::cell::{bit, is_cost_heading, is_data, number};
use super::sheet::{Row, Sheet};
use crate::error::{Error, Result};

pub(super) enum Column {
    /// The item's name, which is empty if there is no header.
    Item(String),
    Cost,
    /// The options' labels, or an empty margin.
    Passed,
}

/// Words that people write for 1 and 0. A column of nothing else is not labels.
const MARKS: [[&str; 2]; 3] = [["yes", "no"], ["y", "n"], ["l", "o"]];

/// How many cells of a column are of each kind.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Empty ones too, unless their row ends before them.
    present: usize,
    filled: usize,
    words: usize,
    above_one: usize,
}

/// The rows of options, column by column.
struct Body<'s> {
    sheet: &'s Sheet<'s>,
    rows_above: usize,
    rows: usize,
    tallies: Vec<Tally>,
    has_zero: bool,
}

impl<'s> Body<'s> {
    fn new(sheet: &'s Sheet, rows_above: usize) -> Self {
        let mut body = Self { sheet, rows_above, rows: 0, tallies: Vec::new(), has_zero: false };
        let mut rows = sheet.rows_after(rows_above);
        while let Some(row) = rows.next() {
            body.rows += 1;
            body.tallies.resize(body.tallies.len().max(row.len()), Tally::default());
            for (tally, cell) in body.tallies.iter_mut().zip(row.cells(0..row.len())) {
                tally.present += 1;
                tally.filled += usize::from(!cell.is_empty());
                body.has_zero = body.has_zero || bit(cell) == Some(false);
                if !is_data(cell) {
                    tally.words += usize::from(number(cell).is_none());
                    tally.above_one += usize::from(number(cell).is_some_and(|value| value > 1.0));
                }
            }
        }
        body
    }

    fn tally(&self, column: usize) -> Tally {
        self.tallies.get(column).copied().unwrap_or_default()
    }

    fn all(&self, column: usize, mut test: impl FnMut(&str) -> bool) -> bool {
        let mut rows = self.sheet.rows_after(self.rows_above);
        std::iter::from_fn(|| rows.next().map(|row| test(row.cell(column)))).all(|holds| holds)
    }

    /// Two words with spoiled bytes may have differed in those.
    fn all_differ(&self, column: usize) -> bool {
        let mut seen = foldhash::HashSet::default();
        self.all(column, |cell| cell.contains(char::REPLACEMENT_CHARACTER) || seen.insert(cell.to_owned()))
    }

    fn has_only_words(&self, column: usize) -> bool {
        let has_only = |marks: &[&str; 2]| self.all(column, |cell| marks.contains(&&*cell.to_lowercase()));
        self.rows > 0 && self.tally(column).words == self.rows && !MARKS.iter().any(has_only)
    }

    fn has_row_numbers(&self, column: usize) -> bool {
        let Tally { filled, words, above_one, .. } = self.tally(column);
        filled == self.rows && words == 0 && above_one > 0 && self.all_differ(column)
    }

    /// Whether a header lacks a cell for the labels below it, as R writes it and pandas prints it.
    fn is_wider_than(&self, header: &Row) -> bool {
        let mut row = 0..;
        let mut is_index = || header.filled > 1 && self.all(0, |cell| cell.parse().ok() == row.next());
        let has_names =
            header.cell(0) == "0" || header.filled_cells().iter().any(|cell| number(cell).is_none());
        self.tally(header.len()).filled > 0
            && has_names
            && (self.has_only_words(0) || self.has_row_numbers(0) || is_index())
    }
}

pub(super) fn find(sheet: &Sheet, header: Option<&Row>, rows_above: usize) -> Result<Vec<Column>> {
    let body = Body::new(sheet, rows_above);
    let mut names =
        Vec::from_iter(header.iter().filter(|row| body.is_wider_than(row)).map(|_| String::new()));
    names.extend(header.iter().flat_map(|row| (0..row.filled).map(|column| sheet.name(row, column))));
    names.resize(names.len().max(body.tallies.len()), String::new());

    let mut used =
        Vec::from_iter((0..names.len()).filter(|&c| !names[c].is_empty() || body.tally(c).filled > 0));
    if let (None, Some(&first), Some(&last)) = (header, used.first(), used.last()) {
        // Where empty cells stand for 0, an empty column is an item wherever it is. Elsewhere it may be a margin.
        let is_sparse = !body.has_zero && used.iter().any(|&column| body.tally(column).filled < body.rows);
        let is_item =
            |&c: &usize| (first..=last).contains(&c) || is_sparse && body.tally(c).present == body.rows;
        used = (0..names.len()).filter(is_item).collect();
    }
    let is_id = |column: usize| names[column].eq_ignore_ascii_case("id");
    let is_first_labels = |&column: &usize| {
        header.is_some() && (is_id(column) || names[column].is_empty())
            || body.has_only_words(column)
            || (header.is_some() || !sheet.is_nested) && body.has_row_numbers(column)
    };
    let is_later_labels = |&column: &usize| {
        body.has_only_words(column) && body.all_differ(column)
            || is_id(column) && body.has_row_numbers(column)
    };
    let is_open = |&column: &usize| used.len() > 1 && !is_cost_heading(&names[column]);
    let labels = used.iter().copied().take(1).filter(is_open).find(is_first_labels);
    let labels = labels.or_else(|| used.iter().copied().skip(1).filter(is_open).find(is_later_labels));

    let mut columns = Vec::new();
    for &column in &used {
        columns.resize_with(column, || Column::Passed);
        let fault = |cause: String| Err(sheet.at_row(header.unwrap_or(&Row::default()), Error::input(cause)));
        columns.push(match &*names[column] {
            _ if labels == Some(column) => Column::Passed,
            name if is_cost_heading(name) && columns.iter().any(|own| matches!(own, Column::Cost)) => {
                return fault("two columns are headed `cost`".into());
            }
            name if is_cost_heading(name) => Column::Cost,
            "" if header.is_some() => {
                return fault(format!("this row has no name for column {}", column + 1));
            }
            name => Column::Item(name.into()),
        });
    }
    Ok(columns)
}

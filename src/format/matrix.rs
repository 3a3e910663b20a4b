//! 0/1 matrices, as spreadsheets, numpy and pandas write them.

use std::borrow::Cow;

use super::text::decode;
use crate::error::{Error, Result, quoted};
use crate::model::matrix::{Entry, Item};
use crate::model::{Model, ModelBuilder};

impl Model {
    /// Reads a matrix of 0 and 1, or true and false, with an option in each row and an item in each
    /// column. It may have a first row of item names and a first column of option names. A first row
    /// of nothing but 0 and 1 is data, unless `header` is set.
    ///
    /// ```
    /// let model = polycover::Model::from_matrix("a,b\n1,0\n0,1\n1,1\n", false)?;
    /// assert_eq!(polycover::Solver::new(&model).count()?, 2);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn from_matrix(text: impl AsRef<[u8]>, header: bool) -> Result<Self> {
        parse(&decode(text.as_ref())?, header)
    }
}

fn bit(cell: &str) -> Option<bool> {
    match cell {
        "0" => Some(false),
        "1" => Some(true),
        _ if cell.eq_ignore_ascii_case("true") => Some(true),
        _ if cell.eq_ignore_ascii_case("false") => Some(false),
        _ => number(cell).filter(|&value| value == 0.0 || value == 1.0).map(|value| value == 1.0),
    }
}

fn number(cell: &str) -> Option<f64> {
    // Spreadsheets that part cells with semicolons write a decimal comma.
    cell.replace(',', ".").parse().ok().filter(|_| cell.contains(|c: char| c.is_ascii_digit()))
}

/// The lines that have something on them, without the brackets of a printed array or Excel's `sep=` line.
/// Of the comments at the top, the last is kept.
fn rows(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_array = text.trim_start().starts_with("[[");
    let rows = text
        .lines()
        .skip(usize::from(["sep=,\n", "sep=;\n", "sep=\t\n"].iter().any(|line| text.starts_with(line))))
        .map(move |line| if is_array { line.trim_matches(['[', ']', ' ', ',', '\t']) } else { line });
    let rows = rows.filter(|row| !row.trim_matches([',', ';', ' ', '\t']).is_empty());
    let comments = rows.clone().take_while(|row| row.starts_with("# ")).count();
    rows.skip(comments.saturating_sub(1))
}

/// The character between cells; `None` for white space. Names may have any of them, so the last row decides.
fn separator(text: &str) -> Option<char> {
    let last = rows(text).last()?.trim_end();
    let last = last.rsplit_once('"').map_or(last, |(_, tail)| if tail.is_empty() { last } else { tail });
    ['\t', ';', ','].into_iter().find(|&mark| last.contains(mark))
}

/// Splits a row into its cells, which keep their quotes.
fn split<'a>(row: &'a str, separator: Option<char>, cells: &mut Vec<&'a str>) {
    let mut is_quoted = false;
    let parts = row.trim_end().split(|c: char| {
        is_quoted ^= c == '"';
        !is_quoted && separator.map_or(c.is_whitespace(), |mark| c == mark)
    });
    cells.clear();
    cells.extend(parts.map(str::trim).filter(|cell| separator.is_some() || !cell.is_empty()));
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
}

fn unquoted(cell: &str) -> Cow<'_, str> {
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) => inside.replace("\"\"", "\"").into(),
        None => cell.into(),
    }
}

/// Whether every row but the first is, after its first cell, nothing but 0 and 1.
pub(super) fn is_plausible(text: &str) -> bool {
    let (separator, mut cells) = (separator(text), Vec::new());
    let mut is_data = |row| {
        split(row, separator, &mut cells);
        cells[usize::from(cells.len() > 1)..].iter().all(|cell| bit(&unquoted(cell)).is_some())
    };
    rows(text).skip(usize::from(rows(text).nth(1).is_some())).all(&mut is_data)
}

/// Whether the rows' first cells can be their names: not all 0 or 1, unless they count up.
fn are_labels<'a>(rows: impl Iterator<Item = &'a str>, separator: Option<char>) -> bool {
    let (mut cells, mut bits) = (Vec::new(), Vec::new());
    for row in rows {
        split(row, separator, &mut cells);
        let Some(bit) = cells.first().and_then(|cell| bit(&unquoted(cell))) else { return true };
        bits.push(bit);
    }
    matches!(bits[..], [_] | [false, true])
}

pub(super) fn parse(text: &str, header: bool) -> Result<Model> {
    let (separator, mut first, mut cells) = (separator(text), Vec::new(), Vec::new());
    // numpy writes its header as a comment. A comment with another number of words is only a comment.
    let mut width = |row| {
        split(row, separator, &mut cells);
        cells.len()
    };
    let comment = rows(text).next().and_then(|row| row.strip_prefix("# "));
    let is_remark = comment.zip(rows(text).nth(1)).is_some_and(|(comment, row)| width(comment) != width(row));
    let rows = || rows(text).skip(is_remark.into());
    let first_row = rows().next().ok_or_else(|| Error::input("the matrix has no rows"))?;
    let uncommented = first_row.strip_prefix("# ");
    split(uncommented.unwrap_or(first_row), separator, &mut first);
    let is_bit = |cell: &&str| bit(&unquoted(cell)).is_some();
    let is_word = |cell: &&str| !is_bit(cell) && number(&unquoted(cell)).is_none();

    // Option names show by an empty corner, by a header that is one short, or by being words.
    split(rows().nth(1).unwrap_or(first_row), separator, &mut cells);
    let has_corner = first.first().is_some_and(|cell| unquoted(cell).is_empty());
    let lacks_corner = cells.len() == first.len() + 1 && !first.iter().all(is_bit) | header;
    if lacks_corner && !are_labels(rows().skip(1), separator) {
        let cause = format!("this row names {} columns, but the next has {} cells", first.len(), cells.len());
        return Err(Error::input(cause).on(text, first_row));
    }
    let has_labels = has_corner || lacks_corner || cells.len() > 1 && cells.first().is_some_and(is_word);
    let names = &first[usize::from(has_labels && !lacks_corner).min(first.len())..];
    let is_declared = header || has_corner || lacks_corner || uncommented.is_some();
    let has_header = is_declared || !names.iter().all(is_bit);
    // A row that is mostly 0 and 1 is more likely data with a slip in it than names, unless it counts up as pandas does.
    let counts_up = names.iter().enumerate().all(|(column, name)| unquoted(name) == column.to_string());
    if has_header
        && !is_declared
        && !counts_up
        && 2 * names.iter().filter(|name| is_bit(name)).count() > names.len()
    {
        let odd = names.iter().find(|name| !is_bit(name)).unwrap_or(&first_row);
        return Err(not_a_bit(odd).noting("if this row names the items, use `--header`").on(text, odd));
    }

    let mut builder = ModelBuilder::new();
    for (column, &name) in names.iter().enumerate() {
        let own = if has_header { unquoted(name) } else { column.to_string().into() };
        if own.is_empty() {
            return Err(Error::input("this column has no name").on(text, name));
        }
        builder.declare(&own, Item::EXACT).map_err(|error| error.on(text, name))?;
    }
    if names.is_empty() {
        return Err(Error::input("the matrix has no columns").on(text, first_row));
    }
    let mut entries = Vec::new();
    for row in rows().skip(usize::from(has_header)) {
        split(row, separator, &mut cells);
        let bits = &cells[usize::from(has_labels).min(cells.len())..];
        if bits.len() != names.len() {
            let cause = format!(
                "this row fills {} of its cells, but there are {} columns, and each needs a 0 or a 1",
                bits.len(),
                names.len()
            );
            return Err(Error::input(cause).on(text, row));
        }
        entries.clear();
        for (item, cell) in (0..).zip(bits) {
            entries.extend(
                bit(&unquoted(cell))
                    .ok_or_else(|| not_a_bit(cell).on(text, cell))?
                    .then_some(Entry::once(item)),
            );
        }
        builder.push(&entries).map_err(|error| error.on(text, row))?;
    }
    builder.build()
}

fn not_a_bit(cell: &str) -> Error {
    let found = if cell.is_empty() { "empty".into() } else { quoted(cell) };
    Error::input(format!("a cell is 0, 1, true or false, not {found}"))
}

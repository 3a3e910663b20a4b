//! OR-Library set partitioning.

use super::text::decode;
use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::model::matrix::{Entry, Item};
use crate::model::{Model, ModelBuilder};

impl Model {
    /// Reads OR-Library set partitioning: the numbers of rows and of columns, and then for each column
    /// its cost, its length and its rows, from 1. Rows become items named by their numbers.
    pub fn from_orlib(text: impl AsRef<[u8]>) -> Result<Self> {
        parse(&decode(text.as_ref())?)
    }
}

struct Numbers<'a> {
    text: &'a str,
    words: std::str::SplitAsciiWhitespace<'a>,
    last: &'a str,
}

impl Numbers<'_> {
    fn next(&mut self, range: std::ops::RangeInclusive<i64>, what: impl Fn() -> String) -> Result<i64> {
        self.last =
            self.words.next().ok_or_else(|| self.fault(format!("the file ends before {}", what())))?;
        self.last.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.fault(format!(
                "{} must be a whole number from {} to {}, not {}",
                what(),
                range.start(),
                range.end(),
                quoted(self.last)
            ))
        })
    }

    fn fault(&self, cause: String) -> Error {
        Error::input(cause).on(self.text, self.last)
    }
}

pub(super) fn parse(text: &str) -> Result<Model> {
    let mut numbers = Numbers { text, words: text.split_ascii_whitespace(), last: &text[..0] };
    let rows = numbers.next(1..=limits::ITEMS as i64, || "the number of rows".into())?;
    // A short file must not make us set memory aside for rows that it could never mention.
    if rows > text.len() as i64 + 1_000_000 {
        return Err(numbers.fault(format!("the file is too short to cover {rows} rows")));
    }
    let columns = numbers.next(0..=limits::OPTIONS as i64, || "the number of columns".into())?;
    let mut builder = ModelBuilder::new();
    for row in 1..=rows {
        builder.declare(&row.to_string(), Item::EXACT)?;
    }
    let (mut entries, mut last_in) = (Vec::new(), vec![0; rows as usize]);
    for column in 1..=columns {
        let cost = numbers
            .next(-limits::TOTAL_COST..=limits::TOTAL_COST, || format!("the cost of column {column}"))?;
        entries.clear();
        for _ in 0..numbers.next(0..=rows, || format!("the length of column {column}"))? {
            let row = numbers.next(1..=rows, || format!("a row of column {column}"))?;
            if std::mem::replace(&mut last_in[row as usize - 1], column) == column {
                return Err(numbers.fault(format!("row {row} is twice in column {column}")));
            }
            entries.push(Entry::once(row as u32 - 1));
        }
        let option = builder.push(&entries)?;
        builder.set_cost(option, cost)?;
    }
    match numbers.words.next() {
        Some(word) => {
            Err(Error::input(format!("the file goes on after its {columns} columns")).on(text, word))
        }
        None => builder.build(),
    }
}

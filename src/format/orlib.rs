//! OR-Library set partitioning and set covering. Rows are items, named by their numbers from 1, and columns are options.

use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::model::matrix::{Entry, Item};
use crate::model::{Model, ModelBuilder};

struct Numbers<'a> {
    text: &'a str,
    words: std::str::SplitAsciiWhitespace<'a>,
    last: &'a str,
}

impl<'a> Numbers<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, words: text.split_ascii_whitespace(), last: &text[..0] }
    }

    /// The number of rows or of columns. A short file must not make us set memory aside for more than it could mention.
    fn size(&mut self, range: std::ops::RangeInclusive<i64>, what: &str) -> Result<i64> {
        let size = self.next(range, || format!("the number of {what}"))?;
        if size > self.text.len() as i64 + 1_000_000 {
            return Err(self.fault(format!("the file is too short to have {size} {what}")));
        }
        Ok(size)
    }

    fn cost(&mut self, column: i64) -> Result<i64> {
        self.next(-limits::TOTAL_COST..=limits::TOTAL_COST, || format!("the cost of column {column}"))
    }

    fn end(mut self, after: String) -> Result<()> {
        let error = |word| Error::input(format!("the file goes on after its {after}")).on(self.text, word);
        self.words.next().map_or(Ok(()), |word| Err(error(word)))
    }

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

/// The numbers of rows and of columns, and then for each column its cost, its length and its rows.
pub(super) fn partitioning(text: &str) -> Result<Model> {
    let mut numbers = Numbers::new(text);
    let rows = numbers.size(1..=limits::ITEMS as i64, "rows")?;
    let columns = numbers.size(0..=limits::OPTIONS as i64, "columns")?;
    let mut builder = ModelBuilder::new();
    for row in 1..=rows {
        builder.declare(&row.to_string(), Item::EXACT)?;
    }
    let (mut entries, mut last_in) = (Vec::new(), vec![0; rows as usize]);
    for column in 1..=columns {
        let cost = numbers.cost(column)?;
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
    numbers.end(format!("{columns} columns")).and_then(|()| builder.build())
}

/// The numbers of rows and of columns, each column's cost, and then for each row its length and its columns.
pub(super) fn covering(text: &str) -> Result<Model> {
    let mut numbers = Numbers::new(text);
    let rows = numbers.size(1..=limits::ITEMS as i64, "rows")?;
    let columns = numbers.size(0..=limits::OPTIONS as i64, "columns")?;
    let costs: Vec<i64> = (1..=columns).map(|column| numbers.cost(column)).collect::<Result<_>>()?;
    let (mut builder, mut options) = (ModelBuilder::new(), vec![Vec::new(); costs.len()]);
    for row in 1..=rows {
        let length = numbers.next(0..=columns, || format!("the length of row {row}"))?;
        let item = builder.declare(&row.to_string(), Item::Primary { lo: 1, hi: length.max(1) as u32 })?;
        for _ in 0..length {
            let column = numbers.next(1..=columns, || format!("a column of row {row}"))?;
            let entries: &mut Vec<Entry> = &mut options[column as usize - 1];
            if entries.last().is_some_and(|entry| entry.item == item) {
                return Err(numbers.fault(format!("column {column} is twice in row {row}")));
            }
            entries.push(Entry::once(item));
        }
    }
    for (entries, cost) in options.iter().zip(costs) {
        builder.push(entries).and_then(|option| builder.set_cost(option, cost))?;
    }
    numbers.end(format!("{rows} rows")).and_then(|()| builder.build())
}

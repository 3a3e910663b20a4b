//! Rows as JSON Lines or as CSV.

use serde_json::Value;

use crate::cli::failure::Result;
use crate::cli::output::Output;
use crate::cli::spreadsheet;
use crate::escape;

/// Its fields, in their order. All rows of a table have the same.
pub type Row = Vec<(&'static str, Value)>;

pub struct Writer {
    pub output: Output,
    is_json: bool,
    pub written: usize,
    /// The rows whose answer is not known.
    pub unknown: usize,
}

impl Writer {
    pub fn new(output: Output, is_json: bool) -> Self {
        Self { output, is_json, written: 0, unknown: 0 }
    }

    pub fn write(&mut self, row: &Row) -> Result {
        self.unknown += usize::from(row.contains(&("complete", false.into())));
        self.written += 1;
        if self.is_json {
            return self
                .output
                .write(object(row.iter().map(|(name, value)| (*name, json(name, value)))) + "\n");
        }
        let cells = Vec::from_iter(row.iter().flat_map(cells));
        if self.written == 1 {
            self.output.write(spreadsheet::header(cells.iter().map(|cell| &*cell.0)))?;
        }
        self.output.write(spreadsheet::line(cells.iter().map(|cell| cell.1)))
    }
}

/// `pieces` is pairs of a name and a number, which keeps their order.
fn pairs(pieces: &[Value]) -> impl Iterator<Item = (&str, &Value)> {
    pieces.iter().map(|pair| (pair[0].as_str().unwrap_or_default(), &pair[1]))
}

fn object<'a>(fields: impl Iterator<Item = (&'a str, String)>) -> String {
    format!(
        "{{{}}}",
        Vec::from_iter(fields.map(|(name, value)| format!("{}: {value}", escape::json(&name.into()))))
            .join(", ")
    )
}

fn json(name: &str, value: &Value) -> String {
    match value {
        Value::Array(pieces) if name == "pieces" => object(
            pairs(pieces)
                .filter(|pair| *pair.1 != 0 && *pair.1 != "0")
                .map(|(name, copies)| (name, copies.to_string())),
        ),
        Value::Array(labels) => {
            format!("[{}]", Vec::from_iter(labels.iter().map(escape::json)).join(", "))
        }
        _ => escape::json(value),
    }
}

/// A field's columns, each with its heading.
fn cells<'a>((name, value): &'a (&str, Value)) -> Vec<(String, &'a Value)> {
    match value {
        Value::Array(pieces) if *name == "pieces" => {
            pairs(pieces).map(|(name, copies)| (name.into(), copies)).collect()
        }
        Value::Array(labels) => {
            labels.iter().zip(1..).map(|(label, number)| (format!("{name}{number}"), label)).collect()
        }
        _ => vec![((*name).into(), value)],
    }
}

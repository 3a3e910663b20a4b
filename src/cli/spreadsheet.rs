//! CSV that a spreadsheet reads as it is meant.

use serde_json::Value;

use crate::escape::printable;

/// One line. A null is an empty cell, and text that a spreadsheet would take for a formula gets an apostrophe before it.
pub fn line<'a>(cells: impl IntoIterator<Item = &'a Value>) -> Vec<u8> {
    let text = |cell: &Value| match cell {
        Value::Null => String::new(),
        Value::String(text) => {
            let text = printable(text);
            let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
            guard.to_owned() + &text
        }
        other => other.to_string(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(cells.into_iter().map(text));
    writer.into_inner().unwrap_or_default()
}

pub fn header<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
    line(&Vec::from_iter(names.into_iter().map(Value::from)))
}

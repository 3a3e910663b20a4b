//! Faults in JSON.

use crate::error::Error;
use crate::escape::printable;

/// A fault that `serde_json` found in `part`, placed in `text`. Both end at the same place.
pub(super) fn located(text: &str, part: &str, fault: &serde_json::Error) -> Error {
    let message = fault.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let lines: usize = part.split_inclusive('\n').take(fault.line().saturating_sub(1)).map(str::len).sum();
    let at = (text.len() - part.len() + lines + fault.column().saturating_sub(1)).min(text.trim_end().len());
    Error::input(format!("bad JSON: {}", printable(cause))).at(text, at..at + 1)
}

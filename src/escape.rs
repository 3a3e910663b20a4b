//! Users' text, made safe to show.

use std::fmt::Write;

/// Whether a terminal or an editor would obey this character: a control, a line separator, or a change of direction.
pub(crate) fn is_obeyed(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with every character that would be obeyed replaced.
pub(crate) fn printable(text: &str) -> String {
    let shown = |c: char| if c.is_whitespace() { ' ' } else { char::REPLACEMENT_CHARACTER };
    text.chars().map(|c| if is_obeyed(c) { shown(c) } else { c }).collect()
}

/// A value as JSON, with every character that would be obeyed escaped. `serde_json` escapes only those below a space.
pub(crate) fn json(value: &serde_json::Value) -> String {
    let mut json = String::new();
    for c in value.to_string().chars() {
        let _ = if is_obeyed(c) { write!(json, "\\u{:04x}", u32::from(c)) } else { json.write_char(c) };
    }
    json
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_its_value_and_has_nothing_that_is_obeyed() {
        let name = serde_json::Value::from("é\u{1b}\u{7f}\u{9b}\u{202e}\u{2066}\n");
        assert_eq!(json(&name), r#""é\u001b\u007f\u009b\u202e\u2066\n""#);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&json(&name)).unwrap(), name);
        assert_eq!(printable("é\t\u{9b}\u{202e}"), "é \u{fffd}\u{fffd}");
    }
}

//! Mistakes in the syntax of TOML, in plain words. The parser names the rule that failed, and not what to type.

use toml::Spanned;
use toml::de::DeTable;

use crate::error::{Error, Result, quoted};
use crate::escape::printable;

const OPEN_TEXT: &str =
    "a quote is not closed on this line; text of several lines goes between `\"\"\"` and `\"\"\"`";

/// How some of the parser's messages begin, and what each means.
const CAUSES: &[(&str, &str)] = &[
    ("invalid basic string", OPEN_TEXT),
    ("invalid literal string", OPEN_TEXT),
    ("duplicate key", "this key is given twice; each piece begins with a line `[[piece]]` of its own"),
    ("missing comma", "a comma or a `]` is missing before this"),
    ("extra comma", "this comma follows no value"),
    ("unclosed array table", "a heading has two brackets on each side, as in `[[piece]]`"),
    ("unclosed table", "a heading has two brackets on each side, as in `[[piece]]`"),
    ("unclosed array", "a list that begins with `[` must end with `]`"),
    ("unclosed inline table", "a table that begins with `{` must end with `}`"),
    ("unexpected key or value", "a line has one key and its value, and nothing after them but a `#` comment"),
    ("missing escaped value", "between double quotes, a backslash is written twice"),
    ("unquoted keys cannot be empty", "a name is missing here"),
    ("unexpected leading zero", "a number may not begin with 0"),
];

pub(super) fn parse(text: &str) -> Result<Spanned<DeTable<'_>>> {
    DeTable::parse(text).map_err(|fault| explained(text, fault.message(), fault.span().unwrap_or(0..0)))
}

fn explained(text: &str, message: &str, span: std::ops::Range<usize>) -> Error {
    let start = text.floor_char_boundary(span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let is = |beginnings: &[&str]| beginnings.iter().any(|own| message.starts_with(own));

    if is(&["invalid multi-line"]) {
        let mark = if message.contains("basic") { "\"\"\"" } else { "'''" };
        let at = text[..start].rfind(mark).unwrap_or(start);
        return Error::input(format!("the text that begins here is never closed by `{mark}`"))
            .at(text, at..at + 3);
    }
    let cause = if let Some((_, cause)) = CAUSES.iter().find(|own| is(&[own.0])) {
        (*cause).into()
    } else if is(&["key with no value", "missing value for key"]) {
        let has_open_quote =
            text[..line_start].lines().last().is_some_and(|line| line.matches('"').count() == 1);
        match line.split_once('=') {
            _ if has_open_quote => "text of several lines goes between `\"\"\"` and `\"\"\"`",
            Some(_) => "a key is one word, such as `row_totals`",
            None => "a line is a key, `=` and a value, as in `board = \"6x10\"`; a comment begins with `#`",
        }
        .into()
    } else if is(&[
        "string values",
        "invalid boolean",
        "invalid fraction",
        "invalid mantissa",
        "invalid float",
    ]) {
        bad_value(line)
    } else {
        format!("this is not valid TOML: {}", printable(message))
    };
    Error::input(cause).at(text, span)
}

/// What is wrong with the value on a line, which is no text, number or truth value.
fn bad_value(line: &str) -> String {
    let (key, value) = line.split_once('=').unwrap_or(("", "["));
    let (key, value) = (key.trim(), value.split(" # ").next().unwrap_or_default().trim());
    if value.is_empty() {
        format!("{} has no value", quoted(key))
    } else if value.starts_with(['“', '”', '„', '‘', '’']) {
        "these quotes are curly; text goes between straight ones, `\"`".into()
    } else if value.starts_with(['[', '{']) {
        "a list has commas between its values, and quotes around any text, as in `[4, \"?\"]`".into()
    } else if ["true", "false", "yes", "no", "on", "off"].contains(&&*value.to_ascii_lowercase()) {
        "write `true` or `false`, in small letters".into()
    } else {
        format!("text goes in quotes, as in {}", quoted(&format!("{key} = \"{value}\"")))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn common_slips_are_named_at_their_lines() {
        for (text, line, cause) in [
            ("board = 6x10", 1, "as in `board = \"6x10\"`"),
            ("count = 0..3 # few", 1, "as in `count = \"0..3\"`"),
            ("shape = ##", 1, "as in `shape = \"##\"`"),
            ("board = ...", 1, "as in `board = \"...\"`"),
            ("board =\n", 1, "`board` has no value"),
            ("board = “6x10”", 1, "curly"),
            ("gaps = True", 1, "small letters"),
            ("a = [\n?, 1]", 2, "quotes around any text"),
            ("board = \"6x10\n", 1, "not closed"),
            ("board = '6x10\n", 1, "not closed"),
            ("a = 1\nboard = \"\"\"\n...\n", 2, "never closed"),
            ("board = \"..\n..\"\n", 2, "several lines"),
            ("board: '6x10'", 1, "a key, `=` and a value"),
            ("row totals = [1]", 1, "one word"),
            ("a = 1\na = 2", 2, "twice"),
            ("a = [1, 2\nb = 3", 2, "is missing"),
            ("a = [1, 2", 1, "must end with `]`"),
            ("a = [1,, 2]", 1, "follows no value"),
            ("a = {b = 1", 1, "must end with `}`"),
            ("[[piece]\n", 1, "two brackets"),
            ("[piece\n", 1, "two brackets"),
            ("a = 'x',", 1, "one key"),
            ("a = \"\\d\"", 1, "backslash"),
            ("= 3", 1, "name is missing"),
            ("a = 01", 1, "begin with 0"),
        ] {
            let error = super::parse(text).unwrap_err();
            assert!(error.line() == Some(line) && error.to_string().contains(cause), "{error}");
        }
    }
}

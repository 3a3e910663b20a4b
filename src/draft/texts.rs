//! Whole texts on their way into the page and out of it.

use toml_edit::DocumentMut;

use super::document::set;
use super::labels::write_leave;
use super::reading::Reading;
use crate::format::migrate_shapes;
use crate::format::puzzle::VERSION;

/// An example's text without its `name` and its opening comments, which would be untrue after an edit.
pub fn untitled(text: &str) -> String {
    let lines = text.split_inclusive('\n').skip_while(|line| line.starts_with("# "));
    let (mut text, mut is_top) = (String::new(), true);
    for line in lines {
        is_top &= !line.starts_with("[[");
        text += if is_top && line.starts_with("name = ") { "" } else { line };
    }
    text
}

/// The text with the format's version in it, for saving. One that is not TOML is returned as it is.
pub fn versioned(text: &str) -> String {
    match text.parse::<DocumentMut>() {
        Ok(mut toml) if !toml.contains_key("version") => {
            set(&mut toml, "version", VERSION);
            toml.to_string()
        }
        _ => text.into(),
    }
}

/// A text from version 1 of the page's links and storage, which had the labels to leave beside it.
pub fn migrated(text: &str, leave: &[String]) -> String {
    let text = migrate_shapes(text);
    if leave.is_empty() || !Reading::default().is_puzzle(&text) {
        return text;
    }
    // The text need not be TOML, and a key can always come first.
    let mut key = DocumentMut::new();
    write_leave(&mut key, leave);
    key.to_string() + &text
}

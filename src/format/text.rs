//! Bytes to text, the same way for every format.

use std::borrow::Cow;

use crate::error::{Error, Result};

/// UTF-8, or UTF-16 by its byte-order mark, and whether any of it had to be replaced.
#[cfg(not(all(feature = "draft", target_arch = "wasm32")))]
pub(super) fn lossy(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (text, is_damaged)
}

/// The web page has its files decoded by the browser. The tables of `encoding_rs` would add a fifth to its size.
#[cfg(all(feature = "draft", target_arch = "wasm32"))]
pub(super) fn lossy(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let text = String::from_utf8_lossy(bytes);
    let is_damaged = text.contains(char::REPLACEMENT_CHARACTER);
    (text, is_damaged)
}

/// A file's text, with every line ended by `\n`.
pub(super) struct Text<'a> {
    /// Bytes that are not UTF-8 stand here as U+FFFD.
    pub lossy: Cow<'a, str>,
    is_damaged: bool,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let (text, is_damaged) = lossy(bytes);
        let text =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
        match text.bytes().position(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
            Some(at) => Err(Error::input(format!(
                "this has the control character {:#04x}; if it is text, save it as UTF-8",
                text.as_bytes()[at]
            ))
            .at(&text, at..at + 1)),
            None => Ok(Self { lossy: text, is_damaged }),
        }
    }

    /// Fails if some bytes were replaced.
    pub fn exact(&self) -> Result<&str> {
        match self.is_damaged.then(|| self.lossy.find(char::REPLACEMENT_CHARACTER)).flatten() {
            Some(at) => Err(Error::input("this is not UTF-8 or UTF-16 text; save it as UTF-8")
                .at(&self.lossy, at..at + 3)),
            None => Ok(&self.lossy),
        }
    }
}

/// A file's text, with nothing replaced.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = Text::new(bytes)?;
    text.exact()?;
    Ok(text.lossy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_gives_the_same_text() {
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for saved in [
            "a 가\r\nb\r".into(),
            "\u{feff}a 가\nb\n".into(),
            utf16("\u{feff}a 가\r\nb\n", u16::to_le_bytes),
            utf16("\u{feff}a 가\nb\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&saved).unwrap(), "a 가\nb\n");
        }
        let unmarked = decode(&utf16("a\nb\n", u16::to_le_bytes)).unwrap_err();
        assert!(unmarked.to_string().contains("save it as UTF-8"));
    }

    #[test]
    fn what_is_not_text_is_refused_with_its_line() {
        for bytes in [&b"a\nb\xe9\n"[..], b"a\nb\0\n", b"\xff\xfea\0\n\0b", b"\xff\xfea\0\n\0\0\xd8"] {
            assert_eq!(decode(bytes).unwrap_err().line(), Some(2));
        }
    }
}

//! Bytes to text, the same way for every format.

use std::borrow::Cow;

use crate::error::{Error, Result};

/// UTF-8 or UTF-16 without its byte-order mark, and whether any of it had to be replaced.
#[cfg(not(all(feature = "draft", target_arch = "wasm32")))]
pub(super) fn lossy(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    // UTF-16 with no mark has been readable since the first release. A mark overrides this.
    let unmarked = match bytes {
        [1..=127, 0, 1..=127, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => encoding_rs::UTF_16BE,
        _ => encoding_rs::UTF_8,
    };
    let (text, _, is_damaged) = unmarked.decode(bytes);
    (text, is_damaged)
}

/// The web page has its files decoded by the browser. The tables of `encoding_rs` would add a fifth to its size.
#[cfg(all(feature = "draft", target_arch = "wasm32"))]
pub(super) fn lossy(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    (String::from_utf8_lossy(bytes), false)
}

/// Decodes UTF-8 or UTF-16, drops a byte-order mark, and ends every line with `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, is_damaged) = lossy(bytes);
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    if is_damaged {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(Error::input("this is not UTF-8 or UTF-16 text; save it as UTF-8").at(&text, at..at + 3));
    }
    match text.bytes().position(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        Some(at) => {
            let cause =
                format!("this is not text: it has the control character {:#04x}", text.as_bytes()[at]);
            Err(Error::input(cause).at(&text, at..at + 1))
        }
        None => Ok(text),
    }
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
            utf16("a 가\nb\n", u16::to_le_bytes),
        ] {
            assert_eq!(decode(&saved).unwrap(), "a 가\nb\n");
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_its_line() {
        for bytes in [&b"a\nb\xe9\n"[..], b"a\nb\0\n", b"\xff\xfea\0\n\0b", b"\xff\xfea\0\n\0\0\xd8"] {
            assert_eq!(decode(bytes).unwrap_err().line(), Some(2));
        }
    }
}

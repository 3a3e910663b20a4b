//! Bytes to text, the same way for every format.

use std::borrow::Cow;

use crate::error::{Error, Result};

/// Decodes UTF-8 or UTF-16, drops a byte-order mark, and ends every line with `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?.into(),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?.into(),
        [1..=127, 0, 1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes)?.into(),
        [0, 1..=127, 0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes)?.into(),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => Cow::Borrowed(utf8(rest)?),
    };
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    match text.bytes().position(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        Some(at) => {
            let cause =
                format!("this is not text: it has the control character {:#04x}", text.as_bytes()[at]);
            Err(Error::input(cause).at(&text, at..at + 1))
        }
        None => Ok(text),
    }
}

fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|fault| {
        let at = fault.valid_up_to();
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(at + 64)]);
        Error::input("this is not UTF-8 or UTF-16 text; save it as UTF-8").at(&text, at..at + 3)
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (units, odd) = bytes.as_chunks();
    let mut text = String::new();
    let whole = char::decode_utf16(units.iter().copied().map(unit)).try_for_each(|c| c.map(|c| text.push(c)));
    if whole.is_err() || !odd.is_empty() {
        return Err(Error::input("this UTF-16 text is damaged").at(&text, text.len()..text.len()));
    }
    Ok(text)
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

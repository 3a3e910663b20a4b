//! What a process has printed, which may be more than memory holds.

use std::io::Read;

/// About so much of the end is kept.
const KEPT_BYTES: usize = 1 << 15;

#[derive(Default)]
pub struct Printed {
    pub end: Vec<u8>,
    /// The number that was sought stands in it as a whole word.
    pub has_number: bool,
}

impl Printed {
    pub fn read(mut pipe: impl Read, number: Option<String>) -> Self {
        let mut printed = Self::default();
        let chunk = KEPT_BYTES + number.as_ref().map_or(0, String::len);
        // Where the word that the last read may have cut begins.
        let mut open = 0;
        loop {
            let read = pipe.by_ref().take(chunk as u64).read_to_end(&mut printed.end).unwrap_or(0);
            let mut words =
                printed.end[open..].split(|&byte| !byte.is_ascii_alphanumeric() && !b"_.-".contains(&byte));
            let cut = if read > 0 { words.next_back().map_or(0, <[u8]>::len) } else { 0 };
            printed.has_number |=
                number.as_ref().is_some_and(|number| words.any(|word| spells(word, number)));
            if read == 0 {
                return printed;
            }
            printed.end.drain(..printed.end.len().saturating_sub(chunk));
            open = printed.end.len().saturating_sub(cut);
        }
    }
}

/// A full stop may follow the number, and so may a fraction of zeros.
fn spells(word: &[u8], number: &str) -> bool {
    word.strip_prefix(number.as_bytes()).is_some_and(|rest| {
        (number.contains('.') || rest.first().is_none_or(|&first| first == b'.'))
            && rest.iter().all(|byte| b".0".contains(byte))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_counts_only_as_a_whole_word() {
        let has = |text: &str| Printed::read(text.as_bytes(), Some("92".into())).has_number;
        assert!(["92", "count=92, done", "There are 92.", "(92.000)\n"].into_iter().all(has));
        assert!(!["", "920", "192", "-92", "0.92", "92.5", "x92", "92s"].into_iter().any(has));
        for length in KEPT_BYTES - 4..KEPT_BYTES + 4 {
            let [before, after] = [" ".repeat(length), " ".repeat(3 * KEPT_BYTES)];
            assert!(has(&format!("{before}92{after}")) && !has(&format!("{before}921 192{after}")));
        }
    }
}

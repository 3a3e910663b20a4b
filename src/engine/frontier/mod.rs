//! The top-left rule, which `first` follows depth first and `sweep` breadth first.
//!
//! Items are put in an order, and the first one that is still open is always covered next. Then
//! only the items near that *position* are undecided, and they fit in a [`Key`] of a few words.

mod blueprint;
mod key;
mod neighbours;
mod order;
mod plan;

pub(crate) use blueprint::{Blueprint, MOST_BITS};
pub(super) use key::Key;
pub(crate) use order::find_order;
pub(super) use plan::{Plan, SKIP, fit_table};

/// Evaluates `$body` with `$words` as a constant: the words in a blueprint's keys.
macro_rules! with_words {
    ($blueprint:expr, $words:ident => $body:expr) => {
        match $blueprint.words() {
            1 => with_words!(@ $words = 1, $body),
            2 => with_words!(@ $words = 2, $body),
            3 | 4 => with_words!(@ $words = 4, $body),
            _ => with_words!(@ $words = 16, $body),
        }
    };
    (@ $words:ident = $count:literal, $body:expr) => {{
        const $words: usize = $count;
        $body
    }};
}
pub(super) use with_words;

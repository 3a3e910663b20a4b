//! Algorithm X on shrinking bitsets.
//!
//! The state of a node is two sets of options, `live` and `chosen`. Choosing an option clears the
//! rows of its items from `live`; undo is the parent's own copy. As options die, the rows are
//! repacked onto the survivors, and the search goes on in a kernel made for fewer words.

mod bit_matrix;
mod conflicts;
mod gate;
mod kernel;
mod leaf;
mod memo;
mod root;
mod scan;
mod scratch;
mod search;
mod set;
mod settings;
mod shrink;
mod sliced;
mod trials;

pub(crate) use gate::{MOST_STACK_BYTES, stack_bytes};
pub(super) use search::BitsetSearch;

use super::roles::{Engine, NewSearch};

pub(super) struct Bitset;

impl Engine for Bitset {
    fn name(&self) -> &'static str {
        "bitset"
    }

    fn search(&self) -> Option<NewSearch> {
        Some(|setup| Ok(Box::new(BitsetSearch::new(setup, Default::default()))))
    }

    fn branches_and_bounds(&self) -> bool {
        true
    }
}

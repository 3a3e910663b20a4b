//! Whether a problem suits a bit matrix, and the stack that searching it takes.

use super::scan::LANE_BITS;
use super::settings::width;
use crate::model::matrix::{Entry, Item, Matrix};
use crate::model::pairs::Pairs;
use crate::tuning::{self, Tuning};

/// Stack enough for any search.
pub(crate) const MOST_STACK_BYTES: usize = bytes(Tuning::DEFAULT.bitset.most_depth, usize::MAX);

/// A bound on the stack that so many levels take in a kernel of so many words, with a leaf solver under
/// them. A level may also prune and repack. Past 32 words, sets are on the heap.
const fn bytes(levels: usize, words: usize) -> usize {
    let optimised = (64 << 10) + levels * (8192 + 256 * if words < 32 { words } else { 32 });
    if cfg!(debug_assertions) { 8 * optimised } else { optimised }
}

/// A bound on the stack that the kernels take for a matrix, or for any part of it.
pub(crate) fn stack_bytes(matrix: &Matrix, tuning: &Tuning) -> usize {
    // Branch and bound adds a slack option for an item.
    let options = matrix.option_count() + matrix.items.len();
    let depth = matrix.most_chosen() + matrix.items.iter().filter(|item| item.need() == 0).count();
    bytes(depth.min(tuning.bitset.most_depth), width(&tuning.bitset, options))
}

/// Whether choosing an option leaves, on average, fewer others than a set of all has words.
fn collapses(matrix: &Matrix, colours: &Pairs) -> bool {
    let options = matrix.option_count();
    let words = options.div_ceil(64);
    let sizes = matrix.column_sizes();
    let left_by = |&entry: &Entry| match matrix.items[entry.item()] {
        Item::Primary { hi: 2.., .. } => options,
        _ => options - sizes[entry.item()] as usize + colours.uses(entry),
    };
    let left = |option: &[Entry]| option.iter().map(left_by).min().unwrap_or(0) as u64;
    sizes.iter().any(|&size| size as usize + words >= options)
        && matrix.options().map(left).sum::<u64>() < options as u64 * words as u64
}

/// Decides in constant time whether what is left of a problem suits a bit matrix.
pub(super) struct Gate {
    tuning: &'static tuning::Bitset,
    most_options: usize,
    has_weights: bool,
    options: usize,
    needy: usize,
    rows: usize,
    /// The most options in one solution.
    depth: usize,
    /// Entries per option, rounded up.
    length: usize,
}

impl Gate {
    pub fn new(matrix: &Matrix, tuning: &'static Tuning) -> Self {
        let colours = Pairs::of_colours(matrix);
        let least = tuning.bitset.least_collapsing_options;
        let collapses = matrix.option_count() > least && collapses(matrix, &colours);
        Self {
            most_options: if collapses { least } else { tuning.bitset.most_options },
            tuning: &tuning.bitset,
            has_weights: matrix.has_weights(),
            options: matrix.option_count(),
            needy: matrix.items.iter().filter(|item| item.need() > 0).count(),
            rows: matrix.items.len() + colours.len(),
            depth: matrix.most_chosen(),
            length: matrix.entries().len().div_ceil(matrix.option_count().max(1)),
        }
    }

    pub fn admits_all(&self) -> bool {
        self.admits(self.options, self.needy)
    }

    /// `needy` items are below their lower bounds.
    pub fn admits(&self, live: usize, needy: usize) -> bool {
        let [live, needy, length] = [live, needy, self.length].map(|number| number as u64);
        let words = live.div_ceil(64);
        // A node costs a scan of every column here, and a visit to each dying option on cells.
        let on_cells = (8 * length * length).saturating_mul((live * length / needy.max(1)).min(live));
        !self.has_weights
            && live <= self.most_options as u64
            && live.min(self.depth as u64) <= self.tuning.most_depth as u64
            && (self.rows as u64).min(2 * live * length) * words <= self.tuning.most_words as u64
            && needy < 1 << LANE_BITS
            && needy * words <= on_cells.max(self.tuning.cheap_scan_words as u64)
    }
}

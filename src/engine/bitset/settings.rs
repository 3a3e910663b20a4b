//! Which kernels a search runs. None of this changes its answers.

use super::set::NARROW;
use crate::cpu::Processor;
use crate::tuning::{self, Tuning};

#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub tuning: &'static Tuning,
    pub processor: Processor,
    pub memo_bytes: usize,
}

impl Settings {
    pub fn new(tuning: &'static Tuning, cache_bytes: usize) -> Self {
        let processor = tuning.bitset.processor.unwrap_or_else(Processor::chosen);
        Self { tuning, processor, memo_bytes: cache_bytes.min(tuning.bitset.memo_bytes) }
    }
}

/// The words of the narrowest kernel that holds so many options.
#[inline(always)]
pub(super) fn width(tuning: &tuning::Bitset, options: usize) -> usize {
    let words = options.div_ceil(64).max(tuning.least_words);
    match words {
        ..=NARROW => words,
        17..32 => 32,
        _ => words.next_multiple_of(4),
    }
}

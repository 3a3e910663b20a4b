//! What one worker makes of the lists that it is shown.

use std::collections::BTreeMap;

use crate::engine::frontier::key::Key;
use crate::engine::frontier::sweep::blocks::{ListBlock, StateBlock};

/// New lists go into numbered *slots*: one for each layer to come, or for each part.
pub(in crate::engine::frontier::sweep) struct Output<const N: usize> {
    /// Room for the list that is being made. It is at least as long as the one that is shown.
    pub scratch: Vec<u64>,
    /// Room for the shortages of the list that is shown.
    pub shortages: Vec<u32>,
    /// Room for the moves of a page: the index of each, and the position and the key that it leads to.
    pub moves: [(u32, u32, Key<N>); 64],
    pub ticks: u64,
    /// The memory that it has taken.
    pub bytes: usize,
    block_entries: usize,
    open: Vec<ListBlock<N>>,
    sealed: Vec<(usize, ListBlock<N>)>,
    /// By position, the states that have left the lists for whole keys.
    spills: BTreeMap<u32, Vec<u64>>,
}

impl<const N: usize> Output<N> {
    pub fn new(block_entries: usize) -> Self {
        Self {
            scratch: Vec::new(),
            shortages: Vec::new(),
            moves: [Default::default(); 64],
            ticks: 0,
            bytes: 0,
            block_entries,
            open: Vec::new(),
            sealed: Vec::new(),
            spills: BTreeMap::new(),
        }
    }

    /// Adds a list of some entries of the scratch.
    #[inline(always)]
    pub fn push(&mut self, slot: usize, outline: Key<N>, entries: std::ops::Range<usize>) {
        let len = entries.len();
        if slot >= self.open.len() {
            self.open.resize_with(slot + 1, ListBlock::default);
        }
        if self.open[slot].entries.len() + len > self.block_entries {
            self.seal(slot);
            self.open[slot].entries.reserve(self.block_entries.max(len));
        }
        let block = &mut self.open[slot];
        block.heads.push((outline, len as u32));
        block.entries.extend_from_slice(&self.scratch[entries]);
        self.bytes += size_of::<(Key<N>, u32)>() + 8 * len;
    }

    pub fn spill(&mut self, position: u32, key: Key<N>, count: u64) {
        self.spills.entry(position).or_default().extend(key.0.into_iter().chain([count]));
        // The state will take a slot of a table too, and most of a table is empty.
        self.bytes += 4 * 8 * (N + 1);
    }

    #[cold]
    fn seal(&mut self, slot: usize) {
        let mut block = std::mem::take(&mut self.open[slot]);
        if !block.heads.is_empty() {
            block.heads.shrink_to_fit();
            block.entries.shrink_to_fit();
            self.sealed.push((slot, block));
        }
    }

    /// Its lists, each block with its slot and no position yet; and its spills.
    pub fn finish(mut self) -> (Vec<(usize, ListBlock<N>)>, Vec<StateBlock>) {
        (0..self.open.len()).for_each(|slot| self.seal(slot));
        let block = |(position, words)| StateBlock { position, limbs: 1, words };
        (self.sealed, self.spills.into_iter().map(block).collect())
    }
}

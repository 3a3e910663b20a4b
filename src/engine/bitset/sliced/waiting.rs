//! The stack of nodes that wait for a lane.

use super::planes::{LIVE, Planes, SIBLING, WORDS};
use crate::engine::bitset::cpu::Cpu;

/// A row has 64 nodes, in a word for each option.
#[derive(Default)]
pub(super) struct Waiting {
    words: Vec<u64>,
    len: usize,
}

impl Waiting {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// For each option, its words in the row of the next node and in the row after, and that node's bit.
    #[inline(always)]
    fn top(&mut self, options: usize) -> (impl Iterator<Item = (&mut u64, &mut u64)>, u32) {
        let start = self.len / 64 * options;
        self.words.resize(self.words.len().max(start + 2 * options), 0);
        let (low, high) = self.words[start..][..2 * options].split_at_mut(options);
        (low.iter_mut().zip(high), self.len as u32 % 64)
    }

    /// Takes the siblings of some lanes of one word.
    #[inline(always)]
    pub fn push(&mut self, cpu: impl Cpu, planes: &Planes, options: usize, word: usize, lanes: u64) {
        let pext = cpu.extractor().expect("the count needs it");
        let (top, bit) = self.top(options);
        for ((low, high), slice) in top.zip(planes.0[SIBLING..].as_chunks::<WORDS>().0) {
            let nodes = pext(slice[word % WORDS], lanes);
            (*low, *high) = (*low & !(!0 << bit) | nodes << bit, nodes >> 1 >> (63 - bit));
        }
        self.len += lanes.count_ones() as usize;
    }

    /// Fills as many as it can of some empty lanes of one word, and returns those.
    #[inline(always)]
    pub fn pop(
        &mut self,
        cpu: impl Cpu,
        planes: &mut Planes,
        options: usize,
        word: usize,
        empty: u64,
    ) -> u64 {
        let pdep = cpu.depositor().expect("the count needs it");
        let count = self.len.min(empty.count_ones() as usize);
        if count == 0 {
            return 0;
        }
        self.len -= count;
        let lanes = pdep(!0 >> (64 - count), empty);
        let (top, bit) = self.top(options);
        for ((low, high), slice) in top.zip(planes.0[LIVE..].as_chunks_mut::<WORDS>().0) {
            slice[word % WORDS] |= pdep(*low >> bit | *high << 1 << (63 - bit), lanes);
        }
        lanes
    }
}

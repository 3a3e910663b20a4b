//! The stack of nodes that wait for a lane.

use super::planes::{LIVE, Planes, SIBLING, WORDS};
use crate::cpu::{Butterfly, Cpu, Vector};

/// A row has 64 nodes, in a word for each option.
#[derive(Default)]
pub(super) struct Waiting {
    words: Vec<u64>,
    len: usize,
}

/// The words of four options in a row. The last four may reach past the options, to slices that no pass reads.
type Four = [u64; 4];

impl Waiting {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// The row of the next node and the row after, and that node's bit.
    #[inline(always)]
    fn top(&mut self, options: usize) -> (&mut [Four], &mut [Four], u32) {
        let width = options.next_multiple_of(4);
        let start = self.len / 64 * width;
        self.words.resize(self.words.len().max(start + 2 * width), 0);
        let (low, high) = self.words[start..][..2 * width].split_at_mut(width);
        (low.as_chunks_mut().0, high.as_chunks_mut().0, self.len as u32 % 64)
    }

    /// Takes the siblings of some lanes of one word.
    #[inline(always)]
    pub fn push<C: Cpu>(
        &mut self,
        cpu: C,
        planes: &Planes<C::Vector>,
        options: usize,
        word: usize,
        lanes: u64,
    ) {
        let (low, high, bit) = self.top(options);
        let (stages, above) = (Butterfly::new(lanes), C::Vector::splat(!0 << bit));
        let slices = &planes.0[SIBLING..].as_chunks::<{ 4 * WORDS }>().0[..low.len()];
        let word = word % WORDS;
        for at in 0..low.len().min(high.len()) {
            let slices = &slices[at];
            let four =
                [slices[word], slices[WORDS + word], slices[2 * WORDS + word], slices[3 * WORDS + word]];
            let nodes = match cpu.extractor() {
                Some(pext) => C::Vector::load(&[
                    pext(four[0], lanes),
                    pext(four[1], lanes),
                    pext(four[2], lanes),
                    pext(four[3], lanes),
                ]),
                None => stages.extract(C::Vector::load(&four)),
            };
            C::Vector::load(&low[at]).minus(above).or(nodes.shift_up(bit)).store(&mut low[at]);
            nodes.shift_down(1).shift_down(63 - bit).store(&mut high[at]);
        }
        self.len += lanes.count_ones() as usize;
    }

    /// Fills as many as it can of some empty lanes of one word, and returns those.
    #[inline(always)]
    pub fn pop<C: Cpu>(
        &mut self,
        cpu: C,
        planes: &mut Planes<C::Vector>,
        options: usize,
        word: usize,
        empty: u64,
    ) -> u64 {
        let count = self.len.min(empty.count_ones() as usize);
        if count == 0 {
            return 0;
        }
        self.len -= count;
        let mut lanes = empty;
        for _ in count..empty.count_ones() as usize {
            lanes &= lanes - 1;
        }
        let (low, high, bit) = self.top(options);
        let stages = Butterfly::new(lanes);
        let slices = &mut planes.0[LIVE..].as_chunks_mut::<{ 4 * WORDS }>().0[..low.len()];
        let word = word % WORDS;
        for at in 0..low.len().min(high.len()) {
            let nodes = C::Vector::load(&low[at])
                .shift_down(bit)
                .or(C::Vector::load(&high[at]).shift_up(1).shift_up(63 - bit));
            let mut four = [0; 4];
            match cpu.depositor() {
                Some(pdep) => {
                    nodes.store(&mut four);
                    four = [
                        pdep(four[0], lanes),
                        pdep(four[1], lanes),
                        pdep(four[2], lanes),
                        pdep(four[3], lanes),
                    ];
                }
                None => stages.deposit(nodes).store(&mut four),
            }
            let slices = &mut slices[at];
            slices[word] |= four[0];
            slices[WORDS + word] |= four[1];
            slices[2 * WORDS + word] |= four[2];
            slices[3 * WORDS + word] |= four[3];
        }
        lanes
    }
}

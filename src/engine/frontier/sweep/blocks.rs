//! States in compact form, outside any hash table. A state may come twice, and then its counts add up.

use crate::engine::frontier::key::Key;

/// States of one layer: for each, a key and then `limbs` words of count.
#[derive(Clone)]
pub(super) struct StateBlock {
    pub position: u32,
    pub limbs: usize,
    pub words: Vec<u64>,
}

impl StateBlock {
    pub fn len<const N: usize>(&self) -> usize {
        self.words.len() / (N + self.limbs)
    }

    /// The count may have fewer limbs than the block.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, key: Key<N>, count: &[u64]) {
        let end = self.words.len() + N + self.limbs;
        self.words.extend(key.0);
        self.words.extend(count.iter().copied());
        self.words.resize(end, 0);
    }

    pub fn states<const N: usize>(&self) -> impl Iterator<Item = (Key<N>, &[u64])> {
        self.words
            .chunks_exact(N + self.limbs)
            .map(|state| (Key(std::array::from_fn(|word| state[word])), &state[N..]))
    }
}

/// [Lists](super::lists) of one layer: an outline and a length for each, and their entries end to end.
#[derive(Clone, Default)]
pub(super) struct ListBlock<const N: usize> {
    pub position: u32,
    pub heads: Vec<(Key<N>, u32)>,
    pub entries: Vec<u64>,
}

impl<const N: usize> ListBlock<N> {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.heads[..]) + size_of_val(&self.entries[..])
    }

    pub fn lists(&self) -> impl Iterator<Item = (Key<N>, &[u64])> {
        let mut rest = &self.entries[..];
        self.heads
            .iter()
            .map(move |&(outline, len)| (outline, rest.split_off(..len as usize).unwrap_or_default()))
    }
}

/// Some of a count's states, of any layers. The solutions under each part add up to the count.
#[derive(Clone, Default)]
pub(super) struct Part<const N: usize> {
    pub states: Vec<StateBlock>,
    pub lists: Vec<ListBlock<N>>,
}

impl<const N: usize> Part<N> {
    pub fn bytes(&self) -> usize {
        let states = self.states.iter().map(|block| size_of_val(block) + size_of_val(&block.words[..]));
        states.chain(self.lists.iter().map(ListBlock::bytes)).sum()
    }

    /// The first position that has a state.
    pub fn position(&self) -> Option<u32> {
        self.states
            .iter()
            .map(|block| block.position)
            .chain(self.lists.iter().map(|block| block.position))
            .min()
    }

    pub fn append(&mut self, other: Self) {
        self.states.extend(other.states);
        self.lists.extend(other.lists);
    }
}

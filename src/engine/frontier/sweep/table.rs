//! A hash table from keys to counts, with both inline and counts of any one width.

use num_bigint::BigUint;

use super::blocks::StateBlock;
use crate::cpu::wide_product;
use crate::engine::frontier::key::Key;

/// Open addressing. A slot is a key and then `limbs` words of count, least first. A state's
/// position is always open, so bit 0 of its key is free to mark the slot as taken.
#[derive(Default)]
pub(super) struct Table<const N: usize> {
    words: Vec<u64>,
    limbs: usize,
    slots: usize,
    len: usize,
    /// States that come in the order of another table's slots would pile up in one with the same salt.
    salt: u64,
}

impl<const N: usize> Table<N> {
    pub fn bytes_for(slots: usize, limbs: usize) -> usize {
        8 * slots * (N + limbs)
    }

    /// A table with the same entries, in at least as many slots and limbs. It reuses `words`.
    pub fn resized(&self, slots: usize, limbs: usize, salt: u64, mut words: Vec<u64>) -> Self {
        words.clear();
        words.resize(slots * (N + limbs), 0);
        let mut table = Self { words, limbs, slots, len: self.len, salt };
        for (key, count) in self.entries(0..self.slots) {
            let slot = table.find(key, limbs);
            let words = &mut table.words[slot * (N + limbs)..];
            words[..N].copy_from_slice(&taken(key));
            words[N..].iter_mut().zip(count).for_each(|(word, limb)| *word = *limb);
        }
        table
    }

    /// A table of a block's states. Of a state that comes twice, the last count stands.
    pub fn of(block: &StateBlock, salt: u64) -> Self {
        let mut table = Self::default().resized(2 * block.len::<N>() + 1, block.limbs, salt, Vec::new());
        for (key, count) in block.states() {
            table.entry(key).iter_mut().zip(count).for_each(|(word, limb)| *word = *limb);
        }
        table
    }

    pub fn into_words(self) -> Vec<u64> {
        self.words
    }

    /// The keys and counts in the slots that `is_wanted` picks, end to end in the table's own memory.
    pub fn into_states(mut self, is_wanted: impl Fn(usize) -> bool) -> Vec<u64> {
        let stride = N + self.limbs;
        let mut end = 0;
        for slot in 0..self.slots {
            if self.words[slot * stride] != 0 && is_wanted(slot) {
                self.words.copy_within(slot * stride..(slot + 1) * stride, end);
                self.words[end] ^= 1;
                end += stride;
            }
        }
        self.words.truncate(end);
        self.words.shrink_to_fit();
        self.words
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    pub fn limbs(&self) -> usize {
        self.limbs
    }

    pub fn bytes(&self) -> usize {
        8 * self.words.capacity()
    }

    /// Whether another key would make probing slow.
    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        8 * self.len >= 5 * self.slots
    }

    #[inline(always)]
    pub fn entries(&self, slots: std::ops::Range<usize>) -> Entries<'_, N> {
        let stride = N + self.limbs;
        Entries { rest: &self.words[slots.start * stride..slots.end * stride], stride, block: &[], taken: 0 }
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = (Key<N>, &mut [u64])> {
        self.words
            .chunks_exact_mut(N + self.limbs)
            .filter(|slot| slot[0] != 0)
            .map(|slot| (stored(slot), &mut slot[N..]))
    }

    #[inline(always)]
    fn home(&self, key: Key<N>) -> usize {
        wide_product(key.salted_hash(self.salt), self.slots as u64).1 as usize
    }

    /// Reads the slot where a key belongs, to draw it into the cache.
    #[inline(always)]
    pub fn peek(&self, key: Key<N>) -> u64 {
        self.words.get(self.home(key) * (N + self.limbs)).copied().unwrap_or(0)
    }

    /// The slot that has the key, or else the free one where it would go.
    #[inline(always)]
    fn find(&self, key: Key<N>, limbs: usize) -> usize {
        let (mut slot, wanted) = (self.home(key), taken(key));
        loop {
            let found = &self.words[slot * (N + limbs)..][..N];
            let differences = (0..N).fold(0, |any, word| any | found[word] ^ wanted[word]);
            if differences.min(found[0]) == 0 {
                return slot;
            }
            slot = if slot + 1 == self.slots { 0 } else { slot + 1 };
        }
    }

    /// A key's count, which is zero if the key is new. The table must not be crowded.
    #[inline(always)]
    pub fn entry(&mut self, key: Key<N>) -> &mut [u64] {
        self.entry_of_width(key, self.limbs)
    }

    /// As [`Self::entry`], given the table's limbs.
    #[inline(always)]
    pub fn entry_of_width(&mut self, key: Key<N>, limbs: usize) -> &mut [u64] {
        let (slot, stride) = (self.find(key, limbs), N + limbs);
        let (stored, count) = self.words[slot * stride..][..stride].split_at_mut(N);
        self.len += usize::from(stored[0] == 0);
        stored.copy_from_slice(&taken(key));
        count
    }

    /// A key's count; zero if the key is absent.
    #[inline]
    pub fn get(&self, key: Key<N>) -> &[u64] {
        if self.slots == 0 {
            &[]
        } else {
            &self.words[self.find(key, self.limbs) * (N + self.limbs) + N..][..self.limbs]
        }
    }
}

/// The keys and counts in some slots. Half of those are free, so a branch on each would be mispredicted. They are tested
/// a block of 64 at a time instead.
pub(super) struct Entries<'a, const N: usize> {
    rest: &'a [u64],
    stride: usize,
    block: &'a [u64],
    taken: u64,
}

impl<'a, const N: usize> Iterator for Entries<'a, N> {
    type Item = (Key<N>, &'a [u64]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.taken == 0 {
            self.next_block()?;
        }
        let slot = &self.block[self.taken.trailing_zeros() as usize * self.stride..][..self.stride];
        self.taken &= self.taken - 1;
        Some((stored(slot), &slot[N..]))
    }
}

impl<const N: usize> Entries<'_, N> {
    /// Goes on to a block that has an entry.
    fn next_block(&mut self) -> Option<()> {
        let mut taken = 0;
        while taken == 0 && !self.rest.is_empty() {
            (self.block, self.rest) = self.rest.split_at(self.rest.len().min(64 * self.stride));
            let mut end = self.block.len();
            while let Some(start) = end.checked_sub(self.stride) {
                (taken, end) = (2 * taken + (self.block[start] & 1), start);
            }
        }
        self.taken = taken;
        (taken != 0).then_some(())
    }
}

#[inline(always)]
fn taken<const N: usize>(mut key: Key<N>) -> [u64; N] {
    key.0[0] |= 1;
    key.0
}

#[inline(always)]
fn stored<const N: usize>(slot: &[u64]) -> Key<N> {
    let mut key = Key(*slot.first_chunk().expect("a slot begins with its key"));
    key.0[0] ^= 1;
    key
}

/// Adds a count to one of at least its width, and returns the carry out of its own top limb.
#[inline(always)]
pub(super) fn add(sum: &mut [u64], count: &[u64]) -> bool {
    if let ([sum], [count]) = (&mut *sum, count) {
        let carry;
        (*sum, carry) = sum.overflowing_add(*count);
        return carry;
    }
    let mut carry = false;
    for limb in 0..sum.len().min(count.len()) {
        (sum[limb], carry) = sum[limb].carrying_add(count[limb], carry);
    }
    carry
}

/// Adds a count of any width to a sum that has room for it.
#[inline(always)]
pub(super) fn add_within(sum: &mut [u64], count: &[u64]) {
    let mut carry = add(sum, count);
    for limb in sum.iter_mut().skip(count.len()) {
        (*limb, carry) = limb.overflowing_add(carry.into());
    }
}

/// Adds the product of two counts to a sum that has room for it.
#[inline(always)]
pub(super) fn add_product(sum: &mut [u64], first: &[u64], second: &[u64]) {
    if let ([sum], [first, ..], [second, ..]) = (&mut *sum, first, second) {
        return *sum += first * second;
    }
    for (shift, &factor) in second.iter().enumerate().filter(|limb| *limb.1 != 0) {
        let mut carry = 0;
        for (sum, &limb) in sum[shift..].iter_mut().zip(first.iter().chain(std::iter::repeat(&0))) {
            (*sum, carry) = limb.carrying_mul_add(factor, *sum, carry);
        }
    }
}

pub(super) fn to_big(count: &[u64]) -> BigUint {
    BigUint::new(count.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

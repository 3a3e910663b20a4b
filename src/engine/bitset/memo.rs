//! A bounded memo of counts. Without bounds, the open options alone decide what lies under a node,
//! and different choices often leave the same ones.

use crate::tuning;

/// Direct mapped. A slot is a whole set of the root's options and then its count, so a hit is exact.
#[derive(Default)]
pub(super) struct Memo {
    slots: Vec<u64>,
    /// The keys of the nodes that are being searched, one after another.
    keys: Vec<u64>,
    stores: usize,
    /// Misses since the memo was last switched on, less those that its hits make up for.
    misses: i32,
    /// Nodes to let pass before the memo is tried again.
    backoff: u32,
}

impl Memo {
    /// Whether to use the memo for the next node. Where it seldom hits, it is mostly left off.
    pub fn is_on(&mut self, tuning: &tuning::Bitset) -> bool {
        if self.misses > tuning.memo_most_misses {
            self.misses = 0;
            self.backoff = tuning.memo_backoff;
        }
        self.backoff = self.backoff.saturating_sub(1);
        self.backoff == 0
    }

    /// Enters a node with these open options, of a root with so many `words`. Returns its count if
    /// that is known. A call of [`Self::leave`] must follow.
    pub fn enter(&mut self, tuning: &tuning::Bitset, options: &[u32], words: usize) -> Option<u64> {
        let start = self.keys.len();
        self.keys.resize(start + words, 0);
        // Options ascend, so a word is built up in a register.
        let (mut word, mut bits) = (0, 0);
        for &option in options {
            bits = if option as usize / 64 == word { bits } else { 0 } | 1 << (option % 64);
            word = option as usize / 64;
            self.keys[start + word] = bits;
        }
        let key = &self.keys[start..];
        let (stored, count) = self.slots.get(self.place(key)..)?.get(..=words)?.split_at(words);
        let is_hit = stored.iter().zip(key).fold(true, |is_same, (stored, word)| is_same & (stored == word));
        let change = if is_hit { -tuning.memo_misses_per_hit } else { 1 };
        self.misses = (self.misses + change).max(-100 * tuning.memo_most_misses);
        is_hit.then(|| count[0])
    }

    /// Leaves the node last entered, with its count if that was found by a whole search.
    pub fn leave(&mut self, count: Option<u64>, words: usize, most_bytes: usize) {
        let start = self.keys.len() - words;
        if let Some(count) = count {
            // The table grows with its use, so a short search pays for no pages.
            self.stores += 1;
            let (slots, most) = (self.slots.len() / (words + 1), most_bytes / 8 / (words + 1));
            if self.stores > slots && slots < most {
                self.slots = vec![0; (8 * self.stores).min(most) * (words + 1)];
            }
            let place = self.place(&self.keys[start..]);
            if let Some(slot) = self.slots.get_mut(place..=place + words) {
                slot[..words].copy_from_slice(&self.keys[start..]);
                slot[words] = count;
            }
        }
        self.keys.truncate(start);
    }

    fn place(&self, key: &[u64]) -> usize {
        let hash = std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), key);
        ((u128::from(hash) * (self.slots.len() / (key.len() + 1)) as u128) >> 64) as usize * (key.len() + 1)
    }
}

/// A memo of counts for the nodes of narrow bit matrices, whose open options are a word or two. Where a problem has fallen into
/// independent parts, each choice in one part leaves the same rest, so this multiplies their counts.
pub(super) struct NarrowMemo(Box<[NarrowSlot; NARROW_SLOTS]>);

/// Few enough slots to fit in the fastest cache.
const NARROW_SLOTS: usize = 256;

#[derive(Clone, Copy, Default)]
struct NarrowSlot {
    key: NarrowKey,
    count: u64,
}

/// The stamp of a bit matrix, and some of its options.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct NarrowKey([u64; 3]);

impl NarrowKey {
    #[inline(always)]
    pub fn new(stamp: u64, open: &[u64]) -> Self {
        Self([stamp, open[0], open.get(1).copied().unwrap_or(0)])
    }

    #[inline(always)]
    fn slot(self) -> usize {
        let folded = self.0[1].wrapping_add(self.0[2].wrapping_mul(0xd6e8_feb8_6659_fd93));
        (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize % NARROW_SLOTS
    }
}

impl Default for NarrowMemo {
    fn default() -> Self {
        Self(Box::new([NarrowSlot::default(); NARROW_SLOTS]))
    }
}

impl NarrowMemo {
    /// The key must have an option.
    #[inline(always)]
    pub fn get(&self, key: NarrowKey) -> Option<u64> {
        let slot = &self.0[key.slot()];
        (0..3).fold(true, |is_same, word| is_same & (slot.key.0[word] == key.0[word])).then_some(slot.count)
    }

    #[inline(always)]
    pub fn set(&mut self, key: NarrowKey, count: u64) {
        self.0[key.slot()] = NarrowSlot { key, count };
    }
}

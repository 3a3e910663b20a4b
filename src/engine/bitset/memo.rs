//! A bounded memo of counts. Without bounds, the open options alone decide what lies under a node,
//! and different choices often leave the same ones.

/// Direct mapped. A slot is a whole set of the root's options and then its count, so a hit is exact.
#[derive(Default)]
pub(super) struct Memo {
    slots: Vec<u64>,
    /// The keys of the nodes that are being searched, one after another.
    keys: Vec<u64>,
    stores: usize,
    /// Misses since the memo last rested, less what the hits have earned.
    debt: i32,
    /// Nodes to let pass before the memo is tried again.
    rest: u32,
}

/// The misses that a hit pays for, the debt at which the memo rests, and for how many nodes.
const EARNINGS: i32 = 20;
const MOST_DEBT: i32 = 1000;
const REST: u32 = 30_000;

impl Memo {
    /// Whether to use the memo for the next node. Where it seldom hits, it is mostly left alone.
    pub fn is_awake(&mut self) -> bool {
        if self.debt > MOST_DEBT {
            (self.debt, self.rest) = (0, REST);
        }
        self.rest = self.rest.saturating_sub(1);
        self.rest == 0
    }

    /// Enters a node with these open options, of a root with so many `words`. Returns its count if
    /// that is known. A call of [`Self::leave`] must follow.
    pub fn enter(&mut self, options: &[u32], words: usize) -> Option<u64> {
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
        self.debt = (self.debt + if stored == key { -EARNINGS } else { 1 }).max(-100 * MOST_DEBT);
        (stored == key).then(|| count[0])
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

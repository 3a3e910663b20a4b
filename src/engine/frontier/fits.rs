//! Which of up to 64 moves fit a key, by one look-up for each of its bytes.

use super::key::Key;

/// The moves that fit, for each value of a byte.
pub(crate) type FitTable = [u64; 256];

/// The fit tables of all pages. The first allows every move.
pub(super) struct Tables {
    tables: Vec<FitTable>,
    most: usize,
}

/// The test for one page of moves.
#[derive(Clone, Copy)]
pub(super) struct Fits<const N: usize> {
    all: u64,
    /// A table for each byte of a key. Half a word takes four look-ups if any of them matters, since the end of a loop over
    /// just those would be mispredicted.
    words: Option<[[[u16; 4]; 2]; N]>,
}

impl Tables {
    pub fn new(most: usize) -> Self {
        Self { tables: vec![[!0; _]], most: most.min(u16::MAX.into()) }
    }

    /// The test for moves that these bits bar. It has no tables if it is quick without, or there is no room for them.
    pub fn add<const N: usize>(&mut self, barred: &[Key<N>]) -> Fits<N> {
        let any = barred.iter().copied().fold(Key::ZERO, Key::or);
        let bytes = (0..8 * N).filter(|&byte| any.byte(byte) != 0).count();
        let has_tables =
            self.tables.len() + bytes <= self.most && bytes < N * barred.len() && barred.len() > 4;
        let mut table = |byte: usize| {
            if any.byte(byte) == 0 {
                return 0;
            }
            self.tables.push(fit_table(barred.iter().map(|key| key.byte(byte) as u8)));
            self.tables.len() as u16 - 1
        };
        let word = |word: usize| [0, 4].map(|half| std::array::from_fn(|byte| table(8 * word + half + byte)));
        Fits { all: !0 >> (64 - barred.len()), words: has_tables.then(|| std::array::from_fn(word)) }
    }
}

impl<const N: usize> Fits<N> {
    /// The moves that fit, as bits; `None` if they must be tested one by one.
    #[inline(always)]
    pub fn look_up(&self, Tables { tables, .. }: &Tables, key: Key<N>) -> Option<u64> {
        let (words, mut fits) = (self.words.as_ref()?, self.all);
        for (&[low, high], &word) in words.iter().zip(&key.0) {
            if low != [0; 4] {
                fits &= look_up_half(tables, low, word as u32);
            }
            if high != [0; 4] {
                fits &= look_up_half(tables, high, (word >> 32) as u32);
            }
        }
        Some(fits)
    }

    /// The look-ups that matter.
    pub fn look_ups(&self) -> Option<usize> {
        Some(self.words?.into_iter().flatten().flatten().filter(|&table| table != 0).count())
    }
}

#[inline(always)]
fn look_up_half(tables: &[FitTable], [a, b, c, d]: [u16; 4], half: u32) -> u64 {
    tables[a as usize][half as usize % 256]
        & tables[b as usize][(half >> 8) as usize % 256]
        & tables[c as usize][(half >> 16) as usize % 256]
        & tables[d as usize][(half >> 24) as usize]
}

/// For each value of a byte of a key, the moves that it allows, given the bits that bar each move.
pub(crate) fn fit_table(barred: impl Iterator<Item = u8>) -> FitTable {
    let mut allowed = [!0u64; 8];
    for (index, mut barred) in barred.enumerate() {
        while barred != 0 {
            allowed[barred.trailing_zeros() as usize] ^= 1 << index;
            barred &= barred - 1;
        }
    }
    let mut table = [!0; _];
    for (bit, allowed) in allowed.into_iter().enumerate() {
        let (without, with) = table.split_at_mut(1 << bit);
        without.iter().zip(with).for_each(|(without, with)| *with = without & allowed);
    }
    table
}

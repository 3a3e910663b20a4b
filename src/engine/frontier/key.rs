//! The state of the frontier, in `N` words.

use crate::cpu::wide_product;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key<const N: usize>(pub [u64; N]);

impl<const N: usize> Default for Key<N> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const N: usize> Key<N> {
    pub const ZERO: Self = Self([0; N]);

    /// The key with `value` at a bit. The value must not cross into another word.
    #[inline(always)]
    pub fn with(bit: u32, value: u64) -> Self {
        Self(std::array::from_fn(|word| if word == bit as usize / 64 { value << (bit % 64) } else { 0 }))
    }

    /// The value in so many bits from this one, which must be in one word.
    #[inline(always)]
    pub fn field(self, bit: u32, width: u32) -> u64 {
        self.0[bit as usize / 64 % N] >> (bit % 64) & ((1 << width) - 1)
    }

    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (0..N).fold(0, |any, word| any | self.0[word] & other.0[word]) != 0
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn byte(self, index: usize) -> usize {
        (self.0[index / 8 % N] >> (index % 8 * 8)) as u8 as usize
    }

    /// Moves the bits of `window` down by less than 64 places, and leaves the others.
    #[inline(always)]
    pub fn slid(self, window: Self, by: u32) -> Self {
        let moving = self.zip(window, |key, window| key & window).0;
        let above = |word: usize| moving.get(word + 1).map_or(0, |above| above << 1 << (63 - by));
        Self(std::array::from_fn(|word| moving[word] >> by | above(word) | self.0[word] & !window.0[word]))
    }

    /// A hash whose high bits are good.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        self.salted_hash(0)
    }

    #[inline(always)]
    pub fn salted_hash(self, salt: u64) -> u64 {
        let mut hash = salt;
        for &word in &self.0 {
            let (low, high) = wide_product(hash ^ word, 0x9e37_79b9_7f4a_7c15);
            hash = (low ^ high).wrapping_mul(0xd6e8_feb8_6659_fd93);
        }
        hash
    }
}

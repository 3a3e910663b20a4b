//! Plain words, which every processor has.
#![cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]

use super::{Cpu, Pair, Vector, native};

#[derive(Clone, Copy)]
pub(super) struct Scalar;

impl Cpu for Scalar {
    type Vector = Pair<Pair<Word>>;

    // A kind of processor that has no vectors has a type for them with no values.
    const IS_COMMON: bool = size_of::<Option<native::Vectors>>() == 0;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Word(u64);

/// Defines each operation by its expression.
macro_rules! operations {
    ($(fn $name:ident $arguments:tt -> $result:ty = $body:expr;)*) => {
        $(#[inline(always)] fn $name $arguments -> $result { $body })*
    };
}

impl Vector for Word {
    const WORDS: usize = 1;

    operations! {
        fn splat(word: u64) -> Self = Self(word);
        fn load(words: &[u64]) -> Self = Self(words[0]);
        fn store(self, words: &mut [u64]) -> () = words[0] = self.0;
        fn and(self, other: Self) -> Self = Self(self.0 & other.0);
        fn or(self, other: Self) -> Self = Self(self.0 | other.0);
        fn xor(self, other: Self) -> Self = Self(self.0 ^ other.0);
        fn minus(self, other: Self) -> Self = Self(self.0 & !other.0);
        fn add(self, other: Self) -> Self = Self(self.0.wrapping_add(other.0));
        fn shift_up(self, bits: u32) -> Self = Self(self.0 << bits);
        fn shift_down(self, bits: u32) -> Self = Self(self.0 >> bits);
        fn zeros(self) -> Self = Self(u64::from(self.0 == 0).wrapping_neg());
        fn low_popcounts(self) -> Self = Self(self.0.count_ones().into());
        fn low_min(self, other: Self) -> Self = Self((self.0 as u32).min(other.0 as u32).into());
        fn or_words(self) -> u64 = self.0;
        fn least_low(self) -> u32 = self.0 as u32;
        fn is_clear(self) -> bool = self.0 == 0;
    }
}

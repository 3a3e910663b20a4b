//! What the kernels need of a vector.

/// Some 64-bit words, side by side. Operations work word by word unless they say otherwise.
pub(crate) trait Vector: Copy {
    const WORDS: usize;

    fn splat(word: u64) -> Self;

    /// From the first [`Self::WORDS`] words.
    fn load(words: &[u64]) -> Self;

    fn store(self, words: &mut [u64]);

    fn and(self, other: Self) -> Self;

    fn or(self, other: Self) -> Self;

    fn xor(self, other: Self) -> Self;

    /// The bits that `other` lacks.
    fn minus(self, other: Self) -> Self;

    /// The sum wraps.
    fn add(self, other: Self) -> Self;

    /// `bits` is below 64.
    fn shift_up(self, bits: u32) -> Self;

    fn shift_down(self, bits: u32) -> Self;

    /// All ones for each word that is zero, and zero for the others.
    fn zeros(self) -> Self;

    /// The number of bits in each word, in its low half. The high half may hold anything.
    fn low_popcounts(self) -> Self;

    /// The lesser of the low halves. The high half may hold anything.
    fn low_min(self, other: Self) -> Self;

    /// The OR of all words.
    fn or_words(self) -> u64;

    /// The least low half of all words.
    fn least_low(self) -> u32;

    /// Whether all words are zero.
    fn is_clear(self) -> bool;

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }

    #[inline(always)]
    fn not(self) -> Self {
        self.xor(Self::splat(!0))
    }

    /// The bits of `other` where `mask` is set, and its own elsewhere.
    #[inline(always)]
    fn blend(self, other: Self, mask: Self) -> Self {
        self.xor(self.xor(other).and(mask))
    }
}

/// Two vectors as one of twice the words.
#[derive(Clone, Copy)]
pub(crate) struct Pair<V>(V, V);

/// Defines operations that are done on each half.
macro_rules! by_halves {
    ($($name:ident($($vector:ident),* $(; $bits:ident)?)),*) => {$(
        #[inline(always)]
        fn $name(self $(, $vector: Self)* $(, $bits: u32)?) -> Self {
            Self(self.0.$name($($vector.0),* $($bits)?), self.1.$name($($vector.1),* $($bits)?))
        }
    )*};
}

impl<V: Vector> Vector for Pair<V> {
    const WORDS: usize = 2 * V::WORDS;

    by_halves!(
        and(other),
        or(other),
        xor(other),
        minus(other),
        add(other),
        low_min(other),
        blend(other, mask)
    );
    by_halves!(shift_up(; bits), shift_down(; bits), zeros(), low_popcounts());

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(V::splat(word), V::splat(word))
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(V::load(words), V::load(&words[V::WORDS..]))
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        self.0.store(words);
        self.1.store(&mut words[V::WORDS..]);
    }

    #[inline(always)]
    fn or_words(self) -> u64 {
        self.0.or(self.1).or_words()
    }

    #[inline(always)]
    fn least_low(self) -> u32 {
        self.0.low_min(self.1).least_low()
    }

    #[inline(always)]
    fn is_clear(self) -> bool {
        self.0.or(self.1).is_clear()
    }
}

/// Implements [`Vector`] for a register of so many words, with a line of intrinsics for each operation.
#[allow(unused_macros, reason = "some processors have no vectors")]
macro_rules! register {
    ($type:ty, $words:literal; $(fn $name:ident $arguments:tt -> $result:ty = $body:expr;)*) => {
        impl $crate::cpu::Vector for $type {
            const WORDS: usize = $words;

            #[inline(always)]
            fn load(words: &[u64]) -> Self {
                // SAFETY: the slice has a register's bytes, and any bits are a valid register.
                unsafe { words[..$words].as_ptr().cast::<Self>().read_unaligned() }
            }

            #[inline(always)]
            fn store(self, words: &mut [u64]) {
                // SAFETY: the slice has a register's bytes, and any bits are valid words.
                unsafe { words[..$words].as_mut_ptr().cast::<Self>().write_unaligned(self) }
            }

            $(
                #[inline(always)]
                #[allow(unused_unsafe)]
                fn $name $arguments -> $result {
                    // SAFETY: no intrinsic here touches memory, and only a `Cpu` that has them names this register.
                    unsafe { $body }
                }
            )*
        }
    };
}
#[allow(unused_imports)]
pub(super) use register;

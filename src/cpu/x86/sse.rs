//! SSE4.2 and `popcnt`.

use std::arch::x86_64::*;

use crate::cpu::vector::register;
use crate::cpu::{Cpu, Pair};

#[derive(Clone, Copy)]
pub(super) struct Sse;

#[target_feature(enable = "sse4.2,popcnt")]
#[inline(never)]
fn with_sse<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Cpu for Sse {
    type Vector = Pair<Xmm>;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` comes from `Vectors`, which proves the features.
        unsafe { with_sse(work) }
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Xmm(pub __m128i);

/// The number of bits in each nibble, as a table of 16 bytes.
pub(super) const ONES: [i64; 2] = [0x0302_0201_0201_0100, 0x0403_0302_0302_0201];

register! {
    Xmm, 2;
    fn splat(word: u64) -> Self = Self(_mm_set1_epi64x(word as i64));
    fn and(self, other: Self) -> Self = Self(_mm_and_si128(self.0, other.0));
    fn or(self, other: Self) -> Self = Self(_mm_or_si128(self.0, other.0));
    fn xor(self, other: Self) -> Self = Self(_mm_xor_si128(self.0, other.0));
    fn minus(self, other: Self) -> Self = Self(_mm_andnot_si128(other.0, self.0));
    fn add(self, other: Self) -> Self = Self(_mm_add_epi64(self.0, other.0));
    fn shift_up(self, bits: u32) -> Self = Self(_mm_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)));
    fn shift_down(self, bits: u32) -> Self = Self(_mm_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)));
    fn zeros(self) -> Self = Self(_mm_cmpeq_epi64(self.0, _mm_setzero_si128()));
    fn low_popcounts(self) -> Self = {
        let (ones, nibble) = (_mm_set_epi64x(ONES[1], ONES[0]), _mm_set1_epi8(0xf));
        let low = _mm_shuffle_epi8(ones, _mm_and_si128(self.0, nibble));
        let high = _mm_shuffle_epi8(ones, _mm_and_si128(_mm_srli_epi16(self.0, 4), nibble));
        Self(_mm_sad_epu8(_mm_add_epi8(low, high), _mm_setzero_si128()))
    };
    fn low_min(self, other: Self) -> Self = Self(_mm_min_epu32(self.0, other.0));
    fn or_words(self) -> u64 = _mm_cvtsi128_si64(self.or(Self(_mm_unpackhi_epi64(self.0, self.0))).0) as u64;
    fn least_low(self) -> u32 = _mm_cvtsi128_si32(self.low_min(Self(_mm_unpackhi_epi64(self.0, self.0))).0) as u32;
    fn is_clear(self) -> bool = _mm_testz_si128(self.0, self.0) != 0;
}

//! AVX2, `popcnt` and BMI2.

use std::arch::x86_64::*;

use super::sse::{ONES, Xmm};
use crate::cpu::Cpu;
use crate::cpu::vector::register;

#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2 {
    pub pext: bool,
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[inline(never)]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Cpu for Avx2 {
    type Vector = Ymm;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` comes from `Vectors`, which proves the features.
        unsafe { with_avx2(work) }
    }

    #[inline(always)]
    fn extractor(self) -> Option<impl Fn(u64, u64) -> u64> {
        self.pext.then_some(
            #[inline(always)]
            // SAFETY: `self` comes from `Vectors`, which proves the features.
            |word, mask| unsafe { _pext_u64(word, mask) },
        )
    }

    #[inline(always)]
    fn depositor(self) -> Option<impl Fn(u64, u64) -> u64> {
        self.pext.then_some(
            #[inline(always)]
            // SAFETY: `self` comes from `Vectors`, which proves the features.
            |word, mask| unsafe { _pdep_u64(word, mask) },
        )
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Ymm(__m256i);

register! {
    Ymm, 4;
    fn splat(word: u64) -> Self = Self(_mm256_set1_epi64x(word as i64));
    fn and(self, other: Self) -> Self = Self(_mm256_and_si256(self.0, other.0));
    fn or(self, other: Self) -> Self = Self(_mm256_or_si256(self.0, other.0));
    fn xor(self, other: Self) -> Self = Self(_mm256_xor_si256(self.0, other.0));
    fn minus(self, other: Self) -> Self = Self(_mm256_andnot_si256(other.0, self.0));
    fn add(self, other: Self) -> Self = Self(_mm256_add_epi64(self.0, other.0));
    fn shift_up(self, bits: u32) -> Self = Self(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)));
    fn shift_down(self, bits: u32) -> Self = Self(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)));
    fn zeros(self) -> Self = Self(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()));
    fn low_popcounts(self) -> Self = {
        let (ones, nibble) = (_mm256_setr_epi64x(ONES[0], ONES[1], ONES[0], ONES[1]), _mm256_set1_epi8(0xf));
        let low = _mm256_shuffle_epi8(ones, _mm256_and_si256(self.0, nibble));
        let high = _mm256_shuffle_epi8(ones, _mm256_and_si256(_mm256_srli_epi16(self.0, 4), nibble));
        Self(_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256()))
    };
    fn low_min(self, other: Self) -> Self = Self(_mm256_min_epu32(self.0, other.0));
    fn or_words(self) -> u64 =
        Xmm(_mm256_castsi256_si128(self.0)).or(Xmm(_mm256_extracti128_si256(self.0, 1))).or_words();
    fn least_low(self) -> u32 =
        Xmm(_mm256_castsi256_si128(self.0)).low_min(Xmm(_mm256_extracti128_si256(self.0, 1))).least_low();
    fn is_clear(self) -> bool = _mm256_testz_si256(self.0, self.0) != 0;
}

//! The kernel's scans with AVX2, `popcnt` and BMI2: four items at a time.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::cpu::{BATCH_WORDS, Cpu, Fewest, LANE_BITS, Lanes, MOST_OPTIONS};
use super::set::Set;

/// Proof that the processor has every feature that this file uses: only `available` makes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2 {
    pext: bool,
}

impl Avx2 {
    /// The variants that this machine can run, the fastest last.
    pub fn available() -> impl Iterator<Item = Self> {
        let supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        let variants = if has_slow_pext() { [true, false] } else { [false, true] };
        variants.into_iter().filter(move |_| supported).map(|pext| Self { pext })
    }
}

/// AMD and Hygon processors before family 19h (Zen 3) run `pext` in microcode.
fn has_slow_pext() -> bool {
    let vendor = __cpuid(0).ebx.to_le_bytes();
    let signature = __cpuid(1).eax;
    matches!(&vendor, b"Auth" | b"Hygo") && (signature >> 8 & 0xf) + (signature >> 20 & 0xff) < 0x19
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[inline(never)]
fn with_features<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline(always)]
fn load(lanes: &Lanes) -> __m256i {
    // SAFETY: both types are 32 bytes of plain integers.
    unsafe { std::mem::transmute::<Lanes, __m256i>(*lanes) }
}

impl Cpu for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves the features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn all_meet<S: Set>(self, groups: &[Lanes], set: &S) -> bool {
        // SAFETY: `self` proves the features, and no intrinsic here touches memory.
        unsafe {
            let zero = _mm256_setzero_si256();
            let mut missed = zero;
            for group in groups.chunks_exact(set.words()) {
                let mut met = zero;
                for (lanes, &word) in group.iter().zip(set.as_ref()) {
                    met =
                        _mm256_or_si256(met, _mm256_and_si256(load(lanes), _mm256_set1_epi64x(word as i64)));
                }
                missed = _mm256_or_si256(missed, _mm256_cmpeq_epi64(met, zero));
            }
            _mm256_movemask_epi8(missed) == 0
        }
    }

    #[inline(always)]
    fn fewest<S: Set>(self, groups: &[Lanes], set: &S) -> Fewest<S> {
        // SAFETY: `self` proves the features, and no intrinsic here touches memory.
        unsafe {
            let (zero, nibble) = (_mm256_setzero_si256(), _mm256_set1_epi8(0xf));
            let ones =
                _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            // A key is (count - 1, lane) in the low half of a word, so an empty column's is huge.
            let first = -1 << LANE_BITS;
            let mut offset = _mm256_setr_epi64x(first, first + 1, first + 2, first + 3);
            let mut least = _mm256_set1_epi64x(-1);
            let mut singles = [zero; BATCH_WORDS];
            for group in groups.chunks_exact(set.words()) {
                let mut count = zero;
                // Sixteen words cannot overflow a byte's count.
                for (group, words) in group.chunks(16).zip(set.as_ref().chunks(16)) {
                    let mut bytes = zero;
                    for (lanes, &word) in group.iter().zip(words) {
                        let met = _mm256_and_si256(load(lanes), _mm256_set1_epi64x(word as i64));
                        let low = _mm256_shuffle_epi8(ones, _mm256_and_si256(met, nibble));
                        let high =
                            _mm256_shuffle_epi8(ones, _mm256_and_si256(_mm256_srli_epi16(met, 4), nibble));
                        bytes = _mm256_add_epi8(bytes, _mm256_add_epi8(low, high));
                    }
                    count = _mm256_add_epi64(count, _mm256_sad_epu8(bytes, zero));
                }
                if S::WORDS.is_none() {
                    count = _mm256_min_epu32(count, _mm256_set1_epi64x(MOST_OPTIONS.into()));
                }
                if set.words() <= BATCH_WORDS {
                    let alone = _mm256_cmpeq_epi64(count, _mm256_set1_epi64x(1));
                    for (singles, lanes) in singles.iter_mut().zip(group) {
                        *singles = _mm256_or_si256(*singles, _mm256_and_si256(load(lanes), alone));
                    }
                }
                let key = _mm256_add_epi32(_mm256_slli_epi32(count, LANE_BITS as i32), offset);
                least = _mm256_min_epu32(least, key);
                offset = _mm256_add_epi32(offset, _mm256_set1_epi64x(4));
            }
            let half = _mm_min_epu32(_mm256_castsi256_si128(least), _mm256_extracti128_si256(least, 1));
            let key = _mm_cvtsi128_si32(_mm_min_epu32(half, _mm_unpackhi_epi64(half, half))) as u32;
            let mut alone = S::empty(set.words());
            if set.words() <= BATCH_WORDS {
                for ((alone, lanes), word) in alone.as_mut().iter_mut().zip(singles).zip(set.as_ref()) {
                    let half =
                        _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
                    *alone =
                        _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64 & word;
                }
            }
            Fewest { lane: key as usize % (1 << LANE_BITS), count: (key >> LANE_BITS) + 1, singles: alone }
        }
    }

    #[inline(always)]
    fn extractor(self) -> Option<impl Fn(u64, u64) -> u64> {
        self.pext.then_some(
            #[inline(always)]
            // SAFETY: `self` proves the features.
            |word, mask| unsafe { _pext_u64(word, mask) },
        )
    }
}

//! The kernel's scans with AVX2, `popcnt` and BMI2: four items at a time.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::cpu::{Cpu, Fewest, LANE_BITS, Lanes, MOST_OPTIONS, unite_words};
use super::set::Set;

/// Proof that the processor has every feature that this file uses: only `detect` makes one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2 {
    pext: bool,
}

impl Avx2 {
    /// `None` if this machine lacks a feature. Unless told, it uses `pext` where that is fast.
    pub fn detect(pext: Option<bool>) -> Option<Self> {
        // Asking the processor is slow in a virtual machine.
        static HAS_FAST_PEXT: crate::sync::Once<bool> = crate::sync::Once::new();
        let is_supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        is_supported.then(|| Self { pext: pext.unwrap_or(*HAS_FAST_PEXT.get_or_init(|| !has_slow_pext())) })
    }

    /// For each column of a group, the OR of its words within `set`.
    #[inline(always)]
    fn folded<S: Set>(self, group: &[Lanes], set: &S) -> __m256i {
        // SAFETY: `self` proves the features, and no intrinsic here touches memory.
        unsafe {
            let mut met = _mm256_setzero_si256();
            for (lanes, &word) in group.iter().zip(set.as_ref()) {
                met = _mm256_or_si256(met, _mm256_and_si256(load(lanes), _mm256_set1_epi64x(word as i64)));
            }
            met
        }
    }

    /// The bits in each lane, by looking its nibbles up.
    #[inline(always)]
    fn popcounts(self, words: __m256i) -> __m256i {
        // SAFETY: `self` proves the features, and no intrinsic here touches memory.
        unsafe {
            let nibble = _mm256_set1_epi8(0xf);
            let ones =
                _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let low = _mm256_shuffle_epi8(ones, _mm256_and_si256(words, nibble));
            let high = _mm256_shuffle_epi8(ones, _mm256_and_si256(_mm256_srli_epi16(words, 4), nibble));
            _mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256())
        }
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
                missed = _mm256_or_si256(missed, _mm256_cmpeq_epi64(self.folded(group, set), zero));
            }
            _mm256_movemask_epi8(missed) == 0
        }
    }

    #[inline(always)]
    fn singles<S: Set>(self, groups: &[Lanes], set: &S) -> Option<S> {
        // SAFETY: `self` proves the features, and no intrinsic here touches memory.
        unsafe {
            let zero = _mm256_setzero_si256();
            let (mut missed, mut singles) = (zero, [zero; 2]);
            for group in groups.chunks_exact(set.words()) {
                let mut met = [zero; 2];
                for ((met, lanes), &word) in met.iter_mut().zip(group).zip(set.as_ref()) {
                    *met = _mm256_and_si256(load(lanes), _mm256_set1_epi64x(word as i64));
                }
                let (any, both) = (_mm256_or_si256(met[0], met[1]), _mm256_and_si256(met[0], met[1]));
                let further = _mm256_and_si256(any, _mm256_add_epi64(any, _mm256_set1_epi64x(-1)));
                let alone = _mm256_cmpeq_epi64(_mm256_or_si256(further, both), zero);
                for (singles, met) in singles.iter_mut().zip(met) {
                    *singles = _mm256_or_si256(*singles, _mm256_and_si256(met, alone));
                }
                missed = _mm256_or_si256(missed, _mm256_cmpeq_epi64(any, zero));
            }
            let mut alone = S::empty(set.words());
            for (alone, lanes) in alone.as_mut().iter_mut().zip(singles) {
                let half = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
                *alone = _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64;
            }
            (_mm256_movemask_epi8(missed) == 0).then_some(alone)
        }
    }

    #[inline(always)]
    fn fewest<S: Set, const FOLD: bool>(self, groups: &[Lanes], set: &S) -> Fewest {
        // SAFETY: `self` proves the features, and no intrinsic here touches memory.
        unsafe {
            let first = -1 << LANE_BITS;
            let mut offset = _mm256_setr_epi64x(first, first + 1, first + 2, first + 3);
            let mut least = _mm256_set1_epi64x(-1);
            for group in groups.chunks_exact(set.words()) {
                let mut count = _mm256_setzero_si256();
                if FOLD {
                    count = self.popcounts(self.folded(group, set));
                } else {
                    for (lanes, &word) in group.iter().zip(set.as_ref()) {
                        let met = _mm256_and_si256(load(lanes), _mm256_set1_epi64x(word as i64));
                        count = _mm256_add_epi64(count, self.popcounts(met));
                    }
                }
                if S::WORDS.is_none() {
                    count = _mm256_min_epu32(count, _mm256_set1_epi64x(MOST_OPTIONS.into()));
                }
                least = _mm256_min_epu32(
                    least,
                    _mm256_add_epi32(_mm256_slli_epi32(count, LANE_BITS as i32), offset),
                );
                offset = _mm256_add_epi32(offset, _mm256_set1_epi64x(4));
            }
            let half = _mm_min_epu32(_mm256_castsi256_si128(least), _mm256_extracti128_si256(least, 1));
            Fewest::from_key(_mm_cvtsi128_si32(_mm_min_epu32(half, _mm_unpackhi_epi64(half, half))) as u32)
        }
    }

    // Left to itself, the compiler shuffles these words in and out of vectors.
    #[inline(always)]
    fn unite<S: Set>(self, set: &mut S, row: &[u64], but: Option<&[u64]>) {
        if S::IS_NARROW {
            return unite_words(set, row, but);
        }
        for (index, words) in set.as_mut().as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let part = |words: &[u64]| load(&Lanes(words.as_chunks::<4>().0[index]));
            // SAFETY: `self` proves the features, and both types are 32 bytes of plain integers.
            *words = unsafe {
                let added = match but {
                    Some(but) => _mm256_andnot_si256(part(but), part(row)),
                    None => part(row),
                };
                std::mem::transmute::<__m256i, [u64; 4]>(_mm256_or_si256(load(&Lanes(*words)), added))
            };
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

    #[inline(always)]
    fn depositor(self) -> Option<impl Fn(u64, u64) -> u64> {
        self.pext.then_some(
            #[inline(always)]
            // SAFETY: `self` proves the features.
            |word, mask| unsafe { _pdep_u64(word, mask) },
        )
    }
}

//! x86-64, with AVX2 or with SSE4.2. The kernels are compiled as part of the module that enables their features, so two
//! modules build side by side.
#![allow(unsafe_code)]

mod avx2;
mod sse;

use std::arch::x86_64::__cpuid;

use super::Work;
use avx2::Avx2;
use sse::Sse;

/// Proof that the processor has the features: only [`Self::all`] makes one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vectors(Option<Avx2>);

impl Vectors {
    pub fn all() -> impl Iterator<Item = Self> {
        let has_sse = is_x86_feature_detected!("sse4.2") && is_x86_feature_detected!("popcnt");
        let has_avx2 = has_sse
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt");
        let levels = [
            (has_avx2 && !has_slow_pext(), Some(Avx2 { pext: true })),
            (has_avx2, Some(Avx2 { pext: false })),
            (has_sse, None),
        ];
        levels.into_iter().filter(|level| level.0).map(|level| Self(level.1))
    }

    pub fn bits(self) -> u32 {
        if self.0.is_some() { 256 } else { 128 }
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Some(Avx2 { pext: true }) => "AVX2",
            Some(Avx2 { pext: false }) => "AVX2 without pext",
            None => "SSE4.2 (128 bits)",
        }
    }

    #[inline(always)]
    pub fn run<W: Work>(self, work: W) -> W::Output {
        match self.0 {
            Some(avx2) => work.run(avx2),
            None => work.run(Sse),
        }
    }
}

/// AMD and Hygon processors before family 19h (Zen 3) run `pext` in microcode.
fn has_slow_pext() -> bool {
    let is_amd = matches!(&__cpuid(0).ebx.to_le_bytes(), b"Auth" | b"Hygo");
    let family = |signature: u32| (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    is_amd && family(__cpuid(1).eax) < 0x19
}

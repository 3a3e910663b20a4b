//! The choice among the instructions that this machine has.

use super::instructions::Work;
use super::native::Vectors;
use crate::sync::Once;

/// The environment variable that limits the choice.
const VARIABLE: &str = "POLYCOVER_CPU";

/// A [`Cpu`](super::Cpu) that this machine can run. None of them changes an answer, or the ticks that it takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Processor(Option<Vectors>);

impl Processor {
    /// All that this machine can run, the fastest first.
    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        Vectors::all().map(Some).chain([None]).map(Self)
    }

    /// The fastest that `POLYCOVER_CPU` allows; an error if that has an unknown value.
    pub fn requested() -> Result<Self, String> {
        let most_bits = match &*std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy() {
            "" => u32::MAX,
            "128" => 128,
            "scalar" => 0,
            other => return Err(format!("{VARIABLE} must be `128`, `scalar` or empty, not {other:?}")),
        };
        Ok(Self::with_at_most(most_bits))
    }

    /// The one that searches use. Asking the processor is slow in a virtual machine, so it is asked once.
    pub fn chosen() -> Self {
        static CHOSEN: Once<Processor> = Once::new();
        *CHOSEN.get_or_init(|| Self::requested().unwrap_or_else(|_| Self::with_at_most(u32::MAX)))
    }

    fn with_at_most(bits: u32) -> Self {
        Self(Vectors::all().find(|vectors| vectors.bits() <= bits))
    }

    pub fn name(self) -> &'static str {
        self.0.map_or("scalar", Vectors::name)
    }

    #[inline(always)]
    pub fn run<W: Work>(self, work: W) -> W::Output {
        match self.0 {
            Some(vectors) => vectors.run(work),
            // A page must be small, and no variable can ask it for scalars.
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            None => Vectors.run(work),
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            None => work.run(super::scalar::Scalar),
        }
    }
}

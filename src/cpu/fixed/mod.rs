//! Vectors of 128 bits that the whole program is compiled for, so that there is nothing to detect.
#![allow(unsafe_code)]

#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
#[cfg_attr(target_arch = "wasm32", path = "wasm.rs")]
mod register;

use super::{Cpu, Pair, Work};
use register::{NAME, Register};

#[derive(Clone, Copy, Debug)]
pub(super) struct Vectors;

impl Vectors {
    pub fn all() -> impl Iterator<Item = Self> {
        std::iter::once(Self)
    }

    pub fn bits(self) -> u32 {
        128
    }

    pub fn name(self) -> &'static str {
        NAME
    }

    #[inline(always)]
    pub fn run<W: Work>(self, work: W) -> W::Output {
        work.run(self)
    }
}

impl Cpu for Vectors {
    type Vector = Pair<Register>;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

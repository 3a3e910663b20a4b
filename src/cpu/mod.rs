//! The instructions that differ between processors, and the choice among them at run time.
//!
//! Code that is generic over [`Cpu`] is compiled once for each. The types that implement it are private to this module, so
//! such code is reached only through [`Processor::run`], on a processor that has the instructions.

mod butterfly;
mod instructions;
#[cfg(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
#[path = "fixed/mod.rs"]
mod native;
#[cfg(target_arch = "x86_64")]
#[path = "x86/mod.rs"]
mod native;
#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
#[path = "other.rs"]
mod native;
mod processor;
mod product;
mod scalar;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use butterfly::Butterfly;
pub(crate) use instructions::{Cpu, Work};
pub(crate) use processor::Processor;
pub(crate) use product::wide_product;
pub(crate) use vector::{Pair, Vector};

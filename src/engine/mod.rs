//! The search engines. They know nothing of names, files, geometry, clocks or threads.
//!
//! To add one, write a folder with a type that implements [`Engine`], and add that to [`ENGINES`].
//! A refuter goes in [`REFUTERS`] instead. The tests and the scheduler take it from there.

mod bitset;
pub(crate) mod branch_bound;
mod colours;
mod cost_bound;
mod elimination;
mod frontier;
mod learn;
mod links;
mod local;
mod lp;
mod meter;
mod refute;
mod roles;
mod sparse;
#[cfg(test)]
mod tests;

pub(crate) use bitset::{MOST_STACK_BYTES, stack_bytes};
pub(crate) use elimination::Elimination;
#[cfg(feature = "gpu")]
pub(crate) use frontier::open_gpu;
pub(crate) use frontier::sweep_odds;
pub(crate) use roles::*;
pub use sparse::{Branching, Candidate, Rule};
pub(crate) use sparse::{Probe, ProbeNode, search_by_rule};

/// Every engine. `auto` takes the first that can search and the first that can sweep, and all finders.
pub(crate) const ENGINES: &[&dyn Engine] = &[
    &bitset::Bitset,
    &sparse::Sparse,
    &frontier::FrontierSweep,
    &learn::Learn,
    &frontier::Beam,
    &frontier::First,
    &links::Links,
    &colours::Colours,
    &local::Repair,
    &local::Local,
];

/// Finders that soon settle one kind of problem, with a proof, and give up on the rest. Only `auto` has them.
pub(crate) const REFUTERS: &[&FinderKind] = &[&refute::MATCHING, &refute::CONGRUENCES, &refute::RELAXATION];

#[cfg(not(feature = "gpu"))]
pub(crate) fn open_gpu() -> Result<(String, NewSweep), Unsuited> {
    Err(Unsuited("is not in this build; build polycover with the cargo feature `gpu`, as in `cargo install --features gpu --path .`".into()))
}

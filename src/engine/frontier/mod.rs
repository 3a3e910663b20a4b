//! The top-left rule, which `first` follows depth first, and `sweep` and `beam` breadth first.
//!
//! Items are put in an order, and the first one that is still open is always covered next. Then
//! only the items near that *position* are undecided, and they fit in a *key* of a few words.

mod beam;
mod dead_frontiers;
mod first;
mod fits;
mod key;
mod layout;
mod sweep;
mod transitions;

pub(super) use beam::Beam;
pub(super) use first::First;
pub(super) use fits::{FitTable, fit_table};
pub(super) use sweep::FrontierSweep;
#[cfg(feature = "gpu")]
pub(crate) use sweep::gpu::open_gpu;
pub(crate) use sweep::sweep_odds;

//! The methods that the [scheduler](super::schedule) runs. Each is a small adapter around an engine.
//!
//! To add one, write a module with a type that implements [`Method`](super::schedule::Method) and a function of the type
//! [`Start`], and give that function a row in [the lineup](super::lineup). A new finder needs no adapter: see [`crate::engine`].

pub(super) mod elimination;
pub(super) mod finder;
pub(super) mod optimiser;
pub(super) mod own;
pub(super) mod search;
mod shared;
pub(super) mod sweep;

pub(super) use shared::{Answer, Shared, Start};

//! The command line.

mod commands;
mod families;
mod shared;
mod values;

pub use commands::*;
pub use families::{Bench, By, Table};
pub use shared::{Drawing, Problem, Reading, Resources, Results, Saving, Search, Sliding};
pub use values::{Method, Peer};

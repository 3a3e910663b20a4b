//! Branch and bound for the cheapest solutions.
//!
//! A linear relaxation of each node gives duals. Rounded to integers, they split every solution's
//! cost into a *floor* and a *price* of at least 0 for each option, so options that are too dear drop
//! out. Once few are left, a priced `bitset` search finishes the node; until then, it branches.

mod branching;
mod explorer;
mod finish;
mod improve;
mod node;
mod podium;
mod prices;
mod problem;
mod relaxation;

pub(crate) use explorer::{Explorer, Quest};
pub(crate) use improve::Improver;
pub(crate) use node::{Decision, Node};
pub(crate) use podium::Podium;
pub(crate) use prices::Prices;
pub(crate) use problem::Problem;

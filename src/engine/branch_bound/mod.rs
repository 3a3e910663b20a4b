//! Branch and bound for the cheapest solutions.
//!
//! A linear relaxation of each node gives duals. Rounded to integers, they split every solution's cost
//! into a *dual bound* and a *reduced cost* of at least 0 for each option. An option whose reduced cost is
//! beyond the *gap*, from that bound to the highest cost of interest, drops out. Once few are left, the
//! bitset engine *enumerates* the node; until then, it branches.

mod branching;
mod cut;
mod enumeration;
mod globals;
mod heuristics;
mod incumbents;
mod node;
mod problem;
mod processor;
mod pseudocosts;
mod reduced_costs;
mod relaxation;
mod separation;
mod target;
mod warm_start;

pub(crate) use globals::Globals;
pub(crate) use heuristics::Heuristics;
pub(crate) use incumbents::Incumbents;
pub(crate) use node::{Decision, Node};
pub(crate) use problem::Problem;
pub(crate) use processor::NodeProcessor;
pub(crate) use reduced_costs::ReducedCosts;
pub(crate) use target::Target;

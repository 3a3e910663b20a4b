//! What is worked out about a matrix before it is searched.
//!
//! Checkpoints and job folders name the matrices that [`reduce`] and [`components()`] return by their
//! fingerprints, so the order of the items and options in those is permanent.

mod adjacency;
mod arrangement;
mod components;
mod dominance;
mod elimination_tree;
mod greedy_order;
mod neighbours;
mod order;
mod order_search;
mod prepared;
mod probing;
mod proof;
mod ranks;
mod residual;
mod simplified;
mod slack;
#[cfg(test)]
mod tests;
mod twins;
mod vicinity;

pub(crate) use components::{components, leader, residual_components};
pub(crate) use elimination_tree::EliminationTree;
pub(crate) use neighbours::Graph;
pub(crate) use order::find_order;
pub(crate) use order_search::{better_order, least_reordering_ticks};
pub(crate) use prepared::Prepared;
pub(crate) use proof::{Proof, Shortfall};
pub(crate) use ranks::{beginnings, spread_items};
pub(crate) use residual::{Coverage, Extractor, Residual, reduce};
pub(crate) use simplified::Simplified;
pub(crate) use slack::{slack, with_slack};
pub(crate) use vicinity::nearest_last;

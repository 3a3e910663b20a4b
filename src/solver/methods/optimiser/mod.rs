//! The methods of a search for the cheapest solutions. They share one [`Optimiser`], which holds the best solutions so far
//! and the open nodes of the branch and bound.

mod helpers;
mod open_list;
mod saving;
mod state;
mod steps;
mod tree;

pub(crate) use state::Optimiser;
pub(crate) use steps::start;

//! Linear programs over 0/1 columns, by the dual simplex method in floating point.
//!
//! Nothing here is trusted: callers turn the duals into a bound in integers, and any duals give a
//! true one. So rounding errors can cost time, but never an answer.

mod factor;
mod program;
mod simplex;

pub(super) use program::Program;
pub(super) use simplex::{Basis, Simplex, Status};

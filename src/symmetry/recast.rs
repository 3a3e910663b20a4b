//! A problem as a sweep takes it once symmetry has been used.

use crate::engine::Halves;
use crate::model::matrix::Matrix;

/// A residual problem whose count, times the factor, is that of the one that it was made from.
pub(crate) struct Recast {
    pub matrix: Matrix,
    pub ranks: Vec<u32>,
    pub factor: u32,
    pub halves: Option<Halves>,
}

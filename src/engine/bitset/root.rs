//! The tables that a search starts from.

use std::sync::OnceLock;

use super::bit_matrix::BitMatrix;
use super::conflicts::ConflictRows;
use super::leaf::LeafSolver;
use super::settings::{Settings, width};
use super::sliced::SlicedSolver;
use crate::model::matrix::Matrix;

/// The bit matrix of a problem that a [`Gate`](super::gate::Gate) admits.
pub(super) struct Root {
    pub settings: Settings,
    pub conflicts: ConflictRows,
    pub packed: BitMatrix,
    /// The problem, if it suits the top-left solver; and that, once a search has run long enough to want it.
    leaf: Option<(Matrix, OnceLock<Option<LeafSolver>>)>,
    pub sliced: Option<SlicedSolver>,
}

impl Root {
    pub fn new(matrix: &Matrix, settings: Settings) -> Self {
        let conflicts = ConflictRows::new(matrix);
        let words = width(&settings.tuning.bitset, matrix.option_count());
        Self {
            settings,
            packed: BitMatrix::new(matrix, &conflicts, words),
            conflicts,
            leaf: None,
            sliced: None,
        }
    }

    /// A root for many jobs, which is worth more preparation.
    pub fn lasting(matrix: Matrix, settings: Settings) -> Self {
        let root = Self::new(&matrix, settings);
        let sliced = SlicedSolver::new(&root.packed, &root.conflicts);
        Self { sliced, leaf: LeafSolver::suits(&matrix).then(|| (matrix, OnceLock::new())), ..root }
    }

    /// The open options that are too many for the top-left solver, and for the sliced one.
    pub fn ceilings(&self, needs_solutions: bool) -> [usize; 2] {
        let may_slice = self.sliced.is_some() && !needs_solutions;
        [
            if self.leaf.is_some() { usize::MAX } else { 0 },
            if may_slice { SlicedSolver::MOST_OPTIONS + 1 } else { 0 },
        ]
    }

    pub fn leaf_solver(&self) -> Option<&LeafSolver> {
        let (matrix, solver) = self.leaf.as_ref()?;
        solver.get_or_init(|| LeafSolver::new(matrix, self.settings.tuning)).as_ref()
    }
}

//! What a node inherits from its parent. It saves time and nothing else.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::engine::lp::Basis;

/// What the first so many decisions of a node, and reduced costs, have settled.
pub(super) struct Settled {
    pub applied: usize,
    /// The options that may still be chosen, and those of all that must be.
    pub open: FixedBitSet,
    pub fixed: FixedBitSet,
}

#[derive(Clone)]
pub(super) struct WarmStart {
    /// What is settled for every solution that is wanted.
    pub settled: Arc<Settled>,
    /// More that holds only for the solutions up to a cost, which is the target of a round.
    pub narrowed: Option<(i64, Arc<Settled>)>,
    /// Variables are the options, and after them the rows.
    pub basis: Arc<Basis>,
    /// Ticks that have gone into the relaxation without finishing it.
    pub simplex_ticks: u64,
}

impl WarmStart {
    /// With so many options, and nothing settled.
    pub fn new(options: usize, basis: Basis) -> Self {
        let settled = Settled { applied: 0, open: (0..options).collect(), fixed: FixedBitSet::new() };
        Self { settled: Arc::new(settled), narrowed: None, basis: Arc::new(basis), simplex_ticks: 0 }
    }

    pub fn narrowest(&self) -> &Settled {
        self.narrowed.as_ref().map_or(&self.settled, |narrowed| &narrowed.1)
    }

    /// The cost up to which [`Self::narrowest`] holds.
    pub fn reach(&self) -> i64 {
        self.narrowed.as_ref().map_or(i64::MAX, |narrowed| narrowed.0)
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        let Settled { open, fixed, .. } = self.narrowest();
        (open.len() + fixed.len()) / 8 + size_of_val(&self.basis[..])
    }
}

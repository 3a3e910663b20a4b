//! What a thread keeps from one search to the next: spare bit matrices, its memo, and what it has learnt
//! about when pruning, repacking and the leaf solvers pay. Nodes are told apart by their number of open options.

use super::bit_matrix::BitMatrix;
use super::leaf::LeafStack;
use super::memo::{Memo, NarrowMemo};
use super::sliced::SlicedStack;
use crate::tuning;

pub(super) struct Workspace {
    pub spare: Vec<BitMatrix>,
    /// Valid for one root only.
    pub memo: Memo,
    pub narrow_memo: NarrowMemo,
    /// The bit matrices that it has repacked.
    pub repacks: u64,
    /// Ticks of this thread's earlier jobs.
    pub earlier: u64,
    /// For each leaf solver.
    pub trials: [Trials; 2],
    pub stack: LeafStack,
    pub sliced_stack: SlicedStack,
    /// Eight times a running mean of the scans under a node.
    effort: [u32; 128],
    /// A running mean of the share of the open options that pruning drops, for each scan's worth of work.
    pruned: [f32; 128],
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            spare: Vec::new(),
            memo: Memo::default(),
            narrow_memo: NarrowMemo::default(),
            repacks: 0,
            earlier: 0,
            trials: Default::default(),
            sliced_stack: SlicedStack::default(),
            stack: LeafStack::default(),
            effort: [1 << 10; 128],
            pruned: [0.002; 128],
        }
    }
}

/// How a leaf solver has fared against the kernel.
#[derive(Clone, Copy, Default)]
pub(super) struct Trials {
    /// By [coarse](Class::coarse) class.
    pub records: [TrialRecord; 32],
    /// Ticks of the trials that it lost.
    pub lost: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TrialRecord {
    /// Fading sums of the ticks that each way took on the same nodes.
    pub leaf: u64,
    pub kernel: u64,
    pub trials: u32,
    /// Nodes to let pass before the next trial.
    pub backoff: u32,
}

impl TrialRecord {
    #[inline(always)]
    pub fn leaf_wins(&self) -> bool {
        self.leaf < self.kernel
    }
}

/// Four classes to each doubling of the open options.
#[derive(Clone, Copy)]
pub(super) struct Class(usize);

impl Class {
    #[inline(always)]
    pub fn of(size: usize) -> Self {
        let size = size as u32 + 4;
        let log = size.ilog2();
        Self((4 * log + (size >> (log - 2) & 3)) as usize % 128)
    }

    /// A number below 32, with two to each doubling.
    #[inline(always)]
    pub fn coarse(self) -> usize {
        (self.0 / 2).min(31)
    }
}

impl Workspace {
    /// Takes over another's verdicts, with no trial due.
    pub fn imitate(&mut self, other: &Self) {
        self.earlier = other.earlier;
        self.trials = other.trials;
        self.trials
            .iter_mut()
            .flat_map(|trials| &mut trials.records)
            .for_each(|record| record.backoff = u32::MAX);
        self.effort = other.effort;
        self.pruned = other.pruned;
    }

    /// Whether saving so much on each scan below a node would repay a repack.
    #[inline(always)]
    pub fn repacking_pays(
        &self,
        tuning: &tuning::Bitset,
        Class(class): Class,
        saving: usize,
        cost: usize,
    ) -> bool {
        self.effort[class] as usize * saving > tuning.repack_margin * cost
    }

    #[inline(always)]
    pub fn pruning_pays(&mut self, tuning: &tuning::Bitset, Class(class): Class) -> bool {
        // The mean creeps up, so that pruning is tried again now and then.
        self.pruned[class] += 1e-8;
        self.effort[class] as f32 * self.pruned[class] > tuning.pruning_margin
    }

    #[inline(always)]
    pub fn learn_effort(&mut self, Class(class): Class, scans: u64) {
        let effort = &mut self.effort[class];
        *effort = *effort - *effort / 8 + scans.min(1 << 24) as u32;
    }

    pub fn learn_pruning(&mut self, Class(class): Class, share: f32, scans: usize) {
        self.pruned[class] += (share / scans as f32 - self.pruned[class]) / 8.0;
    }
}

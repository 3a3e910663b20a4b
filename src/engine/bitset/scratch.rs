//! What a thread keeps from one search to the next: spare packs, its memo, and what it has learnt
//! about when pruning and repacking pay. Nodes are told apart by their number of open options.

use super::bottom::Descent;
use super::memo::Memo;
use super::pack::Pack;
use super::trials::Trials;

/// How far an expected saving must outweigh the cost of a repack. Measured; it also converts units.
const REPACK_MARGIN: usize = 200;
/// Likewise for pruning.
const PRUNING_MARGIN: f32 = 10.0;

pub(crate) struct Scratch {
    pub(super) spare: Vec<Pack>,
    /// Valid for one root only.
    pub(super) memo: Memo,
    pub(super) trials: Trials,
    pub(super) descent: Descent,
    /// Eight times a running mean of the scans under a node.
    effort: [u32; 128],
    /// A running mean of the share of the open options that pruning drops, for each scan's worth of work.
    pruned: [f32; 128],
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            spare: Vec::new(),
            memo: Memo::default(),
            trials: Trials::default(),
            descent: Descent::default(),
            effort: [1 << 10; 128],
            pruned: [0.002; 128],
        }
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

impl Scratch {
    pub fn learn_from(&mut self, other: &Self) {
        (self.trials, self.effort, self.pruned) = (other.trials.settled(), other.effort, other.pruned);
    }

    /// Whether saving so much on each scan below a node would repay a repack.
    #[inline(always)]
    pub(super) fn repacking_pays(&self, Class(class): Class, saving: usize, cost: usize) -> bool {
        self.effort[class] as usize * saving > REPACK_MARGIN * cost
    }

    #[inline(always)]
    pub(super) fn pruning_pays(&mut self, Class(class): Class) -> bool {
        // The mean creeps up, so that pruning is tried again now and then.
        self.pruned[class] += 1e-8;
        self.effort[class] as f32 * self.pruned[class] > PRUNING_MARGIN
    }

    #[inline(always)]
    pub(super) fn learn_effort(&mut self, Class(class): Class, scans: u64) {
        let effort = &mut self.effort[class];
        *effort = *effort - *effort / 8 + scans.min(1 << 24) as u32;
    }

    pub(super) fn learn_pruning(&mut self, Class(class): Class, share: f32, scans: usize) {
        self.pruned[class] += (share / scans as f32 - self.pruned[class]) / 8.0;
    }
}

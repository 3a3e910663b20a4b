//! Where the [bottom](super::bottom) takes over. That differs from model to model by orders of
//! magnitude, so now and then a node is searched both ways, and nodes of its size follow the winner.

use std::ops::ControlFlow::Continue;

use super::bottom::Bottom;
use super::cpu::Cpu;
use super::kernel::{Flow, Kernel, Node, options};
use super::pack::Pack;
use super::scratch::Class;
use super::set::Set;

/// The ticks that starting the bottom takes, besides those for its options.
const START_COST: u64 = 400;
/// The bottom cannot hand its work back, so it gives up after this many nodes.
const MOST_NODES: u64 = 300_000;
/// Ticks of search before the tables are worth building.
const PATIENCE: u64 = 1_500_000;
/// Trials that the bottom loses take at most one tick in this many.
const THRIFT: u64 = 25;

#[derive(Default)]
pub(super) struct Trials {
    /// Two to each doubling of the open options.
    records: [Record; 32],
    /// Ticks of this thread's earlier jobs, and ticks spent on lost trials.
    pub earlier: u64,
    lost: u64,
}

impl Trials {
    /// The same verdicts, with no trial due.
    pub fn settled(&self) -> Self {
        Self { records: self.records.map(|record| Record { rest: u32::MAX, ..record }), ..*self }
    }
}

#[derive(Clone, Copy, Default)]
struct Record {
    /// Fading sums of the ticks that each way took on the same nodes.
    bottom: u64,
    bitset: u64,
    trials: u32,
    /// Nodes to let pass before the next trial.
    rest: u32,
}

impl<C: Cpu> Kernel<'_, '_, C> {
    /// Searches a node with the bottom, or both ways; `None` leaves it to the caller.
    #[inline(always)]
    pub fn offer_to_bottom<S: Set>(&mut self, pack: &Pack, node: &Node<S>, size: usize) -> Option<Flow> {
        let index = Class::of(size).coarse();
        let record = &mut self.scratch.trials.records[index];
        record.rest = record.rest.saturating_sub(1);
        let (is_due, wins) = (record.rest == 0, record.bottom < record.bitset);
        if size >= self.ceiling || !(is_due | wins) {
            return None;
        }
        self.contend(pack, node, size, index)
    }

    #[inline(never)]
    fn contend<S: Set>(&mut self, pack: &Pack, node: &Node<S>, size: usize, index: usize) -> Option<Flow> {
        let Trials { records, earlier, lost } = &self.scratch.trials;
        let (record, clock, forced) =
            (records[index], earlier + self.meter.clock(), self.settings.bottom_nodes);
        let (wins, allowance) = (record.bottom < record.bitset, (clock / THRIFT).saturating_sub(*lost));
        let is_trial = record.rest == 0 && (wins || allowance > 0 && clock > PATIENCE) && forced.is_none();
        if !(is_trial || wins || forced.is_some()) {
            return None;
        }
        let Some(bottom) = self.root.bottom(self.cpu) else {
            self.scratch.trials.records[index].rest = u32::MAX;
            return None;
        };
        let open: Vec<u32> = options(pack, None, &node.live.minus(node.chosen.as_ref())).collect();
        if !is_trial {
            let usual = record.bottom / bottom.node_cost() / u64::from(record.trials.clamp(1, 8));
            match self.descend(bottom, &open, forced.unwrap_or((30 * usual).clamp(10_000, MOST_NODES))) {
                Ok(ticks) => return Some(self.adopt(pack, node, size, ticks)),
                Err(ticks) => self.scratch.trials.records[index].bottom += ticks / 8,
            }
        }

        // Nodes below this one have fewer options, so the ceiling passes over this one alone.
        let (ceiling, before) = (std::mem::replace(&mut self.ceiling, size), self.meter.clock());
        let flow = self.visit(pack, node.clone(), false);
        self.ceiling = ceiling;
        let bitset = self.meter.clock() - before;
        if is_trial
            && flow.is_continue()
            && bitset < MOST_NODES * bottom.node_cost()
            && (wins || bitset < 4 * allowance)
        {
            let (Ok(bottom) | Err(bottom)) = self.descend(bottom, &open, 2 * bitset / bottom.node_cost());
            let trials = &mut self.scratch.trials;
            trials.lost += if bottom < bitset { 0 } else { bottom };
            let record = &mut trials.records[index];
            record.bottom = record.bottom - record.bottom / 8 + bottom;
            record.bitset = record.bitset - record.bitset / 8 + bitset;
            record.trials += 1;
            record.rest = record.trials.min(40).pow(2) * if record.bottom < record.bitset { 4 } else { 1 };
        }
        Some(flow)
    }

    /// Runs the bottom, and returns the ticks that it took to finish or to give up.
    fn descend(&mut self, bottom: &Bottom, open: &[u32], most_nodes: u64) -> Result<u64, u64> {
        let descent = &mut self.scratch.descent;
        let is_done = bottom.search(self.cpu, open, self.meter.listing, most_nodes, descent);
        let ticks = START_COST + 4 * open.len() as u64 + bottom.node_cost() * descent.nodes;
        self.meter.nodes += descent.nodes;
        self.meter.spend(ticks as usize);
        if is_done { Ok(ticks) } else { Err(ticks) }
    }

    /// Takes the solutions of a finished descent as the node's.
    fn adopt<S: Set>(&mut self, pack: &Pack, node: &Node<S>, size: usize, ticks: u64) -> Flow {
        self.scans += ticks / 24;
        self.scratch.learn_effort(Class::of(size), ticks / 24);
        if !self.meter.listing {
            self.meter.found += self.scratch.descent.found;
        }
        for below in self.scratch.descent.solutions() {
            let above = self.path.iter().copied().chain(options(pack, None, &node.chosen));
            self.meter.record(|| above.chain(below.iter().copied()));
        }
        Continue(())
    }
}

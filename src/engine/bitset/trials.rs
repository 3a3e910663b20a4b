//! Where the leaf solvers take over. That differs from model to model by orders of magnitude, so now and then a
//! node is searched both ways, and nodes of its size follow the winner.

use std::ops::ControlFlow::Continue;

use super::bit_matrix::BitMatrix;
use super::kernel::{Flow, Kernel, Node, options};
use super::leaf::{Attempt, LeafSolver};
use super::scratch::{Class, Trials};
use super::set::Set;
use super::sliced::SlicedSolver;
use crate::cpu::Cpu;

/// The leaf solvers' places among the trials and the ceilings.
const TOP_LEFT: usize = 0;
const SLICED: usize = 1;

#[derive(Clone, Copy)]
enum Leaf<'a> {
    TopLeft(&'a LeafSolver),
    Sliced(&'a SlicedSolver),
}

impl<'a, C: Cpu> Kernel<'a, '_, C> {
    /// Searches a node with a leaf solver, or both ways; `None` leaves it to the caller.
    #[inline(always)]
    pub fn offer_to_leaf_solvers<S: Set>(
        &mut self,
        packed: &BitMatrix,
        node: &Node<S>,
        size: usize,
    ) -> Option<Flow> {
        if self.is_due(SLICED, size)
            && let Some(flow) = self.use_or_try(SLICED, packed, node, size)
        {
            return Some(flow);
        }
        if !S::IS_NARROW && self.is_due(TOP_LEFT, size) {
            self.use_or_try(TOP_LEFT, packed, node, size)
        } else {
            None
        }
    }

    #[inline(always)]
    fn is_due(&mut self, solver: usize, size: usize) -> bool {
        if size >= self.ceilings[solver] {
            return false;
        }
        let record = &mut self.workspace.trials[solver].records[Class::of(size).coarse()];
        record.backoff = record.backoff.saturating_sub(1);
        (record.backoff == 0) | record.leaf_wins()
    }

    #[inline(never)]
    fn use_or_try<S: Set>(
        &mut self,
        solver: usize,
        packed: &BitMatrix,
        node: &Node<S>,
        size: usize,
    ) -> Option<Flow> {
        let class = Class::of(size).coarse();
        let Trials { records, lost } = &self.workspace.trials[solver];
        let record = records[class];
        let ticks_so_far = self.workspace.earlier + self.meter.spent();
        let may_lose = (ticks_so_far / self.tuning.leaf_ticks_per_lost_tick).saturating_sub(*lost);
        let is_affordable = record.leaf_wins() || may_lose > 0 && ticks_so_far > self.tuning.leaf_delay;
        let forced_ticks = self.tuning.forced_leaf_ticks[solver];
        let is_trial = record.backoff == 0 && is_affordable && forced_ticks.is_none();
        if !(is_trial || record.leaf_wins() || forced_ticks.is_some()) {
            return None;
        }
        let Some(leaf) = self.leaf(solver) else {
            self.workspace.trials[solver].records[class].backoff = u32::MAX;
            return None;
        };
        let open: Vec<u32> = options(packed, None, &node.live.minus(node.chosen.as_ref())).collect();
        let most_ticks = match leaf {
            Leaf::TopLeft(leaf) => self.tuning.leaf_most_nodes * leaf.node_cost(),
            Leaf::Sliced(_) => self.tuning.sliced_most_ticks,
        };
        if !is_trial {
            let usual = record.leaf / u64::from(record.trials.clamp(1, 8));
            let ticks = forced_ticks.unwrap_or((30 * usual).clamp(most_ticks / 30, most_ticks));
            let attempt = self.run(leaf, &open, ticks);
            if attempt.is_done {
                return Some(self.adopt(packed, node, (leaf, &open), attempt));
            }
            self.workspace.trials[solver].records[class].leaf += attempt.ticks / 8;
        }

        // Nodes below this one have fewer options, so the ceiling passes over this one alone.
        let ceiling = std::mem::replace(&mut self.ceilings[solver], size);
        let before = self.meter.spent();
        let flow = self.visit(packed, node.clone(), false);
        self.ceilings[solver] = ceiling;
        let kernel_ticks = self.meter.spent() - before;
        if is_trial
            && flow.is_continue()
            && kernel_ticks < most_ticks
            && (record.leaf_wins() || kernel_ticks < 4 * may_lose)
        {
            self.try_leaf_solver(solver, leaf, &open, kernel_ticks);
        }
        Some(flow)
    }

    fn leaf(&self, solver: usize) -> Option<Leaf<'a>> {
        match solver {
            TOP_LEFT => self.root.leaf_solver().map(Leaf::TopLeft),
            _ => self.root.sliced.as_ref().map(Leaf::Sliced),
        }
    }

    /// Repeats a node that took the kernel so many ticks, and records which way was quicker.
    fn try_leaf_solver(&mut self, solver: usize, leaf: Leaf, open: &[u32], kernel_ticks: u64) {
        let before = self.meter.spent();
        let leaf_ticks = match leaf {
            Leaf::Sliced(leaf) if leaf.least_ticks(open.len()) > kernel_ticks => leaf.least_ticks(open.len()),
            _ => match self.run(leaf, open, 2 * kernel_ticks) {
                Attempt { is_done: true, ticks, .. } => ticks,
                Attempt { ticks, .. } => ticks.max(2 * kernel_ticks),
            },
        };
        let trials = &mut self.workspace.trials[solver];
        trials.lost += if leaf_ticks < kernel_ticks { 0 } else { self.meter.spent() - before };
        let record = &mut trials.records[Class::of(open.len()).coarse()];
        record.leaf = record.leaf - record.leaf / 8 + leaf_ticks;
        record.kernel = record.kernel - record.kernel / 8 + kernel_ticks;
        record.trials += 1;
        record.backoff = record.trials.min(40).pow(2) * if record.leaf_wins() { 4 } else { 1 };
    }

    fn run(&mut self, leaf: Leaf, open: &[u32], most_ticks: u64) -> Attempt {
        let workspace = &mut self.workspace;
        let attempt = match leaf {
            Leaf::TopLeft(leaf) => {
                leaf.search(self.cpu, open, self.meter.listing, most_ticks, &mut workspace.stack)
            }
            Leaf::Sliced(leaf) => {
                workspace.sliced_stack.odds = vec![0; if self.meter.listing { open.len() } else { 0 }];
                leaf.count(self.cpu, self.conflicts, open, most_ticks, &mut workspace.sliced_stack)
            }
        };
        self.meter.nodes += attempt.nodes;
        self.meter.spend(attempt.ticks as usize);
        attempt
    }

    /// Takes the solutions of a leaf solver's last run as the node's.
    fn adopt<S: Set>(
        &mut self,
        packed: &BitMatrix,
        node: &Node<S>,
        (leaf, open): (Leaf, &[u32]),
        attempt: Attempt,
    ) -> Flow {
        let scans = attempt.ticks / 24;
        self.scans += scans;
        self.workspace.learn_effort(Class::of(open.len()), scans);
        let above = || self.path.iter().copied().chain(options(packed, None, &node.chosen));
        if !self.meter.listing {
            self.meter.found += attempt.found;
        } else if let Leaf::Sliced(_) = leaf {
            let below = open.iter().copied().zip(self.workspace.sliced_stack.odds.iter().copied());
            self.meter.tally(attempt.found, &mut above().map(|option| (option, attempt.found)).chain(below));
        } else {
            for below in self.workspace.stack.solutions() {
                self.meter.record(|| above().chain(below.iter().copied()));
            }
        }
        Continue(())
    }
}

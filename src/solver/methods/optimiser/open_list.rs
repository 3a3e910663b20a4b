//! The open nodes of a branch and bound, and the threads that work on them.
//!
//! The search deepens iteratively, in *rounds*. Each looks, depth first, only for solutions up to a
//! *target*, and nodes with a higher bound wait. So reduced costs prune from the start, without a good
//! incumbent, and the lower bound rises as the search goes. The target moves so that each round takes
//! several times the last.

use std::ops::ControlFlow::{Break, Continue};

use crate::engine::branch_bound::{Globals, Incumbents, Node, NodeProcessor};
use crate::solver::runtime::{WorkQueue, Workers};
use crate::sort;
use crate::store::Rounds;

pub(super) struct OpenList {
    /// This round's stack.
    now: Vec<Node>,
    /// The nodes for later rounds.
    later: Vec<Node>,
    target: i64,
    /// How far the next target lies above the lower bound; 0 until the root has reduced costs.
    stride: i64,
    last_round_ticks: u64,
    round_ticks: u64,
    pub ticks: u64,
    later_bytes: usize,
    /// Once the later nodes take more memory than this, the present round is the last.
    most_later_bytes: usize,
}

impl OpenList {
    pub fn new(root: Node, most_later_bytes: usize) -> Self {
        Self {
            now: Vec::new(),
            later: vec![root],
            target: i64::MIN,
            stride: 0,
            last_round_ticks: 0,
            round_ticks: 0,
            ticks: 0,
            later_bytes: 0,
            most_later_bytes,
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.later.iter().chain(&self.now)
    }

    /// The least cost of a solution that is still to be found; `None` once none is wanted.
    pub fn bound(&self, incumbents: &Incumbents) -> Option<i64> {
        self.nodes().map(|node| node.bound).min().filter(|&bound| bound <= incumbents.limit())
    }

    /// Notes that all wanted solutions below a cost have been found.
    pub fn raise(&mut self, bound: i64) {
        self.now.iter_mut().chain(&mut self.later).for_each(|node| node.bound = node.bound.max(bound));
    }

    /// Begins again with other nodes for the same solutions.
    pub fn replace(&mut self, nodes: Vec<Node>) {
        self.now.clear();
        self.later = nodes;
        self.later_bytes = 0;
    }

    /// Makes the next round a first one, whose target is near the bound.
    pub fn forget_rounds(&mut self) {
        (self.target, self.stride, self.last_round_ticks, self.round_ticks) = (i64::MIN, 0, 0, 0);
    }

    pub fn rounds(&self) -> Rounds {
        Rounds {
            target: self.target,
            stride: self.stride,
            ticks: [self.last_round_ticks, self.round_ticks, self.ticks],
        }
    }

    /// Goes on from saved [nodes](Self::nodes), in the middle of their round.
    pub fn resume(&mut self, nodes: Vec<Node>, rounds: Rounds) {
        self.replace(Vec::new());
        self.target = rounds.target;
        self.stride = rounds.stride;
        [self.last_round_ticks, self.round_ticks, self.ticks] = rounds.ticks;
        self.insert(nodes);
    }

    /// Works until no node is left, the ticks reach `end` or `must_pause` says so.
    pub fn advance(
        &mut self,
        workers: &Workers,
        processors: &mut [NodeProcessor],
        globals: Globals,
        end: u64,
        must_pause: &(dyn Fn() -> bool + Sync),
    ) {
        let start = self.ticks;
        let queue = WorkQueue::new(self);
        let next = |list: &mut &mut Self, is_idle: bool| {
            // However soon it must pause, it gets some work done.
            if list.ticks >= end || globals.budget.must_stop() || list.ticks > start && must_pause() {
                return Break(None);
            } else if list.now.is_empty() && is_idle {
                list.begin_round(globals);
            }
            list.now.pop().map_or(Continue(()), |node| Break(Some((node, list.target))))
        };
        workers.for_each(processors, |processor| {
            while let Some(((node, target), _busy)) = queue.take(next) {
                let before = processor.ticks;
                let children = processor.process(globals, node, target);
                let mut list = queue.lock();
                if list.stride == 0
                    && let Some(root) = &processor.root
                {
                    list.stride = root.first_stride(globals.problem);
                }
                list.ticks += processor.ticks - before;
                list.round_ticks += processor.ticks - before;
                list.insert(children);
            }
        });
    }

    fn insert(&mut self, nodes: Vec<Node>) {
        for node in nodes {
            if node.bound <= self.target {
                self.now.push(node);
            } else {
                self.later_bytes += node.bytes();
                self.later.push(node);
            }
        }
        if self.later_bytes > self.most_later_bytes {
            self.target = i64::MAX;
        }
    }

    fn begin_round(&mut self, Globals { problem, incumbents, tuning, .. }: Globals) {
        self.later.retain(|node| node.bound <= incumbents.limit());
        let Some(least) = self.bound(incumbents) else { return };
        let (before, last) = (self.last_round_ticks, self.round_ticks);
        if before > 0 && self.stride > 0 {
            let is_stuck_at_root = self.later.len() == 1 && last < before + before / 4;
            let change = tuning.optimiser.round_growth.ln() / (last as f64 / before as f64).max(1.01).ln();
            let change = change.clamp(0.5, if is_stuck_at_root { 4.0 } else { 2.0 });
            self.stride = ((self.stride as f64 * change) as i64).clamp(problem.granularity, 1 << 56)
                + i64::from(change > 1.5);
        }
        self.last_round_ticks = std::mem::take(&mut self.round_ticks);
        let target = problem.round_down(least + (self.stride - problem.granularity).max(0));
        // A round that would end just short of the limit goes on to the limit, which saves another round.
        let is_last = incumbents.limit() - target <= self.stride / 2;
        self.target = self.target.max(if is_last { i64::MAX } else { target.max(least) });
        self.now = self.later.extract_if(.., |node| node.bound <= self.target).collect();
        sort::by_key(&mut self.now, |node| std::cmp::Reverse(node.bound));
        self.later_bytes = self.later.iter().map(Node::bytes).sum();
    }
}

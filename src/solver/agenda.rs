//! The open nodes of a branch and bound, and the threads that work on them.
//!
//! The search goes in rounds. Each looks, depth first, only for solutions up to a *target*, and nodes
//! with a higher bound wait. So prices prune from the start, without a good solution to beat, and the
//! lower bound rises as the search goes. The target moves so that each round takes several times the last.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::threads::spread;
use crate::engine::best::{Explorer, Node, Podium, Quest};

/// How many times the last round each should take. Measured; 3 and 15 are not much worse.
const GROWTH: f64 = 8.0;

pub(super) struct Agenda {
    /// This round's stack, and the nodes for later rounds.
    now: Vec<Node>,
    later: Vec<Node>,
    target: i64,
    /// How far the next target lies above the lower bound; 0 until the root has prices.
    stride: i64,
    /// The ticks of the last round and of this one.
    rounds: [u64; 2],
    /// Once the later nodes take more memory than this, the present round is the last.
    spare_bytes: usize,
    later_bytes: usize,
    busy: usize,
    pub ticks: u64,
}

impl Agenda {
    pub fn new(nodes: Vec<Node>, spare_bytes: usize) -> Self {
        Self {
            now: Vec::new(),
            later: nodes,
            target: i64::MIN,
            stride: 0,
            rounds: [0; 2],
            spare_bytes,
            later_bytes: 0,
            busy: 0,
            ticks: 0,
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.later.iter().chain(&self.now)
    }

    /// The least cost of a solution that is still to be found; `None` once none is wanted.
    pub fn bound(&self, podium: &Podium) -> Option<i64> {
        self.nodes().map(|node| node.bound).min().filter(|&bound| bound <= podium.limit())
    }

    /// Notes that all wanted solutions below a cost have been found.
    pub fn raise(&mut self, bound: i64) {
        self.now.iter_mut().chain(&mut self.later).for_each(|node| node.bound = node.bound.max(bound));
    }

    /// Begins again with other nodes for the same solutions.
    pub fn replace(&mut self, nodes: Vec<Node>) {
        (self.now, self.later, self.later_bytes) = (Vec::new(), nodes, 0);
    }

    /// Works until no node is left, the ticks reach `end` or `must_pause` says so.
    pub fn advance(
        &mut self,
        explorers: &mut [Explorer],
        quest: Quest,
        end: u64,
        must_pause: &(dyn Fn() -> bool + Sync),
    ) {
        // However soon it must pause, it gets some work done.
        let start = self.ticks;
        let desk = Desk { agenda: Mutex::new(self), changed: Condvar::new() };
        spread(explorers, |explorer| {
            while let Some((node, target, _busy)) = desk.take(quest, |agenda| {
                agenda.ticks >= end || (quest.must_stop)() || agenda.ticks > start && must_pause()
            }) {
                let before = explorer.ticks;
                let left = explorer.explore(quest, node, target);
                let mut agenda = desk.lock();
                if let Some(root) = explorer.root.as_ref().filter(|_| agenda.stride == 0) {
                    agenda.stride =
                        (root.quantile(2 * quest.problem.matrix.items.len()) / 4).max(quest.problem.grain);
                }
                agenda.file(left, explorer.ticks - before);
            }
        });
    }

    fn file(&mut self, nodes: Vec<Node>, ticks: u64) {
        self.ticks += ticks;
        self.rounds[1] += ticks;
        for node in nodes {
            if node.bound <= self.target {
                self.now.push(node);
            } else {
                self.later_bytes += node.bytes();
                self.later.push(node);
            }
        }
        if self.later_bytes > self.spare_bytes {
            self.target = i64::MAX;
        }
    }

    fn begin_round(&mut self, Quest { problem, podium, .. }: Quest) {
        self.later.retain(|node| node.bound <= podium.limit());
        let Some(least) = self.bound(podium) else { return };
        let [before, last] = self.rounds;
        if before > 0 && self.stride > 0 {
            let change = (GROWTH.ln() / (last as f64 / before as f64).max(1.01).ln())
                .clamp(0.5, if self.later.len() == 1 && last < before + before / 4 { 4.0 } else { 2.0 });
            self.stride = ((self.stride as f64 * change) as i64).clamp(problem.grain, 1 << 56)
                + i64::from(change > 1.5);
        }
        self.rounds = [last, 0];
        let target = problem.round_down(least + (self.stride - problem.grain).max(0));
        // A round that would end just short of the limit had better be the last.
        let is_last = podium.limit() - target <= self.stride / 2;
        self.target = self.target.max(if is_last { i64::MAX } else { target.max(least) });
        self.now = self.later.extract_if(.., |node| node.bound <= self.target).collect();
        self.now.sort_by_key(|node| std::cmp::Reverse(node.bound));
        self.later_bytes = self.later.iter().map(Node::bytes).sum();
    }
}

struct Desk<'a> {
    agenda: Mutex<&'a mut Agenda>,
    changed: Condvar,
}

impl<'a> Desk<'a> {
    /// Waits for a node, and returns it with the target.
    fn take(&self, quest: Quest, must_end: impl Fn(&Agenda) -> bool) -> Option<(Node, i64, Busy<'_, 'a>)> {
        let mut agenda = self.lock();
        while !must_end(&agenda) {
            if agenda.now.is_empty() && agenda.busy == 0 {
                agenda.begin_round(quest);
                self.changed.notify_all();
            }
            if let Some(node) = agenda.now.pop() {
                agenda.busy += 1;
                return Some((node, agenda.target, Busy(self)));
            } else if agenda.busy == 0 {
                break;
            }
            agenda = self.changed.wait(agenda).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn lock(&self) -> MutexGuard<'_, &'a mut Agenda> {
        self.agenda.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Held while a node is worked on. It is released even by a panic, which would otherwise hang the others.
struct Busy<'d, 'a>(&'d Desk<'a>);

impl Drop for Busy<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().busy -= 1;
        self.0.changed.notify_all();
    }
}

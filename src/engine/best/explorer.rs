//! One thread's work on nodes: bound, then finish or branch.
//!
//! Where a branch raises the bound by a fair share of the gap to the target, as in crew scheduling,
//! relaxations are worth their cost, and only small nodes are finished. Where it does not, as in most
//! puzzles, the bound is *weak*: then nodes are split only to keep each finish short.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::branching::{self, Split, WHOLE};
use super::finish::Finish;
use super::node::{Domain, Start};
use super::relaxation::Relaxation;
use super::{Node, Podium, Prices, Problem};
use crate::engine::Scratch;
use crate::engine::bitset::Settings;
use crate::engine::lp::{Basis, Simplex, Status};
use crate::engine::reduce::Coverage;

/// Ticks after which an unfinished relaxation goes back to wait its turn, and that a finish gets
/// at the root or under a weak bound.
const SLICE: u64 = if cfg!(test) { 2000 } else { 30_000_000 };
/// The share of the gap below which a branch's gain is weak.
const WEAK: f64 = 0.04;

/// What all explorers of one problem have in common.
#[derive(Clone, Copy)]
pub(crate) struct Quest<'a> {
    pub problem: &'a Problem<'a>,
    pub podium: &'a Podium,
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
}

#[derive(Default)]
pub(crate) struct Explorer {
    pub settings: Settings,
    scratch: Scratch,
    /// The last basis, for a node that comes without one.
    basis: Basis,
    seed: u64,
    /// Running means: the ticks that it takes to bound a node and split it, and the grains that a split gains.
    node_ticks: f64,
    gain: Option<f64>,
    /// A finish is tried with up to this many options, under a strong bound and under a weak one.
    reach: [Option<f64>; 2],
    /// A diver is after solutions, not a proof, and takes the first split that it sees.
    pub(super) is_diver: bool,
    /// The prices of the root, once its relaxation is solved.
    pub root: Option<Prices>,
    /// The target that paced searches at the root have reached.
    looked: Option<i64>,
    splits: u64,
    pub ticks: u64,
    pub nodes: u64,
}

impl Explorer {
    /// Gets ready for another problem. The seed decides between equally cheap solutions.
    pub(super) fn forget(&mut self, seed: u64) {
        (self.basis, self.root, self.seed) = (Basis::new(), None, seed);
    }

    /// Searches the whole problem under prices for the root, up to a cost. Returns whether it finished.
    pub fn probe(&mut self, quest: Quest, prices: &Prices, target: i64, ticks: u64) -> bool {
        let root = Node::new(Vec::new(), 0).domain(quest.problem);
        root.is_none_or(|domain| {
            self.run(&Finish { quest, domain: &domain, prices, target, pace: None }, ticks).0
        })
    }

    /// Works on a node, and returns the nodes that are left of it, the most promising last. It looks
    /// only for solutions up to `target`, and a node that has none left comes back with a higher bound.
    pub fn explore(&mut self, quest: Quest, node: Node, target: i64) -> Vec<Node> {
        let Quest { problem, podium, must_stop } = quest;
        let Some(domain) = node.domain(problem).filter(|_| node.bound <= podium.limit()) else {
            return Vec::new();
        };
        self.nodes += 1;
        if domain.open.is_empty() {
            offer(quest, &domain, &[]);
            return Vec::new();
        }
        let relaxation = Relaxation::new(
            problem,
            &domain,
            node.start.as_ref().map_or(&self.basis, |start| &start.basis),
            self.seed,
        );
        let (mut simplex, size) = (relaxation.start(), relaxation.program.size() as u64);
        let status = simplex.solve(
            relaxation.cutoff(podium.limit()),
            SLICE + if cfg!(test) { 0 } else { 200 * size },
            must_stop,
        );
        let ticks = simplex.ticks() + 20 * size;
        self.ticks += ticks;
        if matches!(&status, Status::Infeasible(ray) if Prices::refute(problem, &domain, ray)) {
            return Vec::new();
        }
        let Some(prices) = Prices::new(problem, &domain, &relaxation.duals(&simplex)) else {
            return Vec::new();
        };
        let support = relaxation.support(&simplex);
        if status == Status::Optimal && support.iter().all(|part| part.1 > 1.0 - WHOLE) {
            offer(quest, &domain, &support);
        }
        let (bound, limit) = (node.bound.max(prices.bound(problem)), podium.limit());
        if bound > limit {
            return Vec::new();
        }

        // Should the simplex method cycle, the node is split like any other.
        let sunk = ticks + node.start.as_ref().map_or(0, |start| start.sunk);
        let is_unfinished =
            status == Status::Unfinished && sunk / size < 20_000 + 500 * problem.shares.len() as u64;
        let mut open = FixedBitSet::with_capacity(problem.costs.len());
        open.extend(prices.affordable(limit).map(|option| option.0 as usize));
        self.basis = relaxation.basis(&simplex);
        let start = Start {
            open,
            applied: node.decisions.len(),
            basis: self.basis.clone(),
            sunk: if is_unfinished { sunk } else { 0 },
        };
        let (is_root, mut node) =
            (node.decisions.is_empty(), Node { bound, start: Some(Arc::new(start)), ..node });
        let mut finish =
            Finish { quest, domain: &domain, prices: &prices, target: target.min(limit), pace: None };
        let mut split = None;
        if !is_unfinished && bound <= finish.target {
            split = self.finish_or_split(&mut finish, (&relaxation, &simplex), is_root, ticks);
            node.bound = if split.is_some() { bound } else { problem.round_up(finish.target + 1) };
        }
        if is_root && !is_unfinished {
            self.root = Some(prices);
        }
        let child =
            |decision| Node { decisions: [&node.decisions[..], &[decision]].concat(), ..node.clone() };
        split.map_or_else(|| vec![node.clone()], |split| split.into_iter().rev().map(child).collect())
    }

    /// `None` if the node is finished up to the target. Bounding it took `sunk` ticks.
    fn finish_or_split(
        &mut self,
        finish: &mut Finish,
        relaxed: (&Relaxation, &Simplex),
        is_root: bool,
        sunk: u64,
    ) -> Option<Split> {
        let gap = ((finish.target - finish.prices.bound(finish.quest.problem)) / finish.quest.problem.grain
            + 1) as f64;
        let is_weak = |explorer: &Self| explorer.gain.is_some_and(|gain| gain < WEAK * gap);
        let usual = (2.0 * self.node_ticks.max(sunk as f64)) as u64;
        let mut strongest = None;
        if self.gain.is_none() || !is_weak(self) && !is_root {
            if self.finish(finish, usual, (!is_root).then_some(0)) {
                return None;
            }
            strongest = Some(self.weigh(finish, relaxed, sunk));
        }
        let (is_weak, long) = (is_weak(self), usual.max(SLICE));
        if is_weak && (is_root || self.reach[1].is_none_or(|reach| finish.size() <= reach)) {
            self.look_ahead(finish, relaxed, is_root);
        }
        // Rather than stop just short of the limit, and do it all again.
        if is_weak
            && (finish.quest.podium.limit() - finish.target) as f64
                <= 0.5 * gap * finish.quest.problem.grain as f64
        {
            finish.target = finish.quest.podium.limit();
        }
        if is_weak && self.finish(finish, long, Some(1))
            || !is_weak && is_root && !self.is_diver && self.finish(finish, usual.max(SLICE / 4), None)
        {
            return None;
        }
        self.splits += 1;
        if self.splits.is_multiple_of(32) || !is_weak {
            strongest = strongest.or_else(|| Some(self.weigh(finish, relaxed, sunk)));
        }
        let plainest = is_weak.then(|| branching::plainest(finish)).flatten();
        Some(plainest.or(strongest).unwrap_or_else(|| self.weigh(finish, relaxed, sunk)))
    }

    /// Paced searches beyond the target, for a solution that lowers the limit. At the root they go
    /// further and further, for as long as they are quick.
    fn look_ahead(&mut self, finish: &Finish, (relaxation, simplex): (&Relaxation, &Simplex), is_root: bool) {
        let (Quest { problem, podium, .. }, end) = (finish.quest, self.ticks + SLICE);
        let pace = Some(relaxation.support(simplex).iter().map(|part| part.1).sum());
        let (bound, mut target) = (
            finish.prices.bound(problem),
            finish.target.max(self.looked.filter(|_| is_root).unwrap_or(i64::MIN)),
        );
        while target > bound && target < podium.limit() && self.ticks < end {
            target += (target - bound) / 4 + problem.grain;
            if !self.run(&Finish { target, pace, ..*finish }, SLICE).0 || !is_root {
                break;
            }
        }
        self.looked = if is_root { Some(target) } else { self.looked };
    }

    /// The split that does most for the bound.
    fn weigh(&mut self, finish: &Finish, (relaxation, simplex): (&Relaxation, &Simplex), sunk: u64) -> Split {
        let (support, mut ticks) = (relaxation.support(simplex), 0);
        let mut split = branching::likeliest(finish.domain, &support);
        if !self.is_diver {
            let splits = branching::candidates(finish.quest.problem, finish.domain, &support);
            let gain;
            (split, gain, ticks) = branching::strongest(finish, relaxation, simplex, &splits);
            self.gain = Some(self.gain.map_or(gain, |mean| mean + (gain - mean) / 8.0));
        }
        self.ticks += ticks;
        self.node_ticks += ((sunk + ticks) as f64 - self.node_ticks) / 8.0;
        split
    }

    /// Tries to finish a node in about so many ticks, unless it is out of reach.
    fn finish(&mut self, finish: &Finish, ticks: u64, reach: Option<usize>) -> bool {
        let size = finish.size();
        let most = reach.and_then(|regime| self.reach[regime]).unwrap_or(f64::INFINITY);
        let (is_done, most) = match (size <= most && (!cfg!(test) || self.nodes.is_multiple_of(3)))
            .then(|| self.run(finish, ticks))
        {
            None => (false, most * 1.002),
            Some((true, taken)) => (true, if taken < ticks { most.max(size * 1.05) } else { most * 0.99 }),
            Some((false, _)) => (false, most.min(size * 1.1) * 0.85),
        };
        if let Some(regime) = reach {
            self.reach[regime] = Some(most);
        }
        is_done
    }

    fn run(&mut self, finish: &Finish, ticks: u64) -> (bool, u64) {
        let (is_done, taken, nodes) = finish.run(ticks, self.settings, &mut self.scratch);
        (self.ticks, self.nodes) = (self.ticks + taken, self.nodes + nodes);
        (is_done, taken)
    }
}

/// Offers the forced options and some more, if they are a solution.
fn offer(Quest { problem, podium, .. }: Quest, domain: &Domain, more: &[(u32, f64)]) {
    let options: Vec<u32> = domain.forced.iter().copied().chain(more.iter().map(|part| part.0)).collect();
    if Coverage::of(problem.matrix, options.iter().copied()).is_some_and(|coverage| coverage.is_complete()) {
        podium.offer(problem, options);
    }
}

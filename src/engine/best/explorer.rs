//! One thread's work on nodes: bound, finish or branch.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::branching::{self, WHOLE, knob};
use super::finish::Finish;
use super::node::{Domain, Start};
use super::relaxation::Relaxation;
use super::{Node, Podium, Prices, Problem};
use crate::engine::Scratch;
use crate::engine::bitset::Settings;
use crate::engine::lp::{Basis, Status};
use crate::engine::reduce::Coverage;

/// The ticks after which an unfinished relaxation goes back to wait its turn.
const SLICE: u64 = if cfg!(test) { 2000 } else { 30_000_000 };

pub(crate) struct Explorer {
    pub settings: Settings,
    scratch: Scratch,
    /// The last basis, for a node that comes without one.
    basis: Basis,
    seed: u64,
    /// A running mean of the ticks that it takes to bound a node and split it.
    node_ticks: f64,
    /// A finish is tried with up to this many options. It follows the successes and the failures.
    reach: f64,
    /// Whether to weigh splits with trial pivots, which pays in a proof but not in a dive.
    pub is_thorough: bool,
    /// The prices of the root, once its relaxation is solved.
    pub root: Option<Prices>,
    pub ticks: u64,
    pub nodes: u64,
}

impl Default for Explorer {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            scratch: Scratch::default(),
            basis: Basis::new(),
            seed: 0,
            node_ticks: 0.0,
            reach: 1000.0,
            is_thorough: true,
            root: None,
            ticks: 0,
            nodes: 0,
        }
    }
}

impl Explorer {
    /// Gets ready for another problem. The seed decides between equally cheap solutions.
    pub(super) fn forget(&mut self, seed: u64) {
        (self.basis, self.root, self.seed) = (Basis::new(), None, seed);
    }

    /// Searches the whole problem under prices for the root, up to a cost. Returns whether it finished.
    pub fn probe(
        &mut self,
        (problem, podium): (&Problem, &Podium),
        prices: &Prices,
        target: i64,
        ticks: u64,
        must_stop: &dyn Fn() -> bool,
    ) -> bool {
        let Some(domain) = &Node::new(Vec::new(), 0).domain(problem) else { return true };
        let (is_done, ticks) = Finish { problem, podium, domain, prices, target, must_stop }.run(
            ticks,
            self.settings,
            &mut self.scratch,
        );
        self.ticks += ticks;
        is_done
    }

    /// Works on a node, and returns the nodes that are left of it, the most promising last. It looks
    /// only for solutions up to `target`, and a node that has none left comes back with a higher bound.
    pub fn explore(
        &mut self,
        (problem, podium): (&Problem, &Podium),
        node: Node,
        target: i64,
        must_stop: &dyn Fn() -> bool,
    ) -> Vec<Node> {
        let Some(domain) = node.domain(problem).filter(|_| node.bound <= podium.limit()) else {
            return Vec::new();
        };
        self.nodes += 1;
        if domain.open.is_empty() {
            offer(problem, podium, &domain, &[]);
            return Vec::new();
        }
        let (before, sunk) = (self.ticks, node.start.as_ref().map_or(0, |start| start.sunk));
        let relaxation = Relaxation::new(
            problem,
            &domain,
            node.start.as_ref().map_or(&self.basis, |start| &start.basis),
            self.seed,
        );
        let (mut simplex, size) = (relaxation.start(), relaxation.program.size() as u64);
        let status = simplex.solve(
            relaxation.cutoff(podium.limit()),
            SLICE + if cfg!(test) { 0 } else { 100 * size },
            must_stop,
        );
        self.ticks += simplex.ticks() + 15 * size;
        if matches!(&status, Status::Infeasible(ray) if Prices::refute(problem, &domain, ray)) {
            return Vec::new();
        }
        let Some(prices) = Prices::new(problem, &domain, &relaxation.duals(&simplex)) else {
            return Vec::new();
        };
        let support = relaxation.support(&simplex);
        if status == Status::Optimal && support.iter().all(|part| part.1 > 1.0 - WHOLE) {
            offer(problem, podium, &domain, &support);
        }
        let (bound, limit) = (node.bound.max(prices.bound(problem)), podium.limit());
        if bound > limit {
            return Vec::new();
        }

        // Should the simplex method cycle, the node is split like any other.
        let sunk = sunk + self.ticks - before;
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
        let mut node = Node { bound, start: Some(Arc::new(start)), ..node };
        let target = target.min(limit);
        let left = if is_unfinished || bound > target {
            vec![node]
        } else if self
            .finish(Finish { problem, podium, domain: &domain, prices: &prices, target, must_stop }, sunk)
        {
            node.bound = problem.round_up(target + 1);
            vec![node]
        } else {
            let before = self.ticks;
            let most = if self.is_thorough { knob("SB", 8.0) as usize } else { 1 };
            let splits = branching::candidates(problem, &domain, &support, most);
            let trial = (relaxation.cutoff(target), knob("SI", 20.0) as u64 * size);
            let split = branching::strongest(
                problem,
                (&relaxation, &simplex),
                &splits,
                trial,
                must_stop,
                &mut self.ticks,
            );
            self.node_ticks += ((sunk + self.ticks - before) as f64 - self.node_ticks) / 8.0;
            let child =
                |decision| Node { decisions: [&node.decisions[..], &[decision]].concat(), ..node.clone() };
            split.into_iter().rev().map(child).collect()
        };
        if !is_unfinished && left[0].decisions.is_empty() {
            self.root = Some(prices);
        }
        left
    }

    /// Tries to finish a node that has taken `sunk` ticks, if it is small enough.
    fn finish(&mut self, finish: Finish, sunk: u64) -> bool {
        let size = finish.prices.affordable(finish.target).count() as f64;
        if size > self.reach || cfg!(test) && self.nodes % 3 != 0 {
            self.reach *= 1.002;
            return false;
        }
        let allowed = knob("FA", 4.0) * self.node_ticks.max(sunk as f64);
        let (is_done, ticks) = finish.run(allowed as u64, self.settings, &mut self.scratch);
        self.ticks += ticks;
        self.reach = if is_done {
            self.reach.max(size * 1.3).min(self.reach * 1.03).max(size * 1.1)
        } else {
            (self.reach * 0.9).min(size * 1.1)
        };
        is_done
    }
}

/// Offers the forced options and some more, if they are a solution.
fn offer(problem: &Problem, podium: &Podium, domain: &Domain, more: &[(u32, f64)]) {
    let options: Vec<u32> = domain.forced.iter().copied().chain(more.iter().map(|part| part.0)).collect();
    if Coverage::of(problem.matrix, options.iter().copied()).is_some_and(|coverage| coverage.is_complete()) {
        podium.offer(problem, options);
    }
}

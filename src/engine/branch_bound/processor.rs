//! One thread's work on nodes: bound, then enumerate or branch.
//!
//! Where a branch raises the bound by a fair share of the gap to the target, as in crew scheduling,
//! relaxations are worth their cost, and only small nodes are enumerated. Where it does not, as in most
//! puzzles, the bound is *weak*: then nodes are split only to keep each enumeration short.

use std::sync::Arc;

use super::branching;
use super::enumeration::{Attempt, Enumeration};
use super::globals::Globals;
use super::node::{Domain, Node};
use super::pseudocosts::{Pseudocosts, Split};
use super::reduced_costs::ReducedCosts;
use super::relaxation::{Relaxation, Solved};
use super::separation::{self, Strengthened};
use super::warm_start::WarmStart;
use crate::engine::cost_bound::Pace;
use crate::engine::lp::{Basis, Status};
use crate::engine::roles::Scratch;
use crate::presolve::Coverage;
use crate::tuning::tolerance::INTEGRALITY;

#[derive(Default)]
pub(crate) struct NodeProcessor {
    scratch: Scratch,
    /// The last basis, for a node that comes without one.
    basis: Basis,
    /// Decides the perturbation, and so between equally cheap solutions.
    seed: u64,
    /// A running mean of the ticks that it takes to bound a node and split it.
    node_ticks: f64,
    /// A running mean of what a split adds to the bound, in multiples of the granularity.
    gain: Option<f64>,
    /// The gap, in multiples of the granularity, at the last node if the bound was weak there.
    weak_gap: Option<f64>,
    /// By [`Bound`]: the most options with which an enumeration is tried, once that has been learnt.
    most_enumerated: [Option<f64>; 2],
    pseudocosts: Pseudocosts,
    /// A dive looks for solutions and proves nothing, so it takes the first split that it sees.
    is_diving: bool,
    /// The reduced costs of the root, once its relaxation is solved.
    pub root: Option<ReducedCosts>,
    /// The basis that solves the root's relaxation.
    root_basis: Option<Basis>,
    /// The target that paced enumerations at the root have reached.
    paced_target: Option<i64>,
    splits: u64,
    pub ticks: u64,
    pub nodes: u64,
}

#[derive(Clone, Copy)]
enum Bound {
    Strong,
    Weak,
}

impl NodeProcessor {
    pub(super) fn diving() -> Self {
        Self { is_diving: true, ..Self::default() }
    }

    /// Gets ready for another problem.
    pub(super) fn reset(&mut self, seed: u64) {
        self.basis = Basis::new();
        (self.root, self.root_basis) = (None, None);
        self.seed = seed;
    }

    pub(super) fn spend(&mut self, globals: Globals, ticks: u64) {
        self.ticks += ticks;
        globals.budget.spend(ticks);
    }

    /// Tries for cuts, if this is the processor that has solved the root; see [`separation::strengthen`]. Returns their number,
    /// the root's new reduced costs, and the root to begin again from.
    pub fn strengthen(&mut self, globals: Globals, ticks: u64) -> Option<(usize, ReducedCosts, Node)> {
        let tuning = &globals.tuning.cuts;
        // With weights, cuts come before any branching.
        let level = self.gain.or(globals.problem.has_weights().then_some(0.0))?;
        let least_gain = (tuning.least_levels * level).max(tuning.least_gain * self.weak_gap.unwrap_or(1.0))
            * globals.problem.granularity as f64;
        let Strengthened { cuts, reduced, basis } =
            separation::strengthen(globals, self.root_basis.take()?, least_gain, ticks, &mut self.ticks)?;
        let warm_start = Some(WarmStart::new(globals.problem.costs.len(), basis));
        Some((cuts, reduced, Node { warm_start, ..Node::root() }))
    }

    /// Enumerates the whole problem up to a cost, under the root's reduced costs. Returns whether it finished.
    pub fn enumerate_root(
        &mut self,
        globals: Globals,
        reduced: &ReducedCosts,
        target: i64,
        ticks: u64,
    ) -> bool {
        Node::root().domain(globals.problem).is_none_or(|domain| {
            self.run(&Enumeration { globals, domain: &domain, reduced, target, pace: None }, ticks).is_done
        })
    }

    /// Works on a node, and returns the nodes that are left of it, the most promising last. It looks
    /// only for solutions up to `target`, and a node that has none left comes back with a higher bound.
    pub fn process(&mut self, globals: Globals, mut node: Node, target: i64) -> Vec<Node> {
        let limit = globals.incumbents.limit();
        if node.bound > limit {
            return Vec::new();
        }
        if let Some(start) = node.warm_start.as_mut().filter(|start| start.reach() < target.min(limit)) {
            start.narrowed = None;
        }
        let reach = node.warm_start.as_ref().map_or(i64::MAX, WarmStart::reach);
        if reach >= limit {
            return self.process_up_to(globals, node, target, reach);
        }
        // Solutions that cost more than `reach` are not searched now, so the node is returned even if it has no cheaper ones.
        let dearer = Node { bound: globals.problem.round_up(reach + 1).max(node.bound), ..node.clone() };
        Some(self.process_up_to(globals, node, target, reach))
            .filter(|left| !left.is_empty())
            .unwrap_or(vec![dearer])
    }

    /// Works on a node as [`Self::process`] does, but only for solutions within the reach of the node's warm start.
    fn process_up_to(&mut self, globals: Globals, node: Node, target: i64, reach: i64) -> Vec<Node> {
        let Globals { problem, incumbents, budget, tuning } = globals;
        let tuning = &tuning.branch_bound;
        let Some(domain) = node.domain(problem) else { return Vec::new() };
        self.nodes += 1;
        if domain.open.is_empty() {
            offer(globals, &domain, &[]);
            return Vec::new();
        }

        let basis = node.warm_start.as_ref().map_or(&self.basis, |start| &*start.basis);
        let relaxation = Relaxation::new(problem, &domain, basis, self.seed, tuning.perturbation);
        let mut simplex = relaxation.start();
        let size = relaxation.program.size() as u64;
        let slice = tuning.slice + tuning.slice_per_entry * size;
        let status =
            simplex.solve(relaxation.cutoff(incumbents.limit().min(reach)), slice, &|| budget.must_stop());
        let ticks = simplex.ticks() + 20 * size;
        self.spend(globals, ticks);
        if matches!(&status, Status::Infeasible(ray) if ReducedCosts::refute(problem, &domain, &relaxation.widen(ray.iter().copied())))
        {
            return Vec::new();
        }
        let solved = Solved { relaxation: &relaxation, simplex, ticks };
        let Some(reduced) = ReducedCosts::new(problem, &domain, &solved.duals()) else { return Vec::new() };
        let support = solved.support();
        if status == Status::Optimal && support.iter().all(|part| part.1 > 1.0 - INTEGRALITY) {
            offer(globals, &domain, &support);
        }
        let bound = node.bound.max(reduced.bound(problem));
        let limit = incumbents.limit().min(reach);
        if bound > limit {
            return Vec::new();
        }

        // Should the simplex method cycle, the node is split like any other.
        let simplex_ticks = ticks + node.warm_start.as_ref().map_or(0, |start| start.simplex_ticks);
        let most_passes = tuning.cycling_passes + tuning.cycling_passes_per_row * problem.shares.len() as u64;
        let is_unfinished = status == Status::Unfinished && simplex_ticks / size < most_passes;
        self.basis = solved.basis();
        let (applied, is_root) = (node.decisions.len(), node.decisions.is_empty());
        let fixed = node.warm_start.as_ref().map(|start| start.narrowest().fixed.clone()).unwrap_or_default();
        // The root's reduced costs serve for the whole problem, so it fixes nothing for itself.
        let settled = Arc::new(reduced.settle(problem, limit, applied, (!is_root).then(|| fixed.clone())));
        let (settled, narrowed) = match node.warm_start {
            Some(WarmStart { settled: wide, narrowed: Some(_), .. }) => (wide, Some((reach, settled))),
            _ => (settled, None),
        };
        let simplex_ticks = if is_unfinished { simplex_ticks } else { 0 };
        let warm_start =
            Some(WarmStart { settled, narrowed, basis: Arc::new(self.basis.clone()), simplex_ticks });
        let mut node = Node { bound, warm_start, ..node };
        if is_unfinished {
            return vec![node];
        }

        let mut enumeration = Enumeration {
            globals,
            domain: &domain,
            reduced: &reduced,
            target: target.min(limit),
            pace: None,
        };
        let mut split = None;
        if bound <= enumeration.target {
            split = self.enumerate_or_split(&mut enumeration, &solved, is_root);
            node.bound = if split.is_some() { bound } else { problem.round_up(enumeration.target + 1) };
        }
        // With weights, good incumbents come late, so the children do without all that the target rules out.
        if let Some(start) =
            node.warm_start.as_mut().filter(|_| split.is_some() && target < limit && problem.has_weights())
        {
            start.narrowed = Some((target, Arc::new(reduced.settle(problem, target, applied, Some(fixed)))));
        }
        if is_root {
            self.root = Some(reduced);
            self.root_basis = Some(self.basis.clone());
        }
        match split {
            Some(split) => split.into_iter().rev().map(|decision| node.child(decision)).collect(),
            None => vec![node],
        }
    }

    /// `None` if the node has been enumerated up to the target.
    fn enumerate_or_split(
        &mut self,
        enumeration: &mut Enumeration,
        solved: &Solved,
        is_root: bool,
    ) -> Option<Split> {
        let Globals { problem, incumbents, tuning, .. } = enumeration.globals;
        let tuning = &tuning.branch_bound;
        let gap =
            ((enumeration.target - enumeration.reduced.bound(problem)) / problem.granularity + 1) as f64;
        // An enumeration knows nothing of cuts or of what a sum's slack costs, and seldom gets to the bottom of a deep tree by
        // the items alone.
        let is_enumerable = problem.cuts.get().is_none() && !enumeration.is_deep() && !problem.has_weights();
        let is_weak = |processor: &Self| {
            is_enumerable && processor.gain.is_some_and(|gain| gain < tuning.weak_gain * gap)
        };
        let usual_ticks = (2.0 * self.node_ticks.max(solved.ticks as f64)) as u64;
        let mut strongest = None;
        if self.gain.is_none() || !is_weak(self) && !is_root {
            if self.try_to_enumerate(enumeration, usual_ticks, (!is_root).then_some(Bound::Strong)) {
                return None;
            }
            strongest = Some(self.strong_branch(enumeration, solved));
        }

        self.weak_gap = is_weak(self).then_some(gap);
        if !is_weak(self) {
            let ticks = usual_ticks.max(tuning.slice / 4);
            if is_root && !self.is_diving && self.try_to_enumerate(enumeration, ticks, None) {
                return None;
            }
            self.splits += 1;
            return Some(strongest.unwrap_or_else(|| self.strong_branch(enumeration, solved)));
        }

        if is_root || self.most_enumerated[Bound::Weak as usize].is_none_or(|most| enumeration.size() <= most)
        {
            self.search_beyond_target(enumeration, solved, is_root);
        }
        // Rather than stop just short of the limit, and do it all again.
        if (incumbents.limit() - enumeration.target) as f64 <= 0.5 * gap * problem.granularity as f64 {
            enumeration.target = incumbents.limit();
        }
        if self.try_to_enumerate(enumeration, usual_ticks.max(tuning.slice), Some(Bound::Weak)) {
            return None;
        }
        self.splits += 1;
        if strongest.is_none() && self.splits.is_multiple_of(tuning.remeasure_every) {
            strongest = Some(self.strong_branch(enumeration, solved));
        }
        let split = branching::fewest_options(enumeration).or(strongest);
        Some(split.unwrap_or_else(|| self.strong_branch(enumeration, solved)))
    }

    /// Paced enumerations beyond the target, for a solution that lowers the limit. At the root they go
    /// further and further, for as long as they are quick.
    fn search_beyond_target(&mut self, enumeration: &Enumeration, solved: &Solved, is_root: bool) {
        let Globals { problem, incumbents, tuning, .. } = enumeration.globals;
        let slice = tuning.branch_bound.slice;
        let end = self.ticks + slice;
        let options = solved.support().iter().map(|part| part.1).sum();
        let pace = Some(Pace { options, reserve: tuning.branch_bound.pace_reserve });
        let bound = enumeration.reduced.bound(problem);
        let mut target = enumeration.target;
        if is_root && let Some(reached) = self.paced_target {
            target = target.max(reached);
        }
        while target > bound && target < incumbents.limit() && self.ticks < end {
            target += (target - bound) / 4 + problem.granularity;
            if !self.run(&Enumeration { target, pace, ..*enumeration }, slice).is_done || !is_root {
                break;
            }
        }
        if is_root {
            self.paced_target = Some(target);
        }
    }

    /// The split that does most for the bound. A dive takes the likeliest instead.
    fn strong_branch(&mut self, enumeration: &Enumeration, solved: &Solved) -> Split {
        let support = solved.support();
        let (split, ticks) = if self.is_diving {
            (branching::likeliest(enumeration.domain, &support), 0)
        } else {
            let candidates = branching::candidates(enumeration.globals, enumeration.domain, &support);
            let candidates = self.pseudocosts.shortlist(candidates, &enumeration.globals.tuning.branch_bound);
            let best = branching::strongest(enumeration, solved, &candidates, &mut self.pseudocosts);
            self.gain = Some(self.gain.map_or(best.gain, |mean| mean + (best.gain - mean) / 8.0));
            (best.split, best.ticks)
        };
        self.spend(enumeration.globals, ticks);
        self.node_ticks += ((solved.ticks + ticks) as f64 - self.node_ticks) / 8.0;
        split
    }

    /// Tries to enumerate a node in about so many ticks. With a kind of bound, it passes over a node that is
    /// larger than those that have been finished under such a bound, and learns from the outcome.
    fn try_to_enumerate(&mut self, enumeration: &Enumeration, ticks: u64, bound: Option<Bound>) -> bool {
        let size = enumeration.size();
        let most = bound.and_then(|bound| self.most_enumerated[bound as usize]).unwrap_or(f64::INFINITY);
        let is_due = self.nodes.is_multiple_of(enumeration.globals.tuning.branch_bound.enumerate_every);
        let attempt = (size <= most && is_due).then(|| self.run(enumeration, ticks));
        if let Some(bound) = bound {
            self.most_enumerated[bound as usize] = Some(match attempt {
                None => most * 1.002,
                Some(Attempt { is_done: true, ticks: taken, .. }) if taken < ticks => most.max(size * 1.05),
                Some(Attempt { is_done: true, .. }) => most * 0.99,
                Some(_) => most.min(size * 1.1) * 0.85,
            });
        }
        attempt.is_some_and(|attempt| attempt.is_done)
    }

    fn run(&mut self, enumeration: &Enumeration, ticks: u64) -> Attempt {
        let attempt = enumeration.run(ticks, &mut self.scratch);
        self.spend(enumeration.globals, attempt.ticks);
        self.nodes += attempt.nodes;
        attempt
    }
}

/// Offers the forced options and some more, if they are a solution.
fn offer(Globals { problem, incumbents, .. }: Globals, domain: &Domain, more: &[(u32, f64)]) {
    let options: Vec<u32> = domain.forced.iter().copied().chain(more.iter().map(|part| part.0)).collect();
    if Coverage::of(problem.matrix, options.iter().copied()).is_some_and(|coverage| coverage.is_complete()) {
        incumbents.offer(problem, options);
    }
}

//! Primal heuristics: restarts and dives for a first solution, and then large-neighbourhood search.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::enumeration::Core;
use super::globals::Globals;
use super::incumbents::Incumbents;
use super::node::Node;
use super::problem::Problem;
use super::processor::NodeProcessor;
use super::reduced_costs::ReducedCosts;
use crate::engine::roles::{Finder, Outcome};
use crate::engine::sparse::Restarts;
use crate::presolve::{Coverage, reduce};
use crate::tuning::Tuning;

pub(crate) struct Heuristics {
    pub processor: NodeProcessor,
    rng: fastrand::Rng,
    /// The solution that is being changed. It moves on among equally good ones.
    current: Option<(i64, Vec<u32>)>,
    /// How many of its options to free. That grows while the rest can be solved in time.
    freed: f64,
}

impl Heuristics {
    pub fn new(seed: u64, tuning: &Tuning) -> Self {
        Self {
            processor: NodeProcessor::diving(),
            rng: fastrand::Rng::with_seed(seed),
            current: None,
            freed: tuning.branch_bound.first_freed,
        }
    }

    /// Looks for any solution, trying cheap options first. `false` means that there is none.
    pub fn find_any(&mut self, globals: Globals, reduced: &ReducedCosts, ticks: u64) -> bool {
        let Globals { problem, incumbents, budget, tuning } = globals;
        let Some(domain) = Node::root().domain(problem) else { return false };
        let Some(core) = Core::new(&domain, reduced, incumbents.limit()) else { return false };
        let Some(whole) = reduce(&core.matrix, &[]) else { return false };
        match Restarts::new(&whole, 0, tuning).advance(ticks, budget) {
            Some(Outcome::Found(job)) => incumbents.offer(problem, core.widen(job.forced()).collect()),
            Some(Outcome::NoSolution(_)) => return false,
            Some(Outcome::GaveUp) | None => {}
        }
        true
    }

    /// Follows the relaxation down from a node, depth first, for so many ticks.
    pub fn dive(&mut self, globals: Globals, start: Node, ticks: u64) {
        descend(&mut self.processor, globals, &mut vec![start], ticks);
    }

    /// Branch and bound for solutions up to a low target, under which the root's reduced costs force many options and rule
    /// out most others. Returns the cost below which none is left to find, if it ends within so many ticks.
    pub fn search_core(
        &mut self,
        globals: Globals,
        reduced: &ReducedCosts,
        target: i64,
        ticks: u64,
    ) -> Option<i64> {
        let Globals { problem, incumbents, tuning, .. } = globals;
        let target = target.min(incumbents.limit());
        let forced = reduced.forced(problem, target);
        self.processor.spend(globals, 4 * problem.matrix.entries().len() as u64);
        let open = Vec::from_iter(reduced.within_gap(target).map(|option| option.0));
        if (forced.len() as f64) < tuning.branch_bound.least_forced_share * open.len() as f64 {
            return None;
        }
        let Some(coverage) = Coverage::of(problem.matrix, forced.iter().copied()) else {
            return Some(target + 1);
        };
        let is_free = |option: &u32| forced.binary_search(option).is_err() && coverage.fits(*option);
        let Some(rest) = coverage.residual(open.into_iter().filter(is_free).collect()) else {
            return Some(target + 1);
        };

        let part = Problem::new(
            &rest.matrix,
            rest.origin.iter().map(|&option| problem.costs[option as usize]).collect(),
        );
        let fixed = problem.cost(&forced);
        let found = Incumbents::new(incumbents.capacity(), part.round_down(target - fixed));
        let mut processor = NodeProcessor::default();
        let is_done = solve(&mut processor, Globals { problem: &part, incumbents: &found, ..globals }, ticks);
        self.processor.ticks += processor.ticks;
        for (_, options) in std::mem::take(&mut *found.solutions()) {
            incumbents.offer(problem, forced.iter().copied().chain(rest.widen(options)).collect());
        }
        is_done.then_some(target + 1)
    }

    /// Re-solves neighbourhoods of the best solution for so many ticks, or until it costs `bound`.
    pub fn search_neighbourhoods(
        &mut self,
        globals: Globals,
        reduced: &ReducedCosts,
        bound: i64,
        ticks: u64,
    ) {
        let Globals { problem, incumbents, budget, tuning } = globals;
        let Some(best) = incumbents.solutions().first().cloned() else { return };
        let (mut cost, mut solution) =
            self.current.take().filter(|current| current.0 <= best.0).unwrap_or(best);
        let end = self.processor.ticks + ticks;
        while self.processor.ticks < end && cost > bound && !budget.must_stop() {
            let (kept, freed) = self.neighbourhood(globals, reduced, &solution);
            let coverage =
                Coverage::of(problem.matrix, kept.iter().copied()).expect("they are part of a solution");
            let is_kept: FixedBitSet = kept.iter().map(|&option| option as usize).collect();
            let live = (0..problem.costs.len() as u32)
                .filter(|&option| !is_kept.contains(option as usize) && coverage.fits(option));
            let rest = coverage.residual(live.collect()).expect("the freed options complete them");
            self.processor.spend(globals, 10 * (problem.costs.len() + problem.shares.len()) as u64 + 5000);

            let part = Problem::new(
                &rest.matrix,
                rest.origin.iter().map(|&option| problem.costs[option as usize]).collect(),
            );
            let found = Incumbents::new(1, problem.cost(&freed));
            self.processor.reset(self.rng.u64(..));
            let within = Globals { problem: &part, incumbents: &found, ..globals };
            let ticks = tuning.branch_bound.neighbourhood_ticks[usize::from(problem.has_weights())];
            let is_done = solve(&mut self.processor, within, ticks);
            self.freed =
                (self.freed * if is_done { 1.05 } else { 0.85 }).clamp(3.0, solution.len() as f64 + 3.0);
            if let Some((_, options)) = found.solutions().pop_first() {
                solution = kept.into_iter().chain(rest.widen(options)).collect();
                cost = problem.cost(&solution);
                incumbents.offer(problem, solution.clone());
            }
        }
        self.processor.reset(0);
        self.current = Some((cost, solution));
    }

    /// Parts a solution into the options to keep and those to free, which lie around one of high reduced cost.
    fn neighbourhood(
        &mut self,
        Globals { problem, tuning, .. }: Globals,
        reduced: &ReducedCosts,
        solution: &[u32],
    ) -> (Vec<u32>, Vec<u32>) {
        let (matrix, rng) = (problem.matrix, &mut self.rng);
        // An item with weights frees all its options, so that they can be dealt out again. Any other frees one.
        let mut owners = vec![SmallVec::<[usize; 1]>::new(); matrix.items.len()];
        for (index, &option) in solution.iter().enumerate() {
            for item in matrix.option(option).iter().map(|entry| entry.item()) {
                owners[item].truncate(if problem.heaviest[item] > 1 { usize::MAX } else { 0 });
                owners[item].push(index);
            }
        }
        let cost_of = |option: u32| {
            let place = reduced.options.binary_search_by_key(&option, |option| option.0);
            place.map_or(u64::MAX, |place| reduced.options[place].1)
        };
        let reduced_cost = |&index: &usize| cost_of(solution[index]);
        let draws = if rng.bool() { 2 } else { solution.len() / 4 + 1 };
        let mut freed =
            Vec::from_iter((0..draws).filter_map(|_| rng.choice(0..solution.len())).max_by_key(reduced_cost));
        let mut is_freed: FixedBitSet = freed.iter().copied().collect();
        // With weights, few options could take a freed one's place, so the cheapest of several is drawn.
        let draws = if problem.has_weights() { tuning.branch_bound.neighbour_draws } else { 1 };
        // Grow through random options that overlap what is freed, by way of the items that have the fewest.
        for attempt in 0..20 * self.freed as usize {
            if freed.is_empty() || freed.len() >= self.freed as usize {
                break;
            }
            let from = freed[attempt / 4 % freed.len()];
            let entries = matrix.option(solution[from]);
            let columns = [0; 2].map(|_| problem.columns.of(entries[rng.usize(..entries.len())].item()));
            let column = std::cmp::min_by_key(columns[0], columns[1], |column| column.len());
            let drawn = (0..draws).map(|_| column[rng.usize(..column.len())]);
            let drawn =
                drawn.min_by_key(|&option| if option == solution[from] { u64::MAX } else { cost_of(option) });
            for &index in
                drawn.iter().flat_map(|&option| matrix.option(option)).flat_map(|entry| &owners[entry.item()])
            {
                if freed.len() < 2 * self.freed as usize && !is_freed.contains(index) {
                    is_freed.grow_and_insert(index);
                    freed.push(index);
                }
            }
        }
        let kept = (0..solution.len())
            .filter(|&index| !is_freed.contains(index))
            .map(|index| solution[index])
            .collect();
        (kept, freed.into_iter().map(|index| solution[index]).collect())
    }
}

/// Branch and bound on a whole problem, for about so many ticks, with cuts if it has weights. Returns whether it ends.
fn solve(processor: &mut NodeProcessor, globals: Globals, ticks: u64) -> bool {
    let mut stack = vec![Node::root()];
    if globals.problem.has_weights() {
        stack = processor.process(globals, Node::root(), i64::MIN);
        if let Some((.., root)) = processor.strengthen(globals, ticks / 2).filter(|_| !stack.is_empty()) {
            stack = vec![root];
        }
    }
    descend(processor, globals, &mut stack, ticks);
    stack.is_empty()
}

/// Plain depth-first branch and bound, for about so many ticks.
fn descend(processor: &mut NodeProcessor, globals: Globals, stack: &mut Vec<Node>, ticks: u64) {
    let end = processor.ticks + ticks;
    while let Some(node) = stack.pop_if(|_| processor.ticks < end && !globals.budget.must_stop()) {
        stack.extend(processor.process(globals, node, i64::MAX));
    }
}

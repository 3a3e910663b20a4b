//! Good solutions early: a hunt and dives for the first, then re-solving one neighbourhood at a time.
//! None of this proves anything.

use fixedbitset::FixedBitSet;

use super::finish::Market;
use super::{Explorer, Node, Podium, Prices, Problem, Quest};
use crate::engine::hunt::{Hunt, Outcome};
use crate::engine::job::Step;
use crate::engine::reduce::{Coverage, reduce};

/// The ticks for one neighbourhood.
const NEIGHBOURHOOD: u64 = 4_000_000;

pub(crate) struct Improver {
    pub explorer: Explorer,
    rng: fastrand::Rng,
    /// The solution that is being changed. It moves on among equally good ones.
    current: Option<(i64, Vec<u32>)>,
    /// How many of its options to free. That grows while the rest can be solved in time.
    freed: f64,
}

impl Improver {
    pub fn new(seed: u64) -> Self {
        let mut explorer = Explorer::default();
        explorer.is_diver = true;
        Self { explorer, rng: fastrand::Rng::with_seed(seed), current: None, freed: 8.0 }
    }

    /// Looks for any solution, trying cheap options first. `false` means that there is none.
    pub fn hunt(
        &mut self,
        Quest { problem, podium, must_stop }: Quest,
        prices: &Prices,
        mut ticks: u64,
    ) -> bool {
        let market = Node::new(Vec::new(), 0)
            .domain(problem)
            .and_then(|domain| Market::new(&domain, prices, podium.limit()));
        let Some((whole, market)) = market.and_then(|market| Some((reduce(&market.matrix, &[])?, market)))
        else {
            return false;
        };
        let grant = || {
            ticks = ticks.checked_sub(50_000).filter(|_| !must_stop())?;
            Some(50_000)
        };
        match Hunt::new(&whole, 0).advance(grant) {
            Some(Outcome::Found(job)) => {
                podium.offer(problem, market.widen(job.steps.into_iter().filter_map(Step::forced)).collect())
            }
            Some(Outcome::NoSolution) => return false,
            None => {}
        }
        true
    }

    /// Follows the relaxation down from a node, depth first, for so many ticks.
    pub fn dive(&mut self, quest: Quest, start: Node, ticks: u64) {
        descend(&mut self.explorer, quest, &mut vec![start], ticks);
    }

    /// Re-solves neighbourhoods of the best solution for so many ticks, or until it costs `bound`.
    pub fn polish(
        &mut self,
        Quest { problem, podium, must_stop }: Quest,
        prices: &Prices,
        bound: i64,
        ticks: u64,
    ) {
        let Some(best) = podium.held().first().cloned() else { return };
        let (mut cost, mut solution) =
            self.current.take().filter(|current| current.0 <= best.0).unwrap_or(best);
        let end = self.explorer.ticks + ticks;
        while self.explorer.ticks < end && cost > bound && !must_stop() {
            let (kept, freed) = self.neighbourhood(problem, prices, &solution);
            let coverage =
                Coverage::of(problem.matrix, kept.iter().copied()).expect("they are part of a solution");
            let is_kept: FixedBitSet = kept.iter().map(|&option| option as usize).collect();
            let live = (0..problem.costs.len() as u32)
                .filter(|&option| !is_kept.contains(option as usize) && coverage.fits(option));
            let rest = coverage.residual(live.collect()).expect("the freed options complete them");
            self.explorer.ticks += 10 * (problem.costs.len() + problem.shares.len()) as u64 + 5000;

            let part = Problem::new(
                &rest.matrix,
                rest.origin.iter().map(|&option| problem.costs[option as usize]).collect(),
            );
            let (found, mut stack) =
                (Podium::new(1, problem.cost(&freed)), vec![Node::new(Vec::new(), i64::MIN)]);
            self.explorer.forget(self.rng.u64(..));
            descend(
                &mut self.explorer,
                Quest { problem: &part, podium: &found, must_stop },
                &mut stack,
                NEIGHBOURHOOD,
            );
            self.freed = (self.freed * if stack.is_empty() { 1.05 } else { 0.85 })
                .clamp(3.0, solution.len() as f64 + 3.0);
            if let Some((_, options)) = found.held().pop_first() {
                solution = kept.into_iter().chain(rest.widen(options)).collect();
                cost = problem.cost(&solution);
                podium.offer(problem, solution.clone());
            }
        }
        self.explorer.forget(0);
        self.current = Some((cost, solution));
    }

    /// Parts a solution into the options to keep and those to free, which lie around a dear one.
    fn neighbourhood(
        &mut self,
        problem: &Problem,
        prices: &Prices,
        solution: &[u32],
    ) -> (Vec<u32>, Vec<u32>) {
        let (matrix, rng) = (problem.matrix, &mut self.rng);
        let mut owners = vec![None; matrix.items.len()];
        for (index, &option) in solution.iter().enumerate() {
            matrix.option(option).iter().for_each(|entry| owners[entry.item()] = Some(index));
        }
        let price = |&index: &usize| {
            let place = prices.options.binary_search_by_key(&solution[index], |option| option.0);
            place.map_or(u64::MAX, |place| prices.options[place].1)
        };
        let draws = if rng.bool() { 2 } else { solution.len() / 4 + 1 };
        let mut freed =
            Vec::from_iter((0..draws).filter_map(|_| rng.choice(0..solution.len())).max_by_key(price));
        let mut is_freed: FixedBitSet = freed.iter().copied().collect();
        // Grow through random options that overlap what is freed, by way of the items that have the fewest.
        for attempt in 0..20 * self.freed as usize {
            let Some(&from) =
                freed.get(attempt / 4 % freed.len().max(1)).filter(|_| freed.len() < self.freed as usize)
            else {
                break;
            };
            let entries = matrix.option(solution[from]);
            let columns = [0; 2].map(|_| problem.columns.of(entries[rng.usize(..entries.len())].item()));
            let column = std::cmp::min_by_key(columns[0], columns[1], |column| column.len());
            for index in matrix
                .option(column[rng.usize(..column.len())])
                .iter()
                .filter_map(|entry| owners[entry.item()])
            {
                if !is_freed.contains(index) {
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

/// Plain depth-first branch and bound, for about so many ticks.
fn descend(explorer: &mut Explorer, quest: Quest, stack: &mut Vec<Node>, ticks: u64) {
    let end = explorer.ticks + ticks;
    while let Some(node) = stack.pop_if(|_| explorer.ticks < end && !(quest.must_stop)()) {
        stack.extend(explorer.explore(quest, node, i64::MAX));
    }
}

//! From any duals to a bound that is exact in integers.
//!
//! With a dual `y` on each row, a solution's cost is the sum of its options' reduced costs, plus each
//! `y` times its row's sum. Taking every term at its least gives the dual bound. What an option adds to that,
//! or a row that stays empty, is the reduced cost that is kept here, and is never negative.

use fixedbitset::FixedBitSet;

use super::node::{Domain, Node};
use super::problem::Problem;
use super::warm_start::Settled;

#[derive(Clone)]
pub(crate) struct ReducedCosts {
    /// The dual bound and the reduced costs are whole numbers of this fraction of a unit of cost.
    scale: i128,
    dual_bound: i128,
    /// The open options, ascending, with their reduced costs.
    pub options: Vec<(u32, u64)>,
    /// The options whose reduced cost would be negative, each with what leaving it out costs.
    omissions: Vec<(u32, u64)>,
    /// By item, the reduced cost of its slack, which is leaving it uncovered, if it has no colours and room for one option.
    pub(super) slacks: Vec<u64>,
}

impl ReducedCosts {
    /// The area bound of a whole problem; `None` if it plainly has no solution.
    pub fn by_area(problem: &Problem) -> Option<Self> {
        Self::new(problem, &Node::root().domain(problem)?, &problem.shares)
    }

    /// `None` if some item has too few options.
    pub(super) fn new(problem: &Problem, domain: &Domain, duals: &[f64]) -> Option<Self> {
        let scale = problem.scale;
        Self::of_costs(problem, domain, duals, scale as f64, |option| {
            scale * i128::from(problem.costs[option as usize])
        })
    }

    /// Whether a ray of the duals (a Farkas certificate) proves that there is no solution: with no costs at all, a
    /// solution would still cost more than 0.
    pub(super) fn refute(problem: &Problem, domain: &Domain, ray: &[f64]) -> bool {
        Self::of_costs(problem, domain, ray, 1e12, |_| 0).is_none_or(|reduced| reduced.dual_bound > 0)
    }

    fn of_costs(
        problem: &Problem,
        domain: &Domain,
        duals: &[f64],
        scale: f64,
        cost: impl Fn(u32) -> i128,
    ) -> Option<Self> {
        let rows = domain.row_bounds(problem);
        // Clamped, so that no sum over the entries can overflow.
        let whole = |(dual, row): (&f64, &(u32, u32))| {
            i128::from(((dual * scale) as i64).min(if row.0 == 0 { 0 } else { i64::MAX }))
        };
        let mut duals: Vec<i128> = duals.iter().zip(&rows).map(whole).collect();
        duals.resize(rows.len(), 0);
        let reduced = |duals: &[i128], option: u32| {
            cost(option)
                - problem
                    .rows(option)
                    .map(|(row, weight)| duals[row as usize] * i128::from(weight))
                    .sum::<i128>()
        };
        let mut totals = vec![0u64; rows.len()];
        for &option in &domain.open {
            problem.rows(option).for_each(|(row, weight)| totals[row as usize] += u64::from(weight));
            // A row with room for one option takes over a negative reduced cost. The bound is no lower for
            // that, and the row's other options cost more.
            let deficit = reduced(&duals, option);
            if (i128::from(i64::MIN)..0).contains(&deficit)
                && let Some((row, _)) =
                    problem.rows(option).find(|&(row, weight)| (rows[row as usize].1, weight) == (1, 1))
            {
                duals[row as usize] += deficit;
            }
        }

        let mut dual_bound: i128 = domain.forced.iter().map(|&option| cost(option)).sum();
        let clamped = |reduced: i128| reduced.clamp(0, u64::MAX.into()) as u64;
        let mut slacks = vec![0; problem.is_coloured.len()];
        for (row, (&(lo, hi), &dual)) in rows.iter().zip(&duals).enumerate() {
            let hi = Some(totals[row].min(hi.into()) as u32).filter(|&hi| hi >= lo)?;
            dual_bound += dual * i128::from(if dual > 0 { lo } else { hi });
            if (lo, hi) == (0, 1) && problem.is_coloured.get(row) == Some(&false) {
                slacks[row] = clamped(-dual);
            }
        }
        let mut omissions = Vec::new();
        let with_cost = |&option: &u32| {
            let reduced = reduced(&duals, option);
            dual_bound += reduced.min(0);
            omissions.extend((reduced < 0).then(|| (option, clamped(-reduced))));
            (option, clamped(reduced))
        };
        let options = domain.open.iter().map(with_cost).collect();
        Some(Self { scale: problem.scale, dual_bound, options, omissions, slacks })
    }

    /// No solution costs less.
    pub fn bound(&self, problem: &Problem) -> i64 {
        let bound = -(-self.dual_bound).div_euclid(self.scale);
        problem.round_up(bound.clamp(-(1 << 60), 1 << 60) as i64)
    }

    /// The most that reduced costs add up to in a solution of this cost.
    pub fn gap(&self, cost: i64) -> i128 {
        i128::from(cost) * self.scale - self.dual_bound
    }

    /// The options that a solution of this cost can have.
    pub fn within_gap(&self, cost: i64) -> impl Iterator<Item = (u32, u64)> {
        let gap = self.gap(cost);
        self.options.iter().copied().filter(move |option| i128::from(option.1) <= gap)
    }

    /// What they settle for the solutions up to a cost, in a node of so many decisions. With the options that were
    /// `fixed` before, it fixes more.
    pub(super) fn settle(
        &self,
        problem: &Problem,
        cost: i64,
        applied: usize,
        fixed: Option<FixedBitSet>,
    ) -> Settled {
        let mut open = FixedBitSet::with_capacity(problem.costs.len());
        open.extend(self.within_gap(cost).map(|option| option.0 as usize));
        let fixed = fixed.map(|mut fixed| {
            fixed.extend(self.needed(cost).map(|option| option as usize));
            fixed
        });
        Settled { applied, open, fixed: fixed.unwrap_or_default() }
    }

    /// The options that no solution of this cost can leave out.
    fn needed(&self, cost: i64) -> impl Iterator<Item = u32> {
        let gap = self.gap(cost);
        self.omissions.iter().filter(move |option| i128::from(option.1) > gap).map(|option| option.0)
    }

    /// Options that every solution of this cost has, ascending: those, and the only one that is left in a row which cannot stay empty.
    pub(super) fn forced(&self, problem: &Problem, cost: i64) -> Vec<u32> {
        let items = |option: u32| problem.matrix.option(option).iter().map(|entry| entry.item());
        let mut sizes = vec![0u32; self.slacks.len()];
        self.within_gap(cost).flat_map(|option| items(option.0)).for_each(|item| sizes[item] += 1);
        let is_needed = |item: usize| {
            problem.matrix.items[item].need() > 0 || i128::from(self.slacks[item]) > self.gap(cost)
        };
        let options = self.within_gap(cost).map(|option| option.0);
        let mut needed = self.needed(cost).peekable();
        let is_forced = |option: &u32| {
            needed.next_if_eq(option).is_some()
                || items(*option).any(|item| sizes[item] == 1 && is_needed(item))
        };
        options.filter(is_forced).collect()
    }

    /// A first guess at how far above the bound a search should look.
    pub fn first_stride(&self, problem: &Problem) -> i64 {
        // With weights, the items say little about the options in a solution, and those that cost nothing say more.
        let free = || self.options.iter().filter(|option| i128::from(option.1) < self.scale / 16).count();
        let rank = if problem.has_weights() { 4 + 4 * free() / 3 } else { 2 * problem.matrix.items.len() };
        (self.quantile(rank) / 4).max(problem.granularity)
    }

    /// The reduced cost, in units of cost, that so many options are below.
    pub fn quantile(&self, rank: usize) -> i64 {
        let mut reduced: Vec<u64> = self.options.iter().map(|option| option.1).chain([0]).collect();
        let rank = rank.min(reduced.len() - 1);
        (i128::from(*reduced.select_nth_unstable(rank).1) / self.scale).min(1 << 54) as i64
    }
}

//! From any duals to a bound that is exact in integers.
//!
//! With a dual `y` on each row, a solution's cost is the sum of its options' reduced costs, plus each
//! `y` times its row's sum. Taking every term at its least gives the dual bound. What an option adds to that,
//! or a row that stays empty, is the reduced cost that is kept here, and is never negative.

use super::node::{Domain, Node};
use super::problem::Problem;

#[derive(Clone)]
pub(crate) struct ReducedCosts {
    /// The dual bound and the reduced costs are whole numbers of this fraction of a unit of cost.
    scale: i128,
    dual_bound: i128,
    /// The open options, ascending, with their reduced costs.
    pub options: Vec<(u32, u64)>,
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
            cost(option) - problem.rows(option).map(|row| duals[row as usize]).sum::<i128>()
        };
        let mut sizes = vec![0u32; rows.len()];
        for &option in &domain.open {
            problem.rows(option).for_each(|row| sizes[row as usize] += 1);
            // A row with room for one option takes over a negative reduced cost. The bound is no lower for
            // that, and the row's other options cost more.
            let deficit = reduced(&duals, option);
            if (i128::from(i64::MIN)..0).contains(&deficit)
                && let Some(row) = problem.rows(option).find(|&row| rows[row as usize].1 == 1)
            {
                duals[row as usize] += deficit;
            }
        }

        let mut dual_bound: i128 = domain.forced.iter().map(|&option| cost(option)).sum();
        let clamped = |reduced: i128| reduced.clamp(0, u64::MAX.into()) as u64;
        let mut slacks = vec![0; problem.is_coloured.len()];
        for (row, (&(lo, hi), &dual)) in rows.iter().zip(&duals).enumerate() {
            let hi = Some(hi.min(sizes[row])).filter(|&hi| hi >= lo)?;
            dual_bound += dual * i128::from(if dual > 0 { lo } else { hi });
            if (lo, hi) == (0, 1) && problem.is_coloured.get(row) == Some(&false) {
                slacks[row] = clamped(-dual);
            }
        }
        let with_cost = |&option: &u32| {
            let reduced = reduced(&duals, option);
            dual_bound += reduced.min(0);
            (option, clamped(reduced))
        };
        let options = domain.open.iter().map(with_cost).collect();
        Some(Self { scale: problem.scale, dual_bound, options, slacks })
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

    /// Options that every solution of this cost has: the only one that is left in a row which cannot stay empty.
    pub(super) fn forced(&self, problem: &Problem, cost: i64) -> Vec<u32> {
        let items = |option: u32| problem.matrix.option(option).iter().map(|entry| entry.item());
        let mut sizes = vec![0u32; self.slacks.len()];
        self.within_gap(cost).flat_map(|option| items(option.0)).for_each(|item| sizes[item] += 1);
        let is_needed = |item: usize| {
            problem.matrix.items[item].need() > 0 || i128::from(self.slacks[item]) > self.gap(cost)
        };
        let options = self.within_gap(cost).map(|option| option.0);
        options.filter(|&option| items(option).any(|item| sizes[item] == 1 && is_needed(item))).collect()
    }

    /// The reduced cost, in units of cost, that so many options are below.
    pub fn quantile(&self, rank: usize) -> i64 {
        let mut reduced: Vec<u64> = self.options.iter().map(|option| option.1).chain([0]).collect();
        let rank = rank.min(reduced.len() - 1);
        (i128::from(*reduced.select_nth_unstable(rank).1) / self.scale).min(1 << 54) as i64
    }
}

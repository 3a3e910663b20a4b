//! A node's linear relaxation.

use std::hash::BuildHasher;

use super::node::Domain;
use super::problem::Problem;
use crate::engine::lp::{Basis, Program, Simplex};

const DROPPED: u32 = u32::MAX;

/// In the problem's numbering of a basis, the options come first, and then the rows.
pub(super) struct Relaxation {
    pub program: Program,
    /// The option of each column: the open ones, and then those that are closed but still basic.
    /// Keeping those keeps the duals, so that a child starts where its parent ended.
    pub options: Vec<u32>,
    open: usize,
    /// The problem's number for each row. Those whose bounds no choice of open options can break are left out, and count as basic.
    rows: Vec<u32>,
    all_rows: usize,
    all_options: u32,
    basis: Basis,
    /// What the objective is short of a cost, in multiples of the granularity.
    offset: f64,
    granularity: f64,
    /// What the perturbations of the costs in one basis add up to, about.
    perturbation: f64,
}

impl Relaxation {
    pub fn new(
        problem: &Problem,
        domain: &Domain,
        basis: &[(u32, f32)],
        seed: u64,
        perturbation: f64,
    ) -> Self {
        let all_options = problem.costs.len() as u32;
        let granularity = problem.granularity as f64;
        let bounds = domain.row_bounds(problem);
        let mut totals = vec![0u32; bounds.len()];
        for &option in &domain.open {
            problem
                .rows(option)
                .for_each(|(row, weight)| totals[row as usize] = totals[row as usize].saturating_add(weight));
        }
        let can_break =
            |&row: &u32| bounds[row as usize].0 > 0 || totals[row as usize] > bounds[row as usize].1;
        // Leaving out a row whose sum is not basic would change the duals.
        let mut is_basic = vec![basis.is_empty(); bounds.len()];
        basis
            .iter()
            .filter_map(|basic| basic.0.checked_sub(all_options))
            .for_each(|row| is_basic[row as usize] = true);
        let rows =
            Vec::from_iter((0..bounds.len() as u32).filter(|row| can_break(row) || !is_basic[*row as usize]));
        let mut places = vec![DROPPED; bounds.len()];
        (0..).zip(&rows).for_each(|(place, &row)| places[row as usize] = place);

        let mut options = domain.open.clone();
        let local = |&(variable, weight): &(u32, f32)| {
            if let Some(row) = variable.checked_sub(all_options) {
                return places
                    .get(row as usize)
                    .filter(|&&place| place != DROPPED)
                    .map(|&place| (place, weight));
            }
            let column = domain.open.binary_search(&variable).unwrap_or_else(|_| {
                options.push(variable);
                options.len() - 1
            });
            Some(((rows.len() + column) as u32, weight))
        };
        let basis = basis.iter().filter_map(local).collect();

        // A fixed sum's cost is a constant, and makes the area bound's duals the first ones.
        let mut offset = problem.cost(&domain.forced) as f64 / granularity;
        let sums = rows.iter().map(|&row| {
            let (lo, hi) = bounds[row as usize];
            let share = problem.shares.get(row as usize).copied().unwrap_or(0.0);
            offset += f64::from(lo) * share / granularity;
            ((lo, hi.min(totals[row as usize]).max(lo)), -share / granularity)
        });
        let columns = options.iter().map(|&option| {
            let random =
                foldhash::quality::FixedState::with_seed(seed).hash_one(option) as f64 / u64::MAX as f64;
            let change = perturbation * (0.5 + random) / problem.shares.len() as f64;
            let rows = problem
                .rows(option)
                .map(|(row, weight)| (places[row as usize], weight))
                .filter(|row| row.0 != DROPPED);
            (problem.costs[option as usize] as f64 / granularity + change, rows)
        });
        let program = Program::new(sums, columns);
        let (open, all_rows) = (domain.open.len(), bounds.len());
        Self { program, options, open, rows, all_rows, all_options, basis, offset, granularity, perturbation }
    }

    pub fn start(&self) -> Simplex<'_> {
        Simplex::new(&self.program, self.basis.clone(), self.open..self.options.len())
    }

    /// The column of an open option.
    pub fn column(&self, option: u32) -> Option<usize> {
        self.options[..self.open].binary_search(&option).ok()
    }

    /// The objective past which, perturbations and all, no solution costs as little as `limit`.
    pub fn cutoff(&self, limit: i64) -> f64 {
        limit as f64 / self.granularity - self.offset + 5.0 * self.perturbation
    }

    /// Values of its rows as values of the problem's, which are 0 where it has none.
    pub fn widen(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut all = vec![0.0; self.all_rows];
        self.rows.iter().zip(values).for_each(|(&row, value)| all[row as usize] = value);
        all
    }
}

/// A relaxation, and where the simplex method left it.
pub(super) struct Solved<'r> {
    pub relaxation: &'r Relaxation,
    pub simplex: Simplex<'r>,
    /// The ticks that this took.
    pub ticks: u64,
}

impl Solved<'_> {
    /// In units of cost.
    pub fn duals(&self) -> Vec<f64> {
        self.relaxation.widen(self.simplex.duals().into_iter().map(|dual| dual * self.relaxation.granularity))
    }

    /// The open options that the relaxed solution has, and how much of each.
    pub fn support(&self) -> Vec<(u32, f64)> {
        let options = &self.relaxation.options;
        self.simplex.support().into_iter().map(|(column, value)| (options[column], value)).collect()
    }

    /// The basis in the problem's numbering.
    pub fn basis(&self) -> Basis {
        let Relaxation { rows, all_rows, all_options, options, .. } = self.relaxation;
        let global = |variable: usize| match variable.checked_sub(rows.len()) {
            Some(column) => options[column],
            None => all_options + rows[variable],
        };
        let left_out = (0..*all_rows as u32).filter(|row| rows.binary_search(row).is_err());
        let own = self.simplex.basis().iter().map(|&(variable, weight)| (global(variable as usize), weight));
        own.chain(left_out.map(|row| (all_options + row, 1.0))).collect()
    }
}

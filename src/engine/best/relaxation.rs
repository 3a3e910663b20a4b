//! A node's linear relaxation.

use std::hash::BuildHasher;

use super::Problem;
use super::node::Domain;
use super::problem::bounds;
use crate::engine::lp::{Basis, Program, Simplex};

/// Costs are nudged apart, or the simplex method stalls on ties. All the nudges in one basis come to
/// about this share of the grain.
const NUDGES: f64 = 0.02;

pub(super) struct Relaxation {
    pub program: Program,
    /// The option of each column: the open ones, and then those that are closed but still basic.
    /// Keeping those keeps the duals, so that a child starts where its parent ended.
    pub options: Vec<u32>,
    open: usize,
    items: u32,
    basis: Basis,
    /// What the objective is short of a cost, in grains.
    offset: f64,
    grain: f64,
}

impl Relaxation {
    pub fn new(problem: &Problem, domain: &Domain, basis: &[(u32, f32)], seed: u64) -> Self {
        let (items, grain, mut options) =
            (problem.shares.len() as u32, problem.grain as f64, domain.open.clone());
        let local = |&(variable, weight): &(u32, f32)| {
            let Some(option) = variable.checked_sub(items) else { return (variable, weight) };
            let column = domain.open.binary_search(&option).unwrap_or_else(|_| {
                options.push(option);
                options.len() - 1
            });
            (items + column as u32, weight)
        };
        let basis = basis.iter().map(local).collect();

        // A fixed sum's cost is a constant, and makes the area bound's duals the first ones.
        let mut offset = problem.cost(&domain.forced) as f64 / grain;
        let rows =
            domain.coverage.items.iter().zip(&problem.shares).enumerate().map(|(row, (&item, share))| {
                let (lo, hi) = bounds(item);
                offset += f64::from(lo) * share / grain;
                ((lo, hi.min(problem.columns.of(row).len() as u32).max(lo)), -share / grain)
            });
        let columns = options.iter().map(|&option| {
            let random =
                foldhash::quality::FixedState::with_seed(seed).hash_one(option) as f64 / u64::MAX as f64;
            let nudge = NUDGES * (0.5 + random) / f64::from(items);
            (problem.costs[option as usize] as f64 / grain + nudge, problem.rows(option))
        });
        let program = Program::new(rows, columns);
        Self { program, options, open: domain.open.len(), items, basis, offset, grain }
    }

    pub fn start(&self) -> Simplex<'_> {
        Simplex::new(&self.program, self.basis.clone(), self.open..self.options.len())
    }

    /// The column of an open option.
    pub fn column(&self, option: u32) -> Option<usize> {
        self.options[..self.open].binary_search(&option).ok()
    }

    /// The objective past which, nudges and all, no solution costs as little as `limit`.
    pub fn cutoff(&self, limit: i64) -> f64 {
        limit as f64 / self.grain - self.offset + 5.0 * NUDGES
    }

    /// In units of cost.
    pub fn duals(&self, simplex: &Simplex) -> Vec<f64> {
        simplex.duals().into_iter().map(|dual| dual * self.grain).collect()
    }

    /// The open options that the relaxed solution has, and how much of each.
    pub fn support(&self, simplex: &Simplex) -> Vec<(u32, f64)> {
        simplex.support().into_iter().map(|(column, value)| (self.options[column], value)).collect()
    }

    /// The basis in the problem's numbering.
    pub fn basis(&self, simplex: &Simplex) -> Basis {
        let global = |variable: u32| {
            variable
                .checked_sub(self.items)
                .map_or(variable, |column| self.items + self.options[column as usize])
        };
        simplex.basis().iter().map(|&(variable, weight)| (global(variable), weight)).collect()
    }
}

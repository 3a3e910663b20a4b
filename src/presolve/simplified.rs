//! A problem simplified for finding one solution. It has a solution just if the original has.

use super::dominance::undominated;
use super::probing::unblocked;
use super::residual::{Coverage, Residual};
use super::slack::with_slack;
use super::twins::Twins;
use crate::model::matrix::{Entry, Matrix};
use crate::tuning::Tuning;

/// The way back from a simplified problem.
#[derive(Default)]
pub(crate) struct Restorer {
    /// In the order in which they were made. Each goes by the numbering before it.
    reductions: Vec<Reduction>,
}

enum Reduction {
    /// The number that each option had. Options past the end are new.
    Renumbered(Vec<u32>),
    Forced(Vec<u32>),
    Merged(Twins),
}

impl Restorer {
    /// A solution of the simplified problem as one of the original.
    pub fn restore(&self, mut solution: Vec<u32>) -> Vec<u32> {
        for reduction in self.reductions.iter().rev() {
            match reduction {
                Reduction::Renumbered(origin) => {
                    solution =
                        solution.iter().filter_map(|&option| origin.get(option as usize).copied()).collect();
                }
                Reduction::Forced(options) => solution.extend(options),
                Reduction::Merged(twins) => twins.restore(&mut solution),
            }
        }
        solution
    }
}

pub(crate) struct Simplified {
    /// A residual one.
    pub matrix: Matrix,
    /// By option. Empty if the original had none.
    pub costs: Vec<i64>,
    /// What every solution costs besides its options.
    pub fixed_cost: i64,
    pub restorer: Restorer,
}

impl Simplified {
    /// With no more done than merging interchangeable items; `None` if there are none. The matrix must be a residual one.
    pub fn merged(matrix: &Matrix, costs: Vec<i64>) -> Option<Self> {
        let mut problem =
            Self { matrix: Matrix::default(), costs, fixed_cost: 0, restorer: Restorer::default() };
        let (twins, mut merged) = Twins::merge(matrix, &|option| problem.cost(option))?;
        for &(item, _) in &twins.refunds {
            merged
                .matrix
                .push([Entry::once(merged.item_origin.partition_point(|&other| other < item) as u32)]);
        }
        let refunds = Vec::from_iter(twins.refunds.iter().map(|refund| refund.1));
        problem.fixed_cost = twins.fixed_cost;
        problem.restorer.reductions.push(Reduction::Merged(twins));
        problem.replace(merged);
        problem.costs.extend(refunds);
        Some(problem)
    }

    /// With every reduction, and without costs; `None` if there is plainly no solution.
    pub fn new(matrix: &Matrix, tuning: &Tuning) -> Option<Self> {
        let unchanged = || Self {
            matrix: matrix.clone(),
            costs: Vec::new(),
            fixed_cost: 0,
            restorer: Restorer::default(),
        };
        let mut problem = Self::merged(matrix, Vec::new()).unwrap_or_else(unchanged);
        problem.keep(unblocked(&problem.matrix, &tuning.presolve))?;
        problem.force()?;
        problem.keep(undominated(&problem.matrix, &tuning.presolve))?;
        problem.add_slack(tuning);
        Some(problem)
    }

    fn add_slack(&mut self, tuning: &Tuning) {
        if let Some(exact) = with_slack(&self.matrix, &tuning.presolve) {
            let own = 0..self.matrix.option_count() as u32;
            self.restorer.reductions.push(Reduction::Renumbered(own.collect()));
            self.matrix = exact;
        }
    }

    fn cost(&self, option: u32) -> i64 {
        self.costs.get(option as usize).copied().unwrap_or(0)
    }

    fn replace(&mut self, Residual { matrix, origin, .. }: Residual) {
        self.costs = origin.iter().map_while(|&option| self.costs.get(option as usize).copied()).collect();
        self.matrix = matrix;
        self.restorer.reductions.push(Reduction::Renumbered(origin));
    }

    fn keep(&mut self, options: Vec<u32>) -> Option<()> {
        if options.len() < self.matrix.option_count() {
            let rest = Coverage::of(&self.matrix, [])?.residual(options)?;
            self.replace(rest);
        }
        Some(())
    }

    /// Chooses the options of each item that needs all that it has.
    fn force(&mut self) -> Option<()> {
        let matrix = &self.matrix;
        let mut spare = Vec::from_iter(matrix.items.iter().map(|item| -i64::from(item.need())));
        matrix.entries().iter().for_each(|entry| spare[entry.item()] += i64::from(entry.mark.max(1)));
        spare.iter().all(|&spare| spare >= 0).then_some(())?;
        let is_forced = |&option: &u32| matrix.option(option).iter().any(|entry| spare[entry.item()] == 0);
        let (forced, mut others): (Vec<u32>, Vec<u32>) =
            (0..matrix.option_count() as u32).partition(is_forced);
        if !forced.is_empty() {
            let coverage = Coverage::of(matrix, forced.iter().copied())?;
            others.retain(|&option| coverage.fits(option));
            let rest = coverage.residual(others)?;
            self.restorer.reductions.push(Reduction::Forced(forced));
            self.replace(rest);
        }
        Some(())
    }
}

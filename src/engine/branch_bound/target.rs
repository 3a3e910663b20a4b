//! A problem without costs whose solutions cost about a target or less, so that any finder can look for a cheap one.

use super::enumeration::Core;
use super::node::Node;
use super::problem::Problem;
use super::reduced_costs::ReducedCosts;
use crate::model::matrix::{Entry, Item, Matrix};
use crate::presolve::{Residual, reduce};
use crate::tuning;

/// The core, and an item that counts reduced costs in rounded steps.
pub(crate) struct Target {
    core: Core,
    pub problem: Residual,
    /// Whether it has every solution within the target, and so can prove that there is none.
    pub is_complete: bool,
}

impl Target {
    /// `None` if it plainly has no solution. If the target `is_least`, no solution is cheaper, so the item is counted exactly where
    /// no cost is rounded. A finder that knows how many gaps to leave is far quicker.
    pub fn new(
        problem: &Problem,
        reduced: &ReducedCosts,
        target: i64,
        is_least: bool,
        tuning: &tuning::BranchBound,
    ) -> Option<Self> {
        let core = Core::new(&Node::root().domain(problem)?, reduced, target)?;
        let gap = reduced.gap(target);
        let finest = gap as f64 / tuning.target_steps;
        let costs = core.reduced_costs.iter().map(|&cost| i128::from(cost));
        let step = costs.clone().find(|&cost| cost as f64 > finest).unwrap_or(2 * gap + 2);
        let steps = |cost: i128| (cost + step / 2) / step;
        let counter = core.matrix.items.len() as u32;
        let hi = ((gap + step / 10) / step) as u32;
        let lo = if is_least && costs.clone().chain([gap]).all(|cost| cost % step == 0) { hi } else { 0 };
        let budget = Item::Primary { lo, hi };
        let mut matrix = Matrix::new(core.matrix.items.iter().copied().chain([budget]).collect());
        for (option, mark) in core.matrix.options().zip(costs.clone().map(|cost| steps(cost) as u32)) {
            matrix.push(option.iter().copied().chain((mark > 0).then_some(Entry { item: counter, mark })));
        }
        let is_complete = lo == 0 && costs.clone().all(|cost| steps(cost) * step <= cost);
        Some(Self { problem: reduce(&matrix, &[])?, core, is_complete })
    }

    /// What a finder has found, as options of the problem with costs.
    pub fn widen(&self, options: impl Iterator<Item = u32>) -> Vec<u32> {
        self.core.widen(options).collect()
    }
}

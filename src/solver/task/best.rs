//! The cheapest solutions.

use std::borrow::Cow;

use super::optimise::optimise;
use super::query::Query;
use crate::error::Result;
use crate::model::{Model, Solution};
use crate::presolve::Simplified;
use crate::solver::context::{Context, Instance};

/// Merging interchangeable items keeps only one of each set of equal solutions, and changes the options' numbers. So it
/// is for one solution, and a run that saves nothing.
pub(crate) fn best(context: &Context, query: &Query, wanted: usize) -> Result<Vec<Solution>> {
    let Query { model, .. } = query;
    let instance = query.instance();
    let Some(whole) = instance.residual(context)? else {
        return optimise(context, &instance, None, model, wanted);
    };
    let may_merge = wanted == 1 && context.plan.is_portfolio && !context.runtime.checkpoint.is_active();
    let costs = || whole.origin.iter().map(|&option| model.cost(option as usize)).collect();
    let Some(merged) = may_merge.then(|| Simplified::merged(&whole.matrix, costs())).flatten() else {
        return optimise(context, &instance, Some(whole), model, wanted);
    };
    context
        .runtime
        .events
        .note(format_args!("merged interchangeable items; options left: {}", merged.costs.len()));
    let Simplified { matrix, costs, restorer } = merged;
    let restore = |solutions: &[Solution]| {
        let own = |solution: &Solution| solution.options().iter().map(|&option| option as u32).collect();
        Vec::from_iter(
            solutions.iter().map(|solution| Solution::new(whole.widen(restorer.restore(own(solution))))),
        )
    };
    let model = Model::costed(matrix, costs, model.fixed_cost());
    let instance = Instance::bare(Cow::Borrowed(model.matrix()));
    match optimise(context, &instance, instance.residual(context)?, &model, wanted) {
        Ok(solutions) => Ok(restore(&solutions)),
        Err(error) => Err(match error.lower_bound() {
            Some(bound) => error.clone().with_best(restore(error.best_so_far()), bound),
            None => error,
        }),
    }
}

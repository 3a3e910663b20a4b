//! The cheapest solutions.

use std::borrow::Cow;

use super::explain::explain;
use super::optimise::optimise;
use super::query::Query;
use super::solve::head_start;
use crate::error::{Error, ErrorKind, Result, StopReason};
use crate::model::Solution;
use crate::presolve::Simplified;
use crate::solver::context::{Context, Instance};
use crate::solver::methods::own;
use crate::solver::own_search::Settled;
use crate::solver::plan::is_within;

pub(crate) fn best(context: &Context, query: &Query, wanted: usize) -> Result<Vec<Solution>> {
    let best = search_in_turn(context, query, wanted)?;
    if best.is_empty() {
        explain(context, query);
    }
    Ok(best)
}

/// An adapter's own searches go first. The search of the model then looks only for what is cheaper than their best.
fn search_in_turn(context: &Context, query: &Query, wanted: usize) -> Result<Vec<Solution>> {
    let search = |wanted| match &query.real {
        Some((_, stand_in)) => restored(search_model(context, query, wanted), &*stand_in.restore),
        None => search_model(context, query, wanted),
    };
    let cheap =
        query.shortcuts.as_ref().filter(|_| !query.is_unsolvable).and_then(|own| own.cheap_searches());
    let Some((searches, lower_bound)) = cheap else {
        return search((wanted, i64::MAX));
    };
    let mut searches = Vec::from_iter(searches.into_iter().map(Some));
    let (clock, tuning) = (context.runtime.deadline.clock(), &context.runtime.tuning.optimiser);
    let end = clock.ticks().saturating_add(head_start(context, query).saturating_mul(tuning.own_head_starts));
    let (mut best, mut most) = (Vec::new(), i64::MAX);
    let stop = loop {
        match own::run_alone(context, &mut searches, most, end.saturating_sub(clock.ticks())) {
            Ok(Settled::Solution(solution)) => {
                (most, best) = (query.total_cost(&solution) - 1, vec![solution])
            }
            Ok(Settled::NoSolution) => return Ok(best),
            Ok(Settled::GaveUp) if end == u64::MAX => break Error::stopped(StopReason::GaveUp),
            Ok(Settled::GaveUp) => match search((1, most)) {
                Ok(cheaper) => return Ok(if cheaper.is_empty() { best } else { cheaper }),
                Err(error) => break error,
            },
            Err(error) => break error,
        }
        if most < lower_bound {
            return Ok(best);
        } else if is_within(context.plan.gap, most + 1, lower_bound) {
            break Error::stopped(StopReason::GaveUp);
        }
    };
    if stop.kind() != ErrorKind::Stopped {
        return Err(stop);
    }
    let best = if stop.best_so_far().is_empty() { best } else { stop.best_so_far().into() };
    let lower_bound = stop.lower_bound().map_or(lower_bound, |bound| bound.max(lower_bound));
    Err(stop.with_best(best, lower_bound))
}

/// So many solutions that cost no more than some total.
///
/// Merging interchangeable items keeps only one of each set of equal solutions, and changes the options' numbers. So it
/// is for one solution, and a run that saves nothing.
fn search_model(context: &Context, query: &Query, wanted: (usize, i64)) -> Result<Vec<Solution>> {
    let Query { model, .. } = query;
    if query.is_unsolvable && model.is_deferred() && !context.runtime.checkpoint.is_active() {
        return Ok(Vec::new());
    }
    let instance = query.instance();
    let Some(whole) = instance.residual(context)? else {
        return optimise(context, &instance, None, model, wanted);
    };
    let may_merge = wanted.0 == 1 && context.plan.is_portfolio && !context.runtime.checkpoint.is_active();
    let costs = || whole.origin.iter().map(|&option| model.cost(option as usize)).collect();
    let Some(merged) = may_merge.then(|| Simplified::merged(&whole.matrix, costs())).flatten() else {
        return optimise(context, &instance, Some(whole), model, wanted);
    };
    context
        .runtime
        .events
        .note(format_args!("merged interchangeable items; options left: {}", merged.costs.len()));
    let Simplified { matrix, costs, fixed_cost, restorer } = merged;
    let model = model.recast(matrix, costs, model.fixed_cost().saturating_add(fixed_cost));
    let instance = Instance::bare(Cow::Borrowed(model.matrix()));
    restored(optimise(context, &instance, instance.residual(context)?, &model, wanted), &|solution| {
        let own = solution.options().iter().map(|&option| option as u32).collect();
        Solution::new(whole.widen(restorer.restore(own)))
    })
}

/// Turns the solutions of a finished or a stopped search into another model's.
fn restored(ended: Result<Vec<Solution>>, restore: &dyn Fn(&Solution) -> Solution) -> Result<Vec<Solution>> {
    let all = |solutions: &[Solution]| solutions.iter().map(restore).collect();
    ended.map(|solutions| all(&solutions)).map_err(|error| match error.lower_bound() {
        Some(bound) => error.clone().with_best(all(error.best_so_far()), bound),
        None => error,
    })
}

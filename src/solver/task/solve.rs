//! Finding one solution.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::list::list_afresh;
use super::query::Query;
use crate::engine::{Finder, Outcome};
use crate::error::{Error, Result, StopReason};
use crate::model::Solution;
use crate::model::matrix::Matrix;
use crate::solver::portfolio::{Context, Finders, Finding, Instance, OwnFinder};
use crate::solver::runtime::Sink;

/// With a seed, the search goes another way.
pub(crate) fn solve(context: &Context, query: &Query, seed: Option<u64>) -> Result<Option<Solution>> {
    if query.is_unsolvable {
        return Ok(None);
    }
    match (&query.own_search, seed) {
        (Some(new), _) => {
            // Seed 0 is the search's own order.
            let search = new(seed.map_or(0, |seed| seed.wrapping_add(1)));
            own_first(context, query, OwnFinder { search, tuning: context.runtime.tuning })
        }
        (None, Some(seed)) => shuffled(context, query, seed),
        (None, None) => solve_instance(context, query.instance(), None),
    }
}

/// An adapter's own search comes before the model is read, and is alone if there is no room for that.
fn own_first(context: &Context, query: &Query, mut own: OwnFinder) -> Result<Option<Solution>> {
    let runtime = &context.runtime;
    let tuning = &runtime.tuning.portfolio;
    let head_start = tuning.warm_up + tuning.own_start_per_byte * query.model.bytes();
    let ticks = if runtime.memory.has_room_for(&query.model) { head_start } else { u64::MAX };
    let method = own.search.description();
    match own.advance(ticks, &runtime.deadline) {
        Some(Outcome::Found(job)) => {
            runtime.events.note(format_args!("found a first solution with {method}"));
            Ok(Some(Solution::new(job.forced())))
        }
        Some(_) => {
            runtime.events.note(format_args!("there is no solution, by {method}"));
            if !query.model.is_deferred() {
                explain(context, &query.instance());
            }
            Ok(None)
        }
        None => runtime.deadline.check().and_then(|()| solve_instance(context, query.instance(), Some(own))),
    }
}

/// Puts the options in a random order, so that every engine goes another way.
fn shuffled(context: &Context, query: &Query, seed: u64) -> Result<Option<Solution>> {
    let matrix = query.model.matrix();
    let mut order = Vec::from_iter(0..matrix.option_count() as u32);
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    let mut shuffled = Matrix::new(matrix.items.clone());
    order.iter().for_each(|&option| shuffled.push(matrix.option(option).iter().copied()));
    let solution = solve_instance(
        context,
        Instance::bare(Cow::Owned(shuffled)).with_model_items(query.model_items),
        None,
    )?;
    Ok(solution.map(|solution| Solution::new(solution.options().iter().map(|&option| order[option]))))
}

fn solve_instance(context: &Context, instance: Instance, own: Option<OwnFinder>) -> Result<Option<Solution>> {
    let Context { plan, runtime } = context;
    let Some(whole) = instance.residual(context)? else { return Ok(None) };
    if plan.search.is_none() && plan.sweep.is_none() {
        return match Finders::settle(context, &whole, u64::MAX)? {
            Some(Finding::Solution(job)) => Ok(Some(Solution::new(job.forced()))),
            Some(Finding::NoSolution) => Ok(None),
            None => Err(Error::stopped(StopReason::GaveUp)),
        };
    }
    let first = OnceLock::new();
    let deadline = &runtime.deadline;
    let outlet = |batch: Vec<Solution>| {
        first.get_or_init(|| batch.into_iter().next());
        deadline.set_closed(true);
    };
    let ended =
        list_afresh(context, &instance, &whole, &Sink::opening(&outlet, None, 1, runtime.tuning), own);
    if let Some(solution) = first.into_inner() {
        return Ok(solution);
    }
    ended?;
    explain(context, &instance);
    Ok(None)
}

/// Looks for a short reason why there is no solution. The answer stands, whatever becomes of that.
fn explain(context: &Context, instance: &Instance) {
    if context.runtime.events.wants_reason()
        && let Ok(Some(whole)) = instance.residual(context)
    {
        let _ = Finders::explain(context, &whole);
    }
}

//! Finding one solution.

use std::borrow::Cow;
use std::sync::OnceLock;

use num_bigint::BigUint;

use super::query::Query;
use crate::engine::{Finder, Outcome};
use crate::error::{Error, Result, StopReason};
use crate::model::Solution;
use crate::model::matrix::Matrix;
use crate::presolve::Residual;
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Searcher, list_by_sweeps};
use crate::solver::lineup;
use crate::solver::methods::{Answer, Shared, finder};
use crate::solver::own_search::OwnFinder;
use crate::solver::plan::Task;
use crate::solver::runtime::{SearchState, Sink};

/// About the ticks for each of its bytes that building a model takes.
const BUILDING_COST: u64 = 2;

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
    let head_start = runtime.tuning.methods.warm_up + BUILDING_COST * query.model.bytes();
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
    // A search sends its solution to a sink, which ends the run.
    let (first, deadline) = (OnceLock::new(), &runtime.deadline);
    let outlet = |batch: Vec<Solution>| {
        first.get_or_init(|| batch.into_iter().next());
        deadline.set_closed(true);
    };
    let sink = Sink::opening(&outlet, None, 1, runtime.tuning);
    let ended = if plan.search.is_none() && plan.sweep.is_some() {
        list_by_sweeps(context, &instance, SearchState::whole(None), &sink).map(|()| None)
    } else {
        run_methods(context, &instance, &whole, &sink, own)
    };
    let solution = first.into_inner().map_or(ended, Ok)?;
    if solution.is_none() {
        explain(context, &instance);
    }
    Ok(solution)
}

/// `None` if there is no solution, or if the search has sent one to the sink.
fn run_methods(
    context: &Context,
    instance: &Instance,
    whole: &Residual,
    sink: &Sink,
    own: Option<OwnFinder>,
) -> Result<Option<Solution>> {
    let searcher = context.plan.search.map(|_| Searcher::new(context, instance)).transpose()?;
    let shared = Shared {
        searcher: searcher.as_ref(),
        sink: Some(sink),
        own: own.into(),
        ..Shared::new(context, Task::Solve, whole)
    };
    let mut schedule = lineup::schedule(&shared);
    loop {
        match schedule.run()?.ok_or_else(|| Error::stopped(StopReason::GaveUp))? {
            Answer::Found(job) => return Ok(Some(Solution::new(job.forced()))),
            Answer::Swept(sweeper) if sweeper.count() != 0 => {
                // With no memory to read a solution back, the other methods go on.
                if let Some(index) = sweeper.into_index()? {
                    return Ok(Some(Solution::new(whole.widen(index.solution(BigUint::ZERO)))));
                }
            }
            _ => return Ok(None),
        }
    }
}

/// Has the refuters look for a short reason why there is no solution. The answer stands, whatever becomes of that.
fn explain(context: &Context, instance: &Instance) {
    if context.runtime.events.wants_reason()
        && let Ok(Some(whole)) = instance.residual(context)
    {
        let _ =
            finder::run_only(context, &whole, &[finder::refuters], context.runtime.tuning.tasks.explaining);
    }
}

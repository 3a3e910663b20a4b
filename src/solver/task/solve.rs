//! Finding one solution.

use std::borrow::Cow;
use std::sync::OnceLock;

use num_bigint::BigUint;

use super::explain::explain;
use super::query::Query;
use crate::error::{Error, Result, StopReason};
use crate::model::Solution;
use crate::model::matrix::Matrix;
use crate::presolve::Residual;
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Searcher, list_by_sweeps};
use crate::solver::lineup;
use crate::solver::methods::own::{self, Searches};
use crate::solver::methods::{Answer, Shared};
use crate::solver::own_search::Settled;
use crate::solver::plan::Task;
use crate::solver::runtime::{SearchState, Sink};

/// About the ticks for each of its bytes that building a model takes.
const BUILDING_COST: u64 = 2;

/// With a seed, the search goes another way.
pub(crate) fn solve(context: &Context, query: &Query, seed: Option<u64>) -> Result<Option<Solution>> {
    if query.is_unsolvable {
        return Ok(None);
    }
    let mut own = Vec::from_iter(query.shortcuts.iter().flat_map(|own| own.searches(seed)).map(Some));
    // An adapter's own searches come before the model is read.
    let solution = match own::run_alone(context, &mut own, i64::MAX, head_start(context, query))? {
        Settled::Solution(solution) => Some(solution),
        Settled::NoSolution => None,
        Settled::GaveUp if query.model.check_size().is_err() => {
            return Err(Error::stopped(StopReason::GaveUp));
        }
        Settled::GaveUp => match seed {
            Some(seed) => shuffled(context, query, seed, &mut own)?,
            None => {
                solve_instance(context, query.instance(), &mut own, &|solution| query.restored(solution))?
            }
        },
    };
    if solution.is_none() {
        explain(context, query);
    }
    Ok(solution)
}

/// The ticks for which an adapter's own searches are alone: as long as building the model takes, or for ever if there is no room for that.
pub(super) fn head_start(Context { runtime, .. }: &Context, query: &Query) -> u64 {
    if query.model.check_size().is_ok() && runtime.memory.has_room_for(&query.model) {
        runtime.tuning.methods.warm_up + BUILDING_COST * query.model.bytes()
    } else {
        u64::MAX
    }
}

/// Puts the options in a random order, so that every engine goes another way.
fn shuffled(context: &Context, query: &Query, seed: u64, own: &mut Searches) -> Result<Option<Solution>> {
    let matrix = query.model.matrix();
    let mut order = Vec::from_iter(0..matrix.option_count() as u32);
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    let mut shuffled = Matrix::new(matrix.items.clone());
    order.iter().for_each(|&option| shuffled.push(matrix.option(option).iter().copied()));
    let instance = Instance::bare(Cow::Owned(shuffled)).with_model_items(query.model_items);
    solve_instance(context, instance, own, &|solution| {
        query.restored(Solution::new(solution.options().iter().map(|&option| order[option])))
    })
}

/// Turns a solution of an instance into one of the caller's model.
type Restore<'a> = &'a (dyn Fn(Solution) -> Solution + Sync);

fn solve_instance(
    context: &Context,
    instance: Instance,
    own: &mut Searches,
    restore: Restore,
) -> Result<Option<Solution>> {
    let Context { plan, runtime } = context;
    let Some(whole) = instance.residual(context)? else { return Ok(None) };
    // A search sends its solution to a sink, which ends the run.
    let (first, deadline) = (OnceLock::new(), &runtime.deadline);
    let outlet = |batch: Vec<Solution>| {
        first.get_or_init(|| batch.into_iter().next().map(restore));
        deadline.set_closed(true);
    };
    let sink = Sink::opening(&outlet, None, 1, runtime.tuning);
    let ended = if plan.search.is_none() && plan.sweep.is_some() {
        list_by_sweeps(context, &instance, SearchState::whole(None), &sink).map(|()| None)
    } else {
        run_methods(context, &instance, &whole, &sink, own, restore)
    };
    first.into_inner().map_or(ended, Ok)
}

/// `None` if there is no solution, or if the search has sent one to the sink.
fn run_methods(
    context: &Context,
    instance: &Instance,
    whole: &Residual,
    sink: &Sink,
    own: &mut Searches,
    restore: Restore,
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
            Answer::Own(solution) => return Ok(Some(solution)),
            Answer::Found(job) => return Ok(Some(restore(Solution::new(job.forced())))),
            Answer::Swept(sweeper) if sweeper.count() != 0 => {
                // With no memory to read a solution back, the other methods go on.
                if let Some(index) = sweeper.into_index()? {
                    return Ok(Some(restore(Solution::new(whole.widen(index.solution(BigUint::ZERO))))));
                }
            }
            _ => return Ok(None),
        }
    }
}

//! Counting and listing by sweeps, with no rival. A job that outgrows memory even so is cut in two.

use num_bigint::BigUint;

use super::sweep_design::Goal;
use super::sweeper::{Status, Sweeper};
use crate::count::Count;
use crate::engine::Budget;
use crate::error::{Error, Result, StopReason};
use crate::job::{Job, Step};
use crate::model::matrix::Matrix;
use crate::presolve::{Residual, reduce};
use crate::solver::context::{Context, Instance};
use crate::solver::runtime::{SearchState, Sink, Standing};

/// The ticks that finding one option of a solution by its rank takes.
const UNRANKING_COST: u64 = 150;

pub(crate) fn count_by_sweeps(
    context: &Context,
    instance: &Instance,
    mut state: SearchState,
) -> Result<Count> {
    match sweep_jobs(context, instance, &mut state, None) {
        Ok(()) => Ok(state.count),
        Err(error) => Err(error.map_partial(|_| state.count)),
    }
}

/// Cuts an instance's count into so many saved sweeps, once a sweep has so many bytes of states. `None` if memory is short.
pub(crate) fn divide_count(
    context: &Context,
    instance: &Instance,
    parts: usize,
    bytes: usize,
) -> Result<Option<Vec<Vec<u64>>>> {
    let Some(whole) = instance.residual(context)? else { return Ok(None) };
    Sweeper::new(context, &whole.matrix, Goal::Count(Some((instance, &whole))))?.divide(parts, bytes)
}

/// Counts under one of the parts that a sweep of a matrix was [divided](Sweeper::divide) into, or goes on with that.
pub(crate) fn count_part(context: &Context, matrix: &Matrix, words: &[u64]) -> Result<Count> {
    let checkpoint = &context.runtime.checkpoint;
    let whole = reduce(matrix, &[]).ok_or_else(|| checkpoint.damaged())?;
    let mut sweeper = Sweeper::of_part(context, &whole.matrix, words)?;
    match sweeper.finish(f64::INFINITY)? {
        Status::Done => Ok(sweeper.count()),
        _ => Err(Error::stopped(StopReason::Memory)),
    }
}

pub(crate) fn list_by_sweeps(
    context: &Context,
    instance: &Instance,
    mut state: SearchState,
    sink: &Sink,
) -> Result<()> {
    sweep_jobs(context, instance, &mut state, Some(sink))
}

fn sweep_jobs(
    context: &Context,
    instance: &Instance,
    state: &mut SearchState,
    sink: Option<&Sink>,
) -> Result<()> {
    let runtime = &context.runtime;
    while let Some((job, others)) = state.jobs.pop().map(Job::split_deep) {
        state.jobs.extend(others);
        let Some(rest) = reduce(&instance.matrix, &job.steps) else { continue };
        state.jobs.push(job.clone());
        runtime.checkpoint.set_search(state);
        let goal = match sink {
            Some(_) => Goal::Index,
            None => Goal::Count(job.steps.is_empty().then_some((instance, &rest))),
        };
        let mut sweeper = Sweeper::new(context, &rest.matrix, goal)?;
        let count = match (sweeper.finish(f64::INFINITY)?, sink) {
            (Status::Done, Some(sink)) => send_all(context, sweeper, &rest, state, sink)?,
            (Status::Done, None) => Some(sweeper.count()),
            _ => None,
        };
        state.jobs.pop();
        if let Some(count) = count {
            state.count.0 += count.0 * job.images.len();
        } else {
            runtime.events.note(format_args!("the sweep outgrew the memory limit, so it is cut in two"));
            let option = rest.tightest_option().ok_or_else(|| Error::stopped(StopReason::Memory))?;
            state.jobs.push(Job { steps: [&job.steps[..], &[Step::Fork(option)]].concat(), ..job });
        }
        if runtime.deadline.must_pause() && !state.is_done() {
            runtime.end_pause(None, |checkpoint| checkpoint.set_search(state))?;
        }
    }
    Ok(())
}

/// Sends the solutions of a finished sweep of the last job of `state`, which leaves the problem `rest`.
/// Returns their number, unless there is no memory to number them.
pub(crate) fn send_all(
    context: &Context,
    sweeper: Sweeper,
    rest: &Residual,
    state: &SearchState,
    sink: &Sink,
) -> Result<Option<Count>> {
    let runtime = &context.runtime;
    let count = sweeper.count();
    let Some(index) = sweeper.into_index()? else { return Ok(None) };
    let (job, others) = state.jobs.split_last().expect("the sweep was of the last job");
    let mut batch = sink.batch();
    let mut rank = BigUint::ZERO;
    let start = runtime.deadline.now();
    while rank < count.0 {
        let options = Vec::from_iter(job.forced().chain(rest.widen(index.solution(rank.clone()))));
        runtime.deadline.spend(UNRANKING_COST * (1 + options.len() as u64));
        batch.push(&options, &job.images);
        rank += 1u8;
        if runtime.deadline.must_pause() && rank < count.0 {
            batch.flush();
            let sent = Count(&state.count.0 + &rank);
            runtime.report(|_| {
                let seconds = (runtime.deadline.now() - start).as_secs_f64() * runtime.workers.count() as f64;
                Standing::counting(
                    sent.clone(),
                    seconds * (count.to_f64() / Count(rank.clone()).to_f64() - 1.0),
                )
            });
            runtime.end_pause(None, |checkpoint| {
                let later = index.rest(rank.clone()).into_iter();
                let later = later.map(|step| step.map(|option| rest.origin[option as usize]));
                let job = Job {
                    steps: job.steps.iter().copied().chain(later).collect(),
                    images: job.images.clone(),
                };
                checkpoint.set_search(&SearchState {
                    jobs: [others, &[job]].concat(),
                    count: sent,
                    key: state.key.clone(),
                    is_share: state.is_share,
                    is_swept: true,
                    ..SearchState::default()
                });
            })?;
        }
    }
    batch.flush();
    Ok(Some(count))
}

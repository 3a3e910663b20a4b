//! Counting.

use std::borrow::Cow;

use num_bigint::BigUint;

use super::decomposition::{Factors, Term, factorise, terms};
use super::explain::explain;
use super::query::Query;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::model::matrix::Matrix;
use crate::presolve::reduce;
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Searcher, count_by_sweeps, count_part};
use crate::solver::lineup;
use crate::solver::methods::{Answer, Shared};
use crate::solver::plan::Task;
use crate::solver::runtime::SearchState;
use crate::store::{Decimal, Open};

/// Wherever it is stopped, a count has a partial count, if only 0.
pub(crate) fn count(context: &Context, query: &Query) -> Result<Count> {
    let runtime = &context.runtime;
    if let Some(result) = runtime.checkpoint.result() {
        return Ok(result);
    }
    let count = runtime.saving_if_stopped(sum_terms(context, query))?;
    runtime.save_result(&count)?;
    if count == 0 {
        explain(context, query);
    }
    Ok(count)
}

fn sum_terms(context: &Context, query: &Query) -> Result<Count> {
    let mut sum = BigUint::ZERO;
    for (index, Term { instance, weight }) in terms(query).enumerate() {
        if index > 0 {
            context.runtime.events.note(format_args!("counting the solutions that a symmetry fixes"));
        }
        let at_least = |partial: Count| Count((&sum + partial.0 * weight) / query.class_order());
        context.runtime.progress.set_scale(Count(sum.clone()), weight, query.class_order());
        sum += count_instance(context, &instance).map_err(|error| error.map_partial(at_least))?.0 * weight;
        if sum == BigUint::ZERO || context.plan.enough.as_ref().is_some_and(|enough| sum >= enough.0) {
            break;
        }
    }
    Ok(Count(sum / query.class_order()))
}

/// What one job of a folder counts of a matrix.
pub(crate) enum Share<'a> {
    Whole,
    Search(Open),
    /// A part of a sweep.
    Sweep(&'a [u64]),
}

/// Counts one job of a folder. Each share comes with a matrix and its number in the plan.
pub(crate) fn count_shares<'a>(
    context: &Context,
    shares: impl Iterator<Item = (usize, &'a Matrix, Share<'a>)>,
) -> Result<()> {
    let runtime = &context.runtime;
    let checkpoint = &runtime.checkpoint;
    // Equal matrices have one fingerprint, so the record holds one share at a time.
    for (number, matrix, share) in shares.skip(checkpoint.record(|record| record.shares.len()).unwrap_or(0)) {
        if let Share::Search(search) = &share {
            checkpoint.record(|record| {
                if record.open.is_empty() && record.counted.is_empty() {
                    record.open.push(search.clone());
                }
            });
        }
        let count = match share {
            Share::Sweep(words) => count_part(context, matrix, words),
            _ => count_instance(context, &Instance::bare(Cow::Borrowed(matrix))),
        };
        let count = runtime.saving_if_stopped(count.map_err(Error::without_partial))?;
        // A saved sweep can only be of this share, and a later one of an equal matrix must not take it for its own.
        checkpoint.drop_snapshot();
        checkpoint.record(|record| {
            record.shares.push((number, Decimal(count)));
            record.open.clear();
            record.counted.clear();
        });
    }
    runtime.save_result(&Count::default())
}

/// Counts an instance, or the share of it that the checkpoint has, from where the checkpoint has got to.
pub(super) fn count_instance(context: &Context, instance: &Instance) -> Result<Count> {
    let runtime = &context.runtime;
    let Some(key) = runtime.checkpoint.key(&instance.matrix) else {
        return count_from(context, instance, None, None);
    };
    if let Some(count) = runtime.checkpoint.counted(&key) {
        return Ok(count);
    }
    let saved = runtime.checkpoint.search(&key, &instance.matrix, usize::MAX)?;
    let was_saved = saved.is_some();
    let start = runtime.deadline.now();
    let count = count_from(context, instance, Some(&key), saved)?;
    if was_saved || runtime.deadline.now() - start >= runtime.tuning.tasks.least_saved_time {
        runtime.checkpoint.set_counted(&key, &count);
        if runtime.deadline.must_pause() {
            runtime.end_pause(None, |_| {})?;
        }
    }
    Ok(count)
}

fn count_from(
    context: &Context,
    instance: &Instance,
    key: Option<&str>,
    saved: Option<SearchState>,
) -> Result<Count> {
    // A search alone is for comparing engines, and takes the problem as it is.
    let whole = match factorise(context, instance, context.plan.sweep.is_some() && saved.is_none())? {
        Factors::Zero => return Ok(Count::default()),
        Factors::Components(components) => return multiply(context, components),
        Factors::Whole(whole) => whole,
    };
    let checkpoint = &context.runtime.checkpoint;
    if saved.is_none()
        && !checkpoint.has_snapshot_of(&whole.matrix)
        && let Some(exact) = instance.with_slack(context, &whole)
    {
        context
            .runtime
            .events
            .note(format_args!("nearly all optional items must be covered, so the rest are counted"));
        return count_instance(context, &Instance::bare(Cow::Owned(exact)));
    }
    // A saved sweep is either of the whole, beside any search, or of the job with which the search would go on.
    let is_of_job = |state: &SearchState| {
        let rest =
            state.jobs.last().and_then(|job| reduce(&instance.matrix, &job.clone().split_deep().0.steps));
        rest.is_some_and(|rest| checkpoint.has_snapshot_of(&rest.matrix))
    };
    let resumes_job = checkpoint.has_snapshot() && saved.as_ref().is_some_and(is_of_job);
    if resumes_job || context.plan.search.is_none() {
        let state = match saved {
            Some(state) if resumes_job || state.is_share || !checkpoint.has_snapshot_of(&whole.matrix) => {
                state
            }
            Some(_) => SearchState::whole(None),
            None => SearchState::whole(key),
        };
        return count_by_sweeps(context, instance, state);
    }
    let searcher = Searcher::exhaustive(context, instance)?;
    let saved = match saved {
        // Any other method would count all of the matrix.
        Some(mut share) if share.is_share => return searcher.finish(&mut share, None).map(|()| share.count),
        saved => saved,
    };
    let shared = Shared {
        searcher: Some(&searcher),
        instance: Some(instance),
        key,
        saved: saved.into(),
        ..Shared::new(context, Task::Count, &whole)
    };
    let answer = lineup::schedule(&shared).run();
    match answer.map_err(|error| error.map_partial(|_| shared.found.take()))? {
        Some(Answer::Counted(count)) => Ok(count),
        Some(Answer::Swept(sweeper)) => Ok(sweeper.count()),
        _ => unreachable!("the search never gives up, and a count has no other answers"),
    }
}

fn multiply(context: &Context, components: Vec<Matrix>) -> Result<Count> {
    context
        .runtime
        .events
        .note(format_args!("the problem falls into {} independent parts", components.len()));
    let mut factors = Vec::new();
    for component in components {
        // While a component is uncounted, the product may still be 0.
        let count = count_instance(context, &Instance::bare(Cow::Owned(component)))
            .map_err(|error| error.map_partial(|_| Count::default()))?;
        if count == 0 {
            return Ok(count);
        }
        factors.push(count.0);
    }
    Ok(Count::product(factors))
}

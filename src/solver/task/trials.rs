//! Short trials that tell what a count will take, for estimates and for splitting.

use std::borrow::Cow;
use std::time::Duration;

use super::count::count_instance;
use super::decomposition::{Factors, factorise};
use crate::count::Count;
use crate::error::Result;
use crate::job::Job;
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Goal, Searcher, Status, Sweeper, TreeEstimator};
use crate::solver::runtime::SearchState;

/// An instance's count as a product: a number for the components that take next to no time, and the others.
pub(super) fn hard_factors<'a>(
    context: &Context,
    instance: Instance<'a>,
) -> Result<(Count, Vec<Instance<'a>>)> {
    let components = match factorise(context, &instance, true)? {
        Factors::Zero => return Ok((Count::default(), Vec::new())),
        Factors::Whole(_) => return Ok((1.into(), vec![instance])),
        Factors::Components(components) => components,
    };
    let time = context.runtime.tuning.tasks.easy_component_time;
    let mut known = Count::from(1);
    let mut hard = Vec::new();
    for component in components.into_iter().map(|matrix| Instance::bare(Cow::Owned(matrix))) {
        match context.trial(time, |context| count_instance(context, &component))? {
            Some(count) if count == 0 => return Ok((count, Vec::new())),
            Some(count) => known.0 *= count.0,
            None => hard.push(component),
        }
    }
    Ok((known, hard))
}

/// An estimator for each worker, taught by a real search of some jobs for so long.
pub(super) fn estimators<'s>(searcher: &'s Searcher, jobs: &[Job], time: Duration) -> Vec<TreeEstimator<'s>> {
    let runtime = &searcher.context.runtime;
    let mut state = SearchState::new(jobs.into(), None);
    runtime.pool(&*searcher.engine, &runtime.deadline.within(time)).advance(&mut state, u64::MAX);
    runtime.events.add_nodes(state.nodes);
    let mut estimators = Vec::from_iter((0..searcher.threads).map(|seed| searcher.estimator(seed as u64)));
    estimators.iter_mut().for_each(|estimator| estimator.learn_from(&state));
    estimators
}

pub(super) struct SweepForecast {
    pub seconds: f64,
    pub may_outgrow_memory: bool,
    pub divides_well: bool,
}

/// The forecast for a sweep, if after a trial it is ahead of a search that takes so many seconds on one thread.
pub(super) fn sweep_forecast(
    context: &Context,
    instance: &Instance,
    search_seconds: f64,
    trial: Duration,
) -> Result<Option<SweepForecast>> {
    let Some(whole) = instance.residual(context)? else { return Ok(None) };
    let rival_seconds = if context.plan.search.is_some() { search_seconds } else { f64::INFINITY };
    let forecast = context.trial(trial, |context| {
        let start = context.runtime.deadline.now();
        let most = rival_seconds * 1e9;
        if context.plan.sweep.is_none() || most < Sweeper::set_up_ticks(&whole.matrix) as f64 {
            return Ok(None);
        }
        let Ok(mut sweeper) = Sweeper::new(context, &whole.matrix, Goal::Count(Some((instance, &whole))))
        else {
            return Ok(None);
        };
        let is_ahead = sweeper
            .finish(most)
            .map_or_else(|_| sweeper.likely_ticks_left() < most, |status| status == Status::Done);
        Ok(is_ahead.then(|| SweepForecast {
            seconds: (context.runtime.deadline.now() - start).as_secs_f64() + sweeper.seconds_left(),
            may_outgrow_memory: sweeper.may_outgrow_memory(),
            divides_well: sweeper.divides_well(),
        }))
    })?;
    context.runtime.deadline.check()?;
    let least_gain = context.runtime.tuning.forecast.least_risky_sweep_gain;
    Ok(forecast.flatten().filter(|sweep| {
        !sweep.may_outgrow_memory || sweep.divides_well || rival_seconds > least_gain * sweep.seconds
    }))
}

//! Forecasting a count.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::BigUint;

use super::count::count;
use super::query::Query;
use super::trials::{SweepForecast, estimators, hard_factors, sweep_forecast};
use crate::count::Count;
use crate::error::Result;
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Samples, Searcher};
use crate::symmetry;

/// A forecast of a count; see [`Solver::estimate`](crate::Solver::estimate).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The count finished in time, so the figures are not forecasts.
    pub is_exact: bool,
    /// Whether the samples can support a forecast. If not, all figures may be too low by orders of magnitude.
    pub is_reliable: bool,
    /// The likely number of solutions.
    pub count: Count,
    /// An error bar: two standard errors down and three up, since samples tend to miss the rare
    /// large values. `None` if the samples were too few or too uneven for one; then
    /// the count is more likely low than high, and may be so by orders of magnitude.
    pub count_range: Option<RangeInclusive<Count>>,
    /// The likely time that counting takes on the solver's threads.
    pub seconds: f64,
    /// An error bar for that, which also allows for the method's bias.
    pub seconds_range: RangeInclusive<f64>,
}

pub(crate) fn estimate(context: &Context, query: &Query, effort: Duration) -> Result<Estimate> {
    let runtime = &context.runtime;
    let tuning = &runtime.tuning.forecast;
    if let Some(count) = context.trial(effort / 4, |context| count(context, query))? {
        let seconds = runtime.deadline.now().as_secs_f64();
        let count_range = Some(count.clone()..=count.clone());
        return Ok(Estimate {
            is_exact: true,
            is_reliable: true,
            count,
            count_range,
            seconds,
            seconds_range: seconds..=seconds,
        });
    }
    let trial = runtime.deadline.now().as_secs_f64();
    let mut is_time_reliable = true;
    // Symmetric solutions are too rare to matter, so the first of Burnside's terms stands for all.
    let (known, components) = hard_factors(context, query.instance())?;
    let mut log_count = ln(&known) - (query.class_order() as f64).ln();
    let mut variance = 0.0;
    // The least, the likely and the most.
    let mut seconds = [0.0; 3];
    for (index, component) in components.iter().enumerate() {
        // Setting up takes time too, so each step gets its share of what is really left.
        let time_left = || effort.saturating_sub(runtime.deadline.now()) / (components.len() - index) as u32;
        let samples = sample_tree(context, component, time_left().mul_f64(2.0 / 3.0))?;
        log_count += samples.solutions.mean().unwrap_or(f64::NEG_INFINITY);
        variance += samples.solutions.error().powi(2);
        let search = samples.likely_seconds();
        let error = 2.0 * (2.0 * samples.seconds.error()).exp();
        let searched =
            [1.0 / error, 1.0, error].map(|factor| factor * search / runtime.workers.count() as f64);
        let are_times_even = samples.seconds.error() < tuning.most_error;
        // A trial may end before a losing sweep is given up.
        let loses = |sweep: &SweepForecast| {
            context.plan.search.is_some()
                && sweep.seconds > if are_times_even { search } else { error * search }
        };
        let sweep = sweep_forecast(context, component, search, time_left().min(effort / 4))?;
        let own = match sweep.filter(|sweep| !loses(sweep)) {
            None => {
                is_time_reliable &= are_times_even;
                searched
            }
            Some(SweepForecast { seconds, may_outgrow_memory, .. }) => {
                let most = if may_outgrow_memory { searched[2] } else { seconds * tuning.sweep_error };
                [seconds / tuning.sweep_error, seconds, most]
            }
        };
        seconds = std::array::from_fn(|index| seconds[index] + own[index]);
    }
    // The trial has shown that the count takes longer than it did, so samples that say otherwise have missed most of the tree.
    is_time_reliable &= seconds[2] >= trial;
    let seconds = seconds.map(|seconds| seconds.max(trial));
    let error = variance.sqrt();
    Ok(Estimate {
        is_exact: false,
        is_reliable: is_time_reliable && error < tuning.most_error,
        count: exp(log_count),
        count_range: (error < tuning.most_error)
            .then(|| exp(log_count - 2.0 * error)..=exp(log_count + 3.0 * error)),
        seconds: seconds[1],
        seconds_range: seconds[0]..=seconds[2],
    })
}

/// Probes of the tree that a count would search, on every worker.
fn sample_tree(context: &Context, instance: &Instance, effort: Duration) -> Result<Samples> {
    let runtime = &context.runtime;
    let deadline = runtime.deadline.within(effort);
    let group = instance.group(context, effort.as_nanos().min(1 << 32) as u64 / 4)?;
    let jobs = symmetry::split(&instance.matrix, &group, f64::INFINITY, runtime.tuning);
    let searcher = Searcher::exhaustive(context, instance)?;
    let estimators = estimators(&searcher, &jobs, effort / 5);
    let mut workers = Vec::from_iter(estimators.into_iter().map(|estimator| (estimator, Samples::default())));
    runtime
        .workers
        .for_each(&mut workers, |(estimator, samples)| *samples = estimator.estimate(&jobs, &deadline));
    let mut all = Samples::default();
    workers.into_iter().for_each(|(_, samples)| all.append(samples));
    runtime.deadline.check().map(|()| all)
}

fn ln(count: &Count) -> f64 {
    let (top, shift) = count.leading();
    top.ln() + shift * std::f64::consts::LN_2
}

fn exp(ln: f64) -> Count {
    let shift = (ln / std::f64::consts::LN_2 - 50.0).max(0.0) as u64;
    Count(BigUint::from((ln - shift as f64 * std::f64::consts::LN_2).exp().round() as u64) << shift)
}

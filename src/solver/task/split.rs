//! Cutting a count or a listing into jobs of about equal work.
//!
//! Estimates are noisy, so the search is cut into many more *cubes* than there are jobs, the largest
//! cube first, and each job gets an assortment whose errors cancel. A cube is a plain job of the search.
//!
//! A count that a sweep is quicker at is cut by its states instead, or stays whole if its parts would repeat each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Mutex;

use super::decomposition::{Term, terms};
use super::query::Query;
use super::trials::{estimators, hard_factors, sweep_forecast};
use crate::count::Count;
use crate::engine::Budget;
use crate::error::Result;
use crate::job::Job;
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Samples, Searcher, TreeEstimator, divide_count};
use crate::sort;
use crate::store::{Assignment, Decimal, Plan};
use crate::symmetry;
use crate::sync::lock;

struct Cube {
    job: Job,
    seconds: f64,
}

enum Cut {
    Cubes(Vec<Cube>),
    /// A saved sweep for each job.
    Sweeps(Vec<Vec<u64>>),
}

/// Fills in a plan that has only its names and its kind, and returns its jobs.
pub(crate) fn split(context: &Context, query: &Query, plan: &mut Plan) -> Result<Vec<Assignment>> {
    let runtime = &context.runtime;
    plan.divisor = query.class_order() as u64;
    let mut instances = Vec::new();
    if !plan.is_listing {
        for Term { instance, weight } in terms(query) {
            let (known, hard) = hard_factors(context, instance)?;
            let numbers = instances.len()..instances.len() + hard.len();
            plan.terms.push((Decimal(Count(known.0 * weight)), numbers.collect()));
            instances.extend(hard);
        }
    } else if query.instance().residual(context)?.is_some() {
        instances.push(query.instance());
        plan.classes = query.classes.iter().flat_map(|classes| classes.permutations()).cloned().collect();
    }

    let mut cubes: Vec<(usize, Cube)> = Vec::new();
    let mut sweeps = vec![Vec::new(); plan.jobs];
    for (number, instance) in instances.iter().enumerate() {
        let group = instance.group(context, runtime.tuning.tasks.split_detection)?;
        let jobs = symmetry::split(&instance.matrix, &group, f64::INFINITY, runtime.tuning);
        runtime.events.add_group(group.order());
        let earlier_seconds = cubes.iter().map(|(_, cube)| cube.seconds).sum();
        match cut(context, instance, jobs, plan, earlier_seconds)? {
            Cut::Cubes(own) => cubes.extend(own.into_iter().map(|cube| (number, cube))),
            Cut::Sweeps(parts) => {
                sweeps.iter_mut().zip(parts).for_each(|(sweeps, part)| sweeps.push((number, part)))
            }
        }
        if plan.is_listing {
            plan.group = group.permutations().into();
        }
        plan.matrices.push((&*instance.matrix).into());
    }
    Ok(deal(cubes, sweeps, plan))
}

/// Cuts an instance, whose search has these jobs. The seconds of earlier instances count towards the size of a job.
fn cut(
    context: &Context,
    instance: &Instance,
    jobs: Vec<Job>,
    plan: &Plan,
    earlier_seconds: f64,
) -> Result<Cut> {
    let runtime = &context.runtime;
    let tuning = &runtime.tuning.tasks;
    let searcher = Searcher::exhaustive(context, instance)?;
    let mut estimators = estimators(&searcher, &jobs, 3 * tuning.split_trial);
    let samples = estimators[0].estimate(&jobs, &runtime.deadline.within(tuning.split_trial));
    let job_seconds = samples.likely_seconds() / plan.jobs as f64;
    let listed = if plan.is_listing { samples.solutions.mean().map_or(0.0, f64::exp) } else { 0.0 };
    let rival_seconds = if plan.is_listing { job_seconds } else { samples.likely_seconds() };
    if listed * tuning.seconds_per_solution <= job_seconds
        && let Some(sweep) = sweep_forecast(context, instance, rival_seconds, 10 * tuning.split_trial)?
    {
        let is_long = sweep.seconds >= tuning.least_divided_seconds && plan.jobs > 1;
        let bytes =
            (tuning.swept_bytes_per_job * plan.jobs).clamp(tuning.least_swept_bytes, tuning.most_swept_bytes);
        if sweep.divides_well
            && is_long
            && !plan.is_listing
            && let Some(parts) = divide_count(context, instance, plan.jobs, bytes)?
        {
            runtime.events.note(format_args!("a sweep suits this, and each job gets a part of its states"));
            return Ok(Cut::Sweeps(parts));
        } else if sweep.seconds <= job_seconds || context.plan.search.is_none() {
            runtime.events.note(format_args!("a sweep suits this, and stays in one job"));
            return Ok(Cut::Cubes(vec![Cube { job: Job::default(), seconds: sweep.seconds }]));
        }
    }

    let most_cubes = tuning.spare_cubes + tuning.most_cubes_per_job * plan.jobs;
    let mut total = earlier_seconds;
    let mut unestimated = jobs;
    // Every cube so far, and the seconds and places there of those that may still be cut.
    let mut all = Vec::new();
    let mut largest = BinaryHeap::new();
    let mut cubes = Vec::new();
    loop {
        for Cube { job, seconds } in
            estimate_each(context, &mut estimators, std::mem::take(&mut unestimated))?
        {
            // Positive floats are in the order of their bits.
            largest.push((seconds.to_bits(), all.len()));
            all.push(job);
            total += seconds;
        }
        let Some((bits, index)) = largest.pop() else { return Ok(Cut::Cubes(cubes)) };
        let mut cube = Cube { job: std::mem::take(&mut all[index]), seconds: f64::from_bits(bits) };
        let most_seconds = (total / plan.jobs as f64 / tuning.cubes_per_job).max(tuning.least_cube_seconds);
        if cube.seconds > most_seconds && plan.jobs > 1 && all.len() < most_cubes {
            total -= cube.seconds;
            unestimated = estimators[0].children(&cube.job, &runtime.deadline);
            if !unestimated.is_empty() {
                continue;
            }
            // With no branch there is no work, whatever the clock said.
            cube.seconds = 0.0;
        }
        cubes.push(cube);
    }
}

fn estimate_each(context: &Context, estimators: &mut [TreeEstimator], jobs: Vec<Job>) -> Result<Vec<Cube>> {
    let runtime = &context.runtime;
    let deadline = &runtime.deadline;
    let probes = runtime.tuning.tasks.probes_per_cube;
    let workers = estimators.len().min(jobs.len());
    let waiting = Mutex::new(jobs.into_iter());
    let cubes = Mutex::new(Vec::new());
    runtime.workers.for_each(&mut estimators[..workers], |estimator| {
        for job in std::iter::from_fn(|| lock(&waiting).next()).take_while(|_| !deadline.must_stop()) {
            let mut samples = Samples::default();
            (0..probes).for_each(|_| estimator.sample(&job, 0.0, &mut samples, deadline));
            lock(&cubes).push(Cube { job, seconds: samples.likely_seconds() });
        }
    });
    deadline.check().map(|()| std::mem::take(&mut *lock(&cubes)))
}

/// Gives each cube, with its matrix's number, to the job that has the least, the largest cube first. No
/// cube counts for less than a share of the mean, since a low estimate is often a miss.
fn deal(mut cubes: Vec<(usize, Cube)>, sweeps: Vec<Vec<(usize, Vec<u64>)>>, plan: &Plan) -> Vec<Assignment> {
    let mut assignments: Vec<Assignment> = (0..)
        .zip(sweeps)
        .map(|(job, sweeps)| Assignment { id: plan.id.clone(), job, shares: Vec::new(), sweeps })
        .collect();
    let mut loads: BinaryHeap<Reverse<(u64, usize)>> = (0..plan.jobs).map(|job| Reverse((0, job))).collect();
    let mean = cubes.iter().map(|(_, cube)| cube.seconds).sum::<f64>() / cubes.len() as f64;
    sort::by(&mut cubes, |a, b| b.1.seconds.total_cmp(&a.1.seconds));
    for (matrix, cube) in cubes {
        let Some(mut least) = loads.peek_mut() else { break };
        let Reverse((load, job)) = &mut *least;
        *load = (f64::from_bits(*load) + cube.seconds + mean / 2.0).to_bits();
        let shares = &mut assignments[*job].shares;
        match shares.iter_mut().find(|share| share.0 == matrix) {
            Some(share) => share.1.push((&cube.job).into()),
            None => shares.push((matrix, vec![(&cube.job).into()])),
        }
    }
    assignments
}

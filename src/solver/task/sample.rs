//! Exactly uniform samples: number the solutions, and draw numbers.
//!
//! A sweep's layers number them directly. Failing that, the jobs of one count do, and a tree within each; or a tree
//! within each component. Which way is taken, and the numbering, do not depend on timing, so a seed gives the same samples.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::count::count_instance;
use super::explain::explain;
use super::query::Query;
use super::sample_tree::Tree;
use crate::count::below;
use crate::engine::{Budget, Index};
use crate::error::Result;
use crate::job::{Job, Step};
use crate::model::Solution;
use crate::presolve::{Residual, components, reduce, residual_components};
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Searcher, Traced};
use crate::solver::lineup;
use crate::solver::methods::{Answer, Shared};
use crate::solver::plan::Task;
use crate::solver::runtime::{Outlet, SearchState};
use crate::symmetry::Group;

/// The ticks that a draw takes for each option of its solution.
const DRAW_COST: u64 = 100;

enum Numbering<'a> {
    Layers(Box<dyn Index>),
    /// Once tracing has taken so many ticks, a numbering that is slower to make and quicker to read takes over.
    Traced(Traced, u64),
    Jobs {
        group: Arc<Group>,
        /// Each job's images, and the solutions before it. Its branch of the tree has its number.
        jobs: Vec<(Vec<u32>, BigUint)>,
        tree: Tree<'a>,
    },
    Parts(Vec<Part<'a>>),
}

/// A component, which is drawn from on its own.
struct Part<'a> {
    /// The residual problem's number for each of its options.
    origin: Vec<u32>,
    count: BigUint,
    tree: Tree<'a>,
}

/// Sends samples until the run ends.
pub(crate) fn sample(context: &Context, query: &Query, seed: u64, outlet: Outlet) -> Result<()> {
    let deadline = &context.runtime.deadline;
    let instance = query.instance();
    let Some(whole) = instance.residual(context)? else { return Ok(()) };
    let Some((mut count, mut numbering)) =
        number(context, &instance, &whole, true)?.filter(|numbered| numbered.0 != BigUint::ZERO)
    else {
        explain(context, query);
        return Ok(());
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    loop {
        deadline.check()?;
        if matches!(&numbering, Numbering::Traced(traced, most) if traced.tracer.ticks() > *most) {
            drop(numbering);
            (count, numbering) = number(context, &instance, &whole, false)?.expect("it has had a solution");
        }
        let options = match &mut numbering {
            Numbering::Layers(index) => whole.widen(index.draw(&mut rng)).collect(),
            Numbering::Traced(Traced { tracer, origin, group }, _) => {
                let (rank, before) = (below(&count, &mut rng), tracer.ticks());
                let options = tracer.solution(u64::try_from(rank).expect("it is below the count"));
                deadline.spend(tracer.ticks() - before);
                let options =
                    Vec::from_iter(whole.widen(options.iter().map(|&option| origin[option as usize])));
                group.image(rng.u32(..group.order() as u32), &options)
            }
            Numbering::Jobs { group, jobs, tree } => {
                let rank = below(&count, &mut rng);
                let job = jobs.partition_point(|job| job.1 <= rank) - 1;
                let (images, before) = &jobs[job];
                let rank = rank - before;
                let image = usize::try_from(&rank % images.len()).expect("it is below a length");
                let options = tree.solution(job, rank / images.len())?;
                group.image(images[image], &options)
            }
            Numbering::Parts(parts) => {
                let mut options = Vec::new();
                for Part { origin, count, tree } in parts {
                    let own = tree.solution(0, below(count, &mut rng))?;
                    options.extend(whole.widen(own.into_iter().map(|option| origin[option as usize])));
                }
                options
            }
        };
        deadline.spend(DRAW_COST * (1 + options.len() as u64));
        outlet(vec![Solution::new(options)]);
    }
}

/// The count, which for layers or parts may be a lower bound, and a numbering; `None` if there is a proof of no solution.
/// Only if it `may_trace` does a sweep count.
fn number<'a>(
    context: &'a Context,
    instance: &'a Instance,
    whole: &'a Residual,
    may_trace: bool,
) -> Result<Option<(BigUint, Numbering<'a>)>> {
    let Context { plan, runtime } = context;
    // Only a sweep can take several components together.
    if plan.sweep.is_none()
        && let Some(components) = residual_components(&whole.matrix)
    {
        return count_parts(context, components);
    }
    let tuning = &runtime.tuning.tasks;
    let searcher = plan.search.map(|_| Searcher::exhaustive(context, instance)).transpose()?;
    let shared = Shared {
        searcher: searcher.as_ref(),
        instance: may_trace.then_some(instance),
        ..Shared::new(context, Task::Sample, whole)
    };
    let answer = lineup::schedule(&shared).run()?;
    let search_ticks = shared.plain_forecast.get() / runtime.tuning.methods.assumed_symmetries;
    match (answer, &searcher) {
        (Some(Answer::Counted(_)), _) => return Ok(None),
        (Some(Answer::Swept(sweeper)), _) if sweeper.is_counting() => {
            runtime.events.note(format_args!("sampling by tracing back through the layers of a count"));
            let most = search_ticks.min(tuning.most_tracing * sweeper.ticks() as f64) as u64;
            return match sweeper.into_traced() {
                Some(traced) => Ok(Some((traced.tracer.count().into(), Numbering::Traced(traced, most)))),
                None => number(context, instance, whole, false),
            };
        }
        (Some(Answer::Swept(sweeper)), _) => {
            runtime.events.note(format_args!("sampling from the layers of a sweep"));
            let count = sweeper.count().0;
            if let Some(index) = sweeper.into_index()? {
                return Ok(Some((count, Numbering::Layers(index))));
            }
        }
        // Where states merge, or components multiply, counts are far quicker than the search.
        (Some(Answer::Searching(group, mut state)), Some(searcher))
            if !shared.has_sweep_overflowed.get() && components(&whole.matrix).is_none() =>
        {
            let spare_jobs =
                search_ticks / (tuning.least_sampled_starts * searcher.engine.start_cost()) as f64;
            if state.jobs.len() == 1 {
                state.jobs =
                    divide(instance, state.jobs.remove(0), tuning.sampled_jobs.min(spare_jobs as usize));
            }
            return count_each(searcher, context, instance, group, state).map(Some);
        }
        _ => {}
    }
    if let Some(components) = residual_components(&whole.matrix) {
        return count_parts(context, components);
    }
    let count = count_instance(context, instance)?.0;
    let tree = Tree::new(context, Cow::Borrowed(&instance.matrix), vec![(Vec::new(), count.clone())]);
    Ok(Some((count, Numbering::Jobs { group: Arc::default(), jobs: vec![(vec![0], BigUint::ZERO)], tree })))
}

/// Counts components one by one; `None` if one has no solution.
fn count_parts(context: &Context, components: Vec<Residual>) -> Result<Option<(BigUint, Numbering<'_>)>> {
    let (trees, mut parts) = (components.len(), Vec::new());
    context.runtime.events.note(format_args!("sampling each of {trees} independent parts"));
    for Residual { matrix, origin, .. } in components {
        let count = count_instance(context, &Instance::bare(Cow::Borrowed(&matrix)))?.0;
        if count == BigUint::ZERO {
            return Ok(None);
        }
        let tree = Tree::new(context, Cow::Owned(matrix), vec![(Vec::new(), count.clone())]).among(trees);
        parts.push(Part { origin, count, tree });
    }
    Ok(Some((1u8.into(), Numbering::Parts(parts))))
}

/// Cuts a plain job into up to so many more, along the options of its tightest item.
fn divide(instance: &Instance, mut rest: Job, most: usize) -> Vec<Job> {
    let mut jobs = Vec::new();
    while jobs.len() < most
        && let Some(option) = reduce(&instance.matrix, &rest.steps).and_then(|rest| rest.tightest_option())
    {
        jobs.push(Job {
            steps: [&rest.steps[..], &[Step::Force(option)]].concat(),
            images: rest.images.clone(),
        });
        rest.steps.push(Step::Exclude(option));
    }
    jobs.push(rest);
    jobs
}

/// Counts the plain jobs of a search one by one.
fn count_each<'a>(
    searcher: &Searcher,
    context: &'a Context,
    instance: &'a Instance,
    group: Arc<Group>,
    mut state: SearchState,
) -> Result<(BigUint, Numbering<'a>)> {
    state.later = std::mem::take(&mut state.jobs);
    let (mut jobs, mut roots) = (Vec::new(), Vec::new());
    while let Some(job) = state.later.pop() {
        let before = state.count.0.clone();
        state.jobs.push(job.clone());
        searcher.finish(&mut state, None)?;
        if state.count.0 > before {
            roots.push((job.steps, (&state.count.0 - &before) / job.images.len()));
            jobs.push((job.images, before));
        }
    }
    Ok((
        state.count.0,
        Numbering::Jobs { group, jobs, tree: Tree::new(context, Cow::Borrowed(&instance.matrix), roots) },
    ))
}

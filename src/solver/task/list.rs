//! Listing every solution.
//!
//! A listing begins as `solve` does, so that its first solutions come at once. This *opening* uses no symmetry, and remembers
//! what it sends. Then the search under symmetry or a sweep sends all the others.

use super::query::Query;
use crate::count::Count;
use crate::error::Result;
use crate::job::{Job, Step};
use crate::presolve::{Residual, nearest_last};
use crate::solver::context::{Context, Instance};
use crate::solver::driver::{Searcher, list_by_sweeps, send_all};
use crate::solver::lineup;
use crate::solver::methods::{Answer, Shared, search};
use crate::solver::plan::Task;
use crate::solver::runtime::{Outlet, SearchState, Sent, Sink};
use crate::solver::schedule::Schedule;
use crate::store;
use crate::symmetry::Group;

/// Sends every solution once.
pub(crate) fn list(context: &Context, query: &Query, outlet: Outlet) -> Result<()> {
    let runtime = &context.runtime;
    if runtime.checkpoint.result().is_some() {
        return Ok(());
    }
    runtime.progress.set_scale(Count::default(), 1, query.class_order());
    let instance = query.instance();
    if let Some(whole) = instance.residual(context)? {
        let tuning = &runtime.tuning.tasks;
        let wanted = if query.classes.is_some() { tuning.opening_classes } else { tuning.opening_solutions };
        let wanted = wanted.min(2 + tuning.opening_options / (whole.matrix.items.len() + 1));
        let opening = Sink::opening(outlet, query.classes.as_deref(), wanted, runtime.tuning);
        let key = runtime.checkpoint.key(&instance.matrix);
        runtime.saving_if_stopped(list_instance(context, &instance, &whole, &opening, key.as_deref()))?;
    }
    runtime.save_result(&Count::default())
}

/// With a key, the listing is saved. Then it has no opening, so that its jobs say all that has been sent.
fn list_instance(
    context: &Context,
    instance: &Instance,
    whole: &Residual,
    opening: &Sink,
    key: Option<&str>,
) -> Result<()> {
    let Context { plan, runtime } = context;
    let checkpoint = &runtime.checkpoint;
    let group = checkpoint.record(|record| store::load_group(&record.group, &instance.matrix));
    let group = group.unwrap_or(Some(Group::default())).ok_or_else(|| checkpoint.damaged())?;
    let saved = key.map(|key| checkpoint.search(key, &instance.matrix, group.order())).transpose()?.flatten();
    let nothing_sent = &Sent::default();
    if plan.search.is_none() || plan.sweep.is_some() && saved.as_ref().is_some_and(|saved| saved.is_swept) {
        let state = saved.unwrap_or_else(|| SearchState::whole(key));
        return list_by_sweeps(context, instance, state, &opening.main(nothing_sent, &group));
    }
    let searcher = &Searcher::exhaustive(context, instance)?;
    let listing = Listing { searcher, whole, opening, key };
    match saved {
        Some(mut state) => {
            runtime
                .events
                .note(format_args!("resuming a search from the checkpoint; jobs: {}", state.jobs.len()));
            searcher.finish(&mut state, Some(&opening.main(nothing_sent, &group)))
        }
        None if key.is_some() || !plan.opens_listing => listing.send_rest(nothing_sent, true),
        None => listing.open(),
    }
}

struct Listing<'a> {
    searcher: &'a Searcher<'a>,
    whole: &'a Residual,
    opening: &'a Sink<'a>,
    key: Option<&'a str>,
}

impl Listing<'_> {
    fn shared(&self, task: Task) -> Shared<'_> {
        Shared {
            searcher: Some(self.searcher),
            key: self.key,
            ..Shared::new(self.searcher.context, task, self.whole)
        }
    }

    fn open(&self) -> Result<()> {
        let Self { searcher, opening, .. } = *self;
        let runtime = &searcher.context.runtime;
        let shared = Shared { sink: Some(opening), ..self.shared(Task::Solve) };
        let Some(mut state) = self.run(lineup::schedule(&shared), &Sent::default())? else { return Ok(()) };

        // The opening has one thread, since helpers would take the branches furthest from the solution that is known.
        let tuning = &runtime.tuning.tasks;
        let mut empty_slices = 0;
        while state.count == 0 || empty_slices < tuning.empty_slices && !state.is_done() && !opening.is_full()
        {
            let before = state.count.clone();
            searcher.run_alone(
                &mut state,
                Some(opening),
                shared.first_look() + 10 * searcher.engine.start_cost(),
            );
            empty_slices = if state.count == before { empty_slices + 1 } else { 0 };
            if state.is_done() {
                return Ok(());
            }
            runtime.deadline.check()?;
        }
        if state.is_done() {
            return Ok(());
        }
        // Where solutions come easily, a sweep has few dead ends to save.
        let is_easy = opening.is_full() || state.count >= (tuning.opening_solutions as u64).into();
        let sent = &opening.take_sent();
        if is_easy && !opening.has_classes() {
            let mut trial = SearchState::whole(None);
            searcher.run_alone(&mut trial, None, searcher.warm_up_ticks());
            if trial.forecast() > tuning.endless_listing {
                return searcher.finish(&mut state, Some(&opening.main(sent, &Group::default())));
            }
        }
        self.send_rest(sent, !is_easy)
    }

    /// Sends all solutions but those that have been sent.
    fn send_rest(&self, sent: &Sent, may_sweep: bool) -> Result<()> {
        let shared = self.shared(Task::List);
        let mut schedule = Schedule::new(&self.searcher.context.runtime);
        if may_sweep {
            schedule = lineup::schedule(&shared);
        } else {
            search::start(&shared).into_iter().for_each(|search| schedule.add(1.0, search));
        }
        self.run(schedule, sent).map(drop)
    }

    /// Runs a schedule, and sends the solutions of the method that answers. If that has only a first solution, the result is a
    /// plain search that goes on from there.
    fn run<'a>(&self, mut schedule: Schedule<'a, Answer<'a>>, sent: &Sent) -> Result<Option<SearchState>> {
        let Self { searcher, whole, opening, key } = *self;
        let context = searcher.context;
        loop {
            match schedule.run()?.expect("the search never gives up") {
                Answer::Counted(_) => return Ok(None),
                Answer::Own(_) | Answer::Searched(..) | Answer::Eliminated(..) => {
                    unreachable!("a listing has no own searches and no odds")
                }
                Answer::Opened(state) => return Ok(Some(state)),
                Answer::Found(job) => return self.around(job).map(Some),
                Answer::Searching(group, mut state) => {
                    drop(schedule);
                    context.runtime.checkpoint.record(|record| record.group = group.permutations().into());
                    return searcher.finish(&mut state, Some(&opening.main(sent, &group))).map(|()| None);
                }
                Answer::Swept(sweeper) => {
                    let no_symmetry = Group::default();
                    let sink = opening.main(sent, &no_symmetry);
                    // With no memory to number the solutions, the other methods go on.
                    if send_all(context, *sweeper, whole, &SearchState::whole(key), &sink)?.is_some() {
                        return Ok(None);
                    }
                }
            }
        }
    }

    /// Sends a finder's solution, and returns a search that begins at it. The sink passes over it when it comes again.
    fn around(&self, mut job: Job) -> Result<SearchState> {
        let Searcher { context, instance, .. } = self.searcher;
        let options = Vec::from_iter(job.forced());
        let mut batch = self.opening.batch();
        batch.push(&options, &job.images);
        batch.flush();
        context.runtime.deadline.check()?;
        if job.forks() == job.steps.len() {
            let order = nearest_last(&instance.matrix, &options, context.runtime.tuning.tasks.vicinity);
            job.steps = order.into_iter().map(Step::Fork).collect();
        }
        Ok(SearchState::new(vec![job], None))
    }
}

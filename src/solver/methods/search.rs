//! The depth-first search as a method.
//!
//! It begins *plain*, with no use of symmetry, so that an easy problem costs no set-up. Then it finds the symmetries, and
//! starts again with one job for each class of first choices. While a sweep competes with it, random probes forecast its end.
//!
//! For a listing or a sample the search is only a trial, which sends nothing: a sweep that won later would send the same
//! solutions again. The trial has one thread, so that the choice between the two never depends on timing.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use super::shared::{Answer, Methods, Shared};
use crate::engine::Budget;
use crate::error::Result;
use crate::job::Job;
use crate::solver::driver::{Searcher, TreeEstimator};
use crate::solver::plan::Task;
use crate::solver::runtime::{Checkpointer, SearchState, Sent, Standing};
use crate::solver::schedule::{FIRST, Method, Slice, Step};
use crate::symmetry::{self, Group};

pub(crate) fn start<'a>(shared: &'a Shared<'a>) -> Methods<'a> {
    let Some(searcher) = shared.searcher else { return Vec::new() };
    let saved = shared.saved.take();
    if let Some(state) = &saved {
        let events = &shared.context.runtime.events;
        events.note(format_args!("resuming a search from the checkpoint; jobs: {}", state.jobs.len()));
        shared.raise_found(&state.count);
    }
    vec![Box::new(Search {
        shared,
        searcher,
        // A count needs only the number of each job's images, and not the group itself.
        group: saved.is_some().then(Arc::default),
        state: saved.unwrap_or_else(|| fresh(shared, searcher, vec![Job::default()])),
        first_jobs: Vec::new(),
        end: None,
        prober: searcher.estimator(0).in_ticks(),
        probe_ticks: 0,
        overruns: Vec::new(),
        clashes: OnceCell::new(),
        reporter: searcher.estimator(0),
    })]
}

fn fresh(shared: &Shared, searcher: &Searcher, jobs: Vec<Job>) -> SearchState {
    let tallied = if shared.wants_odds { searcher.instance.matrix.option_count() } else { 0 };
    SearchState { odds: vec![0; tallied], ..SearchState::new(jobs, None) }
}

struct Search<'a> {
    shared: &'a Shared<'a>,
    searcher: &'a Searcher<'a>,
    /// `None` while the search is plain.
    group: Option<Arc<Group>>,
    state: SearchState,
    /// The jobs that a trial began with.
    first_jobs: Vec<Job>,
    /// The forecast of the state's ticks at the end of the search.
    end: Option<f64>,
    prober: TreeEstimator<'a>,
    /// The ticks that probes have taken.
    probe_ticks: u64,
    /// For each round of probes, the state's ticks at which it would be far wrong.
    overruns: Vec<f64>,
    /// The options that a usual one clashes with.
    clashes: OnceCell<f64>,
    /// Progress reports have probes of their own, which go by the clock.
    reporter: TreeEstimator<'a>,
}

impl<'a> Search<'a> {
    fn is_trial(&self) -> bool {
        matches!(self.shared.task, Task::List | Task::Sample)
    }

    /// Whether the plain search is the first look for one solution. Where jobs are slow to start, a finder is better at that.
    fn is_first_look(&self) -> bool {
        let Shared { context, task, .. } = self.shared;
        let starts_soon = self.searcher.engine.is_dense()
            && self.searcher.warm_up_ticks() < context.runtime.tuning.methods.slow_start;
        *task == Task::Solve && self.group.is_none() && (starts_soon || context.plan.finders.is_empty())
    }

    /// The ticks for which the search stays plain.
    fn plain_ticks(&self) -> u64 {
        self.searcher.warm_up_ticks() + if self.is_first_look() { self.shared.first_look() } else { 0 }
    }

    fn ticks_left(&self) -> Option<f64> {
        // A search that has outlived its forecast is taken to need half as long again.
        let ticks = self.state.ticks as f64;
        self.end.map(|end| (end - ticks).max(ticks / 2.0))
    }

    /// The answer, if the search is done, or a count with a limit has reached that.
    fn counted(&mut self) -> Option<Answer<'a>> {
        let found = &*self.shared.found.borrow();
        if self.shared.context.plan.enough.as_ref().is_some_and(|enough| found >= enough) {
            Some(Answer::Counted(found.clone()))
        } else if !self.state.is_done() || self.is_trial() && self.state.count != 0 {
            None
        } else if self.shared.wants_odds {
            Some(Answer::Searched(self.group.take().unwrap_or_default(), std::mem::take(&mut self.state)))
        } else {
            Some(Answer::Counted(self.state.count.clone()))
        }
    }

    fn search_plainly(&mut self, ticks: u64) -> Result<Step<Answer<'a>>> {
        let sink = &self.shared.sink;
        let ticks =
            ticks.min(self.plain_ticks().saturating_sub(self.state.ticks)).max(self.searcher.warm_up_ticks());
        self.searcher.run_alone(&mut self.state, *sink, ticks);
        self.shared.raise_found(&self.state.count);
        if sink.is_some() && self.state.count != 0 {
            return Ok(Step::Answered(Answer::Opened(std::mem::take(&mut self.state))));
        } else if let Some(answer) = self.counted() {
            return Ok(Step::Answered(answer));
        }
        // Only the first run is of the whole problem, so only its progress gives a forecast.
        let forecast = &self.shared.plain_forecast;
        if forecast.get().is_infinite() {
            forecast.set(self.state.forecast());
        }
        if self.state.ticks >= self.plain_ticks() || !self.is_first_look() {
            self.end = Some(forecast.get());
        }
        Ok(Step::Unfinished)
    }

    /// Finds the group, and cuts the search into a job for each class of choices.
    fn use_symmetry(&mut self) -> Result<()> {
        let Searcher { context, instance, engine, .. } = self.searcher;
        let runtime = &context.runtime;
        let plain = self.shared.plain_forecast.get();
        let group = instance.group(context, runtime.tuning.symmetry.detection_ticks(plain))?;
        let jobs = symmetry::split(&instance.matrix, &group, plain, runtime.tuning);
        runtime.events.add_group(group.order());
        runtime.events.note(format_args!(
            "searching with {}; symmetries: {}; jobs: {}",
            engine.description(),
            group.order(),
            jobs.len()
        ));
        // Symmetric solutions, and the top of the tree, gain less than the group's order.
        self.end = Some(plain / (group.order() as f64).powf(0.9));
        if self.is_trial() {
            self.first_jobs = jobs.clone();
        }
        if group.order() > 1 {
            self.state = fresh(self.shared, self.searcher, jobs);
        }
        self.state.key = self.shared.key.filter(|_| !self.is_trial()).map(String::from);
        self.group = Some(group);
        Ok(())
    }

    /// Forecasts the search again, if that is due. Probes are worth only what the time of the rivals is, since that is
    /// all which they can save.
    fn probe(&mut self, slice: Slice) {
        let runtime = &self.shared.context.runtime;
        let share = runtime.tuning.methods.probing_share;
        let allowed = ((share * slice.rival_ticks as f64) as u64).min(self.state.ticks + slice.ticks);
        if allowed <= 2 * self.probe_ticks && self.end.is_some() || slice.rival_forecast.is_infinite() {
            return;
        }
        let before = runtime.deadline.clock().ticks();
        self.prober.learn_from(&self.state);
        let samples = self.prober.estimate_within(
            &self.state.jobs,
            allowed.saturating_sub(self.probe_ticks),
            &runtime.deadline,
        );
        self.probe_ticks += runtime.deadline.clock().ticks() - before;
        let end = self.state.ticks as f64 + samples.likely_seconds() * 1e9;
        self.overruns.push(end + runtime.tuning.methods.most_overrun * samples.likely_seconds() * 1e9);
        // Probes tend to miss the largest branches, so they lower the forecast only as far as they agree with each other.
        let earlier = self.end.unwrap_or(end);
        let trust = if end > earlier {
            1.0
        } else {
            (1.0 - samples.seconds.error()).max(0.0).powf(runtime.tuning.methods.probe_agreement_power)
        };
        self.end = Some(earlier.powf(1.0 - trust) * end.powf(trust));
    }

    /// Whether a count has run far past what most rounds of probes said was left. Then they miss its tree, and tell nothing.
    fn has_outlived_probes(&self) -> bool {
        let (ticks, tuning) = (self.state.ticks as f64, &self.shared.context.runtime.tuning.methods);
        let missed = self.overruns.iter().filter(|&&overrun| ticks > overrun).count();
        self.shared.task == Task::Count
            && ticks > tuning.least_overrun_ticks
            && missed > 2
            && 2 * missed >= self.overruns.len()
    }

    /// Whether a trial has shown that the search should take over the task.
    fn has_won_trial(&self, slice: Slice) -> bool {
        let tuning = &self.shared.context.runtime.tuning.methods;
        let (ticks, left) = (self.state.ticks as f64, self.ticks_left().unwrap_or(f64::INFINITY));
        let is_ahead = left <= slice.rival_forecast && ticks >= tuning.trial_share * left;
        // A listing does not wait long for the sweep once the trial has met solutions.
        let is_overdue = self.shared.task == Task::List
            && self.state.count != 0
            && self.state.ticks >= tuning.longest_trial;
        slice.is_alone || self.state.is_done() || is_ahead || is_overdue
    }
}

impl<'a> Method<Answer<'a>> for Search<'a> {
    fn name(&self) -> &'static str {
        "search"
    }

    fn advance(&mut self, slice: Slice) -> Result<Step<Answer<'a>>> {
        let group = match (&self.group, self.end) {
            (Some(group), _) => group.clone(),
            (None, None) => return self.search_plainly(slice.ticks),
            (None, Some(_)) => return self.use_symmetry().map(|()| Step::Unfinished),
        };
        if self.is_trial() {
            if self.has_won_trial(slice) {
                let state = SearchState::new(std::mem::take(&mut self.first_jobs), self.shared.key);
                return Ok(Step::Answered(Answer::Searching(group, state)));
            }
            self.searcher.run_alone(&mut self.state, None, slice.ticks);
        } else {
            let nothing_sent = Sent::default();
            let sink = self.shared.sink.map(|opening| opening.main(&nothing_sent, &group));
            let sink = sink.as_ref();
            self.searcher.run(self.searcher.threads, &mut self.state, sink, slice.ticks);
            if sink.is_some() && self.state.count != 0 {
                return Ok(Step::Answered(Answer::Searching(group.clone(), std::mem::take(&mut self.state))));
            }
        }
        self.shared.raise_found(&self.state.count);
        if let Some(answer) = self.counted() {
            return Ok(Step::Answered(answer));
        } else if self.has_outlived_probes() {
            self.shared.is_search_unforeseeable.set(true);
        } else if !self.state.is_done() && !self.shared.context.runtime.deadline.must_stop() {
            self.probe(slice);
        }
        Ok(Step::Unfinished)
    }

    /// For one solution, the search matters most where it could soon have seen the whole tree. It also gains from symmetry
    /// and from options that clash with many others, which a bitset removes at once. No finder gains from either.
    fn weight(&self) -> f64 {
        let Shared { context, task, .. } = self.shared;
        let tuning = &context.runtime.tuning.methods;
        if *task != Task::Solve {
            return 1.0;
        } else if self.is_first_look() && self.end.is_none() {
            return FIRST;
        } else if !context.plan.is_portfolio && !context.plan.finders.is_empty() {
            return 0.0;
        }
        let reach =
            tuning.reach * self.shared.elapsed() as f64 / self.ticks_left().unwrap_or(f64::INFINITY).max(1.0);
        let clashes = *self.clashes.get_or_init(|| self.shared.whole.matrix.mean_clashes());
        let symmetries = self.group.as_ref().map_or(tuning.assumed_symmetries, |group| group.order() as f64);
        let [least, most] = tuning.search_weights;
        let suitability = (clashes * symmetries / tuning.usual_clashes).sqrt().clamp(least, most);
        let speed = (tuning.slow_start as f64 / self.searcher.warm_up_ticks() as f64).min(1.0)
            / if self.searcher.engine.is_dense() { 1.0 } else { 2.0 };
        reach.clamp(1.0, tuning.most_reach) * suitability * speed
    }

    /// The first solution may come long before the end, so a search for one has no forecast. Until there are probes, the
    /// forecast rests on the warm-up, and is often far too high. So it is taken halfway down, in orders of magnitude.
    fn forecast(&self) -> Option<f64> {
        let has_forecast = self.shared.task != Task::Solve && !self.shared.is_search_unforeseeable.get();
        let left = self.ticks_left().filter(|_| has_forecast)?;
        Some(if self.probe_ticks > 0 {
            left
        } else {
            left.min((left * self.shared.context.runtime.tuning.methods.short_search).sqrt())
        })
    }

    fn least_slice(&self) -> u64 {
        match (&self.group, self.end) {
            // The first step on a large problem can be long, so the first finder has its look before that.
            (None, None) if self.is_first_look() && self.state.ticks == 0 => {
                self.searcher.warm_up_ticks() + self.shared.first_look()
            }
            (None, None) => self.searcher.warm_up_ticks(),
            (None, Some(_)) => SYMMETRY_COST * self.shared.entries(),
            (Some(_), _) => 4 * self.searcher.engine.start_cost(),
        }
    }

    fn standing(&mut self, time: Duration) -> Option<Standing> {
        Some(self.searcher.standing(&mut self.reporter, &self.state, time))
    }

    fn save(&self, checkpoint: &Checkpointer) {
        checkpoint.set_search(&self.state);
    }
}

/// About the ticks for each entry that finding symmetries and cutting the search by them take.
const SYMMETRY_COST: u64 = 200;

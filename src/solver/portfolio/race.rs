//! A depth-first search and a sweep take turns, each for as long as forecasts say that it could win.
//! A wrong forecast costs a constant factor, never the run.

use std::sync::Arc;
use std::time::Duration;

use super::challenger::{Challenger, Verdict};
use super::searcher::Searcher;
use super::sweep_design::Goal;
use super::sweep_jobs::send_all;
use crate::count::Count;
use crate::error::{ErrorKind, Result};
use crate::presolve::Residual;
use crate::solver::runtime::{SearchState, Sent, Sink};
use crate::symmetry::{self, Group};

/// Where a listing's solutions go.
#[derive(Clone, Copy)]
pub(crate) struct Output<'a> {
    pub opening: &'a Sink<'a>,
    /// Those that the opening has sent already.
    pub sent: &'a Sent,
}

pub(crate) struct Race<'a> {
    pub(super) searcher: &'a Searcher<'a>,
    pub(super) whole: &'a Residual,
    /// The fingerprint of the searcher's matrix, if the search is saved.
    key: Option<&'a str>,
    /// The ticks that a search with no use of symmetry is thought to take.
    plain_ticks: f64,
    pub sweep: Challenger<'a>,
    /// The group, and the search that uses it, once that has begun.
    search: Option<(Arc<Group>, SearchState)>,
    /// The ticks at which that will end, if probes have told.
    probed_end: Option<f64>,
}

impl<'a> Race<'a> {
    /// `whole` is the residual of the searcher's matrix, and `warm_up` is from [`Searcher::warm_up`].
    pub fn new(
        searcher: &'a Searcher<'a>,
        whole: &'a Residual,
        key: Option<&'a str>,
        warm_up: &SearchState,
        goal: Goal<'a>,
    ) -> Self {
        let context = searcher.context;
        let share = if warm_up.is_done() { 1.0 } else { warm_up.share };
        let plain_ticks = (warm_up.ticks as f64 / share).max(warm_up.least_ticks_left());
        let is_deep =
            warm_up.jobs.iter().any(|job| job.forks() >= context.runtime.tuning.portfolio.deep_forks);
        let sweep = Challenger::new(context, &whole.matrix, goal, is_deep);
        if !sweep.is_out() {
            context
                .runtime
                .events
                .note(format_args!("a probe says that a plain search takes {}", rough_time(plain_ticks)));
        }
        Self { searcher, whole, key, plain_ticks, sweep, search: None, probed_end: None }
    }

    /// Goes on with a search that was saved.
    pub fn resume(&mut self, group: Group, state: SearchState) {
        let events = &self.searcher.context.runtime.events;
        events.note(format_args!("resuming a search from the checkpoint; jobs: {}", state.jobs.len()));
        self.search = Some((group.into(), state));
    }

    /// Whether no use of symmetry could bring the search's end within reach.
    pub fn is_hopeless(&self) -> bool {
        self.plain_ticks > self.searcher.context.runtime.tuning.portfolio.hopeless
    }

    /// The solutions that the search has found.
    pub fn found(&self) -> Count {
        self.search.as_ref().map(|(_, state)| state.count.clone()).unwrap_or_default()
    }

    /// The ticks that the search is thought to take.
    pub fn search_ticks(&self) -> f64 {
        let Some((_, state)) = &self.search else {
            return self.plain_ticks / self.searcher.context.runtime.tuning.portfolio.assumed_symmetry_gain;
        };
        if let Some(end) = self.probed_end.filter(|&end| end > state.ticks as f64) {
            return end - state.ticks as f64;
        }
        // Symmetric solutions, and the top of the tree, gain less than the group's order.
        let gain = (state.jobs.iter().map(|job| job.images.len()).fold(1, usize::max) as f64).powf(0.9);
        (self.plain_ticks / gain).max(2.0 * state.ticks as f64).max(state.least_ticks_left())
    }

    /// Whether either side has taken the ticks of the sweep's limit.
    pub fn has_reached_work_limit(&self) -> bool {
        self.sweep.is_at_work_limit()
            || self.search.as_ref().is_some_and(|(_, state)| state.ticks >= self.sweep.work_limit)
    }

    /// Whether an error in the search's forecast could decide between the two.
    pub fn is_close(&self) -> bool {
        let most = self.search_ticks() * self.searcher.context.runtime.tuning.portfolio.most_forecast_error;
        !self.is_hopeless()
            && !self.sweep.is_out()
            && self.sweep.begun().is_none_or(|sweeper| sweeper.ticks_left() < most)
    }

    /// Replaces the search's forecast by one from so many ticks of probes. Those tend to miss the largest branches, so
    /// they lower it only if they agree with each other.
    pub fn reforecast(&mut self, ticks: u64) {
        let runtime = &self.searcher.context.runtime;
        let mut estimator = self.searcher.estimator(ticks);
        let whole = SearchState::whole(None);
        let state = self.search.as_ref().map_or(&whole, |search| &search.1);
        estimator.learn_from(state);
        let samples = estimator.estimate(&state.jobs, &runtime.deadline.within(Duration::from_nanos(ticks)));
        let probed = samples.likely_seconds() * 1e9;
        let earlier = if self.search.is_some() { self.search_ticks() } else { self.plain_ticks };
        if probed > earlier || samples.seconds.error() < runtime.tuning.forecast.most_error {
            match &self.search {
                Some((_, state)) => self.probed_end = Some(state.ticks as f64 + probed),
                None => self.plain_ticks = probed,
            }
        }
    }

    /// Takes turns until one side has finished, and returns the number of solutions.
    pub fn finish(&mut self, output: Option<Output>) -> Result<Count> {
        loop {
            if let Some(count) = self.take_turn(u64::MAX, output)? {
                return Ok(count);
            }
        }
    }

    /// Gives each side a turn of at most so many ticks. Returns the number of solutions if one finishes.
    pub fn take_turn(&mut self, most: u64, output: Option<Output>) -> Result<Option<Count>> {
        if self.search.is_none() {
            // A sweep that wins here saves looking for symmetries.
            if let Some(count) = self.sweep_turn(most, output)? {
                return Ok(Some(count));
            } else if self.sweep.is_at_work_limit() {
                return Ok(None);
            }
            self.search = Some(self.begin_search(output.is_some())?);
        }
        match self.sweep_turn(most, output) {
            Ok(None) if !self.sweep.is_at_work_limit() => {
                self.search_turn(most.min(self.sweep.work_limit), output)
            }
            ended => ended.map_err(|error| error.map_partial(|_| self.found())),
        }
    }

    fn sweep_turn(&mut self, most: u64, output: Option<Output>) -> Result<Option<Count>> {
        let context = self.searcher.context;
        let events = &context.runtime.events;
        let was_ahead = self.sweep.is_ahead();
        match self.sweep.take_turn(self.search_ticks().min(most as f64))? {
            Verdict::Finished(sweeper) => {
                events.note(format_args!("chose sweep: merging equal states is cheaper than the search"));
                let Some(Output { opening, sent }) = output else { return Ok(Some(sweeper.count())) };
                let group = Group::default();
                return send_all(
                    context,
                    *sweeper,
                    self.whole,
                    &SearchState::whole(self.key),
                    &opening.main(sent, &group),
                );
            }
            Verdict::Behind if self.sweep.is_at_work_limit() || !was_ahead => {}
            Verdict::Behind => {
                if let Some(sweeper) = self.sweep.begun() {
                    events.note(format_args!(
                        "paused the sweep: it would take {} or more",
                        rough_time(sweeper.ticks_left())
                    ));
                }
            }
            Verdict::Failed(error) if error.kind() == ErrorKind::Unsupported => {
                events.note(format_args!("no sweep: the frontier is too wide"));
            }
            Verdict::Failed(_) => events.note(format_args!("gave up the sweep: it outgrew the memory limit")),
        }
        Ok(None)
    }

    /// Finds the group, and cuts the search into a job for each of its orbits.
    pub fn begin_search(&self, is_listing: bool) -> Result<(Arc<Group>, SearchState)> {
        let Searcher { context, instance, engine, .. } = self.searcher;
        let runtime = &context.runtime;
        let group = instance.group(context, runtime.tuning.portfolio.detection_ticks(self.plain_ticks))?;
        let jobs = symmetry::split(&instance.matrix, &group, runtime.tuning);
        runtime.events.add_group(group.order());
        runtime.events.note(format_args!(
            "searching with {}; symmetries: {}; jobs: {}",
            engine.description(),
            group.order(),
            jobs.len()
        ));
        if is_listing {
            runtime.checkpoint.record(|record| record.group = group.permutations().into());
        }
        Ok((group, SearchState::new(jobs, self.key)))
    }

    /// The search gets twice its forecast, so each overrun at least doubles what the sweep may take.
    fn search_turn(&mut self, most: u64, output: Option<Output>) -> Result<Option<Count>> {
        let ticks =
            if self.sweep.is_out() { most } else { most.min((2.0 * self.search_ticks() + 1.0) as u64) };
        let (group, state) = self.search.as_mut().expect("the search has begun");
        let sink = output.map(|Output { opening, sent }| opening.main(sent, group));
        self.searcher.advance(state, sink.as_ref(), ticks)?;
        // What the search has sent is not remembered, so a sweep would send it again.
        if output.is_some() && state.count != 0 {
            self.sweep.rule_out();
        }
        Ok(state.is_done().then(|| state.count.clone()))
    }
}

fn rough_time(ticks: f64) -> String {
    match ticks / 1e9 {
        seconds if seconds < 1.0 => format!("about {:.0} ms", (seconds * 1e3).ceil()),
        seconds if seconds < 1e4 => format!("about {seconds:.0} s"),
        seconds if seconds < 1e8 => format!("about {:.0} hours", seconds / 3600.0),
        _ => "years".into(),
    }
}

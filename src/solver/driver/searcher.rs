//! Running the depth-first engine on threads.

use std::time::Duration;

use super::tree_size::TreeEstimator;
use crate::engine::{Search, SearchSetup, search_by_rule};
use crate::error::Result;
use crate::job::Job;
use crate::solver::context::{Context, Instance};
use crate::solver::runtime::{Pool, SearchState, Sink, Standing};

/// The plan's depth-first engine, set up for an instance.
pub(crate) struct Searcher<'a> {
    pub context: &'a Context,
    pub instance: &'a Instance<'a>,
    pub engine: Box<dyn Search + 'a>,
    /// The workers that there is memory for.
    pub threads: usize,
}

impl<'a> Searcher<'a> {
    pub fn new(context: &'a Context, instance: &'a Instance<'a>) -> Result<Self> {
        let Context { plan, runtime } = context;
        let matrix = &*instance.matrix;
        let threads = runtime.threads_for(matrix, |threads| threads)?;
        let cache_bytes = runtime.memory.spare(matrix, 1).unwrap_or(0) / 4 / runtime.workers.count() as u64;
        let setup = SearchSetup {
            matrix,
            tuning: runtime.tuning,
            cache_bytes: cache_bytes.try_into().unwrap_or(usize::MAX),
        };
        let engine = match &plan.rule {
            Some(rule) => search_by_rule(setup, rule, instance.model_items),
            None => plan.search_or_default()(setup).map_err(|cause| plan.unsuited(cause))?,
        };
        Ok(Self { context, instance, engine, threads })
    }

    /// A searcher for the whole tree. A specialist takes the usual engine's place if probes forecast less work for it.
    pub fn exhaustive(context: &'a Context, instance: &'a Instance<'a>) -> Result<Self> {
        let (mut searcher, runtime) = (Self::new(context, instance)?, &context.runtime);
        let setup = SearchSetup { matrix: &instance.matrix, tuning: runtime.tuning, cache_bytes: 0 };
        let specialists =
            context.plan.specialists.iter().filter(|engine| engine.is_specialist_for(setup.matrix));
        for engine in specialists.filter_map(|engine| engine.search()?(setup).ok()) {
            let rival = Self { engine, ..searcher };
            let ticks = runtime.tuning.forecast.comparing_per_entry * setup.matrix.entries().len() as u64;
            let forecast = |searcher: &Self| {
                let samples = searcher.estimator(0).in_ticks().estimate_within(
                    &[Job::default()],
                    ticks,
                    &runtime.deadline,
                );
                samples.likely_seconds()
            };
            let [own, other] = [&searcher, &rival].map(forecast);
            runtime.events.note(format_args!(
                "probes forecast {other:.1e} s for {}, against {own:.1e} s",
                rival.engine.description()
            ));
            if other < own {
                searcher = rival;
            }
        }
        Ok(searcher)
    }

    /// The ticks of the plain search that comes before any set-up. A large problem needs some for starting its jobs.
    pub fn warm_up_ticks(&self) -> u64 {
        self.context.runtime.tuning.methods.warm_up + 3 * self.engine.start_cost()
    }

    pub fn estimator(&self, seed: u64) -> TreeEstimator<'_> {
        TreeEstimator::new(&self.instance.matrix, &*self.engine, self.context.runtime.tuning, seed)
    }

    /// Searches for about so many ticks on one thread, with no pause, so that it ends at the same point every time.
    pub fn run_alone(&self, state: &mut SearchState, sink: Option<&Sink>, ticks: u64) {
        let runtime = &self.context.runtime;
        self.run_pool(
            Pool { sink, ..runtime.pool(&*self.engine, &runtime.deadline.without_alarm()) },
            state,
            ticks,
        );
    }

    /// Searches for about so many ticks, or until the sink is full or a pause is due.
    pub fn run(&self, threads: usize, state: &mut SearchState, sink: Option<&Sink>, ticks: u64) {
        let runtime = &self.context.runtime;
        self.run_pool(Pool { threads, sink, ..runtime.pool(&*self.engine, &runtime.deadline) }, state, ticks);
    }

    fn run_pool(&self, pool: Pool, state: &mut SearchState, ticks: u64) {
        let nodes = state.nodes;
        state.is_swept = false;
        pool.advance(state, ticks);
        self.context.runtime.events.add_nodes(state.nodes - nodes);
    }

    /// How far a search has got, by probes that take about the given time.
    pub fn standing(&self, estimator: &mut TreeEstimator, state: &SearchState, time: Duration) -> Standing {
        estimator.learn_from(state);
        let jobs = [&state.later[..], &state.jobs].concat();
        let left = estimator.estimate(&jobs, &self.context.runtime.deadline.within(time));
        Standing::counting(state.count.clone(), left.likely_seconds())
    }

    /// Searches to the end, with pauses to report and to save. This is for a search that no other method competes with.
    pub fn finish(&self, state: &mut SearchState, sink: Option<&Sink>) -> Result<()> {
        let runtime = &self.context.runtime;
        let mut estimator = self.estimator(0);
        runtime.progress.forget_estimates();
        loop {
            self.run(self.threads, state, sink, u64::MAX);
            if state.is_done() {
                return Ok(());
            }
            runtime.report(|time| self.standing(&mut estimator, state, time));
            runtime
                .end_pause(None, |checkpoint| checkpoint.set_search(state))
                .map_err(|error| error.map_partial(|_| state.count.clone()))?;
        }
    }
}

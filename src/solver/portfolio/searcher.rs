//! Giving the depth-first engine its turns.

use super::context::{Context, Instance};
use super::tree_size::TreeEstimator;
use crate::engine::{Search, SearchSetup, search_by_rule};
use crate::error::Result;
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

    /// A short count on one thread, which ends the same way every time.
    pub fn warm_up(&self) -> Result<SearchState> {
        let runtime = &self.context.runtime;
        let tuning = &runtime.tuning.portfolio;
        let deadline = runtime.deadline.without_alarm();
        let mut state = SearchState::whole(None);
        let ticks = tuning.warm_up + tuning.warm_up_starts * self.engine.start_cost();
        runtime.pool(&*self.engine, &deadline).advance(&mut state, ticks);
        runtime.events.add_nodes(state.nodes);
        if state.is_done() { Ok(state) } else { deadline.check().map(|()| state) }
    }

    pub fn estimator(&self, seed: u64) -> TreeEstimator<'_> {
        TreeEstimator::new(&self.instance.matrix, &*self.engine, self.context.runtime.tuning, seed)
    }

    /// Searches for about so many ticks, or until the sink is full, with pauses to report and to save.
    pub fn advance(&self, state: &mut SearchState, sink: Option<&Sink>, ticks: u64) -> Result<()> {
        self.advance_on(self.threads, state, sink, ticks)
    }

    /// The same on so many threads.
    pub fn advance_on(
        &self,
        threads: usize,
        state: &mut SearchState,
        sink: Option<&Sink>,
        ticks: u64,
    ) -> Result<()> {
        let runtime = &self.context.runtime;
        let pool = Pool { threads, sink, ..runtime.pool(&*self.engine, &runtime.deadline) };
        let end = state.ticks.saturating_add(ticks);
        let mut estimator = self.estimator(0);
        runtime.progress.forget_estimates();
        state.is_swept = false;
        loop {
            let nodes = state.nodes;
            pool.advance(state, end.saturating_sub(state.ticks));
            runtime.events.add_nodes(state.nodes - nodes);
            if state.is_done() {
                return Ok(());
            }
            runtime.report(|time| {
                estimator.learn_from(state);
                let left = estimator
                    .estimate(&[&state.later[..], &state.jobs].concat(), &runtime.deadline.within(time))
                    .likely_seconds();
                Standing::counting(state.count.clone(), left)
            });
            runtime
                .end_pause(None, |checkpoint| checkpoint.set_search(state))
                .map_err(|error| error.map_partial(|_| state.count.clone()))?;
            if state.ticks >= end || sink.is_some_and(Sink::is_full) {
                runtime.checkpoint.set_search(state);
                return Ok(());
            }
        }
    }
}

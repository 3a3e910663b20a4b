//! The tasks of a solver that has a [`Filter`]. Each goes through the solutions of the model, and tests them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::context::Context;
use super::own_search::Filter;
use super::plan::Task;
use super::request::Request;
use super::runtime::{self, Event, Outlet, Runtime, Settings};
use super::solutions::Solutions;
use super::task::{self, Listing};
use crate::count::Count;
use crate::error::Result;
use crate::model::Solution;

/// A listing of the model, and the test for its solutions. They have half of the memory each.
pub(super) struct Filtered {
    all: Request,
    filter: Arc<dyn Filter>,
}

impl Filtered {
    /// `None` without a filter, or with a checkpoint, which is refused when the run starts.
    pub fn of(request: &Request) -> Option<Self> {
        let filter = request.filter.clone().filter(|_| request.settings.checkpoint.is_none())?;
        let mut all = Request { filter: None, ..request.clone() };
        all.settings.memory_limit =
            Some(all.settings.memory_limit.unwrap_or_else(runtime::default_memory_limit) / 2);
        Some(Self { all, filter })
    }

    /// The run that tests. The listing does the reporting.
    fn tester(&self) -> Request {
        let settings = Settings { observer: None, on_progress: None, ..self.all.settings.clone() };
        Request { settings, ..Request::new(&self.all.model) }
    }

    fn send(&self, context: &Context, is_count: bool, outlet: Outlet) -> Result<()> {
        let all = Request { settings: context.runtime.deadline.tied(&self.all.settings), ..self.all.clone() };
        let mut run = all.start(Task::List)?;
        run.context.plan.opens_listing = !is_count && all.classes.is_none();
        let mut all = Solutions::start(run, Listing::All)?;
        let rejected = task::filter(context, &*self.filter, &mut all, outlet)?;
        self.all.settings.observer.iter().for_each(|observer| observer(Event::Inseparable(rejected)));
        Ok(())
    }

    pub fn solutions(self) -> Result<Solutions> {
        let tester = self.tester();
        let send = move |context: &Context, outlet: Outlet| self.send(context, false, outlet);
        Solutions::start(tester.start(Task::List)?, Listing::Own(Arc::new(send)))
    }

    pub fn count(&self) -> Result<Count> {
        let found = AtomicU64::new(0);
        let add = |batch: Vec<Solution>| _ = found.fetch_add(batch.len() as u64, Relaxed);
        let ended = self.tester().start(Task::List)?.finish(|context, _| self.send(context, true, &add));
        let count = Count::from(found.into_inner());
        ended.map(|()| count.clone()).map_err(|error| error.map_partial(|_| count))
    }

    /// Any one solution is far quicker to find than a listing is to begin, and most pass.
    pub fn solve(mut self) -> Result<Option<Solution>> {
        let runtime = Runtime::start(&self.tester().settings, &self.all.model);
        let Some(first) = self.all.solve()? else { return Ok(None) };
        if task::within_limits(&runtime, 1)(&|spend, bytes| self.filter.passes(&first, spend, bytes))? {
            return Ok(Some(first));
        }
        let limit = &mut self.all.settings.time_limit;
        *limit = limit.map(|limit| limit.saturating_sub(runtime.deadline.now()));
        self.solutions()?.next().transpose()
    }
}

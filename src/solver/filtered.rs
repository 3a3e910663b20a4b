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
#[derive(Clone)]
pub(super) struct Filtered {
    all: Request,
    filter: Arc<dyn Filter>,
    /// Those of the run that tests. The listing does the reporting.
    settings: Settings,
}

impl Filtered {
    /// `None` without a filter, or with a checkpoint, which is refused when the run starts.
    pub fn of(request: &Request) -> Option<Self> {
        let filter = request.filter.clone().filter(|_| request.settings.checkpoint.is_none())?;
        let mut all = Request { filter: None, ..request.clone() };
        all.settings.memory_limit =
            Some(all.settings.memory_limit.unwrap_or_else(runtime::default_memory_limit) / 2);
        let settings = Settings { observer: None, on_progress: None, ..all.settings.clone() };
        Some(Self { all, filter, settings })
    }

    fn tester(&self) -> Request {
        Request { settings: self.settings.clone(), ..Request::new(&self.all.model) }
    }

    fn send(&self, context: &Context, outlet: Outlet) -> Result<()> {
        let all = Request { settings: context.runtime.deadline.tied(&self.all.settings), ..self.all.clone() };
        let mut all = Solutions::start(all.start(Task::List)?, Listing::All)?;
        let rejected = task::filter(context, &*self.filter, &mut all, outlet)?;
        self.all.settings.observer.iter().for_each(|observer| observer(Event::Inseparable(rejected)));
        Ok(())
    }

    pub fn solutions(self) -> Result<Solutions> {
        let tester = self.tester();
        let send = move |context: &Context, outlet: Outlet| self.send(context, outlet);
        Solutions::start(tester.start(Task::List)?, Listing::Own(Arc::new(send)))
    }

    pub fn count(&self) -> Result<Count> {
        let found = AtomicU64::new(0);
        let add = |batch: Vec<Solution>| _ = found.fetch_add(batch.len() as u64, Relaxed);
        let ended = self.tester().start(Task::List)?.finish(|context, _| self.send(context, &add));
        let count = Count::from(found.into_inner());
        ended.map(|()| count.clone()).map_err(|error| error.map_partial(|_| count))
    }

    /// Any one solution is far quicker to find than a listing is to begin, and most pass.
    pub fn solve(mut self) -> Result<Option<Solution>> {
        let runtime = Runtime::start(&self.settings, &self.all.model);
        let Some(first) = self.all.solve()? else { return Ok(None) };
        if task::within_limits(&runtime, 1)(&|spend, bytes| self.filter.passes(&first, spend, bytes))? {
            return Ok(Some(first));
        }
        let time_left = self.settings.time_limit.map(|limit| limit.saturating_sub(runtime.deadline.now()));
        (self.settings.time_limit, self.all.settings.time_limit) = (time_left, time_left);
        self.solutions()?.next().transpose()
    }
}

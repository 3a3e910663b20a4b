//! A brief search of a small problem, before anything else is set up. Where it settles the problem, as for an
//! ordinary sudoku, the rest would have taken several times as long. Its stack is on the heap, so it needs no thread.

use super::query::Query;
use crate::count::Count;
use crate::engine::{Budget, Host, Report, Scratch, SearchSetup};
use crate::job::Job;
use crate::model::Solution;
use crate::solver::context::Context;

/// Grants its ticks once.
struct BriefHost {
    ticks: Option<u64>,
    wants_solution: bool,
    found: Option<Solution>,
}

impl Host for BriefHost {
    fn grant(&mut self) -> Option<u64> {
        self.ticks.take()
    }

    fn is_listing(&self) -> bool {
        self.wants_solution
    }

    fn solution(&mut self, options: &[u32]) -> bool {
        self.found.get_or_insert_with(|| Solution::new(options.iter().copied()));
        self.ticks = None;
        false
    }
}

/// `None` if it is not settled.
pub(crate) fn count_small(context: &Context, query: &Query) -> Option<Count> {
    let (report, _) = search(context, query, false)?;
    (report.rest.is_none() && (report.found > 0 || !context.runtime.events.wants_reason()))
        .then(|| report.found.into())
}

/// `None` if it is not settled.
pub(crate) fn solve_small(context: &Context, query: &Query) -> Option<Option<Solution>> {
    let (report, found) = search(context, query, true)?;
    (found.is_some() || report.rest.is_none() && !context.runtime.events.wants_reason()).then_some(found)
}

fn search(
    Context { plan, runtime }: &Context,
    query: &Query,
    wants_solution: bool,
) -> Option<(Report, Option<Solution>)> {
    let tuning = &runtime.tuning.tasks;
    let is_bare = query.classes.is_none()
        && query.shortcuts.is_none()
        && !query.is_unsolvable
        && !runtime.checkpoint.is_active();
    let matrix = (is_bare && !query.model.is_deferred()).then(|| query.model.matrix())?;
    if matrix.entries().len() >= tuning.small_entries
        || runtime.deadline.check().is_err()
        || !runtime.memory.has_room_for(&query.model)
    {
        return None;
    }
    let engine = plan.small_search?(SearchSetup { matrix, tuning: runtime.tuning, cache_bytes: 0 }).ok()?;
    let mut host = BriefHost { ticks: Some(tuning.small_ticks), wants_solution, found: None };
    let report = engine.run(Job::default(), &mut Scratch::default(), &mut host);
    runtime.deadline.spend(engine.start_cost() + report.spent);
    runtime.events.add_nodes(report.nodes);
    Some((report, host.found))
}

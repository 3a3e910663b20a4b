//! The search for the cheapest solutions.

use std::cell::RefCell;

use crate::count::Count;
use crate::engine::Budget;
use crate::engine::branch_bound::{Globals, Incumbents, Problem, ReducedCosts};
use crate::error::{ErrorKind, Result};
use crate::model::{Model, Solution};
use crate::presolve::Residual;
use crate::solver::context::{Context, Instance};
use crate::solver::lineup;
use crate::solver::methods::optimiser::{self, Optimiser};
use crate::solver::methods::{Answer, Shared};
use crate::solver::plan::Task;
use crate::solver::runtime::Deadline;

/// So many of the cheapest solutions of an instance, whose costs are the model's, among those that cost no more than `most`.
/// `whole` is its residual.
pub(crate) fn optimise(
    context: &Context,
    instance: &Instance,
    whole: Option<Residual>,
    model: &Model,
    (wanted, most): (usize, i64),
) -> Result<Vec<Solution>> {
    let runtime = &context.runtime;
    let tuning = runtime.tuning;
    let nothing = || runtime.save_result(&Count::default()).map(|()| Vec::new());
    let Some(whole) = whole else { return nothing() };
    // A relaxation takes about as much memory as two searches.
    let threads = runtime.threads_for(&whole.matrix, |threads| 2 * threads + 1)?;
    let spare = runtime.memory.spare(&whole.matrix, 2 * threads as u64).unwrap_or(0);
    let problem =
        Problem::new(&whole.matrix, whole.origin.iter().map(|&option| model.cost(option as usize)).collect());
    let Some(reduced) = ReducedCosts::by_area(&problem) else { return nothing() };
    let incumbents = Incumbents::new(
        wanted,
        problem.round_down(most.saturating_sub(model.fixed_cost()).min(problem.ceiling)),
    );
    let budget = WithinMemory { deadline: &runtime.deadline, incumbents: &incumbents, most_bytes: spare / 2 };
    let globals = Globals { problem: &problem, incumbents: &incumbents, budget: &budget, tuning };
    let mut optimiser =
        Optimiser::new(context, (instance, &whole, model), globals, reduced, (threads, spare));
    if let Some(saved) = runtime.checkpoint.record(|record| record.best.clone()).flatten() {
        optimiser.resume(&saved)?;
    }

    let optimiser = RefCell::new(optimiser);
    let ended = run_methods(context, &whole, &optimiser);
    let optimiser = optimiser.borrow();
    runtime.events.add_nodes(optimiser.nodes());
    let stop = match ended {
        Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
        // A stop that came with the last node is too late to matter.
        Err(error) if optimiser.bound().is_some() => Some(error),
        _ => None,
    };
    runtime.checkpoint.record(|record| record.best = Some(optimiser.record()));
    if stop.is_some() { runtime.save(None) } else { runtime.save_result(&Count::default()) }?;
    let lower_bound = optimiser.progress().lower_bound;
    let held = std::mem::take(&mut *incumbents.solutions());
    // A stopped run must end soon, however many it holds.
    let end = runtime.deadline.now() + tuning.optimiser.time_after_stop;
    let in_time = held
        .into_iter()
        .enumerate()
        .take_while(|(index, _)| stop.is_none() || index % 1024 != 1023 || runtime.deadline.now() < end);
    let solutions = in_time.map(|(_, (_, options))| Solution::new(whole.widen(options))).collect();
    match stop.zip(lower_bound) {
        Some((error, lower_bound)) => Err(error.with_best(solutions, lower_bound)),
        None => Ok(solutions),
    }
}

/// Runs until the optimiser has no open node left.
fn run_methods(context: &Context, whole: &Residual, optimiser: &RefCell<Optimiser>) -> Result<()> {
    if !context.plan.branches_and_bounds {
        return optimiser.borrow_mut().only_sweep();
    }
    let shared = Shared::new(context, Task::Best, whole);
    let mut schedule = lineup::schedule(&shared);
    optimiser::start(&shared, optimiser).into_iter().for_each(|method| schedule.add(1.0, method));
    while let Some(Answer::Found(job)) = schedule.run()? {
        optimiser.borrow().offer(&job);
    }
    optimiser.borrow_mut().close();
    Ok(())
}

/// Stops at the deadline, or once the incumbents take too much memory.
struct WithinMemory<'a> {
    deadline: &'a Deadline,
    incumbents: &'a Incumbents,
    most_bytes: u64,
}

impl Budget for WithinMemory<'_> {
    fn spend(&self, ticks: u64) {
        self.deadline.spend(ticks);
    }

    fn must_stop(&self) -> bool {
        self.deadline.must_stop() || self.incumbents.bytes() > self.most_bytes
    }
}

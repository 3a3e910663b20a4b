//! The finders and the refuters as methods, and the presolve that the finders wait for.
//!
//! A finder looks for one solution, and a refuter for a proof that there is none. Both fill the engine role
//! [`Finder`], and each uses one thread. Refuters get the problem as it is, so that their proofs are about that.

use std::cell::OnceCell;

use super::shared::{Answer, Methods, Shared};
use crate::count::Count;
use crate::engine::{Budget, Finder, FinderKind, FinderSetup, Outcome};
use crate::error::Result;
use crate::job::{self, Job};
use crate::presolve::{Coverage, Prepared, Residual};
use crate::solver::context::Context;
use crate::solver::plan::Task;
use crate::solver::schedule::{Method, Schedule, Serial, Slice, Step};

/// The ticks for each entry that simplifying and ordering a problem take.
pub(super) const PRESOLVE_COST: u64 = 100;

/// The plan's first finder, for a first look with no presolve, so that an easy problem costs little.
pub(crate) fn start_quick<'a>(shared: &'a Shared<'a>) -> Methods<'a> {
    let plan = &shared.context.plan;
    let first = plan.finders.first().filter(|_| plan.search.is_some() && has_finders(shared));
    let quick = |&kind| Box::new(FinderMethod::new(shared, "first look", kind, Input::FirstLook, 0)) as _;
    first.map(quick).into_iter().collect()
}

pub(crate) fn refuters<'a>(shared: &'a Shared<'a>) -> Methods<'a> {
    let refuter = |&kind: &&'static FinderKind| {
        Box::new(FinderMethod::new(shared, kind.name, kind, Input::Whole, 0)) as _
    };
    shared.context.plan.refuters.iter().map(refuter).collect()
}

pub(crate) fn presolve<'a>(shared: &'a Shared<'a>) -> Methods<'a> {
    if has_finders(shared) { vec![Box::new(Presolve(shared))] } else { Vec::new() }
}

/// A finder of each kind, and with further seeds if there are threads to spare.
pub(crate) fn finders<'a>(shared: &'a Shared<'a>) -> Methods<'a> {
    let Context { plan, runtime } = shared.context;
    let seeds =
        if has_finders(shared) { runtime.workers.count().div_ceil(plan.finders.len().min(2)) } else { 0 };
    let finder = |kind: &'static FinderKind, seed| {
        let input = if kind.needs_presolve { Input::Prepared } else { Input::Whole };
        Box::new(FinderMethod::new(shared, kind.name, kind, input, seed)) as _
    };
    let seeds = if shared.task == Task::Solve { seeds.min(MOST_SEEDS) } else { seeds.min(1) };
    (0..seeds as u64).flat_map(|seed| plan.finders.iter().map(move |&kind| finder(kind, seed))).collect()
}

/// The scheduler looks at every method before each slice, so their number is kept small.
const MOST_SEEDS: usize = 64;

/// A named strategy uses its finder only to find.
fn has_finders(shared: &Shared) -> bool {
    let plan = &shared.context.plan;
    !plan.finders.is_empty() && (plan.is_portfolio || shared.task == Task::Solve)
}

/// Runs only some rows of finders on a problem, for so many ticks.
pub(crate) fn run_only(
    context: &Context,
    problem: &Residual,
    rows: &[super::shared::Start],
    ticks: u64,
) -> Result<Outcome> {
    let shared = Shared::new(context, Task::Solve, problem);
    let mut schedule = Schedule::new(&context.runtime);
    rows.iter().flat_map(|start| start(&shared)).for_each(|method| schedule.add(1.0, method));
    Ok(match schedule.run_within(ticks)? {
        Some(Answer::Found(job)) => Outcome::Found(job),
        Some(_) => Outcome::NoSolution(None),
        None => Outcome::GaveUp,
    })
}

/// In a count or a sample, the finders are there only in case there is no solution. So they wait for a while, and what they
/// have not settled in some seconds, they get little more time for.
fn weight_in_task(shared: &Shared) -> f64 {
    let tuning = &shared.context.runtime.tuning.methods;
    match shared.task {
        Task::Solve | Task::Best => 1.0,
        _ if shared.elapsed() < tuning.refuting_delay => 0.0,
        _ => 1.0 / (1.0 + shared.elapsed() as f64 / tuning.refuting_time),
    }
}

struct Presolve<'a>(&'a Shared<'a>);

impl<'a> Method<Answer<'a>> for Presolve<'a> {
    fn name(&self) -> &'static str {
        "presolve"
    }

    fn advance(&mut self, _: Slice) -> Result<Step<Answer<'a>>> {
        let Shared { context, whole, prepared, .. } = self.0;
        context.runtime.deadline.spend(self.least_slice());
        let Some(problem) = Prepared::new(&whole.matrix, context.runtime.tuning) else {
            return Ok(Step::Answered(Answer::Counted(Count::default())));
        };
        prepared.get_or_init(|| problem);
        Ok(Step::GaveUp("done"))
    }

    /// Beside another method, presolve waits until there is memory for a finder.
    fn weight(&self) -> f64 {
        if has_room(self.0, 1) { weight_in_task(self.0) } else { 0.0 }
    }

    fn least_slice(&self) -> u64 {
        PRESOLVE_COST * self.0.entries()
    }

    fn is_needless(&self) -> bool {
        self.0.has_solution()
    }
}

/// Whether a finder that takes so many copies of the problem fits in the memory, beside the search and the prepared problem. A large
/// finder must leave room for small ones, since it may be ready before they are.
fn has_room(shared: &Shared, copies: u64) -> bool {
    let matrix = &shared.whole.matrix;
    let needed = (shared.finder_copies.get() + 2 * copies - 1) * matrix.bytes();
    shared.context.runtime.memory.spare(matrix, 2).is_some_and(|spare| spare >= needed)
}

/// The problem that a finder works on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Whole,
    /// The whole problem, but only for a short while.
    FirstLook,
    Prepared,
}

struct FinderMethod<'a> {
    shared: &'a Shared<'a>,
    name: &'static str,
    input: Input,
    seed: u64,
    /// The weight that its kind has on its problem.
    first_weight: OnceCell<f64>,
    /// The nodes that have gone into the run's statistics, once it has had a slice.
    nodes: Option<u64>,
    work: Work<'a>,
}

/// The part of a finder's method that any thread may run.
struct Work<'a> {
    kind: &'static FinderKind,
    setup: Option<FinderSetup<'a>>,
    finder: Option<Box<dyn Finder + 'a>>,
    /// The ticks that it may still be given. Only a first look has a limit.
    ticks_left: u64,
    outcome: Option<Outcome>,
}

impl Serial for Work<'_> {
    fn work(&mut self, ticks: u64, budget: &dyn Budget) -> bool {
        let setup = self.setup.expect("`serial` has made it");
        if self.finder.is_none() && !budget.must_stop() {
            budget.spend(self.kind.start_ticks(&setup.problem.matrix));
            self.finder = Some((self.kind.new)(setup));
        }
        let ticks = ticks.min(self.ticks_left);
        self.ticks_left -= ticks;
        self.outcome = match self.finder.as_mut().and_then(|finder| finder.advance(ticks, budget)) {
            Some(Outcome::NoSolution(Some(proof))) if proof.check(&setup.problem.matrix).is_none() => {
                Some(Outcome::GaveUp)
            }
            outcome => outcome,
        };
        matches!(self.outcome, Some(Outcome::Found(_) | Outcome::NoSolution(_)))
    }
}

impl<'a> FinderMethod<'a> {
    fn new(
        shared: &'a Shared<'a>,
        name: &'static str,
        kind: &'static FinderKind,
        input: Input,
        seed: u64,
    ) -> Self {
        let work = Work {
            kind,
            setup: None,
            finder: None,
            ticks_left: if input == Input::FirstLook { shared.first_look() } else { u64::MAX },
            outcome: None,
        };
        Self { shared, name, input, seed, first_weight: OnceCell::new(), nodes: None, work }
    }

    /// `None` while it waits for presolve.
    fn problem(&self) -> Option<&'a Residual> {
        match self.input {
            Input::Prepared => self.shared.prepared.get().map(|prepared| &prepared.problem),
            _ => Some(self.shared.whole),
        }
    }

    /// The prepared problem, if that is the one which it works on.
    fn prepared(&self) -> Option<&'a Prepared> {
        self.shared.prepared.get().filter(|_| self.input == Input::Prepared)
    }

    /// A solution of the prepared problem becomes one of the whole.
    fn restored(&self, job: Job) -> Job {
        let (Some(prepared), whole) = (self.prepared(), self.shared.whole) else { return job };
        let options = prepared.restorer.restore(job.forced().collect());
        let coverage = Coverage::of(&whole.matrix, options.iter().copied());
        assert!(coverage.is_some_and(|coverage| coverage.is_complete()), "a restored solution is one");
        Job { steps: whole.widen(options).map(job::Step::Fork).collect(), ..Job::default() }
    }
}

impl<'a> Method<Answer<'a>> for FinderMethod<'a> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn serial(&mut self) -> Option<&mut dyn Serial> {
        let (problem, Context { plan, runtime }) = (self.problem()?, self.shared.context);
        // The finders have half of the spare memory together, since a sweep may be running too.
        let count = (plan.finders.len() + plan.refuters.len()).max(1) as u64
            * runtime.workers.count().min(MOST_SEEDS) as u64;
        let bytes =
            runtime.memory.spare(&problem.matrix, 3).unwrap_or(0) / 2 / count + problem.matrix.bytes();
        self.work.setup = Some(FinderSetup {
            problem,
            graph: self.prepared().and_then(|prepared| prepared.graph.as_ref()),
            seed: plan.seed.wrapping_add(self.seed),
            bytes: bytes.try_into().unwrap_or(usize::MAX),
            tuning: runtime.tuning,
        });
        Some(&mut self.work)
    }

    fn advance(&mut self, _: Slice) -> Result<Step<Answer<'a>>> {
        let Shared { context, task, whole, finder_copies, .. } = self.shared;
        let events = &context.runtime.events;
        let nodes = self.work.finder.as_ref().map_or(0, |finder| finder.nodes());
        finder_copies.update(|copies| copies + if self.nodes.is_none() { self.work.kind.copies } else { 0 });
        events.add_nodes(nodes - self.nodes.replace(nodes).unwrap_or(0));
        Ok(match self.work.outcome.take() {
            None if self.work.ticks_left == 0 => Step::GaveUp("it found nothing"),
            None => Step::Unfinished,
            Some(Outcome::GaveUp) => Step::GaveUp("it cannot settle this"),
            Some(Outcome::NoSolution(proof)) => {
                if let Some(proof) = proof.filter(|_| self.input != Input::Prepared) {
                    events.refuted(proof.renumbered(&whole.item_origin));
                }
                Step::Answered(Answer::Counted(Count::default()))
            }
            Some(Outcome::Found(job)) => {
                self.shared.raise_found(&1.into());
                match task {
                    Task::Solve | Task::Best => Step::Answered(Answer::Found(self.restored(job))),
                    _ => Step::GaveUp("it found a solution"),
                }
            }
        })
    }

    fn weight(&self) -> f64 {
        let Some(problem) =
            self.problem().filter(|_| self.nodes.is_some() || has_room(self.shared, self.work.kind.copies))
        else {
            return 0.0;
        };
        let in_task = weight_in_task(self.shared);
        if self.input == Input::FirstLook || in_task == 0.0 {
            return in_task;
        }
        let first = self
            .first_weight
            .get_or_init(|| (self.work.kind.weight)(&problem.matrix, self.shared.context.runtime.tuning));
        in_task * first * self.work.finder.as_ref().map_or(1.0, |finder| finder.promise())
    }

    fn least_slice(&self) -> u64 {
        let start = self.problem().map_or(0, |problem| self.work.kind.start_ticks(&problem.matrix));
        if self.work.finder.is_some() { 0 } else { start }
    }

    fn is_needless(&self) -> bool {
        self.shared.has_solution()
    }
}

impl Drop for FinderMethod<'_> {
    fn drop(&mut self) {
        self.shared.finder_copies.update(|copies| copies - self.nodes.map_or(0, |_| self.work.kind.copies));
    }
}

//! Giving the finders and the refuters their turns, on several threads.

use std::cell::OnceCell;
use std::sync::OnceLock;

use super::context::Context;
use super::member::Member;
use super::own_search::OwnFinder;
use crate::engine::{Budget, FinderSetup, Outcome};
use crate::error::Result;
use crate::job::{Job, Step};
use crate::presolve::{Coverage, Prepared, Residual};
use crate::sort;

/// What the finders have settled.
pub(crate) enum Finding {
    /// See [`Outcome::Found`].
    Solution(Job),
    NoSolution,
}

/// The problem as the finders get it after the first turn; `None` if preparing shows that it has no solution.
pub(crate) type Preparation = OnceCell<Option<Prepared>>;

pub(crate) struct Finders<'a> {
    context: &'a Context,
    problem: &'a Residual,
    prepared: &'a Preparation,
    /// Those that have not given up.
    members: Vec<Member<'a>>,
    /// There is memory for so many to run. The later ones wait for a place.
    places: usize,
    /// Whether any but the first have joined.
    has_enlisted: bool,
    turns: u32,
}

impl<'a> Finders<'a> {
    /// The first turn has one finder, on the problem as it is, so that an easy problem costs little and gets the same
    /// solution every time. Engines that only find have no such turn.
    pub fn new(context: &'a Context, problem: &'a Residual, prepared: &'a Preparation) -> Self {
        let mut finders = Self {
            context,
            problem,
            prepared,
            members: Vec::new(),
            places: 1,
            has_enlisted: false,
            turns: 0,
        };
        let first = context.plan.finders.first().filter(|_| context.plan.search.is_some());
        let first = first.map(|&method| Member::new(method, finders.setup(1), None));
        finders.members.extend(first);
        finders
    }

    pub fn add_own(&mut self, own: OwnFinder) {
        self.members.push(Member::own(own, self.setup(1)));
        self.places += 1;
    }

    /// For one of so many members.
    fn setup(&self, members: usize) -> FinderSetup<'a> {
        let runtime = &self.context.runtime;
        let spare = runtime.memory.spare(&self.problem.matrix, 2 + members as u64).unwrap_or(0);
        // A sweep may be running too.
        let bytes =
            (spare / 2 / members as u64 + self.problem.matrix.bytes()).try_into().unwrap_or(usize::MAX);
        FinderSetup {
            problem: self.problem,
            graph: None,
            seed: self.context.plan.seed,
            bytes,
            tuning: runtime.tuning,
        }
    }

    /// Has the refuters look for a short reason, after a search that found nothing.
    pub fn explain(context: &Context, problem: &Residual) -> Result<()> {
        let prepared = Preparation::new();
        let mut refuters =
            Finders { has_enlisted: true, places: usize::MAX, ..Finders::new(context, problem, &prepared) };
        let setup = refuters.setup(context.plan.refuters.len().max(1));
        refuters.members =
            context.plan.refuters.iter().map(|&method| Member::new(method, setup, None)).collect();
        refuters.take_turn(context.runtime.tuning.portfolio.explaining).map(drop)
    }

    pub fn have_given_up(&self) -> bool {
        self.members.is_empty() && (self.has_enlisted || self.context.plan.finders.is_empty())
    }

    pub fn turns(&self) -> u32 {
        self.turns
    }

    /// Gives each about so many ticks, times its share.
    pub fn take_turn(&mut self, ticks: u64) -> Result<Option<Finding>> {
        let runtime = &self.context.runtime;
        if (self.turns > 0 || self.members.is_empty()) && !self.has_enlisted && !self.enlist()? {
            runtime.events.note(format_args!("there is no solution, by presolve"));
            return Ok(Some(Finding::NoSolution));
        }
        self.turns += 1;
        let places = self.places.min(self.members.len());
        let running = &mut self.members[..places];
        let nodes = |members: &[Member]| members.iter().map(Member::nodes).sum::<u64>();
        let before = nodes(running);
        // No turn is much longer than a fair part of all, so that the threads end together.
        let fair =
            (running.iter().map(Member::weight).sum::<f64>() / runtime.workers.count() as f64).max(1.0);
        running.iter_mut().for_each(|member| member.balance += ticks as f64 * member.weight().min(fair));
        if runtime.workers.count() > 1 {
            sort::by(running, |a, b| b.balance.total_cmp(&a.balance));
        }
        let (deadline, is_settled) = (&runtime.deadline, &OnceLock::new());
        runtime.workers.for_each(running, |member| member.take_turn(deadline, is_settled));
        runtime.events.add_nodes(nodes(running) - before);
        self.members.retain(|member| !matches!(member.outcome, Some(Outcome::GaveUp)));
        match self.members.iter().position(|member| member.outcome.is_some()) {
            Some(winner) => {
                let winner = self.members.swap_remove(winner);
                Ok(Some(self.conclude(winner)))
            }
            None => deadline.check().map(|()| None),
        }
    }

    fn conclude(&self, Member { description, restorer, outcome, .. }: Member) -> Finding {
        let events = &self.context.runtime.events;
        let Some(Outcome::Found(job)) = outcome else {
            events.note(format_args!("there is no solution, by {description}"));
            if let (Some(Outcome::NoSolution(Some(proof))), None) = (outcome, restorer) {
                events.refuted(proof.renumbered(&self.problem.item_origin));
            }
            return Finding::NoSolution;
        };
        events.note(format_args!("found a first solution with {description}"));
        let Some(restorer) = restorer else { return Finding::Solution(job) };
        let options = restorer.restore(job.forced().collect());
        let coverage = Coverage::of(&self.problem.matrix, options.iter().copied());
        assert!(coverage.is_some_and(|coverage| coverage.is_complete()), "a restored solution is one");
        Finding::Solution(Job {
            steps: self.problem.widen(options).map(Step::Fork).collect(),
            ..Job::default()
        })
    }

    /// Later turns have the refuters, a finder of each kind, and more seeds for any further threads.
    /// Refuters keep the problem as it is, so that their proofs are about that. `false` if there is no solution.
    fn enlist(&mut self) -> Result<bool> {
        self.has_enlisted = true;
        let Context { plan, runtime } = self.context;
        let Self { problem: Residual { matrix, .. }, prepared, .. } = *self;
        let fits = |members: &usize| runtime.memory.spare(matrix, 2 + *members as u64).is_some();
        let copies = runtime.workers.count().min(runtime.tuning.portfolio.most_seeds);
        let places = (1..=plan.refuters.len() + copies * plan.finders.len()).rfind(fits);
        let Some(places) = places.or(self.members.is_empty().then_some(1)) else { return Ok(true) };
        self.members.retain(Member::is_own);
        self.places = self.members.len() + places;
        let Some(Prepared { problem, graph, restorer }) =
            prepared.get_or_init(|| Prepared::new(matrix, runtime.tuning))
        else {
            return Ok(false);
        };
        runtime.deadline.spend(runtime.tuning.portfolio.preparing_per_entry * matrix.entries().len() as u64);
        let setup = self.setup(places);
        let refuters = plan.refuters.iter().map(|&method| Member::new(method, setup, None));
        let finders = |seed| {
            let setup =
                FinderSetup { problem, graph: graph.as_ref(), seed: setup.seed.wrapping_add(seed), ..setup };
            plan.finders.iter().map(move |&method| Member::new(method, setup, Some(restorer)))
        };
        self.members.extend(refuters.chain(finders(0)));
        sort::by(&mut self.members, |a, b| b.share.total_cmp(&a.share));
        // Further seeds, for those with the largest shares, until every thread has work.
        let has_idle_threads = |members: &[Member]| {
            members.iter().filter(|member| member.restorer.is_some() && member.share >= 1.0).count() < copies
        };
        for seed in 1..copies as u64 {
            if has_idle_threads(&self.members) {
                self.members
                    .extend(finders(seed).filter(|member| member.share >= 1.0 || plan.finders.len() == 1));
            }
        }
        runtime.deadline.check().map(|()| true)
    }

    /// Gives them growing turns until one has settled the problem, all have given up, or they have taken about so many ticks.
    pub fn settle(context: &Context, problem: &Residual, most: u64) -> Result<Option<Finding>> {
        let prepared = Preparation::new();
        let mut finders = Finders::new(context, problem, &prepared);
        let mut ticks = Self::first_turn(context, problem).min(most / 4 + 1);
        let clock = context.runtime.deadline.clock();
        let start = clock.ticks();
        while !finders.have_given_up() && clock.ticks() - start < most {
            if let Some(finding) = finders.take_turn(ticks)? {
                return Ok(Some(finding));
            }
            ticks = Self::next_turn(context, ticks, finders.turns);
        }
        Ok(None)
    }

    pub fn first_turn(context: &Context, problem: &Residual) -> u64 {
        let tuning = &context.runtime.tuning.portfolio;
        tuning.first_turn_warm_ups * tuning.warm_up
            + tuning.finding_per_entry * problem.matrix.entries().len() as u64
    }

    /// The turn after so many. The second is shared by all the finders, so it is shorter than the first.
    pub fn next_turn(context: &Context, last: u64, turns: u32) -> u64 {
        let tuning = &context.runtime.tuning.portfolio;
        (last as f64 * if turns == 1 { tuning.second_turn } else { tuning.turn_growth }) as u64 + 1
    }
}

//! Gives the command line's limits to the solver, and to the watchdog.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::{Event, Problem, Refutation, Solver};

use crate::cli::args::{Resources, Saving};
use crate::cli::progress;
use crate::cli::terminal::say;
use crate::cli::watchdog::Watchdog;

pub struct Limits<'a> {
    resources: &'a Resources,
    watchdog: Arc<Watchdog>,
    /// Why there is no solution, if the solver has said.
    reason: Arc<OnceLock<Refutation>>,
    /// The assemblies that it has found not to come apart.
    inseparable: Arc<AtomicU64>,
}

impl<'a> Limits<'a> {
    pub fn enforce(resources: &'a Resources) -> Self {
        let watchdog = Watchdog::start();
        *watchdog.deadline() = resources.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        watchdog
            .memory
            .store(resources.memory_limit.unwrap_or_else(Solver::default_memory_limit).max(1), Relaxed);
        Self { resources, watchdog, reason: Arc::default(), inseparable: Arc::default() }
    }

    pub fn configure(&self, solver: Solver) -> Solver {
        let (watchdog, is_verbose) = (self.watchdog.clone(), self.resources.verbose);
        let (reason, inseparable) = (self.reason.clone(), self.inseparable.clone());
        let solver = self.resources.memory_limit.into_iter().fold(solver, Solver::memory_limit).observe(
            move |event| match event {
                Event::Saving | Event::Saved => {
                    watchdog.is_saving.store(matches!(event, Event::Saving), Relaxed)
                }
                Event::Refuted(why) => drop(reason.set(why.clone())),
                Event::Inseparable(count) => inseparable.store(count, Relaxed),
                Event::Device(name) => say(format_args!("device: {name}")),
                Event::Decision(decision) if is_verbose => say(decision),
                Event::Ended { statistics, .. } if is_verbose => {
                    say(format_args!("{} nodes", statistics.nodes))
                }
                _ => {}
            },
        );
        let solver = progress::show(solver).stopper(&self.watchdog.stopper);
        solver.threads(self.resources.threads.map_or(0, usize::from)).time_limit(self.time_left())
    }

    /// Why a problem has no solution, if its solver has said.
    pub fn reason(&self, problem: &Problem) -> Option<String> {
        match self.inseparable.load(Relaxed) {
            0 => {}
            1 => return Some("there is one assembly, but it does not come apart by straight slides".into()),
            count => {
                return Some(format!(
                    "there are {count} assemblies, but none comes apart by straight slides"
                ));
            }
        }
        let why = problem.explain(self.reason.get()?);
        Some(if self.resources.verbose { format!("{why:#}") } else { why.to_string() })
    }

    /// For a task of many short runs, which say nothing. The time limit ends them as a signal would.
    pub fn for_many_runs(&self, solver: Solver) -> Solver {
        self.watchdog.stops_at_deadline.store(true, Relaxed);
        let solver = self.resources.memory_limit.into_iter().fold(solver, Solver::memory_limit);
        solver.stopper(&self.watchdog.stopper).threads(self.resources.threads.map_or(0, usize::from))
    }

    /// Ends every run.
    pub fn stop(&self) {
        self.watchdog.stopper.stop();
    }

    /// Gives a solver its checkpoint, if it has one.
    pub fn saving(&self, solver: Solver, saving: &Saving) -> Solver {
        self.watchdog.will_save.store(saving.checkpoint.is_some(), Relaxed);
        let solver = saving.checkpoint.iter().fold(solver, Solver::checkpoint);
        saving.checkpoint_every.into_iter().fold(solver, Solver::checkpoint_every)
    }

    /// Called once the search is over, so that the watchdog does not end the process while it writes the result.
    pub fn lift_memory_limit(&self) {
        self.watchdog.memory.store(0, Relaxed);
    }

    /// Returns the time that was left. A signal still ends the process.
    pub fn lift_time_limit(&self) -> Duration {
        let left = self.time_left();
        *self.watchdog.deadline() = None;
        left
    }

    /// Whether the process is about to be ended, for a time limit or a signal.
    pub fn is_overdue(&self) -> bool {
        self.watchdog.is_overdue.load(Relaxed)
    }

    pub fn time_left(&self) -> Duration {
        self.watchdog
            .deadline()
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

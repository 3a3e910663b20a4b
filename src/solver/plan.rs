//! Choosing the engines for a task.

use std::fmt;

use crate::count::Count;
use crate::engine::{ENGINES, Engine, FinderKind, NewSearch, NewSweep, REFUTERS, Rule, Unsuited, open_gpu};
use crate::error::{Error, ErrorKind, Result};
use crate::escape::printable;
use crate::solver::strategy::Strategy;

/// What a run is for. Estimating or splitting a task has the plan of that task. The order is that of the lineup's columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    Count,
    Solve,
    List,
    Sample,
    Best,
}

/// The engines that a run may use. Where it has several, they share the time. It displays as the reason for them.
#[derive(Clone)]
pub(crate) struct Plan {
    strategy: Strategy,
    reason: &'static str,
    pub search: Option<NewSearch>,
    /// Engines whose search replaces that one where they suit the problem, and probes show that they are faster.
    pub specialists: &'static [&'static dyn Engine],
    /// One that is quick to set up, for a first look at a small problem.
    pub small_search: Option<NewSearch>,
    /// With one, the search is all that runs.
    pub rule: Option<Rule>,
    pub sweep: Option<NewSweep>,
    /// The name of the device that the sweep has beside it.
    pub device: Option<String>,
    pub finders: Vec<&'static FinderKind>,
    pub refuters: &'static [&'static FinderKind],
    pub branches_and_bounds: bool,
    pub uses_symmetry: bool,
    /// Whether the run may use any method that helps, and not only those of one engine.
    pub is_portfolio: bool,
    /// For the finders.
    pub seed: u64,
    /// A count may end with any number of solutions from this on.
    pub enough: Option<Count>,
    /// The share of its own size by which a cheapest solution's cost may exceed the lower bound.
    pub gap: f64,
}

pub(crate) fn choose(strategy: Strategy, task: Task) -> Result<Plan> {
    let engines =
        || ENGINES.iter().filter(|engine| strategy == Strategy::Auto || engine.name() == strategy.name());
    let mut plan = Plan {
        strategy,
        reason: "one engine was asked for",
        search: engines().find_map(|engine| engine.search()),
        specialists: if strategy == Strategy::Auto { ENGINES } else { &[] },
        small_search: engines()
            .find(|engine| strategy == Strategy::Auto && engine.name() == Strategy::Links.name())
            .and_then(|engine| engine.search()),
        rule: None,
        sweep: engines().find_map(|engine| engine.sweep()),
        device: None,
        finders: engines().filter_map(|engine| engine.finder()).collect(),
        refuters: if strategy == Strategy::Auto { REFUTERS } else { &[] },
        branches_and_bounds: engines().any(|engine| engine.branches_and_bounds()),
        // The baseline stays plain.
        uses_symmetry: strategy != Strategy::Links,
        is_portfolio: strategy == Strategy::Auto,
        seed: 0,
        enough: None,
        gap: 0.0,
    };
    let is_exhaustive = plan.search.is_some() || plan.sweep.is_some();
    match (strategy, task) {
        (Strategy::Auto, Task::Count | Task::Sample) => {
            plan.reason = "searching and merging states take turns, since each can win by far";
        }
        (Strategy::Auto, Task::Solve | Task::List) => {
            plan.reason = "finders take turns with methods that can prove that there is nothing to find";
        }
        (Strategy::Auto, Task::Best) => plan.reason = "bounding, heuristics and merging states take turns",
        (Strategy::Gpu, Task::Count) => {
            let (device, sweep) = open_gpu().map_err(|Unsuited(cause)| plan.refusal(&cause))?;
            (plan.device, plan.sweep) = (Some(device), Some(sweep));
        }
        (Strategy::Gpu, _) => return Err(plan.refusal("only counts; use auto")),
        (_, Task::Best) if is_exhaustive && !plan.branches_and_bounds && plan.sweep.is_none() => {
            return Err(plan.refusal("knows nothing of costs; use auto, bitset or sweep"));
        }
        (_, Task::Solve) => {}
        _ if !is_exhaustive => return Err(plan.refusal("only finds single solutions; use auto")),
        _ => {}
    }
    Ok(plan)
}

/// Whether this build can use a strategy for a task. No device is opened to find out.
pub(crate) fn is_able(strategy: Strategy, task: Task) -> bool {
    match strategy {
        Strategy::Gpu => cfg!(feature = "gpu") && task == Task::Count,
        _ => choose(strategy, task).is_ok(),
    }
}

/// Whether a cost exceeds a lower bound by at most a share of its own size.
pub(crate) fn is_within(gap: f64, cost: i64, lower_bound: i64) -> bool {
    (i128::from(cost) - i128::from(lower_bound)) as f64 <= gap * cost.unsigned_abs() as f64
}

impl Plan {
    pub fn with_rule(self, rule: &Rule) -> Result<Self> {
        if self.strategy != Strategy::Sparse {
            return Err(
                self.refusal(&format!("takes no branching rule; use `sparse:{}`", printable(rule.name())))
            );
        }
        let reason = "a branching rule was asked for, so it searches with no restarts";
        Ok(Self { reason, rule: Some(rule.clone()), finders: Vec::new(), ..self })
    }

    /// For a count that was asked of an engine which cannot take up the sweep in its checkpoint or its job.
    pub fn for_saved_sweep() -> Result<Self> {
        let reason = "the saved work is a sweep, which the strategy that was asked for would lose";
        Ok(Self { reason, ..choose(Strategy::Auto, Task::Count)? })
    }

    /// For solving problems that a task derives, which the strategy that was asked for may not suit.
    pub fn for_other_problems(&self) -> Result<Self> {
        Ok(Self { uses_symmetry: self.uses_symmetry, ..choose(Strategy::Auto, Task::Solve)? })
    }

    /// The depth-first engine. A plan without one still needs one to estimate and to split.
    pub fn search_or_default(&self) -> NewSearch {
        self.search
            .or_else(|| ENGINES.iter().find_map(|engine| engine.search()))
            .expect("some engine searches")
    }

    /// The error for an engine that cannot take a problem.
    pub fn unsuited(&self, Unsuited(cause): Unsuited) -> Error {
        self.refusal(&format!("cannot do this: {cause}"))
    }

    fn refusal(&self, cause: &str) -> Error {
        Error::new(ErrorKind::Unsupported, format!("the strategy `{}` {cause}", self.strategy))
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "strategy {}: {}", self.strategy, self.reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strategies_and_engines_have_the_same_names() {
        for engine in ENGINES {
            assert!(engine.name().parse::<Strategy>().is_ok_and(|strategy| strategy != Strategy::Auto));
        }
    }
}

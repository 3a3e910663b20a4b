//! Branch and bound as a method, and the helpers that run beside it.

use std::cell::RefCell;
use std::time::Duration;

use super::state::Optimiser;
use crate::count::Count;
use crate::error::{Error, Result, StopReason};
use crate::solver::methods::shared::{Answer, Methods, Shared};
use crate::solver::runtime::{Checkpointer, Standing};
use crate::solver::schedule::{FIRST, Method, Slice, Step};

/// A helper cannot resume, so each of its slices is a new attempt. Those double, as the slices of the branch and bound do.
struct Helper {
    name: &'static str,
    weight: fn(&Optimiser) -> f64,
    /// Works for about so many ticks.
    attempt: fn(&mut Optimiser, u64) -> Result<()>,
}

const HELPERS: &[Helper] = &[
    Helper { name: "cores", weight: |_| 0.25, attempt: |optimiser, ticks| optimiser.search_cores(ticks) },
    Helper {
        name: "heuristics",
        weight: |optimiser| optimiser.heuristic_weight,
        attempt: |optimiser, ticks| optimiser.run_heuristics(ticks),
    },
    Helper {
        name: "finders under a cost",
        weight: |optimiser| optimiser.finder_weight(),
        attempt: |optimiser, ticks| optimiser.find_cheap(ticks),
    },
    Helper {
        name: "sweep",
        weight: |optimiser| if optimiser.may_sweep { 1.0 } else { 0.0 },
        attempt: |optimiser, ticks| optimiser.try_sweep(ticks),
    },
];

pub(crate) fn start<'a>(shared: &'a Shared<'a>, optimiser: &'a RefCell<Optimiser<'_>>) -> Methods<'a> {
    let helpers = HELPERS.iter().map(Some);
    std::iter::once(None)
        .chain(helpers)
        .map(|helper| Box::new(Part { shared, optimiser, helper, slices: 0 }) as _)
        .collect()
}

struct Part<'a, 'o> {
    shared: &'a Shared<'a>,
    optimiser: &'a RefCell<Optimiser<'o>>,
    /// `None` for the branch and bound itself.
    helper: Option<&'static Helper>,
    /// The slices that the branch and bound had had when this method last ran.
    slices: u32,
}

impl<'a> Method<Answer<'a>> for Part<'a, '_> {
    fn name(&self) -> &'static str {
        self.helper.map_or("branch and bound", |helper| helper.name)
    }

    fn advance(&mut self, slice: Slice) -> Result<Step<Answer<'a>>> {
        let ticks = self.least_slice();
        let optimiser = &mut *self.optimiser.borrow_mut();
        match self.helper {
            Some(helper) => (helper.attempt)(optimiser, ticks)?,
            None if optimiser.branch(slice.ticks)? => {}
            None => return Ok(Step::Paused),
        }
        self.slices = optimiser.slices;
        if optimiser.progress().best_cost.is_some() {
            self.shared.raise_found(&1.into());
        }
        // The answer says only that no further solution is wanted. The optimiser has those that were found.
        match optimiser.bound() {
            None => Ok(Step::Answered(Answer::Counted(Count::default()))),
            Some(_) if optimiser.is_near_enough() => Err(Error::stopped(StopReason::GaveUp)),
            Some(_) => Ok(Step::Unfinished),
        }
    }

    /// A helper waits until the branch and bound has had a slice since its last attempt. An easy problem needs no helper at all.
    fn weight(&self) -> f64 {
        let optimiser = self.optimiser.borrow();
        match self.helper {
            Some(helper) if optimiser.slices > self.slices => (helper.weight)(&optimiser),
            Some(_) => 0.0,
            None if optimiser.slices > 0 => 1.0,
            None => FIRST,
        }
    }

    fn least_slice(&self) -> u64 {
        let optimiser = self.optimiser.borrow();
        match self.helper {
            Some(helper) => ((helper.weight)(&optimiser) * optimiser.last_slice as f64) as u64,
            None => optimiser.next_slice(),
        }
    }

    fn standing(&mut self, _: Duration) -> Option<Standing> {
        Some(Standing { progress: self.optimiser.borrow().progress(), thread_seconds_left: None })
    }

    fn save(&self, checkpoint: &Checkpointer) {
        if self.helper.is_none() {
            checkpoint.record(|record| record.best = Some(self.optimiser.borrow().record()));
        }
    }
}

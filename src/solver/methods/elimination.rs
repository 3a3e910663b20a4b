//! Bucket elimination as a method. It only counts, has one thread, and is not saved in a checkpoint.

use std::time::Duration;

use super::shared::{Answer, Methods, Shared};
use crate::count::Count;
use crate::engine::{Budget, Elimination};
use crate::error::Result;
use crate::solver::driver::Sweeper;
use crate::solver::runtime::Standing;
use crate::solver::schedule::{Method, Slice, Step};

/// About the ticks that finding a tree decomposition takes, for each pair of entries in one option.
const PLANNING_COST: u64 = 100;

pub(crate) fn start<'a>(shared: &'a Shared<'a>) -> Methods<'a> {
    match shared.context.plan.is_portfolio {
        true => vec![Box::new(Eliminator { shared, planned: None, plans: 0, ticks: 0 })],
        false => Vec::new(),
    }
}

struct Eliminator<'a> {
    shared: &'a Shared<'a>,
    /// The elimination under way, and the ticks that it still needs if it reaches every state.
    planned: Option<(Elimination<'a>, f64)>,
    /// The tree decompositions that it has looked for.
    plans: u32,
    ticks: u64,
}

impl Eliminator<'_> {
    /// Looks for a tree decomposition for so many ticks, and starts again if that promises less work.
    fn plan(&mut self, effort: u64) {
        let Shared { context, whole, .. } = self.shared;
        context.runtime.deadline.spend(effort);
        if let Some(mut other) =
            Elimination::new(&whole.matrix, effort as f64, self.plans, context.runtime.tuning)
        {
            if self.shared.wants_odds {
                other.keep_tables();
            }
            let most_ticks = other.most_ticks_left();
            if self.planned.as_ref().is_none_or(|planned| most_ticks < planned.1) {
                self.planned = Some((other, most_ticks));
            }
        }
        self.plans += 1;
    }

    fn planning_ticks(&self) -> u64 {
        let (entries, options) = (self.shared.entries(), self.shared.whole.matrix.option_count() as u64);
        PLANNING_COST * entries * entries.div_ceil(options.max(1))
    }
}

impl<'a> Method<Answer<'a>> for Eliminator<'a> {
    fn name(&self) -> &'static str {
        "elimination"
    }

    fn advance(&mut self, slice: Slice) -> Result<Step<Answer<'a>>> {
        let Shared { context, whole, sweep_bytes, .. } = self.shared;
        let runtime = &context.runtime;
        let Some((_, most_ticks)) = self.planned else {
            runtime.deadline.spend(self.planning_ticks());
            self.plan(0);
            return Ok(if self.planned.is_some() {
                Step::Unfinished
            } else {
                Step::GaveUp("the separators are too large")
            });
        };
        // Whenever its ticks have doubled, it may look for smaller separators.
        let effort = (runtime.tuning.order.replanning_share * most_ticks).min(self.ticks as f64) as u64;
        if effort > self.planning_ticks() << self.plans.min(32) {
            self.plan(effort);
        }
        let bytes = Sweeper::table_bytes(context, &whole.matrix).unwrap_or(0);
        let bytes = bytes.saturating_sub(sweep_bytes.get()).max(bytes / 4);
        let (elimination, most_ticks) = self.planned.as_mut().expect("it has a plan");
        let end = self.ticks + slice.ticks;
        loop {
            let before = self.ticks;
            let stepped = elimination.step(&mut self.ticks, bytes);
            runtime.deadline.spend(self.ticks - before);
            match stepped {
                Ok(Some(count)) if self.shared.wants_odds => {
                    let (elimination, _) = self.planned.take().expect("it has a plan");
                    return Ok(Step::Answered(Answer::Eliminated(elimination.into(), Count(count))));
                }
                Ok(Some(count)) => return Ok(Step::Answered(Answer::Counted(Count(count)))),
                Err(_) => return Ok(Step::GaveUp("it outgrew the memory limit")),
                Ok(None) if self.ticks >= end || runtime.deadline.must_pause() => break,
                Ok(None) => {}
            }
        }
        *most_ticks = elimination.most_ticks_left();
        Ok(Step::Unfinished)
    }

    /// Separators are seldom small unless the options are the edges of a graph, so otherwise the first plan comes late.
    fn weight(&self) -> f64 {
        let is_graph = self.shared.entries() <= 2 * self.shared.whole.matrix.option_count() as u64;
        if is_graph || self.planned.is_some() {
            1.0
        } else {
            self.shared.context.runtime.tuning.schedule.least_weight / 2.0
        }
    }

    /// The other methods share their ticks among all threads.
    fn forecast(&self) -> Option<f64> {
        Some(self.planned.as_ref()?.1 * self.shared.context.runtime.workers.count() as f64)
    }

    fn least_slice(&self) -> u64 {
        if self.planned.is_some() { 0 } else { self.planning_ticks() }
    }

    fn standing(&mut self, _: Duration) -> Option<Standing> {
        Some(Standing::counting(self.shared.found.borrow().clone(), self.forecast()? / 1e9))
    }
}

//! An adapter's own searches as methods.

use super::shared::{Answer, Methods, Shared};
use crate::count::Count;
use crate::engine::Budget;
use crate::error::Result;
use crate::solver::context::Context;
use crate::solver::own_search::{OwnSearch, Settled};
use crate::solver::schedule::{Method, Schedule, Serial, Slice, Step};

/// The searches outlive their schedules, since they run before the model is read and again beside its methods. `None` has given up.
pub(crate) type Searches = [Option<Box<dyn OwnSearch>>];

pub(crate) fn start<'a>(shared: &'a Shared<'a>) -> Methods<'a> {
    methods(shared.context, shared.own.take(), i64::MAX)
}

/// Runs the searches alone for so many ticks, for a solution that costs no more than `most`.
pub(crate) fn run_alone(
    context: &Context,
    searches: &mut Searches,
    most: i64,
    ticks: u64,
) -> Result<Settled> {
    let mut schedule = Schedule::new(&context.runtime);
    methods(context, searches, most).into_iter().for_each(|method| schedule.add(1.0, method));
    Ok(match schedule.run_within(ticks)? {
        Some(Answer::Own(solution)) => Settled::Solution(solution),
        Some(_) => Settled::NoSolution,
        None => Settled::GaveUp,
    })
}

fn methods<'a>(context: &Context, searches: &'a mut Searches, most: i64) -> Methods<'a> {
    let quantum = context.runtime.tuning.runtime.quantum;
    let method = |search: &'a mut Option<Box<dyn OwnSearch>>| {
        let name = search.as_ref()?.name();
        Some(Box::new(Own { name, search, most, quantum, settled: None }) as _)
    };
    searches.iter_mut().filter_map(method).collect()
}

struct Own<'a> {
    name: &'static str,
    search: &'a mut Option<Box<dyn OwnSearch>>,
    most: i64,
    quantum: u64,
    settled: Option<Settled>,
}

impl Serial for Own<'_> {
    fn work(&mut self, mut ticks: u64, budget: &dyn Budget) -> bool {
        while let (Some(search), None, 1.., false) =
            (&mut *self.search, &self.settled, ticks, budget.must_stop())
        {
            let mut spent = 0;
            while self.settled.is_none() && spent < ticks.min(self.quantum) {
                spent += 1;
                self.settled = search.step(self.most, &mut spent);
            }
            budget.spend(spent);
            ticks = ticks.saturating_sub(spent);
        }
        matches!(self.settled, Some(Settled::Solution(_) | Settled::NoSolution))
    }
}

impl<'a> Method<Answer<'a>> for Own<'a> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn serial(&mut self) -> Option<&mut dyn Serial> {
        Some(self)
    }

    fn advance(&mut self, _: Slice) -> Result<Step<Answer<'a>>> {
        Ok(match self.settled.take() {
            None => Step::Unfinished,
            Some(Settled::Solution(solution)) => Step::Answered(Answer::Own(solution)),
            Some(Settled::NoSolution) => Step::Answered(Answer::Counted(Count::default())),
            Some(Settled::GaveUp) => {
                *self.search = None;
                Step::GaveUp("it cannot settle this")
            }
        })
    }

    fn weight(&self) -> f64 {
        self.search.as_ref().map_or(0.0, |search| search.weight())
    }
}

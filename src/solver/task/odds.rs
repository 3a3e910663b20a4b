//! How many solutions have each option. The methods of a count find that on their way, or by one pass back.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::explain::explain;
use super::query::Query;
use crate::count::Count;
use crate::error::{Error, Result, StopReason};
use crate::job::Step;
use crate::model::matrix::Matrix;
use crate::presolve::{Residual, reduce, residual_components};
use crate::solver::context::{Context, Instance};
use crate::solver::driver::Searcher;
use crate::solver::lineup;
use crate::solver::methods::{Answer, Shared};
use crate::solver::plan::Task;
use crate::symmetry::Group;

/// How many solutions have each option; see [`Solver::odds`](crate::Solver::odds).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    total: Count,
    options: Vec<Count>,
}

impl Odds {
    /// The number of all solutions.
    pub fn total(&self) -> &Count {
        &self.total
    }

    /// For each option of the model, the number of solutions that have it.
    pub fn options(&self) -> &[Count] {
        &self.options
    }

    fn zero(matrix: &Matrix) -> Self {
        Self { total: Count::default(), options: vec![Count::default(); matrix.option_count()] }
    }

    /// Adds those of a part, each of whose solutions stands for so many.
    fn add(&mut self, part: Self, origin: &[u32], factor: &BigUint) {
        for (&option, count) in origin.iter().zip(part.options) {
            self.options[option as usize].0 += count.0 * factor;
        }
    }

    /// The options of an orbit are in equally many solutions, so only the sum over each has to be right beforehand.
    fn share_out(&mut self, group: &Group) {
        for option in (0..self.options.len() as u32).take_while(|_| group.order() > 1) {
            if group.elements().all(|element| group.apply(element, option) >= option) {
                let orbit = crate::sort::set_of(group.elements().map(|element| group.apply(element, option)));
                let mean =
                    orbit.iter().map(|&own| &self.options[own as usize].0).sum::<BigUint>() / orbit.len();
                orbit.iter().for_each(|&own| self.options[own as usize].0.clone_from(&mean));
            }
        }
    }
}

pub(crate) fn odds(context: &Context, query: &Query) -> Result<Odds> {
    let odds = of_instance(context, &query.instance()).map_err(Error::without_partial)?;
    if odds.total == 0 {
        explain(context, query);
    }
    Ok(odds)
}

fn of_matrix(context: &Context, matrix: &Matrix) -> Result<Odds> {
    of_instance(context, &Instance::bare(Cow::Borrowed(matrix)))
}

fn of_instance(context: &Context, instance: &Instance) -> Result<Odds> {
    let mut odds = Odds::zero(&instance.matrix);
    let Some(whole) = instance.residual(context)? else { return Ok(odds) };
    let one = &BigUint::from(1u8);
    if let Some(components) = residual_components(&whole.matrix).filter(|_| context.plan.sweep.is_some()) {
        let mut parts = Vec::new();
        for component in &components {
            parts.push(of_matrix(context, &component.matrix)?);
            if parts[parts.len() - 1].total == 0 {
                return Ok(odds);
            }
        }
        odds.total = Count::product(parts.iter().map(|part| part.total.0.clone()).collect());
        check_room(context, &whole, &odds.total)?;
        for (part, component) in parts.into_iter().zip(components) {
            context.runtime.deadline.check()?;
            let others = &odds.total.0 / &part.total.0;
            odds.add(part, &Vec::from_iter(whole.widen(component.origin)), &others);
        }
    } else if let Some(exact) = instance.with_slack(context, &whole) {
        let part = of_matrix(context, &exact)?;
        odds.total = part.total.clone();
        odds.add(part, &whole.origin, one);
    } else if let Some((own, group)) = run_methods(context, instance, &whole)? {
        odds = own;
        odds.share_out(&group);
    } else {
        context.runtime.events.note(format_args!("the sweep outgrew the memory limit, so it is cut in two"));
        let option = whole.tightest_option().ok_or_else(|| Error::stopped(StopReason::Memory))?;
        for step in [Step::Force(option), Step::Exclude(option)] {
            let Some(rest) = reduce(&instance.matrix, &[step]) else { continue };
            let part = of_matrix(context, &rest.matrix)?;
            step.forced().into_iter().for_each(|option| odds.options[option as usize] += part.total.clone());
            odds.total += part.total.clone();
            odds.add(part, &rest.origin, one);
        }
    }
    Ok(odds)
}

/// Odds that are yet to be [shared out](Odds::share_out) under a group; `None` if a sweep with no rival has run out of memory.
fn run_methods(
    context: &Context,
    instance: &Instance,
    whole: &Residual,
) -> Result<Option<(Odds, Arc<Group>)>> {
    let searcher = context.plan.search.map(|_| Searcher::exhaustive(context, instance)).transpose()?;
    let shared = Shared {
        searcher: searcher.as_ref(),
        instance: Some(instance),
        wants_odds: true,
        ..Shared::new(context, Task::Count, whole)
    };
    let mut schedule = lineup::schedule(&shared);
    let mut odds = Odds::zero(&instance.matrix);
    while let Some(answer) = schedule.run()? {
        let found = match answer {
            Answer::Searched(group, state) => {
                let options = state.odds.into_iter().map(Count::from).collect();
                return Ok(Some((Odds { total: state.count, options }, group)));
            }
            Answer::Swept(sweeper) => {
                odds.total = sweeper.count();
                check_room(context, whole, &odds.total)?;
                sweeper.into_odds()?
            }
            Answer::Eliminated(elimination, count) => {
                odds.total = count;
                check_room(context, whole, &odds.total)?;
                let own = elimination.into_odds(&context.runtime.deadline).ok();
                context.runtime.deadline.check()?;
                own.map(|own| (own, Arc::default()))
            }
            // A finder or a refuter has shown that there is no solution.
            _ => return Ok(Some((Odds::zero(&instance.matrix), Arc::default()))),
        };
        if let Some((own, group)) = found {
            whole.origin.iter().zip(own).for_each(|(&option, own)| odds.options[option as usize].0 = own);
            return Ok(Some((odds, group)));
        }
    }
    Ok(None)
}

/// Stops the run if a count of this size for each option would not fit in memory, with a copy.
fn check_room(context: &Context, whole: &Residual, total: &Count) -> Result<()> {
    let bytes = 2 * whole.origin.len() as u64 * (total.0.bits() / 8);
    let fits = context.runtime.memory.spare(&whole.matrix, 1).is_some_and(|spare| spare >= bytes);
    if fits { Ok(()) } else { Err(Error::stopped(StopReason::Memory)) }
}

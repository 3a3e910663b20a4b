//! A count is a [race](super::race) in turns that double. Two more methods get a share of those: elimination, if the problem
//! has small separators; and the finders, for as long as nothing is found, since they may prove that there is nothing.

use super::context::Context;
use super::eliminator::Eliminator;
use super::finders::{Finders, Finding, Preparation};
use super::race::Race;
use crate::count::Count;
use crate::error::Result;

pub(crate) fn count_by_race(mut race: Race, is_in_doubt: bool) -> Result<Count> {
    let (context, whole) = (race.searcher.context, race.whole);
    let Context { plan, runtime } = context;
    let tuning = &runtime.tuning.portfolio;
    let prepared = Preparation::new();
    let mut finders =
        (is_in_doubt && !plan.refuters.is_empty()).then(|| Finders::new(context, whole, &prepared));
    let planning = tuning.planning_per_entry_deep * whole.matrix.entries().len() as f64;
    // With long options, separators are slow to find and seldom small, so the race has a few turns first.
    let is_sparse = whole.matrix.entries().len() <= tuning.sparse_option_length * whole.matrix.option_count();
    let is_long = plan.eliminates && race.search_ticks() > planning;
    let mut elimination_due =
        is_long.then_some(if is_sparse { 0.0 } else { tuning.dense_elimination_delay * planning });
    let mut eliminator = None;
    let mut ticks =
        if is_long { planning as u64 + 1 } else { tuning.first_reforecast.min(tuning.first_doubt) };
    while finders.is_some() || elimination_due.is_some() || eliminator.is_some() || !race.sweep.is_out() {
        if elimination_due.take_if(|due| ticks as f64 >= *due).is_some() {
            eliminator = Eliminator::new(&race);
        }
        if let Some(own) = &mut eliminator
            && let Some(count) = own.take_turn(&race, ticks)?
        {
            return Ok(count);
        }
        eliminator.take_if(|own| own.is_out());
        race.sweep.work_limit = ticks;
        // The others' shares go by these ticks, so the race must take them, however low its forecasts are.
        loop {
            if let Some(count) = race.take_turn(u64::MAX, None)? {
                return Ok(count);
            } else if race.has_reached_work_limit() {
                break;
            }
        }
        if ticks >= tuning.first_reforecast && race.is_close() {
            // It has one thread, and neither reports nor saves.
            let probing = ticks as f64 * tuning.reforecast_share / runtime.workers.count() as f64;
            race.reforecast((probing as u64).min(tuning.most_reforecast));
        }
        finders.take_if(|_| race.found() != 0 || ticks > tuning.last_doubt);
        if let Some(own) = finders.as_mut().filter(|_| ticks >= tuning.first_doubt) {
            match doubt(own, (ticks as f64 * tuning.doubt_share) as u64 + 1)? {
                Some(Finding::NoSolution) => return Ok(Count::default()),
                Some(Finding::Solution(_)) => finders = None,
                None => {}
            }
        }
        ticks = ticks.saturating_mul(2);
    }
    race.sweep.work_limit = u64::MAX;
    race.finish(None)
}

/// The first turn is one finder's alone, so the second comes with it.
fn doubt(finders: &mut Finders, ticks: u64) -> Result<Option<Finding>> {
    match finders.take_turn(ticks)? {
        None if finders.turns() == 1 => finders.take_turn(ticks),
        finding => Ok(finding),
    }
}

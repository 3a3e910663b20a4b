//! Getting a first solution. It has no use of symmetry, so that an easy one comes at once.

use super::context::Context;
use super::finders::{Finders, Finding, Preparation};
use super::own_search::OwnFinder;
use super::race::{Output, Race};
use super::searcher::Searcher;
use super::sweep_design::Goal;
use crate::error::Result;
use crate::job::{Job, Step};
use crate::presolve::{Residual, nearest_last};
use crate::solver::runtime::{SearchState, Sent, Sink};

pub(crate) enum Opening<'a> {
    /// Every solution has been sent.
    Complete,
    /// `search` has all that the sink has not been sent. A race may have begun as well, and sent more.
    Begun { search: SearchState, race: Option<Box<Race<'a>>> },
}

/// Sends a listing's first solutions. A short search comes first. While nothing is found, the finders
/// take growing turns with a race, which could prove that there is nothing.
pub(crate) fn open_listing<'a>(
    searcher: &'a Searcher<'a>,
    whole: &'a Residual,
    sink: &Sink,
    own: Option<OwnFinder>,
) -> Result<Opening<'a>> {
    let Context { plan, runtime } = searcher.context;
    let tuning = &runtime.tuning.portfolio;
    let mut ticks = Finders::first_turn(searcher.context, whole);
    let mut search = SearchState::whole(None);
    let starts = tuning.first_turn_warm_ups * searcher.engine.start_cost();
    if plan.finders.is_empty() || searcher.engine.is_dense() && starts <= tuning.most_opening {
        searcher.advance(&mut search, Some(sink), ticks + starts)?;
    }

    let prepared = Preparation::new();
    let mut finders = Finders::new(searcher.context, whole, &prepared);
    own.into_iter().for_each(|own| finders.add_own(own));
    let mut race = None;
    let race_start = tuning.race_start + tuning.race_start_per_entry * whole.matrix.entries().len() as u64;
    let mut all_turns = 0u64;
    while !finders.have_given_up() && !search.is_done() && search.count == 0 {
        match finders.take_turn(ticks)? {
            Some(Finding::NoSolution) => return Ok(Opening::Complete),
            Some(Finding::Solution(job)) => {
                // One solution may be all that is wanted. If not, the sink passes over it when it comes again.
                let mut batch = sink.batch();
                batch.push(&Vec::from_iter(job.forced()), &job.images);
                batch.flush();
                runtime.deadline.check()?;
                search = search_around(searcher, job, sink, ticks + starts)?;
            }
            None if plan.sweep.is_some() && all_turns >= race_start => {
                let race = match &mut race {
                    Some(race) => race,
                    None => race.insert(Box::new(Race::new(
                        searcher,
                        whole,
                        None,
                        &searcher.warm_up()?,
                        Goal::Index,
                    ))),
                };
                let is_in_reach = race.search_ticks() < tuning.race_reach * all_turns as f64;
                let share = match (searcher.engine.is_dense(), is_in_reach) {
                    (true, true) => tuning.race_share_in_reach,
                    (true, false) | (false, true) => 1.0,
                    (false, false) => tuning.least_race_share,
                };
                let output = Output { opening: sink, sent: &Sent::default() };
                if race.take_turn((share * ticks as f64) as u64 + 1, Some(output))?.is_some() {
                    return Ok(Opening::Complete);
                } else if race.found() != 0 {
                    break;
                }
            }
            None => {}
        }
        all_turns = all_turns.saturating_add(ticks);
        ticks = Finders::next_turn(searcher.context, ticks, finders.turns());
    }
    Ok(if search.is_done() { Opening::Complete } else { Opening::Begun { search, race } })
}

/// Lists from a finder's solution on, in turns of so many ticks, until several in a row find nothing more.
/// It has one thread, since helpers would take the branches furthest from there.
fn search_around(searcher: &Searcher, mut job: Job, sink: &Sink, ticks: u64) -> Result<SearchState> {
    let tuning = &searcher.context.runtime.tuning.portfolio;
    if job.forks() == job.steps.len() {
        let order = nearest_last(&searcher.instance.matrix, &Vec::from_iter(job.forced()), tuning.vicinity);
        job.steps = order.into_iter().map(Step::Fork).collect();
    }
    let mut search = SearchState::new(vec![job], None);
    let mut vain_turns = 0;
    while search.count == 0 || vain_turns < tuning.vain_turns && !search.is_done() && !sink.is_full() {
        let before = search.count.clone();
        searcher.advance_on(1, &mut search, Some(sink), ticks)?;
        vain_turns = if search.count == before { vain_turns + 1 } else { 0 };
    }
    Ok(search)
}

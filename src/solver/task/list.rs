//! Listing every solution.

use super::query::Query;
use crate::count::Count;
use crate::error::Result;
use crate::presolve::Residual;
use crate::solver::portfolio::{
    Context, Goal, Instance, Opening, Output, OwnFinder, Race, Searcher, list_by_sweeps, open_listing,
};
use crate::solver::runtime::{Outlet, SearchState, Sent, Sink};
use crate::store;
use crate::symmetry::Group;

/// Sends every solution once.
pub(crate) fn list(context: &Context, query: &Query, outlet: Outlet) -> Result<()> {
    let runtime = &context.runtime;
    if runtime.checkpoint.result().is_some() {
        return Ok(());
    }
    runtime.progress.set_scale(Count::default(), 1, query.class_order());
    let instance = query.instance();
    if let Some(whole) = instance.residual(context)? {
        let tuning = &runtime.tuning.portfolio;
        let wanted = if query.classes.is_some() { tuning.opening_classes } else { tuning.opening_solutions };
        let wanted = wanted.min(2 + tuning.opening_options / (whole.matrix.items.len() + 1));
        let opening = Sink::opening(outlet, query.classes.as_deref(), wanted, runtime.tuning);
        match runtime.checkpoint.key(&instance.matrix) {
            Some(key) => runtime.saving_if_stopped(list_saved(context, &instance, &whole, &opening, &key))?,
            None => list_afresh(context, &instance, &whole, &opening, None)?,
        }
    }
    runtime.save_result(&Count::default())
}

pub(super) fn list_afresh(
    context: &Context,
    instance: &Instance,
    whole: &Residual,
    opening: &Sink,
    own: Option<OwnFinder>,
) -> Result<()> {
    let no_symmetry = Group::default();
    if context.plan.search.is_none() {
        return list_by_sweeps(
            context,
            instance,
            SearchState::whole(None),
            &opening.main(&Sent::default(), &no_symmetry),
        );
    }
    let searcher = Searcher::new(context, instance)?;
    let Opening::Begun { mut search, race } = open_listing(&searcher, whole, opening, own)? else {
        return Ok(());
    };
    let mut race = match race {
        Some(race) => *race,
        None => Race::new(&searcher, whole, None, &searcher.warm_up()?, Goal::Index),
    };
    let sent = &opening.take_sent();
    if opening.is_full() || search.count >= (context.runtime.tuning.portfolio.opening_solutions as u64).into()
    {
        // Solutions come easily, so a sweep has few dead ends to save.
        race.sweep.rule_out();
        if race.is_hopeless() && !opening.has_classes() {
            return searcher.advance(&mut search, Some(&opening.main(sent, &no_symmetry)), u64::MAX);
        }
    }
    race.finish(Some(Output { opening, sent })).map(drop)
}

/// A listing with a checkpoint sends nothing by its opening, so that its jobs say all that has been sent.
fn list_saved(
    context: &Context,
    instance: &Instance,
    whole: &Residual,
    opening: &Sink,
    key: &str,
) -> Result<()> {
    let Context { plan, runtime } = context;
    let checkpoint = &runtime.checkpoint;
    let matrix = &*instance.matrix;
    let group = checkpoint.record(|record| store::load_group(&record.group, matrix)).flatten();
    let group = group.ok_or_else(|| checkpoint.damaged())?;
    let saved = checkpoint.search(key, matrix, group.order())?;
    let sent = &Sent::default();
    if plan.search.is_none() || plan.sweep.is_some() && saved.as_ref().is_some_and(|saved| saved.is_swept) {
        let state = saved.unwrap_or_else(|| SearchState::whole(Some(key)));
        return list_by_sweeps(context, instance, state, &opening.main(sent, &group));
    }
    let searcher = Searcher::new(context, instance)?;
    let mut race = Race::new(&searcher, whole, Some(key), &searcher.warm_up()?, Goal::Index);
    if let Some(state) = saved {
        if state.is_share || state.count != 0 {
            race.sweep.rule_out();
        }
        race.resume(group, state);
    }
    race.finish(Some(Output { opening, sent })).map(drop)
}

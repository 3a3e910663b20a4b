//! A short reason for the answer that there is no solution.

use super::query::Query;
use crate::solver::context::Context;
use crate::solver::methods::finder;

/// Has the refuters look for one, unless it is known or would need a model to be built. The answer stands, whatever becomes of that.
pub(super) fn explain(context: &Context, query: &Query) {
    if context.runtime.events.wants_reason()
        && !query.is_unsolvable
        && query.model.is_built()
        && let Ok(Some(whole)) = query.instance().residual(context)
    {
        let _ =
            finder::run_only(context, &whole, &[finder::refuters], context.runtime.tuning.tasks.explaining);
    }
}

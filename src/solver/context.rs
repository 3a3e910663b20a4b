//! What every task works with: a plan, a runtime and a matrix.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::plan::Plan;
use crate::error::{ErrorKind, Result};
use crate::model::matrix::Matrix;
use crate::presolve::{Residual, reduce, with_slack};
use crate::solver::runtime::Runtime;
use crate::solver::symmetries::Symmetries;
use crate::symmetry::{self, Group};

pub(crate) struct Context {
    pub plan: Plan,
    pub runtime: Runtime,
}

impl Context {
    /// For a part of the run that neither reports nor saves.
    pub fn silent(&self) -> Self {
        Self { plan: self.plan.clone(), runtime: self.runtime.silent(self.runtime.deadline.without_alarm()) }
    }

    /// Runs a task silently; `None` if it takes longer than `most`, or runs out of memory.
    pub fn trial<T>(&self, most: Duration, task: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        let runtime = self.runtime.silent(self.runtime.deadline.within(most));
        match task(&Self { plan: self.plan.clone(), runtime }) {
            Err(error) if error.kind() == ErrorKind::Stopped => self.runtime.deadline.check().map(|()| None),
            result => result.map(Some),
        }
    }
}

/// A matrix to search, and what is known of it: the model's, or one that a task has derived from that.
#[derive(Clone)]
pub(crate) struct Instance<'a> {
    pub matrix: Cow<'a, Matrix>,
    pub symmetries: Option<&'a Symmetries>,
    /// An adapter has proved that it has no solution.
    pub is_unsolvable: bool,
    /// So many of its first items are the model's, under the same numbers.
    pub model_items: usize,
    /// The ticks of the first search for symmetries, and what it found.
    detected: OnceLock<(u64, Arc<Group>)>,
}

impl<'a> Instance<'a> {
    pub fn new(matrix: Cow<'a, Matrix>, symmetries: Option<&'a Symmetries>, is_unsolvable: bool) -> Self {
        Self { matrix, symmetries, is_unsolvable, model_items: 0, detected: OnceLock::new() }
    }

    /// A matrix of which nothing is known.
    pub fn bare(matrix: Cow<'a, Matrix>) -> Self {
        Self::new(matrix, None, false)
    }

    pub fn with_model_items(self, model_items: usize) -> Self {
        Self { model_items, ..self }
    }

    /// The matrix without the options that can never be chosen; `None` if it plainly has no solution.
    pub fn residual(&self, context: &Context) -> Result<Option<Residual>> {
        if self.is_unsolvable {
            return Ok(None);
        }
        context.runtime.threads_for(&self.matrix, |_| 1)?;
        context.runtime.deadline.check()?;
        Ok(reduce(&self.matrix, &[]))
    }

    /// Its residual with [implied slack](with_slack), if the run may use that. Declared symmetries would be lost.
    pub fn with_slack(&self, Context { plan, runtime }: &Context, whole: &Residual) -> Option<Matrix> {
        // Slack gains by branching on the optional items in place of the needed ones, which must then have many options.
        let matrix = &whole.matrix;
        let needed = matrix.items.iter().filter(|item| item.need() > 0).count();
        let is_wide = || {
            matrix.entries().iter().filter(|entry| matrix.items[entry.item()].need() > 0).count()
                >= runtime.tuning.presolve.least_slack_column * needed
        };
        (plan.is_portfolio && self.symmetries.is_none() && is_wide())
            .then(|| with_slack(&whole.matrix, &runtime.tuning.presolve))?
    }

    /// Whether its symmetries are known with no search for them.
    pub fn has_group(&self) -> bool {
        self.symmetries.is_some() || self.detected.get().is_some()
    }

    /// Its symmetries: those that were declared, or else those found in so many ticks.
    pub fn group(&self, Context { plan, runtime }: &Context, ticks: u64) -> Result<Arc<Group>> {
        let tuning = &runtime.tuning.symmetry;
        let bytes = tuning.bytes + tuning.bytes_per_option * self.matrix.option_count() as u64;
        if !plan.uses_symmetry {
            Ok(Arc::default())
        } else if runtime.memory.spare(&self.matrix, 4).is_none_or(|spare| spare <= bytes) {
            runtime.events.note(format_args!("the memory limit leaves no room to use symmetry"));
            Ok(Arc::default())
        } else if let Some(symmetries) = self.symmetries {
            symmetries.subgroup_for_search()
        } else {
            let detect =
                || Arc::new(symmetry::detect(&self.matrix, ticks, &runtime.deadline, runtime.tuning));
            let (earlier, group) = self.detected.get_or_init(|| (ticks, detect()));
            Ok(if ticks / 4 <= *earlier { group.clone() } else { detect() })
        }
    }
}

//! The solutions that a task is about.

use std::borrow::Cow;
use std::sync::Arc;

use crate::model::{Model, Solution};
use crate::solver::context::Instance;
use crate::solver::own_search::{Shortcuts, StandIn};
use crate::solver::symmetries::Symmetries;
use crate::store::{self, Checkpoint};
use crate::symmetry::Generated;

#[derive(Clone)]
pub(crate) struct Query {
    pub model: Model,
    /// The items of the caller's model. Forcing options can add more after them.
    pub model_items: usize,
    pub symmetries: Option<Symmetries>,
    /// Solutions count as one when this group carries one onto the other.
    pub classes: Option<Arc<Generated>>,
    /// An adapter has proved that there is no solution.
    pub is_unsolvable: bool,
    pub shortcuts: Option<Arc<dyn Shortcuts>>,
    /// If the model is a stand-in, the caller's, and the way back to it.
    pub real: Option<(Model, StandIn)>,
}

impl Query {
    /// All solutions of a model of which nothing is known.
    pub fn of(model: Model) -> Self {
        Self {
            model,
            model_items: 0,
            symmetries: None,
            classes: None,
            is_unsolvable: false,
            shortcuts: None,
            real: None,
        }
    }

    pub fn instance(&self) -> Instance<'_> {
        Instance::new(Cow::Borrowed(self.model.matrix()), self.symmetries.as_ref(), self.is_unsolvable)
            .with_model_items(self.model_items)
    }

    /// A solution of the model as one of the caller's.
    pub fn restored(&self, solution: Solution) -> Solution {
        self.real.iter().fold(solution, |solution, real| (real.1.restore)(&solution))
    }

    /// What a solution of the caller's model costs.
    pub fn total_cost(&self, solution: &Solution) -> i64 {
        self.real.as_ref().map_or(&self.model, |real| &real.0).total_cost(solution)
    }

    /// The order of the group whose orbits count as one.
    pub fn class_order(&self) -> usize {
        self.classes.as_ref().map_or(1, |classes| classes.order())
    }

    /// A checkpoint on which nothing is done yet. `detail` is whatever else the task depends on. The words
    /// for a task are permanent.
    pub fn fresh_checkpoint(&self, task: &str, detail: impl Iterator<Item = u64>) -> Checkpoint {
        let classes = self.classes.iter().flat_map(|classes| classes.permutations()).flatten();
        let words = store::words(self.model.matrix()).chain(classes.map(|&image| image.into())).chain(detail);
        let task = if self.classes.is_some() { format!("{task}, distinct") } else { task.into() };
        Checkpoint { task, problem: store::fingerprint(words), ..Checkpoint::default() }
    }
}

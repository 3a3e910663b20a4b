//! From what a caller has told a solver to a run that is ready for its task.

use std::path::Path;
use std::sync::Arc;

use super::assumptions::Assumptions;
use super::context::Context;
use super::own_search::{Filter, Shortcuts};
use super::plan::{Plan, Task, choose};
use super::runtime::{self, Event, Runtime, Settings};
use super::strategy::Strategy;
use super::symmetries::Symmetries;
use super::task::{self, Query};
use crate::cpu::Processor;
use crate::engine::Rule;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Model, Solution};
use crate::store::Checkpoint;

#[derive(Clone)]
pub(super) struct Request {
    pub model: Model,
    pub strategy: Strategy,
    pub rule: Option<Rule>,
    pub uses_symmetry: bool,
    pub settings: Settings,
    pub symmetries: Option<Symmetries>,
    pub classes: Option<Symmetries>,
    pub assumptions: Assumptions,
    pub seed: Option<u64>,
    pub gap: f64,
    pub is_unsolvable: bool,
    pub shortcuts: Option<Arc<dyn Shortcuts>>,
    pub filter: Option<Arc<dyn Filter>>,
}

/// A run whose clock has started.
pub(super) struct Run<'a> {
    pub settings: &'a Settings,
    pub context: Context,
    pub query: Query,
}

impl Request {
    pub fn new(model: &Model) -> Self {
        Self {
            model: model.clone(),
            strategy: Strategy::Auto,
            rule: None,
            uses_symmetry: true,
            settings: Settings::default(),
            symmetries: None,
            classes: None,
            assumptions: Assumptions::default(),
            seed: None,
            gap: 0.0,
            is_unsolvable: false,
            shortcuts: None,
            filter: None,
        }
    }

    /// A checkpoint keeps to the real model. So does a named strategy, unless that model is too large to build.
    fn shortcuts(&self, task: Task) -> Option<&Arc<dyn Shortcuts>> {
        let is_for_one = task == Task::Solve || task == Task::Best && self.settings.checkpoint.is_none();
        let is_free = self.strategy == Strategy::Auto || self.model.check_size().is_err();
        let is_whole = self.assumptions.forced.is_empty() && self.assumptions.excluded.is_empty();
        self.shortcuts.as_ref().filter(|_| is_for_one && is_free && is_whole)
    }

    /// Whether a count up to a limit lists the solutions. A listing gives the finders more time than a count does.
    pub fn counts_by_listing(&self, limit: u64) -> bool {
        self.filter.is_some()
            || self.strategy == Strategy::Auto && limit <= self.settings.tuning.tasks.most_listed_limit
    }

    pub fn start(&self, task: Task) -> Result<Run<'_>> {
        let refusal = |cause| Err(Error::new(ErrorKind::Unsupported, cause));
        if self.filter.is_some() {
            return refusal(
                "assemblies that come apart can only be solved, listed and counted, with no checkpoint",
            );
        }
        let shortcuts = self.shortcuts(task);
        let stand_in =
            shortcuts.filter(|_| !self.is_unsolvable).and_then(|own| own.stand_in(task == Task::Best));
        let shortcuts = shortcuts.filter(|_| self.strategy == Strategy::Auto || self.is_unsolvable);
        if stand_in.is_none() && shortcuts.is_none() {
            self.model.check_size()?;
        }
        let classes = match (&self.classes, task) {
            (Some(_), Task::Best) => return refusal("symmetry classes have no cheapest solution"),
            (Some(_), Task::Sample) => return refusal("symmetry classes cannot be sampled"),
            // Any solution stands for its class.
            (_, Task::Solve) => None,
            (classes, _) => classes.as_ref(),
        };
        self.symmetries
            .iter()
            .chain(&self.classes)
            .try_for_each(|symmetries| symmetries.check_model(&self.model))?;
        let decided = self.assumptions.checked(&self.model)?;
        let mut plan = self.rule.iter().try_fold(choose(self.strategy, task)?, Plan::with_rule)?;
        plan.uses_symmetry &= self.uses_symmetry;
        (plan.seed, plan.gap) = (self.seed.unwrap_or(0), self.gap);
        let model = stand_in.as_ref().map_or(&self.model, |stand_in| &stand_in.model).clone();
        let runtime = Runtime::start(&self.settings, &model);
        runtime.events.note(format_args!("{plan}"));
        runtime.events.note(format_args!("instructions: {}", Processor::chosen().name()));
        plan.device.iter().for_each(|device| runtime.events.tell(Event::Device(device)));
        let mut query = Query {
            model,
            // Only a rule needs them, and a deferred model is built when it is asked.
            model_items: if self.rule.is_some() { self.model.item_count() } else { 0 },
            symmetries: self.symmetries.clone().filter(|_| stand_in.is_none()),
            classes: classes.map(Symmetries::whole_group).transpose()?,
            is_unsolvable: self.is_unsolvable,
            shortcuts: shortcuts.cloned(),
            real: stand_in.map(|stand_in| (self.model.clone(), stand_in)),
        };
        if let Some(decided) = decided {
            let mut class_symmetries = query.classes.iter().flat_map(|classes| classes.permutations());
            if !class_symmetries.all(|images| decided.is_kept_by(images)) {
                return refusal("classes need symmetries that keep the forced and the excluded options");
            }
            query.model = decided.apply(&self.model);
            let is_kept = move |images: &[u32]| decided.is_kept_by(images);
            query.symmetries = query.symmetries.map(|symmetries| symmetries.subgroup(is_kept));
        }
        Ok(Run { settings: &self.settings, context: Context { plan, runtime }, query })
    }

    pub fn solve(&self) -> Result<Option<Solution>> {
        let run = self.start(Task::Solve)?;
        if self.seed.is_none()
            && let Some(answer) = task::solve_small(&run.context, &run.query)
        {
            return Ok(answer);
        }
        run.finish(|context, query| task::solve(context, query, self.seed)).map_err(Error::without_partial)
    }
}

impl Run<'_> {
    /// Opens the caller's checkpoint, if there is one. `fresh` says what it must be for.
    pub fn saved_as(mut self, fresh: impl FnOnce(&Query) -> Checkpoint) -> Result<Self> {
        if let Some(path) = &self.settings.checkpoint {
            self.open_checkpoint(path, fresh(&self.query))?;
        }
        Ok(self)
    }

    /// Resumes from a checkpoint, or starts it as `fresh`.
    pub fn open_checkpoint(&mut self, path: &Path, fresh: Checkpoint) -> Result<()> {
        let runtime = &mut self.context.runtime;
        runtime.open_checkpoint(self.settings, path, fresh)?;
        if runtime.checkpoint.has_snapshot() { self.allow_saved_sweep() } else { Ok(()) }
    }

    /// Changes the plan if it has no engine that could take up a saved sweep.
    pub fn allow_saved_sweep(&mut self) -> Result<()> {
        let Context { plan, runtime } = &mut self.context;
        if plan.sweep.is_none() {
            *plan = Plan::for_saved_sweep()?;
            runtime.events.note(format_args!("{plan}"));
        }
        Ok(())
    }

    /// Carries a task out, and waits for it.
    pub fn finish<T: Send>(self, task: impl FnOnce(&Context, &Query) -> Result<T> + Send) -> Result<T> {
        let Self { settings, context, query } = self;
        let query = &query;
        runtime::lead(settings, Some(&query.model), move || task(&context, query))
    }

    /// As [`Self::finish`], on a large stack, for a task that searches problems whose solutions may be longer than the model's.
    pub fn finish_deep<T: Send>(self, task: impl FnOnce(&Context, &Query) -> Result<T> + Send) -> Result<T> {
        let Self { settings, context, query } = self;
        runtime::lead(settings, None, move || task(&context, &query))
    }
}

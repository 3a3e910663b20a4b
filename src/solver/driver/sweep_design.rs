//! What fixes the meaning of a sweep's states: the order of the items, and its use of symmetry. A sweep begins with
//! a design that costs next to nothing, and gets a better one once it has shown that it is long enough to repay that.

use std::sync::Arc;

use crate::engine::{
    Budget, CostLimit, CountingSweep, LayeredSweep, Purpose, Resources, Sweep, SweepSetup, Unsuited,
};
use crate::error::Result;
use crate::model::matrix::Matrix;
use crate::presolve::{Residual, better_order, least_reordering_ticks};
use crate::solver::context::{Context, Instance};
use crate::symmetry::{Group, Shortcut};

/// The first word of a design of version 2. One of version 1 is the ranks alone.
const MARK: u64 = u64::MAX;

/// What a sweep is for. Only a count is saved, since the others keep every layer.
pub(crate) enum Goal<'a> {
    /// A count. It may use the symmetries of an instance, if its problem is that instance's residual.
    Count(Option<(&'a Instance<'a>, &'a Residual)>),
    /// A few solutions by their numbers: from a count if the problem has hubs, and otherwise as for `Index`.
    Trace(&'a Instance<'a>, &'a Residual),
    /// A count, and the solutions that have each option.
    Odds(&'a Instance<'a>, &'a Residual),
    /// Solutions by their numbers.
    Index,
    Cheapest(CostLimit),
}

impl<'a> Goal<'a> {
    /// The instance whose symmetries the sweep may use, and its residual.
    fn symmetric(&self) -> Option<(&'a Instance<'a>, &'a Residual)> {
        match *self {
            Self::Count(symmetric) => symmetric,
            Self::Trace(instance, whole) | Self::Odds(instance, whole) => Some((instance, whole)),
            Self::Index | Self::Cheapest(_) => None,
        }
    }
}

pub(super) enum Started {
    /// The sweep's count times the factor is the problem's.
    Counting {
        sweep: Box<dyn CountingSweep>,
        factor: u32,
    },
    Layered(Box<dyn LayeredSweep>),
}

impl Started {
    pub fn sweep(&self) -> &dyn Sweep {
        match self {
            Self::Counting { sweep, .. } => &**sweep,
            Self::Layered(sweep) => &**sweep,
        }
    }

    pub fn counting(&self) -> Option<&dyn CountingSweep> {
        if let Self::Counting { sweep, .. } = self { Some(&**sweep) } else { None }
    }
}

pub(super) struct Design {
    pub ranks: Vec<u32>,
    pub shortcut: Option<Shortcut>,
    /// The symmetries that the shortcut was found among. They are not saved.
    pub group: Arc<Group>,
}

impl Design {
    fn plain(ranks: Vec<u32>) -> Self {
        Self { ranks, shortcut: None, group: Arc::default() }
    }

    /// The mark, the length of the shortcut's numbers, those numbers, and the ranks.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let shortcut = self.shortcut.as_ref().map(Shortcut::numbers).unwrap_or_default();
        let head = [MARK, shortcut.len() as u64];
        head.into_iter().chain(shortcut.into_iter().chain(self.ranks.iter().copied()).map(u64::from))
    }

    pub fn from_words(words: &mut impl Iterator<Item = u64>, items: usize) -> Option<Self> {
        let first = words.next()?;
        let length = if first == MARK { words.next()?.try_into().ok()? } else { 0 };
        let mut numbers = (first != MARK).then_some(first).into_iter().chain(words).map(|word| word as u32);
        let shortcut = Vec::from_iter(numbers.by_ref().take(length));
        let shortcut = if length == 0 { None } else { Some(Shortcut::from_numbers(&shortcut)?) };
        let ranks = Vec::from_iter(numbers.take(items).filter(|&rank| (rank as usize) < items));
        (ranks.len() == items).then_some(Self { ranks, shortcut, group: Arc::default() })
    }
}

/// Makes the designs for one sweep of a residual problem, and starts them. The plan must have an engine for that.
pub(super) struct Designer<'a> {
    context: &'a Context,
    pub matrix: &'a Matrix,
    goal: Goal<'a>,
    /// The times that it has looked for a better design, and the sweep's ticks at which it may again.
    rounds: u32,
    due: u64,
    has_tried_symmetry: bool,
}

impl<'a> Designer<'a> {
    pub fn new(context: &'a Context, matrix: &'a Matrix, goal: Goal<'a>) -> Self {
        let due = context.runtime.tuning.order.first_design_per_entry * matrix.entries().len() as u64;
        Self { context, matrix, goal, rounds: 0, due, has_tried_symmetry: false }
    }

    fn is_for_trace(&self) -> bool {
        matches!(self.goal, Goal::Trace(..))
    }

    /// For a sweep that must keep the design that it has.
    pub fn settled(self) -> Self {
        Self { due: u64::MAX, ..self }
    }

    /// The design to begin with, from the ranks of [`find_order`](crate::presolve::find_order).
    pub fn first(&mut self, ranks: Vec<u32>, resources: &dyn Resources) -> Result<(Design, Started)> {
        let Self { context: Context { plan, runtime }, matrix, .. } = *self;
        runtime.deadline.check()?;
        if let Some((instance, _)) = self.goal.symmetric()
            && instance.has_group()
        {
            let design = self.with_symmetry(ranks.clone(), 0)?;
            if let Ok(started) = self.start(&design, None, resources) {
                return Ok((design, started));
            }
        }
        let start = |ranks| {
            let design = Design::plain(ranks);
            self.start(&design, None, resources).map(|started| (design, started))
        };
        let started = start(ranks.clone()).or_else(|cause| {
            start(better_order(matrix, &ranks, 0.0, 0, &runtime.tuning.order).ok_or(cause)?)
        });
        started.map_err(|cause| plan.unsuited(cause))
    }

    /// Looks for symmetries for so many ticks, unless they are known, and for a use of them in this order.
    fn with_symmetry(&mut self, ranks: Vec<u32>, ticks: u64) -> Result<Design> {
        self.has_tried_symmetry = true;
        let Some((instance, whole)) = self.goal.symmetric() else { return Ok(Design::plain(ranks)) };
        let runtime = &self.context.runtime;
        let group = instance.group(self.context, ticks)?;
        let can_join = !self.is_for_trace() && self.context.plan.sweep.is_some_and(|engine| engine.can_join);
        let is_usable = |shortcut: &Shortcut| can_join || matches!(shortcut, Shortcut::Anchor(_));
        let shortcut = Shortcut::find(whole, &ranks, &group, runtime.tuning).filter(is_usable);
        if let Some(shortcut) = &shortcut {
            runtime.events.note(format_args!("the sweep {}", shortcut.description()));
            runtime.events.add_group(group.order());
        }
        Ok(Design { ranks, shortcut, group })
    }

    /// `window` is that of a saved sweep.
    pub fn start(
        &self,
        design: &Design,
        window: Option<u32>,
        resources: &dyn Resources,
    ) -> Result<Started, Unsuited> {
        let Self { context: Context { plan, runtime }, matrix, .. } = *self;
        let new = plan.sweep.expect("the plan has a sweep");
        let setup = SweepSetup { matrix, ranks: &design.ranks, window, tuning: runtime.tuning };
        let counting = || match &design.shortcut {
            None => Ok(((new.counting)(setup, None, resources)?, 1)),
            Some(shortcut) => {
                let recast = shortcut
                    .recast(matrix, &design.ranks)
                    .ok_or(Unsuited("its symmetry does not fit".into()))?;
                let setup = SweepSetup { matrix: &recast.matrix, ranks: &recast.ranks, ..setup };
                Ok(((new.counting)(setup, recast.halves.as_ref(), resources)?, recast.factor))
            }
        };
        let layered = |limit| (new.layered)(setup, limit, resources).map(Started::Layered);
        match &self.goal {
            Goal::Index => layered(None),
            Goal::Cheapest(limit) => layered(Some(limit.clone())),
            Goal::Count(_) => counting().map(|(sweep, factor)| Started::Counting { sweep, factor }),
            Goal::Odds(..) => counting().map(|(mut sweep, factor)| {
                sweep.keep_layers(Purpose::Odds);
                Started::Counting { sweep, factor }
            }),
            Goal::Trace(..) => match counting()? {
                (mut sweep, factor) if sweep.has_hubs() => {
                    sweep.keep_layers(Purpose::Trace);
                    Ok(Started::Counting { sweep, factor })
                }
                _ => layered(None),
            },
        }
    }

    /// A better design than the one in use, if it is time to look for one. The sweep has taken so many ticks, and is
    /// forecast to take so many more.
    pub fn improve(&mut self, design: &Design, ticks: u64, ticks_left: f64) -> Result<Option<Design>> {
        let Self { context, matrix, .. } = *self;
        let runtime = &context.runtime;
        let tuning = &runtime.tuning.order;
        if ticks < self.due || ticks_left < tuning.least_restart_gain * ticks as f64 {
            return Ok(None);
        }
        self.rounds += 1;
        self.due = tuning.replanning_growth * ticks.max(1);
        let effort = (tuning.replanning_share * ticks_left).min(ticks as f64);
        let better = better_order(matrix, &design.ranks, effort, self.rounds, &runtime.tuning.order);
        let least = least_reordering_ticks(matrix, tuning);
        runtime.deadline.spend(if least > 0 { least.max(effort as u64) } else { 0 });
        if better.is_some() {
            runtime.events.note(format_args!("the sweep has found an order with a narrower frontier"));
        } else if self.has_tried_symmetry {
            return Ok(None);
        }
        let is_reordered = better.is_some();
        let ticks = runtime.tuning.symmetry.detection_ticks(ticks_left);
        let design = self.with_symmetry(better.unwrap_or_else(|| design.ranks.clone()), ticks)?;
        Ok((is_reordered || design.shortcut.is_some()).then_some(design))
    }
}

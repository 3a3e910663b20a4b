//! Reading solutions and odds from a finished sweep.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Share, Sweeper};
use crate::engine::{Index, Tracer, sweep_odds};
use crate::error::Result;
use crate::solver::driver::sweep_design::Started;
use crate::symmetry::{Group, Shortcut};

/// A random image of a random one of these solutions is a uniform solution of the instance.
pub(crate) struct Traced {
    pub tracer: Box<dyn Tracer>,
    /// The residual problem's number for each of the tracer's options.
    pub origin: Vec<u32>,
    pub group: Arc<Group>,
}

impl Sweeper<'_> {
    /// The solutions of a finished count, or `None` if it has kept no layers.
    pub fn into_traced(self) -> Option<Traced> {
        let Started::Counting { sweep, .. } = self.started else { return None };
        let (origin, group) = match &self.design.shortcut {
            Some(Shortcut::Anchor(anchor)) => (anchor.origin(self.designer.matrix)?, self.design.group),
            _ => ((0..self.designer.matrix.option_count() as u32).collect(), Arc::default()),
        };
        Some(Traced { tracer: sweep.into_tracer()?, origin, group })
    }

    /// For each option, the solutions of a finished sweep that have it, but only as a sum over each orbit of the group.
    /// `None` if there is no memory for that.
    pub fn into_odds(self) -> Result<Option<(Vec<BigUint>, Arc<Group>)>> {
        let Started::Counting { sweep, factor } = self.started else { return Ok(None) };
        let deadline = &self.resources.deadline.without_alarm();
        let Ok(own) = sweep_odds(sweep, &Share { deadline, ..self.resources }) else {
            return deadline.check().map(|()| None);
        };
        let odds = match &self.design.shortcut {
            Some(shortcut) => shortcut.odds(self.designer.matrix, own),
            None => Some(own),
        };
        Ok(odds.map(|odds| (odds.into_iter().map(|own| own * factor).collect(), self.design.group)))
    }

    /// The solutions of a finished sweep, or `None` if it has kept no layers or there is no memory for them.
    pub fn into_index(self) -> Result<Option<Box<dyn Index>>> {
        let Started::Layered(sweep) = self.started else { return Ok(None) };
        match sweep.into_index(&self.resources) {
            Ok(index) => Ok(Some(index)),
            Err(_) => self.resources.deadline.check().map(|()| None),
        }
    }

    /// Gives `take` the solutions of a finished sweep, cheapest first. `false` as for [`Self::into_index`].
    pub fn into_cheapest(self, costs: &[i64], take: &mut dyn FnMut(Vec<u32>) -> bool) -> Result<bool> {
        let Started::Layered(sweep) = self.started else { return Ok(false) };
        match sweep.into_cheapest(costs, take, &self.resources) {
            Ok(()) => Ok(true),
            Err(_) => self.resources.deadline.check().map(|()| false),
        }
    }
}

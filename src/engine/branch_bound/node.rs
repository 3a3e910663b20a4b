//! Nodes of the tree, and the options that each leaves open.

use fixedbitset::FixedBitSet;

use super::problem::Problem;
use super::warm_start::{Settled, WarmStart};
use crate::presolve::Coverage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Decision {
    Force(u32),
    Exclude(u32),
    /// The option that covers the first item, which is exact, has the second item too.
    Together(u32, u32),
    /// The option that covers the first item lacks the second.
    Apart(u32, u32),
}

impl Decision {
    /// The options that it takes out of play, apart from those that clash with a forced one.
    pub(super) fn for_each_closed(self, problem: &Problem, mut close: impl FnMut(u32)) {
        let (exact, other) = match self {
            Self::Force(option) | Self::Exclude(option) => return close(option),
            Self::Together(exact, other) | Self::Apart(exact, other) => (exact, other),
        };
        let (together, matrix) = (matches!(self, Self::Together(..)), problem.matrix);
        let mut scan = |item: u32, partner: u32| {
            for &option in problem.columns.of(item as usize) {
                if matrix.option(option).iter().any(|entry| entry.item == partner) != together {
                    close(option);
                }
            }
        };
        scan(exact, other);
        if together && matrix.items[other as usize].bounds().1 == 1 && !problem.is_coloured[other as usize] {
            scan(other, exact);
        }
    }
}

/// The solutions that obey some decisions.
#[derive(Clone)]
pub(crate) struct Node {
    pub decisions: Vec<Decision>,
    /// Those that cost less than this have been found, or are not wanted.
    pub bound: i64,
    pub(super) warm_start: Option<WarmStart>,
}

/// The options that a node has forced, and those that it leaves open.
pub(super) struct Domain<'m> {
    pub forced: Vec<u32>,
    pub coverage: Coverage<'m>,
    /// The undecided options that fit, ascending.
    pub open: Vec<u32>,
}

impl Domain<'_> {
    /// What the forced options leave of each row's bounds: the items', and then the cuts'.
    pub fn row_bounds(&self, problem: &Problem) -> Vec<(u32, u32)> {
        let mut bounds = Vec::from_iter(self.coverage.items.iter().map(|item| item.bounds()));
        for &(item, divisor) in &problem.divisors {
            let (lo, hi) = &mut bounds[item];
            *hi = (*hi - *hi % divisor).max(*lo);
            *lo = lo.checked_next_multiple_of(divisor).map_or(*hi, |raised| raised.min(*hi));
        }
        bounds.extend(problem.cuts.get().into_iter().flat_map(|cuts| cuts.bounds_after(&self.forced)));
        bounds
    }
}

impl Node {
    pub fn new(decisions: Vec<Decision>, bound: i64) -> Self {
        Self { decisions, bound, warm_start: None }
    }

    /// All solutions, with nothing known of their costs.
    pub fn root() -> Self {
        Self::new(Vec::new(), i64::MIN)
    }

    pub(super) fn child(&self, decision: Decision) -> Self {
        Self {
            decisions: [&self.decisions[..], &[decision]].concat(),
            warm_start: self.warm_start.clone(),
            ..*self
        }
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        128 + size_of_val(&self.decisions[..]) + self.warm_start.as_ref().map_or(0, WarmStart::bytes)
    }

    /// `None` if the forced options clash, or one is closed.
    pub(super) fn domain<'m>(&self, problem: &Problem<'m>) -> Option<Domain<'m>> {
        let (mut open, mut fixed, applied) = match self.warm_start.as_ref().map(WarmStart::narrowest) {
            Some(Settled { open, fixed, applied }) => (open.clone(), fixed.clone(), *applied),
            None => ((0..problem.costs.len()).collect(), FixedBitSet::new(), 0),
        };
        open.difference_with(&fixed);
        let mut is_possible = true;
        for decision in &self.decisions[applied..] {
            decision.for_each_closed(problem, |option| {
                open.remove(option as usize);
                is_possible &= !fixed.contains(option as usize) || *decision == Decision::Force(option);
            });
        }
        is_possible.then_some(())?;
        for decision in &self.decisions {
            if let Decision::Force(option) = *decision {
                fixed.grow_and_insert(option as usize);
            }
        }
        let forced = Vec::from_iter(fixed.ones().map(|option| option as u32));
        let coverage = Coverage::of(problem.matrix, forced.iter().copied())?;
        let open = open
            .ones()
            .map(|option| option as u32)
            .filter(|&option| forced.is_empty() || coverage.fits(option));
        Some(Domain { open: open.collect(), forced, coverage })
    }
}

//! The adapter's own ways to one tiling, or to a cheapest one.

use std::sync::Arc;

use super::blocks::Blocks;
use super::boxes::{Boxes, Encode, Goal, Greedy, Pairs, Reduced, Skyline, lower_bound};
use super::encoding::Encoding;
use crate::model::Model;
use crate::solver::{OwnSearch, Shortcuts, StandIn};

/// Entries of a model in reduced coordinates. Past that, a search of it barely begins within a second.
const MOST_REDUCED_ENTRIES: u128 = 20_000_000;
/// Times fewer entries that a reduced model must have than the real model, whose symmetries and reasons it lacks.
const LEAST_REDUCTION: u128 = 2;

pub(super) struct TilingShortcuts(Arc<Encoding>);

impl TilingShortcuts {
    /// `None` if the puzzle has none.
    pub fn new(encoding: &Arc<Encoding>) -> Option<Self> {
        (encoding.boxes.is_some() || Blocks::new(encoding, true).is_some()).then(|| Self(encoding.clone()))
    }

    fn encode(&self) -> Encode {
        let encoding = self.0.clone();
        Arc::new(move |packing| encoding.packed(packing))
    }

    /// The boxes, unless their costs are needed and are too large.
    fn boxes(&self, goal: Goal) -> Option<&Boxes> {
        self.0.boxes.as_ref().filter(|boxes| goal == Goal::Any || boxes.has_exact_costs())
    }
}

fn boxed(search: impl OwnSearch + 'static) -> Box<dyn OwnSearch> {
    Box::new(search)
}

impl Shortcuts for TilingShortcuts {
    fn searches(&self, seed: Option<u64>) -> Vec<Box<dyn OwnSearch>> {
        let mut searches = Vec::new();
        if let Some(boxes) = self.boxes(Goal::Any) {
            searches.extend(Skyline::new(boxes, self.encode(), seed).map(boxed));
            searches.push(boxed(Greedy::new(boxes.clone(), Goal::Any, self.encode(), seed)));
            searches.extend(Pairs::new(boxes.trimmed(Goal::Any), Goal::Any, self.encode()).map(boxed));
        }
        // Copies of one block are not the varied tiling that a seed asks for.
        searches.extend(Blocks::new(&self.0, true).filter(|_| seed.is_none()).map(boxed));
        searches
    }

    fn cheap_searches(&self) -> Option<(Vec<Box<dyn OwnSearch>>, i64)> {
        let Some(boxes) = self.boxes(Goal::Cheapest).map(|boxes| boxes.trimmed(Goal::Cheapest)) else {
            // Where only gaps cost something, a tiling with none is the cheapest.
            let layout = &self.0.layout;
            let is_free = layout.kinds.iter().all(|kind| kind.cost == 0) && layout.puzzle.gap_cost >= 0;
            return Some((vec![boxed(Blocks::new(&self.0, false).filter(|_| is_free)?)], 0));
        };
        let greedy = boxed(Greedy::new(boxes.clone(), Goal::Cheapest, self.encode(), None));
        let lower_bound = lower_bound(&boxes) as i64;
        Some((
            [greedy].into_iter().chain(Pairs::new(boxes, Goal::Cheapest, self.encode()).map(boxed)).collect(),
            lower_bound,
        ))
    }

    fn stand_in(&self, keeps_cost: bool) -> Option<StandIn> {
        let goal = if keeps_cost { Goal::Cheapest } else { Goal::Any };
        let boxes = self.boxes(goal)?;
        let reduced = Arc::new(Reduced::new(boxes.trimmed(goal), goal, MOST_REDUCED_ENTRIES)?);
        (self.0.model.check_size().is_err() || reduced.entries * LEAST_REDUCTION <= boxes.model_size()[1])
            .then_some(())?;
        let (model, encode) =
            (Model::deferred(8 * (reduced.entries + reduced.options) as u64, reduced.clone()), self.encode());
        Some(StandIn { model, restore: Arc::new(move |solution| encode(reduced.packing(solution))) })
    }
}

//! Following a branching rule in a search. All but the random rule and a caller's own use the tournament tree.

use super::cells::{Cells, Choice};
use super::rule::{Kind, Node, Rule, Scorer};
use crate::engine::meter::Meter;
use crate::presolve::Residual;

/// What a thread's rule has learnt. It lasts from job to job.
#[derive(Default)]
pub(super) struct RuleState {
    /// By the numbers of the items in the whole matrix.
    dead_ends: Vec<f32>,
    draws: u64,
    own: Option<Box<dyn Scorer>>,
}

pub(in crate::engine) struct Brancher<'a> {
    rule: &'a Rule,
    state: &'a mut RuleState,
    problem: &'a Residual,
    /// The model's numbers for those of the problem's items that it has. They come first.
    numbers: &'a [u32],
}

impl<'a> Brancher<'a> {
    pub(super) fn new(
        rule: &'a Rule,
        state: &'a mut RuleState,
        problem: &'a Residual,
        model_items: usize,
    ) -> Self {
        let origin = &problem.item_origin;
        let end = origin.last().map_or(0, |&last| last as usize + 1);
        state.dead_ends.resize(end.max(state.dead_ends.len()), 0.0);
        let numbers = &origin[..origin.partition_point(|&item| (item as usize) < model_items)];
        Self { rule, state, problem, numbers }
    }

    pub(super) fn start(&self, cells: &mut Cells) {
        for (item, &origin) in self.problem.item_origin.iter().enumerate() {
            cells.add_weight(item, self.state.dead_ends[origin as usize]);
        }
    }

    /// `unfinished` is the item whose option was just excluded. A rule that scores is not asked again until
    /// that has had all its branches, as in Algorithm X.
    pub(super) fn choice(
        &mut self,
        cells: &mut Cells,
        unfinished: Option<usize>,
        meter: &mut Meter,
    ) -> Choice {
        let usual = if matches!(self.rule.kind, Kind::First) { cells.first_choice() } else { cells.choice() };
        let RuleState { dead_ends, draws, own } = self.state;
        let items = self.problem.matrix.items.len();
        match (&self.rule.kind, usual, unfinished) {
            (Kind::Weighted, Choice::Stuck { item }, _) => {
                cells.add_weight(item, 1.0);
                dead_ends[self.problem.item_origin[item] as usize] += 1.0;
            }
            (Kind::Own(first), Choice::Stuck { item }, _) if item < self.numbers.len() => {
                own.get_or_insert_with(|| first.copy()).dead_end(self.numbers[item] as usize);
            }
            (Kind::Random | Kind::Own(_), Choice::Branch { .. }, Some(item)) if cells.is_needy(item) => {
                return Choice::Branch { item };
            }
            (Kind::Random, Choice::Branch { item }, _) if cells.needy() > 0 => {
                meter.spend(items);
                *draws += 1;
                let drawn = fastrand::Rng::with_seed(*draws).usize(..cells.needy());
                let drawn = (0..items).filter(|&item| cells.is_needy(item)).nth(drawn);
                return Choice::Branch { item: drawn.unwrap_or(item) };
            }
            (Kind::Own(first), Choice::Branch { item }, _) => {
                meter.spend(items + 4 * cells.needy());
                let node = Node { matrix: &self.problem.matrix, cells, numbers: self.numbers };
                return Choice::Branch {
                    item: own.get_or_insert_with(|| first.copy()).least(&node).unwrap_or(item),
                };
            }
            _ => {}
        }
        usual
    }
}

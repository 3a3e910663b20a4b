//! Local search with item weights, for loose packings and designs.
//!
//! A step takes a needy item, adds the option of it that gains the most weight, and evicts the options that clash with that.
//! Where even the best gains nothing, the item's weight rises. So an item that is hard to cover soon outweighs the easy ones,
//! which move out of its way.

use fastrand::Rng;
use smallvec::SmallVec;

use super::selection::Selection;
use crate::engine::roles::{Budget, Finder, FinderSetup, Outcome, in_steps};
use crate::model::matrix::Entry;

pub(super) struct WeightedSearch<'m> {
    setup: FinderSetup<'m>,
    selection: Selection<'m>,
    /// By item; 0 for one that needs no cover.
    weights: Vec<u32>,
    /// Every needy item once, and some that no longer are.
    needy: Vec<u32>,
    is_listed: Vec<bool>,
    /// By option, the step before which it may not come back.
    tabu: Vec<u32>,
    steps: u64,
    /// The covers that the items lack together, the least that has been, and the step at which it was.
    lacking: u64,
    least_lacking: u64,
    best_step: u64,
    rng: Rng,
}

type Evicted = SmallVec<[u32; 16]>;

impl<'m> WeightedSearch<'m> {
    pub fn new(setup: FinderSetup<'m>) -> Self {
        let matrix = &setup.problem.matrix;
        let is_listed = Vec::from_iter(matrix.items.iter().map(|item| item.need() > 0));
        let lacking = matrix.items.iter().map(|item| u64::from(item.need())).sum();
        Self {
            setup,
            selection: Selection::new(matrix),
            weights: is_listed.iter().map(|&is_needy| is_needy.into()).collect(),
            needy: (0..is_listed.len() as u32).filter(|&item| is_listed[item as usize]).collect(),
            is_listed,
            tabu: vec![0; matrix.option_count()],
            steps: 0,
            lacking,
            least_lacking: lacking,
            best_step: 0,
            rng: Rng::with_seed(setup.seed),
        }
    }

    /// The weight of the items in an option.
    fn weight(&self, option: u32) -> i64 {
        self.selection.matrix.option(option).iter().map(|entry| i64::from(self.weights[entry.item()])).sum()
    }

    /// The holders that must go to make room for an entry: all of a secondary item's, or the oldest of a primary one's.
    fn blockers(&self, entry: Entry) -> &[u32] {
        let holders = self.selection.holders(entry.item());
        if self.selection.matrix.is_primary(entry) { &holders[..1] } else { holders }
    }

    /// The weight that adding an option gains, less what the evictions lose; `None` once that is sure to be below `least`.
    fn gain(&self, option: u32, least: i64, ticks: &mut u64) -> Option<i64> {
        let mut gain = self.weight(option);
        let mut evicted = Evicted::new();
        for &entry in self.selection.matrix.option(option) {
            *ticks += 4;
            if self.selection.has_room(entry) {
                continue;
            }
            for &blocker in self.blockers(entry) {
                if !evicted.contains(&blocker) {
                    *ticks += 12;
                    evicted.push(blocker);
                    gain -= self.weight(blocker);
                }
            }
            if gain < least {
                return None;
            }
        }
        (gain >= least).then_some(gain)
    }

    /// The item's best option and its gain. Ties go by chance.
    fn best_option(&mut self, item: usize, ticks: &mut u64) -> Option<(u32, i64)> {
        let column = self.selection.columns.of(item);
        let most = self.setup.tuning.local.most_compared;
        let (mut best, mut ties) = (None, 0);
        for index in 0..column.len().min(most) {
            let option = column[if column.len() > most { self.rng.usize(..column.len()) } else { index }];
            let least = best.map_or(i64::MIN, |(_, gain)| gain);
            if self.selection.has(option) || self.tabu[option as usize] > self.steps as u32 {
                continue;
            }
            let Some(gain) = self.gain(option, least, ticks) else { continue };
            ties = if gain > least { 1 } else { ties + 1 };
            if self.rng.u32(..ties) == 0 {
                best = Some((option, gain));
            }
        }
        best
    }

    /// Adds or removes an option, and keeps the account of the needy items.
    fn toggle(&mut self, option: u32) {
        let entries = self.selection.matrix.option(option);
        let lacking = |selection: &Selection| {
            entries.iter().map(|entry| u64::from(selection.need(entry.item()))).sum::<u64>()
        };
        self.lacking -= lacking(&self.selection);
        if self.selection.has(option) {
            self.selection.remove(option)
        } else {
            self.selection.add(option)
        }
        self.lacking += lacking(&self.selection);
        for entry in entries.iter().filter(|entry| self.selection.need(entry.item()) > 0) {
            if !std::mem::replace(&mut self.is_listed[entry.item()], true) {
                self.needy.push(entry.item);
            }
        }
    }

    fn step(&mut self, ticks: &mut u64) -> Option<Outcome> {
        let (tuning, matrix) = (&self.setup.tuning.local, self.selection.matrix);
        if self.lacking == 0 {
            return Some(Outcome::found(self.setup.problem, self.selection.options()));
        } else if self.steps - self.best_step > tuning.steps_per_option * matrix.option_count() as u64
            || self.steps >= u64::from(u32::MAX / 2)
        {
            return Some(Outcome::GaveUp);
        }
        *ticks += 10;
        let place = self.rng.usize(..self.needy.len());
        let item = self.needy[place] as usize;
        if self.selection.need(item) == 0 {
            self.is_listed[self.needy.swap_remove(place) as usize] = false;
            return None;
        }
        self.steps += 1;
        let (option, gain) = self.best_option(item, ticks)?;
        self.weights[item] += u32::from(gain <= 0);
        for &entry in matrix.option(option) {
            *ticks += 30;
            while !self.selection.has_room(entry) {
                let blocker = self.blockers(entry)[0];
                self.toggle(blocker);
                self.tabu[blocker as usize] = self.steps as u32 + self.rng.u32(2..2 + tuning.tabu_steps);
            }
        }
        self.toggle(option);
        if self.lacking < self.least_lacking {
            (self.least_lacking, self.best_step) = (self.lacking, self.steps);
        }
        None
    }
}

impl Finder for WeightedSearch<'_> {
    fn advance(&mut self, ticks: u64, budget: &dyn Budget) -> Option<Outcome> {
        in_steps(ticks, budget, self.setup.tuning, |spent| self.step(spent))
    }

    fn nodes(&self) -> u64 {
        self.steps
    }

    /// The factor is higher the fewer options the best selection lacks, and falls with the steps since that was found.
    fn promise(&self) -> f64 {
        let matrix = self.selection.matrix;
        let needed = matrix.option(0).iter().filter(|entry| self.weights[entry.item()] > 0).count().max(1);
        let tuning = &self.setup.tuning.local;
        let age = (self.steps - self.best_step) as f64 / tuning.patience;
        (needed as f64 / self.least_lacking.max(1) as f64 / (1.0 + age)).clamp(tuning.least_promise, 1.0)
    }
}

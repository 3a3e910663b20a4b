//! What it is worth to use up one of a stock.
//!
//! The ways to finish a state are about the orders of what is left, times the *ease* with which each of those fits. So a
//! move gains the logarithm of its stock's share of what is left, and loses that of the stock's ease. Ease is measured
//! as a pass goes, and stocks that a pass leaves over get more credit in the next.

use super::moves::Moves;
use crate::model::matrix::Item;
use crate::tuning;

#[derive(Clone, Copy, Default)]
struct Stock {
    item: u32,
    lo: u32,
    hi: u32,
    /// The weights of its moves, and the states that had any of it left. Both fade from pass to pass.
    fits: f32,
    chances: f32,
    /// Its credit for having been left over.
    bonus: f32,
    /// `bonus`, plus the stock's credit for being hard to fit.
    credit: f32,
}

impl Stock {
    /// What it still needs or, if nothing, has room for.
    fn left(&self, used: u32) -> u32 {
        if used < self.lo { self.lo - used } else { self.hi - used }
    }
}

pub(super) struct Credits {
    tuning: &'static tuning::Beam,
    stocks: Vec<Stock>,
    /// By item, its place among the stocks.
    places: Vec<Option<u32>>,
    /// The options of no stock that it takes to cover one cell; 0 if there are none. They count among what is left.
    uncounted_per_cell: f32,
    /// For the state that is being expanded: the logarithm of all that is left.
    log_left: f32,
}

impl Credits {
    pub fn new(moves: &Moves, tuning: &'static tuning::Beam) -> Self {
        let mut stocks = Vec::new();
        let totals = moves.matrix.column_totals();
        let place = |(item, &kind): (usize, &Item)| match kind {
            Item::Primary { lo, hi } if !moves.is_cell(item) && (lo > 0 || u64::from(hi) < totals[item]) => {
                stocks.push(Stock {
                    item: item as u32,
                    lo,
                    hi: totals[item].clamp(lo.into(), hi.into()) as u32,
                    ..Stock::default()
                });
                Some(stocks.len() as u32 - 1)
            }
            _ => None,
        };
        let places: Vec<_> = moves.matrix.items.iter().enumerate().map(place).collect();
        let uncounted =
            moves.matrix.options().filter(|option| option.iter().all(|entry| places[entry.item()].is_none()));
        let cells = uncounted.clone().flatten().filter(|entry| moves.is_cell(entry.item())).count();
        let uncounted_per_cell = if cells > 0 { uncounted.count() as f32 / cells as f32 } else { 0.0 };
        Self { tuning, stocks, places, uncounted_per_cell, log_left: 0.0 }
    }

    /// Gets ready for the moves of a state that has covered so many cells. Returns the ticks.
    pub fn visit(&mut self, moves: &Moves, state: &[u32], covered: u32) -> u64 {
        let mut all = self.uncounted_per_cell * moves.cells.saturating_sub(covered) as f32;
        for stock in &mut self.stocks {
            let left = stock.hi.saturating_sub(moves.used(state, stock.item as usize));
            stock.chances += f32::from(left > 0);
            all += left as f32;
        }
        self.log_left = all.max(1.0).ln();
        2 * self.stocks.len() as u64
    }

    /// The credit for one of an item, in a move of that state which has so much weight.
    #[inline(always)]
    pub fn take(&mut self, moves: &Moves, state: &[u32], item: usize, weight: f32) -> f32 {
        let Some(place) = self.places[item] else { return 0.0 };
        let stock = &mut self.stocks[place as usize];
        stock.fits += weight;
        let log_own = if stock.hi == 1 {
            0.0
        } else {
            (stock.left(moves.used(state, item).min(stock.hi)).max(1) as f32).ln()
        };
        stock.credit + self.tuning.pairs_per_nat * (log_own - self.log_left)
    }

    /// Learns from a pass that has died in these states.
    pub fn learn<'a>(&mut self, moves: &Moves, states: impl Iterator<Item = &'a [u32]> + Clone) {
        let count = states.clone().count().max(1) as f32;
        for stock in &mut self.stocks {
            let used = states.clone().map(|state| moves.used(state, stock.item as usize));
            let lean = |used: u32| {
                if used < stock.lo {
                    ((stock.lo - used) as f32).sqrt()
                } else {
                    -f32::from(stock.lo < stock.hi && used >= stock.hi)
                }
            };
            let leftover = used.map(lean).sum::<f32>() / count;
            stock.bonus = stock.bonus * self.tuning.credit_decay
                + self.tuning.leftover_credit * leftover / stock.hi as f32;
            let ease = (stock.fits + 0.1) / (stock.chances + 1.0);
            stock.credit = stock.bonus - self.tuning.pairs_per_nat * ease.ln();
            stock.fits *= 0.5;
            stock.chances *= 0.5;
        }
    }
}

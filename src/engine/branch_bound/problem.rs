//! A residual problem with costs, and what is known of its solutions' costs beforehand.

use std::sync::OnceLock;

use super::cut::Cuts;
use crate::model::matrix::{Columns, Entry, Item, Matrix, NO_COLOUR};

pub(crate) struct Problem<'m> {
    pub matrix: &'m Matrix,
    pub costs: Vec<i64>,
    pub columns: Columns,
    /// Every solution costs `residue` plus a multiple of `granularity`, and no more than `ceiling`.
    pub granularity: i64,
    residue: i64,
    pub ceiling: i64,
    /// Duals and reduced costs are whole numbers of this fraction of a unit of cost.
    pub(super) scale: i128,
    /// For each *fixed* item, which a fixed number of options must cover, the least share of an option's cost
    /// that falls on it, when that is spread evenly over such items. These are the area bound's duals.
    pub(super) shares: Vec<f64>,
    pub(super) is_coloured: Vec<bool>,
    /// By item, its largest weight.
    pub(super) heaviest: Vec<u32>,
    /// The items whose weights have a common divisor, each with that.
    pub(super) divisors: Vec<(usize, u32)>,
    /// Further rows for the relaxation, once they have been found. They are set between time slices.
    pub(super) cuts: OnceLock<Cuts>,
}

impl<'m> Problem<'m> {
    /// The costs of any options that fit together must add up to well within an `i64`.
    pub fn new(matrix: &'m Matrix, costs: Vec<i64>) -> Self {
        let columns = Columns::new(matrix);
        let heaviest = matrix.heaviest();
        let is_fixed = |(item, &heaviest): (&Item, &u32)| item.need() == item.bounds().1 && heaviest == 1;
        let is_fixed = Vec::from_iter(matrix.items.iter().zip(&heaviest).map(is_fixed));
        let (mut shares, mut is_coloured) =
            (vec![f64::INFINITY; matrix.items.len()], vec![false; matrix.items.len()]);
        for (option, &cost) in matrix.options().zip(&costs) {
            let share = cost as f64 / fixed_items(&is_fixed, option).count() as f64;
            fixed_items(&is_fixed, option).for_each(|item| shares[item] = shares[item].min(share));
            option.iter().for_each(|&entry| is_coloured[entry.item()] |= matrix.is_coloured(entry));
        }
        shares.iter_mut().filter(|share| share.is_infinite()).for_each(|share| *share = 0.0);
        let common = |item: usize| divisor(columns.marked(matrix, item).map(|term| term.1.into())) as u32;
        let divisors =
            (0..heaviest.len()).filter(|&item| heaviest[item] > 1).map(|item| (item, common(item)));
        let divisors = divisors.filter(|divisor| divisor.1 > 1).collect();
        let [least, most] = [-1, 1].map(|sign| matrix.most_cost(&costs, sign) as i64);
        let (granularity, residue) =
            granularity(matrix, (&columns, &is_fixed), &costs, (least + most + 1).into());
        let scale = 1 << 58u32.saturating_sub((least + most + 1).ilog2()).min(30);
        let mut problem = Self {
            matrix,
            costs,
            columns,
            granularity,
            residue,
            ceiling: 0,
            scale,
            shares,
            is_coloured,
            heaviest,
            divisors,
            cuts: OnceLock::new(),
        };
        problem.ceiling = problem.round_down(most);
        problem
    }

    pub fn has_weights(&self) -> bool {
        self.heaviest.iter().any(|&heaviest| heaviest > 1)
    }

    pub fn cost(&self, options: &[u32]) -> i64 {
        options.iter().map(|&option| self.costs[option as usize]).sum()
    }

    /// The highest cost, up to this, that a solution could have.
    pub fn round_down(&self, cost: i64) -> i64 {
        cost - (cost - self.residue).rem_euclid(self.granularity)
    }

    pub fn round_up(&self, cost: i64) -> i64 {
        self.round_down(cost + self.granularity - 1)
    }

    /// An option's rows in the relaxation, which knows nothing of colours, each with its weight there.
    #[inline(always)]
    pub(super) fn rows(&self, option: u32) -> impl Iterator<Item = (u32, u32)> {
        let counted = |entry: &&Entry| !self.is_coloured[entry.item()] || entry.mark == NO_COLOUR;
        let own =
            self.matrix.option(option).iter().filter(counted).map(|entry| (entry.item, entry.mark.max(1)));
        own.chain(self.cuts.get().map_or(&[][..], |cuts| cuts.rows_of(option)).iter().copied())
    }
}

fn fixed_items(is_fixed: &[bool], option: &[Entry]) -> impl Iterator<Item = usize> {
    option.iter().map(|entry| entry.item()).filter(|&item| is_fixed[item])
}

/// A modulus of at most `widest`, and the remainder that every solution's cost leaves.
///
/// Every solution covers some items a fixed number of times, so any duals on those can be taken off
/// the options' costs, and leave a constant. With an empty cell's cost as the dual on each cell, a tetromino costs
/// -4, which shows that empty cells come four at a time.
fn granularity(
    matrix: &Matrix,
    (columns, is_fixed): (&Columns, &[bool]),
    costs: &[i64],
    widest: i128,
) -> (i64, i64) {
    let mut left: Vec<i128> = costs.iter().map(|&cost| cost.into()).collect();
    let plain = divisor(left.iter().copied());
    let mut unset: Vec<usize> =
        matrix.options().map(|option| fixed_items(is_fixed, option).count()).collect();
    let mut ready: std::collections::VecDeque<u32> =
        (0..unset.len() as u32).filter(|&option| unset[option as usize] == 1).collect();
    let (mut is_set, mut constant) = (vec![false; matrix.items.len()], 0);
    while let Some(option) = ready.pop_front() {
        let dual = left[option as usize];
        if dual.abs() >= 1 << 60 {
            continue;
        }
        let Some(item) = fixed_items(is_fixed, matrix.option(option)).find(|&item| !is_set[item]) else {
            continue;
        };
        is_set[item] = true;
        constant += dual * i128::from(matrix.items[item].need());
        for &other in columns.of(item) {
            left[other as usize] -= dual;
            unset[other as usize] -= 1;
            ready.extend((unset[other as usize] == 1).then_some(other));
        }
    }
    // If nothing is left, all solutions cost the same, and any modulus will do.
    let usable = |divisor: i128| {
        if divisor == 0 {
            widest
        } else if divisor > widest {
            1
        } else {
            divisor
        }
    };
    let (shifted, plain) = (usable(divisor(left.iter().copied())), usable(plain));
    if shifted > plain { (shifted as i64, constant.rem_euclid(shifted) as i64) } else { (plain as i64, 0) }
}

fn divisor(numbers: impl Iterator<Item = i128>) -> i128 {
    let mut divisor = 0;
    for number in numbers {
        let mut other = number.abs();
        while other != 0 && divisor != 1 {
            (divisor, other) = (other, divisor % other);
        }
    }
    divisor
}

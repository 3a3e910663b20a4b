//! Interchangeable items, such as equal pieces under different names. A search would try them in every order.
//!
//! Items are *twins* if their options are the same but for the items themselves. One item with the sum of their
//! bounds stands for them all.
//!
//! Twins may differ in *price*, which is a cost that all of one's options have besides. Then only the cheapest few matter. The merged
//! item is covered once for each of those, and a *refund* is an option that covers it alone and gives one price back. Of the
//! solutions that use the same places, the cheapest takes the refunds of the dearest twins.

use std::hash::BuildHasher;

use super::residual::{Extractor, Residual};
use crate::model::matrix::{Columns, Entry, Item, Matrix};

/// Twins: each one's bounds, and its options. Those at the same place correspond.
type Class = Vec<((u32, u32), Vec<u32>)>;

pub(super) struct Twins {
    classes: Vec<Class>,
    /// For each option of a class's first item: the class, and its place.
    places: foldhash::HashMap<u32, (usize, usize)>,
    /// The refunds, each with its item in the original problem and its cost.
    pub refunds: Vec<(u32, i64)>,
    /// What the merged problem's solutions cost besides their options.
    pub fixed_cost: i64,
}

/// For each item, the least cost of its options.
fn prices(matrix: &Matrix, cost: &dyn Fn(u32) -> i64) -> Vec<i64> {
    let mut prices = vec![i64::MAX; matrix.items.len()];
    for (option, entries) in (0..).zip(matrix.options()) {
        entries.iter().for_each(|entry| prices[entry.item()] = prices[entry.item()].min(cost(option)));
    }
    prices
}

/// A bound on how many of an item's options fit together. Each has some items to itself.
fn most_together(matrix: &Matrix, options: &[u32], item: usize) -> u32 {
    let sole = |&option: &u32| {
        matrix.option(option).iter().filter(move |&&entry| entry.item() != item && matrix.is_sole(entry))
    };
    let all = foldhash::HashSet::from_iter(options.iter().flat_map(sole).map(|entry| entry.item));
    (all.len() / options.iter().map(|option| sole(option).count()).min().unwrap_or(1).max(1)) as u32
}

/// An option's entries but for one item's, in order.
fn rest(matrix: &Matrix, option: u32, item: usize) -> Vec<Entry> {
    let mut entries =
        Vec::from_iter(matrix.option(option).iter().copied().filter(|entry| entry.item() != item));
    entries.sort_unstable();
    entries
}

/// Items that may be twins, the longest lists first, and in each the cheapest first.
fn likely_classes(matrix: &Matrix, cost: &dyn Fn(u32) -> i64, prices: &[i64]) -> Vec<Vec<usize>> {
    let hasher = foldhash::quality::FixedState::default();
    let own = Vec::from_iter((0..matrix.items.len()).map(|item| hasher.hash_one(item)));
    // `None` for an item that cannot be merged. Each of its options must have it plainly, and have another
    // item that keeps the option from being chosen twice.
    let mut hashes = vec![Some(0u64); own.len()];
    for (option, entries) in (0..).zip(matrix.options()) {
        let sum = entries.iter().fold(cost(option) as u64, |sum, entry| sum.wrapping_add(own[entry.item()]));
        let singles = entries.iter().filter(|&&entry| matrix.is_sole(entry)).count();
        for &entry in entries {
            let is_plain =
                if matrix.is_primary(entry) { entry.mark == 1 } else { !matrix.is_coloured(entry) };
            let rest = sum.wrapping_sub(own[entry.item()]).wrapping_sub(prices[entry.item()] as u64);
            let hash = &mut hashes[entry.item()];
            *hash = hash
                .filter(|_| is_plain && singles > usize::from(matrix.is_sole(entry)))
                .map(|hash| hash.wrapping_add(hasher.hash_one(rest)));
        }
    }
    let mut items = Vec::from_iter((0..).zip(hashes).filter_map(|(item, hash)| Some((hash?, item))));
    crate::sort::by(&mut items, Ord::cmp);
    let alike = items.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1);
    let mut classes = Vec::from_iter(alike.map(|alike| Vec::from_iter(alike.iter().map(|item| item.1))));
    classes.iter_mut().for_each(|class| crate::sort::by_key(class, |&item| prices[item]));
    crate::sort::by_key(&mut classes, |class| std::cmp::Reverse(class.len()));
    classes
}

impl Twins {
    /// The problem with its twins merged; `None` if it has none.
    pub fn merge(matrix: &Matrix, cost: &dyn Fn(u32) -> i64) -> Option<(Self, Residual)> {
        let prices = prices(matrix, cost);
        let likely = likely_classes(matrix, cost, &prices);
        likely.first()?;
        let columns = Columns::new(matrix);
        let mut twins =
            Self { classes: Vec::new(), places: Default::default(), refunds: Vec::new(), fixed_cost: 0 };
        let mut items = matrix.items.clone();
        // No option may have two merged items, or it would have to stand for every pair of their twins.
        let mut is_taken = vec![false; matrix.option_count()];
        for members in likely {
            let sorted = |item: usize| {
                let keyed = columns
                    .of(item)
                    .iter()
                    .map(|&option| ((rest(matrix, option, item), cost(option) - prices[item]), option));
                let mut keyed = Vec::from_iter(keyed);
                crate::sort::by(&mut keyed, Ord::cmp);
                keyed.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
            };
            let pattern = sorted(members[0]).0;
            let (mut class, mut surcharges) = (Class::new(), Vec::new());
            for &item in &members {
                let (rests, options) = sorted(item);
                if rests == pattern && options.iter().all(|&option| !is_taken[option as usize]) {
                    class.push((matrix.items[item].bounds(), options));
                    surcharges.push(prices[item] - prices[members[0]]);
                } else if class.is_empty() {
                    break;
                }
            }
            if class.len() > 1 {
                class.iter().flat_map(|twin| &twin.1).for_each(|&option| is_taken[option as usize] = true);
                let (lo, hi) = class.iter().fold((0u32, 0u32), |sum, ((lo, hi), _)| {
                    (sum.0.saturating_add(*lo), sum.1.saturating_add(*hi))
                });
                items[members[0]] = Item::Primary { lo, hi };
                if surcharges.iter().any(|&surcharge| surcharge > 0) {
                    let spare = most_together(matrix, &class[0].1, members[0]).saturating_sub(lo);
                    let count = lo + twins.add_refunds(members[0] as u32, &class, &surcharges, spare);
                    items[members[0]] = Item::Primary { lo: count, hi: count };
                }
                let number = twins.classes.len();
                twins.places.extend((0..).zip(&class[0].1).map(|(place, &option)| (option, (number, place))));
                twins.classes.push(class);
            }
        }
        twins.classes.first()?;
        let live = (0..is_taken.len() as u32)
            .filter(|option| !is_taken[*option as usize] || twins.places.contains_key(option));
        let mut merged = Extractor::new(matrix).extract(live.collect(), |item| Some(items[item]));
        merged.matrix.mend_marks();
        Some((twins, merged))
    }

    /// Charges the copies that a class needs and up to so many spare ones, each with a refund. Returns the number of refunds.
    fn add_refunds(&mut self, item: u32, class: &Class, surcharges: &[i64], most: u32) -> u32 {
        let copies = class.iter().map(|twin| twin.0).zip(surcharges.iter().copied());
        let spare = copies.clone().flat_map(|((lo, hi), surcharge)| (lo..hi).map(move |_| surcharge));
        let spare = Vec::from_iter(spare.take(most as usize));
        let needed = copies.map(|((lo, _), surcharge)| i64::from(lo).saturating_mul(surcharge));
        self.fixed_cost = needed.chain(spare.iter().copied()).fold(self.fixed_cost, i64::saturating_add);
        self.refunds.extend(spare.iter().map(|&surcharge| (item, -surcharge)));
        spare.len() as u32
    }

    /// Deals a solution's options out among the twins: first what each needs, and then what each has room for.
    pub fn restore(&self, solution: &mut [u32]) {
        let mut uses = vec![Vec::new(); self.classes.len()];
        for (index, option) in solution.iter().enumerate() {
            self.places.get(option).into_iter().for_each(|&(class, place)| uses[class].push((index, place)));
        }
        for (class, uses) in self.classes.iter().zip(uses) {
            let needed = class.iter().flat_map(|((lo, _), options)| (0..*lo).map(move |_| options));
            let spare = class.iter().flat_map(|((lo, hi), options)| (*lo..*hi).map(move |_| options));
            for ((index, place), options) in uses.into_iter().zip(needed.chain(spare)) {
                solution[index] = options[place];
            }
        }
    }
}

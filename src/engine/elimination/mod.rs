//! Counting by bucket elimination, for problems that fall apart at small separators, as trees and road maps do.
//!
//! Each subtree of an [`EliminationTree`] is counted by itself, into a table over the states of its separator, and the tables
//! of siblings are multiplied. A sweep has to keep all those separators in one state.

mod bucket;
mod packing;

use num_bigint::BigUint;

use super::roles::{Budget, Halt};
use crate::model::matrix::{Entry, Matrix};
use crate::model::pairs::Pairs;
use crate::presolve::EliminationTree;
use crate::sort;
use crate::tuning::Tuning;
use bucket::{Bucket, PRODUCT_COST, TRIAL_COST, Table, state_bytes};
use packing::{Kind, Packing, State};

/// The ticks that starting on an item takes.
const BUCKET_COST: u64 = 1000;

/// What a factor of a bucket stands for.
#[derive(Clone, Copy)]
enum Source {
    Option(u32),
    Child(u32),
}

pub(crate) struct Elimination<'m> {
    matrix: &'m Matrix,
    tuning: &'static Tuning,
    kinds: Vec<Kind>,
    colours: Pairs,
    tree: EliminationTree,
    /// By item: the options of which it is the first to go, and the items whose separators it is the first of.
    options: Vec<Vec<u32>>,
    children: Vec<Vec<u32>>,
    /// By item, its table, from when it is done until its parent takes it.
    tables: Vec<Table>,
    table_bytes: usize,
    /// The items that are done, and the work at the next.
    done: usize,
    bucket: Option<(Bucket, Vec<Source>)>,
    /// For odds, the buckets that are done.
    kept: Option<Vec<(Bucket, Vec<Source>)>>,
    /// The product of the trees that are done.
    count: BigUint,
}

impl<'m> Elimination<'m> {
    /// `None` if the separators are too large. The matrix must be a residual one. Finding them takes about so many ticks
    /// at most, and each round tries others.
    pub fn new(matrix: &'m Matrix, most_ticks: f64, round: u32, tuning: &'static Tuning) -> Option<Self> {
        let colours = Pairs::of_colours(matrix);
        let kinds = Kind::of_items(matrix, &colours);
        let matters = |entry: Entry| kinds[entry.item()] != Kind::Idle;
        let tree = EliminationTree::find(
            matrix,
            matters,
            most_ticks.min(tuning.order.most_ticks),
            round,
            &tuning.order,
        )?;
        let ranks = tree.ranks();
        let mut options = vec![Vec::new(); ranks.len()];
        let mut children = vec![Vec::new(); ranks.len()];
        for (option, entries) in (0..).zip(matrix.options()) {
            let first = entries.iter().min_by_key(|&&entry| (!matters(entry), ranks[entry.item()]))?;
            options[first.item()].push(option);
        }
        for (item, separator) in (0..).zip(&tree.separators) {
            if separator.iter().chain([&item]).map(|&item| kinds[item as usize].width()).sum::<u32>()
                >= State::BITS
            {
                return None;
            }
            let parent = separator.iter().min_by_key(|&&other| ranks[other as usize]);
            parent.into_iter().for_each(|&parent| children[parent as usize].push(item));
        }
        let tables = vec![Table::new(); ranks.len()];
        Some(Self {
            matrix,
            tuning,
            kinds,
            colours,
            tree,
            options,
            children,
            tables,
            table_bytes: 0,
            done: 0,
            bucket: None,
            kept: None,
            count: 1u8.into(),
        })
    }

    /// About the most ticks that are still to come: those that it takes if every state is reached.
    pub fn most_ticks_left(&self) -> f64 {
        let states = |item: u32| -> f64 {
            self.tree.separators[item as usize]
                .iter()
                .map(|&other| self.kinds[other as usize].values())
                .product()
        };
        let ticks = |&item: &u32| {
            let all = states(item) * self.kinds[item as usize].values();
            let mut children =
                Vec::from_iter(self.children[item as usize].iter().map(|&child| states(child)));
            sort::by(&mut children, f64::total_cmp);
            let mut product = children.pop().unwrap_or(1.0);
            let mut ticks = BUCKET_COST as f64;
            for factor in children.into_iter().rev().chain(self.options[item as usize].iter().map(|_| 2.0)) {
                let pairs = product * factor;
                // Of the four pairs of values of a shared item, three fit.
                let fitting = pairs * (all / pairs).min(1.0).powf(2.0 - 3f64.log2());
                ticks += TRIAL_COST as f64 * pairs + PRODUCT_COST as f64 * fitting;
                product = pairs.min(all);
            }
            ticks
        };
        self.tree.order[self.done..].iter().map(ticks).sum()
    }

    /// Takes one short step, in so much memory, and adds the ticks for that. Returns the count if it is done.
    pub fn step(&mut self, ticks: &mut u64, bytes: usize) -> Result<Option<BigUint>, Halt> {
        let end = *ticks + self.tuning.runtime.quantum;
        while let Some(&item) = self.tree.order.get(self.done) {
            if *ticks >= end {
                let is_full =
                    self.table_bytes + self.bucket.as_ref().map_or(0, |open| open.0.bytes()) > bytes;
                return if is_full { Err(Halt::OutOfMemory) } else { Ok(None) };
            }
            match self.bucket.as_mut().map(|open| open.0.step(ticks)) {
                None => {
                    *ticks += BUCKET_COST;
                    self.bucket = Some(self.open(item));
                }
                Some(None) => {}
                Some(Some(table)) => self.close(item, table),
            }
        }
        Ok(Some(self.count.clone()))
    }

    fn open(&mut self, item: u32) -> (Bucket, Vec<Source>) {
        let kind = |item: u32| self.kinds[item as usize];
        let separator = |item: u32| self.tree.separators[item as usize].iter().copied();
        let packing = Packing::new(std::iter::once(item).chain(separator(item)), &self.kinds);
        let mut factors = Vec::new();
        for &option in &self.options[item as usize] {
            let value =
                |&entry: &Entry| kind(entry.item).value(entry, &self.colours) << packing.bit(entry.item);
            let chosen = self.matrix.option(option).iter().map(value).sum();
            factors.push((vec![(0, 1u8.into()), (chosen, 1u8.into())], Source::Option(option)));
        }
        for &child in &self.children[item as usize] {
            let mut table = std::mem::take(&mut self.tables[child as usize]);
            self.table_bytes -= bytes(&table);
            let fields =
                Vec::from_iter(separator(child).map(|other| (kind(other).width(), packing.bit(other))));
            for (state, _) in &mut table {
                let mut rest = std::mem::take(state);
                for &(width, bit) in &fields {
                    *state |= (rest & ((1 << width) - 1)) << bit;
                    rest >>= width;
                }
            }
            factors.push((table, Source::Child(child)));
        }
        sort::by_key(&mut factors, |factor| factor.0.len());
        let (factors, sources) = factors.into_iter().unzip();
        let field = (kind(item).width(), self.matrix.items[item as usize].need().into());
        (Bucket::new(packing, field, factors, self.kept.is_some()), sources)
    }

    fn close(&mut self, item: u32, table: Table) {
        if let (Some(done), Some(kept)) = (self.bucket.take(), &mut self.kept) {
            self.table_bytes += done.0.bytes();
            kept.push(done);
        }
        self.done += 1;
        if table.is_empty() {
            (self.count, self.done) = (BigUint::ZERO, self.tree.order.len());
        } else if self.tree.separators[item as usize].is_empty() {
            self.count *= &table[0].1;
        } else {
            self.table_bytes += bytes(&table);
        }
        self.tables[item as usize] = table;
    }

    /// Makes a fresh elimination keep what [`Self::into_odds`] needs.
    pub fn keep_tables(&mut self) {
        self.kept = Some(Vec::new());
    }

    /// For each option, the solutions of a finished elimination that have it. The buckets are gone through in reverse.
    pub fn into_odds(self, budget: &dyn Budget) -> Result<Vec<BigUint>, Halt> {
        let mut odds = vec![BigUint::ZERO; self.matrix.option_count()];
        let mut completions = vec![Vec::new(); self.tables.len()];
        let kept = self.kept.filter(|_| self.count != BigUint::ZERO).unwrap_or_default();
        for (&item, (bucket, sources)) in self.tree.order.iter().zip(kept).rev() {
            // Only a root still has its table.
            let outer = match self.tables[item as usize].first() {
                Some((_, count)) => vec![&self.count / count],
                None => std::mem::take(&mut completions[item as usize]),
            };
            for (source, mut own) in sources.into_iter().zip(bucket.into_completions(outer, budget)?) {
                match source {
                    Source::Option(option) => odds[option as usize] = own.swap_remove(1),
                    Source::Child(child) => completions[child as usize] = own,
                }
            }
        }
        Ok(odds)
    }
}

fn bytes(table: &Table) -> usize {
    table.iter().map(|state| state_bytes(&state.1)).sum()
}

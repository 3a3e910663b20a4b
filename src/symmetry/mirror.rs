//! Symmetry in a sweep, by a *mirror*: a symmetry that is its own inverse and reverses the order.
//!
//! Of each option and its image, the one that begins first is in the first half. The problem is recast so that a sweep
//! decides just that half first. An item that begins such options, and that others have too, gets a *stand-in* at its
//! place, and moves to the second half itself. The first half's options have both, and one new option has the stand-in
//! alone, to leave the item open. The solutions are the same, so a sweep may also go on past the middle.

use foldhash::HashMap;

use super::group::Group;
use super::orbits::subsets;
use super::recast::Recast;
use crate::engine::Halves;
use crate::model::matrix::{Entry, Item, Matrix};
use crate::presolve::beginnings;
use crate::tuning;

pub(crate) struct Mirror {
    /// Each option's image.
    pub images: Vec<u32>,
}

/// The options that have an item.
#[derive(Clone, Copy, Default)]
struct Users {
    first: bool,
    second: bool,
    central: bool,
    /// Whether the item is the first exact item of an option in the first half.
    begins: bool,
    /// The sum of their weights.
    total: u64,
}

impl Users {
    fn is_shared(self) -> bool {
        self.central || self.first && self.second
    }

    fn needs_stand_in(self) -> bool {
        self.begins && self.is_shared()
    }
}

impl Mirror {
    /// The one that leaves the fewest items open, if those are few enough.
    pub(super) fn find(
        matrix: &Matrix,
        ranks: &[u32],
        group: &Group,
        tuning: &tuning::Symmetry,
    ) -> Option<Self> {
        let involutions = group.elements().skip(1).filter(|&element| group.product(element, element) == 0);
        let richness = (matrix.option_count() as f64 / matrix.items.len() as f64).ln_1p();
        let scored = |element: u32| {
            let mirror = Self { images: group.permutations()[element as usize].clone() };
            let users = mirror.users(matrix, &mirror.first_half(matrix, ranks), ranks)?;
            let ranks_of = |is: fn(Users) -> bool| {
                (users.iter().zip(ranks)).filter(move |item| is(*item.0)).map(|item| *item.1)
            };
            let last = ranks_of(|users| users.begins).max()?;
            let open = ranks_of(Users::needs_stand_in).min().map_or(0, |first| last + 1 - first);
            let early = ranks_of(|users| users.begins).count();
            let central = Vec::from_iter(mirror.central());
            let sets = subsets(matrix, &central, tuning.most_central_sets)?.len();
            (f64::from(open) * richness <= tuning.most_open_share * early as f64)
                .then_some((open as usize + sets, mirror))
        };
        involutions
            .take(tuning.most_mirrors)
            .filter_map(scored)
            .min_by_key(|scored| scored.0)
            .map(|scored| scored.1)
    }

    fn central(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.images).filter(|(option, image)| option == *image).map(|pair| pair.0)
    }

    /// For each option, whether it is in the first half.
    fn first_half(&self, matrix: &Matrix, ranks: &[u32]) -> Vec<bool> {
        let begins = beginnings(matrix, ranks);
        let place = |option: u32| (begins[option as usize], option);
        (0..).zip(&self.images).map(|(option, &image)| place(option) < place(image)).collect()
    }

    /// `None` if an option has no exact item, or a first half does not tell what the second must do to a shared item.
    fn users(&self, matrix: &Matrix, is_first: &[bool], ranks: &[u32]) -> Option<Vec<Users>> {
        let mut users = vec![Users::default(); matrix.items.len()];
        for (option, entries) in matrix.options().enumerate() {
            let is_central = self.images[option] as usize == option;
            let exact =
                entries.iter().map(|entry| entry.item()).filter(|&item| matrix.items[item] == Item::EXACT);
            users[exact.min_by_key(|&item| ranks[item])?].begins |= is_first[option];
            for entry in entries {
                let users = &mut users[entry.item()];
                users.first |= is_first[option];
                users.second |= !is_first[option] && !is_central;
                users.central |= is_central;
                users.total += u64::from(entry.mark);
            }
        }
        let is_told = |(item, users): (&Item, &Users)| match *item {
            Item::Primary { lo, hi } => lo == hi || lo == 0 && u64::from(hi) >= users.total,
            Item::Secondary => false,
        };
        matrix.items.iter().zip(&users).filter(|item| item.1.is_shared()).all(is_told).then_some(users)
    }

    /// `None` if it does not fit the matrix.
    pub(super) fn recast(&self, matrix: &Matrix, ranks: &[u32]) -> Option<Recast> {
        let is_involution =
            (0..).zip(&self.images).all(|(option, &image)| self.images.get(image as usize) == Some(&option));
        if !is_involution || self.images.len() != matrix.option_count() {
            return None;
        }
        let is_first = self.first_half(matrix, ranks);
        let users = self.users(matrix, &is_first, ranks)?;
        let is_early = |item: usize| users[item].first && !users[item].is_shared();
        let late = ranks.iter().max()? + 1;
        let mut recast = Matrix::new(matrix.items.clone());
        let mut new_ranks =
            Vec::from_iter((0..users.len()).map(|item| ranks[item] + if is_early(item) { 0 } else { late }));
        let mut stand_ins = vec![None; users.len()];
        for item in (0..users.len()).filter(|&item| users[item].needs_stand_in()) {
            stand_ins[item] = Some(Entry::once(recast.items.len() as u32));
            recast.items.push(Item::EXACT);
            new_ranks.push(ranks[item]);
        }
        for (entries, &is_first) in matrix.options().zip(&is_first) {
            let own = entries.iter().filter(|_| is_first).filter_map(|entry| stand_ins[entry.item()]);
            recast.push(entries.iter().copied().chain(own));
        }
        stand_ins.iter().flatten().for_each(|&stand_in| recast.push([stand_in]));

        let early =
            recast.items.iter().zip(&new_ranks).filter(|&(&item, &rank)| item == Item::EXACT && rank < late);
        let shared =
            (0..users.len()).filter(|&item| users[item].is_shared() && matrix.items[item].need() > 0);
        let halves = Halves {
            early_items: early.count() as u32,
            shared: self.item_images(matrix, &Vec::from_iter(shared))?,
            central: self.central().collect(),
        };
        Some(Recast { matrix: recast, ranks: new_ranks, factor: 1, halves: Some(halves) })
    }

    /// Each of some items, with one of them whose options are the images of its own.
    fn item_images(&self, matrix: &Matrix, items: &[usize]) -> Option<Vec<(u32, u32)>> {
        let mut columns = vec![Vec::new(); items.len()];
        for (option, entries) in (0u32..).zip(matrix.options()) {
            for entry in entries {
                items
                    .binary_search(&entry.item())
                    .into_iter()
                    .for_each(|place| columns[place].push((option, entry.mark)));
            }
        }
        let by_column: HashMap<_, _> = items
            .iter()
            .zip(&columns)
            .map(|(&item, column)| ((matrix.items[item], column.clone()), item))
            .collect();
        let image = |(&item, mut column): (&usize, Vec<(u32, u32)>)| {
            column.iter_mut().for_each(|entry| entry.0 = self.images[entry.0 as usize]);
            column.sort_unstable();
            Some((item as u32, *by_column.get(&(matrix.items[item], column))? as u32))
        };
        items.iter().zip(columns).map(image).collect()
    }
}

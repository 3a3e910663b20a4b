//! Meeting in the middle. A state there is a first half, and by symmetry also the image of a second half, so the count is
//! a sum of products of the counts that the tables already have.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::blocks::StateBlock;
use super::forward::Forward;
use super::layer::{shard_of, stretch, stretches};
use super::semiring::Counting;
use super::table::{Table, add_product, add_within, to_big};
use crate::engine::frontier::key::Key;
use crate::engine::frontier::layout::{Field, StateLayout};
use crate::engine::roles::{Halt, Halves, Resources};
use crate::model::matrix::{Entry, Matrix};
use crate::sync::lock;

/// The ticks that looking a state up takes, besides one for each of its shared items.
const LOOKUP_COST: u64 = 20;

/// An item that both halves, or a central option, may cover.
struct Shared {
    field: Field,
    /// The times that it must be covered.
    total: u64,
    /// The place of its image among the shared items.
    image: usize,
}

pub(super) struct Join {
    pub middle: u32,
    shared: Vec<Shared>,
    /// Each central option, with places among the shared items, each with the times that it is covered.
    central: Vec<(u32, Vec<(usize, u64)>)>,
}

impl Join {
    pub fn new(halves: &Halves, matrix: &Matrix, layout: &StateLayout) -> Self {
        let place = |item: u32| halves.shared.binary_search_by_key(&item, |shared| shared.0).ok();
        let shared = |&(item, image): &(u32, u32)| Shared {
            field: layout.fields[item as usize],
            total: matrix.items[item as usize].need().into(),
            image: place(image).expect("the image of a shared item is shared"),
        };
        let central = |&option: &u32| {
            let cover = |entry: &Entry| Some((place(entry.item)?, entry.mark.into()));
            (option, matrix.option(option).iter().filter_map(cover).collect())
        };
        Self {
            middle: halves.early_items,
            shared: halves.shared.iter().map(shared).collect(),
            central: halves.central.iter().map(central).collect(),
        }
    }

    /// The solutions under the states of a sweep that is at the middle, and the ticks that took. `None` if it must stop.
    pub fn count<const N: usize>(
        &self,
        sweep: &Forward<N, Counting>,
        resources: &dyn Resources,
    ) -> Option<(BigUint, u64)> {
        let halves = Pairing::new(self, sweep);
        let total = Mutex::new(BigUint::ZERO);
        let ticks = AtomicU64::new(0);
        for (position, layer) in (self.middle..).zip(&halves.layers) {
            let next = AtomicUsize::new(0);
            let work = || *lock(&total) += halves.add_stretches(position, &next, &ticks, resources);
            if layer.iter().map(Table::len).sum::<usize>() >= sweep.tuning.least_shared_states {
                resources.spread(&work);
            } else {
                work();
            }
        }
        let is_whole = !resources.budget().must_stop();
        for layer in halves.layers {
            sweep.shards.iter().zip(layer).for_each(|(shard, table)| lock(shard).tables.push_back(table));
        }
        is_whole.then(|| (std::mem::take(&mut *lock(&total)), ticks.into_inner()))
    }

    /// Takes the states of a sweep that is at the middle, and returns them by position and shard with their completions
    /// in so many limbs. The central options get their [odds](super::odds).
    pub fn completions<const N: usize>(
        &self,
        sweep: &mut Forward<N, Counting>,
        limbs: usize,
        odds: &mut [BigUint],
        resources: &dyn Resources,
    ) -> Result<Vec<(u32, Vec<StateBlock>)>, Halt> {
        if sweep.has_carries() {
            sweep.widen();
        }
        let halves = Pairing::new(self, sweep);
        let mut sums = vec![vec![0; limbs]; self.central.len()];
        let (mut wanted, mut own) = (Vec::new(), vec![0; limbs]);
        let mut complete = |position: u32, table: &Table<N>| {
            let mut block = StateBlock { position, limbs, words: Vec::new() };
            for (key, count) in table.entries(0..table.slots()) {
                own.fill(0);
                halves.for_each_partner((position, key), &mut wanted, &mut |central, partner| {
                    add_within(&mut own, partner);
                    central.iter().for_each(|&number| add_product(&mut sums[number], count, partner));
                });
                block.push(key, &own);
            }
            resources.budget().spend(table.len() as u64 * self.lookup_cost());
            if resources.budget().must_stop() { Err(Halt::Stopped) } else { Ok(block) }
        };
        let mut layers = Vec::new();
        for (position, layer) in (self.middle..).zip(&halves.layers) {
            layers.push((
                position,
                layer.iter().map(|table| complete(position, table)).collect::<Result<_, _>>()?,
            ));
        }
        self.central.iter().zip(sums).for_each(|(central, sum)| odds[central.0 as usize] = to_big(&sum));
        Ok(layers)
    }

    fn lookup_cost(&self) -> u64 {
        LOOKUP_COST + 2 * self.shared.len() as u64
    }
}

struct Pairing<'a, const N: usize> {
    join: &'a Join,
    sweep: &'a Forward<N, Counting>,
    /// From the middle on, and then by shard.
    layers: Vec<Vec<Table<N>>>,
    /// The first halves that are whole solutions.
    finished: Vec<u64>,
}

impl<'a, const N: usize> Pairing<'a, N> {
    /// Takes the sweep's tables.
    fn new(join: &'a Join, sweep: &'a Forward<N, Counting>) -> Self {
        let mut layers: Vec<Vec<Table<N>>> = Vec::new();
        let mut shards: Vec<_> = sweep.shards.iter().map(lock).collect();
        while shards.iter().any(|shard| !shard.tables.is_empty()) {
            layers
                .push(shards.iter_mut().map(|shard| shard.tables.pop_front().unwrap_or_default()).collect());
        }
        Self { join, sweep, layers, finished: sweep.count.to_u64_digits() }
    }

    fn add_stretches(
        &self,
        position: u32,
        next: &AtomicUsize,
        ticks: &AtomicU64,
        resources: &dyn Resources,
    ) -> BigUint {
        let layer = &self.layers[(position - self.join.middle) as usize];
        let slots = self.sweep.tuning.stretch_slots;
        let mut sum = vec![0; self.sweep.limbs + self.sweep.limbs.max(self.finished.len()) + 2];
        let mut wanted = Vec::new();
        loop {
            let taken = next.fetch_add(1, Relaxed);
            if taken >= stretches(layer, slots) || resources.budget().must_stop() {
                return to_big(&sum);
            }
            let mut lookups = 0;
            for (key, count) in stretch(layer, slots, taken) {
                self.for_each_partner((position, key), &mut wanted, &mut |_, partner| {
                    lookups += 1;
                    add_product(&mut sum, count, partner);
                });
            }
            let spent = lookups * self.join.lookup_cost();
            resources.budget().spend(spent);
            ticks.fetch_add(spent, Relaxed);
        }
    }

    /// The times that a state has covered an item.
    fn covered(&self, &Shared { field, total, .. }: &Shared, position: u32, key: Key<N>) -> u64 {
        match (field.position, field.bit) {
            _ if field.from >= self.join.middle => 0,
            (Some(own), _) if own == position => 0,
            _ if field.until <= position => total,
            (_, Some(bit)) => key.field(bit, field.width),
            (own, None) => own.map_or(0, |own| key.field(own - position, 1)),
        }
    }

    /// Calls `visit` with each set of central options that fits a state, and the count of the second halves that cover
    /// the rest. `wanted` is room for that.
    fn for_each_partner(
        &self,
        (position, key): (u32, Key<N>),
        wanted: &mut Vec<u64>,
        visit: &mut impl FnMut(&[usize], &[u64]),
    ) {
        wanted.clear();
        wanted
            .extend(self.join.shared.iter().map(|shared| shared.total - self.covered(shared, position, key)));
        self.add_central(wanted, &mut SmallVec::new(), visit);
    }

    fn add_central(
        &self,
        wanted: &mut [u64],
        chosen: &mut SmallVec<[usize; 8]>,
        visit: &mut impl FnMut(&[usize], &[u64]),
    ) {
        visit(chosen, self.partner(wanted).unwrap_or_default());
        let first = chosen.last().map_or(0, |last| last + 1);
        for (number, (_, covers)) in self.join.central.iter().enumerate().skip(first) {
            if covers.iter().all(|&(place, times)| wanted[place] >= times) {
                covers.iter().for_each(|&(place, times)| wanted[place] -= times);
                chosen.push(number);
                self.add_central(wanted, chosen, visit);
                chosen.pop();
                covers.iter().for_each(|&(place, times)| wanted[place] += times);
            }
        }
    }

    /// The count of the state that has covered the images of what is wanted.
    fn partner(&self, wanted: &[u64]) -> Option<&[u64]> {
        let middle = self.join.middle;
        let mut key = Key::ZERO;
        for &Shared { field, image, .. } in &self.join.shared {
            let times = wanted[image];
            let bit = match (field.position, field.bit) {
                _ if field.from >= middle && times == 0 => continue,
                _ if field.from >= middle => return None,
                (Some(own), _) if own == middle => 0,
                (_, Some(bit)) => bit,
                (own, None) => own? - middle,
            };
            // A count that its field has no room for is never reached.
            if times >> field.width != 0 {
                return None;
            }
            key = key.or(Key::with(bit, times));
        }
        let transitions = &self.sweep.transitions;
        let (position, key) = transitions.advance(middle, key, u32::MAX)?;
        if position == transitions.end() {
            return Some(&self.finished);
        }
        let layer = self.layers.get((position - middle) as usize)?;
        Some(layer[shard_of(key, layer.len())].get(key))
    }
}

//! The forward pass: each layer's states are expanded into those of later layers.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;

use super::blocks::StateBlock;
use super::layer::{shard_of, stretch, stretches};
use super::semiring::Semiring;
use super::successors::{Arrival, Successors};
use super::table::{Table, add, to_big};
use crate::engine::frontier::key::Key;
use crate::engine::frontier::transitions::Transitions;
use crate::engine::roles::Resources;
use crate::sync::lock;
use crate::tuning::{self, Tuning};

/// The ticks that a layer takes besides those for its states.
const LAYER_COST: u64 = 300;

pub(super) struct Forward<const N: usize, T> {
    pub transitions: Transitions<N>,
    semiring: T,
    pub tuning: tuning::Frontier,
    pub position: u32,
    pub shards: Vec<Mutex<Shard<N>>>,
    /// The current layer if it is part done, and the stretches of it that are.
    pub begun: Option<(Vec<Table<N>>, usize)>,
    pub limbs: usize,
    /// The layers that are done, if they are kept.
    pub kept: Option<Vec<Vec<Table<N>>>>,
    /// The bytes in all tables.
    bytes: AtomicUsize,
    /// The most that those may take. A step that needs more sets `is_full`, and ends soon with no state lost. Then only
    /// [`Self::evacuate`] can go on.
    pub most_bytes: usize,
    pub is_full: AtomicBool,
    pub salt: u64,
    pub count: BigUint,
}

#[derive(Default)]
pub(super) struct Shard<const N: usize> {
    /// Its part of each layer to come, from the current position on.
    pub tables: VecDeque<Table<N>>,
    /// States whose counts have overflowed, each with a carry into the next limb.
    pub carries: Vec<(usize, Key<N>)>,
    /// The memory of its last layer. Reusing it saves the mapping of fresh pages, which stalls all threads.
    spare: Vec<u64>,
    /// Tables that had no room to grow, each with how many layers ahead it lies.
    sealed: Vec<(usize, Table<N>)>,
}

impl<const N: usize, T: Semiring> Forward<N, T> {
    pub fn new(
        transitions: Transitions<N>,
        semiring: T,
        keep: bool,
        tuning: &Tuning,
        resources: &dyn Resources,
    ) -> Self {
        // Kept layers cost memory for each shard, however few their states.
        let most = if keep { 8 } else { 1024 };
        let shards = if resources.workers() == 1 {
            1
        } else {
            (4 * resources.workers()).next_power_of_two().min(most)
        };
        Self {
            transitions,
            semiring,
            tuning: tuning.frontier,
            position: 0,
            shards: (0..shards).map(|_| Mutex::default()).collect(),
            begun: None,
            limbs: 1,
            kept: keep.then(Vec::new),
            bytes: 0.into(),
            most_bytes: resources.bytes(),
            is_full: false.into(),
            salt: 0,
            count: BigUint::ZERO,
        }
    }

    /// Adds the state from which all others come.
    pub fn add_start(&mut self) {
        if self.transitions.end() == 0 {
            self.count += 1u8;
        } else {
            self.add(&StateBlock {
                position: 0,
                limbs: 1,
                words: [0; N].into_iter().chain([T::START]).collect(),
            });
        }
    }

    /// Adds states, whatever memory that takes. No layer may be begun, and theirs must not be done.
    pub fn add(&mut self, block: &StateBlock) {
        self.add_first_of(block, block.len::<N>());
    }

    /// As [`Self::add`], for a block that is the first of so many states of one layer.
    pub fn add_first_of(&mut self, block: &StateBlock, states: usize) {
        if block.position == self.transitions.end() {
            return block.states::<N>().for_each(|(_, count)| self.count += to_big(count));
        }
        while self.limbs < block.limbs {
            self.widen();
        }
        let ahead = (block.position - self.position) as usize;
        let expected = states / self.shards.len();
        let mut shards: Vec<_> = self.shards.iter().map(lock).collect();
        let mut count = vec![0; self.limbs];
        for (key, own) in block.states() {
            let Shard { tables, carries, spare, .. } = &mut *shards[shard_of(key, self.shards.len())];
            tables.resize_with(tables.len().max(ahead + 1), Table::default);
            let table = &mut tables[ahead];
            if table.is_crowded() {
                let slots = (7 * (table.len() + expected) / 4).max(3 * table.slots() / 2) + 8;
                self.resize(table, slots, self.limbs, spare);
            }
            count[..own.len()].copy_from_slice(own);
            if add(table.entry(key), &count) {
                carries.push((ahead, key));
            }
        }
    }

    /// Takes out all states that are still to be expanded, and frees the tables.
    pub fn evacuate(&mut self) -> Vec<StateBlock> {
        let mut blocks = Vec::new();
        let mut next = self.position;
        let stretch_slots = self.tuning.stretch_slots;
        if let Some((layer, done)) = self.begun.take() {
            let shards = layer.len();
            for (shard, table) in layer.into_iter().enumerate() {
                let limbs = table.limbs();
                let words = table.into_states(|slot| slot / stretch_slots * shards + shard >= done);
                blocks.push(StateBlock { position: next, limbs, words });
            }
            next += 1;
        }
        for shard in &self.shards {
            let Shard { tables, carries, sealed, .. } = std::mem::take(&mut *lock(shard));
            for (ahead, table) in tables.into_iter().enumerate().chain(sealed) {
                let limbs = table.limbs();
                blocks.push(StateBlock {
                    position: next + ahead as u32,
                    limbs,
                    words: table.into_states(|_| true),
                });
            }
            for (ahead, key) in carries {
                let words = key.0.into_iter().chain(std::iter::repeat_n(0, self.limbs)).chain([1]).collect();
                blocks.push(StateBlock { position: next + ahead as u32, limbs: self.limbs + 1, words });
            }
        }
        blocks.retain(|block| !block.words.is_empty());
        (self.bytes, self.is_full, self.limbs) = (0.into(), false.into(), 1);
        self.salt += 1;
        blocks
    }

    /// Expands stretches of the layer until none is left or it must pause. Returns the solutions reached and the ticks.
    fn expand(&self, layer: &[Table<N>], next: &AtomicUsize, resources: &dyn Resources) -> (BigUint, u64) {
        let (transitions, shards) = (&self.transitions, self.shards.len());
        let mut batches: Vec<Vec<Arrival<N, T>>> = vec![Vec::new(); shards];
        let mut successors = Successors::<N, T>::new(self.position);
        let (mut moves, mut ticks) = (0, 0);
        let usual = layer.iter().map(Table::len).max().unwrap_or(0);
        let stretches = stretches(layer, self.tuning.stretch_slots);
        // Workers start at different shards, so that they seldom wait for each other.
        let send = |batches: &mut [Vec<Arrival<N, T>>], first: usize, least: usize| {
            for shard in (first..first + shards).map(|shard| shard % shards) {
                if batches[shard].len() >= least {
                    self.deliver(&mut lock(&self.shards[shard]), &batches[shard], usual);
                    batches[shard].clear();
                }
            }
        };
        // Each move is tested for a move after it, at a position that is much like this one. The costs below include a short test.
        let fitting_cost = transitions.fitting_cost(self.position).saturating_sub(8);
        let mut sent = 0;
        loop {
            let taken = next.fetch_add(1, Relaxed);
            let (moves_before, mut states) = (moves, 0);
            let mut rest = stretch(layer, self.tuning.stretch_slots, taken);
            while let (expanded @ 1.., made) = successors.make(transitions, &self.semiring, &mut rest) {
                (states, moves) = (states + expanded, moves + made);
                successors.deal(transitions, &mut batches);
                if moves - sent > self.tuning.pending_moves * shards.min(16) as u64 {
                    send(&mut batches, taken, self.tuning.batch_states);
                    sent = moves;
                }
            }
            let move_cost = if self.table_bytes() > self.tuning.prefetch_bytes { 40 } else { 22 };
            let made = moves - moves_before;
            let spent = (25 * states + move_cost * made) * (N + self.limbs + 2) as u64 / 4
                + fitting_cost * (states + made);
            resources.budget().spend(spent);
            ticks += spent;
            if taken + 1 >= stretches || resources.must_pause() || self.is_full.load(Relaxed) {
                send(&mut batches, taken, 1);
                return (successors.solutions, ticks);
            }
        }
    }

    /// `usual` is the number of states that a shard's table is likely to reach.
    fn deliver(&self, shard: &mut Shard<N>, arrivals: &[Arrival<N, T>], usual: usize) {
        let layers = arrivals.iter().map(|arrival| arrival.0 + 1).max().unwrap_or(0).max(shard.tables.len());
        shard.tables.resize_with(layers, Table::default);
        let tables = shard.tables.make_contiguous();
        for arrivals in arrivals.chunks(64) {
            if self.bytes.load(Relaxed) > self.tuning.prefetch_bytes {
                let mut any = 0;
                for &(ahead, key, _) in arrivals {
                    any |= tables[ahead].peek(key);
                }
                std::hint::black_box(any);
            }
            for &(ahead, key, value) in arrivals {
                let table = &mut tables[ahead];
                if table.is_crowded() {
                    shard
                        .sealed
                        .extend(self.grow(table, usual, &mut shard.spare).map(|table| (ahead, table)));
                }
                // With its width known, the usual count takes no loop and no multiplication.
                let has_carry = match table.limbs() {
                    1 => T::merge(table.entry_of_width(key, 1), value),
                    limbs => T::merge(table.entry_of_width(key, limbs), value),
                };
                if has_carry {
                    shard.carries.push((ahead, key));
                }
            }
        }
    }

    /// Makes room in a table. If memory is short, a large one is returned instead, and a new one takes its place.
    #[cold]
    fn grow(&self, table: &mut Table<N>, usual: usize, spare: &mut Vec<u64>) -> Option<Table<N>> {
        let slots = (2 * table.slots() + 8).max((5 * usual / 2).min(8 * table.slots()));
        let bytes = Table::<N>::bytes_for(slots, self.limbs);
        if Self::suits(spare, bytes) || self.has_room_for(bytes) {
            self.resize(table, slots, self.limbs, spare);
            return None;
        }
        self.is_full.store(true, Relaxed);
        let sealed = (table.len() > self.tuning.stretch_slots).then(|| std::mem::take(table));
        self.resize(table, 2 * table.slots() + 8, self.limbs, spare);
        sealed
    }

    fn suits(spare: &Vec<u64>, bytes: usize) -> bool {
        (bytes..2 * bytes).contains(&(8 * spare.capacity()))
    }

    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.bytes.load(Relaxed) + bytes + bytes / 8 <= self.most_bytes
    }

    fn resize(&self, table: &mut Table<N>, slots: usize, limbs: usize, spare: &mut Vec<u64>) {
        let bytes = Table::<N>::bytes_for(slots, limbs);
        let words = if Self::suits(spare, bytes) {
            std::mem::take(spare)
        } else {
            // A little room to grow lets a later layer reuse it.
            let words = (bytes + bytes / 8) / 8;
            self.bytes.fetch_add(8 * words, Relaxed);
            Vec::with_capacity(words)
        };
        let old = std::mem::replace(table, table.resized(slots, limbs, self.salt, words));
        self.bytes.fetch_sub(old.bytes(), Relaxed);
    }

    /// Gives every count of the layers to come another limb, and puts the carries there.
    pub fn widen(&mut self) {
        self.limbs += 1;
        for shard in &self.shards {
            let Shard { tables, carries, spare, .. } = &mut *lock(shard);
            tables.iter_mut().for_each(|table| self.resize(table, table.slots(), self.limbs, spare));
            for (ahead, key) in carries.drain(..) {
                tables[ahead].entry(key)[self.limbs - 1] += 1;
            }
        }
    }

    pub fn has_carries(&self) -> bool {
        self.shards.iter().any(|shard| !lock(shard).carries.is_empty())
    }

    /// Widens the counts if one has overflowed, and there is room. No layer may be begun.
    ///
    /// Where layers are kept, wide counts would take quadratic memory, so they stay at the most that a word holds.
    pub fn settle_carries(&mut self) {
        if !self.has_carries() || *self.is_full.get_mut() {
            return;
        }
        if self.kept.is_some() {
            for shard in &self.shards {
                let Shard { tables, carries, .. } = &mut *lock(shard);
                carries.drain(..).for_each(|(ahead, key)| tables[ahead].entry(key)[0] = u64::MAX);
            }
        } else {
            let largest = |shard: &Mutex<Shard<N>>| lock(shard).tables.iter().map(Table::bytes).max();
            let largest = self.shards.iter().filter_map(largest).max().unwrap_or(0);
            if self.has_room_for(largest + self.table_bytes() / (N + self.limbs)) {
                self.widen();
            } else {
                *self.is_full.get_mut() = true;
            }
        }
    }

    pub fn next_layer_states(&self) -> usize {
        match &self.begun {
            Some((layer, _)) => layer.iter().map(Table::len).sum(),
            None => self.shards.iter().map(|shard| lock(shard).tables.front().map_or(0, Table::len)).sum(),
        }
    }

    /// A block for each shard of a layer that is not begun. Its carries must be settled.
    pub fn next_layer(&self) -> Vec<StateBlock> {
        let block = |shard: &Mutex<Shard<N>>| {
            let mut block = StateBlock { position: self.position, limbs: self.limbs, words: Vec::new() };
            if let Some(table) = lock(shard).tables.front().filter(|table| table.len() > 0) {
                block.words.reserve_exact(table.len() * (N + self.limbs));
                table.entries(0..table.slots()).for_each(|(key, count)| block.push(key, count));
            }
            block
        };
        self.shards.iter().map(block).collect()
    }

    /// No table is of a later position than this.
    pub fn reach(&self) -> u32 {
        self.position + self.shards.iter().map(|shard| lock(shard).tables.len() as u32).max().unwrap_or(0)
    }

    pub fn table_bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Expands the next layer, or some of it if it must pause, and returns the ticks that took.
    pub fn expand_layer(&mut self, resources: &dyn Resources) -> u64 {
        let states = self.next_layer_states();
        let fresh =
            || self.shards.iter().map(|shard| lock(shard).tables.pop_front().unwrap_or_default()).collect();
        let (layer, from): (Vec<Table<N>>, usize) = self.begun.take().unwrap_or_else(|| (fresh(), 0));
        let next = AtomicUsize::new(from);
        let count = Mutex::new(BigUint::ZERO);
        let ticks = AtomicU64::new(LAYER_COST);
        resources.budget().spend(LAYER_COST);
        let work = || {
            let done = self.expand(&layer, &next, resources);
            *lock(&count) += done.0;
            ticks.fetch_add(done.1, Relaxed);
        };
        if states >= self.tuning.least_shared_states {
            resources.spread(&work)
        } else {
            work()
        }
        self.count += &*lock(&count);
        let ticks = ticks.into_inner();
        let to = next.into_inner();
        if to < stretches(&layer, self.tuning.stretch_slots) {
            self.begun = Some((layer, to));
            return ticks;
        }
        self.position += 1;
        match &mut self.kept {
            Some(kept) => {
                *self.bytes.get_mut() += size_of_val(&layer[..]);
                kept.push(layer);
            }
            None => {
                for (table, shard) in layer.into_iter().zip(&self.shards) {
                    *self.bytes.get_mut() -=
                        8 * std::mem::replace(&mut lock(shard).spare, table.into_words()).capacity();
                }
            }
        }
        self.settle_carries();
        ticks
    }
}

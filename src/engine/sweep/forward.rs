//! The forward pass. Each position has a *layer*: the states whose first open item it is, each
//! with its [`Tally`]. Layers are cut into shards by hash, for the workers.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use num_bigint::BigUint;

use super::cheapest::Routes;
use super::layers::Layers;
use super::table::Table;
use super::tally::Tally;
use super::{Halt, Index, Means, Sweep};
use crate::engine::frontier::{Key, Plan};
use crate::engine::lock;

/// Slots that a worker takes at a time.
const STRETCH: usize = if cfg!(test) { 16 } else { 4096 };
/// States that go to a shard together.
const BATCH: usize = 256;
/// Moves that a worker makes, for each shard, before it sends their states on.
const PENDING: u64 = 2048;
/// A smaller layer is not worth sharing out.
const SHARED: usize = if cfg!(test) { 4 } else { 3000 };

pub(super) struct Forward<const N: usize, T> {
    pub plan: Plan<N>,
    tally: T,
    pub position: u32,
    pub shards: Vec<Mutex<Shard<N>>>,
    /// The current layer if it is part done, and the stretches of it that are.
    pub begun: Option<(Vec<Table<N>>, usize)>,
    pub limbs: usize,
    /// The layers that are done, if they are kept.
    kept: Option<Vec<Vec<Table<N>>>>,
    /// The bytes in all tables.
    bytes: AtomicUsize,
    pub count: BigUint,
}

#[derive(Default)]
pub(super) struct Shard<const N: usize> {
    /// Its part of each layer to come, from the current position on.
    pub tables: VecDeque<Table<N>>,
    /// States whose counts have overflowed, each owed one in the next limb.
    pub carries: Vec<(usize, Key<N>)>,
    /// The memory of its last layer. Reusing it saves the mapping of fresh pages, which stalls all threads.
    spare: Vec<u64>,
}

/// A state on its way to a shard: how many layers ahead it lies, and what it brings.
type Arrival<'a, const N: usize, T> = (usize, Key<N>, <T as Tally>::Load<'a>);

pub(super) fn shard_of<const N: usize>(key: Key<N>, shards: usize) -> usize {
    if shards == 1 { 0 } else { (key.hash() >> 20) as usize & (shards - 1) }
}

/// The slots of the stretch that has this turn, in the table that it is from.
pub(super) fn stretch<const N: usize>(
    layer: &[Table<N>],
    turn: usize,
) -> impl Iterator<Item = (Key<N>, &[u64])> {
    let (table, start) = (&layer[turn % layer.len()], turn / layer.len() * STRETCH);
    table.entries(start.min(table.slots())..(start + STRETCH).min(table.slots()))
}

pub(super) fn turns<const N: usize>(layer: &[Table<N>]) -> usize {
    layer.iter().map(|table| table.slots().div_ceil(STRETCH)).max().unwrap_or(0) * layer.len()
}

impl<const N: usize, T: Tally> Forward<N, T> {
    pub fn new(plan: Plan<N>, tally: T, keep: bool, means: &dyn Means) -> Self {
        // Kept layers cost memory for each shard, however few their states.
        let most = if keep { 8 } else { 1024 };
        let shards =
            if means.workers() == 1 { 1 } else { (4 * means.workers()).next_power_of_two().min(most) };
        let shards: Vec<Mutex<Shard<N>>> = (0..shards).map(|_| Mutex::default()).collect();
        let mut first = Table::default().resized(2, 1, Vec::new());
        first.entry(Key::ZERO)[0] = T::START;
        let (bytes, count) = (first.bytes().into(), u8::from(plan.end() == 0).into());
        lock(&shards[shard_of(Key::<N>::ZERO, shards.len())]).tables.push_back(first);
        Self {
            plan,
            tally,
            position: 0,
            shards,
            begun: None,
            limbs: 1,
            kept: keep.then(Vec::new),
            bytes,
            count,
        }
    }

    /// Expands stretches of the layer until none is left or it must pause. Returns the solutions reached and the moves made.
    fn expand(
        &self,
        layer: &[Table<N>],
        next: &AtomicUsize,
        means: &dyn Means,
    ) -> Result<(BigUint, u64), Halt> {
        let (plan, shards) = (&self.plan, self.shards.len());
        let mut batches: Vec<Vec<Arrival<N, T>>> = vec![Vec::new(); shards];
        let (mut count, mut moves) = (BigUint::ZERO, 0);
        let usual = layer.iter().map(Table::len).max().unwrap_or(0);
        let turns = turns(layer);
        // Workers start at different shards, so that they seldom wait for each other.
        let send = |batches: &mut [Vec<Arrival<N, T>>], first: usize, least: usize| {
            for shard in (first..first + shards).map(|shard| shard % shards) {
                if batches[shard].len() >= least {
                    self.deliver(&mut lock(&self.shards[shard]), &batches[shard], usual, means)?;
                    batches[shard].clear();
                }
            }
            Ok(())
        };
        let mut sent = 0;
        loop {
            let turn = next.fetch_add(1, Relaxed);
            for (key, held) in stretch(layer, turn) {
                plan.for_each_move(self.position, key, |(page, index), position, key| {
                    moves += 1;
                    let Some(load) = self.tally.load(held, || plan.option(page, index)) else { return };
                    if position == plan.end() {
                        T::arrive(&mut count, load);
                    } else if plan.has_move(position, key) {
                        batches[shard_of(key, shards)].push((
                            (position - self.position - 1) as usize,
                            key,
                            load,
                        ));
                    }
                });
                if moves - sent > PENDING * shards.min(16) as u64 {
                    send(&mut batches, turn, BATCH)?;
                    sent = moves;
                }
            }
            if turn + 1 >= turns || means.must_pause() {
                return send(&mut batches, turn, 1).map(|()| (count, moves));
            }
        }
    }

    /// `usual` is the number of states that a shard's table is likely to reach.
    fn deliver(
        &self,
        shard: &mut Shard<N>,
        arrivals: &[Arrival<N, T>],
        usual: usize,
        means: &dyn Means,
    ) -> Result<(), Halt> {
        let layers = arrivals.iter().map(|arrival| arrival.0 + 1).max().unwrap_or(0).max(shard.tables.len());
        shard.tables.resize_with(layers, Table::default);
        let tables = shard.tables.make_contiguous();
        for arrivals in arrivals.chunks(64) {
            if self.bytes.load(Relaxed) > 1 << 19 {
                std::hint::black_box(
                    arrivals.iter().fold(0, |any, &(ahead, key, _)| any | tables[ahead].peek(key)),
                );
            }
            for &(ahead, key, load) in arrivals {
                let table = &mut tables[ahead];
                if table.is_crowded() {
                    let slots = (2 * table.slots() + 8).max((5 * usual / 2).min(8 * table.slots()));
                    self.resize(table, slots, self.limbs, &mut shard.spare, means)?;
                }
                if T::merge(table.entry(key), load) {
                    shard.carries.push((ahead, key));
                }
            }
        }
        Ok(())
    }

    #[cold]
    pub fn resize(
        &self,
        table: &mut Table<N>,
        slots: usize,
        limbs: usize,
        spare: &mut Vec<u64>,
        means: &dyn Means,
    ) -> Result<(), Halt> {
        let bytes = Table::<N>::bytes_for(slots, limbs);
        let words = if (bytes..2 * bytes).contains(&(8 * spare.capacity())) {
            std::mem::take(spare)
        } else {
            // A little room to grow lets a later layer reuse it.
            let words = (bytes + bytes / 8) / 8;
            if self.bytes.fetch_add(8 * words, Relaxed) + 8 * words > means.bytes() {
                return Err(Halt::OutOfMemory);
            }
            Vec::with_capacity(words)
        };
        self.bytes.fetch_sub(std::mem::replace(table, table.resized(slots, limbs, words)).bytes(), Relaxed);
        Ok(())
    }

    /// Gives every count another limb, and puts the carries there.
    fn widen(&mut self, means: &dyn Means) -> Result<(), Halt> {
        self.limbs += 1;
        for shard in &self.shards {
            let Shard { tables, carries, spare } = &mut *lock(shard);
            tables
                .iter_mut()
                .try_for_each(|table| self.resize(table, table.slots(), self.limbs, spare, means))?;
            for (ahead, key) in carries.drain(..) {
                tables[ahead].entry(key)[self.limbs - 1] += 1;
            }
        }
        Ok(())
    }
}

impl<const N: usize, T: Tally> Sweep for Forward<N, T> {
    fn progress(&self) -> (usize, usize) {
        (self.position as usize, self.plan.end() as usize)
    }

    fn states(&self) -> usize {
        match &self.begun {
            Some((layer, _)) => layer.iter().map(Table::len).sum(),
            None => self.shards.iter().map(|shard| lock(shard).tables.front().map_or(0, Table::len)).sum(),
        }
    }

    fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    fn step(&mut self, means: &dyn Means) -> Result<u64, Halt> {
        let states = self.states();
        let fresh =
            || self.shards.iter().map(|shard| lock(shard).tables.pop_front().unwrap_or_default()).collect();
        let (layer, from): (Vec<Table<N>>, usize) = self.begun.take().unwrap_or_else(|| (fresh(), 0));
        let (next, count, moves, halt) =
            (AtomicUsize::new(from), Mutex::new(BigUint::ZERO), AtomicU64::new(0), OnceLock::new());
        let work = || match self.expand(&layer, &next, means) {
            Ok(done) => {
                *lock(&count) += done.0;
                moves.fetch_add(done.1, Relaxed);
            }
            Err(cause) => {
                halt.get_or_init(|| cause);
            }
        };
        if states >= SHARED {
            means.spread(&work)
        } else {
            work()
        }
        halt.into_inner().map_or(Ok(()), Err)?;
        self.count += &*lock(&count);
        let (all, to) = (turns(&layer), next.into_inner());
        let expanded = (states * (to.min(all) - from) / all.max(1)) as u64;
        let ticks = 300 + (25 * expanded + 22 * moves.into_inner()) * (N + self.limbs + 2) as u64 / 4;
        if to < all {
            self.begun = Some((layer, to));
            return Ok(ticks);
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
        if self.shards.iter().any(|shard| !lock(shard).carries.is_empty()) {
            self.widen(means)?;
        }
        Ok(ticks)
    }

    fn save(&self, write: &mut dyn FnMut(u64)) {
        super::snapshot::save(self, write);
    }

    fn restore(&mut self, read: &mut dyn FnMut() -> Option<u64>, means: &dyn Means) -> Result<(), Halt> {
        super::snapshot::restore(self, read, means)
    }

    fn count(&self) -> BigUint {
        self.count.clone()
    }

    fn into_cheapest(
        self: Box<Self>,
        costs: &[i64],
        take: &mut dyn FnMut(Vec<u32>) -> bool,
        means: &dyn Means,
    ) -> Result<(), Halt> {
        Routes { plan: self.plan, tables: self.kept.unwrap_or_default(), costs }.visit(take, means)
    }

    fn into_index(mut self: Box<Self>, means: &dyn Means) -> Result<Box<dyn Index>, Halt> {
        let mut tables = self.kept.take().unwrap_or_default();
        // No state has more completions than there are solutions.
        let limbs = self.limbs.max(self.count.bits().div_ceil(64) as usize);
        for table in tables.iter_mut().flatten().filter(|table| table.limbs() < limbs) {
            self.resize(table, table.slots(), limbs, &mut Vec::new(), means)?;
        }
        Ok(Box::new(Layers::new(self.plan, tables, limbs, means)?))
    }
}

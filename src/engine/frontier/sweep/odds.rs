//! The number of solutions that have each option, from a count that has kept its layers.
//!
//! A move is in as many solutions as its state has ways to be reached, times the *completions* of the state that it leads
//! to. A backward pass works those out. It stores only the *live* states, which have some, and most have none.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;
use num_bigint::BigUint;

use super::blocks::{ListBlock, Part, StateBlock};
use super::counter::Counter;
use super::kept::{KeptLayer, Middle};
use super::layer::shard_of;
use super::lists::hubs::{Hubs, INDEX_BITS, INDEX_MASK};
use super::table::{Table, add_product, add_within, to_big};
use crate::engine::frontier::key::Key;
use crate::engine::frontier::transitions::{SKIP, Transitions};
use crate::engine::roles::{Halt, Resources, Sweep};
use crate::sync::lock;

/// The ticks that a state with a whole key takes, and a list.
const STATE_COST: u64 = 60;
const LIST_COST: u64 = 200;
const BATCH_STATES: usize = 48;

/// The live states of a layer, with their completions.
#[derive(Default)]
struct Live<const N: usize> {
    /// By shard.
    tables: Vec<Table<N>>,
    /// For each outline, a block and the words there that are its states. Each is an index and then the completions.
    outlines: HashMap<Key<N>, (usize, Range<usize>)>,
    blocks: Vec<Vec<u64>>,
}

impl<const N: usize> Live<N> {
    fn bytes(&self) -> usize {
        self.tables
            .iter()
            .map(Table::bytes)
            .chain(self.blocks.iter().map(|words| size_of_val(&words[..])))
            .sum()
    }

    /// Drops the states that have some bits. The further back the pass gets, the fewer of a layer's states it can reach.
    fn keep_without(&mut self, barred: Key<N>, counter: &Counter<N>, resources: &dyn Resources) {
        let states: usize = self.tables.iter().map(Table::len).sum();
        let tables = Mutex::new(self.tables.iter_mut());
        let work = || {
            for table in std::iter::from_fn(|| lock(&tables).next()) {
                let mut kept = StateBlock { position: 0, limbs: table.limbs(), words: Vec::new() };
                table
                    .entries(0..table.slots())
                    .filter(|own| !own.0.meets(barred))
                    .for_each(|own| kept.push(own.0, own.1));
                *table = Table::of(&kept, counter.tables.salt);
            }
        };
        if states >= counter.tables.tuning.least_shared_states {
            resources.spread(&work)
        }
    }
}

pub(super) fn odds<const N: usize>(
    mut counter: Counter<N>,
    resources: &dyn Resources,
) -> Result<Vec<BigUint>, Halt> {
    let mut odds = vec![BigUint::ZERO; counter.tables.transitions.option_count()];
    // Nothing that the pass adds up is more than the count.
    let limbs = counter.count().iter_u64_digits().len();
    if limbs == 0 {
        return Ok(odds);
    }
    let kept = counter.kept.as_mut().ok_or(Halt::OutOfMemory)?;
    let first_whole = kept.first_whole.min(counter.hubs.as_ref().map_or(0, |hubs| hubs.tail));
    let mut live = BTreeMap::<u32, Live<N>>::new();
    if let Some(Middle { join, states, finished }) = kept.middle.take() {
        counter.start_from(join.middle, states);
        counter.tables.count = finished;
        for (position, blocks) in join.completions(&mut counter.tables, limbs, &mut odds, resources)? {
            let tables = blocks.iter().map(|block| Table::of(block, counter.tables.salt)).collect();
            live.insert(position, Live { tables, ..Live::default() });
        }
    }
    loop {
        counter.start_from(0, Part::default());
        let kept = counter.kept.as_mut().ok_or(Halt::OutOfMemory)?;
        let (first, layers) = (kept.first, kept.take_layers(0));
        for (own, KeptLayer { part, reach }) in layers.into_iter().enumerate().rev() {
            live.split_off(&(reach + 1));
            let position = first + own as u32;
            for distance in (1..6).map(|power| 1 << power) {
                let barred = counter.tables.transitions.out_of_reach(distance);
                live.get_mut(&(position + distance))
                    .into_iter()
                    .for_each(|layer| layer.keep_without(barred, &counter, resources));
            }
            let later = Vec::from_iter((position..=reach).map(|position| live.get(&position)));
            let pass = Pass { counter: &counter, position, first_whole, limbs, later, resources };
            let layer = pass.run(part, &mut odds)?;
            live.insert(position, layer);
        }
        let kept = counter.kept.as_mut().ok_or(Halt::OutOfMemory)?;
        kept.restarts.pop();
        let Some((position, part)) = kept.restarts.last().cloned() else { return Ok(odds) };
        (kept.first, kept.live_bytes) = (position, live.values().map(Live::bytes).sum());
        counter.start_from(position, part);
        while counter.tables.position < first {
            counter.step(resources)?;
            if resources.budget().must_stop() {
                return Err(Halt::Stopped);
            }
        }
    }
}

#[inline(always)]
fn is_live(completions: &[u64]) -> bool {
    completions.iter().any(|&limb| limb != 0)
}

/// The backward pass over one layer.
struct Pass<'a, const N: usize> {
    counter: &'a Counter<N>,
    position: u32,
    /// From this position on, even the states in lists go by their whole keys.
    first_whole: u32,
    limbs: usize,
    /// By how far ahead they lie.
    later: Vec<Option<&'a Live<N>>>,
    resources: &'a dyn Resources,
}

/// One worker's sums for the moves of a position.
struct Sums<'a, const N: usize> {
    transitions: &'a Transitions<N>,
    first_move: usize,
    limbs: usize,
    words: Vec<u64>,
}

impl<const N: usize> Sums<'_, N> {
    #[inline(always)]
    fn of(&mut self, (page, index): (u32, u32)) -> &mut [u64] {
        let own = self.transitions.number(page, index) - self.first_move;
        &mut self.words[own * self.limbs..][..self.limbs]
    }
}

impl<const N: usize> Pass<'_, N> {
    /// Adds the layer's moves to the odds.
    fn run(&self, Part { mut states, lists }: Part<N>, odds: &mut [BigUint]) -> Result<Live<N>, Halt> {
        let mut live = Live::default();
        let hubs = self.counter.hubs.as_ref();
        if let Some(hubs) = hubs.filter(|_| self.position < self.first_whole) {
            let size = lists.iter().map(|block| block.entries.len()).sum();
            for (heads, words) in
                self.spread(&lists, size, odds, |block, sums| self.lists(hubs, block, sums))?
            {
                for (outline, own) in heads {
                    // Only a layer of a million lists with one outline is not merged whole.
                    if live.outlines.insert(outline, (live.blocks.len(), own)).is_some() {
                        return Err(Halt::OutOfMemory);
                    }
                }
                live.blocks.push(words);
            }
            return Ok(live);
        }
        for (outline, entries) in lists.iter().flat_map(ListBlock::lists) {
            for (key, count) in entries.iter().filter_map(|&entry| Some((hubs?.key(outline, entry), entry))) {
                let shard = shard_of(key, states.len());
                states[shard].push(key, &[count >> INDEX_BITS]);
            }
        }
        let size = states.iter().map(StateBlock::len::<N>).sum();
        live.tables = self.spread(&states, size, odds, |block, sums| self.states(block, sums))?;
        Ok(live)
    }

    /// Has the workers take some blocks of so many states in all, and returns what came of each.
    fn spread<B: Sync, T: Send>(
        &self,
        blocks: &[B],
        states: usize,
        odds: &mut [BigUint],
        take: impl Fn(&B, &mut Sums<N>) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        let Self { counter: Counter { tables, .. }, limbs, resources, .. } = *self;
        let (first_move, options) = tables.transitions.options_at(self.position);
        let (next, odds) = (AtomicUsize::new(0), Mutex::new(odds));
        let made = Vec::from_iter(blocks.iter().map(|_| Mutex::new(None)));
        let work = || {
            let words = vec![0; options.len() * limbs];
            let mut sums = Sums { transitions: &tables.transitions, first_move, limbs, words };
            while let Some(own) = Some(next.fetch_add(1, Relaxed)).filter(|&own| own < blocks.len())
                && !resources.budget().must_stop()
            {
                *lock(&made[own]) = Some(take(&blocks[own], &mut sums));
            }
            let odds = &mut *lock(&odds);
            for (&option, sum) in options.iter().zip(sums.words.chunks(limbs)).filter(|own| *own.0 != SKIP) {
                odds[option as usize] += to_big(sum);
            }
        };
        if states >= tables.tuning.least_shared_states {
            resources.spread(&work)
        } else {
            work()
        }
        made.iter().map(|own| lock(own).take().ok_or(Halt::Stopped)).collect()
    }

    #[inline(always)]
    fn later(&self, position: u32) -> Option<&Live<N>> {
        *self.later.get((position - self.position) as usize)?
    }

    /// The table that has a state which goes by its whole key, if that is live and not at the end.
    #[inline(always)]
    fn table(&self, position: u32, key: Key<N>) -> Option<&Table<N>> {
        self.later(position).map(|live| &live.tables[shard_of(key, live.tables.len())])
    }

    #[inline(always)]
    fn completions(&self, position: u32, key: Key<N>) -> &[u64] {
        if position == self.counter.tables.transitions.end() {
            return &[1];
        }
        self.table(position, key).map_or(&[], |table| table.get(key))
    }

    /// The live states of a block. The moves of a few states are looked up together, so that their cache misses overlap.
    fn states(&self, block: &StateBlock, sums: &mut Sums<N>) -> Table<N> {
        let (tables, limbs) = (&self.counter.tables, self.limbs);
        let mut live = StateBlock { position: self.position, limbs, words: Vec::new() };
        let (mut rest, mut states, mut moves, mut own) = (block.states(), Vec::new(), Vec::new(), Vec::new());
        loop {
            states.clear();
            states.extend(rest.by_ref().take(BATCH_STATES));
            if states.is_empty() {
                break;
            }
            for (place, &(key, _)) in states.iter().enumerate() {
                tables.transitions.for_each_move(
                    self.position,
                    key,
                    #[inline(always)]
                    |made, next, key| moves.push((place, made, next, key)),
                );
            }
            let peek = |&(_, _, next, key): &(_, _, u32, Key<N>)| {
                self.table(next, key).map_or(0, |own| own.peek(key))
            };
            std::hint::black_box(moves.iter().map(peek).fold(0, |any, word| any | word));
            own.resize(states.len() * limbs, 0);
            for (place, made, next, key) in moves.drain(..) {
                let completions = self.completions(next, key);
                if is_live(completions) {
                    add_within(&mut own[place * limbs..][..limbs], completions);
                    add_product(sums.of(made), states[place].1, completions);
                }
            }
            let completed = states.iter().zip(own.chunks_exact(limbs)).filter(|state| is_live(state.1));
            completed.for_each(|(state, completions)| live.push(state.0, completions));
            own.clear();
        }
        self.resources.budget().spend(STATE_COST * (block.len::<N>() * (N + limbs)) as u64 / 2);
        Table::of(&live, tables.salt)
    }

    /// The live outlines of a block, each with its words among those that follow.
    fn lists(
        &self,
        hubs: &Hubs<N>,
        block: &ListBlock<N>,
        sums: &mut Sums<N>,
    ) -> (Vec<(Key<N>, Range<usize>)>, Vec<u64>) {
        let (transitions, limbs) = (&self.counter.tables.transitions, self.limbs);
        let (mut heads, mut words, mut own) = (Vec::new(), Vec::new(), Vec::new());
        // For each index, the place of its entry in the list that last had one.
        let mut places = vec![0u32; hubs.indices as usize];
        for (outline, entries) in block.lists() {
            own.clear();
            transitions.for_each_fit(self.position, outline, |page, index| {
                let made = transitions.make(page, index, outline);
                let Some((next, key)) =
                    made.and_then(|key| transitions.advance(self.position, key, hubs.tail))
                else {
                    return;
                };
                let listed = |live: &Live<N>| live.outlines.get(&key.without(hubs.mask)).cloned();
                let successors =
                    self.later(next).and_then(|live| listed(live).map(|at| &live.blocks[at.0][at.1]));
                if successors.is_none() && next < self.first_whole {
                    return;
                } else if own.is_empty() {
                    own.resize(entries.len() * limbs, 0);
                    (0..)
                        .zip(entries)
                        .for_each(|(place, entry)| places[(entry & INDEX_MASK) as usize] = place);
                }
                let effect = hubs.effects[transitions.number(page, index)];
                let fits = |entry: u64| hubs.shortages(entry) & effect.barred == 0;
                let sum = sums.of((page, index));
                let mut tally = |place: usize, completions: &[u64]| {
                    add_within(&mut own[place * limbs..][..limbs], completions);
                    add_product(sum, &[entries[place] >> INDEX_BITS], completions);
                };
                for successor in successors.unwrap_or_default().chunks_exact(1 + limbs) {
                    let before = successor[0].wrapping_sub(effect.added.into());
                    let Some(&place) = places.get(before as usize) else { continue };
                    if entries
                        .get(place as usize)
                        .is_some_and(|&entry| entry & INDEX_MASK == before && fits(entry))
                    {
                        tally(place as usize, &successor[1..]);
                    }
                }
                for (place, &entry) in entries.iter().enumerate().take_while(|_| successors.is_none()) {
                    if fits(entry)
                        && let Some((next, key)) =
                            transitions.follow(self.position, page, index, hubs.key(outline, entry))
                    {
                        tally(place, self.completions(next, key));
                    }
                }
            });
            let start = words.len();
            for (entry, completions) in entries.iter().zip(own.chunks_exact(limbs)) {
                if is_live(completions) {
                    words.push(entry & INDEX_MASK);
                    words.extend_from_slice(completions);
                }
            }
            heads.extend((words.len() > start).then_some((outline, start..words.len())));
        }
        self.resources.budget().spend(LIST_COST * block.heads.len() as u64 + 4 * block.entries.len() as u64);
        (heads, words)
    }
}

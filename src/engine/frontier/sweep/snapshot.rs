//! A count's states as a stream of words, the same for any number of workers.
//!
//! The position, the limbs in a count, the length and the limbs of the total; then groups, each of them its layer counted
//! from the position, its size, a word that is not used, and a key and a count for each state; then [`END`]. A key may
//! come twice, and then its counts add up. Version 1 ends there.
//!
//! Version 2 goes on with the hubs' mask, whether the halves will be joined, whether a parking is under way, the two
//! [`Shares`], and a part with the other states that are not parked. Then comes the number of levels, and for each its
//! `take`, its parts' share, their number, and the parts.
//!
//! A part is blocks of states, each a position, the limbs, the number of words and those words; then [`END`]; then lists,
//! each a position, an outline, a length and the entries; then [`END`].

use num_bigint::BigUint;

use super::blocks::{ListBlock, Part, StateBlock};
use super::counter::Counter;
use super::layer::{stretch, stretches};
use super::lists::Lists;
use super::lists::hubs::{Hubs, INDEX_BITS, INDEX_MASK};
use super::parking::{Level, Parking};
use super::table::{Table, to_big};
use crate::engine::frontier::key::Key;
use crate::engine::roles::{Halt, Resources, Shares, Sweep};
use crate::sync::lock;

const END: u64 = u64::MAX;
/// The states that are read between looks at the budget and the memory.
const BATCH: usize = 1 << 16;
/// Memory is ample if it holds the saved states so many times. They filled about a third of it when they were parked.
const AMPLE: usize = 8;

struct Writer<'a>(&'a mut dyn FnMut(u64));

impl Writer<'_> {
    fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        words.into_iter().for_each(&mut *self.0);
    }

    fn opening(&mut self, position: u32, limbs: usize, total: &BigUint) {
        self.words([position.into(), limbs as u64, total.iter_u64_digits().len() as u64]);
        self.words(total.iter_u64_digits());
    }

    fn flags<const N: usize>(
        &mut self,
        hubs: Option<&Hubs<N>>,
        joins: bool,
        is_parking: bool,
        shares: Shares,
    ) {
        self.words(hubs.map_or(Key::ZERO, |hubs| hubs.mask).0);
        self.words([joins.into(), is_parking.into(), shares.done.to_bits(), shares.active.to_bits()]);
    }

    fn loose_part<'a, const N: usize>(
        &mut self,
        states: &[StateBlock],
        lists: impl Iterator<Item = (u32, Key<N>, &'a [u64])>,
    ) {
        for block in states {
            self.words([block.position.into(), block.limbs as u64, block.words.len() as u64]);
            self.words(block.words.iter().copied());
        }
        self.words([END]);
        for (position, outline, entries) in lists {
            self.words([position.into()].into_iter().chain(outline.0).chain([entries.len() as u64]));
            self.words(entries.iter().copied());
        }
        self.words([END]);
    }

    fn part<const N: usize>(&mut self, part: &Part<N>) {
        let lists =
            part.lists.iter().flat_map(|block| block.lists().map(|list| (block.position, list.0, list.1)));
        self.loose_part(&part.states, lists);
    }
}

/// `elsewhere` has the states that the counter has given to a device.
pub(super) fn save<const N: usize>(
    counter: &Counter<N>,
    elsewhere: Option<&Level<N>>,
    write: &mut dyn FnMut(u64),
) {
    let out = &mut Writer(write);
    save_tables(counter, out);
    out.flags(counter.hubs.as_ref(), counter.join.is_some(), counter.parking.is_some(), counter.shares);
    out.loose_part(counter.parking.as_ref().map_or(&[], |parking| &parking.states), counter.lists.iter());
    let levels = Vec::from_iter(elsewhere.into_iter().chain(&counter.levels));
    out.words([levels.len() as u64]);
    for level in levels {
        out.words([level.take as u64, level.part_share.to_bits(), level.parts.len() as u64]);
        level.parts.iter().for_each(|part| out.part(part));
    }
}

fn save_tables<const N: usize>(Counter { tables: sweep, .. }: &Counter<N>, out: &mut Writer) {
    let limbs = sweep.limbs + usize::from(sweep.has_carries());
    out.opening(sweep.position, limbs, &sweep.count);
    let mut group = |layer: usize, size: usize, states: &mut dyn Iterator<Item = (Key<N>, &[u64])>| {
        out.words([layer as u64, size as u64, 0]);
        for (key, count) in states {
            out.words(key.0.iter().chain(count.iter().chain(&[0]).take(limbs)).copied());
        }
    };
    if let Some((layer, done)) = &sweep.begun {
        let slots = sweep.tuning.stretch_slots;
        let states = || (*done..stretches(layer, slots)).flat_map(|index| stretch(layer, slots, index));
        group(0, states().count(), &mut states());
    }
    let next = usize::from(sweep.begun.is_some());
    let shards: Vec<_> = sweep.shards.iter().map(lock).collect();
    for ahead in 0..shards.iter().map(|shard| shard.tables.len()).max().unwrap_or(0) {
        let tables = || shards.iter().filter_map(|shard| shard.tables.get(ahead));
        let states = &mut tables().flat_map(|table| table.entries(0..table.slots()));
        group(next + ahead, tables().map(Table::len).sum(), states);
    }
    let carry = Vec::from_iter((0..limbs).map(|limb| u64::from(limb == sweep.limbs)));
    for &(ahead, key) in shards.iter().flat_map(|shard| &shard.carries) {
        group(next + ahead, 1, &mut [(key, &carry[..])].into_iter());
    }
    out.words([END]);
}

/// Takes the parts of a count whose states are all parked, and deals them into so many snapshots.
pub(super) fn of_parts<const N: usize>(counter: &mut Counter<N>, snapshots: usize) -> Vec<Vec<u64>> {
    let mut dealt = Vec::from_iter((0..snapshots).map(|_| Part::default()));
    let parts = counter.levels.drain(..).flat_map(|level| level.parts);
    parts.enumerate().for_each(|(number, part)| dealt[number % snapshots].append(part));
    let snapshot = |part: Part<N>| {
        let mut words = Vec::new();
        let out = &mut Writer(&mut |word| words.push(word));
        let position = part.position().unwrap_or(counter.tables.transitions.end());
        out.opening(position, 1, &std::mem::take(&mut counter.tables.count));
        out.words([END]);
        out.flags(counter.hubs.as_ref(), false, false, Shares::WHOLE);
        out.part(&part);
        out.words([0]);
        words
    };
    dealt.into_iter().map(snapshot).collect()
}

struct Reader<'a> {
    read: &'a mut dyn FnMut() -> Option<u64>,
    resources: &'a dyn Resources,
    /// The number of positions.
    end: u64,
}

impl Reader<'_> {
    fn word(&mut self) -> Result<u64, Halt> {
        (self.read)().ok_or(Halt::Unreadable)
    }

    fn at_most(&mut self, most: u64) -> Result<usize, Halt> {
        self.word()
            .ok()
            .filter(|&word| word <= most)
            .and_then(|word| word.try_into().ok())
            .ok_or(Halt::Unreadable)
    }

    fn size(&mut self) -> Result<usize, Halt> {
        self.at_most(1 << 40)
    }

    fn limbs(&mut self) -> Result<usize, Halt> {
        Ok(self.at_most(self.end + 2)?.max(1))
    }

    fn share(&mut self) -> Result<f64, Halt> {
        self.word().map(f64::from_bits)
    }

    /// A position below `bound`, or `None` at an [`END`].
    fn position(&mut self, bound: u64) -> Result<Option<u32>, Halt> {
        match self.word()? {
            END => Ok(None),
            position if position < bound => Ok(Some(position as u32)),
            _ => Err(Halt::Unreadable),
        }
    }

    fn extend(&mut self, words: &mut Vec<u64>, count: usize) -> Result<(), Halt> {
        (0..count).try_for_each(|_| self.word().map(|word| words.push(word)))
    }

    fn key<const N: usize>(&mut self) -> Result<Key<N>, Halt> {
        let mut key = Key::ZERO;
        key.0.iter_mut().try_for_each(|word| self.word().map(|read| *word = read)).map(|()| key)
    }

    fn check_budget(&self) -> Result<(), Halt> {
        if self.resources.budget().must_stop() { Err(Halt::Stopped) } else { Ok(()) }
    }

    fn state_block(&mut self, position: u32, limbs: usize, count: usize) -> Result<StateBlock, Halt> {
        let mut words = Vec::new();
        self.extend(&mut words, count)?;
        words.shrink_to_fit();
        self.check_budget().map(|()| StateBlock { position, limbs, words })
    }

    fn part<const N: usize>(&mut self, hubs: Option<&Hubs<N>>) -> Result<Part<N>, Halt> {
        let mut part = Part::default();
        while let Some(position) = self.position(self.end)? {
            let (limbs, words) = (self.limbs()?, self.size()?);
            part.states.push(self.state_block(position, limbs, words)?);
        }
        let (tail, indices) = hubs.map_or((0, 0), |hubs| (hubs.tail, hubs.indices.into()));
        let is_sound = |entry: &u64| entry >> INDEX_BITS != 0 && entry & INDEX_MASK < indices;
        while let Some(position) = self.position(tail.into())? {
            let is_open = |block: &ListBlock<N>| block.position == position && block.entries.len() < BATCH;
            if !part.lists.last().is_some_and(is_open) {
                self.check_budget()?;
                part.lists.last_mut().into_iter().for_each(|block| block.entries.shrink_to_fit());
                part.lists.push(ListBlock { position, ..ListBlock::default() });
            }
            let block = part.lists.last_mut().expect("one was just made");
            let (outline, len) = (self.key()?, self.at_most(indices)?);
            block.heads.push((outline, len as u32));
            self.extend(&mut block.entries, len)?;
        }
        let is_sound = part.lists.iter().flat_map(|block| &block.entries).all(is_sound);
        if is_sound { Ok(part) } else { Err(Halt::Unreadable) }
    }
}

pub(super) fn restore<const N: usize>(
    counter: &mut Counter<N>,
    read: &mut dyn FnMut() -> Option<u64>,
    resources: &dyn Resources,
) -> Result<(), Halt> {
    let input = &mut Reader { read, resources, end: counter.tables.transitions.end().into() };
    (counter.hubs, counter.lists) = (None, Lists::default());
    restore_tables(counter, input)?;
    let Ok(mask) = input.key() else { return Ok(()) };
    let (joins, mut is_parking) = (input.word()? != 0, input.word()? != 0);
    counter.join.take_if(|_| !joins);
    counter.hubs = Hubs::new(&counter.layout, &counter.tables.transitions, mask).filter(|_| !joins);
    counter.shares = Shares { done: input.share()?, active: input.share()? };
    let mut active = input.part(counter.hubs.as_ref())?;
    for _ in 0..input.size()? {
        let (take, part_share) = (input.size()?.max(1), input.share()?);
        let parts =
            (0..input.size()?).map(|_| input.part(counter.hubs.as_ref())).collect::<Result<_, _>>()?;
        counter.levels.push(Level { parts, part_share, take });
    }
    // Parked states lie in the order of the tables that they came from, so later tables need salts that no earlier run had.
    let parts = counter.levels.iter().map(|level| level.parts.len() as u64);
    let place = parts.chain([counter.tables.position.into(), counter.shares.done.to_bits()]);
    counter.tables.salt = place.fold(counter.tables.salt, |salt, word| Key([word]).salted_hash(!salt));
    if active.position().is_some_and(|position| position < counter.tables.position) {
        return Err(Halt::Unreadable);
    }
    // Parts that are swept apart do not merge. So if there is now ample memory for all, they are put together again.
    counter.count_parked_bytes();
    if !counter.levels.is_empty() && AMPLE * (counter.bytes() + active.bytes()) < resources.bytes() {
        active.states.extend(counter.tables.evacuate());
        counter.levels.drain(..).flat_map(|level| level.parts).for_each(|part| active.append(part));
        counter.tables.position = active.position().unwrap_or(counter.tables.transitions.end());
        (counter.shares.active, is_parking) = (1.0 - counter.shares.done, false);
    }
    let unparked = if is_parking { std::mem::take(&mut active.states) } else { Vec::new() };
    counter.add(active);
    if is_parking {
        let parts = counter.levels.last().map(|level| level.parts.len()).filter(|&parts| parts > 0);
        counter.parking = Some(Parking::new(unparked, &counter.lists, parts.ok_or(Halt::Unreadable)?));
    }
    // A device may have had all the states that were left.
    if counter.tables.position == counter.tables.transitions.end() && !is_parking {
        counter.take_parts();
    }
    counter.count_parked_bytes();
    counter.check_memory(resources)
}

fn restore_tables<const N: usize>(counter: &mut Counter<N>, input: &mut Reader) -> Result<(), Halt> {
    counter.tables.evacuate();
    let position = input.at_most(input.end)? as u32;
    let limbs = input.limbs()?;
    let (mut total, digits) = (Vec::new(), input.size()?);
    input.extend(&mut total, digits)?;
    (counter.tables.position, counter.tables.count) = (position, to_big(&total));
    while let Some(layer) = input.position(input.end + 1)? {
        let (size, _) = (input.size()?, input.word()?);
        let own = position.checked_add(layer).filter(|&own| u64::from(own) < input.end || size == 0);
        for done in (0..size).step_by(BATCH) {
            let block = input.state_block(
                own.ok_or(Halt::Unreadable)?,
                limbs,
                (size - done).min(BATCH) * (N + limbs),
            )?;
            if done == 0 {
                // Any salt but that of the table which wrote them.
                counter.tables.salt =
                    block.words.iter().fold(counter.tables.salt, |salt, word| salt.rotate_left(7) ^ word);
            }
            counter.tables.add_first_of(&block, size - done);
            counter.check_memory(input.resources)?;
        }
    }
    Ok(())
}

//! A sweep that only counts. It keeps no layers, so it can use [lists](super::lists), [park](super::parking) its states
//! when memory is full, and [meet in the middle](super::join).

use num_bigint::BigUint;

use super::blocks::{ListBlock, Part};
use super::forward::Forward;
use super::join::Join;
use super::kept::{Kept, Middle};
use super::lists::hubs::{Hubs, INDEX_BITS};
use super::lists::{Expansion, Lists};
use super::parking::{Level, Parking};
use super::semiring::Counting;
use crate::engine::frontier::key::Key;
use crate::engine::frontier::layout::StateLayout;
use crate::engine::roles::{Halt, Purpose, Resources, Shares, Sweep};

pub(super) struct Counter<const N: usize> {
    pub layout: StateLayout,
    /// The states with whole keys. It has the position and the count.
    pub tables: Forward<N, Counting>,
    /// With these, states before their tail are in lists for as long as their counts are small.
    pub hubs: Option<Hubs<N>>,
    pub lists: Lists<N>,
    /// Meeting in the middle needs all states there in the tables, so it excludes hubs, and is given up when states are parked.
    pub join: Option<Join>,
    /// A stack. Each level comes from parts of the one before.
    pub levels: Vec<Level<N>>,
    /// If states are being parked, the last level takes them.
    pub parking: Option<Parking<N>>,
    /// Of the whole count, the share that is done, and the share under the states that are not parked.
    pub shares: Shares,
    /// A trace gives its layers up if memory is short or a count outgrows a word. Odds end the sweep instead.
    pub kept: Option<Kept<N>>,
    /// The parts that those states come from, and the most memory that they have taken.
    taken: usize,
    peak_bytes: usize,
    parked_bytes: usize,
}

impl<const N: usize> Counter<N> {
    pub fn new(
        layout: StateLayout,
        tables: Forward<N, Counting>,
        join: Option<Join>,
        resources: &dyn Resources,
    ) -> Self {
        // Each worker has a word for each index.
        let tuning = tables.tuning;
        let words = resources.bytes() / tuning.memory_per_merger / resources.workers() / 8;
        let mask = Hubs::choose(&layout, words.min(tuning.most_indices));
        let hubs = Hubs::new(&layout, &tables.transitions, mask)
            .filter(|hubs| hubs.indices >= tuning.least_indices && hubs.tail > 0 && join.is_none());
        let mut counter = Self {
            layout,
            tables,
            hubs,
            lists: Lists::default(),
            join,
            levels: Vec::new(),
            parking: None,
            shares: Shares::WHOLE,
            kept: None,
            taken: 0,
            peak_bytes: 0,
            parked_bytes: 0,
        };
        if counter.hubs.is_some() {
            counter.lists.add(ListBlock {
                position: 0,
                heads: vec![(Key::ZERO, 1)],
                entries: vec![1 << INDEX_BITS],
            });
        } else {
            counter.tables.add_start();
        }
        counter
    }

    pub fn count_parked_bytes(&mut self) {
        self.parked_bytes = self.levels.iter().flat_map(|level| &level.parts).map(Part::bytes).sum();
    }

    pub fn check_memory(&self, resources: &dyn Resources) -> Result<(), Halt> {
        let most = resources.bytes().saturating_add(self.tables.tuning.most_excess);
        if self.bytes() > most { Err(Halt::OutOfMemory) } else { Ok(()) }
    }

    /// The memory for the states that are not parked. There is always a little, so that a count goes on.
    fn room(&self, resources: &dyn Resources) -> usize {
        let tuning = &self.tables.tuning;
        let mergers = self.hubs.as_ref().map_or(0, |hubs| 8 * hubs.indices as usize * resources.workers());
        let has_blocks = self.hubs.is_some() || !self.levels.is_empty();
        let share = if has_blocks { tuning.block_memory_share } else { tuning.table_memory_share };
        let usable = (resources.bytes().saturating_sub(mergers) as f64 * share) as usize;
        usable.saturating_sub(self.parked_bytes).max(tuning.least_room)
    }

    /// Expands the lists and then the table at the position, or some of them. Returns the ticks, and whether memory is full.
    fn expand(&mut self, resources: &dyn Resources) -> (u64, bool) {
        let room = self.room(resources);
        let Self { tables, lists, kept, .. } = self;
        let (position, tuning) = (tables.position, tables.tuning);
        let mut ticks = 0;
        if let Some(hubs) = self.hubs.as_ref().filter(|_| lists.position() == Some(position)) {
            let spare = room.saturating_sub(lists.bytes() + tables.table_bytes());
            let expansion = Expansion { transitions: &tables.transitions, hubs, tuning: &tuning, position };
            let keeps = kept.is_some();
            let made = lists.take_layer(hubs, &tuning, (resources, spare), &|outline, entries, output| {
                if keeps {
                    output.scratch[..entries.len()].copy_from_slice(entries);
                    output.push(0, outline, 0..entries.len());
                }
                expansion.expand(outline, entries, output)
            });
            let mut new_bytes = 0;
            for (ahead, block) in made.lists {
                new_bytes += block.bytes();
                let block = ListBlock { position: position + ahead as u32, ..block };
                match kept.as_mut().filter(|_| ahead == 0) {
                    Some(kept) => kept.add(position, Part { states: Vec::new(), lists: vec![block] }),
                    None => lists.add(block),
                }
            }
            made.spills.iter().for_each(|block| tables.add(block));
            ticks = made.ticks;
            let bytes = lists.bytes() + tables.table_bytes();
            self.peak_bytes = self.peak_bytes.max(bytes).max(room - spare + new_bytes);
            if bytes > room || lists.position() == Some(position) {
                return (ticks, bytes > room);
            }
        }
        tables.most_bytes = room.saturating_sub(lists.bytes());
        if tables.begun.is_none() {
            tables.settle_carries();
        }
        if !*tables.is_full.get_mut() {
            if let Some(kept) = kept.as_mut().filter(|_| tables.begun.is_none()) {
                kept.add(position, Part { states: tables.next_layer(), lists: Vec::new() });
            }
            ticks += tables.expand_layer(resources);
            if let Some(layer) = kept.as_mut().and_then(|kept| kept.layers.last_mut()) {
                layer.reach =
                    tables.reach().max(lists.waiting().next_back().map_or(0, |block| block.position));
            }
        }
        self.peak_bytes = self.peak_bytes.max(lists.bytes() + tables.table_bytes());
        (ticks, *tables.is_full.get_mut())
    }

    /// Keeps the layers from the current one on.
    pub fn keep(&mut self, purpose: Purpose) {
        self.kept = Some(Kept::new(purpose, self.pending()));
    }

    /// A copy of the states that are still to be expanded. No layer may be begun.
    fn pending(&mut self) -> Part<N> {
        let states = self.tables.evacuate();
        states.iter().for_each(|block| self.tables.add(block));
        Part { states, lists: self.lists.waiting().cloned().collect() }
    }

    /// Drops its states, and takes these instead.
    pub fn start_from(&mut self, position: u32, part: Part<N>) {
        self.tables.evacuate();
        (self.tables.position, self.lists) = (position, Lists::default());
        self.add(part);
    }

    /// Before a step, keeps the kept layers within memory. For odds, they give way to the states from which later ones come.
    fn fit_kept(&mut self, resources: &dyn Resources) -> Result<(), Halt> {
        let spare = self.room(resources).saturating_sub(self.bytes());
        let is_short = |kept: &mut Kept<N>| 2 * kept.bytes() + kept.live_bytes > spare;
        let is_wide = self.tables.limbs > 1 || self.tables.has_carries();
        self.kept.take_if(|kept| kept.purpose == Purpose::Trace && (is_wide || is_short(kept)));
        let position = self.tables.position;
        if let Some(mut kept) = self.kept.take_if(|kept| kept.end() == position && is_short(kept)) {
            let pending = self.pending();
            if kept.layer_bytes < pending.bytes() {
                return Err(Halt::OutOfMemory);
            }
            kept.take_layers(position);
            kept.restarts.push((position, pending));
            self.kept = Some(kept);
        }
        Ok(())
    }

    pub fn begin_parking(&mut self, parts: usize) {
        self.kept = None;
        if let Some(level) = self.levels.last_mut() {
            level.take = (self.taken / 2).max(1);
        }
        self.join = None;
        self.parking = Some(Parking::new(self.tables.evacuate(), &self.lists, parts));
        let part_share = std::mem::take(&mut self.shares.active) / parts as f64;
        self.levels.push(Level { parts: (0..parts).map(|_| Part::default()).collect(), part_share, take: 1 });
    }

    /// Goes on with a parking, and returns the ticks that took; `None` if there is no more of it.
    pub fn park(&mut self, resources: &dyn Resources) -> Option<u64> {
        let lists = (&mut self.lists, self.hubs.as_ref());
        let ticks = self.parking.as_mut()?.step(
            lists,
            &mut self.levels.last_mut()?.parts,
            &self.tables.tuning,
            resources,
        );
        self.parking.take_if(|_| ticks.is_none());
        ticks
    }

    /// Takes up the next parts, or ends the sweep if there is none.
    pub fn take_parts(&mut self) {
        let mut taken = Part::default();
        self.taken = 0;
        while taken.position().is_none()
            && let Some(level) = self.levels.last_mut()
        {
            let parts = level.parts.split_off(level.parts.len().saturating_sub(level.take));
            self.taken = parts.len();
            self.shares.done +=
                std::mem::replace(&mut self.shares.active, level.part_share * parts.len() as f64);
            if parts.is_empty() {
                self.levels.pop();
            }
            parts.into_iter().for_each(|part| taken.append(part));
        }
        self.count_parked_bytes();
        self.peak_bytes = 0;
        self.tables.evacuate();
        self.tables.position = taken.position().unwrap_or(self.tables.transitions.end());
        self.add(taken);
    }

    pub fn add(&mut self, part: Part<N>) {
        part.states.into_iter().for_each(|block| self.tables.add(&block));
        part.lists.into_iter().for_each(|block| self.lists.add(block));
    }

    /// The more parts are swept together, the more of their states merge.
    fn fit_next_take(&mut self, resources: &dyn Resources) {
        let tuning = &self.tables.tuning;
        let growth = tuning.part_memory_share * self.room(resources) as f64 / self.peak_bytes.max(1) as f64;
        if let Some(level) = self.levels.last_mut() {
            level.take = ((self.taken as f64 * growth) as usize).max(self.taken).clamp(1, tuning.parts);
        }
    }
}

impl<const N: usize> Sweep for Counter<N> {
    fn position(&self) -> usize {
        self.tables.position as usize
    }

    fn end(&self) -> usize {
        self.join.as_ref().map_or(self.tables.transitions.end(), |join| join.middle + 1) as usize
    }

    fn states(&self) -> usize {
        self.tables.next_layer_states() + self.lists.entries_at(self.tables.position)
    }

    fn bytes(&self) -> usize {
        self.tables.table_bytes() + self.lists.bytes() + self.parked_bytes
    }

    fn step(&mut self, resources: &dyn Resources) -> Result<u64, Halt> {
        if self.parking.is_some() {
            if let Some(ticks) = self.park(resources) {
                return Ok(ticks);
            }
            self.take_parts();
            let tuning = &self.tables.tuning;
            let most = (resources.bytes() as f64 * tuning.block_memory_share) as usize;
            return if self.parked_bytes > most.saturating_add(tuning.most_excess) {
                Err(Halt::OutOfMemory)
            } else {
                Ok(0)
            };
        }
        if let Some(join) = self.join.as_ref().filter(|join| join.middle == self.tables.position) {
            if self.tables.has_carries() {
                self.tables.widen();
            }
            let Some((count, ticks)) = join.count(&self.tables, resources) else { return Ok(0) };
            if let (Some(join), Some(kept)) = (self.join.take(), &mut self.kept) {
                let states = Part { states: self.tables.evacuate(), lists: Vec::new() };
                kept.middle = Some(Middle { join, states, finished: self.tables.count.clone() });
            }
            self.tables.count += count;
            self.take_parts();
            return Ok(ticks);
        }
        self.fit_kept(resources)?;
        let (ticks, is_full) = self.expand(resources);
        if self.tables.position == self.tables.transitions.end() {
            self.fit_next_take(resources);
            self.take_parts();
        } else if is_full && self.kept.as_ref().is_some_and(|kept| kept.purpose == Purpose::Odds) {
            return Err(Halt::OutOfMemory);
        } else if is_full {
            self.begin_parking(self.tables.tuning.parts);
        }
        Ok(ticks)
    }

    fn count(&self) -> BigUint {
        self.tables.count.clone()
    }
}

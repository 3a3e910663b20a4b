//! At the memory limit, a count *parks* its states in parts, and sweeps under a few parts at a time.
//!
//! All that was merged so far stays merged. States go to parts by the bits that change last, the hubs and the far end
//! of the window, so that most of those which would merge later are in one part too.

use super::blocks::{Part, StateBlock};
use super::lists::hubs::{Hubs, INDEX_BITS, INDEX_MASK, sort_by_index};
use super::lists::{Lists, Output};
use crate::engine::frontier::key::Key;
use crate::engine::roles::Resources;
use crate::sort;
use crate::tuning;

/// The ticks that parking a state takes.
const STATE_COST: u64 = 12;
/// The states that are looked at for each part, to make the parts equal.
const SAMPLES: usize = 64;

/// The parts of one parking that are still to be swept under.
pub(super) struct Level<const N: usize> {
    pub parts: Vec<Part<N>>,
    /// The share of the whole count that each is taken to be.
    pub part_share: f64,
    /// How many to take next.
    pub take: usize,
}

/// A parking under way.
pub(super) struct Parking<const N: usize> {
    /// Those that are in no part yet, besides the lists.
    pub states: Vec<StateBlock>,
    /// Where each part but the first begins in the order of the states, and in that of the entries.
    state_cuts: Vec<Key<N>>,
    entry_cuts: Vec<u64>,
}

fn state_order<const N: usize>(mut key: Key<N>) -> Key<N> {
    key.0.reverse();
    key
}

fn entry_order<const N: usize>(outline: Key<N>, entry: u64) -> u64 {
    (entry & INDEX_MASK) << (64 - INDEX_BITS) | outline.hash() >> INDEX_BITS
}

/// The values that cut some samples into equal parts.
fn cuts<T: Ord + Copy>(mut samples: Vec<T>, parts: usize) -> Vec<T> {
    sort::by(&mut samples, T::cmp);
    (1..parts).filter_map(|part| samples.get(part * samples.len() / parts).copied()).collect()
}

impl<const N: usize> Parking<N> {
    pub fn new(states: Vec<StateBlock>, lists: &Lists<N>, parts: usize) -> Self {
        let stride = |total: usize| 1 + total / (SAMPLES * parts);
        let every = stride(states.iter().map(StateBlock::len::<N>).sum());
        let keys = states.iter().flat_map(|block| block.states().step_by(every));
        let state_cuts = cuts(keys.map(|state| state_order(state.0)).collect(), parts);

        let every = stride(lists.iter().map(|list| list.2.len()).sum());
        let (mut samples, mut next) = (Vec::new(), 0);
        for (_, outline, entries) in lists.iter() {
            while let Some(&entry) = entries.get(next) {
                samples.push(entry_order(outline, entry));
                next += every;
            }
            next -= entries.len();
        }
        Self { states, state_cuts, entry_cuts: cuts(samples, parts) }
    }

    /// Moves some of the states into the parts, and returns the ticks that took; `None` once none is left.
    pub fn step(
        &mut self,
        (lists, hubs): (&mut Lists<N>, Option<&Hubs<N>>),
        parts: &mut [Part<N>],
        tuning: &tuning::Frontier,
        resources: &dyn Resources,
    ) -> Option<u64> {
        if let Some((position, hubs)) = lists.position().zip(hubs) {
            let deal =
                |outline, entries: &[u64], output: &mut Output<N>| self.deal_list(outline, entries, output);
            let made = lists.take_layer(hubs, tuning, (resources, usize::MAX), &deal);
            for (part, mut block) in made.lists {
                block.position = position;
                parts[part].lists.push(block);
            }
            self.states.extend(made.spills);
            return Some(made.ticks);
        }
        let block = self.states.last_mut()?;
        // From its end, so that it can shrink as the parts grow.
        let stay = block.len::<N>().saturating_sub(tuning.parked_at_once);
        let moved = StateBlock { words: block.words.split_off(stay * (N + block.limbs)), ..*block };
        block.words.shrink_to_fit();
        self.states.pop_if(|block| block.words.is_empty());
        let mut dealt = vec![Vec::new(); parts.len()];
        for (key, count) in moved.states() {
            let part = self.state_cuts.partition_point(|&cut| cut <= state_order(key));
            dealt[part].extend(key.0.iter().chain(count));
        }
        for (part, mut words) in parts.iter_mut().zip(dealt).filter(|dealt| !dealt.1.is_empty()) {
            words.shrink_to_fit();
            part.states.push(StateBlock { words, ..moved });
        }
        let ticks = STATE_COST * moved.len::<N>() as u64;
        resources.budget().spend(ticks);
        Some(ticks)
    }

    fn deal_list(&self, outline: Key<N>, entries: &[u64], output: &mut Output<N>) {
        let part = |entry: u64| self.entry_cuts.partition_point(|&cut| cut <= entry_order(outline, entry));
        let sorted = &mut output.scratch[..entries.len()];
        sorted.copy_from_slice(entries);
        sort_by_index(sorted);
        let mut start = 0;
        while start < entries.len() {
            let own = part(output.scratch[start]);
            let end =
                start + output.scratch[start..entries.len()].partition_point(|&entry| part(entry) == own);
            output.push(own, outline, start..end);
            start = end;
        }
        output.ticks += STATE_COST * entries.len() as u64;
    }
}

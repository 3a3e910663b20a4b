//! Merging the lists of one outline, in an array that the hubs index. Once that is in use, no entry is hashed or sorted.

use super::hubs::{INDEX_BITS, INDEX_MASK, sort_by_index};
use super::layer::{Layer, Place};
use crate::engine::frontier::key::Key;

/// More lists than this could overflow a word when their counts are added.
pub(super) const MOST_MERGED: usize = 1 << INDEX_BITS;

const NONE: u32 = u32::MAX;
/// Sorting an entry takes as long as the first use of so many counts in the array.
const INDICES_PER_SORTED_ENTRY: usize = 8;

/// What one worker keeps for merging.
pub(super) struct Merger {
    /// A count for each index; all zero between outlines. It is empty while the lists are too few to repay its pages.
    sums: Vec<u64>,
    indices: usize,
    sorted_entries: usize,
    merged: Vec<u64>,
    /// For each outline, the last place that has it; and for each place, the one before with its outline.
    lasts: Vec<u32>,
    earlier: Vec<u32>,
}

impl Merger {
    pub fn new(indices: u32) -> Self {
        Self {
            sums: Vec::new(),
            indices: indices as usize,
            sorted_entries: 0,
            merged: Vec::new(),
            lasts: Vec::new(),
            earlier: Vec::new(),
        }
    }

    /// Links the places of each outline, and returns the number of outlines.
    pub fn link<const N: usize>(&mut self, places: &[Place<N>]) -> usize {
        let slots = (2 * places.len() + 2).next_power_of_two();
        self.lasts.clear();
        self.lasts.resize(slots, NONE);
        self.earlier.clear();
        for (index, place) in (0..).zip(places) {
            let mut slot = (place.outline.hash() >> (64 - slots.ilog2())) as usize;
            while self.lasts[slot] != NONE && places[self.lasts[slot] as usize].outline != place.outline {
                slot = (slot + 1) & (slots - 1);
            }
            self.earlier.push(std::mem::replace(&mut self.lasts[slot], index));
        }
        let mut outlines = 0;
        for slot in 0..slots {
            let last = self.lasts[slot];
            self.lasts[outlines] = last;
            outlines += usize::from(last != NONE);
        }
        outlines
    }

    /// One of the linked outlines, its merged entries, and the number of those that were added up for that. A count
    /// above `most` goes to `spill` instead, with its outline and hubs.
    #[inline(always)]
    pub fn merge<'a, const N: usize>(
        &'a mut self,
        layer: &'a Layer<N>,
        places: &[Place<N>],
        number: usize,
        most: u64,
        mut spill: impl FnMut(Key<N>, u64, u64),
    ) -> (Key<N>, &'a [u64], usize) {
        let mut index = self.lasts[number];
        let last = &places[index as usize];
        if self.earlier[index as usize] == NONE {
            return (last.outline, layer.entries(last), 0);
        }
        if self.sums.is_empty() {
            if INDICES_PER_SORTED_ENTRY * self.sorted_entries < self.indices {
                let added = self.merge_by_sorting(layer, places, index, most, &mut spill);
                return (last.outline, &self.merged, added);
            }
            self.sums = vec![0; self.indices];
        }
        let (mut len, mut added) = (0, 0);
        let sums = &mut self.sums[..];
        while index != NONE {
            let entries = layer.entries(&places[index as usize]);
            if self.merged.len() < len + entries.len() {
                self.merged.resize(2 * (len + entries.len()), 0);
            }
            let merged = &mut self.merged[..];
            for &entry in entries {
                let sum = &mut sums[(entry & INDEX_MASK) as usize];
                merged[len] = entry & INDEX_MASK;
                len += usize::from(*sum == 0);
                *sum += entry >> INDEX_BITS;
            }
            added += entries.len();
            index = self.earlier[index as usize];
        }
        let merged = &mut self.merged[..len];
        let mut kept = 0;
        for index in 0..len {
            let hubs = merged[index];
            let count = std::mem::take(&mut sums[hubs as usize]);
            if count <= most {
                merged[kept] = count << INDEX_BITS | hubs;
                kept += 1;
            } else {
                spill(last.outline, hubs, count);
            }
        }
        (last.outline, &merged[..kept], added)
    }

    /// Merges one outline's lists without the array. `last` is the outline's last place.
    #[inline(never)]
    fn merge_by_sorting<const N: usize>(
        &mut self,
        layer: &Layer<N>,
        places: &[Place<N>],
        last: u32,
        most: u64,
        spill: &mut dyn FnMut(Key<N>, u64, u64),
    ) -> usize {
        let earlier = |&index: &u32| Some(self.earlier[index as usize]).filter(|&index| index != NONE);
        let lists =
            std::iter::successors(Some(last), earlier).map(|index| layer.entries(&places[index as usize]));
        let mut entries = Vec::from_iter(lists.flatten().copied());
        sort_by_index(&mut entries);
        self.merged.clear();
        for same in entries.chunk_by(|a, b| (a ^ b) & INDEX_MASK == 0) {
            match same.iter().map(|entry| entry >> INDEX_BITS).sum() {
                count if count <= most => self.merged.push(count << INDEX_BITS | same[0] & INDEX_MASK),
                count => spill(places[last as usize].outline, same[0] & INDEX_MASK, count),
            }
        }
        self.sorted_entries += entries.len();
        entries.len()
    }
}

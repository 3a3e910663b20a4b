//! States that differ only in their [hubs], kept as a *list* of entries under one outline.
//!
//! With distinct pieces, thousands of states share an outline, so this takes a few nanoseconds for each where a hash
//! table takes a cache miss. Lists are stored as they are made, and merged when their layer's turn comes.

mod expansion;
pub(super) mod hubs;
mod layer;
mod merger;
mod output;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(super) use expansion::Expansion;
use hubs::{Hubs, INDEX_BITS};
use layer::Layer;
use merger::{MOST_MERGED, Merger};
pub(super) use output::Output;

use super::blocks::{ListBlock, StateBlock};
use crate::engine::frontier::key::Key;
use crate::engine::roles::Resources;
use crate::sync::lock;
use crate::tuning;

/// The ticks that merging takes for each list, and for each entry that is added to another.
const LIST_COST: u64 = 40;
const ENTRY_COST: u64 = 6;

/// Is shown an outline and its entries.
pub(super) type Visit<'a, const N: usize> = &'a (dyn Fn(Key<N>, &[u64], &mut Output<N>) + Sync);

#[derive(Default)]
pub(super) struct Lists<const N: usize> {
    /// By position.
    waiting: BTreeMap<u32, Vec<ListBlock<N>>>,
    begun: Option<Layer<N>>,
    /// Those that no worker is using.
    mergers: Mutex<Vec<Merger>>,
    block_bytes: usize,
}

/// What has come of some lists.
#[derive(Default)]
pub(super) struct Made<const N: usize> {
    /// Each with its slot of the [`Output`].
    pub lists: Vec<(usize, ListBlock<N>)>,
    pub spills: Vec<StateBlock>,
    pub ticks: u64,
}

impl<const N: usize> Lists<N> {
    pub fn add(&mut self, block: ListBlock<N>) {
        self.block_bytes += block.bytes();
        self.waiting.entry(block.position).or_default().push(block);
    }

    pub fn bytes(&self) -> usize {
        self.block_bytes + self.begun.as_ref().map_or(0, Layer::index_bytes)
    }

    /// The first position that has a list.
    pub fn position(&self) -> Option<u32> {
        self.begun.as_ref().map(|layer| layer.position).or(self.waiting.keys().next().copied())
    }

    /// The blocks of the layers that are not begun, in the order of their positions.
    pub fn waiting(&self) -> impl DoubleEndedIterator<Item = &ListBlock<N>> {
        self.waiting.values().flatten()
    }

    /// The entries at a position, as they are before merging.
    pub fn entries_at(&self, position: u32) -> usize {
        let begun = self.begun.iter().filter(|layer| layer.position == position).map(|layer| &layer.blocks);
        begun.chain(self.waiting.get(&position)).flatten().map(|block| block.entries.len()).sum()
    }

    /// Every list that is not done, with its position.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Key<N>, &[u64])> {
        let begun =
            self.begun.iter().flat_map(|layer| layer.rest().map(|list| (layer.position, list.0, list.1)));
        begun.chain(
            self.waiting().flat_map(|block| block.lists().map(|list| (block.position, list.0, list.1))),
        )
    }

    /// Merges the lists of the first layer, and has the workers show each to `visit`. It leaves the rest of the layer
    /// for later if it must pause, or once it has made so many bytes.
    pub fn take_layer(
        &mut self,
        hubs: &Hubs<N>,
        tuning: &tuning::Frontier,
        (resources, most_bytes): (&dyn Resources, usize),
        visit: Visit<N>,
    ) -> Made<N> {
        let fresh =
            || self.waiting.pop_first().map(|(position, blocks)| Layer::new(position, blocks, tuning));
        let Some(mut layer) = self.begun.take().or_else(fresh) else { return Made::default() };
        let next = AtomicUsize::new(layer.done);
        let bytes = AtomicUsize::new(0);
        let made = Mutex::new(Made::default());
        let work = || {
            let mut merger = lock(&self.mergers).pop().unwrap_or_else(|| Merger::new(hubs.indices));
            let mut output = Output::new(tuning.block_entries);
            while let Some(bucket) =
                Some(next.fetch_add(1, Relaxed)).filter(|&bucket| bucket < layer.buckets())
            {
                let before = output.ticks;
                take_bucket(&layer, bucket, hubs, tuning, &mut merger, &mut output, visit);
                resources.budget().spend(output.ticks - before);
                let own = std::mem::take(&mut output.bytes);
                if bytes.fetch_add(own, Relaxed) + own > most_bytes || resources.must_pause() {
                    break;
                }
            }
            lock(&self.mergers).push(merger);
            let ticks = output.ticks;
            let (lists, spills) = output.finish();
            let made = &mut *lock(&made);
            made.ticks += ticks;
            made.lists.extend(lists);
            made.spills.extend(spills);
        };
        if layer.buckets() > 1 {
            resources.spread(&work)
        } else {
            work()
        }
        layer.done = next.into_inner();
        if layer.done < layer.buckets() {
            self.begun = Some(layer);
        } else {
            self.block_bytes -= layer.blocks.iter().map(ListBlock::bytes).sum::<usize>();
        }
        std::mem::take(&mut *lock(&made))
    }
}

fn take_bucket<const N: usize>(
    layer: &Layer<N>,
    bucket: usize,
    hubs: &Hubs<N>,
    tuning: &tuning::Frontier,
    merger: &mut Merger,
    output: &mut Output<N>,
    visit: Visit<N>,
) {
    let most_count = tuning.most_listed_count.min(u64::MAX >> INDEX_BITS);
    for places in layer.bucket(bucket).chunks(MOST_MERGED) {
        output.ticks += LIST_COST * places.len() as u64;
        for number in 0..merger.link(places) {
            let spill =
                |outline: Key<N>, own, count| output.spill(layer.position, hubs.key(outline, own), count);
            let (outline, entries, added) = merger.merge(layer, places, number, most_count, spill);
            output.ticks += ENTRY_COST * added as u64;
            if output.scratch.len() < entries.len() {
                output.scratch.resize(2 * entries.len(), 0);
            }
            if !entries.is_empty() {
                visit(outline, entries, output);
            }
        }
    }
}

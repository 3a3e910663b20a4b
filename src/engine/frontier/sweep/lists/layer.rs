//! A layer of lists whose turn has come. They are dealt into *buckets* by outline, and a worker takes one at a time.

use crate::engine::frontier::key::Key;
use crate::engine::frontier::sweep::blocks::ListBlock;
use crate::tuning;

/// Where a list lies among the blocks of its layer.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<const N: usize> {
    pub outline: Key<N>,
    block: u32,
    start: u32,
    len: u32,
}

pub(super) struct Layer<const N: usize> {
    pub position: u32,
    pub blocks: Vec<ListBlock<N>>,
    places: Vec<Place<N>>,
    /// Where each bucket's places begin, and where the last one's end.
    starts: Vec<usize>,
    /// The buckets that are done.
    pub done: usize,
}

impl<const N: usize> Layer<N> {
    pub fn new(position: u32, blocks: Vec<ListBlock<N>>, tuning: &tuning::Frontier) -> Self {
        let lists: usize = blocks.iter().map(|block| block.heads.len()).sum();
        let entries: usize = blocks.iter().map(|block| block.entries.len()).sum();
        let buckets = (lists / tuning.bucket_lists).max(entries / tuning.bucket_entries).next_power_of_two();
        let bucket = |outline: Key<N>| (outline.hash() >> 16) as usize & (buckets - 1);
        // Each start begins at its bucket's end, and moves down as the bucket is filled.
        let mut starts = vec![0; buckets + 1];
        blocks.iter().flat_map(|block| &block.heads).for_each(|head| starts[bucket(head.0)] += 1);
        (1..=buckets).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut places = vec![Place::default(); lists];
        for (block, ListBlock { heads, .. }) in (0..).zip(&blocks) {
            let mut start = 0;
            for &(outline, len) in heads {
                let end = &mut starts[bucket(outline)];
                *end -= 1;
                places[*end] = Place { outline, block, start, len };
                start += len;
            }
        }
        Self { position, blocks, places, starts, done: 0 }
    }

    pub fn buckets(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn bucket(&self, bucket: usize) -> &[Place<N>] {
        &self.places[self.starts[bucket]..self.starts[bucket + 1]]
    }

    #[inline(always)]
    pub fn entries(&self, place: &Place<N>) -> &[u64] {
        &self.blocks[place.block as usize].entries[place.start as usize..][..place.len as usize]
    }

    /// The lists in the buckets that are not done.
    pub fn rest(&self) -> impl Iterator<Item = (Key<N>, &[u64])> {
        self.places[self.starts[self.done]..].iter().map(|place| (place.outline, self.entries(place)))
    }

    /// The memory that it takes besides its blocks.
    pub fn index_bytes(&self) -> usize {
        size_of_val(&self.places[..])
    }
}

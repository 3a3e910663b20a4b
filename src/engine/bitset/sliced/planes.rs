//! The nodes in the lanes. A *plane* has a slice for each option, or for each item.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, Not};

use crate::cpu::{Pair, Vector};
use crate::engine::bitset::set::Set;

/// The most options in a subproblem, and the most items.
pub(super) const MOST: usize = 512;
/// Two vectors to a slice halve the cost of the loops around them.
pub(super) const WORDS: usize = 8;
/// Items are told apart by whether they have 2, 3, or more options.
pub(super) const SIZES: usize = 3;

/// A bit for each lane, in two vectors of four words.
#[derive(Clone, Copy)]
pub(super) struct Slice<V>(Pair<V>);

impl<V: Vector> Slice<V> {
    #[inline(always)]
    pub fn none() -> Self {
        Self(Pair::zero())
    }

    #[inline(always)]
    pub fn from_words(words: &[u64; WORDS]) -> Self {
        Self(Pair::load(words))
    }

    #[inline(always)]
    pub fn words(self) -> [u64; WORDS] {
        let mut words = [0; WORDS];
        self.0.store(&mut words);
        words
    }

    #[inline(always)]
    pub fn size(self) -> u64 {
        self.words().size().into()
    }
}

impl<V: Vector> BitAnd for Slice<V> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0.and(other.0))
    }
}

impl<V: Vector> BitOr for Slice<V> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }
}

impl<V: Vector> Not for Slice<V> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.not())
    }
}

/// Where an option's slice begins in a plane, or an item's.
pub(super) type Place = u16;

/// Where each plane begins. They are an odd number of cache lines apart, so that they share no sets of the cache.
pub(super) const PLANE: usize = WORDS * (MOST + 9);
/// For options: whether each is live, whether it is forced, and whether it is live in the node's sibling.
pub(super) const LIVE: usize = 0;
pub(super) const FORCED: usize = PLANE;
pub(super) const SIBLING: usize = 2 * PLANE;
/// For items: what one pass tells the next, and whether each has each of the [`SIZES`].
pub(super) const MARKED: usize = 3 * PLANE;
pub(super) const SIZED: usize = 4 * PLANE;
/// Any `Place` in any plane is within this, so no index needs a check. Most of it is never touched.
pub(super) const ARENA: usize = SIZED + SIZES * PLANE + (1 << Place::BITS);

pub(super) struct Planes<'a, V>(pub &'a mut [u64; ARENA], pub PhantomData<V>);

impl<V: Vector> Planes<'_, V> {
    #[inline(always)]
    pub fn get(&self, plane: usize, place: Place) -> Slice<V> {
        Slice(Pair::load(&self.0[plane + usize::from(place)..]))
    }

    #[inline(always)]
    pub fn set(&mut self, plane: usize, place: Place, slice: Slice<V>) {
        slice.0.store(&mut self.0[plane + usize::from(place)..]);
    }

    /// The lanes in which some of these items are marked.
    #[inline(always)]
    pub fn any_marked(&self, items: &[Place]) -> Slice<V> {
        let mut any = Slice::none();
        for &item in items {
            any = any | self.get(MARKED, item);
        }
        any
    }
}

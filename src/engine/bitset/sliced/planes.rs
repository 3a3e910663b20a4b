//! The nodes in the lanes. A *plane* has a slice for each option, or for each item.

use std::ops::{BitAnd, BitOr, Not};

/// The most options in a subproblem, and the most items.
pub(super) const MOST: usize = 512;
/// Two vectors to a slice halve the cost of the loops around them.
pub(super) const WORDS: usize = 8;
/// Items are told apart by whether they have 2, 3, or more options.
pub(super) const SIZES: usize = 3;

/// A bit for each lane.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slice(pub [u64; WORDS]);

pub(super) const NONE: Slice = Slice([0; WORDS]);

impl Slice {
    #[inline(always)]
    pub fn size(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}

impl BitAnd for Slice {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Slice {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Slice {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word]))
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

pub(super) struct Planes<'a>(pub &'a mut [u64; ARENA]);

impl Planes<'_> {
    #[inline(always)]
    pub fn get(&self, plane: usize, place: Place) -> Slice {
        Slice(*self.0[plane + usize::from(place)..].first_chunk().expect("the arena has room"))
    }

    #[inline(always)]
    pub fn set(&mut self, plane: usize, place: Place, slice: Slice) {
        self.0[plane + usize::from(place)..][..WORDS].copy_from_slice(&slice.0);
    }

    /// The lanes in which some of these items are marked.
    #[inline(always)]
    pub fn any_marked(&self, items: &[Place]) -> Slice {
        let mut any = NONE;
        for &item in items {
            any = any | self.get(MARKED, item);
        }
        any
    }
}

//! The kernel's passes over the columns, four items at a time.

use super::set::{Set, for_each_word};
use crate::cpu::Vector;

/// One word of the columns of four items. A *group* is one `Lanes` for each word of a set.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub [u64; 4]);

/// The column that has the fewest members of a set, among those that have any.
pub(super) struct Fewest {
    pub lane: usize,
    /// Above [`MOST_OPTIONS`] if no column has any.
    pub count: u32,
}

/// A lane's number and its count share 32 bits. Larger counts are cut down to this.
pub(super) const MOST_OPTIONS: u32 = (1 << 14) - 1;
pub(super) const LANE_BITS: u32 = 17;

/// One word of each column of a group, within `set`.
#[inline(always)]
fn within<V: Vector>(group: &[Lanes], set: &impl Set, word: usize) -> V {
    V::load(&group[word].0).and(V::splat(set.as_ref()[word]))
}

/// For each column of a group, the OR of its words within `set`.
#[inline(always)]
fn folded<V: Vector, S: Set>(group: &[Lanes], set: &S) -> V {
    let mut met = V::zero();
    for_each_word::<S>(
        set.words(),
        #[inline(always)]
        |word| met = met.or(within(group, set, word)),
    );
    met
}

/// Calls `visit` with each group.
#[inline(always)]
fn for_each_group(mut groups: &[Lanes], set: &impl Set, mut visit: impl FnMut(&[Lanes])) {
    while groups.len() >= set.words() {
        visit(&groups[..set.words()]);
        groups = &groups[set.words()..];
    }
}

/// Whether every column meets `set`.
#[inline(always)]
pub(super) fn all_meet<V: Vector>(groups: &[Lanes], set: &impl Set) -> bool {
    let mut missed = V::zero();
    for_each_group(
        groups,
        set,
        #[inline(always)]
        |group| missed = missed.or(folded::<V, _>(group, set).zeros()),
    );
    missed.is_clear()
}

/// The members of a [narrow](Set::IS_NARROW) set that are alone in some column; `None` unless every column meets it.
#[inline(always)]
pub(super) fn singles<V: Vector, S: Set>(groups: &[Lanes], set: &S) -> Option<S> {
    let (mut missed, mut singles) = (V::zero(), [V::zero(); 2]);
    for_each_group(
        groups,
        set,
        #[inline(always)]
        |group| {
            let first: V = within(group, set, 0);
            let second = if set.words() > 1 { within(group, set, 1) } else { V::zero() };
            let any = first.or(second);
            let is_alone = any.and(any.add(V::splat(!0))).or(first.and(second)).zeros();
            singles = [singles[0].or(first.and(is_alone)), singles[1].or(second.and(is_alone))];
            missed = missed.or(any.zeros());
        },
    );
    let mut alone = S::empty(set.words());
    for_each_word::<S>(
        set.words(),
        #[inline(always)]
        |word| alone.as_mut()[word] = singles[word % 2].or_words(),
    );
    missed.is_clear().then_some(alone)
}

/// Ties go to the first lane. With `FOLD`, a column's words are ORed before they are counted: far quicker, seldom wrong
/// for a few members, and never 0 for a column that has some.
#[inline(always)]
pub(super) fn fewest<V: Vector, S: Set, const FOLD: bool>(groups: &[Lanes], set: &S) -> Fewest {
    // A key is the count less one, above the lane; so an empty column's is huge.
    const FIRST: u64 = !0 << LANE_BITS;
    let (mut offset, mut least) = (V::load(&[FIRST, FIRST + 1, FIRST + 2, FIRST + 3]), V::splat(!0));
    for_each_group(
        groups,
        set,
        #[inline(always)]
        |group| {
            let mut count = V::zero();
            if FOLD {
                count = folded::<V, _>(group, set).low_popcounts();
            } else {
                for word in 0..set.words() {
                    count = count.add(within::<V>(group, set, word).low_popcounts());
                }
            }
            if S::WORDS.is_none() {
                count = count.low_min(V::splat(MOST_OPTIONS.into()));
            }
            least = least.low_min(count.shift_up(LANE_BITS).add(offset));
            offset = offset.add(V::splat(4));
        },
    );
    let key = least.least_low();
    Fewest { lane: key as usize % (1 << LANE_BITS), count: (key >> LANE_BITS) + 1 }
}

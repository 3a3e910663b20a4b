//! The few operations that differ between processors, and their portable forms.

use super::set::Set;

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

pub(super) trait Cpu: Copy {
    /// Whether it has a kernel for each width up to 32 words. If not, sets of over 4 words are on the heap.
    const HAS_WIDE_KERNELS: bool = true;

    /// Runs `work` with this processor's instructions. They reach only code that is inlined into it.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Whether every column meets `set`.
    fn all_meet<S: Set>(self, groups: &[Lanes], set: &S) -> bool;

    /// The members of a [narrow](Set::IS_NARROW) set that are alone in some column; `None` unless
    /// every column meets it.
    fn singles<S: Set>(self, groups: &[Lanes], set: &S) -> Option<S>;

    /// Ties go to the first lane. With `FOLD`, a column's words are ORed before they are counted:
    /// far quicker, seldom wrong for a few members, and never 0 for a column that has some.
    fn fewest<S: Set, const FOLD: bool>(self, groups: &[Lanes], set: &S) -> Fewest;

    /// Adds to `set` the members of `row` that are not in `but`.
    #[inline(always)]
    fn unite<S: Set>(self, set: &mut S, row: &[u64], but: Option<&[u64]>) {
        unite_words(set, row, but);
    }

    /// The `pext` instruction, if there is a fast one.
    fn extractor(self) -> Option<impl Fn(u64, u64) -> u64>;

    /// Likewise `pdep`. A processor has both or neither.
    fn depositor(self) -> Option<impl Fn(u64, u64) -> u64>;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[inline(always)]
pub(super) fn unite_words<S: Set>(set: &mut S, row: &[u64], but: Option<&[u64]>) {
    for (index, word) in set.as_mut().iter_mut().enumerate() {
        *word |= row[index] & !but.map_or(0, |but| but[index]);
    }
}

/// The members of `set` in each column, word by word.
#[inline(always)]
fn columns<S: Set>(groups: &[Lanes], set: &S) -> impl Iterator<Item = impl Iterator<Item = u64> + Clone> {
    groups.chunks_exact(set.words()).flat_map(move |group| {
        (0..4).map(move |lane| group.iter().zip(set.as_ref()).map(move |(lanes, word)| lanes.0[lane] & word))
    })
}

impl Cpu for Portable {
    // Nearly every x86-64 has AVX2, and these kernels would slow every build.
    const HAS_WIDE_KERNELS: bool = cfg!(not(target_arch = "x86_64"));

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn all_meet<S: Set>(self, groups: &[Lanes], set: &S) -> bool {
        columns(groups, set).fold(true, |all, column| all & (column.fold(0, |any, word| any | word) != 0))
    }

    #[inline(always)]
    fn singles<S: Set>(self, groups: &[Lanes], set: &S) -> Option<S> {
        let (mut singles, mut all) = (S::empty(set.words()), true);
        columns(groups, set).for_each(|column| {
            let (any, twice) =
                column.clone().fold((0, 0), |(any, twice), word| (any | word, twice | any & word));
            let alone = u64::from(twice | any & any.wrapping_sub(1) == 0).wrapping_neg();
            singles.as_mut().iter_mut().zip(column).for_each(|(singles, word)| *singles |= word & alone);
            all &= any != 0;
        });
        all.then_some(singles)
    }

    #[inline(always)]
    fn fewest<S: Set, const FOLD: bool>(self, groups: &[Lanes], set: &S) -> Fewest {
        let least = columns(groups, set).zip(0..).fold(u32::MAX, |least, (column, lane)| {
            let count = if FOLD {
                column.fold(0, |any, word| any | word).count_ones()
            } else {
                column.map(u64::count_ones).sum()
            };
            least.min(count.min(MOST_OPTIONS).wrapping_sub(1) << LANE_BITS | lane)
        });
        Fewest::from_key(least)
    }

    fn extractor(self) -> Option<impl Fn(u64, u64) -> u64> {
        None::<fn(u64, u64) -> u64>
    }

    fn depositor(self) -> Option<impl Fn(u64, u64) -> u64> {
        self.extractor()
    }
}

impl Fewest {
    /// A key is the count less one, above the lane; so an empty column's is huge.
    #[inline(always)]
    pub fn from_key(key: u32) -> Self {
        Self { lane: key as usize % (1 << LANE_BITS), count: (key >> LANE_BITS) + 1 }
    }
}

//! The few operations that differ between processors, and their portable forms.

use super::set::Set;

/// One word of the columns of four items. A *group* is one `Lanes` for each word of a set.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub [u64; 4]);

/// The column that has the fewest members of a set, among those that have any.
pub(super) struct Fewest<S> {
    pub lane: usize,
    /// Above [`MOST_OPTIONS`] if no column has any.
    pub count: u32,
    /// The options that are alone in some column. Found only for sets of up to [`BATCH_WORDS`].
    pub singles: S,
}

/// In wider sets, gathering all forced options at once costs more than it saves.
pub(super) const BATCH_WORDS: usize = 2;
/// A lane's number and its count share 32 bits. Larger counts are cut down to this.
pub(super) const MOST_OPTIONS: u32 = (1 << 14) - 1;
pub(super) const LANE_BITS: u32 = 17;

pub(super) trait Cpu: Copy {
    /// Runs `work` with this processor's instructions. They reach only code that is inlined into it.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Whether every column meets `set`.
    fn all_meet<S: Set>(self, groups: &[Lanes], set: &S) -> bool;

    /// Ties go to the first lane.
    fn fewest<S: Set>(self, groups: &[Lanes], set: &S) -> Fewest<S>;

    /// The `pext` instruction, if there is a fast one.
    fn extractor(self) -> Option<impl Fn(u64, u64) -> u64>;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn all_meet<S: Set>(self, groups: &[Lanes], set: &S) -> bool {
        groups.chunks_exact(set.words()).fold(true, |all, group| {
            let mut met = [0; 4];
            for (lanes, word) in group.iter().zip(set.as_ref()) {
                (0..4).for_each(|lane| met[lane] |= lanes.0[lane] & word);
            }
            met.iter().fold(all, |all, &met| all & (met != 0))
        })
    }

    #[inline(always)]
    fn fewest<S: Set>(self, groups: &[Lanes], set: &S) -> Fewest<S> {
        let mut best = Fewest { lane: 0, count: u32::MAX, singles: S::empty(set.words()) };
        for (index, group) in groups.chunks_exact(set.words()).enumerate() {
            for lane in 0..4 {
                let column = || group.iter().zip(set.as_ref()).map(|(lanes, word)| lanes.0[lane] & word);
                let count = column().map(u64::count_ones).sum::<u32>().min(MOST_OPTIONS);
                if count != 0 && count < best.count {
                    (best.lane, best.count) = (4 * index + lane, count);
                }
                if set.words() <= BATCH_WORDS && count == 1 {
                    best.singles
                        .as_mut()
                        .iter_mut()
                        .zip(column())
                        .for_each(|(singles, word)| *singles |= word);
                }
            }
        }
        best
    }

    fn extractor(self) -> Option<impl Fn(u64, u64) -> u64> {
        None::<fn(u64, u64) -> u64>
    }
}

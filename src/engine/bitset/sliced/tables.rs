//! A subproblem's lists, and the passes over them.

use super::planes::{FORCED, LIVE, MARKED, MOST, PLANE, Place, Planes, SIBLING, SIZED, SIZES, Slice, WORDS};
use crate::cpu::Vector;
use crate::engine::bitset::conflicts::ConflictRows;
use crate::sort;

/// Lists of places, end to end.
struct Lists {
    lengths: Vec<u16>,
    places: Vec<Place>,
}

impl Lists {
    /// Calls `visit` with the place and the list of each.
    #[inline(always)]
    fn for_each(&self, visit: impl FnMut(Place, &[Place])) {
        self.for_first(self.lengths.len(), visit);
    }

    #[inline(always)]
    fn for_first(&self, count: usize, mut visit: impl FnMut(Place, &[Place])) {
        let mut rest = &self.places[..];
        for (index, &length) in self.lengths[..count].iter().enumerate() {
            let list;
            (list, rest) = rest.split_at(length.into());
            visit((WORDS * index) as Place, list);
        }
    }
}

/// A subproblem, both ways round. The exact items come first.
pub(super) struct Tables {
    options: Lists,
    items: Lists,
    exact: usize,
}

impl Tables {
    /// `None` if the options, of which there may be [`MOST`], have too many items.
    pub fn new(conflicts: &ConflictRows, exact: &[bool], open: &[u32]) -> Option<Self> {
        // An entry is its item, above its option's place.
        let mut entries = Vec::new();
        for (place, &option) in (0..).step_by(WORDS).zip(open) {
            entries.extend(conflicts.all(option).iter().map(|&item| u64::from(item) << 32 | place));
        }
        entries.sort_unstable();
        let is_exact = |column: &[u64]| exact[(column[0] >> 32) as usize];
        let mut columns = Vec::from_iter(entries.chunk_by(|a, b| a >> 32 == b >> 32));
        if columns.len() > MOST {
            return None;
        }
        // In order of length, the ends of the loops over them are predicted.
        sort::by_key(&mut columns, |column| (!is_exact(column), column.len()));
        let items = Lists {
            lengths: columns.iter().map(|column| column.len() as u16).collect(),
            places: columns.iter().flat_map(|column| column.iter().map(|&entry| entry as Place)).collect(),
        };
        let lengths = Vec::from_iter(open.iter().map(|&option| conflicts.all(option).len() as u16));
        let mut next = Vec::from_iter(
            lengths.iter().scan(0, |end, &length| Some(std::mem::replace(end, *end + usize::from(length)))),
        );
        let mut places = vec![0; entries.len()];
        items.for_each(|item, options| {
            for &option in options {
                let next = &mut next[usize::from(option) / WORDS];
                places[*next] = item;
                *next += 1;
            }
        });
        let exact = columns.partition_point(|column| is_exact(column));
        Some(Self { options: Lists { lengths, places }, items, exact })
    }

    pub fn option_count(&self) -> usize {
        self.options.lengths.len()
    }

    /// Drops the options that clash with forced ones, and returns the lanes in which two forced ones clash.
    #[inline(always)]
    pub fn drop_clashes<V: Vector>(&self, planes: &mut Planes<V>) -> Slice<V> {
        let mut dead = Slice::none();
        self.items.for_each(
            #[inline(always)]
            |item, options| {
                let mut taken = Slice::none();
                for &option in options {
                    let forced = planes.get(FORCED, option);
                    (dead, taken) = (dead | taken & forced, taken | forced);
                }
                planes.set(MARKED, item, taken);
            },
        );
        self.options.for_each(
            #[inline(always)]
            |option, items| {
                let live = planes.get(LIVE, option) & !planes.any_marked(items) | planes.get(FORCED, option);
                planes.set(LIVE, option, live);
            },
        );
        dead
    }

    /// Marks the exact items that have one option, and notes which have each of the first `N` sizes, if that is all of them.
    /// Returns the lanes in which some item has none, and those in which some item has each size.
    #[inline(always)]
    pub fn count_options<V: Vector, const N: usize>(
        &self,
        planes: &mut Planes<V>,
    ) -> (Slice<V>, [Slice<V>; N]) {
        let (mut covered, mut seen) = (!Slice::none(), [Slice::none(); N]);
        self.items.for_first(
            self.exact,
            #[inline(always)]
            |item, options| {
                let (mut any, mut more) = (Slice::none(), [Slice::none(); N]);
                for &option in options {
                    let live = planes.get(LIVE, option);
                    for size in (1..N).rev() {
                        more[size] = more[size] | more[size - 1] & live;
                    }
                    (more[0], any) = (more[0] | any & live, any | live);
                }
                covered = covered & any;
                planes.set(MARKED, item, !more[0]);
                for size in (0..N).filter(|_| N == SIZES) {
                    let has_size = more[size] & !*more.get(size + 1).unwrap_or(&Slice::none());
                    seen[size] = seen[size] | has_size;
                    planes.set(SIZED + size * PLANE, item, has_size);
                }
            },
        );
        for item in self.exact..self.items.lengths.len() {
            planes.set(MARKED, (WORDS * item) as Place, Slice::none());
        }
        (!covered, seen)
    }

    /// Forces the live options of the marked items, and returns the lanes in which some option is newly forced.
    #[inline(always)]
    pub fn force_marked<V: Vector>(&self, planes: &mut Planes<V>) -> Slice<V> {
        let mut changed = Slice::none();
        self.options.for_each(
            #[inline(always)]
            |option, items| {
                let (before, alone) =
                    (planes.get(FORCED, option), planes.get(LIVE, option) & planes.any_marked(items));
                changed = changed | alone & !before;
                planes.set(FORCED, option, before | alone);
            },
        );
        changed
    }

    /// In each of some lanes, forces the first option of the first item that has the wanted size. Empties the lanes that are not `kept`.
    #[inline(always)]
    pub fn branch<V: Vector>(
        &self,
        planes: &mut Planes<V>,
        lanes: Slice<V>,
        wanted: [Slice<V>; SIZES],
        kept: Slice<V>,
    ) {
        let mut left = lanes;
        for item in (0..self.exact).map(|item| (WORDS * item) as Place) {
            let mut suits = Slice::none();
            for (size, wanted) in wanted.into_iter().enumerate() {
                suits = suits | planes.get(SIZED + size * PLANE, item) & wanted;
            }
            planes.set(MARKED, item, suits & left);
            left = left & !suits;
        }
        left = lanes;
        self.options.for_each(
            #[inline(always)]
            |option, items| {
                let live = planes.get(LIVE, option) & kept;
                let picked = live & planes.any_marked(items) & left;
                left = left & !picked;
                planes.set(LIVE, option, live);
                planes.set(FORCED, option, planes.get(FORCED, option) & kept | picked);
                planes.set(SIBLING, option, live & !picked);
            },
        );
    }
}

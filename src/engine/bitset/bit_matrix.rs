//! The bit matrix on a set of options, and repacking it onto fewer.

use smallvec::SmallVec;

use super::conflicts::ConflictRows;
use super::scan::{self, Lanes};
use super::set::{NARROW, Set, for_each_word};
use crate::cpu::Cpu;
use crate::model::matrix::{Item, Matrix};

#[derive(Default)]
pub(super) struct BitMatrix {
    pub words: usize,
    /// No other that a thread has searched has the same. The root has 0.
    pub stamp: u64,
    /// The option that each bit stands for.
    pub options: Vec<u32>,
    /// `words` words for each row. Rows that none of `options` is in hold stale bits.
    rows: Vec<u64>,
    /// If the bit matrix is narrow, [`Self::clashes`] for each bit.
    clashes: Vec<u64>,
    /// The items that need exactly one option, padded to whole groups with repeats of the first.
    pub exact: Vec<u32>,
    /// Their columns again, across lanes.
    pub groups: Vec<Lanes>,
    /// The other rows in use; ascending, if any item has bounds.
    others: Vec<u32>,
    /// Items that may be covered more than once and still need options, with how many.
    pub needs: Vec<(u32, u32)>,
    /// By item, how many more options it may take. Empty if no item has bounds.
    pub room: Vec<u32>,
}

/// Bits of one source word that go to one target word.
#[derive(Clone, Copy)]
struct Segment {
    source: u32,
    shift: u32,
    mask: u64,
}

impl BitMatrix {
    /// The bit matrix of a whole problem.
    pub fn new(matrix: &Matrix, conflicts: &ConflictRows, words: usize) -> Self {
        let mut packed =
            Self { words, options: (0..matrix.option_count() as u32).collect(), ..Self::default() };
        for row in 0..conflicts.row_count as u32 {
            match matrix.items.get(row as usize) {
                Some(&Item::EXACT) => packed.exact.push(row),
                Some(&Item::Primary { lo: need @ 1.., .. }) => {
                    packed.needs.push((row, need));
                    packed.others.push(row);
                }
                _ => packed.others.push(row),
            }
        }
        if matrix.items.iter().any(|item| !matches!(item, &Item::EXACT | Item::Secondary)) {
            let room = |item: &Item| if let Item::Primary { hi, .. } = *item { hi } else { 0 };
            packed.room = matrix.items.iter().map(room).collect();
        }
        packed.make_space(conflicts);
        packed.scatter(conflicts);
        packed.ready_clashes(conflicts);
        packed
    }

    /// A row, cut to the width of `like`.
    #[inline(always)]
    pub fn row<S: Set>(&self, row: u32, like: &S) -> &[u64] {
        like.nth(&self.rows, row as usize)
    }

    /// Whether every exact item has one of these options.
    #[inline(always)]
    pub fn is_coverable<C: Cpu>(&self, live: &impl Set) -> bool {
        scan::all_meet::<C::Vector>(&self.groups, live)
    }

    /// The options that share an exclusive item with the one at `bit`, or differ from it in a colour.
    #[inline(always)]
    pub fn clashes<C: Cpu, S: Set>(&self, conflicts: &ConflictRows, bit: usize, like: &S) -> S {
        let mut clashes = S::empty(like.words());
        if S::IS_NARROW {
            clashes.merge(like.nth(&self.clashes, bit), |_, ready| ready);
        } else {
            self.for_each_clash(
                conflicts,
                self.options[bit],
                like,
                #[inline(always)]
                |row, but| clashes.unite::<C::Vector>(row, but),
            );
        }
        clashes
    }

    /// Calls `visit` with each row whose members clash with an option, and the row of those that do not, if any.
    #[inline(always)]
    fn for_each_clash(
        &self,
        conflicts: &ConflictRows,
        option: u32,
        like: &impl Set,
        mut visit: impl FnMut(&[u64], Option<&[u64]>),
    ) {
        conflicts.for_each_exclusive(
            option,
            #[inline(always)]
            |row| visit(self.row(row, like), None),
        );
        if !conflicts.plain {
            for &[item, colour] in conflicts.of(option).coloured.as_chunks::<2>().0 {
                visit(self.row(item, like), Some(self.row(colour, like)));
            }
        }
    }

    #[inline(always)]
    fn ready_clashes(&mut self, conflicts: &ConflictRows) {
        fn of_width<const W: usize>(packed: &mut BitMatrix, conflicts: &ConflictRows) {
            let mut ready = std::mem::take(&mut packed.clashes);
            ready.resize(64 * W * W, 0);
            for (clashes, &option) in ready.as_chunks_mut::<W>().0.iter_mut().zip(&packed.options) {
                let mut gathered = [0; W];
                packed.for_each_clash(
                    conflicts,
                    option,
                    &[0; W],
                    #[inline(always)]
                    |row, but| {
                        for_each_word::<[u64; W]>(
                            W,
                            #[inline(always)]
                            |word| gathered[word] |= row[word] & !but.map_or(0, |but| but[word]),
                        );
                    },
                );
                *clashes = gathered;
            }
            packed.clashes = ready;
        }
        match self.words {
            1 => of_width::<1>(self, conflicts),
            NARROW => of_width::<NARROW>(self, conflicts),
            _ => {}
        }
    }

    /// The number of rows that a repack must look at.
    pub fn rows_in_use(&self) -> usize {
        self.exact.len() + self.others.len()
    }

    /// Takes on `parent`'s `open` options, for [`Self::shrink`] to pack into so many words.
    #[inline(always)]
    pub fn select<S: Set>(&mut self, parent: &Self, open: &S, words: usize) {
        self.words = words;
        self.options.resize(open.size() as usize, 0);
        let mut rest = &mut self.options[..];
        for (&(mut word), options) in open.as_ref().iter().zip(parent.options.chunks(64)) {
            let (these, later) = rest.split_at_mut(word.count_ones() as usize);
            for option in these {
                *option = options[word.trailing_zeros() as usize];
                word &= word - 1;
            }
            rest = later;
        }
    }

    /// Becomes the bit matrix of the options that were selected, given the `chosen` ones.
    #[inline(always)]
    pub fn shrink<S: Set>(
        &mut self,
        cpu: impl Cpu,
        conflicts: &ConflictRows,
        parent: &Self,
        open: &S,
        chosen: &S,
    ) {
        let rows_are_cheaper =
            parent.rows_in_use() * open.words() < 3 * self.options.len() * conflicts.length();
        let pext = if rows_are_cheaper { cpu.extractor() } else { None };
        match (pext, self.words) {
            (pext, 1) => self.pack_narrow::<S, 1>(pext, conflicts, parent, open),
            (pext, NARROW) => self.pack_narrow::<S, NARROW>(pext, conflicts, parent, open),
            (pext, _) => {
                self.keep_rows_in_use(parent, open);
                self.make_space(conflicts);
                match pext {
                    Some(pext) => self.extract(pext, parent, open),
                    None => self.scatter(conflicts),
                }
            }
        }
        self.ready_clashes(conflicts);
        self.needs.clear();
        if !parent.room.is_empty() {
            let taken = |row| chosen.common(parent.row(row, open));
            let need = |&(row, need): &(u32, u32)| (row, need.saturating_sub(taken(row)));
            self.needs.extend(parent.needs.iter().map(need).filter(|&(_, need)| need > 0));
        }
        self.room.resize(parent.room.len(), 0);
        for &row in self.others.iter().take_while(|&&row| (row as usize) < parent.room.len()) {
            self.room[row as usize] =
                parent.room[row as usize].saturating_sub(chosen.common(parent.row(row, open)));
        }
    }

    #[inline(always)]
    fn keep_rows_in_use<S: Set>(&mut self, parent: &Self, open: &S) {
        for (rows, before) in [(&mut self.exact, parent.distinct_exact()), (&mut self.others, &parent.others)]
        {
            rows.resize(before.len(), 0);
            let mut kept = 0;
            for &row in before {
                rows[kept] = row;
                kept += usize::from(!open.and(parent.row(row, open)).is_clear());
            }
            rows.truncate(kept);
        }
    }

    /// Makes a narrow bit matrix, from the parent's rows with `pext` or else from the options' lists. If there are no bounds,
    /// most exact items that have the same options as another are left out of the scans.
    #[inline(always)]
    fn pack_narrow<S: Set, const W: usize>(
        &mut self,
        pext: Option<impl Fn(u64, u64) -> u64>,
        conflicts: &ConflictRows,
        parent: &Self,
        open: &S,
    ) {
        let (mut shifts, mut bits) = (open.clone(), 0);
        for shift in shifts.as_mut() {
            (*shift, bits) = (bits, bits + u64::from(shift.count_ones()));
        }
        self.rows.resize(self.rows.len().max(conflicts.row_count * W), 0);
        let before = parent.distinct_exact();
        self.exact.resize(before.len(), 0);
        self.others.resize(parent.others.len() + before.len(), 0);
        let (rows, exact, others) =
            (self.rows.as_chunks_mut::<W>().0, &mut self.exact[..], &mut self.others[..]);
        if pext.is_none() {
            parent.others.iter().chain(before).for_each(|&row| rows[row as usize] = [0; W]);
            for (bit, &option) in self.options.iter().enumerate() {
                for &row in conflicts.all(option) {
                    rows[row as usize][bit / 64 % W] |= 1 << (bit % 64);
                }
            }
        }
        let (mut seen, mut kept, mut spare) = ([[0; W]; 128], 0, 0);
        for (is_exact, list) in [(false, &parent.others[..]), (true, before)] {
            for &row in list {
                if let Some(pext) = &pext {
                    let (mut low, mut both) = (0u64, 0u128);
                    for ((&word, &mask), &shift) in
                        parent.row(row, open).iter().zip(open.as_ref()).zip(shifts.as_ref())
                    {
                        low |= pext(word, mask).wrapping_shl(shift as u32);
                        both |= u128::from(pext(word, mask)).wrapping_shl(shift as u32);
                    }
                    rows[row as usize] =
                        std::array::from_fn(|word| if W == 1 { low } else { (both >> (64 * word)) as u64 });
                }
                let column = rows[row as usize];
                let folded = column.iter().fold(0, |folded: u64, word| folded.rotate_left(17) | word);
                let mut is_scanned = false;
                if is_exact {
                    let twin = std::mem::replace(
                        &mut seen[(folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57) as usize],
                        column,
                    );
                    is_scanned = (folded != 0) & ((twin != column) | !parent.room.is_empty());
                    exact[kept] = row;
                    kept += usize::from(is_scanned);
                }
                others[spare] = row;
                spare += usize::from((folded != 0) & !is_scanned);
            }
        }
        self.exact.truncate(kept);
        self.others.truncate(spare);
        self.make_space(conflicts);
        self.fill_groups();
    }

    fn distinct_exact(&self) -> &[u32] {
        let padding = self.exact.iter().skip(1).rev().take_while(|&&row| row == self.exact[0]).count();
        &self.exact[..self.exact.len() - padding]
    }

    #[inline(always)]
    fn make_space(&mut self, conflicts: &ConflictRows) {
        if let Some(&first) = self.exact.first() {
            self.exact.resize(self.exact.len().next_multiple_of(4), first);
        }
        if self.rows.len() < conflicts.row_count * self.words {
            self.rows.resize(conflicts.row_count * self.words, 0);
        }
        self.groups.resize(self.exact.len() / 4 * self.words, Lanes::default());
    }

    /// Fills the rows from the options' lists, in time that follows the entries.
    fn scatter(&mut self, conflicts: &ConflictRows) {
        let words = self.words;
        if 8 * self.rows_in_use() > conflicts.row_count {
            self.rows[..conflicts.row_count * words].fill(0);
        } else {
            for &row in self.exact.iter().chain(&self.others) {
                self.rows[row as usize * words..][..words].fill(0);
            }
        }
        for (bit, &option) in self.options.iter().enumerate() {
            for &row in conflicts.all(option) {
                self.rows[row as usize * words + bit / 64] |= 1 << (bit % 64);
            }
        }
        self.fill_groups();
    }

    #[inline(always)]
    fn fill_groups(&mut self) {
        let words = self.words;
        for (group, rows) in self.groups.chunks_exact_mut(words).zip(self.exact.as_chunks::<4>().0) {
            for (word, lanes) in group.iter_mut().enumerate() {
                for (lane, &row) in lanes.0.iter_mut().zip(rows) {
                    *lane = self.rows[row as usize * words + word];
                }
            }
        }
    }

    /// Fills the rows from the parent's with `pext`, in time that follows the parent's words.
    #[inline(always)]
    fn extract<S: Set>(&mut self, pext: impl Fn(u64, u64) -> u64, parent: &Self, open: &S) {
        let words = self.words;
        let mut segments = SmallVec::<[Segment; 32]>::new();
        let (mut source, mut mask) = (0, open.as_ref()[0]);
        for target in 0..words {
            segments.clear();
            let mut shift = 0;
            while shift < 64 && source < open.words() {
                // Bits that would fall off the top of this target word wait for the next one.
                segments.push(Segment { source: source as u32, shift, mask });
                let (size, space) = (mask.count_ones(), 64 - shift);
                if size > space {
                    mask = (0..space).fold(mask, |mask, _| mask & (mask - 1));
                } else {
                    source += 1;
                    mask = open.as_ref().get(source).copied().unwrap_or(0);
                }
                shift += size;
            }
            for (group, rows) in self.exact.as_chunks::<4>().0.iter().enumerate() {
                let columns = rows.map(|row| parent.row(row, open));
                let mut packed = [0; 4];
                for segment in &segments {
                    for lane in 0..4 {
                        packed[lane] |=
                            pext(columns[lane][segment.source as usize], segment.mask) << segment.shift;
                    }
                }
                self.groups[group * words + target].0 = packed;
                for lane in 0..4 {
                    self.rows[rows[lane] as usize * words + target] = packed[lane];
                }
            }
            for &row in &self.others {
                let (column, mut packed) = (parent.row(row, open), 0);
                for segment in &segments {
                    packed |= pext(column[segment.source as usize], segment.mask) << segment.shift;
                }
                self.rows[row as usize * words + target] = packed;
            }
        }
    }
}

//! Sets of options, in a fixed or a free number of words.

use crate::cpu::Vector;

/// The most words in a narrow set.
pub(super) const NARROW: usize = 2;
/// The most words that [`for_each_word`] writes out.
const UNROLLED: usize = 8;

/// A set of bits, in one word, two, or a multiple of four. Arrays give each kernel its word count at compile time;
/// `Vec` serves the rest.
pub(super) trait Set: Clone + AsRef<[u64]> + AsMut<[u64]> {
    /// The number of words, if it is fixed.
    const WORDS: Option<usize>;

    /// Narrow sets take all forced options at once, and have each option's clashes ready.
    const IS_NARROW: bool = matches!(Self::WORDS, Some(..=NARROW));

    fn empty(words: usize) -> Self;

    /// One of many sets of this width that lie end to end.
    fn nth<'a>(&self, sets: &'a [u64], index: usize) -> &'a [u64];

    #[inline(always)]
    fn words(&self) -> usize {
        self.as_ref().len()
    }

    #[inline(always)]
    fn is_clear(&self) -> bool {
        let (words, mut any) = (self.as_ref(), 0);
        for_each_word::<Self>(
            words.len(),
            #[inline(always)]
            |word| any |= words[word],
        );
        any == 0
    }

    /// Adds the members of `row` that are not in `but`, to a set that is not narrow.
    #[inline(always)]
    fn unite<V: Vector>(&mut self, row: &[u64], but: Option<&[u64]>) {
        let words = self.as_mut();
        for_each_word::<Self>(
            words.len() / V::WORDS,
            #[inline(always)]
            |index| {
                let at = index * V::WORDS;
                let barred = if let Some(but) = but { V::load(&but[at..]) } else { V::zero() };
                V::load(&words[at..]).or(V::load(&row[at..]).minus(barred)).store(&mut words[at..]);
            },
        );
    }

    /// Combines each word with the word at the same index of `other`, which must be at least as long.
    #[inline(always)]
    fn merge(&mut self, other: &[u64], combine: impl Fn(u64, u64) -> u64) {
        let other = &other[..self.words()];
        let words = self.as_mut();
        for_each_word::<Self>(
            words.len(),
            #[inline(always)]
            |word| words[word] = combine(words[word], other[word]),
        );
    }

    #[inline(always)]
    fn and(&self, other: &[u64]) -> Self {
        let mut both = self.clone();
        both.merge(other, |a, b| a & b);
        both
    }

    #[inline(always)]
    fn minus(&self, other: &[u64]) -> Self {
        let mut rest = self.clone();
        rest.merge(other, |a, b| a & !b);
        rest
    }

    #[inline(always)]
    fn common(&self, other: &[u64]) -> u32 {
        let mut count = 0;
        let (own, other) = (self.as_ref(), &other[..self.words()]);
        for_each_word::<Self>(
            own.len(),
            #[inline(always)]
            |word| count += (own[word] & other[word]).count_ones(),
        );
        count
    }

    #[inline(always)]
    fn size(&self) -> u32 {
        self.common(self.as_ref())
    }

    /// The set of one bit. An array's is read from a table, since a store to one word would stall
    /// the vector load that follows.
    #[inline(always)]
    fn single(words: usize, bit: usize) -> Self {
        static SINGLES: [[u64; 64]; 64] = {
            let (mut singles, mut bit) = ([[0; 64]; 64], 0);
            while bit < 64 {
                singles[bit][31] = 1 << bit;
                bit += 1;
            }
            singles
        };
        let mut set = Self::empty(words);
        match Self::WORDS {
            Some(1) => set.as_mut()[0] = 1 << (bit % 64),
            Some(_) => set.merge(&SINGLES[bit % 64][31 - bit / 64 % 32..], |_, single| single),
            None => set.as_mut()[bit / 64] = 1 << (bit % 64),
        }
        set
    }

    #[inline(always)]
    fn bits(self) -> Bits<Self> {
        let mut occupied = 0;
        if Self::WORDS.is_some() {
            for (index, &word) in self.as_ref().iter().enumerate() {
                occupied |= usize::from(word != 0) << index;
            }
        }
        Bits { set: self, cursor: occupied }
    }
}

/// Calls `visit` with the index of each of a set's words, or of its vectors. The usual sets take no loop, even in a build that unrolls none, as
/// the page's.
#[inline(always)]
pub(super) fn for_each_word<S: Set>(words: usize, mut visit: impl FnMut(usize)) {
    if S::WORDS.is_none_or(|words| words > UNROLLED) {
        for word in 0..words {
            visit(word);
        }
        return;
    }
    visit(0);
    if words > 1 {
        visit(1);
    }
    if words > 2 {
        visit(2);
        visit(3);
    }
    if words > 4 {
        visit(4);
        visit(5);
        visit(6);
        visit(7);
    }
}

impl<const W: usize> Set for [u64; W] {
    const WORDS: Option<usize> = Some(W);

    #[inline(always)]
    fn empty(_: usize) -> Self {
        [0; W]
    }

    #[inline(always)]
    fn nth<'a>(&self, sets: &'a [u64], index: usize) -> &'a [u64] {
        &sets.as_chunks::<W>().0[index]
    }
}

impl Set for Vec<u64> {
    const WORDS: Option<usize> = None;

    fn empty(words: usize) -> Self {
        vec![0; words]
    }

    #[inline(always)]
    fn nth<'a>(&self, sets: &'a [u64], index: usize) -> &'a [u64] {
        &sets[index * self.len()..][..self.len()]
    }
}

/// The members of a set, ascending.
pub(super) struct Bits<S> {
    set: S,
    /// For an array, a mask of its words that are not empty, so that finding the next one takes no
    /// branch. For a `Vec`, the current word.
    cursor: usize,
}

impl<S: Set> Iterator for Bits<S> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let words = self.set.as_mut();
        let index = match S::WORDS {
            Some(1) => (words[0] != 0).then_some(0)?,
            Some(count) => {
                (self.cursor != 0).then(|| (self.cursor.trailing_zeros() as usize).min(count - 1))?
            }
            None => {
                while *words.get(self.cursor)? == 0 {
                    self.cursor += 1;
                }
                self.cursor
            }
        };
        let word = words[index];
        words[index] = word & (word - 1);
        if S::WORDS.is_some() {
            self.cursor ^= usize::from(words[index] == 0) << index;
        }
        Some(64 * index + word.trailing_zeros() as usize)
    }
}

//! Which pieces are in the way of which. A set is *closed* if none of its pieces has one outside it in its way, so that it can slide.

use smallvec::SmallVec;

/// A row of bits for each piece: the pieces that must go with it.
pub(super) struct Relation {
    pieces: usize,
    words: usize,
    rows: Vec<u64>,
}

pub(super) fn has(set: &[u64], piece: usize) -> bool {
    set[piece / 64] >> (piece % 64) & 1 == 1
}

fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
            .take_while(|&rest| rest != 0);
        rests.map(move |rest| 64 * index + rest.trailing_zeros() as usize)
    })
}

pub(super) fn size(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

pub(super) fn meets(set: &[u64], other: &[u64]) -> bool {
    set.iter().zip(other).any(|(own, other)| own & other != 0)
}

impl Relation {
    /// No piece is in the way of any. There must be one.
    pub fn new(pieces: usize) -> Self {
        let words = pieces.div_ceil(64);
        Self { pieces, words, rows: vec![0; pieces * words] }
    }

    pub fn bytes(pieces: usize) -> usize {
        8 * pieces * pieces.div_ceil(64)
    }

    pub fn clear(&mut self) {
        self.rows.fill(0);
    }

    #[inline]
    pub fn put(&mut self, piece: usize, other: usize, is_in_way: bool) {
        self.rows[piece * self.words + other / 64] |= u64::from(is_in_way) << (other % 64);
    }

    #[inline]
    pub fn row(&self, piece: usize) -> &[u64] {
        &self.rows[piece * self.words..][..self.words]
    }

    /// Makes each row the least closed set that has its piece (Warshall). Returns `false` instead if only all are closed.
    pub fn close_unless_locked(&mut self) -> bool {
        if self.pieces <= 8 {
            self.close_in_one_word()
        } else {
            self.close_by_rows()
        }
        // Rows are all alike only if each has every piece.
        self.rows[self.words..].iter().zip(&self.rows).any(|(own, before)| own != before)
    }

    /// Most puzzles have so few pieces that a row is a byte, and the whole relation one word.
    fn close_in_one_word(&mut self) {
        let mut all = self.rows.iter().rev().fold(0, |all, row| all << 8 | row) | 0x8040_2010_0804_0201;
        for via in 0..self.pieces {
            all |= (all >> via & 0x0101_0101_0101_0101) * (all >> (8 * via) & 0xff);
        }
        self.rows.iter_mut().zip(all.to_le_bytes()).for_each(|(row, byte)| *row = byte.into());
    }

    fn close_by_rows(&mut self) {
        for via in 0..self.pieces {
            self.put(via, via, true);
            if self.words == 1 {
                let row = self.rows[via];
                self.rows.iter_mut().for_each(|own| *own |= row & (*own >> via & 1).wrapping_neg());
            } else {
                let row = self.row(via).to_vec();
                for own in self.rows.chunks_mut(self.words).filter(|own| has(own, via)) {
                    own.iter_mut().zip(&row).for_each(|(own, word)| *own |= word);
                }
            }
        }
    }

    /// Once it is closed, each closed set that has no smaller one within it.
    pub fn least_sets(&self) -> impl Iterator<Item = &[u64]> {
        let is_least = |&piece: &usize| {
            members(self.row(piece)).all(|other| other >= piece && has(self.row(other), piece))
        };
        (0..self.pieces).filter(is_least).map(|piece| self.row(piece))
    }

    /// Once it is closed, calls `visit` with every closed set but those of no piece and of all, until that fails.
    pub fn try_for_each_set<E>(&self, visit: &mut dyn FnMut(&[u64]) -> Result<(), E>) -> Result<(), E> {
        let none = SmallVec::<[u64; 1]>::from_elem(0, self.words);
        // Each has the pieces that are in, those that are out, and the first that may be undecided.
        let mut open = Vec::from([(none.clone(), none, 0)]);
        while let Some((inside, mut outside, first)) = open.pop() {
            for piece in (first..self.pieces).filter(|&piece| !has(&inside, piece)) {
                if !meets(self.row(piece), &outside) {
                    let more = inside.iter().zip(self.row(piece)).map(|(own, word)| own | word).collect();
                    open.push((more, outside.clone(), piece + 1));
                }
                outside[piece / 64] |= 1 << (piece % 64);
            }
            if (1..self.pieces).contains(&size(&inside)) {
                visit(&inside)?;
            }
        }
        Ok(())
    }
}

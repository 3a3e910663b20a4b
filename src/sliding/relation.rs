//! Which pieces are in the way of which. A set is *closed* if none of its pieces has one outside it in its way, so that it can slide.

/// A row of bits for each piece: the pieces that must go with it.
#[derive(Clone)]
pub(super) struct Relation {
    words: usize,
    rows: Vec<u64>,
}

pub(super) fn has(set: &[u64], piece: usize) -> bool {
    set[piece / 64] >> (piece % 64) & 1 == 1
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
        Self { words, rows: vec![0; pieces * words] }
    }

    pub fn bytes(pieces: usize) -> usize {
        8 * pieces * pieces.div_ceil(64)
    }

    pub fn pieces(&self) -> usize {
        self.rows.len() / self.words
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

    /// Makes each row the least closed set that has its piece (Warshall).
    pub fn close(&mut self) {
        for via in 0..self.pieces() {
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

    /// Once it is closed, each closed set that has no smaller one within it, unless that is all the pieces.
    pub fn least_sets(&self) -> impl Iterator<Item = &[u64]> {
        let pieces = self.pieces();
        let is_least = move |&piece: &usize| {
            let row = self.row(piece);
            size(row) < pieces
                && (0..pieces).all(|other| !has(row, other) || other >= piece && has(self.row(other), piece))
        };
        (0..pieces).filter(is_least).map(|piece| self.row(piece))
    }

    /// Once it is closed, calls `visit` with every closed set but those of no piece and of all, until that fails.
    pub fn try_for_each_set<E>(&self, visit: &mut dyn FnMut(&[u64]) -> Result<(), E>) -> Result<(), E> {
        // Each has the pieces that are in, those that are out, and the first that may be undecided.
        let mut open = vec![(vec![0; self.words], vec![0; self.words], 0)];
        while let Some((inside, mut outside, first)) = open.pop() {
            for piece in (first..self.pieces()).filter(|&piece| !has(&inside, piece)) {
                if !meets(self.row(piece), &outside) {
                    let more = inside.iter().zip(self.row(piece)).map(|(own, word)| own | word).collect();
                    open.push((more, outside.clone(), piece + 1));
                }
                outside[piece / 64] |= 1 << (piece % 64);
            }
            if (1..self.pieces()).contains(&size(&inside)) {
                visit(&inside)?;
            }
        }
        Ok(())
    }
}

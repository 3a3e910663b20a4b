//! `pext` and `pdep` for many words under one mask, without those instructions.
//!
//! A bit must move down by the number of gaps in the mask below it. It does so in six stages, one for each binary digit
//! of that number from the lowest, and no two bits ever meet (H. S. Warren, *Hacker's Delight*, 7-4).

use super::Vector;

/// The stages for one mask.
pub(crate) struct Butterfly<V> {
    mask: V,
    /// For each stage, the places from which bits move down, and those at which they arrive.
    from: [V; 6],
    to: [V; 6],
}

impl<V: Vector> Butterfly<V> {
    #[inline(always)]
    pub fn new(mask: u64) -> Self {
        let mut stages = Self { mask: V::splat(mask), from: [V::zero(); 6], to: [V::zero(); 6] };
        let (mut places, mut gaps) = (mask, !mask << 1);
        for stage in 0..6 {
            let mut is_odd = gaps;
            for doubling in 0..6 {
                is_odd ^= is_odd << (1 << doubling);
            }
            let (from, to) = (places & is_odd, (places & is_odd) >> (1 << stage));
            (stages.from[stage], stages.to[stage]) = (V::splat(from), V::splat(to));
            (places, gaps) = (places ^ from | to, gaps & !is_odd);
        }
        stages
    }

    /// The bits under the mask, at the bottom of each word. The bits above them may hold anything.
    #[inline(always)]
    pub fn extract(&self, words: V) -> V {
        self.down(5, self.down(4, self.down(3, self.down(2, self.down(1, self.down(0, words))))))
    }

    /// The bottom bits of each word, spread under the mask.
    #[inline(always)]
    pub fn deposit(&self, words: V) -> V {
        self.up(0, self.up(1, self.up(2, self.up(3, self.up(4, self.up(5, words)))))).and(self.mask)
    }

    #[inline(always)]
    fn down(&self, stage: usize, words: V) -> V {
        words.blend(words.shift_down(1 << stage), self.to[stage])
    }

    #[inline(always)]
    fn up(&self, stage: usize, words: V) -> V {
        words.blend(words.shift_up(1 << stage), self.from[stage])
    }
}

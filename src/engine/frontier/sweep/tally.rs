//! Counts in one word each: exact below 2^63, and above that as floats that are rounded up.
//!
//! Exact counts grow with the length of a problem, so one for each state would take quadratic memory.

use num_bigint::BigUint;

use crate::count::below;

/// The bit that marks a float. An exponent and a mantissa follow.
const ROUNDED: u64 = 1 << 63;
/// This leaves room for an exponent of more than the most options.
const MANTISSA_BITS: u32 = 36;

/// A float's word is greater than any exact one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tally(pub u64);

impl Tally {
    pub fn is_exact(self) -> bool {
        self.0 < ROUNDED
    }

    /// The mantissa and the exponent.
    fn parts(self) -> (u64, u32) {
        if self.is_exact() {
            (self.0, 0)
        } else {
            (self.0 % (1 << MANTISSA_BITS), ((self.0 - ROUNDED) >> MANTISSA_BITS) as u32)
        }
    }

    /// No less than the sum.
    #[inline]
    pub fn plus(self, other: Self) -> Self {
        let sum = Self(self.0.saturating_add(other.0));
        if sum.is_exact() { sum } else { self.rounded_sum(other) }
    }

    fn rounded_sum(self, other: Self) -> Self {
        let terms = [self.parts(), other.parts()];
        let mut exponent = terms[0].1.max(terms[1].1);
        let aligned = terms.map(|(mantissa, own)| mantissa.div_ceil(1 << (exponent - own).min(63)));
        let mut mantissa = aligned[0] + aligned[1];
        while mantissa >> MANTISSA_BITS != 0 {
            (mantissa, exponent) = (mantissa.div_ceil(2), exponent + 1);
        }
        Self(ROUNDED | u64::from(exponent) << MANTISSA_BITS | mantissa)
    }

    /// Picks each term with a chance of exactly its share of this sum. What rounding has added goes to `None`.
    pub fn pick(self, terms: &[Self], rng: &mut fastrand::Rng) -> Option<usize> {
        let unit = terms.iter().map(|term| term.parts().1).min()?;
        let scaled = |tally: Self| BigUint::from(tally.parts().0) << (tally.parts().1 - unit);
        let rank = below(&scaled(self), rng);
        let mut end = BigUint::ZERO;
        terms.iter().position(|&term| {
            end += scaled(term);
            rank < end
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(tally: Tally) -> BigUint {
        BigUint::from(tally.parts().0) << tally.parts().1
    }

    #[test]
    fn sums_are_exact_or_barely_too_great() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut tallies = vec![Tally(0), Tally(ROUNDED - 1), Tally(1)];
        for _ in 0..3000 {
            let reach = if rng.bool() { 3 } else { tallies.len() };
            let [a, b] = [3, reach].map(|reach| tallies[tallies.len() - 1 - rng.usize(..reach)]);
            let (sum, exact) = (a.plus(b), value(a) + value(b));
            let slack = if exact.bits() < 64 { BigUint::ZERO } else { &exact >> 33 };
            assert!(value(sum) >= exact && value(sum) <= exact + slack, "{a:?} and {b:?}");
            tallies.push(sum);
        }
        assert!(value(tallies[3000]).bits() > 200);
    }

    #[test]
    fn a_pick_goes_by_shares_and_fails_in_the_slack() {
        let mut rng = fastrand::Rng::with_seed(0);
        let one = Tally(1 << 62);
        let two = one.plus(one);
        let (total, mut seen) = (two.plus(two).plus(one), [0usize; 3]);
        (0..5000).for_each(|_| seen[total.pick(&[one, two], &mut rng).unwrap_or(2)] += 1);
        assert!(seen[0].abs_diff(1000) < 120 && seen[1].abs_diff(2000) < 140, "{seen:?}");
    }
}

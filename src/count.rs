//! Counts of any size.

use std::fmt;
use std::num::ParseIntError;
use std::ops::AddAssign;
use std::str::FromStr;

use num_bigint::BigUint;

/// A number of solutions. It never overflows.
///
/// ```
/// let count = polycover::Count::from(9356);
/// assert_eq!(count, 9356);
/// assert_eq!(count.to_string(), "9356");
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The count as a machine word, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// About the count, or infinity if it is too large for a float.
    pub fn to_f64(&self) -> f64 {
        let (top, shift) = self.leading();
        top * shift.exp2()
    }

    /// About its share of a whole, from 0 to 1, however large both are; 0 if the whole is 0.
    pub fn share_of(&self, whole: &Self) -> f64 {
        let ((top, shift), (whole_top, whole_shift)) = (self.leading(), whole.leading());
        if whole_top == 0.0 { 0.0 } else { top / whole_top * (shift - whole_shift).exp2() }
    }

    /// It multiplies in pairs, so that a long product does not take quadratic time.
    pub(crate) fn product(mut factors: Vec<BigUint>) -> Self {
        while factors.len() > 1 {
            factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
        }
        Self(factors.into_iter().product())
    }

    /// The leading bits, and how many follow them.
    pub(crate) fn leading(&self) -> (f64, f64) {
        let shift = self.0.bits().saturating_sub(64);
        (u64::try_from(&self.0 >> shift).unwrap_or(0) as f64, shift as f64)
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(count.into())
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl FromStr for Count {
    type Err = ParseIntError;

    /// Reads decimal digits.
    fn from_str(digits: &str) -> Result<Self, ParseIntError> {
        digits.parse::<u64>().map(Self::from).or_else(|error| digits.parse().map(Self).map_err(|_| error))
    }
}

pub(crate) fn gcd<T: Copy + Default + PartialEq + std::ops::Rem<Output = T>>(a: T, b: T) -> T {
    if b == T::default() { a } else { gcd(b, a % b) }
}

/// A uniform number below a positive bound, by rejection.
pub(crate) fn below(bound: &BigUint, rng: &mut fastrand::Rng) -> BigUint {
    let digits = bound.bits().div_ceil(32);
    loop {
        let number = BigUint::new((0..digits).map(|_| rng.u32(..)).collect()) >> (32 * digits - bound.bits());
        if number < *bound {
            return number;
        }
    }
}

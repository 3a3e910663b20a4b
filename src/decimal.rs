//! Exact decimal numbers, for costs.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};
use crate::limits;

/// A number with up to nine decimal places, held exactly. It is read and displayed as `2.5` or `-3`.
///
/// ```
/// use polycover::Decimal;
///
/// assert_eq!("2.50".parse::<Decimal>()?, Decimal::new(25, 1)?);
/// assert_eq!(Decimal::new(-300, 2)?.to_string(), "-3");
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// Not a multiple of ten, unless `places` is 0.
    digits: i64,
    places: u32,
}

impl Decimal {
    /// `digits`, with the point so many places from the right. Fails if that needs more than nine.
    pub fn new(digits: i64, places: u32) -> Result<Self> {
        Some(Self::trimmed(digits, places))
            .filter(|number| number.places <= limits::PLACES)
            .ok_or_else(too_fine)
    }

    pub(crate) fn trimmed(mut digits: i64, mut places: u32) -> Self {
        while places > 0 && digits % 10 == 0 {
            (digits, places) = (digits / 10, if digits == 0 { 0 } else { places - 1 });
        }
        Self { digits, places }
    }

    /// The decimal places that it needs.
    pub fn places(self) -> u32 {
        self.places
    }

    /// Its value, if that is whole.
    pub fn to_i64(self) -> Option<i64> {
        self.in_units(0)
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        self.digits as f64 / 10i64.pow(self.places) as f64
    }

    /// How many units of some decimal place it is; `None` unless that is a whole number that fits.
    pub(crate) fn in_units(self, places: u32) -> Option<i64> {
        self.digits.checked_mul(10i64.pow(places.checked_sub(self.places)?))
    }

    pub(crate) fn checked_add(self, other: Self) -> Option<Self> {
        let places = self.places.max(other.places);
        Some(Self::trimmed(self.in_units(places)?.checked_add(other.in_units(places)?)?, places))
    }
}

fn too_fine() -> Error {
    Error::input(format!("a cost has at most {} decimal places", limits::PLACES))
}

impl From<i64> for Decimal {
    fn from(digits: i64) -> Self {
        Self { digits, places: 0 }
    }
}

impl From<Decimal> for serde_json::Value {
    fn from(number: Decimal) -> Self {
        number.to_i64().map_or_else(|| number.to_f64().into(), Self::from)
    }
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Ok(whole) = text.parse::<i64>() {
            return Ok(whole.into());
        }
        let fault = || {
            Error::input(format!("a cost is a number within ±2^53, such as 5 or 2.5, not {}", quoted(text)))
        };
        let is_fraction = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let (whole, fraction) =
            text.split_once('.').filter(|parts| is_fraction(parts.1)).ok_or_else(fault)?;
        let fraction = fraction.trim_end_matches('0');
        if fraction.len() > limits::PLACES as usize {
            return Err(too_fine().noting(&format!("round {}", quoted(text))));
        }
        let zero = if whole.ends_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
        let digits = [whole, zero, fraction].concat().parse().map_err(|_| fault())?;
        Ok(Self { digits, places: fraction.len() as u32 })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.places == 0 {
            return self.digits.fmt(f);
        }
        let (size, unit, places) = (self.digits.unsigned_abs(), 10u64.pow(self.places), self.places as usize);
        f.pad_integral(self.digits > 0, "", &format!("{}.{:0places$}", size / unit, size % unit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_and_shown_exactly() {
        let shown = |text: &str| text.parse::<Decimal>().ok().map(|number| number.to_string());
        for (text, expected) in [
            ("+7", "7"),
            ("-0.05", "-0.05"),
            (".5", "0.5"),
            ("-.0", "0"),
            ("10.0", "10"),
            ("1.0000000010", "1.000000001"),
        ] {
            assert_eq!(shown(text).as_deref(), Some(expected));
        }
        for text in ["", ".", "1.", "1,5", "1.-5", "1e3", "x.5", "0.0000000001", "92233720368547758.09"] {
            assert_eq!(shown(text), None, "{text}");
        }
        assert_eq!(Decimal::trimmed(1, 1).checked_add(Decimal::trimmed(-110, 2)), Some((-1).into()));
    }
}

//! Boards whose sides are ranges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::error::{Error, Result, quoted};
use crate::limits;

const TIMES: [char; 4] = ['x', 'X', '×', '*'];

/// The boards of a [`Family`](crate::Family), numbered from 0 with the last range varying fastest.
///
/// ```
/// let boards = polycover::Boards::parse("nx2n", Some("3..5"))?;
/// assert_eq!((boards.count(), boards.name(1)), (3, "4x8".into()));
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Boards {
    /// The only board, if there are no `sides`.
    text: String,
    /// Each one's first value, and its number of values.
    ranges: Vec<(u64, usize)>,
    /// Each one's range, and the factor on that.
    sides: Vec<(usize, u64)>,
}

impl Boards {
    /// Reads a size in which a side may be a range such as `1..12`, or `n` or a multiple of it such as `2n`. `n` is
    /// then the range of that. Any other text is one board for [`Board::parse`](crate::Board::parse).
    pub fn parse(text: &str, n: Option<&str>) -> Result<Self> {
        let mut boards = Self { text: text.into(), ranges: Vec::new(), sides: Vec::new() };
        let sides = Vec::from_iter(text.split(TIMES).map(str::trim));
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        // A drawing may have all these marks too, but then it has no number beside a range, nor `n` alone for a side.
        let has_n = sides.iter().any(|side| side.strip_suffix('n').is_some_and(is_digits));
        let has_range = text.contains("..") && text.contains(|c: char| c.is_ascii_digit());
        let is_sizes = sides.len() > 1
            && (has_n || has_range)
            && sides.iter().all(|side| side.chars().all(|c| c.is_ascii_digit() || ".= n".contains(c)));
        if n.is_some() && !(is_sizes && has_n) {
            let cause = "`n` is for a board whose sides are `n` or multiples of it, such as `nx2n`";
            return Err(Error::input(cause));
        } else if !is_sizes {
            return Ok(boards);
        } else if sides.len() > 3 {
            return Err(Error::input("a size has two sides or, for cubes, three"));
        }
        let mut range_of_n = None;
        for side in sides {
            let next = boards.ranges.len();
            let (range, factor) = match side.strip_suffix('n').filter(|factor| is_digits(factor)) {
                Some("") => (*range_of_n.get_or_insert(next), 1),
                Some(factor) => (*range_of_n.get_or_insert(next), factor.parse().unwrap_or(u64::MAX)),
                None => (next, 1),
            };
            if range == next {
                let missing = || Error::input("a side is `n`, but `n` has no range, such as `1..8`");
                let text = if range_of_n == Some(next) { n.ok_or_else(missing)? } else { side };
                boards.ranges.push(values(text)?);
            }
            let (first, count) = boards.ranges[range];
            if !(1..=limits::COORDINATE as u64).contains(&factor.saturating_mul(first + count as u64 - 1)) {
                return Err(bad_length());
            }
            boards.sides.push((range, factor));
        }
        checked_product(boards.bases()).map(|_| boards)
    }

    /// How many there are: one or more.
    pub fn count(&self) -> usize {
        self.bases().product()
    }

    /// One of them, as [`Board::parse`](crate::Board::parse) reads it.
    pub fn name(&self, board: usize) -> String {
        let lengths = Vec::from_iter(self.lengths(board).iter().map(u64::to_string));
        if lengths.is_empty() { self.text.clone() } else { lengths.join("x") }
    }

    fn bases(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.ranges.iter().map(|range| range.1)
    }

    /// A board's sides; none if it was not given by ranges.
    pub(super) fn lengths(&self, board: usize) -> Vec<u64> {
        let above = digits(board, self.bases()).1;
        let length = |&(range, factor): &(usize, u64)| factor * (self.ranges[range].0 + above[range] as u64);
        self.sides.iter().map(length).collect()
    }

    /// Each board with the product of its sides, in ascending order of that and then of their numbers. The work follows
    /// the boards that are taken, however long the ranges are.
    pub(crate) fn ascending(&self) -> impl Iterator<Item = (u128, usize)> {
        let entry = |board| Reverse((self.lengths(board).into_iter().map(u128::from).product(), board));
        let mut next = BinaryHeap::from([entry(0)]);
        std::iter::from_fn(move || {
            let Reverse((product, board)) = next.pop()?;
            // A board comes after just one other: that which is a step shorter in the last range that has moved.
            let mut stride = 1;
            for base in self.bases().rev() {
                let above = board / stride % base;
                next.extend((above + 1 < base).then(|| entry(board + stride)));
                if above > 0 {
                    break;
                }
                stride *= base;
            }
            Some((product, board))
        })
    }
}

/// The first value of a number or a range, and how many it has.
fn values(text: &str) -> Result<(u64, usize)> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let [first, last] = [first, last.trim_start_matches('=')].map(|end| end.trim().parse::<u64>().ok());
    match first.zip(last).filter(|&(first, last)| 0 < first && first <= last) {
        Some((_, last)) if last > limits::COORDINATE as u64 => Err(bad_length()),
        Some((first, last)) => Ok((first, (last - first) as usize + 1)),
        None => Err(Error::input(format!(
            "{} is neither a number from 1 nor a rising range such as `1..12`",
            quoted(text)
        ))),
    }
}

fn bad_length() -> Error {
    Error::input(format!("a side is from 1 to {}", limits::COORDINATE))
}

/// The number of all combinations, if that is within the limit.
pub(super) fn checked_product(mut bases: impl Iterator<Item = usize>) -> Result<usize> {
    let product = bases.try_fold(1, usize::checked_mul).filter(|&product| product <= limits::MEMBERS);
    product.ok_or_else(|| Error::input(format!("the ranges give more than {} puzzles", limits::MEMBERS)))
}

/// A number's digits in mixed bases, after what is left above them.
pub(super) fn digits(
    mut number: usize,
    bases: impl DoubleEndedIterator<Item = usize>,
) -> (usize, Vec<usize>) {
    let mut digits = Vec::new();
    for base in bases.rev() {
        digits.insert(0, number % base);
        number /= base;
    }
    (number, digits)
}

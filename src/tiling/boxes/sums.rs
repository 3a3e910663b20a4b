//! The lengths that a row of pieces can have.

use super::problem::Boxes;

/// Lengths of rows along one axis from which they are too dense to rule much out.
const MOST_SUMS: usize = 4096;
/// Additions at most in finding the lengths, which take a few milliseconds.
const MOST_SUMMING: usize = 1_000_000;

/// Ascending from 0, up to the board's side.
pub(super) struct Sums(pub Vec<u32>);

impl Sums {
    /// Along one axis, with no more copies than there are unless `is_unlimited`; `None` if the lengths are too many to be of use.
    pub fn new(boxes: &Boxes, axis: usize, is_unlimited: bool) -> Option<Self> {
        let (mut sums, mut seen) = (vec![0], foldhash::HashSet::from_iter([0]));
        let mut steps = 0;
        for stock in &boxes.stocks {
            // Only the sums that the last copy added can lead to new ones.
            let mut first = 0;
            for _ in 0..if is_unlimited && stock.hi > 0 { u64::MAX } else { stock.hi } {
                let fresh = std::mem::replace(&mut first, sums.len())..sums.len();
                steps += fresh.len() * stock.shapes.len();
                for (index, shape) in
                    fresh.flat_map(|index| stock.shapes.iter().map(move |shape| (index, shape)))
                {
                    let sum = sums[index] + shape[axis];
                    sums.extend((sum <= boxes.board.size[axis] && seen.insert(sum)).then_some(sum));
                }
                (sums.len() <= MOST_SUMS && steps <= MOST_SUMMING).then_some(())?;
                if first == sums.len() {
                    break;
                }
            }
        }
        sums.sort_unstable();
        Some(Self(sums))
    }

    pub fn each_axis(boxes: &Boxes) -> [Option<Self>; 3] {
        [0, 1, 2].map(|axis| Self::new(boxes, axis, false))
    }
}

/// The longest row within a length, as far as the sums are known.
pub(super) fn longest(sums: &Option<Sums>, length: u32) -> u32 {
    sums.as_ref().map_or(length, |sums| sums.0[sums.0.partition_point(|&sum| sum <= length) - 1])
}

/// The board without the margins that no row of pieces reaches. Any packing can be pushed into it.
pub(super) fn usable(boxes: &Boxes) -> [u32; 3] {
    let sums = Sums::each_axis(boxes);
    [0, 1, 2].map(|axis| longest(&sums[axis], boxes.board.size[axis]))
}

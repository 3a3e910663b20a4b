//! What areas alone say about the numbers of copies.

use std::collections::BTreeMap;

/// Things of one size that cover free cells: a kind of piece or, last of all, the empty cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stock {
    pub size: u64,
    pub lo: u64,
    pub hi: u64,
}

/// The least and the most area that the stocks cover together.
pub(super) fn range(stocks: &[Stock]) -> (u128, u128) {
    let sum =
        |count: fn(&Stock) -> u64| stocks.iter().map(|stock| u128::from(stock.size * count(stock))).sum();
    (sum(|stock| stock.lo), sum(|stock| stock.hi))
}

/// The stocks with each count narrowed to what the others leave of `area`. They must be able to
/// [cover](covers) it.
pub(super) fn narrowed(stocks: &[Stock], area: u64) -> Vec<Stock> {
    let ((least, most), area) = (range(stocks), u128::from(area));
    let narrow = |&Stock { size, lo, hi }: &Stock| {
        let wide = u128::from(size);
        let at_most = (area - (least - u128::from(size * lo))) / wide;
        let at_least = area.saturating_sub(most - u128::from(size * hi)).div_ceil(wide);
        Stock { size, lo: lo.max(at_least as u64), hi: hi.min(at_most as u64) }
    };
    stocks.iter().map(narrow).collect()
}

/// Whether some allowed numbers of copies add up to `area`.
pub(super) fn covers(stocks: &[Stock], area: usize) -> bool {
    let Some(spare) = (area as u128).checked_sub(range(stocks).0) else { return false };
    let extras: Vec<Stock> =
        stocks.iter().map(|stock| Stock { lo: 0, hi: stock.hi - stock.lo, ..*stock }).collect();
    sums(&extras, spare as usize)[spare as usize]
}

/// For each area up to `most`, whether some of the copies add up to it. Lower counts are ignored.
pub(super) fn sums(stocks: &[Stock], most: usize) -> Vec<bool> {
    let mut copies = BTreeMap::<usize, u64>::new();
    for stock in stocks.iter().filter(|stock| stock.hi > 0) {
        *copies.entry(stock.size as usize).or_default() += stock.hi;
    }
    let mut reached = vec![false; most + 1];
    reached[0] = true;
    for (size, copies) in copies {
        for start in 0..size.min(most + 1) {
            // How many more steps of this size can be taken from the last area reached without it.
            let mut steps = 0;
            for reached in reached[start..].iter_mut().step_by(size) {
                if *reached {
                    steps = copies;
                } else if steps > 0 {
                    (*reached, steps) = (true, steps - 1);
                }
            }
        }
    }
    reached
}

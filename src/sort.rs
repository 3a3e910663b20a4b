//! Sorting.
//!
//! The standard sorts compile to about 10 KB for each key or comparison, which slows the build. Outside the hot
//! paths, [`by`] and [`by_key`] share one copy. They are stable.

use std::cmp::Ordering;
use std::hash::Hash;

pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|a, b| compare(&items[a], &items[b]));
    swaps.into_iter().enumerate().for_each(|(place, other)| items.swap(place, other));
}

/// Each value once, ascending.
pub(crate) fn set_of<T: Ord + Hash>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut values = Vec::from_iter(foldhash::HashSet::from_iter(values));
    by(&mut values, Ord::cmp);
    values
}

/// Sorts numbers that all differ and are below 2^31. A few are placed by counting the lesser ones, which takes no branch.
pub(crate) fn distinct(numbers: &mut [u32]) {
    const FEW: usize = 16;
    if numbers.len() > FEW {
        return numbers.sort_unstable();
    }
    let mut padded = [i32::MAX; FEW];
    padded.iter_mut().zip(&*numbers).for_each(|(place, &number)| *place = number as i32);
    let mut ranks = [0u32; FEW];
    for &other in &padded[..numbers.len()] {
        ranks.iter_mut().zip(padded).for_each(|(rank, number)| *rank += u32::from(other < number));
    }
    (0..numbers.len()).for_each(|place| numbers[ranks[place] as usize] = padded[place] as u32);
}

/// For each place in turn, the place to swap it with.
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..len {
        // An item whose own place is filled already has moved to where that place was swapped with.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    #[test]
    fn sorts_as_the_standard_sort_does() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut items = Vec::from_iter((0..seed).map(|place| (rng.u8(..20), place)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);

            let expected = Vec::from_iter((0..seed as u32 % 20).map(|place| place * 100_000_000));
            let mut numbers = expected.clone();
            rng.shuffle(&mut numbers);
            super::distinct(&mut numbers);
            assert_eq!(numbers, expected);
        }
    }
}

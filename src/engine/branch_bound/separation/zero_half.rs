//! Zero-half cuts: half the sum of some upper bounds, rounded down. It cuts where the bounds are tight and add up to an
//! odd number, and each fractional option is in an even number of them. Such sums come from elimination modulo 2.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;

use crate::engine::branch_bound::cut::Cut;
use crate::engine::branch_bound::problem::Problem;
use crate::sort;
use crate::tuning::{self, tolerance::INTEGRALITY};

/// A sum of tight rows, modulo 2.
#[derive(Clone)]
struct Sum {
    /// By place among the fractional options, and among the tight rows.
    options: FixedBitSet,
    rows: FixedBitSet,
    /// Whether what the whole options leave of its bound is odd.
    is_odd: bool,
}

/// The cut from some items' rows. A whole option that is in an odd number of them adds its own bound of 1.
fn cut(
    problem: &Problem,
    items: impl Iterator<Item = usize>,
    is_whole: &FixedBitSet,
    ticks: &mut u64,
) -> Option<Cut> {
    let mut bound = 0u64;
    let mut times = HashMap::<u32, u32>::default();
    for item in items {
        bound += u64::from(problem.matrix.items[item].bounds().1);
        problem.columns.of(item).iter().for_each(|&option| *times.entry(option).or_default() += 1);
        *ticks += 10 * problem.columns.of(item).len() as u64;
    }
    let mut options = Vec::new();
    for (option, times) in times {
        let is_raised = times % 2 == 1 && is_whole.contains(option as usize);
        bound += u64::from(is_raised);
        // A coefficient above 1 is lowered to 1, which only weakens the cut.
        options.extend((times + u32::from(is_raised) >= 2).then_some(option));
    }
    Some(Cut::at_most(options, (bound / 2).try_into().ok()?))
}

pub(super) fn separate(
    problem: &Problem,
    support: &[(u32, f64)],
    tuning: &tuning::Cuts,
    ticks: &mut u64,
) -> Vec<Cut> {
    let matrix = problem.matrix;
    let (whole, mut parts): (Vec<(u32, f64)>, Vec<_>) =
        support.iter().partition(|part| part.1 > 1.0 - INTEGRALITY);
    sort::by(&mut parts, |a, b| b.1.total_cmp(&a.1));
    if parts.len() > tuning.most_fractional {
        return Vec::new();
    }
    let is_whole: FixedBitSet = whole.iter().map(|part| part.0 as usize).collect();
    // By item: what the whole options leave of its bound, and its fractional options with their sum.
    let mut rows =
        Vec::from_iter(matrix.items.iter().map(|item| (i64::from(item.bounds().1), Vec::new(), 0.0)));
    whole.iter().flat_map(|part| matrix.option(part.0)).for_each(|entry| rows[entry.item()].0 -= 1);
    for (place, &(option, value)) in parts.iter().enumerate() {
        for entry in matrix.option(option) {
            rows[entry.item()].1.push(place);
            rows[entry.item()].2 += value;
        }
    }
    let is_tight = |&item: &usize| {
        let (room, places, sum) = &rows[item];
        !problem.is_coloured[item]
            && problem.heaviest[item] == 1
            && !places.is_empty()
            && *sum > *room as f64 - tuning.least_excess
    };
    let tight = Vec::from_iter((0..rows.len()).filter(is_tight).take(2 * tuning.most_fractional));
    let single = |(place, &item): (usize, &usize)| {
        let mut sum = Sum {
            options: FixedBitSet::with_capacity(parts.len()),
            rows: FixedBitSet::with_capacity(tight.len()),
            is_odd: rows[item].0 % 2 != 0,
        };
        sum.options.extend(rows[item].1.iter().copied());
        sum.rows.insert(place);
        sum
    };
    let mut sums = Vec::from_iter(tight.iter().enumerate().map(single));

    // The largest values are eliminated first, since each that stays takes its half off the excess.
    let mut found = Vec::new();
    for place in 0..parts.len() {
        let having = (0..sums.len()).filter(|&index| sums[index].options.contains(place));
        let Some(pivot) = having.min_by_key(|&index| sums[index].rows.count_ones(..)) else { continue };
        let pivot = sums.swap_remove(pivot);
        *ticks += 2 * sums.len() as u64;
        for sum in sums.iter_mut().filter(|sum| sum.options.contains(place)) {
            sum.options.symmetric_difference_with(&pivot.options);
            sum.rows.symmetric_difference_with(&pivot.rows);
            sum.is_odd ^= pivot.is_odd;
            *ticks += 50 + (parts.len() + tight.len()) as u64 / 16;
            let mut loss = 0.0;
            let is_near = |place: usize| {
                loss += parts[place].1;
                loss < 1.0 - 2.0 * tuning.least_excess
            };
            if sum.is_odd
                && sum.options.ones().all(is_near)
                && sum.rows.count_ones(..) <= tuning.most_summed_rows
            {
                found.push((loss, sum.rows.clone()));
            }
        }
    }
    sort::by(&mut found, |a, b| a.0.total_cmp(&b.0).then(a.1.count_ones(..).cmp(&b.1.count_ones(..))));
    let cuts = found.iter().take(tuning.most_per_round);
    let cuts =
        cuts.filter_map(|(_, rows)| cut(problem, rows.ones().map(|place| tight[place]), &is_whole, ticks));
    cuts.filter(|cut| cut.terms.len() <= tuning.most_options).collect()
}

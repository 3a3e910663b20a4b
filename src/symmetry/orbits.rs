//! Orbital branching: cuts a symmetric problem into jobs, of which no two are images of each other.
//!
//! Take an item that needs an option, and the orbits of its options in turn. A solution meets some
//! orbit first, in a subset of it. The group permutes those subsets, so one job for each class of
//! subsets is enough, and that job goes on with the subset's stabiliser. Nothing here depends on
//! the item's bounds, or on the group's fixing it.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::burnside::merge;
use super::group::Group;
use crate::job::{Job, Step};
use crate::model::matrix::{Entry, Matrix};
use crate::presolve::{Residual, reduce};
use crate::sort;
use crate::tuning::{self, Tuning};

/// A job that is carried onto itself by each of `stabiliser`.
struct Part {
    job: Job,
    stabiliser: Vec<u32>,
    share: f64,
}

/// Jobs whose solutions, mapped through their images, are each solution of `matrix` once.
pub(crate) fn split(matrix: &Matrix, group: &Group, tuning: &Tuning) -> Vec<Job> {
    let tuning = &tuning.symmetry;
    let mut parts =
        VecDeque::from([Part { job: Job::default(), stabiliser: group.elements().collect(), share: 1.0 }]);
    let mut jobs = Vec::new();
    let mut steps = tuning.most_steps;
    let least_share = tuning.least_share.max(matrix.entries().len() as f64 / tuning.cutting_entries).min(1.0);
    while let Some(part) = parts.pop_front() {
        if part.stabiliser.len() == 1 || part.share < least_share {
            jobs.push(part.job);
        } else if let Some(residual) = reduce(matrix, &part.job.steps) {
            match branch(matrix, group, &part, &residual, &mut steps, tuning) {
                Some(children) => parts.extend(children),
                None => jobs.push(part.job),
            }
        }
    }
    jobs
}

/// `None` if no item has few enough subsets, or the jobs would take more than the `steps` that are left.
fn branch(
    matrix: &Matrix,
    group: &Group,
    part: &Part,
    residual: &Residual,
    steps: &mut usize,
    tuning: &tuning::Symmetry,
) -> Option<Vec<Part>> {
    let candidates = candidates(group, &part.stabiliser, residual, tuning.candidate_items);
    let (stabiliser, orbits, children) = candidates.iter().find_map(|column| {
        // Where the whole group has too many subsets, the part of it that fixes the item may not.
        let fixes = |&element: &u32| group.image(element, column) == *column;
        let stabilisers = [part.stabiliser.clone(), part.stabiliser.iter().copied().filter(fixes).collect()];
        stabilisers.into_iter().filter(|stabiliser| stabiliser.len() > 1).find_map(|stabiliser| {
            let orbits = orbits(group, &stabiliser, column);
            let subsets: Option<Vec<_>> =
                orbits.iter().map(|orbit| subsets(matrix, orbit, tuning.most_subsets)).collect();
            Some((stabiliser, orbits, subsets?))
        })
    })?;

    let (mut parts, mut before) = (Vec::new(), part.job.steps.clone());
    for (orbit, subsets) in orbits.iter().zip(children) {
        let mut seen = HashSet::default();
        for subset in subsets {
            if seen.contains(&subset) {
                continue;
            }
            let (mut fixing, mut images) = (Vec::new(), Vec::new());
            for &element in &stabiliser {
                let image = group.image(element, &subset);
                fixing.extend((image == subset).then_some(element));
                if seen.insert(image) {
                    images.extend(part.job.images.iter().map(|&outer| group.product(outer, element)));
                }
            }
            let decide = |&option: &u32| {
                if subset.contains(&option) { Step::Force(option) } else { Step::Exclude(option) }
            };
            *steps = steps.checked_sub(before.len() + orbit.len() + images.len())?;
            let job = Job { steps: before.iter().copied().chain(orbit.iter().map(decide)).collect(), images };
            parts.push(Part {
                job,
                stabiliser: fixing,
                share: part.share / (orbits.len() as f64 + 1.0).powi(subset.len() as i32),
            });
        }
        before.extend(orbit.iter().map(|&option| Step::Exclude(option)));
    }
    Some(parts)
}

/// The options of the few best items to branch on: those with the fewest orbits of options and,
/// among them, those whose options rule out the most.
fn candidates(group: &Group, stabiliser: &[u32], residual: &Residual, most: usize) -> Vec<Vec<u32>> {
    let Residual { matrix, origin, .. } = residual;
    let sizes = matrix.column_sizes();
    let leader =
        |&option: &u32| stabiliser.iter().map(|&element| group.apply(element, option)).fold(option, u32::min);
    let mut by_orbit: Vec<(u32, u32)> = origin.iter().map(leader).zip(0..).collect();
    by_orbit.sort_unstable();
    // For each item: the last orbit seen, the number of orbits, and the reach of their options.
    let mut scores = vec![(None, 0u64, 0u64); sizes.len()];
    for (leader, option) in by_orbit {
        let reach: u64 = matrix.option(option).iter().map(|entry| u64::from(sizes[entry.item()])).sum();
        for entry in matrix.option(option) {
            let score = &mut scores[entry.item()];
            if score.0 != Some(leader) {
                *score = (Some(leader), score.1 + 1, score.2 + reach);
            }
        }
    }
    let mut items: Vec<usize> = (0..sizes.len()).filter(|&item| matrix.items[item].need() > 0).collect();
    sort::by_key(&mut items, |&item| (scores[item].1, std::cmp::Reverse(scores[item].2)));
    items.dedup_by_key(|item| (scores[*item].1, scores[*item].2));
    let column = |&item: &usize| {
        let has = |(_, option): &(&u32, &[Entry])| option.iter().any(|entry| entry.item() == item);
        origin.iter().zip(matrix.options()).filter(has).map(|(&option, _)| option).collect()
    };
    items.iter().take(most).map(column).collect()
}

/// The orbits that meet `column`, the largest first: later jobs are smaller, so the ones that
/// symmetry helps least go there.
fn orbits(group: &Group, stabiliser: &[u32], column: &[u32]) -> Vec<Vec<u32>> {
    let mut seen = HashSet::default();
    let orbit = |&option: &u32| -> Vec<u32> {
        let mut orbit: Vec<u32> = stabiliser.iter().map(|&element| group.apply(element, option)).collect();
        orbit.retain(|&image| seen.insert(image));
        orbit.sort_unstable();
        orbit
    };
    let mut orbits: Vec<Vec<u32>> = column.iter().map(orbit).filter(|orbit| !orbit.is_empty()).collect();
    sort::by_key(&mut orbits, |orbit| std::cmp::Reverse(orbit.len()));
    orbits
}

/// The subsets of some options, bar the empty one, whose options do not clash; `None` if too many.
pub(super) fn subsets(matrix: &Matrix, orbit: &[u32], most: usize) -> Option<Vec<Vec<u32>>> {
    let mut subsets = vec![Vec::new()];
    let mut entries = Vec::new();
    for &option in orbit {
        for index in 0..subsets.len() {
            entries.clear();
            entries.extend(subsets[index].iter().chain([&option]).flat_map(|&member| matrix.option(member)));
            if merge(matrix, &mut entries) {
                subsets.push([&subsets[index][..], &[option]].concat());
            }
        }
        if subsets.len() > most {
            return None;
        }
    }
    Some(subsets.split_off(1))
}

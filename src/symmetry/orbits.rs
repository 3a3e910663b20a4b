//! Orbital branching: cuts a symmetric problem into jobs, of which no two are images of each other.
//!
//! Take an item that needs an option, and the orbits of its options in turn. A solution meets some
//! orbit first, in a subset of it. The group permutes those subsets, so one job for each class of
//! subsets is enough, and that job goes on with the subset's stabiliser. Nothing here depends on
//! the item's bounds, or on the group's fixing it.

use std::collections::VecDeque;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use foldhash::HashSet;

use super::group::Group;
use crate::job::{Job, Step};
use crate::model::matrix::{Item, Matrix, NO_COLOUR};
use crate::presolve::Coverage;
use crate::sort;
use crate::tuning::{self, Tuning};

/// A job that is carried onto itself by each of `stabiliser`.
struct Part {
    job: Job,
    stabiliser: Vec<u32>,
    share: f64,
    /// The options that were live before its last steps, and the number of its steps until then.
    inherited: (Rc<[u32]>, usize),
}

/// What a part's steps leave. This is far cheaper than a residual problem, and there are hundreds of parts.
struct Rest {
    live: Rc<[u32]>,
    /// For each item, the live options that have it; 0 if its colour is settled.
    sizes: Vec<u32>,
    needy: Vec<usize>,
}

impl Rest {
    /// `None` if no solution is left.
    fn new(matrix: &Matrix, Part { job, inherited: (before, known), .. }: &Part) -> Option<Self> {
        let coverage = Coverage::of(matrix, job.steps.iter().filter_map(|step| step.forced()))?;
        let mut decided = FixedBitSet::with_capacity(matrix.option_count());
        decided.extend(job.steps[*known..].iter().map(|step| step.option() as usize));
        let is_live = |&option: &u32| !decided[option as usize] && coverage.fits(option);
        let live: Rc<[u32]> = before.iter().copied().filter(is_live).collect();
        let mut sizes = vec![0; matrix.items.len()];
        live.iter()
            .for_each(|&option| matrix.option(option).iter().for_each(|entry| sizes[entry.item()] += 1));
        sizes.iter_mut().zip(coverage.bounds()).for_each(|(size, (_, room))| *size *= u32::from(room > 0));
        let needy = Vec::from_iter((0..sizes.len()).filter(|&item| coverage.items[item].need() > 0));
        needy.iter().all(|&item| sizes[item] > 0).then_some(Self { live, sizes, needy })
    }
}

/// Jobs whose solutions, mapped through their images, are each solution of `matrix` once. A plain search is
/// forecast to take so many ticks; a short one would not repay many jobs.
pub(crate) fn split(matrix: &Matrix, group: &Group, ticks: f64, tuning: &Tuning) -> Vec<Job> {
    let tuning = &tuning.symmetry;
    let choosable = (0..matrix.option_count() as u32).filter(|&option| matrix.is_choosable(option));
    let inherited = (choosable.collect(), 0);
    let mut parts = VecDeque::from([Part {
        job: Job::default(),
        stabiliser: group.elements().collect(),
        share: 1.0,
        inherited,
    }]);
    let mut jobs = Vec::new();
    let mut steps = tuning.most_steps;
    let least_share = tuning.least_share.max(matrix.entries().len() as f64 / tuning.cutting_entries).min(1.0);
    let enough_jobs = (ticks / tuning.ticks_per_job).max(tuning.least_jobs);
    while let Some(part) = parts.pop_front() {
        if part.stabiliser.len() == 1
            || part.share < least_share
            || (jobs.len() + parts.len()) as f64 > enough_jobs
        {
            jobs.push(part.job);
        } else if let Some(rest) = Rest::new(matrix, &part) {
            match branch(matrix, group, &part, &rest, &mut steps, tuning) {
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
    rest: &Rest,
    steps: &mut usize,
    tuning: &tuning::Symmetry,
) -> Option<Vec<Part>> {
    let candidates = candidates(matrix, group, &part.stabiliser, rest, tuning.candidate_items);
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
                inherited: (rest.live.clone(), part.job.steps.len()),
            });
        }
        before.extend(orbit.iter().map(|&option| Step::Exclude(option)));
    }
    Some(parts)
}

/// The options of the few best items to branch on: those with the fewest orbits of options and,
/// among them, those whose options rule out the most.
fn candidates(matrix: &Matrix, group: &Group, stabiliser: &[u32], rest: &Rest, most: usize) -> Vec<Vec<u32>> {
    let Rest { live, sizes, needy } = rest;
    // For each item: the last orbit seen, the number of orbits, and the reach of their options.
    let mut scores = vec![(u32::MAX, 0u64, 0u64); sizes.len()];
    // The stabiliser keeps the live options live, so each orbit has a least one.
    for &leader in live
        .iter()
        .filter(|&&option| stabiliser.iter().all(|&element| group.apply(element, option) >= option))
    {
        let reach: u64 = matrix.option(leader).iter().map(|entry| u64::from(sizes[entry.item()])).sum();
        for &element in stabiliser {
            for entry in matrix.option(group.apply(element, leader)) {
                let (last, orbits, reaches) = &mut scores[entry.item()];
                let is_new = u64::from(std::mem::replace(last, leader) != leader);
                (*orbits, *reaches) = (*orbits + is_new, *reaches + is_new * reach);
            }
        }
    }
    let mut items = Vec::from_iter(needy.iter().map(|&item| (scores[item].1, !scores[item].2, item)));
    sort::by(&mut items, Ord::cmp);
    items.dedup_by_key(|item| (item.0, item.1));
    let has = |option: u32, item: usize| matrix.option(option).iter().any(|entry| entry.item() == item);
    let column = |&(_, _, item): &(u64, u64, usize)| {
        live.iter().copied().filter(|&option| has(option, item)).collect()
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
    // This is the test of `Matrix::join`, whose sorting would be most of the time of a short search. For each item of the
    // option that is being added, `places` has its place there, from 1.
    let (mut places, mut marks) = (vec![0u32; matrix.items.len()], Vec::new());
    for &option in orbit {
        let own = matrix.option(option);
        own.iter().zip(1..).for_each(|(entry, place)| places[entry.item()] = place);
        for index in 0..subsets.len() {
            marks.clear();
            marks.extend(own.iter().map(|entry| u64::from(entry.mark)));
            let mut shared = subsets[index]
                .iter()
                .flat_map(|&member| matrix.option(member))
                .filter(|entry| places[entry.item()] > 0);
            let fits = shared.all(|entry| {
                let mark = &mut marks[places[entry.item()] as usize - 1];
                match matrix.items[entry.item()] {
                    Item::Primary { hi, .. } => {
                        *mark += u64::from(entry.mark);
                        *mark <= hi.into()
                    }
                    Item::Secondary => entry.mark != NO_COLOUR && *mark == u64::from(entry.mark),
                }
            });
            if fits {
                subsets.push([&subsets[index][..], &[option]].concat());
            }
        }
        own.iter().for_each(|entry| places[entry.item()] = 0);
        if subsets.len() > most {
            return None;
        }
    }
    Some(subsets.split_off(1))
}

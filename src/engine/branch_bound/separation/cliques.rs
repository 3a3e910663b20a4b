//! Clique cuts: of options that all clash with each other, at most one is chosen.

use fixedbitset::FixedBitSet;

use crate::engine::branch_bound::cut::Cut;
use crate::engine::branch_bound::problem::Problem;
use crate::sort;
use crate::tuning::{self, tolerance::INTEGRALITY};

/// The options that clash with one, itself among them.
fn clashing(problem: &Problem, option: u32, ticks: &mut u64) -> FixedBitSet {
    let matrix = problem.matrix;
    let mut set = FixedBitSet::with_capacity(problem.costs.len());
    for &entry in matrix.option(option) {
        let column = problem.columns.of(entry.item());
        *ticks += column.len() as u64;
        if matrix.is_coloured(entry) {
            let differs = |&&other: &&u32| !matrix.option(other).contains(&entry);
            set.extend(column.iter().filter(differs).map(|&other| other as usize));
        } else if matrix.is_sole(entry) {
            set.extend(column.iter().map(|&other| other as usize));
        }
    }
    set
}

/// Grows a clique greedily from each fractional option. One that the values break is then *lifted*: it takes in options
/// that they do not have.
pub(super) fn separate(
    problem: &Problem,
    support: &[(u32, f64)],
    tuning: &tuning::Cuts,
    ticks: &mut u64,
) -> Vec<Cut> {
    let mut parts = Vec::from_iter(support.iter().copied().filter(|part| part.1 < 1.0 - INTEGRALITY));
    sort::by(&mut parts, |a, b| b.1.total_cmp(&a.1));
    parts.truncate(tuning.most_fractional.min(tuning.most_clash_bits / problem.costs.len().max(1)));
    let clashes = Vec::from_iter(parts.iter().map(|part| clashing(problem, part.0, ticks)));
    *ticks += 3 * parts.len().pow(2) as u64;
    let mut cliques = Vec::new();
    for start in 0..parts.len() {
        let is_rival = |of: usize, other: usize| other != of && clashes[of].contains(parts[other].0 as usize);
        let rivals = Vec::from_iter((0..parts.len()).filter(|&other| is_rival(start, other)));
        for &second in rivals.iter().take(tuning.seconds) {
            let mut members = vec![start, second];
            for &other in &rivals {
                members.extend(members.iter().all(|&member| is_rival(member, other)).then_some(other));
            }
            *ticks += 5 * rivals.len() as u64;
            let sum: f64 = members.iter().map(|&member| parts[member].1).sum();
            members.sort_unstable();
            cliques.extend((sum > 1.0 + tuning.least_excess).then_some((sum, members)));
        }
    }
    sort::by(&mut cliques, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    cliques.dedup_by(|a, b| a.1 == b.1);

    let lifted = |(_, members): &(f64, Vec<usize>)| {
        let mut options = Vec::from_iter(members.iter().map(|&member| parts[member].0));
        let mut common = clashes[members[0]].clone();
        members.iter().for_each(|&member| common.intersect_with(&clashes[member]));
        options.iter().for_each(|&option| common.remove(option as usize));
        while let Some(option) = common.minimum().filter(|_| options.len() < tuning.most_options) {
            common.intersect_with(&clashing(problem, option as u32, ticks));
            common.remove(option);
            options.push(option as u32);
        }
        Cut::at_most(options, 1)
    };
    cliques.iter().take(tuning.most_per_round).map(lifted).collect()
}

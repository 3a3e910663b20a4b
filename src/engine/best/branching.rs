//! Where to split a node.
//!
//! Leaving out one option hardly moves a bound. Ryan and Foster's rule asks instead whether two items
//! share an option, which rules many out either way.

use foldhash::HashMap;

use super::finish::Finish;
use super::node::Domain;
use super::relaxation::Relaxation;
use super::{Decision, Problem, Quest};
use crate::engine::lp::{Simplex, Status};
use crate::model::matrix::Item;

/// Values within this of a whole number count as whole.
pub(super) const WHOLE: f64 = 1e-5;
/// The most pairs of items that one option is looked at for.
const PAIRS: usize = 4096;

/// The splits that are tried at a node, and the ticks of a trial for each entry of the relaxation.
const CANDIDATES: usize = 8;
const TRIAL: u64 = 40;

/// Two decisions that share a node's solutions between them, the likelier first. Each closes an open option.
pub(super) type Split = [Decision; 2];

/// A few splits of a node that has open options, the most promising first.
pub(super) fn candidates(problem: &Problem, domain: &Domain, support: &[(u32, f64)]) -> Vec<Split> {
    let fractional = || support.iter().filter(|part| part.1 < 1.0 - WHOLE);
    // For an exact item and another: how much they are together, and a mark of the options that they share.
    let mut pairs = HashMap::<(u32, u32), (f64, u64)>::default();
    let (mut covered, mut marks) = (HashMap::<u32, f64>::default(), fastrand::Rng::with_seed(0));
    for &(option, value) in fractional() {
        let (entries, mark) = (problem.matrix.option(option), marks.u64(..));
        let is_exact = |item: u32| problem.matrix.items[item as usize] == Item::EXACT;
        for exact in entries.iter().map(|entry| entry.item).filter(|&item| is_exact(item)) {
            *covered.entry(exact).or_default() += value;
            for other in
                entries.iter().map(|entry| entry.item).filter(|&other| other > exact || !is_exact(other))
            {
                if entries.len().pow(2) <= PAIRS {
                    let pair = pairs.entry((exact, other)).or_default();
                    *pair = (pair.0 + value, pair.1 ^ mark);
                }
            }
        }
    }
    // Items with few options are the nearest to being settled.
    let size = |item: u32| problem.columns.of(item as usize).len() as f64;
    let mut scored: Vec<_> = pairs
        .into_iter()
        .filter(|&((exact, _), (together, _))| together > WHOLE && together < covered[&exact] - WHOLE)
        .map(|(pair, (together, mark))| {
            (together.min(1.0 - together) * (size(pair.0) + size(pair.1)).recip(), pair, together, mark)
        })
        .collect();
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut seen = foldhash::HashSet::default();
    let split = |&(_, (exact, other), together, _): &(f64, (u32, u32), f64, u64)| {
        let [yes, no] = [Decision::Together(exact, other), Decision::Apart(exact, other)];
        if together > 0.3 { [yes, no] } else { [no, yes] }
    };
    let mut splits: Vec<Split> =
        scored.iter().filter(|pair| seen.insert(pair.3)).take(CANDIDATES).map(split).collect();
    splits.extend(splits.is_empty().then(|| likeliest(domain, support)));
    splits
}

/// The split on the option that the relaxation has most of, short of all.
pub(super) fn likeliest(domain: &Domain, support: &[(u32, f64)]) -> Split {
    let highest = support.iter().filter(|part| part.1 < 1.0 - WHOLE).max_by(|a, b| a.1.total_cmp(&b.1));
    let option = highest.or(support.first()).map_or(domain.open[0], |part| part.0);
    [Decision::Force(option), Decision::Exclude(option)]
}

/// The split that a plain search would make: on the cheapest option of the needy item that has the fewest.
pub(super) fn plainest(&Finish { quest, domain, prices, target, .. }: &Finish) -> Option<Split> {
    let mut items = vec![(0u32, (u64::MAX, 0)); domain.coverage.items.len()];
    for (option, price) in prices.affordable(target) {
        for entry in quest.problem.matrix.option(option) {
            let (size, cheapest) = &mut items[entry.item()];
            (*size, *cheapest) = (*size + 1, (price, option).min(*cheapest));
        }
    }
    let needy =
        items.into_iter().zip(&domain.coverage.items).filter(|(item, kind)| kind.need() > 0 && item.0 > 0);
    let (_, (_, option)) = needy.map(|(item, _)| item).min()?;
    Some([Decision::Force(option), Decision::Exclude(option)])
}

/// Tries each split for a few pivots, and returns the one that raises both bounds the most, with
/// their mean rise in grains and the ticks that this took.
pub(super) fn strongest(
    finish: &Finish,
    relaxation: &Relaxation,
    simplex: &Simplex,
    splits: &[Split],
) -> (Split, f64, u64) {
    let (Quest { problem, must_stop, .. }, mut spent) = (finish.quest, 0);
    let (cutoff, ticks) = (relaxation.cutoff(finish.target) + 1.0, TRIAL * relaxation.program.size() as u64);
    let mut gain = |decision: Decision| {
        let (mut child, mut closed) = (simplex.clone(), Vec::new());
        decision.for_each_closed(problem, |option| closed.extend(relaxation.column(option)));
        child.close(closed.into_iter());
        let status = child.solve(cutoff, ticks, must_stop);
        spent += child.ticks() - simplex.ticks() + relaxation.program.size() as u64;
        let reached =
            if matches!(status, Status::Infeasible(_)) { cutoff } else { child.objective().min(cutoff) };
        (reached - simplex.objective()).max(1e-6)
    };
    let mut best = (0.0, splits[0]);
    for &split in splits.iter().take_while(|_| !must_stop()) {
        let gains = split.map(&mut gain);
        if gains[0] * gains[1] > best.0 {
            best = (gains[0] * gains[1], split);
        }
    }
    (best.1, best.0.sqrt(), spent)
}

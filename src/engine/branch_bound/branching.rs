//! Where to split a node.
//!
//! Leaving out one option hardly moves a bound. Ryan and Foster's rule asks instead whether two items
//! share an option, which rules many out either way.

use foldhash::HashMap;

use super::enumeration::Enumeration;
use super::globals::Globals;
use super::node::{Decision, Domain};
use super::pseudocosts::{Candidate, Pseudocosts, Split};
use super::relaxation::Solved;
use crate::engine::lp::Status;
use crate::model::matrix::{Entry, Item};
use crate::sort;
use crate::tuning::tolerance::INTEGRALITY;

/// The splits of a node that has open options, the most promising first.
pub(super) fn candidates(
    Globals { problem, tuning, .. }: Globals,
    domain: &Domain,
    support: &[(u32, f64)],
) -> Vec<Candidate> {
    let fractional = || support.iter().filter(|part| part.1 < 1.0 - INTEGRALITY);
    // For an exact item and another: how much they are together, and a hash of the options that they share.
    let mut pairs = HashMap::<(u32, u32), (f64, u64)>::default();
    let (mut covered, mut hashes) = (HashMap::<u32, f64>::default(), fastrand::Rng::with_seed(0));
    for &(option, value) in fractional() {
        let (entries, hash) = (problem.matrix.option(option), hashes.u64(..));
        let is_exact = |item: u32| problem.matrix.items[item as usize] == Item::EXACT;
        for exact in entries.iter().map(|entry| entry.item).filter(|&item| is_exact(item)) {
            *covered.entry(exact).or_default() += value;
            for other in
                entries.iter().map(|entry| entry.item).filter(|&other| other > exact || !is_exact(other))
            {
                if entries.len().pow(2) <= tuning.branch_bound.most_pairs {
                    let pair = pairs.entry((exact, other)).or_default();
                    *pair = (pair.0 + value, pair.1 ^ hash);
                }
            }
        }
    }
    // Items with few options are the nearest to being settled.
    let size = |item: u32| problem.columns.of(item as usize).len() as f64;
    let mut scored: Vec<_> = pairs
        .into_iter()
        .filter(|&((exact, _), (together, _))| {
            together > INTEGRALITY && together < covered[&exact] - INTEGRALITY
        })
        .map(|(pair, (together, hash))| {
            (together.min(1.0 - together) * (size(pair.0) + size(pair.1)).recip(), pair, together, hash)
        })
        .collect();
    sort::by(&mut scored, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut seen = foldhash::HashSet::default();
    let candidate =
        |[yes, no]: Split, share: f64| Candidate { split: [yes, no], moves: [1.0 - share, share] };
    scored.retain(|pair| seen.insert(pair.3));
    let of_pair = |&(_, (exact, other), together, _): &(f64, (u32, u32), f64, u64)| {
        candidate([Decision::Together(exact, other), Decision::Apart(exact, other)], together)
    };
    let mut splits = Vec::from_iter(scored.iter().map(of_pair));

    // An option with no exact item is in no pair, so it stands for itself.
    let is_exact = |entry: &Entry| problem.matrix.items[entry.item()] == Item::EXACT;
    let is_single =
        |part: &&(u32, f64)| splits.is_empty() || !problem.matrix.option(part.0).iter().any(is_exact);
    let mut options = Vec::from_iter(fractional().filter(is_single));
    sort::by(&mut options, |a, b| (a.1 - 0.5).abs().total_cmp(&(b.1 - 0.5).abs()));
    // Options with equal values often say the same, so the first few are spread over the list.
    let stride = 1 + options.len() / (8 * tuning.branch_bound.new_candidates);
    let spread = (0..stride).flat_map(|first| options.iter().skip(first).step_by(stride));
    splits.extend(spread.map(|part| candidate([Decision::Force(part.0), Decision::Exclude(part.0)], part.1)));
    splits.extend(splits.is_empty().then(|| candidate(likeliest(domain, support), 0.5)));
    splits
}

/// The split on the option that the relaxation has most of, short of all.
pub(super) fn likeliest(domain: &Domain, support: &[(u32, f64)]) -> Split {
    let highest = support.iter().filter(|part| part.1 < 1.0 - INTEGRALITY).max_by(|a, b| a.1.total_cmp(&b.1));
    let option = highest.or(support.first()).map_or(domain.open[0], |part| part.0);
    [Decision::Force(option), Decision::Exclude(option)]
}

/// The split that a plain search would make: on the cheapest option of the item that has the fewest, among those
/// that need one.
pub(super) fn fewest_options(
    &Enumeration { globals, domain, reduced, target, .. }: &Enumeration,
) -> Option<Split> {
    let mut items = vec![(0u32, (u64::MAX, 0)); domain.coverage.items.len()];
    for (option, cost) in reduced.within_gap(target) {
        for entry in globals.problem.matrix.option(option) {
            let (size, cheapest) = &mut items[entry.item()];
            (*size, *cheapest) = (*size + 1, (cost, option).min(*cheapest));
        }
    }
    let needy =
        items.into_iter().zip(&domain.coverage.items).filter(|(item, kind)| kind.need() > 0 && item.0 > 0);
    let (_, (_, option)) = needy.map(|(item, _)| item).min()?;
    Some([Decision::Force(option), Decision::Exclude(option)])
}

/// The winner of strong branching.
pub(super) struct Strongest {
    pub split: Split,
    /// The geometric mean of what its two sides add to the bound, in multiples of the granularity.
    pub gain: f64,
    /// The ticks of all the trials.
    pub ticks: u64,
}

/// Strong branching: tries each split for a few pivots, and takes the one that raises both bounds the most, or the first
/// that raises one past the target. The side with the lower bound comes first.
pub(super) fn strongest(
    enumeration: &Enumeration,
    solved: &Solved,
    splits: &[Candidate],
    pseudocosts: &mut Pseudocosts,
) -> Strongest {
    let Globals { problem, budget, tuning, .. } = enumeration.globals;
    let Solved { relaxation, simplex, .. } = solved;
    let cutoff = relaxation.cutoff(enumeration.target) + 1.0;
    let size = relaxation.program.size() as u64;
    let mut ticks = 0;
    let mut gain = |decision: Decision| {
        let mut closed = Vec::new();
        decision.for_each_closed(problem, |option| closed.extend(relaxation.column(option)));
        let mut child = simplex.clone();
        child.close(closed.into_iter());
        let status = child.solve(cutoff, tuning.branch_bound.trial_per_entry * size, &|| budget.must_stop());
        ticks += child.ticks() - simplex.ticks() + size;
        let reached =
            if matches!(status, Status::Infeasible(_)) { cutoff } else { child.objective().min(cutoff) };
        (reached - simplex.objective()).max(1e-6)
    };
    let (mut best, mut best_product) = (splits[0].split, 0.0);
    for &candidate in splits.iter().take_while(|_| !budget.must_stop()) {
        let gains = candidate.split.map(&mut gain);
        pseudocosts.record(candidate, gains);
        let ends_one_side = simplex.objective() + gains[0].max(gains[1]) > cutoff - 1.0;
        if ends_one_side || gains[0] * gains[1] > best_product {
            (best, best_product) = (candidate.split, gains[0] * gains[1]);
            best.rotate_left(usize::from(gains[0] > gains[1]));
        }
        if ends_one_side {
            break;
        }
    }
    Strongest { split: best, gain: best_product.sqrt(), ticks }
}

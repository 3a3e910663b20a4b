//! Finding cuts that the root's relaxed solution breaks.

mod cliques;
mod knapsack;
mod zero_half;

use super::cut::{Cut, Cuts};
use super::globals::Globals;
use super::node::Node;
use super::problem::Problem;
use super::reduced_costs::ReducedCosts;
use super::relaxation::{Relaxation, Solved};
use crate::engine::lp::{Basis, Status};
use crate::sort;

/// The cuts that a relaxed solution breaks, the deepest first. Adds its ticks.
fn separate(globals: Globals, solved: &Solved, ticks: &mut u64) -> Vec<Cut> {
    let (problem, tuning, support) = (globals.problem, &globals.tuning.cuts, solved.support());
    let mut values = vec![0.0; problem.costs.len()];
    support.iter().for_each(|&(option, value)| values[option as usize] = value);
    // At the root, every option is a column, and they are in order.
    let mut cuts = knapsack::separate(problem, (&values, solved.simplex.reduced_costs()), tuning, ticks);
    if cuts.is_empty() {
        cuts.extend(cliques::separate(problem, &support, tuning, ticks));
        cuts.extend(zero_half::separate(problem, &support, tuning, ticks));
    }
    sort::by(&mut cuts, Ord::cmp);
    cuts.dedup();
    let scored = |cut: Cut| {
        let (excess, depth) = cut.excess(&values);
        (excess >= tuning.least_kept_excess).then_some((depth, cut))
    };
    let mut scored = Vec::from_iter(cuts.into_iter().filter_map(scored));
    sort::by(&mut scored, |a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(tuning.most_per_round).map(|cut| cut.1).collect()
}

/// What rounds of cuts have done for the root.
pub(super) struct Strengthened {
    pub cuts: usize,
    pub reduced: ReducedCosts,
    pub(super) basis: Basis,
}

/// Adds rounds of cuts for about so many ticks, from a basis that solves the root. The problem keeps the ones that bind,
/// if they raise the bound by `least_gain`. No node may be in progress.
pub(super) fn strengthen(
    globals: Globals,
    mut basis: Basis,
    least_gain: f64,
    most_ticks: u64,
    all_ticks: &mut u64,
) -> Option<Strengthened> {
    let Globals { problem, budget, tuning, .. } = globals;
    let domain = Node::root().domain(problem)?;
    let first_cut = (problem.costs.len() + problem.matrix.items.len()) as u32;
    let mut trial = Problem::new(problem.matrix, problem.costs.clone());
    let mut cuts = Vec::<Cut>::new();
    let (mut ticks, mut first_objective) = (0, None);
    for round in 0.. {
        let relaxation = Relaxation::new(&trial, &domain, &basis, 0, tuning.branch_bound.perturbation);
        let mut simplex = relaxation.start();
        let status = simplex.solve(f64::INFINITY, most_ticks, &|| budget.must_stop());
        let mut spent = simplex.ticks() + 20 * relaxation.program.size() as u64;
        let solved = Solved { relaxation: &relaxation, simplex, ticks: 0 };
        let objective = solved.simplex.objective();
        let gain = (objective - *first_objective.get_or_insert(objective)) * problem.granularity as f64;
        let most_rounds = tuning.cuts.most_rounds[usize::from(problem.has_weights())];
        let is_in_vain = gain < least_gain * (round as f64 / most_rounds as f64);
        let is_last =
            is_in_vain || status != Status::Optimal || round == most_rounds || ticks + spent > most_ticks;
        let new = if is_last { Vec::new() } else { separate(globals, &solved, &mut spent) };
        budget.spend(spent);
        ticks += spent;
        *all_ticks += spent;

        // Cuts that do not bind go, and new ones begin with their sums basic.
        let mut duals = solved.duals();
        let cut_duals = duals.split_off(problem.matrix.items.len());
        basis = solved.basis();
        let mut is_slack = vec![false; cuts.len()];
        for (cut, _) in basis.extract_if(.., |basic| basic.0 >= first_cut) {
            is_slack[(cut - first_cut) as usize] = true;
        }
        let binding = cuts.into_iter().zip(cut_duals).zip(is_slack).filter(|cut| !cut.1).map(|cut| cut.0);
        let kept_duals: Vec<f64>;
        (cuts, kept_duals) = binding.unzip();
        if new.is_empty() {
            (gain >= least_gain && !cuts.is_empty()).then_some(())?;
            problem.cuts.set(Cuts::new(problem.matrix, &cuts)).ok()?;
            duals.extend(kept_duals);
            return Some(Strengthened {
                cuts: cuts.len(),
                reduced: ReducedCosts::new(problem, &domain, &duals)?,
                basis,
            });
        }
        basis.extend((cuts.len()..cuts.len() + new.len()).map(|cut| (first_cut + cut as u32, 1.0)));
        cuts.extend(new);
        trial.cuts = Cuts::new(problem.matrix, &cuts).into();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle;
    use crate::presolve::reduce;
    use crate::tuning;

    /// Any values may be offered: a cut must hold whatever suggested it.
    #[test]
    fn every_solution_obeys_every_cut() {
        let mut found = [0; 3];
        for seed in 0..6000 {
            let matrix = if seed % 2 == 0 { oracle::small_matrix(seed) } else { oracle::knapsacks(seed) };
            let Some(problem) = reduce(&matrix, &[]) else { continue };
            let solutions = oracle::by_subsets(&problem.matrix);
            let problem = Problem::new(&problem.matrix, vec![0; problem.origin.len()]);
            let mut rng = fastrand::Rng::with_seed(seed);
            let value = |option| {
                Some((option, [0.0, 0.5, 0.5, 0.5, 1.0, 0.3][rng.usize(..6)])).filter(|part| part.1 > 0.0)
            };
            let support = Vec::from_iter((0..problem.costs.len() as u32).filter_map(value));
            let mut values = vec![0.0; problem.costs.len()];
            support.iter().for_each(|&(option, value)| values[option as usize] = value);
            let (order, tuning) = (Vec::from_iter(values.iter().map(|_| rng.f64())), &tuning::Cuts::DEFAULT);
            let cuts = [
                cliques::separate(&problem, &support, tuning, &mut 0),
                zero_half::separate(&problem, &support, tuning, &mut 0),
                knapsack::separate(&problem, (&values, &order), tuning, &mut 0),
            ];
            for (found, cuts) in found.iter_mut().zip(cuts) {
                for Cut { terms, bounds } in cuts {
                    *found += 1;
                    for solution in &solutions {
                        let sum =
                            terms.iter().filter(|term| solution.contains(&term.0)).map(|term| term.1).sum();
                        assert!(
                            (bounds.0..=bounds.1).contains(&sum),
                            "seed {seed}: {terms:?} against {solution:?}"
                        );
                    }
                }
            }
        }
        assert!(found.iter().all(|&found| found > 200), "{found:?}");
    }
}

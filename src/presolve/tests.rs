//! Reductions and proofs against brute force.

use super::probing::unblocked;
use super::*;
use crate::model::matrix::Matrix;
use crate::oracle::{self, Listing};
use crate::tuning::Tuning;

static TINY: Tuning = Tuning::tiny();

/// Residual problems, with their seeds and their solutions.
fn cases() -> impl Iterator<Item = (u64, Matrix, Listing)> {
    let matrices = (0..1200)
        .flat_map(|seed| [(seed, oracle::small_matrix(seed)), (seed, oracle::structured_matrix(seed))]);
    matrices.filter_map(|(seed, matrix)| {
        let matrix = reduce(&matrix, &[])?.matrix;
        Some((seed, matrix.clone(), oracle::by_decisions(&matrix)))
    })
}

#[test]
fn probing_keeps_every_solution() {
    let mut blocked = 0;
    for (seed, matrix, solutions) in cases().filter(|case| !case.2.is_empty()) {
        let left = unblocked(&matrix, &TINY.presolve);
        assert!(solutions.iter().flatten().all(|option| left.contains(option)), "seed {seed}");
        blocked += matrix.option_count() - left.len();
    }
    assert!(blocked > 1000, "{blocked}");
}

#[test]
fn a_prepared_problem_has_a_solution_just_if_the_original_has() {
    let mut with_slack = 0;
    for (seed, matrix, solutions) in cases() {
        let prepared = Prepared::new(&matrix, &TINY);
        let found = prepared
            .as_ref()
            .map(|prepared| oracle::by_decisions(&prepared.problem.matrix))
            .unwrap_or_default();
        assert_eq!(found.is_empty(), solutions.is_empty(), "seed {seed}");
        for (Prepared { problem, restorer, .. }, solution) in prepared.iter().cycle().zip(found) {
            let restored = restorer.restore(problem.widen(solution.iter().copied()).collect());
            assert!(oracle::is_solution(&matrix, &restored), "seed {seed}");
            with_slack += usize::from(restored.len() < solution.len());
        }
    }
    assert!(with_slack > 50, "{with_slack}");
}

#[test]
fn implied_slack_keeps_each_solution_once() {
    let mut changed = 0;
    for (seed, matrix, solutions) in cases() {
        let Some(exact) = with_slack(&matrix, &TINY.presolve) else { continue };
        let mut found = oracle::by_decisions(&exact);
        found
            .iter_mut()
            .for_each(|solution| solution.retain(|&option| (option as usize) < matrix.option_count()));
        assert_eq!(oracle::sorted(found), solutions, "seed {seed}");
        changed += usize::from(!solutions.is_empty());
    }
    assert!(changed > 50, "{changed}");
}

#[test]
fn merging_twins_keeps_the_least_cost() {
    let (mut merged, mut priced) = (0, 0);
    for (seed, matrix, solutions) in cases() {
        // Twins need costs that differ only by a price, so these mostly go by an option's first item and its last.
        let cost = |option: u32| {
            let [first, last] = [matrix.option(option).first(), matrix.option(option).last()]
                .map(|entry| entry.unwrap().item);
            i64::from(first % 3 + last * (seed as u32 / 4 % 3) % 5) - 3
                + i64::from(u64::from(option) == seed % 50)
        };
        let total = |solution: &Vec<u32>| solution.iter().map(|&option| cost(option)).sum::<i64>();
        let costs = (0..matrix.option_count() as u32).map(cost).collect();
        let Some(simplified) = Simplified::merged(&matrix, costs) else { continue };
        merged += 1;
        priced += usize::from(simplified.fixed_cost != 0);
        let restored = |solution: Vec<u32>| {
            let own = simplified.fixed_cost
                + solution.iter().map(|&option| simplified.costs[option as usize]).sum::<i64>();
            let restored = simplified.restorer.restore(solution);
            assert!(oracle::is_solution(&matrix, &restored) && total(&restored) <= own, "seed {seed}");
            own
        };
        let least = oracle::by_decisions(&simplified.matrix).into_iter().map(restored).min();
        assert_eq!(least, solutions.iter().map(total).min(), "seed {seed}");
    }
    assert!(merged > 100 && priced > 40, "{merged} {priced}");
}

#[test]
fn no_proof_passes_for_a_problem_that_has_a_solution() {
    let mut passed = [0; 3];
    for (seed, matrix, solutions) in cases() {
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..30 {
            let items = 0..matrix.items.len() as u32;
            let weights = Vec::from_iter(items.clone().map(|item| (item, rng.i64(-1..2))));
            let proofs = [
                Proof::Weights(weights.clone()),
                Proof::Congruence { weights, modulus: rng.i64(-1..4) },
                Proof::Barrier(items.filter(|_| rng.u32(..4) == 0).collect()),
            ];
            for (passed, proof) in
                passed.iter_mut().zip(proofs).filter(|(_, proof)| proof.check(&matrix).is_some())
            {
                assert!(solutions.is_empty(), "seed {seed}: {proof:?}");
                *passed += 1;
            }
        }
    }
    assert!(passed.iter().all(|&passed| passed > 10), "{passed:?}");
}

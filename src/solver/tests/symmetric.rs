//! Symmetries: found, declared and counted by classes.

use super::*;
use crate::presolve::Coverage;
use crate::solver::Symmetries;
use crate::solver::runtime::{Deadline, Settings};
use crate::symmetry::{self, Group};

pub(super) fn declared(model: &Model, elements: &[Vec<u32>]) -> Symmetries {
    Symmetries::new(model, elements.iter().map(|element| element.iter().map(|&image| image as usize)))
        .unwrap()
}

pub(super) fn distinct(model: &Model, elements: &[Vec<u32>]) -> Solver {
    tiny(model).distinct(&declared(model, elements))
}

#[test]
fn symmetric_problems_match_brute_force() {
    for seed in 0..400 {
        let (matrix, _) = oracle::symmetric_matrix(seed);
        assert_all_strategies_find(matrix.clone(), &oracle::by_subsets(&matrix), seed);
    }
}

#[test]
fn classes_match_brute_force() {
    let mut with_weights = 0;
    for seed in 0..400 {
        let (matrix, elements) = oracle::symmetric_matrix(seed);
        let group = Group::new(elements.clone());
        let classes = |solutions: Listing| {
            oracle::sorted(solutions.iter().map(|solution| group.canonical(solution)).collect())
        };
        let mut expected = classes(oracle::by_subsets(&matrix));
        expected.dedup();
        with_weights +=
            usize::from(symmetry::fixed_by(&matrix, elements.iter().max().unwrap()).has_weights());
        let solver = distinct(&Model::nameless(matrix), &elements);
        for &strategy in super::LISTERS {
            let solver = solver.clone().strategy(strategy);
            assert_eq!(solver.count().unwrap(), expected.len() as u64, "seed {seed}, {strategy}");
            assert_eq!(
                solver.count_up_to(1 + seed % 6).unwrap(),
                (1 + seed % 6).min(expected.len() as u64),
                "seed {seed}"
            );
            assert_eq!(classes(listed(solver.solutions().unwrap())), expected, "seed {seed}, {strategy}");
        }
    }
    assert!(with_weights > 40, "{with_weights}");
}

#[test]
fn symmetry_is_found_and_splits_a_problem_exactly() {
    let (mut found, mut saved) = (0, 0);
    for seed in 0..600 {
        let (matrix, _) = oracle::symmetric_matrix(seed);
        let group = symmetry::detect(&matrix, 10_000_000, &Deadline::start(&Settings::default()), &TINY);
        let all = oracle::by_subsets(&matrix);
        let mut images = Listing::new();
        for job in symmetry::split(&matrix, &group, f64::INFINITY, &TINY) {
            let obeys = |solution: &&Vec<u32>| oracle::obeys(solution, &job);
            images.extend(
                all.iter()
                    .filter(obeys)
                    .flat_map(|solution| job.images.iter().map(|&element| group.image(element, solution))),
            );
            saved += usize::from(job.images.len() > 1);
        }
        assert_eq!(oracle::sorted(images), all, "seed {seed}");
        found += usize::from(group.order() > 1);
    }
    assert!(found > 500 && saved > 300, "{found} groups, {saved} jobs with images");
}

#[test]
fn declared_generators_give_the_whole_group_and_change_no_answer() {
    for seed in 0..200 {
        let (matrix, elements) = oracle::symmetric_matrix(seed);
        let expected = oracle::by_subsets(&matrix);
        let model = Model::nameless(matrix);
        // One turn, and a flip if there are any.
        let generators = [elements[1].clone(), elements[elements.len() - 1].clone()];
        let symmetries = declared(&model, &generators);
        assert_eq!(
            symmetries.whole_group().unwrap().permutations(),
            Group::new(elements).permutations(),
            "seed {seed}"
        );
        let solver = tiny(&model).symmetries(&symmetries).strategy(Strategy::Bitset);
        assert_eq!(solver.count().unwrap(), expected.len() as u64, "seed {seed}");
        assert_eq!(listed(solver.solutions().unwrap()), expected, "seed {seed}");
    }
}

#[test]
fn a_permutation_that_passes_the_check_keeps_every_clash_and_solution() {
    let (mut passed, mut failed) = (0, 0);
    for seed in 0..3000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (matrix, mut elements) = oracle::symmetric_matrix(seed);
        let mut images = elements.swap_remove(rng.usize(..elements.len()));
        images.swap(rng.usize(..matrix.option_count()), rng.usize(..matrix.option_count()));
        if symmetry::broken_item(&matrix, &images).is_some() {
            failed += 1;
            continue;
        }
        passed += 1;
        let fit = |options: [u32; 2]| Coverage::of(&matrix, options).is_some();
        for (a, b) in (0..images.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert_eq!(fit([a as u32, b as u32]), fit([images[a], images[b]]), "seed {seed}");
        }
        let all = oracle::by_subsets(&matrix);
        let moved = |solution: &Vec<u32>| solution.iter().map(|&option| images[option as usize]).collect();
        assert_eq!(oracle::sorted(all.iter().map(moved).collect()), all, "seed {seed}");
    }
    assert!(passed > 300 && failed > 1000, "{passed} and {failed}");
}

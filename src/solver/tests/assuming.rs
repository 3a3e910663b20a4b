//! Forced and excluded options.

use super::symmetric::declared;
use super::*;
use crate::symmetry::Group;

fn numbers(options: &[u32]) -> impl Iterator<Item = usize> {
    options.iter().map(|&option| option as usize)
}

fn agreeing(matrix: &Matrix, forced: &[u32], excluded: &[u32]) -> Listing {
    let mut solutions = oracle::by_subsets(matrix);
    solutions.retain(|solution| {
        forced.iter().all(|option| solution.contains(option))
            && !excluded.iter().any(|option| solution.contains(option))
    });
    solutions
}

#[test]
fn every_task_keeps_to_the_solutions_that_agree() {
    let mut solvable = 0;
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (matrix, elements) = if seed % 2 == 0 {
            oracle::symmetric_matrix(seed)
        } else {
            (oracle::small_matrix(seed), Vec::new())
        };
        let mut pick = || Vec::from_iter((0..matrix.option_count() as u32).filter(|_| rng.u8(..10) == 0));
        let (forced, excluded) = (pick(), pick());
        let expected = agreeing(&matrix, &forced, &excluded);
        solvable += usize::from(!expected.is_empty() && !forced.is_empty());
        let model = Model::costed(matrix.clone(), oracle::costs(&matrix, seed), 7);
        let solver = tiny(&model).symmetries(&declared(&model, &elements));
        let solver = solver.force(numbers(&forced)).exclude(numbers(&excluded));
        let racer = solver.clone().strategy(super::LISTERS[seed as usize / 2 % super::LISTERS.len()]);
        assert_eq!(racer.count().unwrap(), expected.len() as u64, "seed {seed}");
        assert_eq!(listed(racer.solutions().unwrap()), expected, "seed {seed}");
        assert_odds_match(&racer, &expected, seed);
        assert!(listed(racer.samples(seed).unwrap().take(2)).iter().all(|drawn| expected.contains(drawn)));
        let least = expected.iter().map(|options| model.total_cost(&Solution::new(options.clone()))).min();
        assert_eq!(solver.best(1).unwrap().first().map(|best| model.total_cost(best)), least, "seed {seed}");
        if seed % 10 == 0 {
            let scratch = tempfile::tempdir().unwrap();
            let folder = solver.split_listing(scratch.path(), 2).unwrap();
            (0..2).for_each(|job| folder.work(job, |_| tiny(&model)).unwrap());
            assert_eq!(listed(folder.solutions(&model).unwrap()), expected, "seed {seed}");
        }
    }
    assert!(solvable > 40, "{solvable}");
}

#[test]
fn classes_need_whole_orbits() {
    let (mut solvable, mut refused) = (0, 0);
    for seed in 0..400 {
        let (matrix, elements) = oracle::symmetric_matrix(seed);
        let group = Group::new(elements.clone());
        let option = fastrand::Rng::with_seed(seed).u32(..matrix.option_count() as u32);
        let orbit = Vec::from_iter(elements.iter().map(|images| images[option as usize]));
        let (forced, excluded) = if seed % 2 == 0 { (&orbit[..], &[][..]) } else { (&[][..], &orbit[..]) };
        let solutions = agreeing(&matrix, forced, excluded);
        let classes = solutions.iter().filter(|solution| group.is_canonical(solution)).count();
        let solver = symmetric::distinct(&Model::nameless(matrix), &elements);
        let restricted = solver.clone().force(numbers(forced)).exclude(numbers(excluded));
        assert_eq!(restricted.count().unwrap(), classes as u64, "seed {seed}");
        assert_eq!(restricted.solutions().unwrap().count(), classes, "seed {seed}");
        solvable += usize::from(classes > 0);
        if orbit.iter().any(|&other| other != option) {
            assert_eq!(solver.force([option as usize]).count().unwrap_err().kind(), ErrorKind::Unsupported);
            refused += 1;
        }
    }
    assert!(solvable > 60 && refused > 100, "{solvable} and {refused}");
}

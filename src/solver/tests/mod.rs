//! Whole runs against brute force. Thresholds are tiny in these tests, so that small problems go
//! through symmetry, sweeps, finders and several threads.

mod assuming;
mod cheapest;
mod counting;
#[cfg(feature = "gpu")]
mod gpu;
mod limits;
mod questions;
mod resuming;
mod symmetric;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::{Event, Solver, Strategy};
use crate::engine::{Branching, Candidate, Rule};
use crate::error::{ErrorKind, Result, StopReason};
use crate::model::matrix::{Entry, Item, Matrix};
use crate::model::{Model, Solution};
use crate::oracle::{self, Listing};
use crate::tuning::Tuning;

/// The strategies that count and list.
const LISTERS: &[Strategy] = &[
    Strategy::Auto,
    Strategy::Bitset,
    Strategy::First,
    Strategy::Sweep,
    Strategy::Sparse,
    Strategy::Links,
    Strategy::Colours,
];

/// The strategies that give up where they find nothing.
const ONLY_FINDING: [Strategy; 3] = [Strategy::Beam, Strategy::Repair, Strategy::Local];

static TINY: Tuning = Tuning::tiny();

impl Solver {
    pub(crate) fn with_tiny_thresholds(mut self) -> Self {
        self.0.settings.tuning = &TINY;
        self
    }
}

fn tiny(model: &Model) -> Solver {
    Solver::new(model).with_tiny_thresholds()
}

/// The same solver on a platform with no threads, clock or files.
fn bare(mut solver: Solver) -> Solver {
    let platform = &mut solver.0.settings.platform;
    (platform.has_threads, platform.has_clock, platform.has_files) = (false, false, false);
    solver
}

fn listed(solutions: impl Iterator<Item = Result<Solution>>) -> Listing {
    let options = |solution: Result<Solution>| {
        solution.unwrap().options().iter().map(|&option| option as u32).collect()
    };
    oracle::sorted(solutions.map(options).collect())
}

/// Its scores are any bits, so some are no numbers.
#[derive(Clone)]
struct Erratic(u64);

impl Branching for Erratic {
    fn score(&mut self, candidate: Candidate) -> f64 {
        self.0 += candidate.options().flatten().count() as u64;
        f64::from_bits(fastrand::Rng::with_seed(self.0).u64(..) | 0x7fe << 52)
    }
}

fn assert_odds_match(solver: &Solver, solutions: &Listing, seed: u64) {
    let mut expected = vec![0; solver.model().option_count()];
    solutions.iter().flatten().for_each(|&option| expected[option as usize] += 1);
    let odds = solver.odds().unwrap();
    assert!(
        *odds.total() == solutions.len() as u64 && odds.options() == expected,
        "seed {seed}, {solver:?}: {odds:?}"
    );
}

fn assert_all_strategies_find(matrix: Matrix, expected: &Listing, seed: u64) {
    let model = Model::nameless(matrix);
    let rules = Vec::from_iter(Rule::built_in().chain([Rule::new("erratic", Erratic(seed))]));
    let rule = &rules[seed as usize % rules.len()];
    let named = LISTERS.iter().map(|&strategy| (strategy.name(), tiny(&model).strategy(strategy)));
    for (strategy, solver) in named.chain([(rule.name(), tiny(&model).rule(rule.clone()))]) {
        let solver = solver.threads(1 + seed as usize % 3);
        let solver = if seed % 4 == 3 { bare(solver) } else { solver };
        assert_eq!(solver.count().unwrap(), expected.len() as u64, "seed {seed}, {strategy}");
        assert_eq!(listed(solver.solutions().unwrap()), *expected, "seed {seed}, {strategy}");
        assert_odds_match(&solver, expected, seed);
        let limit = 1 + seed % 5;
        assert_eq!(
            solver.count_up_to(limit).unwrap(),
            limit.min(expected.len() as u64),
            "seed {seed}, {strategy}"
        );
        for found in
            [listed(solver.solve().transpose().into_iter()), listed(solver.samples(seed).unwrap().take(3))]
        {
            assert_eq!(found.is_empty(), expected.is_empty(), "seed {seed}, {strategy}");
            assert!(found.iter().all(|solution| expected.contains(solution)), "seed {seed}, {strategy}");
        }
    }
}

#[test]
fn small_problems_match_brute_force() {
    for seed in 0..600 {
        let matrix = oracle::small_matrix(seed);
        assert_all_strategies_find(matrix.clone(), &oracle::by_subsets(&matrix), seed);
    }
}

#[test]
fn weights_match_brute_force() {
    for seed in 0..600 {
        let matrix = oracle::knapsacks(seed);
        assert_all_strategies_find(matrix.clone(), &oracle::by_subsets(&matrix), seed);
    }
}

#[test]
fn structured_problems_match_brute_force() {
    for seed in 0..300 {
        let matrix = oracle::structured_matrix(seed);
        assert_all_strategies_find(matrix.clone(), &oracle::by_decisions(&matrix), seed);
    }
}

#[test]
fn tables_of_colours_match_plain_backtracking() {
    let squares =
        [(2, 70, 40), (2, 80, 25)].map(|(side, words, letters)| oracle::word_square(side, words, letters));
    for (seed, matrix) in (0..).zip(squares.into_iter().chain((0..200).map(oracle::table_matrix))) {
        assert_all_strategies_find(matrix.clone(), &oracle::by_backtracking(&matrix), seed);
    }
}

#[test]
fn a_first_solution_is_right_wherever_the_search_is_stopped() {
    let mut stopped = 0;
    for seed in 0..400 {
        let matrix = oracle::structured_matrix(seed);
        let is_solvable = !oracle::by_decisions(&matrix).is_empty();
        let model = Model::nameless(matrix);
        for strategy in [Strategy::Auto, Strategy::Learn, Strategy::First].into_iter().chain(ONLY_FINDING) {
            let solver = tiny(&model).strategy(strategy).seed(seed).threads(1 + seed as usize % 5 / 4);
            for ticks in std::iter::successors(Some(1), |ticks| Some(ticks * 2)) {
                match solver.clone().tick_limit(ticks).solve() {
                    Ok(Some(solution)) => {
                        assert!(oracle::is_solution(model.matrix(), &listed([Ok(solution)].into_iter())[0]))
                    }
                    Ok(None) => assert!(!is_solvable, "seed {seed}, {strategy}"),
                    Err(error) if error.stop_reason() == Some(StopReason::Ticks) => {
                        stopped += 1;
                        continue;
                    }
                    Err(error) => assert!(
                        ONLY_FINDING.contains(&strategy)
                            && (!is_solvable || strategy != Strategy::Beam)
                            && error.stop_reason() == Some(StopReason::GaveUp)
                    ),
                }
                break;
            }
        }
    }
    assert!(stopped > 4000, "{stopped}");
}

#[test]
fn wide_problems_match_plain_backtracking() {
    for (seed, options) in (0..).zip([70, 150, 300, 600].repeat(3)) {
        let matrix = oracle::wide_matrix(seed, options);
        assert_all_strategies_find(matrix.clone(), &oracle::by_backtracking(&matrix), seed);
    }
}

#[test]
fn samples_are_uniform_and_follow_their_seed() {
    let model = Model::nameless(oracle::dominoes(4, 4));
    for strategy in [Strategy::Auto, Strategy::Sweep, Strategy::Bitset] {
        let draw = |threads, seed, count| {
            listed(tiny(&model).strategy(strategy).threads(threads).samples(seed).unwrap().take(count))
        };
        let mut tally = BTreeMap::<_, f64>::new();
        draw(1, 1, 7200).into_iter().for_each(|solution| *tally.entry(solution).or_default() += 1.0);
        let chi_squared: f64 = tally.values().map(|seen| (seen - 200.0).powi(2) / 200.0).sum();
        assert!(tally.len() == 36 && (12.0..70.0).contains(&chi_squared), "{strategy}: {chi_squared}");
        assert_eq!(draw(1, 5, 20), draw(3, 5, 20));
        assert_eq!(
            draw(1, 5, 99),
            listed(bare(tiny(&model).strategy(strategy)).samples(5).unwrap().take(99))
        );
        assert_ne!(draw(1, 5, 20), draw(1, 6, 20));
    }
}

#[test]
fn independent_parts_are_sampled_one_by_one() {
    let copies = |copies: u32| {
        let part = oracle::dominoes(2, 3);
        let mut matrix = Matrix::new(part.items.repeat(copies as usize));
        for (option, copy) in part.options().flat_map(|option| (0..copies).map(move |copy| (option, copy))) {
            matrix.push(option.iter().map(|entry| Entry::once(entry.item + 6 * copy)));
        }
        matrix
    };
    let solver = |matrix| tiny(&Model::nameless(matrix)).strategy(Strategy::Bitset);
    let mut tally = BTreeMap::<_, f64>::new();
    for solution in listed(solver(copies(3)).samples(1).unwrap().take(5400)) {
        *tally.entry(solution).or_default() += 1.0;
    }
    let chi_squared: f64 = tally.values().map(|seen| (seen - 200.0).powi(2) / 200.0).sum();
    assert!((8.0..55.0).contains(&chi_squared), "{chi_squared}");
    assert_eq!(Vec::from_iter(tally.into_keys()), oracle::by_backtracking(&copies(3)));
    let samples = solver(copies(500)).tick_limit(1 << 28).samples(1).unwrap();
    assert_eq!(listed(samples.take(1))[0].len(), 1500);
}

#[test]
fn samples_are_uniform_where_counts_are_rounded() {
    // A 2x300 strip has F(300) tilings, of which F(k) * F(299 - k) have a domino across row k.
    let fibonacci = |n| (0..n).fold([1.0, 1.0], |[a, b]: [f64; 2], _| [b, a + b])[0];
    let matrix = oracle::dominoes(2, 300);
    let model = Model::nameless(matrix.clone());
    let draw = |threads, count| listed(tiny(&model).threads(threads).samples(1).unwrap().take(count));
    assert_eq!(draw(1, 5), draw(3, 5));
    let mut across = [0.0; 300];
    for &option in draw(1, 2000).iter().flatten() {
        let [one, other] = [0, 1].map(|entry| matrix.option(option)[entry].item());
        if one.abs_diff(other) == 1 {
            across[one / 2] += 1.0;
        }
    }
    for (row, seen) in across.into_iter().enumerate() {
        let expected = 2000.0 * fibonacci(row) * fibonacci(299 - row) / fibonacci(300);
        assert!((seen - expected).abs() < 90.0, "row {row}: {seen}, not {expected}");
    }
}

#[test]
fn a_sweep_widens_its_counts_and_numbers_every_solution() {
    let model = Model::nameless(oracle::dominoes(2, 300));
    let fibonacci = (0..300).fold([1u8, 1].map(num_bigint::BigUint::from), |[a, b], _| [b.clone(), a + b]);
    for threads in [1, 2] {
        assert_eq!(tiny(&model).threads(threads).count().unwrap().0, fibonacci[0]);
    }
    let samples = listed(tiny(&model).samples(1).unwrap().take(20));
    assert!(
        samples.windows(2).all(|pair| pair[0] != pair[1]) && samples.iter().all(|sample| sample.len() == 300)
    );
}

#[test]
fn keys_of_every_width_count_alike() {
    // Secondary items that stay in play from end to end make the key as wide as we like.
    for extra in [0, 70, 150, 400] {
        let plain = oracle::dominoes(4, 5);
        let mut matrix = Matrix::new([plain.items.clone(), vec![Item::Secondary; extra]].concat());
        for (number, option) in plain.options().enumerate() {
            let claims =
                (20..20 + extra as u32).filter(|_| number == 0 || number + 1 == plain.option_count());
            matrix.push(option.iter().copied().chain(claims.map(|item| Entry { item, mark: 0 })));
        }
        assert_all_strategies_find(matrix.clone(), &oracle::by_backtracking(&matrix), extra as u64);
    }
}

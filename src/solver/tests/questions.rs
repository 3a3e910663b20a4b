//! Odds, limits on counts, conflicts and gaps.

use num_bigint::BigUint;

use super::counting::{ANCHOR, MIRROR, Notes, board, cramped, small_boards};
use super::*;
use crate::count::Count;

/// The odds of a few options, by plain counts.
fn assert_odds(solver: &Solver, total: &Count, seed: u64) {
    let (odds, matrix) = (solver.odds().unwrap(), solver.model().matrix());
    assert_eq!(odds.total(), total, "seed {seed}");
    let mut rng = fastrand::Rng::with_seed(seed);
    for option in (0..matrix.option_count().min(4)).map(|_| rng.usize(..matrix.option_count())) {
        let expected = &total.0 - oracle::by_coverings(&oracle::without(matrix, option));
        assert_eq!(odds.options()[option].0, expected, "seed {seed}, option {option}");
    }
    for (item, _) in (0..).zip(&matrix.items).filter(|item| *item.1 == Item::EXACT) {
        let has_item = |own: &(&[Entry], _)| own.0.iter().any(|entry| entry.item == item);
        let sum: BigUint = matrix.options().zip(odds.options()).filter(has_item).map(|own| &own.1.0).sum();
        assert_eq!(sum, total.0, "seed {seed}, item {item}");
    }
}

#[test]
fn odds_of_symmetric_and_halved_sweeps_match_plain_counts() {
    let notes = Notes::default();
    for seed in 0..400 {
        let (solver, total) = board(seed);
        let strategy = if seed % 7 == 0 && total.0.bits() < 16 { Strategy::Auto } else { Strategy::Sweep };
        assert_odds(&notes.of(solver).strategy(strategy).threads(1 + seed as usize % 4 / 3), &total, seed);
    }
    notes.assert_has(50, &[ANCHOR, MIRROR]);
}

#[test]
fn odds_are_the_same_in_little_memory() {
    let notes = Notes::default();
    for seed in small_boards() {
        let (solver, total) = board(seed);
        let solver = notes.of(solver).strategy(if seed % 5 == 0 { Strategy::Auto } else { Strategy::Sweep });
        let room = (seed % 2) * 8 * solver.model().matrix().bytes();
        assert_odds(&cramped(solver, room + 6000), &total, seed);
    }
    notes.assert_has(5, &["it is cut in two"]);
}

#[test]
fn odds_are_exact_past_a_word() {
    // Upright dominoes on a strip of 2 by n cut it into two strips, whose counts are Fibonacci numbers.
    let length = 300;
    let model = Model::nameless(oracle::dominoes(2, length as u32));
    let mut strips = vec![BigUint::from(1u8); 2];
    (2..=length).for_each(|n| strips.push(&strips[n - 1] + &strips[n - 2]));
    for solver in
        [tiny(&model), Solver::new(&model), tiny(&model).strategy(Strategy::Sweep).use_symmetry(false)]
    {
        let odds = solver.odds().unwrap();
        let has = |expected: &BigUint| odds.options().iter().any(|own| own.0 == *expected);
        assert!((0..length).all(|at| has(&(&strips[at] * &strips[length - 1 - at]))));
        assert_odds(&solver, &Count(strips[length].clone()), 0);
    }
}

#[test]
fn a_limit_ends_a_count_that_is_out_of_reach() {
    let solver = Solver::new(&Model::nameless(oracle::queens(24))).tick_limit(5_000_000_000);
    for limit in [0, 2, 3000] {
        assert_eq!(solver.count_up_to(limit).unwrap(), limit);
    }
    let stopped = solver.tick_limit(1_000_000).count_up_to(u64::MAX).unwrap_err();
    assert_eq!(stopped.stop_reason(), Some(StopReason::Ticks));
}

/// Whether some set of options satisfies these items, with all that are forced and none that is excluded.
fn can_satisfy(matrix: &Matrix, items: &[usize], [forced, excluded]: [u32; 2]) -> bool {
    let idle = (0..matrix.option_count() as u32).filter(|&option| !matrix.is_choosable(option));
    let barred = idle.fold(excluded, |barred, option| barred | 1 << option);
    let is_met = |set: u32, item: usize| {
        let chosen = matrix.options().enumerate().filter(|option| set >> option.0 & 1 == 1);
        let marks = Vec::from_iter(
            chosen.flat_map(|own| own.1).filter(|entry| entry.item() == item).map(|entry| entry.mark),
        );
        match matrix.items[item] {
            Item::Primary { lo, hi } => (lo..=hi).contains(&marks.iter().sum()),
            Item::Secondary => marks.len() < 2 || marks.iter().all(|&mark| mark == marks[0] && mark != 0),
        }
    };
    let mut sets = (0..1 << matrix.option_count()).filter(|set| set & forced == forced && set & barred == 0);
    sets.any(|set| items.iter().all(|&item| is_met(set, item)))
}

#[test]
fn a_conflict_has_no_solution_and_any_fewer_items_have_one() {
    let (mut large, mut assumed, mut cut_short) = (0, 0, 0);
    for seed in 0..3000 {
        let matrix = if seed % 3 == 0 { oracle::knapsacks(seed) } else { oracle::small_matrix(seed) };
        let (mut rng, options) = (fastrand::Rng::with_seed(seed), matrix.option_count());
        if options > 12 {
            continue;
        }
        let sets =
            [0; 2].map(|_| (0..options).fold(0, |set, _| 2 * set + u32::from(seed % 2 * rng.u64(..8) == 1)));
        let [forced, excluded] = sets.map(|set| (0..options).filter(move |option| set >> option & 1 == 1));
        let solver = tiny(&Model::nameless(matrix.clone())).force(forced).exclude(excluded);
        let solver = solver.strategy(LISTERS[seed as usize / 2 % LISTERS.len()]);
        let found = if seed % 5 == 0 { bare(solver.clone()) } else { solver.clone() }.conflict().unwrap();
        assert_eq!(
            found.is_none(),
            can_satisfy(&matrix, &Vec::from_iter(0..matrix.items.len()), sets),
            "seed {seed}"
        );
        let Some(conflict) = found else { continue };
        let items = conflict.items();
        assert!(conflict.is_minimal() && !can_satisfy(&matrix, items, sets), "seed {seed}");
        for place in 0..items.len() {
            assert!(
                can_satisfy(&matrix, &[&items[..place], &items[place + 1..]].concat(), sets),
                "seed {seed}"
            );
        }
        if let Ok(Some(early)) = solver.tick_limit(rng.u64(1..30_000)).conflict() {
            assert!(!can_satisfy(&matrix, early.items(), sets), "seed {seed}");
            cut_short += usize::from(!early.is_minimal());
        }
        large += usize::from(items.len() > 2);
        assumed += usize::from(sets != [0; 2]);
    }
    assert!(large > 20 && assumed > 100 && cut_short > 20, "{large}, {assumed} and {cut_short}");
}

#[test]
fn a_gap_gives_a_true_bound_and_a_cost_near_it() {
    let mut unproved = 0;
    for seed in 0..600 {
        let matrix = if seed % 2 == 0 { oracle::knapsacks(seed) } else { oracle::wide_matrix(seed, 40) };
        let all = if seed % 2 == 0 { oracle::by_subsets(&matrix) } else { oracle::by_backtracking(&matrix) };
        let costs = oracle::without_idle_gains(&matrix, oracle::costs(&matrix, seed));
        let model = Model::costed(matrix, costs, seed as i64 % 3 * 40 - 40);
        let mut costs = Vec::from_iter(all.iter().map(|own| model.total_cost(&Solution::new(own.clone()))));
        costs.sort_unstable();
        for (limit, gap) in [(1, 0.05), (1, 0.5), (3, 0.3), (1, 1.0)] {
            let (best, bound) = tiny(&model).threads(1).best_within(limit, gap).unwrap();
            let found = Vec::from_iter(best.iter().map(|solution| model.total_cost(solution)));
            assert!(listed(best.into_iter().map(Ok)).iter().all(|own| all.contains(own)), "seed {seed}");
            let Some(bound) = bound else {
                assert_eq!(found, costs[..limit.min(costs.len())], "seed {seed}");
                continue;
            };
            let dearest = found[limit - 1];
            assert!(
                bound <= costs[0] && (dearest - bound) as f64 <= gap * dearest.abs() as f64,
                "seed {seed}"
            );
            unproved += 1;
        }
    }
    assert!(unproved > 50, "{unproved}");
}

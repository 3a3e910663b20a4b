//! Counting by sweeps, in little memory and with snapshots at every pause, and by elimination.

use std::sync::LazyLock;

use num_bigint::BigUint;

use super::sweeps::{Serial, finished};
use super::{TINY, Unlimited, cases, variants};
use crate::engine::{Elimination, Purpose, sweep_odds};
use crate::model::matrix::Matrix;
use crate::oracle;
use crate::presolve::{Coverage, reduce};

/// Residual problems that are quick to sweep, each with its name and count.
static COUNTED: LazyLock<Vec<(String, Matrix, BigUint)>> = LazyLock::new(|| {
    let listed = cases().filter(|case| case.matrix.option_count() <= 512);
    let listed = listed.map(|case| (case.name.clone(), case.matrix.clone(), case.solutions.len().into()));
    let counted = |name: &str, seed: u64, matrix: Matrix| {
        (format!("{name} {seed}"), matrix.clone(), oracle::by_coverings(&matrix))
    };
    let boards = (0..200).map(|seed| counted("board", seed, oracle::board_matrix(seed).0));
    let graphs = (0..30).map(|seed| counted("graph", seed, oracle::matchings(seed, 16, 8)));
    let all = listed.chain(boards).chain(graphs);
    all.filter_map(|(name, matrix, count)| Some((name, reduce(&matrix, &[])?.matrix, count))).collect()
});

/// Compares the odds of a case with its solutions if they are listed, and else of one option with a plain count.
fn assert_odds(odds: &[BigUint], case: usize) {
    let (name, matrix, count) = &COUNTED[case];
    if matrix.option_count() < 25 {
        let mut expected = vec![BigUint::ZERO; matrix.option_count()];
        oracle::by_decisions(matrix).iter().flatten().for_each(|&option| expected[option as usize] += 1u8);
        assert_eq!(odds, expected, "{name}");
    } else if name.starts_with("board") || name.starts_with("graph") {
        let option = case % odds.len();
        assert_eq!(odds[option], count - oracle::by_coverings(&oracle::without(matrix, option)), "{name}");
    }
}

#[test]
fn odds_are_the_same_when_layers_must_be_made_again() {
    for variant in variants(|engine| engine.sweep()) {
        let mut remade = 0;
        for (index, (name, matrix, _)) in COUNTED.iter().enumerate() {
            // The odds, and the ticks of the pass back.
            let odds = |bytes: Option<usize>| {
                let serial =
                    Serial { helpers: index % 3, pauses: index % 2 == 0, bytes, ..Serial::default() };
                let mut sweep = variant.counting(matrix, &serial);
                sweep.keep_layers(Purpose::Odds);
                while sweep.position() < sweep.end() {
                    sweep.step(&serial).ok()?;
                }
                let serial = Serial { budget: Unlimited::default(), ..serial };
                Some((sweep_odds(sweep, &serial).ok()?, serial.budget.0.into_inner()))
            };
            let (ample, ticks) = odds(None).unwrap();
            assert_odds(&ample, index);
            for (own, more_ticks) in [4000, 16_000, 64_000].into_iter().filter_map(|bytes| odds(Some(bytes)))
            {
                assert_eq!(own, ample, "{name}, {}", variant.name);
                remade += usize::from(more_ticks > ticks + 1000);
            }
        }
        assert!(remade > 30, "{remade}");
    }
}

#[test]
fn the_plain_counts_agree_with_each_other() {
    let mut compared = 0;
    for seed in 0..300 {
        let matrix = oracle::board_matrix(seed).0;
        if matrix.option_count() < 25 {
            assert_eq!(
                oracle::by_coverings(&matrix),
                oracle::by_decisions(&matrix).len().into(),
                "seed {seed}"
            );
            compared += 1;
        }
    }
    assert!(compared > 10, "{compared}");
}

#[test]
fn a_snapshot_at_any_pause_in_any_memory_loses_and_repeats_nothing() {
    for variant in variants(|engine| engine.sweep()) {
        let (mut parked, mut with_hubs) = (0, 0);
        for (index, (name, matrix, count)) in COUNTED.iter().enumerate() {
            let mut rng = fastrand::Rng::with_seed(index as u64);
            // Little memory loses the merging, so only a small count can do with it.
            let bytes = (index % 4 != 0 && count.bits() < 12 && matrix.option_count() < 200).then_some(600);
            let mut serial =
                || Serial { helpers: rng.usize(..3), pauses: rng.bool(), bytes, ..Serial::default() };
            let mut sweep = variant.counting(matrix, &serial());
            let mut has_parked = false;
            for step in 0u32.. {
                if sweep.position() == sweep.end() {
                    break;
                }
                sweep.step(&serial()).unwrap();
                has_parked |= sweep.shares().is_some_and(|shares| {
                    assert!(shares.done + shares.active < 1.0001, "{name}");
                    true
                });
                if step < 20 || step % 31 == 0 {
                    let mut words = std::collections::VecDeque::new();
                    sweep.save(&mut |word| words.push_back(word));
                    let serial = serial();
                    sweep = variant.counting(matrix, &serial);
                    sweep.restore(&mut || words.pop_front(), &serial).unwrap();
                }
            }
            assert_eq!(sweep.count(), *count, "{name}, {}", variant.name);
            parked += usize::from(has_parked);
            with_hubs += usize::from(has_parked && sweep.has_hubs());
        }
        assert!(parked > 100 && with_hubs > 30, "{parked} parked, {with_hubs} with hubs");
    }
}

#[test]
fn the_parts_of_a_count_add_up_wherever_it_is_divided() {
    for variant in variants(|engine| engine.sweep()) {
        for (index, (name, matrix, count)) in COUNTED.iter().enumerate() {
            let cramped = Serial { bytes: (index % 3 == 0).then_some(1500), ..Serial::default() };
            let mut sweep = variant.counting(matrix, &cramped);
            for _ in 0..index % 17 {
                if sweep.position() < sweep.end() {
                    sweep.step(&cramped).unwrap();
                }
            }
            let count_part = |words: Vec<u64>| {
                let serial = &Serial::default();
                let mut part = variant.counting(matrix, serial);
                let mut words = words.into_iter();
                part.restore(&mut || words.next(), serial).unwrap();
                finished(part, serial).count()
            };
            let parts = sweep.divide(1 + index % 5, &cramped).unwrap();
            assert_eq!(parts.into_iter().map(count_part).sum::<BigUint>(), *count, "{name}");
        }
    }
}

#[test]
fn wide_counts_survive_parking() {
    let matrix = oracle::dominoes(3, 150);
    let expected = oracle::by_coverings(&matrix);
    for variant in variants(|engine| engine.sweep()) {
        // Memory is short for one step, at which counts may have just overflowed.
        for short in (100..450).step_by(3) {
            let serial = |step| Serial { bytes: (step == short).then_some(0), ..Serial::default() };
            let mut sweep = variant.counting(&matrix, &serial(0));
            for step in 0..=short {
                sweep.step(&serial(step)).unwrap();
            }
            assert_eq!(finished(sweep, &serial(0)).count(), expected, "step {short}");
        }
    }
    assert!(expected.bits() > 128);
}

#[test]
fn elimination_counts_whatever_has_small_separators() {
    let mut counted = 0;
    for (index, (name, matrix, count)) in COUNTED.iter().enumerate() {
        let effort = if index % 2 == 0 { 0.0 } else { 1e5 };
        let Some(mut elimination) = Elimination::new(matrix, effort, index as u32, &TINY) else { continue };
        let mut ticks = 0;
        elimination.keep_tables();
        while ticks < 3_000_000 {
            if let Some(own) = elimination.step(&mut ticks, usize::MAX).unwrap() {
                assert_eq!(own, *count, "{name}");
                assert_odds(&elimination.into_odds(&Unlimited::default()).unwrap(), index);
                counted += 1;
                break;
            }
        }
    }
    assert!(counted > 1100, "{counted}");
}

#[test]
fn tracing_gives_every_solution_once() {
    for variant in variants(|engine| engine.sweep()) {
        let mut traced = 0;
        for (index, (name, matrix, count)) in COUNTED.iter().enumerate().filter(|(_, case)| case.2.bits() < 9)
        {
            let serial = Serial { helpers: index % 3, pauses: index % 2 == 0, ..Serial::default() };
            let mut sweep = variant.counting(matrix, &serial);
            sweep.keep_layers(Purpose::Trace);
            while sweep.position() < sweep.end() {
                sweep.step(&serial).unwrap();
            }
            let Some(mut tracer) = sweep.into_tracer() else { continue };
            let solutions = oracle::sorted((0..tracer.count()).map(|rank| tracer.solution(rank)).collect());
            let is_solution = |options: &Vec<u32>| {
                Coverage::of(matrix, options.iter().copied()).is_some_and(|all| all.is_complete())
            };
            assert_eq!(BigUint::from(solutions.len()), *count, "{name}");
            assert!(solutions.iter().all(is_solution) && solutions.is_sorted_by(|a, b| a < b), "{name}");
            traced += usize::from(solutions.len() > 1);
        }
        assert!(traced > 100, "{traced}");
    }
}

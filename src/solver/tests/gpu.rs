//! Counts on a device, with a few lanes and dispatches of a few steps.

use super::counting::{Notes, board, small_boards};
use super::resuming::interrupted;
use super::*;
use crate::count::Count;

const ON_DEVICE: &str = "the device searches";

#[test]
fn boards_match_plain_counts() {
    let notes = Notes::default();
    for seed in small_boards() {
        let (solver, expected) = board(seed);
        let solver = notes.of(solver).strategy(Strategy::Gpu).threads(1 + seed as usize % 3);
        assert_eq!(solver.count().unwrap(), expected, "seed {seed}");
    }
    notes.assert_has(20, &[ON_DEVICE, "one option of each class"]);
}

#[test]
fn tasks_that_are_too_long_come_back_and_weights_may_have_any_width() {
    let notes = Notes::default();
    for (width, height) in [(6, 12), (6, 60)] {
        let matrix = oracle::dominoes(width, height);
        let expected = Count(oracle::by_coverings(&matrix));
        let solver = notes.of(tiny(&Model::nameless(matrix))).strategy(Strategy::Gpu);
        assert_eq!(solver.count().unwrap(), expected, "{width}x{height}");
    }
    notes.assert_has(2, &[ON_DEVICE]);
}

#[test]
fn a_count_can_be_stopped_killed_and_taken_up_by_the_cores() {
    let notes = Notes::default();
    for seed in small_boards().take(80) {
        let (solver, expected) = board(seed);
        let (scratch, rng) = (tempfile::tempdir().unwrap(), &mut fastrand::Rng::with_seed(seed));
        let strategies = [Strategy::Gpu, Strategy::Gpu, Strategy::Gpu, Strategy::Sweep, Strategy::Bitset];
        let strategies = &strategies[..if seed % 2 == 0 { 1 } else { 5 }];
        let count = |solver: Solver| notes.of(solver).count();
        assert_eq!(
            interrupted(&solver, &scratch.path().join("saved"), strategies, rng, count).0,
            expected,
            "seed {seed}"
        );
    }
    // The device's timing decides where a run stops. It is reached about 20 times.
    notes.assert_has(8, &[ON_DEVICE]);
    notes.assert_has(20, &["resuming a sweep"]);
}

#[test]
fn the_jobs_of_a_folder_add_up() {
    for seed in small_boards().take(20) {
        let (solver, expected) = board(seed);
        let (solver, scratch) = (solver.strategy(Strategy::Gpu), tempfile::tempdir().unwrap());
        let folder = solver.split(scratch.path().join("jobs"), 3).unwrap();
        (0..3).for_each(|job| folder.work(job, |_| solver.clone()).unwrap());
        assert_eq!(folder.count().unwrap(), expected, "seed {seed}");
    }
}

#[test]
fn other_tasks_and_wide_frontiers_are_refused_by_name() {
    let solver = Solver::new(&Model::nameless(oracle::queens(70))).strategy(Strategy::Gpu);
    for (error, cause) in
        [(solver.solve().unwrap_err(), "only counts"), (solver.count().unwrap_err(), "128 bits")]
    {
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains(cause), "{error}");
    }
}

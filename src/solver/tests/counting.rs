//! Counts that use symmetry, better orders, elimination and little memory, against plain ones.

use std::sync::LazyLock;

use super::resuming::interrupted;
use super::symmetric::{declared, distinct};
use super::*;
use crate::count::Count;
use crate::symmetry::fixed_by;

/// What solvers have said of their decisions.
#[derive(Clone, Default)]
pub(super) struct Notes(Arc<Mutex<String>>);

impl Notes {
    pub(super) fn of(&self, solver: Solver) -> Solver {
        let (notes, earlier) = (self.0.clone(), solver.0.settings.observer.clone());
        solver.observe(move |event| {
            if let Event::Decision(note) = event {
                *notes.lock().unwrap() += note;
            }
            earlier.iter().for_each(|observer| observer(event));
        })
    }

    pub(super) fn assert_has(&self, least: usize, phrases: &[&str]) {
        for phrase in phrases {
            let times = self.0.lock().unwrap().matches(phrase).count();
            assert!(times >= least, "`{phrase}` was said {times} times");
        }
    }
}

pub(super) const ANCHOR: &str = "one option of each class";
pub(super) const MIRROR: &str = "meets in the middle";
const PARKED: &str = "has filled the memory";

/// A solver that leaves a sweep about so many bytes.
pub(super) fn cramped(solver: Solver, bytes: u64) -> Solver {
    let model = &solver.0.model;
    let beside = TINY.runtime.overhead_bytes + 2 * model.bytes() + 8 * model.matrix().bytes();
    solver.memory_limit(beside + bytes)
}

/// A model, its motions and its count.
type Board = (Model, Vec<Vec<u32>>, Count);

/// By their seeds.
static BOARDS: LazyLock<Vec<Board>> = LazyLock::new(|| {
    let board = |(matrix, motions)| {
        (Model::nameless(Matrix::clone(&matrix)), motions, Count(oracle::by_coverings(&matrix)))
    };
    (0..400).map(oracle::board_matrix).map(board).collect()
});

/// The seeds of boards with few tilings. Little memory loses the merging that the others need.
pub(super) fn small_boards() -> impl Iterator<Item = u64> {
    (0..).zip(&*BOARDS).filter(|board| (5..12).contains(&board.1.2.0.bits())).map(|board| board.0)
}

pub(super) fn board(seed: u64) -> (Solver, Count) {
    let (model, motions, count) = BOARDS[seed as usize].clone();
    (
        if seed.is_multiple_of(3) {
            tiny(&model)
        } else {
            tiny(&model).symmetries(&declared(&model, &motions))
        },
        count,
    )
}

#[test]
fn symmetric_and_halved_sweeps_match_plain_counts() {
    let notes = Notes::default();
    for seed in 0..BOARDS.len() as u64 {
        let (solver, expected) = board(seed);
        let strategy = if seed % 7 == 0 { Strategy::Auto } else { Strategy::Sweep };
        let solver = notes.of(solver).strategy(strategy).threads(1 + seed as usize % 4 / 3);
        assert_eq!(solver.count().unwrap(), expected, "seed {seed}");
    }
    notes.assert_has(50, &[ANCHOR, MIRROR]);
}

#[test]
fn they_match_in_little_memory_too() {
    let notes = Notes::default();
    for seed in small_boards() {
        let (solver, expected) = board(seed);
        // Using symmetry asks for the room of four searches, which a sweep then has.
        let bytes = 9 * solver.0.model.matrix().bytes();
        let mut solver = cramped(notes.of(solver), bytes).strategy(Strategy::Sweep).threads(1);
        solver.0.settings.tuning = &LITTLE_MEMORY;
        assert_eq!(solver.count().unwrap(), expected, "seed {seed}");
    }
    notes.assert_has(10, &[ANCHOR, MIRROR, PARKED]);
}

static LITTLE_MEMORY: Tuning = {
    let mut tuning = TINY;
    tuning.runtime.sweep_memory_share = 0.1;
    tuning
};

#[test]
fn classes_of_tilings_match_burnside_by_plain_counts() {
    for seed in 0..100 {
        let (matrix, motions) = oracle::board_matrix(seed);
        let fixed = motions.iter().map(|motion| oracle::by_coverings(&fixed_by(&matrix, motion)));
        let expected = Count(fixed.sum::<num_bigint::BigUint>() / motions.len());
        let solver = distinct(&Model::nameless(matrix), &motions).strategy(Strategy::Sweep);
        assert_eq!(solver.count().unwrap(), expected, "seed {seed}");
    }
}

#[test]
fn halves_are_joined_with_counts_of_any_width() {
    let notes = Notes::default();
    for height in [59, 60, 61, 130, 131, 200] {
        let matrix = oracle::dominoes(4, height);
        let expected = Count(oracle::by_coverings(&matrix));
        let mut solver = notes.of(tiny(&Model::nameless(matrix))).strategy(Strategy::Sweep);
        solver.0.settings.tuning = &PATIENT;
        assert_eq!(solver.count().unwrap(), expected, "{height}");
    }
    notes.assert_has(6, &[MIRROR]);
}

#[test]
fn such_a_count_can_be_stopped_killed_and_split() {
    let notes = Notes::default();
    for seed in small_boards().take(40) {
        let (solver, expected) = board(seed);
        let scratch = tempfile::tempdir().unwrap();
        let rng = &mut fastrand::Rng::with_seed(seed);
        let bytes = 9 * solver.0.model.matrix().bytes();
        let mut solver = cramped(solver, bytes).strategy(Strategy::Sweep);
        solver.0.settings.tuning = &LITTLE_MEMORY;
        let count = |solver: Solver| notes.of(solver).count();
        assert_eq!(
            interrupted(&solver, &scratch.path().join("saved"), &[Strategy::Sweep], rng, count).0,
            expected,
            "seed {seed}"
        );

        let path = scratch.path().join("jobs");
        let solver = solver.memory_limit(1 << 30);
        let mut splitter = notes.of(solver.clone());
        splitter.0.settings.tuning = &PATIENT;
        let folder = splitter.split(&path, 3).unwrap();
        for job in 0..3 {
            let checkpoint = path.join(format!("jobs/{job}/checkpoint"));
            interrupted(&solver, &checkpoint, super::LISTERS, rng, |settings| folder.work(job, |_| settings));
        }
        assert_eq!(folder.count().unwrap(), expected, "seed {seed}");
    }
    notes.assert_has(3, &[ANCHOR, MIRROR, PARKED, "resuming a sweep", "each job gets a part"]);
}

/// It has the time to find the symmetries of a long board, and to try a sweep before a split.
static PATIENT: Tuning = {
    let mut tuning = TINY;
    tuning.tasks.split_trial = std::time::Duration::from_millis(2);
    tuning.symmetry.least_detection = 1e8;
    tuning
};

#[test]
fn a_listing_that_outgrows_memory_is_cut_into_jobs() {
    let notes = Notes::default();
    let solver =
        notes.of(tiny(&Model::nameless(oracle::dominoes(6, 6)))).strategy(Strategy::Sweep).threads(1);
    assert_eq!(cramped(solver.clone(), 8000).solutions().unwrap().map(Result::unwrap).count(), 6728);
    notes.assert_has(1, &["cut in two"]);
    assert_eq!(solver.memory_limit(1000).count().unwrap_err().kind(), ErrorKind::Stopped);
}

#[test]
fn graphs_with_small_separators_take_few_ticks() {
    let notes = Notes::default();
    for seed in 0..4 {
        let solver = notes.of(Solver::new(&Model::nameless(oracle::matchings(seed, 600, 200 * seed as u32))));
        let count = |strategy, ticks| solver.clone().strategy(strategy).tick_limit(ticks).count().unwrap();
        assert_eq!(count(Strategy::Auto, 10_000_000), count(Strategy::Sweep, 1_000_000_000), "seed {seed}");
    }
    notes.assert_has(4, &["answered", "a narrower frontier"]);
}

#[test]
fn short_runs_of_one_count_add_up_to_little_more_than_a_whole_one() {
    let solver = Solver::new(&Model::nameless(oracle::dominoes(16, 60))).threads(1);
    let (expected, whole) = limits::measured(&solver.clone().tick_limit(u64::MAX), Solver::count);
    let scratch = tempfile::tempdir().unwrap();
    let slice = solver.checkpoint(scratch.path().join("saved")).tick_limit(whole.ticks / 8);
    assert_eq!((0..11).find_map(|_| slice.count().ok()), expected.ok());
}

#[test]
fn a_sweep_that_was_parked_for_lack_of_memory_is_no_slower_than_a_fresh_one_once_there_is_more() {
    let solver =
        Solver::new(&Model::nameless(oracle::dominoes(14, 14))).strategy(Strategy::Sweep).use_symmetry(false);
    let (expected, fresh) = limits::measured(&solver.clone().tick_limit(u64::MAX), Solver::count);
    let (scratch, notes) = (tempfile::tempdir().unwrap(), Notes::default());
    let solver = solver.checkpoint(scratch.path().join("saved"));
    notes.of(cramped(solver.clone(), 150_000)).tick_limit(fresh.ticks / 2).count().unwrap_err();
    notes.assert_has(1, &[PARKED]);
    let (count, resumed) = limits::measured(&solver.tick_limit(u64::MAX), Solver::count);
    assert!(count.unwrap() == expected.unwrap() && resumed.ticks <= fresh.ticks, "{resumed:?}, {fresh:?}");
}

#[test]
fn a_sweep_that_cannot_win_neither_starves_the_search_nor_fills_the_disk() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("saved");
    let solver = Solver::new(&Model::nameless(oracle::queens(20))).memory_limit(256 << 20).checkpoint(&path);
    let stop = solver.tick_limit(500_000_000).count().unwrap_err();
    assert!(*stop.partial_count().unwrap() != 0 && path.metadata().unwrap().len() < 1 << 20);
}

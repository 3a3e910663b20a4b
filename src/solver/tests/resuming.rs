//! Runs that are stopped, killed or split must give what an unbroken one gives.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::symmetric::distinct;
use super::*;
use crate::error::Error;
use crate::solver::Stopper;
use crate::solver::driver::{Samples, Searcher};
use crate::solver::plan::Task;
use crate::symmetry::{self, Group};

/// Problems of some thousands of nodes, with their solutions and a group of symmetries.
fn problem(seed: u64) -> (Matrix, Listing, Vec<Vec<u32>>) {
    let (matrix, elements) = match seed % 4 {
        0 => (oracle::dominoes(4, 5 + seed as u32 / 4 % 3), Vec::new()),
        1 => (oracle::wide_matrix(seed, 150), Vec::new()),
        2 => oracle::symmetric_matrix(seed),
        _ => {
            (side_by_side(&oracle::dominoes(3, 4), &oracle::dominoes(4, 1 + seed as u32 / 4 % 4)), Vec::new())
        }
    };
    let all = if seed % 4 == 2 { oracle::by_subsets(&matrix) } else { oracle::by_backtracking(&matrix) };
    (matrix, all, elements)
}

fn side_by_side(left: &Matrix, right: &Matrix) -> Matrix {
    let mut both = Matrix::new([&left.items[..], &right.items[..]].concat());
    for (part, shift) in [(left, 0), (right, left.items.len() as u32)] {
        for option in part.options() {
            both.push(option.iter().map(|entry| Entry { item: entry.item + shift, ..*entry }));
        }
    }
    both
}

/// A solver for all solutions or for their classes, and one solution of each in canonical form.
fn task(seed: u64) -> (Solver, Group, Listing) {
    let (matrix, all, elements) = problem(seed);
    let model = Model::nameless(matrix);
    let group = Group::new(elements.clone());
    let mut expected = canonical(&group, &all);
    expected.dedup();
    let solver = if elements.is_empty() { tiny(&model) } else { distinct(&model, &elements) };
    (solver, group, expected)
}

fn canonical(group: &Group, solutions: &Listing) -> Listing {
    oracle::sorted(solutions.iter().map(|solution| group.canonical(solution)).collect())
}

/// Runs a task until it finishes, saving at every chance. Each try has its own strategy and threads,
/// and is stopped after a few saves, or *killed*: the last of them are undone. Returns the tries too.
pub(super) fn interrupted<T>(
    solver: &Solver,
    checkpoint: &Path,
    strategies: &[Strategy],
    rng: &mut fastrand::Rng,
    task: impl Fn(Solver) -> Result<T>,
) -> (T, usize) {
    for tries in 1.. {
        let (stopper, saves, kept) = (Stopper::new(), AtomicUsize::new(0), Arc::new(Mutex::new(None)));
        let (last, is_killed) = (rng.usize(..3 + tries * tries), rng.bool());
        let (stop, keep, path) = (stopper.clone(), kept.clone(), checkpoint.to_owned());
        let observer =
            move |event: Event| match matches!(event, Event::Saved).then(|| saves.fetch_add(1, Relaxed)) {
                Some(save) if save == last && is_killed => *keep.lock().unwrap() = fs::read(&path).ok(),
                Some(save) if save >= last => stop.stop(),
                _ => {}
            };
        let solver = solver.clone().strategy(*rng.choice(strategies).unwrap()).threads(rng.usize(1..4));
        let result = task(
            solver
                .checkpoint(checkpoint)
                .checkpoint_every(Duration::ZERO)
                .stopper(&stopper)
                .observe(observer),
        );
        match (result, kept.lock().unwrap().take()) {
            (Err(error), _) if error.stop_reason() != Some(StopReason::Cancelled) => panic!("{error}"),
            (_, Some(bytes)) => fs::write(checkpoint, bytes).unwrap(),
            (Ok(result), None) => return (result, tries),
            (Err(_), None) => {}
        }
    }
    unreachable!()
}

/// One strategy throughout, or a different one each time.
fn strategies(seed: u64) -> &'static [Strategy] {
    super::LISTERS.get(seed as usize % 7..=seed as usize % 7).unwrap_or(super::LISTERS)
}

#[test]
fn a_broken_count_is_exact() {
    let mut stops = 0;
    for seed in 0..112 {
        let (folder, (solver, _, expected)) = (tempfile::tempdir().unwrap(), task(seed));
        let (path, rng) = (folder.path().join("saved"), &mut fastrand::Rng::with_seed(seed));
        let (count, tries) = interrupted(&solver, &path, strategies(seed), rng, |solver| solver.count());
        assert_eq!(count, expected.len() as u64, "seed {seed}");
        assert_eq!(
            solver.checkpoint(&path).time_limit(Duration::ZERO).count().unwrap(),
            count,
            "seed {seed}"
        );
        stops += tries - 1;
    }
    assert!(stops > 60, "{stops}");
}

#[test]
fn a_broken_listing_has_each_solution_once() {
    let mut stops = 0;
    for seed in 0..112 {
        let (folder, (solver, group, expected)) = (tempfile::tempdir().unwrap(), task(seed));
        let [path, output] = ["saved", "listing"].map(|name| folder.path().join(name));
        let line = |out: &mut dyn Write, solution: &Solution, index| {
            writeln!(out, "[{index}, {:?}]", solution.options())
        };
        let write = |solver: Solver| solver.write_solutions(&output, "test", line);
        let (count, tries) =
            interrupted(&solver, &path, strategies(seed), &mut fastrand::Rng::with_seed(seed), write);
        let (indices, found): (Vec<u64>, Listing) = fs::read_to_string(&output)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str::<(u64, Vec<u32>)>(line).unwrap())
            .unzip();
        assert_eq!((canonical(&group, &found), indices), (expected, Vec::from_iter(0..count)), "seed {seed}");
        stops += tries - 1;
    }
    assert!(stops > 60, "{stops}");
}

#[test]
fn a_broken_search_finds_the_cheapest() {
    let mut stops = 0;
    for seed in 0..80 {
        let (folder, (matrix, all, _)) = (tempfile::tempdir().unwrap(), problem(seed));
        let (costs, places) = (oracle::costs(&matrix, seed), [1, 6, 30][seed as usize % 3]);
        let mut expected = Vec::from_iter(
            all.iter().map(|solution| solution.iter().map(|&option| costs[option as usize]).sum::<i64>()),
        );
        expected.sort_unstable();
        expected.truncate(places);
        let model = Model::costed(matrix, costs, 0);
        let strategies = [Strategy::Auto, Strategy::Bitset, Strategy::Sweep];
        let search = |solver: Solver| {
            let is_sound = |error: &Error| {
                error.lower_bound().zip(expected.first()).is_none_or(|(bound, &least)| bound <= least)
            };
            solver.best(places).inspect_err(|error| assert!(is_sound(error), "seed {seed}"))
        };
        let (best, tries) = interrupted(
            &tiny(&model),
            &folder.path().join("saved"),
            &strategies,
            &mut fastrand::Rng::with_seed(seed),
            search,
        );
        assert_eq!(
            Vec::from_iter(best.iter().map(|solution| model.total_cost(solution))),
            expected,
            "seed {seed}"
        );
        assert!(listed(best.into_iter().map(Ok)).windows(2).all(|pair| pair[0] != pair[1]), "seed {seed}");
        stops += tries - 1;
    }
    assert!(stops > 40, "{stops}");
}

#[test]
fn a_snapshot_keeps_counts_that_are_wider_than_a_word() {
    let solver = tiny(&Model::nameless(oracle::dominoes(4, 70)));
    for seed in 0..4 {
        let (folder, resumed) = (tempfile::tempdir().unwrap(), Arc::new(AtomicUsize::new(0)));
        let count = |solver: Solver| {
            let (observer, resumed) = (solver.0.settings.observer.clone().unwrap(), resumed.clone());
            let observer = move |event: Event| {
                resumed.fetch_add(
                    matches!(event, Event::Decision(note) if note.starts_with("resuming a sweep")).into(),
                    Relaxed,
                );
                observer(event);
            };
            solver.observe(observer).count()
        };
        let (count, _) = interrupted(
            &solver,
            &folder.path().join("saved"),
            &[Strategy::Sweep],
            &mut fastrand::Rng::with_seed(seed),
            count,
        );
        assert!(
            count == solver.count().unwrap() && count.0.bits() > 100 && resumed.load(Relaxed) > 0,
            "seed {seed}"
        );
    }
}

#[test]
fn the_jobs_of_a_folder_add_up() {
    let mut shared = 0;
    for seed in 0..120 {
        let (scratch, (solver, group, expected)) = (tempfile::tempdir().unwrap(), task(seed / 2));
        let (path, jobs, rng) =
            (scratch.path().join("jobs"), 1 + seed as usize % 5, &mut fastrand::Rng::with_seed(seed));
        let splitter = solver.clone().strategy(strategies(seed)[0]);
        let folder =
            if seed % 2 == 0 { splitter.split(&path, jobs) } else { splitter.split_listing(&path, jobs) }
                .unwrap();
        for job in 0..jobs {
            assert_eq!(
                (folder.missing().unwrap(), folder.count().unwrap_err().kind()),
                (Vec::from_iter(job..jobs), ErrorKind::Stopped)
            );
            let checkpoint = path.join(format!("jobs/{job}/checkpoint"));
            interrupted(&solver, &checkpoint, super::LISTERS, rng, |settings| folder.work(job, |_| settings));
        }
        assert_eq!(folder.count().unwrap(), expected.len() as u64, "seed {seed}");
        if folder.is_listing() {
            assert_eq!(
                canonical(&group, &listed(folder.solutions(&solver.0.model).unwrap())),
                expected,
                "seed {seed}"
            );
        }
        shared +=
            usize::from(fs::read_to_string(path.join("jobs/1/job")).is_ok_and(|job| job.contains("steps")));
    }
    assert!(shared > 40, "{shared}");
}

#[test]
fn any_damage_to_a_checkpoint_is_refused_and_left() {
    let (folder, solver) = (tempfile::tempdir().unwrap(), tiny(&Model::nameless(oracle::dominoes(4, 4))));
    let path = folder.path().join("saved");
    let solver = solver.checkpoint(&path);
    solver.count().unwrap();
    let sound = fs::read(&path).unwrap();
    let flipped = |at: usize| [&sound[..at], &[sound[at] ^ 1], &sound[at + 1..]].concat();
    for bytes in (0..sound.len()).flat_map(|at| [flipped(at), sound[..at].to_vec()]) {
        fs::write(&path, &bytes).unwrap();
        assert_eq!(solver.count().unwrap_err().kind(), ErrorKind::Input);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn probes_are_unbiased() {
    let mut checked = 0;
    for seed in 0..60 {
        let (matrix, all, _) = problem(seed);
        let solver = tiny(&Model::nameless(matrix.clone()));
        let run = solver.0.start(Task::Count).unwrap();
        let deadline = &run.context.runtime.deadline;
        let jobs = symmetry::split(
            &matrix,
            &symmetry::detect(&matrix, 10_000_000, deadline, &TINY),
            f64::INFINITY,
            &TINY,
        );
        let instance = run.query.instance();
        let searcher = Searcher::new(&run.context, &instance).unwrap();
        let mut estimator = searcher.estimator(seed);
        let (mut sum, mut variance) = (0.0, 0.0);
        for job in &jobs {
            let mut samples = Samples::default();
            (0..1000).for_each(|_| estimator.sample(job, 0.0, &mut samples, deadline));
            let mean = samples.solutions.mean().unwrap().exp();
            (sum, variance) = (sum + mean, variance + (mean * samples.solutions.error()).powi(2));
        }
        if all.is_empty() || variance.sqrt() < sum / 8.0 {
            assert!(
                (sum - all.len() as f64).abs() <= 5.0 * variance.sqrt() + 1e-6,
                "seed {seed}: {sum} for {}",
                all.len()
            );
            checked += usize::from(variance > 1e-6);
        }
    }
    assert!(checked > 15, "{checked}");
}

#[test]
fn a_saved_sweep_outlives_any_other_settings() {
    let solver = tiny(&Model::nameless(oracle::dominoes(10, 30))).threads(1);
    let expected = solver.count().unwrap();
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("saved");
    let has_sweep = || String::from_utf8_lossy(&fs::read(&path).unwrap()).contains(r#""snapshot":""#);
    let ticks = |solver: Solver| limits::measured(&solver.tick_limit(1 << 32), Solver::count);
    let whole = ticks(solver.clone().strategy(Strategy::Sweep)).1.ticks;
    let solver = solver.checkpoint(&path);
    solver.clone().strategy(Strategy::Sweep).tick_limit(whole * 4 / 5).count().unwrap_err();
    let saved = fs::read(&path).unwrap();
    for &strategy in super::LISTERS {
        fs::write(&path, &saved).unwrap();
        let solver = solver.clone().strategy(strategy);
        // With too little memory for the sweep, a search goes on, and saves often.
        let cramped = TINY.runtime.overhead_bytes + 7 * solver.0.model.matrix().bytes();
        solver
            .clone()
            .memory_limit(cramped)
            .checkpoint_every(Duration::ZERO)
            .tick_limit(400_000)
            .count()
            .unwrap_err();
        assert!(has_sweep(), "{strategy}");
        let (count, statistics) = ticks(solver);
        assert_eq!(count.unwrap(), expected, "{strategy}");
        assert!(statistics.ticks < whole / 2 && !has_sweep(), "{strategy}: {statistics:?} of {whole}");
    }
}

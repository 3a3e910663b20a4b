//! Stops, statistics and progress. These go by ticks, so they repeat exactly.

use std::time::Duration;

use super::*;
use crate::error::{Error, StopReason};
use crate::solver::{Progress, Statistics, Stopper};

/// Runs a task, and returns its result with its statistics.
pub(super) fn measured<T>(solver: &Solver, task: impl Fn(&Solver) -> Result<T>) -> (Result<T>, Statistics) {
    let (sender, receiver) = std::sync::mpsc::channel();
    let result = task(&solver.clone().observe(move |event| {
        if let Event::Ended { statistics } = event {
            sender.send(statistics).unwrap();
        }
    }));
    let [statistics] = Vec::from_iter(receiver)[..] else { panic!("a run ends once") };
    (result, Statistics { elapsed: Duration::ZERO, ..statistics })
}

fn priced(matrix: Matrix) -> Model {
    let costs = oracle::costs(&matrix, 8);
    Model::costed(matrix, costs, 0)
}

/// Each task, with its outcome in words. All but the last two run to the end.
const TASKS: [fn(&Solver) -> Result<String>; 6] = [
    |solver| Ok(solver.count()?.to_string()),
    |solver| Ok(format!("{:?}", solver.solve()?)),
    |solver| Ok(format!("{:?}", solver.solutions()?.collect::<Result<Vec<_>>>()?)),
    |solver| Ok(format!("{:?}", solver.best(3)?)),
    |solver| Ok(format!("{:?}", solver.estimate(Duration::from_micros(500))?)),
    |solver| Err(solver.samples(1)?.find_map(Result::err).unwrap()),
];

#[test]
fn a_limit_in_ticks_stops_every_task_at_the_same_point() {
    let model = priced(oracle::queens(9));
    let outcome = |error: Error| (error.stop_reason(), format!("{error:?}"));
    let mut stops = [0; TASKS.len()];
    for (index, task) in TASKS.iter().enumerate() {
        for &strategy in super::LISTERS {
            for limit in [0, 3000, 40_000, 300_000] {
                let solver = tiny(&model).strategy(strategy).tick_limit(limit).on_progress(|_| {});
                if task(&solver).is_err_and(|error| error.kind() == ErrorKind::Unsupported) {
                    continue;
                }
                let [one, other] = [(); 2].map(|()| measured(&solver, task));
                let statistics = one.1;
                assert_eq!(statistics, other.1, "task {index}, {strategy}, {limit}");
                let [one, other] = [one, other].map(|run| run.0.map_err(outcome));
                assert_eq!(one, other, "task {index}, {strategy}, {limit}");
                if let Err((reason, _)) = one {
                    assert_eq!((reason, statistics.threads), (Some(StopReason::Ticks), 1));
                    assert!(
                        (limit..limit + 500_000).contains(&statistics.ticks),
                        "task {index}, {strategy}: {statistics:?}"
                    );
                    stops[index] += usize::from(limit > 0);
                }
            }
        }
    }
    assert!(stops.iter().all(|&stops| stops >= 3), "{stops:?}");
}

#[test]
fn a_stopped_run_says_why() {
    let solver = tiny(&priced(oracle::queens(9)));
    let stopper = Stopper::new();
    stopper.stop();
    for (solver, reason) in [
        (solver.clone().time_limit(Duration::ZERO), StopReason::Time),
        (solver.clone().memory_limit(1000), StopReason::Memory),
        (solver.clone().stopper(&stopper), StopReason::Cancelled),
        (solver.clone().tick_limit(0), StopReason::Ticks),
    ] {
        for task in TASKS {
            for solver in [solver.clone(), bare(solver.clone())] {
                let error = measured(&solver, task).0.unwrap_err();
                assert_eq!((error.kind(), error.stop_reason()), (ErrorKind::Stopped, Some(reason)));
            }
        }
    }
}

#[test]
fn a_bare_platform_keeps_time_by_ticks_and_refuses_files() {
    let solver = bare(tiny(&Model::nameless(oracle::queens(14)))).threads(4);
    let (count, statistics) = measured(&solver.clone().time_limit(Duration::from_millis(2)), Solver::count);
    assert_eq!(count.unwrap_err().stop_reason(), Some(StopReason::Time));
    assert!((2_000_000..4_000_000).contains(&statistics.ticks) && statistics.threads == 1, "{statistics:?}");
    let estimate = solver.estimate(Duration::from_millis(40)).unwrap();
    assert!(
        !estimate.is_exact && (100_000.0..1_000_000.0).contains(&estimate.count.to_f64()),
        "{estimate:?}"
    );

    let path = tempfile::tempdir().unwrap().path().join("absent");
    for error in [solver.clone().checkpoint(&path).count().unwrap_err(), solver.split(&path, 2).unwrap_err()]
    {
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn an_estimate_of_an_even_tree_is_reliable_and_never_times_a_losing_sweep() {
    let solver = bare(Solver::new(&Model::nameless(oracle::queens(16))));
    let seconds = measured(&solver, Solver::count).1.ticks as f64 * 1e-9;
    for effort in [4, 8, 16, 32, 64, 128, 750] {
        let estimate = solver.estimate(Duration::from_millis(effort)).unwrap();
        assert!(!estimate.is_exact && (estimate.is_reliable || effort < 750), "{effort}: {estimate:?}");
        assert!(
            !estimate.is_reliable || estimate.seconds < 10.0 * seconds,
            "{effort}: {estimate:?}, {seconds}"
        );
    }
}

fn reports<T>(solver: Solver, task: impl Fn(&Solver) -> Result<T>) -> Vec<Progress> {
    let (sender, receiver) = std::sync::mpsc::channel();
    task(&bare(solver).on_progress(move |progress| sender.send(progress.clone()).unwrap())).unwrap();
    let reports = Vec::from_iter(receiver);
    assert!(reports.len() >= 8, "{reports:?}");
    assert!(reports.windows(2).all(|pair| pair[0].elapsed + TINY.runtime.report_every <= pair[1].elapsed));
    reports
}

/// Half way through the reports, about half of the work must be done; and at the end, most of it.
fn assert_shares_are_true(reports: &[Progress]) {
    let share = |index: usize| reports[index].share.unwrap();
    let shares = Vec::from_iter((0..reports.len()).map(share));
    assert!(share(0) < 0.4 && (0.25..0.8).contains(&share(reports.len() / 2)), "{shares:?}");
    assert!((0.7..=1.0).contains(&share(reports.len() - 1)), "{shares:?}");
    assert!(reports[reports.len() - 1].remaining.unwrap() < reports[reports.len() / 2].remaining.unwrap());
}

#[test]
fn a_search_reports_its_share_and_its_solutions() {
    let solver = tiny(&Model::nameless(oracle::queens(15))).strategy(Strategy::Bitset);
    let reports = reports(solver, Solver::count);
    assert_shares_are_true(&reports);
    assert!(reports.is_sorted_by_key(|report| report.solutions.clone()));
    assert!((2_000_000.0..=2_279_184.0).contains(&reports[reports.len() - 1].solutions.to_f64()));
}

#[test]
fn a_sweep_reports_its_share() {
    let solver = tiny(&Model::nameless(oracle::dominoes(12, 50))).strategy(Strategy::Sweep);
    let mut reports = reports(solver, Solver::count);
    reports.retain(|report| report.share.is_some());
    assert_shares_are_true(&reports);
}

#[test]
fn a_search_for_the_best_reports_bounds_that_close_in() {
    let model = priced(oracle::queens(16));
    let least = model.total_cost(&Solver::new(&model).best(1).unwrap()[0]);
    let reports = reports(tiny(&model).strategy(Strategy::Bitset), |solver| solver.best(1));
    let bounds = Vec::from_iter(reports.iter().map(|report| report.lower_bound.unwrap()));
    let costs = Vec::from_iter(reports.iter().rev().filter_map(|report| report.best_cost));
    assert!(
        bounds.is_sorted() && bounds[0] < bounds[bounds.len() - 1] && bounds[bounds.len() - 1] <= least,
        "{bounds:?}"
    );
    assert!(costs.is_sorted() && costs[0] >= least, "{costs:?}");
}

#[test]
fn a_count_of_classes_reports_classes() {
    let mirror = Vec::from_iter((0..15 * 15).map(|cell| cell / 15 * 15 + 14 - cell % 15));
    let solver = symmetric::distinct(&Model::nameless(oracle::queens(15)), &[mirror]);
    let reports = reports(solver.strategy(Strategy::Bitset), Solver::count);
    assert_shares_are_true(&reports);
    assert!(reports.is_sorted_by_key(|report| report.solutions.clone()));
    assert!((1_000_000.0..=1_139_592.0).contains(&reports[reports.len() - 1].solutions.to_f64()));
}

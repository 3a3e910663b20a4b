//! Races the strategies on generated workloads, on one thread: `cargo bench -- queens`

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use polycover::{Fill, Solver, Strategy};

/// A strategy that takes longer than this on a workload sits it out.
const PATIENCE: Duration = Duration::from_secs(1);

fn counts(criterion: &mut Criterion) {
    for (name, text) in [
        ("pentominoes-4x15", common::scrambled_tiling("4x15", "pentominoes", 1)),
        ("soma", common::scrambled_tiling("3x3x3", "soma", 1)),
        ("tetromino-copies", common::scrambled_tiling("5x8", "tetrominoes:2", 1)),
        ("queens-12", common::queens(12)),
        ("langford-11", common::langford(11)),
        ("latin-squares-5", common::latin_squares(5)),
        ("word-square", common::word_square(5, 250, 12, 1)),
        ("dominating-queens", common::dominating_queens(7, 4)),
        ("l-trominoes-9x9", common::scrambled_tiling("9x9", "L3:any", 1)),
        ("dominoes-16x16", common::scrambled_tiling("16x16", "I2:any", 1)),
    ] {
        let solver = Solver::new(&common::model(&text)).threads(1);
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        for &strategy in Strategy::ALL {
            let racer = solver.clone().strategy(strategy);
            if let Ok(count) = racer.clone().time_limit(PATIENCE).count() {
                assert_eq!(count, solver.count().unwrap(), "{name}, {strategy}");
                group.bench_function(strategy.name(), |bencher| bencher.iter(|| racer.count().unwrap()));
            }
        }
    }
}

fn fill(criterion: &mut Criterion) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut grid =
        || -> Vec<Vec<u8>> { (0..200).map(|_| (0..200).map(|_| rng.u8(0..2)).collect()).collect() };
    let fill = Fill::new(&grid(), &grid()).unwrap();
    for (name, fill) in [("fill/exact", fill.clone()), ("fill/loose", fill.loose(true))] {
        criterion.bench_function(name, |bencher| bencher.iter(|| fill.solve().filled()));
    }
}

fn main() {
    let brief = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = brief.configure_from_args();
    counts(&mut criterion);
    fill(&mut criterion);
    criterion.final_summary();
}

//! Each engine on problems that suit it, on one thread: `cargo bench --bench engines -- count/queens`

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use polycover::{Measurement, Rule, Solver, Task};

/// A strategy that takes more ticks than this on a problem sits it out.
const PATIENCE: u64 = 500_000_000;

/// Elimination and the three refuters have no strategy, so `auto` meets a problem that each of them settles.
fn problems() -> Vec<(Task, &'static str, String)> {
    let tiling = |board, pieces| common::scrambled_tiling(board, pieces, 1);
    let tree = common::matchings(1000, common::random_tree(1000, 1), false);
    let crowded = common::tiling("board = '11x11'\npieces = 'O4:26'\ngaps = true");
    vec![
        (Task::Count, "pentominoes-4x15", tiling("4x15", "pentominoes")),
        (Task::Count, "soma", tiling("3x3x3", "soma")),
        (Task::Count, "queens-11", common::queens(11)),
        (Task::Count, "langford-11", common::langford(11)),
        (Task::Count, "word-square", common::word_square(5, 250, 12, 1)),
        (Task::Count, "dominating-queens", common::dominating_queens(7, 4)),
        (Task::Count, "dominoes-16x16", tiling("16x16", "I2:any")),
        (Task::Count, "elimination-of-a-tree", tree),
        (Task::Solve, "sudoku-25x25", common::latin_square(25, Some(5), 340, 1)),
        (Task::Solve, "queens-100", common::queens(100)),
        (Task::Solve, "y-pentominoes-15x15", tiling("15x15", "Y5:any")),
        (Task::Solve, "refuted-by-matching", common::matchings(41, common::complete_graph(41), true)),
        (Task::Solve, "refuted-by-congruence", common::langford(17)),
        (Task::Solve, "refuted-by-relaxation", crowded),
        (Task::Best, "crews", common::crews(45, 600, 1)),
        (Task::Best, "priced-strip", common::priced(&tiling("6x30", "I2:any,L3:any"), 1)),
    ]
}

fn engines(criterion: &mut Criterion) {
    for (task, name, text) in problems() {
        let solver = Solver::new(&common::model(&text)).threads(1);
        let strategies =
            task.strategies().map(|strategy| (strategy.to_string(), solver.clone().strategy(strategy)));
        let rules =
            Rule::built_in().map(|rule| (format!("sparse:{}", rule.name()), solver.clone().rule(rule)));
        let mut group = criterion.benchmark_group(format!("{task}/{name}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        let answer = Measurement::take(&solver, task).outcome;
        for (method, solver) in strategies.chain(rules) {
            let trial = Measurement::take(&solver.clone().tick_limit(PATIENCE), task).outcome;
            if trial.reason().is_none() {
                assert_eq!(trial, answer, "{name}, {method}");
                group.bench_function(method, |bencher| bencher.iter(|| Measurement::take(&solver, task)));
            }
        }
    }
}

fn main() {
    let brief = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = brief.configure_from_args();
    engines(&mut criterion);
    criterion.final_summary();
}

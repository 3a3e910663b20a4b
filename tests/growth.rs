//! Ten times the input must not take a hundred times the work. Ticks stand in for time.

use std::collections::BTreeSet;

use polycover::{Distinct, Puzzle, Solver, Strategy};

use crate::common::{model, statistics, tiler};

/// A line of items, and the options for each number.
type Family = (&'static str, fn(usize) -> String);

const LONG_COLUMNS: [Family; 4] = [
    ("a", |_| "a\n".into()),
    ("0:1|a", |_| "a\n".into()),
    ("a b | x", |k| format!("a x:{k}\nb x:{k}\n")),
    ("a b c | x y", |k| format!("a x:{k} y:{k}\nb x:{k}\nc y:{k}\n")),
];

#[test]
fn long_columns_take_linear_work() {
    for (items, options) in LONG_COLUMNS {
        for strategy in [Strategy::Auto, Strategy::Bitset, Strategy::Sparse] {
            let [small, large] = [5000, 50_000].map(|size| {
                let model = model(&format!("{items}\n{}", (0..size).map(options).collect::<String>()));
                let solver = Solver::new(&model).strategy(strategy).tick_limit(u64::MAX);
                let (count, statistics) = statistics(solver, Solver::count);
                assert_eq!(
                    count.unwrap(),
                    size as u64 + u64::from(items.starts_with('0')),
                    "{items}, {strategy}"
                );
                statistics.ticks
            });
            assert!(large < 25 * small && large < 4000 * 50_000, "{items}, {strategy}: {small} and {large}");
        }
    }
}

#[test]
fn a_sample_or_a_listing_of_a_long_problem_takes_linear_work_and_memory() {
    let strip = |size| tiler(&format!("2x{size}"), "I2:any").model().clone();
    let parts = |size| {
        let items = Vec::from_iter((0..size).map(|item| format!("i{item}")));
        model(&format!("{}\n{1}\n{1}", items.join(" "), items.join("\n")))
    };
    for models in [[2000, 20_000].map(strip), [2000, 20_000].map(parts)] {
        let [small, large] = models.map(|model| {
            let solver = Solver::new(&model).strategy(Strategy::Sweep).memory_limit(100 << 20);
            let ((), statistics) = statistics(solver.tick_limit(1 << 30), |solver| {
                let sample = solver.samples(1).unwrap().next().unwrap().unwrap();
                model.verify(sample.options()).unwrap();
            });
            let lister = Solver::new(&model).strategy(Strategy::Sweep).memory_limit(100 << 20);
            let listed = lister.tick_limit(1 << 30).solutions().unwrap().take(5).map(Result::unwrap);
            assert_eq!(BTreeSet::from_iter(listed).len(), 5);
            statistics.ticks
        });
        assert!(large < 20 * small, "{small} and {large}");
    }
}

#[test]
fn the_classes_on_a_ring_take_a_few_counts() {
    let ring = Puzzle::from_toml("board = '2x1000'\nwrap = 'x'\npieces = 'I2:any'").unwrap().tiler().unwrap();
    let [(all, plain), (classes, distinct)] = [ring.solver(), ring.distinct_solver(Distinct::All)]
        .map(|solver| statistics(solver.tick_limit(u64::MAX), |solver| solver.count().unwrap().to_f64()));
    // The mirror along the ring fixes all tilings but two, and the other symmetries next to none.
    assert!((all / classes / 2000.0 - 1.0).abs() < 1e-9, "{all} and {classes}");
    assert!(distinct.ticks < 20 * plain.ticks, "{} and {}", plain.ticks, distinct.ticks);
}

#[test]
fn a_shape_that_repeats_around_a_torus_has_each_placement_once() {
    let placements = |[width, height]: [usize; 2], shape: &str| {
        let piece = format!("[[piece]]\nname = 'P'\nshape = '{shape}'\nrotate = false\ncount = 'any'");
        let text = format!("board = '{height}x{width}'\nwrap = 'xy'\n{piece}");
        Puzzle::from_toml(&text).unwrap().tiler().unwrap().model().option_count()
    };
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let [across, down] = [0, 1].map(|_| rng.usize(1..4));
        let sides @ [width, height] = [across, down].map(|period| period * rng.usize(1..4));
        let (motif, slant) = (rng.u32(..) | 1, rng.usize(..across));
        let has = |x: usize, y: usize| motif >> ((x + y * slant) % across + 3 * (y % down)) & 1 == 1;
        // Now and then it is too long, and may overlap itself.
        let long = width + usize::from(seed % 8 == 0);
        let row = |y| String::from_iter((0..long).map(|x| if has(x, y) { '#' } else { '.' }));
        let cells =
            Vec::from_iter((0..long * height).map(|n| (n % long, n / long)).filter(|c| has(c.0, c.1)));
        let moved =
            |n| BTreeSet::from_iter(cells.iter().map(|c| ((c.0 + n) % width, (c.1 + n / width) % height)));
        let plain =
            BTreeSet::from_iter((0..width * height).map(moved).filter(|set| set.len() == cells.len()));
        let shape = Vec::from_iter((0..height).map(row)).join("/");
        assert_eq!(placements(sides, &shape), plain.len(), "{shape} on {sides:?}");
    }
    assert_eq!(placements([101, 100], &vec!["#".repeat(100); 100].join("/")), 101);
}

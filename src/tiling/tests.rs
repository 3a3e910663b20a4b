//! The search for rectangles, and their deferred models, against the plain model.

use std::sync::Arc;

use super::encoding::Encoding;
use super::layout::Layout;
use super::skyline::Skyline;
use super::{Puzzle, area};
use crate::model::Solution;
use crate::solver::{OwnSearch, Settled, Solver, Strategy};
use crate::tuning::Tuning;

fn puzzle(seed: u64) -> Puzzle {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (width, height) = (rng.usize(1..7), rng.usize(2..7));
    // A wall down one side moves the board's corner.
    let row = "#".repeat(rng.usize(..2)) + &".".repeat(width);
    let mut text = format!("board = '{}'\ngaps = {}\n", vec![row; height].join("/"), rng.u32(..4) == 0);
    for piece in 0..rng.usize(1..6) {
        let shape = vec!["#".repeat(rng.usize(1..5)); rng.usize(1..4)].join("/");
        let count = ["1", "2", "'any'", "'any'", "'0..1'", "'1..3'"][rng.usize(..6)];
        text += &format!(
            "[[piece]]\nname = 'p{piece}'\nshape = '{shape}'\ncount = {count}\nrotate = {}\n",
            rng.bool()
        );
    }
    Puzzle::from_toml(&text).unwrap()
}

#[test]
fn the_skyline_finds_a_tiling_just_when_there_is_one() {
    let mut eager = Tuning::DEFAULT;
    eager.tiling.least_deferred_entries = usize::MAX;
    let mut deferring = eager;
    deferring.tiling.least_deferred_entries = 0;
    let mut outcomes = [0; 2];
    for seed in 0..2500 {
        let [plain, deferred] = [eager, deferring]
            .map(|tuning| Arc::new(Encoding::new(Layout::new(puzzle(seed)).unwrap(), &tuning).unwrap()));
        assert!(deferred.model.is_deferred() && deferred.model.has_matrix_of(&plain.model), "seed {seed}");
        let anchors = |encoding: &Encoding| {
            Vec::from_iter((0..plain.model.option_count() as u32).map(|option| encoding.anchor(option)))
        };
        assert_eq!(anchors(&plain), anchors(&deferred), "seed {seed}");
        if !area::covers(&area::stocks(&plain.layout), plain.layout.free.len()) {
            continue;
        }
        let mut skyline = Skyline::new(deferred.clone(), deferred.rectangles.unwrap(), seed % 3);
        let is_solvable = Solver::new(&plain.model).strategy(Strategy::Sweep).count().unwrap() != 0;
        match std::iter::repeat_with(|| skyline.step(&mut 0)).flatten().next().unwrap() {
            Settled::Solution(options) => {
                assert!(plain.model.verify(Solution::new(options).options()).is_ok(), "seed {seed}")
            }
            Settled::NoSolution => assert!(!is_solvable, "seed {seed}"),
        }
        outcomes[usize::from(is_solvable)] += 1;
    }
    assert!(outcomes.iter().all(|&outcomes| outcomes > 150), "{outcomes:?}");
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_matches_the_cores_on_flat_and_solid_puzzles() {
    let mut solvable = [0; 2];
    for seed in 0..120 {
        let (rng, is_solid) = (&mut fastrand::Rng::with_seed(seed), seed % 2 == 1);
        let board = match is_solid {
            true => format!("2x{}x3", rng.u8(2..4)),
            false => format!("{}x{}", rng.u8(3..5), rng.u8(4..6)),
        };
        let mut names = ["I2", "I3", "L3", "L4", "T4", "O4", "P5", "L5", "Y5"];
        rng.shuffle(&mut names);
        let entry = |name: &&str| format!("{name}:{}..{}", rng.u8(..3) / 2, rng.u8(1..4));
        let pieces = Vec::from_iter(names[..4].iter().map(entry)).join(",");
        let tiler =
            Puzzle::from_toml(format!("board = '{board}'\npieces = '{pieces}'")).unwrap().tiler().unwrap();
        let solver = if seed % 3 == 0 { tiler.distinct_solver(super::Distinct::All) } else { tiler.solver() };
        let count = |solver: Solver, strategy| solver.strategy(strategy).count().unwrap();
        let expected = count(solver.clone(), Strategy::Links);
        assert_eq!(count(solver.with_tiny_thresholds(), Strategy::Gpu), expected, "seed {seed}");
        solvable[usize::from(is_solid)] += usize::from(expected != 0);
    }
    assert!(solvable.iter().all(|&puzzles| puzzles > 20), "{solvable:?}");
}

//! The adapter's own searches, and its deferred models, against the plain model.

use std::sync::Arc;

use super::Puzzle;
use super::blocks::Blocks;
use super::boxes::{self, Encode, Goal, Greedy, Pairs, Reduced, Skyline};
use super::encoding::Encoding;
use super::layout::Layout;
use crate::model::{Model, Recipe};
use crate::solver::{OwnSearch, Settled, Solver, Strategy};
use crate::tuning::Tuning;

/// A puzzle of rectangles or bricks whose lengths are multiples of `unit`. Where it has gaps, its board may have a margin of less than that.
fn bricks(seed: u64, unit: u32) -> Puzzle {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (axes, has_gaps) = (if seed.is_multiple_of(3) { 3 } else { 2 }, rng.bool());
    let margin = if has_gaps { unit - 1 } else { 0 };
    let size = |rng: &mut fastrand::Rng, sides: std::ops::Range<u32>, margin: u32| {
        Vec::from_iter((0..axes).map(|_| (rng.u32(sides.clone()) * unit + margin).to_string())).join("x")
    };
    let [board, piece] = if axes == 3 { [2..4, 1..4] } else { [2..7, 1..5] };
    let mut text = format!("board = '{}'\ngaps = {has_gaps}\n", size(&mut rng, board, margin));
    // The cost of a gap would depend on the unit.
    text += &format!("gap_cost = {}\n", if seed.is_multiple_of(2) { 0 } else { rng.i64(-1..3) });
    for number in 0..rng.usize(1..5) {
        let count = ["1", "2", "3", "'any'", "'any'", "'0..1'", "'1..3'"][rng.usize(..7)];
        let (shape, rotate, cost) = (size(&mut rng, piece.clone(), 0), rng.u32(..4) > 0, rng.i64(-9..4));
        text += &format!(
            "[[piece]]\nname = 'p{number}'\nshape = '{shape}'\ncount = {count}\nrotate = {rotate}\ncost = {cost}\n"
        );
    }
    Puzzle::from_toml(&text).unwrap()
}

fn encoding(puzzle: Puzzle, least_deferred_entries: usize) -> Arc<Encoding> {
    let mut tuning = Tuning::DEFAULT;
    tuning.tiling.least_deferred_entries = least_deferred_entries;
    Arc::new(Encoding::new(Layout::new(puzzle).unwrap(), &tuning).unwrap())
}

/// By a sweep of the model that has an item for each cell.
fn least_cost(model: &Model) -> Option<i64> {
    Solver::new(model).strategy(Strategy::Sweep).best(1).unwrap().first().map(|best| model.total_cost(best))
}

/// The costs of the solutions that a search gives within so many steps, and whether it has then proved that there is no further one.
fn run(mut search: impl OwnSearch, goal: Goal, model: &Model, steps: usize) -> (Vec<i64>, bool) {
    let mut costs = Vec::new();
    for _ in 0..steps {
        match search.step(costs.last().map_or(i64::MAX, |cost| cost - 1), &mut 0) {
            Some(Settled::Solution(solution)) => {
                model.verify(solution.options()).unwrap();
                costs.push(model.total_cost(&solution));
                if goal == Goal::Any {
                    break;
                }
            }
            Some(Settled::NoSolution) => return (costs, true),
            Some(Settled::GaveUp) => break,
            None => {}
        }
    }
    (costs, false)
}

#[test]
fn each_method_for_bricks_agrees_with_the_plain_model() {
    // For the bounds, the skyline, pairs, greedy packing and reduced coordinates: the puzzles that each solved, and refuted.
    let mut tally = [[0; 2]; 5];
    for seed in 0..1500 {
        let [plain, deferred] = [usize::MAX, 0].map(|least| encoding(bricks(seed, 1), least));
        let (model, boxes) = (&plain.model, deferred.boxes.as_ref().unwrap());
        assert!(deferred.model.is_deferred() && deferred.model.has_matrix_of(model), "seed {seed}");
        let least = least_cost(model);
        let own = deferred.clone();
        let encode: Encode = Arc::new(move |packing| own.packed(packing));
        let mut judge = |method: usize, (costs, is_proved): (Vec<i64>, bool)| {
            assert!(!is_proved || costs.last().copied() == least, "seed {seed}, method {method}");
            assert!(costs.is_sorted_by(|a, b| a > b), "seed {seed}, method {method}");
            tally[method][usize::from(costs.is_empty())] += usize::from(is_proved || !costs.is_empty());
        };
        let is_refuted = boxes::obstacle(boxes).is_some();
        judge(0, (Vec::new(), is_refuted));
        if boxes.volume(|stock| stock.lo) > boxes.board.volume() {
            continue;
        }
        assert!(
            least.is_none_or(|least| boxes::lower_bound(&boxes.trimmed(Goal::Cheapest)) <= least.into()),
            "seed {seed}"
        );
        let chance = (seed % 4 == 1).then_some(seed);
        if let Some(skyline) = Skyline::new(boxes, encode.clone(), chance).filter(|_| !is_refuted) {
            judge(1, run(skyline, Goal::Any, model, 20_000));
        }
        for goal in [Goal::Any, Goal::Cheapest] {
            let trimmed = boxes.trimmed(goal);
            if let Some(pairs) = Pairs::new(trimmed.clone(), goal, encode.clone()) {
                judge(2, run(pairs, goal, model, 20_000));
            }
            let loaded = if goal == Goal::Any { boxes } else { &trimmed };
            judge(3, run(Greedy::new(loaded.clone(), goal, encode.clone(), chance), goal, model, 200));
            let reduced = Arc::new(Reduced::new(trimmed, goal, u128::MAX).unwrap());
            let found = Solver::new(&reduced.build()).threads(1).best(1).unwrap();
            let real = Vec::from_iter(found.iter().map(|solution| encode(reduced.packing(solution))));
            for (own, real) in found.iter().zip(&real) {
                model.verify(real.options()).unwrap();
                assert_eq!(
                    [reduced.total_cost(own), deferred.model.total_cost(real)],
                    [model.total_cost(real); 2],
                    "seed {seed}"
                );
            }
            judge(
                4,
                (
                    real.iter().map(|real| model.total_cost(real)).collect(),
                    goal == Goal::Cheapest || real.is_empty(),
                ),
            );
        }
    }
    let least = [[0, 250], [100, 5], [500, 100], [500, 0], [500, 100]];
    assert!(tally.iter().flatten().zip(least.iter().flatten()).all(|(own, least)| own >= least), "{tally:?}");
}

#[test]
fn the_unit_of_length_changes_no_answer() {
    let mut solved = 0;
    for seed in (0..1200).step_by(2) {
        let least = least_cost(&encoding(bricks(seed, 1), usize::MAX).model);
        for unit in [1, 5, 10_000_019] {
            let tiler = bricks(seed, unit).tiler().unwrap();
            assert_eq!(tiler.model().check_size().is_err(), unit > 5);
            let solver = if seed % 4 == 0 { tiler.solver() } else { tiler.solver().with_tiny_thresholds() };
            let (any, best) = (solver.solve().unwrap(), solver.best(1).unwrap());
            assert_eq!(any.is_some(), least.is_some(), "seed {seed}, unit {unit}");
            assert_eq!(
                best.first().map(|best| tiler.model().total_cost(best)),
                least,
                "seed {seed}, unit {unit}"
            );
            for solution in any.iter().chain(&best) {
                let tiling = tiler.tiling(solution);
                let pieces = Vec::from_iter(tiling.pieces().map(|piece| (piece.name, piece.brick.unwrap())));
                assert_eq!(
                    tiler.solution_of_bricks(&pieces).as_ref(),
                    Ok(solution),
                    "seed {seed}, unit {unit}"
                );
                solved += 1;
            }
        }
    }
    assert!(solved > 1000, "{solved}");
}

#[test]
fn the_checker_for_bricks_agrees_with_that_for_cells() {
    let mut verdicts = [0; 2];
    for seed in 0..1500 {
        let tiler = bricks(seed, 1).tiler().unwrap();
        let Some(solution) = tiler.solver().seed(seed).solve().unwrap() else { continue };
        let (tiling, mut rng) = (tiler.tiling(&solution), fastrand::Rng::with_seed(seed));
        let mut pieces = Vec::from_iter(tiling.pieces().map(|piece| (piece.name, piece.brick.unwrap())));
        for _ in 0..3 {
            let Some(index) = rng.choice(0..pieces.len()) else { break };
            match rng.u32(..5) {
                0 => drop(pieces.remove(index)),
                1 => pieces.push(pieces[index]),
                2 => pieces[index].1.size.swap(0, 1),
                _ => pieces[index].1.at = pieces[index].1.at.plus([rng.i32(-1..2), rng.i32(-1..2)].into()),
            }
            let is_right = tiler.solution_of_bricks(&pieces).is_ok();
            assert_eq!(
                boxes::check(tiler.encoding.boxes.as_ref().unwrap(), &pieces).is_ok(),
                is_right,
                "seed {seed}"
            );
            verdicts[usize::from(is_right)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&verdicts| verdicts > 100), "{verdicts:?}");
}

#[test]
fn blocks_make_true_tilings_on_every_lattice() {
    let puzzles = [
        "board = '31x30'\npieces = 'L5:any'",
        "board = '20x20'\npieces = 'V5:40,L5:40'",
        "board = '21x23'\npieces = 'L3:30..130,T4:20..100'",
        "board = '17x19'\npieces = 'T4:50..'\ngaps = true",
        "board = '7x6x10'\npieces = 'L3:any'",
        "board = '15x17'\nlattice = 'hex'\npieces = 'trihexes:any'",
        "board = '12x13'\nlattice = 'triangle'\npieces = 'hexiamonds:any'",
        "lattice = 'square'\nboard = [CELLS]\npieces = 'L3:any'",
    ];
    let moved =
        Vec::from_iter((0..16 * 15).map(|cell| format!("[{}, {}]", cell % 16 - 5, cell / 16 + 3))).join(",");
    for text in puzzles.map(|text| text.replace("CELLS", &moved)) {
        let encoding = encoding(Puzzle::from_toml(&text).unwrap(), usize::MAX);
        assert_eq!(
            run(Blocks::new(&encoding, true).unwrap(), Goal::Any, &encoding.model, 10_000).0.len(),
            1,
            "{text}"
        );
    }
    // No block has a whole share of these counts.
    let encoding = encoding(Puzzle::from_toml("board = '20x20'\npieces = 'V5:1,L5:79'").unwrap(), usize::MAX);
    assert_eq!(
        run(Blocks::new(&encoding, true).unwrap(), Goal::Any, &encoding.model, 100),
        (Vec::new(), false)
    );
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

//! Problems that only the right method settles. Each has a ceiling in ticks, so a method that `auto` loses fails a test.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use polycover::{Event, Model, Puzzle, Solver};

use crate::common;

const TICKS: u64 = 3_000_000_000;

fn puzzle(board: &str, rest: &str) -> Solver {
    Puzzle::from_toml(format!("board = '{board}'\n{rest}"))
        .unwrap()
        .tiler()
        .unwrap()
        .solver()
        .tick_limit(TICKS)
}

fn squares(sides: &[usize], count: &str) -> String {
    let piece = |&side: &usize| {
        format!(
            "[[piece]]\nname = 's{side}'\ncount = {count}\nshape = '{}'\n",
            vec!["#".repeat(side); side].join("/")
        )
    };
    sides.iter().map(piece).collect()
}

/// The primary items, the secondary ones, and the options.
fn model(primary: usize, secondary: usize, options: impl Iterator<Item = Vec<usize>>) -> Model {
    let names = |items: &mut dyn Iterator<Item = usize>| {
        Vec::from_iter(items.map(|item| format!("i{item}"))).join(" ")
    };
    let options = String::from_iter(options.map(|option| names(&mut option.into_iter()) + "\n"));
    let header = [0..primary, primary..primary + secondary].map(|mut items| names(&mut items)).join(" | ");
    Model::from_dlx(format!("{header}\n{options}")).unwrap()
}

#[test]
fn every_task_profits_from_a_refutation() {
    let transversal = model(60, 0, (0..400).map(|n| vec![n / 20, 20 + n % 20, 40 + (n / 20 + n % 20) % 20]));
    let odd_graph = model(41, 0, (0..41).flat_map(|one| (0..one).map(move |other| vec![one, other])));
    // Thirty-one pairs of neighbours in a ring of sixty.
    let crowd = model(
        31,
        60,
        (0..31 * 60).filter(|n| n % 7 != 0).map(|n| vec![n / 60, 31 + n % 60, 31 + (n + 1) % 60]),
    );
    for (model, words) in [(transversal, "a multiple of 4"), (odd_graph, "odd"), (crowd, "need 31 in all")] {
        let reason = Arc::new(Mutex::new(String::new()));
        let heard = reason.clone();
        let solver = Solver::new(&model).tick_limit(TICKS).observe(move |event| {
            if let Event::Refuted(why) = event {
                *heard.lock().unwrap() = why.to_string();
            }
        });
        assert!(solver.solve().unwrap().is_none());
        assert!(reason.lock().unwrap().contains(words), "{reason:?}");
        assert_eq!(solver.count().unwrap(), 0);
        assert!(solver.best(1).unwrap().is_empty());
        assert!(solver.samples(1).unwrap().next().is_none() && solver.solutions().unwrap().next().is_none());
    }
}

#[test]
fn large_packings_are_found() {
    let twisted = "gaps = true\n[[piece]]\nname = 'T'\ncount = 40\nshape = '##/#.//.#/.#'";
    assert!(puzzle("6x6x6", twisted).solve().unwrap().is_some());
    assert!(puzzle("8x27", "pieces = 'hexominoes'\ngaps = true").solve().unwrap().is_some());
    for seed in 0..3 {
        let model = Model::from_dlx(common::scrambled_tiling("15x15", "Y5:any", seed)).unwrap();
        assert!(Solver::new(&model).tick_limit(TICKS).solve().unwrap().is_some());
    }
}

#[test]
fn rectangles_need_no_model() {
    let sides = [50, 42, 37, 35, 33, 29, 27, 25, 24, 19, 18, 17, 16, 15, 11, 9, 8, 7, 6, 4, 2];
    let tiler =
        Puzzle::from_toml(format!("board = '112x112'\n{}", squares(&sides, "1"))).unwrap().tiler().unwrap();
    let solution = tiler.solver().memory_limit(30 << 20).tick_limit(TICKS).solve().unwrap().unwrap();
    assert!(tiler.solution(tiler.tiling(&solution).pieces().map(|piece| (piece.name, piece.cells))).is_ok());
    // Their areas add up to that of the board, but they do not tile it.
    let sides = [50, 42, 37, 35, 33, 29, 27, 25, 24, 19, 18, 17, 16, 15, 12, 9, 8, 7, 5, 2, 2];
    let pieces = squares(&sides[..19], "1") + &squares(&[2], "2");
    let tiler = Puzzle::from_toml(format!("board = '112x112'\n{pieces}")).unwrap().tiler().unwrap();
    assert!(tiler.obstacle().is_none() && tiler.solver().tick_limit(TICKS).solve().unwrap().is_none());
}

#[test]
fn an_inventory_of_equal_pieces_is_proved() {
    let piece = |n: usize| {
        format!(
            "[[piece]]\nname = 'p{n}'\ncount = '0..1'\ncost = {}\nshape = '{}'\n",
            3 + n % 3,
            ["##", "##/#.", "###/#.."][n % 3]
        )
    };
    let tiler = Puzzle::from_toml(format!("board = '8x8'\n{}", String::from_iter((0..30).map(piece))))
        .unwrap()
        .tiler()
        .unwrap();
    let best = tiler.solver().tick_limit(TICKS).best(1).unwrap();
    // Ten of the largest cost 50, and eight trominoes for the other 24 cells cost 32.
    assert_eq!(tiler.model().total_cost(&best[0]), 82);
    assert!(tiler.model().verify(best[0].options()).is_ok());
}

#[test]
fn large_and_easy_boards_take_work_in_proportion() {
    for radius in [12, 36] {
        let span = || -radius..=radius;
        let disc = span()
            .flat_map(|y| span().map(move |x| [x, y]))
            .filter(|[x, y]: &[i32; 2]| x * x + y * y <= radius * radius);
        let mut cells = Vec::from_iter(disc);
        cells.truncate(cells.len() / 5 * 5);
        let tiler = Puzzle::from_toml(format!("board = {cells:?}\npieces = 'pentominoes:any'"))
            .unwrap()
            .tiler()
            .unwrap();
        let solution = tiler.solver().tick_limit(200_000 * cells.len() as u64).solve().unwrap().unwrap();
        assert!(tiler.model().verify(solution.options()).is_ok());
    }
    for (board, pieces) in [("120x120", "L5:any"), ("20x10x15", "Y5:any"), ("30x40", "pentominoes:20")] {
        assert!(
            puzzle(board, &format!("pieces = '{pieces}'")).tick_limit(100_000_000).solve().unwrap().is_some()
        );
    }
}

#[test]
fn the_best_load_is_proved_by_a_refuter_or_by_merged_prices() {
    // A chessboard's colours rule out an odd number of T-tetrominoes.
    let tiler =
        Puzzle::from_toml("board = '18x18'\npieces = 'T4:any'\ngaps = true").unwrap().tiler().unwrap();
    assert_eq!(tiler.model().total_cost(&tiler.solver().tick_limit(TICKS).best(1).unwrap()[0]), 4);
    let piece =
        |n: i64| format!("[[piece]]\nname = 'p{n}'\ncount = '0..1'\ncost = {}\nshape = '##/#.'\n", -n);
    let text =
        format!("board = '7x7'\ngaps = true\ngap_cost = 0\n{}", String::from_iter((1..=100).map(piece)));
    let tiler = Puzzle::from_toml(text).unwrap().tiler().unwrap();
    // Sixteen fit, and those are the dearest.
    assert_eq!(
        tiler.model().total_cost(&tiler.solver().tick_limit(TICKS).best(1).unwrap()[0]),
        -(85..=100).sum::<i64>()
    );
}

#[test]
fn seeds_give_different_solutions_and_repeat() {
    for solver in [puzzle("6x10", "pieces = 'pentominoes'"), puzzle("12x12", &squares(&[1, 2, 3], "'any'"))] {
        let found = |seed| solver.clone().seed(seed).solve().unwrap().unwrap();
        assert!(HashSet::<_>::from_iter((0..8).map(found)).len() >= 6);
        assert_eq!(found(5), found(5));
    }
}

#[test]
fn a_search_whose_probes_miss_its_tree_gives_way_to_the_sweep() {
    // Random paths die young here, while the search meets millions of tilings.
    let solver = puzzle("20x20", "pieces = 'T4:any'").memory_limit(2 << 30);
    assert_eq!(solver.tick_limit(20_000_000_000).count().unwrap(), 804_175_873_700_640);
}

#[test]
fn a_sample_costs_at_most_two_counts() {
    let ticks = Arc::new(Mutex::new(Vec::new()));
    let heard = ticks.clone();
    let solver = puzzle("6x10", "pieces = 'pentominoes'").observe(move |event| {
        if let Event::Ended { statistics, .. } = event {
            heard.lock().unwrap().push(statistics.ticks);
        }
    });
    solver.count().unwrap();
    let most = 2 * ticks.lock().unwrap()[0];
    for seed in 0..4 {
        assert!(solver.clone().tick_limit(most).samples(seed).unwrap().next().unwrap().is_ok());
    }
}

#[test]
fn an_estimate_says_when_its_samples_miss_the_tree() {
    let solver = puzzle("19x28", "[[piece]]\nname = 'A'\ncount = 'any'\nshape = '#####/.##..'");
    assert!(!solver.estimate(Duration::from_millis(400)).unwrap().is_reliable);
}

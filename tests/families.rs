//! Many puzzles from one: left cells, collections of pieces and challenges, each against plain counts.

use std::collections::{BTreeMap, BTreeSet};

use polycover::{Board, Challenge, Puzzle, StopReason, Strategy};

fn puzzle(text: &str) -> Puzzle {
    Puzzle::from_toml(text).unwrap()
}

fn count(puzzle: &Puzzle) -> u64 {
    puzzle.tiler().unwrap().solver().count().unwrap().to_u64().unwrap()
}

#[test]
fn one_search_counts_as_a_search_for_each_row_does() {
    for keys in ["", "wrap = 'x'", "apart = 'sides'\ngaps = true", "pattern = 'ABAB BABA ABAB'"] {
        let puzzle = puzzle(&format!(
            "board = '..../..?./....'\nlabels = 'a b c d e f g h i j k l'\npieces = 'I2:any,L3:0..2'\n{keys}"
        ));
        let lists = [vec!["l", "a", "d", "g"], vec!["a", "b", "g", "k", "l"]];
        let counts = puzzle.count_leaving(&lists, |solver| solver).unwrap();
        for (first, second) in (0..4).flat_map(|first| (0..5).map(move |second| (first, second))) {
            let labels = [lists[0][first], lists[1][second]];
            let expected = if labels[0] == labels[1] {
                0
            } else {
                count(&labels.into_iter().try_fold(puzzle.clone(), Puzzle::leave).unwrap())
            };
            assert_eq!(
                counts.get(&vec![first, second]).copied().unwrap_or(0),
                expected,
                "{keys}, {labels:?}"
            );
        }
        assert!(counts.len() > 10);
    }
}

#[test]
fn collections_add_up_to_the_tilings() {
    let small = puzzle("board = 'II../aa../....'\npieces = 'I2:2..,L3:any,I1:0..1'\ngaps = true");
    let mut expected = BTreeMap::<Vec<u32>, u64>::new();
    let tiler = small.tiler().unwrap();
    for solution in tiler.solver().solutions().unwrap() {
        let tiling = tiler.tiling(&solution.unwrap());
        *expected
            .entry(
                ["I2", "L3", "I1"]
                    .map(|name| tiling.pieces().filter(|piece| piece.name == name).count() as u32)
                    .into(),
            )
            .or_default() += 1;
    }
    let rows =
        |puzzle: &Puzzle| {
            let rows = puzzle.collections(|solver| solver).map(Result::unwrap);
            Vec::from_iter(rows.map(|row| {
                (Vec::from_iter(row.pieces.iter().map(|piece| piece.1)), row.count.to_u64().unwrap())
            }))
        };
    assert_eq!(rows(&small), Vec::from_iter(expected));
    // Too many to list, so the copies are fixed one by one.
    let large = puzzle(
        "board = 'II..../aa..../....../....../....../....../....../......'\npieces = 'I2:any,O4:any,I1:0..2'",
    );
    assert!(count(&large) > 1_000_000 && rows(&large).is_sorted());
    assert_eq!(rows(&large).iter().map(|row| row.1).sum::<u64>(), count(&large));
}

#[test]
fn a_challenge_has_one_solution_and_no_needless_piece() {
    for text in [
        "board = '4x15'\npieces = 'pentominoes'",
        "board = '4x6'\nwrap = 'x'\npieces = 'I2:any'",
        "board = '4x4'\ngaps = true\npieces = 'L3:5'",
        "board = '5x6'\nrules = ['tatami']\npieces = 'I2:any,I1:2'",
        "board = 'pyramid 3'\npieces = 'I2:any'",
    ] {
        let puzzle = puzzle(text);
        let tiler = puzzle.tiler().unwrap();
        let make = |strategy: Strategy, threads: usize| {
            let (mut maker, solver) =
                (tiler.challenges(7), tiler.solver().strategy(strategy).threads(threads));
            Vec::from_iter((0..5).map(|_| maker.make(&solver).unwrap().unwrap()))
        };
        let challenges = make(Strategy::Auto, 1);
        assert!(
            challenges.iter().map(Challenge::json).eq(make(Strategy::Auto, 2).iter().map(Challenge::json))
        );
        assert_eq!(
            BTreeSet::from_iter(challenges.iter().map(|challenge| challenge.picture().to_string())).len(),
            5
        );
        for challenge in challenges.iter().chain(&make(Strategy::Links, 1)) {
            let board = Board::parse(&challenge.picture().to_string(), Some(tiler.lattice())).unwrap();
            assert_eq!(count(&puzzle.clone().board(board)), 1, "{text}\n{}", challenge.picture());
            let solution =
                tiler.solution(challenge.solution.pieces().map(|piece| (piece.name, piece.cells))).unwrap();
            let options = solution.options().iter().zip(challenge.solution.pieces());
            let given = Vec::from_iter(
                options
                    .filter(|(_, piece)| challenge.given.pieces().any(|given| given == *piece))
                    .map(|pair| *pair.0),
            );
            for lifted in &given {
                assert!(
                    tiler
                        .solver()
                        .force(given.iter().copied().filter(|other| other != lifted))
                        .count()
                        .unwrap()
                        > 1.into(),
                    "{text}"
                );
            }
            assert!(challenge.difficulty as usize >= challenge.solution.pieces().len() - given.len());
        }
    }
}

#[test]
fn difficulty_is_the_placements_that_a_plain_search_tries() {
    // The first cell has one way, and then so has each next one.
    let tiler = puzzle("board = '1x6'\npieces = 'I2:any'").tiler().unwrap();
    let mut maker = tiler.challenges(0);
    let only = maker.make(&tiler.solver()).unwrap().unwrap();
    assert_eq!((only.given.pieces().len(), only.difficulty), (0, 3));
    assert_eq!(maker.make(&tiler.solver()).unwrap_err().stop_reason(), Some(StopReason::GaveUp));
    assert!(
        tiler.challenges(0).loose(4).make(&tiler.solver()).unwrap_err().to_string().contains("at most 3")
    );
}

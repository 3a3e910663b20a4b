//! Many puzzles from one: left cells, smallest boards, collections of pieces and challenges, each against plain counts.

use std::collections::{BTreeMap, BTreeSet};

use polycover::{Board, Boards, Challenge, Family, Puzzle, StopReason, Strategy};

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
fn triangles_of_both_kinds_are_left_out_where_no_piece_turns() {
    let rhombi = puzzle(
        "lattice = 'triangle'\nboard = '1x2'\nlabels = 'a b c d'\nrotate = false\n[[piece]]\nname = 'p'\nshape = 'v^'",
    );
    let counts = rhombi.count_leaving(&[vec!["a", "b"], vec!["a", "b"]], |solver| solver).unwrap();
    assert_eq!(counts, [(vec![0, 1], 1), (vec![1, 0], 1)].into());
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

/// The keys and the pieces of a small puzzle, with a lattice that suits them.
fn random_keys(rng: &mut fastrand::Rng) -> String {
    let (lattice, shapes, rules): (_, &[&str], &[&str]) = match rng.u8(..6) {
        0 => ("hex", &["# #", "# #/ # ", "# # #/ # . ."], &[]),
        1 => ("triangle", &["^v", "^v^", "^v^v"], &[]),
        _ => (
            "square",
            &["##", "###", "#./##", "###/#..", ".##/##.", "##/##"],
            &["wrap = 'x'", "wrap = 'xy'", "rules = ['tatami']", "rules = ['fault-free']"],
        ),
    };
    let anywhere =
        ["", "", "", "gaps = true", "overlap = true", "gaps = true\nspacing = 'sides'", "apart = 'sides'"];
    let rule = rng.choice([&anywhere, rules].concat()).unwrap();
    let mut keys =
        format!("lattice = '{lattice}'\n{rule}\nrotate = {}\nflip = {}\n", rng.u8(..3) > 0, rng.bool());
    for name in &["p", "q", "r"][..rng.usize(1..4)] {
        let counts = ["1", "2", "'0..2'", "'1..3'", "'any'"];
        let count = counts[rng.usize(..if rule.starts_with("overlap") { 3 } else { 5 })];
        let shape = rng.choice(shapes).unwrap();
        keys += &format!("[[piece]]\nname = '{name}'\nshape = '{shape}'\ncount = {count}\n");
    }
    keys
}

#[test]
fn the_smallest_boards_are_those_that_trying_all_finds() {
    let (mut lopsided, mut shared) = (0, 0);
    for seed in 0..400 {
        let keys = random_keys(&mut fastrand::Rng::with_seed(seed));
        let sizes =
            (1..5).flat_map(|rows| (1..5).map(move |columns| (rows * columns, format!("{rows}x{columns}"))));
        let solvable = |board: &str| {
            puzzle(&format!("board = '{board}'\n{keys}")).tiler().unwrap().solver().solve().unwrap().is_some()
        };
        let mut expected = Vec::from_iter(sizes.filter(|size| solvable(&size.1)));
        let least = expected.iter().map(|size| size.0).min();
        expected.retain(|size| Some(size.0) == least);

        let boards = Boards::parse("1..4x1..4", None).unwrap();
        let family = Family::on_boards(puzzle(&format!("board = '1x1'\n{keys}")), boards).unwrap();
        let tried = std::cell::RefCell::new(Vec::new());
        let found = family.smallest(|solver, member| {
            assert!(least.is_none_or(|least| (member / 4 + 1) * (member % 4 + 1) <= least), "{keys}");
            tried.borrow_mut().push(member);
            solver
        });
        let found = found.unwrap();
        let names = found.iter().map(|&member| family.board(member).unwrap());
        assert!(names.eq(expected.into_iter().map(|size| size.1)), "{found:?}\n{keys}");
        lopsided += found.iter().filter(|&member| !found.contains(&(member % 4 * 4 + member / 4))).count();
        shared += found.iter().filter(|member| !tried.borrow().contains(member)).count();
    }
    assert!(lopsided > 20 && shared > 20, "{lopsided}, {shared}");
}

#[test]
fn a_family_s_collections_sum_up_its_members_tilings() {
    let mut rows = 0;
    for seed in 0..300 {
        let keys = random_keys(&mut fastrand::Rng::with_seed(seed));
        let board = if keys.contains("triangle") { "2x3" } else { "3x4" };
        let own = puzzle(&format!("board = '{board}'\nlabels = 'a b c d e f g h i j k l'\n{keys}"));
        let family = match seed % 3 {
            0 => Family::on_boards(own, Boards::parse("2x1..3", None).unwrap()),
            1 => Family::new(own).leave("l,a..c"),
            _ => Family::new(own).leave("a..c").and_then(|family| family.leave("l,b,g")),
        };
        let family = family.unwrap();
        let members = Vec::from_iter((0..family.count()).filter(|&member| family.labels(member).is_some()));
        let mut counts = BTreeMap::<Vec<u32>, Vec<u64>>::new();
        for (index, &member) in members.iter().enumerate() {
            let tiler = family.tiler(member).unwrap();
            for solution in tiler.solver().solutions().unwrap() {
                let tiling = tiler.tiling(&solution.unwrap());
                let names = ["p", "q", "r"].into_iter().take(keys.matches("[[piece]]").count());
                let copies =
                    names.map(|name| tiling.pieces().filter(|piece| piece.name == name).count() as u32);
                counts.entry(copies.collect()).or_insert(vec![0; members.len()])[index] += 1;
            }
        }
        let expected = counts.into_iter().map(|(copies, counts)| {
            let ends = [counts.iter().min(), counts.iter().max()].map(|end| end.copied());
            (copies, counts.iter().filter(|&&count| count > 0).count(), members.len(), ends)
        });
        let found = family.collections(|solver, _| solver).unwrap().into_iter().map(|row| {
            let copies = Vec::from_iter(row.pieces.iter().map(|piece| piece.1));
            (copies, row.solvable, row.of, [row.least.to_u64(), row.most.to_u64()])
        });
        rows += found.len();
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "seed {seed}\n{keys}");
    }
    assert!(rows > 200, "{rows}");
}

#[test]
fn members_with_too_many_tilings_to_list_are_counted() {
    let labels = Vec::from_iter((0..121).map(|cell| cell.to_string())).join(" ");
    let whole = puzzle(&format!("board = '11x11'\nlabels = '{labels}'\npieces = 'I2:any'"));
    let rows = Family::new(whole.clone()).leave("0..1").unwrap().collections(|solver, _| solver).unwrap();
    assert_eq!((rows.len(), rows[0].solvable, rows[0].of), (1, 1, 2));
    assert_eq!(rows[0].most, count(&whole.leave("0").unwrap()));
}

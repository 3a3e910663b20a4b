//! Puzzles of rectangles and bricks, in any unit of length.

use polycover::{ErrorKind, Export, Picture, Problem, Source};

fn load(board: &str, pieces: &str, rest: &str) -> polycover::Result<Problem> {
    Source::new("boxes.toml", format!("board = '{board}'\npieces = '{pieces}'\n{rest}")).load()
}

fn loose(board: &str, pieces: &str) -> Problem {
    load(board, pieces, "gaps = true").unwrap()
}

#[test]
fn packings_take_the_same_work_in_any_unit() {
    for (board, pieces) in [
        ("120x100", "27x17:25"),
        ("1207x1003", "271x169:25"),
        ("59x41x33", "29x19x11:5,21x17x9:6"),
        ("59000001x41000001x33000001", "29000000x19000000x11000000:5,21000000x17000000x9000000:6"),
        ("12000x2350x2390", "601x403x397:200,499x301x297:300,797x603x499:40"),
    ] {
        let problem = loose(board, pieces);
        let solution = problem.solver().tick_limit(20_000_000).solve().unwrap().unwrap();
        let tiling = problem.tiler().unwrap().tiling(&solution);
        let bricks = Vec::from_iter(tiling.pieces().map(|piece| piece.brick.unwrap()));
        let apart = |a: [i32; 3], size: [u32; 3], b: [i32; 3]| {
            (0..3).any(|axis| a[axis] + size[axis] as i32 <= b[axis])
        };
        for (index, one) in bricks.iter().enumerate() {
            for other in &bricks[..index] {
                let [a, b] = [one.at, other.at].map(|at| [at.x, at.y, at.z]);
                assert!(apart(a, one.size, b) || apart(b, other.size, a), "{board}");
            }
        }
        assert_eq!(problem.read_json(&problem.record(&solution).json()).unwrap().unwrap(), solution);
        assert!(Picture::svg(&[tiling.picture()]).len() < 10_000 + 1500 * bricks.len(), "{board}");
    }
}

#[test]
fn what_does_not_fit_is_refuted_with_a_reason() {
    for (board, pieces, gaps, words) in [
        ("1200x800", "310x210:13", true, "longest rows of pieces that fit are 730 along x and 1150 along y"),
        (
            "7000x13100",
            "1000x7001:4,999x7002:4,20x20:300",
            true,
            "the board has 7000 marks, but the pieces cover at least 7996",
        ),
        (
            "10000x10000x10000",
            "1000x1000x4000:any",
            false,
            "multiple of 4000 along x or of 4000 along y or of 4000 along z",
        ),
        ("9000x9000", "9001x2", true, "fits nowhere"),
    ] {
        let problem = load(board, pieces, &format!("gaps = {gaps}")).unwrap();
        assert!(problem.obstacle().unwrap().contains(words), "{:?}", problem.obstacle());
        assert!(problem.solver().solve().unwrap().is_none() && problem.solver().best(1).unwrap().is_empty());
    }
    // No bound sees that these fail.
    let problem = loose(
        "10007x9973x10009",
        "6007x5003x4001,6011x5009x4003,6029x5011x4007,6037x5021x4013,6043x5023x4019,6047x5039x4021",
    );
    assert!(
        problem.obstacle().is_none() && problem.solver().tick_limit(2_000_000_000).solve().unwrap().is_none()
    );
}

#[test]
fn the_fullest_pallet_is_proved() {
    for (board, pieces, empty) in [
        ("120x80", "31x21:any", 9600 - 12 * 651),
        ("12000x8000", "3100x2100:any", 96_000_000 - 12 * 6_510_000),
    ] {
        let problem = loose(board, pieces);
        let best = problem.solver().tick_limit(1_000_000_000).best(1).unwrap();
        assert_eq!(problem.model().total_cost(&best[0]), empty);
    }
}

#[test]
fn json_has_corners_and_sizes_and_verify_takes_them() {
    let small = load("2x3", "2x3", "").unwrap();
    let json = small.record(&small.solver().solve().unwrap().unwrap()).json();
    assert!(json.ends_with(r#"[2, 1]], "at": [0, 0], "size": [3, 2]}]}"#), "{json}");
    let huge = load("20000x30000", "20000x30000", "").unwrap();
    let solution = huge.solver().solve().unwrap().unwrap();
    assert_eq!(
        huge.record(&solution).json(),
        r#"{"pieces": [{"name": "20000x30000", "at": [0, 0], "size": [30000, 20000]}]}"#
    );
    assert_eq!(huge.record(&solution).to_string(), "20000x30000 from [0, 0] to [29999, 19999]");

    let verdict = |problem: &Problem, name: &str, place: &str| {
        problem.read_json(&format!(r#"{{"pieces": [{{"name": "{name}", {place}}}]}}"#))
    };
    assert!(verdict(&small, "2x3", r#""at": [0, 0], "size": [3, 2]"#).unwrap().is_ok());
    for wrong in [
        r#""at": [1, 0], "size": [3, 2]"#,
        r#""at": [2147483647, 0], "size": [4000000000, 2]"#,
        r#""at": [0, 0], "size": [0, 2]"#,
        r#""cells": [[0, 0]], "at": [0, 0], "size": [3, 2]"#,
    ] {
        assert!(
            verdict(&small, "2x3", wrong).unwrap().is_err()
                && verdict(&huge, "20000x30000", wrong).unwrap().is_err(),
            "{wrong}"
        );
    }
    assert!(
        verdict(&small, "2x3", r#""at": [0, 0]"#).is_err()
            && verdict(&small, "2x3", r#""at": [0], "size": [3]"#).is_err()
    );
}

#[test]
fn what_needs_a_model_is_refused_where_there_is_none() {
    let problem = loose("5000x5000", "2000x1000:3");
    let solver = problem.solver();
    let errors = [
        solver.count().err(),
        solver.solutions().err(),
        solver.samples(1).err(),
        solver.best(2).err(),
        solver.clone().force([0]).solve().err(),
        problem.distinct_solver(polycover::Distinct::All).unwrap().count().err(),
    ];
    assert!(
        errors.iter().all(|error| error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Unsupported)),
        "{errors:?}"
    );
    assert!(problem.model().export(Export::Dlx, Vec::new()).is_err() && problem.model().verify(&[]).is_err());
    for (board, pieces, rest, words) in [
        ("5000x5000", "L3:any", "", "line 1"),
        ("5000x5000", "2000x1000", "wrap = 'x'", "more than 16000000 cells"),
        ("100000001x2", "2x2", "", "a side of more than 100000000"),
        ("100000x100000", "1x1:any", "", "more than 16000000 copies"),
    ] {
        let error = load(board, pieces, rest).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let costly = loose("100000000x100000000x100000000", "50000000x50000000x50000000");
    assert!(
        costly.solver().solve().unwrap().is_some()
            && costly.solver().best(1).unwrap_err().to_string().contains("costs can add up")
    );
}

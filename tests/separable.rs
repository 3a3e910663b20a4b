//! Solids that come apart: the solver's filter against a test of each assembly, and the command.

use std::collections::BTreeSet;

use polycover::{Distinct, ErrorKind, Example, Family, Picture, Problem, Puzzle, Solver, Source, StopReason};

use crate::shell::Shell;

const RING: &str = "[[piece]]\nname = 'O'\nshape = '###/#.#/###'\n";
const CUP: &str = "[[piece]]\nname = 'U'\nshape = '#.#/###'\n";
const CAGE: &str = "board = '3x3x3'\npieces = 'I1'\n[[piece]]\nname = 'cage'\nshape = '###/###/###//###/#.#/###//###/###/###'";

fn rings() -> Puzzle {
    Puzzle::from_toml(format!("board = '3x3x4'\ngaps = true\n{RING}count = 2")).unwrap()
}

fn listed(solver: Solver) -> BTreeSet<Vec<usize>> {
    solver.solutions().unwrap().map(|solution| solution.unwrap().options().to_vec()).collect()
}

#[test]
fn the_solver_keeps_to_the_assemblies_that_have_moves() {
    let cups = Puzzle::from_toml(format!("board = '3x3x3'\ngaps = true\n{RING}{CUP}count = 2")).unwrap();
    for (puzzle, all, separable) in [(rings(), 44, 42), (cups, 996, 972)] {
        let (plain, tiler) = (puzzle.tiler().unwrap(), puzzle.separable(true).tiler().unwrap());
        let problem = Problem::from(plain.clone());
        let (mut free, mut locked) = (BTreeSet::new(), Vec::new());
        for solution in plain.solver().solutions().unwrap().map(Result::unwrap) {
            let Some(moves) = plain.tiling(&solution).disassembly(&plain.solver()).unwrap() else {
                locked.push(solution);
                continue;
            };
            let record = problem.record(&solution).with_moves(&moves).json();
            assert_eq!(problem.read_json(&record).unwrap().unwrap(), solution);
            free.insert(solution.options().to_vec());
        }
        assert_eq!((free.len() + locked.len(), free.len()), (all, separable));
        for threads in 1..=3 {
            let solver = tiler.solver().threads(threads);
            assert_eq!(
                (solver.count().unwrap(), listed(solver.clone())),
                ((separable as u64).into(), free.clone())
            );
            assert_eq!(solver.count_up_to(5).unwrap(), 5);
            assert!(free.contains(solver.clone().seed(threads as u64).solve().unwrap().unwrap().options()));
            assert!(solver.force(locked[0].options().iter().copied()).solve().unwrap().is_none());
        }
        let classes = listed(plain.distinct_solver(Distinct::All).threads(1));
        assert_eq!(
            tiler.distinct_solver(Distinct::All).count().unwrap(),
            classes.intersection(&free).count() as u64
        );
        assert_eq!(tiler.solver().best(1).unwrap_err().kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn a_cell_that_is_left_out_is_no_piece() {
    let labels = Vec::from_iter((0..27).map(|cell| format!("c{cell}"))).join(" ");
    let text = format!("labels = '{labels}'\n{}", CAGE.replace("pieces = 'I1'\n", ""));
    let puzzle = Puzzle::from_toml(&text).unwrap().separable(true);
    assert_eq!(puzzle.count_leaving(&[vec!["c0", "c13"]], |solver| solver).unwrap(), [(vec![1], 1)].into());
    assert_eq!(
        Family::new(puzzle).leave("c0..c26").unwrap().collections(|solver, _| solver).unwrap()[0].solvable,
        1
    );
}

#[test]
fn an_assembly_that_a_limit_leaves_undecided_makes_the_answer_unknown() {
    // Nine loose cubes lie in the far corner of a box with one small hole, so there are very many states before one gets out.
    let is_wall = |[x, y, z]: [i32; 3]| [x, y, z].iter().any(|at| at % 8 == 0) && [x, y, z] != [7, 7, 8];
    let cells = (0..729).map(|cell| [cell % 9, cell / 9 % 9, cell / 81]);
    let walls = Vec::from_iter(cells.filter(|&cell| is_wall(cell)));
    let board = [walls.clone(), (0..9).map(|cube| [1 + cube % 3, 1 + cube / 3, 1]).collect()].concat();
    let text = format!(
        "lattice = 'cube'\nrotate = false\nboard = {board:?}\npieces = 'I1:9'\n[[piece]]\nname = 'box'\ncells = {walls:?}"
    );
    let solver = Puzzle::from_toml(&text).unwrap().separable(true).tiler().unwrap().solver();
    let stopped = solver.clone().tick_limit(30_000_000).count().unwrap_err();
    assert_eq!((stopped.stop_reason(), stopped.partial_count()), (Some(StopReason::Ticks), Some(&0.into())));
    assert_eq!(
        solver.clone().memory_limit(40 << 20).count().unwrap_err().stop_reason(),
        Some(StopReason::Memory)
    );
    assert_eq!(solver.tick_limit(30_000_000).solve().unwrap_err().stop_reason(), Some(StopReason::Ticks));
}

#[test]
fn steps_are_drawn_only_where_they_can_be_made() {
    let svg = |text: &str| {
        let tiler = Puzzle::from_toml(text).unwrap().tiler().unwrap();
        Picture::svg(&[tiler.tiling(&tiler.solver().solve().unwrap().unwrap()).picture()])
    };
    let arrows = |svg: &str| svg.matches("class=\"arrow\"").count();
    let lock = svg(Example::find("lock").unwrap().text());
    assert!(arrows(&lock) >= 7 && lock.contains(">1. start with") && lock.contains(". slide "));
    for (text, words) in
        [(CAGE, "do not go together"), ("board = 'pyramid 2'\npieces = 'O4,I1'", "for balls")]
    {
        assert!(
            svg(text).contains(words) && arrows(&svg(text)) == 0 && !svg(text).contains(">1. "),
            "{words}"
        );
    }
}

#[test]
fn pieces_of_a_burrtools_group_may_stay_together() {
    let file = |cage: &str, cube: &str| {
        let shape = |side: u32, marks: &str| {
            format!("<voxel x='{side}' y='{side}' z='{side}' type='0'>{marks}</voxel>")
        };
        let shapes =
            [shape(3, &"#".repeat(27)), shape(3, &["#".repeat(13), "#".repeat(13)].join("_")), shape(1, "#")]
                .concat();
        let problem = format!(
            "<problem><shapes><shape id='1' {cage}/><shape id='2' {cube}</shapes><result id='0'/></problem>"
        );
        Source::new(
            "a.xmpuzzle",
            format!("<puzzle version='2'><shapes>{shapes}</shapes><problems>{problem}</problems></puzzle>"),
        )
    };
    let count =
        |cage, cube| file(cage, cube).load().unwrap().separable().map(|own| own.solver().count().unwrap());
    assert_eq!(count("group='1'", "group='1'/>").unwrap(), 1);
    assert_eq!(count("group='0'", "group='0'/>").unwrap(), 0);
    assert_eq!(count("group='1'", "group='2'/>").unwrap(), 0);
    assert!(count("", "><group group='1' count='1'/></shape>").is_err());
}

#[test]
fn the_command_prints_moves_and_replays_them() {
    let shell = Shell::new();
    std::fs::write(shell.path("cage.toml"), CAGE).unwrap();
    std::fs::write(shell.path("rings.toml"), format!("board = '3x3x4'\ngaps = true\n{RING}count = 2"))
        .unwrap();
    assert!(shell.prints("polycover solve --example lock --separable").contains("\n\nlevel 5."));
    shell.prints("polycover solve --example lock --all --separable --json > all");
    assert_eq!(shell.prints("polycover verify --example lock --solutions all"), "24 solutions are correct");
    let altered =
        |change: &str| format!("sed '{change}' all | polycover verify --example lock --solutions -");
    shell.fails(&altered("s/\"by\"/\"away\"/"), 1, "move 1 drives piece");
    shell.fails(&altered("s/\"level\": .5/\"level\": [4/"), 1, "its moves have the level [5");
    shell.fails(
        "polycover solve cage.toml --separable",
        1,
        "there is one assembly, but it does not come apart",
    );
    shell.fails("polycover challenge cage.toml --separable", 1, "comes apart");
    assert!(
        shell.prints("polycover table rings.toml --board 3x3x3..4 --separable").ends_with("3x3x4,42,true")
    );
    assert_eq!(shell.prints("polycover challenge --example lock --separable --json --seed 1 | wc -l"), "1");
    shell.fails("polycover count --example pentominoes --separable", 2, "only a puzzle of cubes");
    shell.fails("polycover count --example queens --separable", 2, "needs a puzzle");
    shell.fails("polycover count rings.toml --separable --checkpoint saved", 2, "with no checkpoint");
    shell.fails(
        "polycover count --board 6x6x6 --pieces L3:any --separable --time-limit 0.3",
        3,
        "time limit",
    );
}

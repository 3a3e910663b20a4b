//! `table`, `hint`, `challenge` and `pieces` from outside.

use crate::shell::Shell;

const SUDOKU: &str = "003020600900305001001806400008102900700000008006708200002609500800203009005010300";

#[test]
fn rows_come_in_order_on_any_number_of_threads() {
    let shell = Shell::new();
    for flags in
        ["--board 2..5x1..9 --pieces I2:any", "--example calendar --leave Jan..Mar,Dec --leave Mar..31"]
    {
        let [one, many] =
            [1, 5].map(|threads| shell.prints(&format!("polycover table {flags} --threads {threads}")));
        assert_eq!(one, many);
    }
    let table = shell.prints("polycover table --example calendar --leave Jan..Mar,Dec --leave Mar..31");
    assert_eq!(table.lines().count(), 1 + 4 * 41 - 2);
    assert!(
        table.starts_with("leave1,leave2,count,complete\nJan,Mar,") && table.contains("\nDec,25,92,true\n")
    );
}

#[test]
fn a_board_takes_the_place_of_a_file_s_own() {
    let printed = Shell::new().prints("polycover table --example torus --board 4x3..4 --distinct");
    assert_eq!(printed.lines().last(), Some("4x4,5,true"));
}

#[test]
fn a_row_that_is_stopped_is_unknown() {
    let (status, out, err) = Shell::new()
        .run("polycover table --board 11..12x13 --pieces I2:any --strategy links --time-limit 0.3");
    assert_eq!((status, &*out), (3, "board,count,complete\n11x13,0,true\n12x13,,false\n"), "{err}");
}

#[test]
fn a_closed_pipe_ends_the_rows_that_are_under_way() {
    let (_, _, said) =
        Shell::new().run("(polycover table --board 2x1..100000 --pieces I2:any; echo $? >&2) | head -2");
    assert_eq!(said, "141\n");
}

#[test]
fn sudokus_come_as_lines_or_as_grids() {
    let shell = Shell::new();
    let grid =
        Vec::from_iter(SUDOKU.as_bytes().chunks(9).map(|row| std::str::from_utf8(row).unwrap())).join("\r\n");
    for text in [
        format!("{SUDOKU}\n\n# next\n{SUDOKU} easy\n"),
        format!("Grid 01\r\n{grid}\r\nGrid 02\r\n{grid}"),
        format!("{grid}\n\n{grid}"),
    ] {
        std::fs::write(shell.path("many.txt"), text).unwrap();
        assert_eq!(shell.prints("polycover table many.txt"), "sudoku,count,complete\n1,1,true\n2,1,true");
        shell.fails("polycover count many.txt", 2, "`polycover table` answers");
    }
    std::fs::write(shell.path("many.txt"), format!("{SUDOKU}\n{SUDOKU}\n{}\n", &SUDOKU[1..])).unwrap();
    shell.fails("polycover table many.txt", 2, "line 3: this line has 80 cells");
}

#[test]
fn labels_are_taken_as_spelled_and_stay_text() {
    let shell = Shell::new();
    shell.prints("printf 'board = \"1x5\"\\nlabels = \"a..b =c a,b a b\"\\npieces = \"I2:2\"' > odd.toml");
    let rows = |flags: &str| shell.prints(&format!("polycover table odd.toml {flags} | tail -n +2"));
    assert_eq!(
        [rows("--leave a..b"), rows("--leave a,b"), rows("--leave =c")],
        ["a..b,1,true", "\"a,b\",1,true", "'=c,0,true"]
    );
    for (flags, words) in [
        ("--leave b..a", "reading order"),
        ("--leave a..z", "no cell has the label `z`"),
        ("--leave a,=c --by pieces --task solve", "no other --task"),
    ] {
        shell.fails(&format!("polycover table odd.toml {flags}"), 2, words);
    }
    shell.fails("polycover table --board 4x9..2 --pieces I2:any", 2, "rising range");
}

#[test]
fn too_few_challenges_are_no_success() {
    let shell = Shell::new();
    let (status, out, err) = shell.run("polycover challenge --board 2x2 --pieces I2:any --limit 5 --json");
    assert!(status == 3 && out.lines().count() == 4 && err.contains("4 of 5"), "{err}");
    shell.fails("polycover challenge --board 3x3 --pieces I2:any", 1, "no solution");
    shell.fails("polycover challenge --example queens", 2, "needs a puzzle");
    let (status, _, err) =
        shell.run("polycover challenge --example pentominoes --limit 1000000 --time-limit 0.5 --json");
    assert!(status == 3 && err.contains("the time limit"), "{err}");
}

#[test]
fn drawn_pieces_paste_back_as_shapes() {
    use polycover::{Lattice, Picture, Piece};

    for (list, lattice) in [
        ("hexominoes", Lattice::Square),
        ("pentacubes", Lattice::Cube),
        ("pentahexes", Lattice::Hex),
        ("heptiamonds", Lattice::Triangle),
    ] {
        let pieces = Piece::built_in(list).unwrap();
        for (piece, picture) in pieces.iter().zip(Picture::of_pieces(&pieces).unwrap()) {
            let text = picture.to_string();
            let pasted = Piece::parse("p", text.split_once('\n').unwrap().1, lattice).unwrap();
            let board = polycover::Board::new(lattice, piece.cells().iter().copied()).unwrap();
            assert_eq!(
                polycover::Puzzle::new(board)
                    .pieces([pasted])
                    .rotate(false)
                    .tiler()
                    .unwrap()
                    .solver()
                    .count()
                    .unwrap(),
                1,
                "{text}"
            );
        }
    }
}

#[test]
fn a_table_or_a_challenge_with_nothing_in_it_says_so() {
    let shell = Shell::new();
    let (status, out, err) = shell.run("polycover table --board 3x3 --pieces I2:any --by pieces");
    assert!(status == 0 && out == "count,complete\n" && err.contains("no collection"), "{err}");
    shell.fails("polycover table --example calendar --leave Jan --leave Jan", 2, "twice");
    shell.fails(
        "polycover table --board 14x14 --pieces I2:any --by pieces --strategy links --time-limit 0.2",
        3,
        "time limit",
    );
    shell.fails(
        "printf 'board = \"2x2\"\ngaps = true\npieces = \"L3:0..1\"' | polycover challenge -",
        3,
        "may be left out",
    );
    shell.prints("polycover challenge --example tatami --svg booklet.svg && grep -q 'never meet at a point' booklet.svg");
}

#[test]
fn many_threads_answer_all_that_one_does_in_the_same_memory() {
    let shell = Shell::new();
    for family in [
        "--example calendar --leave Jan --leave 1..31 --task solve --memory-limit 20M",
        "--board 14..15x14..15 --pieces I2:any,L3:any --memory-limit 48M",
    ] {
        let [one, many] =
            [1, 7].map(|threads| shell.prints(&format!("polycover table {family} --threads {threads}")));
        assert_eq!(one, many);
    }
}

#[test]
fn sides_may_be_multiples_of_n() {
    let shell = Shell::new();
    let rows = shell.prints("polycover table --board 2nx1..2xn --n 1..2 --pieces I2:any | cut -d, -f1,2");
    assert_eq!(rows, "board,count\n2x1x1,1\n2x2x1,2\n4x1x2,5\n4x2x2,121");
    for (flags, words) in [
        ("--board nxn", "--n"),
        ("--board 2x2 --n 1..3", "multiples of it"),
        ("--board nxn --n 3..1", "rising range"),
        ("--board 0nxn --n 1..3", "a side is from 1"),
        ("--board 99999999999999999999nxn --n 1..3", "a side is from 1"),
        ("--board 2x1..999999999999", "a side is from 1"),
        ("--board 1..99999x1..99999 --smallest", "more than 100000000"),
    ] {
        shell.fails(&format!("polycover table --pieces I2:any {flags}"), 2, words);
    }
}

#[test]
fn the_smallest_board_is_unknown_while_a_smaller_one_is() {
    let shell = Shell::new();
    let counted =
        shell.prints("polycover table --board 1..10000x4..10000 --pieces L3:any --smallest --task count");
    assert_eq!(counted, "board,count,complete\n2x6,4,true\n3x4,4,true");
    shell.fails(
        "polycover table --board 1..10000x1..10000 --pieces tetrominoes --smallest",
        1,
        "no solution",
    );
    shell.fails("polycover table --board 1..2x1..2 --pieces soma --smallest", 2, "lattice");
    // Local search cannot rule out 3x7, and nor does any quick check.
    let (status, out, err) =
        shell.run("polycover table --board 3x7..9 --pieces L3:any --smallest --strategy local");
    assert_eq!((status, &*out), (3, "board,solvable,complete\n3x7,,false\n3x8,true,false\n"), "{err}");
}

#[test]
fn a_summary_that_is_stopped_has_no_row() {
    Shell::new().fails(
        "polycover table --board 14x2..14 --pieces I2:any --by pieces --strategy links --time-limit 0.2",
        3,
        "time limit",
    );
}

#[test]
fn hints_lead_to_the_end_or_say_that_there_is_none() {
    let shell = Shell::new();
    let mut board = ".II./.aa./....".to_owned();
    for _ in 0..12 {
        let printed = shell.prints(&format!("polycover hint --board '{board}' --pieces I2:any"));
        board = printed.split_once("\n\n").unwrap().1.into();
    }
    let last = shell.prints(&format!("polycover hint --board '{board}' --pieces I2:any --json"));
    assert_eq!(last, r#"{"lift": [], "place": null}"#);
    shell.fails("polycover hint --board .II --pieces I2:any", 1, "the board has 3 cells");
    shell.fails("polycover hint --example queens", 2, "needs a puzzle");
    shell.fails("polycover hint --example calendar", 1, "take 2 off the board with a --leave");
    let bricks = shell.prints("polycover hint --board 20000x30000 --pieces 20000x10000:3 --svg hint.svg");
    assert!(bricks.starts_with("place 20000x10000 on [0, 0] to [9999, 19999]\n"), "{bricks}");
}

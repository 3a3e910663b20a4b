//! Puzzle files, built-in pieces and reasons.

use crate::common::tiler;
use polycover::{Board, Cell, Distinct, Lattice, Piece, Puzzle, Reason, Tiler};

fn from_toml(text: &str) -> Tiler {
    Puzzle::from_toml(text).unwrap().tiler().unwrap()
}

fn counts(tiler: &Tiler) -> [u64; 3] {
    let solvers =
        [tiler.solver(), tiler.distinct_solver(Distinct::All), tiler.distinct_solver(Distinct::Rotations)];
    solvers.map(|solver| solver.count().unwrap().to_u64().unwrap())
}

#[test]
fn published_counts() {
    assert_eq!(counts(&tiler("6x6", "I2:any")), [6728, 930, 1712]);
    assert_eq!(counts(&tiler("3x3x3", "soma")), [11520, 240, 480]);
    assert_eq!(counts(&tiler("3x20", "pentominoes")), [8, 2, 4]);
    assert_eq!(counts(&tiler("4x4", "one-sided-tetrominoes:any")), [117, 22, 37]);
}

#[test]
fn the_calendar_has_24405_tilings_in_a_year() {
    let calendar = Puzzle::from_toml(include_str!("../examples/problems/calendar.toml")).unwrap();
    let months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let mut total = 0;
    for (month, days) in months.into_iter().zip([31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
        for day in 1..=days {
            let date = calendar.clone().leave(month).unwrap().leave(&day.to_string()).unwrap();
            total += date.tiler().unwrap().solver().count().unwrap().to_u64().unwrap();
        }
    }
    assert_eq!(total, 24405);
}

#[test]
fn sets_have_their_known_sizes() {
    for (set, free, one_sided) in [
        ("dominoes", 1, 1),
        ("trominoes", 2, 2),
        ("tetrominoes", 5, 7),
        ("pentominoes", 12, 18),
        ("hexominoes", 35, 60),
        ("heptominoes", 108, 196),
        ("tetrahexes", 7, 10),
        ("pentahexes", 22, 33),
        ("hexiamonds", 12, 19),
        ("heptiamonds", 24, 43),
    ] {
        assert_eq!(
            [set.into(), format!("one-sided-{set}")].map(|set| Piece::built_in(&set).unwrap().len()),
            [free, one_sided]
        );
    }
    assert_eq!(
        ["soma", "tetracubes", "pentacubes"].map(|set| Piece::built_in(set).unwrap().len()),
        [7, 8, 29]
    );
}

#[test]
fn names_are_pinned() {
    let names = |set| Piece::built_in(set).unwrap().iter().map(Piece::name).collect::<Vec<_>>().join(" ");
    assert_eq!(names("one-sided-tetrominoes"), "I4 O4 T4 L4 J4 S4 Z4");
    assert_eq!(names("One-Sided-Pentominoes"), "F5 F5m I5 L5 L5m N5 N5m P5 P5m T5 U5 V5 W5 X5 Y5 Y5m Z5 Z5m");
    assert_eq!(names("soma,tetracubes"), "V3 L4 T4 Z4 A4 B4 P4 I4 O4 T4-2 L4-2 S4 A4-2 B4-2 P4-2");
    let cells = |name| {
        Piece::built_in(name).unwrap()[0]
            .cells()
            .iter()
            .map(|cell| [cell.x, cell.y, cell.z])
            .collect::<Vec<_>>()
    };
    assert_eq!(cells("hexomino1"), [0, 1, 2, 3, 4, 5].map(|x| [x, 0, 0]));
    assert_eq!(cells("hexomino2"), [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0], [4, 0, 0], [0, 1, 0]]);
    // Every name with its cells, so that no numbered piece can change its shape unnoticed.
    let sets = "one-sided-hexominoes,one-sided-heptominoes,pentacubes,one-sided-tetrahexes,one-sided-pentahexes,\
                one-sided-hexiamonds,one-sided-heptiamonds,soma";
    let all: String = Piece::built_in(sets)
        .unwrap()
        .iter()
        .map(|piece| format!("{}{:?}", piece.name(), piece.cells()))
        .collect();
    assert_eq!(
        all.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into())),
        1_081_983_786
    );
}

#[test]
fn drawings_give_the_documented_coordinates() {
    let cells = |drawing, lattice| Piece::parse("p", drawing, lattice).unwrap().cells().to_vec();
    for drawing in [".#/##", " #/##", ". #/# #", "\n    .X\n    XX\n", "01/11", "·█/██"] {
        assert_eq!(cells(drawing, Lattice::Square), [[1, 0], [0, 1], [1, 1]].map(Cell::from), "{drawing}");
    }
    assert_eq!(cells("#.\n\n.#", Lattice::Cube), [[0, 0, 0], [1, 0, 1]].map(Cell::from));
    assert_eq!(cells("# #/ #", Lattice::Hex), [[0, 0], [1, 0], [0, 1]].map(Cell::from));
    assert_eq!(cells("v^/^", Lattice::Triangle), [[0, 0, 0], [0, 0, 1], [-1, 1, 1]].map(Cell::from));
    assert_eq!(cells(" #/###", Lattice::Triangle), cells(" ^/^v^", Lattice::Triangle));
}

#[test]
fn placed_pieces_and_optional_cells_limit_the_motions() {
    assert_eq!(counts(&tiler("..../..../..../....", "I2:any")), [36, 9, 12]);
    assert_eq!(counts(&tiler("II../..../..../....", "I2:any")), [18, 18, 18]);
    assert_eq!(counts(&tiler("..../.OO./.OO./....", "I2:any,O4")), [2, 1, 1]);
    // The free cells have a diagonal mirror, but it would turn the placed dominoes.
    assert_eq!(counts(&tiler("..../.II./.aa./....", "I2:any")), [2, 2, 2]);
    assert_eq!(counts(&tiler("..#II/..###", "I2:any")), [2, 2, 2]);
    assert_eq!(counts(&tiler("?.?", "I2")), [2, 1, 1]);
    assert_eq!(counts(&tiler("?..", "I1:0..1,I2")), [3, 3, 3]);
}

#[test]
fn each_reason_is_found() {
    let said =
        |board: &str, pieces| tiler(board, pieces).obstacle().map(Reason::to_string).unwrap_or_default();
    assert_eq!(said("8x8", "pentominoes"), "the board has 64 cells to cover, but the pieces have 60");
    assert!(matches!(tiler("4x5", "L3:any").obstacle(), Some(Reason::Area { required: 20, most: None, .. })));
    assert_eq!(said("2x5", "X5,I5"), "piece `X5` fits nowhere on the board");
    assert_eq!(said("...#.", "I2:any"), "no piece can cover the cell [4, 0]");
    assert!(said("...#.....", "I2:any").contains("region at [0, 0] has 3 cells"));
    let mutilated = format!("#{0}/{1}{0}#", ".".repeat(39), format!("{}/", ".".repeat(40)).repeat(38));
    assert!(
        said(&mutilated, "I2:any")
            .contains("x + y is even: the board has 798, but the pieces cover at least 799")
    );
    for (board, pieces) in [
        ("10x10", "T4:any"),
        ("10x10", "I4:any"),
        ("6x10", "L4:any"),
        ("4x5", "tetrominoes"),
        ("6x6x6", "I4:any"),
    ] {
        assert!(
            matches!(tiler(board, pieces).obstacle(), Some(Reason::Colouring { .. })),
            "{board} {pieces}"
        );
    }
    assert_eq!(from_toml("board = '..#/#..'\nflip = false\npieces = 'S4'").hints(), [Reason::NeedsFlips]);
    assert_eq!(tiler("##./##./...", "O4").hints(), [Reason::SwappedMarks]);
    let plain = tiler("3x3", "L3:any");
    assert_eq!(
        (plain.solver().count().unwrap().to_u64(), plain.obstacle(), plain.hints()),
        (Some(0), None, vec![])
    );
}

#[test]
fn faults_name_their_line_and_cause() {
    let piece = |keys: &str| format!("board = '2x2'\n[[piece]]\nname = 'a'\n{keys}");
    for (text, line, words) in [
        ("board = '2x2'\npeices = 'O4'".into(), 2, "nearest is `pieces`"),
        ("board = '2x2'\npieces = 'pentaminoes'".into(), 2, "nearest is `pentominoes`"),
        ("board = '2x2'\npieces = 'O4:3..1'".into(), 2, "not a count"),
        ("board = '2x2'\npieces = 'soma'".into(), 2, "`cube` lattice"),
        ("board = '2x2'\nversion = 2".into(), 2, "version 1"),
        ("pieces = 'O4'\nboard = '##/##'".into(), 2, "`.` is a cell"),
        ("pieces = 'O4'\nboard = 'QQ/..'".into(), 2, "no piece's letter"),
        ("pieces = 'I2:2'\nboard = 'II/II'".into(), 2, "more than one way"),
        ("pieces = 'I2'\nboard = 'IIII'".into(), 2, "allows 1"),
        ("pieces = 'O4'\nboard = '''\n..\n\n..\n'''".into(), 5, "new layer"),
        ("pieces = 'O4'\nboard = [[0, 0],\n[0]]".into(), 3, "2 numbers"),
        ("pieces = 'O4'\nboard = [[0, 0], [0, 0]]".into(), 2, "twice"),
        ("pieces = 'O4'\nboard = '2x2'\nlabels = 'a b c'".into(), 3, "3 labels"),
        ("pieces = 'O4'\nboard = '2x2".into(), 2, "a quote is not closed"),
        ("lattice = 'hex'\nboard = '../..'".into(), 2, "space between"),
        ("lattice = 'triangle'\nboard = '^^'".into(), 2, "wrong way"),
        (piece("shape = '''\n##\n#%\n'''"), 6, "`%`"),
        (piece("shape = '1x1x1'"), 4, "`cube` lattice"),
        (piece("shape = '''\n\t#\n    #\n'''"), 6, "tabs"),
        ("pieces = 'O4'\nboard = '''\n..\n.Q\n'''".into(), 4, "O for `O4`"),
        ("[[piece]]\nname = 'a'\nboard = '2x2'".into(), 3, "above the first"),
        ("board = '2x2'\n[[pieces]]".into(), 2, "`[[piece]]`"),
        (piece("shape = '..'"), 2, "no cell"),
        (piece("shape = '#'\ncount = -1"), 5, "not a count"),
        (piece("shape = '#'\nletter = '#'"), 2, "letter"),
        (piece("shape = '#'\ngaps = true"), 5, "above the first"),
        (piece("shape = '#'\n[[piece]]\nname = 'a'\nshape = '#'"), 5, "two pieces"),
    ] {
        let error = Puzzle::from_toml(&text).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{text}\n{error}");
    }
}

#[test]
fn the_checker_finds_each_kind_of_wrong_tiling() {
    let tiler = Puzzle::new(Board::parse("II../...?", None).unwrap())
        .pieces(Piece::built_in("I2:2,L3").unwrap())
        .tiler()
        .unwrap();
    let verdict = |pieces: &[(&str, &[[i32; 2]])]| {
        let cells: Vec<Vec<Cell>> =
            pieces.iter().map(|piece| piece.1.iter().copied().map(Cell::from).collect()).collect();
        tiler
            .solution(pieces.iter().zip(&cells).map(|(piece, cells)| (piece.0, &cells[..])))
            .map(drop)
            .map_err(|fault| fault.to_string())
    };
    let (placed, domino) = (("I2", &[[0, 0], [1, 0]][..]), ("I2", &[[0, 1], [1, 1]][..]));
    assert_eq!(verdict(&[placed, domino, ("L3", &[[2, 0], [3, 0], [2, 1]])]), Ok(()));
    for (last, words) in [
        (("L3", &[[2, 0], [3, 0], [3, 1]][..]), "[2, 1] is not covered"),
        (("L3", &[[2, 0], [2, 1], [1, 1]]), "already covered"),
        (("L3", &[[3, 0], [3, 1], [4, 1]]), "no free cell"),
        (("L3", &[[2, 0], [3, 0]]), "wrong shape"),
        (("L3", &[]), "wrong shape"),
        (("I2", &[[2, 0], [3, 0]]), "used 3 times"),
        (("V", &[[2, 0]]), "not in the puzzle"),
    ] {
        assert!(verdict(&[placed, domino, last]).unwrap_err().contains(words), "{words}");
    }
    assert!(verdict(&[domino, ("L3", &[[2, 0], [3, 0], [2, 1]])]).unwrap_err().contains("missing"));
}

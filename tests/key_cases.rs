//! The keys of a puzzle one by one: mistakes, reasons, warnings, and the lattices that `puzzle_keys/` leaves out.

use std::collections::BTreeSet;

use polycover::{Apart, Board, Cell, Lattice, Piece, Puzzle, Source, Symmetry, Tiler};

use crate::common::statistics;

fn from_toml(text: &str) -> Tiler {
    Puzzle::from_toml(text).unwrap().tiler().unwrap()
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    let piece = "[[piece]]\nname = 'd'\nshape = '##'\ncount = 2";
    for (text, line, words) in [
        (format!("board = '2x2'\nwrap = 'z'\n{piece}"), 2, "`x`, `y` or `xy`"),
        (format!("board = '1x2x2'\nwrap = 'x'\n{piece}"), 2, "`wrap` needs the `square` lattice"),
        (format!("board = '2x2'\nwrap = 'x'\nrules = ['tatami']\n{piece}"), 3, "does not go with `wrap`"),
        (format!("board = '../.?'\nrules = ['tatami']\n{piece}"), 2, "does not go with `gaps`"),
        (format!("board = '2x2'\nrules = [\n'tatame']\n{piece}"), 3, "no rule `tatame`"),
        (format!("board = '2x2'\nrules = 'tatami'\n{piece}"), 2, "is a list"),
        (format!("board = '1x2x2'\napart = 'corners'\n{piece}"), 2, "needs the `square` lattice"),
        (format!("board = '2x2'\npattern = 'BW/B'\n{piece}"), 2, "3 letters for 4 cells"),
        (format!("board = '2x2'\n{piece}\npattern = 'BW'"), 6, "the board has none"),
        (
            format!("board = '2x2'\npattern = 'BWWB'\n{piece}\npattern = 'BW'\nback = 'B'"),
            8,
            "1 letters for 2 cells",
        ),
        (format!("board = '2x2'\npattern = 'BWWB'\n{piece}\nback = 'BW'"), 7, "no `pattern`"),
        (
            format!("board = '1x2x2'\npattern = 'BWWB'\n{piece}\npattern = 'BW'\nback = 'BW'"),
            8,
            "needs a flat lattice",
        ),
        (format!("board = 'dd/..'\npattern = 'BBWW'\n{piece}\npattern = 'BW'"), 1, "with its pattern"),
        (format!("board = 'dd/aa'\n{piece}\napart = 'sides'"), 1, "`apart` forbids"),
        (format!("board = '2x2'\n{piece}\ncolour = 'red'"), 6, "hexadecimal"),
        (format!("board = 'pyramid 0'\n{piece}"), 1, "a side from 1"),
        (format!("lattice = 'cube'\nboard = 'pyramid 2'\n{piece}"), 2, "`sphere` lattice"),
        (format!("lattice = 'sphere'\nboard = [[0, 0, 1]]\n{piece}"), 2, "even sum"),
        ("board = '2x2'\npieces = 'O4,-X5'".into(), 2, "no such piece before it"),
        (format!("board = '2x2'\nspacing = true\n{piece}"), 2, "`sides` or `corners`"),
        (format!("board = 'dd/aa'\nspacing = 'sides'\n{piece}"), 1, "`spacing` forbids"),
        (
            format!("board = '2x2'\nspacing = 'sides'\noverlap = true\n{piece}"),
            3,
            "does not go with `spacing`",
        ),
        (format!("board = '2x2'\ngaps = true\noverlap = true\n{piece}"), 3, "does not go with `gaps`"),
        (format!("board = '2x3'\nrow_totals = [1, 2, 3]\n{piece}"), 2, "3 totals, but the board has 2 rows"),
        (format!("board = '2x3'\ncolumn_totals = [1, 2, 3]\n{piece}"), 2, "a column has 2 cells"),
        (format!("board = '2x3'\nrow_totals = [1,\n-1]\n{piece}"), 3, "a number of cells"),
        (format!("board = '2x3'\nrow_totals = 2\n{piece}"), 2, "a list"),
        (format!("board = '1x2x2'\nrow_totals = [2, 2]\n{piece}"), 2, "needs the `square` lattice"),
        (
            format!("board = '2x2'\n{piece}\n[[group]]\ncount = 1\npieces = ['e']"),
            8,
            "`e`, which is no piece",
        ),
        (format!("board = '2x2'\n{piece}\n[[group]]\ncount = 1\npieces = ['d', 'd']"), 8, "`d` twice"),
        (format!("board = '2x2'\n{piece}\n[[group]]\ncount = 1\npieces = []"), 8, "no piece"),
        (format!("board = '2x2'\n{piece}\n[[group]]\ncount = '2..1'\npieces = ['d']"), 7, "not a count"),
        (format!("board = '2x2'\n{piece}\n[[group]]\npieces = ['d']"), 6, "no `count`"),
        (format!("board = '2x2'\n{piece}\n[[group]]\ngaps = true"), 7, "above the first [[group]]"),
        (format!("board = '2x2'\nsymmetry = ['diagonal',\n'mirror']\n{piece}"), 3, "no symmetry `mirror`"),
        (format!("board = '2x2'\nsymmetry = 'third-turn'\n{piece}"), 2, "no motion of the `square` lattice"),
        (format!("board = '1x4'\nsymmetry = 'diagonal'\n{piece}"), 2, "`diagonal` does not carry the board"),
        (
            format!("board = '2x2'\nsymmetry = 'diagonal'\n{piece}\nrotate = false"),
            2,
            "piece `d` onto no piece",
        ),
        (
            format!("board = '1x5'\nsymmetry = 'half-turn'\nlabels = 'a b c d e'\nleave = ['b']\n{piece}"),
            2,
            "the board",
        ),
        ("board = '2x2'\npieces = '2x0'".into(), 2, "a side cannot be 0"),
        ("board = '2x2'\npieces = '2x2x2'".into(), 2, "`cube` lattice"),
    ] {
        let error = Puzzle::from_toml(&text).map(drop).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{text}\n{error}");
    }
}

#[test]
fn a_pattern_follows_the_order_of_coordinates() {
    let count = |board: &str, pattern: &str| {
        let text = format!(
            "board = {board}\npattern = '{pattern}'\npieces = 'I1'\n[[piece]]\nname = 'p'\nshape = [[1, 0], [0, 0]]\npattern = 'AB'\nrotate = false"
        );
        Puzzle::from_toml(text).unwrap().tiler().unwrap().solver().count().unwrap()
    };
    assert_eq!(
        [count("'...'", "BAC"), count("'...'", "ABC"), count("[[2, 0], [1, 0], [0, 0]]", "ABC")],
        [1, 0, 1]
    );
}

#[test]
fn quotas_that_cannot_be_met_get_a_reason() {
    for (keys, words) in [
        ("row_totals = [2, '?']", "row 1 has the total 2, but 3 of its cells must be covered; `gaps = true`"),
        (
            "gaps = true\nrow_totals = [2, 2]\ncolumn_totals = [1, 1, 0]",
            "add up to 4, but those of the columns to 2",
        ),
        ("gaps = true\nrow_totals = [2, 1]", "add up to 3, and no choice"),
        ("[[group]]\npieces = ['I2']\ncount = 4", "the count of group 1"),
    ] {
        let tiler = from_toml(&format!("board = '2x3'\npieces = 'I2:0..3'\n{keys}"));
        let reason = tiler.obstacle().unwrap().to_string();
        assert!(reason.contains(words), "{reason}");
        assert_eq!(polycover::Solver::new(tiler.model()).count().unwrap(), 0);
    }
    let hints = from_toml("board = '1x5'\npieces = 'I2:2'\nspacing = 'sides'").hints();
    assert!(hints[0].to_string().contains("`gaps = true`"));
}

#[test]
fn an_apart_that_has_no_effect_gets_a_warning() {
    let piece = "[[piece]]\nname = 'd'\nshape = '##'\napart = 'sides'";
    for (keys, warns) in [
        ("pieces = 'I2,I1'\napart = 'sides'", true),
        ("pieces = 'I2,I1:2'\napart = 'sides'", false),
        ("pieces = 'I1:2'\napart = 'sides'\nspacing = 'corners'", true),
        ("pieces = 'I1:2'\napart = 'corners'\nspacing = 'sides'", false),
        (&format!("pieces = 'I1:2'\n{piece}"), true),
        (&format!("{piece}\ncount = 2"), false),
    ] {
        let problem = Source::new("p.toml", format!("board = '3x3'\n{keys}")).load().unwrap();
        assert_eq!(problem.warnings().any(|warning| warning.contains("`spacing`")), warns, "{keys}");
    }
}

/// A cell's centre as it is drawn, with y down and neighbours one apart.
fn centre(lattice: Lattice, Cell { x, y, z }: Cell) -> [f64; 3] {
    let ([x, y, z], root) = ([x, y, z].map(f64::from), 3f64.sqrt());
    match lattice {
        Lattice::Hex => [x + y / 2.0, y * root / 2.0, 0.0],
        Lattice::Triangle => [root * (x + (y + z) / 2.0), 1.5 * y + z / 2.0, 0.0],
        Lattice::Sphere => [(x + y) / 2.0, (x - y) / 2.0, z / 2f64.sqrt()],
        _ => [x, y, z],
    }
}

/// Each tiling, as the centres of each copy's cells.
fn centres(puzzle: &Puzzle) -> Vec<Vec<Vec<[f64; 3]>>> {
    let tiler = puzzle.tiler().unwrap();
    let read = |solution: polycover::Result<_>| {
        let (solution, lattice) = (solution.unwrap(), tiler.lattice());
        let tiling = tiler.tiling(&solution);
        assert_eq!(tiler.solution(tiling.pieces().map(|piece| (piece.name, piece.cells))).unwrap(), solution);
        tiling.pieces().map(|piece| piece.cells.iter().map(|&cell| centre(lattice, cell)).collect()).collect()
    };
    tiler.solver().solutions().unwrap().map(read).collect()
}

#[test]
fn a_symmetry_is_the_motion_that_a_drawing_shows_on_every_lattice() {
    use Symmetry::{Diagonal, HalfTurn, LeftRight, QuarterTurn, SixthTurn, ThirdTurn, TopBottom};
    let slanted = [HalfTurn, ThirdTurn, SixthTurn, LeftRight, TopBottom, Diagonal];
    let upright = [HalfTurn, QuarterTurn, LeftRight, TopBottom, Diagonal];
    for (lattice, board, pair, symmetries) in [
        (Lattice::Hex, " . ./. . ./ . .", "# #", &slanted[..]),
        (Lattice::Triangle, "^v^/v^v", "^v", &slanted),
        (Lattice::Cube, "2x2x2", "##", &upright),
        (Lattice::Sphere, "pyramid 2", "##", &upright),
        // These have just one of the mirrors.
        (Lattice::Hex, " . ./. . .", "# #", &[LeftRight]),
        (Lattice::Triangle, "1x1", "^v", &[Diagonal]),
        (Lattice::Sphere, ".../#.#", "##", &[LeftRight]),
        (Lattice::Sphere, ".#/../.#", "##", &[TopBottom]),
        (Lattice::Sphere, "../.#", "##", &[Diagonal]),
    ] {
        let pieces = [("one", "#"), ("two", pair)]
            .map(|(name, shape)| Piece::parse(name, shape, lattice).unwrap().count(..));
        let puzzle = Puzzle::new(Board::parse(board, Some(lattice)).unwrap()).pieces(pieces);
        let all = centres(&puzzle);
        let cells = all[0].concat();
        let middle = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).sum::<f64>() / cells.len() as f64);
        for &symmetry in symmetries {
            // A mirror is a flip of y, and then a turn by twice the angle of its axis.
            let (degrees, flip) = match symmetry {
                HalfTurn => (180.0, 1.0),
                QuarterTurn => (90.0, 1.0),
                ThirdTurn => (120.0, 1.0),
                SixthTurn => (60.0, 1.0),
                LeftRight => (180.0, -1.0),
                TopBottom => (0.0, -1.0),
                _ => (if lattice.is_solid() { 90.0 } else { 60.0 }, -1.0),
            };
            let moved = |tiling: &[Vec<[f64; 3]>], degrees: f64, flip: f64| {
                let (sine, cosine) = degrees.to_radians().sin_cos();
                let cell = |&[x, y, z]: &[f64; 3]| {
                    let (x, y) = (x - middle[0], flip * (y - middle[1]));
                    [x * cosine - y * sine, x * sine + y * cosine, z]
                        .map(|at| (100.0 * at + 0.01).round() as i64)
                };
                BTreeSet::from_iter(tiling.iter().map(|copy| BTreeSet::from_iter(copy.iter().map(cell))))
            };
            let kept = all.iter().filter(|tiling| moved(tiling, degrees, flip) == moved(tiling, 0.0, 1.0));
            let found = centres(&puzzle.clone().symmetry(symmetry));
            let [kept, found] = [kept.cloned().collect(), found]
                .map(|tilings| BTreeSet::from_iter(tilings.iter().map(|tiling| moved(tiling, 0.0, 1.0))));
            assert!(!kept.is_empty() && kept == found, "{symmetry} on {lattice} {board}");
        }
    }
}

#[test]
fn spacing_keeps_pieces_from_touching_on_every_lattice() {
    // Cells share a corner if their centres are at most so far apart.
    for (lattice, board, pair, reach) in [
        (Lattice::Hex, "3x4", "# #", 1.0),
        (Lattice::Triangle, "3x3", "^v", 2.0),
        (Lattice::Cube, "2x3x3", "##", 1.75),
        (Lattice::Sphere, "pyramid 3", "##", 1.0),
    ] {
        let pieces =
            [("one", "#"), ("two", pair)].map(|(name, shape)| Piece::parse(name, shape, lattice).unwrap());
        let puzzle = Puzzle::new(Board::parse(board, Some(lattice)).unwrap()).pieces(pieces).gaps(true);
        for (spacing, reach) in [(Apart::Sides, 1.0), (Apart::Corners, reach)] {
            let is_far = |a: &[f64; 3], b: &[f64; 3]| {
                (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2]) > reach + 0.01
            };
            let spaced = puzzle.clone().spacing(spacing);
            let mut far = centres(&puzzle);
            far.retain(|tiling| tiling[0].iter().all(|a| tiling[1].iter().all(|b| is_far(a, b))));
            assert!(!far.is_empty() && centres(&spaced).len() == far.len(), "{spacing:?} on {lattice}");

            let (all, spaced) = (puzzle.tiler().unwrap(), spaced.tiler().unwrap());
            let passes = |solution: &polycover::Result<_>| {
                let tiling = all.tiling(solution.as_ref().unwrap());
                spaced.solution(tiling.pieces().map(|piece| (piece.name, piece.cells))).is_ok()
            };
            assert_eq!(all.solver().solutions().unwrap().filter(passes).count(), far.len());
        }
    }
}

#[test]
fn a_placement_is_used_once_where_pieces_overlap() {
    let tiler = from_toml("board = '1x2'\npieces = 'I2:any'\noverlap = true");
    let copy = ("I2", &[[0, 0], [1, 0]].map(Cell::from)[..]);
    assert!(tiler.solution([copy]).is_ok());
    assert!(tiler.solution([copy, copy]).unwrap_err().to_string().contains("twice"));
}

#[test]
fn a_battleship_solitaire_takes_little_work() {
    let solver = Source::example("battleship").unwrap().load().unwrap().solver().threads(1);
    let (count, run) = statistics(solver, |solver| solver.count().unwrap());
    assert!(count == 1 && run.ticks < 100_000_000, "{count} in {} ticks", run.ticks);
}

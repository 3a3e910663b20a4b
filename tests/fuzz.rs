//! Every parser against mutations of good input. None may panic, every error must display, and what
//! is accepted must solve, verify and draw. `FUZZ_ROUNDS=5000000 cargo test fuzz` runs for longer.

use polycover::{
    Board, Distinct, ErrorKind, Export, Fill, Format, Model, Picture, Piece, Puzzle, Result, Solver, Source,
};

const WORDS: &[&str] = &[
    "|",
    ":",
    "\n",
    "\n\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "\"",
    "\"\"\"",
    "#",
    ".",
    "?",
    "/",
    "//",
    "[",
    "]",
    "{",
    "-",
    "..",
    "0",
    "1",
    "2",
    "x",
    "^",
    "v",
    "é",
    "█",
    "\u{feff}",
    "\u{a0}",
    "\0",
    "any",
    "true",
    "4294967295",
    "-9223372036854775808",
    "9007199254740992",
    "100000000",
    "[[piece]]\n",
    "gaps = true\n",
    "lattice = 'hex'\n",
    "lattice = 'triangle'\n",
    "lattice = 'cube'\n",
    "flip = false\n",
];

fn mutant(seeds: &[&str], rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = rng.choice(seeds).unwrap().as_bytes().to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = (start + [0, 0, 1, 1, 2, rng.usize(..30)][rng.usize(..6)]).min(bytes.len());
        let other = rng.choice(seeds).unwrap().as_bytes();
        let new = match rng.u8(..8) {
            0 => vec![rng.u8(..)],
            1 => Vec::new(),
            2 | 3 => other.iter().skip(rng.usize(..other.len())).take(rng.usize(..20)).copied().collect(),
            _ => rng.choice(WORDS).unwrap().as_bytes().into(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

fn fuzz(seeds: &[&str], read: impl Fn(&[u8]) -> Result<()> + std::panic::RefUnwindSafe) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    seeds.iter().for_each(|seed| read(seed.as_bytes()).unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let bytes = mutant(seeds, &mut fastrand::Rng::with_seed(seed));
        match std::panic::catch_unwind(|| read(&bytes).map_err(|error| (error.kind(), error.to_string()))) {
            Ok(Ok(())) => accepted += 1,
            Ok(Err((kind, message))) => {
                assert_eq!(
                    kind,
                    ErrorKind::Input,
                    "seed {seed}: {message}: {:?}",
                    String::from_utf8_lossy(&bytes)
                );
                assert!(!message.contains(|c: char| c.is_control() && c != '\n'), "{message:?}")
            }
            Err(_) => panic!("seed {seed}: {:?}", String::from_utf8_lossy(&bytes)),
        }
    }
    assert!(rounds / 50 < accepted && accepted < rounds, "{accepted} of {rounds} were accepted");
}

/// Mutants are small, so a run that meets this limit is a fault, and fails the test.
fn brief(solver: Solver) -> Solver {
    solver.tick_limit(2_000_000_000)
}

fn use_model(model: &Model) -> Result<()> {
    let solver = brief(Solver::new(model));
    let count = solver.count()?;
    if let Ok(best) = solver.best(1) {
        assert_eq!(count == 0, best.is_empty());
        best.iter().for_each(|solution| model.verify(solution.options()).unwrap());
    }
    let mut text = Vec::new();
    model.export(Export::Dlx, &mut text).unwrap();
    assert_eq!(brief(Solver::new(&Model::from_dlx(text).unwrap())).count()?, count);
    model.export(Export::Lp, std::io::sink()).unwrap();
    Ok(())
}

fn use_puzzle(puzzle: &Puzzle) -> Result<()> {
    let tiler = puzzle.tiler()?;
    assert!(tiler.obstacle().is_none_or(|reason| !reason.to_string().is_empty()));
    if let Some(solution) = brief(tiler.solver()).solve()? {
        let tiling = tiler.tiling(&solution);
        tiler.solution(tiling.pieces().map(|piece| (piece.name, piece.cells))).unwrap();
        draw(tiling.picture());
        assert_ne!(brief(tiler.distinct_solver(Distinct::All)).count()?, 0);
    }
    Ok(())
}

fn draw(picture: Picture) {
    let _ = (picture.to_string(), picture.ansi(40));
    assert!(Picture::svg(&[picture]).trim_end().ends_with("</svg>"));
}

/// Sizes of three digits are valid, and too slow for a quick test.
fn has_a_large_size(bytes: &[u8]) -> bool {
    bytes.windows(4).any(|four| {
        four.iter().filter(|byte| byte.is_ascii_digit()).count() == 3
            && four.iter().any(|byte| b"xX*".contains(byte))
    })
}

const DLX: &[&str] =
    &["| note\nA 1:2|B 0:3|C | X Y\nA B X:red |5\nB C X:red\nA X:blue Y |-2\nC Y\nB\n", "a b\na\nb\na b"];
const MATRICES: &[&str] =
    &[",a,b\nx,1,0\ny,0,1\nz,1,1\n", "1 0 1\n0 1 0\n", "\"a;\";b\nTRUE;0,0\n0;1\n", "[[1 0]\n [0 1]]"];
const ORLIB: &[&str] = &["3 4\n5 2 1 2\n-1 1 3\n4 1 1\n2 2 2 3\n"];
const PUZZLES: &[&str] = &[
    "board = '2x3'\npieces = 'L3:2'\n",
    "name = 'n'\nboard = \"\"\"\n.?.\nbb#\n\"\"\"\nlabels = 'a b c d e'\npieces = 'I1:any'\n[[piece]]\nname = 'b'\nshape = '##'\ncount = '1..2'\ncost = -3\n",
    "lattice = 'hex'\nboard = '. ./ . .'\ngap_cost = 2\n[[piece]]\nname = 'a'\nshape = [[0, 0], [1, -1]]\ncount = 2\nletter = 'z'\n",
    "lattice = 'triangle'\nboard = '^v^v'\n[[piece]]\nname = 'a'\nshape = '^v'\ncount = 'any'\n",
    "lattice = 'cube'\nboard = [[0, 0, 0], [0, 0, 1], [5, 0, 0]]\npieces = 'I2,I1'\n",
    "board = '''\n1..|2\n...|?\n---+\n1?1'''\ngaps = true\nspacing = 'sides'\nrow_totals = [2, '?']\ncolumn_totals = [1, '?', 1]\npieces = '1x1:any'\n",
    "board = '?../.I?'\noverlap = true\nsymmetry = ['half-turn']\npieces = 'I1:any,L3:0..2'\n[[group]]\npieces = ['I1', 'L3']\ncount = '2..'\n",
];

#[test]
fn dlx() {
    fuzz(DLX, |bytes| use_model(&Model::from_dlx(bytes)?));
}

#[test]
fn matrices() {
    fuzz(MATRICES, |bytes| {
        let source = Source::new("file.csv", bytes).format(Format::Matrix);
        use_model(
            source
                .load()
                .or_else(|_| source.clone().no_header().load())
                .or_else(|_| source.header(true).load())?
                .model(),
        )
    });
}

#[test]
fn orlib() {
    for (format, seeds) in
        [(Format::Orlib, ORLIB), (Format::OrlibCover, &["3 3\n2 3 6\n2 1 3\n3 1 2 3\n2 2 3\n"])]
    {
        fuzz(seeds, |bytes| use_model(Source::new("file", bytes).format(format).load()?.model()));
    }
}

#[test]
fn any_format() {
    let sudoku = ".2345.789456.8912.7.9123.562345.789156.8912.4.9123.567345.7891.6.8912.459123.5678";
    let seeds = [
        sudoku,
        "< a b:1;2 > [ x ]\na x:r $5;\nb;",
        "p xcc 2 1\n2 3 -1 0\n1 3 -1 0\n",
        "{\"left\": [\"a\"], \"both\": [\"a\", \"b\"]}",
        "Title,,\n,,\nname,Cost,a\nx,3,1\ny,4,1\n",
        "r 110\ns 001\n",
        "id,a,b\n0,1,\n1,,1\n2,1,1\n",
    ];
    fuzz(&seeds, |bytes| {
        let problem = Source::new("file", bytes).load()?;
        if let Some(solution) = brief(problem.solver()).solve()? {
            let record = problem.record(&solution);
            assert!(!record.to_string().is_empty() && problem.read_json(&record.json())? == Ok(solution));
        }
        Ok(())
    });
}

#[test]
fn detection() {
    fuzz(&[DLX, MATRICES, ORLIB, PUZZLES].concat(), |bytes| Source::new("file", bytes).load_all().map(drop));
}

#[test]
fn puzzles() {
    fuzz(
        PUZZLES,
        |bytes| if has_a_large_size(bytes) { Ok(()) } else { use_puzzle(&Puzzle::from_toml(bytes)?) },
    );
}

#[test]
fn boards_and_piece_lists() {
    fuzz(&["2x4;tetrominoes:0..2,I1:any", "LL./L#?/...;L3:1..,I2:..3", "2x2x1;O4"], |bytes| {
        let text = String::from_utf8_lossy(if has_a_large_size(bytes) { b"" } else { bytes });
        let (board, pieces) = text.split_once(';').unwrap_or((&text, "I1"));
        use_puzzle(&Puzzle::new(Board::parse(board, None)?).pieces(Piece::built_in(pieces)?))
    });
}

#[test]
fn boardcover() {
    fuzz(&["2\n2 3\n...\n...\n// note\n2 2\n.#\n..\n"], |bytes| {
        Puzzle::from_boardcover(bytes)?.iter().try_for_each(use_puzzle)
    });
}

#[test]
fn fill() {
    let seeds = [
        r#"{"game_board": [[0, 0, 1], [1, 1, 0]], "table": [[1], [1]]}"#,
        "[[0,1]]\n// note\n[[1]]",
        "001\n110\n\n1 0\n1 1\n",
    ];
    fuzz(&seeds, |bytes| {
        let fill = Fill::parse(bytes)?;
        let (exact, loose) = (fill.solve(), fill.loose(true).solve());
        assert!(exact.filled() <= loose.filled());
        draw(loose.picture());
        Ok(())
    });
}

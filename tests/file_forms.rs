//! Files as people have them: sudokus, matrices from other tools, and other solvers' formats.

use polycover::{Fill, Format, Problem, Remedy, Source};

const CLUES: &str = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const SOLVED: &str = "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

fn load(text: &str) -> Problem {
    Source::new("file", text).load().unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn as_sudoku(text: &str) -> Problem {
    Source::new("file", text).format(Format::Sudoku).load().unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn solved(problem: &Problem) -> String {
    problem.record(&problem.solver().solve().unwrap().unwrap()).to_string()
}

/// The options by their items' names.
fn options(problem: &Problem) -> String {
    let model = problem.model();
    let entry = |(item, colour): (&str, Option<&str>)| {
        colour.map_or(item.into(), |colour| format!("{item}:{colour}"))
    };
    let option = |option| Vec::from_iter(model.option(option).map(entry)).join("+");
    Vec::from_iter((0..model.option_count()).map(option)).join(" ")
}

#[track_caller]
fn assert_refused(source: Source, line: Option<usize>, words: &str) {
    let text = String::from_utf8_lossy(source.bytes());
    let Err(error) = source.load() else { panic!("{text}\nwas read") };
    assert!(
        error.line() == line && format!("{error} {:?}", error.remedy()).contains(words),
        "{text}\n{error}"
    );
}

/// Puts the symbols of a grid in place of the `@`s of a form.
fn written(form: &str, grid: &str) -> String {
    let mut symbols = grid.chars();
    form.chars().map(|c| if c == '@' { symbols.next().unwrap() } else { c }).collect()
}

#[test]
fn a_sudoku_is_solved_in_the_form_that_it_came_in() {
    let boxed =
        |row: &str, rule: &str| [[row; 3].join("\n"), [row; 3].join("\n"), [row; 3].join("\n")].join(rule);
    for form in [
        "@".repeat(81),
        ["@"; 81].join(","),
        boxed("@@@@@@@@@", "\n"),
        boxed("@@@ @@@ @@@", "\n\n"),
        boxed("@ @ @ | @ @ @ | @ @ @", "\n------+-------+------\n"),
        format!("*-----------*\n{}\n*-----------*", boxed("|@@@|@@@|@@@|", "\n|---+---+---|\n")),
        boxed("│ @ @ @ │ @ @ @ │ @ @ @ │", "\n├───────┼───────┼───────┤\n"),
        format!("[{}]", boxed("[@, @, @, @, @, @, @, @, @],", "\n").trim_end_matches(',')),
        boxed("@;@;@;@;@;@;@;@;@", "\n"),
    ] {
        for (blank, before) in [(".", ""), ("0", "# easy\n"), ("_", "Grid 01\n")] {
            let problem = load(&format!("{before}{}\n", written(&form, &CLUES.replace('.', blank))));
            assert_eq!(
                (problem.format(), problem.solver().count().unwrap()),
                (Some(Format::Sudoku), 1.into())
            );
            assert_eq!(solved(&problem), written(&form, SOLVED));
        }
    }
    let spreadsheet = boxed("@,@,@,@,@,@,@,@,@", "\n");
    assert_eq!(solved(&load(&written(&spreadsheet, CLUES).replace('.', ""))), written(&spreadsheet, SOLVED));
    for line in [
        "@  rated 1.2",
        "@,easy",
        "0000183b305c @ 1.2",
        "[Puzzle]\n@",
        &format!("quizzes,solutions\n@,{SOLVED}"),
    ] {
        assert_eq!(solved(&load(&line.replace('@', CLUES))), SOLVED, "{line}");
    }
    let array = |row: &str, ends: [&str; 2]| format!("{}{}{}", ends[0], [row; 9].join(",\n"), ends[1]);
    for form in [
        array(&format!("[{}]", "@. ".repeat(9)), ["[", "]"]),
        array(&format!("{{{}}}", "\n @,".repeat(9)), ["{", "}"]),
    ] {
        let text = written(&form, &CLUES.replace('.', "0"));
        assert_eq!(solved(&load(&text)), written(&form, SOLVED));
    }
    assert_eq!(load(&written(&boxed("@ @ @ @ @ @ @ @ @", "\n"), SOLVED)).solver().count().unwrap(), 1);
}

#[test]
fn sudokus_of_other_sizes_keep_their_symbols() {
    assert_eq!(as_sudoku(&".".repeat(16)).solver().count().unwrap(), 288);
    for (order, symbols) in
        [(4, "123456789ABCDEFG"), (4, "abcdefghijklmnop"), (5, "ABCDEFGHIJKLMNOPQRSTUVWXY"), (4, ""), (5, "")]
    {
        let side = order * order;
        let grid = |has_blanks: bool| {
            let cell = |row: usize, column: usize| {
                let number = (order * (row % order) + row / order + column) % side;
                let symbol = symbols.get(number..=number).map_or(format!("{:2}", number + 1), String::from);
                if has_blanks && row == column { format!("{:>1$}", ".", symbol.len()) } else { symbol }
            };
            let row = |row| {
                Vec::from_iter((0..side).map(|column| cell(row, column))).join(if symbols.is_empty() {
                    " "
                } else {
                    ""
                })
            };
            Vec::from_iter((0..side).map(row)).join("\n")
        };
        let problem = as_sudoku(&grid(true));
        assert_eq!(solved(&problem), grid(false));
        let solution = problem.solver().solve().unwrap().unwrap();
        assert_eq!(problem.read_json(&problem.record(&solution).json()).unwrap(), Ok(solution));
    }
}

#[test]
fn a_sudoku_says_what_is_wrong_with_it() {
    let clashing = load(&CLUES.replacen('.', "5", 1));
    assert_eq!(clashing.solver().count().unwrap(), 0);
    assert_eq!(clashing.obstacle().unwrap(), "the clues have 5 twice in row 1");
    for (grid, cause) in [
        (CLUES.into(), "is blank"),
        (SOLVED.replacen('5', "4", 1), "clue"),
        (SOLVED.replacen('4', "1", 1), "twice"),
    ] {
        let verdict = load(CLUES).read_json(&format!(r#"{{"grid": "{grid}"}}"#)).unwrap();
        assert!(verdict.unwrap_err().to_string().contains(cause), "{grid}");
    }
    let rows = written(&"@@@@@@@@@\n".repeat(9), CLUES);
    for (text, line, words) in [
        (CLUES[1..].to_owned(), 1, "80 cells"),
        (rows.replace("6..195...", "6..195.."), 2, "8 cells, not 9"),
        (rows[10..].to_owned(), 8, "8 rows"),
        (format!("{CLUES}\n{CLUES}\n"), 2, "one at a time"),
        (format!("Grid 01\n{rows}{rows}"), 11, "one at a time"),
        ("1..4..1..2..3...".into(), 1, "ReadAs(\"sudoku\")"),
    ] {
        assert_refused(Source::new("file", text), Some(line), words);
    }
    assert_refused(Source::new("file", "1234 .... .... ...5").format(Format::Sudoku), Some(1), "1 to 4");
}

#[test]
fn a_sudoku_is_one_under_any_extension_and_of_any_side() {
    let sheet =
        |cell: &str| written(&format!("{}\n", [cell; 9].join(",")).repeat(9), &CLUES.replace('.', "_"));
    for text in [sheet("@").replace('_', ""), sheet("@.0").replace("_.0", ""), sheet("@").replace('_', "0")] {
        for name in ["grid.csv", "grid.dlx", "grid.tsv"] {
            let problem = Source::new(name, &*text).load().unwrap_or_else(|error| panic!("{text}\n{error}"));
            assert_eq!(
                (problem.format(), problem.solver().count().unwrap()),
                (Some(Format::Sudoku), 1.into())
            );
        }
    }
    assert_eq!(
        as_sudoku(&format!("123456\n456123\n{}", "......\n".repeat(4))).solver().count().unwrap(),
        1408
    );
    let hexadecimal = |blank: Option<char>| {
        let cell = |row: u32, column: u32| {
            let symbol =
                char::from_digit((4 * (row % 4) + row / 4 + column) % 16, 16).unwrap().to_ascii_uppercase();
            blank.filter(|_| row == column).unwrap_or(symbol)
        };
        Vec::from_iter((0..16).map(|row| String::from_iter((0..16).map(|column| cell(row, column)))))
            .join("\n")
    };
    assert_eq!(solved(&as_sudoku(&hexadecimal(Some('-')))), hexadecimal(None));
}

#[test]
fn what_only_resembles_a_sudoku_keeps_its_meaning() {
    let bits = "1,0,0,0,0,0,0,0,1\n".repeat(8);
    for text in [format!("0,1,2,3,4,5,6,7,8\n{bits}"), "1.0 0.0 1.0\n".repeat(9), "10".repeat(40) + "1"] {
        assert_eq!(load(&text).format(), Some(Format::Matrix), "{text}");
    }
    assert_eq!(load("1 2 3 4 5 6 7 8 9\n1 2 3\n4 5 6 7 8 9\n").format(), Some(Format::Dlx));
}

#[test]
fn matrices_in_further_forms() {
    for (text, expected) in [
        ("1100\n0011\n", "0+1 2+3"),
        ("100\n001\n", "0 2"),
        ("11\n11\n", "0+1 0+1"),
        ("first: 110\nsecond one: 001\n", "0+1 2"),
        ("1,110\n2,001\n", "0+1 2"),
        ("name,bits\nx,010\ny,001\n", "1 2"),
        ("a b c\n110\n001\n", "a+b c"),
        ("[[1, 0], [0, 1]]", "0 1"),
        ("[\n  [\n    1,\n    0\n  ],\n  [\n    true,\n    true\n  ]\n]\n", "0 0+1"),
        ("array([[1., 0.],\n       [0., 1.]], dtype=float32)", "0 1"),
        ("[[1 0\n  0 1]\n [0 1\n  1 0]]", "0+3 1+2"),
        (",a,b\nleft,1,0\nboth;wide,1,1\n", "a a+b"),
        ("\"two\nlines\",\"x,y\"\n1,0\n0,1\n", "two\nlines x,y"),
        ("name,a\n\"two\nlines\",1\n", "a"),
        ("a, \"b,c\"\n1, \"1\"\n", "a+b,c"),
        ("f(\"x,y\"),5\"\n1,1\n", "f(\"x,y\")+5\""),
        ("id,a,b\n0,1,0\n1,0,1\n2,1,1\n", "a b a+b"),
        ("10,1,0\n20,0,1\n30,1,1\n", "0 1 0+1"),
        ("a,b,c\n1,,\n,1,1\n", "a b+c"),
        (",1,1\n1,,\n", "1+2 0"),
        ("1\t\t\n\t1\t1\n1\t\t\n", "0 1+2 0"),
        ("x,1,\ny,,1\n", "0 1"),
        ("01,00\n00,01\n01,01\n", "0 1 0+1"),
    ] {
        let problem = load(text);
        assert_eq!((problem.format(), &*options(&problem)), (Some(Format::Matrix), expected), "{text}");
        assert_eq!(Vec::from_iter(problem.warnings()), [""; 0], "{text}");
    }
    for (text, line, words) in [
        ("1100\n001\n", 2, "3 bits"),
        ("1100\n0012\n", 2, "not a row of bits"),
        ("[[1 0 ... 0]\n [0 1 ... 0]]", 1, "numpy"),
        ("[[null, 0], [0, 1]]", 1, "`null`"),
        ("[[0,1],[2,1],[3,1]]", 1, "not `2`"),
        ("[[1,0],[0,1],", 1, "not all closed"),
        ("l100\n0011\n1111\n", 1, "neither 4 bits"),
        ("1100 0011\n1011 1100\n", 2, "`1100`"),
        ("[[1, 0], [0]]", 1, "fills 1"),
        ("a,b\n1,0\n2,1\n2,1\n", 3, "not `2`"),
    ] {
        assert_refused(Source::new("file.csv", text), Some(line), words);
    }
}

#[test]
fn a_matrix_is_read_by_its_rules_or_refused() {
    for (text, expected) in [
        (&b"id,a,b\n0,1,1\n1,1,1\n"[..], "a+b a+b"),
        (b"a,b,c\n2,1,0\n3,0,1\n0,0,1\n", "b c c"),
        (b"a,b\n,1\n1,1\n", "b a+b"),
        (b"Shifts in May,,\n,,\na,b,c\n1,0,0\n0,1,1\n", "a b+c"),
        (b"a,b,name\n1,0,left\n0,1,right\n", "a b"),
        (b"{{1, 0}, {1, 1}}", "0 0+1"),
    ] {
        let problem = Source::new("file.csv", text).load().unwrap();
        assert_eq!((&*options(&problem), problem.warnings().count()), (expected, 0));
    }
    let windows = Source::new("file.csv", b"M\xfcller;M\xf6ller\r\n1;0\r\n0;1\r\n1;1\r\n".to_vec());
    assert_eq!(windows.load().unwrap().solver().count().unwrap(), 2);
    for (text, line, words) in [
        ("[[1 0]\n [0 1]\n", 2, "not all closed"),
        ("a,b\nNaN,1\n1,1\n", 2, "`NaN`"),
        ("a,b,c\n1,0,1\nO,1,0\n", 3, "`O`"),
        ("1 0 0\nO 1 1\n", 2, "`O`"),
        ("a,b,c\n1,0,yes\n0,1,no\n", 2, "`yes`"),
        ("shift,a,b\nearly,x,\nlate,,x\n", 2, "`x`"),
        ("0,1\n1,0\n", 1, "SayWhetherHeader"),
        ("a,cost\n1,2.5x\n", 2, "`2.5x`"),
        ("a,cost\n1,\n", 2, "no cost"),
    ] {
        assert_refused(Source::new("file.csv", text), Some(line), words);
    }
    let frame = || Source::new("file.csv", "0,1\n1,0\n0,1\n");
    assert_eq!(
        [frame().header(true), frame().no_header()].map(|own| options(&own.load().unwrap())),
        ["0 1", "1 0 1"]
    );
}

#[test]
fn best_has_the_costs_that_a_file_states_or_is_refused() {
    let least = |source: Source| {
        let problem = source.load()?;
        problem.solver().best(1).map(|best| problem.model().total_cost(&best[0]))
    };
    for text in
        ["cost,a,b\n3,1,0\n4,0,1\n9,1,1\n", "a;b;COST\n1;0;3\n0;1;4,0\n1;1;9\n", ",a,Cost\nx,1,8\ny,1,7\n"]
    {
        assert_eq!(least(Source::new("file.csv", text)).unwrap(), 7, "{text}");
    }
    assert_eq!(
        least(Source::new("file", "3 3 2 3 6 2 1 3 3 1 2 3 2 2 3").format(Format::OrlibCover)).unwrap(),
        5
    );
    assert!(
        least(Source::new("file.csv", "price,a\n3,1\n4,1\n")).unwrap_err().to_string().contains("`cost`")
    );
    assert_eq!(
        least(Source::new("file.dlx", "z | a\nz\na |-3\n")).unwrap_err().remedy(),
        Some(Remedy::MakeOptional)
    );
    assert_eq!(least(Source::new("file.dlx", "z 0:1|a\nz\na |-3\n")).unwrap(), -3);
}

#[test]
fn options_as_json() {
    for text in [r#"{"left": ["a"], "both": ["a", "b"]}"#, r#"[["a"], ["a", "b"]]"#] {
        assert_eq!((load(text).format(), &*options(&load(text))), (Some(Format::Options), "a a+b"));
    }
    let named = |text: &str| Source::new("file", text).format(Format::Options);
    assert_eq!(options(&named("[[1, 2], [3]]").load().unwrap()), "1+2 3");
    for text in [r#"{"x": [1, 0], "y": [0, 1]}"#, r#"[["a", "x:red"]]"#] {
        assert!(named(text).load().is_err(), "{text}");
    }
}

#[test]
fn an_array_in_a_shape_is_read_in_the_one_way_that_it_can_be() {
    let tray = |key: &str| {
        Source::new("file", format!("board = '2x4'\n[[piece]]\nname = 'P'\ncount = 'any'\n{key}"))
    };
    for (key, count) in [
        ("shape = [[1, 1, 1], [1, 0, 0]]", 2),
        ("shape = [[0, 0], [1, 0]]", 5),
        ("cells = [[1, 1], [1, 0]]", 5),
    ] {
        assert_eq!(tray(key).load().unwrap().solver().count().unwrap(), count, "{key}");
    }
    assert_refused(tray("shape = [[1, 1], [1, 0]]"), Some(5), "`shape = \"##/#.\"`");
}

#[test]
fn labels_that_are_given_replace_the_key_leave() {
    let source = Source::new("file", "board = '1x3'\nlabels = 'a b c'\nleave = ['a']\npieces = 'I2'");
    let count = |source: Source| source.load().unwrap().solver().count().unwrap().to_string();
    assert_eq!([source.clone(), source.clone().leave("b"), source.leave("c")].map(count), ["1", "0", "1"]);
}

#[test]
fn other_solvers_dialects() {
    for (text, format, expected) in [
        ("// two covers\n/ more\np q\np\n// note\nq\n", Format::Dlx, "p q"),
        ("// p q\np q\np\nq\n", Format::Dlx, "p q"),
        ("// a\n// a\n", Format::Dlx, "//+a"),
        ("/bin a\na\na\n", Format::Dlx, "a a"),
        ("A B |X Y\nA X:r\nB Y\n", Format::Dlx, "A+X:r B+Y"),
        ("< a b:1;2 >\n[ x ]\na x:red $5;\nb\n  x;\nb", Format::Miniexact, "a+x:red b+x b"),
        ("<a> a; a;", Format::Miniexact, "a a"),
        ("p xc 1 0\n1 0\n", Format::Miniexact, "1"),
        ("p xcc 2 1\n2 3 -1 0\n1 3 $4\n0\n", Format::Miniexact, "2+3:1 1+3"),
        ("< a >\n< a\n>\n", Format::Dlx, "<+a >"),
    ] {
        let problem = load(text);
        assert_eq!((problem.format(), &*options(&problem)), (Some(format), expected), "{text}");
    }
    for text in ["< a b:1;2 c:3 > [ x ] a $5;", "a b:1;2 c:3 | x\na |5\n"] {
        let model = load(text).model().clone();
        assert_eq!(
            ([1, 2, 3].map(|item| model.item_bounds(item)), model.cost(0)),
            ([Some(1..=2), Some(3..=3), None], 5)
        );
    }
    for (text, line, words) in [
        ("< a b >\na;\nc;\n", Some(3), "`c` is not declared"),
        ("< a b >\na:r;\n", Some(2), "primary"),
        ("p xc 2 0\n1 2\n", Some(2), "the 0 that ends"),
        ("p xc 99999999 0\n1 0\n7 0\n", Some(1), "cannot have"),
        ("c a formula\np cnf 2 1\n1 -2 0\n", None, "DIMACS"),
        ("\\ a model\nMinimize\n x\nSubject To\n x = 1\nEnd\n", None, "an LP file"),
        ("NAME test\nROWS\n N cost\nENDATA\n", None, "an MPS file"),
        ("{\"items\": [\"a\"], \"options\": [[\"a\"]]}", Some(1), ""),
        ("// note\n[[1,0],[0,1]]", Some(2), "nearest of"),
        ("[(1,0),(0,1)]", Some(1), "none of the formats"),
        ("A = [[1, 0], [0, 1]]", Some(1), "dlx, puzzle"),
        ("(set-logic QF_LIA)", Some(1), "SMT-LIB"),
        ("some words\nthat are nothing\n", Some(2), "dlx, puzzle, matrix, options, orlib"),
    ] {
        assert_refused(Source::new("file", text), line, words);
    }
}

#[test]
fn fill_arrays_in_braces() {
    for text in [
        "{{0,0,1},{1,1,0}}, {{1},{1}}",
        "int[][] board = {\n  {0, 0, 1}, // top\n  {1, 1, 0},\n};\nint[][] table = new int[][] {{1}, {1}};",
        "vector<vector<int>> table{{1},{1}};\nvector<vector<int>> game_board{{0,0,1},{1,1,0}};",
    ] {
        assert_eq!(Fill::parse(text).unwrap().solve().filled(), 2, "{text}");
    }
    for (text, words) in [
        ("{{0}} {{1},", "closed"),
        ("{{0}, 1} {{1}}", "its own"),
        ("{{{0}}} {{1}}", "no place"),
        ("{{0}}", "two grids"),
    ] {
        assert!(Fill::parse(text).unwrap_err().to_string().contains(words), "{text}");
    }
}

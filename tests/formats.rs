//! DLX, BOARDCOVER and fill input, and the checker.

use polycover::{Error, Fill, Format, Model, Puzzle, Remedy, Result, Solver, Source};

fn read(text: &str, format: Format, header: bool) -> Result<Model> {
    Ok(Source::new("file", text).format(format).header(header).load()?.model().clone())
}

fn detect(text: &str) -> Result<Format> {
    Ok(Source::new("file", text).load()?.format().unwrap())
}

#[track_caller]
fn assert_fault(text: &str, error: Error, line: usize, words: &str) {
    assert!(error.line() == Some(line) && error.to_string().contains(words), "{text}\n{error}");
}

#[test]
fn dlx_is_read_whole() {
    let model =
        Model::from_dlx("| note\n\nA\t2:3|B 가 | X\n  | note\nX:dark-red |5 B |-7\nX\nA 가\n").unwrap();
    assert_eq!(model.option(0).collect::<Vec<_>>(), [("X", Some("dark-red")), ("B", None)]);
    assert_eq!((model.option_count(), model.cost(0), model.cost(2)), (3, -2, 0));
    assert_eq!(model.idle_options().collect::<Vec<_>>(), [1]);
    assert_eq!(
        model.uncoverable_item().map(|short| (short.item, short.needed, short.options)),
        Some(("B", 2, 1))
    );
}

#[test]
fn dlx_faults_name_their_line_and_cause() {
    for (text, line, words) in [
        ("a b\na\nb typo", 3, "`typo` is not declared"),
        ("# note\na\na", 2, "a comment begins with `|`"),
        ("a b\na a", 2, "twice"),
        ("a a", 1, "declared twice"),
        ("a | x\na:red", 2, "primary"),
        ("a | x\na x:", 2, "colour"),
        ("a | 2|x", 1, "secondary"),
        ("a | x | y", 1, "only one"),
        ("3:2|a", 1, "lower bound"),
        ("99999999999|a", 1, "whole number"),
        ("a:1:2", 1, "`2:3|name`"),
        ("a b|", 1, "stands alone"),
        ("a\na $5", 2, "`|5`"),
        ("a\na |1,5", 2, "such as 5 or 2.5"),
        ("a\na |0.0000000001", 2, "9 decimal places"),
        ("a\na |90071993\na |0.00000001", 3, "8 decimal places"),
        ("a | x\na 2|x", 2, "only primary items take a weight"),
        ("a | x\na 1|x:red", 2, "only primary items take a weight"),
        ("3|a\n0|a", 2, "weight of 0"),
        ("3|a\n1.5|a", 2, "the weight `1.5` is not a whole number"),
        ("3|a\n4294967296|a", 2, "from 1 to 4294967295"),
        ("3|a\na|3", 2, "a weight comes before its item"),
        ("3|a\n2|a a", 2, "twice"),
        ("| note\n1:|a\n4294967295|a\na", 2, "add up to more than"),
        ("a\na |9007199254740993", 2, "2^53"),
    ] {
        assert_fault(text, Model::from_dlx(text).unwrap_err(), line, words);
    }
    assert!(Model::from_dlx("| only a comment").unwrap_err().to_string().contains("no items"));
}

#[test]
fn weights_open_bounds_and_decimal_costs_are_read_and_checked() {
    let problem =
        Source::new("load.dlx", "1:|a 5:9|kg | x\na 4|kg x:b|c |3\n5|kg |0.1 |.15\na 6|kg").load().unwrap();
    let model = problem.model();
    assert!(
        model.option(0).eq([("a", None), ("kg", None), ("x", Some("b|c"))]) && model.weights(0).eq([1, 4, 1])
    );
    assert_eq!((model.item_bounds(0), model.cost_places(), model.cost(0)), (Some(1..=u32::MAX), 2, 300));
    for (options, words) in [(&[1][..], "not at least 1"), (&[0], "covered 4 times"), (&[0, 2], "10 times")] {
        assert!(model.verify(options).unwrap_err().to_string().contains(words), "{options:?}");
    }
    let solution = model.solution(&[0, 1]).unwrap();
    assert_eq!(
        problem.record(&solution).unproved(-5).to_string(),
        "cost 3.25, unproved; lower bound -0.05\na 4|kg x:b|c\n5|kg"
    );
    assert!(problem.read_json(&problem.record(&solution).proved().json()).unwrap().is_ok());
    assert!(problem.read_json(r#"{"options": [0, 1], "cost": 325}"#).unwrap().is_err());
    let short = |text| Model::from_dlx(text).unwrap().uncoverable_item().map(|short| short.covers);
    assert_eq!([short("9|a\n4|a\n5|a"), short("9|a\n4|a\n4|a")], [None, Some(8)]);
}

#[test]
fn a_matrix_may_have_decimal_costs() {
    let cost = |cell: &str| {
        let model = read(&format!("a;cost\n1;{cell}"), Format::Matrix, false).ok()?;
        Some(model.amount(model.cost(0)).to_string())
    };
    for (cell, expected) in
        [("2,5", "2.5"), ("-0.125", "-0.125"), ("1.000000000000000056e-01", "0.1"), ("1.2500", "1.25")]
    {
        assert_eq!(cost(cell).as_deref(), Some(expected));
    }
    assert_eq!([cost("1,250"), cost("0.30000000000000004")], [None, None]);
}

#[test]
fn costs_are_refused_only_if_a_solution_could_overflow() {
    let dear = 1i64 << 53;
    assert!(Model::from_dlx(format!("a\na |{dear}\na |{dear}\na |-{dear}")).is_ok());
    assert!(Model::from_dlx(format!("a b\na |{dear}\nb |1")).is_err());
    assert!(Model::from_dlx(format!("2|a\na |-{dear}\na |-1")).is_err());
}

#[test]
fn the_checker_finds_each_kind_of_wrong_solution() {
    let model = Model::from_dlx("1:2|a | x\na x:r\na x:r\na x:g\na x\na\nx").unwrap();
    assert!(model.verify(&[1, 0]).is_ok() && model.verify(&[3, 4]).is_ok());
    for (options, words) in [
        (&[][..], "0 times"),
        (&[0, 1, 4], "3 times"),
        (&[0, 2], "clash"),
        (&[3, 0], "clash"),
        (&[4, 4], "twice"),
        (&[4, 5], "no primary"),
        (&[6], "no option 6"),
    ] {
        assert!(model.verify(options).unwrap_err().to_string().contains(words), "{options:?}");
    }
}

#[test]
fn boardcover_cases() {
    let cases = Puzzle::from_boardcover("4\n2 3\n...\n...\n\n1 2\n##\n2 2\n..\n..\n2 2\n. #\n. .").unwrap();
    let count = |case: &Puzzle| case.tiler().unwrap().solver().count().unwrap();
    assert_eq!(cases.iter().map(count).collect::<Vec<_>>(), [2, 1, 0, 1]);
    assert_eq!(Solver::new(cases[2].tiler().unwrap().model()).count().unwrap(), 0);
    for (text, line, words) in [
        ("1\n2 3\n...\n..", 4, "2 cells"),
        ("1\n1 3\n.x.", 3, "`x`"),
        ("2\n1 1\n.\n", 3, "ends before case 2"),
        ("1\n1 1\n.\n.", 4, "goes on"),
        ("1\n1\n.", 2, "height and width"),
        ("1\n99999 99999\n.", 2, "more than"),
    ] {
        assert_fault(text, Puzzle::from_boardcover(text).unwrap_err(), line, words);
    }
}

#[test]
fn every_spelling_of_a_fill_problem_agrees() {
    for text in [
        r#"{"table": [[1], [1]], "game_board": [[0, 0, 1], [1, 1, 0]]}"#,
        "[[0,0,1],\n [1,1,0]]\n[[1],[1]]",
        "[[0,0,1],[1,1,0]], [[1],[1]]",
        "0 0 1\n1 1 0\n\n1\n1\n",
        "// board\n0 0 1\n// note\n1 1 0\n\n1\n1\n",
        "// note\n[[0,0,1],[1,1,0]]\n// table\n[[1],[1]]",
        "\n001\r\n110\r\n\r\n\r\n1\r\n1",
    ] {
        assert_eq!(Fill::parse(text).unwrap().solve().filled(), 2, "{text}");
    }
    for (text, line, words) in [
        ("0 0\n0\n\n1", 2, "1 cells"),
        ("board = [[0]]\ntable = [[1]]", 1, "`board`"),
        ("0 2\n\n1", 1, "`2`"),
        ("0 0\n0 0", 2, "two grids"),
        ("[[0]]\n[[1],\n[true]]", 3, "`true`"),
        ("[[0]]\n[[1],\n1]", 3, "array"),
        ("[[0]]\n[[1],\n[1", 3, "bad JSON"),
        ("{\n\"game_board\": [[0]]}", 2, "table"),
    ] {
        assert_fault(text, Fill::parse(text).unwrap_err(), line, words);
    }
}

#[test]
fn the_second_fill_sample_needs_flips() {
    let fill = Fill::new(&[[0, 0, 0], [1, 1, 0], [1, 1, 1]], &[[1, 1, 1], [1, 0, 0], [0, 0, 0]]).unwrap();
    assert_eq!((fill.solve().filled(), fill.flip(true).solve().filled()), (0, 4));
}

#[test]
fn formats_are_told_from_content() {
    assert_eq!(detect("a b\na b").unwrap(), Format::Dlx);
    assert_eq!(detect("board=1 x=2\nboard=1 x=2").unwrap(), Format::Dlx);
    assert_eq!(detect("# note\nboard='2x2'\npieces='O4'").unwrap(), Format::Puzzle);
    let both = "# board = '2x2' pieces 'O4'\nboard = '2x2'\npieces = 'O4'";
    assert!(detect(both).unwrap_err().remedy() == Some(Remedy::NameFormat));
}

#[test]
fn matrices_are_read_as_their_tools_write_them() {
    let options = |model: Model| {
        let names = |option| Vec::from_iter(model.option(option).map(|entry| entry.0.to_owned())).join("+");
        Vec::from_iter((0..model.option_count()).map(names)).join(" ")
    };
    for (text, header, expected) in [
        ("1,0\n1,1\n", false, "0 0+1"),
        ("1,0\n1,1\n", true, "1+0"),
        ("a;b\n1,0;0,0\nTRUE;true\n;\n", false, "a a+b"),
        ("a b\tc\n1\t0\n0\t1\n", false, "a b c"),
        ("# a b\n1.0e+00 0.0e+00\n", false, "a"),
        (",0,1\n0,1,0\n1,1,1\n", false, "0 0+1"),
        ("0,1,2\n1,0,1\n", false, "0+2"),
        ("name,a,b\nx,1,0\ny,0,1\n", false, "a b"),
        ("x,1,0\ny,0,1\n", false, "0 1"),
        ("\"a,1\",\"b\"\"\"\n\"1\",\"1\"\n", false, "a,1+b\""),
        ("   a  b\n0  1  0\n1  0  1\n", false, "a b"),
        ("[[1 0]\n [0 1]]\n", false, "0 1"),
        ("a,b,\n1,0,\n", false, "a"),
        ("# made\n# today\n1 0\n0 1\n", false, "0 1"),
        ("sep=;\r\na;b\r\n1;0\r\n", false, "a"),
    ] {
        assert_eq!(options(read(text, Format::Matrix, header).unwrap()), expected, "{text}");
    }
    for (text, line, words) in [
        ("a,b\n1,0\n1,2\n", 3, "not `2`"),
        ("a,b\n1,0\n1\n1,1\n", 3, "fills 1 of"),
        ("1,0,2,1\n1,0,0,1\n", 1, "not `2`"),
        ("1,0,2\n1,0,0\n", 1, "not `2`"),
        ("1,0,x\n1,0,0\n", 1, "not `x`"),
        ("1,0\n1,0,1\n", 2, "fills 3 of"),
        ("title\n1 0\n0 1\n", 1, "no name for column 2"),
    ] {
        let error = read(text, Format::Matrix, false).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{text}: {error}");
    }
}

#[test]
fn orlib_is_read_whatever_its_line_breaks() {
    let model = read("2 3 5\n1 1 -4 1\n2\n3 2 2 1", Format::Orlib, false).unwrap();
    assert_eq!(model.total_cost(&Solver::new(&model).best(1).unwrap()[0]), 1);
    for (text, line, words) in [
        ("2 1\n5 1 3", 2, "from 1 to 2"),
        ("2 2\n5 1 1\n", 2, "ends before"),
        ("2 1\n5 2 1 1", 2, "twice"),
        ("2 1\n5 1 1\n7", 3, "goes on"),
        ("40000000 1\n5 1 1", 1, "too short"),
    ] {
        let error = read(text, Format::Orlib, false).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{text}: {error}");
    }
}

#[test]
fn content_that_is_valid_twice_is_refused() {
    for (text, format) in [
        ("a,b\n1,0\n", Format::Matrix),
        ("2 1\n5 2 1 2\n", Format::Orlib),
        ("a b\na\nb\n", Format::Dlx),
        ("1 2 3\n1 2\n3\n", Format::Dlx),
    ] {
        assert_eq!(detect(text).unwrap(), format, "{text}");
    }
    for text in ["0 1\n1 0\n", "3 1 2\n1\n2\n", "....\n....\n"] {
        assert!(detect(text).unwrap_err().remedy() == Some(Remedy::NameFormat), "{text}");
    }
}

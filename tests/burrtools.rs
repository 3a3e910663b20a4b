//! BurrTools' files.

use std::io::Write;

use polycover::{Distinct, Export, Format, Source};

fn file(grid: u32, shapes: &[([u32; 3], &str)], problems: &[&str]) -> String {
    let shape = |([x, y, z], marks): &([u32; 3], &str)| {
        format!("<voxel x='{x}' y='{y}' z='{z}' type='0'>{marks}</voxel>\n")
    };
    format!(
        "<?xml version='1.0'?>\n<puzzle version='2'>\n<gridType type='{grid}'/>\n<colors><color red='9'/><color/></colors>\n<shapes>\n{}</shapes>\n<problems>{}</problems>\n<comment>&#-4; &lt;</comment></puzzle>",
        String::from_iter(shapes.iter().map(shape)),
        problems.concat()
    )
}

fn problem(attributes: &str, parts: &str, pairs: &str) -> String {
    format!(
        "<problem {attributes}><shapes>{parts}</shapes><result id='0'/><bitmap>{pairs}</bitmap><solutions><solution/></solutions></problem>"
    )
}

fn count(source: Source) -> u64 {
    let problem = source.load().unwrap();
    assert!(
        problem.format() == Some(Format::Xmpuzzle)
            && problem.warnings().any(|line| line.contains("come apart"))
    );
    problem.solver().count().unwrap().to_u64().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn counts_ranges_holes_and_colours_are_as_burrtools_has_them() {
    let two = "<shape id='1' count='2'/>";
    let range = "<shape id='1' min='0' max='9'/>";
    for (result, piece, attributes, parts, pairs, expected) in [
        ("####", "##", "", two, "", 2),
        ("####", "##", "", "<shape id='1'/><shape id='1'/>", "", 4),
        ("++++", "##", "", range, "", 7),
        ("++++", "##", "maxHoles='2'", range, "", 6),
        ("++++", "##", "maxHoles='0'", range, "", 2),
        ("++++", "##", "maxHoles='0'", "<shape id='1'/>", "", 4),
        ("#1#1#2#2", "#1#1", "", two, "", 0),
        ("#1#1##", "#1#1", "", two, "<pair piece='0' result='0'/>", 2),
        ("#1#1#2#2", "#1#2", "", two, "<pair piece='0' result='1'/><pair piece='1' result='0'/>", 1),
        ("#1#1#2#2", "#1#1", "", two, "<pair piece='0' result='1'/><pair piece='0' result='0'/>", 2),
    ] {
        let text = file(0, &[([2, 1, 2], result), ([2, 1, 1], piece)], &[&problem(attributes, parts, pairs)]);
        assert_eq!(count(Source::new("a.xmpuzzle", &*text)), expected, "{text}");
        assert_eq!(count(Source::new("nameless", gzipped(text.as_bytes()))), expected);
        let problem = Source::new("nameless", &*text).load().unwrap();
        for solution in problem.solver().solutions().unwrap().flatten() {
            assert_eq!(problem.read_json(&problem.record(&solution).json()).unwrap().unwrap(), solution);
        }
    }
}

#[test]
fn a_piece_of_balls_takes_turns_that_the_lattice_has_not() {
    let shape = |cells: &[[usize; 3]]| {
        String::from_iter(
            (0..125).map(|k| if cells.contains(&[k % 5, k / 5 % 5, k / 25]) { '#' } else { '_' }),
        )
    };
    // Both are two balls, three apart, but no motion of the lattice makes one the other.
    let [result, piece] = [[[0, 0, 0], [3, 3, 0]], [[0, 0, 0], [4, 1, 1]]].map(|cells| shape(&cells));
    let text = file(2, &[([5, 5, 5], &result), ([5, 5, 5], &piece)], &[&problem("", "<shape id='1'/>", "")]);
    assert_eq!(count(Source::new("balls.xmpuzzle", text)), 1);
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let one = problem("name='First'", "<shape id='1'/>", "");
    let with = |grid, piece, problems: &[&str]| {
        file(grid, &[([2, 1, 1], "##"), ([2, 1, 1], piece)], problems).into_bytes()
    };
    let good = with(0, "##", &[&one]);
    assert_eq!(count(Source::new("two.xmpuzzle", with(0, "##", &[&one, &one])).problem(2)), 1);
    for (bytes, words) in [
        (with(1, "##", &[&one]), "line 3: this puzzle's grid is of triangular prisms"),
        (with(0, "##", &[&one, &one]), "problems, from 1 to 2; 1 is `First`"),
        (with(0, "##", &[]), "no problem"),
        (with(0, "#+", &[&one]), "line 7: this shape is used as a piece, but has variable voxels"),
        (with(0, "#", &[&one]), "1 voxels, but its sides make 2"),
        (with(0, "#?", &[&one]), "not `?`"),
        (with(0, "##64", &[&one]), "above 63"),
        (with(0, "##", &[&problem("", "<shape id='7'/>", "")]), "no shape 7"),
        (good[..good.len() - 9].into(), "ends before"),
        (gzipped(&good)[..99].into(), "damaged"),
        (format!("<puzzle version='2'>{}", "<a>".repeat(100_000)).into(), "nested more than 64"),
        (gzipped(&vec![b' '; 1 << 20]).repeat(130), "more than 128 MB"),
    ] {
        let error = Source::new("bad.xmpuzzle", bytes).load().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(Source::new("a.dlx", "a\na\n").problem(1).load().is_err());
}

#[test]
fn no_damage_makes_a_panic() {
    let text = file(
        0,
        &[([2, 2, 1], "#1+2_#"), ([2, 1, 1], "#1#")],
        &[&problem("maxHoles='1'", "<shape id='1' min='0' max='2'/>", "<pair piece='0' result='1'/>")],
    );
    let mut rng = fastrand::Rng::with_seed(1);
    let loads = (0..4000).filter(|_| {
        let mut bytes = text.clone().into_bytes();
        let at = rng.usize(..bytes.len());
        bytes.splice(
            at..at + rng.usize(..2),
            rng.choice(["", "0", "99999999999", "-1", "<", "'", "#", "é", "&"]).unwrap().bytes(),
        );
        Source::new("a.xmpuzzle", bytes).load().is_ok_and(|problem| problem.solver().count().is_ok())
    });
    assert!((200..3800).contains(&loads.count()));
}

/// BurrTools has 2 assemblies of the first, since it counts the turns of a piece that differ only in colour. It has 2 of
/// the second, since it mirrors those that leave out the piece with no twin.
#[test]
fn classes_are_of_cells_and_under_motions_of_the_whole_puzzle() {
    let distinct = |text: String| {
        let problem = Source::new("a.xmpuzzle", text).load().unwrap();
        problem.distinct_solver(Distinct::All).unwrap().count().unwrap()
    };
    let one = problem("", "<shape id='1'/>", "<pair piece='0' result='0'/>");
    assert_eq!(distinct(file(0, &[([2, 1, 1], "#1#"), ([2, 1, 1], "#1#")], &[&one])), 1);
    let shapes = [([2, 2, 2], "########"), ([2, 2, 2], "##_#___#"), ([2, 2, 1], "###_"), ([2, 1, 1], "##")];
    let parts = "<shape id='1' min='0' max='1'/><shape id='2' count='2'/><shape id='3'/>";
    assert_eq!(distinct(file(0, &shapes, &[&problem("", parts, "")])), 3);
}

fn exported(source: &Source) -> std::io::Result<Vec<u8>> {
    let mut file = Vec::new();
    source.load().unwrap().export(Export::Xmpuzzle, &mut file).map(|()| file)
}

#[test]
fn an_export_has_the_same_assemblies() {
    let holes =
        problem("maxHoles='2'", "<shape id='1' min='0' max='9' group='4'/>", "<pair piece='0' result='1'/>");
    let holes =
        Source::new("a.xmpuzzle", file(0, &[([3, 1, 2], "+2+1++2++"), ([2, 1, 1], "#1#")], &[&holes]));
    assert!(String::from_utf8(exported(&holes).unwrap()).unwrap().contains(" group=\"4\""));
    let texts = [
        "board = '..?/.#./...'\npieces = 'L3:any,I2:0..2,X5:0'",
        "name = '\"<&'\nboard = '2x3'\ngaps = true\nflip = false\npieces = 'L3:1..,I2'",
        "board = '2x2'\npattern = 'ab/b*'\n[[piece]]\nname = '\"<&'\nshape = '##'\npattern = 'ab'\ncount = 2",
    ];
    let sources = texts.map(|text| Source::new("a.toml", text)).into_iter().chain([
        Source::example("soma").unwrap(),
        Source::example("calendar").unwrap().leave("Jan").leave("1"),
        holes,
    ]);
    for source in sources {
        let expected = source.load().unwrap().solver().count().unwrap().to_u64().unwrap();
        assert!(
            expected > 0 && count(Source::new("b.xmpuzzle", exported(&source).unwrap())) == expected,
            "{source:?}"
        );
    }
}

#[test]
fn an_export_refuses_what_burrtools_lacks() {
    let piece = "[[piece]]\nname = 'a'\nshape = '##'";
    for (keys, words) in [
        ("wrap = 'x'", "`wrap`"),
        ("rules = ['tatami']", "`rules`"),
        ("spacing = 'sides'", "`spacing`"),
        ("apart = 'sides'", "`apart` for piece `L4`"),
        ("overlap = true", "`overlap`"),
        ("row_totals = [4, 4]", "`row_totals`"),
        ("column_totals = [2, 2, 2, 2]", "`column_totals`"),
        ("symmetry = 'left-right'", "`symmetry`"),
        ("gaps = true\ngap_cost = 2", "`gap_cost`"),
        ("rotate = false", "`rotate = false`"),
        ("flip = false", "`flip = false`"),
        ("[[group]]\npieces = ['L4']\ncount = 2", "`group`"),
        (&format!("{piece}\ncost = 1"), "`cost`"),
        (&format!("pattern = 'aaaa/bbbb'\n{piece}\npattern = 'aa'\nback = 'bb'"), "`back`"),
    ] {
        let error =
            exported(&Source::new("a.toml", format!("board = '2x4'\npieces = 'L4:2'\n{keys}"))).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    for (name, text, words) in [
        ("a.toml", "board = 'II..'\npieces = 'I2:2'", "placed"),
        ("a.toml", "board = '3x3x3'\npieces = 'soma'\nflip = true", "`flip = true`"),
        ("a.toml", "board = 'pyramid 2'\npieces = 'I2'", "`sphere`"),
        ("a.dlx", "a\na\n", "only a puzzle"),
    ] {
        assert!(exported(&Source::new(name, text)).unwrap_err().to_string().contains(words), "{text}");
    }
}

//! Pictures: SVG, colours and plain letters.

use polycover::{Picture, Puzzle, Tiler};
use unicode_width::UnicodeWidthStr;

use crate::common::tiler;

fn from_toml(text: &str) -> Tiler {
    Puzzle::from_toml(text).unwrap().tiler().unwrap()
}

fn picture(tiler: &Tiler) -> Picture {
    tiler.tiling(&tiler.solver().best(1).unwrap()[0]).picture()
}

#[test]
fn names_stay_text_in_pictures() {
    let tiler = from_toml("name = '<b>&'\nboard = '1x2'\n[[piece]]\nname = \"\\u001b<i>\"\nshape = '##'");
    let picture = tiler.tiling(&tiler.solver().solve().unwrap().unwrap()).picture();
    assert_eq!(picture.to_string(), "AA");
    let svg = polycover::Picture::svg(&[picture]);
    assert!(svg.contains("&lt;b&gt;&amp;") && svg.contains("&lt;i&gt;") && !svg.contains('\u{1b}'), "{svg}");
}

#[test]
fn touching_pieces_differ_in_colour() {
    let tiler = tiler("9x12", "L3:any");
    let tiling = tiler.tiling(&tiler.solver().solve().unwrap().unwrap());
    let svg = polycover::Picture::svg(&[tiling.picture()]);
    let fills: Vec<&str> = svg
        .lines()
        .filter(|line| line.contains("<title>"))
        .map(|line| &line.split("fill=").nth(1).unwrap()[..9])
        .collect();
    let pieces: Vec<_> = tiling.pieces().collect();
    assert_eq!(fills.len(), 36);
    for (a, b) in (0..36).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let touch = pieces[a]
            .cells
            .iter()
            .any(|p| pieces[b].cells.iter().any(|q| p.x.abs_diff(q.x) + p.y.abs_diff(q.y) == 1));
        assert!(!touch || fills[a] != fills[b]);
    }
}

/// Twice the area inside some path data, by the shoelace formula.
fn doubled_area(data: &str) -> i64 {
    let (mut area, mut start, mut pen) = (0, [0i64; 2], [0i64; 2]);
    for (at, command) in data.match_indices(char::is_alphabetic) {
        let numbers = data[at + 1..].split(char::is_alphabetic).next().unwrap().split_whitespace();
        let step = match (command, &Vec::<i64>::from_iter(numbers.map(|number| number.parse().unwrap()))[..])
        {
            ("h", &[x]) => [x, 0],
            ("v", &[y]) => [0, y],
            ("m" | "l", &[x, y]) => [x, y],
            _ => [start[0] - pen[0], start[1] - pen[1]],
        };
        let next = [pen[0] + step[0], pen[1] + step[1]];
        if command == "m" {
            start = next
        } else {
            area += pen[0] * next[1] - next[0] * pen[1]
        }
        pen = next;
    }
    area
}

fn filled_area(svg: &str, fill: &str) -> i64 {
    let paths =
        svg.lines().filter(|line| line.starts_with("<path") && line.contains(&format!("fill=\"{fill}")));
    paths.map(|line| doubled_area(line.split('"').nth(1).unwrap())).sum()
}

#[test]
fn outlines_enclose_just_the_cells_on_every_lattice() {
    let ring = "board = '.../.#./...'\n[[piece]]\nname = 'ring'\nshape = '###/#.#/###'";
    let chequered = "board = '.#/#.'\n[[piece]]\nname = 'corners'\nshape = '#./.#'";
    let hexagons = "lattice = 'hex'\nboard = '4x7'\npieces = 'tetrahexes'";
    let triangles = "lattice = 'triangle'\nboard = '6x6'\npieces = 'hexiamonds'";
    for (text, area) in [(ring, 2 * 8), (chequered, 2 * 2), (hexagons, 18 * 28 * 56), (triangles, 72 * 56)] {
        assert_eq!(filled_area(&Picture::svg(&[picture(&from_toml(text))]), "#"), area, "{text}");
    }
}

#[test]
fn a_big_board_takes_few_bytes_and_elements() {
    let tiler = tiler("200x200", "I2:any");
    let svg = Picture::svg(&[tiler.tiling(&tiler.solver().solve().unwrap().unwrap()).picture()]);
    assert!(svg.len() < 8 * 40_000 && svg.matches('<').count() < 40, "{}", svg.len());
    assert!(svg.contains(r#"width="4000""#) && filled_area(&svg, "#") == 2 * 40_000);
}

#[test]
fn an_uncovered_cell_differs_from_a_wall() {
    let picture = picture(&from_toml("board = '..#?'\npieces = 'I2'"));
    assert_eq!(filled_area(&Picture::svg(std::slice::from_ref(&picture)), "#8a8a8a"), 2);
    assert!(picture.ansi(80).contains("48;5;244") && picture.to_string() == "II#?");
}

fn without_escapes(text: &str) -> String {
    text.split('\u{1b}')
        .enumerate()
        .map(|(index, part)| if index == 0 { part } else { part.split_once('m').unwrap().1 })
        .collect()
}

#[test]
fn pictures_fit_any_terminal_and_line_up_with_wide_letters() {
    let text = "board = '2x9'\nlabels = ['一月 b c d e f g h i', 'j k l m n o p q r']\npieces = 'I1:any'\n[[piece]]\nname = '가'\nshape = '##/##'\ncount = 2";
    let wide = Puzzle::from_toml(text).unwrap().leave("一月").unwrap().tiler().unwrap();
    for tiler in [wide.clone(), tiler("3x3x3", "soma"), tiler("4x50", "I2:any")] {
        let picture = picture(&tiler);
        for columns in [4, 7, 12, 20, 40, 80] {
            for text in [picture.plain(columns), without_escapes(&picture.ansi(columns))] {
                assert!(text.lines().all(|line| line.width() <= columns.max(5)), "{columns}\n{text}");
            }
            let marks = |text: String| text.matches(|c: char| c.is_alphabetic()).count();
            assert_eq!(marks(picture.plain(columns)), marks(picture.to_string()));
        }
    }
    let coloured = without_escapes(&picture(&wide).ansi(80));
    assert!(
        coloured.contains('가') && coloured.contains('一') && coloured.lines().all(|line| line.width() == 37),
        "{coloured}"
    );
    assert!(picture(&wide).plain(80).lines().all(|line| (17..=18).contains(&line.width())));
}

#[test]
fn colours_patterns_seams_and_steps_are_drawn() {
    let svg = |text: &str| Picture::svg(&[picture(&from_toml(text))]);
    let painted = "board = '1x2'\npattern = 'B<'\n[[piece]]\nname = 'night'\nshape = '##'\ncolour = '#003'";
    for part in [r##"fill="#000033""##, r##"fill="#fff">n<"##, ">night<", ">&lt;<"] {
        assert!(svg(painted).contains(part), "{part}");
    }
    assert!(picture(&from_toml(painted)).ansi(80).contains("48;5;17m"));
    let openings = |board: &str| {
        svg(&format!("board = '{board}'\nwrap = 'x'\npieces = 'I2'")).matches(r#"stroke-width="7""#).count()
    };
    assert_eq!([openings(".#."), openings("..#")], [2, 0]);
    assert!(
        svg("board = '3x3x3'\npieces = 'soma'").contains(">7. ")
            && svg("board = 'pyramid 2'\npieces = 'O4,I1'").contains(">layer 2<")
    );
}

#[test]
fn totals_are_in_the_margins_and_the_picture_pastes_back() {
    let keys = "gaps = true\npieces = '1x10'\ncolumn_totals = [10, '?', 0]\nrow_totals = [0, 1, 1, 1, 1, 1, 1, 1, 1, 1, '?']";
    let drawn = picture(&from_toml(&format!("board = '###{}'\n{keys}", "/.#.".repeat(10))));
    let text = drawn.to_string();
    assert_eq!(text, format!("###|0\n{}1#.|?\n---+\n1?0\n0", "1#.|1\n".repeat(9)));
    assert_eq!(picture(&from_toml(&format!("board = '''\n{text}'''\n{keys}"))).to_string(), text);
    assert!(drawn.ansi(80).contains("10") && drawn.ansi(80).matches('?').count() == 2);
    let svg = Picture::svg(&[drawn]);
    assert!(svg.contains(">10</text>") && svg.matches(">?</text>").count() == 2);
}

#[test]
fn pieces_that_overlap_are_drawn_in_parts() {
    let drawn = picture(&from_toml("board = '1x3'\npieces = 'I2:2'\noverlap = true"));
    assert_eq!(drawn.to_string(), "part 1\nII+\n\npart 2\n+II");
    assert_eq!(Picture::svg(&[drawn]).matches("<title>I2</title>").count(), 2);
    let solid = picture(&from_toml("board = '3x1x1'\npieces = 'I2:2'\noverlap = true"));
    assert!(solid.to_string().ends_with("part 2, z = 2\nI"), "{solid}");
}

#[test]
fn every_copy_has_a_tint_of_its_own_piece() {
    let tiler = tiler("6x6", "I2:9,L3:6");
    let svg = polycover::Picture::svg(&[tiler.tiling(&tiler.solver().solve().unwrap().unwrap()).picture()]);
    // The first piece is red and the second blue, so those parts stay full in any lighter tint.
    let fills = |name: &'static str| {
        let paths = svg.lines().filter(move |line| line.contains(&format!("<title>{name}<")));
        Vec::from_iter(paths.map(|line| &line.split("fill=\"#").nth(1).unwrap()[..6]))
    };
    assert_eq!((fills("I2").len(), fills("L3").len()), (9, 6));
    assert!(fills("I2").iter().all(|fill| &fill[..2] >= "fe" && fill[2..4] == fill[4..]));
    assert!(fills("L3").iter().all(|fill| &fill[4..] >= "fe" && fill[..2] < fill[2..4]));
}

#[test]
fn a_hint_pastes_back_beside_the_labels() {
    let hint = |board: &str| {
        let text = format!("board = '{board}'\nlabels = 'a b c d e'\nleave = ['c']\npieces = 'I2:2'");
        polycover::Puzzle::from_toml(text).unwrap().tiler().unwrap().hint(|solver| solver).unwrap().unwrap()
    };
    assert_eq!(hint(&hint(".....").picture().to_string()).picture().to_string(), "II.II");
}

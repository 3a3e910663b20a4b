//! Families of problems, as DLX text. The suite of `bench`, the tests and `cargo bench` use them.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::format::Export;
use crate::tiling::Puzzle;

pub fn words(words: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(words).join(" ")
}

fn pairs(n: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..n * n).map(move |k| (k / n, k % n))
}

pub fn dlx(header: String, options: impl IntoIterator<Item = String>) -> String {
    options.into_iter().fold(header + "\n", |text, option| text + &option + "\n")
}

pub fn queens(n: usize) -> String {
    let header = words((0..n).map(|i| format!("r{i} c{i}")))
        + " | "
        + &words((0..2 * n).map(|i| format!("u{i} d{i}")));
    dlx(header, pairs(n).map(|(y, x)| format!("r{y} c{x} u{} d{}", x + y, n + x - y)))
}

/// Two of each number `k` up to `n`, with `k` places between them.
pub fn langford(n: usize) -> String {
    let header = words((1..=n).map(|k| format!("n{k} p{} p{}", 2 * k - 2, 2 * k - 1)));
    dlx(header, (1..=n).flat_map(|k| (k + 1..2 * n).map(move |end| format!("n{k} p{} p{end}", end - k - 1))))
}

/// So many queens that together reach every square.
pub fn dominating_queens(n: usize, queens: usize) -> String {
    let header = format!("{queens}|queens ") + &words(pairs(n).map(|(y, x)| format!("1:{queens}|{y},{x}")));
    let reach = |(a, b): (usize, usize)| {
        let seen = pairs(n).filter(|&(y, x)| y == a || x == b || y.abs_diff(a) == x.abs_diff(b));
        "queens ".to_owned() + &words(seen.map(|(y, x)| format!("{y},{x}")))
    };
    dlx(header, pairs(n).map(reach))
}

/// Every row and column is a word of a seeded dictionary.
pub fn word_square(side: usize, dictionary: usize, letters: u8, seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let slots = words((0..side).map(|i| format!("across{i} down{i}")));
    let mut options = Vec::new();
    for _ in 0..dictionary {
        let word: Vec<u8> = (0..side).map(|_| rng.u8(0..letters)).collect();
        for i in 0..side {
            options.push(format!("across{i} ") + &words((0..side).map(|k| format!("{i},{k}:{}", word[k]))));
            options.push(format!("down{i} ") + &words((0..side).map(|k| format!("{k},{i}:{}", word[k]))));
        }
    }
    dlx(slots + " | " + &words(pairs(side).map(|(y, x)| format!("{y},{x}"))), options)
}

/// A seeded Latin square with so many cells emptied. With the side of a box, it is a sudoku.
pub fn latin_square(n: usize, box_side: Option<usize>, holes: usize, seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let step = box_side.unwrap_or(1);
    let mut cells = Vec::from_iter(pairs(n));
    rng.shuffle(&mut cells);
    let holes = BTreeSet::from_iter(&cells[..holes]);
    let kinds = if box_side.is_some() { "prcb" } else { "prc" };
    let header = words(kinds.chars().flat_map(|kind| pairs(n).map(move |(a, b)| format!("{kind}{a},{b}"))));
    let given =
        |(y, x): (usize, usize)| (!holes.contains(&(y, x))).then_some((y % step * step + y / step + x) % n);
    let items = |(y, x): (usize, usize), digit: usize| {
        let places = [(y, x), (y, digit), (x, digit), (y / step * step + x / step, digit)];
        Vec::from_iter(kinds.chars().zip(places).map(|(kind, (a, b))| format!("{kind}{a},{b}")))
    };
    let taken = BTreeSet::from_iter(pairs(n).filter_map(|cell| Some(items(cell, given(cell)?))).flatten());
    let options =
        pairs(n).flat_map(|cell| (0..n).map(move |digit| (cell, digit))).filter(|&(cell, digit)| {
            given(cell) == Some(digit) || items(cell, digit).iter().all(|item| !taken.contains(item))
        });
    dlx(header, options.map(|(cell, digit)| words(items(cell, digit))))
}

/// The model of a puzzle file.
pub fn tiling(puzzle: &str) -> String {
    let tiler = Puzzle::from_toml(puzzle).and_then(|puzzle| puzzle.tiler()).expect("the puzzle is sound");
    let mut text = Vec::new();
    tiler.model().export(Export::Dlx, &mut text).expect("memory takes any text");
    String::from_utf8_lossy(&text)
        .lines()
        .filter(|line| !line.starts_with('|'))
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// The same problem with a seeded cost for each option.
pub fn priced(problem: &str, seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut lines = problem.lines();
    dlx(
        lines.next().unwrap_or_default().into(),
        lines.map(|option| format!("{option} |{}", rng.u32(1..1000))),
    )
}

/// Sets of edges that meet each vertex exactly once, or at most once.
pub fn matchings(vertices: usize, edges: impl Iterator<Item = (usize, usize)>, is_perfect: bool) -> String {
    let alone = (0..vertices).filter(|_| !is_perfect).map(|vertex| format!("v{vertex}"));
    dlx(
        words((0..vertices).map(|vertex| format!("v{vertex}"))),
        edges.map(|(a, b)| format!("v{a} v{b}")).chain(alone),
    )
}

pub fn complete_graph(vertices: usize) -> impl Iterator<Item = (usize, usize)> {
    pairs(vertices).filter(|(a, b)| a < b)
}

pub fn random_tree(vertices: usize, seed: u64) -> impl Iterator<Item = (usize, usize)> {
    let mut rng = Rng::with_seed(seed);
    (1..vertices).map(move |vertex| (rng.usize(..vertex), vertex))
}

/// Colourings of a seeded random graph.
pub fn colourings(vertices: usize, edges: usize, colours: usize, seed: u64) -> String {
    let mut all = Vec::from_iter(complete_graph(vertices));
    Rng::with_seed(seed).shuffle(&mut all);
    let clash = |edge: usize, colour: usize| format!("e{edge},{colour}");
    let clashes = words((0..edges * colours).map(|k| clash(k / colours, k % colours)));
    let options = (0..vertices * colours).map(|k| (k / colours, k % colours)).map(|(vertex, colour)| {
        let touching = (0..edges).filter(|&edge| all[edge].0 == vertex || all[edge].1 == vertex);
        format!("v{vertex} ") + &words(touching.map(|edge| clash(edge, colour)))
    });
    dlx(words((0..vertices).map(|vertex| format!("v{vertex}"))) + " | " + &clashes, options)
}

/// Flights to share out among crews. A duty is a few flights that follow each other closely, and a duty of one flight is costly.
pub fn crews(flights: usize, duties: usize, seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let singles = (0..flights).map(|flight| format!("f{flight} |3000"));
    let duties = (0..duties).map(|_| {
        let mut flight = rng.usize(..flights);
        let legs = BTreeSet::from_iter((0..rng.usize(3..9)).map(|_| {
            flight += rng.usize(1..8);
            flight % flights
        }));
        let cost = 500 + 150 * legs.len() + rng.usize(..900);
        words(legs.into_iter().map(|flight| format!("f{flight}"))) + &format!(" |{cost}")
    });
    dlx(words((0..flights).map(|flight| format!("f{flight}"))), singles.chain(duties))
}

//! The built-in pieces. Sets are enumerated; only customary names come from a table.

use foldhash::HashSet;

use super::Piece;
use crate::error::{Error, Result, quoted, suggestion};
use crate::geometry::{Cell, Lattice};

/// Rows are parted by `/` and layers by `//`.
const CUSTOMARY: &[(&str, &str)] = &[
    ("I1", "#"),
    ("I2", "##"),
    ("I3", "###"),
    ("L3", "#./##"),
    ("I4", "####"),
    ("O4", "##/##"),
    ("T4", "###/.#."),
    ("L4", "#./#./##"),
    ("J4", ".#/.#/##"),
    ("S4", ".##/##."),
    ("Z4", "##./.##"),
    ("A4", "##/#.//.#/.."),
    ("B4", "##/#.//../#."),
    ("P4", "##/#.//#./.."),
    ("F5", ".##/##./.#."),
    ("I5", "#####"),
    ("L5", "#./#./#./##"),
    ("N5", "##../.###"),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "#../#../###"),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", ".#/##/.#/.#"),
    ("Z5", "##./.#./.##"),
    ("V3", "#./##"),
];

const SOMA: [&str; 7] = ["V3", "L4", "T4", "Z4", "A4", "B4", "P4"];

/// A set's name, the stem of its numbered members' names, its lattice and its pieces' size.
type Family = (&'static str, &'static str, Lattice, usize);

const FAMILIES: &[Family] = &[
    ("dominoes", "domino", Lattice::Square, 2),
    ("trominoes", "tromino", Lattice::Square, 3),
    ("tetrominoes", "tetromino", Lattice::Square, 4),
    ("pentominoes", "pentomino", Lattice::Square, 5),
    ("hexominoes", "hexomino", Lattice::Square, 6),
    ("heptominoes", "heptomino", Lattice::Square, 7),
    ("octominoes", "octomino", Lattice::Square, 8),
    ("tetracubes", "tetracube", Lattice::Cube, 4),
    ("pentacubes", "pentacube", Lattice::Cube, 5),
    ("hexacubes", "hexacube", Lattice::Cube, 6),
    ("trihexes", "trihex", Lattice::Hex, 3),
    ("tetrahexes", "tetrahex", Lattice::Hex, 4),
    ("pentahexes", "pentahex", Lattice::Hex, 5),
    ("pentiamonds", "pentiamond", Lattice::Triangle, 5),
    ("hexiamonds", "hexiamond", Lattice::Triangle, 6),
    ("heptiamonds", "heptiamond", Lattice::Triangle, 7),
];

const ONE_SIDED: &str = "one-sided-";

/// The piece or the set with this name, in any case.
pub(crate) fn look_up(name: &str) -> Result<Vec<Piece>> {
    let lower = name.to_ascii_lowercase();
    let family = |name: &str| FAMILIES.iter().find(|family| family.0 == name);
    if lower == "soma" {
        return Ok(SOMA.iter().filter_map(|name| single(name)).collect());
    }
    if let Some(family) = family(&lower) {
        return Ok(members(family));
    }
    if let Some(family) =
        lower.strip_prefix(ONE_SIDED).and_then(family).filter(|family| family.2 != Lattice::Cube)
    {
        let with_twin = |piece: Piece| [Some(piece.clone()), twin(&piece)].into_iter().flatten();
        return Ok(members(family).into_iter().flat_map(with_twin).map(|piece| piece.flip(false)).collect());
    }
    let piece = single(&lower).or_else(|| twin(&single(lower.strip_suffix('m')?)?));
    piece.map(|piece| vec![piece]).ok_or_else(|| {
        let one_sided = FAMILIES.iter().filter(|family| family.2 != Lattice::Cube);
        let one_sided: Vec<String> = one_sided.map(|family| format!("{ONE_SIDED}{}", family.0)).collect();
        let sets = FAMILIES.iter().map(|family| family.0).chain(one_sided.iter().map(String::as_str));
        let known = sets.chain(["soma"]).chain(CUSTOMARY.iter().map(|piece| piece.0));
        Error::input(format!(
            "no built-in piece or set is called {}{}; a list reads like `L3:2,O4`",
            quoted(name),
            suggestion(name, known).unwrap_or_default()
        ))
    })
}

fn single(name: &str) -> Option<Piece> {
    if let Some(named) = CUSTOMARY.iter().find(|piece| piece.0.eq_ignore_ascii_case(name)) {
        return Some(customary(named));
    }
    let family =
        FAMILIES.iter().find(|family| family.1 == name.trim_end_matches(|c: char| c.is_ascii_digit()))?;
    members(family).into_iter().find(|piece| piece.name == name)
}

fn customary(&(name, drawing): &(&str, &str)) -> Piece {
    let mut cells = Vec::new();
    for (z, layer) in (0..).zip(drawing.split("//")) {
        for (y, row) in (0..).zip(layer.split('/')) {
            cells
                .extend((0..).zip(row.chars()).filter(|mark| mark.1 == '#').map(|(x, _)| Cell::new(x, y, z)));
        }
    }
    on(if drawing.contains("//") { Lattice::Cube } else { Lattice::Square }, name.into(), cells)
}

fn on(lattice: Lattice, name: String, cells: Vec<Cell>) -> Piece {
    Piece { lattice: Some(lattice), ..Piece::new(name, cells) }
}

/// The customary members in the table's order, then the rest, numbered in order of canonical shape.
fn members(&(_, stem, lattice, size): &Family) -> Vec<Piece> {
    let flip = lattice != Lattice::Cube;
    let seeds = [Cell::default()];
    let mut shapes = HashSet::from_iter([lattice.canonical(&seeds, flip)]);
    for _ in 1..size {
        let grown = shapes.iter().flat_map(|shape| {
            let around =
                shape.iter().flat_map(|&cell| lattice.neighbours(cell)).filter(|cell| !shape.contains(cell));
            around.map(|cell| lattice.canonical(&[shape, &[cell][..]].concat(), flip))
        });
        shapes = grown.collect();
    }
    let named =
        CUSTOMARY.iter().map(customary).filter(|piece| piece.cells.len() == size && piece.suits(lattice));
    let mut pieces: Vec<Piece> =
        named.filter(|piece| shapes.remove(&lattice.canonical(&piece.cells, flip))).collect();
    pieces.extend(
        (1..)
            .zip(crate::sort::set_of(shapes))
            .map(|(number, cells)| on(lattice, format!("{stem}{number}"), cells)),
    );
    pieces
}

/// The mirror image of a flat piece, if no turn gives it.
fn twin(piece: &Piece) -> Option<Piece> {
    let lattice = piece.lattice.filter(|&lattice| lattice != Lattice::Cube)?;
    let cells = lattice.normalised(lattice.motions(false, true).last()?, &piece.cells);
    let shape = lattice.canonical(&cells, false);
    let is_twin = |other: &Piece| other.suits(lattice) && lattice.canonical(&other.cells, false) == shape;
    (!is_twin(piece)).then(|| {
        CUSTOMARY
            .iter()
            .map(customary)
            .find(is_twin)
            .unwrap_or_else(|| on(lattice, format!("{}m", piece.name), cells))
    })
}

impl Piece {
    /// Flat pieces of squares also work in a box, and they and those of hexagons as balls.
    pub(super) fn suits(&self, lattice: Lattice) -> bool {
        self.lattice.is_none_or(|own| {
            own == lattice
                || matches!(
                    (own, lattice),
                    (Lattice::Square, Lattice::Cube | Lattice::Sphere) | (Lattice::Hex, Lattice::Sphere)
                )
        })
    }
}

/// The sets, and then the pieces with customary names, that work on a lattice.
#[cfg(any(test, feature = "draft"))]
pub(crate) fn names(lattice: Lattice) -> Vec<String> {
    let suits = |own: Lattice| on(own, String::new(), Vec::new()).suits(lattice);
    let sets = FAMILIES.iter().filter(|family| suits(family.2)).map(|family| family.0.to_owned());
    let one_sided =
        sets.clone().filter(|_| !lattice.is_solid()).skip(2).map(|set| format!("{ONE_SIDED}{set}"));
    let singles =
        CUSTOMARY.iter().map(customary).filter(|piece| piece.suits(lattice)).map(|piece| piece.name);
    sets.clone()
        .chain((lattice == Lattice::Cube).then(|| "soma".into()))
        .chain(one_sided)
        .chain(singles)
        .collect()
}

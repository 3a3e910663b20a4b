//! BurrTools' files, on cubes and spheres.

mod xml;

use std::io::Read;

use foldhash::HashSet;

use self::xml::Element;
use crate::error::{Error, Remedy, Result, quoted};
use crate::geometry::{Cell, Lattice};
use crate::limits;
use crate::tiling::pattern::{Agreement, WILD};
use crate::tiling::{Board, Dialect, Mark, Piece, Puzzle};

/// The letters for its colours, from 1. The neutral colour is 0.
const COLOURS: &str = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz@%";

/// Whether a file is gzipped or is XML, and has a puzzle at its top.
pub(super) fn is_likely(bytes: &[u8]) -> bool {
    const TOP: u64 = 1024;
    let mut top = Vec::new();
    let _ = match xml::is_gzipped(bytes) {
        true => flate2::read::GzDecoder::new(bytes).take(TOP).read_to_end(&mut top),
        false => bytes.take(TOP).read_to_end(&mut top),
    };
    let top = super::text::lossy(&top).0;
    top.trim_start().starts_with("<?xml") && top.contains("<puzzle")
        || top.trim_start().starts_with("<puzzle version=")
}

/// `number` is that of the problem, from 1.
pub(super) fn parse(bytes: &[u8], number: Option<usize>) -> Result<Puzzle> {
    let bytes = xml::unpack(bytes)?;
    // Old files have comments in other encodings. Only a name can suffer from this.
    let text = super::text::lossy(&bytes).0;
    let top = Element::parse(&text)?;
    if top.name != "puzzle" {
        return Err(top.fault("a BurrTools file begins with `<puzzle>`"));
    } else if !(1..=2).contains(&top.required::<u32>("version")?) {
        return Err(top.fault("this release reads BurrTools files of versions 1 and 2 only"));
    }
    let file = Contents {
        lattice: lattice(&top)?,
        shapes: top.list("shapes", "voxel"),
        has_colours: !top.list("colors", "color").is_empty(),
    };
    file.puzzle(choose(&top.list("problems", "problem"), number)?)
}

fn lattice(top: &Element) -> Result<Lattice> {
    let Some(grid) = top.children("gridType").next() else { return Ok(Lattice::Cube) };
    let name = match grid.required::<u32>("type")? {
        0 => return Ok(Lattice::Cube),
        2 => return Ok(Lattice::Sphere),
        1 => "triangular prisms",
        3 => "rhombic tetrahedra",
        4 => "tetrahedra and octahedra",
        _ => "an unknown type",
    };
    Err(grid.fault(format!("this puzzle's grid is of {name}; polycover reads those of cubes and spheres")))
}

fn choose<'e, 't>(problems: &[&'e Element<'t>], number: Option<usize>) -> Result<&'e Element<'t>> {
    const LISTED: usize = 12;
    if let Some(problem) =
        number.or((problems.len() == 1).then_some(1)).and_then(|number| problems.get(number.checked_sub(1)?))
    {
        return Ok(problem);
    } else if problems.is_empty() {
        return Err(Error::input("this file has no problem; BurrTools sets one up on its Puzzle tab"));
    }
    let names = problems.iter().zip(1..=LISTED).filter_map(|(problem, number)| {
        Some(format!("; {number} is {}", quoted(problem.attribute("name")?)))
    });
    Err(Error::input(format!(
        "choose one of the file's problems, from 1 to {}{}",
        problems.len(),
        String::from_iter(names)
    ))
    .with_remedy(Remedy::ChooseProblem))
}

struct Contents<'e, 't> {
    lattice: Lattice,
    shapes: Vec<&'e Element<'t>>,
    has_colours: bool,
}

struct Voxel {
    cell: Cell,
    is_variable: bool,
    letter: char,
}

impl Contents<'_, '_> {
    fn puzzle(&self, problem: &Element) -> Result<Puzzle> {
        let result = problem
            .children("result")
            .next()
            .filter(|result| result.number::<usize>("id").is_ok_and(|id| id < Some(self.shapes.len())));
        let result = result.ok_or_else(|| problem.fault("this problem has no result shape"))?;
        let voxels = self.voxels(self.shape(result)?)?;
        let cells = voxels
            .iter()
            .map(|voxel| (voxel.cell, if voxel.is_variable { Mark::Optional } else { Mark::Open }));
        let mut board = Board::marked(self.lattice, cells.collect());
        if voxels.iter().any(|voxel| voxel.letter != WILD) {
            board = board.lettered(voxels.iter().map(|voxel| (voxel.cell, voxel.letter)));
        }

        let (mut pieces, mut names, mut cells) = (Vec::new(), HashSet::default(), 0);
        for part in problem.list("shapes", "shape") {
            let mut piece = self.piece(part, board.has_pattern())?;
            let name = piece.name.clone();
            let numbered = (2..).map(|number| format!("{name}-{number}"));
            piece.name = std::iter::once(name.clone())
                .chain(numbered)
                .find(|name| names.insert(name.clone()))
                .unwrap_or_default();
            cells += piece.cells.len();
            if cells > limits::CELLS || pieces.len() == limits::PIECES {
                return Err(part.fault(format!(
                    "there are more than {} pieces, or {} cells in them",
                    limits::PIECES,
                    limits::CELLS
                )));
            }
            pieces.push(piece);
        }
        if pieces.is_empty() {
            return Err(problem.fault("this problem has no pieces"));
        }

        let colour = |pair: &Element, side| {
            pair.required::<usize>(side).and_then(|colour| {
                COLOURS.chars().nth(colour).ok_or_else(|| pair.fault("there is no such colour"))
            })
        };
        let pairs = problem
            .list("bitmap", "pair")
            .into_iter()
            .map(|pair| Ok((colour(pair, "piece")?, colour(pair, "result")?)));
        let mut pairs = pairs.collect::<Result<Vec<_>>>()?;
        crate::sort::by(&mut pairs, Ord::cmp);
        // BurrTools heeds the limit on holes only where a count is a range.
        let has_range = pieces.iter().any(|piece| piece.count.is_some_and(|(lo, hi)| lo < hi));
        let most_gaps = problem.number("maxHoles")?.filter(|_| has_range);
        let mut puzzle =
            Puzzle::new(board).name(problem.attribute("name").unwrap_or_default()).pieces(pieces);
        let parts = problem.list("shapes", "shape");
        let bond = |part: &&Element| Ok(part.number("group")?.filter(|&group| group != 0));
        puzzle.dialect = Dialect {
            agreement: Agreement::Pairs(pairs),
            most_gaps,
            twists: true,
            is_y_up: true,
            bonds: parts.iter().map(bond).collect::<Result<_>>()?,
            has_split_bonds: parts.iter().any(|part| part.children("group").next().is_some()),
        };
        Ok(puzzle)
    }

    fn shape(&self, user: &Element) -> Result<&Element<'_>> {
        let id: usize = user.required("id")?;
        self.shapes.get(id).copied().ok_or_else(|| {
            user.fault(format!("there is no shape {id}; they go from 0, and there are {}", self.shapes.len()))
        })
    }

    fn piece(&self, part: &Element, has_pattern: bool) -> Result<Piece> {
        let shape = self.shape(part)?;
        let voxels = self.voxels(shape)?;
        if voxels.iter().any(|voxel| voxel.is_variable) {
            return Err(shape.fault("this shape is used as a piece, but has variable voxels"));
        }
        let (lo, hi) = match (part.number("count")?, part.number("min")?, part.number("max")?) {
            (Some(count), ..) => (count, count),
            (None, Some(lo), Some(hi)) if lo <= hi => (lo, hi),
            (None, None, None) => (1, 1),
            _ => return Err(part.fault("a range needs a `min`, and a `max` that is no less")),
        };
        let name =
            shape.attribute("name").map_or(format!("S{}", part.required::<usize>("id")? + 1), Into::into);
        let piece = Piece::new(name, voxels.iter().map(|voxel| voxel.cell)).count(lo..=hi);
        Ok(if has_pattern {
            piece.pattern(&String::from_iter(voxels.iter().map(|voxel| voxel.letter)))
        } else {
            piece
        })
    }

    /// Those that are not empty. x runs fastest, and a colour's number follows its voxel's mark.
    fn voxels(&self, shape: &Element) -> Result<Vec<Voxel>> {
        let [columns, rows, layers] =
            [shape.required::<usize>("x")?, shape.required("y")?, shape.required("z")?];
        let size = columns.saturating_mul(rows).saturating_mul(layers);
        let content = shape.content.trim();
        let marks = content.match_indices(['#', '+', '_']);
        if shape.number::<u32>("type")?.is_some_and(|kind| kind != 0) {
            return Err(shape.fault("this release reads voxels of `type` 0 only"));
        } else if size > limits::CELLS {
            return Err(shape.fault(format!("this shape has more than {} voxels", limits::CELLS)));
        } else if let Some(mark) = content
            .chars()
            .find(|mark| !"#+_0123456789".contains(*mark))
            .or(content.chars().next().filter(char::is_ascii_digit))
        {
            return Err(
                shape.fault(format!("a voxel is `#`, `+` or `_`, and not {}", quoted(&mark.to_string())))
            );
        } else if marks.clone().count() != size {
            return Err(
                shape.fault(format!("this shape has {} voxels, but its sides make {size}", marks.count()))
            );
        }
        let mut voxels = Vec::new();
        for (index, (at, mark)) in marks.enumerate().filter(|(_, (_, mark))| *mark != "_") {
            let digits =
                content[at + 1..].split(['#', '+', '_']).next().unwrap_or_default().trim_start_matches('0');
            let letter = match digits.parse::<usize>() {
                _ if digits.is_empty() || !self.has_colours => Some(WILD),
                colour => colour.ok().and_then(|colour| COLOURS.chars().nth(colour - 1)),
            };
            let letter = letter.ok_or_else(|| shape.fault("this shape has a colour above 63"))?;
            let cell = [index % columns, index / columns % rows, index / columns / rows]
                .map(|axis| axis as i32)
                .into();
            // Only every other voxel is a ball.
            voxels.extend(self.lattice.contains(cell).then_some(Voxel {
                cell,
                is_variable: mark == "+",
                letter,
            }));
        }
        if voxels.is_empty() { Err(shape.fault("this shape is empty")) } else { Ok(voxels) }
    }
}

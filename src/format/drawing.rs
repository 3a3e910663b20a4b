//! Boards and shapes as people draw them, on each lattice.
//!
//! A drawing is a slice of a `text`, so that a fault can be shown on its line there.

use crate::error::{Error, Remedy, Result, quoted};
use crate::geometry::{Brick, Cell, Lattice, balls};
use crate::limits;
use crate::tiling::{Board, CellList, Mark, Piece};

/// A character of a drawing, at its layer, row and column.
#[derive(Clone, Copy)]
struct Stroke<'a> {
    at: Cell,
    mark: &'a str,
}

impl Board {
    /// Reads a size such as `6x10` or `3x4x5`, a stack of balls such as `pyramid 5` or `tetrahedron 4`, or a drawing.
    ///
    /// In a drawing, `.` is a cell to cover, `#` a wall, `?` a cell that may stay empty, and a
    /// piece's letter a placed copy of it. Rows are lines, or are parted by `/`. With no lattice
    /// given, a size of three numbers is of cubes and all else is of squares.
    pub fn parse(text: &str, lattice: Option<Lattice>) -> Result<Self> {
        board(text, text, lattice)
    }
}

impl Piece {
    /// One copy of a drawn shape, in which `#` is a cell and `.` is none, or of a rectangle or a brick such as `2x3`.
    pub fn parse(name: impl Into<String>, drawing: &str, lattice: Lattice) -> Result<Self> {
        piece(drawing, name.into(), drawing, lattice)
    }
}

pub(super) fn board(text: &str, drawing: &str, lattice: Option<Lattice>) -> Result<Board> {
    if let Some(sides) = sides(drawing) {
        let board =
            sized(&sides, lattice, "the board").and_then(|(lattice, size)| sized_board(lattice, size));
        return board.map_err(|error| error.on(text, drawing));
    } else if let Some(stack) = stack(drawing, lattice) {
        return stack.map_err(|error| error.on(text, drawing));
    }
    let lattice = lattice.unwrap_or_default();
    let mark = |stroke: Stroke| match stroke.mark {
        "#" => Mark::Wall,
        "?" => Mark::Optional,
        mark if mark == "." || points_up(lattice, mark).is_some() => Mark::Open,
        letter => Mark::Placed(letter.chars().next().unwrap_or_default()),
    };
    let cells: Vec<(Cell, Mark)> =
        cells(text, drawing, lattice)?.into_iter().map(|stroke| (stroke.at, mark(stroke))).collect();
    if cells.iter().all(|cell| cell.1 == Mark::Wall) {
        let cause = "the board has no cell: in a board, `.` is a cell to cover and `#` is a wall";
        return Err(Error::input(cause).on(text, drawing));
    }
    Ok(Board::marked(lattice, cells))
}

/// The numbers in a size such as `6x10`, if the text is one.
pub(super) fn sides(text: &str) -> Option<Vec<&str>> {
    let sides: Vec<&str> = text.splitn(5, ['x', 'X', '×', '*']).map(str::trim).collect();
    let is_number = |side: &&str| !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit());
    (sides.len() > 1 && sides.iter().all(is_number)).then_some(sides)
}

/// A pyramid or a tetrahedron of balls, if the text names one.
fn stack(text: &str, lattice: Option<Lattice>) -> Option<Result<Board>> {
    let text = text.trim().to_ascii_lowercase();
    let name = ["pyramid", "tetrahedron"].into_iter().find(|name| text.starts_with(name))?;
    let side = text[name.len()..].trim().parse().ok().filter(|side| (1..=MOST_STACKED).contains(side));
    Some(match (side, lattice) {
        (None, _) => {
            Err(Error::input(format!("a {name} has a side from 1 to {MOST_STACKED}, as in `{name} 4`")))
        }
        (_, Some(lattice)) if lattice != Lattice::Sphere => {
            Err(Error::input(format!("a {name} is of the `sphere` lattice, and this is `{lattice}`")))
        }
        (Some(side), _) if name == "pyramid" => Board::open(Lattice::Sphere, balls::pyramid(side).collect()),
        (Some(side), _) => Board::open(Lattice::Sphere, balls::tetrahedron(side).collect()),
    })
}

/// A pyramid of this side is still within the limit on cells.
const MOST_STACKED: i32 = 350;

/// The lattice and the sides along x, y and z of a box, one layer of balls or, on hexagons and triangles, a parallelogram.
fn sized(sides: &[&str], lattice: Option<Lattice>, owner: &str) -> Result<(Lattice, [u32; 3])> {
    let sides: Vec<u32> = sides.iter().map(|side| side.parse().unwrap_or(u32::MAX)).collect();
    let (lattice, size) = match (lattice, &sides[..]) {
        (Some(Lattice::Triangle), &[rows, columns]) => (Lattice::Triangle, [columns, rows, 2]),
        (_, &[rows, columns]) => (lattice.unwrap_or_default(), [columns, rows, 1]),
        (None | Some(Lattice::Cube), &[layers, rows, columns]) => (Lattice::Cube, [columns, rows, layers]),
        _ => return Err(Error::input("a size is rows by columns, as in `6x10`, or for cubes `3x4x5`")),
    };
    if size.contains(&0) {
        Err(Error::input(format!("{owner} has no cell: a side cannot be 0")))
    } else if size.iter().any(|&side| side > limits::COORDINATE as u32) {
        Err(Error::input(format!("{owner} has a side of more than {}", limits::COORDINATE)))
    } else {
        Ok((lattice, size))
    }
}

fn sized_board(lattice: Lattice, size: [u32; 3]) -> Result<Board> {
    if matches!(lattice, Lattice::Square | Lattice::Cube) {
        return Ok(Board::sized(lattice, size));
    }
    let cells = CellList::<Cell>::of_brick(Brick::sized(size));
    cells.check("the board")?;
    let cell = |&cell: &Cell| if lattice == Lattice::Sphere { balls::from_layers(cell) } else { cell };
    Board::open(lattice, cells.iter().map(cell).collect())
}

/// A rectangle of squares, or a brick.
pub(super) fn brick(name: String, sides: &[&str]) -> Result<Piece> {
    let (lattice, size) = sized(sides, None, &format!("piece {}", quoted(&name)))?;
    Ok(Piece {
        lattice: Some(lattice),
        cells: CellList::of_brick(Brick::sized(size)),
        ..Piece::new(name, None::<Cell>)
    })
}

pub(super) fn piece(text: &str, name: String, drawing: &str, lattice: Lattice) -> Result<Piece> {
    if let Some(sides) = sides(drawing) {
        return brick(name, &sides).map_err(|error| error.on(text, drawing));
    }
    let mut shape = Vec::new();
    for Stroke { at, mark } in cells(text, drawing, lattice)? {
        if ["#", "X", "x", "1", "█"].contains(&mark) || points_up(lattice, mark).is_some() {
            shape.push(at);
        } else if ![".", "0", "·"].contains(&mark) {
            let cause =
                format!("a shape cannot have {}: in a shape, `#` is a cell and `.` is none", quoted(mark));
            return Err(Error::input(cause).on(text, mark));
        }
    }
    Ok(Piece { lattice: Some(lattice), ..Piece::new(name, shape) })
}

fn points_up(lattice: Lattice, mark: &str) -> Option<bool> {
    (lattice == Lattice::Triangle && ["^", "▲", "v", "▼"].contains(&mark)).then(|| ["^", "▲"].contains(&mark))
}

/// The drawing's marks, each at its cell of the lattice.
fn cells<'a>(text: &str, drawing: &'a str, lattice: Lattice) -> Result<Vec<Stroke<'a>>> {
    let mut strokes = strokes(text, drawing)?;
    let fault = |stroke: &Stroke, cause: &str| Err(Error::input(cause).on(text, stroke.mark));
    if let Some(stroke) = strokes.iter().find(|stroke| stroke.at.z > 0 && !lattice.is_solid()) {
        let cause =
            "a blank line or `//` begins a new layer, which needs `lattice = \"cube\"` or `\"sphere\"`";
        return Err(Error::input(cause).on(text, stroke.mark).with_remedy(Remedy::NameLattice));
    }
    if lattice != Lattice::Hex && is_spaced(&strokes) {
        if let Some(stroke) = strokes.iter().find(|stroke| stroke.at.x % 2 != 0) {
            return fault(
                stroke,
                "the marks are spaced out, but this one is between two columns; for hexagons, use the `hex` lattice",
            );
        }
        strokes.iter_mut().for_each(|stroke| stroke.at.x /= 2);
    }
    let parity = |stroke: &Stroke| (stroke.at.x + stroke.at.y) % 2;
    let first = strokes.first().map_or(0, parity);
    match lattice {
        Lattice::Square | Lattice::Cube => {}
        Lattice::Sphere => strokes.iter_mut().for_each(|stroke| stroke.at = balls::from_layers(stroke.at)),
        Lattice::Hex => {
            if let Some(stroke) = strokes.iter().find(|stroke| parity(stroke) != first) {
                return fault(
                    stroke,
                    "hexagons are drawn with a space between marks, and each row one character to the side of the last",
                );
            }
            strokes.iter_mut().for_each(|Stroke { at, .. }| at.x = (at.x - at.y - first) / 2);
        }
        Lattice::Triangle => {
            // The parity of the triangles that point up: as `^` and `v` say, or else the first mark's.
            let says =
                |stroke: &Stroke| points_up(lattice, stroke.mark).map(|up| parity(stroke) ^ i32::from(!up));
            let up = strokes.iter().find_map(says).unwrap_or(first);
            if let Some(stroke) = strokes.iter().find(|stroke| says(stroke).is_some_and(|said| said != up)) {
                return fault(
                    stroke,
                    "this triangle points the wrong way: `^` and `v` alternate along rows and down columns",
                );
            }
            for Stroke { at, .. } in &mut strokes {
                let column = at.x - at.y + 1 - up;
                *at = Cell::new(column.div_euclid(2), at.y, column.rem_euclid(2));
            }
        }
    }
    Ok(strokes)
}

/// The marks in reading order, with blank lines at the ends and common indentation ignored.
fn strokes<'a>(text: &str, drawing: &'a str) -> Result<Vec<Stroke<'a>>> {
    let separator = if drawing.trim().contains('\n') { '\n' } else { '/' };
    let (mut strokes, mut y, mut z, mut tabbed) = (Vec::new(), 0, 0, None);
    let rows = drawing.split(separator).map(|row| row.trim_matches(['\n', '\r']));
    // A pasted picture may have totals to the right of `|`, and below a rule such as `---+`.
    let is_rule = |row: &str| row.trim().starts_with('-') && row.trim().trim_start_matches('-') == "+";
    let rule =
        rows.clone().position(is_rule).filter(|&rule| rows.clone().take(rule).any(|row| row.contains('|')));
    for row in rows.take(rule.unwrap_or(usize::MAX)) {
        let row = rule.and_then(|_| row.rsplit_once('|')).map_or(row, |parts| parts.0);
        let indent = &row[..row.len() - row.trim_start().len()];
        if !row.trim().is_empty()
            && !indent.is_empty()
            && *tabbed.get_or_insert(indent.contains('\t')) != indent.contains('\t')
        {
            return Err(Error::input(
                "some rows are indented with tabs and some with spaces, so they may not line up",
            )
            .on(text, row));
        }
        if row.trim().is_empty() {
            (y, z) = (0, z + i32::from(y > 0));
            continue;
        }
        for (x, mark) in (0..).zip(row.split_inclusive(|_| true)).filter(|mark| !mark.1.trim().is_empty()) {
            if strokes.len() == limits::CELLS || x > limits::COORDINATE {
                return Err(
                    Error::input(format!("the drawing has more than {} cells", limits::CELLS)).on(text, row)
                );
            }
            strokes.push(Stroke { at: Cell::new(x, y, z), mark });
        }
        y += 1;
    }
    let indent = strokes.iter().map(|stroke| stroke.at.x).min().unwrap_or(0);
    strokes.iter_mut().for_each(|stroke| stroke.at.x -= indent);
    Ok(strokes)
}

/// Whether some row has several marks, and no two marks touch.
fn is_spaced(strokes: &[Stroke]) -> bool {
    let steps = strokes.windows(2).map(|pair| pair[1].at.minus(pair[0].at));
    steps.filter(|step| (step.y, step.z) == (0, 0)).map(|step| step.x).min().is_some_and(|least| least > 1)
}

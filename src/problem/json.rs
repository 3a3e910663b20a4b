//! Solutions as JSON, both ways. Writing is by hand, since it is most of a listing's time.

use serde::Deserialize;
use serde_json::Number;

use super::loaded::{Adapter, Problem};
use super::moves::{self, StatedMove};
use crate::error::{Error, Result, quoted};
use crate::escape::printable;
use crate::fill::Filling;
use crate::geometry::{Brick, Cell, Lattice};
use crate::model::{Solution, Violation};
use crate::tiling::{Challenge, Hint, Piece, Placement, Tiler, Tiling, listed};

#[derive(Deserialize)]
struct Options {
    options: Vec<usize>,
    cost: Option<Number>,
}

#[derive(Deserialize)]
struct Grid {
    grid: String,
    cost: Option<Number>,
}

#[derive(Deserialize)]
struct Pieces {
    pieces: Vec<Copy>,
    cost: Option<Number>,
    moves: Option<Vec<StatedMove>>,
    level: Option<Vec<usize>>,
}

#[derive(Deserialize)]
struct Copy {
    name: String,
    cells: Option<Vec<Vec<i32>>>,
    at: Option<Vec<i32>>,
    size: Option<Vec<u32>>,
}

impl Problem {
    /// Reads one record of [`Record::json`](crate::Record::json), and checks it. The outer error says that
    /// it cannot be read, and the inner one why it is no solution, or that the cost or the moves which it states are false.
    ///
    /// ```
    /// let problem = polycover::Source::new("two.dlx", "a b\na\nb\n").load()?;
    /// assert_eq!(problem.read_json(r#"{"options": [1, 0]}"#)??.options(), [0, 1]);
    /// assert!(problem.read_json(r#"{"options": [1]}"#)?.is_err());
    /// assert!(problem.read_json("[1, 0]").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read_json(&self, record: &str) -> Result<Result<Solution, Violation>> {
        let (solution, cost) = self.read_solution(record)?;
        let (Ok(found), Some(stated)) = (&solution, cost) else { return Ok(solution) };
        let cost = self.model().amount(self.model().total_cost(found));
        let is_true =
            stated.as_i64().map_or(stated.as_f64() == Some(cost.to_f64()), |stated| cost == stated.into());
        Ok(if is_true { solution } else { Err(Violation(format!("its cost is {cost}, not {stated}"))) })
    }

    /// The record's solution, and the cost that it states.
    fn read_solution(&self, record: &str) -> Result<(Result<Solution, Violation>, Option<Number>)> {
        match &self.adapter {
            Adapter::Model(model) => {
                let Options { options, cost } = parse(record)?;
                Ok((model.solution(&options), cost))
            }
            Adapter::Tiler(tiler) => {
                let Pieces { pieces, cost, moves, level } = parse(record)?;
                let solution = match (read_pieces(tiler, &pieces)?, moves) {
                    (Ok(solution), Some(moves)) => {
                        check_moves(tiler, &pieces, moves, level)?.map(|()| solution)
                    }
                    (solution, _) => solution,
                };
                Ok((solution, cost))
            }
            Adapter::Sudoku(sudoku, form) => {
                let (Grid { grid, cost }, cells) = (parse(record)?, sudoku.side().pow(2));
                let grid: Option<Vec<u8>> = grid.chars().map(|symbol| form.number(symbol)).collect();
                let grid = grid
                    .filter(|grid| grid.len() == cells)
                    .ok_or_else(|| Error::input(format!("a grid is {cells} of the sudoku's symbols")))?;
                Ok((sudoku.solution(&grid, &|number| form.symbol(number)), cost))
            }
        }
    }

    /// Appends the fields that say which solution this is.
    pub(super) fn push_fields(&self, json: &mut String, solution: &Solution) {
        match &self.adapter {
            Adapter::Model(_) => {
                json.push_str("\"options\": ");
                push_array(json, solution.options().iter().copied(), push_number);
            }
            Adapter::Tiler(tiler) => {
                json.push_str("\"pieces\": ");
                push_tiling(json, &tiler.tiling(solution));
            }
            Adapter::Sudoku(sudoku, form) => {
                json.extend(["\"grid\": \"", &form.joined(sudoku.grid(solution)), "\""])
            }
        }
    }
}

fn parse<'a, T: Deserialize<'a>>(record: &'a str) -> Result<T> {
    serde_json::from_str(record).map_err(|fault| {
        let fault = printable(&fault.to_string().replace(" line 1 ", " "));
        Error::input(format!("this is not a solution in JSON, one to a line: {fault}"))
    })
}

/// A copy's cells, its corner and sides, or both.
type Place = (Option<Vec<Cell>>, Option<Brick>);

fn read_copy(copy: &Copy, lattice: Lattice) -> Result<Place> {
    let coordinates = lattice.coordinates();
    let cells = copy.cells.iter().flatten().chain(&copy.at);
    if cells.map(Vec::len).chain(copy.size.iter().map(Vec::len)).any(|length| length != coordinates) {
        return Err(Error::input(format!("a cell of this puzzle has {coordinates} coordinates")));
    }
    let cell = |axes: &Vec<i32>| Cell::from([0, 1, 2].map(|axis| *axes.get(axis).unwrap_or(&0)));
    let brick = match (&copy.at, &copy.size, lattice) {
        (None, None, _) if copy.cells.is_some() => None,
        (Some(at), Some(size), Lattice::Square | Lattice::Cube) => {
            Some(Brick { at: cell(at), size: [0, 1, 2].map(|axis| *size.get(axis).unwrap_or(&1)) })
        }
        _ => {
            return Err(Error::input(
                "a piece has `cells` or, if it is a rectangle or a brick, `at` and `size`",
            ));
        }
    };
    Ok((copy.cells.as_ref().map(|cells| cells.iter().map(cell).collect()), brick))
}

fn read_pieces(tiler: &Tiler, pieces: &[Copy]) -> Result<Result<Solution, Violation>> {
    let places: Vec<_> = pieces.iter().map(|copy| read_copy(copy, tiler.lattice())).collect::<Result<_>>()?;
    Ok(check_pieces(tiler, pieces.iter().map(|copy| &*copy.name).zip(places).collect()))
}

fn check_pieces(tiler: &Tiler, pieces: Vec<(&str, Place)>) -> Result<Solution, Violation> {
    let has_model = tiler.model().check_size().is_ok();
    let (mut copies, mut bricks, mut room) = (Vec::new(), Vec::new(), tiler.puzzle().room());
    for (name, (cells, brick)) in pieces {
        let filled = cells.clone().and_then(Brick::filled_by);
        if cells.is_some() && brick.is_some() && brick != filled {
            return Err(Violation(format!(
                "piece {} has `cells` that are not its `at` and `size`",
                quoted(name)
            )));
        }
        match (cells, brick.or(filled)) {
            (_, Some(brick)) if !has_model => bricks.push((name, brick)),
            (None, Some(brick)) => copies.push((name, listed(name, brick, &mut room)?)),
            (cells, _) => copies.push((name, cells.unwrap_or_default())),
        }
    }
    if copies.is_empty() {
        tiler.solution_of_bricks(&bricks)
    } else {
        tiler.solution(copies.iter().map(|copy| (copy.0, &copy.1[..])))
    }
}

/// Replays a record's moves on its pieces.
fn check_moves(
    tiler: &Tiler,
    pieces: &[Copy],
    moves: Vec<StatedMove>,
    level: Option<Vec<usize>>,
) -> Result<Result<(), Violation>> {
    if let Err(cause) = tiler.puzzle().check_sliding() {
        return Ok(Err(Violation(format!("it has moves, but {cause}"))));
    }
    let bricks = |copy: &Copy| {
        Ok(match read_copy(copy, Lattice::Cube)? {
            (_, Some(brick)) => vec![brick],
            (cells, _) => cells.into_iter().flatten().map(|at| Brick { at, size: [1; 3] }).collect(),
        })
    };
    let bonds = Vec::from_iter(pieces.iter().map(|copy| tiler.puzzle().bond(&copy.name)));
    Ok(moves::check(moves, level, &pieces.iter().map(bricks).collect::<Result<Vec<_>>>()?, &bonds))
}

impl Filling {
    /// The answer as `polycover fill --json` writes it, on one line.
    ///
    /// ```
    /// let filling = polycover::Fill::new(&[[0]], &[[1]])?.solve();
    /// assert!(filling.json().starts_with(r#"{"filled": 1, "matches": [{"hole": [[0, 0]],"#));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn json(&self) -> String {
        let mut json = format!("{{\"filled\": {}, \"matches\": ", self.filled());
        push_array(&mut json, self.matches(), |json, found| {
            for (key, cells) in [
                ("{\"hole\": ", &found.hole),
                (", \"piece\": ", &found.piece),
                (", \"placed\": ", &found.placed),
            ] {
                json.push_str(key);
                push_cells(json, cells, 2);
            }
            json.push('}');
        });
        json + "}"
    }
}

impl Piece {
    /// Its name and cells as `polycover pieces --json` writes them, on one line.
    pub fn json(&self) -> String {
        let is_flat = self.cells.iter().all(|cell| cell.z == 0);
        let mut json = String::new();
        let has_bricks = matches!(self.lattice, None | Some(Lattice::Square | Lattice::Cube));
        push_piece(
            &mut json,
            Placement { name: &self.name, cells: &self.cells, brick: self.brick().filter(|_| has_bricks) },
            self.lattice.map_or(3 - usize::from(is_flat), Lattice::coordinates),
        );
        json
    }
}

impl Challenge {
    /// As `polycover challenge --json` writes it, on one line.
    pub fn json(&self) -> String {
        let mut json = String::from("{\"given\": ");
        push_tiling(&mut json, &self.given);
        json.push_str(", \"pieces\": ");
        push_tiling(&mut json, &self.solution);
        json + &format!(", \"difficulty\": {}}}", self.difficulty)
    }
}

impl Hint {
    /// As `polycover hint --json` writes it, on one line.
    pub fn json(&self) -> String {
        let mut json = String::from("{\"lift\": ");
        push_tiling(&mut json, &self.lift);
        json.push_str(", \"place\": ");
        match self.place() {
            Some(piece) => push_piece(&mut json, piece, self.place.layout().lattice().coordinates()),
            None => json.push_str("null"),
        }
        json + "}"
    }
}

fn push_tiling(json: &mut String, tiling: &Tiling) {
    let coordinates = tiling.layout().lattice().coordinates();
    push_array(json, tiling.pieces(), |json, piece| push_piece(json, piece, coordinates));
}

fn push_piece(json: &mut String, Placement { name, cells, brick }: Placement, coordinates: usize) {
    json.push_str("{\"name\": ");
    if name.chars().all(char::is_alphanumeric) {
        json.extend(["\"", name, "\""]);
    } else {
        json.push_str(&crate::escape::json(&name.into()));
    }
    if !cells.is_empty() || brick.is_none() {
        json.push_str(", \"cells\": ");
        push_cells(json, cells, coordinates);
    }
    if let Some(Brick { at, size }) = brick {
        json.push_str(", \"at\": ");
        push_array(json, at.axes().into_iter().take(coordinates), push_number);
        json.push_str(", \"size\": ");
        push_array(json, size.into_iter().take(coordinates), push_number);
    }
    json.push('}');
}

/// Appends a JSON array of whatever `push` appends for each element.
fn push_array<T>(
    json: &mut String,
    elements: impl IntoIterator<Item = T>,
    mut push: impl FnMut(&mut String, T),
) {
    json.push('[');
    for (index, element) in elements.into_iter().enumerate() {
        json.push_str(if index > 0 { ", " } else { "" });
        push(json, element);
    }
    json.push(']');
}

fn push_number(json: &mut String, number: impl itoa::Integer) {
    json.push_str(itoa::Buffer::new().format(number));
}

fn push_cells(json: &mut String, cells: &[Cell], coordinates: usize) {
    push_array(json, cells, |json, cell| {
        push_array(json, [cell.x, cell.y, cell.z].into_iter().take(coordinates), push_number)
    });
}

//! The cells that a puzzle is played on.

use super::cell_list::CellList;
use super::pattern;
use crate::error::{Error, Result, quoted, suggestion};
use crate::geometry::{Brick, Cell, Lattice};
use crate::limits;

/// What a board asks of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Open,
    /// May stay empty.
    Optional,
    /// Already covered by the piece with this letter.
    Placed(char),
    /// Taken off the board by its label.
    Left,
    /// Drawn, but no part of the board.
    Wall,
}

impl From<Cell> for (Cell, Mark) {
    fn from(cell: Cell) -> Self {
        (cell, Mark::Open)
    }
}

/// The cells to cover. [`Board::parse`] also reads walls, optional cells and placed pieces.
#[derive(Clone, Debug)]
pub struct Board {
    pub(crate) lattice: Lattice,
    /// In reading order, each cell once.
    pub(crate) cells: CellList<(Cell, Mark)>,
    /// One for each cell that is not a wall, or none at all.
    labels: Vec<String>,
    /// A letter for each of `cells`, or none at all.
    pattern: Vec<char>,
    /// The cells as they were given, if that was by coordinates and not in reading order.
    given: Vec<Cell>,
}

impl Board {
    /// A board of the given cells. Fails if one is given twice or is not on the lattice.
    pub fn new(lattice: Lattice, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Result<Self> {
        let cells: Vec<Cell> = cells.into_iter().take(limits::CELLS + 1).map(Into::into).collect();
        let board = Self::open(lattice, cells.clone())?;
        let is_in_order = board.cells.iter().map(|cell| &cell.0).eq(&cells);
        Ok(Self { given: if is_in_order { Vec::new() } else { cells }, ..board })
    }

    /// As [`Self::new`], for cells whose order means nothing.
    pub(crate) fn open(lattice: Lattice, cells: Vec<Cell>) -> Result<Self> {
        Ok(Self::marked(
            lattice,
            checked(lattice, cells, "the board")?.into_iter().map(|cell| (cell, Mark::Open)).collect(),
        ))
    }

    pub(crate) fn marked(lattice: Lattice, mut cells: Vec<(Cell, Mark)>) -> Self {
        cells.sort_unstable_by_key(|&(cell, _)| lattice.reading_order(cell));
        Self::of_list(lattice, CellList::Listed(cells))
    }

    /// A rectangle of squares, or a box of cubes.
    pub(crate) fn sized(lattice: Lattice, size: [u32; 3]) -> Self {
        Self::of_list(lattice, CellList::of_brick(Brick::sized(size)))
    }

    fn of_list(lattice: Lattice, cells: CellList<(Cell, Mark)>) -> Self {
        Self { lattice, cells, labels: Vec::new(), pattern: Vec::new(), given: Vec::new() }
    }

    /// The board's lattice.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// Names every cell, in reading order, for [`Puzzle::leave`](crate::Puzzle::leave).
    pub fn labels(mut self, labels: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        self.cells.check("the board")?;
        self.labels = labels.into_iter().map(Into::into).collect();
        let (labels, cells) =
            (self.labels.len(), self.cells.iter().filter(|cell| cell.1 != Mark::Wall).count());
        if labels != cells {
            return Err(Error::input(format!(
                "there are {labels} labels, but the board has {cells} cells to name"
            )));
        }
        Ok(self)
    }

    /// Gives every cell a letter, for [`Piece::pattern`](crate::Piece::pattern). They go in reading order or, for
    /// a board from [`Board::new`], in the order of its cells. Spaces, `/`, `.` and `#` are skipped.
    pub fn pattern(self, pattern: &str) -> Result<Self> {
        self.cells.check("the board")?;
        let cells =
            if self.given.is_empty() { self.select(|mark| mark != Mark::Wall) } else { self.given.clone() };
        let letters = pattern::letters(pattern, cells.len(), "the board's `pattern`")?;
        Ok(self.lettered(cells.into_iter().zip(letters)))
    }

    pub(crate) fn lettered(mut self, letters: impl Iterator<Item = (Cell, char)>) -> Self {
        self.pattern = vec![pattern::WILD; self.cells.len()];
        for (cell, letter) in letters {
            if let Some(index) = self.index(cell) {
                self.pattern[index] = letter;
            }
        }
        self
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        self.cells
            .binary_search_by_key(&self.lattice.reading_order(cell), |own| self.lattice.reading_order(own.0))
            .ok()
    }

    pub(crate) fn has_pattern(&self) -> bool {
        !self.pattern.is_empty()
    }

    /// A cell's letter in the pattern.
    pub(crate) fn letter(&self, cell: Cell) -> char {
        let index = if self.has_pattern() { self.index(cell) } else { None };
        index.map_or(pattern::WILD, |index| self.pattern[index])
    }

    /// The labelled cells, each with its index in `cells`.
    pub(crate) fn labelled(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..if self.labels.is_empty() { 0 } else { self.cells.len() })
            .filter(|&index| self.cells[index].1 != Mark::Wall)
            .zip(self.labels.iter().map(String::as_str))
    }

    /// The index of the one cell with a label, which must be free.
    pub(super) fn find(&self, label: &str) -> Result<usize> {
        let found: Vec<usize> = self.labelled().filter(|cell| cell.1 == label).map(|cell| cell.0).collect();
        let name = quoted(label);
        let cause = match found[..] {
            [] if self.labels.is_empty() => format!("cannot leave {name}: the board has no `labels`"),
            [] => format!(
                "no cell has the label {name}{}",
                suggestion(label, self.labelled().map(|cell| cell.1)).unwrap_or_default()
            ),
            [index] if matches!(self.cells[index].1, Mark::Placed(_)) => {
                format!("a piece is already placed on {name}")
            }
            [index] => return Ok(index),
            _ => format!("{} cells have the label {name}", found.len()),
        };
        Err(Error::input(cause))
    }

    /// As [`Self::find`], and the cell must not be left out already.
    pub(crate) fn find_present(&self, label: &str) -> Result<usize> {
        let index = Some(self.find(label)?).filter(|&index| self.cells[index].1 != Mark::Left);
        index.ok_or_else(|| Error::input(format!("the cell {} is left out already", quoted(label))))
    }

    pub(crate) fn has_placed_pieces(&self) -> bool {
        self.cells.brick().is_none() && self.cells.iter().any(|cell| matches!(cell.1, Mark::Placed(_)))
    }

    pub(crate) fn select(&self, wanted: impl Fn(Mark) -> bool) -> Vec<Cell> {
        self.cells.iter().filter(|cell| wanted(cell.1)).map(|cell| cell.0).collect()
    }
}

/// The cells in order, once they are known to be different cells of the lattice.
pub(crate) fn checked(lattice: Lattice, mut cells: Vec<Cell>, owner: &str) -> Result<Vec<Cell>> {
    if cells.len() > limits::CELLS {
        return Err(Error::input(format!("{owner} has more than {} cells", limits::CELLS)));
    }
    if let Some(cell) = cells
        .iter()
        .find(|cell| cell.axes().iter().any(|axis| axis.unsigned_abs() > limits::COORDINATE as u32))
    {
        return Err(Error::input(format!(
            "{owner} has the cell {}, beyond ±{}",
            lattice.show(*cell),
            limits::COORDINATE
        )));
    }
    if let Some(cell) = cells.iter().find(|&&cell| !lattice.contains(cell)) {
        return Err(Error::input(format!(
            "{owner} has the cell {:?}, which is not on the {lattice} lattice{}",
            cell.axes(),
            if lattice == Lattice::Sphere { "; a ball's coordinates have an even sum" } else { "" }
        )));
    }
    cells.sort_unstable();
    match cells.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::input(format!(
            "{owner} has the cell {} twice; an array lists coordinates, not rows of 0 and 1",
            lattice.show(pair[0])
        ))),
        None => Ok(cells),
    }
}

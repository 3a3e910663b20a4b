//! A puzzle as the user describes it.

use super::board::{Board, Mark};
use super::cell_list::CellList;
use super::keys::{Apart, Wrap};
use super::pattern::Agreement;
use super::piece::Piece;
use crate::error::{Error, Result};
use crate::geometry::{Cell, Lattice, Region, Seams, bounding_box};

/// A board, and pieces to tile it with.
///
/// ```
/// use polycover::{Board, Distinct, Piece, Puzzle};
///
/// let tiler = Puzzle::new(Board::parse("3x20", None)?).pieces(Piece::built_in("pentominoes")?).tiler()?;
/// assert_eq!(tiler.solver().count()?, 8);
/// assert_eq!(tiler.distinct_solver(Distinct::All).count()?, 2);
/// if let Some(solution) = tiler.solver().solve()? {
///     println!("{}", tiler.tiling(&solution).picture());
/// }
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) name: String,
    pub(crate) board: Board,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) gaps: bool,
    pub(super) gap_cost: i64,
    pub(super) rotate: bool,
    pub(super) flip: Option<bool>,
    pub(super) wrap: Option<Wrap>,
    pub(super) apart: Option<Apart>,
    pub(crate) tatami: bool,
    pub(crate) fault_free: bool,
    pub(crate) dialect: Dialect,
    /// For each, one of its cells is left out. That answers many puzzles in one search.
    pub(super) choices: Vec<Vec<Cell>>,
    /// Each piece's letters, if they are settled already.
    pub(super) letters: Option<Vec<Vec<char>>>,
}

/// The rules that BurrTools has, and a puzzle file has not.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dialect {
    pub agreement: Agreement,
    pub most_gaps: Option<u32>,
    /// Pieces of balls also take the [turns](crate::geometry::balls::twisted) that are no motion of the lattice.
    pub twists: bool,
    /// Seen from above, y runs up. A picture that had it run down would be a mirror image.
    pub is_y_up: bool,
}

impl Puzzle {
    /// A puzzle with no pieces yet.
    pub fn new(board: Board) -> Self {
        Self {
            name: String::new(),
            board,
            pieces: Vec::new(),
            gaps: false,
            gap_cost: 1,
            rotate: true,
            flip: None,
            wrap: None,
            apart: None,
            tatami: false,
            fault_free: false,
            dialect: Dialect::default(),
            choices: Vec::new(),
            letters: None,
        }
    }

    /// Sets the title of the puzzle's SVG pictures.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Adds pieces. Their names must differ.
    #[must_use]
    pub fn pieces(mut self, pieces: impl IntoIterator<Item = Piece>) -> Self {
        self.pieces.extend(pieces);
        self
    }

    /// Lets any cell stay empty.
    #[must_use]
    pub fn gaps(mut self, gaps: bool) -> Self {
        self.gaps = gaps;
        self
    }

    /// Sets the cost of each empty cell. The default is 1.
    #[must_use]
    pub fn gap_cost(mut self, cost: i64) -> Self {
        self.gap_cost = cost;
        self
    }

    /// Says whether pieces may be turned. By default they may.
    #[must_use]
    pub fn rotate(mut self, rotate: bool) -> Self {
        self.rotate = rotate;
        self
    }

    /// Says whether pieces may be mirrored, left to right. By default, flat pieces that turn may.
    #[must_use]
    pub fn flip(mut self, flip: bool) -> Self {
        self.flip = Some(flip);
        self
    }

    /// Joins opposite edges of a board of squares. Walls that are drawn count as columns and rows.
    #[must_use]
    pub fn wrap(mut self, wrap: Wrap) -> Self {
        self.wrap = Some(wrap);
        self
    }

    /// Keeps the copies of each piece from touching each other.
    #[must_use]
    pub fn apart(mut self, apart: Apart) -> Self {
        self.apart = Some(apart);
        self
    }

    /// Says that four pieces never meet at a point. It needs squares, with no wrapping and no gaps.
    #[must_use]
    pub fn tatami(mut self, tatami: bool) -> Self {
        self.tatami = tatami;
        self
    }

    /// Says that some piece crosses each grid line that has cells on both sides. It needs the same.
    #[must_use]
    pub fn fault_free(mut self, fault_free: bool) -> Self {
        self.fault_free = fault_free;
        self
    }

    /// Puts another board in the place of its own.
    #[must_use]
    pub fn board(mut self, board: Board) -> Self {
        self.board = board;
        self
    }

    /// The board's [labels](Board::labels), in reading order.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.board.labelled().map(|cell| cell.1)
    }

    /// Takes the cell with this [label](Board::labels) off the board.
    pub fn leave(mut self, label: &str) -> Result<Self> {
        let index = self.board.find(label)?;
        let mut cells = self.board.cells.to_vec();
        cells[index].1 = Mark::Left;
        self.board.cells = CellList::Listed(cells);
        Ok(self)
    }

    /// The same rules on another board, with no pieces. Unlike a clone, this does not copy its own board.
    pub(super) fn on(&self, board: Board) -> Self {
        let (name, dialect) = (self.name.clone(), self.dialect.clone());
        Self {
            name,
            board,
            dialect,
            pieces: Vec::new(),
            choices: Vec::new(),
            letters: self.letters.clone(),
            ..*self
        }
    }

    pub(super) fn has_rules(&self) -> bool {
        self.tatami || self.fault_free
    }

    pub(crate) fn seams(&self) -> Seams {
        let Some(wrap) = self.wrap else { return Seams::default() };
        let (corner, last) = bounding_box(self.board.cells.iter().map(|cell| cell.0));
        let period = |length: i32, unless: Wrap| if wrap == unless { 0 } else { length + 1 };
        Seams { corner, periods: [period(last.x - corner.x, Wrap::Y), period(last.y - corner.y, Wrap::X)] }
    }

    pub(crate) fn region(&self, cells: Vec<Cell>) -> Region {
        Region::new(self.board.lattice, cells).joined(self.seams())
    }

    /// Refuses keys that have no meaning together. An error comes with the key at fault.
    pub(crate) fn check_keys(&self) -> Result<(), (&'static str, Error)> {
        let lattice = self.board.lattice;
        let has_gaps = || self.gaps || self.board.cells.iter().any(|cell| cell.1 == Mark::Optional);
        let off_squares = |what: &str| format!("{what} needs the `square` lattice, and this is `{lattice}`");
        let (key, cause) = if self.wrap.is_some() && lattice != Lattice::Square {
            ("wrap", off_squares("`wrap`"))
        } else if self.has_rules() && lattice != Lattice::Square {
            ("rules", off_squares("`rules`"))
        } else if self.has_rules() && self.wrap.is_some() {
            ("rules", "`rules` does not go with `wrap`".into())
        } else if self.has_rules() && has_gaps() {
            ("rules", "`rules` does not go with `gaps`, or with `?` cells".into())
        } else {
            return Ok(());
        };
        Err((key, Error::input(cause)))
    }
}

//! A puzzle as the user describes it.

use std::ops::RangeBounds;

use super::board::{Board, Mark};
use super::cell_list::CellList;
use super::keys::{Apart, Symmetry, Wrap};
use super::pattern::Agreement;
use super::piece::{Piece, ends};
use crate::error::Result;
use crate::geometry::{Cell, Region, Seams, bounding_box};
use crate::limits;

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
    pub(crate) spacing: Option<Apart>,
    pub(crate) overlap: bool,
    /// The totals of the columns, and of the rows.
    pub(crate) totals: [Option<Vec<Option<u32>>>; 2],
    /// The names of each group's pieces, and its count; `None` for an empty range.
    pub(crate) groups: Vec<(Vec<String>, Option<Count>)>,
    /// The motions that every tiling must have, each once.
    pub(crate) symmetry: Vec<Symmetry>,
    pub(crate) dialect: Dialect,
    pub(super) is_separable: bool,
    /// Lists of cells, of each of which one is left out. That answers many puzzles in one search.
    pub(super) choices: Vec<Vec<Cell>>,
    /// Each piece's letters, if they are settled already.
    pub(super) letters: Option<Vec<Vec<char>>>,
    /// For each motion of `symmetry`, each piece's image, if they are settled already.
    pub(super) piece_images: Option<Vec<Vec<usize>>>,
}

/// The fewest and the most copies.
type Count = (u32, u32);

/// The keys of the totals of the columns and of the rows, each with the name of one such line.
pub(crate) const TOTALS: [(&str, &str); 2] = [("column_totals", "column"), ("row_totals", "row")];

/// The rules that BurrTools has, and a puzzle file has not.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dialect {
    pub agreement: Agreement,
    pub most_gaps: Option<u32>,
    /// Pieces of balls also take the [turns](crate::geometry::balls::twisted) that are no motion of the lattice.
    pub twists: bool,
    /// Seen from above, y runs up. A picture that had it run down would be a mirror image.
    pub is_y_up: bool,
    /// Each piece's group, within which nothing need come apart; and whether some piece has only a few copies in one.
    pub bonds: Vec<Option<u32>>,
    pub has_split_bonds: bool,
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
            spacing: None,
            overlap: false,
            totals: [None, None],
            groups: Vec::new(),
            symmetry: Vec::new(),
            dialect: Dialect::default(),
            is_separable: false,
            choices: Vec::new(),
            letters: None,
            piece_images: None,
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

    /// Keeps any two pieces from touching, whatever their kinds.
    #[must_use]
    pub fn spacing(mut self, spacing: Apart) -> Self {
        self.spacing = Some(spacing);
        self
    }

    /// Lets pieces lie on each other, so that each cell is covered at least once. A placement is used once at most.
    #[must_use]
    pub fn overlap(mut self, overlap: bool) -> Self {
        self.overlap = overlap;
        self
    }

    /// Sets the number of covered cells in each row of a board of squares, from the top. `None` is any number.
    ///
    /// ```
    /// use polycover::{Board, Piece, Puzzle};
    ///
    /// let puzzle = Puzzle::new(Board::parse("2x3", None)?).pieces(Piece::built_in("L3")?).gaps(true);
    /// assert_eq!(puzzle.row_totals([2, 1]).column_totals([Some(0), None, None]).tiler()?.solver().count()?, 2);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    #[must_use]
    pub fn row_totals(mut self, totals: impl IntoIterator<Item = impl Into<Option<u32>>>) -> Self {
        self.totals[1] = Some(totals.into_iter().map(Into::into).collect());
        self
    }

    /// Sets the number of covered cells in each column, from the left; see [`row_totals`](Self::row_totals).
    #[must_use]
    pub fn column_totals(mut self, totals: impl IntoIterator<Item = impl Into<Option<u32>>>) -> Self {
        self.totals[0] = Some(totals.into_iter().map(Into::into).collect());
        self
    }

    /// Adds a bound on the copies of the named pieces together. Each keeps its own [count](Piece::count) too.
    #[must_use]
    pub fn group(
        mut self,
        pieces: impl IntoIterator<Item = impl Into<String>>,
        count: impl RangeBounds<u32>,
    ) -> Self {
        self.groups.push((pieces.into_iter().map(Into::into).collect(), ends(count)));
        self
    }

    /// Keeps only the tilings that a motion of the board carries onto themselves. Each call adds one. Mirror twins swap.
    #[must_use]
    pub fn symmetry(mut self, symmetry: Symmetry) -> Self {
        if !self.symmetry.contains(&symmetry) {
            self.symmetry.push(symmetry);
        }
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
            totals: self.totals.clone(),
            groups: self.groups.clone(),
            symmetry: self.symmetry.clone(),
            letters: self.letters.clone(),
            piece_images: self.piece_images.clone(),
            ..*self
        }
    }

    pub(super) fn has_rules(&self) -> bool {
        self.tatami || self.fault_free
    }

    pub(crate) fn has_totals(&self) -> bool {
        self.totals.iter().any(Option::is_some)
    }

    /// Whether a cell that is left out is as good as one under a piece of its own.
    pub(super) fn has_plain_cells(&self) -> bool {
        !(self.has_rules() || self.has_totals() || self.overlap)
            && self.spacing.is_none()
            && self.symmetry.is_empty()
    }

    /// Whether, besides `wrap`, patterns and `apart`, only their own counts bind the pieces.
    pub(super) fn is_plain(&self) -> bool {
        self.has_plain_cells() && self.groups.is_empty()
    }

    /// A key that it has besides its board, its pieces, their defaults and `gaps`.
    pub(crate) fn further_key(&self) -> Option<&'static str> {
        let keys = [
            ("wrap", self.wrap.is_some()),
            ("rules", self.has_rules()),
            ("spacing", self.spacing.is_some()),
            ("overlap", self.overlap),
            (TOTALS[0].0, self.totals[0].is_some()),
            (TOTALS[1].0, self.totals[1].is_some()),
            ("group", !self.groups.is_empty()),
            ("symmetry", !self.symmetry.is_empty()),
            ("gap_cost", self.gap_cost != 1),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }

    /// The most cells that the bricks of one solution may list.
    pub(crate) fn room(&self) -> u128 {
        self.board.cells.volume().max(if self.overlap { limits::CELLS as u128 } else { 0 })
    }

    /// The first and the last column and row, walls included.
    pub(crate) fn bounds(&self) -> (Cell, Cell) {
        bounding_box(self.board.cells.iter().map(|cell| cell.0))
    }

    pub(crate) fn seams(&self) -> Seams {
        let Some(wrap) = self.wrap else { return Seams::default() };
        let (corner, last) = self.bounds();
        let period = |length: i32, unless: Wrap| if wrap == unless { 0 } else { length + 1 };
        Seams { corner, periods: [period(last.x - corner.x, Wrap::Y), period(last.y - corner.y, Wrap::X)] }
    }

    pub(crate) fn region(&self, cells: Vec<Cell>) -> Region {
        Region::new(self.board.lattice, cells).joined(self.seams())
    }
}

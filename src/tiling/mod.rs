//! The tiling adapter: a board and pieces become a model with one option for each placement.

mod area;
mod board;
pub(crate) mod catalogue;
mod colouring;
mod layout;
mod letters;
mod motions;
mod piece;
mod reason;
mod tiler;
mod verify;

pub use board::Board;
pub(crate) use board::Mark;
pub(crate) use layout::{Layout, placed_copies};
pub use motions::Distinct;
pub(crate) use piece::ANY;
pub use piece::Piece;
pub use reason::Reason;
pub use tiler::{Placement, Tiler, Tiling};

use crate::error::Result;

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
    pieces: Vec<Piece>,
    gaps: bool,
    gap_cost: i64,
    rotate: bool,
    flip: Option<bool>,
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

    /// Takes the cell with this [label](Board::labels) off the board.
    pub fn leave(mut self, label: &str) -> Result<Self> {
        self.board.leave(label)?;
        Ok(self)
    }

    /// Checks the puzzle and builds its model.
    pub fn tiler(&self) -> Result<Tiler> {
        Tiler::new(Layout::new(self.clone())?)
    }
}

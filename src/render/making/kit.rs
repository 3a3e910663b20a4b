//! A set of pieces with its measures.

use super::cut;
use super::mesh::{self, Mesh};
use super::shape::{Shape, check_cells};
use crate::error::{Error, Result, quoted};
use crate::geometry::Region;
use crate::tiling::{ANY, Board, Piece, Puzzle};

/// Pieces to print or to cut, and perhaps their board. Lengths are in millimetres.
///
/// ```
/// use polycover::{Kit, Piece};
///
/// let kit = Kit::new(Piece::built_in("pentominoes")?).size(12.0);
/// assert_eq!(kit.meshes()?.len(), 12);
/// assert!(kit.cutting_sheet()?.starts_with("<svg"));
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Kit {
    pieces: Vec<Piece>,
    board: Option<Board>,
    is_y_up: bool,
    size: f64,
    clearance: f64,
}

impl Kit {
    /// Pieces with no board. A cell's edge is 10 mm, and the clearance 0.2 mm.
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { pieces: pieces.into_iter().collect(), board: None, is_y_up: false, size: 10.0, clearance: 0.2 }
    }

    /// A puzzle's pieces, on its lattice, and its board. Fails if a piece is faulty.
    pub fn of_puzzle(puzzle: &Puzzle) -> Result<Self> {
        puzzle.checked_kinds().map_err(|(.., error)| error)?;
        let kit = Self::new(puzzle.pieces.iter().map(|piece| piece.on(puzzle.board.lattice)));
        Ok(Self { board: Some(puzzle.board.clone()), is_y_up: puzzle.dialect.is_y_up, ..kit })
    }

    /// Sets the length of a cell's edge, from 1 to 1,000. That is also how thick a flat piece is printed.
    #[must_use]
    pub fn size(mut self, millimetres: f64) -> Self {
        self.size = millimetres;
        self
    }

    /// Sets the play between two printed pieces, up to a quarter of the size. Each face moves in by half of it.
    #[must_use]
    pub fn clearance(mut self, millimetres: f64) -> Self {
        self.clearance = millimetres;
        self
    }

    /// The pieces.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The pieces that would fall into parts, since not all their cells are joined by faces.
    pub fn loose_pieces(&self) -> Result<Vec<&Piece>> {
        let is_loose = |shape: Shape| Region::new(shape.lattice, shape.cells).components().len() > 1;
        let pieces = self.pieces.iter().zip(self.shapes()?);
        Ok(pieces.filter_map(|(piece, shape)| is_loose(shape).then_some(piece)).collect())
    }

    /// A mesh for each piece, in order. Fails for balls, and for measures out of range.
    pub fn meshes(&self) -> Result<Vec<Mesh>> {
        let shapes = self.shapes()?;
        if !(0.0..=self.size / 4.0).contains(&self.clearance) {
            return Err(Error::input(format!(
                "the clearance must be from 0 to {} mm, a quarter of the size",
                self.size / 4.0
            )));
        }
        let Self { size, clearance, is_y_up, .. } = *self;
        let mesh = |(shape, file_name)| Mesh { shape, file_name, size, clearance, is_y_up };
        Ok(shapes.into_iter().zip(mesh::file_names(&self.pieces)).map(mesh).collect())
    }

    /// SVG with an outline for each copy of each piece and, if the board is flat, a tray. The outlines have no
    /// clearance, since the cut has a width. Fails if a piece is not flat, or if nothing bounds its copies.
    pub fn cutting_sheet(&self) -> Result<String> {
        let shapes = self.shapes()?;
        let board = self.board.as_ref().map(Shape::of_board).transpose()?;
        let (mut parts, mut cells) = (Vec::new(), 0);
        for (piece, shape) in self.pieces.iter().zip(shapes) {
            let fault = |cause| Error::input(format!("piece {} {cause}", quoted(&piece.name)));
            let shape =
                shape.laid_flat().ok_or_else(|| fault("is not flat, so it cannot be cut from a sheet"))?;
            let (lo, hi) = piece.count.unwrap_or_default();
            let copies = match &board {
                Some(board) => hi.min(lo.max((board.cells.len() / shape.cells.len()) as u32)),
                None if hi == ANY => return Err(fault("has any number of copies; give a count, or a board")),
                None => hi,
            };
            cells += u128::from(copies) * shape.cells.len() as u128;
            parts.push((piece.name(), shape, copies));
        }
        check_cells(cells, "the copies have")?;
        Ok(cut::sheet(&parts, board.and_then(Shape::laid_flat).as_ref(), self.size))
    }

    fn shapes(&self) -> Result<Vec<Shape>> {
        if !(1.0..=1000.0).contains(&self.size) {
            return Err(Error::input("the size of a cell's edge must be from 1 to 1000 mm"));
        }
        check_cells(self.pieces.iter().map(|piece| piece.cells.volume()).sum(), "the pieces have")?;
        let shape = |piece: &Piece| {
            Shape::new(piece.own_lattice(), piece.cells.to_vec(), &format!("piece {}", quoted(&piece.name)))
        };
        self.pieces.iter().map(shape).collect()
    }
}

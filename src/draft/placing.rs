//! Copies of pieces on a board that is being drawn or played.

use super::canvas::Canvas;
use super::document::Document;
use crate::error::{Error, Result, quoted};
use crate::geometry::{Cell, Motion, Region};
use crate::tiling::{Kind, Puzzle};

/// Each placed copy's kind and cells.
pub(super) type Copies = Vec<(usize, Vec<Cell>)>;

/// A piece that is held over the board in one orientation.
pub(super) struct Held<'a> {
    puzzle: &'a Puzzle,
    kind: &'a Kind,
    orientation: usize,
    /// The cells that have no piece and need not stay uncovered.
    open: Region,
    /// The piece's cells, those nearest to its middle first.
    handles: Vec<Cell>,
}

impl<'a> Held<'a> {
    pub fn new(document: &'a Document, canvas: &Canvas, kind: &'a Kind, orientation: usize) -> Self {
        let (puzzle, left) = (&document.puzzle, document.left_cells());
        let open = canvas.spots.iter().filter(|spot| ".?".contains(spot.1.mark));
        let open = open.map(|spot| canvas.cell_at(*spot.0)).filter(|cell| !left.contains(cell));
        let orientation = orientation % kind.orientations.len();
        let shape = &kind.orientations[orientation];
        let distance = |one: &Cell, other: &Cell| {
            one.minus(*other).axes().map(i64::from).map(i64::abs).iter().sum::<i64>()
        };
        let mut handles = shape.clone();
        crate::sort::by_key(&mut handles, |handle| {
            shape.iter().take(64).map(|other| distance(handle, other)).sum::<i64>()
        });
        Self { puzzle, kind, orientation, open: puzzle.region(open.collect()), handles }
    }

    /// The cells that the piece covers if it is put over one. It is held by its middle if it fits so, and otherwise
    /// by the nearest cell with which it does.
    pub fn over(&self, cell: Cell) -> Option<Vec<Cell>> {
        let Self { puzzle, kind, orientation, ref open, .. } = *self;
        let shifts = self.handles.iter().map(|&handle| cell.minus(handle));
        let mut anchors = shifts
            .filter(|&shift| open.lattice.offset(shift) == shift)
            .map(|shift| open.seams.wrapped(kind.orientations[orientation][0].plus(shift)));
        let mut covered = Vec::new();
        let fits = anchors.any(|anchor| kind.fits(puzzle, open, (orientation, anchor), &mut covered));
        fits.then(|| covered.into_iter().map(|number| open.cell(number)).collect())
    }
}

/// Puts a copy over a cell, or lifts the one that is there.
pub(super) fn put(
    document: &Document,
    canvas: &Canvas,
    placed: &mut Copies,
    (piece, orientation): (usize, usize),
    cell: Cell,
) -> Result<()> {
    if let Some(copy) = placed.iter().position(|copy| copy.1.contains(&cell)) {
        placed.remove(copy);
        return Ok(());
    } else if document.left_cells().contains(&cell) {
        return Err(Error::input("that cell must stay uncovered"));
    }
    let kinds = document.kinds()?;
    let kind = kinds.get(piece).ok_or_else(|| Error::input("choose a piece to put in place"))?;
    let name = quoted(&kind.name);
    if placed.iter().filter(|copy| copy.0 == piece).count() >= kind.count.1 as usize {
        return Err(Error::input(format!("every copy of {name} is in place; choose another piece")));
    }
    let cells = Held::new(document, canvas, kind, orientation).over(cell);
    placed.push((
        piece,
        cells.ok_or_else(|| Error::input(format!("{name} does not fit there that way round")))?,
    ));
    Ok(())
}

/// Letters follow the pieces' order and counts, so the copies are written afresh. One that no longer fits is lifted.
pub(super) fn relettered(document: &mut Document, placed: Copies) -> Result<()> {
    let (mut canvas, kinds) = (document.board.clone()?, document.kinds()?);
    let old = canvas.drawing('#');
    canvas.spots.values_mut().filter(|spot| spot.mark != '?').for_each(|spot| spot.mark = '.');
    let seams = document.puzzle.seams();
    let mut copies = vec![0; kinds.len()];
    for (number, cells) in placed {
        let kind = &kinds[number];
        let is_shape = !seams.is_plain() && cells.len() == kind.size()
            || kind.orientations.contains(&canvas.lattice.normalised(Motion::IDENTITY, &cells));
        let places = Vec::from_iter(cells.iter().map(|&cell| canvas.place_of(cell)));
        if is_shape
            && copies[number] < kind.count.1
            && places.iter().all(|place| canvas.spots.contains_key(place))
        {
            copies[number] += 1;
            let around = cells
                .iter()
                .flat_map(|&cell| canvas.lattice.neighbours(cell))
                .map(|cell| canvas.place_of(seams.wrapped(cell)));
            let taken =
                Vec::from_iter(around.filter_map(|place| canvas.spots.get(&place)).map(|spot| spot.mark));
            let letter =
                kind.letters.iter().find(|letter| !taken.contains(letter)).unwrap_or(&kind.letters[0]);
            canvas.paint(&Vec::from_iter(places.into_iter().map(Cell::axes)), Some(*letter));
        }
    }
    if canvas.drawing('#') != old {
        document.write_board(&canvas)?;
    }
    Ok(())
}

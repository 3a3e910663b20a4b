//! A model's odds in terms of a puzzle's pieces and cells.

use foldhash::HashMap;

use super::board::Mark;
use super::tiler::Tiler;
use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Cell;
use crate::solver::Odds;

/// How many tilings have one placement; see [`Tiler::placement_odds`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacementOdds<'a> {
    /// The piece's name.
    pub name: &'a str,
    /// The cells that it covers.
    pub cells: Vec<Cell>,
    /// The tilings that have it there.
    pub count: Count,
}

/// How many tilings cover one cell; see [`Tiler::cell_odds`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellOdds<'a> {
    /// The cell.
    pub cell: Cell,
    /// The tilings that have any piece on it.
    pub count: Count,
    /// Each piece of the puzzle, with the tilings that have it on the cell.
    pub pieces: Vec<(&'a str, Count)>,
}

impl Tiler {
    /// Each place where a piece may lie, in the order of the model's options. Pieces that were already placed are not listed.
    ///
    /// # Panics
    /// May panic if the odds are another model's.
    pub fn placement_odds<'a>(&'a self, odds: &'a Odds) -> impl Iterator<Item = PlacementOdds<'a>> {
        self.counted_placements(odds).map(|(kind, cells, count)| PlacementOdds {
            name: &self.encoding.layout.kinds[kind].name,
            cells,
            count: count.cloned().unwrap_or_default(),
        })
    }

    /// Each cell of the board that is not a wall or left out. It fails for a puzzle with `overlap`, where a piece
    /// can lie on a cell twice in one tiling.
    ///
    /// ```
    /// use polycover::{Board, Piece, Puzzle};
    ///
    /// let tiler = Puzzle::new(Board::parse("1x3", None)?).pieces(Piece::built_in("I2")?).gaps(true).tiler()?;
    /// let cells = tiler.cell_odds(&tiler.solver().odds()?)?;
    /// assert!(cells[0].count == 1 && cells[1].count == 2);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    ///
    /// # Panics
    /// May panic if the odds are another model's.
    pub fn cell_odds(&self, odds: &Odds) -> Result<Vec<CellOdds<'_>>> {
        self.check_cell_odds()?;
        let layout = &self.encoding.layout;
        let board = layout.puzzle.board.cells.iter().filter(|own| !matches!(own.1, Mark::Wall | Mark::Left));
        let pieces = Vec::from_iter(layout.kinds.iter().map(|kind| (&*kind.name, Count::default())));
        let mut cells = Vec::from_iter(board.map(|own| CellOdds {
            cell: own.0,
            count: Count::default(),
            pieces: pieces.clone(),
        }));
        let numbers: HashMap<Cell, usize> = cells.iter().map(|own| own.cell).zip(0..).collect();
        let placed = layout.placed.iter().map(|(kind, cells)| (*kind, cells.to_vec(), Some(odds.total())));
        for (kind, covered, count) in placed.chain(self.counted_placements(odds)) {
            for (cell, count) in covered.iter().zip(count.into_iter().cycle()) {
                let own = &mut cells[numbers[cell]];
                own.count.0 += &count.0;
                own.pieces[kind].1.0 += &count.0;
            }
        }
        Ok(cells)
    }

    /// Fails where [`Self::cell_odds`] would, with no search.
    pub fn check_cell_odds(&self) -> Result<()> {
        let cause = "with `overlap`, there are odds for placements but not for cells";
        if self.puzzle().overlap { Err(Error::new(ErrorKind::Unsupported, cause)) } else { Ok(()) }
    }

    /// Each placement's kind and cells, and its count unless it has no option.
    fn counted_placements<'a>(
        &'a self,
        odds: &'a Odds,
    ) -> impl Iterator<Item = (usize, Vec<Cell>, Option<&'a Count>)> {
        let encoding = &*self.encoding;
        let blocks = encoding.blocks.iter().filter(|block| block.stock < encoding.layout.kinds.len());
        blocks.flat_map(move |block| {
            block.options.clone().map(move |own| {
                let mut cells =
                    Vec::from_iter(encoding.cells(block, own).map(|cell| encoding.layout.free.cell(cell)));
                cells.sort_unstable();
                let option =
                    encoding.orbits.as_ref().map_or(Some(own), |orbits| orbits.options[own as usize]);
                (block.stock, cells, option.map(|option| &odds.options()[option as usize]))
            })
        })
    }
}

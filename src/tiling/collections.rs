//! The collections of pieces that tile a board, each with its count.
//!
//! The numbers of copies are fixed piece by piece. A range with no tiling is dropped, and one with few is listed.

use std::collections::BTreeMap;

use super::layout::Layout;
use super::{Puzzle, Tiler, area};
use crate::count::Count;
use crate::error::{Result, StopReason};
use crate::solver::Solver;
use crate::tuning::Tuning;

/// So many copies of each piece, and the tilings that use just those; see [`Puzzle::collections`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collection {
    /// Each piece's name and copies, placed ones included, in the puzzle's order.
    pub pieces: Vec<(String, u32)>,
    /// The tilings.
    pub count: Count,
}

impl Puzzle {
    /// Each collection of pieces that some tiling uses, in ascending order of their copies. `configure` is given
    /// the solver of each of the many runs that this takes. An error is the last item.
    ///
    /// ```
    /// let puzzle = polycover::Puzzle::from_toml("board = '2x4'\npieces = 'I2:any,O4:any'")?;
    /// let first = puzzle.collections(|solver| solver).next().unwrap()?;
    /// assert_eq!((first.pieces, first.count), (vec![("I2".into(), 0), ("O4".into(), 2)], 1.into()));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn collections(
        &self,
        configure: impl Fn(Solver) -> Solver,
    ) -> impl Iterator<Item = Result<Collection>> {
        let mut open = vec![Vec::new()];
        let mut ready = Vec::new();
        std::iter::from_fn(move || {
            while ready.is_empty() {
                match self.settle(&open.pop()?, &configure, &mut open) {
                    Ok(collections) => ready.extend(collections.into_iter().rev()),
                    Err(error) => {
                        open.clear();
                        return Some(Err(error.without_partial()));
                    }
                }
            }
            ready.pop().map(Ok)
        })
    }

    /// The collections that begin with these numbers of copies, unless there is more to fix. That goes on `open`.
    fn settle(
        &self,
        fixed: &[u32],
        configure: &dyn Fn(Solver) -> Solver,
        open: &mut Vec<Vec<u32>>,
    ) -> Result<Vec<Collection>> {
        if self.is_oversized() {
            self.tiler()?.model().check_size()?;
        }
        let mut puzzle = self.clone();
        let letters = self.kinds().map_err(|(.., error)| error)?;
        // Spare letters depend on the counts, so placed copies keep those that they have.
        puzzle.letters = Some(letters.into_iter().map(|kind| kind.letters).collect());
        if !self.symmetry.is_empty() {
            // Twins pair off by their counts, so they too stay as they are.
            let actions = Layout::new(self.clone())?.symmetry;
            puzzle.piece_images = Some(actions.into_iter().map(|action| action.stocks).collect());
        }
        puzzle.pieces.iter_mut().zip(fixed).for_each(|(piece, &copies)| piece.count = Some((copies, copies)));
        let tiler = puzzle.tiler()?;
        let solver = configure(tiler.solver());
        if tiler.obstacle.is_some() {
            return Ok(Vec::new());
        }
        let names = || self.pieces.iter().map(|piece| piece.name.clone());
        let collection =
            |copies: Vec<u32>, count| Collection { pieces: names().zip(copies).collect(), count };
        let ranges = tiler.copies_allowed();
        let Some(next) = ranges.iter().position(|(lo, hi)| lo < hi) else {
            let only = collection(ranges.into_iter().map(|range| range.0).collect(), solver.count()?);
            return Ok(Vec::from_iter((only.count != 0).then_some(only)));
        };
        // This count only saves work, so it gets little.
        let tuning = Tuning::DEFAULT.tiling;
        let count = match solver.clone().tick_limit(tuning.range_ticks).count() {
            Err(error) if error.stop_reason() == Some(StopReason::Ticks) => None,
            count => Some(count?),
        };
        if count.is_some_and(|count| count <= tuning.most_tallied.into())
            && let Ok(Some(tally)) = tiler.tally(&solver, 0, |_, _| true)
        {
            let tally = BTreeMap::from_iter(tally);
            return Ok(tally.into_iter().map(|(copies, count)| collection(copies, count.into())).collect());
        }
        let before = || ranges[..next].iter().map(|range| range.0);
        open.extend((ranges[next].0..=ranges[next].1).rev().map(|copies| before().chain([copies]).collect()));
        Ok(Vec::new())
    }
}

impl Tiler {
    /// For each kind, the fewest and the most copies that the areas allow or, with `overlap`, its placements. They must allow some.
    fn copies_allowed(&self) -> Vec<(u32, u32)> {
        let layout = &self.encoding.layout;
        let mut stocks = layout.stocks();
        if layout.puzzle.overlap {
            for own in self.encoding.blocks.chunk_by(|a, b| a.stock == b.stock) {
                let (stock, placements) =
                    (&mut stocks[own[0].stock], own.iter().map(|block| block.options.len() as u64));
                stock.hi = stock.hi.min(placements.sum()).max(stock.lo);
            }
        } else {
            stocks = area::narrowed(&stocks, layout.free.len() as u64);
        }
        let mut ranges = Vec::from_iter(
            stocks[..layout.kinds.len()].iter().map(|stock| (stock.lo as u32, stock.hi as u32)),
        );
        layout.placed.iter().for_each(|&(kind, _)| ranges[kind] = (ranges[kind].0 + 1, ranges[kind].1 + 1));
        ranges
    }
}

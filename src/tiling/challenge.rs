//! Starting positions that have exactly one solution.

use fastrand::Rng;
use foldhash::HashSet;

use super::difficulty::difficulty;
use super::{Tiler, Tiling};
use crate::error::{Error, Result, StopReason};
use crate::solver::Solver;

/// Tries in a row that give no new challenge, after which there is likely none.
const MOST_TRIES: u32 = 500;

/// Some pieces in place, to which just one tiling belongs; see [`Tiler::challenges`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Challenge {
    /// The pieces that are in place, those that the board came with included.
    pub given: Tiling,
    /// The tiling.
    pub solution: Tiling,
    /// The placements that a plain search tries in going through the whole of it, up to 100,000. The search always
    /// takes the cell with the fewest ways to cover it, and the first in reading order of those. It backs up
    /// once a total cannot be met.
    pub difficulty: u64,
}

/// Makes different [`Challenge`]s from one puzzle.
#[derive(Debug)]
pub struct Challenges {
    tiler: Tiler,
    rng: Rng,
    loose: Option<usize>,
    /// The placements that were given in each so far.
    made: HashSet<Vec<usize>>,
}

impl Tiler {
    /// Challenges in which no given piece can be lifted without letting in a second solution. One release makes the
    /// same ones for the same seed and strategy.
    ///
    /// ```
    /// let tiler = polycover::Puzzle::from_toml("board = '5x12'\npieces = 'pentominoes'")?.tiler()?;
    /// let challenge = tiler.challenges(1).loose(4).make(&tiler.solver())?.unwrap();
    /// assert_eq!(challenge.given.pieces().len(), 8);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn challenges(&self, seed: u64) -> Challenges {
        Challenges { tiler: self.clone(), rng: Rng::with_seed(seed), loose: None, made: HashSet::default() }
    }
}

impl Challenges {
    /// Leaves just so many pieces to place instead.
    #[must_use]
    pub fn loose(mut self, pieces: usize) -> Self {
        self.loose = Some(pieces);
        self
    }

    /// The next one, proved with a [solver of the tiler](Tiler::solver); `None` if the puzzle has no tiling. It takes many runs.
    /// If hundreds of tries give nothing new, it [gives up](StopReason::GaveUp).
    pub fn make(&mut self, solver: &Solver) -> Result<Option<Challenge>> {
        self.tiler.model().check_size()?;
        let layout = &self.tiler.encoding.layout;
        let smallest = layout.kinds.iter().map(|kind| kind.size()).min().unwrap_or(1);
        let most = layout
            .remaining()
            .iter()
            .map(|count| count.1 as usize)
            .fold(0, usize::saturating_add)
            .min(if layout.puzzle.overlap { self.first_gap() } else { layout.free.len() / smallest });
        if let Some(loose) = self.loose.filter(|&loose| loose > most) {
            return Err(Error::input(format!(
                "{loose} pieces cannot be loose: there are at most {most} to place"
            )));
        }
        for _ in 0..MOST_TRIES {
            let Some(solution) = self.random_tiling(solver)? else { return Ok(None) };
            let Some(given) = self.lift(solver, &solution)? else { continue };
            if self.made.insert(given.clone()) {
                let encoding = &self.tiler.encoding;
                return Ok(Some(Challenge {
                    difficulty: difficulty(encoding, encoding.options(&given).options()),
                    given: Tiling::of_placements(encoding.clone(), &given),
                    solution: Tiling::of_placements(encoding.clone(), &solution),
                }));
            }
        }
        Err(Error::stopped(StopReason::GaveUp))
    }

    /// Placements are the options of the blocks. Those of pieces come before this one.
    fn first_gap(&self) -> usize {
        let encoding = &self.tiler.encoding;
        let gaps = encoding.blocks.iter().find(|block| block.stock == encoding.layout.kinds.len());
        gaps.map_or(usize::MAX, |block| block.options.start as usize)
    }

    /// A solution's placements of pieces, and those of empty cells.
    fn parts<'s>(&self, solution: &'s [usize]) -> (&'s [usize], &'s [usize]) {
        let first_gap = self.first_gap();
        solution.split_at(solution.partition_point(|&placement| placement < first_gap))
    }

    /// The placements of a solution that has some placements and lacks others.
    fn solve(&self, solver: &Solver, with: &[usize], without: &[usize]) -> Result<Option<Vec<usize>>> {
        let encoding = &self.tiler.encoding;
        let [with, without] =
            [with, without].map(|placements| encoding.options(placements).options().to_vec());
        if without.iter().any(|option| with.contains(option)) {
            return Ok(None);
        }
        let found = solver.clone().force(with).exclude(without).solve()?;
        Ok(found.map(|solution| encoding.placements(&solution).into_owned()))
    }

    /// One to which no piece can be added, so that it is the only one with all its pieces.
    fn random_tiling(&mut self, solver: &Solver) -> Result<Option<Vec<usize>>> {
        let repeatable = solver.clone().threads(1).tick_limit(u64::MAX).seed(self.rng.u64(..));
        let Some(mut solution) = self.solve(&repeatable, &[], &[])? else { return Ok(None) };
        // A cell that cannot be filled now cannot be filled once there are more pieces.
        for gap in self.parts(&solution).1.to_vec() {
            let (pieces, gaps) = self.parts(&solution);
            if gaps.contains(&gap)
                && let Some(fuller) = self.solve(&repeatable, pieces, &[gap])?
            {
                solution = fuller;
            }
        }
        // Where pieces overlap, a further one need fill no cell.
        let layout = &self.tiler.encoding.layout;
        let may_grow = layout.puzzle.overlap && layout.kinds.iter().any(|kind| kind.count.0 < kind.count.1);
        for further in 0..if may_grow { self.first_gap() } else { 0 } {
            let pieces = self.parts(&solution).0;
            if !pieces.contains(&further)
                && let Some(fuller) = self.solve(&repeatable, &[pieces, &[further]].concat(), &[])?
            {
                solution = fuller;
            }
        }
        Ok(Some(solution))
    }

    /// The placements that stay when pieces are lifted in a random order; `None` if too few can be.
    fn lift(&mut self, solver: &Solver, solution: &[usize]) -> Result<Option<Vec<usize>>> {
        let mut given = self.parts(solution).0.to_vec();
        let mut order = given.clone();
        self.rng.shuffle(&mut order);
        let mut loose = 0;
        for piece in order {
            if Some(loose) == self.loose {
                break;
            }
            // With the piece there is one solution, so any second one is without it.
            let others = Vec::from_iter(given.iter().copied().filter(|&other| other != piece));
            if self.solve(solver, &others, &[piece])?.is_none() {
                given = others;
                loose += 1;
            }
        }
        Ok(self.loose.map_or(loose > 0, |wanted| loose == wanted).then_some(given))
    }
}

//! Tiling a large box with small ones.
//!
//! Along each axis in turn, the box is cut into equal slabs and perhaps one more. What is left after the last axis is a *block*, which
//! is small enough to solve as a puzzle of its own. Each size of block is solved once, and copied.
//!
//! ```text
//! 61 x 60 in L-pentominoes:   27 slabs of 2 x 60, and one of 7 x 60;   each of those in blocks of 2 x 5, or of 7 x 15
//! ```
//!
//! A block gets its share of each piece's count, by volume and rounded inward. So the whole is within the counts, however it is cut.

use std::sync::Arc;

use foldhash::HashMap;

use super::area::{self, Stock};
use super::board::{Board, Mark};
use super::encoding::Encoding;
use super::layout::Layout;
use super::piece::ANY;
use super::puzzle::Puzzle;
use crate::geometry::{Brick, Cell, Lattice};
use crate::model::Solution;
use crate::solver::{OwnSearch, Settled, Solver};
use crate::tuning::Tuning;

/// Cells from which a box is cut. The searches settle a smaller one as soon.
const LEAST_CELLS: usize = 200;
/// Cells in the largest block of the first round. That doubles with every second round.
const FIRST_CELLS: u32 = 64;
/// Cells in the largest block of all.
const MOST_CELLS: u32 = 1024;
/// Ticks for solving a block in the first round. They double with each.
const FIRST_TICKS: u64 = 500_000;
/// Rounds after which the search gives up. A block is not paused, so the last must still be short.
const ROUNDS: u32 = 9;
/// This search's first weight beside the adapter's other searches.
const FIRST_WEIGHT: f64 = 0.5;
/// The factor on the weight for each round that fails.
const WEIGHT_PER_ROUND: f64 = 0.5;

type Size = [u32; 3];

enum Plan {
    /// For each option of the block's solution, the number of its [`Block`](super::encoding::Block) of options, and its first cell.
    Solved(Vec<(usize, Cell)>),
    /// Slabs of the first thickness along the axis, and one of the second unless that is 0.
    Cut(u32, u32),
    /// A block that has no tiling.
    Impossible,
    /// A box that was not tiled in the round of this number.
    Failed(u32),
}

pub(super) struct Blocks {
    encoding: Arc<Encoding>,
    board: Brick,
    may_leave_gaps: bool,
    /// The axes that are cut. A box whose first axes are cut already is known by its size and its next axis.
    axes: usize,
    plans: HashMap<(Size, usize), Plan>,
    /// Each round allows larger blocks, and more ticks for each.
    round: u32,
}

impl Blocks {
    /// `None` unless the board is a large box with no further rules.
    pub fn new(encoding: &Arc<Encoding>, may_leave_gaps: bool) -> Option<Self> {
        let layout = &encoding.layout;
        let suits = layout.free.len() >= LEAST_CELLS && layout.lattice() != Lattice::Sphere;
        let board = suits.then(|| layout.plain_box())??;
        let axes = if layout.lattice() == Lattice::Cube { 3 } else { 2 };
        // Both triangles of a rhombus stay together.
        (layout.lattice() != Lattice::Triangle || board.size[2] == 2).then_some(())?;
        Some(Self {
            encoding: encoding.clone(),
            board,
            may_leave_gaps,
            axes,
            plans: HashMap::default(),
            round: 0,
        })
    }

    /// The stocks of a box of this size; `None` if they cannot add up to its volume.
    fn shares(&self, size: Size) -> Option<Vec<Stock>> {
        let (layout, volume) = (&self.encoding.layout, Brick::sized(size).volume());
        let share = |stock: Stock| {
            let [lo, hi] = [stock.lo, stock.hi].map(|count| u128::from(count) * volume);
            let hi =
                if stock.hi == u64::from(ANY) { stock.hi } else { (hi / layout.free.len() as u128) as u64 };
            Some(Stock { lo: lo.div_ceil(layout.free.len() as u128) as u64, hi, ..stock })
                .filter(|stock| stock.lo <= stock.hi)
        };
        let mut stocks: Vec<Stock> = layout.stocks().into_iter().map(share).collect::<Option<_>>()?;
        stocks[layout.kinds.len()].hi *= u64::from(self.may_leave_gaps);
        (volume > MOST_CELLS.into() || area::covers(&stocks, volume as usize)).then_some(stocks)
    }

    fn solve(&self, size: Size, stocks: &[Stock], ticks: &mut u64) -> Plan {
        let whole = &self.encoding.layout;
        let pieces = whole
            .puzzle
            .pieces
            .iter()
            .zip(stocks)
            .map(|(piece, stock)| piece.clone().count(stock.lo as u32..=stock.hi as u32));
        let board = Board::marked(
            whole.lattice(),
            Brick::sized(size).cells().map(|cell| (cell, Mark::Open)).collect(),
        );
        let puzzle = Puzzle {
            pieces: pieces.collect(),
            gaps: stocks[whole.kinds.len()].hi > 0,
            ..whole.puzzle.on(board)
        };
        let Ok(block) = Layout::new(puzzle).and_then(|layout| Encoding::new(layout, &Tuning::DEFAULT)) else {
            return Plan::Impossible;
        };
        let solver = Solver::new(&block.model).tick_limit(FIRST_TICKS << self.round);
        let (found, statistics) = solver.with_statistics(Solver::solve);
        *ticks += 100_000 + 20 * block.model.bytes() + statistics.map_or(0, |run| run.ticks);
        let place = |&option: &usize| {
            (block.block_of(option as u32), block.layout.free.cell(block.anchor(option as u32)))
        };
        match found {
            Ok(Some(solution)) => Plan::Solved(solution.options().iter().map(place).collect()),
            Ok(None) => Plan::Impossible,
            Err(_) => Plan::Failed(self.round),
        }
    }

    /// Whether a box can be tiled by cuts from this axis on. `None` after one block has been tried, so that a step is short.
    fn tile(&mut self, size: Size, axis: usize, ticks: &mut u64) -> Option<bool> {
        *ticks += 30;
        let most_cells = (FIRST_CELLS << (self.round / 2)).min(MOST_CELLS);
        let cut = size[..axis].iter().map(|&side| u64::from(side)).product::<u64>();
        match self.plans.get(&(size, axis)) {
            Some(Plan::Solved(_) | Plan::Cut(..)) => return Some(true),
            Some(&Plan::Failed(round)) if round < self.round => {}
            Some(_) => return Some(false),
            None if cut > most_cells.into() || axis == self.axes && size == self.board.size => {
                return Some(false);
            }
            None => {}
        }
        *ticks += 50 * self.encoding.layout.kinds.len() as u64;
        let plan = match self.shares(size) {
            None => Plan::Impossible,
            Some(stocks) if axis == self.axes => {
                self.plans.insert((size, axis), self.solve(size, &stocks, ticks));
                return None;
            }
            Some(_) => self.cut(size, axis, most_cells / cut as u32, ticks)?,
        };
        let is_tiled = matches!(plan, Plan::Cut(..));
        self.plans.insert((size, axis), plan);
        Some(is_tiled)
    }

    /// Looks for slabs of up to some thickness along an axis, the thinnest first.
    fn cut(&mut self, size: Size, axis: usize, thickest: u32, ticks: &mut u64) -> Option<Plan> {
        let mut tiled = vec![0];
        for thickness in 1..=thickest.min(size[axis]) {
            if self.tile(slab(size, axis, thickness), axis + 1, ticks)? {
                tiled.push(thickness);
                let pairs = tiled.iter().flat_map(|&other| [(thickness, other), (other, thickness)]);
                let mut cuts = pairs.filter(|&(usual, last)| {
                    size[axis].checked_sub(last).is_some_and(|rest| rest.is_multiple_of(usual))
                });
                if let Some((usual, last)) = cuts.find(|cut| cut.0 > 0) {
                    return Some(Plan::Cut(usual, last));
                }
            }
        }
        Some(Plan::Failed(self.round))
    }

    fn add_options(&self, place: Brick, axis: usize, options: &mut Vec<u32>) {
        match &self.plans[&(place.size, axis)] {
            Plan::Solved(own) => options.extend(own.iter().map(|&(block, anchor)| {
                self.encoding
                    .option_at(&self.encoding.blocks[block], anchor.plus(place.at))
                    .expect("the block lies on the board")
            })),
            &Plan::Cut(usual, last) => {
                let mut at = place.at.axes();
                let thicknesses = std::iter::repeat_n(usual, ((place.size[axis] - last) / usual) as usize);
                for thickness in thicknesses.chain((last > 0).then_some(last)) {
                    self.add_options(
                        Brick { at: at.into(), size: slab(place.size, axis, thickness) },
                        axis + 1,
                        options,
                    );
                    at[axis] += thickness as i32;
                }
            }
            Plan::Impossible | Plan::Failed(_) => unreachable!("a cut has only slabs that are tiled"),
        }
    }
}

fn slab(mut size: Size, axis: usize, thickness: u32) -> Size {
    size[axis] = thickness;
    size
}

impl OwnSearch for Blocks {
    fn name(&self) -> &'static str {
        "blocks"
    }

    fn weight(&self) -> f64 {
        FIRST_WEIGHT * WEIGHT_PER_ROUND.powi(self.round as i32)
    }

    fn step(&mut self, _: i64, ticks: &mut u64) -> Option<Settled> {
        if self.tile(self.board.size, 0, ticks)? {
            let mut options = Vec::new();
            self.add_options(self.board, 0, &mut options);
            *ticks += 50 * options.len() as u64;
            return Some(Settled::Solution(Solution::new(options)));
        }
        self.round += 1;
        (self.round == ROUNDS).then_some(Settled::GaveUp)
    }
}

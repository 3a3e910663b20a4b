//! A puzzle of bricks, by their sides and counts alone.

use std::sync::Arc;

use crate::count::gcd;
use crate::geometry::{Brick, Lattice};
use crate::limits;
use crate::model::Solution;
use crate::sort;
use crate::tiling::puzzle::Puzzle;

/// Each copy's kind, and its place from the board's corner.
pub(in crate::tiling) type Packing = Vec<(usize, Brick)>;

/// Turns a packing into a solution of the puzzle's model.
pub(in crate::tiling) type Encode = Arc<dyn Fn(Packing) -> Solution + Send + Sync>;

/// The copies of one kind of piece.
#[derive(Clone, Debug)]
pub(in crate::tiling) struct Stock {
    pub name: String,
    /// The sides of each orientation that fits the board.
    pub shapes: Vec<[u32; 3]>,
    pub volume: u128,
    pub lo: u64,
    /// No more than there is room for, unless `lo` is.
    pub hi: u64,
    /// What a copy adds to the cost: its own, less that of the gaps which it fills.
    pub cost: i128,
}

#[derive(Clone, Debug)]
pub(in crate::tiling) struct Boxes {
    pub lattice: Lattice,
    pub board: Brick,
    pub stocks: Vec<Stock>,
    /// Whether any cell may stay empty. Else none may.
    pub gaps: bool,
    /// What the empty board costs.
    pub fixed_cost: i128,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::tiling) enum Goal {
    Any,
    Cheapest,
}

impl Boxes {
    /// The puzzle on a part of its board, with these counts; `None` if it has other pieces or further rules.
    pub fn new(puzzle: &Puzzle, board: Brick, gaps: bool, counts: &[(u32, u32)]) -> Option<Self> {
        let lattice = puzzle.board.lattice;
        let has_rules = !puzzle.is_plain() || puzzle.wrap.is_some() || puzzle.dialect.most_gaps.is_some();
        (matches!(lattice, Lattice::Square | Lattice::Cube) && !has_rules && puzzle.choices.is_empty())
            .then_some(())?;
        let gap_cost = i128::from(if gaps { puzzle.gap_cost } else { 0 });
        let mut stocks = Vec::new();
        for (piece, &(lo, hi)) in puzzle.pieces.iter().zip(counts) {
            let brick = piece.brick()?;
            (piece.pattern.is_none() && (piece.apart.or(puzzle.apart).is_none() || piece.count?.1 <= 1))
                .then_some(())?;
            let [x, y, z] = brick.size;
            let turns = [[x, y, z], [y, x, z], [x, z, y], [y, z, x], [z, x, y], [z, y, x]];
            let count = match (piece.rotate.unwrap_or(puzzle.rotate), lattice) {
                (false, _) => 1,
                (true, Lattice::Square) => 2,
                (true, _) => 6,
            };
            let mut shapes = Vec::new();
            for &shape in
                turns[..count].iter().filter(|&&shape| Brick::sized(board.size).contains(Brick::sized(shape)))
            {
                shapes.extend((!shapes.contains(&shape)).then_some(shape));
            }
            let (volume, room) =
                (brick.volume(), if shapes.is_empty() { 0 } else { board.volume() / brick.volume() });
            let cost = i128::from(piece.cost).saturating_sub(gap_cost.saturating_mul(volume as i128));
            let hi = (room.min(hi.into()) as u64).max(lo.into());
            stocks.push(Stock { name: piece.name.clone(), shapes, volume, lo: lo.into(), hi, cost });
        }
        Some(Self {
            lattice,
            board,
            stocks,
            gaps,
            fixed_cost: gap_cost.saturating_mul(board.volume() as i128),
        })
    }

    /// The puzzle, if its board was given by its size and it has so many placements that its model would pass the limits.
    pub fn oversized(puzzle: &Puzzle) -> Option<Self> {
        let counts: Vec<_> = puzzle.pieces.iter().map(|piece| piece.count).collect::<Option<_>>()?;
        let boxes = Self::new(puzzle, puzzle.board.cells.brick()?, puzzle.gaps, &counts)?;
        let cells = boxes.board.volume();
        let pieces = boxes.stocks.iter().map(|stock| stock.volume).sum::<u128>();
        let is_past = cells.max(pieces) > limits::CELLS as u128 || {
            let [options, entries] = boxes.model_size();
            let shapes = boxes.stocks.iter().map(|stock| stock.shapes.len().max(1) as u128).sum::<u128>();
            options > limits::OPTIONS as u128
                || entries > limits::ENTRIES as u128
                || shapes * cells > limits::POSITIONS as u128
        };
        is_past.then_some(boxes)
    }

    /// The options and the entries of the model that has an item for each cell. The cells must be within their limit.
    pub fn model_size(&self) -> [u128; 2] {
        let gaps = if self.gaps { self.board.volume() } else { 0 };
        let mut size = [gaps, 2 * gaps];
        for (stock, shape) in self.shapes() {
            let places = Brick::sized([0, 1, 2].map(|axis| self.board.size[axis] - shape[axis] + 1)).volume();
            size = [size[0] + places, size[1] + places * (stock.volume + 1)];
        }
        size
    }

    fn shapes(&self) -> impl Iterator<Item = (&Stock, [u32; 3])> {
        self.stocks.iter().flat_map(|stock| stock.shapes.iter().map(move |&shape| (stock, shape)))
    }

    /// The sides of the orientations that may be used.
    pub fn used_shapes(&self) -> impl Iterator<Item = [u32; 3]> {
        self.shapes().filter(|shape| shape.0.hi > 0).map(|shape| shape.1)
    }

    /// The volume of so many copies of each stock.
    pub fn volume(&self, copies: fn(&Stock) -> u64) -> u128 {
        self.stocks.iter().map(|stock| stock.volume * u128::from(copies(stock))).fold(0, u128::saturating_add)
    }

    /// A bound on the copies in one packing.
    pub fn most_copies(&self) -> u128 {
        let used = self.stocks.iter().filter(|stock| stock.hi > 0);
        let smallest = used.clone().map(|stock| stock.volume).min().unwrap_or(1);
        used.map(|stock| u128::from(stock.hi)).sum::<u128>().min(self.board.volume() / smallest)
    }

    /// Without the copies that do nothing for a goal. Where there may be gaps, a packing stays one if such copies are taken out.
    pub fn trimmed(&self, goal: Goal) -> Self {
        let mut boxes = self.clone();
        let spare = self.board.volume().saturating_sub(self.volume(|stock| stock.lo));
        for stock in &mut boxes.stocks {
            let is_useless = self.gaps && (goal == Goal::Any || stock.cost >= 0);
            let more = if is_useless { 0 } else { (spare / stock.volume).min((stock.hi - stock.lo).into()) };
            stock.hi = stock.lo + more as u64;
        }
        boxes
    }

    /// Whether every sum of costs is within the limit, and so is exact.
    pub fn has_exact_costs(&self) -> bool {
        let (volume, limit) = (self.board.volume(), limits::TOTAL_COST as u128);
        let most = |stock: &Stock| stock.cost.unsigned_abs().saturating_mul(stock.hi.into());
        let total = self.stocks.iter().map(most).fold(0, u128::saturating_add);
        // Bounds multiply a cost by a volume.
        total.max(self.fixed_cost.unsigned_abs()) <= limit && total.saturating_mul(volume) < 1 << 120
    }

    pub fn cost(&self, kinds: impl Iterator<Item = usize>) -> i64 {
        let cost = kinds.fold(self.fixed_cost, |sum, kind| sum.saturating_add(self.stocks[kind].cost));
        cost.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    /// The kinds that lower the cost, those that do the most for their volume first. The costs must be exact.
    pub fn by_value(&self) -> Vec<usize> {
        let mut kinds = Vec::from_iter(
            (0..self.stocks.len()).filter(|&kind| self.stocks[kind].cost < 0 && self.stocks[kind].hi > 0),
        );
        let scaled = |kind: usize, other: usize| self.stocks[kind].cost * self.stocks[other].volume as i128;
        sort::by(&mut kinds, |&a, &b| scaled(a, b).cmp(&scaled(b, a)));
        kinds
    }

    /// The most that the `spare` copies of each kind can take off the cost within some room, if the last may be cut to fit.
    pub fn most_gain(&self, by_value: &[usize], mut room: u128, spare: impl Fn(usize) -> u64) -> i128 {
        let (mut gain, mut step) = (0, 0);
        for &kind in by_value.iter().filter(|&&kind| spare(kind) > 0) {
            let Stock { volume, cost, .. } = self.stocks[kind];
            let taken = room.min(volume * u128::from(spare(kind)));
            (gain, room, step) =
                (gain + cost.unsigned_abs() * taken / volume, room - taken, gcd(step, cost.unsigned_abs()));
        }
        (gain - gain % step.max(1)) as i128
    }
}

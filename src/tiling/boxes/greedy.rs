//! Greedy packing, tried again and again with chance. It suits many pieces and a loose fit, and proves nothing.
//!
//! What is empty is a list of *spaces*: the largest empty bricks, which may overlap. A step takes the space nearest to the board's corner,
//! and puts a *block* there: copies of one piece in rows and layers. It prefers large blocks that leave lengths which other pieces can use.

use fastrand::Rng;

use super::problem::{Boxes, Encode, Goal, Packing};
use super::sums::{Sums, longest};
use crate::geometry::{Brick, Cell};
use crate::solver::{OwnSearch, Settled};

/// Attempts after which the weight of greedy packing has halved.
const HALVING_ATTEMPTS: f64 = 50.0;
/// The least that the weight falls to.
const LEAST_WEIGHT: f64 = 0.03;

#[derive(Clone, Copy)]
struct Space {
    brick: Brick,
    /// No piece that is still needed fits it.
    is_passed: bool,
}

#[derive(Clone, Copy)]
struct Block {
    kind: usize,
    shape: [u32; 3],
    /// The copies along each axis.
    copies: Brick,
}

impl Block {
    fn size(self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.shape[axis] * self.copies.size[axis])
    }
}

/// How one attempt chooses.
#[derive(Default)]
struct Manner {
    /// The weight of each axis in a space's distance from the corner.
    axes: [f64; 3],
    /// From 0 to 1: how much the size of one piece counts, against that of its block.
    piece_share: f64,
    /// How much is left to chance. From 1 on, every block has random sides.
    noise: f64,
}

pub(in crate::tiling) struct Greedy {
    boxes: Boxes,
    goal: Goal,
    encode: Encode,
    sums: [Option<Sums>; 3],
    rng: Rng,
    manner: Manner,
    attempts: u64,
    is_seeded: bool,
    /// The least side of any piece along each axis. Where there may be gaps, a smaller space is forgotten.
    least: Brick,
    spaces: Vec<Space>,
    blocks: Vec<(Cell, Block)>,
    used: Vec<u64>,
    /// The volume that is empty, and that of the copies which are still needed.
    empty: u128,
    needed: u128,
    cost: i128,
}

impl Greedy {
    /// With a seed, the first attempt goes by chance almost alone.
    pub fn new(boxes: Boxes, goal: Goal, encode: Encode, seed: Option<u64>) -> Self {
        let mut greedy = Self {
            sums: Sums::each_axis(&boxes),
            rng: Rng::with_seed(seed.unwrap_or(0)),
            manner: Manner::default(),
            attempts: 0,
            is_seeded: seed.is_some(),
            least: Brick::sized(
                [0, 1, 2].map(|axis| boxes.used_shapes().map(|shape| shape[axis]).min().unwrap_or(1)),
            ),
            spaces: Vec::new(),
            blocks: Vec::new(),
            used: Vec::new(),
            empty: 0,
            needed: 0,
            cost: 0,
            boxes,
            goal,
            encode,
        };
        greedy.begin();
        greedy
    }

    fn begin(&mut self) {
        let (rng, board) = (&mut self.rng, self.boxes.board);
        self.manner = match self.attempts {
            0 if self.is_seeded => Manner { axes: [1.0, 1e3, 1e6], piece_share: 1.0, noise: 4.0 },
            0 => Manner { axes: [1.0, 1e3, 1e6], piece_share: 0.5, noise: 0.0 },
            _ => Manner {
                axes: [0; 3].map(|_| (6.0 * rng.f64()).exp()),
                piece_share: rng.f64(),
                noise: rng.f64().powi(2),
            },
        };
        self.attempts += 1;
        self.spaces = vec![Space { brick: Brick::sized(board.size), is_passed: false }];
        self.blocks.clear();
        self.used = vec![0; self.boxes.stocks.len()];
        (self.empty, self.needed, self.cost) =
            (board.volume(), self.boxes.volume(|stock| stock.lo), self.boxes.fixed_cost);
    }

    /// The copies of a kind that may go in now. Where there may be gaps, the needed ones come before all others.
    fn allowed(&self, kind: usize) -> u64 {
        let (stock, used) = (&self.boxes.stocks[kind], self.used[kind]);
        let lacking = stock.lo.saturating_sub(used);
        if self.boxes.gaps && self.needed > 0 || used == stock.hi {
            return lacking;
        }
        (u128::from(lacking) + (self.empty - self.needed) / stock.volume).min((stock.hi - used).into()) as u64
    }

    fn best_block(&mut self, space: Brick, ticks: &mut u64) -> Option<Block> {
        let Manner { piece_share, noise, .. } = self.manner;
        let mut best = None::<(f64, Block)>;
        for (kind, stock) in self.boxes.stocks.iter().enumerate() {
            let allowed = self.allowed(kind);
            *ticks += 5;
            for &shape in stock
                .shapes
                .iter()
                .filter(|shape| allowed > 0 && (0..3).all(|axis| shape[axis] <= space.size[axis]))
            {
                *ticks += 100;
                let (mut axes, mut copies, mut left) = ([0, 1, 2], [1; 3], allowed);
                if noise > 0.0 {
                    self.rng.shuffle(&mut axes);
                }
                for axis in axes {
                    let most = u64::from(space.size[axis] / shape[axis]).min(left) as u32;
                    copies[axis] = if self.rng.f64() < noise { self.rng.u32(1..=most) } else { most };
                    left /= u64::from(copies[axis]);
                }
                let block = Block { kind, shape, copies: Brick::sized(copies) };
                let usable = |axis: usize| {
                    block.size()[axis] + longest(&self.sums[axis], space.size[axis] - block.size()[axis])
                };
                let kept: f64 =
                    (0..3).map(|axis| f64::from(usable(axis)) / f64::from(space.size[axis])).product();
                let is_optional = self.goal == Goal::Cheapest && self.needed == 0 && self.boxes.gaps;
                let value = if is_optional { (-stock.cost as f64 / stock.volume as f64).ln() } else { 0.0 };
                let size =
                    (stock.volume as f64).ln() + (1.0 - piece_share) * (block.copies.volume() as f64).ln();
                let score = size
                    + WASTE_POWER * kept.ln()
                    + VALUE_POWER * value
                    + MOST_NOISE * noise * self.rng.f64();
                if (self.boxes.gaps || kept == 1.0) && best.is_none_or(|best| score > best.0) {
                    best = Some((score, block));
                }
            }
        }
        best.map(|best| best.1)
    }

    fn place(&mut self, at: Cell, block: Block, ticks: &mut u64) {
        let (stock, taken) = (&self.boxes.stocks[block.kind], Brick { at, size: block.size() });
        let copies = block.copies.volume();
        self.needed -= stock.volume * copies.min(stock.lo.saturating_sub(self.used[block.kind]).into());
        self.used[block.kind] += copies as u64;
        self.empty -= taken.volume();
        self.cost = self.cost.saturating_add(stock.cost.saturating_mul(copies as i128));
        self.blocks.push((at, block));
        let mut parts = Vec::new();
        for space in self.spaces.extract_if(.., |space| space.brick.overlaps(taken)) {
            for axis in 0..3 {
                let ([first, end], [from, to]) = (space.brick.span(axis), taken.span(axis));
                for [first, end] in [[first, from], [to, end]].into_iter().filter(|span| span[0] < span[1]) {
                    let (mut at, mut size) = (space.brick.at.axes(), space.brick.size);
                    (at[axis], size[axis]) = (first as i32, (end - first) as u32);
                    parts.push(Space { brick: Brick { at: at.into(), size }, ..space });
                }
            }
        }
        parts.retain(|part| !self.boxes.gaps || Brick::sized(part.brick.size).contains(self.least));
        *ticks += 100 + 2 * ((1 + parts.len()) * (self.spaces.len() + parts.len())) as u64;
        while let Some(part) = parts.pop() {
            if !parts.iter().chain(&self.spaces).any(|other| other.brick.contains(part.brick)) {
                self.spaces.push(part);
            }
        }
    }

    /// A long attempt for the cheapest shows what it has now and then, in case the run is stopped.
    fn early_solution(&self, most: i64) -> Option<Settled> {
        let is_due =
            self.goal == Goal::Cheapest && self.blocks.len() >= 16 && self.blocks.len().is_power_of_two();
        let is_wanted = self.needed == 0 && self.boxes.gaps && self.cost <= most.into();
        (is_due && is_wanted).then(|| Settled::Solution((self.encode)(self.packing())))
    }

    fn packing(&self) -> Packing {
        let copies = |&(at, block): &(Cell, Block)| {
            block.copies.cells().map(move |place| {
                let offset = [0, 1, 2].map(|axis| place.axes()[axis] * block.shape[axis] as i32);
                (block.kind, Brick { at: at.plus(offset.into()), size: block.shape })
            })
        };
        self.blocks.iter().flat_map(copies).collect()
    }
}

/// In a block's score, the powers of the share of its space that stays usable and of its gain for each cell, beside a power of 1 for its size.
const WASTE_POWER: f64 = 8.0;
const VALUE_POWER: f64 = 4.0;
/// The most that chance adds to the logarithm of that score.
const MOST_NOISE: f64 = 2.0;

impl OwnSearch for Greedy {
    fn name(&self) -> &'static str {
        "greedy packing"
    }

    /// Greedy packing goes first, since it also places the copies that are not needed. But attempts soon repeat each other.
    fn weight(&self) -> f64 {
        (2.0 / (1.0 + self.attempts as f64 / HALVING_ATTEMPTS)).max(LEAST_WEIGHT)
    }

    fn step(&mut self, most: i64, ticks: &mut u64) -> Option<Settled> {
        *ticks += 30 + 4 * self.spaces.len() as u64;
        let distance = |space: &Space| {
            (0..3).map(|axis| self.manner.axes[axis] * space.brick.span(axis)[0] as f64).sum::<f64>()
        };
        let open = self.spaces.iter().enumerate().filter(|space| self.needed == 0 || !space.1.is_passed);
        let nearest = open.map(|(index, space)| (index, distance(space))).min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((index, _)) = nearest {
            let space = self.spaces[index].brick;
            match self.best_block(space, ticks) {
                Some(block) => {
                    self.place(space.at, block, ticks);
                    return self.early_solution(most);
                }
                None if !self.boxes.gaps => self.spaces.clear(),
                None if self.needed > 0 => self.spaces[index].is_passed = true,
                None => drop(self.spaces.swap_remove(index)),
            }
            return None;
        }
        let is_wanted = self.goal == Goal::Any || self.cost <= most.into();
        let packing =
            (self.needed == 0 && (self.boxes.gaps || self.empty == 0) && is_wanted).then(|| self.packing());
        self.begin();
        *ticks += 200 + 100 * packing.as_ref().map_or(0, Vec::len) as u64;
        Some(Settled::Solution((self.encode)(packing?)))
    }
}

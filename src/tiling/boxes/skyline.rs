//! A search for one tiling of a rectangle by rectangles, which lists no placements.
//!
//! What is covered is a *skyline*: a row of level segments. A *valley* is a segment that is lower than both its neighbours.
//! Whatever covers a valley's first cell has its corner there, so the search branches on the narrowest valley, and
//! tries the largest piece first.

use smallvec::SmallVec;

use super::problem::{Boxes, Encode, Packing};
use crate::count::gcd;
use crate::geometry::Brick;
use crate::solver::{OwnSearch, Settled};
use crate::sort;
use crate::tiling::area::{self, Stock};

/// Empty cells up to which the skyline is tried, since it places them one by one.
const MOST_GAPS: u64 = 1000;

/// One orientation of a piece, or the empty cell.
#[derive(Clone, Copy)]
struct Shape {
    stock: usize,
    width: u32,
    height: u32,
}

/// What is left of a stock.
struct Supply {
    stock: Stock,
    used: u64,
    /// Over its orientations, the widths and the heights. Either may be there twice.
    widths: [u32; 2],
    heights: [u32; 2],
}

impl Supply {
    fn left(&self) -> u64 {
        self.stock.hi - self.used
    }

    fn thinnest(&self) -> u32 {
        self.widths.into_iter().chain(self.heights).min().unwrap_or(0)
    }
}

#[derive(Clone, Copy)]
struct Segment {
    start: u32,
    width: u32,
    height: u32,
}

struct Level {
    valley: usize,
    /// The shapes are tried in a ring from this one.
    first: usize,
    tried: usize,
    /// While the last of those is in place: where the skyline changed, its segments there, and those that they replaced.
    change: Option<(usize, usize, SmallVec<[Segment; 3]>)>,
    corner: [u32; 2],
    /// The widths and the heights that what is left can add up to; see `sums`.
    sums: [u128; 2],
}

pub(in crate::tiling) struct Skyline {
    encode: Encode,
    /// The lengths along x and y that are one unit here. They divide every piece's.
    units: [u32; 2],
    /// Whether the skyline runs down the board and not across, which it does if that is shorter.
    is_turned: bool,
    height: u32,
    /// In the order in which they are tried.
    shapes: Vec<Shape>,
    supplies: Vec<Supply>,
    /// The stocks from the thinnest up.
    by_thinness: Vec<usize>,
    /// The open area less that of the copies which are still needed.
    spare: u64,
    segments: Vec<Segment>,
    levels: Vec<Level>,
    has_begun: bool,
    /// With a seed, it picks the shape that each level tries first.
    rng: Option<fastrand::Rng>,
}

/// The lengths that a row of copies can have, as bits. Longer ones than these tell are taken to be possible.
fn sums(supplies: &[Supply], sides: impl Fn(&Supply) -> [u32; 2]) -> u128 {
    let mut sums = 1u128;
    for supply in supplies {
        let shifted = |sums: u128, side: u32| sums.checked_shl(side).unwrap_or(0);
        let [one, other] = sides(supply);
        for _ in 0..supply.left() {
            let more = sums | shifted(sums, one) | shifted(sums, other);
            if std::mem::replace(&mut sums, more) == more {
                break;
            }
        }
    }
    sums
}

fn is_sum(sums: u128, length: u32) -> bool {
    sums.checked_shr(length).is_none_or(|rest| rest & 1 == 1)
}

impl Skyline {
    /// Larger pieces come first, and with a seed they only tend to. `None` for a solid, or where many cells stay empty. The
    /// boxes must have no [obstacle](super::obstacle).
    pub fn new(boxes: &Boxes, encode: Encode, seed: Option<u64>) -> Option<Self> {
        let units =
            [0, 1].map(|axis| boxes.used_shapes().fold(0, |unit, shape| gcd(unit, shape[axis])).max(1));
        let has_margin = (0..2).any(|axis| !boxes.board.size[axis].is_multiple_of(units[axis]));
        (boxes.board.size[2] == 1 && (boxes.gaps || !has_margin)).then_some(())?;
        let scaled = |size: [u32; 3]| [size[0] / units[0], size[1] / units[1]];
        let is_turned = scaled(boxes.board.size)[1] < scaled(boxes.board.size)[0];
        let turned = |[x, y]: [u32; 2]| if is_turned { [y, x] } else { [x, y] };
        let [width, height] = turned(scaled(boxes.board.size));
        let (area, unit) =
            (u64::from(width) * u64::from(height), u128::from(units[0]) * u128::from(units[1]));
        let stock = |own: &super::problem::Stock| Stock {
            size: (own.volume / unit).clamp(1, u128::from(area) + 1) as u64,
            lo: own.lo,
            hi: own.hi,
        };
        let mut stocks = Vec::from_iter(boxes.stocks.iter().map(stock));
        let spare = u128::from(area).checked_sub(area::range(&stocks).0)? as u64;
        (!boxes.gaps || spare <= MOST_GAPS).then_some(())?;
        stocks.push(Stock { size: 1, lo: 0, hi: if boxes.gaps { spare } else { 0 } });
        let stocks = area::narrowed(&stocks, area);
        stocks.iter().all(|stock| stock.lo <= stock.hi).then_some(())?;

        let supply = |stock| Supply { stock, used: 0, widths: [u32::MAX; 2], heights: [u32::MAX; 2] };
        let mut supplies = Vec::from_iter(stocks.iter().copied().map(supply));
        let mut rng = seed.map(fastrand::Rng::with_seed);
        let pieces = boxes
            .stocks
            .iter()
            .map(|stock| Vec::from_iter(stock.shapes.iter().map(|&shape| turned(scaled(shape)))));
        let mut shapes = Vec::new();
        for (stock, sides) in pieces.chain([vec![[1, 1]]]).enumerate().filter(|own| stocks[own.0].hi > 0) {
            for [width, height] in sides {
                let supply = &mut supplies[stock];
                supply.widths = [width, supply.widths[0]];
                supply.heights = [height, supply.heights[0]];
                let size = supply.stock.size as f64 * rng.as_mut().map_or(1.0, |rng| 1.0 + rng.f64());
                shapes.push((size, Shape { stock, width, height }));
            }
        }
        sort::by(&mut shapes, |a, b| b.0.total_cmp(&a.0));
        let mut by_thinness = Vec::from_iter(0..supplies.len());
        sort::by_key(&mut by_thinness, |&stock| supplies[stock].thinnest());
        Some(Self {
            encode,
            units,
            is_turned,
            height,
            shapes: shapes.into_iter().map(|shape| shape.1).collect(),
            supplies,
            by_thinness,
            spare: area.checked_sub(area::range(&stocks).0 as u64)?,
            segments: vec![Segment { start: 0, width, height: 0 }],
            levels: Vec::new(),
            has_begun: false,
            rng,
        })
    }

    /// The heights beside a segment. The board's sides are as high as can be.
    fn beside(&self, index: usize) -> [u32; 2] {
        [index.wrapping_sub(1), index + 1]
            .map(|other| self.segments.get(other).map_or(self.height, |other| other.height))
    }

    /// Whether the pieces that are thin enough for the narrow places have the area to fill them.
    fn has_thin_pieces(&self) -> bool {
        // Each place is its thickness and its area.
        let mut places = SmallVec::<[(u32, u64); 32]>::new();
        for (index, &Segment { width, height, .. }) in self.segments.iter().enumerate() {
            let above = self.height - height;
            let [left, right] = self.beside(index);
            let depth = if width < above { left.min(right).saturating_sub(height) } else { 0 };
            let parts = [(width, depth), (above, above - depth)].into_iter().filter(|part| part.1 > 0);
            places.extend(parts.map(|(thickness, length)| (thickness, u64::from(width) * u64::from(length))));
        }
        places.sort_unstable();
        let mut supplies = self.by_thinness.iter().map(|&stock| &self.supplies[stock]).peekable();
        let (mut needed, mut available) = (0, 0);
        places.into_iter().all(|(thickness, area)| {
            while let Some(supply) = supplies.next_if(|supply| supply.thinnest() <= thickness) {
                available += supply.left() * supply.stock.size;
            }
            needed += area;
            needed <= available
        })
    }

    /// Opens a level on the narrowest valley, unless the skyline plainly leads nowhere.
    fn descend(&mut self) {
        if !self.has_thin_pieces() {
            return;
        }
        let sums =
            [sums(&self.supplies, |supply| supply.widths), sums(&self.supplies, |supply| supply.heights)];
        let mut narrowest: Option<(u32, usize)> = None;
        for (index, &Segment { width, height, .. }) in self.segments.iter().enumerate() {
            let is_valley = self.beside(index).into_iter().all(|other| other > height);
            if !is_sum(sums[1], self.height - height) || is_valley && !is_sum(sums[0], width) {
                return;
            } else if is_valley && narrowest.is_none_or(|narrowest| width < narrowest.0) {
                narrowest = Some((width, index));
            }
        }
        if let Some((_, valley)) = narrowest {
            let Segment { start, height, .. } = self.segments[valley];
            let first = self.first_shape();
            self.levels.push(Level { valley, first, tried: 0, change: None, corner: [start, height], sums });
        }
    }

    /// Only a piece with copies to spare may come before larger ones: a scarce one in the wrong place costs a long search.
    fn first_shape(&mut self) -> usize {
        let Some(drawn) = self.rng.as_mut().and_then(|rng| rng.choice(0..self.shapes.len())) else {
            return 0;
        };
        let supply = &self.supplies[self.shapes[drawn].stock];
        if supply.stock.lo < supply.stock.hi { drawn } else { 0 }
    }

    /// The shape that a level tries after so many others.
    fn shape(&self, level: &Level, others: usize) -> Shape {
        let index = level.first + others;
        self.shapes[index.checked_sub(self.shapes.len()).unwrap_or(index)]
    }

    fn place(&mut self, level: &mut Level, shape: Shape) {
        let supply = &mut self.supplies[shape.stock];
        self.spare -= if supply.used < supply.stock.lo { 0 } else { supply.stock.size };
        supply.used += 1;
        let Segment { start, width, height } = self.segments[level.valley];
        let around = level.valley.saturating_sub(1)..self.segments.len().min(level.valley + 2);
        let top = Segment { start, width: shape.width, height: height + shape.height };
        let rest = Segment { start: start + shape.width, width: width - shape.width, height };
        let (before, after) =
            (&self.segments[around.start..level.valley], &self.segments[level.valley + 1..around.end]);
        let mut merged = SmallVec::<[Segment; 4]>::new();
        for &segment in before.iter().chain([&top, &rest]).chain(after).filter(|segment| segment.width > 0) {
            match merged.last_mut() {
                Some(last) if last.height == segment.height => last.width += segment.width,
                _ => merged.push(segment),
            }
        }
        level.change = Some((around.start, merged.len(), self.segments.splice(around, merged).collect()));
    }

    fn lift(&mut self, level: &mut Level) {
        if let Some((start, length, replaced)) = level.change.take() {
            self.segments.splice(start..start + length, replaced);
            let stock = self.shape(level, level.tried - 1).stock;
            let supply = &mut self.supplies[stock];
            supply.used -= 1;
            self.spare += if supply.used < supply.stock.lo { 0 } else { supply.stock.size };
        }
    }

    fn packing(&self) -> Packing {
        let real = |[x, y]: [u32; 2]| {
            if self.is_turned {
                [y * self.units[0], x * self.units[1]]
            } else {
                [x * self.units[0], y * self.units[1]]
            }
        };
        let copy = |level: &Level| {
            let Shape { stock, width, height } = self.shape(level, level.tried - 1);
            let [width, height] = real([width, height]);
            (stock, Brick { at: real(level.corner).map(|at| at as i32).into(), size: [width, height, 1] })
        };
        // The last supply is the empty cells.
        self.levels.iter().map(copy).filter(|copy| copy.0 + 1 < self.supplies.len()).collect()
    }
}

impl OwnSearch for Skyline {
    fn name(&self) -> &'static str {
        "skyline"
    }

    /// Tries the next shape at the last level.
    fn step(&mut self, _: i64, ticks: &mut u64) -> Option<Settled> {
        *ticks += 30 + 8 * self.segments.len() as u64 + 4 * self.shapes.len() as u64;
        if !std::mem::replace(&mut self.has_begun, true) {
            self.descend();
        }
        let Some(mut level) = self.levels.pop() else { return Some(Settled::NoSolution) };
        self.lift(&mut level);
        let valley = self.segments[level.valley];
        let fits = |shape: &Shape| {
            let supply = &self.supplies[shape.stock];
            let beside = valley.width.checked_sub(shape.width);
            let above = (self.height - valley.height).checked_sub(shape.height);
            supply.left() > 0
                && (supply.used < supply.stock.lo || supply.stock.size <= self.spare)
                && beside.is_some_and(|length| is_sum(level.sums[0], length))
                && above.is_some_and(|length| is_sum(level.sums[1], length))
        };
        let next = (level.tried..self.shapes.len()).find(|&others| fits(&self.shape(&level, others)))?;
        let shape = self.shape(&level, next);
        level.tried = next + 1;
        self.place(&mut level, shape);
        self.levels.push(level);
        if self.segments.iter().all(|segment| segment.height == self.height) {
            return Some(Settled::Solution((self.encode)(self.packing())));
        }
        self.descend();
        None
    }
}

//! Quick proofs that bricks do not fit, or cost no less.

use super::problem::{Boxes, Goal, Stock};
use super::sums::usable;
use crate::count::gcd;
use crate::geometry::Brick;
use crate::tiling::reason::Reason;

const AXES: [&str; 3] = ["x", "y", "z"];
/// The periods that are tried on one axis, at most, and the shapes that may be read for all their combinations.
const MOST_PERIODS: usize = 10;
const MOST_READS: usize = 300_000;

/// The first that holds.
pub(in crate::tiling) fn obstacle(boxes: &Boxes) -> Option<Reason> {
    if let Some(stock) = boxes.stocks.iter().find(|stock| stock.lo > 0 && stock.shapes.is_empty()) {
        return Some(Reason::UnplaceablePiece { name: stock.name.clone() });
    }
    let argument = volume(boxes).or_else(|| {
        let boxes = &boxes.trimmed(Goal::Any);
        margins(boxes).or_else(|| marks(boxes)).or_else(|| divisibility(boxes))
    });
    argument.map(|argument| Reason::Bricks { argument })
}

fn volume(boxes: &Boxes) -> Option<String> {
    let (cells, least, most) =
        (boxes.board.volume(), boxes.volume(|stock| stock.lo), boxes.volume(|stock| stock.hi));
    let step = boxes
        .stocks
        .iter()
        .filter(|stock| stock.lo < stock.hi)
        .fold(0, |step, stock| gcd(step, stock.volume));
    if least > cells {
        Some(format!("the board has {cells} cells, but the pieces have at least {least}"))
    } else if !boxes.gaps && (most < cells || !(cells - least).is_multiple_of(step)) {
        let hint = "with `gaps = true`, cells may stay empty";
        Some(format!(
            "the board has {cells} cells to cover, and no choice of the pieces adds up to that; {hint}"
        ))
    } else {
        None
    }
}

fn margins(boxes: &Boxes) -> Option<String> {
    let (usable, least) = (Brick::sized(usable(boxes)), boxes.volume(|stock| stock.lo));
    let short = (0..boxes.lattice.coordinates()).filter(|&axis| usable.size[axis] < boxes.board.size[axis]);
    let rows =
        Vec::from_iter(short.map(|axis| format!("{} along {}", usable.size[axis], AXES[axis]))).join(" and ");
    let needed = if boxes.gaps { least } else { boxes.board.volume() };
    (needed > usable.volume()).then(|| {
        format!("the longest rows of pieces that fit are {rows}, which leaves room for {} cells and not for {needed}", usable.volume())
    })
}

/// Every combination of a period for each axis, from the first few that `periods` gives.
fn combinations(boxes: &Boxes, periods: impl Fn(usize) -> Vec<u32>) -> impl Iterator<Item = [u32; 3]> {
    let most = ((MOST_READS / boxes.used_shapes().count().max(1)) as f64).cbrt() as usize;
    let lists = [0, 1, 2].map(|axis| {
        let mut list = Vec::new();
        for period in periods(axis) {
            list.extend((list.len() < most.min(MOST_PERIODS) && !list.contains(&period)).then_some(period));
        }
        list
    });
    let picks = Brick::sized(lists.each_ref().map(|list| list.len() as u32)).cells();
    picks.map(move |pick| [0, 1, 2].map(|axis| lists[axis][pick.axes()[axis] as usize]))
}

/// A way to mark the last cell of every so many along each axis. A piece covers at least as many marks as its sides hold whole periods.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    pub periods: [u32; 3],
    /// The marks on the board, and the fewest that the needed pieces cover.
    pub board: u128,
    pub pieces: u128,
}

impl Marks {
    /// The ways that are likely to tell.
    pub fn all(boxes: &Boxes) -> impl Iterator<Item = Self> {
        let periods = |axis: usize| {
            let (side, sides) = (boxes.board.size[axis], boxes.used_shapes().map(|shape| shape[axis]));
            Vec::from_iter([1, side / 2 + 1].into_iter().chain(sides).chain([side / 3 + 1]))
        };
        combinations(boxes, periods).map(|periods| {
            let marks = Self { periods, board: 0, pieces: 0 };
            let pieces = boxes.stocks.iter().map(|stock| u128::from(stock.lo) * marks.least(stock)).sum();
            Self { board: marks.under(Brick::sized(boxes.board.size)).volume(), pieces, ..marks }
        })
    }

    /// The marks that a brick covers, by their numbers along each axis.
    pub fn under(self, brick: Brick) -> Brick {
        let spans = [0, 1, 2].map(|axis| brick.span(axis).map(|at| at as u32 / self.periods[axis]));
        Brick { at: spans.map(|span| span[0] as i32).into(), size: spans.map(|span| span[1] - span[0]) }
    }

    /// The fewest that a copy covers.
    pub fn least(self, stock: &Stock) -> u128 {
        stock.shapes.iter().map(|&shape| self.under(Brick::sized(shape)).volume()).min().unwrap_or(0)
    }
}

fn marks(boxes: &Boxes) -> Option<String> {
    let Marks { periods, board, pieces } = Marks::all(boxes).find(|marks| marks.pieces > marks.board)?;
    let spacings = (0..3)
        .filter(|&axis| periods[axis] > 1)
        .map(|axis| format!("{} along {}", periods[axis], AXES[axis]));
    let spacings = Vec::from_iter(spacings).join(" and ");
    Some(format!(
        "mark the last cell of every {spacings}: the board has {board} marks, but the pieces cover at least {pieces}"
    ))
}

/// De Bruijn's theorem: if each brick has a side that is a multiple of its axis's period, so has any box that they fill.
fn divisibility(boxes: &Boxes) -> Option<String> {
    let periods = |axis: usize| {
        let sides = || boxes.used_shapes().take(MOST_PERIODS).map(move |shape| u128::from(shape[axis]));
        let divisors = sides().flat_map(|one| sides().map(move |other| gcd(one, other) as u32));
        // A period of 0 leaves the axis out.
        Vec::from_iter(
            [0].into_iter().chain(divisors).filter(|&period| !boxes.board.size[axis].is_multiple_of(period)),
        )
    };
    let holds = |periods: &[u32; 3]| {
        boxes.used_shapes().all(|shape| (0..3).any(|axis| shape[axis].is_multiple_of(periods[axis])))
    };
    let periods = combinations(boxes, periods).take_while(|_| !boxes.gaps).find(holds)?;
    let multiples = (0..3)
        .filter(|&axis| periods[axis] > 0)
        .map(|axis| format!("of {} along {}", periods[axis], AXES[axis]));
    let multiples = Vec::from_iter(multiples).join(" or ");
    Some(format!(
        "however a piece lies, its side is a multiple {multiples}; so is that of any box which they fill, but not the board's"
    ))
}

/// A lower bound on the cost of any packing. The costs must be exact.
pub(in crate::tiling) fn lower_bound(boxes: &Boxes) -> i128 {
    let needed = boxes.stocks.iter().map(|stock| stock.cost * i128::from(stock.lo)).sum::<i128>();
    let room = Brick::sized(usable(boxes)).volume().saturating_sub(boxes.volume(|stock| stock.lo));
    boxes.fixed_cost + needed
        - boxes.most_gain(&boxes.by_value(), room, |kind| boxes.stocks[kind].hi - boxes.stocks[kind].lo)
}

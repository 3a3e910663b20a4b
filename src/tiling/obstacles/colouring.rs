//! Colouring arguments: shade some cells in a regular pattern, and count what pieces can cover.

use foldhash::HashSet;

use crate::count::gcd;
use crate::geometry::{Cell, Lattice};
use crate::sort;
use crate::tiling::area::Stock;
use crate::tiling::encoding::Encoding;
use crate::tiling::reason::Reason;

/// The longest period of a pattern. A tally holds this many counts, each wide enough for any piece.
const PERIODS: usize = 5;
const TALLY_BITS: usize = 25;

/// `stocks` must be narrowed to the board's area.
pub(super) fn argument(encoding: &Encoding, stocks: &[Stock]) -> Option<Reason> {
    let forms: &[[i32; 3]] = match encoding.layout.lattice() {
        Lattice::Square | Lattice::Hex => &[[1, 1, 0], [1, -1, 0], [1, 0, 0], [0, 1, 0]],
        Lattice::Cube | Lattice::Sphere => &[[1, 1, 1], [1, 0, 0], [0, 1, 0], [0, 0, 1]],
        Lattice::Triangle => &[[0, 0, 1], [1, 0, 0], [0, 1, 0], [1, 1, 1]],
    };
    (2..=PERIODS)
        .find_map(|period| forms.iter().find_map(|&form| try_pattern(encoding, stocks, form, period)))
}

fn try_pattern(encoding: &Encoding, stocks: &[Stock], form: [i32; 3], period: usize) -> Option<Reason> {
    let free = &encoding.layout.free;
    let colour = |cell: Cell| {
        (0..3).map(|axis| form[axis] * cell.axes()[axis]).sum::<i32>().rem_euclid(period as i32) as usize
    };
    let unit_of = |cell: Cell| 1u128 << (TALLY_BITS * colour(cell));
    let units = Vec::from_iter(free.cells().map(unit_of));
    let mut tallies = vec![HashSet::default(); stocks.len()];
    for block in &encoding.blocks {
        // Unless it can cross a seam, a placement's tally depends only on its orientation and its first cell's colour.
        let mut seen = 0;
        for option in block.options.clone() {
            let unit = units[encoding.anchor(option) as usize];
            if seen & unit == 0 || !free.seams.is_plain() {
                seen |= unit;
                let offset = free.lattice.offset(free.cell(encoding.anchor(option)));
                let cells = block.shape.iter().map(|cell| free.seams.wrapped(cell.plus(offset)));
                tallies[block.stock].insert(cells.map(unit_of).sum::<u128>());
            }
        }
    }
    let board: u128 = units.iter().sum();
    (0..period).find_map(|shade| {
        let count = |tally: u128| (tally >> (TALLY_BITS * shade)) as u64 % (1 << TALLY_BITS);
        let covers: Vec<Vec<u64>> =
            tallies.iter().map(|tallies| tallies.iter().copied().map(count).collect()).collect();
        let (area, shaded) = (free.len() as u64, count(board));
        let most = most_covered(stocks, &covers, area, |_, shaded| shaded);
        let least = area.saturating_sub(most_covered(stocks, &covers, area, |size, shaded| size - shaded));
        let (step, remainder) = congruence(stocks, &covers);
        let pieces_cover = if shaded > most {
            format!("at most {most}")
        } else if shaded < least {
            format!("at least {least}")
        } else if step > 1 && shaded % step != remainder % step {
            match (step, remainder % step) {
                (2, 0) => "an even number".into(),
                (2, _) => "an odd number".into(),
                (_, 0) => format!("a multiple of {step}"),
                (_, remainder) => format!("{remainder} more than a multiple of {step}"),
            }
        } else {
            return None;
        };
        let shaded = free.cells().filter(|&cell| colour(cell) == shade).collect();
        Some(Reason::Colouring { pattern: describe(free.lattice, form, period, shade), shaded, pieces_cover })
    })
}

/// A bound on the cells of one colour that copies with a total of `area` cells can cover.
fn most_covered(stocks: &[Stock], covers: &[Vec<u64>], area: u64, worth: impl Fn(u64, u64) -> u64) -> u64 {
    let best = |(stock, covers): (&Stock, &Vec<u64>)| {
        Some((*stock, covers.iter().map(|&n| worth(stock.size, n)).max()?))
    };
    let mut best: Vec<(Stock, u64)> = stocks.iter().zip(covers).filter_map(best).collect();
    sort::by(&mut best, |a, b| (b.1 * a.0.size).cmp(&(a.1 * b.0.size)));
    let mut covered: u64 = best.iter().map(|(stock, worth)| stock.lo * worth).sum();
    let mut spare = area - best.iter().map(|(stock, _)| stock.lo * stock.size).sum::<u64>();
    // The rest of the area goes to the densest stocks, in fractions of a copy if need be.
    for (stock, worth) in best {
        let cells = spare.min((stock.hi - stock.lo) * stock.size);
        covered += cells * worth / stock.size;
        spare -= cells;
    }
    covered
}

/// A modulus and a remainder that the number of shaded cells under the pieces always has.
fn congruence(stocks: &[Stock], covers: &[Vec<u64>]) -> (u64, u64) {
    let (mut step, mut remainder) = (0, 0);
    for (stock, covers) in
        stocks.iter().zip(covers).filter(|(stock, covers)| stock.hi > 0 && !covers.is_empty())
    {
        remainder += stock.lo * covers[0];
        let base = if stock.lo == stock.hi { covers[0] } else { 0 };
        step = covers.iter().fold(step, |step, &n| gcd(step, n.abs_diff(base)));
    }
    (step, remainder)
}

fn describe(lattice: Lattice, form: [i32; 3], period: usize, shade: usize) -> String {
    let names = if lattice == Lattice::Hex { ["q", "r", ""] } else { ["x", "y", "z"] };
    let terms = form.iter().zip(names).filter(|term| *term.0 != 0);
    let sum: String =
        terms.map(|(&sign, name)| format!(" {} {name}", if sign > 0 { '+' } else { '-' })).collect();
    let sum = sum.trim_start_matches(" + ");
    match (period, shade) {
        (2, 0) => format!("{sum} is even"),
        (2, _) => format!("{sum} is odd"),
        _ => format!("{sum} is {shade} modulo {period}"),
    }
}

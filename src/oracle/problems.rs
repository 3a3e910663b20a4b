//! Seeded problems.

use fastrand::Rng;

use crate::model::matrix::{Entry, Item, Matrix, NO_COLOUR};

fn random_entry(rng: &mut Rng, matrix: &Matrix, item: usize) -> Entry {
    Entry { item: item as u32, mark: if matrix.items[item].is_primary() { 1 } else { rng.u32(0..4) } }
}

/// Up to 11 options on items of every kind, with empty, equal and idle options among them.
pub(crate) fn small_matrix(seed: u64) -> Matrix {
    let mut rng = Rng::with_seed(seed);
    let item = |rng: &mut Rng| match rng.u32(0..if seed.is_multiple_of(4) { 6 } else { 10 }) {
        0..4 => Item::EXACT,
        4..6 => Item::Secondary,
        _ => {
            let lo = rng.u32(0..3);
            Item::Primary { lo, hi: if rng.u32(0..9) == 0 { u32::MAX } else { lo + rng.u32(0..3) } }
        }
    };
    let mut matrix = Matrix::new((0..rng.usize(1..7)).map(|_| item(&mut rng)).collect());
    for _ in 0..rng.usize(0..12).max(rng.usize(0..12)) {
        let items: Vec<usize> = (0..matrix.items.len()).filter(|_| rng.u32(0..5) < 2).collect();
        let option: Vec<Entry> =
            items.into_iter().map(|item| random_entry(&mut rng, &matrix, item)).collect();
        matrix.push(option);
    }
    matrix
}

/// Up to 11 options with weights, and bounds around the sums of some of them. Items of other kinds put the options in
/// groups. In every third, the weights are too large for tables of sums.
pub(crate) fn knapsacks(seed: u64) -> Matrix {
    let mut rng = Rng::with_seed(seed);
    let (unit, heaviest) = [(1, 5), (1, 60), (rng.u32(1..30_000_000), 12)][(seed / 7 % 3) as usize];
    let (sacks, others) = (rng.usize(1..4), rng.usize(0..5));
    let kinds = [Item::EXACT, Item::EXACT, Item::Secondary, Item::Primary { lo: 0, hi: 2 }];
    let mut matrix = Matrix::new(
        (0..sacks + others).map(|item| kinds[if item < sacks { 0 } else { rng.usize(..4) }]).collect(),
    );
    let mut sums = vec![0; sacks];
    let mut is_taken = vec![false; sacks + others];
    for _ in 0..rng.usize(4..12) {
        let mut option = Vec::new();
        for item in 0..sacks as u32 {
            let mark = unit * rng.u32(1..heaviest) + rng.u32(..unit.min(2));
            option.extend((rng.u32(..4) > 0).then_some(Entry { item, mark }));
        }
        let other = sacks + rng.usize(..=others);
        let is_planted =
            is_taken.get_mut(other).map_or(rng.bool(), |is_taken| !std::mem::replace(is_taken, true));
        option.iter().for_each(|entry| sums[entry.item()] += if is_planted { entry.mark } else { 0 });
        option.extend((other < sacks + others).then(|| random_entry(&mut rng, &matrix, other)));
        matrix.push(option);
    }
    for (item, sum) in matrix.items.iter_mut().zip(sums) {
        let mut near =
            |far: u32| [0, 0, rng.u32(..=2 * unit), rng.u32(..=heaviest * unit / 2), far][rng.usize(..5)];
        let lo = sum.saturating_sub(near(sum)) + u32::from(seed % 5 == 2);
        *item = Item::Primary { lo, hi: sum.saturating_add(near(u32::MAX)).max(lo) };
    }
    matrix
}

/// Many long options and a planted solution. Seeds take turns at being plain, coloured and bounded.
pub(crate) fn wide_matrix(seed: u64, options: usize) -> Matrix {
    let mut rng = Rng::with_seed(seed);
    let length = options.ilog2() as usize - 3;
    let exact = 4 * length;
    let mut matrix = Matrix::new(vec![Item::EXACT; exact]);
    let extras =
        [Item::Secondary, Item::Secondary, Item::Primary { lo: 0, hi: 2 }, Item::Primary { lo: 1, hi: 4 }];
    matrix.items.extend(&extras[..[0, 2, 4][(seed + seed / 12) as usize % 3]]);
    let mut items: Vec<u32> = (0..exact as u32).collect();
    let mut rows: Vec<Vec<Entry>> =
        items.chunks(length).map(|part| part.iter().copied().map(Entry::once).collect()).collect();
    rows[0].extend((exact..matrix.items.len()).map(|item| Entry::once(item as u32)));
    while rows.len() < options {
        rng.shuffle(&mut items);
        let mut row: Vec<Entry> = items[..length].iter().copied().map(Entry::once).collect();
        for item in exact..matrix.items.len() {
            row.extend(rng.bool().then(|| random_entry(&mut rng, &matrix, item)));
        }
        rows.push(row);
    }
    rng.shuffle(&mut rows);
    rows.into_iter().for_each(|row| matrix.push(row));
    matrix
}

/// Dominoes on a rectangle.
pub(crate) fn dominoes(width: u32, height: u32) -> Matrix {
    let mut matrix = Matrix::new(vec![Item::EXACT; (width * height) as usize]);
    for cell in 0..width * height {
        let before = [(cell % width > 0, 1), (cell >= width, width)].into_iter().filter(|side| side.0);
        before.for_each(|(_, step)| matrix.push([cell - step, cell].map(Entry::once)));
    }
    matrix
}

/// So many queens on a board of that side, none attacking another.
pub(crate) fn queens(side: u32) -> Matrix {
    let lines = 2 * side as usize;
    let mut matrix = Matrix::new([vec![Item::EXACT; lines], vec![Item::Secondary; 2 * lines]].concat());
    for (y, x) in (0..side * side).map(|square| (square / side, square % side)) {
        let diagonals = [2 * side + x + y, 5 * side + x - y].map(|item| Entry { item, mark: NO_COLOUR });
        matrix.push([y, side + x].map(Entry::once).into_iter().chain(diagonals));
    }
    matrix
}

/// Up to 12 options on items of every kind, and a group that carries the problem onto itself:
/// the turns, or the turns and flips, of a ring of 2 to 4 sectors. Other items are shared by all. Every third has weights.
pub(crate) fn symmetric_matrix(seed: u64) -> (Matrix, Vec<Vec<u32>>) {
    let mut rng = Rng::with_seed(seed);
    let (sectors, flips) = [(2, 1), (3, 1), (4, 1), (3, 2), (2, 1)][seed as usize % 5];
    let order: u32 = sectors * flips;
    // Element `g` sends sector `s` to `±s + g`.
    let sector = |element: u32, s: u32| (element + if element < sectors { s } else { sectors - s }) % sectors;
    let kinds = [
        Item::EXACT,
        Item::EXACT,
        Item::Secondary,
        Item::Primary { lo: 0, hi: 2 },
        Item::Primary { lo: 1, hi: 3 },
    ];
    let shared =
        [Item::Primary { lo: 2, hi: 4 }, Item::Primary { lo: 0, hi: 3 }, Item::Secondary, Item::EXACT]
            [rng.usize(..4)];
    let rings = [kinds[rng.usize(..2) * 4], kinds[rng.usize(..5)]];
    let mut matrix =
        Matrix::new(rings.iter().flat_map(|&kind| vec![kind; sectors as usize]).chain([shared]).collect());
    for _ in 0..12 / order {
        let items: Vec<usize> = (0..matrix.items.len())
            .filter(|&item| rng.u32(..if item as u32 == 2 * sectors { 2 } else { sectors + 1 }) == 0)
            .collect();
        let mut option: Vec<Entry> =
            items.into_iter().map(|item| random_entry(&mut rng, &matrix, item)).collect();
        if seed % 3 == 2 {
            option
                .iter_mut()
                .filter(|entry| matrix.items[entry.item()].bounds().1 > 1)
                .for_each(|entry| entry.mark = rng.u32(1..3));
        }
        for element in 0..order {
            let moved = |item: u32| {
                if item == 2 * sectors {
                    item
                } else {
                    item / sectors * sectors + sector(element, item % sectors)
                }
            };
            matrix.push(option.iter().map(|entry| Entry { item: moved(entry.item), ..*entry }));
        }
    }
    let product =
        |a: u32, b: u32| sector(a, sector(b, 0)) + if (a < sectors) == (b < sectors) { 0 } else { sectors };
    let permutation = |element| {
        (0..matrix.option_count() as u32)
            .map(|option| option / order * order + product(element, option % order))
            .collect()
    };
    let elements = (0..order).map(permutation).collect();
    (matrix, elements)
}

/// Seeded costs. Seeds take turns at ties, both signs, a common factor and sizes near the limit.
pub(crate) fn costs(matrix: &Matrix, seed: u64) -> Vec<i64> {
    let mut rng = Rng::with_seed(seed);
    let huge = crate::limits::TOTAL_COST / (matrix.option_count() as i64 + 1) - 3;
    let cost = |option: &[Entry]| match seed / 4 % 6 {
        0 => rng.i64(0..2),
        1 => rng.i64(-9..10),
        2 => rng.i64(0..1000),
        3 => 7 * rng.i64(-2..4) + option.len() as i64,
        4 => huge * rng.i64(-1..2) + rng.i64(0..3),
        _ => option.len() as i64 % 2,
    };
    without_idle_gains(matrix, matrix.options().map(cost).collect())
}

/// `best` refuses a negative cost on an option that is never chosen.
pub(crate) fn without_idle_gains(matrix: &Matrix, costs: Vec<i64>) -> Vec<i64> {
    let allowed = |(cost, option): (i64, u32)| if matrix.is_choosable(option) { cost } else { cost.abs() };
    costs.into_iter().zip(0..).map(allowed).collect()
}

/// Short options on exact and secondary items, with up to some thousands of solutions. With `copies`, each item has so many twins.
pub(crate) fn short_options(seed: u64, copies: u32) -> Matrix {
    let mut rng = Rng::with_seed(seed);
    let (exact, secondary) = (rng.u32(12..24), rng.u32(0..8));
    let kind = |item: u32| if item / copies < exact { Item::EXACT } else { Item::Secondary };
    let mut matrix = Matrix::new((0..(exact + secondary) * copies).map(kind).collect());
    for _ in 0..rng.u32(2 * exact..5 * exact) {
        let length = [1, 2, 2, 2, 3, 3, 3, 4][rng.usize(..8)];
        let mut items = rng.choose_multiple(0..exact, length);
        items.extend((exact..exact + secondary).filter(|_| rng.u32(..12) == 0));
        items.sort_unstable();
        let entry = |item| Entry { item, mark: if kind(item) == Item::EXACT { 1 } else { NO_COLOUR } };
        matrix.push(items.into_iter().flat_map(|item| item * copies..(item + 1) * copies).map(entry));
    }
    matrix
}

/// The same problem, less one option.
pub(crate) fn without(matrix: &Matrix, option: usize) -> Matrix {
    let mut rest = Matrix::new(matrix.items.clone());
    matrix
        .options()
        .enumerate()
        .filter(|own| own.0 != option)
        .for_each(|own| rest.push(own.1.iter().copied()));
    rest
}

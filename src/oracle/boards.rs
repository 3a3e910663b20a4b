//! Seeded boards and graphs, for counts that are too large to list.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use num_bigint::BigUint;

use crate::model::matrix::{Entry, Item, Matrix};

type Cells = BTreeSet<(i32, i32)>;

const SHAPES: [&[(i32, i32)]; 7] = [
    &[(0, 0)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (1, 0), (2, 0)],
    &[(0, 0), (1, 0), (0, 1)],
    &[(0, 0), (1, 0), (0, 1), (1, 1)],
    &[(0, 0), (1, 0), (2, 0), (1, 1)],
    &[(0, 0), (1, 0), (1, 1), (2, 1)],
];

fn placements(shape: &[(i32, i32)], board: &Cells) -> BTreeSet<Cells> {
    let turned = |turn: i32, (x, y): (i32, i32)| {
        let (x, y) = if turn & 4 == 0 { (x, y) } else { (y, x) };
        (if turn & 1 == 0 { x } else { -x }, if turn & 2 == 0 { y } else { -y })
    };
    let placed = |turn, at: &(i32, i32)| {
        shape.iter().map(|&cell| turned(turn, cell)).map(|(x, y)| (at.0 + x, at.1 + y)).collect()
    };
    let all = (0..8).flat_map(|turn| board.iter().map(move |at| placed(turn, at)));
    all.filter(|cells: &Cells| cells.is_subset(board)).collect()
}

/// Small pieces on a board with holes, and its motions, which always include the half turn. Sides may be odd, so that cells
/// and placements are fixed. Seeds take turns at pieces in any number, single ones, repeated ones and optional ones.
pub(crate) fn board_matrix(seed: u64) -> (Matrix, Vec<Vec<u32>>) {
    let mut rng = Rng::with_seed(seed);
    let (width, height) = (rng.i32(2..5), rng.i32(3..8));
    let motion = |motion: i32, (x, y): (i32, i32)| {
        (if motion & 1 == 0 { x } else { width - 1 - x }, if motion & 2 == 0 { y } else { height - 1 - y })
    };
    let motions: &[i32] = if rng.bool() { &[0, 3] } else { &[0, 1, 2, 3] };
    let mut board = Cells::from_iter((0..height).flat_map(|y| (0..width).map(move |x| (x, y))));
    if board.len() > 12 && rng.bool() {
        let hole = (rng.i32(0..width), rng.i32(0..height));
        board.retain(|&cell| motions.iter().all(|&own| motion(own, hole) != cell));
    }
    let mut matrix = Matrix::new(vec![Item::EXACT; board.len()]);
    let mut numbers = BTreeMap::new();
    for (piece, shape) in SHAPES
        .iter()
        .enumerate()
        .filter(|(piece, _)| *piece == seed as usize / 5 % 2 || rng.bool())
        .collect::<Vec<_>>()
    {
        let is_filler = piece == seed as usize / 5 % 2;
        let copies = match seed % 5 {
            _ if is_filler => None,
            0 => None,
            1 => Some((1, 1)),
            2 => rng.choice([None, Some((2, 2))]).flatten(),
            3 => rng.choice([None, Some((1, 1)), Some((2, 2))]).flatten(),
            _ => rng.choice([(0, 1), (1, 1), (1, 3), (0, 2)]),
        };
        let stock = copies.map(|(lo, hi)| {
            matrix.items.push(Item::Primary { lo, hi });
            Entry::once(matrix.items.len() as u32 - 1)
        });
        for cells in placements(shape, &board) {
            let item = |cell| Entry::once(board.range(..cell).count() as u32);
            matrix.push(cells.iter().map(item).chain(stock));
            numbers.insert((piece, cells), numbers.len() as u32);
        }
    }
    let permutation = |&own: &i32| {
        let mut images = vec![0; numbers.len()];
        for ((piece, cells), &number) in &numbers {
            images[number as usize] =
                numbers[&(*piece, cells.iter().map(|&cell| motion(own, cell)).collect())];
        }
        images
    };
    (matrix, motions.iter().map(permutation).collect())
}

/// The matchings of a random tree on so many vertices, with further edges between vertices that are near in it.
pub(crate) fn matchings(seed: u64, vertices: u32, chords: u32) -> Matrix {
    let mut rng = Rng::with_seed(seed);
    let parents = Vec::from_iter((0..vertices).map(|vertex| rng.u32(..vertex.max(1))));
    let mut edges = BTreeSet::from_iter((1..vertices).map(|vertex| (parents[vertex as usize], vertex)));
    edges.extend(
        (0..chords)
            .map(|_| rng.u32(1..vertices))
            .map(|vertex| (parents[parents[vertex as usize] as usize], vertex)),
    );
    let mut matrix = Matrix::new(vec![Item::EXACT; vertices as usize]);
    edges.into_iter().for_each(|(first, second)| matrix.push([first, second].map(Entry::once)));
    (0..vertices).for_each(|vertex| matrix.push([Entry::once(vertex)]));
    matrix
}

/// The count of a problem without secondary items. It decides one option after another, and merges equal coverings.
pub(crate) fn by_coverings(matrix: &Matrix) -> BigUint {
    let mut options = Vec::from_iter(matrix.options());
    options.sort_by_key(|option| option.iter().map(|entry| entry.item).min());
    let mut left = matrix.column_sizes();
    let mut ways = BTreeMap::from([(vec![0; left.len()], BigUint::from(1u8))]);
    let is_met = |covered: &[u32], item: usize| covered[item] >= matrix.items[item].need();
    ways.retain(|covered, _| (0..left.len()).all(|item| left[item] > 0 || is_met(covered, item)));
    for option in options {
        let fits = |covered: &[u32]| {
            option
                .iter()
                .all(|entry| covered[entry.item()] + entry.mark <= matrix.items[entry.item()].bounds().1)
        };
        let fitting = ways.iter().filter(|way| fits(way.0));
        for (mut covered, count) in Vec::from_iter(fitting.map(|way| (way.0.clone(), way.1.clone()))) {
            option.iter().for_each(|entry| covered[entry.item()] += entry.mark);
            *ways.entry(covered).or_default() += count;
        }
        for entry in option {
            left[entry.item()] -= 1;
            if left[entry.item()] == 0 {
                ways.retain(|covered, _| is_met(covered, entry.item()));
            }
        }
    }
    ways.into_values().sum()
}

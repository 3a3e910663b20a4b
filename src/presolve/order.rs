//! An order of the items that keeps the frontier narrow, found from the model alone.
//!
//! On a grid, the distance from one corner runs along diagonals, and the sum of the distances
//! from two corners along rows or layers. Such orders are tried, beside the model's own.

use super::neighbours::{FAR, Graph};
use super::ranks::beginnings;
use crate::model::matrix::Matrix;
use crate::sort;
use crate::tuning::{Order, Tuning};

/// Each item's rank.
pub(crate) fn find_order(matrix: &Matrix, tuning: &Tuning) -> Vec<u32> {
    let Order { effort, corners: most_corners, .. } = tuning.order;
    let items = matrix.items.len() as u32;
    let ranks = |key: &dyn Fn(usize) -> [u32; 3]| {
        let mut order: Vec<([u32; 3], u32)> = (0..items).map(|item| (key(item as usize), item)).collect();
        order.sort_unstable();
        let mut ranks = vec![0; order.len()];
        (0..).zip(order).for_each(|(rank, (_, item))| ranks[item as usize] = rank);
        ranks
    };
    let sizes = matrix.column_sizes();
    let scored = |ranks: Vec<u32>| (log_states(matrix, &sizes, &ranks), ranks);
    let own = scored((0..items).collect());
    if items < 3 {
        return own.1;
    }
    let Some(graph) = Graph::within_effort(matrix, |_| false, &tuning.order) else { return own.1 };
    let local = || (0..items).filter(|&item| !graph.is_hub[item as usize]);
    let furthest = |from: &[u32]| {
        local().max_by_key(|&item| (from[item as usize], std::cmp::Reverse(graph.degree(item))))
    };
    let start = furthest(&graph.distances(local().next().unwrap_or(0))).unwrap_or(0);
    let near = graph.distances(start);
    let mut corners: Vec<u32> = local().filter(|&item| item != start).collect();
    sort::by_key(&mut corners, |&item| (graph.degree(item), std::cmp::Reverse(near[item as usize])));
    let most = (effort / 8 / matrix.entries().len().max(1)).clamp(1, most_corners);
    let degree = corners.first().map_or(0, |&corner| graph.degree(corner)).max(graph.degree(start));
    corners.retain(|&corner| graph.degree(corner) <= degree);
    corners.truncate(most);
    corners.extend(furthest(&near).filter(|end| !corners.contains(end)));
    let others: Vec<Vec<u32>> = corners.iter().map(|&corner| graph.distances(corner)).collect();

    let mut best = own;
    let mut consider = |key: &dyn Fn(usize) -> [u32; 3]| {
        let candidate = scored(ranks(key));
        let is_better = candidate.0 < best.0;
        if is_better {
            best = candidate;
        }
        is_better
    };
    consider(&|item| [u32::from(near[item] == FAR), 0, 0]);
    let mut layers = None;
    for other in &others {
        consider(&|item| [near[item], other[item], 0]);
        if consider(&|item| [near[item] + other[item], near[item], 0]) {
            layers = Some(other);
        }
    }
    // In a box, the layers have rows of their own.
    if others.len() > 3 {
        for (layers, rows) in
            layers.into_iter().flat_map(|layers| others.iter().map(move |rows| (layers, rows)))
        {
            consider(&|item| [near[item] + layers[item], near[item] + rows[item], near[item]]);
        }
    }
    best.1
}

/// The logarithm of a guess at the states that an order meets. Each item on the frontier adds up
/// to one bit, the more the nearer it is to even odds of being covered already.
pub(super) fn log_states(matrix: &Matrix, sizes: &[u32], ranks: &[u32]) -> f64 {
    let mut begun = vec![(0, 0); ranks.len().max(1)];
    let mut later = vec![0; matrix.option_count()];
    // The options that begin at each rank, as a count and a linked list.
    for (option, begin) in (0..).zip(beginnings(matrix, ranks)) {
        let (count, first) = &mut begun[begin as usize];
        (*count, later[option as usize]) = (*count + 1, std::mem::replace(first, option));
    }
    // For each item: its options that have begun, its bits, and the last rank that met it.
    let mut items = vec![(0u32, 0.0f32, u32::MAX); sizes.len()];
    let mut met = vec![0; sizes.len() + 1];
    let (mut bits, mut total) = (0.0, f64::NEG_INFINITY);
    for (rank, (count, mut option)) in (0..).zip(begun).filter(|(_, (count, _))| *count > 0) {
        let mut met_count = 0;
        for _ in 0..count {
            for entry in matrix.option(option) {
                let (passed, _, last) = &mut items[entry.item()];
                (*passed, met[met_count]) = (*passed + 1, entry.item());
                met_count += usize::from(std::mem::replace(last, rank) != rank);
            }
            option = later[option as usize];
        }
        for &item in &met[..met_count] {
            let (passed, entropy, _) = &mut items[item];
            let share = *passed as f32 / sizes[item] as f32;
            let now = (4.0 * share * (1.0 - share)).max(0.0).sqrt();
            bits += f64::from(now) - f64::from(std::mem::replace(entropy, now));
        }
        let (high, low) = (total.max(0.6 * bits), total.min(0.6 * bits));
        total = high + (low - high).exp().ln_1p();
    }
    total
}

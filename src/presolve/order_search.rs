//! Looking for a better order than a grid's, for any sparse graph. Orders are judged by the frontiers that they make.

use super::adjacency::{adjacency, pairs};
use super::elimination_tree::EliminationTree;
use super::greedy_order::greedy_order;
use super::order::log_states;
use super::ranks::ranks_of;
use crate::model::matrix::Matrix;
use crate::tuning::Order;

/// The ticks for each entry and edge that making an order and scoring it take.
const TRIAL_COST: usize = 100;

/// About the ticks that [`better_order`] takes at least, since it always makes one trial.
pub(crate) fn least_reordering_ticks(matrix: &Matrix, tuning: &Order) -> u64 {
    if is_too_dense(matrix, tuning) {
        0
    } else {
        2 * TRIAL_COST as u64 * (matrix.entries().len() as u64 + pairs(matrix))
    }
}

fn is_too_dense(matrix: &Matrix, tuning: &Order) -> bool {
    pairs(matrix) > tuning.most_pairs_per_item * matrix.items.len() as u64
}

/// Ranks that promise far fewer states than these, if they are found in about so many ticks. Each round tries other orders.
pub(crate) fn better_order(
    matrix: &Matrix,
    ranks: &[u32],
    ticks: f64,
    round: u32,
    tuning: &Order,
) -> Option<Vec<u32>> {
    if matrix.items.len() < 3 || is_too_dense(matrix, tuning) {
        return None;
    }
    let ticks = ticks.min(tuning.most_ticks);
    let sizes = matrix.column_sizes();
    let edges = adjacency(matrix, |_| true);
    let trial_cost = TRIAL_COST * (matrix.entries().len() + edges.iter().map(Vec::len).sum::<usize>());
    let seeds = (0..=(ticks / trial_cost as f64) as u64).map(|trial| u64::from(round) << 32 | trial);
    let by_tree =
        EliminationTree::find(matrix, |_| true, ticks / 4.0, round, tuning).map(|tree| tree.postorder());
    let mut best = (log_states(matrix, &sizes, ranks) - tuning.least_gain.ln(), None);
    for mut order in by_tree.into_iter().chain(seeds.map(|seed| greedy_order(&edges, seed))) {
        // The frontier lies ahead of the position, so the reverse of an order is another matter.
        for _ in 0..2 {
            let ranks = ranks_of(&order);
            let score = log_states(matrix, &sizes, &ranks);
            if score < best.0 {
                best = (score, Some(ranks));
            }
            order.reverse();
        }
    }
    best.1
}

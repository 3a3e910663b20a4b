//! Independent parts of a problem, whose counts multiply.

use super::reduce::Gatherer;
use crate::model::matrix::Matrix;

/// The parts of a residual problem that share no item, the smallest first; `None` if it is one.
pub(crate) fn independent_parts(matrix: &Matrix) -> Option<Vec<Matrix>> {
    let mut leaders: Vec<u32> = (0..matrix.items.len() as u32).collect();
    for option in matrix.options() {
        let first = leader(&mut leaders, option[0].item);
        for entry in &option[1..] {
            let other = leader(&mut leaders, entry.item);
            leaders[other as usize] = first;
        }
    }
    let mut options: Vec<(u32, u32)> = (0..)
        .zip(matrix.options())
        .map(|(option, entries)| (leader(&mut leaders, entries[0].item), option))
        .collect();
    if options.iter().all(|option| option.0 == options[0].0) {
        return None;
    }
    options.sort_unstable();
    let mut gatherer = Gatherer::new(matrix);
    let part = |options: &[(u32, u32)]| {
        gatherer
            .gather(options.iter().map(|option| option.1).collect(), |item| Some(matrix.items[item]))
            .matrix
    };
    let mut parts: Vec<Matrix> = options.chunk_by(|a, b| a.0 == b.0).map(part).collect();
    parts.sort_by_key(|part| part.entries().len());
    Some(parts)
}

/// The root of a union-find forest, with the path to it halved.
pub(crate) fn leader(leaders: &mut [u32], mut node: u32) -> u32 {
    while leaders[node as usize] != node {
        leaders[node as usize] = leaders[leaders[node as usize] as usize];
        node = leaders[node as usize];
    }
    node
}

//! The connected components of a problem, whose counts multiply.

use super::residual::{Extractor, Residual};
use crate::model::matrix::Matrix;
use crate::sort;

/// The components of a residual problem, the smallest first; `None` if it is one.
pub(crate) fn components(matrix: &Matrix) -> Option<Vec<Matrix>> {
    Some(residual_components(matrix)?.into_iter().map(|component| component.matrix).collect())
}

/// As [`components`], each with the origins of its options and items.
pub(crate) fn residual_components(matrix: &Matrix) -> Option<Vec<Residual>> {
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
    let mut extractor = Extractor::new(matrix);
    let component = |options: &[(u32, u32)]| {
        extractor.extract(options.iter().map(|option| option.1).collect(), |item| Some(matrix.items[item]))
    };
    let mut components: Vec<Residual> = options.chunk_by(|a, b| a.0 == b.0).map(component).collect();
    sort::by_key(&mut components, |component| component.matrix.entries().len());
    Some(components)
}

/// The root of a union-find forest, with the path to it halved.
pub(crate) fn leader(leaders: &mut [u32], mut node: u32) -> u32 {
    while leaders[node as usize] != node {
        leaders[node as usize] = leaders[leaders[node as usize] as usize];
        node = leaders[node as usize];
    }
    node
}

//! Which items lie next to each other, judged only by the options that they share.
//!
//! Two items are alike in proportion to their shared options, and are neighbours unless a third is
//! more like both. On a board, that recovers the grid, whatever the pieces.

use smallvec::SmallVec;

use super::adjacency::pairs;
use super::ranks::ranks_of;
use crate::model::matrix::{Columns, Item, Matrix};
use crate::sort;
use crate::tuning::Order;

/// The distance of a hub.
pub(super) const FAR: u32 = u32::MAX / 4;

pub(crate) struct Graph {
    edges: Vec<SmallVec<[u32; 6]>>,
    /// Items that are tied loosely to many others, as a piece is to the cells. They have no edges.
    pub is_hub: Vec<bool>,
}

impl Graph {
    fn new(matrix: &Matrix, is_known_hub: fn(Item) -> bool, tuning: &Order) -> Self {
        let mut similar = most_similar(matrix, is_known_hub, tuning.similar_items);
        let best = |similar: &[(f32, u32)]| similar.first().map_or(0.0, |like| like.0);
        let mut bests: Vec<f32> = similar.iter().map(|similar| best(similar)).collect();
        sort::by(&mut bests, f32::total_cmp);
        let usual = bests.get(bests.len() / 2).copied().unwrap_or(0.0);
        let is_hub: Vec<bool> =
            similar.iter().map(|similar| best(similar) < tuning.hub_similarity * usual).collect();
        for (item, similar) in similar.iter_mut().enumerate() {
            similar.retain(|like| !is_hub[item] && !is_hub[like.1 as usize]);
        }

        let mut edges = vec![SmallVec::new(); similar.len()];
        for (item, near) in (0..).zip(&similar) {
            for &(similarity, other) in near {
                let closer = |of: u32| {
                    similar[of as usize]
                        .iter()
                        .take_while(|like| like.0 > similarity * 1.001)
                        .map(|like| like.1)
                };
                if !closer(item).any(|third| closer(other).any(|same| same == third))
                    && !edges[item as usize].contains(&other)
                {
                    edges[item as usize].push(other);
                    edges[other as usize].push(item);
                }
            }
        }
        Self { edges, is_hub }
    }

    /// The same graph with its items in this order.
    pub fn reordered(&self, items: &[u32]) -> Self {
        let ranks = ranks_of(items);
        let edges = |&item: &u32| self.neighbours(item).iter().map(|&other| ranks[other as usize]).collect();
        Self {
            edges: items.iter().map(edges).collect(),
            is_hub: items.iter().map(|&item| self.is_hub[item as usize]).collect(),
        }
    }

    /// `None` if comparing the items takes too long. It takes the squares of the options' lengths. Some items may be
    /// known to be hubs.
    pub fn within_effort(matrix: &Matrix, is_known_hub: fn(Item) -> bool, tuning: &Order) -> Option<Self> {
        (pairs(matrix) <= 25 * tuning.effort as u64).then(|| Self::new(matrix, is_known_hub, tuning))
    }

    pub fn neighbours(&self, item: u32) -> &[u32] {
        &self.edges[item as usize]
    }

    pub fn degree(&self, item: u32) -> usize {
        self.edges[item as usize].len()
    }

    /// Steps from `start` to each item. What it cannot reach is numbered on, part by part; hubs are [`FAR`].
    pub fn distances(&self, start: u32) -> Vec<u32> {
        let mut distances = vec![FAR; self.edges.len()];
        let (mut queue, mut next, mut furthest) = (Vec::new(), 0, 0);
        for seed in std::iter::once(start).chain(0..self.edges.len() as u32) {
            if distances[seed as usize] != FAR || self.is_hub[seed as usize] {
                continue;
            }
            distances[seed as usize] = furthest;
            queue.push(seed);
            while let Some(&item) = queue.get(next) {
                (next, furthest) = (next + 1, distances[item as usize] + 1);
                for &other in &self.edges[item as usize] {
                    if distances[other as usize] == FAR {
                        distances[other as usize] = furthest;
                        queue.push(other);
                    }
                }
            }
        }
        distances
    }
}

/// For each item, the others that are most like it, by the cosine of their columns.
fn most_similar(matrix: &Matrix, is_known_hub: fn(Item) -> bool, kept: usize) -> Vec<Vec<(f32, u32)>> {
    let columns = Columns::new(matrix);
    let roots: Vec<f32> =
        (0..matrix.items.len()).map(|item| (columns.of(item).len() as f32).sqrt()).collect();
    let (mut shared, mut met) = (vec![0u32; roots.len()], Vec::new());
    let is_compared = |item: usize| !is_known_hub(matrix.items[item]);
    let similar = |item: usize| {
        if !is_compared(item) {
            return Vec::new();
        }
        for entry in columns.of(item).iter().flat_map(|&option| matrix.option(option)) {
            if shared[entry.item()] == 0 {
                met.push(entry.item);
            }
            shared[entry.item()] += 1;
        }
        let like = |other: u32| {
            (
                std::mem::take(&mut shared[other as usize]) as f32 / (roots[item] * roots[other as usize]),
                other,
            )
        };
        let mut likes: Vec<(f32, u32)> = met
            .drain(..)
            .map(like)
            .filter(|like| like.1 as usize != item && is_compared(like.1 as usize))
            .collect();
        crate::sort::by(&mut likes, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        likes[..likes.len().min(kept)].to_vec()
    };
    (0..roots.len()).map(similar).collect()
}

//! A tree decomposition, by eliminating items one at a time. Eliminating an item makes its neighbours, its *separator*,
//! adjacent to each other. The items under it in the tree then meet the rest only through that separator.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::adjacency::{adjacency, pairs};
use super::ranks::ranks_of;
use crate::model::matrix::{Entry, Matrix};
use crate::sort;
use crate::tuning::Order;

/// The ticks that looking at a neighbour takes.
const NEIGHBOUR_COST: u64 = 6;

/// Which item goes next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    FewestNeighbours,
    /// The one whose neighbours lack the fewest edges. It is slower, and its separators are smaller.
    LeastFill,
}

pub(crate) struct EliminationTree {
    /// All items, each before those of its separator.
    pub order: Vec<u32>,
    /// By item, ascending.
    pub separators: Vec<Vec<u32>>,
}

impl EliminationTree {
    /// The best that is found within so many ticks and a share of what its tables would take. `None` if the items have
    /// too many neighbours. Each round tries others. Entries that `matters` rejects are left out.
    pub fn find(
        matrix: &Matrix,
        matters: impl Fn(Entry) -> bool,
        most_ticks: f64,
        round: u32,
        tuning: &Order,
    ) -> Option<Self> {
        if pairs(matrix) > tuning.most_eliminated_pairs * matrix.items.len() as u64 {
            return None;
        }
        let edges = adjacency(matrix, matters);
        let mut ticks = 0;
        let mut best =
            Self::eliminate(edges.clone(), (Rule::FewestNeighbours, 0), &mut ticks, u64::MAX, tuning)?;
        for seed in u64::from(round) << 32.. {
            if ticks as f64 >= most_ticks.min(tuning.effort_per_state * best.states()) {
                break;
            }
            let other = Self::eliminate(
                edges.clone(),
                (Rule::LeastFill, seed),
                &mut ticks,
                most_ticks as u64,
                tuning,
            );
            best = other.filter(|other| other.states() < best.states()).unwrap_or(best);
        }
        Some(best)
    }

    /// The states in all its tables, if each item has two.
    fn states(&self) -> f64 {
        self.separators.iter().map(|separator| (separator.len() as f64 + 1.0).exp2()).sum()
    }

    /// `None` if a separator is too large, or the ticks pass `most`.
    fn eliminate(
        mut edges: Vec<Vec<u32>>,
        (rule, seed): (Rule, u64),
        ticks: &mut u64,
        most: u64,
        tuning: &Order,
    ) -> Option<Self> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut score = |edges: &[Vec<u32>], item: usize, ticks: &mut u64| {
            let own = &edges[item];
            let missing = |&first: &u32| {
                own.iter().filter(|second| edges[first as usize].binary_search(second).is_err()).count() - 1
            };
            let score = match rule {
                _ if own.len() > tuning.most_separator => usize::MAX,
                Rule::FewestNeighbours => own.len(),
                Rule::LeastFill => {
                    *ticks += 2 * NEIGHBOUR_COST * own.len().pow(2) as u64;
                    own.iter().map(missing).sum()
                }
            };
            *ticks += 10 * NEIGHBOUR_COST;
            (score, rng.u32(..))
        };
        // An item's score is `None` once it is eliminated. The heap also has scores that are out of date.
        let mut scores = Vec::from_iter((0..edges.len()).map(|item| Some(score(&edges, item, ticks))));
        let mut heap = BinaryHeap::from_iter(scores.iter().copied().zip(0u32..).map(Reverse));
        let mut order = Vec::new();
        while let Some(Reverse((own, item))) = heap.pop() {
            if own != scores[item as usize] {
                continue;
            }
            let separator = std::mem::take(&mut edges[item as usize]);
            if separator.len() > tuning.most_separator || *ticks > most {
                return None;
            }
            for &neighbour in &separator {
                let theirs = &mut edges[neighbour as usize];
                if let Ok(place) = theirs.binary_search(&item) {
                    theirs.remove(place);
                }
                for &other in separator.iter().filter(|&&other| other != neighbour) {
                    if let Err(place) = theirs.binary_search(&other) {
                        theirs.insert(place, other);
                    }
                }
            }
            for &neighbour in &separator {
                scores[neighbour as usize] = Some(score(&edges, neighbour as usize, ticks));
                heap.push(Reverse((scores[neighbour as usize], neighbour)));
            }
            *ticks += NEIGHBOUR_COST * separator.len().pow(2) as u64;
            (edges[item as usize], scores[item as usize]) = (separator, None);
            order.push(item);
        }
        Some(Self { order, separators: edges })
    }

    /// Each item's place in the order.
    pub fn ranks(&self) -> Vec<u32> {
        ranks_of(&self.order)
    }

    /// The order in which each subtree is done before the next is begun, the larger first. Then few are open at once.
    pub(super) fn postorder(&self) -> Vec<u32> {
        let ranks = self.ranks();
        let root = self.order.len();
        let mut children = vec![Vec::new(); root + 1];
        let mut sizes = vec![1; root + 1];
        for &item in &self.order {
            let parent = self.separators[item as usize].iter().min_by_key(|&&other| ranks[other as usize]);
            let parent = parent.map_or(root, |&parent| parent as usize);
            children[parent].push(item);
            sizes[parent] += sizes[item as usize];
        }
        // The reverse of a preorder that takes the smaller subtrees first.
        let mut order = Vec::new();
        let mut stack = vec![root as u32];
        while let Some(item) = stack.pop() {
            order.extend((item as usize != root).then_some(item));
            sort::by_key(&mut children[item as usize], |&child| Reverse(sizes[child as usize]));
            stack.append(&mut children[item as usize]);
        }
        order.reverse();
        order
    }
}

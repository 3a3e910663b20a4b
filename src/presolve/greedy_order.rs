//! An order for a graph that is no grid: the next item is always one that widens the frontier least.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Of equally good items, one that the frontier came near early goes first, give or take this many random steps.
const JITTERS: [u32; 4] = [1, 8, 64, 1 << 20];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Unreached,
    Frontier,
    Ordered,
}

struct Search<'a> {
    edges: &'a [Vec<u32>],
    stages: Vec<Stage>,
    /// For each item, how many of itself and its neighbours are unreached, and its place among equals.
    growths: Vec<u32>,
    ties: Vec<Option<u32>>,
    /// Growths only fall, so an item's first entry to come out is its latest.
    heap: BinaryHeap<Reverse<(u32, u32, u32)>>,
    order: Vec<u32>,
    rng: fastrand::Rng,
    jitter: u32,
}

impl Search<'_> {
    fn reach(&mut self, item: u32) {
        if self.stages[item as usize] != Stage::Unreached {
            return;
        }
        self.stages[item as usize] = Stage::Frontier;
        for &near in self.edges[item as usize].iter().chain([&item]) {
            self.growths[near as usize] -= 1;
            let tie =
                self.ties[near as usize].get_or_insert(self.order.len() as u32 + self.rng.u32(..self.jitter));
            self.heap.push(Reverse((self.growths[near as usize], *tie, near)));
        }
    }
}

/// The seed picks the first item, and breaks ties.
pub(super) fn greedy_order(edges: &[Vec<u32>], seed: u64) -> Vec<u32> {
    let mut search = Search {
        edges,
        stages: vec![Stage::Unreached; edges.len()],
        growths: edges.iter().map(|neighbours| neighbours.len() as u32 + 1).collect(),
        ties: vec![None; edges.len()],
        heap: BinaryHeap::new(),
        order: Vec::new(),
        rng: fastrand::Rng::with_seed(seed),
        jitter: JITTERS[seed as usize % JITTERS.len()],
    };
    let items = edges.len() as u32;
    for start in std::iter::once(search.rng.u32(..items)).chain(0..items) {
        search.reach(start);
        while let Some(Reverse((_, _, item))) = search.heap.pop() {
            if search.stages[item as usize] != Stage::Ordered {
                edges[item as usize].iter().chain([&item]).for_each(|&near| search.reach(near));
                search.stages[item as usize] = Stage::Ordered;
                search.order.push(item);
            }
        }
    }
    search.order
}

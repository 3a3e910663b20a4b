//! Bipartite matching with capacities, of greatest weight where the weights lie on one side.
//!
//! The sets of suppliers that can be matched form a matroid. So taking the heaviest first, and
//! never unmatching one, is optimal; augmenting paths only move earlier ones out of the way.

use smallvec::SmallVec;

use crate::sort;

/// A node on the weighted side: `copies` equal things, each worth `weight` when matched.
#[derive(Clone, Copy)]
pub(super) struct Supplier {
    pub copies: usize,
    pub weight: usize,
}

/// So many copies of a supplier go to a receiver.
pub(super) struct Pair {
    pub supplier: usize,
    pub receiver: usize,
    pub copies: usize,
}

/// Edges are asked for only as the search needs them, since testing one may be costly:
/// `next_edge(supplier, from)` gives the supplier's first receiver that is not below `from`.
pub(super) fn heaviest_matching(
    suppliers: &[Supplier],
    capacities: &[usize],
    next_edge: impl FnMut(usize, usize) -> Option<usize>,
) -> Vec<Pair> {
    let mut graph = Graph {
        next_edge,
        suppliers: vec![SupplierState::default(); suppliers.len()],
        receivers: capacities.iter().map(|&room| ReceiverState { room, ..Default::default() }).collect(),
        search: 0,
    };
    let mut order: Vec<usize> = (0..suppliers.len()).collect();
    sort::by_key(&mut order, |&supplier| std::cmp::Reverse(suppliers[supplier].weight));
    for supplier in order {
        let mut copies = suppliers[supplier].copies;
        while copies > 0
            && let Some(end) = graph.find_path(supplier)
        {
            copies -= graph.augment(supplier, end, copies);
        }
    }
    let mut pairs = Vec::new();
    for (receiver, state) in graph.receivers.into_iter().enumerate() {
        pairs.extend(state.held.into_iter().map(|(supplier, copies)| Pair { supplier, receiver, copies }));
    }
    pairs
}

struct Graph<F> {
    next_edge: F,
    suppliers: Vec<SupplierState>,
    receivers: Vec<ReceiverState>,
    search: usize,
}

#[derive(Clone, Default)]
struct SupplierState {
    edges: Vec<u32>,
    has_all_edges: bool,
    /// The edges before this lead to receivers that are full, and those stay full.
    first_free: usize,
    /// The last search that came here, and the receiver that it came from.
    seen: usize,
    via: usize,
}

#[derive(Default)]
struct ReceiverState {
    room: usize,
    /// Suppliers, each with its positive number of copies here.
    held: SmallVec<[(usize, usize); 1]>,
    seen: usize,
    via: usize,
}

/// Marks a supplier that a failed search reached. No later path can lead on from it.
const CLOSED: usize = usize::MAX;

impl<F: FnMut(usize, usize) -> Option<usize>> Graph<F> {
    fn edge(&mut self, supplier: usize, index: usize) -> Option<usize> {
        let state = &mut self.suppliers[supplier];
        if index == state.edges.len() && !state.has_all_edges {
            let next = (self.next_edge)(supplier, state.edges.last().map_or(0, |&last| last as usize + 1));
            state.has_all_edges = next.is_none();
            state.edges.extend(next.map(|receiver| receiver as u32));
        }
        state.edges.get(index).map(|&receiver| receiver as usize)
    }

    /// A receiver with room that a supplier has an edge to.
    fn free_receiver(&mut self, supplier: usize) -> Option<usize> {
        loop {
            let receiver = self.edge(supplier, self.suppliers[supplier].first_free)?;
            if self.receivers[receiver].room > 0 {
                self.receivers[receiver].via = supplier;
                return Some(receiver);
            }
            self.suppliers[supplier].first_free += 1;
        }
    }

    /// Searches breadth first for a receiver with room, and looks for one from each supplier as soon as it is reached.
    fn find_path(&mut self, start: usize) -> Option<usize> {
        if let Some(end) = self.free_receiver(start) {
            return Some(end);
        }
        self.search += 1;
        self.suppliers[start].seen = self.search;
        let mut reached = vec![start];
        let mut next = 0;
        while let Some(&supplier) = reached.get(next) {
            next += 1;
            // This supplier has no free receiver, so all its edges are known.
            for index in 0..self.suppliers[supplier].edges.len() {
                let receiver = self.suppliers[supplier].edges[index] as usize;
                let state = &mut self.receivers[receiver];
                if state.seen == self.search {
                    continue;
                }
                (state.seen, state.via) = (self.search, supplier);
                for held in 0..state.held.len() {
                    let holder = self.receivers[receiver].held[held].0;
                    if self.suppliers[holder].seen < self.search {
                        (self.suppliers[holder].seen, self.suppliers[holder].via) = (self.search, receiver);
                        reached.push(holder);
                        if let Some(end) = self.free_receiver(holder) {
                            return Some(end);
                        }
                    }
                }
            }
        }
        reached.into_iter().for_each(|supplier| self.suppliers[supplier].seen = CLOSED);
        None
    }

    /// Moves as many copies along the path as it carries, and returns that number.
    fn augment(&mut self, start: usize, end: usize, most: usize) -> usize {
        let mut copies = most.min(self.receivers[end].room);
        let mut supplier = self.receivers[end].via;
        while supplier != start {
            let from = self.suppliers[supplier].via;
            copies = copies.min(*self.held(from, supplier));
            supplier = self.receivers[from].via;
        }
        self.receivers[end].room -= copies;
        let mut receiver = end;
        loop {
            let supplier = self.receivers[receiver].via;
            *self.held(receiver, supplier) += copies;
            if supplier == start {
                return copies;
            }
            receiver = self.suppliers[supplier].via;
            *self.held(receiver, supplier) -= copies;
            self.receivers[receiver].held.retain(|held| held.1 > 0);
        }
    }

    fn held(&mut self, receiver: usize, supplier: usize) -> &mut usize {
        let held = &mut self.receivers[receiver].held;
        let index = held.iter().position(|held| held.0 == supplier).unwrap_or_else(|| {
            held.push((supplier, 0));
            held.len() - 1
        });
        &mut held[index].1
    }
}

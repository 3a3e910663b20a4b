//! Solutions by their numbers, from a count that has kept its layers.
//!
//! A state's count is the sum of those of the states that lead to it, so a number picks a path from the end back to the
//! start. Nothing links a state to those, so each step reads the layers before it. That suits a few solutions, and
//! costs the count next to nothing.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::blocks::{ListBlock, Part, StateBlock};
use super::kept::{Kept, KeptLayer};
use super::lists::hubs::{Hubs, INDEX_BITS};
use crate::engine::frontier::key::Key;
use crate::engine::frontier::transitions::{SKIP, Transitions};
use crate::engine::roles::Tracer;

/// The ticks that reading a list takes, and trying the moves of a state.
const LIST_COST: u64 = 2;
const STATE_COST: u64 = 30;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State<const N: usize> {
    position: u32,
    key: Key<N>,
}

/// A move from a state, by its option, with that state's count.
type Edge<const N: usize> = ((State<N>, u32), u64);

pub(super) struct Trace<const N: usize> {
    transitions: Transitions<N>,
    hubs: Hubs<N>,
    layers: Vec<KeptLayer<N>>,
    count: u64,
    widest_move: u32,
    /// The edges into the states that paths have met.
    edges: HashMap<State<N>, Vec<Edge<N>>>,
    ticks: u64,
}

impl<const N: usize> Trace<N> {
    pub fn new(transitions: Transitions<N>, hubs: Hubs<N>, kept: Kept<N>, count: u64) -> Self {
        Self {
            widest_move: transitions.widest_move(),
            transitions,
            hubs,
            layers: kept.layers,
            count,
            edges: HashMap::default(),
            ticks: 0,
        }
    }

    /// In an order that does not depend on how the layers were filled. Their counts add up to `count`.
    fn edges_into(&mut self, target: State<N>, count: u64) -> Vec<Edge<N>> {
        let Self { transitions, hubs, widest_move, .. } = self;
        let mut edges = BTreeMap::<(State<N>, u32), u64>::new();
        let mut missing = count;
        for position in (0..target.position).rev() {
            let may_precede = |key: Key<N>| {
                transitions.may_precede(key, target.position - position, target.key, *widest_move)
            };
            let leads_there = |outline: Key<N>| {
                let mut leads = target.position >= hubs.tail;
                transitions.for_each_fit(position, outline, |page, index| {
                    let next = transitions
                        .make(page, index, outline)
                        .and_then(|key| transitions.advance(position, key, hubs.tail));
                    leads |= next.is_some_and(|(next, key)| {
                        next == target.position && key.without(hubs.mask) == target.key.without(hubs.mask)
                    });
                });
                leads
            };
            let Part { lists, states } = &self.layers[position as usize].part;
            let whole = states.iter().map(StateBlock::len::<N>);
            self.ticks +=
                LIST_COST * lists.iter().map(|block| block.heads.len()).chain(whole).sum::<usize>() as u64;
            let states = states.iter().flat_map(StateBlock::states).map(|(key, count)| (key, count[0]));
            let lists = lists
                .iter()
                .flat_map(ListBlock::lists)
                .filter(|list| may_precede(list.0) && leads_there(list.0));
            let listed =
                lists.flat_map(|(outline, entries)| entries.iter().map(move |&entry| (outline, entry)));
            let listed = listed.map(|(outline, entry)| (hubs.key(outline, entry), entry >> INDEX_BITS));
            for (key, count) in listed.chain(states.filter(|state| may_precede(state.0))) {
                self.ticks += STATE_COST;
                transitions.for_each_move(position, key, |(page, index), next, next_key| {
                    // What is left of a key at the end means nothing.
                    if next == target.position && (next_key == target.key || next == transitions.end()) {
                        *edges
                            .entry((State { position, key }, transitions.option(page, index)))
                            .or_default() += count;
                        missing -= count;
                    }
                });
            }
            if missing == 0 {
                break;
            }
        }
        edges.into_iter().collect()
    }
}

impl<const N: usize> Tracer for Trace<N> {
    fn count(&self) -> u64 {
        self.count
    }

    fn solution(&mut self, mut rank: u64) -> Vec<u32> {
        let mut state = State { position: self.transitions.end(), key: Key::ZERO };
        let mut count = self.count;
        let mut options = Vec::new();
        while state.position > 0 {
            if !self.edges.contains_key(&state) {
                let edges = self.edges_into(state, count);
                self.edges.insert(state, edges);
            }
            let holds_rank = |edge: &&Edge<N>| rank.checked_sub(edge.1).map(|rest| rank = rest).is_none();
            let option;
            ((state, option), count) =
                *self.edges[&state].iter().find(holds_rank).expect("the rank is below the count");
            options.extend((option != SKIP).then_some(option));
        }
        options
    }

    fn ticks(&self) -> u64 {
        self.ticks
    }
}

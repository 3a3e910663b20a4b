//! The top-left rule for one solution, with a table of the states that have led to none.
//!
//! The table keeps whole keys, since a hash alone could prove a false "no solution". It outlives restarts, so those
//! lose next to nothing, and each tries the moves in another order.

use super::key::Key;
use super::layout::{StateLayout, with_words};
use super::transitions::{SKIP, Transitions};
use crate::engine::roles::{Budget, Finder, FinderKind, FinderSetup, Outcome, in_steps};
use crate::presolve::find_order;

pub(super) const METHOD: FinderKind = FinderKind {
    name: "dead frontiers",
    start_per_entry: 400,
    copies: 4,
    needs_presolve: true,
    weight: |_, tuning| tuning.dead_frontiers.weight,
    new: start,
};

fn start(setup: FinderSetup<'_>) -> Box<dyn Finder + '_> {
    let matrix = &setup.problem.matrix;
    let ranks = find_order(matrix, setup.tuning);
    match StateLayout::new(matrix, |item| ranks[item as usize]) {
        Ok(layout) => with_words!(layout.words(), N => Box::new(Search::<N>::new(setup, &layout))),
        Err(_) => Box::new(TooWide),
    }
}

struct TooWide;

impl Finder for TooWide {
    fn advance(&mut self, _: u64, _: &dyn Budget) -> Option<Outcome> {
        Some(Outcome::GaveUp)
    }
}

/// A position and a key.
type State<const N: usize> = (u32, Key<N>);

/// Dead states, each with the nodes that a search with no table would have under it. A state has one slot, and takes
/// that over from any other.
struct Table<const N: usize> {
    slots: Vec<Slot<N>>,
    /// A byte of the hash of each slot's state. Most look-ups fail, and these stay in the cache while the slots do not.
    tags: Vec<u8>,
    most_slots: usize,
    insertions: usize,
}

#[derive(Clone, Copy)]
struct Slot<const N: usize> {
    key: Key<N>,
    position: u32,
    nodes: f32,
}

impl<const N: usize> Table<N> {
    const EMPTY: Slot<N> = Slot { key: Key::ZERO, position: u32::MAX, nodes: 0.0 };

    fn new(slots: usize, most_slots: usize) -> Self {
        Self { slots: vec![Self::EMPTY; slots], tags: vec![0; slots], most_slots, insertions: 0 }
    }

    /// A state's place and its tag.
    fn locate(&self, (position, key): State<N>) -> (usize, u8) {
        let hash = key.hash().wrapping_add(u64::from(position).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let scaled = u128::from(hash) * self.slots.len() as u128;
        ((scaled >> 64) as usize, (scaled >> 56) as u8)
    }

    fn get(&self, state: State<N>) -> Option<f32> {
        let (place, tag) = self.locate(state);
        let slot = (self.tags[place] == tag).then(|| self.slots[place])?;
        ((slot.position, slot.key) == state).then_some(slot.nodes)
    }

    fn insert(&mut self, (position, key): State<N>, nodes: f32) {
        self.insertions += 1;
        if 2 * self.insertions > self.slots.len() && 4 * self.slots.len() <= self.most_slots {
            let larger =
                Self { insertions: self.insertions, ..Self::new(4 * self.slots.len(), self.most_slots) };
            let slots = std::mem::replace(self, larger).slots;
            slots.into_iter().filter(|slot| slot.position != u32::MAX).for_each(|slot| self.put(slot));
        }
        self.put(Slot { key, position, nodes });
    }

    fn put(&mut self, slot: Slot<N>) {
        let (place, tag) = self.locate((slot.position, slot.key));
        (self.slots[place], self.tags[place]) = (slot, tag);
    }
}

struct Level<const N: usize> {
    state: State<N>,
    /// Where its moves begin in `Search::moves`.
    first_move: usize,
    /// The option of the move that led here.
    option: u32,
    /// What `Search::plain_nodes` was before this one.
    plain_nodes: f64,
}

struct Search<'m, const N: usize> {
    setup: FinderSetup<'m>,
    transitions: Transitions<N>,
    /// The ticks that finding the moves of each position takes.
    fitting_costs: Vec<u64>,
    dead: Table<N>,
    levels: Vec<Level<N>>,
    /// The moves that the levels have yet to make: an option, and the state that it leads to.
    moves: Vec<(u32, State<N>)>,
    rng: fastrand::Rng,
    nodes: u64,
    next_restart: u64,
    /// The nodes that a search with no table would have had.
    plain_nodes: f64,
}

impl<'m, const N: usize> Search<'m, N> {
    const START: (u32, State<N>) = (SKIP, (0, Key::ZERO));

    fn new(setup: FinderSetup<'m>, layout: &StateLayout) -> Self {
        let most_slots = setup.bytes.min(setup.tuning.dead_frontiers.most_bytes) / size_of::<Slot<N>>();
        let transitions = Transitions::new(&setup.problem.matrix, layout, setup.tuning);
        Self {
            setup,
            fitting_costs: (0..=transitions.end())
                .map(|position| transitions.fitting_cost(position))
                .collect(),
            transitions,
            dead: Table::new(4, most_slots),
            levels: Vec::new(),
            moves: vec![Self::START],
            rng: fastrand::Rng::with_seed(setup.seed),
            nodes: 0,
            next_restart: setup.tuning.dead_frontiers.first_restart_nodes,
            plain_nodes: 0.0,
        }
    }

    /// Makes one move, or leaves a level that has none left.
    fn step(&mut self, ticks: &mut u64) -> Option<Outcome> {
        let tuning = &self.setup.tuning.dead_frontiers;
        if let Some(level) = self.levels.pop_if(|level| level.first_move == self.moves.len()) {
            let nodes = self.plain_nodes - level.plain_nodes;
            if nodes >= tuning.least_nodes {
                self.dead.insert(level.state, nodes as f32);
                *ticks += 30;
            }
            return None;
        }
        if self.nodes >= self.next_restart && !self.moves.is_empty() {
            // Runs grow without bound, so the search ends even if the table forgets.
            self.next_restart = 2 * self.nodes + 1;
            self.levels.clear();
            self.moves = vec![Self::START];
        }
        let Some((option, state)) = self.moves.pop() else { return Some(Outcome::NoSolution(None)) };
        if state.0 == self.transitions.end() {
            let options = self.levels.iter().map(|level| level.option).chain([option]);
            return Some(Outcome::found(self.setup.problem, options.filter(|&option| option != SKIP)));
        }
        *ticks += 45;
        if let Some(nodes) = self.dead.get(state) {
            self.plain_nodes += f64::from(nodes);
            // A sum that has outgrown the precision for single nodes would keep small subtrees out of the table.
            self.plain_nodes = self.plain_nodes.min(1e4 * self.nodes as f64);
            return None;
        }
        let Self { transitions, fitting_costs, moves, rng, .. } = self;
        let first_move = moves.len();
        *ticks += fitting_costs[state.0 as usize];
        transitions.for_each_move(state.0, state.1, |(page, index), next, key| {
            *ticks += 12 * N as u64 + fitting_costs[next as usize];
            if next == transitions.end() || transitions.has_move(next, key) {
                moves.push((transitions.option(page, index), (next, key)));
            }
        });
        rng.shuffle(&mut moves[first_move..]);
        self.levels.push(Level { state, first_move, option, plain_nodes: self.plain_nodes });
        self.plain_nodes += 1.0;
        self.nodes += 1;
        None
    }
}

impl<const N: usize> Finder for Search<'_, N> {
    fn advance(&mut self, ticks: u64, budget: &dyn Budget) -> Option<Outcome> {
        in_steps(ticks, budget, self.setup.tuning, |spent| self.step(spent))
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn promise(&self) -> f64 {
        let tuning = &self.setup.tuning.dead_frontiers;
        let gain = (self.plain_nodes + 1.0) / (self.nodes + 1) as f64;
        // Its nodes are cheap only while its keys are short.
        gain.powi(tuning.gain_power).min(tuning.most_promise) / (N as f64 / 2.0).max(1.0)
    }
}

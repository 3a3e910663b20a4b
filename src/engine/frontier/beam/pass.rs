//! One pass of a beam, from the empty state until it solves the problem or dies out.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};

use super::credits::Credits;
use super::moves::{Moves, has_bit};
use crate::tuning;

/// The parent and the option of the empty state.
const NONE: u32 = u32::MAX;

pub(super) enum Ending {
    Solved(Vec<u32>),
    Died {
        /// No state was dropped for lack of room, so a wider pass would do no better.
        was_exhaustive: bool,
    },
}

/// A state that is not made until it is expanded.
#[derive(Clone, Copy)]
struct Candidate {
    score: f32,
    /// The score with its noise.
    rank: f32,
    parent: u32,
    option: u32,
    /// Of its cells, and of the rest.
    hashes: [u64; 2],
}

struct Waiting {
    candidates: Vec<Candidate>,
    /// The rank below which a candidate has no chance.
    floor: f32,
}

pub(super) struct Pass {
    tuning: &'static tuning::Beam,
    width: f64,
    seed: u64,
    /// By the cells that they have covered. A move that covers none counts as one.
    waiting: BTreeMap<u32, Waiting>,
    layer: u32,
    /// This layer's candidates, the best last.
    current: Vec<Candidate>,
    room: usize,
    seen: HashSet<u64>,
    alike: HashMap<u64, u32>,
    /// For each state that has had children: its parent and its option.
    history: Vec<(u32, u32)>,
    /// The words of the later ones among those, from the number `first_kept` on.
    states: Vec<u32>,
    first_kept: usize,
    words: usize,
    /// For each recent layer: its number, and its first state's.
    layers: VecDeque<(u32, usize)>,
    longest_move: u32,
    is_exhaustive: bool,
    state: Vec<u32>,
    blocked: Vec<u64>,
    open_neighbours: Vec<u32>,
    /// The pairs of neighbours that a move loses for each of its cells, in the mean over a whole solution.
    pairs_per_cell: f32,
}

impl Pass {
    pub fn new(moves: &Moves, width: f64, seed: u64, tuning: &'static tuning::Beam) -> Self {
        let start = Candidate { score: 0.0, rank: 0.0, parent: NONE, option: NONE, hashes: [0; 2] };
        let pairs = moves.neighbours.iter().map(Vec::len).sum::<usize>() / 2;
        Self {
            tuning,
            width,
            seed: seed | 1,
            waiting: BTreeMap::new(),
            layer: 0,
            current: vec![start],
            room: 1,
            seen: HashSet::default(),
            alike: HashMap::default(),
            history: Vec::new(),
            states: Vec::new(),
            first_kept: 0,
            words: moves.words,
            layers: VecDeque::from([(0, 0)]),
            longest_move: 1,
            is_exhaustive: true,
            state: vec![0; moves.words],
            blocked: Vec::new(),
            open_neighbours: Vec::new(),
            pairs_per_cell: pairs as f32 / moves.cells.max(1) as f32,
        }
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        let candidates = self.longest_move as usize * 2 * self.tuning.candidates_per_state * self.seen.len();
        8 * self.history.capacity() + 4 * self.states.capacity() + size_of::<Candidate>() * candidates
    }

    /// The last states that had a move.
    pub fn last_states(&self) -> impl Iterator<Item = &[u32]> + Clone {
        self.states.chunks(self.words).rev().take(self.width as usize + 1)
    }

    /// About how many more options it would have needed.
    pub fn shortfall(&self, moves: &Moves) -> f64 {
        let depth = self.path(self.history.len().checked_sub(1).map_or(NONE, |last| last as u32)).count() + 1;
        f64::from(moves.cells.saturating_sub(self.layer).max(1)) * depth as f64 / f64::from(self.layer.max(1))
    }

    fn path(&self, state: u32) -> impl Iterator<Item = u32> {
        let step = |state: u32| self.history.get(state as usize).copied();
        std::iter::successors(step(state), move |&(parent, _)| step(parent))
            .map(|step| step.1)
            .filter(|&option| option != NONE)
    }

    /// The states that a layer keeps.
    fn width_at(&self, moves: &Moves, layer: u32) -> usize {
        let left = f64::from(moves.cells.saturating_sub(layer)) / f64::from(moves.cells.max(1));
        (self.width / left.max(self.tuning.end_widening.recip())).ceil() as usize
    }

    /// Expands one state, or begins the next layer.
    pub fn step(&mut self, moves: &mut Moves, credits: &mut Credits, ticks: &mut u64) -> Option<Ending> {
        let Some(candidate) = self.current.pop_if(|_| self.room > 0) else {
            self.is_exhaustive &= self.current.is_empty();
            return self.next_layer(moves, ticks);
        };
        *ticks += 30;
        if !self.seen.insert(candidate.hashes[0] ^ candidate.hashes[1].rotate_left(32)) {
            return None;
        }
        let alike = self.alike.entry(candidate.hashes[0]).or_default();
        *alike += 1;
        if *alike > self.tuning.most_alike.max((self.width / 100.0) as u32) {
            self.is_exhaustive = false;
            return None;
        }
        if candidate.parent != NONE {
            let start = (candidate.parent as usize - self.first_kept) * self.words;
            self.state.copy_from_slice(&self.states[start..][..self.words]);
            moves.apply(&mut self.state, candidate.option);
        }
        *ticks += 40 + self.words as u64;
        let Some(position) = moves.position(&self.state, ticks) else {
            let last = Some(candidate.option).filter(|&option| option != NONE);
            return Some(Ending::Solved(self.path(candidate.parent).chain(last).collect()));
        };
        if self.expand(moves, credits, position, candidate, ticks) {
            self.history.push((candidate.parent, candidate.option));
            self.states.extend(&self.state);
            self.room -= 1;
        }
        None
    }

    fn next_layer(&mut self, moves: &Moves, ticks: &mut u64) -> Option<Ending> {
        let Some((layer, Waiting { mut candidates, .. })) = self.waiting.pop_first() else {
            return Some(Ending::Died { was_exhaustive: self.is_exhaustive });
        };
        *ticks += 100 + 30 * candidates.len() as u64;
        candidates.sort_unstable_by(by_rank);
        self.current = candidates;
        self.layer = layer;
        self.room = self.width_at(moves, layer);
        self.seen.clear();
        self.alike.clear();
        while self.layers.front().is_some_and(|first| first.0 + self.longest_move < layer) {
            self.layers.pop_front();
        }
        self.layers.push_back((layer, self.history.len()));
        let unneeded = (self.layers[0].1 - self.first_kept) * self.words;
        if 2 * unneeded > self.states.len() {
            self.states.drain(..unneeded);
            self.first_kept = self.layers[0].1;
        }
        None
    }

    /// Offers the children of `self.state`. Returns whether it has any.
    fn expand(
        &mut self,
        moves: &Moves,
        credits: &mut Credits,
        position: usize,
        parent: Candidate,
        ticks: &mut u64,
    ) -> bool {
        let table = moves.table(position);
        let state = std::mem::take(&mut self.state);
        let words = table.moves.len().div_ceil(64);
        self.blocked.clear();
        self.blocked.resize(words, 0);
        self.open_neighbours.clear();
        for (place, &cell) in table.cells.iter().enumerate() {
            let mut open = 0;
            if has_bit(&state, cell) {
                self.blocked
                    .iter_mut()
                    .zip(&table.covering[place * words..])
                    .for_each(|(all, these)| *all |= these);
            } else {
                open =
                    moves.neighbours[cell as usize].iter().filter(|&&other| !has_bit(&state, other)).count();
            }
            self.open_neighbours.push(open as u32);
        }
        *ticks += (table.cells.len() * (5 + words / 4)) as u64 + credits.visit(moves, &state, self.layer);

        let mut has_children = false;
        for word in 0..words {
            let mut free = !self.blocked[word] & !0 >> (64 * (word + 1)).saturating_sub(table.moves.len());
            while free != 0 {
                let step = &table.moves[64 * word + free.trailing_zeros() as usize];
                free &= free - 1;
                let others = &table.others[step.others.start as usize..step.others.end as usize];
                *ticks += 4 + 2 * others.len() as u64;
                if !others.iter().all(|&entry| moves.has_room(&state, entry))
                    || moves.is_chosen(&state, step.option)
                {
                    continue;
                }
                let places = &table.places[step.places.start as usize..step.places.end as usize];
                let lost = places.iter().map(|&place| self.open_neighbours[place as usize]).sum::<u32>()
                    - step.inner_pairs;
                let gain = self.pairs_per_cell * places.len() as f32 - lost as f32;
                let weight = (gain / self.tuning.pairs_per_nat).min(10.0).exp();
                let credit: f32 =
                    others.iter().map(|entry| credits.take(moves, &state, entry.item(), weight)).sum();
                let hashes = [0, 1].map(|part| parent.hashes[part].wrapping_add(step.hashes[part]));
                let score = parent.score + gain + credit;
                let random =
                    ((hashes[0] ^ hashes[1]).wrapping_mul(self.seed) >> 40) as f32 / (1 << 24) as f32;
                let rank = score + self.tuning.noise * random;
                let child =
                    Candidate { score, rank, parent: self.history.len() as u32, option: step.option, hashes };
                *ticks += 20 + places.len() as u64;
                self.offer(moves, child, places.len().max(1) as u32, ticks);
                has_children = true;
            }
        }
        self.state = state;
        has_children
    }

    fn offer(&mut self, moves: &Moves, child: Candidate, cells: u32, ticks: &mut u64) {
        self.longest_move = self.longest_move.max(cells);
        let layer = self.layer + cells;
        let kept = self.tuning.candidates_per_state * self.width_at(moves, layer);
        let waiting =
            self.waiting.entry(layer).or_insert(Waiting { candidates: Vec::new(), floor: f32::NEG_INFINITY });
        if child.rank < waiting.floor {
            return;
        }
        waiting.candidates.push(child);
        *ticks += 15;
        if waiting.candidates.len() >= 2 * kept {
            waiting.floor = waiting.candidates.select_nth_unstable_by(kept, by_rank).1.rank;
            waiting.candidates.drain(..kept);
            self.is_exhaustive = false;
        }
    }
}

fn by_rank(one: &Candidate, other: &Candidate) -> std::cmp::Ordering {
    one.rank.total_cmp(&other.rank)
}

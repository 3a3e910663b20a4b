//! A breadth-first search through the states of a group that is locked, until some of it can slide away.
//!
//! A *state* is each piece's offset from where it began, less that of the first piece. Sliding some pieces down an axis is
//! the same as sliding the others up, so only that is tried.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::body::{Body, FREE, Room};
use super::relation::{Relation, has};
use super::{Effort, Move, Undecided};

pub(super) type Offset = [i32; 3];

/// The ticks that a state takes for each pair of pieces, and that making one takes for each piece.
const PAIR_COST: usize = 25;
const PIECE_COST: usize = 15;

/// Which slides are tried. Both reach the same states, since any slide is a series of the least.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slides {
    /// One step, of as few pieces as can take it.
    Least,
    /// Any pieces, any distance, so that the moves are as few as they can be.
    All,
}

struct Search<'a> {
    bodies: &'a [&'a Body],
    effort: Effort<'a>,
    states: IndexSet<Box<[Offset]>, RandomState>,
    /// For each state, the one that it was first reached from.
    parents: Vec<u32>,
    /// By two pieces, and the second's offset from the first.
    known: HashMap<([u32; 2], Offset), Room>,
}

/// The slides after which some of these pieces can go away; `None` if there are none. A move's pieces are positions among these.
pub(super) fn unlock(
    bodies: &[&Body],
    start: &[Offset],
    slides: Slides,
    effort: Effort,
) -> Result<Option<Vec<Move>>, Undecided> {
    let pieces = bodies.len();
    effort.take(0, size_of::<Room>() * pieces * pieces)?;
    let mut search = Search {
        bodies,
        effort,
        states: IndexSet::default(),
        parents: Vec::new(),
        known: HashMap::default(),
    };
    search.add(&mut start.to_vec(), 0)?;
    let (mut state, mut next, mut rooms) = (Vec::new(), Vec::new(), Vec::new());
    let mut relation = Relation::new(pieces);
    for index in 0.. {
        let Some(own) = search.states.get_index(index) else { break };
        own[..].clone_into(&mut state);
        search.measure(&state, &mut rooms)?;
        // The pieces that must go with each one if it is to slide so far; `false` if all must.
        let can_slide = |relation: &mut Relation, axis: usize, distance: u32| {
            relation.clear();
            let pairs = (0..pieces).flat_map(|second| (0..second).map(move |first| (first, second)));
            for ((first, second), room) in pairs.zip(&rooms) {
                relation.put(first, second, room[axis][0] < distance);
                relation.put(second, first, room[axis][1] < distance);
            }
            relation.close();
            relation.least_sets().next().is_some()
        };
        for axis in 0..3 {
            if !can_slide(&mut relation, axis, 1) {
                continue;
            }
            let mut add = |set: &[u64], distance: u32| {
                next.clone_from(&state);
                (0..pieces)
                    .filter(|&piece| has(set, piece))
                    .for_each(|piece| next[piece][axis] += distance as i32);
                search.add(&mut next, index)
            };
            if slides == Slides::Least {
                relation.least_sets().try_for_each(|set| add(set, 1))?;
            }
            if can_slide(&mut relation, axis, FREE) {
                return Ok(Some(search.moves_to(index)));
            }
            let mut distance = 1;
            while slides == Slides::All && can_slide(&mut relation, axis, distance) {
                relation.try_for_each_set(&mut |set| add(set, distance))?;
                distance += 1;
            }
        }
    }
    Ok(None)
}

impl Search<'_> {
    fn add(&mut self, state: &mut [Offset], parent: usize) -> Result<(), Undecided> {
        let origin = state[0];
        state.iter_mut().for_each(|own| *own = difference(*own, origin));
        if !self.states.contains(&*state) {
            self.states.insert(Box::from(&*state));
            self.parents.push(parent as u32);
        }
        // Tables are at times half empty, and have a copy while they grow.
        let bytes = self.states.len() * (size_of_val(state) + 120) + self.known.len() * 160;
        self.effort.take(PIECE_COST * state.len(), bytes)
    }

    /// The room of each pair, in the order of their later pieces.
    fn measure(&mut self, state: &[Offset], rooms: &mut Vec<Room>) -> Result<(), Undecided> {
        rooms.clear();
        for (second, body) in self.bodies.iter().enumerate() {
            rooms.extend((0..second).map(|first| {
                let offset = difference(state[second], state[first]);
                let room = || self.bodies[first].room(body, offset);
                *self.known.entry(([first as u32, second as u32], offset)).or_insert_with(room)
            }));
        }
        self.effort.take(PAIR_COST * rooms.len(), 0)
    }

    /// Of the two sides of each slide, the one with fewer pieces moves.
    fn moves_to(&self, mut index: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while index > 0 {
            let parent = self.parents[index] as usize;
            let change = |piece: usize| difference(self.states[index][piece], self.states[parent][piece]);
            let (moved, others): (Vec<_>, Vec<_>) =
                (0..self.bodies.len()).partition(|&piece| change(piece) != [0; 3]);
            let by = change(moved[0]);
            let (pieces, by) =
                if moved.len() <= others.len() { (moved, by) } else { (others, difference([0; 3], by)) };
            moves.push(Move { pieces, by, is_away: false });
            index = parent;
        }
        moves.reverse();
        moves
    }
}

pub(super) fn difference(own: Offset, other: Offset) -> Offset {
    [0, 1, 2].map(|axis| own[axis] - other[axis])
}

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

/// States of a search for slides after which each pair of pieces is tried alone. That takes less time than those states took.
const STATES_BEFORE_PAIRS: usize = 2000;

pub(super) type Offset = [i32; 3];

/// The ticks that a state takes for each pair of pieces, and that making one takes for each piece.
const PAIR_COST: usize = 12;
const PIECE_COST: usize = 8;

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
    states: IndexSet<Box<[i32]>, RandomState>,
    /// For each state, the one that it was first reached from.
    parents: Vec<u32>,
    /// As they were in the last state that was measured.
    pairs: Vec<Pair>,
    /// By a pair's number and its offset.
    known: HashMap<u128, Room>,
}

struct Pair {
    pieces: [usize; 2],
    /// The second's from the first.
    offset: Offset,
    room: Room,
}

/// The slides after which some of these pieces can go away; `None` if there are none. A move's pieces are positions among these.
pub(super) fn unlock(
    bodies: &[&Body],
    start: &[Offset],
    slides: Slides,
    effort: Effort,
) -> Result<Option<Vec<Move>>, Undecided> {
    let pieces = bodies.len();
    effort.take(0, size_of::<Pair>() * pieces * pieces)?;
    let pair = |pieces| Pair { pieces, offset: [i32::MAX; 3], room: Room::default() };
    let pairs = (0..pieces).flat_map(|second| (0..second).map(move |first| pair([first, second]))).collect();
    let mut search = Search {
        bodies,
        effort,
        states: IndexSet::default(),
        parents: Vec::new(),
        pairs,
        known: HashMap::default(),
    };
    search.add(&Vec::from_iter(start.iter().map(|&own| difference(own, start[0]))), 0)?;
    let (mut state, mut next) = (Vec::new(), Vec::new());
    let mut relation = Relation::new(pieces);
    for index in 0.. {
        let Some(own) = search.states.get_index(index) else { break };
        own.as_chunks().0.clone_into(&mut state);
        if index == STATES_BEFORE_PAIRS && pieces > 2 && search.has_locked_pair(start)? {
            break;
        }
        search.measure(&state)?;
        for axis in 0..3 {
            let mut distance = 1;
            while search.can_slide(&mut relation, axis, distance) {
                let mut add = |set: &[u64]| {
                    next.clone_from(&state);
                    let first = i32::from(has(set, 0));
                    for (piece, own) in next.iter_mut().enumerate() {
                        own[axis] += (i32::from(has(set, piece)) - first) * distance as i32;
                    }
                    search.add(&next, index)
                };
                match slides {
                    Slides::Least => relation.least_sets().try_for_each(add)?,
                    Slides::All => relation.try_for_each_set(&mut add)?,
                }
                if distance == 1 && search.can_slide(&mut relation, axis, FREE) {
                    return Ok(Some(search.moves_to(index)));
                } else if slides == Slides::Least {
                    break;
                }
                distance += 1;
            }
        }
    }
    Ok(None)
}

impl Search<'_> {
    fn add(&mut self, state: &[Offset], parent: usize) -> Result<(), Undecided> {
        if self.states.contains(state.as_flattened()) {
            return self.effort.take(PIECE_COST * state.len(), 0);
        }
        self.states.insert(state.as_flattened().into());
        self.parents.push(parent as u32);
        // Tables are at times half empty, and have a copy while they grow.
        let bytes = self.states.len() * (size_of_val(state) + 120) + self.known.len() * 160;
        self.effort.take(2 * PIECE_COST * state.len(), bytes)
    }

    /// States that follow each other differ in few pairs.
    fn measure(&mut self, state: &[Offset]) -> Result<(), Undecided> {
        for (number, pair) in self.pairs.iter_mut().enumerate() {
            let [first, second] = pair.pieces;
            let offset = difference(state[second], state[first]);
            if std::mem::replace(&mut pair.offset, offset) != offset {
                let key =
                    offset.into_iter().fold(number as u128, |key, own| key << 32 | u128::from(own as u32));
                let room = || self.bodies[first].room(self.bodies[second], offset);
                pair.room = *self.known.entry(key).or_insert_with(room);
            }
        }
        self.effort.take(PAIR_COST * self.pairs.len(), 0)
    }

    /// Whether some pieces can slide so far. If so, the relation has those that must go with each one.
    fn can_slide(&self, relation: &mut Relation, axis: usize, distance: u32) -> bool {
        relation.clear();
        for Pair { pieces: [first, second], room, .. } in &self.pairs {
            relation.put(*first, *second, room[axis][0] < distance);
            relation.put(*second, *first, room[axis][1] < distance);
        }
        relation.close_unless_locked()
    }

    /// Whether some two pieces can never be parted, even alone. Pieces that lie loose multiply the states, and this does without them.
    fn has_locked_pair(&self, start: &[Offset]) -> Result<bool, Undecided> {
        for &Pair { pieces, .. } in &self.pairs {
            let bodies = pieces.map(|piece| self.bodies[piece]);
            if !bodies[0].is_bonded_to(bodies[1])
                && unlock(&bodies, &pieces.map(|piece| start[piece]), Slides::Least, self.effort)?.is_none()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Of the two sides of each slide, the one with fewer pieces moves.
    fn moves_to(&self, mut index: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while index > 0 {
            let parent = self.parents[index] as usize;
            let change = |piece: usize| {
                difference(self.states[index].as_chunks().0[piece], self.states[parent].as_chunks().0[piece])
            };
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

//! Parting a solid again and again. In most packings some piece is free at once, so only a group that is locked gets a search.

use super::body::{Body, FREE};
use super::relation::{Relation, has, meets, size};
use super::search::{Offset, Slides, difference, unlock};
use super::{Disassembly, Effort, Move, Undecided};
use crate::sort;

/// Each an axis and a side, where 0 is up the axis. A piece is best put in from above, and else from where the viewer is.
const DIRECTIONS: [(usize, usize); 6] = [(2, 0), (1, 0), (0, 0), (0, 1), (1, 1), (2, 1)];

/// The ticks that comparing two bricks takes.
const BRICK_COST: usize = 4;

/// This is quicker to find out than the fewest moves are, and by far where many pieces lie loose.
pub(crate) fn comes_apart(bodies: &[Body], effort: Effort) -> Result<bool, Undecided> {
    Ok(Solid::new(bodies, effort).take_apart(Slides::Least)?.is_some())
}

/// `None` if there is no way.
pub(crate) fn disassemble(bodies: &[Body], effort: Effort) -> Result<Option<Disassembly>, Undecided> {
    Ok(Solid::new(bodies, effort).take_apart(Slides::All)?.map(Disassembly))
}

struct Solid<'a> {
    bodies: &'a [Body],
    effort: Effort<'a>,
    offsets: Vec<Offset>,
    moves: Vec<Move>,
}

impl<'a> Solid<'a> {
    fn new(bodies: &'a [Body], effort: Effort<'a>) -> Self {
        Self { bodies, effort, offsets: vec![[0; 3]; bodies.len()], moves: Vec::new() }
    }

    fn take_apart(mut self, slides: Slides) -> Result<Option<Vec<Move>>, Undecided> {
        let mut all = Vec::from_iter(0..self.bodies.len());
        sort::by_key(&mut all, |&piece| std::cmp::Reverse(self.bodies[piece].height()));
        // A brick that is over another begins higher, so bricks come off from the top with no test.
        if self.bodies.iter().all(|body| body.bricks() == 1) {
            all.pop();
            all.into_iter().for_each(|piece| self.make(vec![piece], unit(DIRECTIONS[0]), true));
            return Ok(Some(self.moves));
        }
        // Each group has its highest piece first.
        let mut groups = vec![all];
        while let Some(group) = groups.pop() {
            if group.len() < 2 || self.part(&group, &mut groups)? || self.is_bonded(&group) {
                continue;
            }
            let bodies = Vec::from_iter(group.iter().map(|&piece| &self.bodies[piece]));
            let start = Vec::from_iter(group.iter().map(|&piece| self.offsets[piece]));
            let Some(moves) = unlock(&bodies, &start, slides, self.effort)? else { return Ok(None) };
            for Move { pieces, by, .. } in moves {
                self.make(pieces.into_iter().map(|own| group[own]).collect(), by, false);
            }
            groups.push(group);
        }
        Ok(Some(self.moves))
    }

    fn is_bonded(&self, group: &[usize]) -> bool {
        group.iter().all(|&piece| self.bodies[piece].is_bonded_to(&self.bodies[group[0]]))
    }

    fn make(&mut self, mut pieces: Vec<usize>, by: Offset, is_away: bool) {
        for &piece in pieces.iter().filter(|_| !is_away) {
            self.offsets[piece] = [0, 1, 2].map(|axis| self.offsets[piece][axis] + by[axis]);
        }
        sort::by(&mut pieces, Ord::cmp);
        self.moves.push(Move { pieces, by, is_away });
    }

    /// Takes away the single pieces that are free, or else one set of them, and adds what is left to the groups. Returns
    /// `false` if the group is locked.
    fn part(&mut self, group: &[usize], groups: &mut Vec<Vec<usize>>) -> Result<bool, Undecided> {
        let mut blocks = self.blocks(group)?;
        let mut left = Vec::from_iter(0..group.len());
        let mut is_left = vec![!0; group.len().div_ceil(64)];
        let free = |left: &[usize], is_left: &[u64]| {
            let is_free = |blocks: &Relation| left.iter().position(|&own| !meets(blocks.row(own), is_left));
            blocks.iter().zip(DIRECTIONS).find_map(|(blocks, direction)| Some((is_free(blocks)?, direction)))
        };
        while left.len() > 1
            && let Some((place, direction)) = free(&left, &is_left)
        {
            let own = left.remove(place);
            is_left[own / 64] ^= 1 << (own % 64);
            self.make(vec![group[own]], unit(direction), true);
            self.effort.take(left.len(), 0)?;
        }
        if left.len() < group.len() {
            groups.push(left.into_iter().map(|own| group[own]).collect());
            return Ok(true);
        }
        self.effort.take(group.len() * Relation::bytes(group.len()), 0)?;
        let open = blocks
            .iter_mut()
            .zip(DIRECTIONS)
            .filter_map(|(own, way)| own.close_unless_locked().then_some((&*own, way)));
        let sets = open.flat_map(|own| own.0.least_sets().map(move |set| (set, own.1)));
        let Some((set, direction)) = sets.min_by_key(|own| size(own.0)) else { return Ok(false) };
        let side = |is_in: bool| {
            Vec::from_iter((0..group.len()).filter(|&own| has(set, own) == is_in).map(|own| group[own]))
        };
        self.make(side(true), unit(direction), true);
        groups.extend([side(false), side(true)]);
        Ok(true)
    }

    /// For each of the directions, the pieces that each one would meet.
    fn blocks(&self, group: &[usize]) -> Result<[Relation; 6], Undecided> {
        self.effort.take(0, 6 * Relation::bytes(group.len()))?;
        let mut blocks = DIRECTIONS.map(|_| Relation::new(group.len()));
        let mut bricks = 0;
        for (second, &piece) in group.iter().enumerate() {
            let body = &self.bodies[piece];
            self.effort.take(BRICK_COST * bricks * body.bricks(), 0)?;
            bricks += body.bricks();
            for (first, &other) in group[..second].iter().enumerate() {
                let room =
                    self.bodies[other].room(body, difference(self.offsets[piece], self.offsets[other]));
                for (blocks, (axis, side)) in blocks.iter_mut().zip(DIRECTIONS) {
                    blocks.put(first, second, room[axis][side] != FREE);
                    blocks.put(second, first, room[axis][1 - side] != FREE);
                }
            }
        }
        Ok(blocks)
    }
}

fn unit((axis, side): (usize, usize)) -> Offset {
    [0, 1, 2].map(|own| i32::from(own == axis) * (1 - 2 * side as i32))
}

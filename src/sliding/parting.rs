//! Parting a solid again and again. In most packings some piece is free at once, so only a group that is locked gets a search.

use std::cell::Cell;

use super::body::{Body, FREE};
use super::relation::{Relation, has, meets, size};
use super::search::{Offset, Slides, difference, unlock};
use super::{Disassembly, Effort, Move, Undecided};
use crate::sort;
use crate::tuning::Tuning;

/// Each an axis and a side, where 0 is up the axis. A piece is best put in from above, and else from where the viewer is.
const DIRECTIONS: [(usize, usize); 6] = [(2, 0), (1, 0), (0, 0), (0, 1), (1, 1), (2, 1)];

/// The ticks that comparing two bricks takes.
const BRICK_COST: usize = 4;

pub(crate) fn comes_apart(bodies: &[Body], effort: Effort) -> Result<bool, Undecided> {
    Ok(Solid::new(bodies, effort).take_apart(Slides::Least)?.is_some())
}

/// `None` if there is no way. That is far quicker to find out than the fewest moves are, so it comes first.
pub(crate) fn disassemble(bodies: &[Body], effort: Effort) -> Result<Option<Disassembly>, Undecided> {
    Ok(match Solid::new(bodies, effort).take_apart(Slides::Least)? {
        Some(moves) if moves.iter().any(|own| !own.is_away) => {
            Solid::new(bodies, effort).take_apart(Slides::All)?
        }
        moves => moves,
    }
    .map(Disassembly))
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
        // Each group has its highest piece first.
        let mut groups = vec![all];
        while let Some(group) = groups.pop() {
            if group.len() < 2 || self.part(&group, &mut groups)? || self.is_bonded(&group) {
                continue;
            }
            let Some(moves) = self.unlock(&group, slides)? else { return Ok(None) };
            for Move { pieces, by, .. } in moves {
                self.make(pieces.into_iter().map(|own| group[own]).collect(), by, false);
            }
            groups.push(group);
        }
        Ok(Some(self.moves))
    }

    fn is_bonded(&self, group: &[usize]) -> bool {
        let first = self.bodies[group[0]].bond;
        first.is_some() && group.iter().all(|&piece| self.bodies[piece].bond == first)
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
        for blocks in &mut blocks {
            self.effort.take(group.len() * Relation::bytes(group.len()) / 8, 0)?;
            blocks.close();
        }
        let sets =
            blocks.iter().zip(DIRECTIONS).flat_map(|own| own.0.least_sets().map(move |set| (set, own.1)));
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

    /// Pieces that lie loose multiply the states. So before a search gets long, it is asked whether some two can never be parted.
    fn unlock(&self, group: &[usize], slides: Slides) -> Result<Option<Vec<Move>>, Undecided> {
        let search = |group: &[usize], effort: Effort| {
            let bodies = Vec::from_iter(group.iter().map(|&piece| &self.bodies[piece]));
            unlock(&bodies, &Vec::from_iter(group.iter().map(|&piece| self.offsets[piece])), slides, effort)
        };
        if slides == Slides::Least && group.len() > 2 {
            let ticks_left =
                Cell::new(Tuning::DEFAULT.tiling.unlocking_per_pair * (group.len() as u64).pow(2) / 2);
            let spend = |ticks| {
                (self.effort.spend)(ticks)
                    && ticks_left.get().checked_sub(ticks).map(|left| ticks_left.set(left)).is_some()
            };
            if let Ok(moves) = search(group, Effort { spend: &spend, ..self.effort }) {
                return Ok(moves);
            }
            for (second, &piece) in group.iter().enumerate() {
                for &other in &group[..second] {
                    if !self.is_bonded(&[other, piece]) && search(&[other, piece], self.effort)?.is_none() {
                        return Ok(None);
                    }
                }
            }
        }
        search(group, self.effort)
    }
}

fn unit((axis, side): (usize, usize)) -> Offset {
    [0, 1, 2].map(|own| i32::from(own == axis) * (1 - 2 * side as i32))
}

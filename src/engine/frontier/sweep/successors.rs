//! The states that follow those of a layer, on their way to the tables.
//!
//! Each pass has a function of its own, so that what it reads of the transitions stays in registers.

use num_bigint::BigUint;

use super::layer::shard_of;
use super::semiring::Semiring;
use crate::engine::frontier::key::Key;
use crate::engine::frontier::transitions::Transitions;

/// New states that are tested for a move together. They stay in the fastest cache.
const FRESH_STATES: usize = 192;

/// A state on its way to a shard: how many layers ahead it lies, and what it brings.
pub(super) type Arrival<'a, const N: usize, T> = (usize, Key<N>, <T as Semiring>::Value<'a>);

pub(super) struct Successors<'a, const N: usize, T: Semiring> {
    position: u32,
    fresh: Vec<Arrival<'a, N, T>>,
    /// What the moves that reach the end have brought.
    pub solutions: BigUint,
}

impl<'a, const N: usize, T: Semiring> Successors<'a, N, T> {
    /// For the layer at this position.
    pub fn new(position: u32) -> Self {
        Self { position, fresh: Vec::new(), solutions: BigUint::ZERO }
    }

    /// Makes every move from the next few states. Returns the numbers of those states and of the moves.
    #[inline(never)]
    pub fn make(
        &mut self,
        transitions: &Transitions<N>,
        semiring: &T,
        states: &mut impl Iterator<Item = (Key<N>, &'a [u64])>,
    ) -> (u64, u64) {
        let (from, end, mut fresh) = (self.position, transitions.end(), std::mem::take(&mut self.fresh));
        let (mut expanded, mut moves) = (0, 0);
        while fresh.len() < FRESH_STATES
            && let Some((key, held)) = states.next()
        {
            expanded += 1;
            transitions.for_each_move(
                from,
                key,
                #[inline(always)]
                |(page, index), position, key| {
                    moves += 1;
                    match semiring.extend(held, || transitions.option(page, index)) {
                        Some(value) if position == end => T::arrive(&mut self.solutions, value),
                        Some(value) => fresh.push(((position - from - 1) as usize, key, value)),
                        None => {}
                    }
                },
            );
        }
        self.fresh = fresh;
        (expanded, moves)
    }

    /// Hands the new states that have a move to their shards' batches. Many have none, so no branch depends on that.
    #[inline(never)]
    pub fn deal(&mut self, transitions: &Transitions<N>, batches: &mut [Vec<Arrival<'a, N, T>>]) {
        let (first, fresh, mut kept) = (self.position + 1, &mut self.fresh[..], 0);
        for at in 0..fresh.len() {
            let arrival @ (ahead, key, _) = fresh[at];
            fresh[kept] = arrival;
            kept += usize::from(transitions.has_move(first + ahead as u32, key));
        }
        match batches {
            [only] => only.extend_from_slice(&fresh[..kept]),
            _ => fresh[..kept]
                .iter()
                .for_each(|&arrival| batches[shard_of(arrival.1, batches.len())].push(arrival)),
        }
        self.fresh.clear();
    }
}

//! The states that a sweep has given to the device. Each is kept here whole until the device says that it is done, so a
//! snapshot needs nothing from the device.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::lanes::Queued;
use super::program::halves;
use crate::engine::frontier::key::Key;
use crate::engine::frontier::sweep::blocks::{Part, StateBlock};
use crate::engine::frontier::sweep::lists::hubs::{Hubs, INDEX_BITS};
use crate::engine::frontier::sweep::parking::Level;
use crate::engine::frontier::sweep::table::to_big;

struct Task<const N: usize> {
    position: u32,
    key: Key<N>,
    /// The ways to reach it, in limbs.
    weight: SmallVec<[u64; 1]>,
    share: f64,
}

#[derive(Default)]
pub(super) struct Tasks<const N: usize> {
    /// States that have no ticket yet, and the share of the count that each is taken to be.
    waiting: Part<N>,
    state_share: f64,
    /// By ticket, less one.
    issued: Vec<Option<Task<N>>>,
    spare_tickets: Vec<u32>,
    /// Tasks with tickets that the device has not been given yet.
    pub ready: Vec<Queued>,
    /// The share of the count that all of them are.
    pub share: f64,
}

fn states_in<const N: usize>(part: &Part<N>) -> usize {
    let listed = part.lists.iter().map(|block| block.entries.len());
    part.states.iter().map(StateBlock::len::<N>).chain(listed).sum()
}

impl<const N: usize> Tasks<N> {
    pub fn has_waiting(&self) -> bool {
        self.waiting.position().is_some()
    }

    pub fn len(&self) -> usize {
        states_in(&self.waiting) + self.issued.len() - self.spare_tickets.len()
    }

    pub fn bytes(&self) -> usize {
        self.waiting.bytes() + size_of_val(&self.issued[..]) + size_of_val(&self.ready[..])
    }

    /// No states may be waiting.
    pub fn add(&mut self, part: Part<N>, share: f64) {
        self.state_share = share / states_in(&part).max(1) as f64;
        self.waiting = part;
        self.share += share;
    }

    /// Gives tickets to waiting states, until so many are ready or none waits.
    pub fn issue(&mut self, wanted: usize, hubs: Option<&Hubs<N>>) {
        let mut part = std::mem::take(&mut self.waiting);
        while self.ready.len() < wanted
            && let Some(block) = part.states.last_mut()
        {
            let stay = block.len::<N>().saturating_sub(wanted - self.ready.len());
            let taken = StateBlock { words: block.words.split_off(stay * (N + block.limbs)), ..*block };
            taken.states().for_each(|(key, weight)| self.issue_one(taken.position, key, weight));
            part.states.pop_if(|block| block.words.is_empty());
        }
        while self.ready.len() < wanted
            && let Some((block, hubs)) = part.lists.last_mut().zip(hubs)
        {
            if let Some((outline, len)) = block.heads.pop() {
                for entry in block.entries.drain(block.entries.len() - len as usize..) {
                    self.issue_one(block.position, hubs.key(outline, entry), &[entry >> INDEX_BITS]);
                }
            }
            part.lists.pop_if(|block| block.heads.is_empty());
        }
        self.waiting = part;
    }

    fn issue_one(&mut self, position: u32, key: Key<N>, weight: &[u64]) {
        let ticket = self.spare_tickets.pop().unwrap_or_else(|| {
            self.issued.push(None);
            self.issued.len() as u32
        });
        let task = Task { position, key, weight: SmallVec::from_slice(weight), share: self.state_share };
        self.issued[ticket as usize - 1] = Some(task);
        let [a, b, c, d] = halves(key);
        self.ready.push([a, b, c, d, position, ticket, 0, 0]);
    }

    /// Takes tasks that are done, each a ticket and a count. Returns their solutions and their share; `None` if a
    /// ticket is no task's.
    pub fn finish(&mut self, done: &[(u32, u64)]) -> Option<(BigUint, f64)> {
        let (mut total, mut small, mut share) = (BigUint::ZERO, 0u128, 0.0);
        for &(ticket, count) in done {
            let task = self.issued.get_mut((ticket as usize).checked_sub(1)?)?.take()?;
            self.spare_tickets.push(ticket);
            share += task.share;
            let sum = match task.weight[..] {
                [weight] => small.checked_add(u128::from(weight) * u128::from(count)),
                _ => None,
            };
            match sum {
                Some(sum) => small = sum,
                None => total += to_big(&task.weight) * count,
            }
        }
        self.share = (self.share - share).max(0.0);
        Some((total + small, share))
    }

    /// The first position of a task with a ticket.
    pub fn position(&self) -> Option<u32> {
        self.issued.iter().flatten().map(|task| task.position).min()
    }

    /// All of them, as a sweep parks them.
    pub fn to_level(&self) -> Level<N> {
        let mut blocks = BTreeMap::<(u32, usize), Vec<u64>>::new();
        for task in self.issued.iter().flatten() {
            let words = blocks.entry((task.position, task.weight.len())).or_default();
            words.extend(task.key.0.iter().chain(&task.weight));
        }
        let mut part = self.waiting.clone();
        part.states.extend(blocks.into_iter().map(|((position, limbs), words)| StateBlock {
            position,
            limbs,
            words,
        }));
        Level { parts: vec![part], part_share: self.share, take: 1 }
    }
}

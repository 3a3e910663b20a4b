//! Pruning by the sums that an item's live options can still reach.
//!
//! The options of an item with weights fall into *groups*. Those of one group share an *owner*: another item that takes
//! only one of them, as a cell takes one number. If the owner must be covered and has no other options left, one of the
//! group must be chosen. A weight goes if no choice from the other groups completes it to a sum within the bounds.

use crate::model::matrix::{Columns, Item, Matrix};

/// Sums below this are followed one by one, as bits. Above it, only the least and the most are.
const BITS: u32 = u128::BITS;
const NONE: u32 = u32::MAX;

/// A live option of the item that is being pruned.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub option: u32,
    /// Its place among the matrix's entries.
    pub entry: u32,
    pub weight: u32,
}

struct Group {
    owner: u32,
    size: u32,
    is_needed: bool,
    /// Its weights: as bits, the least and the most. Pruning narrows them to those that may stay.
    bits: u128,
    least: u32,
    most: u32,
    /// The sums so far, with this group's weight, that the later groups can complete.
    goal: u128,
}

pub(super) struct Sums {
    /// By entry of an item with weights.
    owners: Vec<u32>,
    /// By item: whether it has weights, and whether it waits in `due`.
    is_pruned: Vec<bool>,
    is_due: Vec<bool>,
    due: Vec<u32>,
    groups: Vec<Group>,
    /// By owner, its place in `groups`, during a call.
    places: Vec<u32>,
}

fn weights(mut bits: u128) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let weight = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(weight)
    })
}

impl Sums {
    pub fn new(matrix: &Matrix) -> Self {
        let (columns, count) = (Columns::new(matrix), matrix.items.len());
        let mut owners = vec![NONE; matrix.entries().len()];
        let mut is_pruned = Vec::from_iter(matrix.heaviest().into_iter().map(|heaviest| heaviest > 1));
        // By item, the options that it shares with the one at hand.
        let mut shared = vec![0; count];
        for (item, is_pruned) in is_pruned.iter_mut().enumerate().filter(|item| *item.1) {
            let rivals = |option: u32| {
                matrix.option(option).iter().filter(|&&entry| matrix.is_sole(entry)).map(|entry| entry.item())
            };
            let all = || columns.of(item).iter().flat_map(|&option| rivals(option));
            all().for_each(|owner| shared[owner] += 1);
            let is_inside =
                |owner: usize| matrix.items[owner] == Item::EXACT && shared[owner] == columns.of(owner).len();
            for &option in columns.of(item) {
                let owner = rivals(option).max_by_key(|&owner| (is_inside(owner), shared[owner]));
                let entry = matrix.span(option).find(|&entry| matrix.entries()[entry].item() == item);
                owners[entry.expect("the option has the item")] = owner.map_or(NONE, |owner| owner as u32);
            }
            // Where no option need be chosen, any that fits can be.
            *is_pruned = matrix.items[item].need() > 0 || all().any(is_inside);
            all().for_each(|owner| shared[owner] = 0);
        }
        let due = (0..count as u32).filter(|&item| is_pruned[item as usize]).collect();
        Self {
            owners,
            is_due: is_pruned.clone(),
            is_pruned,
            due,
            groups: Vec::new(),
            places: vec![NONE; count],
        }
    }

    /// Notes that an item has lost an option.
    #[inline]
    pub fn touch(&mut self, item: usize) {
        if self.is_pruned[item] && !std::mem::replace(&mut self.is_due[item], true) {
            self.due.push(item as u32);
        }
    }

    /// An item that has lost an option since it was last pruned.
    pub fn next_due(&mut self) -> Option<usize> {
        self.due.pop().map(|item| item as usize).inspect(|&item| self.is_due[item] = false)
    }

    /// Adds to `dead` the options that are in no sum from `need` to `room`; `None` if there is no such sum. `needs_one_of`
    /// says whether an owner must be covered and has just so many live options.
    pub fn prune(
        &mut self,
        terms: impl Iterator<Item = Term> + Clone,
        (need, room): (u32, u32),
        needs_one_of: impl Fn(usize, u32) -> bool,
        dead: &mut Vec<u32>,
    ) -> Option<()> {
        self.gather(terms.clone());
        for group in self.groups.iter_mut().filter(|group| group.owner != NONE) {
            group.is_needed = needs_one_of(group.owner as usize, group.size);
        }
        let has_narrowed =
            if room < BITS { self.narrow_bits(need, room) } else { self.narrow_ends(need, room) };
        if has_narrowed == Some(true) {
            let mut unowned = self.groups.iter().filter(|group| group.owner == NONE);
            for Term { option, entry, weight } in terms {
                let group = match self.owners[entry as usize] {
                    NONE => unowned.next().expect("each has a group"),
                    owner => &self.groups[self.places[owner as usize] as usize],
                };
                let stays = if room < BITS {
                    group.bits >> weight & 1 == 1
                } else {
                    (group.least..=group.most).contains(&weight)
                };
                dead.extend((!stays).then_some(option));
            }
        }
        self.groups
            .drain(..)
            .filter(|group| group.owner != NONE)
            .for_each(|group| self.places[group.owner as usize] = NONE);
        has_narrowed.map(drop)
    }

    fn gather(&mut self, terms: impl Iterator<Item = Term>) {
        for Term { entry, weight, .. } in terms {
            let (owner, mut unowned) = (self.owners[entry as usize], NONE);
            let place = self.places.get_mut(owner as usize).unwrap_or(&mut unowned);
            if *place == NONE {
                *place = self.groups.len() as u32;
                self.groups.push(Group {
                    owner,
                    size: 0,
                    is_needed: false,
                    bits: 0,
                    least: u32::MAX,
                    most: 0,
                    goal: 0,
                });
            }
            let group = &mut self.groups[*place as usize];
            group.size += 1;
            group.bits |= 1 << (weight % BITS);
            (group.least, group.most) = (group.least.min(weight), group.most.max(weight));
        }
    }

    /// Whether some weight has gone; `None` if no sum is within the bounds.
    fn narrow_bits(&mut self, need: u32, room: u32) -> Option<bool> {
        let mut goal = u128::MAX >> (BITS - 1 - room) >> need << need;
        for group in self.groups.iter_mut().rev() {
            group.goal = goal;
            goal = weights(group.bits)
                .fold(if group.is_needed { 0 } else { goal }, |sums, weight| sums | group.goal >> weight);
        }
        (goal & 1 == 1).then_some(())?;
        let (mut reached, mut has_narrowed) = (1u128, false);
        for group in &mut self.groups {
            let before = reached;
            reached &= if group.is_needed { 0 } else { group.goal };
            for weight in weights(group.bits) {
                let sums = before << weight & group.goal;
                group.bits ^= u128::from(sums == 0) << weight;
                has_narrowed |= sums == 0;
                reached |= sums;
            }
        }
        Some(has_narrowed)
    }

    /// As [`Self::narrow_bits`], by the least and the most sum alone.
    fn narrow_ends(&mut self, need: u32, room: u32) -> Option<bool> {
        let floor = |group: &Group| if group.is_needed { group.least } else { 0 };
        let above =
            u64::from(room).checked_sub(self.groups.iter().map(|group| u64::from(floor(group))).sum())?;
        let below =
            self.groups.iter().map(|group| u64::from(group.most)).sum::<u64>().checked_sub(need.into())?;
        let mut has_narrowed = false;
        for group in &mut self.groups {
            let least = u64::from(group.most).saturating_sub(below).max(group.least.into()) as u32;
            let most = (u64::from(floor(group)) + above).min(group.most.into()) as u32;
            has_narrowed |= (least, most) != (group.least, group.most);
            (group.least, group.most) = (least, most);
        }
        Some(has_narrowed)
    }
}

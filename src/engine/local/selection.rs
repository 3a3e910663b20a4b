//! A set of options that fit together, from which any can be taken out again.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::model::matrix::{Columns, Entry, Item, Matrix, NO_COLOUR};

/// No item is ever past its upper bound, and no colours clash. So it is a solution once no item is needy.
pub(super) struct Selection<'m> {
    pub matrix: &'m Matrix,
    pub columns: Columns,
    /// For a primary item, its covers. For a secondary one, its holders' mark, while it has any.
    states: Vec<u32>,
    /// For each item, the chosen options that have it, the latest last.
    holders: Vec<SmallVec<[u32; 2]>>,
    chosen: FixedBitSet,
}

impl<'m> Selection<'m> {
    pub fn new(matrix: &'m Matrix) -> Self {
        Self {
            matrix,
            columns: Columns::new(matrix),
            states: vec![0; matrix.items.len()],
            holders: vec![SmallVec::new(); matrix.items.len()],
            chosen: FixedBitSet::with_capacity(matrix.option_count()),
        }
    }

    pub fn options(&self) -> impl Iterator<Item = u32> {
        self.chosen.ones().map(|option| option as u32)
    }

    pub fn has(&self, option: u32) -> bool {
        self.chosen[option as usize]
    }

    pub fn holders(&self, item: usize) -> &[u32] {
        &self.holders[item]
    }

    /// The covers that an item still lacks.
    pub fn need(&self, item: usize) -> u32 {
        self.matrix.items[item].need().saturating_sub(self.states[item])
    }

    /// The bounds that an item has left; `None` for a secondary item that some option holds.
    pub fn rest(&self, item: usize) -> Option<Item> {
        match self.matrix.items[item] {
            Item::Primary { hi, .. } => {
                Some(Item::Primary { lo: self.need(item), hi: hi - self.states[item] })
            }
            Item::Secondary => self.holders[item].is_empty().then_some(Item::Secondary),
        }
    }

    #[inline]
    pub fn has_room(&self, entry: Entry) -> bool {
        let state = self.states[entry.item()];
        match self.matrix.items[entry.item()] {
            Item::Primary { hi, .. } => entry.mark <= hi - state,
            Item::Secondary => {
                entry.mark == state && state != NO_COLOUR || self.holders[entry.item()].is_empty()
            }
        }
    }

    pub fn fits(&self, option: u32) -> bool {
        self.matrix.option(option).iter().all(|&entry| self.has_room(entry)) && !self.has(option)
    }

    /// The option must fit.
    pub fn add(&mut self, option: u32) {
        self.chosen.insert(option as usize);
        for &entry in self.matrix.option(option) {
            let state = &mut self.states[entry.item()];
            *state = entry.mark + if self.matrix.is_primary(entry) { *state } else { 0 };
            self.holders[entry.item()].push(option);
        }
    }

    pub fn remove(&mut self, option: u32) {
        self.chosen.remove(option as usize);
        for &entry in self.matrix.option(option) {
            self.states[entry.item()] -= if self.matrix.is_primary(entry) { entry.mark } else { 0 };
            let holders = &mut self.holders[entry.item()];
            holders.remove(holders.iter().rposition(|&own| own == option).expect("the option was chosen"));
        }
    }
}

//! Branching on an item with very many options.
//!
//! Each of those options may rule out much the same others, so trying them one by one would take quadratic
//! time. Instead, *siblings* that share their long columns hide those columns once. Each then brings back only
//! the few hidden options that agree with it on a colour.

use smallvec::SmallVec;

use super::cells::Cells;
use crate::model::matrix::{Entry, Matrix};
use crate::model::pairs::Pairs;
use crate::sort;
use crate::tuning;

pub(super) struct Siblings {
    /// The siblings still to be tried, the next one last.
    waiting: Vec<u32>,
    /// The number of live options before anything was hidden.
    pub live: usize,
    /// Hidden options, each under the rarest of its colours on the long columns; ascending.
    by_colour: Vec<(Entry, u32)>,
}

/// The items of an option that rule out many others, unless those agree on a colour.
fn long_columns(matrix: &Matrix, cells: &Cells, option: u32, least: usize) -> SmallVec<[u32; 8]> {
    let items = matrix.option(option).iter().map(|entry| entry.item);
    let is_long =
        |&item: &u32| cells.options_of(item as usize).len() >= least && cells.is_contested(item as usize);
    let mut long: SmallVec<_> = items.filter(is_long).collect();
    long.sort_unstable();
    long
}

impl Siblings {
    /// Hides the long columns of an item's first option, if enough of its others have the same ones.
    pub fn gather(matrix: &Matrix, cells: &mut Cells, item: usize, tuning: &tuning::Sparse) -> Option<Self> {
        let count = cells.options_of(item).len();
        if count < tuning.long_column || !cells.is_contested(item) {
            return None;
        }
        let long = long_columns(matrix, cells, cells.early_option(item), tuning.long_column);
        let is_sibling = |&option: &u32| long_columns(matrix, cells, option, tuning.long_column) == long;
        let mut waiting = Vec::from_iter(cells.options_of(item).filter(is_sibling));
        if (waiting.len() as f64) < tuning.least_sibling_share * count as f64 {
            return None;
        }
        waiting.sort_unstable();
        waiting.reverse();

        let live = cells.live();
        let mut hidden = Vec::new();
        for &item in &long {
            let first = hidden.len();
            hidden.extend(cells.options_of(item as usize));
            hidden[first..].iter().for_each(|&option| cells.remove(option));
        }
        let on_long =
            |option: u32| matrix.option(option).iter().copied().filter(|entry| long.contains(&entry.item));
        hidden.retain(|&option| on_long(option).all(|entry| matrix.is_coloured(entry)));
        let colours = Pairs::new(hidden.iter().flat_map(|&option| on_long(option)));
        let rarest =
            |&option: &u32| Some((on_long(option).min_by_key(|&entry| colours.uses(entry))?, option));
        let mut by_colour = Vec::from_iter(hidden.iter().filter_map(rarest));
        sort::by(&mut by_colour, Ord::cmp);
        Some(Self { waiting, live, by_colour })
    }

    fn agreeing(&self, matrix: &Matrix, option: u32) -> impl Iterator<Item = u32> {
        let with = |&entry: &Entry| {
            let start = self.by_colour.partition_point(|hidden| hidden.0 < entry);
            self.by_colour[start..].iter().take_while(move |hidden| hidden.0 == entry).map(|hidden| hidden.1)
        };
        matrix.option(option).iter().flat_map(with).chain([option])
    }

    /// The next sibling. It is made live, and so are the hidden options that may agree with it.
    pub fn next(&mut self, matrix: &Matrix, cells: &mut Cells) -> Option<u32> {
        let option = self.waiting.pop()?;
        self.agreeing(matrix, option).for_each(|option| cells.revive(option));
        Some(option)
    }

    /// Hides again what [`Self::next`] brought back.
    pub fn put_away(&self, matrix: &Matrix, cells: &mut Cells, option: u32) {
        self.agreeing(matrix, option).for_each(|option| cells.remove(option));
    }
}

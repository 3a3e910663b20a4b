//! A model without its names: all that the search sees.

use std::ops::Range;

/// The upper bound of an item that has none. The builder sees to it that the item's weights cannot pass it.
pub(crate) const NO_TOP: u32 = u32::MAX;

/// How often an item may be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    /// From `lo` to `hi` times.
    Primary { lo: u32, hi: u32 },
    /// Once at most, or by any number of options that agree on its colour.
    Secondary,
}

impl Item {
    pub const EXACT: Self = Self::Primary { lo: 1, hi: 1 };

    pub fn is_primary(self) -> bool {
        self != Self::Secondary
    }

    /// The fewest and the most covers without a colour.
    pub fn bounds(self) -> (u32, u32) {
        match self {
            Self::Primary { lo, hi } => (lo, hi),
            Self::Secondary => (0, 1),
        }
    }

    /// The fewest times that a solution covers the item.
    pub fn need(self) -> u32 {
        match self {
            Self::Primary { lo, .. } => lo,
            Self::Secondary => 0,
        }
    }
}

/// One item's part in an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Entry {
    pub item: u32,
    /// For a primary item, its *weight*: how many times the option covers it. For a secondary item, a colour or
    /// [`NO_COLOUR`].
    pub mark: u32,
}

/// The mark of an option that wants a secondary item to itself.
pub(crate) const NO_COLOUR: u32 = 0;

impl Entry {
    pub fn once(item: u32) -> Self {
        Self { item, mark: 1 }
    }

    pub fn item(self) -> usize {
        self.item as usize
    }

    /// A hash that is the same in every run. Sums of these tell sets of entries apart.
    pub fn scrambled(self) -> u64 {
        mix(mix(u64::from(self.mark) << 32 | u64::from(self.item)))
    }
}

/// A hash of one word that is the same in every run.
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let wide = u128::from(value ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
    wide as u64 ^ (wide >> 64) as u64
}

/// Items, and options as rows of entries. No item is twice in one option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Matrix {
    pub items: Vec<Item>,
    entries: Vec<Entry>,
    /// Option `o` owns `entries[starts[o]..starts[o + 1]]`.
    starts: Vec<u32>,
}

impl Default for Matrix {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Matrix {
    pub fn new(items: Vec<Item>) -> Self {
        Self { items, entries: Vec::new(), starts: vec![0] }
    }

    pub fn push(&mut self, option: impl IntoIterator<Item = Entry>) {
        self.entries.extend(option);
        self.starts.push(self.entries.len() as u32);
    }

    pub fn option_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where an option lies in [`Self::entries`].
    pub fn span(&self, option: u32) -> Range<usize> {
        self.starts[option as usize] as usize..self.starts[option as usize + 1] as usize
    }

    pub fn option(&self, option: u32) -> &[Entry] {
        &self.entries[self.span(option)]
    }

    pub fn options(&self) -> impl ExactSizeIterator<Item = &[Entry]> + Clone {
        self.starts.windows(2).map(|pair| &self.entries[pair[0] as usize..pair[1] as usize])
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn is_primary(&self, entry: Entry) -> bool {
        self.items[entry.item()].is_primary()
    }

    pub fn is_coloured(&self, entry: Entry) -> bool {
        !self.is_primary(entry) && entry.mark != NO_COLOUR
    }

    /// What an entry adds to its item's covers. One with a colour adds nothing.
    pub fn weight(&self, entry: Entry) -> u32 {
        if self.is_primary(entry) { entry.mark } else { u32::from(entry.mark == NO_COLOUR) }
    }

    /// Whether an entry leaves its item to no other option.
    pub fn is_sole(&self, entry: Entry) -> bool {
        self.items[entry.item()].bounds().1 == 1 && !self.is_coloured(entry)
    }

    /// Gives the right marks to the entries of secondary items without colours that have been made primary.
    pub fn mend_marks(&mut self) {
        for entry in self.entries.iter_mut().filter(|entry| self.items[entry.item()].is_primary()) {
            entry.mark = entry.mark.max(1);
        }
    }

    /// Joins the entries of several options into those of one, unless they clash.
    pub fn join(&self, entries: &mut Vec<Entry>) -> bool {
        let mut fits = true;
        entries.sort_unstable();
        entries.dedup_by(|next, kept| {
            if next.item == kept.item {
                match self.items[kept.item()] {
                    Item::Primary { hi, .. } => {
                        fits &= u64::from(kept.mark) + u64::from(next.mark) <= hi.into();
                        kept.mark = kept.mark.saturating_add(next.mark);
                    }
                    Item::Secondary => fits &= kept.mark != NO_COLOUR && kept.mark == next.mark,
                }
            }
            next.item == kept.item
        });
        fits
    }

    /// An option with no primary item is never chosen.
    pub fn is_choosable(&self, option: u32) -> bool {
        self.option(option).iter().any(|&entry| self.is_primary(entry))
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> u64 {
        (8 * self.entries.len() + 8 * self.starts.len() + 16 * self.items.len()) as u64
    }

    /// A bound on the options in one solution.
    pub fn most_chosen(&self) -> usize {
        // An option is charged to its tightest item, which bounds how many such are chosen.
        let mut charged = vec![0; self.items.len()];
        let room = |item: usize| match self.items[item] {
            Item::Primary { hi, .. } => hi as usize,
            Item::Secondary => usize::MAX,
        };
        for option in self.options() {
            if let Some(item) = option.iter().map(|entry| entry.item()).min_by_key(|&item| room(item)) {
                charged[item] = room(item).min(charged[item] + 1);
            }
        }
        charged.iter().sum()
    }

    /// A bound on `sign` times the cost of any options that fit together. Each option is charged to
    /// its first primary item, which at most `hi` of them have. Options past the end of `costs` are free.
    pub fn most_cost(&self, costs: &[i64], sign: i64) -> i128 {
        let mut charged = vec![(0, 0); if costs.is_empty() { 0 } else { self.items.len() }];
        for (option, cost) in self.options().zip(costs) {
            if let Some(first) = option.iter().find(|&&entry| self.is_primary(entry)) {
                let (cost, (sum, dearest)) = (i128::from(cost * sign).max(0), &mut charged[first.item()]);
                (*sum, *dearest) = (*sum + cost, cost.max(*dearest));
            }
        }
        let most = |(&(sum, dearest), item): (&(i128, i128), &Item)| match *item {
            Item::Primary { hi, .. } => sum.min(dearest * i128::from(hi)),
            Item::Secondary => 0,
        };
        charged.iter().zip(&self.items).map(most).sum()
    }

    /// Whether some weight is above 1.
    pub fn has_weights(&self) -> bool {
        self.entries.iter().any(|&entry| entry.mark > 1 && self.is_primary(entry))
    }

    /// For each item, the sum of its weights.
    pub fn column_totals(&self) -> Vec<u64> {
        let mut totals = vec![0; self.items.len()];
        self.entries.iter().for_each(|&entry| totals[entry.item()] += u64::from(self.weight(entry)));
        totals
    }

    /// For each item, its largest weight.
    pub fn heaviest(&self) -> Vec<u32> {
        let mut heaviest = vec![0; self.items.len()];
        for &entry in &self.entries {
            heaviest[entry.item()] = heaviest[entry.item()].max(self.weight(entry));
        }
        heaviest
    }

    /// Sets the weight that an option has for a primary item. `false` if it lacks the item.
    pub fn set_weight(&mut self, option: u32, item: u32, weight: u32) -> bool {
        let span = self.span(option);
        self.entries[span]
            .iter_mut()
            .find(|entry| entry.item == item)
            .map(|entry| entry.mark = weight)
            .is_some()
    }

    /// How many options a usual option shares an item with, each counted once for each such item.
    pub fn mean_clashes(&self) -> f64 {
        let pairs: f64 = self.column_sizes().into_iter().map(|size| f64::from(size).powi(2)).sum();
        pairs / self.option_count().max(1) as f64
    }

    /// For each item, the number of options that have it.
    pub fn column_sizes(&self) -> Vec<u32> {
        let mut sizes = vec![0; self.items.len()];
        for entry in &self.entries {
            sizes[entry.item()] += 1;
        }
        sizes
    }
}

/// For each item, the options that have it, ascending.
pub(crate) struct Columns {
    starts: Vec<u32>,
    options: Vec<u32>,
}

impl Columns {
    pub fn new(matrix: &Matrix) -> Self {
        // Each start begins at its column's end, and moves down as the column is filled backwards.
        let mut starts = matrix.column_sizes();
        starts.push(0);
        (1..starts.len()).for_each(|item| starts[item] += starts[item - 1]);
        let mut options = vec![0; matrix.entries.len()];
        for option in (0..matrix.option_count() as u32).rev() {
            for entry in matrix.option(option) {
                starts[entry.item()] -= 1;
                options[starts[entry.item()] as usize] = option;
            }
        }
        Self { starts, options }
    }

    pub fn of(&self, item: usize) -> &[u32] {
        &self.options[self.starts[item] as usize..self.starts[item + 1] as usize]
    }

    /// An item's options, each with its mark there.
    pub fn marked(&self, matrix: &Matrix, item: usize) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.of(item).iter().map(move |&option| {
            let entry = matrix.option(option).iter().find(|entry| entry.item() == item);
            (option, entry.expect("the columns are of this matrix").mark)
        })
    }
}

//! The smaller problem that remains once some options are decided.

use fixedbitset::FixedBitSet;

use super::ranks::ranks_of;
use crate::job::Step;
use crate::model::matrix::{Entry, Item, Matrix, NO_COLOUR};

/// A problem in its own numbering. Every option in it is choosable and fits its items' bounds,
/// and every item has an option.
pub(crate) struct Residual {
    pub matrix: Matrix,
    /// For each option, its number in the problem that this one was cut from.
    pub origin: Vec<u32>,
    /// For each item, its number in the problem that this one was cut from.
    pub item_origin: Vec<u32>,
}

impl Residual {
    /// Options of this problem, in the numbering of the one that it was cut from.
    pub fn widen(&self, options: impl IntoIterator<Item = u32>) -> impl Iterator<Item = u32> {
        options.into_iter().map(|option| self.origin[option as usize])
    }

    /// A residual matrix with its items in this order, and its options in the order of their first items.
    pub fn reordered(matrix: &Matrix, items: Vec<u32>) -> Self {
        let ranks = ranks_of(&items);
        let renumbered = |option: u32| {
            matrix.option(option).iter().map(|entry| Entry { item: ranks[entry.item()], ..*entry })
        };
        let key = |option: u32| {
            let first = renumbered(option).map(|entry| entry.item).min().unwrap_or(0);
            let hash = renumbered(option).fold(0u64, |sum, entry| sum.wrapping_add(entry.scrambled()));
            (u64::from(first) << 32 | hash >> 32, option)
        };
        let mut keyed = Vec::from_iter((0..matrix.option_count() as u32).map(key));
        keyed.sort_unstable();
        let origin = Vec::from_iter(keyed.into_iter().map(|option| option.1));
        let mut reordered = Matrix::new(items.iter().map(|&item| matrix.items[item as usize]).collect());
        origin.iter().for_each(|&option| reordered.push(renumbered(option)));
        Self { matrix: reordered, origin, item_origin: items }
    }

    /// An option of the item that has the fewest, among those that need one, widened. `None` if there are no options.
    pub fn tightest_option(&self) -> Option<u32> {
        let sizes = self.matrix.column_sizes();
        let item = (0..sizes.len()).min_by_key(|&item| (self.matrix.items[item].need() == 0, sizes[item]))?;
        let option =
            self.matrix.options().position(|option| option.iter().any(|entry| entry.item() == item))?;
        Some(self.origin[option])
    }
}

/// What the options chosen so far leave of each item.
#[derive(Clone)]
pub(crate) struct Coverage<'m> {
    matrix: &'m Matrix,
    /// The bounds that remain.
    pub items: Vec<Item>,
    colours: Vec<Option<u32>>,
}

impl<'m> Coverage<'m> {
    /// `None` if the options clash.
    pub fn of(matrix: &'m Matrix, chosen: impl IntoIterator<Item = u32>) -> Option<Self> {
        let mut coverage =
            Self { matrix, items: matrix.items.clone(), colours: vec![None; matrix.items.len()] };
        chosen.into_iter().all(|option| coverage.choose(option)).then_some(coverage)
    }

    /// Adds an option, if it fits.
    pub fn choose(&mut self, option: u32) -> bool {
        let fits = self.fits(option);
        for entry in if fits { self.matrix.option(option) } else { &[] } {
            match &mut self.items[entry.item()] {
                Item::Primary { lo, hi } => (*lo, *hi) = (lo.saturating_sub(entry.mark), *hi - entry.mark),
                Item::Secondary => self.colours[entry.item()] = Some(entry.mark),
            }
        }
        fits
    }

    /// For each item, the fewest and the most further covers without a colour.
    pub fn bounds(&self) -> impl Iterator<Item = (u32, u32)> {
        self.items.iter().zip(&self.colours).map(|(&item, colour)| match item {
            Item::Primary { lo, hi } => (lo, hi),
            Item::Secondary => (0, colour.is_none().into()),
        })
    }

    fn has_room(&self, entry: Entry) -> bool {
        match self.items[entry.item()] {
            Item::Primary { hi, .. } => entry.mark <= hi,
            Item::Secondary => {
                self.colours[entry.item()].is_none_or(|set| set != NO_COLOUR && set == entry.mark)
            }
        }
    }

    pub fn fits(&self, option: u32) -> bool {
        self.matrix.option(option).iter().all(|&entry| self.has_room(entry))
    }

    /// Whether the chosen options are a solution.
    pub fn is_complete(&self) -> bool {
        self.items.iter().all(|item| item.need() == 0)
    }

    /// The problem on options that fit; `None` if an item below its lower bound has none of them.
    pub fn residual(&self, live: Vec<u32>) -> Option<Residual> {
        let state = |item: usize| self.colours[item].is_none().then_some(self.items[item]);
        let residual = Extractor::new(self.matrix).extract(live, state);
        let needy = |items: &[Item]| items.iter().filter(|item| item.need() > 0).count();
        (needy(&residual.matrix.items) == needy(&self.items)).then_some(residual)
    }
}

/// Applies the steps of a plain job. `None` means that no solution is left.
pub(crate) fn reduce(matrix: &Matrix, steps: &[Step]) -> Option<Residual> {
    let coverage = Coverage::of(matrix, steps.iter().filter_map(|step| step.forced()))?;
    let mut decided = FixedBitSet::with_capacity(matrix.option_count());
    decided.extend(steps.iter().map(|step| step.option() as usize));
    let is_live = |&option: &u32| coverage.fits(option) && matrix.is_choosable(option);
    coverage.residual(decided.zeroes().map(|option| option as u32).filter(is_live).collect())
}

/// Cuts residual problems from one matrix, each in time that depends on its own size alone.
pub(crate) struct Extractor<'m> {
    matrix: &'m Matrix,
    /// Each item's new number during a call; `UNSEEN` between calls.
    renumbered: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;
const DROPPED: u32 = u32::MAX - 1;

impl<'m> Extractor<'m> {
    pub fn new(matrix: &'m Matrix) -> Self {
        Self { matrix, renumbered: vec![UNSEEN; matrix.items.len()] }
    }

    /// The problem on the `live` options. `state` gives an item's remaining bounds, or `None` for a
    /// secondary item whose colour is settled. Items and options keep their order.
    pub fn extract(&mut self, mut live: Vec<u32>, state: impl Fn(usize) -> Option<Item>) -> Residual {
        live.sort_unstable();
        let mut seen = Vec::new();
        for entry in live.iter().flat_map(|&option| self.matrix.option(option)) {
            if std::mem::replace(&mut self.renumbered[entry.item()], DROPPED) == UNSEEN {
                seen.push(entry.item);
            }
        }
        seen.sort_unstable();
        let (mut matrix, mut item_origin) = (Matrix::default(), Vec::new());
        for &item in &seen {
            if let Some(kind) = state(item as usize) {
                self.renumbered[item as usize] = matrix.items.len() as u32;
                matrix.items.push(kind);
                item_origin.push(item);
            }
        }
        for &option in &live {
            let renumber = |entry: &Entry| Entry { item: self.renumbered[entry.item()], ..*entry };
            matrix
                .push(self.matrix.option(option).iter().map(renumber).filter(|entry| entry.item != DROPPED));
        }
        for item in seen {
            self.renumbered[item as usize] = UNSEEN;
        }
        Residual { matrix, origin: live, item_origin }
    }
}

//! Options that a caller forces or excludes for its runs.

use fixedbitset::FixedBitSet;

use crate::error::{Error, Result};
use crate::model::Model;
use crate::model::matrix::{Entry, Item, Matrix};
use crate::presolve::Coverage;

#[derive(Clone, Default)]
pub(super) struct Assumptions {
    pub forced: Vec<usize>,
    pub excluded: Vec<usize>,
}

/// The assumptions as sets, once they are known to be options of the model.
#[derive(Clone)]
pub(super) struct Decided {
    forced: FixedBitSet,
    excluded: FixedBitSet,
}

impl Assumptions {
    /// `None` if there are none.
    pub fn checked(&self, model: &Model) -> Result<Option<Decided>> {
        if self.forced.is_empty() && self.excluded.is_empty() {
            return Ok(None);
        }
        let set = |options: &[usize], verb: &str| {
            let count = model.option_count();
            if let Some(option) = options.iter().find(|&&option| option >= count) {
                return Err(Error::input(format!(
                    "cannot {verb} option {option}: the model has {count} options"
                )));
            }
            let mut set = FixedBitSet::with_capacity(count);
            set.extend(options.iter().copied());
            Ok(set)
        };
        Ok(Some(Decided { forced: set(&self.forced, "force")?, excluded: set(&self.excluded, "exclude")? }))
    }
}

impl Decided {
    /// Whether a permutation of the options carries both sets onto themselves.
    pub fn is_kept_by(&self, images: &[u32]) -> bool {
        [&self.forced, &self.excluded]
            .iter()
            .all(|set| set.ones().all(|option| set.contains(images[option] as usize)))
    }

    /// A model whose solutions are those of `model` that agree with the decisions. Options keep their
    /// numbers and costs, so no task has to know of this.
    pub fn apply(&self, model: &Model) -> Model {
        let costs = (0..model.option_count()).map(|option| model.cost(option)).collect();
        model.recast(self.restrict(model.matrix()), costs, model.fixed_cost())
    }

    /// The matrix with no excluded option, and a further exact item for each forced one. Unlike [`Self::apply`], it draws no
    /// conclusion from the other items, so those can be left out.
    pub fn as_items(&self, whole: &Matrix) -> Matrix {
        let mut matrix = Matrix::new(whole.items.clone());
        for (option, entries) in whole.options().enumerate() {
            let own = self.forced.contains(option).then(|| Entry::once(matrix.items.len() as u32));
            matrix.items.extend(own.map(|_| Item::EXACT));
            if !self.excluded.contains(option) && whole.is_choosable(option as u32) {
                matrix.push(entries.iter().copied().chain(own));
            }
        }
        matrix
    }

    /// Options that are ruled out lose their entries. A forced option is then the only one for each of its
    /// exact items, and gets such an item if it has none.
    fn restrict(&self, whole: &Matrix) -> Matrix {
        let forced = || self.forced.ones().map(|option| option as u32);
        let is_possible =
            self.forced.is_disjoint(&self.excluded) && forced().all(|option| whole.is_choosable(option));
        let (Some(coverage), true) = (Coverage::of(whole, forced()), is_possible) else {
            let mut unsolvable = Matrix::new(vec![Item::EXACT]);
            whole.options().for_each(|_| unsolvable.push([]));
            return unsolvable;
        };
        let mut matrix = Matrix::new(whole.items.clone());
        for (option, entries) in whole.options().enumerate() {
            let is_forced = self.forced.contains(option);
            if is_forced && entries.iter().all(|entry| whole.items[entry.item()] != Item::EXACT) {
                matrix.push(entries.iter().copied().chain([Entry::once(matrix.items.len() as u32)]));
                matrix.items.push(Item::EXACT);
            } else if is_forced || !self.excluded.contains(option) && coverage.fits(option as u32) {
                matrix.push(entries.iter().copied());
            } else {
                matrix.push([]);
            }
        }
        matrix
    }
}

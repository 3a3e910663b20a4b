//! A model: a matrix with its names and costs.

use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::matrix::{Item, Matrix};
use crate::decimal::Decimal;
use crate::error::{Error, Remedy, Result};
use crate::solution::Solution;
use crate::sync::Once;

type Names = indexmap::IndexSet<Box<str>, foldhash::fast::RandomState>;

/// An exact-cover problem: items, and options that cover them.
///
/// A solution is a set of options that covers each primary item as often as its bounds ask, and
/// agrees on each secondary item. Make one with a [`ModelBuilder`](crate::ModelBuilder) or [`Model::from_dlx`].
/// Cloning is cheap.
///
/// Items and options are numbered from 0 in the order in which they were added, and all can be read back:
///
/// ```
/// let model = polycover::Model::from_dlx("a 1:2|b | x\na x:red |5\nb\n")?;
/// assert_eq!((model.item_name(1), model.find_item("x")), ("b", Some(2)));
/// assert_eq!([1, 2].map(|item| model.item_bounds(item)), [Some(1..=2), None]);
/// assert!(model.numbered_option(0).eq([(0, None), (2, Some("red"))]));
/// assert_eq!(model.cost(0), 5);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone)]
pub struct Model(Arc<Content>);

enum Content {
    Ready(Parts),
    /// A model that is built when it is first read. Its matrix then takes about so many bytes.
    Deferred(u64, Once<Model>, Box<dyn Recipe>),
}

/// What a model that may never be needed is made from.
pub(crate) trait Recipe: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn build(&self) -> Model;

    /// What a solution costs, with no need of the model.
    fn total_cost(&self, solution: &Solution) -> i64;

    /// Fails if the model is too large to build. Then it reads as empty, and only the adapter can use its solutions.
    fn check_size(&self) -> Result<()> {
        Ok(())
    }

    /// Fails if its costs are too large to add up exactly.
    fn check_costs(&self) -> Result<()> {
        Ok(())
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &*self.0 {
            Content::Ready(parts) => f.debug_tuple("Model").field(parts).finish(),
            Content::Deferred(..) => f.debug_tuple("Model").finish_non_exhaustive(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Parts {
    pub matrix: Matrix,
    /// Clones of a builder share them.
    pub items: Arc<Names>,
    /// Colour `c` has the name at `c - 1`.
    pub colours: Names,
    /// Options past the end cost nothing.
    pub costs: Vec<i64>,
    /// What every solution costs besides its options.
    pub fixed_cost: i64,
    /// The costs are in units of this decimal place.
    pub cost_places: u32,
    /// Whether the model was read from a matrix with no column of costs.
    pub lacks_costs: bool,
}

impl Model {
    pub(super) fn ready(parts: Parts) -> Self {
        Self(Arc::new(Content::Ready(parts)))
    }

    /// A model that may never be needed. Its matrix would take about so many bytes.
    pub(crate) fn deferred(bytes: u64, recipe: impl Recipe + 'static) -> Self {
        Self(Arc::new(Content::Deferred(bytes, Once::new(), Box::new(recipe))))
    }

    fn parts(&self) -> &Parts {
        match &*self.0 {
            Content::Ready(parts) => parts,
            Content::Deferred(_, model, recipe) => model.get_or_init(|| recipe.build()).parts(),
        }
    }

    /// Fails for the model of a puzzle of [bricks](crate::Brick) that is too large to build. Such a model reads as
    /// empty. Its solver can still find one solution and the cheapest.
    pub fn check_size(&self) -> Result<()> {
        if let Content::Deferred(.., recipe) = &*self.0 { recipe.check_size() } else { Ok(()) }
    }

    /// Whether reading it may take long.
    pub(crate) fn is_deferred(&self) -> bool {
        matches!(*self.0, Content::Deferred(..))
    }

    /// Whether it has been built by now.
    pub(crate) fn is_built(&self) -> bool {
        !matches!(&*self.0, Content::Deferred(_, model, _) if model.get().is_none())
    }

    /// About the memory that its matrix takes, or would take.
    pub(crate) fn bytes(&self) -> u64 {
        if let Content::Deferred(bytes, ..) = *self.0 { bytes } else { self.matrix().bytes() }
    }

    /// Whether both have the same items and options.
    pub(crate) fn has_matrix_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.matrix() == other.matrix()
    }

    /// A model to search and never to show.
    pub(crate) fn nameless(matrix: Matrix) -> Self {
        Self::ready(Parts { matrix, ..Parts::default() })
    }

    /// A nameless model with costs.
    pub(crate) fn costed(matrix: Matrix, costs: Vec<i64>, fixed_cost: i64) -> Self {
        Self::ready(Parts { matrix, costs, fixed_cost, ..Parts::default() })
    }

    /// A nameless model whose costs are in the same unit as this one's.
    pub(crate) fn recast(&self, matrix: Matrix, costs: Vec<i64>, fixed_cost: i64) -> Self {
        Self::ready(Parts { matrix, costs, fixed_cost, cost_places: self.cost_places(), ..Parts::default() })
    }

    pub(crate) fn matrix(&self) -> &Matrix {
        &self.parts().matrix
    }

    pub(crate) fn colour_name(&self, colour: u32) -> &str {
        &self.parts().colours[colour as usize - 1]
    }

    /// The number of items, primary and secondary.
    pub fn item_count(&self) -> usize {
        self.parts().items.len()
    }

    /// An item's name.
    ///
    /// # Panics
    /// If there is no such item.
    pub fn item_name(&self, item: usize) -> &str {
        &self.parts().items[item]
    }

    /// The number of the item with this name.
    pub fn find_item(&self, name: &str) -> Option<usize> {
        self.parts().items.get_index_of(name)
    }

    /// How many times a primary item must be covered; `None` for a secondary item. A top of `u32::MAX` is none.
    ///
    /// # Panics
    /// If there is no such item.
    pub fn item_bounds(&self, item: usize) -> Option<RangeInclusive<u32>> {
        match self.matrix().items[item] {
            Item::Primary { lo, hi } => Some(lo..=hi),
            Item::Secondary => None,
        }
    }

    /// The number of options. They are numbered from 0 in the order they were added.
    pub fn option_count(&self) -> usize {
        self.matrix().option_count()
    }

    /// An option's items by name, each with its colour if it has one.
    ///
    /// # Panics
    /// If there is no such option.
    pub fn option(&self, option: usize) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.numbered_option(option).map(|(item, colour)| (self.item_name(item), colour))
    }

    /// An option's items by number, each with its colour if it has one.
    ///
    /// # Panics
    /// If there is no such option.
    pub fn numbered_option(&self, option: usize) -> impl Iterator<Item = (usize, Option<&str>)> {
        assert!(option < self.option_count(), "there is no option {option}");
        self.matrix().option(option as u32).iter().map(|&entry| {
            (entry.item(), self.matrix().is_coloured(entry).then(|| self.colour_name(entry.mark)))
        })
    }

    /// How many times an option covers each of its items, in their order. For a secondary item, that is 1.
    ///
    /// # Panics
    /// If there is no such option.
    pub fn weights(&self, option: usize) -> impl Iterator<Item = u32> {
        assert!(option < self.option_count(), "there is no option {option}");
        self.matrix().option(option as u32).iter().map(|&entry| self.matrix().weight(entry).max(1))
    }

    /// The most decimal places that a cost has. Every cost and bound that the library gives as an `i64` is in units of
    /// that place, so with whole costs it is the cost itself.
    ///
    /// ```
    /// let model = polycover::Model::from_dlx("a b\na |2.5\nb |0.75\n")?;
    /// assert_eq!((model.cost_places(), model.cost(0)), (2, 250));
    /// assert_eq!(model.amount(model.total_cost(&model.solution(&[0, 1])?)).to_string(), "3.25");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cost_places(&self) -> u32 {
        if let Content::Ready(parts) = &*self.0 { parts.cost_places } else { 0 }
    }

    /// The number that a cost in [this model's units](Self::cost_places) stands for.
    pub fn amount(&self, cost: i64) -> Decimal {
        Decimal::trimmed(cost, self.cost_places())
    }

    /// An option's cost, in [the model's units](Self::cost_places); 0 unless one was set.
    pub fn cost(&self, option: usize) -> i64 {
        self.parts().costs.get(option).copied().unwrap_or(0)
    }

    /// What a solution costs: its options and, in a puzzle, the pieces that were already placed.
    pub fn total_cost(&self, solution: &Solution) -> i64 {
        if let Content::Deferred(.., recipe) = &*self.0 {
            return recipe.total_cost(solution);
        }
        solution
            .options()
            .iter()
            .fold(self.fixed_cost(), |sum, &option| sum.saturating_add(self.cost(option)))
    }

    /// What every solution costs besides its options.
    pub fn fixed_cost(&self) -> i64 {
        self.parts().fixed_cost
    }

    /// The options that have no primary item. They are never chosen.
    pub fn idle_options(&self) -> impl Iterator<Item = usize> {
        (0..self.option_count()).filter(|&option| !self.matrix().is_choosable(option as u32))
    }

    /// Fails if the cheapest solution would not be what the model's author means by it.
    pub(crate) fn check_costs(&self) -> Result<()> {
        if let Content::Deferred(.., recipe) = &*self.0 {
            return recipe.check_costs();
        } else if self.parts().lacks_costs {
            return Err(Error::input(
                "this matrix has no column headed `cost`, so no solution is cheaper than another",
            ));
        }
        let Some(option) = self.idle_options().find(|&option| self.cost(option) < 0) else { return Ok(()) };
        let cause = format!(
            "option {option} (from 0) has a negative cost but no primary item, so it could never be chosen"
        );
        Err(Error::input(cause).with_remedy(Remedy::MakeOptional))
    }

    /// A primary item that all its options together cannot cover as often as it needs, which rules out any solution.
    pub fn uncoverable_item(&self) -> Option<Shortage<'_>> {
        let (matrix, totals) = (self.matrix(), self.matrix().column_totals());
        let item = (0..totals.len()).find(|&item| totals[item] < matrix.items[item].need().into())?;
        Some(Shortage {
            item: self.item_name(item),
            needed: matrix.items[item].need() as usize,
            options: matrix.column_sizes()[item] as usize,
            covers: totals[item] as usize,
        })
    }
}

/// A primary item with too few options; see [`Model::uncoverable_item`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortage<'a> {
    /// The item's name.
    pub item: &'a str,
    /// Its lower bound.
    pub needed: usize,
    /// The number of options that have it.
    pub options: usize,
    /// The sum of their weights.
    pub covers: usize,
}

impl std::fmt::Display for Shortage<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (item, Self { needed, covers, .. }) = (crate::error::quoted(self.item), *self);
        match self.options {
            0 => write!(f, "no option covers item {item}"),
            n if n == covers => {
                write!(f, "item {item} must be covered {needed} times, but only {n} of the options can")
            }
            _ => write!(
                f,
                "item {item} needs {needed}, but the weights of all its options come to only {covers}"
            ),
        }
    }
}

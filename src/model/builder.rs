//! Building a model by name, with every rule checked.

use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::SmallVec;

use super::definition::{Model, Parts};
use super::matrix::{Entry, Item, NO_COLOUR, NO_TOP};
use crate::decimal::Decimal;
use crate::error::{Error, Result, quoted};
use crate::limits;

/// Builds a [`Model`]: declare items, then add options that name them.
///
/// A call that fails leaves the builder as it was.
///
/// ```
/// use polycover::{ModelBuilder, Solver};
///
/// let mut builder = ModelBuilder::new();
/// builder.primary("morning")?;
/// builder.bounded("evening", 1..=2)?;
/// builder.secondary("van")?;
/// builder.coloured_option(["morning"], [("van", "north")])?;
/// builder.coloured_option(["evening"], [("van", "south")])?;
/// builder.option(["evening"])?;
/// assert_eq!(Solver::new(&builder.build()?).count()?, 1);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ModelBuilder {
    parts: Parts,
    /// For each item, the last draft that named it: finds repeats in constant time.
    named_in: Vec<u64>,
    drafts: u64,
    /// A whole number, whatever unit the other costs come to have.
    fixed_cost: i64,
}

/// An option that is being put together.
pub(crate) struct Draft {
    number: u64,
    entries: SmallVec<[Entry; 16]>,
}

impl ModelBuilder {
    /// A builder with no items.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares an item that must be covered exactly once. Fails if the name is taken.
    pub fn primary(&mut self, name: impl AsRef<str>) -> Result<()> {
        self.declare(name.as_ref(), Item::EXACT).map(drop)
    }

    /// Declares a primary item that must be covered a number of times within `bounds`. A top of `u32::MAX` is none.
    pub fn bounded(&mut self, name: impl AsRef<str>, bounds: RangeInclusive<u32>) -> Result<()> {
        let (lo, hi) = bounds.into_inner();
        if lo > hi {
            let name = quoted(name.as_ref());
            return Err(Error::input(format!(
                "item {name} has a lower bound of {lo}, above its upper bound of {hi}"
            )));
        }
        self.declare(name.as_ref(), Item::Primary { lo, hi }).map(drop)
    }

    /// Declares a primary item that must be covered at least so many times.
    pub fn at_least(&mut self, name: impl AsRef<str>, least: u32) -> Result<()> {
        self.bounded(name, least..=NO_TOP)
    }

    /// Declares an item that may be covered once, or by any number of options that give it the
    /// same colour.
    pub fn secondary(&mut self, name: impl AsRef<str>) -> Result<()> {
        self.declare(name.as_ref(), Item::Secondary).map(drop)
    }

    /// Adds an option and returns its position. Fails if an item is undeclared or named twice.
    pub fn option(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) -> Result<usize> {
        self.coloured_option(items, std::iter::empty::<(&str, &str)>())
    }

    /// Adds an option that covers `items` and gives each secondary item in `colours` a colour.
    pub fn coloured_option(
        &mut self,
        items: impl IntoIterator<Item = impl AsRef<str>>,
        colours: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<usize> {
        let mut draft = self.draft();
        for item in items {
            self.extend(&mut draft, item.as_ref(), None)?;
        }
        for (item, colour) in colours {
            self.extend(&mut draft, item.as_ref(), Some(colour.as_ref()))?;
        }
        self.finish(draft)
    }

    /// Adds an option that covers each item as many times as its *weight* says. A secondary item's weight is 1.
    ///
    /// ```
    /// let mut builder = polycover::ModelBuilder::new();
    /// builder.at_least("shifts", 1)?;
    /// builder.bounded("hours", 0..=16)?;
    /// for hours in [6, 8, 12] {
    ///     builder.weighted_option([("shifts", 1), ("hours", hours)])?;
    /// }
    /// assert_eq!(polycover::Solver::new(&builder.build()?).count()?, 4);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn weighted_option(
        &mut self,
        items: impl IntoIterator<Item = (impl AsRef<str>, u32)>,
    ) -> Result<usize> {
        let mut draft = self.draft();
        for (item, weight) in items {
            self.extend(&mut draft, item.as_ref(), None)?;
            if weight != 1 {
                self.weigh_last(&mut draft, weight)?;
            }
        }
        self.finish(draft)
    }

    /// Sets the weight that the option at a position has for one of its primary items, which goes by number. So an
    /// option can have both colours and weights.
    pub fn set_weight(&mut self, option: usize, item: usize, weight: u32) -> Result<()> {
        if option < self.parts.matrix.option_count() && item < self.item_count() {
            self.check_weight(item, weight)?;
            if self.parts.matrix.set_weight(option as u32, item as u32, weight) {
                return Ok(());
            }
        }
        Err(Error::input(format!("there is no option {option} that has item {item}")))
    }

    /// The number of items so far, which is the number that the next one gets.
    pub fn item_count(&self) -> usize {
        self.parts.items.len()
    }

    /// Adds an option as [`Self::coloured_option`] does, but by the items' numbers, which is quicker.
    ///
    /// ```
    /// let mut builder = polycover::ModelBuilder::new();
    /// builder.primary("a")?;
    /// builder.secondary("x")?;
    /// builder.numbered_option([(0, None), (1, Some("red"))])?;
    /// assert!(builder.numbered_option([(2, None)]).is_err());
    /// assert!(builder.build()?.option(0).eq([("a", None), ("x", Some("red"))]));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn numbered_option<'c>(
        &mut self,
        items: impl IntoIterator<Item = (usize, Option<&'c str>)>,
    ) -> Result<usize> {
        let mut draft = self.draft();
        for (item, colour) in items {
            if item >= self.item_count() {
                return Err(Error::input(format!(
                    "there is no item {item}; {} are declared",
                    self.item_count()
                )));
            }
            self.add_entry(&mut draft, item, colour)?;
        }
        self.finish(draft)
    }

    /// Sets the cost of the option at a position. It may be negative.
    pub fn set_cost(&mut self, option: usize, cost: i64) -> Result<()> {
        self.set_decimal_cost(option, cost.into())
    }

    /// Sets a cost that need not be whole. The model then counts all costs in [the finest place](Model::cost_places)
    /// that any has, so that they add up exactly.
    pub fn set_decimal_cost(&mut self, option: usize, cost: Decimal) -> Result<()> {
        let Parts { matrix, costs, cost_places, .. } = &mut self.parts;
        if option >= matrix.option_count() {
            return Err(Error::input(format!("there is no option {option} to give a cost")));
        }
        let places = cost.places().max(*cost_places);
        let units_of = |cost: Decimal| {
            let units =
                cost.in_units(places).filter(|units| units.unsigned_abs() <= limits::TOTAL_COST as u64);
            units.ok_or_else(|| Error::input(format!("the cost {cost} is beyond {}", cost_range(places))))
        };
        let units = units_of(cost)?;
        if places > *cost_places {
            let finer = costs.iter().map(|&units| units_of(Decimal::trimmed(units, *cost_places)));
            (*costs, *cost_places) = (finer.collect::<Result<_>>()?, places);
        }
        if units != 0 || option < costs.len() {
            costs.resize(costs.len().max(option + 1), 0);
            costs[option] = units;
        }
        Ok(())
    }

    /// Sets what every solution costs besides its options.
    pub fn set_fixed_cost(&mut self, cost: i64) {
        self.fixed_cost = cost;
    }

    /// The finished model. Fails if a solution's cost could pass ±2^53 of its units, or if the weights of an item
    /// whose bound has no top add up to more than `u32::MAX`.
    pub fn build(mut self) -> Result<Model> {
        self.parts.fixed_cost = self.fixed_cost.saturating_mul(10i64.pow(self.parts.cost_places));
        let Parts { matrix, costs, fixed_cost, cost_places, .. } = &self.parts;
        let most =
            |sign: i64| matrix.most_cost(costs, sign) + (i128::from(sign) * i128::from(*fixed_cost)).max(0);
        if most(1).max(most(-1)) > limits::TOTAL_COST.into() {
            let range = cost_range(*cost_places);
            return Err(Error::input(format!("the total cost of a solution could pass {range}")));
        }
        self.check_totals().map(|()| Model::ready(self.parts))
    }

    /// Fails if the weights of an item could pass a bound that is meant to have no top.
    pub(crate) fn check_totals(&self) -> Result<()> {
        let Parts { matrix, items, .. } = &self.parts;
        let has_no_top = |item: &Item| item.bounds().1 == NO_TOP;
        let totals = if matrix.items.iter().any(has_no_top) { matrix.column_totals() } else { Vec::new() };
        let overflows = |&item: &usize| has_no_top(&matrix.items[item]) && totals[item] > NO_TOP.into();
        let Some(item) = (0..totals.len()).find(overflows) else { return Ok(()) };
        Err(Error::input(format!(
            "item {} has no upper bound, and its weights add up to more than {NO_TOP}; use a larger unit",
            quoted(&items[item])
        )))
    }

    /// Declares an item and returns its number.
    pub(crate) fn declare(&mut self, name: &str, item: Item) -> Result<u32> {
        if self.parts.items.len() == limits::ITEMS {
            return Err(Error::input(format!("there are more than {} items", limits::ITEMS)));
        }
        let (number, fresh) = Arc::make_mut(&mut self.parts.items).insert_full(name.into());
        if !fresh {
            return Err(Error::input(format!("item {} is declared twice", quoted(name))));
        }
        self.parts.matrix.items.push(item);
        self.named_in.push(0);
        Ok(number as u32)
    }

    /// Declares a matrix's next column. Columns go by position, so an empty name becomes that, and one that is taken gains it.
    pub(crate) fn column(&mut self, name: &str) -> Result<()> {
        let position = self.item_count();
        let mut name = if name.is_empty() { position.to_string() } else { name.into() };
        while self.has_item(&name) {
            name += &format!("#{position}");
        }
        self.primary(name)
    }

    /// Marks a matrix that has no column of costs, so that no search for the cheapest takes them all for 0.
    pub(crate) fn lack_costs(&mut self) {
        self.parts.lacks_costs = true;
    }

    /// Changes a primary item's bounds.
    pub(crate) fn redeclare(&mut self, item: u32, bounds: Item) {
        self.parts.matrix.items[item as usize] = bounds;
    }

    pub(crate) fn has_item(&self, name: &str) -> bool {
        self.parts.items.contains(name)
    }

    pub(crate) fn draft(&mut self) -> Draft {
        self.drafts += 1;
        Draft { number: self.drafts, entries: SmallVec::new() }
    }

    pub(crate) fn extend(&mut self, draft: &mut Draft, name: &str, colour: Option<&str>) -> Result<()> {
        match self.parts.items.get_index_of(name) {
            Some(item) => self.add_entry(draft, item, colour),
            None => Err(Error::input(format!("item {} is not declared", quoted(name)))),
        }
    }

    /// Gives the item that was last added to a draft a weight.
    pub(crate) fn weigh_last(&self, draft: &mut Draft, weight: u32) -> Result<()> {
        let entry = draft.entries.last_mut().expect("an item comes before its weight");
        self.check_weight(entry.item(), weight).map(|()| entry.mark = weight)
    }

    fn check_weight(&self, item: usize, weight: u32) -> Result<()> {
        let cause = match (self.parts.matrix.items[item], weight) {
            (Item::Secondary, _) => "is secondary, and only primary items take a weight",
            (_, 0) => "has a weight of 0; leave it out of the option",
            _ => return Ok(()),
        };
        Err(Error::input(format!("item {} {cause}", quoted(&self.parts.items[item]))))
    }

    fn add_entry(&mut self, draft: &mut Draft, item: usize, colour: Option<&str>) -> Result<()> {
        let names = &self.parts.items;
        let fault = |cause: &str| Err(Error::input(format!("item {} {cause}", quoted(&names[item]))));
        if std::mem::replace(&mut self.named_in[item], draft.number) == draft.number {
            return fault("is twice in one option");
        }
        let mark = match (self.parts.matrix.items[item].is_primary(), colour) {
            (true, Some(_)) => return fault("is primary, and only secondary items take a colour"),
            (true, None) => 1,
            (false, None) => NO_COLOUR,
            (false, Some(colour)) => {
                let colours = &mut self.parts.colours;
                colours.get_index_of(colour).unwrap_or_else(|| colours.insert_full(colour.into()).0) as u32
                    + 1
            }
        };
        draft.entries.push(Entry { item: item as u32, mark });
        Ok(())
    }

    pub(crate) fn finish(&mut self, draft: Draft) -> Result<usize> {
        self.push(&draft.entries)
    }

    /// Adds an option by item numbers, which must be declared and distinct.
    pub(crate) fn push(&mut self, entries: &[Entry]) -> Result<usize> {
        let matrix = &mut self.parts.matrix;
        if matrix.option_count() == limits::OPTIONS
            || matrix.entries().len() + entries.len() > limits::ENTRIES
        {
            let (options, entries) = (limits::OPTIONS, limits::ENTRIES);
            return Err(Error::input(format!("there are more than {options} options or {entries} entries")));
        }
        matrix.push(entries.iter().copied());
        Ok(matrix.option_count() - 1)
    }
}

/// The costs that add up exactly with so many decimal places.
fn cost_range(places: u32) -> String {
    match places {
        0 => "±2^53".into(),
        _ => {
            let (most, plural) = (limits::TOTAL_COST / 10i64.pow(places), if places > 1 { "s" } else { "" });
            format!("±{most}, which is the limit where some cost has {places} decimal place{plural}")
        }
    }
}

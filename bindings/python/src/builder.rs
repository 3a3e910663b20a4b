//! Models, by the numbers of their items.

use polycover::{Decimal, ModelBuilder};
use pyo3::prelude::*;

use crate::convert::raised;
use crate::problem::Problem;

#[pyclass(module = "polycover._native")]
pub struct Builder(ModelBuilder);

#[pymethods]
impl Builder {
    /// Each item is a name and its bounds, or none if it is secondary.
    #[new]
    fn new(items: Vec<(String, Option<(u32, u32)>)>) -> PyResult<Self> {
        let mut builder = ModelBuilder::new();
        for (name, bounds) in items {
            match bounds {
                Some((lo, hi)) => builder.bounded(name, lo..=hi),
                None => builder.secondary(name),
            }
            .map_err(raised)?;
        }
        Ok(Self(builder))
    }

    /// The weights must be sound and for some of the `items`, so that an option is added whole or not at all.
    fn add(
        &mut self,
        items: Vec<usize>,
        colours: Vec<(usize, String)>,
        weights: Vec<(usize, u32)>,
    ) -> PyResult<()> {
        let coloured = colours.iter().map(|(item, colour)| (*item, Some(&**colour)));
        let option = self
            .0
            .numbered_option(items.into_iter().map(|item| (item, None)).chain(coloured))
            .map_err(raised)?;
        weights
            .into_iter()
            .try_for_each(|(item, weight)| self.0.set_weight(option, item, weight))
            .map_err(raised)
    }

    /// Options without colours, with their items end to end. Each weight has its option and its item.
    fn add_rows(
        &mut self,
        items: Vec<usize>,
        lengths: Vec<usize>,
        weights: Vec<(usize, usize, u32)>,
    ) -> PyResult<()> {
        let mut items = items.into_iter().map(|item| (item, None));
        for length in lengths {
            self.0.numbered_option(items.by_ref().take(length)).map_err(raised)?;
        }
        weights
            .into_iter()
            .try_for_each(|(option, item, weight)| self.0.set_weight(option, item, weight))
            .map_err(raised)
    }

    /// The costs are in units of a decimal place. Past the library's nine, the model gets them ten times as large for each.
    fn build(&self, costs: Vec<i64>, places: u32) -> PyResult<Problem> {
        let (mut builder, further_places) = (self.0.clone(), places.saturating_sub(9));
        for (option, units) in costs.into_iter().enumerate() {
            let cost = Decimal::new(units, places - further_places);
            cost.and_then(|cost| builder.set_decimal_cost(option, cost)).map_err(raised)?;
        }
        Ok(Problem(builder.build().map_err(raised)?.into(), further_places))
    }
}

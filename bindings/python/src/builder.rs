//! Models, by the numbers of their items.

use polycover::ModelBuilder;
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

    /// The cost must be within the library's limit, so that an option is added whole or not at all.
    fn add(&mut self, items: Vec<usize>, colours: Vec<(usize, String)>, cost: i64) -> PyResult<()> {
        let coloured = colours.iter().map(|(item, colour)| (*item, Some(&**colour)));
        let option = self
            .0
            .numbered_option(items.into_iter().map(|item| (item, None)).chain(coloured))
            .map_err(raised)?;
        self.0.set_cost(option, cost).map_err(raised)
    }

    /// Plain options, with their items end to end.
    fn add_rows(&mut self, items: Vec<usize>, lengths: Vec<usize>) -> PyResult<()> {
        let mut items = items.into_iter().map(|item| (item, None));
        lengths
            .into_iter()
            .try_for_each(|length| self.0.numbered_option(items.by_ref().take(length)).map(drop))
            .map_err(raised)
    }

    fn set_costs(&mut self, costs: Vec<i64>) -> PyResult<()> {
        costs
            .into_iter()
            .enumerate()
            .try_for_each(|(option, cost)| self.0.set_cost(option, cost))
            .map_err(raised)
    }

    fn build(&self) -> PyResult<Problem> {
        Ok(Problem(self.0.clone().build().map_err(raised)?.into()))
    }
}

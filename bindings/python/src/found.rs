//! Solutions as Python objects. A listing makes millions, so making one and reading its options run no Python code.

use std::vec;

use polycover::Solution;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::problem::Problem;

/// Solutions that are not yet objects. They go only to the problem that they are of.
#[pyclass(module = "polycover._native")]
pub struct Batch(vec::IntoIter<Solution>);

impl FromIterator<Solution> for Batch {
    fn from_iter<I: IntoIterator<Item = Solution>>(solutions: I) -> Self {
        Self(Vec::from_iter(solutions).into_iter())
    }
}

#[pymethods]
impl Batch {
    fn __len__(&self) -> usize {
        self.0.len()
    }
}

/// The base of `Solution`.
#[pyclass(frozen, subclass, module = "polycover._native")]
pub struct Found {
    pub solution: Solution,
    #[pyo3(get, name = "_owner")]
    owner: Py<PyAny>,
    #[pyo3(get, name = "_native")]
    problem: Py<Problem>,
}

#[pymethods]
impl Found {
    /// Takes the next solution of a batch.
    #[new]
    #[pyo3(signature = (owner, problem, batch, /))]
    fn new(owner: Py<PyAny>, problem: Py<Problem>, mut batch: PyRefMut<'_, Batch>) -> PyResult<Self> {
        let solution = batch.0.next().ok_or_else(|| PyIndexError::new_err("the batch is empty"))?;
        Ok(Self { solution, owner, problem })
    }

    /// The names of the chosen options, in the order in which they were added.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let names = self.owner.bind(py).getattr(intern!(py, "_names"))?.cast_into::<PyList>()?;
        if names.is_empty() {
            return self.positions(py);
        }
        PyList::new(py, self.solution.options().iter().map(|&option| Name(&names, option)))
    }

    /// Their positions, from 0.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        if !self.problem.get().has_model() {
            return Err(PyValueError::new_err(
                "this puzzle is too large to number its placements; use `bricks`",
            ));
        }
        self._numbers(py)
    }

    /// The positions or, in a puzzle that has no model, numbers that tell its solutions apart.
    fn _numbers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.solution.options())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.owner)
    }
}

/// The name at a position, which is looked up as it goes into a list.
struct Name<'a, 'py>(&'a Bound<'py, PyList>, usize);

impl<'py> IntoPyObject<'py> for Name<'_, 'py> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, _: Python<'py>) -> PyResult<Self::Output> {
        self.0.get_item(self.1)
    }
}

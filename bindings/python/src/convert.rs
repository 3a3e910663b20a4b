//! The library's errors and counts as Python's.

use polycover::{Count, Error, ErrorKind, Remedy, StopReason};
use pyo3::exceptions::{PyException, PyOSError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    polycover._native,
    Halted,
    PyException,
    "Its arguments are a message, a reason, a partial count, the best solutions so far and a lower bound."
);

pub fn reason_name(reason: Option<StopReason>) -> &'static str {
    match reason {
        Some(StopReason::Time) => "time",
        Some(StopReason::Memory) => "memory",
        Some(StopReason::Ticks) => "ticks",
        Some(StopReason::GaveUp) => "gave up",
        _ => "cancelled",
    }
}

pub fn raised(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Stopped => {
            let best = Vec::from_iter(error.best_so_far().iter().map(|solution| solution.options().to_vec()));
            Halted::new_err((
                error.to_string(),
                reason_name(error.stop_reason()),
                error.partial_count().cloned().map(Whole),
                best,
                error.lower_bound(),
            ))
        }
        ErrorKind::System => PyOSError::new_err(error.to_string()),
        _ => PyValueError::new_err(match error.remedy().and_then(advice) {
            Some(advice) => format!("{error}\n{advice}"),
            None => error.to_string(),
        }),
    }
}

/// A remedy in the words of the package.
fn advice(remedy: Remedy) -> Option<String> {
    Some(match remedy {
        Remedy::NameFormat => "Name the format with `format=`.".into(),
        Remedy::ReadAs(format) => format!("If that is what it is, pass `format=\"{format}\"`."),
        Remedy::SayHeader => "If this row names the items, pass `header=True`.".into(),
        Remedy::SayWhetherHeader => {
            "Pass `header=True` if this row names the items, or `header=False` if it is an option.".into()
        }
        Remedy::ChooseProblem => "Choose one with `problem=`.".into(),
        Remedy::LoadAll => "Give each one to `Sudoku`.".into(),
        Remedy::NameLattice => "Name it with the key `lattice`.".into(),
        Remedy::MakeOptional => {
            "`bounds={item: (0, 1)}`, or `0:1|item` in DLX, makes a primary item optional.".into()
        }
        Remedy::Omit(keyword) => format!("Leave out `{keyword}=`."),
        _ => return None,
    })
}

/// A count that becomes an `int`.
pub struct Whole(pub Count);

impl<'py> IntoPyObject<'py> for Whole {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0.to_u64() {
            Some(count) => Ok(count.into_pyobject(py)?.into_any()),
            // `int` itself refuses a text of over 4,300 digits.
            None => {
                py.import("decimal")?.call_method1("Decimal", (self.0.to_string(),))?.call_method0("__int__")
            }
        }
    }
}

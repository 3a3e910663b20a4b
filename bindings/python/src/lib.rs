//! `polycover._native`. It deals in numbers and text; the Python modules keep the user's own objects.

mod batches;
mod builder;
mod convert;
mod fill;
mod found;
mod problem;
mod questions;
mod search;
mod waiting;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::builder::Builder;
    #[pymodule_export]
    use crate::convert::Halted;
    #[pymodule_export]
    use crate::fill::fill;
    #[pymodule_export]
    use crate::found::{Batch, Found};
    #[pymodule_export]
    use crate::problem::{Problem, examples, migrate_shapes};
    #[pymodule_export]
    use crate::{batches::Listing, questions::Question, search::Search};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and returns its exit status. It takes the process's signals, and may end the process.
    #[pyfunction]
    fn command(py: Python<'_>, program: PathBuf, words: Vec<OsString>) -> u8 {
        py.detach(|| polycover::cli::run(program, words))
    }
}

//! Filling holes.

use polycover::{Fill, Picture};
use pyo3::prelude::*;

use crate::convert::raised;
use crate::waiting::Watch;

/// The answer as JSON, as plain letters and as SVG.
#[pyfunction]
pub fn fill(
    py: Python<'_>,
    board: Vec<Vec<u8>>,
    table: Vec<Vec<u8>>,
    flip: bool,
    loose: bool,
) -> PyResult<(String, String, String)> {
    let fill = Fill::new(&board, &table).map_err(raised)?.flip(flip).loose(loose);
    Watch::default().wait(py, None, move || {
        let filling = fill.solve();
        let picture = filling.picture();
        (filling.json(), picture.to_string(), Picture::svg(&[picture]))
    })
}

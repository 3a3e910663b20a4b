//! Problems, and what their solutions mean.

use std::sync::Arc;

use polycover::{Brick, Example, Lattice, Picture, Remedy, Source};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::raised;
use crate::found::{Batch, Found};
use crate::waiting::Watch;

/// A problem, and the decimal places that its caller's costs have beyond those of its model.
#[pyclass(frozen, module = "polycover._native")]
pub struct Problem(pub polycover::Problem, pub u32);

/// Each one's name, summary and text.
#[pyfunction]
pub fn examples() -> Vec<(&'static str, &'static str, &'static str)> {
    Example::ALL.iter().map(|example| (example.name(), example.summary(), example.text())).collect()
}

#[pyfunction]
pub fn migrate_shapes(text: &str) -> String {
    polycover::migrate_shapes(text)
}

#[pymethods]
impl Problem {
    /// With no data, `name` is that of a bundled example. With no `leave` at all, the file's own is set aside too.
    #[new]
    fn new(
        py: Python<'_>,
        name: String,
        data: Option<&[u8]>,
        format: Option<&str>,
        header: Option<bool>,
        problem: Option<usize>,
        leave: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let source = data
            .map_or_else(|| Source::example(&name), |data| Ok(Source::new(&*name, data)))
            .map_err(raised)?;
        let source =
            format.map(str::parse).transpose().map_err(raised)?.into_iter().fold(source, Source::format);
        let source = if leave.is_some() { source } else { source.leave_none() };
        let source = leave.into_iter().flatten().fold(
            problem.into_iter().fold(source.header(header == Some(true)), Source::problem),
            Source::leave,
        );
        // `False` says only what a file leaves open.
        let load = move || match source.load() {
            Err(error) if header.is_some() && error.remedy() == Some(Remedy::SayWhetherHeader) => {
                source.no_header().load()
            }
            loaded => loaded,
        };
        Watch::default().wait(py, None, load)?.map(|problem| Self(problem, 0)).map_err(raised)
    }

    fn format(&self) -> Option<String> {
        self.0.format().map(|format| format.to_string())
    }

    fn warnings(&self) -> Vec<&str> {
        self.0.warnings().collect()
    }

    fn is_puzzle(&self) -> bool {
        self.0.tiler().is_some()
    }

    pub fn has_model(&self) -> bool {
        self.0.model().check_size().is_ok()
    }

    /// The numbers of items and of options.
    fn size(&self) -> (usize, usize) {
        (self.0.model().item_count(), self.0.model().option_count())
    }

    fn item_name(&self, item: usize) -> &str {
        self.0.model().item_name(item)
    }

    /// Its items with their colours.
    fn option(&self, option: usize) -> Vec<(usize, Option<&str>)> {
        self.0.model().numbered_option(option).collect()
    }

    /// Its items whose weight is above 1, with that.
    fn weights(&self, option: usize) -> Vec<(usize, u32)> {
        let items = self.0.model().numbered_option(option).map(|entry| entry.0);
        items.zip(self.0.model().weights(option)).filter(|entry| entry.1 > 1).collect()
    }

    fn cost_places(&self) -> u32 {
        self.0.model().cost_places() + self.1
    }

    fn export(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let (format, problem) = (format.parse().map_err(raised)?, self.0.clone());
        let mut text = Vec::new();
        let text =
            Watch::default().wait(py, None, move || problem.export(format, &mut text).map(|()| text))?;
        Ok(String::from_utf8(text.map_err(|cause| PyValueError::new_err(cause.to_string()))?)?)
    }

    /// Fails unless these options are a solution.
    fn solution(&self, options: Vec<usize>) -> PyResult<Batch> {
        self.0
            .model()
            .solution(&options)
            .map(|solution| Batch::from_iter([solution]))
            .map_err(|violation| PyValueError::new_err(violation.to_string()))
    }

    fn read_json(&self, record: &str) -> PyResult<Batch> {
        let verdict = self.0.read_json(record).map_err(raised)?;
        verdict
            .map(|solution| Batch::from_iter([solution]))
            .map_err(|violation| PyValueError::new_err(violation.to_string()))
    }

    /// The name, the corner and the sides of each piece that is a brick.
    fn bricks(&self, found: &Found) -> Vec<(String, Vec<i32>, Vec<u32>)> {
        let Some(tiler) = self.0.tiler() else { return Vec::new() };
        let axes = if tiler.lattice() == Lattice::Cube { 3 } else { 2 };
        let tiling = tiler.tiling(&found.solution);
        let bricks = tiling.pieces().filter_map(|piece| Some((piece.name, piece.brick?)));
        bricks
            .map(|(name, Brick { at, size })| {
                (name.into(), [at.x, at.y, at.z][..axes].into(), size[..axes].into())
            })
            .collect()
    }

    fn cost(&self, found: &Found) -> i64 {
        self.0.model().total_cost(&found.solution)
    }

    fn text(&self, found: &Found) -> String {
        self.0.record(&found.solution).to_string()
    }

    fn json(&self, found: &Found) -> String {
        self.0.record(&found.solution).json()
    }

    /// The record with its moves; `None` if it does not come apart.
    fn json_with_moves(&self, py: Python<'_>, found: &Found) -> PyResult<Option<String>> {
        let (problem, solution, watch) = (self.0.clone(), found.solution.clone(), Arc::new(Watch::default()));
        let limits = watch.attach(problem.solver(), false);
        let search = move || {
            let found =
                problem.tiler().map(|tiler| tiler.tiling(&solution).disassembly(&limits)).transpose()?;
            Ok(found.flatten().map(|moves| problem.record(&solution).with_moves(&moves).json()))
        };
        watch.wait(py, None, search)?.map_err(raised)
    }

    fn svg(&self, found: &Found) -> String {
        Picture::svg(self.0.record(&found.solution).picture().as_slice())
    }
}

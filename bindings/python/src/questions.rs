//! Questions about a puzzle that take many runs.

use std::sync::Arc;

use polycover::{Boards, Coverage, Family, Picture, Solver, Tiler};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{Whole, raised};
use crate::problem::Problem;
use crate::search::Settings;
use crate::waiting::Watch;

/// An answer as JSON, and its picture as text and as SVG.
type Drawn = (String, String, String);
type Row = (Vec<(String, u32)>, usize, usize, Whole, Whole);

/// One question. Its time limit is for all its runs together.
#[pyclass(frozen, module = "polycover._native")]
pub struct Question {
    tiler: Tiler,
    settings: Arc<Settings>,
    watch: Arc<Watch>,
}

impl Question {
    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        report: Option<&Bound<'_, PyAny>>,
        task: impl FnOnce(&Tiler, &dyn Fn(Solver) -> Solver) -> polycover::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (tiler, settings, watch) = (self.tiler.clone(), self.settings.clone(), self.watch.clone());
        let method = settings.method()?;
        let configure = move |solver| watch.attach(settings.apply(&method, solver), settings.wants_progress);
        self.watch.wait(py, report, move || task(&tiler, &configure))?.map_err(raised)
    }
}

fn drawn(json: String, picture: Picture) -> Drawn {
    (json, picture.to_string(), Picture::svg(&[picture]))
}

fn family(tiler: &Tiler, board: Option<String>, n: Option<String>) -> polycover::Result<Family> {
    let puzzle = tiler.puzzle().clone();
    match board {
        Some(board) => Family::on_boards(puzzle, Boards::parse(&board, n.as_deref())?),
        None => Ok(Family::new(puzzle)),
    }
}

#[pymethods]
impl Question {
    #[new]
    fn new(problem: &Problem, settings: Settings) -> PyResult<Self> {
        let problem = settings.problem(problem)?;
        let tiler = problem.tiler().ok_or_else(|| PyValueError::new_err("this problem has no board"))?;
        let watch = Arc::new(Watch::within(settings.time_limit()));
        Ok(Self { tiler: tiler.clone(), settings: Arc::new(settings), watch })
    }

    fn hint(&self, py: Python<'_>, report: Option<&Bound<'_, PyAny>>) -> PyResult<Option<Drawn>> {
        self.ask(py, report, |tiler, configure| {
            Ok(tiler.hint(configure)?.map(|hint| drawn(hint.json(), hint.picture())))
        })
    }

    fn challenges(
        &self,
        py: Python<'_>,
        limit: usize,
        seed: u64,
        loose: Option<usize>,
        report: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<Drawn>> {
        self.ask(py, report, move |tiler, configure| {
            let solver = configure(tiler.solver());
            let mut maker = loose.into_iter().fold(tiler.challenges(seed), |maker, loose| maker.loose(loose));
            let made = std::iter::from_fn(|| maker.make(&solver).transpose()).take(limit);
            made.map(|made| made.map(|challenge| drawn(challenge.json(), challenge.picture()))).collect()
        })
    }

    fn smallest(
        &self,
        py: Python<'_>,
        board: String,
        n: Option<String>,
        report: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<String>> {
        self.ask(py, report, |tiler, configure| {
            let family = family(tiler, Some(board), n)?;
            let members = family.smallest(|solver, _| configure(solver))?;
            Ok(members.into_iter().filter_map(|member| family.board(member)).collect())
        })
    }

    fn collections(
        &self,
        py: Python<'_>,
        board: Option<String>,
        n: Option<String>,
        leave: Vec<String>,
        report: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<Row>> {
        self.ask(py, report, move |tiler, configure| {
            let family =
                leave.iter().try_fold(family(tiler, board, n)?, |family, list| family.leave(list))?;
            let row = |Coverage { pieces, solvable, of, least, most, .. }| {
                (pieces, solvable, of, Whole(least), Whole(most))
            };
            Ok(family.collections(|solver, _| configure(solver))?.into_iter().map(row).collect())
        })
    }
}

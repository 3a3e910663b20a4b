//! One run of a solver: the schedule of a count or a listing.

use std::sync::mpsc::SyncSender;

use super::listing::Sink;
use super::pool::{Crew, Progress};
use super::watch::Watch;
use super::{Solver, Strategy};
use crate::count::Count;
use crate::engine::job::Job;
use crate::engine::{Engine, Searcher};
use crate::error::Result;
use crate::model::Solution;
use crate::model::matrix::Matrix;
use crate::symmetry::{self, Group};

/// Ticks of plain search before anything cleverer is worth setting up.
const WARM_UP: u64 = 300_000;
/// Solutions that a listing sends before it turns to symmetry.
const OPENING: usize = 32;

pub(super) struct Run<'a> {
    pub solver: &'a Solver,
    pub watch: &'a Watch,
    pub threads: usize,
}

impl Run<'_> {
    pub fn count(&self) -> Result<Count> {
        let matrix = self.solver.model.matrix();
        let Some(classes) = self.solver.classes.as_ref().map(|classes| classes()) else {
            return self.count_matrix(matrix, || self.group());
        };
        let order = classes.order();
        let mut sum = self
            .count_matrix(matrix, || self.group())
            .map_err(|error| error.map_partial(|all| Count(all.0 / order)))?;
        let least = Count(&sum.0 / order);
        for (element, size) in classes
            .conjugacy_classes()
            .into_iter()
            .skip(1)
            .filter(|_| least != 0 || sum != 0)
            .collect::<Vec<_>>()
        {
            let fixed = self.count_matrix(&symmetry::fixed_by(matrix, &classes, element), Group::default);
            sum.0 += fixed.map_err(|error| error.map_partial(|_| least.clone()))?.0 * size;
        }
        Ok(Count(sum.0 / order))
    }

    fn count_matrix(&self, matrix: &Matrix, group: impl FnOnce() -> Group) -> Result<Count> {
        let searcher = Searcher::new(self.engine(matrix), matrix);
        let crew = Crew { searcher: &searcher, threads: self.threads, watch: self.watch, sink: None };
        let mut progress = Progress::new(vec![Job::default()]);
        crew.advance(&mut progress, WARM_UP + 2 * searcher.start_cost());
        if !progress.is_done() {
            let group = group();
            if group.order() > 1 {
                progress = Progress::new(symmetry::split(matrix, &group));
            }
            crew.advance(&mut progress, u64::MAX);
        }
        if !progress.is_done() {
            self.watch.check().map_err(|error| error.map_partial(|_| progress.count.clone()))?;
        }
        Ok(progress.count)
    }

    pub fn list(&self, sender: &SyncSender<Vec<Solution>>) -> Result<()> {
        let matrix = self.solver.model.matrix();
        let classes = self.solver.classes.as_ref().map(|classes| classes());
        let searcher = Searcher::new(self.engine(matrix), matrix);
        let opening = Sink::opening(sender, classes.as_ref(), OPENING);
        let crew =
            Crew { searcher: &searcher, threads: self.threads, watch: self.watch, sink: Some(&opening) };
        let mut progress = Progress::new(vec![Job::default()]);
        crew.advance(&mut progress, 100 * WARM_UP + 100 * searcher.start_cost());
        if !progress.is_done() {
            self.watch.check()?;
            let (group, sent) = (self.group(), opening.take_sent());
            if group.order() > 1 {
                progress = Progress::new(symmetry::split(matrix, &group));
            }
            Crew { sink: Some(&opening.main(&sent, &group)), ..crew }.advance(&mut progress, u64::MAX);
        }
        if progress.is_done() { Ok(()) } else { self.watch.check() }
    }

    fn group(&self) -> Group {
        self.solver
            .symmetries
            .as_ref()
            .filter(|_| self.solver.strategy != Strategy::Links)
            .map_or_else(Group::default, |group| group())
    }

    fn engine(&self, matrix: &Matrix) -> Engine {
        match self.solver.strategy {
            Strategy::Links if !matrix.has_multiplicities() => Engine::Links,
            _ => Engine::Bitset(Default::default()),
        }
    }
}

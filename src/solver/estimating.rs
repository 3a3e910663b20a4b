//! The schedule of an estimate.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::BigUint;

use super::pool::{Backlog, Crew};
use super::run::Run;
use super::survey::{Survey, Surveyor};
use super::sweeping::{Status, Sweeper};
use super::threads::spread;
use super::{Solver, Strategy};
use crate::count::Count;
use crate::engine::Searcher;
use crate::engine::job::Job;
use crate::engine::parts::independent_parts;
use crate::error::{ErrorKind, Result};
use crate::model::matrix::Matrix;
use crate::symmetry;

/// A forecast of a count; see [`Solver::estimate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The count finished in time, so the figures are not forecasts.
    pub is_exact: bool,
    /// The likely number of solutions.
    pub count: Count,
    /// An error bar: two standard errors down and three up, since samples tend to miss the rare large values. `None` if the samples were too few or too uneven for one;
    /// then the count is more likely low than high, and may be so by orders of magnitude.
    pub count_range: Option<RangeInclusive<Count>>,
    /// The likely time that counting takes on the solver's threads.
    pub seconds: f64,
    /// An error bar for that, which also allows for the method's bias.
    pub seconds_range: RangeInclusive<f64>,
}

/// Past this relative standard error, a few samples make up the mean, and the error itself is unknown.
const UNEVEN: f64 = 0.4;

impl Run<'_> {
    pub fn estimate(&self, effort: Duration) -> Result<Estimate> {
        if let Some(count) = self.briefly(effort / 4, |run| run.count())? {
            let seconds = self.watch.elapsed().as_secs_f64();
            return Ok(Estimate {
                is_exact: true,
                count_range: Some(count.clone()..=count.clone()),
                count,
                seconds,
                seconds_range: seconds..=seconds,
            });
        }
        // Symmetric solutions are too rare to matter, so the classes are the count over the group's order.
        let order = self.solver.classes.as_ref().map_or(1, |classes| classes.order());
        let (known, parts) = self.factors(self.solver.model.matrix())?;
        let (mut count, mut variance, mut seconds) = (ln(&known.0) - (order as f64).ln(), 0.0, [0.0; 3]);
        for (part, is_model) in &parts {
            let effort = effort / parts.len() as u32;
            let survey = self.survey(part, *is_model, effort / 2)?;
            count += survey.solutions.mean().unwrap_or(f64::NEG_INFINITY);
            variance += survey.solutions.error().powi(2);
            let search = survey.likely_seconds();
            let doubt = 2.0 * (2.0 * survey.seconds.error()).exp();
            let searched = [1.0 / doubt, 1.0, doubt].map(|factor| factor * search / self.threads as f64);
            let own = match self.sweep_seconds(part, search, effort / 4)? {
                None => searched,
                Some((sweep, false)) => [sweep / 10.0, sweep, sweep * 10.0],

                Some((sweep, true)) => [sweep / 10.0, sweep, searched[2]],
            };
            seconds = std::array::from_fn(|index| seconds[index] + own[index]);
        }
        let error = variance.sqrt();
        Ok(Estimate {
            is_exact: false,
            count: exp(count),
            count_range: (error < UNEVEN).then(|| exp(count - 2.0 * error)..=exp(count + 3.0 * error)),
            seconds: seconds[1],
            seconds_range: seconds[0]..=seconds[2],
        })
    }

    /// Runs a schedule quietly and without the checkpoint; `None` if it takes longer than `most`.
    fn briefly<T>(&self, most: Duration, schedule: impl FnOnce(&Run) -> Result<T>) -> Result<Option<T>> {
        let solver = Solver { observer: None, reporter: None, ..self.solver.clone() };
        match schedule(&Run::new(&solver, &self.watch.at_most(most), None)) {
            Err(error) if error.kind() == ErrorKind::Stopped => self.watch.check().map(|()| None),
            result => result.map(Some),
        }
    }

    /// A matrix's count as a product: a number for the independent parts that take next to no time,
    /// and the other parts, each with whether it is the model itself.
    pub fn factors(&self, matrix: &Matrix) -> Result<(Count, Vec<(Matrix, bool)>)> {
        let Some(whole) = self.whole(matrix)? else { return Ok((Count::default(), Vec::new())) };
        let Some(parts) = independent_parts(&whole.matrix) else {
            return Ok((1.into(), vec![(matrix.clone(), std::ptr::eq(matrix, self.solver.model.matrix()))]));
        };
        let (mut known, mut hard) = (Count::from(1), Vec::new());
        for part in parts {
            match self.briefly(Duration::from_millis(if cfg!(test) { 0 } else { 10 }), |run| {
                run.count_matrix(&part, false)
            })? {
                Some(count) => known.0 *= count.0,
                None => hard.push((part, false)),
            }
        }
        hard.retain(|_| known != 0);
        Ok((known, hard))
    }

    /// A surveyor for each worker, taught by a real search of some jobs for so long.
    pub fn surveyors<'s>(
        &self,
        searcher: &'s Searcher,
        jobs: &[Job],
        time: Duration,
    ) -> Result<Vec<Surveyor<'s>>> {
        let mut backlog = Backlog::new(jobs.into());
        Crew { searcher, threads: 1, watch: &self.watch.at_most(time), sink: None }
            .advance(&mut backlog, u64::MAX);
        let mut surveyors = Vec::from_iter(
            (0..self.workers(searcher.matrix())?).map(|seed| Surveyor::new(searcher, seed as u64)),
        );
        surveyors.iter_mut().for_each(|surveyor| surveyor.learn_from(&backlog));
        Ok(surveyors)
    }

    fn survey(&self, matrix: &Matrix, is_model: bool, effort: Duration) -> Result<Survey> {
        let jobs =
            symmetry::split(matrix, &self.group(matrix, is_model, effort.as_nanos().min(1 << 32) as u64 / 4));
        let searcher = self.searcher(matrix)?;
        let watch = self.watch.at_most(effort);
        let mut surveys = Vec::from_iter(
            self.surveyors(&searcher, &jobs, effort / 5)?
                .into_iter()
                .map(|surveyor| (surveyor, Survey::default())),
        );
        spread(&mut surveys, |(surveyor, survey)| *survey = surveyor.survey(&jobs, &watch));
        let mut all = Survey::default();
        for (_, survey) in surveys {
            all.solutions.0.extend(survey.solutions.0);
            all.seconds.0.extend(survey.seconds.0);
        }
        self.watch.check().map(|()| all)
    }

    /// The forecast for a sweep, and whether it may outgrow memory, if after a trial it is below the seconds of a search on one thread.
    pub fn sweep_seconds(
        &self,
        matrix: &Matrix,
        search: f64,
        trial: Duration,
    ) -> Result<Option<(f64, bool)>> {
        let Some(whole) =
            self.whole(matrix)?.filter(|_| matches!(self.strategy(), Strategy::Auto | Strategy::Sweep))
        else {
            return Ok(None);
        };
        let allowed = if self.strategy() == Strategy::Sweep { f64::INFINITY } else { search * 1e9 };
        let forecast = self.briefly(trial, |run| {
            let (start, Some(mut sweeper)) = (run.watch.elapsed(), Sweeper::new(run, &whole.matrix, false)?)
            else {
                return Ok(None);
            };
            let is_leading = sweeper
                .advance(allowed)
                .map_or_else(|_| sweeper.forecast() < allowed, |status| status == Status::Done);
            let seconds = (run.watch.elapsed() - start).as_secs_f64() + sweeper.seconds_left();
            // Layers that grow fast, and yet do not beat the search by far, are hardly merging.
            let may_outgrow = sweeper.may_outgrow_memory();
            Ok((is_leading && (!may_outgrow || allowed / 1e9 > 1e4 * seconds))
                .then_some((seconds, may_outgrow)))
        })?;
        self.watch.check().map(|()| forecast.flatten())
    }
}

fn ln(count: &BigUint) -> f64 {
    let shift = count.bits().saturating_sub(60);
    (u64::try_from(count >> shift).unwrap_or(0) as f64).ln() + shift as f64 * std::f64::consts::LN_2
}

fn exp(ln: f64) -> Count {
    let shift = (ln / std::f64::consts::LN_2 - 50.0).max(0.0) as u64;
    Count(BigUint::from((ln - shift as f64 * std::f64::consts::LN_2).exp().round() as u64) << shift)
}

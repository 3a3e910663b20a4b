//! The schedule of a count.

use super::Strategy;
use super::contest::{Case, Contest};
use super::run::{Run, too_wide};
use super::sweeping::{Status, Sweeper};
use crate::count::Count;
use crate::engine::job::Step;
use crate::engine::parts::independent_parts;
use crate::engine::reduce::{Residual, reduce};
use crate::error::Result;
use crate::model::matrix::Matrix;
use crate::symmetry;

impl Run<'_> {
    pub fn count(&self) -> Result<Count> {
        let matrix = self.solver.model.matrix();
        let all = self.count_matrix(matrix, true);
        let Some(classes) = self
            .solver
            .classes
            .as_ref()
            .filter(|_| all.as_ref().is_ok_and(|all| *all != 0))
            .map(|classes| classes())
        else {
            // A class has no more members than there are motions of any lattice.
            let members = if self.solver.classes.is_some() { 48u8 } else { 1 };
            return all.map_err(|error| error.map_partial(|all| Count(all.0 / members)));
        };
        // Burnside's lemma. Conjugate elements fix equally many solutions.
        let mut sum = all?.0;
        for (element, size) in classes.conjugacy_classes().into_iter().skip(1) {
            self.note(format_args!("counting the solutions that a symmetry fixes"));
            let fixed = self.count_matrix(&symmetry::fixed_by(matrix, &classes, element), false);
            sum += fixed.map_err(|error| error.map_partial(|_| Count(&sum / classes.order())))?.0 * size;
        }
        Ok(Count(sum / classes.order()))
    }

    pub fn count_matrix(&self, matrix: &Matrix, is_model: bool) -> Result<Count> {
        let Some(whole) = self.whole(matrix)? else { return Ok(Count::default()) };
        if matches!(self.strategy(), Strategy::Auto | Strategy::Sweep)
            && let Some(parts) = independent_parts(&whole.matrix)
        {
            return self.multiply(&parts);
        }
        if self.strategy() == Strategy::Sweep {
            return self.count_by_sweeps(&whole);
        }

        let searcher = self.searcher(matrix)?;
        let case = Case { run: self, searcher: &searcher, whole: &whole, is_model };
        let warm_up = case.warm_up()?;
        if warm_up.is_done() {
            return Ok(warm_up.count);
        }
        let mut contest = Contest::new(case, &warm_up, false);
        if let Some(sweeper) = contest.sweep(f64::MAX)? {
            return Ok(sweeper.count());
        }
        loop {
            let so_far = contest.search().1.count.clone();
            if let Some(sweeper) = contest.sweep(f64::MAX).map_err(|error| error.map_partial(|_| so_far))? {
                return Ok(sweeper.count());
            }
            let (turn, (_, progress)) = (contest.turn(), contest.search());
            case.advance(progress, None, turn)?;
            if progress.is_done() {
                return Ok(progress.count.clone());
            }
        }
    }

    fn multiply(&self, parts: &[Matrix]) -> Result<Count> {
        self.note(format_args!("the problem falls into {} independent parts", parts.len()));
        let mut factors = Vec::new();
        for part in parts {
            // While a part is uncounted, the product may still be 0.
            let count =
                self.count_matrix(part, false).map_err(|error| error.map_partial(|_| Count::default()))?;
            if count == 0 {
                return Ok(count);
            }
            factors.push(count.0);
        }
        // In pairs, so that a long product does not take quadratic time.
        while factors.len() > 1 {
            factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
        }
        Ok(Count(factors.remove(0)))
    }

    fn count_by_sweeps(&self, whole: &Residual) -> Result<Count> {
        let mut total = Count::default();
        let swept = self.sweep_jobs(whole, false, |sweeper, _, _| {
            total += sweeper.count();
            Ok(true)
        });
        swept.map_err(|error| error.map_partial(|_| total.clone()))?;
        Ok(total)
    }

    /// Sweeps a problem, and cuts it into jobs wherever it outgrows memory. `finish` gets each
    /// finished sweep, with its job and problem, and says whether it had the memory to deal with it.
    pub fn sweep_jobs(
        &self,
        whole: &Residual,
        keep: bool,
        mut finish: impl FnMut(Sweeper, &[Step], &Residual) -> Result<bool>,
    ) -> Result<()> {
        let mut jobs = vec![Vec::new()];
        while let Some(steps) = jobs.pop() {
            let Some(rest) = reduce(&whole.matrix, &steps) else { continue };
            let mut sweeper =
                Sweeper::new(self, &rest.matrix, keep)?.ok_or_else(|| too_wide(Strategy::Sweep))?;
            if sweeper.advance(f64::INFINITY)? == Status::Done && finish(sweeper, &steps, &rest)? {
                continue;
            }
            self.note(format_args!("the sweep outgrew the memory limit, so it is cut in two"));
            let option = rest.tightest_option().ok_or_else(super::run::out_of_memory)?;
            jobs.extend(
                [Step::Exclude(option), Step::Force(option)].map(|step| [&steps[..], &[step]].concat()),
            );
        }
        Ok(())
    }
}

//! What a solver answers besides solutions and their number.

use super::facade::Solver;
use super::plan::{Task, is_within};
use super::request::Request;
use super::task::{self, Conflict, Odds};
use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Solution;

impl Solver {
    /// The number of solutions, or `limit` as soon as it is known that there are so many. It uses no checkpoint.
    ///
    /// ```
    /// let solver = polycover::Solver::new(&polycover::Model::from_dlx("a\na\na\na\n")?);
    /// let is_unique = solver.count_up_to(2)? == 1;
    /// assert!(!is_unique && solver.count_up_to(9)? == 3);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn count_up_to(&self, limit: u64) -> Result<u64> {
        let mut solver = self.clone();
        solver.0.settings.checkpoint = None;
        if solver.0.counts_by_listing(limit) {
            let found = |found: u64, solution: Result<_>| {
                solution.map_err(|error| error.map_partial(|_| found.into())).map(|_| found + 1)
            };
            return solver.solutions()?.take(limit.try_into().unwrap_or(usize::MAX)).try_fold(0, found);
        }
        let mut run = solver.0.start(Task::Count)?;
        run.context.plan.enough = Some(Count(Count::from(limit).0 * run.query.class_order()));
        let at_most = |count: &Count| count.to_u64().map_or(limit, |count| count.min(limit));
        match run.finish(task::count) {
            Err(error) if error.partial_count().map(at_most) == Some(limit) => Ok(limit),
            count => count.map(|count| at_most(&count)),
        }
    }

    /// How many solutions have each option, exactly. It takes a few times as long as a count, and uses no checkpoint.
    ///
    /// ```
    /// let odds = polycover::Solver::new(&polycover::Model::from_dlx("a b\na\nb\nb\na b\n")?).odds()?;
    /// assert_eq!(*odds.total(), 3);
    /// assert_eq!(odds.options(), [2, 1, 1, 1]);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn odds(&self) -> Result<Odds> {
        if self.0.classes.is_some() {
            return Err(Error::new(ErrorKind::Unsupported, "symmetry classes have no odds"));
        }
        // Odds use the same engines as sampling.
        self.0.start(Task::Sample)?.finish(task::odds)
    }

    /// Items that cannot be satisfied together, though any fewer of them can; `None` if there is a solution. An item that
    /// is left out binds nothing, while forced and excluded options stay so.
    ///
    /// Once it is known that there is no solution, a limit is no error: it gives a conflict that may not be
    /// [minimal](Conflict::is_minimal).
    ///
    /// ```
    /// let model = polycover::Model::from_dlx("a b c | x\na x\nb\nc x\n")?;
    /// let conflict = polycover::Solver::new(&model).conflict()?.unwrap();
    /// let names: Vec<_> = conflict.items().iter().map(|&item| model.item_name(item)).collect();
    /// assert_eq!(names, ["a", "c", "x"]);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn conflict(&self) -> Result<Option<Conflict>> {
        Ok(self.solve_or_conflict()?.err())
    }

    /// A solution, as from [`solve`](Self::solve), or else a [`conflict`](Self::conflict). One search serves both.
    pub fn solve_or_conflict(&self) -> Result<Result<Solution, Conflict>> {
        let Request { model, assumptions, seed, .. } = &self.0;
        self.0.start(Task::Solve)?.finish_deep(|context, query| {
            let settled = if seed.is_none() { task::solve_small(context, query) } else { None };
            let found = settled.map_or_else(|| task::solve(context, query, *seed), Ok);
            if let Some(solution) = found.map_err(Error::without_partial)? {
                return Ok(Ok(solution));
            }
            model.check_size()?;
            let decided = assumptions.checked(model)?.map(|decided| decided.as_items(model.matrix()));
            task::conflict(context, decided.as_ref().unwrap_or(model.matrix()), model.matrix().items.len())
                .map(Err)
        })
    }

    /// As [`best`](Self::best), but it stops once every solution's cost exceeds the lower bound by at most `gap` times its
    /// own size. It then returns that bound too, unless the solutions are proved cheapest. The gap is from 0 to 1.
    ///
    /// ```
    /// let model = polycover::Model::from_dlx("a b\na |400\nb |200\na b |599\n")?;
    /// let (best, lower_bound) = polycover::Solver::new(&model).best_within(1, 0.01)?;
    /// assert!(model.total_cost(&best[0]) <= 600 && lower_bound.is_none_or(|bound| bound >= 594));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn best_within(&self, limit: usize, gap: f64) -> Result<(Vec<Solution>, Option<i64>)> {
        if !(0.0..=1.0).contains(&gap) {
            return Err(Error::input(format!("a gap is a share from 0 to 1, not {gap}")));
        }
        let stop = match Self(Request { gap, ..self.0.clone() }).best(limit) {
            Ok(best) => return Ok((best, None)),
            Err(stop) => stop,
        };
        let dearest =
            stop.best_so_far().get(limit.saturating_sub(1)).map(|last| self.0.model.total_cost(last));
        match dearest.zip(stop.lower_bound()) {
            Some((cost, bound)) if is_within(gap, cost, bound) => {
                Ok((stop.best_so_far().into(), (cost > bound).then_some(bound)))
            }
            _ => Err(stop),
        }
    }
}

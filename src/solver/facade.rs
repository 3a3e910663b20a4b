//! The solver as callers see it.

use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::filtered::Filtered;
use super::own_search::{Filter, Shortcuts};
use super::plan::Task;
use super::request::Request;
use super::runtime::{self, Event, Progress, Runtime, Settings, Statistics, Stopper};
use super::solutions::Solutions;
use super::strategy::Strategy;
use super::symmetries::Symmetries;
use super::task::{self, Estimate, Listing};
use crate::count::Count;
use crate::engine::Rule;
use crate::error::Result;
use crate::model::{Model, Solution};

/// Searches a [`Model`].
///
/// Counts and the set of solutions depend on the model alone. The order of solutions may vary
/// with the settings, from run to run, and between releases.
///
/// ```
/// use polycover::{Model, Solver};
///
/// let model = Model::from_dlx("a b c\na\nb c\na b\nc\n")?;
/// let solver = Solver::new(&model).threads(2);
/// assert_eq!(solver.count()?, 2);
/// for solution in solver.solutions()? {
///     assert!(model.verify(solution?.options()).is_ok());
/// }
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone)]
pub struct Solver(pub(super) Request);

impl Solver {
    /// A solver that chooses its own strategy and uses every core.
    pub fn new(model: &Model) -> Self {
        Self(Request::new(model))
    }

    /// Sets the way to search.
    #[must_use]
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.0.strategy = strategy;
        self
    }

    /// Searches by a branching rule, with no restarts. That sets the strategy to [`Sparse`](Strategy::Sparse), and
    /// no other takes a rule. On one thread, nodes and ticks repeat exactly, unless the run pauses to report or to save.
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> Self {
        self.0.rule = Some(rule);
        self.strategy(Strategy::Sparse)
    }

    /// Says whether symmetry may cut the search, as it does by default. No answer changes.
    #[must_use]
    pub fn use_symmetry(mut self, uses_symmetry: bool) -> Self {
        self.0.uses_symmetry = uses_symmetry;
        self
    }

    /// Sets the number of threads that search; 0 means one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.settings.threads = threads;
        self
    }

    /// Ends each run after this long, with an error of the kind [`Stopped`](crate::ErrorKind::Stopped).
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.0.settings.time_limit = Some(limit);
        self
    }

    /// Ends each run after about this much work. A *tick* is roughly a nanosecond of one core, but is
    /// counted and not timed. So on one thread, the same release on the same kind of processor stops at the same
    /// point every time. With this limit, a run has one thread unless [`threads`](Self::threads) asks for more,
    /// and times its reports, saves and estimates by ticks too.
    ///
    /// ```
    /// use polycover::{Board, Piece, Puzzle, StopReason};
    ///
    /// let puzzle = Puzzle::new(Board::parse("6x10", None)?).pieces(Piece::built_in("pentominoes")?);
    /// let solver = puzzle.tiler()?.solver().tick_limit(10_000_000);
    /// let [one, other] = [solver.count().unwrap_err(), solver.count().unwrap_err()];
    /// assert_eq!(one.stop_reason(), Some(StopReason::Ticks));
    /// assert_eq!(one.partial_count(), other.partial_count());
    /// # Ok::<(), polycover::Error>(())
    /// ```
    #[must_use]
    pub fn tick_limit(mut self, ticks: u64) -> Self {
        self.0.settings.tick_limit = Some(ticks);
        self
    }

    /// Keeps each run, with its model, within about this many bytes. The solver uses fewer threads
    /// or a slower method to stay within it, and stops with [`Stopped`](crate::ErrorKind::Stopped) only if it cannot.
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.0.settings.memory_limit = Some(bytes);
        self
    }

    /// The memory limit of a solver that is given none: half of what the machine, the control group
    /// and the process's own limits allow. Outside Linux, 4 GiB.
    pub fn default_memory_limit() -> u64 {
        runtime::default_memory_limit()
    }

    /// Calls `observer` with news of each run, from the thread that leads the search.
    #[must_use]
    pub fn observe(mut self, observer: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.0.settings.observer = Some(Arc::new(observer));
        self
    }

    /// Calls `reporter` about once a second during a long run, from the thread that leads the search. The
    /// estimates take about a hundredth of the time.
    #[must_use]
    pub fn on_progress(mut self, reporter: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.0.settings.on_progress = Some(Arc::new(reporter));
        self
    }

    /// Lets another thread end each run, as the time limit would.
    #[must_use]
    pub fn stopper(mut self, stopper: &Stopper) -> Self {
        self.0.settings.stopper = stopper.clone();
        self
    }

    /// Makes [`count`](Self::count), [`best`](Self::best) and the listings save their state in a file,
    /// now and then and when they stop, and resume from it if it exists. A finished run leaves its
    /// result there. A file that is damaged, or is for another problem or task, is refused and left as it is.
    #[must_use]
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.settings.checkpoint = Some(path.into());
        self
    }

    /// Sets the time from one save to the next. The default is a minute.
    #[must_use]
    pub fn checkpoint_every(mut self, interval: Duration) -> Self {
        self.0.settings.checkpoint_every = interval;
        self
    }

    /// Tells the search of the model's symmetries, so that it need not look for them. No answer changes.
    #[must_use]
    pub fn symmetries(mut self, symmetries: &Symmetries) -> Self {
        self.0.symmetries = Some(symmetries.clone());
        self
    }

    /// Counts and lists one solution of each *class*: those that the symmetries carry onto each other.
    /// [`best`](Self::best) and [`samples`](Self::samples) are then refused, and so is a group of over 10,000 elements.
    #[must_use]
    pub fn distinct(mut self, symmetries: &Symmetries) -> Self {
        self.0.classes = Some(symmetries.clone());
        self
    }

    /// Keeps to the solutions that have all of these options, besides any that are forced already. The
    /// model is not changed. A run fails if there is no such option, or if the symmetries for
    /// [`distinct`](Self::distinct) do not carry the forced options onto themselves.
    ///
    /// ```
    /// let solver = polycover::Solver::new(&polycover::Model::from_dlx("a b\na\na\nb\nb\na b\n")?);
    /// assert_eq!(solver.clone().force([0]).count()?, 2);
    /// assert_eq!(solver.clone().force([0]).exclude([2]).solve()?.unwrap().options(), [0, 3]);
    /// assert_eq!(solver.count()?, 5);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    #[must_use]
    pub fn force(mut self, options: impl IntoIterator<Item = usize>) -> Self {
        self.0.assumptions.forced.extend(options);
        self
    }

    /// Keeps to the solutions that have none of these options; see [`force`](Self::force).
    #[must_use]
    pub fn exclude(mut self, options: impl IntoIterator<Item = usize>) -> Self {
        self.0.assumptions.excluded.extend(options);
        self
    }

    /// Makes [`solve`](Self::solve) search in a random order. That is quick and varied, but not uniform as
    /// [`samples`](Self::samples) are.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = Some(seed);
        self
    }

    /// Makes every run answer at once. Nothing checks the claim, so only the crate's own adapters make it.
    pub(crate) fn proved_unsolvable(mut self) -> Self {
        self.0.is_unsolvable = true;
        self
    }

    /// Gives [`solve`](Self::solve) and [`best`](Self::best) the adapter's own ways.
    pub(crate) fn shortcuts(mut self, shortcuts: Arc<dyn Shortcuts>) -> Self {
        self.0.shortcuts = Some(shortcuts);
        self
    }

    /// Keeps to the solutions that pass a test, which must give one answer for all the images of a solution.
    pub(crate) fn filter(mut self, filter: Arc<dyn Filter>) -> Self {
        self.0.filter = Some(filter);
        self
    }

    /// Runs an adapter's search within the limits; see [`task::within_limits`].
    pub(crate) fn within_limits<T>(&self, search: task::Limited<T>) -> Result<T> {
        let settings = Settings { observer: None, ..self.0.settings.clone() };
        task::within_limits(&Runtime::start(&settings, &self.0.model), 1)(search)
    }

    pub(crate) fn model(&self) -> &Model {
        &self.0.model
    }

    /// Carries out one run, and also returns what that took, if it began.
    pub(crate) fn with_statistics<T>(&self, run: impl FnOnce(&Self) -> T) -> (T, Option<Statistics>) {
        let ended = Arc::new(OnceLock::new());
        let (heard, observer) = (ended.clone(), self.0.settings.observer.clone());
        let result = run(&self.clone().observe(move |event| {
            observer.iter().for_each(|observer| observer(event));
            if let Event::Ended { statistics, .. } = event {
                heard.get_or_init(|| statistics);
            }
        }));
        (result, ended.get().copied())
    }

    /// The exact number of solutions.
    pub fn count(&self) -> Result<Count> {
        if let Some(filtered) = Filtered::of(&self.0) {
            return filtered.count();
        }
        let run =
            self.0.start(Task::Count)?.saved_as(|query| query.fresh_checkpoint("count", iter::empty()))?;
        task::count_small(&run.context, &run.query).map_or_else(|| run.finish(task::count), Ok)
    }

    /// The `limit` cheapest solutions, or all if there are fewer, cheapest first and proved so. Which
    /// of equally cheap ones are chosen may vary. A run that is stopped leaves what it has in
    /// [`Error::best_so_far`](crate::Error::best_so_far) and [`Error::lower_bound`](crate::Error::lower_bound).
    ///
    /// It fails for a matrix file with no costs, and where an option has a negative cost but no primary item.
    ///
    /// ```
    /// let model = polycover::Model::from_dlx("a b\na |4\nb |2\na b |5\n")?;
    /// let best = polycover::Solver::new(&model).best(1)?;
    /// assert_eq!((best[0].options(), model.total_cost(&best[0])), (&[2][..], 5));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn best(&self, limit: usize) -> Result<Vec<Solution>> {
        self.0.model.check_costs()?;
        let request =
            Request { shortcuts: self.0.shortcuts.clone().filter(|_| limit <= 1), ..self.0.clone() };
        let run = request.start(Task::Best)?;
        if limit == 0 {
            return Ok(Vec::new());
        }
        let costs = || (0..self.0.model.option_count()).map(|option| self.0.model.cost(option) as u64);
        run.saved_as(|query| query.fresh_checkpoint(&format!("best {limit}"), costs()))?
            .finish(|context, query| task::best(context, query, limit))
    }

    /// One solution, or `None` if there is none. It uses no checkpoint.
    pub fn solve(&self) -> Result<Option<Solution>> {
        if let Some(filtered) = Filtered::of(&self.0) {
            return filtered.solve();
        }
        self.0.solve()
    }

    /// Every solution once, lazily.
    ///
    /// With a [checkpoint](Self::checkpoint), a solution counts as delivered once the next is asked for. A
    /// listing that is dropped or killed repeats those since the last save; [`Self::write_solutions`] never does.
    pub fn solutions(&self) -> Result<Solutions> {
        if let Some(filtered) = Filtered::of(&self.0) {
            return filtered.solutions();
        }
        let run =
            self.0.start(Task::List)?.saved_as(|query| query.fresh_checkpoint("list", iter::empty()))?;
        Solutions::start(run, Listing::All)
    }

    /// Writes every solution to a file, and returns how many it holds. `record` writes a solution,
    /// given how many came before it. A file that has content is replaced only at the end; until then the solutions
    /// go to one whose name has `.partial` added.
    ///
    /// With a [checkpoint](Self::checkpoint), the file ends up with each solution exactly once, however
    /// often the run is stopped or killed. `format` names the kind of text, so that a run is not
    /// resumed with another.
    ///
    /// ```
    /// # let scratch = tempfile::tempdir().unwrap();
    /// # let (saved, all) = (scratch.path().join("saved"), scratch.path().join("all"));
    /// let solver = polycover::Solver::new(&polycover::Model::from_dlx("a\na\na\n")?).checkpoint(saved);
    /// let written = solver.write_solutions(all, "lists", |out, solution, _| writeln!(out, "{:?}", solution.options()))?;
    /// assert_eq!(written, 2);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn write_solutions(
        &self,
        path: impl AsRef<Path>,
        format: &str,
        record: impl FnMut(&mut dyn Write, &Solution, u64) -> io::Result<()>,
    ) -> Result<u64> {
        let task = format!("list to a file as {format}");
        let run = self.0.start(Task::List)?.saved_as(|query| query.fresh_checkpoint(&task, iter::empty()))?;
        Solutions::write(run, path.as_ref(), record)
    }

    /// Forecasts the count and its time, in about the time given.
    pub fn estimate(&self, effort: Duration) -> Result<Estimate> {
        self.0.start(Task::Count)?.finish(|context, query| task::estimate(context, query, effort))
    }

    /// An endless stream of independent, exactly uniform random solutions; empty if there is none.
    /// It takes about as long to begin as a count takes.
    ///
    /// One release gives the same stream for the same seed and settings.
    ///
    /// ```
    /// let model = polycover::Model::from_dlx("a\na\na\na\n")?;
    /// assert_eq!(polycover::Solver::new(&model).samples(7)?.take(10).count(), 10);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn samples(&self, seed: u64) -> Result<Solutions> {
        Solutions::start(self.0.start(Task::Sample)?, Listing::Samples { seed })
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("strategy", &self.0.strategy)
            .field("threads", &self.0.settings.threads)
            .finish_non_exhaustive()
    }
}

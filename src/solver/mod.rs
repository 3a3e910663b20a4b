//! The facade over the engines: strategy, threads and results.

mod contest;
mod counting;
mod desk;
mod estimating;
mod folder;
mod forecasting;
mod hunting;
mod journal;
mod listing;
mod memory;
mod optimising;
mod pausing;
mod pool;
mod run;
mod sampling;
mod sink;
mod solutions;
mod splitting;
mod strategy;
mod survey;
mod sweeping;
#[cfg(test)]
mod tests;
mod threads;
mod watch;
mod working;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Model, Solution};
use crate::symmetry::Group;
pub use estimating::Estimate;
pub use folder::JobFolder;
use journal::Journal;
pub use pausing::Progress;
use run::Run;
pub use solutions::Solutions;
pub use strategy::Strategy;
use threads::{no_thread, search_thread};
pub use watch::Stopper;
use watch::Watch;

/// A group that is worked out only if a run turns out to need it.
type LazyGroup = Arc<LazyLock<Group, Box<dyn FnOnce() -> Group + Send>>>;

type Observer = Arc<dyn Fn(Event) + Send + Sync>;
type Reporter = Arc<dyn Fn(&Progress) + Send + Sync>;

/// News from a run; see [`Solver::observe`]. The words and numbers may change between releases.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// What the solver chose, and why.
    Decision(&'a str),
    /// The checkpoint is about to be written.
    Saving,
    /// Writing the checkpoint is over, or has failed.
    Saved,
    /// The run is over, finished or not.
    #[non_exhaustive]
    Ended {
        /// The options that searches tried, and the states that sweeps expanded.
        nodes: u64,
    },
}

/// More threads than this only slow a search down.
const MOST_THREADS: usize = 1024;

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
pub struct Solver {
    model: Model,
    strategy: Strategy,
    threads: usize,
    time_limit: Option<Duration>,
    memory_limit: Option<u64>,
    observer: Option<Observer>,
    reporter: Option<Reporter>,
    stopper: Stopper,
    checkpoint: Option<PathBuf>,
    checkpoint_every: Duration,
    /// An adapter has proved that there is no solution.
    refuted: bool,
    symmetries: Option<LazyGroup>,
    /// Solutions count as one when this group carries one onto the other.
    classes: Option<LazyGroup>,
}

impl Solver {
    /// A solver that chooses its own strategy and uses every core.
    pub fn new(model: &Model) -> Self {
        Self {
            model: model.clone(),
            strategy: Strategy::Auto,
            threads: 0,
            time_limit: None,
            memory_limit: None,
            observer: None,
            reporter: None,
            stopper: Stopper::new(),
            checkpoint: None,
            checkpoint_every: Duration::from_secs(60),
            refuted: false,
            symmetries: None,
            classes: None,
        }
    }

    /// Sets the way to search.
    #[must_use]
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.strategy = strategy;
        self
    }

    /// Sets the number of threads that search; 0 means one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.min(MOST_THREADS);
        self
    }

    /// Ends each run after this long, with an error of the kind [`ErrorKind::Stopped`].
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Keeps each run, with its model, within about this many bytes. The solver uses fewer threads
    /// or a slower method to stay within it, and stops with [`ErrorKind::Stopped`] only if it cannot.
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// The memory limit of a solver that is given none: half of what the machine, the control group
    /// and the process's own limits allow. Outside Linux, 4 GiB.
    pub fn default_memory_limit() -> u64 {
        memory::safe_share()
    }

    /// Calls `observer` with news of each run, from one of the search's threads.
    #[must_use]
    pub fn observe(mut self, observer: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// Calls `reporter` about once a second during a long run, from one of the search's threads. The
    /// estimates take about a hundredth of the time.
    #[must_use]
    pub fn on_progress(mut self, reporter: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.reporter = Some(Arc::new(reporter));
        self
    }

    /// Lets another thread end each run, as the time limit would.
    #[must_use]
    pub fn stopper(mut self, stopper: &Stopper) -> Self {
        self.stopper = stopper.clone();
        self
    }

    /// Makes [`count`](Self::count), [`best`](Self::best) and the listings save their state in a file,
    /// now and then and when they stop, and resume from it if it exists. A finished run leaves its
    /// result there. A file that is damaged, or is for another problem or task, is refused and left as it is.
    #[must_use]
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.checkpoint = Some(path.into());
        self
    }

    /// Sets the time from one save to the next. The default is a minute.
    #[must_use]
    pub fn checkpoint_every(mut self, interval: Duration) -> Self {
        self.checkpoint_every = interval;
        self
    }

    pub(crate) fn refuted(mut self, refuted: bool) -> Self {
        self.refuted = refuted;
        self
    }

    /// Gives the model's symmetries, so that the search need not look for them.
    pub(crate) fn symmetries(mut self, group: impl Fn() -> Group + Send + Sync + 'static) -> Self {
        self.symmetries = Some(Arc::new(LazyLock::new(Box::new(group))));
        self
    }

    /// Asks for one solution from each orbit of a group of symmetries.
    pub(crate) fn classes(mut self, group: impl Fn() -> Group + Send + Sync + 'static) -> Self {
        self.classes = Some(Arc::new(LazyLock::new(Box::new(group))));
        self
    }

    /// The exact number of solutions.
    pub fn count(&self) -> Result<Count> {
        self.run(Journal::of(self, "count", std::iter::empty())?, |run| run.count())
    }

    /// The `limit` cheapest solutions, or all if there are fewer, cheapest first and proved so. Which
    /// of equally cheap ones are chosen may vary. A run that is stopped leaves what it has in
    /// [`Error::best_so_far`] and [`Error::lower_bound`].
    ///
    /// ```
    /// let model = polycover::Model::from_dlx("a b\na |4\nb |2\na b |5\n")?;
    /// let best = polycover::Solver::new(&model).best(1)?;
    /// assert_eq!((best[0].options(), model.total_cost(&best[0])), (&[2][..], 5));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn best(&self, limit: usize) -> Result<Vec<Solution>> {
        let refuse = |cause: String| Err(Error::new(ErrorKind::Unsupported, cause));
        match self.strategy {
            _ if self.classes.is_some() => refuse("symmetry classes have no cheapest solution".into()),
            Strategy::Auto | Strategy::Bitset | Strategy::Sweep if limit == 0 => Ok(Vec::new()),
            Strategy::Auto | Strategy::Bitset | Strategy::Sweep => {
                let costs = (0..self.model.option_count()).map(|option| self.model.cost(option) as u64);
                self.run(Journal::of(self, &format!("best {limit}"), costs)?, |run| run.best(limit))
            }
            other => {
                refuse(format!("the strategy `{other}` knows nothing of costs; use auto, bitset or sweep"))
            }
        }
    }

    /// One solution, or `None` if there is none. It uses no checkpoint.
    pub fn solve(&self) -> Result<Option<Solution>> {
        Solutions::start(self, None, |run, sender| run.list(sender, true))?.next().transpose()
    }

    /// Every solution once, lazily.
    ///
    /// With a [checkpoint](Self::checkpoint), a solution counts as delivered once the next is asked for. A
    /// listing that is dropped or killed repeats those since the last save; [`Self::write_solutions`] never does.
    pub fn solutions(&self) -> Result<Solutions> {
        Solutions::start(self, Journal::of(self, "list", std::iter::empty())?, |run, sender| {
            run.list(sender, false)
        })
    }

    /// Writes every solution to a file, and returns how many it holds. `record` writes a solution,
    /// given how many came before it.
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
        let journal = Journal::of(self, &format!("list to a file as {format}"), std::iter::empty())?;
        Solutions::write(self, journal, path.as_ref(), record)
    }

    /// Forecasts the count and its time, in about the time given.
    pub fn estimate(&self, effort: Duration) -> Result<Estimate> {
        self.run(None, |run| run.estimate(effort))
    }

    /// Cuts the count into so many jobs of about equal work, in a new or empty folder. Some may have no work.
    pub fn split(&self, folder: impl AsRef<Path>, jobs: usize) -> Result<JobFolder> {
        JobFolder::create(self, folder.as_ref(), jobs, false)
    }

    /// The same as [`Self::split`], for the listing of every solution.
    pub fn split_listing(&self, folder: impl AsRef<Path>, jobs: usize) -> Result<JobFolder> {
        JobFolder::create(self, folder.as_ref(), jobs, true)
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
        if self.classes.is_some() {
            return Err(Error::new(ErrorKind::Unsupported, "symmetry classes cannot be sampled"));
        }
        Solutions::start(self, None, move |run, sender| run.sample(sender, seed))
    }

    fn watch(&self) -> Watch {
        Watch::start(self.time_limit, &self.stopper)
    }

    fn run<T: Send>(
        &self,
        journal: Option<Journal>,
        schedule: impl FnOnce(&Run) -> Result<T> + Send,
    ) -> Result<T> {
        let watch = self.watch();
        thread::scope(|scope| {
            let search = search_thread()
                .spawn_scoped(scope, || schedule(&Run::new(self, &watch, journal)))
                .map_err(no_thread)?;
            search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("strategy", &self.strategy)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

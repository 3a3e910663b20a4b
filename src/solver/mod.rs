//! The facade over the engines: strategy, threads and results.

mod agenda;
mod contest;
mod counting;
mod hunting;
mod listing;
mod memory;
mod optimising;
mod pool;
mod run;
mod sampling;
mod sink;
mod solutions;
mod strategy;
mod sweeping;
#[cfg(test)]
mod tests;
mod threads;
mod watch;

use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::thread;
use std::time::Duration;

use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Model, Solution};
use crate::symmetry::Group;
use run::Run;
pub use solutions::Solutions;
pub use strategy::Strategy;
use threads::{no_thread, search_thread};
use watch::Watch;

/// A group that is worked out only if a run turns out to need it.
type LazyGroup = Arc<dyn Fn() -> Group + Send + Sync>;

type Observer = Arc<dyn Fn(Event) + Send + Sync>;

/// News from a run; see [`Solver::observe`]. The words and numbers may change between releases.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// What the solver chose, and why.
    Decision(&'a str),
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

    pub(crate) fn refuted(mut self, refuted: bool) -> Self {
        self.refuted = refuted;
        self
    }

    /// Gives the model's symmetries, so that the search need not look for them.
    pub(crate) fn symmetries(mut self, group: impl Fn() -> Group + Send + Sync + 'static) -> Self {
        self.symmetries = Some(Arc::new(group));
        self
    }

    /// Asks for one solution from each orbit of a group of symmetries.
    pub(crate) fn classes(mut self, group: impl Fn() -> Group + Send + Sync + 'static) -> Self {
        self.classes = Some(Arc::new(group));
        self
    }

    /// The exact number of solutions.
    pub fn count(&self) -> Result<Count> {
        if self.refuted { Ok(Count::default()) } else { self.run(|run| run.count()) }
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
            Strategy::Auto | Strategy::Bitset | Strategy::Sweep if self.refuted || limit == 0 => {
                Ok(Vec::new())
            }
            Strategy::Auto | Strategy::Bitset | Strategy::Sweep => self.run(|run| run.best(limit)),
            other => {
                refuse(format!("the strategy `{other}` knows nothing of costs; use auto, bitset or sweep"))
            }
        }
    }

    /// One solution, or `None` if there is none.
    pub fn solve(&self) -> Result<Option<Solution>> {
        self.stream(|run, sender| run.list(sender, true))?.next().transpose()
    }

    /// Every solution once, lazily.
    pub fn solutions(&self) -> Result<Solutions> {
        self.stream(|run, sender| run.list(sender, false))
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
        self.stream(move |run, sender| run.sample(sender, seed))
    }

    fn run<T: Send>(&self, schedule: impl FnOnce(&Run) -> Result<T> + Send) -> Result<T> {
        let watch = Watch::start(self.time_limit);
        thread::scope(|scope| {
            let search = search_thread()
                .spawn_scoped(scope, || schedule(&Run::new(self, &watch)))
                .map_err(no_thread)?;
            search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn stream(
        &self,
        schedule: impl FnOnce(&Run, &SyncSender<Vec<Solution>>) -> Result<()> + Send + 'static,
    ) -> Result<Solutions> {
        let (solver, watch) = (self.clone(), Watch::start(self.time_limit));
        Solutions::start(watch.clone(), move |sender| {
            let result = if solver.refuted { Ok(()) } else { schedule(&Run::new(&solver, &watch), sender) };
            result.map_err(Error::without_partial)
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

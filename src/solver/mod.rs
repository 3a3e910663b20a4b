//! The facade over the engines: strategy, threads and results.

mod listing;
mod pool;
mod run;
mod solutions;
mod strategy;
mod watch;

use std::num::NonZero;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crate::count::Count;
use crate::engine::bitset::STACK_BYTES;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Model, Solution};
use crate::symmetry::Group;
use run::Run;
pub use solutions::Solutions;
pub use strategy::Strategy;
use watch::Watch;

/// A group that is worked out only if a run turns out to need it.
type LazyGroup = Arc<dyn Fn() -> Group + Send + Sync>;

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
        if self.refuted {
            return Ok(Count::default());
        }
        let watch = Watch::start(self.time_limit);
        thread::scope(|scope| {
            let search =
                search_thread().spawn_scoped(scope, || self.run(&watch).count()).map_err(no_thread)?;
            search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// One solution, or `None` if there is none.
    pub fn solve(&self) -> Result<Option<Solution>> {
        self.solutions()?.next().transpose()
    }

    /// Every solution once, lazily.
    pub fn solutions(&self) -> Result<Solutions> {
        let (solver, watch) = (self.clone(), Watch::start(self.time_limit));
        Solutions::start(
            watch.clone(),
            move |sender| if solver.refuted { Ok(()) } else { solver.run(&watch).list(sender) },
        )
    }

    fn run<'a>(&'a self, watch: &'a Watch) -> Run<'a> {
        let threads = match self.threads {
            0 => thread::available_parallelism().map_or(1, NonZero::get),
            threads => threads,
        };
        Run { solver: self, watch, threads }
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

/// Searches get threads of their own, since the caller's stack may be small.
fn search_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

fn no_thread(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::System, format!("cannot start a thread: {cause}"))
}

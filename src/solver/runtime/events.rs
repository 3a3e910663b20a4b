//! What a run tells its observer.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::refutation::Refutation;
use crate::model::Model;
use crate::presolve::Proof;
use crate::sync::lock;

/// News from a run; see [`Solver::observe`](crate::Solver::observe). The words and numbers may change between releases.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// What the solver chose, and why.
    Decision(&'a str),
    /// The model has no solution, for a reason that a person can check. Not every such run has one.
    Refuted(&'a Refutation),
    /// All tilings of a [separable](crate::Puzzle::separable) puzzle have been tested, and so many do not come apart.
    Inseparable(u64),
    /// The name of the device that the [strategy `gpu`](crate::Strategy::Gpu) counts on.
    Device(&'a str),
    /// The checkpoint is about to be written.
    Saving,
    /// Writing the checkpoint is over, or has failed.
    Saved,
    /// The run is over, finished or not.
    #[non_exhaustive]
    Ended {
        /// What the run took.
        statistics: Statistics,
    },
}

/// What a run took, whether or not it finished. It comes with [`Event::Ended`].
///
/// ```
/// use polycover::{Event, Model, Solver};
///
/// let (sender, receiver) = std::sync::mpsc::channel();
/// let solver = Solver::new(&Model::from_dlx("a b\na\nb\na b\n")?).observe(move |event| {
///     if let Event::Ended { statistics, .. } = event {
///         let _ = sender.send(statistics);
///     }
/// });
/// solver.count()?;
/// assert!(receiver.recv()?.nodes >= 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The options that searches tried, and the states that sweeps expanded.
    pub nodes: u64,
    /// The work of all threads, in the unit of [`Solver::tick_limit`](crate::Solver::tick_limit).
    pub ticks: u64,
    /// The time from its start to its end.
    pub elapsed: Duration,
    /// The most threads that searched at once.
    pub threads: usize,
    /// The order of the largest group of symmetries that cut a search; 1 if none did.
    pub symmetries: usize,
}

pub(crate) type Observer = Arc<dyn Fn(Event) + Send + Sync>;

pub(crate) struct Events {
    observer: Option<Observer>,
    model: Model,
    has_given_reason: Cell<bool>,
    /// Each method that has had a slice, with its ticks and how it ended. It is kept only for an observer.
    methods: RefCell<Vec<(&'static str, u64, &'static str)>>,
    /// Its nodes and symmetries. The other fields are filled in at the end.
    statistics: Arc<Mutex<Statistics>>,
}

impl Events {
    pub(super) fn new(observer: Option<Observer>, model: &Model) -> Self {
        let statistics = Arc::new(Statistics { symmetries: 1, ..Statistics::default() }.into());
        Self {
            observer,
            model: model.clone(),
            has_given_reason: false.into(),
            methods: RefCell::default(),
            statistics,
        }
    }

    /// For a part of the run that says nothing, but whose work counts.
    pub(super) fn silent(&self) -> Self {
        Self { statistics: self.statistics.clone(), ..Self::new(None, &self.model) }
    }

    pub fn tell(&self, event: Event) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }

    /// Tells of a decision.
    pub fn note(&self, decision: fmt::Arguments) {
        if let Some(observer) = &self.observer {
            observer(Event::Decision(&decision.to_string()));
        }
    }

    pub fn wants_reason(&self) -> bool {
        self.observer.is_some() && !self.has_given_reason.get()
    }

    /// Tells of a proof, if it holds for the model itself, and not only for a problem that was derived from that.
    pub fn refuted(&self, proof: Proof) {
        if self.wants_reason()
            && let Some(refutation) = Refutation::new(&self.model, proof)
        {
            self.has_given_reason.set(true);
            self.tell(Event::Refuted(&refutation));
        }
    }

    pub fn add_nodes(&self, nodes: u64) {
        lock(&self.statistics).nodes += nodes;
    }

    pub fn add_ticks(&self, method: &'static str, ticks: u64) {
        let mut methods = self.methods.borrow_mut();
        match methods.iter_mut().find(|row| row.0 == method) {
            Some(row) => row.1 += ticks,
            None => methods.extend(self.observer.is_some().then_some((method, ticks, "unfinished"))),
        }
    }

    /// Methods of one name, such as the seeds of a finder, share a row. It has the ending of the last to leave.
    pub fn set_ending(&self, method: &'static str, ending: &'static str) {
        self.methods.borrow_mut().iter_mut().filter(|row| row.0 == method).for_each(|row| row.2 = ending);
    }

    /// Tells of what each method got and did, a row at a time.
    fn tell_methods(&self) {
        let methods = self.methods.borrow();
        let all = methods.iter().map(|row| row.1).sum::<u64>().max(1) as f64;
        let width = methods.iter().map(|row| row.0.len()).fold(18, usize::max);
        if !methods.is_empty() {
            self.note(format_args!("{:<width$}{:>14}{:>7}  ending", "method", "ticks", "share"));
        }
        for &(name, ticks, ending) in methods.iter() {
            self.note(format_args!(
                "{name:<width$}{ticks:>14}{:>6.0}%  {ending}",
                100.0 * ticks as f64 / all
            ));
        }
    }

    pub fn add_group(&self, order: usize) {
        let mut statistics = lock(&self.statistics);
        statistics.symmetries = statistics.symmetries.max(order);
    }

    /// Tells of the end, once `complete` has filled in the statistics.
    pub(super) fn end(&self, complete: impl FnOnce(Statistics) -> Statistics) {
        if let Some(observer) = &self.observer {
            let statistics = complete(*lock(&self.statistics));
            self.tell_methods();
            observer(Event::Ended { statistics });
        }
    }
}

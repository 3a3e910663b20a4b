//! Branching rules as callers see them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::cells::Cells;
use crate::error::{Error, quoted};
use crate::model::matrix::Matrix;

/// A way to pick the item that a search branches on; see [`Rule::new`].
///
/// At each node, every item that still needs an option gets a score. The search takes the least, or the first
/// of equals, and tries that item's options in turn. It backs out as soon as some item cannot get the options
/// that it needs. No rule can change an answer. Each thread has a clone of its own.
///
/// ```
/// use polycover::{Branching, Candidate, Model, Rule, Solver};
///
/// #[derive(Clone)]
/// struct Most;
///
/// impl Branching for Most {
///     fn score(&mut self, candidate: Candidate) -> f64 {
///         -(candidate.branches() as f64)
///     }
/// }
///
/// let model = Model::from_dlx("a b\na\nb\na b\n")?;
/// assert_eq!(Solver::new(&model).rule(Rule::new("most", Most)).count()?, 2);
/// # Ok::<(), polycover::Error>(())
/// ```
pub trait Branching: Clone + Send + Sync + 'static {
    /// An item's score. The least wins.
    fn score(&mut self, candidate: Candidate<'_>) -> f64;

    /// Hears that a node has failed at this item.
    fn dead_end(&mut self, _item: usize) {}
}

/// An item at a node of the search; see [`Branching`].
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub(super) node: &'a Node<'a>,
    pub(super) item: usize,
}

/// What the candidates at one node share.
pub(super) struct Node<'a> {
    pub matrix: &'a Matrix,
    pub cells: &'a Cells<'a>,
    /// The model's numbers for the first items. Any further ones are the solver's own.
    pub numbers: &'a [u32],
}

impl<'a> Candidate<'a> {
    /// Its number in the [`Model`](crate::Model).
    pub fn item(self) -> usize {
        self.node.numbers[self.item] as usize
    }

    /// The ways to go on at it. For an item that needs just one more option, those are its live options.
    pub fn branches(self) -> usize {
        self.node.cells.branches(self.item) as usize
    }

    /// The options that it can still take, each as its items.
    pub fn options(self) -> impl ExactSizeIterator<Item = impl Iterator<Item = Candidate<'a>>> {
        let node = self.node;
        node.cells.options_of(self.item).map(move |option| {
            let items = node.matrix.option(option).iter().map(|entry| entry.item());
            items.filter(move |&item| item < node.numbers.len()).map(move |item| Candidate { node, item })
        })
    }
}

impl fmt::Debug for Candidate<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Candidate").field("item", &self.item()).field("branches", &self.branches()).finish()
    }
}

/// [`Branching`] with its type erased.
pub(super) trait Scorer: Send + Sync {
    fn copy(&self) -> Box<dyn Scorer>;
    fn least(&mut self, node: &Node) -> Option<usize>;
    fn dead_end(&mut self, item: usize);
}

impl<B: Branching> Scorer for B {
    fn copy(&self) -> Box<dyn Scorer> {
        Box::new(self.clone())
    }

    fn least(&mut self, node: &Node) -> Option<usize> {
        let needy = (0..node.numbers.len()).filter(|&item| node.cells.is_needy(item));
        let scores = needy.map(|item| (self.score(Candidate { node, item }), item));
        scores.min_by(|a, b| a.0.total_cmp(&b.0)).map(|least| least.1)
    }

    fn dead_end(&mut self, item: usize) {
        Branching::dead_end(self, item);
    }
}

/// A branching rule with its name; see [`Solver::rule`](crate::Solver::rule). The built-in ones come from [`FromStr`].
///
/// | name | takes the item |
/// | --- | --- |
/// | `fewest` | with the fewest branches |
/// | `first` | that comes first in the model |
/// | `weighted` | with the fewest branches for the dead ends at it (dom/wdeg) |
/// | `random` | at random, from a fixed seed |
#[derive(Clone)]
pub struct Rule {
    name: Arc<str>,
    pub(super) kind: Kind,
}

#[derive(Clone)]
pub(super) enum Kind {
    Fewest,
    First,
    Weighted,
    Random,
    Own(Arc<dyn Scorer>),
}

impl Rule {
    /// A rule of your own.
    pub fn new(name: &str, branching: impl Branching) -> Self {
        Self { name: name.into(), kind: Kind::Own(Arc::new(branching)) }
    }

    /// The built-in rules. Later releases may add more.
    pub fn built_in() -> impl Iterator<Item = Self> {
        [
            ("fewest", Kind::Fewest),
            ("first", Kind::First),
            ("weighted", Kind::Weighted),
            ("random", Kind::Random),
        ]
        .into_iter()
        .map(|(name, kind)| Self { name: name.into(), kind })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::built_in().find(|rule| rule.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Vec::from_iter(Self::built_in().map(|rule| rule.name)).join(", ");
            Error::input(format!("there is no branching rule {}; use one of {names}", quoted(name)))
        })
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rule").field(&self.name).finish()
    }
}

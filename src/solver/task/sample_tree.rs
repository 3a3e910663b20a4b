//! A numbering of the solutions of some jobs. A branch is counted when a draw first goes there, and small ones are listed.

use std::borrow::Cow;
use std::sync::Mutex;

use num_bigint::BigUint;

use super::count::count_instance;
use super::list::list;
use super::query::Query;
use crate::error::Result;
use crate::job::Step;
use crate::model::matrix::Matrix;
use crate::model::{Model, Solution};
use crate::presolve::{Residual, reduce};
use crate::solver::context::{Context, Instance};
use crate::sync::lock;

/// Binary trees over the solutions, which grow where draws go.
pub(super) struct Tree<'a> {
    context: &'a Context,
    matrix: Cow<'a, Matrix>,
    /// The trees that share the memory.
    sharers: u64,
    roots: usize,
    /// The roots are first.
    branches: Vec<Branch>,
    bytes: u64,
}

struct Branch {
    steps: Vec<Step>,
    count: BigUint,
    inside: Inside,
}

enum Inside {
    Unknown,
    Listed(Vec<Vec<u32>>),
    /// The branches with an option and without it.
    Fork(usize, usize),
}

impl<'a> Tree<'a> {
    /// Each root is a plain job's steps, and its count.
    pub fn new(context: &'a Context, matrix: Cow<'a, Matrix>, roots: Vec<(Vec<Step>, BigUint)>) -> Self {
        let branch = |(steps, count)| Branch { steps, count, inside: Inside::Unknown };
        Self {
            context,
            matrix,
            sharers: 1,
            roots: roots.len(),
            branches: roots.into_iter().map(branch).collect(),
            bytes: 0,
        }
    }

    /// Gives it only its part of the memory, as one of so many trees.
    pub fn among(self, trees: usize) -> Self {
        Self { sharers: trees as u64, ..self }
    }

    pub fn solution(&mut self, root: usize, mut rank: BigUint) -> Result<Vec<u32>> {
        // The tree is only a cache, and the same one grows back.
        if self.bytes > self.context.runtime.memory.spare(&self.matrix, 2).unwrap_or(0) / 2 / self.sharers {
            self.branches.truncate(self.roots);
            self.branches.iter_mut().for_each(|root| root.inside = Inside::Unknown);
            self.bytes = 0;
        }
        let mut at = root;
        loop {
            match self.branches[at].inside {
                Inside::Listed(ref solutions) => {
                    return Ok(solutions[usize::try_from(rank).expect("the rank is below the count")].clone());
                }
                Inside::Fork(with, _) if rank < self.branches[with].count => at = with,
                Inside::Fork(with, without) => {
                    rank -= &self.branches[with].count;
                    at = without;
                }
                Inside::Unknown => self.open(at)?,
            }
        }
    }

    /// Lists a branch if it is small, or else forks it.
    fn open(&mut self, at: usize) -> Result<()> {
        let Branch { steps, count, .. } = &self.branches[at];
        let rest = reduce(&self.matrix, steps).expect("a branch that is drawn has a solution");
        let length = (steps.len() + rest.matrix.most_chosen()) as u64 + 1;
        let is_small = count * length <= self.context.runtime.tuning.tasks.listed_options.into();
        let Some(option) = (if is_small { None } else { rest.tightest_option() }) else {
            let solutions = self.list(steps, rest)?;
            self.bytes += solutions.len() as u64 * (4 * length + 32);
            self.branches[at].inside = Inside::Listed(solutions);
            return Ok(());
        };
        let [with, without] =
            [Step::Force(option), Step::Exclude(option)].map(|step| [steps, &[step][..]].concat());
        let some = match reduce(&self.matrix, &with) {
            Some(rest) => count_instance(self.context, &Instance::bare(Cow::Owned(rest.matrix)))?.0,
            None => BigUint::ZERO,
        };
        let others = count - &some;
        self.branches[at].inside = Inside::Fork(self.branches.len(), self.branches.len() + 1);
        let children = [(with, some), (without, others)];
        self.branches.extend(children.map(|(steps, count)| Branch { steps, count, inside: Inside::Unknown }));
        self.bytes += 16 * length + 200;
        Ok(())
    }

    /// The solutions of the branch whose steps leave `rest`, in an order that depends on them alone.
    fn list(&self, steps: &[Step], rest: Residual) -> Result<Vec<Vec<u32>>> {
        let found = Mutex::new(Vec::new());
        list(&self.context.silent(), &Query::of(Model::nameless(rest.matrix)), &|batch| {
            lock(&found).extend(batch)
        })?;
        let mut solutions: Vec<Solution> = std::mem::take(&mut lock(&found));
        crate::sort::by(&mut solutions, Ord::cmp);
        let widened = |solution: &Solution| {
            let forced = steps.iter().filter_map(|step| step.forced());
            forced.chain(solution.options().iter().map(|&option| rest.origin[option])).collect()
        };
        Ok(solutions.iter().map(widened).collect())
    }
}

//! The backward pass. With each state's count replaced by its number of completions, any solution
//! can be reached by its rank, with no dead ends.

use num_bigint::BigUint;

use super::forward::shard_of;
use super::table::{Table, add, to_big};
use super::{Halt, Index, Means};
use crate::engine::frontier::{Key, Plan, SKIP};
use crate::engine::job::Step;

pub(super) struct Layers<const N: usize> {
    plan: Plan<N>,
    /// By position and then by shard.
    tables: Vec<Vec<Table<N>>>,
    one: Vec<u64>,
}

impl<const N: usize> Layers<N> {
    /// All tables must have `limbs` limbs, enough for the number of solutions.
    pub fn new(
        plan: Plan<N>,
        tables: Vec<Vec<Table<N>>>,
        limbs: usize,
        means: &dyn Means,
    ) -> Result<Self, Halt> {
        let mut layers = Self { plan, tables, one: (0..limbs).map(|limb| u64::from(limb == 0)).collect() };
        for position in (0..layers.tables.len()).rev() {
            let mut layer = std::mem::take(&mut layers.tables[position]);
            for (index, (key, sum)) in layer.iter_mut().flat_map(Table::entries_mut).enumerate() {
                if index % 65_536 == 0 && means.must_stop() {
                    return Err(Halt::Stopped);
                }
                sum.fill(0);
                layers.plan.for_each_move(position as u32, key, |_, next, key| {
                    add(sum, layers.completions(next, key));
                });
            }
            layers.tables[position] = layer;
        }
        Ok(layers)
    }

    fn completions(&self, position: u32, key: Key<N>) -> &[u64] {
        self.tables
            .get(position as usize)
            .map_or(&self.one, |layer| layer[shard_of(key, layer.len())].get(key))
    }

    /// Calls `visit` with the position, page and index of each move of a solution.
    fn follow(&self, mut rank: BigUint, mut visit: impl FnMut(u32, u32, u32)) {
        let (mut position, mut key) = (0, Key::ZERO);
        while position < self.plan.end() {
            let mut taken = None;
            self.plan.for_each_move(position, key, |(page, index), next, key| {
                let completions = self.completions(next, key);
                if taken.is_none() && completions.iter().any(|&limb| limb != 0) {
                    match to_big(completions) {
                        completions if rank < completions => taken = Some((page, index, next, key)),
                        completions => rank -= completions,
                    }
                }
            });
            let (page, index, next, next_key) = taken.expect("the rank is below the count");
            visit(position, page, index);
            (position, key) = (next, next_key);
        }
    }
}

impl<const N: usize> Index for Layers<N> {
    fn solution(&self, rank: BigUint) -> Vec<u32> {
        let mut options = Vec::new();
        self.follow(rank, |_, page, index| {
            options.extend(Some(self.plan.option(page, index)).filter(|&option| option != SKIP))
        });
        options
    }

    fn rest(&self, rank: BigUint) -> Vec<Step> {
        let mut steps = Vec::new();
        self.follow(rank, |position, page, index| steps.extend(self.plan.steps(position, page, index)));
        steps
    }
}

//! The backward pass. With each state's count replaced by its number of completions, any solution
//! can be reached by its rank, with no dead ends.

use num_bigint::BigUint;

use super::forward::shard_of;
use super::table::{Table, add, to_big};
use super::{Halt, Index, Means};
use crate::engine::frontier::{Key, Plan, SKIP};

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
}

impl<const N: usize> Index for Layers<N> {
    fn solution(&self, mut rank: BigUint) -> Vec<u32> {
        let (mut options, mut position, mut key) = (Vec::new(), 0, Key::ZERO);
        while position < self.plan.end() {
            let mut taken = None;
            self.plan.for_each_move(position, key, |(page, index), next, key| {
                let completions = self.completions(next, key);
                if taken.is_none() && completions.iter().any(|&limb| limb != 0) {
                    match to_big(completions) {
                        completions if rank < completions => {
                            taken = Some((self.plan.option(page, index), next, key))
                        }
                        completions => rank -= completions,
                    }
                }
            });
            let option;
            (option, position, key) = taken.expect("the rank is below the count");
            options.extend((option != SKIP).then_some(option));
        }
        options
    }
}

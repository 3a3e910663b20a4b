//! The backward pass over (min, +). With each state's least cost to the end known, solutions come out
//! cheapest first, with no dead ends.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::forward::shard_of;
use super::table::Table;
use super::{Halt, Means};
use crate::engine::frontier::{Key, Plan, SKIP};

/// A table holds a cost plus this, so that 0 means no way to the end.
const BIAS: i64 = 1 << 62;

pub(super) struct Routes<'a, const N: usize> {
    pub plan: Plan<N>,
    /// By position and then by shard.
    pub tables: Vec<Vec<Table<N>>>,
    pub costs: &'a [i64],
}

impl<const N: usize> Routes<'_, N> {
    /// Gives `take` the solutions, cheapest first, until it returns `false`.
    pub fn visit(mut self, take: &mut dyn FnMut(Vec<u32>) -> bool, means: &dyn Means) -> Result<(), Halt> {
        for position in (0..self.tables.len()).rev() {
            let mut layer = std::mem::take(&mut self.tables[position]);
            for (index, (key, held)) in layer.iter_mut().flat_map(Table::entries_mut).enumerate() {
                if index % 65_536 == 0 && means.must_stop() {
                    return Err(Halt::Stopped);
                }
                let mut least = None;
                self.for_each_way(position as u32, key, |cost, _, _| {
                    least = Some(least.map_or(cost, |least: i64| least.min(cost)))
                });
                held[0] = least.map_or(0, |cost| (cost + BIAS) as u64);
            }
            self.tables[position] = layer;
        }

        // A path is its last option and the path before that. Of equal ones the newest goes first, which is depth first.
        let mut paths: Vec<(u32, usize)> = vec![(SKIP, 0)];
        let mut heap = BinaryHeap::from_iter(
            self.remaining(0, Key::ZERO).map(|cost| (Reverse(cost), 0, (0, Key::ZERO))),
        );
        while let Some((Reverse(total), path, (position, key))) = heap.pop() {
            if position == self.plan.end() {
                let back = std::iter::successors(Some(path), |&path| (path > 0).then(|| paths[path].1));
                if !take(back.map(|path| paths[path].0).filter(|&option| option != SKIP).collect()) {
                    break;
                } else if means.must_stop() {
                    return Err(Halt::Stopped);
                } else if paths.len() * (48 + 8 * N) > means.bytes() / 4 {
                    return Err(Halt::OutOfMemory);
                }
                continue;
            }
            let spent = total - self.remaining(position, key).expect("a state in the heap reaches the end");
            self.for_each_way(position, key, |cost, option, state| {
                heap.push((Reverse(spent + cost), paths.len(), state));
                paths.push((option, path));
            });
        }
        Ok(())
    }

    fn remaining(&self, position: u32, key: Key<N>) -> Option<i64> {
        let Some(layer) = self.tables.get(position as usize) else { return Some(0) };
        layer[shard_of(key, layer.len())]
            .get(key)
            .first()
            .filter(|&&held| held != 0)
            .map(|&held| held as i64 - BIAS)
    }

    /// Calls `visit` with each move that leads to the end: the least cost that way, its option and the next state.
    fn for_each_way(&self, position: u32, key: Key<N>, mut visit: impl FnMut(i64, u32, (u32, Key<N>))) {
        self.plan.for_each_move(position, key, |(page, index), next, key| {
            if let Some(rest) = self.remaining(next, key) {
                let option = self.plan.option(page, index);
                visit(
                    rest + if option == SKIP { 0 } else { self.costs[option as usize] },
                    option,
                    (next, key),
                );
            }
        });
    }
}

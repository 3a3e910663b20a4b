//! A leaf solver that only counts, bit-sliced: bit `k` of every word belongs to the node in lane `k`, so one pass over the
//! entries propagates hundreds of nodes. That wins where most moves are forced, and a scan finds only one or two.
//!
//! A node is its live options, the forced ones included. One that is stable forces an option of its smallest item and stays
//! in its lane, while its sibling, which lacks that option, waits on a stack.

mod planes;
mod tables;
mod waiting;

use std::marker::PhantomData;

use super::bit_matrix::BitMatrix;
use super::conflicts::ConflictRows;
use super::leaf::Attempt;
use crate::cpu::Cpu;
use planes::{ARENA, FORCED, LIVE, MOST, Place, Planes, SIZES, Slice, WORDS};
use tables::Tables;
use waiting::Waiting;

/// Rounds of propagation in a step, which then branches. Moving nodes in and out of lanes costs about as much as a round.
const ROUNDS: usize = 3;
/// The steps that a count takes however few its nodes are, since it has to reach the bottom. Its tables cost about ten more.
const LEAST_STEPS: u64 = 20;
const START_STEPS: u64 = 10;

/// What it needs of a root.
pub(super) struct SlicedSolver {
    /// For each item, whether it is exact.
    exact: Vec<bool>,
    /// The entries of a usual option.
    length: usize,
}

/// One thread's memory.
#[derive(Default)]
pub(super) struct SlicedStack {
    arena: Vec<u64>,
    waiting: Waiting,
    /// If it has a place for each open option, a count adds the solutions that have that option.
    pub odds: Vec<u64>,
}

impl SlicedSolver {
    pub const MOST_OPTIONS: usize = MOST;

    /// `None` unless the root has no colours or bounds, and an exact item in every option.
    pub fn new(root: &BitMatrix, conflicts: &ConflictRows) -> Option<Self> {
        let mut exact = vec![false; conflicts.row_count];
        root.exact.iter().for_each(|&item| exact[item as usize] = true);
        let is_needed = |&option: &u32| conflicts.all(option).iter().any(|&item| exact[item as usize]);
        (conflicts.plain && root.room.is_empty() && root.options.iter().all(is_needed))
            .then(|| Self { exact, length: conflicts.length() })
    }

    /// The ticks of a step with so many options. Measured.
    fn step_cost(&self, options: usize) -> u64 {
        (options * (4 * self.length + 22)) as u64
    }

    pub fn least_ticks(&self, options: usize) -> u64 {
        (START_STEPS + LEAST_STEPS) * self.step_cost(options)
    }

    /// Counts under a node with these open options, whose items are just those not yet covered, for about so many ticks at
    /// most. It gives up at once if there are too many items.
    pub fn count(
        &self,
        cpu: impl Cpu,
        conflicts: &ConflictRows,
        open: &[u32],
        most_ticks: u64,
        SlicedStack { arena, waiting, odds }: &mut SlicedStack,
    ) -> Attempt {
        let step_cost = self.step_cost(open.len());
        let Some(tables) = Tables::new(conflicts, &self.exact, open) else {
            return Attempt { ticks: START_STEPS * step_cost, ..Attempt::default() };
        };
        if arena.is_empty() {
            *arena = vec![0; ARENA + WORDS];
        }
        let start = arena.as_ptr().align_offset(size_of::<[u64; WORDS]>()) % WORDS;
        let mut planes =
            Planes(arena[start..].first_chunk_mut().expect("it has room to be aligned"), PhantomData);
        waiting.clear();
        cpu.enter(
            #[inline(always)]
            || search(cpu, &tables, &mut planes, (waiting, odds), step_cost, most_ticks),
        )
    }
}

#[inline(always)]
fn search<C: Cpu>(
    cpu: C,
    tables: &Tables,
    planes: &mut Planes<C::Vector>,
    (waiting, odds): (&mut Waiting, &mut [u64]),
    step_cost: u64,
    most_ticks: u64,
) -> Attempt {
    let options = tables.option_count();
    let mut attempt = Attempt { ticks: START_STEPS * step_cost, ..Attempt::default() };
    let mut lanes = [0; WORDS];
    lanes[0] = 1;
    for option in (0..options).map(|option| (WORDS * option) as Place) {
        planes.set(LIVE, option, Slice::from_words(&lanes));
        planes.set(FORCED, option, Slice::none());
    }
    while lanes != [0; WORDS] && attempt.ticks <= most_ticks {
        // A clash or an empty item lasts, so only the last round looks for them.
        for _ in 1..ROUNDS {
            tables.drop_clashes(planes);
            tables.count_options::<_, 1>(planes);
            tables.force_marked(planes);
        }
        let dead = tables.drop_clashes(planes);
        let (uncovered, mut wanted) = tables.count_options::<_, SIZES>(planes);
        let changed = tables.force_marked(planes);
        let mut has_choice = Slice::none();
        for wanted in &mut wanted {
            (*wanted, has_choice) = (*wanted & !has_choice, has_choice | *wanted);
        }
        // With nothing newly forced, no forced options clash, and the sizes are true.
        let alive = Slice::from_words(&lanes) & !dead & !uncovered;
        let branching = alive & !changed & has_choice;
        let solved = alive & !changed & !has_choice;
        attempt.found += solved.size();
        if solved.words() != [0; WORDS] {
            for (option, own) in odds.iter_mut().enumerate() {
                *own += (planes.get(LIVE, (WORDS * option) as Place) & solved).size();
            }
        }
        attempt.nodes += 2 * branching.size();
        attempt.ticks += step_cost;
        let busy = alive & (changed | has_choice);
        tables.branch(planes, branching, wanted, busy);
        lanes = busy.words();
        for (word, branching) in branching.words().into_iter().enumerate() {
            if branching != 0 {
                waiting.push(cpu, planes, options, word, branching);
            }
            lanes[word] |= waiting.pop(cpu, planes, options, word, !lanes[word]);
        }
    }
    Attempt { is_done: lanes == [0; WORDS], ..attempt }
}

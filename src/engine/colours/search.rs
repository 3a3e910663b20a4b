//! Counting and listing on [tries](super::tries).
//!
//! The order of the variables takes one table after another. So the search still chooses an option for each table in turn, and what it
//! has left is a job. A job only changes the masks of the tables that it names.

use fixedbitset::FixedBitSet;

use super::tries::{Level, Node, Tries};
use crate::engine::meter::{JOB_START_COST, Meter, Trail};
use crate::engine::roles::{Branch, Host, Report, Scratch, Search};
use crate::job::{Job, Step};
use crate::model::matrix::{Entry, NO_COLOUR};

pub(super) struct TrieSearch {
    tries: Tries,
    /// For each option of the tables, its number in the matrix.
    origin: Vec<u32>,
    /// For each option of the tables, its row in the tries.
    rows: Vec<u32>,
}

/// What a thread keeps from job to job.
#[derive(Default)]
struct State {
    nodes: Vec<Node>,
    cursors: Vec<u32>,
    /// The rows that the job rules out, and the tables whose masks leave those out.
    dead: FixedBitSet,
    pruned: Vec<usize>,
    /// The tables whose option the job forces.
    forced: FixedBitSet,
    /// For each side item, its holders and their mark.
    sides: Vec<(u32, u32)>,
    /// The row of each table that has one so far.
    chosen: Vec<usize>,
}

impl State {
    /// A level's choices: the mask of its values, or the first of its rows.
    #[inline(always)]
    fn choices(&self, level: &Level) -> u64 {
        let node = |cursor: &usize| self.nodes[self.cursors[*cursor] as usize];
        match &level.cursors[..] {
            [one, other] => node(one).mask & node(other).mask,
            [cursor] if level.is_leaf => node(cursor).first.into(),
            cursors => cursors.iter().fold(!0, |mask, cursor| mask & node(cursor).mask),
        }
    }

    /// Gives a level's variable the lowest of some values, and takes that from them.
    #[inline(always)]
    fn assign(&mut self, level: &Level, values: &mut u64) {
        let value = values.trailing_zeros();
        *values &= *values - 1;
        let mut descend = |cursor: &usize| {
            self.cursors[cursor + 1] = self.nodes[self.cursors[*cursor] as usize].child(value)
        };
        match &level.cursors[..] {
            [one, other] => [one, other].into_iter().for_each(descend),
            cursors => cursors.iter().for_each(&mut descend),
        }
    }

    /// The live rows of a leaf level, from one on.
    fn leaf_rows(&self, level: &Level, from: u64) -> impl Iterator<Item = usize> {
        let end = self.nodes[self.cursors[level.cursors[0]] as usize].mask;
        (from as usize..end as usize).filter(|&row| !self.dead[row])
    }

    fn has_room(&self, entry: &Entry) -> bool {
        let (holders, mark) = self.sides[entry.item()];
        holders == 0 || mark == entry.mark && mark != NO_COLOUR
    }
}

impl TrieSearch {
    pub fn new(tries: Tries, origin: Vec<u32>) -> Self {
        let mut rows = vec![0; origin.len()];
        (0..rows.len()).for_each(|row| rows[tries.option(row) as usize] = row as u32);
        Self { tries, origin, rows }
    }

    fn table(&self, row: usize) -> usize {
        self.tries.rows[row].0 as usize
    }

    fn sides(&self, row: usize) -> &[Entry] {
        self.tries.tables.sides.option(self.tries.option(row))
    }

    /// Sets the state up for a job; `None` if that forces an option which can never be chosen.
    fn start(&self, state: &mut State, job: &Job) -> Option<()> {
        let tries = &self.tries;
        if state.nodes.is_empty() {
            (state.nodes, state.cursors) = (tries.nodes.clone(), tries.cursors.clone());
            state.sides = vec![(0, 0); tries.tables.sides.items.len()];
        }
        for nodes in state.pruned.drain(..).map(|table| tries.tries[table].inner.clone()) {
            state.nodes[nodes.clone()].copy_from_slice(&tries.nodes[nodes]);
        }
        while self.release(state).is_some() {}
        state.dead = FixedBitSet::with_capacity(tries.rows.len());
        state.forced = FixedBitSet::with_capacity(tries.tries.len());
        let mut named = state.forced.clone();
        for step in &job.steps {
            let Ok(option) = self.origin.binary_search(&step.option()) else {
                step.forced().is_none().then_some(())?;
                continue;
            };
            let row = self.rows[option] as usize;
            let (table, rows) = (self.table(row), &tries.tries[self.table(row)].rows);
            named.insert(table);
            if step.forced().is_some() {
                state.forced.insert(table);
                state.dead.insert_range(rows.start..row);
                state.dead.insert_range(row + 1..rows.end);
            } else {
                state.dead.insert(row);
            }
        }
        state.pruned.extend(named.ones());
        named.ones().for_each(|table| tries.prune(table, &mut state.nodes, &state.dead));
        Some(())
    }

    fn release(&self, state: &mut State) -> Option<()> {
        self.sides(state.chosen.pop()?).iter().for_each(|entry| state.sides[entry.item()].0 -= 1);
        Some(())
    }

    fn search(&self, state: &mut State, meter: &mut Meter) -> Option<Trail> {
        let levels = &self.tries.levels[..];
        // For each level, the choices that are left.
        let mut left = vec![0; levels.len()];
        left[0] = state.choices(&levels[0]);
        let mut depth = 0;
        loop {
            let level = &levels[depth];
            if !level.is_leaf && left[depth] != 0 {
                // Most values lead nowhere, so the search goes down only to a level that has a choice.
                let (next, mut values) = (&levels[depth + 1], left[depth]);
                let choices = loop {
                    state.assign(level, &mut values);
                    meter.spend(STEP_COST);
                    let choices = state.choices(next);
                    if choices != 0 || values == 0 || next.is_leaf {
                        break choices;
                    }
                };
                (left[depth], left[depth + 1]) = (values, choices);
                depth += usize::from(choices != 0 || next.is_leaf);
            } else if level.is_leaf
                && let Some(row) = {
                    state
                        .leaf_rows(level, left[depth])
                        .find(|&row| self.sides(row).iter().all(|own| state.has_room(own)))
                }
            {
                left[depth] = row as u64 + 1;
                state.chosen.push(row);
                self.sides(row)
                    .iter()
                    .for_each(|own| state.sides[own.item()] = (state.sides[own.item()].0 + 1, own.mark));
                meter.nodes += 1;
                meter.spend(3 * STEP_COST);
                if !state.forced[level.table] && meter.must_stop() {
                    return Some(self.trail(state, meter));
                } else if let Some(next) = levels.get(depth + 1) {
                    depth += 1;
                    left[depth] = state.choices(next);
                } else {
                    meter.record(|| state.chosen.iter().map(|&row| self.tries.option(row)));
                    self.release(state);
                }
            } else {
                depth = depth.checked_sub(1)?;
                if levels[depth].is_leaf {
                    self.release(state);
                }
            }
        }
    }

    /// Each chosen option comes after the exclusion of those before it in its trie, which are done or do not fit.
    fn trail(&self, state: &mut State, meter: &mut Meter) -> Trail {
        let rows = |row: usize| &self.tries.tries[self.table(row)].rows;
        let free = Vec::from_iter(state.chosen.iter().copied().filter(|&row| !state.forced[self.table(row)]));
        let mut trail = Trail::new();
        for &row in &free {
            let done = (rows(row).start..row).filter(|&row| !state.dead[row]);
            trail.extend(
                done.map(|row| Step::Exclude(self.tries.option(row)))
                    .chain([Step::Fork(self.tries.option(row))]),
            );
        }
        free.iter()
            .rev()
            .for_each(|&row| meter.ascend((row - rows(row).start) as u32, rows(row).len() as u32));
        let mut options = Vec::new();
        let top = self.tries.levels.iter().position(|level| !state.forced[level.table]).unwrap_or(0);
        self.reach(state, top, &mut options);
        meter.branch = Some(Branch { open: options.len(), options });
        trail
    }

    /// Adds the options that the search can reach from a level, in that level's table.
    fn reach(&self, state: &mut State, depth: usize, options: &mut Vec<u32>) {
        let level = &self.tries.levels[depth];
        let mut choices = state.choices(level);
        if level.is_leaf {
            options.extend(
                state.leaf_rows(level, choices).map(|row| self.origin[self.tries.option(row) as usize]),
            );
        }
        while !level.is_leaf && choices != 0 {
            state.assign(level, &mut choices);
            self.reach(state, depth + 1, options);
        }
    }
}

/// The ticks of giving a variable one value.
const STEP_COST: usize = 8;

impl Search for TrieSearch {
    fn description(&self) -> &'static str {
        "tries of colours"
    }

    fn start_cost(&self) -> u64 {
        JOB_START_COST + 4 * self.tries.rows.len() as u64
    }

    fn is_dense(&self) -> bool {
        true
    }

    fn run(&self, job: Job, scratch: &mut Scratch, host: &mut dyn Host) -> Report {
        let (state, mut meter) =
            (scratch.get_or_default(), Meter::new(host, &self.origin, Default::default()));
        let trail = self.start(state, &job).and_then(|()| self.search(state, &mut meter));
        meter.into_report(job, trail)
    }
}

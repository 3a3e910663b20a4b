//! Looking for one solution with compact tables.
//!
//! Each table has a bitset of its live rows, and for each value of each variable a *mask* of the rows that have it. A value that some
//! table no longer allows is ruled out, and its rows leave the other tables. The search branches on the variable with the fewest
//! values, and prefers those whose tables have failed (dom/wdeg). It tries first the value that leaves the most rows, and restarts.

use fastrand::Rng;
use smallvec::SmallVec;

use super::tables::{Tables, bits};
use crate::engine::roles::{FinderSetup, Outcome};
use crate::engine::sparse::luby;
use crate::model::matrix::{Columns, NO_COLOUR};

/// The live rows of one word up to which their values are read one by one, and not through the masks.
const FEW_ROWS: usize = 8;

/// The most that chance adds to the logarithm of the rows that a value leaves, so that restarts differ.
const NOISE: f64 = 1.5;

/// A table's place in the state, and its masks.
struct Layout {
    /// Its live rows are the state's words from here on. After them come the domains of its variables as it last saw them.
    first: usize,
    words: usize,
    /// For each of its variables, the number of the mask of the value 0.
    first_masks: Vec<usize>,
    /// For each word of rows in turn, that word of every mask.
    masks: Vec<u64>,
    failures: f32,
    is_queued: bool,
}

/// A value to give a variable, or a row to give a table. The other branch rules it out.
#[derive(Clone, Copy)]
enum Decision {
    Value { variable: usize, value: usize },
    Row { table: usize, row: usize },
}

/// The variables' domains, and then each table's words, with all that it takes to undo changes.
struct State {
    words: Vec<u64>,
    trail: Vec<(u32, u64)>,
}

impl State {
    /// Returns whether the word changed.
    fn keep(&mut self, index: usize, mask: u64) -> bool {
        let old = self.words[index];
        if old & !mask != 0 {
            self.trail.push((index as u32, old));
            self.words[index] = old & mask;
        }
        old & !mask != 0
    }

    fn undo(&mut self, length: usize) {
        self.trail.drain(length..).rev().for_each(|(index, old)| self.words[index as usize] = old);
    }
}

pub(super) struct CompactTable<'m> {
    setup: FinderSetup<'m>,
    tables: Tables,
    layouts: Vec<Layout>,
    /// The columns of the side items, and each option's table and row.
    side_columns: Columns,
    homes: Vec<(u32, u32)>,
    state: State,
    queue: std::collections::VecDeque<usize>,
    /// Each with the length of the trail before it.
    decisions: Vec<(Decision, usize)>,
    restarts: u64,
    /// Since the last restart.
    failures: u64,
    /// Scratch space: the words of a table that have live rows.
    live: Vec<usize>,
    rng: Rng,
    pub nodes: u64,
}

impl<'m> CompactTable<'m> {
    pub fn new(setup: FinderSetup<'m>, tables: Tables) -> Self {
        let mut words = Vec::from_iter(tables.sizes.iter().map(|&size| u64::MAX >> (64 - size)));
        let mut homes = vec![(0, 0); setup.problem.matrix.option_count()];
        let mut layouts = Vec::new();
        for (number, table) in (0..).zip(&tables.tables) {
            let (first, length) = (words.len(), table.options.len().div_ceil(64));
            let mut first_masks = vec![0];
            table.variables.iter().for_each(|&own| {
                first_masks.push(first_masks[first_masks.len() - 1] + tables.sizes[own as usize])
            });
            let count = first_masks[table.variables.len()];
            let mut masks = vec![0; count * length];
            words.resize(first + length, 0);
            for (row, &option) in table.options.iter().enumerate() {
                homes[option as usize] = (number, row as u32);
                words[first + row / 64] |= 1 << (row % 64);
                for (&value, first_mask) in table.row(row).iter().zip(&first_masks) {
                    masks[row / 64 * count + first_mask + value as usize] |= 1 << (row % 64);
                }
            }
            table.variables.iter().for_each(|&own| words.push(u64::MAX >> (64 - tables.sizes[own as usize])));
            layouts.push(Layout { first, words: length, first_masks, masks, failures: 1.0, is_queued: true });
        }
        Self {
            setup,
            side_columns: Columns::new(&tables.sides),
            homes,
            state: State { words, trail: Vec::new() },
            queue: (0..layouts.len()).collect(),
            decisions: Vec::new(),
            live: Vec::new(),
            rng: Rng::with_seed(setup.seed),
            restarts: 0,
            failures: 0,
            nodes: 0,
            layouts,
            tables,
        }
    }

    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    fn enqueue(&mut self, table: usize) {
        if !std::mem::replace(&mut self.layouts[table].is_queued, true) {
            self.queue.push_back(table);
        }
    }

    /// Keeps some values of a variable, and queues its tables but one.
    fn narrow(&mut self, variable: usize, values: u64, source: usize) {
        for index in 0..if self.state.keep(variable, values) { self.tables.uses[variable].len() } else { 0 } {
            let table = self.tables.uses[variable][index].0 as usize;
            if table != source {
                self.enqueue(table);
            }
        }
    }

    fn drop_row(&mut self, table: usize, row: usize) {
        if self.state.keep(self.layouts[table].first + row / 64, !(1 << (row % 64))) {
            self.enqueue(table);
        }
    }

    fn rows(&self, table: usize) -> impl Iterator<Item = usize> {
        let Layout { first, words, .. } = self.layouts[table];
        (0..words).flat_map(move |word| bits(self.state.words[first + word]).map(move |bit| 64 * word + bit))
    }

    /// Drops the table's rows whose values are gone. `live` has the words that have rows, before and after.
    fn filter_rows(&mut self, table: usize, live: &mut Vec<usize>, ticks: &mut u64) {
        let Layout { first, words, ref first_masks, ref masks, .. } = self.layouts[table];
        let stride = first_masks[first_masks.len() - 1];
        for (place, &variable) in self.tables.tables[table].variables.iter().enumerate() {
            let domain = self.state.words[variable as usize];
            let gone = self.state.words[first + words + place] & !domain;
            if self.state.keep(first + words + place, domain) {
                // The shorter list of values is read.
                let (values, flip) =
                    if gone.count_ones() < domain.count_ones() { (gone, !0) } else { (domain, 0) };
                *ticks += live.len() as u64 * (6 + 2 * u64::from(values.count_ones()));
                live.retain(|&word| {
                    let masks = &masks[word * stride + first_masks[place]..];
                    self.state
                        .keep(first + word, flip ^ bits(values).fold(0, |rows, value| rows | masks[value]));
                    self.state.words[first + word] != 0
                });
            }
        }
    }

    /// For each of the table's variables, the values that its live rows have. It stops once all values are found.
    fn supported(&self, table: usize, live: &[usize], ticks: &mut u64) -> SmallVec<[u64; 16]> {
        let (own, Layout { first, first_masks, masks, .. }) =
            (&self.tables.tables[table], &self.layouts[table]);
        let domains = own.variables.iter().map(|&variable| self.state.words[variable as usize]);
        let mut missing = SmallVec::<[u64; 16]>::from_iter(domains.clone());
        let missing = &mut missing[..];
        for &word in live {
            let rows = self.state.words[first + word];
            if bits(rows).nth(FEW_ROWS).is_none() {
                for values in bits(rows).map(|bit| own.row(64 * word + bit)) {
                    *ticks += 4 + values.len() as u64;
                    missing.iter_mut().zip(values).for_each(|(missing, value)| *missing &= !(1 << value));
                }
                continue;
            }
            for (missing, first_mask) in missing.iter_mut().zip(first_masks) {
                let masks = &masks[word * first_masks[own.variables.len()] + first_mask..];
                *ticks += 6 + 3 * u64::from(missing.count_ones());
                *missing ^=
                    bits(*missing).fold(0, |met, value| met | u64::from(masks[value] & rows != 0) << value);
            }
            if missing.iter().all(|&values| values == 0) {
                break;
            }
        }
        domains.zip(missing).map(|(domain, missing)| domain ^ *missing).collect()
    }

    /// Drops the table's rows whose values are gone, and then the values that have no row. `false` if no row is left.
    fn revise(&mut self, table: usize, ticks: &mut u64) -> bool {
        let Layout { first, words, .. } = self.layouts[table];
        let mut live = std::mem::take(&mut self.live);
        live.resize(words, 0);
        let mut length = 0;
        for (word, &rows) in self.state.words[first..][..words].iter().enumerate() {
            live[length] = word;
            length += usize::from(rows != 0);
        }
        live.truncate(length);
        *ticks += 200 + words as u64;
        self.filter_rows(table, &mut live, ticks);
        if !live.is_empty() {
            for (place, &domain) in self.supported(table, &live, ticks).iter().enumerate() {
                self.state.keep(first + words + place, domain);
                self.narrow(self.tables.tables[table].variables[place] as usize, domain, table);
            }
        }
        if let [word] = live[..]
            && self.state.words[first + word].is_power_of_two()
        {
            let row = 64 * word + self.state.words[first + word].trailing_zeros() as usize;
            self.claim_sides(self.tables.tables[table].options[row], ticks);
        }
        self.live = live;
        !self.live.is_empty()
    }

    /// Drops the rows that clash on a side item with a table's last row.
    fn claim_sides(&mut self, option: u32, ticks: &mut u64) {
        for index in self.tables.sides.span(option) {
            let entry = self.tables.sides.entries()[index];
            for place in 0..self.side_columns.of(entry.item()).len() {
                let other = self.side_columns.of(entry.item())[place];
                *ticks += 5;
                if other != option
                    && (entry.mark == NO_COLOUR || !self.tables.sides.option(other).contains(&entry))
                {
                    let (table, row) = self.homes[other as usize];
                    self.drop_row(table as usize, row as usize);
                }
            }
        }
    }

    /// The next decision; `None` if each table has one row left.
    fn decide(&mut self, ticks: &mut u64) -> Option<Decision> {
        let words = &self.state.words;
        let urgency = |variable: usize| {
            let failures = self.tables.uses[variable].iter().map(|own| self.layouts[own.0 as usize].failures);
            failures.sum::<f32>() / words[variable].count_ones() as f32
        };
        let open = (0..self.tables.sizes.len()).filter(|&variable| !words[variable].is_power_of_two());
        *ticks += 4 * self.tables.sizes.len() as u64;
        let Some((_, variable)) = open.map(|own| (urgency(own), own)).max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            *ticks += words.len() as u64;
            return (0..self.layouts.len())
                .find_map(|table| Some(Decision::Row { table, row: self.rows(table).nth(1)? }));
        };
        // The value that leaves the most rows is the likeliest to lead to a solution.
        let mut scores = [0.0; 64];
        for &(table, place) in &self.tables.uses[variable] {
            let layout = &self.layouts[table as usize];
            let (mut counts, stride) = ([0; 64], layout.masks.len() / layout.words);
            for (word, rows) in
                words[layout.first..][..layout.words].iter().enumerate().filter(|word| *word.1 != 0)
            {
                for value in bits(words[variable]) {
                    *ticks += 3;
                    counts[value] +=
                        (layout.masks[word * stride + layout.first_masks[place as usize] + value] & rows)
                            .count_ones();
                }
            }
            bits(words[variable]).for_each(|value| scores[value] += f64::from(counts[value]).ln());
        }
        let scored = bits(words[variable]).map(|value| (scores[value] + NOISE * self.rng.f64(), value));
        Some(Decision::Value { variable, value: scored.max_by(|a, b| a.0.total_cmp(&b.0))?.1 })
    }

    fn apply(&mut self, decision: Decision, is_taken: bool) {
        match decision {
            Decision::Value { variable, value } => {
                self.narrow(variable, if is_taken { 1 << value } else { !(1 << value) }, usize::MAX)
            }
            Decision::Row { table, row } => {
                let dropped = Vec::from_iter(self.rows(table).filter(|&other| (other != row) == is_taken));
                dropped.into_iter().for_each(|row| self.drop_row(table, row));
            }
        }
    }

    /// Revises one table or, once all agree, makes one decision.
    pub fn step(&mut self, ticks: &mut u64) -> Option<Outcome> {
        let Some(table) = self.queue.pop_front() else {
            let Some(decision) = self.decide(ticks) else {
                let last_row =
                    |table: usize| Some(self.tables.tables[table].options[self.rows(table).next()?]);
                return Some(Outcome::found(
                    self.setup.problem,
                    (0..self.layouts.len()).filter_map(last_row),
                ));
            };
            self.nodes += 1;
            self.decisions.push((decision, self.state.trail.len()));
            self.apply(decision, true);
            return None;
        };
        self.layouts[table].is_queued = false;
        if self.revise(table, ticks) {
            return None;
        }
        self.layouts[table].failures += 1.0;
        self.queue.drain(..).for_each(|table| self.layouts[table].is_queued = false);
        self.failures += 1;
        if self.decisions.len() > 1
            && self.failures > luby(self.restarts + 1) * self.setup.tuning.colours.failures
        {
            self.state.undo(self.decisions[0].1);
            self.decisions.clear();
            (self.restarts, self.failures) = (self.restarts + 1, 0);
            return None;
        }
        let Some((decision, length)) = self.decisions.pop() else { return Some(Outcome::NoSolution(None)) };
        *ticks += 2 * (self.state.trail.len() - length) as u64;
        self.state.undo(length);
        self.apply(decision, false);
        None
    }
}

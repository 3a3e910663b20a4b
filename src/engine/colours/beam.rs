//! Beam search on [tries](super::tries), for one solution of a dense grid such as a word square.
//!
//! A state is a node in each table's trie. Its *score* is the logarithm of the product of the rows under those, which is about in
//! proportion to the solutions under it. Each level keeps the states with the best scores, and each pass is twice as wide as the last.

use fastrand::Rng;

use super::tables::bits;
use super::tries::Tries;
use crate::model::matrix::{Entry, NO_COLOUR};

/// A state of the next level: its score, its parent, and its value or, at a leaf, its row.
type Candidate = (f32, u32, u32);

pub(super) struct TrieBeam {
    tries: Tries,
    /// For each node, the logarithm of the rows under it.
    log_rows: Vec<f32>,
    width: usize,
    level: usize,
    /// For each state in turn and each table, its node or, once that is settled, its row.
    states: Vec<u32>,
    scores: Vec<f32>,
    /// The states that have been expanded, and what came of them.
    expanded: usize,
    candidates: Vec<Candidate>,
    /// The tables that have their rows.
    settled: Vec<usize>,
    rng: Rng,
}

impl TrieBeam {
    pub fn new(tries: Tries, seed: u64) -> Self {
        let (log_rows, rng) = (tries.log_rows(), Rng::with_seed(seed));
        let (states, scores, candidates, settled) = Default::default();
        Self { tries, log_rows, width: 8, level: 0, states, scores, expanded: 0, candidates, settled, rng }
    }

    /// About the memory that this pass takes.
    pub fn bytes(&self) -> usize {
        self.width.saturating_mul(8 * self.tries.tries.len() + 100)
    }

    fn sides(&self, row: u32) -> &[Entry] {
        self.tries.tables.sides.option(self.tries.option(row as usize))
    }

    fn expand(&mut self, parent: usize, ticks: &mut u64) {
        let (level, count) = (&self.tries.levels[self.level], self.tries.tries.len());
        let (state, score) = (&self.states[parent * count..][..count], self.scores[parent]);
        if level.is_leaf {
            let leaf = self.tries.nodes[state[level.table] as usize];
            let clash = |a: &Entry, b: &Entry| a.item == b.item && (a.mark != b.mark || a.mark == NO_COLOUR);
            let taken = || self.settled.iter().flat_map(|&table| self.sides(state[table]));
            let fits = |row: &u32| self.sides(*row).iter().all(|own| !taken().any(|other| clash(own, other)));
            *ticks += (10 + 8 * self.settled.len() as u64) * (leaf.mask - u64::from(leaf.first));
            let rows = (leaf.first..leaf.mask as u32).find(fits);
            return self.candidates.extend(rows.map(|row| (score, parent as u32, row)));
        }
        let nodes = || level.tables.iter().map(|&table| state[table] as usize);
        let rest = score - nodes().map(|node| self.log_rows[node]).sum::<f32>();
        *ticks += 20;
        for value in bits(nodes().fold(!0, |mask, node| mask & self.tries.nodes[node].mask)) {
            let below =
                nodes().map(|node| self.log_rows[self.tries.nodes[node].child(value as u32) as usize]);
            *ticks += 25;
            self.candidates.push((
                rest + below.sum::<f32>() + NOISE * self.rng.f32(),
                parent as u32,
                value as u32,
            ));
        }
        if self.candidates.len() > 4 * self.width {
            self.select();
        }
    }

    fn select(&mut self) {
        if self.candidates.len() > self.width {
            self.candidates.select_nth_unstable_by(self.width, |a, b| b.0.total_cmp(&a.0));
            self.candidates.truncate(self.width);
        }
    }

    /// Makes the best candidates the states of the next level.
    fn descend(&mut self, ticks: &mut u64) {
        self.select();
        let (level, count) = (&self.tries.levels[self.level], self.tries.tries.len());
        let mut states = Vec::with_capacity(self.candidates.len() * count);
        self.scores.clear();
        for (score, parent, choice) in self.candidates.drain(..) {
            let first = states.len();
            states.extend_from_slice(&self.states[parent as usize * count..][..count]);
            for &table in &level.tables {
                let own = &mut states[first + table];
                *own = if level.is_leaf { choice } else { self.tries.nodes[*own as usize].child(choice) };
            }
            self.scores.push(score);
            *ticks += 20 + count as u64 / 2;
        }
        self.settled.extend(level.is_leaf.then_some(level.table));
        (self.states, self.expanded, self.level) = (states, 0, self.level + 1);
    }

    /// Expands one state, or goes on to the next level or the next pass. Returns a solution if it has one.
    pub fn step(&mut self, ticks: &mut u64) -> Option<Vec<u32>> {
        if self.scores.is_empty() {
            (self.width, self.level, self.expanded) = ((2 * self.width).min(1 << 24), 0, 0);
            (self.states, self.scores) =
                (self.tries.tries.iter().map(|trie| trie.inner.start as u32).collect(), vec![0.0]);
            self.settled.clear();
        } else if self.level == self.tries.levels.len() {
            return Some(
                self.states[..self.settled.len()]
                    .iter()
                    .map(|&row| self.tries.option(row as usize))
                    .collect(),
            );
        } else if self.expanded < self.scores.len() {
            self.expanded += 1;
            self.expand(self.expanded - 1, ticks);
        } else {
            self.descend(ticks);
        }
        None
    }
}

/// The most that chance adds to a score at each level, which breaks ties.
const NOISE: f32 = 0.01;

#[cfg(test)]
mod tests {
    use super::super::tables::Tables;
    use super::*;
    use crate::oracle;
    use crate::presolve::reduce;

    #[test]
    fn it_finds_true_solutions_and_nearly_always() {
        let (mut found, mut missed) = (0, 0);
        for seed in 0..1000 {
            let Some(whole) = reduce(&oracle::table_matrix(seed), &[]) else { continue };
            let Some(tables) = Tables::new(&whole.matrix) else { continue };
            let mut beam = TrieBeam::new(Tries::new(tables), seed);
            let solution =
                (0..5000).map_while(|_| (beam.width < 1000).then(|| beam.step(&mut 0))).flatten().next();
            assert!(
                solution.iter().all(|options| oracle::is_solution(&whole.matrix, options)),
                "seed {seed}"
            );
            found += usize::from(solution.is_some());
            missed += usize::from(solution.is_none() && !oracle::by_backtracking(&whole.matrix).is_empty());
        }
        // Of the rows that differ only in side items, it tries one.
        assert!(found > 500 && missed < 30, "{found} {missed}");
    }
}

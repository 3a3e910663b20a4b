//! One solution of some tables. Compact tables and a beam take turns: the first is complete and wins on crosswords, and the second wins on
//! grids with no blocks.

use super::beam::TrieBeam;
use super::compact_table::CompactTable;
use super::tables::Tables;
use super::tries::Tries;
use crate::engine::roles::{Budget, Finder, FinderSetup, Outcome, in_steps};

pub(super) struct TableFinder<'m> {
    setup: FinderSetup<'m>,
    search: CompactTable<'m>,
    /// `None` until the search has had its head start, and once the beam has outgrown its memory.
    beam: Option<TrieBeam>,
    has_begun_beam: bool,
    /// The ticks by which the search is ahead of its share.
    lead: i64,
}

impl<'m> TableFinder<'m> {
    pub fn new(setup: FinderSetup<'m>, tables: Tables) -> Self {
        let head_start =
            setup.tuning.colours.head_start_per_entry * setup.problem.matrix.entries().len() as u64;
        Self {
            setup,
            search: CompactTable::new(setup, tables),
            beam: None,
            has_begun_beam: false,
            lead: -(head_start as i64),
        }
    }

    fn step(&mut self, spent: &mut u64) -> Option<Outcome> {
        let FinderSetup { problem, seed, bytes, tuning, .. } = self.setup;
        if self.lead > 0 && !std::mem::replace(&mut self.has_begun_beam, true) {
            *spent += 10 * problem.matrix.entries().len() as u64;
            self.beam = Some(TrieBeam::new(Tries::new(self.search.tables().clone()), seed));
        }
        self.beam.take_if(|beam| beam.bytes() > bytes.min(tuning.beam.most_bytes));
        // Each works for a quantum at a time, since the other's tables would push its own out of the cache.
        let (end, before) = (*spent + tuning.runtime.quantum, *spent);
        let mut beam = self.beam.as_mut().filter(|_| self.lead > 0);
        let mut outcome = None;
        while outcome.is_none() && *spent < end {
            *spent += 1;
            outcome = match &mut beam {
                Some(beam) => beam.step(spent).map(|options| Outcome::found(problem, options)),
                None => self.search.step(spent),
            };
        }
        self.lead += (*spent - before) as i64 * if beam.is_some() { -1 } else { 1 };
        outcome
    }
}

impl Finder for TableFinder<'_> {
    fn advance(&mut self, ticks: u64, budget: &dyn Budget) -> Option<Outcome> {
        in_steps(ticks, budget, self.setup.tuning, |spent| self.step(spent))
    }

    fn nodes(&self) -> u64 {
        self.search.nodes
    }
}

//! Listing the tilings, to count them by the pieces that they use and the cells that they leave out.

use foldhash::HashMap;

use super::Tiler;
use crate::error::Result;
use crate::solver::Solver;

impl Tiler {
    /// The number of tilings for each key. A key has a number for each kind from `first` on: its copies or, for a choice, the
    /// position of its cell in its list. It is `None` once `goes_on` is false of the tilings and the keys so far.
    pub(crate) fn tally(
        &self,
        solver: &Solver,
        first: usize,
        goes_on: impl Fn(u64, u64) -> bool,
    ) -> Result<Option<HashMap<Vec<u32>, u64>>> {
        let (encoding, layout) = (&self.encoding, &self.encoding.layout);
        let mut start = vec![0; layout.kinds.len() - first];
        layout.placed.iter().filter_map(|copy| copy.0.checked_sub(first)).for_each(|slot| start[slot] += 1);
        // For each placement, the number in the key that it adds to, and how much.
        let mut steps = Vec::new();
        for block in &encoding.blocks {
            let slot = block.stock.checked_sub(first).filter(|&slot| slot < start.len());
            let list = block.stock.checked_sub(layout.puzzle.pieces.len());
            let list = list.and_then(|list| layout.puzzle.choices.get(list));
            steps.extend(block.options.clone().map(|option| {
                let cell = layout.free.cell(encoding.anchor(option));
                let step = list.map_or(Some(1), |list| list.iter().position(|&own| own == cell));
                Some((slot? as u32, step? as u32))
            }));
        }
        let (mut tally, mut key) = (HashMap::<Vec<u32>, u64>::default(), Vec::new());
        for (solution, tilings) in solver.solutions()?.zip(1..) {
            key.clone_from(&start);
            for (slot, step) in encoding.placements(&solution?).iter().filter_map(|&own| steps[own]) {
                key[slot as usize] += step;
            }
            match tally.get_mut(&key) {
                Some(count) => *count += 1,
                None => drop(tally.insert(key.clone(), 1)),
            }
            if !goes_on(tilings, tally.len() as u64) {
                return Ok(None);
            }
        }
        Ok(Some(tally))
    }
}

//! Depth-first search on dancing cells, with an explicit stack. It also carries a `bitset` search down
//! to where the problem is small or dense enough for a bit matrix.

use super::bitset::{Gate, Root, Scratch, Settings};
use super::cells::{Cells, Choice};
use super::job::Step;
use super::{Meter, Trail};
use crate::model::matrix::Matrix;

#[derive(Clone, Copy)]
pub(super) struct Level {
    pub step: Step,
    /// The number of live options before it.
    pub live: usize,
    /// The branches at its item, of which choosing its option is one.
    branches: u32,
}

impl Level {
    /// The level that chooses one of an item's options.
    pub fn new(cells: &Cells, item: usize, option: u32) -> Self {
        let branches = cells.branches(item);
        Self {
            step: if branches == 1 { Step::Force(option) } else { Step::Fork(option) },
            live: cells.live(),
            branches,
        }
    }
}

pub(super) fn search(
    matrix: &Matrix,
    settings: Settings,
    scratch: &mut Scratch,
    meter: &mut Meter,
) -> Option<Trail> {
    let gate = Gate::new(matrix, settings);
    let mut cells = Cells::new(matrix);
    let mut levels: Vec<Level> = Vec::new();
    let mut spending =
        Spending { paid: meter.purse.paid, options: matrix.option_count() as u32, marks: Vec::new() };
    loop {
        let is_affordable = !meter.is_priced() || spending.afford(&mut cells, &levels, meter);
        match cells.choice() {
            _ if !is_affordable => {}
            Choice::Stuck { .. } => {}
            Choice::Solved => meter.record(|| chosen(&levels)),
            Choice::Branch { item }
                if cells.branches(item) > 1 && gate.admits(cells.live(), cells.needy()) =>
            {
                let rest = cells.residual();
                let path = if meter.listing { chosen(&levels).collect() } else { Vec::new() };
                meter.spend(10 * rest.matrix.entries().len());
                if let Some(below) =
                    Root::new(&rest.matrix, settings).search_below(path, &rest.origin, scratch, meter)
                {
                    return Some([trail(&levels, meter), below].concat());
                }
            }
            Choice::Branch { item } => {
                let option = cells.options_of(item).min().expect("an item to branch on has an option");
                levels.push(Level::new(&cells, item, option));
                meter.nodes += 1;
                meter.spend(30 + 6 * std::mem::take(&mut cells.updates));
                if meter.must_stop() {
                    return Some(trail(&levels, meter));
                }
                cells.choose(option);
                continue;
            }
        }
        backtrack(&mut cells, &mut levels)?;
    }
}

/// The prices on the path of a priced search.
struct Spending {
    paid: i128,
    options: u32,
    /// After each level, what has been paid, and the option from which all are out of play.
    marks: Vec<(i128, u32)>,
}

impl Spending {
    /// Accounts for the last level, which is new, and removes the options that cost more than is
    /// left. Undoing that level puts them back. `false` means that the allowance is overdrawn.
    fn afford(&mut self, cells: &mut Cells, levels: &[Level], meter: &mut Meter) -> bool {
        self.marks.truncate(levels.len());
        let (paid, mut cut) = self.marks.last().copied().unwrap_or((self.paid, self.options));
        meter.purse.paid = paid
            + levels.last().and_then(|level| level.step.forced()).map_or(0, |option| meter.price(option));
        while cut > 0 && meter.purse.paid + meter.price(cut - 1) > meter.purse.allowance {
            cut -= 1;
            meter.spend(2);
            if cells.is_live(cut) {
                cells.remove(cut);
            }
        }
        self.marks.push((meter.purse.paid, cut));
        meter.purse.paid <= meter.purse.allowance
    }
}

fn trail(levels: &[Level], meter: &mut Meter) -> Trail {
    for level in levels.iter().rev() {
        let is_past = level.step.forced().is_none();
        meter.share *= if is_past { f64::from(level.branches - 1) } else { 1.0 };
        meter.ascend(is_past.into(), level.branches);
    }
    levels.iter().map(|level| level.step).collect()
}

fn chosen(levels: &[Level]) -> impl Iterator<Item = u32> {
    levels.iter().filter_map(|level| level.step.forced())
}

/// Moves to the other branch of the deepest fork, if there is one.
pub(super) fn backtrack(cells: &mut Cells, levels: &mut Vec<Level>) -> Option<()> {
    loop {
        let level = levels.pop()?;
        cells.undo(level.step, level.live);
        if let Step::Fork(option) = level.step {
            cells.remove(option);
            levels.push(Level { step: Step::Exclude(option), ..level });
            return Some(());
        }
    }
}

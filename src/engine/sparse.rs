//! Depth-first search on dancing cells, with an explicit stack. It carries a `bitset` search down
//! to where the problem is small or dense enough for a bit matrix.

use super::bitset::{Gate, Root, Scratch, Settings};
use super::cells::{Cells, Choice};
use super::job::Step;
use super::{Meter, Trail};
use crate::model::matrix::Matrix;

/// A decision, and the number of live options before it.
type Level = (Step, usize);

pub(super) fn search(
    matrix: &Matrix,
    settings: Settings,
    scratch: &mut Scratch,
    meter: &mut Meter,
) -> Option<Trail> {
    let gate = Gate::new(matrix, settings);
    let mut cells = Cells::new(matrix);
    let mut levels: Vec<Level> = Vec::new();
    let trail = |levels: &[Level]| levels.iter().map(|level| level.0).collect::<Trail>();
    loop {
        match cells.choice() {
            Choice::Stuck => {}
            Choice::Solved => meter.record(|| chosen(&levels)),
            Choice::Branch { forced: false, .. } if gate.admits(cells.live(), cells.needy()) => {
                let rest = cells.residual();
                let path = if meter.listing { chosen(&levels).collect() } else { Vec::new() };
                meter.spend(10 * rest.matrix.entries().len());
                if let Some(below) =
                    Root::new(&rest.matrix, settings).search_below(path, &rest.origin, scratch, meter)
                {
                    return Some([trail(&levels), below].concat());
                }
            }
            Choice::Branch { item, forced } => {
                let option = cells.options_of(item).min().expect("an item to branch on has an option");
                levels.push((if forced { Step::Force(option) } else { Step::Fork(option) }, cells.live()));
                meter.nodes += 1;
                meter.spend(30 + 6 * std::mem::take(&mut cells.updates));
                if meter.must_stop() {
                    return Some(trail(&levels));
                }
                cells.choose(option);
                continue;
            }
        }
        backtrack(&mut cells, &mut levels)?;
    }
}

fn chosen(levels: &[Level]) -> impl Iterator<Item = u32> {
    levels.iter().filter_map(|level| level.0.forced())
}

/// Moves to the other branch of the deepest fork, if there is one.
fn backtrack(cells: &mut Cells, levels: &mut Vec<Level>) -> Option<()> {
    loop {
        match levels.pop()? {
            (Step::Exclude(_), live) => cells.restore(live),
            (Step::Force(option), live) => cells.unchoose(option, live),
            (Step::Fork(option), live) => {
                cells.unchoose(option, live);
                cells.remove(option);
                levels.push((Step::Exclude(option), live));
                return Some(());
            }
        }
    }
}

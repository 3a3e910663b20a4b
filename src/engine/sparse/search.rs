//! Depth-first search on dancing cells, with an explicit stack.

use super::brancher::Brancher;
use super::cells::{Cells, Choice};
use super::siblings::Siblings;
use crate::engine::meter::{Meter, Trail};
use crate::job::Step;
use crate::model::matrix::Matrix;
use crate::presolve::Residual;
use crate::tuning;

/// Another engine, which is faster once the problem is small.
pub(in crate::engine) trait Subsolver {
    /// Whether it takes a node with so many live options, and so many items below their lower bounds.
    fn takes(&self, live: usize, needy: usize) -> bool;

    /// Searches what is left at a node. When listing, `path` has the options chosen above it.
    fn search(&mut self, rest: &Residual, path: Vec<u32>, meter: &mut Meter) -> Option<Trail>;
}

/// How a search differs from the plain one, which branches on the item with the fewest options.
pub(in crate::engine) enum Variant<'a> {
    Plain,
    HandingOver(&'a mut dyn Subsolver),
    ByRule(Brancher<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Level {
    pub step: Step,
    /// The number of live options before it.
    pub live: usize,
    item: u32,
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
            item: item as u32,
            branches,
        }
    }
}

pub(in crate::engine) fn search(
    matrix: &Matrix,
    mut variant: Variant,
    meter: &mut Meter,
    tuning: &tuning::Sparse,
) -> Option<Trail> {
    let mut cells = Cells::new(matrix);
    if let Variant::ByRule(brancher) = &variant {
        brancher.start(&mut cells);
    }
    let mut levels: Vec<Level> = Vec::new();
    let mut families: Vec<Family> = Vec::new();
    // The levels that choose an option. Those that exclude one can be far more.
    let mut choosing: Vec<usize> = Vec::new();
    let root = CostLevel { used: meter.cost_bound.used, cut: matrix.option_count() as u32 };
    let mut costs = PathCosts { root, levels: Vec::new() };
    loop {
        let is_within_gap = !meter.has_cost_bound() || costs.prune(&mut cells, &levels, meter);
        let mut chosen_next = None;
        let choice = match &mut variant {
            Variant::ByRule(brancher) => {
                let excluding = levels.last().filter(|level| level.step.forced().is_none());
                brancher.choice(&mut cells, excluding.map(|level| level.item as usize), meter)
            }
            _ => cells.choice(),
        };
        match choice {
            _ if !is_within_gap => {}
            Choice::Stuck { .. } => {}
            Choice::Solved => meter.record(|| chosen(&levels, &choosing)),
            Choice::Branch { item } => {
                let branches = cells.branches(item);
                if let Variant::HandingOver(subsolver) = &mut variant
                    && branches > 1
                    && subsolver.takes(cells.live(), cells.needy())
                {
                    let path = if meter.listing { chosen(&levels, &choosing).collect() } else { Vec::new() };
                    if let Some(below) = subsolver.search(&cells.residual(), path, meter) {
                        return Some([trail(&levels, meter), below].concat());
                    }
                } else if !meter.has_cost_bound()
                    && let Some(siblings) = Siblings::gather(matrix, &mut cells, item, tuning)
                {
                    let mut family =
                        Family { siblings, depth: levels.len(), tried: 0, item: item as u32, branches };
                    chosen_next = family.next(matrix, &mut cells);
                    families.push(family);
                } else {
                    chosen_next = Some(Level::new(&cells, item, cells.early_option(item)));
                }
            }
        }
        if chosen_next.is_none() {
            chosen_next = backtrack_to_sibling(matrix, &mut cells, &mut levels, &mut families)?;
            choosing.truncate(choosing.partition_point(|&level| level + 1 < levels.len()));
        }
        if let Some(level) = chosen_next {
            choosing.push(levels.len());
            levels.push(level);
            meter.nodes += 1;
            meter.spend(cells.take_node_cost());
            if meter.must_stop() {
                return Some(trail(&levels, meter));
            }
            cells.choose(level.step.option());
        }
    }
}

/// Siblings that are being tried. Their levels begin at `depth`: one for each that is done, and one for the current one.
struct Family {
    siblings: Siblings,
    depth: usize,
    tried: usize,
    item: u32,
    /// At their item, before any was tried.
    branches: u32,
}

impl Family {
    fn next(&mut self, matrix: &Matrix, cells: &mut Cells) -> Option<Level> {
        let option = self.siblings.next(matrix, cells)?;
        let branches = self.branches.saturating_sub(self.tried as u32).max(1);
        self.tried += 1;
        Some(Level { step: Step::Fork(option), live: cells.live(), item: self.item, branches })
    }
}

/// Moves to the other branch of the deepest fork, if there is one. If that branch is to choose a sibling, returns its level.
fn backtrack_to_sibling(
    matrix: &Matrix,
    cells: &mut Cells,
    levels: &mut Vec<Level>,
    families: &mut Vec<Family>,
) -> Option<Option<Level>> {
    backtrack(cells, levels)?;
    let Some(family) = families.last_mut().filter(|family| levels.len() == family.depth + family.tried)
    else {
        return Some(None);
    };
    let done = levels[levels.len() - 1];
    cells.restore(done.live);
    family.siblings.put_away(matrix, cells, done.step.option());
    let next = family.next(matrix, cells);
    if next.is_none() {
        cells.restore(family.siblings.live);
        for level in &mut levels[family.depth..] {
            level.live = cells.live();
            cells.remove(level.step.option());
        }
        families.pop();
    }
    Some(next)
}

/// The reduced costs along the path of a search with a cost bound.
struct PathCosts {
    root: CostLevel,
    levels: Vec<CostLevel>,
}

#[derive(Clone, Copy)]
struct CostLevel {
    /// The reduced costs of the chosen options.
    used: i128,
    /// The option from which all are beyond the gap, and removed.
    cut: u32,
}

impl PathCosts {
    /// Accounts for the last level, which is new, and removes the options that are now beyond the gap.
    /// Undoing that level puts them back. `false` means that the path itself is beyond it.
    fn prune(&mut self, cells: &mut Cells, levels: &[Level], meter: &mut Meter) -> bool {
        self.levels.truncate(levels.len());
        let CostLevel { mut used, mut cut } = self.levels.last().copied().unwrap_or(self.root);
        used += levels
            .last()
            .and_then(|level| level.step.forced())
            .map_or(0, |option| meter.reduced_cost(option));
        while cut > 0 && used + meter.reduced_cost(cut - 1) > meter.cost_bound.gap {
            cut -= 1;
            meter.spend(2);
            if cells.is_live(cut) {
                cells.remove(cut);
            }
        }
        self.levels.push(CostLevel { used, cut });
        meter.cost_bound.used = used;
        used <= meter.cost_bound.gap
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

fn chosen(levels: &[Level], choosing: &[usize]) -> impl Iterator<Item = u32> {
    choosing.iter().map(|&level| levels[level].step.option())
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

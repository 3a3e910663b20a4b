//! The checker's part for the keys that bind several copies together. Like the rest of it, this works from geometry.

use foldhash::HashSet;

use super::keys::Apart;
use super::layout::{Layout, numbered};
use crate::error::quoted;
use crate::geometry::{Cell, bounding_box};
use crate::sort;

/// A copy's kind and its cells, which are known to be a placement.
type Laid<'a> = (usize, &'a [Cell]);

/// The first condition that all these copies break, in words.
pub(super) fn broken(layout: &Layout, copies: &[Laid]) -> Option<String> {
    let cells = copies.iter().enumerate().flat_map(|(copy, own)| own.1.iter().map(move |&cell| (cell, copy)));
    let mut owners = Vec::from_iter(cells);
    sort::by(&mut owners, Ord::cmp);
    let check = Check { layout, copies, owners };
    [Check::touch, Check::crossroads, Check::fault, Check::total, Check::group, Check::asymmetry]
        .iter()
        .find_map(|condition| condition(&check))
}

struct Check<'a> {
    layout: &'a Layout,
    copies: &'a [Laid<'a>],
    /// Each cell of each copy with that copy's number, ascending.
    owners: Vec<(Cell, usize)>,
}

impl Check<'_> {
    fn copies_on(&self, cell: Cell) -> impl Iterator<Item = usize> {
        let cell = self.layout.free.seams.wrapped(cell);
        let later = &self.owners[self.owners.partition_point(|owner| owner.0 < cell)..];
        later.iter().take_while(move |owner| owner.0 == cell).map(|owner| owner.1)
    }

    fn name(&self, copy: usize) -> String {
        quoted(&self.layout.kinds[self.copies[copy].0].name)
    }

    /// A cell, and those that a rule keeps other copies from.
    fn near(&self, cell: Cell, rule: Option<Apart>) -> Vec<Cell> {
        let lattice = self.layout.lattice();
        let mut near =
            Vec::from_iter(rule.into_iter().flat_map(|_| lattice.neighbours(cell).into_iter().chain([cell])));
        if rule == Some(Apart::Corners) {
            let around = (0..27).map(|step| cell.plus([1, 3, 9].map(|unit| step / unit % 3 - 1).into()));
            let meets =
                |other| lattice.corners(other).any(|corner| lattice.corners(cell).any(|own| own == corner));
            near.extend(around.filter(|&other| lattice.contains(other) && meets(other)));
        }
        near
    }

    fn touch(&self) -> Option<String> {
        self.owners.iter().find_map(|&(cell, copy)| {
            let (kind, place) = (self.copies[copy].0, || self.layout.lattice().show(cell));
            let others = |rule| {
                self.near(cell, rule)
                    .into_iter()
                    .flat_map(|near| self.copies_on(near))
                    .filter(|&other| other != copy)
            };
            if others(self.layout.kinds[kind].apart).any(|other| self.copies[other].0 == kind) {
                return Some(format!("two copies of piece {} touch at {}", self.name(copy), place()));
            }
            let other = others(self.layout.puzzle.spacing).next()?;
            Some(format!("pieces {} and {} touch at {}", self.name(copy), self.name(other), place()))
        })
    }

    fn crossroads(&self) -> Option<String> {
        let lattice = self.layout.lattice();
        let (cell, _) = self.owners.iter().take_while(|_| self.layout.puzzle.tatami).find(|owner| {
            let (mut square, mut seen) = (lattice.corners(owner.0), HashSet::default());
            square.clone().all(|cell| self.copies_on(cell).next().is_some())
                && square.all(|cell| self.copies_on(cell).all(|copy| seen.insert(copy)))
        })?;
        Some(format!("four pieces meet at the lower right of {}", lattice.show(*cell)))
    }

    fn fault(&self) -> Option<String> {
        [0, 1].into_iter().filter(|_| self.layout.puzzle.fault_free).find_map(|axis| {
            let span = |copy: &Laid| {
                <[Cell; 2]>::from(bounding_box(copy.1.iter().copied())).map(|end| end.axes()[axis])
            };
            let mut spans = Vec::from_iter(self.copies.iter().map(span));
            sort::by(&mut spans, Ord::cmp);
            let mut reach = spans.first()?[0];
            let fault = spans.iter().find(|&&[first, last]| {
                let is_cut_off = first > reach;
                reach = reach.max(last);
                is_cut_off
            })?;
            Some(format!("no piece crosses the line before {} = {}", ["x", "y"][axis], fault[0]))
        })
    }

    fn total(&self) -> Option<String> {
        let totals = &self.layout.totals;
        let mut covered = vec![0; totals.lines.len()];
        let cells = self.owners.chunk_by(|a, b| a.0 == b.0);
        cells.flat_map(|same| totals.through(same[0].0)).flatten().for_each(|line| covered[line] += 1);
        let (line, covered) =
            totals.lines.iter().zip(covered).find(|(line, covered)| line.total != *covered)?;
        Some(format!("{} has {covered} covered cells, but its total is {}", line.name(), line.total))
    }

    fn group(&self) -> Option<String> {
        self.layout.groups.iter().zip(1..).find_map(|(group, number)| {
            let copies = self.copies.iter().filter(|copy| group.kinds.binary_search(&copy.0).is_ok()).count();
            (!(group.count.0..=group.count.1).contains(&(copies as u32))).then(|| {
                format!(
                    "the pieces of group {number} are used {copies} times, which its count does not allow"
                )
            })
        })
    }

    fn asymmetry(&self) -> Option<String> {
        let Layout { puzzle, symmetry, .. } = self.layout;
        let whole = (!symmetry.is_empty()).then(|| self.layout.whole())?;
        let copies = Vec::from_iter(self.copies.iter().map(|&(kind, cells)| numbered(&whole, kind, cells)));
        let all = HashSet::from_iter(&copies);
        puzzle.symmetry.iter().zip(symmetry).find_map(|(motion, action)| {
            let copy = copies.iter().position(|copy| !all.contains(&action.image(copy)))?;
            let place = whole.lattice.show(self.copies[copy].1[0]);
            Some(format!("piece {} at {place} has no image under the symmetry `{motion}`", self.name(copy)))
        })
    }
}

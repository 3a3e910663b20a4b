//! The checker for tilings. It works from the puzzle's geometry, not from its model.

use foldhash::{HashMap, HashSet};

use super::Tiler;
use super::boxes;
use super::conditions;
use super::layout::Layout;
use crate::error::quoted;
use crate::geometry::{Brick, Cell, Motion};
use crate::model::{Solution, Violation};

impl Tiler {
    /// The solution of this puzzle's model that puts copies of the named pieces on these cells, if they are a
    /// tiling. It undoes [`Self::tiling`].
    ///
    /// ```
    /// let tiler = polycover::Puzzle::from_toml("board = '2x3'\npieces = 'L3:2'")?.tiler()?;
    /// let solution = tiler.solver().solve()?.unwrap();
    /// let tiling = tiler.tiling(&solution);
    /// assert_eq!(tiler.solution(tiling.pieces().map(|piece| (piece.name, piece.cells)))?, solution);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solution<'a>(
        &self,
        pieces: impl IntoIterator<Item = (&'a str, &'a [Cell])>,
    ) -> Result<Solution, Violation> {
        if self.encoding.layout.oversized.is_some() {
            let brick = |(name, cells): (&'a str, &[Cell])| {
                let brick = Brick::filled_by(cells.into());
                Ok((
                    name,
                    brick.ok_or_else(|| Violation(format!("piece {} has the wrong shape", quoted(name))))?,
                ))
            };
            return self.solution_of_bricks(&pieces.into_iter().map(brick).collect::<Result<Vec<_>, _>>()?);
        }
        let mut options = Vec::new();
        let covered = self.check(pieces, |kind, poses| options.extend(self.option_in(kind, poses)))?;
        let layout = &self.encoding.layout;
        for (cell, _) in layout.free.cells().zip(covered).filter(|(_, is_covered)| !is_covered) {
            let gap = self.lattice().normalised(Motion::IDENTITY, &[cell]);
            options.extend(self.encoding.option(layout.kinds.len(), &gap, cell));
        }
        Ok(self.encoding.options(&Vec::from_iter(options.into_iter().map(|option| option as usize))))
    }

    /// As [`Self::solution`], for pieces that are all rectangles or bricks, each by its corner and its sides.
    pub fn solution_of_bricks(&self, pieces: &[(&str, Brick)]) -> Result<Solution, Violation> {
        if let Some(boxes) = &self.encoding.layout.oversized {
            return boxes::check(boxes, pieces).map(|packing| self.encoding.packed(packing));
        }
        let mut room = self.puzzle().room();
        let cells = pieces
            .iter()
            .map(|&(name, brick)| listed(name, brick, &mut room))
            .collect::<Result<Vec<_>, _>>()?;
        self.solution(pieces.iter().zip(&cells).map(|(piece, cells)| (piece.0, &cells[..])))
    }

    /// The option of the blocks that puts a kind on just these cells, which are free.
    pub(super) fn placement(&self, kind: usize, cells: &[Cell]) -> Option<usize> {
        self.option_in(kind, &poses(&self.encoding.layout, kind, cells)).map(|option| option as usize)
    }

    fn option_in(&self, kind: usize, poses: &[(usize, Cell)]) -> Option<u32> {
        let shapes = &self.encoding.layout.kinds[kind].orientations;
        poses
            .iter()
            .find_map(|&(orientation, anchor)| self.encoding.option(kind, &shapes[orientation], anchor))
    }

    /// Tells `place` the kind and the poses of each copy that the board does not come with. Returns
    /// whether each free cell is covered.
    fn check<'a>(
        &self,
        pieces: impl IntoIterator<Item = (&'a str, &'a [Cell])>,
        mut place: impl FnMut(usize, &[(usize, Cell)]),
    ) -> Result<Vec<bool>, Violation> {
        let (layout, lattice) = (&self.encoding.layout, self.lattice());
        let kinds: HashMap<&str, usize> = layout.kinds.iter().map(|kind| &*kind.name).zip(0..).collect();
        let mut awaited: HashSet<_> = layout.placed.iter().cloned().collect();
        let (mut copies, mut covered) = (
            vec![0; layout.kinds.len()],
            Vec::from_iter((0..layout.free.len()).map(|cell| layout.covered[cell])),
        );
        let (mut all, mut seen) = (Vec::new(), HashSet::default());
        for (name, cells) in pieces {
            let fault = |cause: String| Violation(format!("piece {} {cause}", quoted(name)));
            let kind = *kinds.get(name).ok_or_else(|| fault("is not in the puzzle".into()))?;
            copies[kind] += 1;
            if !layout.is_plain() {
                all.push((kind, cells));
            }
            let mut sorted = cells.to_vec();
            sorted.sort_unstable();
            if layout.puzzle.overlap && !seen.insert((kind, sorted.clone())) {
                return Err(fault("is twice on the same cells".into()));
            } else if awaited.remove(&(kind, sorted)) {
                continue;
            }
            for &cell in cells {
                let shown = || lattice.show(cell);
                let number = layout
                    .free
                    .number(cell)
                    .filter(|&number| layout.free.cell(number) == cell)
                    .ok_or_else(|| fault(format!("is on {}, which is no free cell", shown())))?;
                if std::mem::replace(&mut covered[number as usize], true) && !layout.puzzle.overlap {
                    return Err(fault(format!("is on {}, which is already covered", shown())));
                }
            }
            let poses = poses(layout, kind, cells);
            if poses.is_empty() {
                let pattern = if layout.kinds[kind].faces[0].is_empty() {
                    ""
                } else {
                    ", or its pattern is not the board's"
                };
                return Err(fault(format!(
                    "has the wrong shape, or is turned or flipped in a way that it may not be{pattern}"
                )));
            }
            place(kind, &poses);
        }
        if let Some((kind, cells)) = awaited.iter().min() {
            let (name, cell) = (quoted(&layout.kinds[*kind].name), lattice.show(cells[0]));
            return Err(Violation(format!("the copy of {name} that the board has at {cell} is missing")));
        }
        if let Some((kind, copies)) =
            layout.kinds.iter().zip(copies).find(|(kind, n)| !(kind.count.0..=kind.count.1).contains(n))
        {
            return Err(Violation(format!(
                "piece {} is used {copies} times, which its count does not allow",
                quoted(&kind.name)
            )));
        }
        match (0..covered.len()).find(|&cell| !covered[cell] && !layout.optional[cell]) {
            Some(cell) => Err(Violation(format!(
                "the cell {} is not covered",
                lattice.show(layout.free.cell(cell as u32))
            ))),
            None if covered.iter().filter(|is_covered| !**is_covered).count()
                > layout.most_gaps() as usize =>
            {
                Err(Violation(format!("more than {} cells are empty", layout.most_gaps())))
            }
            None => conditions::broken(layout, &all).map_or(Ok(covered), |cause| Err(Violation(cause))),
        }
    }
}

/// A brick's cells, which it takes from the `room` that the board has left. So a false size costs no more than the board does.
pub(crate) fn listed(name: &str, brick: Brick, room: &mut u128) -> Result<Vec<Cell>, Violation> {
    let is_near = (0..3).all(|axis| brick.span(axis)[1] <= i32::MAX.into());
    let left = room.checked_sub(brick.volume()).filter(|_| is_near && brick.volume() > 0);
    *room = left.ok_or_else(|| {
        Violation(format!("piece {} has a size that the board has no room for", quoted(name)))
    })?;
    Ok(brick.cells().collect())
}

/// The orientations and first cells that put a kind on just these cells, which are free.
fn poses(layout: &Layout, kind: usize, cells: &[Cell]) -> Vec<(usize, Cell)> {
    let Layout { puzzle, free, .. } = layout;
    let kind = &layout.kinds[kind];
    let mut poses = Vec::new();
    if free.seams.is_plain() {
        let shape = free.lattice.normalised(Motion::IDENTITY, cells);
        poses.extend(kind.orientations.iter().position(|own| *own == shape).zip(cells.iter().copied().min()));
    } else if cells.len() == kind.size() {
        poses.extend(
            (0..kind.orientations.len())
                .flat_map(|orientation| cells.iter().map(move |&cell| (orientation, cell))),
        );
    }
    let mut covered = Vec::new();
    poses.retain(|&pose| {
        kind.fits(puzzle, free, pose, &mut covered)
            && (free.seams.is_plain() || covered.iter().all(|&cell| cells.contains(&free.cell(cell))))
    });
    poses
}

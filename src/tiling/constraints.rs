//! `apart`, `spacing` and `rules` as items. They add no option, so a tiling is still one solution.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::Puzzle;
use super::keys::Apart;
use super::kind::Kind;
use crate::error::Result;
use crate::geometry::{Cell, Lattice, Region, Seams, bounding_box};
use crate::model::ModelBuilder;
use crate::model::matrix::{Entry, Item, NO_COLOUR};

/// What at most one copy may have, of one kind or of [all](ALL_KINDS). A corner goes by the cell to its lower right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Claim {
    Side(usize, [Cell; 2]),
    Corner(usize, Cell),
}

/// Stands for the kind in the claims of `spacing`.
const ALL_KINDS: usize = usize::MAX;

impl Claim {
    pub fn is_of_spacing(self) -> bool {
        matches!(self, Self::Side(ALL_KINDS, _) | Self::Corner(ALL_KINDS, _))
    }
}

/// What some copy must have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Duty {
    /// Two of the four cells around a corner.
    Corner(Cell),
    /// Cells on both sides of the line before a column (axis 0) or a row.
    Line { axis: usize, at: i32 },
}

/// The claims of a copy on these cells, each once. `number` is that of its kind.
pub(super) fn claims(
    puzzle: &Puzzle,
    seams: Seams,
    number: usize,
    kind: &Kind,
    cells: &[Cell],
) -> Vec<Claim> {
    let (lattice, mut claims) = (puzzle.board.lattice, Vec::new());
    let apart = kind.apart.filter(|_| kind.apart > puzzle.spacing);
    for (number, rule) in [(number, apart), (ALL_KINDS, puzzle.spacing)] {
        let corners = cells.iter().flat_map(|&cell| lattice.corners(cell));
        if rule == Some(Apart::Corners) && corners.clone().next().is_some() {
            claims.extend(corners.map(|corner| Claim::Corner(number, seams.wrapped(corner))));
        } else if rule.is_some() {
            let own = HashSet::from_iter(cells.iter().copied());
            for &cell in cells {
                let around = lattice.neighbours(cell).into_iter().map(|next| seams.wrapped(next));
                // Copies that overlap need share no side of their outlines, so then each claims its cells too.
                let others = around.filter(|next| !own.contains(next)).chain(puzzle.overlap.then_some(cell));
                claims.extend(others.map(|next| Claim::Side(number, [cell.min(next), cell.max(next)])));
            }
        }
    }
    crate::sort::by(&mut claims, Ord::cmp);
    claims.dedup();
    claims
}

/// The corners that have at least so many of these cells around them.
fn corners(cells: impl Iterator<Item = Cell>, least: usize) -> Vec<Cell> {
    let mut corners = Vec::from_iter(cells.flat_map(|cell| Lattice::Square.corners(cell)));
    crate::sort::by(&mut corners, Ord::cmp);
    corners.chunk_by(|a, b| a == b).filter(|same| same.len() >= least).map(|same| same[0]).collect()
}

/// The items of one model, besides its cells and its counts.
pub(super) struct Constraints<'a> {
    puzzle: &'a Puzzle,
    kinds: &'a [Kind],
    free: &'a Region,
    /// The columns and the rows that have cells, bar the first. The lines before the others have the same copies
    /// across them as one of these has.
    lines: [Vec<i32>; 2],
    /// What the placed copies have.
    claimed: HashSet<Claim>,
    claims: HashMap<Claim, u32>,
    /// Each one's item, and the options that have it.
    duties: IndexMap<Duty, (u32, u32)>,
}

impl<'a> Constraints<'a> {
    pub fn declare(
        puzzle: &'a Puzzle,
        kinds: &'a [Kind],
        placed: &[(usize, Vec<Cell>)],
        free: &'a Region,
        builder: &mut ModelBuilder,
    ) -> Result<Self> {
        let taken = || placed.iter().flat_map(|copy| &copy.1).filter(|&&cell| free.number(cell).is_none());
        let cells = || free.cells().chain(taken().copied());
        let lines = [0, 1].map(|axis| {
            let places = cells().take_while(|_| puzzle.fault_free).map(|cell| cell.axes()[axis]);
            crate::sort::set_of(places).into_iter().skip(1).collect()
        });
        let claimed = placed
            .iter()
            .flat_map(|(kind, cells)| claims(puzzle, free.seams, *kind, &kinds[*kind], cells))
            .collect();
        let mut own =
            Self { puzzle, kinds, free, lines, claimed, claims: HashMap::default(), duties: IndexMap::new() };
        if puzzle.has_rules() {
            let done = HashSet::from_iter(placed.iter().flat_map(|copy| own.duties_of(&copy.1, 2)));
            for duty in
                own.duties_of(&Vec::from_iter(cells()), 4).into_iter().filter(|duty| !done.contains(duty))
            {
                let name = match duty {
                    Duty::Corner(Cell { x, y, .. }) => format!("corner[{x},{y}]"),
                    Duty::Line { axis, at } => format!("line-{}={at}", ["x", "y"][axis]),
                };
                own.duties.insert(duty, (builder.declare(&name, Item::EXACT)?, 0));
            }
        }
        Ok(own)
    }

    /// The lines that some cells lie across, and the corners that have so many of them around.
    fn duties_of(&self, cells: &[Cell], around: usize) -> Vec<Duty> {
        let corners = if self.puzzle.tatami { corners(cells.iter().copied(), around) } else { Vec::new() };
        let (low, high) = bounding_box(cells.iter().copied());
        let lines = self.lines.iter().enumerate().flat_map(|(axis, lines)| {
            let [first, end] = [low, high].map(|cell| lines.partition_point(|&at| at <= cell.axes()[axis]));
            lines[first..end].iter().map(move |&at| Duty::Line { axis, at })
        });
        corners.into_iter().map(Duty::Corner).chain(lines).collect()
    }

    /// Adds the entries of a copy on these free cells. `false` if it may not lie there.
    pub fn extend(
        &mut self,
        entries: &mut Vec<Entry>,
        kind: usize,
        covered: &[u32],
        builder: &mut ModelBuilder,
    ) -> Result<bool> {
        let free = self.free;
        if self.kinds[kind].apart.or(self.puzzle.spacing).is_none() && self.duties.is_empty() {
            return Ok(true);
        }
        let cells = Vec::from_iter(covered.iter().map(|&cell| free.cell(cell)));
        let mut claims = claims(self.puzzle, free.seams, kind, &self.kinds[kind], &cells);
        if claims.iter().any(|claim| self.claimed.contains(claim)) {
            return Ok(false);
        }
        claims.retain(|claim| !matches!(claim, Claim::Side(_, cells) if cells.iter().any(|&cell| free.number(cell).is_none())));
        for claim in claims {
            let item = match self.claims.get(&claim) {
                Some(&item) => item,
                None => builder.declare(&self.name(claim), Item::Secondary)?,
            };
            self.claims.insert(claim, item);
            entries.push(Entry { item, mark: NO_COLOUR });
        }
        for duty in self.duties_of(&cells, 2) {
            if let Some((item, options)) = self.duties.get_mut(&duty) {
                entries.push(Entry::once(*item));
                *options += 1;
            }
        }
        Ok(true)
    }

    fn name(&self, claim: Claim) -> String {
        let show = |cell: Cell| self.free.lattice.show(cell).replace(' ', "");
        let (kind, place) = match claim {
            Claim::Side(kind, [one, other]) => (kind, format!("side{}{}", show(one), show(other))),
            Claim::Corner(kind, corner) => (kind, format!("corner{}", show(corner))),
        };
        self.kinds
            .get(kind)
            .map_or_else(|| format!("spacing={place}"), |kind| format!("{place}={}", kind.name))
    }

    /// Gives each duty an upper bound that cannot be broken, so that no engine has to count.
    pub fn finish(self, builder: &mut ModelBuilder) {
        self.duties
            .into_values()
            .for_each(|(item, options)| builder.redeclare(item, Item::Primary { lo: 1, hi: options.max(1) }));
    }
}

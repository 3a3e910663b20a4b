//! Groups and totals as items.
//!
//! A line's item counts its empty cells, of which its total leaves a known number. That holds where pieces overlap, and is
//! several times quicker to search than weights on the placements.

use super::layout::Layout;
use crate::error::Result;
use crate::model::ModelBuilder;
use crate::model::matrix::{Entry, Item};

pub(super) struct Quotas<'a> {
    layout: &'a Layout,
    /// For each kind, the items of its groups.
    groups: Vec<Vec<u32>>,
    /// For each line, its item, unless nothing can meet its total.
    lines: Vec<Option<u32>>,
    /// The lines through the cells of one copy.
    crossed: Vec<usize>,
}

impl<'a> Quotas<'a> {
    pub fn declare(layout: &'a Layout, builder: &mut ModelBuilder) -> Result<Self> {
        // A quota that cannot be met is an item that no option has.
        let mut declare = |name: String, bounds: Option<(u32, u32)>| {
            let item =
                builder.declare(&name, bounds.map_or(Item::EXACT, |(lo, hi)| Item::Primary { lo, hi }));
            item.map(|item| bounds.map(|_| item))
        };
        let mut groups = vec![Vec::new(); layout.kinds.len()];
        for (index, group) in layout.groups.iter().enumerate() {
            let item = declare(format!("group={}", index + 1), layout.remaining_of(group))?;
            group.kinds.iter().for_each(|&kind| groups[kind].extend(item));
        }
        let lines = layout.totals.lines.iter().map(|line| {
            declare(
                format!("gaps-in-{}", line.name().replace(' ', "=")),
                line.gaps().map(|gaps| (gaps, gaps)),
            )
        });
        Ok(Self { layout, groups, lines: lines.collect::<Result<_>>()?, crossed: Vec::new() })
    }

    /// Adds the entries of a stock on these free cells. `false` if it alone would pass a total.
    pub fn extend(&mut self, entries: &mut Vec<Entry>, stock: usize, cells: &[u32]) -> bool {
        let Layout { free, totals, covered, .. } = self.layout;
        self.crossed.clear();
        if !totals.lines.is_empty() {
            let open = cells.iter().filter(|&&cell| !covered[cell as usize]);
            self.crossed.extend(open.flat_map(|&cell| totals.through(free.cell(cell))).flatten());
        }
        let Some(groups) = self.groups.get(stock) else {
            entries.extend(self.crossed.iter().filter_map(|&line| self.lines[line]).map(Entry::once));
            return true;
        };
        entries.extend(groups.iter().copied().map(Entry::once));
        self.crossed.sort_unstable();
        self.crossed.chunk_by(|a, b| a == b).all(|same| {
            let line = &totals.lines[same[0]];
            line.placed + same.len() as u32 <= line.total
        })
    }
}

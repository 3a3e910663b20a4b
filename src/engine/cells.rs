//! Dancing cells: the state of a search as sparse sets, in memory linear in the problem.
//!
//! Each item keeps its live entries at the front of its slice of `cells`. Removing one swaps it to
//! just past the front, so undoing removals in reverse order only has to restore sizes.

use super::ranking::Ranking;
use super::reduce::{Gatherer, Residual};
use crate::model::matrix::{Item, Matrix, NO_COLOUR};

#[derive(Clone, Copy)]
struct Column {
    begin: u32,
    size: u32,
    /// Covers by the chosen options.
    used: u32,
    /// The lower bound; 0 for a secondary item.
    lo: u32,
    /// The largest multiplicity among the entries; 0 for a secondary item.
    heaviest: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    entry: u32,
    option: u32,
}

/// What to do at a node.
pub(super) enum Choice {
    /// The chosen options are a solution, and no other option is live.
    Solved,
    /// Some item cannot get the options that it needs.
    Stuck,
    /// Branch on an option of `item`. If `forced`, the item cannot do without any of its options.
    Branch { item: usize, forced: bool },
}

pub(super) struct Cells<'m> {
    matrix: &'m Matrix,
    columns: Vec<Column>,
    cells: Vec<Cell>,
    /// Each entry's index in `cells`.
    place: Vec<u32>,
    /// All options, the live ones first and the rest in reverse order of removal.
    options: Vec<u32>,
    option_place: Vec<u32>,
    live: usize,
    /// The number of items below their lower bound.
    needy: usize,
    ranking: Ranking,
    gatherer: Gatherer<'m>,
    /// Entries removed since the caller last reset this.
    pub updates: usize,
}

/// The rank of an item that needs nothing more but may take more.
const OPTIONAL: u32 = u32::MAX - 1;

impl<'m> Cells<'m> {
    pub fn new(matrix: &'m Matrix) -> Self {
        let mut end = 0;
        let empty = |(size, item): (u32, &Item)| {
            end += size;
            Column { begin: end - size, size: 0, used: 0, lo: item.need(), heaviest: 0 }
        };
        let mut columns: Vec<Column> =
            matrix.column_sizes().into_iter().zip(&matrix.items).map(empty).collect();
        let mut cells = vec![Cell::default(); matrix.entries().len()];
        let mut place = Vec::with_capacity(cells.len());
        for (option, entries) in (0..).zip(matrix.options()) {
            for &entry in entries {
                let column = &mut columns[entry.item()];
                cells[(column.begin + column.size) as usize] = Cell { entry: place.len() as u32, option };
                place.push(column.begin + column.size);
                column.size += 1;
                column.heaviest = column.heaviest.max(if matrix.is_primary(entry) { entry.mark } else { 0 });
            }
        }
        let options: Vec<u32> = (0..matrix.option_count() as u32).collect();
        Self {
            matrix,
            needy: columns.iter().filter(|column| column.lo > 0).count(),
            ranking: Ranking::new(columns.len()),
            gatherer: Gatherer::new(matrix),
            columns,
            cells,
            place,
            live: options.len(),
            option_place: options.clone(),
            options,
            updates: 0,
        }
    }

    /// The number of live options, which also serves as a mark to [`Self::restore`].
    pub fn live(&self) -> usize {
        self.live
    }

    pub fn needy(&self) -> usize {
        self.needy
    }

    pub fn options_of(&self, item: usize) -> impl ExactSizeIterator<Item = u32> {
        let Column { begin, size, .. } = self.columns[item];
        self.cells[begin as usize..][..size as usize].iter().map(|cell| cell.option)
    }

    /// Picks the item with the fewest branches.
    pub fn choice(&mut self) -> Choice {
        let rank = |column: &Column| match column.lo.saturating_sub(column.used) {
            0 if column.size == 0 || column.heaviest == 0 => u32::MAX,
            0 => OPTIONAL,
            1 => column.size,
            need => (column.size + 1).saturating_sub(need.div_ceil(column.heaviest)),
        };
        let least = self.ranking.least(|item| u64::from(rank(&self.columns[item])) << 32 | item as u64);
        match (least >> 32) as u32 {
            0 => Choice::Stuck,
            u32::MAX => Choice::Solved,
            branches => Choice::Branch { item: least as u32 as usize, forced: branches == 1 },
        }
    }

    /// Takes a live option out of play.
    pub fn remove(&mut self, option: u32) {
        let span = self.matrix.span(option);
        self.updates += span.len();
        for (index, entry) in span.clone().zip(&self.matrix.entries()[span]) {
            let column = &mut self.columns[entry.item()];
            column.size -= 1;
            let (here, last) = (self.place[index], column.begin + column.size);
            self.place[self.cells[last as usize].entry as usize] = here;
            self.place[index] = last;
            self.cells.swap(here as usize, last as usize);
            self.ranking.touch(entry.item());
        }
        self.live -= 1;
        let here = self.option_place[option as usize];
        self.option_place[self.options[self.live] as usize] = here;
        self.option_place[option as usize] = self.live as u32;
        self.options.swap(here as usize, self.live);
    }

    /// Puts back the options removed since there were `live` of them.
    pub fn restore(&mut self, live: usize) {
        for &option in &self.options[self.live..live] {
            for entry in self.matrix.option(option) {
                self.columns[entry.item()].size += 1;
                self.ranking.touch(entry.item());
            }
        }
        self.live = live;
    }

    /// Chooses a live option, and removes it with all that it rules out.
    pub fn choose(&mut self, option: u32) {
        self.remove(option);
        for entry in self.matrix.option(option) {
            let column = &mut self.columns[entry.item()];
            let before = column.used;
            match self.matrix.items[entry.item()] {
                Item::Primary { lo, hi } => {
                    column.used += entry.mark;
                    self.needy -= usize::from(before < lo && column.used >= lo);
                    let room = hi - column.used;
                    if room < column.heaviest {
                        self.purge(entry.item(), |mark| mark > room);
                    }
                }
                Item::Secondary => {
                    column.used += 1;
                    if before == 0 {
                        self.purge(entry.item(), |mark| mark == NO_COLOUR || mark != entry.mark);
                    }
                }
            }
        }
    }

    /// Undoes the [`Self::choose`] that was made when there were `live` options.
    pub fn unchoose(&mut self, option: u32, live: usize) {
        for &entry in self.matrix.option(option) {
            let column = &mut self.columns[entry.item()];
            let was_met = column.used >= column.lo;
            column.used -= if self.matrix.is_primary(entry) { entry.mark } else { 1 };
            self.needy += usize::from(was_met && column.used < column.lo);
        }
        self.restore(live);
    }

    fn purge(&mut self, item: usize, clashes: impl Fn(u32) -> bool) {
        let Column { begin, size, .. } = self.columns[item];
        // Backwards, so that a removal swaps in only cells that were already seen.
        for index in (begin..begin + size).rev() {
            let cell = self.cells[index as usize];
            if clashes(self.matrix.entries()[cell.entry as usize].mark) {
                self.remove(cell.option);
            }
        }
    }

    /// What is left to solve. The search must not be [`Choice::Stuck`].
    pub fn residual(&mut self) -> Residual {
        self.gatherer.gather(self.options[..self.live].to_vec(), |item| {
            let used = self.columns[item].used;
            match self.matrix.items[item] {
                Item::Primary { lo, hi } => {
                    Some(Item::Primary { lo: lo.saturating_sub(used), hi: hi - used })
                }
                Item::Secondary => (used == 0).then_some(Item::Secondary),
            }
        })
    }
}

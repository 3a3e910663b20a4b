//! Dancing cells: the state of a search as sparse sets, in memory linear in the problem.
//!
//! Each item keeps its live entries at the front of its slice of `cells`. Removing one swaps it to
//! just past the front, so undoing removals in reverse order only has to restore sizes.

use super::sums::{Sums, Term};
use super::tournament::TournamentTree;
use crate::job::Step;
use crate::model::matrix::{Item, Matrix, NO_COLOUR};
use crate::presolve::{Extractor, Residual};

#[derive(Clone, Copy)]
struct Column {
    begin: u32,
    size: u32,
    /// Covers by the chosen options.
    used: u32,
    /// The lower bound; 0 for a secondary item.
    lo: u32,
    /// The largest weight among the entries; 0 for a secondary item.
    heaviest: u32,
    /// The weight of the dom/wdeg rule: 1, and 1 more for each time that the item was stuck.
    weight: f32,
}

impl Column {
    fn branches(&self) -> u32 {
        match self.lo.saturating_sub(self.used) {
            1 => self.size,
            need => (self.size + 1).saturating_sub(need.div_ceil(self.heaviest.max(1))),
        }
    }

    /// Low ranks go first: stuck items, forced ones, the others below their lower bounds, and last those that
    /// need nothing but may take more.
    #[inline]
    fn rank(&self) -> u32 {
        if self.used >= self.lo {
            return u32::MAX - u32::from(self.size > 0 && self.heaviest > 0);
        }
        match self.branches() {
            few @ (0 | 1) => few,
            // Positive floats are in the order of their bits.
            branches => (branches as f32 / self.weight).to_bits(),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    entry: u32,
    option: u32,
}

/// What to do at a node.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    /// The chosen options are a solution, and no other option is live.
    Solved,
    /// Some item cannot get the options that it needs.
    Stuck { item: usize },
    /// Branch on an option of `item`.
    Branch { item: usize },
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
    needy: usize,
    tournament: TournamentTree,
    extractor: Extractor<'m>,
    /// Entries removed since the last [`Self::take_node_cost`].
    updates: usize,
    /// `None` without weights.
    sums: Option<Box<Sums>>,
    /// The number of live options when `sums` was last told of removals.
    summed: usize,
}

impl<'m> Cells<'m> {
    pub fn new(matrix: &'m Matrix) -> Self {
        let mut end = 0;
        let empty = |(size, item): (u32, &Item)| {
            end += size;
            Column { begin: end - size, size: 0, used: 0, lo: item.need(), heaviest: 0, weight: 1.0 }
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
            tournament: TournamentTree::new(columns.len()),
            extractor: Extractor::new(matrix),
            sums: columns.iter().any(|column| column.heaviest > 1).then(|| Box::new(Sums::new(matrix))),
            columns,
            cells,
            place,
            live: options.len(),
            summed: options.len(),
            option_place: options.clone(),
            options,
            updates: 0,
        }
    }

    /// The number of live options, which also serves as a mark to [`Self::undo`].
    pub fn live(&self) -> usize {
        self.live
    }

    /// The ticks of one node, and of all removals since the last call.
    pub fn take_node_cost(&mut self) -> usize {
        30 + 6 * std::mem::take(&mut self.updates)
    }

    /// [`Self::take_node_cost`] plus the ticks of picking items and of cache misses, which the scheduler needs to be fair.
    pub fn take_full_cost(&mut self) -> u64 {
        let misses = (self.cells.len() >> 16).max(1).ilog2().min(4);
        self.take_node_cost() as u64 * u64::from(1 + misses)
            + 30 * std::mem::take(&mut self.tournament.replays)
    }

    pub fn is_live(&self, option: u32) -> bool {
        (self.option_place[option as usize] as usize) < self.live
    }

    /// The number of items below their lower bounds.
    pub fn needy(&self) -> usize {
        self.needy
    }

    pub fn options_of(&self, item: usize) -> impl ExactSizeIterator<Item = u32> {
        let Column { begin, size, .. } = self.columns[item];
        self.cells[begin as usize..][..size as usize].iter().map(|cell| cell.option)
    }

    /// An item's first option or, in a column too long to read at each node, the first among some of them.
    pub fn early_option(&self, item: usize) -> u32 {
        const READ: usize = 1024;
        self.options_of(item).take(READ).min().expect("an item to branch on has an option")
    }

    /// Whether choosing one of an item's options rules out all others, but for those of the same colour.
    pub fn is_contested(&self, item: usize) -> bool {
        let used = self.columns[item].used;
        match self.matrix.items[item] {
            Item::Primary { hi, .. } => hi - used == 1,
            Item::Secondary => used == 0,
        }
    }

    /// The ways to go on at an item: which of its options is the first to be chosen, if any is.
    pub fn branches(&self, item: usize) -> u32 {
        self.columns[item].branches()
    }

    pub fn is_needy(&self, item: usize) -> bool {
        self.columns[item].used < self.columns[item].lo
    }

    /// Picks the item with the fewest branches for its weight (dom/wdeg). It first removes the options that are in no
    /// sum of some item, and undoing the last step puts those back.
    pub fn choice(&mut self) -> Choice {
        self.choice_by(Column::rank)
    }

    /// Picks the first item that needs an option. The tournament is shared, so a search must keep to this or to [`Self::choice`].
    pub fn first_choice(&mut self) -> Choice {
        self.choice_by(
            |column| if column.used < column.lo { column.branches().min(1) } else { column.rank() },
        )
    }

    fn choice_by(&mut self, rank: impl Fn(&Column) -> u32) -> Choice {
        if let Some(mut sums) = self.sums.take() {
            let stuck = self.prune_sums(&mut sums);
            self.sums = Some(sums);
            if let Some(item) = stuck {
                return Choice::Stuck { item };
            }
        }
        let least = self.tournament.least(|item| u64::from(rank(&self.columns[item])) << 32 | item as u64);
        let item = least as u32 as usize;
        match (least >> 32) as u32 {
            0 => Choice::Stuck { item },
            u32::MAX => Choice::Solved,
            _ => Choice::Branch { item },
        }
    }

    /// Prunes until nothing changes, or some item can reach no sum within its bounds. Returns that item.
    #[inline(never)]
    fn prune_sums(&mut self, sums: &mut Sums) -> Option<usize> {
        /// A longer column is seldom near its bounds, and reading it at each node would take quadratic time.
        const READ: u32 = 4096;
        let mut dead = Vec::new();
        loop {
            for &option in self.options.get(self.live..self.summed).unwrap_or_default() {
                self.matrix.option(option).iter().for_each(|entry| sums.touch(entry.item()));
            }
            self.summed = self.live;
            let item = sums.next_due()?;
            let Column { begin, size, used, lo, .. } = self.columns[item];
            if size > READ {
                continue;
            }
            self.updates += 4 + size as usize;
            let term = |&Cell { entry, option }: &Cell| Term {
                option,
                entry,
                weight: self.matrix.entries()[entry as usize].mark,
            };
            let terms = self.cells[begin as usize..][..size as usize].iter().map(term);
            let bounds = (lo.saturating_sub(used), self.matrix.items[item].bounds().1 - used);
            let needs_one_of = |owner: usize, size| self.is_needy(owner) && self.columns[owner].size == size;
            if sums.prune(terms, bounds, needs_one_of, &mut dead).is_none() {
                while sums.next_due().is_some() {}
                return Some(item);
            }
            dead.drain(..).for_each(|option| self.remove(option));
        }
    }

    /// Makes an item that has failed more likely to be picked.
    pub fn add_weight(&mut self, item: usize, weight: f32) {
        self.columns[item].weight += weight;
        self.tournament.touch(item);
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
            self.tournament.touch(entry.item());
        }
        self.live -= 1;
        let here = self.option_place[option as usize];
        self.option_place[self.options[self.live] as usize] = here;
        self.option_place[option as usize] = self.live as u32;
        self.options.swap(here as usize, self.live);
    }

    /// Puts back one of the options that were removed since the last choice, in any order.
    pub fn revive(&mut self, option: u32) {
        let span = self.matrix.span(option);
        for (index, entry) in span.clone().zip(&self.matrix.entries()[span]) {
            let column = &mut self.columns[entry.item()];
            let (here, first) = (self.place[index], column.begin + column.size);
            column.size += 1;
            self.place[self.cells[first as usize].entry as usize] = here;
            self.place[index] = first;
            self.cells.swap(here as usize, first as usize);
            self.tournament.touch(entry.item());
        }
        let here = self.option_place[option as usize];
        self.option_place[self.options[self.live] as usize] = here;
        self.option_place[option as usize] = self.live as u32;
        self.options.swap(here as usize, self.live);
        self.live += 1;
    }

    /// Puts back the options removed since there were `live` of them.
    pub fn restore(&mut self, live: usize) {
        for &option in &self.options[self.live..live] {
            for entry in self.matrix.option(option) {
                self.columns[entry.item()].size += 1;
                self.tournament.touch(entry.item());
            }
        }
        (self.live, self.summed) = (live, live);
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

    /// Undoes the last step, which was taken when there were `live` options.
    pub fn undo(&mut self, step: Step, live: usize) {
        for &entry in step.forced().map_or(&[][..], |option| self.matrix.option(option)) {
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
        self.extractor.extract(self.options[..self.live].to_vec(), |item| {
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

//! Window repair, for problems that are large and easy.
//!
//! It covers the items in order, greedily. Where an item has no option left, it lifts the options in a *window* of nearby
//! items, and searches that small problem for a way to cover them and the item too. Windows grow until one succeeds. So the work
//! is local, and the time follows the size of the problem.
//!
//! A *hub*, such as the item that counts a piece's copies, belongs to no place. Hubs come last, and until then the options of
//! the hubs that lack the most are preferred.

use fastrand::Rng;

use super::selection::Selection;
use crate::engine::roles::{Budget, Finder, FinderSetup, Outcome, in_steps};
use crate::engine::sparse::Restarts;
use crate::model::matrix::{Entry, Item, Matrix};
use crate::presolve::Residual;
use crate::sort;

pub(super) struct WindowRepair<'m> {
    setup: FinderSetup<'m>,
    selection: Selection<'m>,
    /// The items that need covers, in the order in which they get them.
    order: Vec<u32>,
    /// Each item's place in that order; past its end for one that needs none.
    places: Vec<u32>,
    is_hub: Vec<bool>,
    /// Every item before this place has its covers.
    cursor: usize,
    /// The items in the next window.
    window_size: f64,
    /// The furthest place so far, and the times since then that a window has grown to the largest size and failed.
    furthest: usize,
    rounds: u32,
    /// The ticks so far, and when the furthest place was reached.
    ticks: u64,
    ticks_at_furthest: u64,
    /// Each item's number in the window that is being built; `OUTSIDE` between windows.
    numbers: Vec<u32>,
    rng: Rng,
    nodes: u64,
}

const OUTSIDE: u32 = u32::MAX;

impl<'m> WindowRepair<'m> {
    pub fn new(setup: FinderSetup<'m>) -> Self {
        let items = &setup.problem.matrix.items;
        let is_hub =
            |item: usize| items[item].bounds().1 > 1 || setup.graph.is_some_and(|graph| graph.is_hub[item]);
        let is_hub = Vec::from_iter((0..items.len()).map(is_hub));
        let mut order =
            Vec::from_iter((0..items.len() as u32).filter(|&item| items[item as usize].need() > 0));
        sort::by_key(&mut order, |&item| is_hub[item as usize]);
        let mut places = vec![u32::MAX; items.len()];
        (0..).zip(&order).for_each(|(place, &item)| places[item as usize] = place);
        Self {
            setup,
            selection: Selection::new(&setup.problem.matrix),
            order,
            places,
            is_hub,
            cursor: 0,
            window_size: setup.tuning.repair.smallest_window as f64,
            furthest: 0,
            rounds: 0,
            ticks: 0,
            ticks_at_furthest: 0,
            numbers: vec![OUTSIDE; items.len()],
            rng: Rng::with_seed(setup.seed),
            nodes: 0,
        }
    }

    /// Lower is better: the share of their lower bounds that the option's hubs already have, and a little noise.
    fn rank(&mut self, option: u32) -> f32 {
        let matrix = self.selection.matrix;
        let hubs = matrix.option(option).iter().map(|entry| entry.item()).filter(|&item| self.is_hub[item]);
        let lack = |item: usize| self.selection.need(item) as f32 / matrix.items[item].need().max(1) as f32;
        1e-4 * self.rng.f32() - hubs.map(lack).sum::<f32>()
    }

    /// Adds the best option of the item that fits. `false` if none does.
    fn add_greedily(&mut self, item: usize, ticks: &mut u64) -> bool {
        let column = self.selection.columns.of(item);
        // A long column is read from a random place, and only until there is a choice.
        let (before, after) = column.split_at(self.rng.usize(..column.len()));
        let read = after.iter().chain(before).copied().inspect(|_| *ticks += 6);
        let fitting = Vec::from_iter(read.filter(|&option| self.selection.fits(option)).take(MOST_COMPARED));
        let best =
            fitting.into_iter().map(|option| (self.rank(option), option)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, option)| self.selection.add(option)).is_some()
    }

    /// The items nearest to one. A hub's window lies around one of its options.
    fn window(&mut self, target: usize) -> Vec<u32> {
        let Selection { matrix, columns, .. } = &self.selection;
        let mut window = vec![target as u32];
        self.numbers[target] = 0;
        // The graph has only the closest neighbours, so later rounds also go through the options.
        let graph = self.setup.graph.filter(|_| self.rounds % 4 != 3);
        let mut next = 0;
        while let Some(&item) = window.get(next).filter(|_| window.len() < self.window_size as usize) {
            next += 1;
            let near = graph.map_or(&[][..], |graph| graph.neighbours(item));
            let column = columns.of(item as usize);
            let draws = match (near.is_empty(), self.is_hub[item as usize]) {
                (false, _) => 0,
                (true, true) => 1,
                (true, false) => 4,
            };
            let drawn = (0..draws).flat_map(|_| matrix.option(column[self.rng.usize(..column.len())]));
            for other in near.iter().copied().chain(drawn.map(|entry| entry.item)) {
                let is_new = self.numbers[other as usize] == OUTSIDE;
                if is_new && (near.is_empty() && self.rounds % 2 == 1 || !self.is_hub[other as usize]) {
                    self.numbers[other as usize] = 0;
                    window.push(other);
                }
            }
        }
        window.iter().for_each(|&item| self.numbers[item as usize] = OUTSIDE);
        window
    }

    /// Lifts the options that hold the window's items, and of a hub's a random one.
    fn lift(&mut self, window: &[u32]) -> Vec<u32> {
        let mut lifted = Vec::new();
        for &item in window {
            let holders = self.selection.holders(item as usize);
            let first = lifted.len();
            if self.is_hub[item as usize] {
                lifted.extend(self.rng.choice(holders));
            } else {
                lifted.extend(holders);
            }
            lifted[first..].iter().for_each(|&option| self.selection.remove(option));
        }
        lifted
    }

    /// The problem of giving the `wanted` items so many covers, with options that fit the selection. Better options come first.
    fn subproblem(&mut self, wanted: &[(u32, u32)], window: &[u32], ticks: &mut u64) -> Option<Residual> {
        // A hub's column is too long to read, so its options come from the window's items.
        let is_local = |item: &u32| !self.is_hub[*item as usize];
        let has_hub = !wanted.iter().all(|wanted| is_local(&wanted.0));
        let sources = wanted.iter().map(|wanted| wanted.0).chain(window.iter().copied().filter(|_| has_hub));
        let short =
            |item: &u32| is_local(item) || self.selection.columns.of(*item as usize).len() <= MOST_COMPARED;
        let read = sources
            .filter(short)
            .flat_map(|item| self.selection.columns.of(item as usize))
            .inspect(|_| *ticks += 6);
        let mut options = Vec::from_iter(read.copied().filter(|&option| self.selection.fits(option)));
        options.sort_unstable();
        options.dedup();
        let mut ranked = Vec::from_iter(options.into_iter().map(|option| (self.rank(option), option)));
        sort::by(&mut ranked, |a, b| a.0.total_cmp(&b.0));

        let (mut matrix, mut item_origin) = (Matrix::default(), Vec::new());
        let mut entries = Vec::new();
        for &(_, option) in &ranked {
            for &entry in self.selection.matrix.option(option) {
                let Some(rest) = self.selection.rest(entry.item()) else { continue };
                if self.numbers[entry.item()] == OUTSIDE {
                    self.numbers[entry.item()] = item_origin.len() as u32;
                    item_origin.push(entry.item);
                    matrix.items.push(if rest.is_primary() {
                        Item::Primary { lo: 0, hi: rest.bounds().1 }
                    } else {
                        rest
                    });
                }
                entries.push(Entry { item: self.numbers[entry.item()], ..entry });
            }
            matrix.push(entries.drain(..));
        }
        let has_options = wanted.iter().all(|&(item, covers)| {
            let own = matrix.items.get_mut(self.numbers[item as usize] as usize);
            own.map(|own| *own = Item::Primary { lo: covers, hi: own.bounds().1 }).is_some()
        });
        item_origin.iter().for_each(|&item| self.numbers[item as usize] = OUTSIDE);
        *ticks += 40 * matrix.entries().len() as u64;
        has_options.then(|| Residual {
            matrix,
            origin: ranked.into_iter().map(|ranked| ranked.1).collect(),
            item_origin,
        })
    }

    /// Tries one window for a further cover of the item at the cursor. If that fails, nothing changes.
    fn repair(&mut self, target: usize, ticks: &mut u64, budget: &dyn Budget) -> bool {
        let (tuning, matrix) = (self.setup.tuning, self.selection.matrix);
        let lacking = self.selection.need(target);
        let window = self.window(target);
        let lifted = self.lift(&window);
        let freed = lifted.iter().flat_map(|&option| matrix.option(option)).map(|entry| entry.item);
        let mut items = Vec::from_iter(freed.chain([target as u32]));
        items.retain(|&item| self.places[item as usize] as usize <= self.cursor);
        items.sort_unstable();
        items.dedup();
        let covers = |item: u32| {
            self.selection.need(item as usize) - if item as usize == target { lacking - 1 } else { 0 }
        };
        let wanted =
            Vec::from_iter(items.iter().map(|&item| (item, covers(item))).filter(|wanted| wanted.1 > 0));
        *ticks += 1000 + 100 * window.len() as u64;

        let mut found = None;
        if let Some(problem) = self.subproblem(&wanted, &[&window[..], &items].concat(), ticks) {
            let mut search = Restarts::new(&problem, 0, tuning);
            let most =
                (tuning.repair.ticks_per_entry * problem.matrix.entries().len() as u64) << (self.rounds / 2);
            let tally = Tally { budget, ticks: 0.into() };
            if let Some(Outcome::Found(job)) = search.advance(most.min(tuning.schedule.longest_slice), &tally)
            {
                found = Some(Vec::from_iter(job.forced()));
            }
            *ticks += tally.ticks.into_inner();
            self.nodes += search.nodes();
        }
        found.as_ref().unwrap_or(&lifted).iter().for_each(|&option| self.selection.add(option));
        found.is_some()
    }

    fn step(&mut self, ticks: &mut u64, budget: &dyn Budget) -> Option<Outcome> {
        let tuning = &self.setup.tuning.repair;
        let Some(item) = self.order.get(self.cursor).map(|&item| item as usize) else {
            return Some(Outcome::found(self.setup.problem, self.selection.options()));
        };
        let is_first_try = self.window_size == tuning.smallest_window as f64;
        if self.selection.need(item) == 0 {
            self.cursor += 1;
            if self.cursor > self.furthest {
                (self.furthest, self.rounds, self.ticks_at_furthest) = (self.cursor, 0, self.ticks);
            }
        } else if is_first_try && self.add_greedily(item, ticks) || self.repair(item, ticks, budget) {
            self.window_size = tuning.smallest_window as f64;
        } else if self.window_size < tuning.largest_window.min(self.places.len()) as f64 {
            self.window_size *= tuning.window_growth;
        } else if self.rounds < tuning.most_rounds {
            // The options around the window may be at fault, so a larger one is cleared and covered afresh.
            self.rounds += 1;
            self.window_size *= f64::from(self.rounds);
            let window = self.window(item);
            let lifted = self.lift(&window);
            let freed = lifted.iter().flat_map(|&option| self.selection.matrix.option(option));
            self.cursor = freed.map(|entry| self.places[entry.item()] as usize).fold(self.cursor, usize::min);
            self.window_size = tuning.smallest_window as f64;
        } else {
            return Some(Outcome::GaveUp);
        }
        None
    }
}

/// The options that are compared for one greedy choice.
const MOST_COMPARED: usize = 256;

/// Counts a window's ticks, which the step that searches it passes on.
struct Tally<'a> {
    budget: &'a dyn Budget,
    ticks: std::sync::atomic::AtomicU64,
}

impl Budget for Tally<'_> {
    fn spend(&self, ticks: u64) {
        self.ticks.fetch_add(ticks, std::sync::atomic::Ordering::Relaxed);
    }

    fn must_stop(&self) -> bool {
        self.budget.must_stop()
    }
}

impl Finder for WindowRepair<'_> {
    fn advance(&mut self, ticks: u64, budget: &dyn Budget) -> Option<Outcome> {
        in_steps(ticks, budget, self.setup.tuning, |spent| {
            let mut ticks = 2;
            let outcome = self.step(&mut ticks, budget);
            self.ticks += ticks;
            *spent += ticks;
            outcome
        })
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The factor falls once one place has taken longer than all before it, or all have taken longer than an easy problem does.
    fn promise(&self) -> f64 {
        let tuning = self.setup.tuning;
        let before = self.ticks_at_furthest + tuning.schedule.shortest_slice;
        let easy = tuning.repair.easy_ticks_per_entry * self.selection.matrix.entries().len() as u64;
        let [pace, ease] = [(before, self.ticks - self.ticks_at_furthest), (easy, self.ticks)]
            .map(|(usual, own)| usual as f64 / (own + 1) as f64);
        pace.min(ease).clamp(tuning.repair.least_promise, 1.0)
    }
}

//! The moves at each position as operations on keys, with tables of which ones fit.

use std::ops::Range;

use foldhash::HashMap;

use super::fits::{Fits, Tables};
use super::key::Key;
use super::layout::{Field, Role, StateLayout};
use crate::job::Step;
use crate::model::matrix::Matrix;
use crate::sort;
use crate::tuning::Tuning;

/// The option of a move that leaves an option out.
pub(super) const SKIP: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Move<const N: usize> {
    /// The move fits a key that has none of these bits.
    pub barred: Key<N>,
    pub set: Key<N>,
    /// Added to the counters. Adding `bias` as well reaches a `guard` bit if a bound is passed.
    pub added: Key<N>,
    pub bias: Key<N>,
    pub guard: Key<N>,
}

/// Up to 64 moves of one position.
struct Page<const N: usize> {
    fits: Fits<N>,
    /// Where they lie in `Transitions::moves`. On a regular board, many pages have the same ones.
    moves: Range<u32>,
    /// Where their options begin in `Transitions::options`.
    options: u32,
}

#[derive(Clone, Copy)]
struct Position {
    /// Where its pages begin in `Transitions::pages`, and its events in `Transitions::events`.
    pages: u32,
    events: u32,
    /// How far ahead the next position with events, or the end, is; at most 63.
    to_event: u32,
}

/// What happens to a field on arriving at a position. The field is then cleared.
#[derive(Clone, Copy)]
pub(super) struct Event {
    pub bit: u32,
    pub mask: u64,
    /// The least value that it may have.
    pub least: u64,
    /// Whether the field is of the position's own item, which moves into the window.
    pub joins: bool,
}

pub(super) struct Transitions<const N: usize> {
    /// One for each position, one for the end, and one more to close the last one's ranges.
    positions: Vec<Position>,
    pages: Vec<Page<N>>,
    moves: Vec<Move<N>>,
    tables: Tables,
    options: Vec<u32>,
    events: Vec<Event>,
    window: Key<N>,
    has_counters: bool,
}

impl<const N: usize> Transitions<N> {
    pub fn new(matrix: &Matrix, layout: &StateLayout, tuning: &Tuning) -> Self {
        let mut events: Vec<(u32, Event)> = Vec::new();
        for (field, item) in layout.fields.iter().zip(&matrix.items) {
            let (joins, mask) = (field.position.is_some(), (1 << field.width) - 1);
            let least = if joins { 0 } else { item.need().into() };
            events.extend(field.bit.map(|bit| (field.until, Event { bit, mask, least, joins })));
        }
        sort::by_key(&mut events, |event| event.0);

        let mut known = HashMap::<Vec<Move<N>>, (Fits<N>, u32)>::default();
        let mut all_moves = Vec::new();
        let mut tables = Tables::new(tuning.frontier.most_fit_tables);
        let (mut positions, mut pages, mut options) = (Vec::new(), Vec::new(), Vec::new());
        let end = layout.positions.len() as u32;
        for index in 0..end + 2 {
            let next =
                events.get(events.partition_point(|event| event.0 <= index)).map_or(end, |event| event.0);
            let first_event = events.partition_point(|event| event.0 < index) as u32;
            positions.push(Position {
                pages: pages.len() as u32,
                events: first_event,
                to_event: next.saturating_sub(index).min(63),
            });
            let Some(position) = layout.positions.get(index as usize) else { continue };
            let mut moves: Vec<_> = position
                .options
                .iter()
                .map(|&option| (Move::new(matrix, layout, index, option), option))
                .collect();
            sort::by(&mut moves, Ord::cmp);
            moves.extend(position.item.is_none().then_some((Move::PASS, SKIP)));
            for page in moves.chunks(64) {
                let own = Vec::from_iter(page.iter().map(|entry| entry.0));
                let &mut (fits, start) = known.entry(own).or_insert_with_key(|own| {
                    all_moves.extend(own);
                    let fits = tables.add(&Vec::from_iter(own.iter().map(|step| step.barred)));
                    (fits, (all_moves.len() - own.len()) as u32)
                });
                pages.push(Page {
                    fits,
                    moves: start..start + page.len() as u32,
                    options: options.len() as u32,
                });
                options.extend(page.iter().map(|entry| entry.1));
            }
        }
        Self {
            positions,
            pages,
            moves: all_moves,
            tables,
            options,
            events: events.into_iter().map(|event| event.1).collect(),
            window: (0..layout.window).fold(Key::ZERO, |window, bit| window.or(Key::with(bit, 1))),
            has_counters: layout.fields.iter().any(|field| matches!(field.role, Role::Counter { .. })),
        }
    }

    /// The position of a solution. The search starts at position 0, with a zero key.
    pub fn end(&self) -> u32 {
        self.positions.len() as u32 - 2
    }

    /// The pages of a position's moves.
    #[inline(always)]
    pub fn pages(&self, position: u32) -> Range<u32> {
        self.positions[position as usize].pages..self.positions[position as usize + 1].pages
    }

    /// The moves on a page whose items are free, as bits. [`Self::follow`] checks the counters.
    #[inline(always)]
    pub fn fitting(&self, page: u32, key: Key<N>) -> u64 {
        let page = &self.pages[page as usize];
        match page.fits.look_up(&self.tables, key) {
            Some(fits) => fits,
            None => self
                .moves_of(page)
                .iter()
                .rev()
                .fold(0, |fits, step| fits << 1 | u64::from(!key.meets(step.barred))),
        }
    }

    #[inline(always)]
    fn moves_of(&self, page: &Page<N>) -> &[Move<N>] {
        &self.moves[page.moves.start as usize..page.moves.end as usize]
    }

    /// About the ticks that finding the moves of a position takes.
    pub fn fitting_cost(&self, position: u32) -> u64 {
        let cost = |page: u32| {
            let page = &self.pages[page as usize];
            4 + page.fits.look_ups().unwrap_or(page.moves.len() * N / 2) as u64
        };
        self.pages(position).map(cost).sum()
    }

    /// Each option is one move.
    pub fn option_count(&self) -> usize {
        self.options.iter().filter(|&&option| option != SKIP).count()
    }

    pub fn option(&self, page: u32, index: u32) -> u32 {
        self.options[self.number(page, index)]
    }

    /// The [number](Self::number) of a position's first move, and the options of all its moves.
    pub fn options_at(&self, position: u32) -> (usize, &[u32]) {
        let first = |page: u32| {
            self.pages.get(page as usize).map_or(self.options.len(), |page| page.options as usize)
        };
        let pages = self.pages(position);
        (first(pages.start), &self.options[first(pages.start)..first(pages.end)])
    }

    /// A move's place in [`Self::moves`].
    #[inline(always)]
    pub fn number(&self, page: u32, index: u32) -> usize {
        (self.pages[page as usize].options + index) as usize
    }

    /// The moves of every position.
    pub fn moves(&self) -> impl Iterator<Item = &Move<N>> {
        self.pages.iter().flat_map(|page| self.moves_of(page))
    }

    /// The steps that pass over a position's earlier moves, make this one and fork for the later ones.
    pub fn steps(&self, position: u32, page: u32, index: u32) -> impl Iterator<Item = Step> {
        let passed = &self.options[self.number(self.pages(position).start, 0)..self.number(page, index)];
        let made = Some(self.option(page, index)).filter(|&option| option != SKIP);
        passed.iter().copied().map(Step::Exclude).chain(made.map(Step::Fork))
    }

    /// Makes a move and goes on to the next open position, unless a bound is broken on the way.
    #[inline(always)]
    pub fn follow(&self, position: u32, page: u32, index: u32, key: Key<N>) -> Option<(u32, Key<N>)> {
        self.advance(position, self.make(page, index, key)?, u32::MAX)
    }

    /// Makes a move, unless it passes an upper bound.
    #[inline(always)]
    pub fn make(&self, page: u32, index: u32, key: Key<N>) -> Option<Key<N>> {
        let step = &self.moves[(self.pages[page as usize].moves.start + index) as usize];
        let mut key = key.or(step.set);
        if self.has_counters {
            key = key.zip(step.added, u64::wrapping_add);
            if key.zip(step.bias, u64::wrapping_add).meets(step.guard) {
                return None;
            }
        }
        Some(key)
    }

    /// Goes on to the first open position. It settles no field from `stop` on, and its key is then no state's.
    #[inline(always)]
    pub fn advance(&self, mut position: u32, mut key: Key<N>, stop: u32) -> Option<(u32, Key<N>)> {
        loop {
            let (covered, to_event) =
                ((key.0[0] & self.window.0[0]).trailing_ones(), self.positions[position as usize].to_event);
            if covered < to_event {
                return Some((position + covered, key.slid(self.window, covered)));
            }
            position += to_event;
            key = key.slid(self.window, to_event);
            if position >= stop {
                return Some((position, key));
            }
            for event in self.events(position) {
                let (word, shift) = (event.bit as usize / 64 % N, event.bit % 64);
                let value = key.0[word] >> shift & event.mask;
                if value < event.least {
                    return None;
                }
                key.0[word] ^= value << shift;
                key.0[0] |= value & u64::from(event.joins);
            }
            if position == self.end() {
                return Some((position, key));
            }
        }
    }

    #[inline(always)]
    pub fn events(&self, position: u32) -> &[Event] {
        let events = self.positions[position as usize].events..self.positions[position as usize + 1].events;
        &self.events[events.start as usize..events.end as usize]
    }

    /// Calls `visit` with the option of each move from a state, and the state that it leads to.
    #[inline(always)]
    pub fn for_each_move(&self, position: u32, key: Key<N>, mut visit: impl FnMut((u32, u32), u32, Key<N>)) {
        self.for_each_fit(
            position,
            key,
            #[inline(always)]
            |page, index| {
                if let Some((next, key)) = self.follow(position, page, index, key) {
                    visit((page, index), next, key);
                }
            },
        );
    }

    /// Calls `visit` with the page and index of each move whose items are free.
    #[inline(always)]
    pub fn for_each_fit(&self, position: u32, key: Key<N>, mut visit: impl FnMut(u32, u32)) {
        for page in self.pages(position) {
            let mut fitting = self.fitting(page, key);
            while fitting != 0 {
                visit(page, fitting.trailing_zeros());
                fitting &= fitting - 1;
            }
        }
    }

    /// The most items of the window that one move covers.
    pub fn widest_move(&self) -> u32 {
        self.moves
            .iter()
            .map(|step| step.set.zip(self.window, |set, window| set & window).count())
            .max()
            .unwrap_or(0)
    }

    /// The bits of a key's window that no move so many positions earlier can have set.
    pub fn out_of_reach(&self, distance: u32) -> Key<N> {
        self.window.without(self.window.slid(self.window, distance.min(63)))
    }

    /// Whether the window of a key so many positions later has all that this one has covered, and at most `most` more.
    #[inline(always)]
    pub fn may_precede(&self, key: Key<N>, distance: u32, later: Key<N>, most: u32) -> bool {
        let [earlier, later] = [key.slid(self.window, distance % 64), later]
            .map(|key| key.zip(self.window, |key, window| key & window));
        distance >= 64 || !earlier.without(later).meets(self.window) && later.without(earlier).count() <= most
    }

    /// Whether some move's items are free. With one page, the answer takes no branch.
    #[inline(always)]
    pub fn has_move(&self, position: u32, key: Key<N>) -> bool {
        let mut pages = self.pages(position);
        if pages.len() == 1 {
            self.fitting(pages.start, key) != 0
        } else {
            pages.any(|page| self.fitting(page, key) != 0)
        }
    }
}

/// What it takes to make the same moves on a device.
#[cfg(feature = "gpu")]
impl<const N: usize> Transitions<N> {
    pub fn window(&self) -> Key<N> {
        self.window
    }

    pub fn has_counters(&self) -> bool {
        self.has_counters
    }

    pub fn to_event(&self, position: u32) -> u32 {
        self.positions[position as usize].to_event
    }

    pub fn moves_on(&self, page: u32) -> &[Move<N>] {
        self.moves_of(&self.pages[page as usize])
    }
}

impl<const N: usize> Move<N> {
    /// Covers the position, and nothing else.
    const PASS: Self = {
        let mut set = Key::ZERO;
        set.0[0] = 1;
        Self { barred: Key::ZERO, set, added: Key::ZERO, bias: Key::ZERO, guard: Key::ZERO }
    };

    fn new(matrix: &Matrix, layout: &StateLayout, at: u32, option: u32) -> Self {
        let mut step = Self::PASS;
        for &entry in matrix.option(option) {
            let Field { role, width, position, bit, .. } = layout.fields[entry.item()];
            if position == Some(at) {
                continue;
            }
            let Some(bit) = bit.or(position.map(|position| position - at)) else { continue };
            let (all, put) =
                ((1 << width) - 1, |key: &mut Key<N>, value| *key = key.or(Key::with(bit, value)));
            let (barred, set) = match role {
                Role::Idle => (0, 0),
                Role::Once => (1, 1),
                Role::Some => (0, 1),
                Role::Colour => layout.code(entry).map_or((all, all), |code| (all ^ code, code)),
                Role::Counter { hi } => {
                    put(&mut step.added, entry.mark.into());
                    put(&mut step.bias, all / 2 - u64::from(hi));
                    put(&mut step.guard, all / 2 + 1);
                    (0, 0)
                }
            };
            put(&mut step.barred, barred);
            put(&mut step.set, set);
        }
        step
    }
}

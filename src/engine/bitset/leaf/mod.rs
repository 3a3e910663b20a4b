//! A leaf solver: the top-left rule for small subproblems, in models whose items fit in two words.
//!
//! Its nodes are many and nearly all fail within a few moves, so they go in batches:
//! the children of one that have a move are the next.

mod batch;
mod tables;

use crate::cpu::Cpu;
use crate::model::matrix::{Item, Matrix, NO_COLOUR};
use crate::presolve::find_order;
use crate::sort;
use crate::tuning::Tuning;
use batch::Batch;
use tables::{KEY_BITS, MOVES, PAGES, Tables};

/// The ticks that starting takes, besides those for the options.
const START_COST: u64 = 400;

/// One run of a leaf solver.
#[derive(Default)]
pub(super) struct Attempt {
    pub is_done: bool,
    pub found: u64,
    pub nodes: u64,
    pub ticks: u64,
}

/// The tables for one order of the items and, if it suits too, for its reverse.
pub(super) struct LeafSolver(Vec<Tables>);

/// One thread's stack of batches, and the outcome of its last search.
#[derive(Default)]
pub(super) struct LeafStack {
    batches: Vec<Batch>,
    /// If listing, each solution's options and then [`Self::END`].
    solutions: Option<Vec<u32>>,
}

impl LeafStack {
    const END: u32 = u32::MAX;

    pub fn solutions(&self) -> impl Iterator<Item = &[u32]> {
        let all = self.solutions.as_deref().unwrap_or_default();
        all.split_inclusive(|&option| option == Self::END).map(|ended| &ended[..ended.len() - 1])
    }

    /// Searches under the first batch, with the moves that are `open` on each page.
    #[inline(always)]
    fn descend(&mut self, tables: &Tables, open: &[u64; PAGES], most_nodes: u64) -> Attempt {
        let (mut attempt, mut depth) = (Attempt::default(), 0);
        while attempt.nodes <= most_nodes {
            while self.batches[depth].is_done() {
                let Some(above) = depth.checked_sub(1) else { return Attempt { is_done: true, ..attempt } };
                depth = above;
            }
            if self.batches.len() < depth + 2 {
                self.batches.push(Batch::EMPTY);
            }
            let (above, below) = self.batches.split_at_mut(depth + 1);
            let children = &mut below[0];
            let (found, position) = above[depth].expand(tables, children);
            if let (1.., Some(solutions)) = (found, &mut self.solutions) {
                for moves in children.solutions(tables, &above[1..]) {
                    solutions.extend(moves.map(|made| tables.options[made]).chain([Self::END]));
                }
            }
            attempt.found += found;
            if position < tables.unchained {
                children.follow_chains(tables);
            }
            attempt.nodes += children.visit_count as u64;
            match tables.lookups[position] {
                4 => children.fit::<4>(tables, open),
                5 => children.fit::<5>(tables, open),
                6 => children.fit::<6>(tables, open),
                7 => children.fit::<7>(tables, open),
                8 => children.fit::<8>(tables, open),
                _ => children.fit::<12>(tables, open),
            }
            depth += 1;
        }
        attempt
    }
}

impl LeafSolver {
    pub fn suits(matrix: &Matrix) -> bool {
        let mark = |item: Item| if item == Item::EXACT { 1 } else { NO_COLOUR };
        matrix.items.len() < KEY_BITS
            && matrix.option_count() <= MOVES * PAGES
            && matrix.items.iter().all(|&item| item == Item::EXACT || item == Item::Secondary)
            && matrix.entries().iter().all(|entry| entry.mark == mark(matrix.items[entry.item()]))
    }

    /// The tables for a residual problem that [suits](Self::suits); `None` if some position has too
    /// many moves or reaches too many items.
    pub fn new(matrix: &Matrix, tuning: &Tuning) -> Option<Self> {
        let ranks = find_order(matrix, tuning);
        let mut order: Vec<usize> = (0..ranks.len()).collect();
        sort::by_key(&mut order, |&item| (matrix.items[item] != Item::EXACT, ranks[item]));
        let forward = Tables::new(matrix, &order)?;
        // Items that come last and yet are met early, such as the pieces of a puzzle, stay last.
        let end = forward.end;
        let begun = (0..end).rfind(|&page| forward.items[MOVES * page] != 0).map_or(0, |last| last + 1);
        let early = forward.reached[..begun.div_ceil(3)].iter().fold(0, |early, items| early | items);
        let local = (begun..end).find(|&rank| early >> rank & 1 == 1).unwrap_or(end);
        order[..local].reverse();
        Some(Self([forward].into_iter().chain(Tables::new(matrix, &order)).collect()))
    }

    /// The ticks that a node takes. Measured; wider tables also miss the cache more often.
    pub fn node_cost(&self) -> u64 {
        2 + u64::from(self.0[0].lookups[0])
    }

    /// Searches under a node with these open options, whose items are just those not yet covered, for about so many ticks at most.
    pub fn search(
        &self,
        cpu: impl Cpu,
        open: &[u32],
        listing: bool,
        most_ticks: u64,
        stack: &mut LeafStack,
    ) -> Attempt {
        // It pays to begin at the end that is more nearly filled.
        let lateness = |&(tables, key): &(&Tables, u128)| {
            (0..tables.end).map(|rank| rank * (!key >> rank & 1) as usize).sum::<usize>()
        };
        let starts = self.0.iter().map(|tables| (tables, tables.key(open)));
        let (tables, key) = starts.min_by_key(lateness).expect("there are tables for the forward order");

        let mut moves = [0; PAGES];
        for made in open.iter().map(|&option| tables.moves[option as usize] as usize) {
            moves[made / MOVES] |= 1 << (made % MOVES);
        }
        stack.solutions = listing.then(Vec::new);
        stack.batches.resize(stack.batches.len().max(2), Batch::EMPTY);
        let position = key.trailing_zeros() as usize;
        let pages = tables::pages(&tables.next, position).map(|page| (page, moves[page]));
        stack.batches[0].start(key, pages);
        let most_nodes = most_ticks / self.node_cost();
        let attempt = cpu.enter(
            #[inline(always)]
            || stack.descend(tables, &moves, most_nodes),
        );
        Attempt { ticks: START_COST + 4 * open.len() as u64 + self.node_cost() * attempt.nodes, ..attempt }
    }
}

//! A leaf solver: the top-left rule for small subproblems, in models whose items fit in two words.
//!
//! Its nodes are many and nearly all die young, so no branch depends on one: a batch of nodes is
//! expanded in one loop, which keeps the children that have a move as the next batch.

use std::hint::select_unpredictable;

use super::cpu::Cpu;
use crate::engine::frontier::fit_table;
use crate::model::matrix::{Item, Matrix, NO_COLOUR};
use crate::presolve::find_order;
use crate::sort;
use crate::tuning::Tuning;

/// A key has a bit for each item, and one that is never set after those of the exact items.
const KEY_BITS: usize = 128;
/// The moves on a page. Each position has a page of its own number, and may have further ones.
const MOVES: usize = 64;
const PAGES: usize = 256;
/// The most pages at one position.
const CHAIN: usize = 4;
const BATCH: usize = 512;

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

struct Tables {
    /// The position of a solution.
    end: usize,
    /// For each option, its move: [`MOVES`] times its page, plus its place there.
    moves: Vec<u16>,
    /// For each move, its items and its option.
    items: Vec<[u64; 2]>,
    options: Vec<u32>,
    /// For each page, the next one at its position, or 0.
    next: [u8; PAGES],
    /// For each page, the items that can bar its moves.
    barring: Box<[[u64; 2]; PAGES]>,
    /// For each page, a table for each byte of those items once they are gathered in a word.
    fits: Vec<[u64; 256]>,
    lookups: usize,
}

#[derive(Clone, Copy, Default)]
struct Node {
    covered: [u64; 2],
    /// The moves on its page that fit.
    fitting: u64,
    page: u16,
    /// Its parent in the batch above, and the move from there.
    parent: u16,
    made: u16,
}

/// One thread's stack of batches, and the outcome of its last search.
#[derive(Default)]
pub(super) struct LeafStack {
    /// For each page, the moves whose options are open.
    open: Vec<u64>,
    batches: Vec<[Node; BATCH]>,
    most_nodes: u64,
    nodes: u64,
    found: u64,
    /// If listing, each solution's options and then [`Self::END`].
    solutions: Option<Vec<u32>>,
}

impl LeafStack {
    const END: u32 = u32::MAX;

    pub fn solutions(&self) -> impl Iterator<Item = &[u32]> {
        let all = self.solutions.as_deref().unwrap_or_default();
        all.split_inclusive(|&option| option == Self::END).map(|ended| &ended[..ended.len() - 1])
    }
}

fn halves(key: u128) -> [u64; 2] {
    [key as u64, (key >> 64) as u64]
}

#[inline(always)]
fn whole([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// The bits of `key` under a mask of at most 64, in one word.
#[inline(always)]
fn gathered(pext: &impl Fn(u64, u64) -> u64, key: [u64; 2], mask: [u64; 2]) -> u64 {
    pext(key[0], mask[0]) | pext(key[1], mask[1]).wrapping_shl(mask[0].count_ones())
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
    /// many moves or reaches too many items, or if the processor has no fast `pext`.
    pub fn new(cpu: impl Cpu, matrix: &Matrix, tuning: &Tuning) -> Option<Self> {
        let pext = cpu.extractor()?;
        let ranks = find_order(matrix, tuning);
        let mut order: Vec<usize> = (0..ranks.len()).collect();
        sort::by_key(&mut order, |&item| (matrix.items[item] != Item::EXACT, ranks[item]));
        let forward = Tables::new(&pext, matrix, &order)?;
        // Items that come last and yet are met early, such as the pieces of a puzzle, stay last.
        let begun =
            (0..forward.end).rfind(|&page| forward.items[MOVES * page] != [0; 2]).map_or(0, |last| last + 1);
        let early = forward.barring[..begun.div_ceil(3)].iter().fold(0, |early, &items| early | whole(items));
        let local = (begun..forward.end).find(|&rank| early >> rank & 1 == 1).unwrap_or(forward.end);
        order[..local].reverse();
        Some(Self([forward].into_iter().chain(Tables::new(&pext, matrix, &order)).collect()))
    }

    /// The ticks that a node takes. Measured; wider tables also miss the cache more often.
    pub fn node_cost(&self) -> u64 {
        1 + 3 * self.0[0].lookups as u64 / 2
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
        let lateness = |&(tables, covered): &(&Tables, u128)| {
            (0..tables.end).map(|rank| rank * (covered >> rank & 1) as usize).sum::<usize>()
        };
        let starts = self.0.iter().map(|tables| (tables, tables.covered(open)));
        let (tables, covered) = starts.min_by_key(lateness).expect("there are tables for the forward order");

        stack.open.clear();
        stack.open.resize(PAGES, 0);
        for made in open.iter().map(|&option| tables.moves[option as usize] as usize) {
            stack.open[made / MOVES] |= 1 << (made % MOVES);
        }
        stack.solutions = listing.then(Vec::new);
        (stack.most_nodes, stack.nodes, stack.found) = (most_ticks / self.node_cost(), 0, 0);
        stack.batches.resize(stack.batches.len().max(1), [Node::default(); BATCH]);
        let pages = std::iter::successors(Some(covered.trailing_ones() as u8), |&page| {
            Some(tables.next[page as usize]).filter(|&next| next != 0)
        });
        let mut roots = 0;
        for (page, fitting) in
            pages.map(|page| (page.into(), stack.open[page as usize])).filter(|root| root.1 != 0)
        {
            stack.batches[0][roots] = Node { covered: halves(covered), fitting, page, ..Node::default() };
            roots += 1;
        }
        let is_done = match tables.lookups {
            4 => tables.descend::<4>(cpu, 0, roots, stack),
            6 => tables.descend::<6>(cpu, 0, roots, stack),
            _ => tables.descend::<8>(cpu, 0, roots, stack),
        };
        let ticks = START_COST + 4 * open.len() as u64 + self.node_cost() * stack.nodes;
        Attempt { is_done, found: stack.found, nodes: stack.nodes, ticks }
    }
}

impl Tables {
    /// `order` has the exact items first.
    fn new(pext: &impl Fn(u64, u64) -> u64, matrix: &Matrix, order: &[usize]) -> Option<Self> {
        let end = matrix.items.iter().filter(|&&item| item == Item::EXACT).count();
        let mut bits = vec![0u128; order.len()];
        for (rank, &item) in order.iter().enumerate() {
            bits[item] = 1 << (rank + usize::from(rank >= end));
        }
        let (mut items, mut options) = (vec![[0; 2]; MOVES * PAGES], vec![0; MOVES * PAGES]);
        let (mut moves, mut sizes, mut next, mut barring) =
            (Vec::new(), vec![0; end + 1], [0; PAGES], [0u128; PAGES]);
        for (option, entries) in (0..).zip(matrix.options()) {
            let own = entries.iter().fold(0, |own, entry| own | bits[entry.item()]);
            let mut page = own.trailing_zeros() as usize;
            for _ in 1..CHAIN {
                if sizes[page] == MOVES {
                    if next[page] == 0 {
                        next[page] = u8::try_from(sizes.len()).ok()?;
                        sizes.push(0);
                    }
                    page = next[page].into();
                }
            }
            let made = MOVES * page + Some(sizes[page]).filter(|&size| size < MOVES)?;
            sizes[page] += 1;
            barring[page] |= own & (own - 1);
            (items[made], options[made]) = (halves(own), option);
            moves.push(made as u16);
        }
        let widest = barring.iter().map(|items| items.count_ones()).max().filter(|&bits| bits <= 64)?;
        let (lookups, barring) = ((widest as usize).div_ceil(16).max(2) * 2, Box::new(barring.map(halves)));
        let mut fits = Vec::with_capacity(lookups * sizes.len());
        for (page, &size) in sizes.iter().enumerate() {
            let moves = &items[MOVES * page..][..size];
            let barred: Vec<u64> = moves.iter().map(|&own| gathered(pext, own, barring[page])).collect();
            fits.extend(
                (0..lookups).map(|byte| fit_table(barred.iter().map(|bits| bits.to_le_bytes()[byte]))),
            );
        }
        Some(Self { end, moves, items, options, next, barring, fits, lookups })
    }

    /// The key of a node with these open options.
    fn covered(&self, open: &[u32]) -> u128 {
        let items = |&option: &u32| whole(self.items[self.moves[option as usize] as usize]);
        !open.iter().map(items).fold(1 << self.end, |all, own| all | own)
    }

    /// Searches under the first `len` nodes of a batch.
    fn descend<const LOOKUPS: usize>(
        &self,
        cpu: impl Cpu,
        depth: usize,
        len: usize,
        stack: &mut LeafStack,
    ) -> bool {
        if stack.batches.len() < depth + 2 {
            stack.batches.push([Node::default(); BATCH]);
        }
        let mut cursor = (0, stack.batches[depth][0].fitting);
        while cursor.0 < len {
            let (above, below) = stack.batches.split_at_mut(depth + 1);
            let (parents, children) = (&above[depth], &mut below[0]);
            let (made, solution) = cpu.enter(
                #[inline(always)]
                || self.expand::<LOOKUPS>(cpu, &stack.open, parents, len, &mut cursor, children),
            );
            let mut kept = 0;
            for index in 0..made {
                let child = children[index % BATCH];
                children[kept % BATCH] = child;
                kept += usize::from(child.fitting != 0);
            }
            stack.nodes += made as u64;
            if let Some(last) = solution {
                stack.found += 1;
                if let Some(solutions) = &mut stack.solutions {
                    self.trace(&above[1..], last, solutions);
                }
            }
            if stack.nodes > stack.most_nodes
                || kept > 0 && !self.descend::<LOOKUPS>(cpu, depth + 1, kept, stack)
            {
                return false;
            }
        }
        true
    }

    /// Makes moves from `cursor` on: a parent, and its moves that are left. Returns the number of
    /// children, and the solution at which it stopped, if any. Dropping the dead ones here would
    /// make each store wait for the look-ups before it.
    #[inline(always)]
    fn expand<const LOOKUPS: usize>(
        &self,
        cpu: impl Cpu,
        open: &[u64],
        parents: &[Node; BATCH],
        len: usize,
        cursor: &mut (usize, u64),
        children: &mut [Node; BATCH],
    ) -> (usize, Option<Node>) {
        let pext = cpu.extractor().expect("the tables were made with it");
        let (items, open) = (&self.items[..MOVES * PAGES], &open[..PAGES]);
        let (fits, barring) = (self.fits.as_chunks::<LOOKUPS>().0, &*self.barring);
        let ((mut at, mut left), mut count) = (*cursor, 0);
        let solution = loop {
            let (parent, node) = (at, &parents[at % BATCH]);
            let made = (MOVES * node.page as usize + left.trailing_zeros() as usize) % items.len();
            let covered = whole(node.covered) | whole(items[made]);
            left &= left - 1;
            at += usize::from(left == 0);
            left = select_unpredictable(left == 0, parents[(parent + 1) % BATCH].fitting, left);
            let mut page = covered.trailing_ones() as usize % KEY_BITS;
            let child = Node {
                covered: halves(covered),
                fitting: 0,
                page: 0,
                parent: parent as u16,
                made: made as u16,
            };
            if page == self.end {
                break Some(child);
            }
            loop {
                let key = gathered(&pext, child.covered, barring[page]).to_le_bytes();
                let fitting = fits[page]
                    .iter()
                    .zip(key)
                    .fold(open[page], |all, (table, byte)| all & table[byte as usize]);
                children[count % BATCH] = Node { fitting, page: page as u16, ..child };
                count += 1;
                page = self.next[page].into();
                if page == 0 {
                    break;
                }
            }
            if at == len || count > BATCH - CHAIN {
                break None;
            }
        };
        *cursor = (at, left);
        (count, solution)
    }

    /// Appends the solution at a child of the last batch.
    fn trace(&self, batches: &[[Node; BATCH]], mut node: Node, solutions: &mut Vec<u32>) {
        solutions.push(self.options[node.made as usize]);
        for batch in batches.iter().rev() {
            node = batch[node.parent as usize];
            solutions.push(self.options[node.made as usize]);
        }
        solutions.push(LeafStack::END);
    }
}

//! The top-left solver's nodes, and its passes over them.
//!
//! Each pass is a short loop with no branch that depends on a node, so that the loads of many nodes overlap.

use std::hint::select_unpredictable;

use super::tables::{CHAIN, KEY_BYTES, MOVES, PAGES, Tables};

/// A byte numbers the nodes of a batch.
const NODES: usize = 256;
const VISITS: usize = CHAIN * NODES;

/// A node and a move, packed so that adding a place on the page changes the move.
#[derive(Clone, Copy)]
struct NodeMove(u32);

impl NodeMove {
    /// The first move of a page.
    #[inline(always)]
    fn new(node: usize, page: usize) -> Self {
        Self(((node << 24) + page * MOVES) as u32)
    }

    #[inline(always)]
    fn node(self) -> usize {
        self.0 as usize >> 24
    }

    #[inline(always)]
    fn made(self) -> usize {
        self.0 as usize % (MOVES * PAGES)
    }

    #[inline(always)]
    fn page(self) -> usize {
        self.made() / MOVES
    }
}

/// Nodes of one depth.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Batch {
    /// Each node's key: the items that are not yet covered. Any byte may be added to where a key begins.
    keys: [u8; KEY_BYTES * NODES + 256],
    /// Each node's parent in the batch above, with the move from there.
    origins: [NodeMove; NODES],
    /// A *visit* is a node with one of the pages at its position. Each has the moves there that fit.
    visits: [NodeMove; VISITS],
    fitting: [u64; VISITS + 1],
    pub visit_count: usize,
    /// The first visit that is not yet done, and its moves that are left.
    at: usize,
    left: u64,
}

impl Batch {
    pub const EMPTY: Self = Self {
        keys: [0; _],
        origins: [NodeMove(0); _],
        visits: [NodeMove(0); _],
        fitting: [0; _],
        visit_count: 0,
        at: 0,
        left: 0,
    };

    /// Becomes the root, given the moves on each page at its position.
    pub fn start(&mut self, key: u128, pages: impl Iterator<Item = (usize, u64)>) {
        self.keys[..KEY_BYTES].copy_from_slice(&key.to_le_bytes());
        self.visit_count = 0;
        for (visit, (page, fitting)) in pages.enumerate() {
            (self.visits[visit], self.fitting[visit]) = (NodeMove::new(0, page), fitting);
            self.visit_count += 1;
        }
        self.drop_dead();
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.at == self.visit_count
    }

    /// Makes moves until `children` is full, with a visit to the first page of each. Returns how many are solutions,
    /// and the first position of any.
    #[inline(always)]
    pub fn expand(&mut self, tables: &Tables, children: &mut Self) -> (u64, usize) {
        let (items, end) = (&tables.items[..MOVES * PAGES], self.visit_count.min(VISITS));
        let (mut at, mut left, mut count) = (self.at, self.left, 0);
        while at < end && count < NODES {
            let origin = NodeMove(self.visits[at].0 + left.trailing_zeros());
            let key = u128::from_le_bytes(self.keys.as_chunks().0[origin.node()]) & !items[origin.made()];
            let following = self.fitting[at + 1];
            left &= left.wrapping_sub(1);
            at += usize::from(left == 0);
            left = select_unpredictable(left == 0, following, left);
            (children.keys.as_chunks_mut().0[count], children.origins[count]) = (key.to_le_bytes(), origin);
            count += 1;
        }
        (self.at, self.left, children.visit_count) = (at, left, count);
        let (mut solutions, mut first, end) = (0, tables.end as u32, tables.end as u32);
        for node in 0..count {
            let position = u128::from_le_bytes(children.keys.as_chunks().0[node]).trailing_zeros();
            children.visits[node] = NodeMove::new(node, position as usize);
            (solutions, first) = (solutions + u32::from(position == end), first.min(position));
        }
        (solutions.into(), first as usize)
    }

    /// The solutions among nodes that have just been made: for each, its moves, given the batches from below the root's.
    pub fn solutions<'a>(
        &'a self,
        tables: &'a Tables,
        above: &'a [Self],
    ) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        self.visits[..self.visit_count].iter().filter(|visit| visit.page() == tables.end).map(move |visit| {
            above.iter().chain([self]).rev().scan(visit.node(), |node, batch| {
                let origin = batch.origins[*node];
                *node = origin.node();
                Some(origin.made())
            })
        })
    }

    /// Adds the visits to further pages.
    #[inline(always)]
    pub fn follow_chains(&mut self, tables: &Tables) {
        let (mut done, mut count) = (0, self.visit_count);
        while done < count {
            for at in std::mem::replace(&mut done, count)..count.min(VISITS) {
                let next = usize::from(tables.next[self.visits[at].page()]);
                // No visit has a further page once the list is full.
                if count < VISITS {
                    self.visits[count] = NodeMove::new(self.visits[at].node(), next);
                }
                count += usize::from(next != 0);
            }
        }
        self.visit_count = count;
    }

    /// Finds the moves that fit at each visit, among those that are `open` on its page.
    #[inline(always)]
    pub fn fit<const LOOKUPS: usize>(&mut self, tables: &Tables, open: &[u64; PAGES]) {
        let (fits, stride) = (&tables.fits[..], usize::from(tables.lookups[0]));
        for at in 0..self.visit_count.min(VISITS) {
            let (page, key) =
                (self.visits[at].page(), &self.keys[KEY_BYTES * self.visits[at].node()..][..256]);
            let (fits, bytes) = (&fits[page * stride..page * stride + LOOKUPS], &tables.bytes[page]);
            let mut fitting = open[page];
            for lookup in 0..LOOKUPS {
                fitting &= fits[lookup].table[key[bytes[lookup] as usize] as usize];
            }
            self.fitting[at] = fitting;
        }
        self.drop_dead();
    }

    /// Dropping them as they are found would make each store wait for the look-ups before it.
    #[inline(always)]
    fn drop_dead(&mut self) {
        let mut kept = 0;
        for at in 0..self.visit_count.min(VISITS) {
            let fitting = self.fitting[at];
            (self.visits[kept % VISITS], self.fitting[kept % VISITS]) = (self.visits[at], fitting);
            kept += usize::from(fitting != 0);
        }
        (self.visit_count, self.at, self.left) = (kept, 0, self.fitting[0]);
    }
}

//! The doubly linked lists, and Algorithm X on them.

use crate::engine::meter::{Meter, Trail};
use crate::job::Step;
use crate::model::matrix::{Item, Matrix, NO_COLOUR};

/// A place in an item's circular list. Node `i` heads item `i`; the entries follow in order.
#[derive(Clone, Copy, Default)]
struct Node {
    up: u32,
    down: u32,
    item: u32,
    option: u32,
}

#[derive(Clone, Copy, Default)]
struct Header {
    /// Neighbours in the ring of uncovered primary items. A secondary item is a ring of its own.
    left: u32,
    right: u32,
    len: i32,
    /// Covers still wanted; negative once the lower bound is passed.
    need: i32,
    /// Covers still allowed; for a secondary item, minus the options that have coloured it.
    room: i32,
}

struct Lists<'m> {
    matrix: &'m Matrix,
    nodes: Vec<Node>,
    /// One per item, and then the ring's root.
    headers: Vec<Header>,
    updates: usize,
}

/// A level of the search, at a node of the item that it branches on.
#[derive(Clone, Copy)]
enum Level {
    /// The item needs exactly one more option. It is covered, and its options take turns.
    Turn(usize),
    /// Any other item: its first option is taken,
    Take(usize),
    /// and then left out.
    Leave(usize),
}

pub(super) fn search(matrix: &Matrix, meter: &mut Meter) -> Option<Trail> {
    assert!(!matrix.has_weights());
    let mut lists = Lists::new(matrix);
    let mut levels = Vec::new();
    loop {
        let level = match lists.best_item() {
            Some((item, 1..)) => Some(lists.open(item)),
            Some(_) => lists.backtrack(&mut levels),
            None => {
                meter.record(|| levels.iter().filter_map(|&level| lists.chosen(level)));
                lists.backtrack(&mut levels)
            }
        }?;
        levels.push(level);
        meter.nodes += 1;
        meter.spend(4 * std::mem::take(&mut lists.updates));
        if meter.must_stop() {
            return Some(lists.trail(&levels));
        }
        lists.enter(level);
    }
}

impl<'m> Lists<'m> {
    fn new(matrix: &'m Matrix) -> Self {
        let root = matrix.items.len();
        let alone = |i| Header { left: i, right: i, ..Header::default() };
        let mut headers: Vec<Header> = (0..=root as u32).map(alone).collect();
        let mut nodes: Vec<Node> =
            (0..root as u32).map(|i| Node { up: i, down: i, item: i, option: 0 }).collect();
        for (i, item) in matrix.items.iter().enumerate() {
            if let Item::Primary { lo, hi } = *item {
                let [need, room] = [lo, hi].map(|bound| i32::try_from(bound).unwrap_or(i32::MAX));
                let left = std::mem::replace(&mut headers[root].left, i as u32);
                headers[i] = Header { left, right: root as u32, len: 0, need, room };
                headers[left as usize].right = i as u32;
            }
        }
        for (option, entries) in (0..).zip(matrix.options()) {
            for entry in entries {
                let node = nodes.len() as u32;
                let up = std::mem::replace(&mut nodes[entry.item()].up, node);
                nodes[up as usize].down = node;
                nodes.push(Node { up, down: entry.item, item: entry.item, option });
                headers[entry.item()].len += 1;
            }
        }
        Self { matrix, nodes, headers, updates: 0 }
    }

    /// The item with the fewest branches, and their number; `None` if the choices are a solution.
    fn best_item(&mut self) -> Option<(usize, i32)> {
        let root = self.matrix.items.len();
        let (mut best, mut fewest) = (root, i32::MAX);
        let mut item = self.headers[root].right as usize;
        while item != root && fewest > 1 {
            let Header { right, len, need, .. } = self.headers[item];
            let branches = len + 1 - need.max(0);
            if branches < fewest && (need > 0 || len > 0) {
                (best, fewest) = (item, branches);
            }
            item = right as usize;
            self.updates += 1;
        }
        (best != root).then_some((best, fewest))
    }

    fn open(&mut self, item: usize) -> Level {
        let first = self.down(item);
        if (self.headers[item].need, self.headers[item].room) == (1, 1) {
            self.cover(item);
            return Level::Turn(first);
        }
        self.row(first).for_each(|node| self.unlink(node));
        Level::Take(first)
    }

    fn enter(&mut self, level: Level) {
        match level {
            Level::Turn(at) => self.row(at).filter(|&node| node != at).for_each(|node| self.commit(node)),
            Level::Take(at) => self.row(at).for_each(|node| self.commit(node)),
            Level::Leave(_) => {}
        }
    }

    /// Undoes levels until one has another branch, and returns that branch.
    fn backtrack(&mut self, levels: &mut Vec<Level>) -> Option<Level> {
        loop {
            match levels.pop()? {
                Level::Turn(at) => {
                    self.row(at).rev().filter(|&node| node != at).for_each(|node| self.uncommit(node));
                    let (next, item) = (self.down(at), self.nodes[at].item as usize);
                    if next != item {
                        return Some(Level::Turn(next));
                    }
                    self.uncover(item);
                }
                Level::Take(at) => {
                    self.row(at).rev().for_each(|node| self.uncommit(node));
                    return Some(Level::Leave(at));
                }
                Level::Leave(at) => self.row(at).for_each(|node| self.relink(node)),
            }
        }
    }

    fn chosen(&self, level: Level) -> Option<u32> {
        match level {
            Level::Turn(at) | Level::Take(at) => Some(self.nodes[at].option),
            Level::Leave(_) => None,
        }
    }

    fn trail(&self, levels: &[Level]) -> Trail {
        let mut trail = Trail::new();
        for &level in levels {
            match level {
                // A covered item's list stays as it was, so it still shows whose turn has passed.
                Level::Turn(at) => {
                    let Node { item, option, down, .. } = self.nodes[at];
                    let column =
                        std::iter::successors(Some(self.down(item as usize)), |&node| Some(self.down(node)));
                    let passed = column.take_while(|&node| node != at);
                    trail.extend(passed.map(|node| Step::Exclude(self.nodes[node].option)));
                    trail.push(if down == item { Step::Force(option) } else { Step::Fork(option) });
                }
                Level::Take(at) => trail.push(Step::Fork(self.nodes[at].option)),
                Level::Leave(at) => trail.push(Step::Exclude(self.nodes[at].option)),
            }
        }
        trail
    }

    /// Accounts for one entry of a chosen option.
    fn commit(&mut self, node: usize) {
        let (item, colour) = (self.nodes[node].item as usize, self.mark(node));
        let header = &mut self.headers[item];
        header.need -= 1;
        header.room -= 1;
        match (self.matrix.items[item], header.room) {
            (Item::Primary { .. }, 0) => self.cover(item),
            (Item::Secondary, -1) => self.hide_column(item, colour),
            _ => {}
        }
    }

    fn uncommit(&mut self, node: usize) {
        let (item, colour) = (self.nodes[node].item as usize, self.mark(node));
        match (self.matrix.items[item], self.headers[item].room) {
            (Item::Primary { .. }, 0) => self.uncover(item),
            (Item::Secondary, -1) => self.unhide_column(item, colour),
            _ => {}
        }
        self.headers[item].need += 1;
        self.headers[item].room += 1;
    }

    fn cover(&mut self, item: usize) {
        let Header { left, right, .. } = self.headers[item];
        self.headers[left as usize].right = right;
        self.headers[right as usize].left = left;
        self.hide_column(item, NO_COLOUR);
    }

    fn uncover(&mut self, item: usize) {
        self.unhide_column(item, NO_COLOUR);
        let Header { left, right, .. } = self.headers[item];
        self.headers[left as usize].right = item as u32;
        self.headers[right as usize].left = item as u32;
    }

    /// Takes the item's options, bar those of the `spared` colour, out of their other lists.
    fn hide_column(&mut self, item: usize, spared: u32) {
        let mut at = self.down(item);
        while at != item {
            if spared == NO_COLOUR || self.mark(at) != spared {
                let row = self.row(at);
                self.updates += row.len();
                row.filter(|&node| node != at).for_each(|node| self.unlink(node));
            }
            at = self.down(at);
        }
    }

    fn unhide_column(&mut self, item: usize, spared: u32) {
        let mut at = self.nodes[item].up as usize;
        while at != item {
            if spared == NO_COLOUR || self.mark(at) != spared {
                self.row(at).filter(|&node| node != at).for_each(|node| self.relink(node));
            }
            at = self.nodes[at].up as usize;
        }
    }

    /// The node keeps its own links, which is all that `relink` needs.
    fn unlink(&mut self, node: usize) {
        let Node { up, down, item, .. } = self.nodes[node];
        self.nodes[up as usize].down = down;
        self.nodes[down as usize].up = up;
        self.headers[item as usize].len -= 1;
    }

    fn relink(&mut self, node: usize) {
        let Node { up, down, item, .. } = self.nodes[node];
        self.nodes[up as usize].down = node as u32;
        self.nodes[down as usize].up = node as u32;
        self.headers[item as usize].len += 1;
    }

    /// All nodes of the option that `node` belongs to.
    fn row(&self, node: usize) -> std::ops::Range<usize> {
        let (span, first) = (self.matrix.span(self.nodes[node].option), self.matrix.items.len());
        first + span.start..first + span.end
    }

    fn down(&self, node: usize) -> usize {
        self.nodes[node].down as usize
    }

    fn mark(&self, node: usize) -> u32 {
        self.matrix.entries()[node - self.matrix.items.len()].mark
    }
}

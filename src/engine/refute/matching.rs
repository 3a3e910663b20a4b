//! Where no option has more than two items, the problem is a matching in a graph, and Edmonds' blossom method settles it.

use crate::engine::roles::{Budget, Finder, Outcome};
use crate::model::matrix::{Columns, Item, Matrix};
use crate::presolve::{Proof, Residual, leader};

const NONE: u32 = u32::MAX;

pub(in crate::engine) struct Matching<'m> {
    problem: &'m Residual,
    graph: Option<Graph<'m>>,
    /// The items before this are covered, if they must be.
    next: u32,
}

/// An item's place in the alternating tree.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Unseen,
    /// An even way from the root.
    Outer,
    Inner,
}

struct Graph<'m> {
    matrix: &'m Matrix,
    columns: Columns,
    /// Whether each item may stay unmatched: it need not be covered, or some option has it alone.
    is_optional: Vec<bool>,
    mates: Vec<u32>,
    labels: Vec<Label>,
    /// The item before this one on the way from the root, across an edge that is not in the matching.
    parents: Vec<u32>,
    /// A union-find forest whose roots are the bases of the blossoms.
    bases: Vec<u32>,
    /// The items of the tree, and its outer ones in the order in which they are scanned.
    seen: Vec<u32>,
    queue: Vec<u32>,
    /// The last search for a common base that passed each item.
    visits: Vec<u64>,
    visit: u64,
    ticks: u64,
}

fn is_graph(matrix: &Matrix) -> bool {
    matrix.items.iter().all(|item| !matches!(item, Item::Primary { hi: 2.., .. }))
        && matrix
            .options()
            .all(|option| option.len() <= 2 && option.iter().all(|&entry| !matrix.is_coloured(entry)))
}

impl<'m> Graph<'m> {
    fn new(matrix: &'m Matrix) -> Self {
        let count = matrix.items.len();
        let mut is_optional = Vec::from_iter(matrix.items.iter().map(|item| item.need() == 0));
        matrix
            .options()
            .filter(|option| option.len() == 1)
            .for_each(|option| is_optional[option[0].item()] = true);
        Self {
            matrix,
            columns: Columns::new(matrix),
            is_optional,
            mates: vec![NONE; count],
            labels: vec![Label::Unseen; count],
            parents: vec![NONE; count],
            bases: (0..count as u32).collect(),
            seen: Vec::new(),
            queue: Vec::new(),
            visits: vec![0; count],
            visit: 0,
            ticks: 0,
        }
    }

    /// The option's other item, or `NONE`.
    fn across(&self, option: u32, item: u32) -> u32 {
        self.matrix.option(option).iter().map(|entry| entry.item).find(|&other| other != item).unwrap_or(NONE)
    }

    fn label(&mut self, item: u32, label: Label) {
        if std::mem::replace(&mut self.labels[item as usize], label) == Label::Unseen {
            self.seen.push(item);
        }
        if label == Label::Outer {
            self.queue.push(item);
        }
    }

    /// Gives the root a mate, and takes none from an item that needs one. If that fails, the tree stays for the proof.
    fn cover(&mut self, root: u32) -> bool {
        for item in self.seen.drain(..) {
            self.labels[item as usize] = Label::Unseen;
            self.bases[item as usize] = item;
        }
        self.queue.clear();
        self.label(root, Label::Outer);
        let mut next = 0;
        while let Some(&item) = self.queue.get(next) {
            next += 1;
            if self.is_optional[item as usize] {
                let mate = std::mem::replace(&mut self.mates[item as usize], NONE);
                self.augment(mate);
                return true;
            }
            for index in 0..self.columns.of(item as usize).len() {
                self.ticks += 12;
                let other = self.across(self.columns.of(item as usize)[index], item);
                match self.labels[other as usize] {
                    Label::Inner => {}
                    Label::Outer => self.contract(item, other),
                    Label::Unseen => {
                        self.parents[other as usize] = item;
                        self.label(other, Label::Inner);
                        if self.mates[other as usize] == NONE {
                            self.augment(other);
                            return true;
                        }
                        self.label(self.mates[other as usize], Label::Outer);
                    }
                }
            }
        }
        false
    }

    /// Flips the path from an item back to the root.
    fn augment(&mut self, mut item: u32) {
        while item != NONE {
            let parent = self.parents[item as usize];
            self.mates[item as usize] = parent;
            item = std::mem::replace(&mut self.mates[parent as usize], item);
        }
    }

    /// Makes one blossom of the odd cycle through an edge between outer items.
    fn contract(&mut self, one: u32, other: u32) {
        if leader(&mut self.bases, one) == leader(&mut self.bases, other) {
            return;
        }
        let base = self.common_base([one, other]);
        let mut members = Vec::new();
        for (mut item, mut before) in [(one, other), (other, one)] {
            while leader(&mut self.bases, item) != base {
                self.ticks += 12;
                self.parents[item as usize] = before;
                before = self.mates[item as usize];
                if self.labels[before as usize] == Label::Inner {
                    self.label(before, Label::Outer);
                }
                members.extend([item, before]);
                item = self.parents[before as usize];
            }
        }
        for member in members {
            let own = leader(&mut self.bases, member);
            self.bases[own as usize] = base;
        }
    }

    fn common_base(&mut self, mut ends: [u32; 2]) -> u32 {
        self.visit += 1;
        loop {
            if ends[0] != NONE {
                let base = leader(&mut self.bases, ends[0]);
                if std::mem::replace(&mut self.visits[base as usize], self.visit) == self.visit {
                    return base;
                }
                let mate = self.mates[base as usize];
                ends[0] = if mate == NONE { NONE } else { self.parents[mate as usize] };
            }
            ends.reverse();
        }
    }

    fn solution(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.mates).filter_map(|(item, &mate)| {
            let has_option =
                if mate == NONE { self.matrix.items[item as usize].need() > 0 } else { item < mate };
            let options = if has_option { self.columns.of(item as usize) } else { &[] };
            options.iter().copied().find(|&option| self.across(option, item) == mate)
        })
    }
}

impl<'m> Matching<'m> {
    pub fn new(problem: &'m Residual) -> Self {
        Self { problem, graph: None, next: 0 }
    }
}

impl Finder for Matching<'_> {
    fn advance(&mut self, ticks: u64, budget: &dyn Budget) -> Option<Outcome> {
        let matrix = &self.problem.matrix;
        if self.graph.is_none() && !is_graph(matrix) {
            return Some(Outcome::GaveUp);
        }
        let graph = self.graph.get_or_insert_with(|| Graph::new(matrix));
        let end = graph.ticks.saturating_add(ticks);
        while (self.next as usize) < matrix.items.len() {
            let (item, before) = (self.next, graph.ticks);
            self.next += 1;
            if graph.is_optional[item as usize] || graph.mates[item as usize] != NONE {
                continue;
            }
            if !graph.cover(item) {
                let inner =
                    graph.seen.iter().copied().filter(|&item| graph.labels[item as usize] == Label::Inner);
                return Some(Outcome::NoSolution(Some(Proof::Barrier(inner.collect()))));
            }
            budget.spend(graph.ticks - before);
            if graph.ticks >= end || budget.must_stop() {
                return None;
            }
        }
        Some(Outcome::found(self.problem, graph.solution()))
    }
}

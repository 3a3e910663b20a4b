//! A complete search for a few bricks, which never looks at a coordinate.
//!
//! Two bricks are apart if one ends before the other begins, on some axis. The search adds the bricks one by one, largest first, and
//! pushes each as near to the board's corner as the decisions so far allow. Where two then overlap, it branches on the ways to part them.
//! For each axis, a table has the least distance from every brick's corner to every other's, closed under longest paths.

use super::problem::{Boxes, Encode, Goal, Packing};
use super::sums::usable;
use crate::geometry::Brick;
use crate::solver::{OwnSearch, Settled};
use crate::sort;

/// Copies up to which pairs are searched. A node's tables grow with their square.
const MOST_COPIES: u128 = 32;
/// The weight of this search, where the skyline has 1.
const WEIGHT: f64 = 0.2;
/// Copies from which the weight falls, with their cube.
const FEW_COPIES: f64 = 10.0;

#[derive(Clone)]
struct Node {
    /// Each brick's kind and sides. The first is the board's corner, with no size.
    bricks: Vec<(usize, [i32; 3])>,
    /// See [`Node::least`].
    distances: Vec<i32>,
    stride: usize,
    /// The place in the order of the kind that is being added, and its copies so far.
    stage: usize,
    copies: u64,
    volume: u128,
    cost: i128,
}

/// The first brick ends on the axis before the second begins.
#[derive(Clone, Copy)]
struct Relation(usize, usize, usize);

impl Node {
    /// The least by which one brick's corner lies beyond another's. It is negative if it may lie before.
    fn least(&self, axis: usize, from: usize, to: usize) -> i32 {
        self.distances[(axis * self.stride + from) * self.stride + to]
    }

    fn set(&mut self, axis: usize, from: usize, to: usize, distance: i32) {
        self.distances[(axis * self.stride + from) * self.stride + to] = distance;
    }

    /// Raises one least distance. `false` if the others do not allow that.
    fn require(&mut self, axis: usize, from: usize, to: usize, distance: i32) -> bool {
        let (is_allowed, count) = (distance + self.least(axis, to, from) <= 0, self.bricks.len());
        for before in 0..if is_allowed { count } else { 0 } {
            let reach = self.least(axis, before, from) + distance;
            for after in 0..if reach > self.least(axis, before, to) { count } else { 0 } {
                self.set(
                    axis,
                    before,
                    after,
                    self.least(axis, before, after).max(reach + self.least(axis, to, after)),
                );
            }
        }
        is_allowed
    }

    /// The room that a relation would leave; negative if it cannot hold.
    fn slack(&self, Relation(axis, first, second): Relation) -> i32 {
        -self.least(axis, second, first) - self.bricks[first].1[axis]
    }

    fn relations(one: usize, other: usize) -> impl Iterator<Item = Relation> + Clone {
        (0..3).flat_map(move |axis| [Relation(axis, one, other), Relation(axis, other, one)])
    }

    /// The pair to part next: one that overlaps as the bricks lie, or has at most one way left. Fewer ways come first.
    fn conflict(&self) -> Option<(usize, usize)> {
        let pairs = (1..self.bricks.len()).flat_map(|other| (1..other).map(move |one| (one, other)));
        let ways = |(one, other): (usize, usize)| {
            let (mut ways, mut is_apart) = (0, false);
            for relation @ Relation(axis, first, second) in Self::relations(one, other) {
                let side = self.bricks[first].1[axis];
                (self.least(axis, first, second) < side).then_some(())?;
                is_apart |= self.least(axis, 0, first) + side <= self.least(axis, 0, second);
                ways += usize::from(self.slack(relation) >= 0);
            }
            (ways <= 1 || !is_apart).then_some((ways, one, other))
        };
        pairs.filter_map(ways).min().map(|(_, one, other)| (one, other))
    }
}

pub(in crate::tiling) struct Pairs {
    boxes: Boxes,
    encode: Encode,
    usable: [u32; 3],
    /// The kinds in the order in which they are added.
    order: Vec<usize>,
    /// For costs, each kind's place in that order, and the kinds by value.
    stages: Vec<usize>,
    by_value: Option<Vec<usize>>,
    /// The nodes that are still to be searched, the next one last.
    stack: Vec<Node>,
}

impl Pairs {
    /// `None` if there are too many copies. The boxes must be trimmed for the goal.
    pub fn new(boxes: Boxes, goal: Goal, encode: Encode) -> Option<Self> {
        let copies = boxes.most_copies();
        (copies <= MOST_COPIES).then_some(())?;
        let mut order = Vec::from_iter((0..boxes.stocks.len()).filter(|&kind| boxes.stocks[kind].hi > 0));
        sort::by_key(&mut order, |&kind| (boxes.stocks[kind].lo == 0, !boxes.stocks[kind].volume));
        let mut stages = vec![0; boxes.stocks.len()];
        order.iter().enumerate().for_each(|(stage, &kind)| stages[kind] = stage);
        let stride = copies as usize + 1;
        let distances = vec![0; 3 * stride * stride];
        let root = Node {
            bricks: vec![(usize::MAX, [0; 3])],
            distances,
            stride,
            stage: 0,
            copies: 0,
            volume: 0,
            cost: boxes.fixed_cost,
        };
        let by_value = (goal == Goal::Cheapest).then(|| boxes.by_value());
        Some(Self { usable: usable(&boxes), boxes, encode, order, stages, by_value, stack: vec![root] })
    }

    /// Whether volumes and costs leave a node a solution that is wanted.
    fn is_viable(&self, node: &Node, most: i64) -> bool {
        // The fewest and the most copies of a kind that are still to come.
        let rest = |kind: usize| {
            let stock = &self.boxes.stocks[kind];
            match self.stages[kind].cmp(&node.stage) {
                std::cmp::Ordering::Greater => (stock.lo, stock.hi),
                std::cmp::Ordering::Equal => (stock.lo.saturating_sub(node.copies), stock.hi - node.copies),
                std::cmp::Ordering::Less => (0, 0),
            }
        };
        let (mut least, mut greatest, mut cost) = (node.volume, node.volume, node.cost);
        for &kind in &self.order[node.stage..] {
            let (stock, (lo, hi)) = (&self.boxes.stocks[kind], rest(kind));
            (least, greatest) =
                (least + stock.volume * u128::from(lo), greatest + stock.volume * u128::from(hi));
            cost = cost.saturating_add(stock.cost.saturating_mul(lo.into()));
        }
        let Some(room) = Brick::sized(self.usable).volume().checked_sub(least) else { return false };
        let is_cheap = |by_value: &Vec<usize>| {
            cost - self.boxes.most_gain(by_value, room, |kind| rest(kind).1 - rest(kind).0) <= most.into()
        };
        (self.boxes.gaps || greatest >= self.boxes.board.volume())
            && self.by_value.as_ref().is_none_or(is_cheap)
    }

    /// Branches on the ways to part two bricks. Each branch rules out those that are tried before it.
    fn part(&mut self, mut node: Node, (one, other): (usize, usize)) {
        let mut ways = Vec::from_iter(Node::relations(one, other).filter(|&way| node.slack(way) >= 0));
        sort::by_key(&mut ways, |&way| !node.slack(way));
        let base = self.stack.len();
        for Relation(axis, first, second) in ways {
            let (mut child, side) = (node.clone(), node.bricks[first].1[axis]);
            self.stack.extend(child.require(axis, first, second, side).then_some(child));
            if !node.require(axis, second, first, 1 - side) {
                break;
            }
        }
        self.stack[base..].reverse();
    }

    /// Branches on the next copy's orientation, and on going on to the next kind.
    fn add(&mut self, node: Node) {
        let (kind, new) = (self.order[node.stage], node.bricks.len());
        let (stock, last) = (&self.boxes.stocks[kind], node.bricks[new - 1]);
        if node.copies >= stock.lo {
            self.stack.push(Node { stage: node.stage + 1, copies: 0, ..node.clone() });
        }
        let has_room = node.copies < stock.hi && new < node.stride;
        for shape in stock.shapes.iter().rev().take_while(|_| has_room) {
            let sides = shape.map(|side| side as i32);
            let (volume, cost) = (node.volume + stock.volume, node.cost.saturating_add(stock.cost));
            let mut child = Node { copies: node.copies + 1, volume, cost, ..node.clone() };
            child.bricks.push((kind, sides));
            for (axis, side) in sides.into_iter().enumerate() {
                // Any packing can be mirrored so that the first brick is in the near half.
                let play = (self.usable[axis] as i32 - side) / if new == 1 { 2 } else { 1 };
                for other in 0..new {
                    child.set(axis, other, new, node.least(axis, other, 0));
                    child.set(axis, new, other, node.least(axis, 0, other) - play);
                }
            }
            // Copies are interchangeable, so they come in the order of their orientations, and then along x.
            self.stack.extend((last != (kind, sides) || child.require(0, new - 1, new, 0)).then_some(child));
            if last == (kind, sides) {
                break;
            }
        }
    }

    fn packing(node: &Node) -> Packing {
        let copy = |(index, &(kind, sides)): (usize, &(usize, [i32; 3]))| {
            (
                kind,
                Brick {
                    at: [0, 1, 2].map(|axis| node.least(axis, 0, index)).into(),
                    size: sides.map(|side| side as u32),
                },
            )
        };
        node.bricks.iter().enumerate().skip(1).map(copy).collect()
    }
}

impl OwnSearch for Pairs {
    fn name(&self) -> &'static str {
        "pairs of bricks"
    }

    fn weight(&self) -> f64 {
        let copies = self.stack.last().map_or(1, |node| node.stride - 1);
        WEIGHT * (FEW_COPIES / copies as f64).min(1.0).powi(3)
    }

    fn step(&mut self, most: i64, ticks: &mut u64) -> Option<Settled> {
        let Some(node) = self.stack.pop() else { return Some(Settled::NoSolution) };
        *ticks +=
            (100 + 6 * node.bricks.len().pow(2) + node.distances.len() / 4 + 20 * self.order.len()) as u64;
        if !self.is_viable(&node, most) {
            return None;
        }
        match node.conflict() {
            Some(pair) => self.part(node, pair),
            None if node.stage < self.order.len() => self.add(node),
            None => return Some(Settled::Solution((self.encode)(Self::packing(&node)))),
        }
        None
    }
}

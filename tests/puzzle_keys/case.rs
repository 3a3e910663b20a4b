//! A puzzle in the tests' own terms, and its tilings, costs and classes by brute force.

use std::collections::{BTreeMap, BTreeSet};

pub type Point = (i32, i32);
pub type Shape = BTreeSet<Point>;
pub type Tiling = BTreeSet<(usize, Shape)>;

/// A quarter turn so many times, after a flip from the fourth on.
pub fn moved(motion: usize, (x, y): Point) -> Point {
    (0..motion % 4).fold((if motion < 4 { x } else { -x }, y), |(x, y), _| (-y, x))
}

/// A motion, its shift, and each kind's image.
pub type Action = (usize, Point, Vec<usize>);

pub const NAMES: [&str; 3] = ["a", "b", "c"];

pub struct Kind {
    pub cost: i64,
    pub count: (usize, usize),
    /// How far apart two copies' cells may not be, in steps along and across; 0 for no rule.
    pub reach: i32,
    pub placements: BTreeSet<Shape>,
}

pub struct Case {
    pub text: String,
    pub sides: Point,
    pub wraps: (bool, bool),
    /// Each cell's letter.
    pub board: BTreeMap<Point, char>,
    /// The cells that may stay empty.
    pub optional: Shape,
    pub overlap: bool,
    /// As a kind's `reach`, for any two copies.
    pub spacing: i32,
    /// By axis and line.
    pub totals: BTreeMap<(usize, i32), usize>,
    pub groups: BTreeSet<(BTreeSet<usize>, (usize, usize))>,
    /// The motions that a tiling must have.
    pub symmetry: Vec<usize>,
    pub tatami: bool,
    pub fault_free: bool,
    pub kinds: Vec<Kind>,
    pub placed: Tiling,
}

/// The covered cells in a column (axis 0) or a row.
pub fn covered(tiling: &Tiling, (axis, line): (usize, i32)) -> usize {
    Shape::from_iter(
        tiling.iter().flat_map(|copy| &copy.1).copied().filter(|point| [point.0, point.1][axis] == line),
    )
    .len()
}

impl Case {
    pub fn carried(&self, motion: usize, shift: Point, point: Point) -> Point {
        let (x, y) = moved(motion, point);
        let wrap = |at: i32, side: i32, wraps: bool| if wraps { at.rem_euclid(side) } else { at };
        (wrap(x + shift.0, self.sides.0, self.wraps.0), wrap(y + shift.1, self.sides.1, self.wraps.1))
    }

    pub fn keeps_the_rules(&self, tiling: &Tiling, symmetry: &[Action]) -> bool {
        let touch = |(one, other): (&(usize, Shape), &(usize, Shape))| {
            let reach = self.spacing.max(if one.0 == other.0 { self.kinds[one.0].reach } else { 0 });
            let steps = (-1..=1).flat_map(|a| (-1..=1).map(move |b: i32| (a, b)));
            let mut near = steps.filter(|(a, b): &Point| reach > 0 && a.abs() + b.abs() <= reach);
            one < other
                && near.any(|step| one.1.iter().any(|&point| other.1.contains(&self.carried(0, step, point))))
        };
        let is_crossroads = |&(x, y): &Point| {
            let square = Shape::from([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]);
            square.iter().all(|point| self.board.contains_key(point))
                && tiling.iter().all(|copy| (&copy.1 & &square).len() < 2)
        };
        let is_across = |cells: &mut dyn Iterator<Item = &Point>, line: i32, axis: usize| {
            BTreeSet::from_iter(cells.map(|point| [point.0, point.1][axis] < line)).len() == 2
        };
        let is_fault = |(line, axis)| {
            is_across(&mut self.board.keys(), line, axis)
                && !tiling.iter().any(|copy| is_across(&mut copy.1.iter(), line, axis))
        };
        let copies = |kind: usize| tiling.iter().filter(|copy| copy.0 == kind).count();
        self.kinds.iter().enumerate().all(|(kind, own)| copies(kind) >= own.count.0)
            && self
                .groups
                .iter()
                .all(|(kinds, (lo, hi))| (*lo..=*hi).contains(&kinds.iter().copied().map(copies).sum()))
            && self.totals.iter().all(|(&line, &total)| covered(tiling, line) == total)
            && symmetry.iter().all(|action| self.image(action, tiling) == *tiling)
            && !tiling.iter().flat_map(|one| tiling.iter().map(move |other| (one, other))).any(touch)
            && self.board.keys().filter(|_| self.tatami).all(|point| !is_crossroads(point))
            && !(self.fault_free && (1..6).flat_map(|line| [(line, 0), (line, 1)]).any(is_fault))
    }

    /// Every way to cover the cells, whatever the rules say; `false` if there are too many.
    pub fn coverings(&self, mut open: Shape, so_far: &Tiling, found: &mut Vec<Tiling>) -> bool {
        let Some(&first) = open.first() else {
            found.push(so_far.clone());
            return found.len() < 1500;
        };
        let is_left =
            |&(kind, own): &(usize, &Kind)| so_far.iter().filter(|copy| copy.0 == kind).count() < own.count.1;
        self.kinds.iter().enumerate().filter(is_left).all(|(kind, own)| {
            let mut fitting =
                own.placements.iter().filter(|cells| cells.contains(&first) && cells.is_subset(&open));
            fitting.all(|cells| {
                self.coverings(&open - cells, &(so_far | &Tiling::from([(kind, cells.clone())])), found)
            })
        }) && (!self.optional.contains(&first) || open.remove(&first) && self.coverings(open, so_far, found))
    }

    /// The same where pieces overlap; `None` if there are too many.
    pub fn overlapping(&self) -> Option<Vec<Tiling>> {
        let mut sets = vec![self.placed.clone()];
        for (kind, own) in self.kinds.iter().enumerate() {
            for copy in own.placements.iter().map(|cells| (kind, cells.clone())) {
                let has_room = |set: &&Tiling| {
                    !set.contains(&copy) && set.iter().filter(|copy| copy.0 == kind).count() < own.count.1
                };
                let added = Vec::from_iter(
                    sets.iter().filter(has_room).map(|set| set | &Tiling::from([copy.clone()])),
                );
                sets.extend(added);
                (sets.len() < 1500).then_some(())?;
            }
        }
        let is_met = |set: &Tiling, point| {
            self.optional.contains(point) || set.iter().any(|copy| copy.1.contains(point))
        };
        sets.retain(|set| self.board.keys().all(|point| is_met(set, point)));
        Some(sets)
    }

    pub fn cost(&self, tiling: &Tiling) -> i64 {
        let gaps = self.board.len() - Shape::from_iter(tiling.iter().flat_map(|copy| &copy.1).copied()).len();
        gaps as i64 + tiling.iter().map(|copy| self.kinds[copy.0].cost).sum::<i64>()
    }

    /// `None` unless the motion keeps the seams, the cells and the pieces.
    fn action(&self, motion: usize, shift: Point) -> Option<Action> {
        let keeps_seams = motion.is_multiple_of(2)
            || self.wraps == (false, false)
            || self.wraps == (true, true) && self.sides.0 == self.sides.1;
        let carry =
            |cells: &Shape| Shape::from_iter(cells.iter().map(|&point| self.carried(motion, shift, point)));
        (keeps_seams
            && self.board.keys().all(|&point| self.board.contains_key(&self.carried(motion, shift, point))))
        .then_some(())?;
        let mut images = Vec::new();
        for own in &self.kinds {
            let moved = (own.count, own.reach, &own.placements.iter().map(carry).collect());
            let is_like = |other: &Kind| (other.count, other.reach, &other.placements) == moved;
            images.push(
                (0..self.kinds.len()).find(|kind| !images.contains(kind) && is_like(&self.kinds[*kind]))?,
            );
        }
        Some((motion, shift, images))
    }

    /// The motions of `symmetry`, about the middle of the board; `None` if it lacks one.
    pub fn wanted(&self) -> Option<Vec<Action>> {
        let corner = |motion| {
            let points = || self.board.keys().map(move |&point| moved(motion, point));
            points().map(|point| point.0).min().zip(points().map(|point| point.1).min()).unwrap()
        };
        let action =
            |&motion| self.action(motion, (corner(0).0 - corner(motion).0, corner(0).1 - corner(motion).1));
        self.symmetry.iter().map(action).collect()
    }

    fn image(&self, (motion, shift, kinds): &Action, tiling: &Tiling) -> Tiling {
        let carry = |cells: &Shape| cells.iter().map(|&point| self.carried(*motion, *shift, point)).collect();
        tiling.iter().map(|(kind, cells)| (kinds[*kind], carry(cells))).collect()
    }

    /// Whether an action keeps the marks, the pattern, the totals and the groups.
    fn is_kept_by(&self, action @ (motion, shift, kinds): &Action) -> bool {
        let class = |point: Point, swaps: usize| {
            let totals = [swaps, 1 - swaps].map(|axis| self.totals.get(&(axis, [point.0, point.1][axis])));
            (self.board[&point], self.optional.contains(&point), totals)
        };
        let moved =
            |(own, count): &(BTreeSet<usize>, _)| (own.iter().map(|&kind| kinds[kind]).collect(), *count);
        self.board
            .keys()
            .all(|&point| class(point, 0) == class(self.carried(*motion, *shift, point), motion % 2))
            && self.groups.iter().all(|group| self.groups.contains(&moved(group)))
            && self.image(action, &self.placed) == self.placed
    }

    pub fn classes(&self, tilings: &BTreeSet<Tiling>, motions: usize, symmetry: &[Action]) -> usize {
        let after = |(motion, shift, _): &Action, points: &Vec<Point>| {
            Vec::from_iter(points.iter().map(|&point| self.carried(*motion, *shift, point)))
        };
        // Each element of the wanted group goes by the images of the cells, and an action must normalise it.
        let group = |start: Vec<Point>| {
            let mut group = BTreeSet::from([start]);
            for action in symmetry.iter().cycle().take(12) {
                group = &group | &group.iter().map(|points| after(action, points)).collect();
            }
            group
        };
        let cells = Vec::from_iter(self.board.keys().copied());
        let is_normal = |action: &Action| {
            group(after(action, &cells))
                == group(cells.clone()).iter().map(|points| after(action, points)).collect()
        };
        let mut leaders = BTreeMap::from_iter(tilings.iter().map(|tiling| (tiling, tiling.clone())));
        let shifts = (-1..7).flat_map(|x| (-1..7).map(move |y| (x, y)));
        let actions =
            shifts.flat_map(|shift| (0..motions).filter_map(move |motion| self.action(motion, shift)));
        for action in actions.filter(|action| self.is_kept_by(action) && is_normal(action)) {
            leaders
                .iter_mut()
                .for_each(|(tiling, leader)| *leader = self.image(&action, tiling).min(leader.clone()));
        }
        BTreeSet::from_iter(leaders.into_values()).len()
    }
}

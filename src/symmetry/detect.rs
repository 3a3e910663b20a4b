//! Finding the symmetries of a bare model, by colour refinement and individualisation.
//!
//! The graph has the options on one side, and on the other the *points*: each item, and each pair
//! of an item and a mark, so that colours may be permuted too. Refinement works with hashes, and
//! only proposes; every permutation is checked against the model before it is used.

use foldhash::{HashMap, HashSet};

use super::closure::Closure;
use super::group::Group;
use crate::engine::Budget;
use crate::model::matrix::{Entry, Item, Matrix, mix};
use crate::model::pairs::Pairs;
use crate::presolve::leader;
use crate::tuning::{self, Tuning};

/// A group of symmetries, as large as about so many ticks allow. Costs are ignored.
pub(crate) fn detect(matrix: &Matrix, ticks: u64, budget: &dyn Budget, tuning: &Tuning) -> Group {
    let tuning = &tuning.symmetry;
    let generators = Graph::new(matrix, ticks, budget, tuning).generators();
    let most_images = (ticks / 4).min(tuning.most_images as u64) as usize;
    let most = tuning.most_elements.min(most_images / matrix.option_count().max(1)).max(2);
    let mut closure = Closure::default();
    for generator in generators {
        closure.extend(generator, most);
        // One more generator would at least double the order.
        if 2 * closure.order() > most || budget.must_stop() {
            break;
        }
    }
    closure.into_group()
}

struct Graph<'a> {
    matrix: &'a Matrix,
    /// The point of each entry.
    points: Vec<u32>,
    /// Each point's item, which for an item is itself.
    owners: Vec<u32>,
    /// Each point's colour before any refinement.
    kinds: Vec<u64>,
    ticks: u64,
    budget: &'a dyn Budget,
    tuning: &'a tuning::Symmetry,
}

/// A level of the first path down to a colouring in which all points differ.
struct Level {
    colours: Vec<u64>,
    /// The point that is individualised here, and the rounds of refinement that follow.
    point: usize,
    rounds: usize,
}

/// A hash that is equal for colourings that differ only in the points' order.
fn digest(colours: &[u64]) -> u64 {
    colours.iter().fold(0, |sum, &colour| sum.wrapping_add(colour))
}

fn individualised(colours: &[u64], point: usize) -> Vec<u64> {
    let mut colours = colours.to_vec();
    colours[point] = mix(!colours[point]);
    colours
}

impl<'a> Graph<'a> {
    fn new(matrix: &'a Matrix, ticks: u64, budget: &'a dyn Budget, tuning: &'a tuning::Symmetry) -> Self {
        let kind = |item: &Item| match *item {
            Item::Primary { lo, hi } => u64::from(lo) << 32 | u64::from(hi),
            Item::Secondary => 1 << 32,
        };
        let mut kinds: Vec<u64> = matrix.items.iter().map(kind).collect();
        let has_own_point = |&entry: &Entry| {
            if matrix.is_primary(entry) { entry.mark > 1 } else { matrix.is_coloured(entry) }
        };
        let pairs = Pairs::new(matrix.entries().iter().copied().filter(has_own_point));
        let mut owners = Vec::from_iter(0..kinds.len() as u32);
        for (entry, _) in pairs.iter() {
            // No item has a lower bound above its upper one, so these kinds are new.
            kinds.push(u64::MAX << 32 | if matrix.is_primary(entry) { entry.mark.into() } else { 0 });
            owners.push(entry.item);
        }
        let point = |&entry: &Entry| {
            pairs.number(entry).map_or(entry.item, |pair| (matrix.items.len() + pair) as u32)
        };
        let points = matrix.entries().iter().map(point).collect();
        Self { matrix, points, owners, kinds, ticks, budget, tuning }
    }

    /// `None` once the ticks are used up, or the run has ended.
    fn spend(&mut self, ticks: usize) -> Option<()> {
        self.ticks = self.ticks.checked_sub(ticks as u64)?;
        self.budget.spend(ticks as u64);
        (!self.budget.must_stop()).then_some(())
    }

    fn points_of(&self, option: u32) -> &[u32] {
        &self.points[self.matrix.span(option)]
    }

    fn option_colour(&self, colours: &[u64], option: u32) -> u64 {
        mix(self.points_of(option).iter().fold(0, |sum, &point| sum.wrapping_add(colours[point as usize])))
    }

    /// One round of refinement; `None` once the time is up.
    fn refine(&mut self, colours: &[u64]) -> Option<Vec<u64>> {
        self.spend(2 * self.points.len() + 20 * colours.len())?;
        let mut sums: Vec<u64> = colours.iter().map(|colour| colour.rotate_left(21)).collect();
        for option in 0..self.matrix.option_count() as u32 {
            let colour = self.option_colour(colours, option);
            self.points_of(option)
                .iter()
                .for_each(|&point| sums[point as usize] = sums[point as usize].wrapping_add(colour));
        }
        for (pair, &item) in self.owners.iter().enumerate().skip(self.matrix.items.len()) {
            sums[pair] = sums[pair].wrapping_add(colours[item as usize]);
            sums[item as usize] = sums[item as usize].wrapping_add(colours[pair]);
        }
        Some(sums.into_iter().map(mix).collect())
    }

    /// Refines until no class splits, and returns the rounds that changed something.
    fn refine_fully(&mut self, colours: &mut Vec<u64>) -> Option<usize> {
        let classes = |colours: &[u64]| colours.iter().collect::<HashSet<_>>().len();
        let (mut before, mut rounds) = (classes(colours), 0);
        while before < colours.len() {
            let finer = self.refine(colours)?;
            if classes(&finer) <= std::mem::replace(&mut before, classes(&finer)) {
                break;
            }
            (*colours, rounds) = (finer, rounds + 1);
        }
        Some(rounds)
    }

    /// Generators of the symmetries found in time, each fixing fewer points than those before.
    fn generators(&mut self) -> Vec<Vec<u32>> {
        let mut generators = Vec::new();
        let Some(path) = self.first_path() else { return generators };
        let mut orbits: Vec<u32> = (0..self.kinds.len() as u32).collect();
        for (depth, level) in path.iter().enumerate().rev().skip(1) {
            for other in (0..orbits.len()).filter(|&other| level.colours[other] == level.colours[level.point])
            {
                if leader(&mut orbits, other as u32) == leader(&mut orbits, level.point as u32) {
                    continue;
                }
                let Some((points, options)) = self.follow(&path[depth..], &level.colours, other) else {
                    continue;
                };
                for (point, image) in (0..).zip(points) {
                    let (a, b) = (leader(&mut orbits, point), leader(&mut orbits, image));
                    orbits[a as usize] = b;
                }
                generators.push(options);
            }
        }
        generators
    }

    /// The last level has only its colours.
    fn first_path(&mut self) -> Option<Vec<Level>> {
        let (mut colours, mut path) = (self.kinds.iter().copied().map(mix).collect(), Vec::new());
        self.refine_fully(&mut colours)?;
        loop {
            let mut sizes = HashMap::<u64, usize>::default();
            colours.iter().for_each(|&colour| *sizes.entry(colour).or_default() += 1);
            // A point of a large class tends to split the most.
            let Some(point) = (0..colours.len())
                .filter(|&point| sizes[&colours[point]] > 1)
                .max_by_key(|&point| sizes[&colours[point]])
            else {
                path.push(Level { colours, point: 0, rounds: 0 });
                return Some(path);
            };
            if path.len() * colours.len() > self.tuning.most_images {
                return None;
            }
            let mut next = individualised(&colours, point);
            let rounds = self.refine_fully(&mut next)?;
            path.push(Level { colours: std::mem::replace(&mut colours, next), point, rounds });
        }
    }

    /// Individualises `point` in place of the path's own, and looks below for a symmetry. Returns
    /// what that does to the points and to the options.
    fn follow(&mut self, path: &[Level], colours: &[u64], point: usize) -> Option<(Vec<u32>, Vec<u32>)> {
        self.spend(4 * colours.len())?;
        let mut colours = individualised(colours, point);
        for _ in 0..path[0].rounds {
            colours = self.refine(&colours)?;
        }
        match &path[1..] {
            [next, ..] if digest(&next.colours) != digest(&colours) => None,
            [last] => self.permutation(&last.colours, &colours),
            rest => {
                let mut alike =
                    (0..colours.len()).filter(|&point| colours[point] == rest[0].colours[rest[0].point]);
                alike.find_map(|point| self.follow(rest, &colours, point))
            }
        }
    }

    /// The map between two colourings in which all points differ, if it is a symmetry.
    fn permutation(&mut self, from: &[u64], to: &[u64]) -> Option<(Vec<u32>, Vec<u32>)> {
        self.spend(4 * self.points.len())?;
        let matched = |from: Vec<u64>, to: Vec<u64>| {
            let [from, to] = [from, to].map(|colours| {
                let mut order: Vec<(u64, u32)> = colours.into_iter().zip(0..).collect();
                order.sort_unstable();
                order
            });
            let mut images = vec![0; from.len()];
            from.iter().zip(&to).for_each(|(from, to)| images[from.1 as usize] = to.1);
            images
        };
        let all_options = || 0..self.matrix.option_count() as u32;
        let option_colours =
            |colours| all_options().map(|option| self.option_colour(colours, option)).collect();
        let (points, options) =
            (matched(from.to_vec(), to.to_vec()), matched(option_colours(from), option_colours(to)));

        let keeps_points = points.iter().enumerate().all(|(point, &image)| {
            self.kinds[point] == self.kinds[image as usize]
                && points[self.owners[point] as usize] == self.owners[image as usize]
        });
        let mut marks = vec![u32::MAX; points.len()];
        let keeps_options = all_options().zip(&options).all(|(option, &image)| {
            let (own, wanted) = (self.points_of(option), self.points_of(image));
            wanted.iter().for_each(|&point| marks[point as usize] = option);
            own.len() == wanted.len()
                && own.iter().all(|&point| marks[points[point as usize] as usize] == option)
        });
        (keeps_points && keeps_options).then_some((points, options))
    }
}

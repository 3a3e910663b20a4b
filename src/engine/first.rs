//! The top-left rule, depth first: many nodes, each of them a few table look-ups.

use super::frontier::{Blueprint, Key, Plan, SKIP, with_words};
use super::{Meter, Trail};
use crate::model::matrix::Matrix;

/// A node, and how far its moves have got.
#[derive(Clone, Copy)]
struct Level<const N: usize> {
    key: Key<N>,
    /// The moves on the current page that fit and are still to be made.
    fitting: u64,
    position: u32,
    page: u32,
    /// The move that is being made.
    index: u32,
}

pub(super) fn search(matrix: &Matrix, blueprint: &Blueprint, meter: &mut Meter) -> Option<Trail> {
    with_words!(blueprint, N => follow(&Plan::<N>::new(matrix, blueprint), meter))
}

fn follow<const N: usize>(plan: &Plan<N>, meter: &mut Meter) -> Option<Trail> {
    let options = |above: &[Level<N>], level: &Level<N>| {
        let options: Vec<u32> =
            above.iter().chain([level]).map(|level| plan.option(level.page, level.index)).collect();
        options.into_iter().filter(|&option| option != SKIP)
    };
    // A level's first page, unless it plainly has no move.
    let open = |position: u32, key: Key<N>| {
        let mut pages = plan.pages(position);
        let page = pages.next()?;
        let fitting = plan.fitting(page, key);
        (fitting != 0 || !pages.is_empty()).then_some(Level { key, fitting, position, page, index: 0 })
    };
    if plan.end() == 0 {
        meter.record(std::iter::empty);
        return None;
    }
    let (mut above, mut level) = (Vec::new(), open(0, Key::ZERO)?);
    loop {
        while level.fitting == 0 {
            level.page += 1;
            if level.page < plan.pages(level.position).end {
                level.fitting = plan.fitting(level.page, level.key);
            } else {
                level = above.pop()?;
            }
        }
        level.index = level.fitting.trailing_zeros();
        level.fitting &= level.fitting - 1;
        meter.nodes += 1;
        meter.spend(10 * N);
        if meter.must_stop() {
            above.push(level);
            return Some(trail(plan, &above, meter));
        }
        match plan.follow(level.position, level.page, level.index, level.key) {
            Some((position, _)) if position == plan.end() => meter.record(|| options(&above, &level)),
            Some((position, key)) => {
                above.extend(open(position, key).map(|below| std::mem::replace(&mut level, below)))
            }
            None => {}
        }
    }
}

fn trail<const N: usize>(plan: &Plan<N>, levels: &[Level<N>], meter: &mut Meter) -> Trail {
    for level in levels.iter().rev() {
        let moves = plan.fitting(level.page, level.key).count_ones();
        meter.ascend(moves - level.fitting.count_ones() - 1, moves * plan.pages(level.position).len() as u32);
    }
    levels.iter().flat_map(|level| plan.steps(level.position, level.page, level.index)).collect()
}

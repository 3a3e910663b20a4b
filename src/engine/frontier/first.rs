//! The top-left rule, depth first: many nodes, each of them a few table look-ups.

use super::dead_frontiers;
use super::key::Key;
use super::layout::{StateLayout, with_words};
use super::transitions::{SKIP, Transitions};
use crate::engine::meter::{JOB_START_COST, Meter, Trail, search_residual};
use crate::engine::roles::{
    Engine, FinderKind, Host, NewSearch, Report, Scratch, Search, SearchSetup, Unsuited,
};
use crate::engine::sparse;
use crate::job::Job;
use crate::model::matrix::Matrix;
use crate::presolve::{find_order, reduce};
use crate::tuning::Tuning;

pub(in crate::engine) struct First;

impl Engine for First {
    fn name(&self) -> &'static str {
        "first"
    }

    fn search(&self) -> Option<NewSearch> {
        Some(|setup| Ok(Box::new(FirstSearch::new(setup)?)))
    }

    fn finder(&self) -> Option<&'static FinderKind> {
        Some(&dead_frontiers::METHOD)
    }
}

struct FirstSearch<'m> {
    matrix: &'m Matrix,
    /// Each item's place in the order, which all jobs share.
    ranks: Vec<u32>,
    tuning: &'static Tuning,
}

impl<'m> FirstSearch<'m> {
    fn new(SearchSetup { matrix, tuning, .. }: SearchSetup<'m>) -> Result<Self, Unsuited> {
        let mut ranks = vec![0; matrix.items.len()];
        if let Some(whole) = reduce(matrix, &[]) {
            let order = find_order(&whole.matrix, tuning);
            StateLayout::new(&whole.matrix, |item| order[item as usize])?;
            whole.item_origin.iter().zip(order).for_each(|(&item, rank)| ranks[item as usize] = rank);
        }
        Ok(Self { matrix, ranks, tuning })
    }
}

impl Search for FirstSearch<'_> {
    fn description(&self) -> &'static str {
        "first"
    }

    fn start_cost(&self) -> u64 {
        JOB_START_COST + 60 * self.matrix.entries().len() as u64
    }

    fn run(&self, job: Job, _: &mut Scratch, host: &mut dyn Host) -> Report {
        search_residual(self.matrix, job, host, Default::default(), |rest, meter| {
            let rank = |item: u32| self.ranks[rest.item_origin[item as usize] as usize];
            match StateLayout::new(&rest.matrix, rank) {
                Ok(layout) => {
                    with_words!(layout.words(), N => follow(&Transitions::<N>::new(&rest.matrix, &layout, self.tuning), meter))
                }
                // A part of a problem can, rarely, need a wider key than the whole.
                Err(_) => sparse::search(&rest.matrix, sparse::Variant::Plain, meter, &self.tuning.sparse),
            }
        })
    }
}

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

fn follow<const N: usize>(transitions: &Transitions<N>, meter: &mut Meter) -> Option<Trail> {
    let options = |above: &[Level<N>], level: &Level<N>| {
        let options: Vec<u32> =
            above.iter().chain([level]).map(|level| transitions.option(level.page, level.index)).collect();
        options.into_iter().filter(|&option| option != SKIP)
    };
    // A level's first page, unless it plainly has no move.
    let open = |position: u32, key: Key<N>| {
        let mut pages = transitions.pages(position);
        let page = pages.next()?;
        let fitting = transitions.fitting(page, key);
        (fitting != 0 || !pages.is_empty()).then_some(Level { key, fitting, position, page, index: 0 })
    };
    if transitions.end() == 0 {
        meter.record(std::iter::empty);
        return None;
    }
    let (mut above, mut level) = (Vec::new(), open(0, Key::ZERO)?);
    loop {
        while level.fitting == 0 {
            level.page += 1;
            if level.page < transitions.pages(level.position).end {
                level.fitting = transitions.fitting(level.page, level.key);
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
            return Some(trail(transitions, &above, meter));
        }
        match transitions.follow(level.position, level.page, level.index, level.key) {
            Some((position, _)) if position == transitions.end() => meter.record(|| options(&above, &level)),
            Some((position, key)) => {
                above.extend(open(position, key).map(|below| std::mem::replace(&mut level, below)))
            }
            None => {}
        }
    }
}

fn trail<const N: usize>(transitions: &Transitions<N>, levels: &[Level<N>], meter: &mut Meter) -> Trail {
    for level in levels.iter().rev() {
        let moves = transitions.fitting(level.page, level.key).count_ones();
        meter.ascend(
            moves - level.fitting.count_ones() - 1,
            moves * transitions.pages(level.position).len() as u32,
        );
    }
    levels.iter().flat_map(|level| transitions.steps(level.position, level.page, level.index)).collect()
}

//! Problems that tests and benchmarks generate, as DLX text.
#![allow(dead_code, reason = "each test file uses its own few")]

pub use polycover::generators::*;
use polycover::{Board, Event, Model, Piece, Puzzle, Solver, Statistics, Strategy, Tiler};

/// The strategies that count and list.
pub const LISTERS: &[Strategy] =
    &[Strategy::Auto, Strategy::Bitset, Strategy::First, Strategy::Sweep, Strategy::Sparse, Strategy::Links];

pub fn tiler(board: &str, pieces: &str) -> Tiler {
    Puzzle::new(Board::parse(board, None).unwrap()).pieces(Piece::built_in(pieces).unwrap()).tiler().unwrap()
}

/// Runs a task, and returns its result with its statistics.
pub fn statistics<T>(solver: Solver, task: impl FnOnce(&Solver) -> T) -> (T, Statistics) {
    let (sender, receiver) = std::sync::mpsc::channel();
    let result = task(&solver.observe(move |event| {
        if let Event::Ended { statistics, .. } = event {
            sender.send(statistics).unwrap();
        }
    }));
    (result, receiver.recv().unwrap())
}

pub fn model(text: &str) -> Model {
    Model::from_dlx(text).unwrap()
}

pub fn latin_squares(n: usize) -> String {
    latin_square(n, None, n * n, 0)
}

/// Any number of some pieces on a board, with items and options in a seeded random order.
pub fn scrambled_tiling(board: &str, pieces: &str, seed: u64) -> String {
    let (model, mut rng) = (tiler(board, pieces).model().clone(), fastrand::Rng::with_seed(seed));
    let names = |option| model.option(option).map(|(item, _)| item.to_owned());
    let mut items =
        Vec::from_iter(std::collections::BTreeSet::from_iter((0..model.option_count()).flat_map(names)));
    let mut options: Vec<String> = (0..model.option_count()).map(|option| words(names(option))).collect();
    rng.shuffle(&mut items);
    rng.shuffle(&mut options);
    dlx(words(items), options)
}

//! Every engine against brute force, whole and stopped at every point.

use super::bitset::{Processor, Settings};
use super::job::Job;
use super::{Engine, Host, Purse, Scratch, Searcher};
use crate::model::matrix::Matrix;
use crate::oracle::{self, Listing};

/// Grants one tick at a time, and refuses after so many grants.
struct Recorder {
    grants: u64,
    solutions: Option<Listing>,
    allowance: i128,
}

impl Host for Recorder {
    fn grant(&mut self) -> Option<u64> {
        self.grants = self.grants.checked_sub(1)?;
        Some(1)
    }

    fn is_listing(&self) -> bool {
        self.solutions.is_some()
    }

    fn solution(&mut self, options: &[u32]) -> bool {
        self.solutions.as_mut().unwrap().push(options.to_vec());
        true
    }

    fn allowance(&self) -> i128 {
        self.allowance
    }
}

fn engines() -> Vec<Engine> {
    let mut engines = vec![Engine::Links, Engine::First, Engine::Sparse];
    for processor in Processor::available() {
        let base = Settings { processor, ..Settings::default() };
        for least_words in [1, 2, 4, 8, 12, 16, 32, 36] {
            for always_repack in [false, true] {
                engines.push(Engine::Bitset(Settings { least_words, always_repack, ..base }));
            }
        }
        engines.extend(
            [0, 64].map(|memo_bytes| Engine::Bitset(Settings { memo_bytes, always_repack: true, ..base })),
        );
        engines.extend([0, 3, u64::MAX].map(|nodes| {
            Engine::Bitset(Settings {
                bottom_nodes: Some(nodes),
                least_words: 4,
                always_repack: nodes == 3,
                ..base
            })
        }));
        engines.extend([0, 6].map(|most_options| Engine::Bitset(Settings { most_options, ..base })));
    }
    engines
}

/// Runs all jobs, each until `grants` says stop. Returns the count, the sorted solutions and
/// the number of stops.
fn run(
    matrix: &Matrix,
    engine: Engine,
    listing: bool,
    mut grants: impl FnMut() -> u64,
) -> (u64, Listing, usize) {
    let mut host = Recorder { grants: 0, solutions: listing.then(Vec::new), allowance: 0 };
    let (mut jobs, mut count, mut stops) = (vec![Job::default()], 0, 0);
    let (searcher, mut scratch) = (Searcher::new(engine, matrix).unwrap(), Scratch::default());
    while let Some(job) = jobs.pop() {
        let (job, rest) = if stops % 2 == 0 { job.split_deep() } else { job.split_shallow() };
        jobs.extend(rest);
        host.grants = grants();
        let report = searcher.run(job, &mut scratch, &mut host);
        count += report.found;
        stops += usize::from(report.rest.is_some());
        jobs.extend(report.rest);
    }
    (count, oracle::sorted(host.solutions.unwrap_or_default()), stops)
}

#[test]
fn small_problems_match_brute_force() {
    let mut solvable = 0;
    for seed in 0..1500 {
        let matrix = oracle::small_matrix(seed);
        let expected = oracle::by_subsets(&matrix);
        solvable += usize::from(expected.len() > 1);
        for engine in engines() {
            assert_eq!(run(&matrix, engine, true, || u64::MAX).1, expected, "seed {seed}, {engine:?}");
            assert_eq!(
                run(&matrix, engine, false, || u64::MAX).0,
                expected.len() as u64,
                "seed {seed}, {engine:?}"
            );
        }
    }
    assert!(solvable > 500, "only {solvable} problems have several solutions");
}

#[test]
fn wide_problems_match_plain_backtracking() {
    for (seed, options) in (0..).zip([63, 64, 65, 128, 129, 256, 300, 512, 700, 1024, 1100, 2200].repeat(3)) {
        let matrix = oracle::wide_matrix(seed, options);
        let expected = oracle::by_backtracking(&matrix);
        assert!(!expected.is_empty(), "seed {seed}: a solution is planted");
        for engine in engines() {
            assert_eq!(run(&matrix, engine, true, || u64::MAX).1, expected, "seed {seed}, {engine:?}");
        }
    }
}

#[test]
fn stopping_at_any_point_loses_and_repeats_nothing() {
    let mut all_stops = 0;
    for seed in 0..150 {
        let matrix = oracle::small_matrix(seed);
        let expected = oracle::by_subsets(&matrix);
        for engine in engines() {
            for point in 0..40 {
                let mut first = Some(point);
                let (count, listed, stops) = run(&matrix, engine, true, || first.take().unwrap_or(u64::MAX));
                assert_eq!(
                    (count, &listed),
                    (expected.len() as u64, &expected),
                    "seed {seed}, {engine:?}, {point}"
                );
                all_stops += stops;
                if stops == 0 {
                    break;
                }
            }
            assert_eq!(run(&matrix, engine, true, || 0).1, expected, "seed {seed}, {engine:?}, no grants");
        }
    }
    assert!(all_stops > 10_000, "only {all_stops} stops were tried");
}

#[test]
fn stopping_often_in_wide_problems_loses_and_repeats_nothing() {
    for (seed, options) in (100..).zip([100, 200, 400, 1100]) {
        let matrix = oracle::wide_matrix(seed, options);
        let expected = oracle::by_backtracking(&matrix);
        let mut rng = fastrand::Rng::with_seed(seed);
        for engine in engines() {
            assert_eq!(run(&matrix, engine, true, || rng.u64(0..60)).1, expected, "seed {seed}, {engine:?}");
        }
    }
}

#[test]
fn a_priced_search_finds_just_the_solutions_within_its_allowance() {
    for seed in 0..400 {
        let matrix =
            if seed % 20 == 0 { oracle::wide_matrix(seed / 20, 300) } else { oracle::small_matrix(seed) };
        let all = if seed % 20 == 0 { oracle::by_backtracking(&matrix) } else { oracle::by_subsets(&matrix) };
        let prices: Vec<u64> = (0..matrix.option_count() as u64).map(|option| option * option / 7).collect();
        let price =
            |solution: &Vec<u32>| solution.iter().map(|&option| i128::from(prices[option as usize])).sum();
        let allowance = all.get(all.len() / 2).map_or(9, price);
        let expected: Listing = all.into_iter().filter(|solution| price(solution) <= allowance).collect();
        for engine in engines().into_iter().filter(|engine| matches!(engine, Engine::Bitset(_))) {
            let (mut searcher, mut jobs) = (Searcher::new(engine, &matrix).unwrap(), vec![Job::default()]);
            searcher.set_purse(Purse { prices: &prices, ..Purse::default() });
            let mut host = Recorder { grants: 0, solutions: Some(Vec::new()), allowance };
            while let Some((job, rest)) = jobs.pop().map(Job::split_deep) {
                host.grants = [u64::MAX, 300][seed as usize % 3 / 2];
                jobs.extend(
                    rest.into_iter().chain(searcher.run(job, &mut Scratch::default(), &mut host).rest),
                );
            }
            assert_eq!(oracle::sorted(host.solutions.unwrap()), expected, "seed {seed}, {engine:?}");
        }
    }
}

#[test]
fn the_memo_saves_work_and_changes_no_answer() {
    let matrix = oracle::dominoes(4, 7);
    let expected = oracle::by_backtracking(&matrix);
    for engine in engines() {
        assert_eq!(run(&matrix, engine, false, || u64::MAX).0, 781, "{engine:?}");
        assert_eq!(run(&matrix, engine, false, || 9).0, 781, "{engine:?}");
        assert_eq!(run(&matrix, engine, true, || 9).1, expected, "{engine:?}");
    }
    let nodes = |memo_bytes| {
        let searcher = Searcher::new(
            Engine::Bitset(Settings { memo_bytes, always_repack: true, ..Settings::default() }),
            &matrix,
        );
        searcher
            .unwrap()
            .run(
                Job::default(),
                &mut Scratch::default(),
                &mut Recorder { grants: u64::MAX, solutions: None, allowance: 0 },
            )
            .nodes
    };
    assert!(2 * nodes(1 << 20) < nodes(0));
}

#[test]
fn depth_is_no_limit() {
    // The deepest search that the kernels take on, at the widest fixed width, fits their stack.
    let mut free = Matrix::new(vec![crate::model::matrix::Item::Primary { lo: 1023, hi: 1024 }]);
    (0..1024).for_each(|_| free.push([crate::model::matrix::Entry::once(0)]));
    let engine = Engine::Bitset(Settings { least_words: 32, ..Settings::default() });
    let thread = std::thread::Builder::new().stack_size(super::bitset::STACK_BYTES);
    assert_eq!(thread.spawn(move || run(&free, engine, false, || u64::MAX).0).unwrap().join().unwrap(), 1025);

    let matrix = oracle::dominoes(1, 200_000);
    for engine in [Engine::Links, Engine::First, Engine::Sparse, Engine::Bitset(Settings::default())] {
        let (count, listed, _) = run(&matrix, engine, true, || u64::MAX);
        assert_eq!((count, listed[0].len()), (1, 100_000), "{engine:?}");
    }
}

//! The depth-first role: whole, and stopped at every point.

use super::{BITSET_TUNINGS, Case, SMALL, TINY, Variant, WIDE, variants};
use crate::cpu::Processor;
use crate::engine::bitset::BitsetSearch;
use crate::engine::cost_bound::CostBound;
use crate::engine::{Engine, Host, NewSearch, Scratch, Search, SearchSetup, stack_bytes};
use crate::job::Job;
use crate::model::matrix::{Entry, Item, Matrix};
use crate::oracle::{self, Listing};
use crate::tuning::{self, Tuning};

/// Grants one tick at a time, and refuses after so many grants.
struct Recorder {
    grants: u64,
    solutions: Option<Listing>,
    /// If it tallies, the solutions that have each option, besides those that it has listed.
    odds: Vec<u64>,
    gap: i128,
}

impl Recorder {
    fn counting() -> Self {
        Self { grants: 0, solutions: None, odds: Vec::new(), gap: 0 }
    }

    fn listing() -> Self {
        Self { solutions: Some(Vec::new()), ..Self::counting() }
    }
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

    fn is_tallying(&self) -> bool {
        !self.odds.is_empty()
    }

    fn tally(&mut self, option: u32, solutions: u64) {
        self.odds[option as usize] += solutions;
    }

    fn gap(&self) -> i128 {
        self.gap
    }
}

#[derive(Default)]
pub(super) struct Totals {
    pub count: u64,
    pub ticks: u64,
    nodes: u64,
    solutions: Listing,
    odds: Vec<u64>,
    stops: usize,
}

/// Runs all jobs, each for as many grants as `grants` says.
fn run(search: &dyn Search, mut host: Recorder, mut grants: impl FnMut() -> u64) -> Totals {
    let mut jobs = vec![Job::default()];
    let mut scratch = Scratch::default();
    let mut totals = Totals::default();
    while let Some(job) = jobs.pop() {
        let (job, rest) = if totals.stops % 2 == 0 { job.split_deep() } else { job.split_shallow() };
        jobs.extend(rest);
        host.grants = grants();
        let report = search.run(job, &mut scratch, &mut host);
        totals.count += report.found;
        totals.ticks += report.spent;
        totals.nodes += report.nodes;
        totals.stops += usize::from(report.rest.is_some());
        jobs.extend(report.rest);
    }
    Totals { solutions: oracle::sorted(host.solutions.unwrap_or_default()), odds: host.odds, ..totals }
}

pub(super) fn count(search: &dyn Search) -> Totals {
    run(search, Recorder::counting(), || u64::MAX)
}

pub(super) fn setup<'m>(matrix: &'m Matrix, tuning: &'static Tuning) -> SearchSetup<'m> {
    SearchSetup { matrix, tuning, cache_bytes: usize::MAX }
}

fn searches() -> Vec<Variant<NewSearch>> {
    variants(|engine| engine.search())
}

impl Variant<NewSearch> {
    fn on<'m>(&self, matrix: &'m Matrix) -> Box<dyn Search + 'm> {
        (self.new)(setup(matrix, self.tuning)).unwrap()
    }
}

#[test]
fn listings_and_counts_match_the_oracle() {
    for (index, variant) in searches().into_iter().enumerate() {
        // The many tunings share the cases out. Each still meets every size.
        let share = if variant.name.starts_with("bitset") { index % 3..index % 3 + 1 } else { 0..3 };
        let thirds = |all: &'static [Case]| &all[share.start * all.len() / 3..share.end * all.len() / 3];
        for Case { name, matrix, solutions } in thirds(&SMALL).iter().chain(thirds(&WIDE)) {
            let search = variant.on(matrix);
            assert_eq!(
                run(&*search, Recorder::listing(), || u64::MAX).solutions,
                *solutions,
                "{name}, {}",
                variant.name
            );
            if matrix.option_count() <= 512 {
                assert_eq!(count(&*search).count, solutions.len() as u64, "{name}, {}", variant.name);
            }
        }
    }
}

#[test]
fn tallies_and_listed_solutions_add_up_to_the_odds() {
    let mut tallied = 0;
    for variant in searches().iter().filter(|variant| variant.name.starts_with("bitset")) {
        for Case { name, matrix, solutions } in SMALL[..300].iter().chain(WIDE.iter().step_by(2)) {
            let mut expected = vec![0; matrix.option_count()];
            let (host, mut rng) =
                (Recorder { odds: expected.clone(), ..Recorder::listing() }, fastrand::Rng::with_seed(0));
            let mut totals = run(&*variant.on(matrix), host, || rng.u64(1..1000));
            tallied += usize::from(totals.odds.iter().any(|&own| own > 1));
            totals.solutions.iter().flatten().for_each(|&option| totals.odds[option as usize] += 1);
            solutions.iter().flatten().for_each(|&option| expected[option as usize] += 1);
            assert_eq!(
                (totals.count, totals.odds),
                (solutions.len() as u64, expected),
                "{name}, {}",
                variant.name
            );
        }
    }
    assert!(tallied > 10, "{tallied}");
}

#[test]
fn stopping_at_any_point_loses_and_repeats_nothing() {
    let mut stops = 0;
    for variant in searches() {
        for Case { name, matrix, solutions } in &SMALL[..150] {
            let search = variant.on(matrix);
            for point in 0..40 {
                let mut first = Some(point);
                let totals = run(&*search, Recorder::listing(), || first.take().unwrap_or(u64::MAX));
                assert_eq!(totals.solutions, *solutions, "{name}, {}, point {point}", variant.name);
                assert_eq!(totals.count, solutions.len() as u64, "{name}, {}, point {point}", variant.name);
                stops += totals.stops;
                if totals.stops == 0 {
                    break;
                }
            }
            assert_eq!(
                run(&*search, Recorder::listing(), || 0).solutions,
                *solutions,
                "{name}, {}",
                variant.name
            );
        }
    }
    assert!(stops > 10_000, "only {stops} stops were tried");
}

#[test]
fn stopping_often_in_wide_problems_loses_and_repeats_nothing() {
    for (seed, options) in (100..).zip([100, 200, 400, 1100]) {
        let matrix = oracle::wide_matrix(seed, options);
        let expected = oracle::by_backtracking(&matrix);
        let mut rng = fastrand::Rng::with_seed(seed);
        for variant in searches() {
            let totals = run(&*variant.on(&matrix), Recorder::listing(), || rng.u64(0..60));
            assert_eq!(totals.solutions, expected, "seed {seed}, {}", variant.name);
        }
    }
}

#[test]
fn a_cost_bound_keeps_just_the_solutions_within_its_gap() {
    let wide = WIDE.iter().filter(|case| case.matrix.option_count() <= 300);
    for (index, Case { name, matrix, solutions }) in SMALL[..400].iter().chain(wide).enumerate() {
        let reduced_costs: Vec<u64> =
            (0..matrix.option_count() as u64).map(|option| option * option / 7).collect();
        let cost = |solution: &Vec<u32>| {
            solution.iter().map(|&option| i128::from(reduced_costs[option as usize])).sum()
        };
        let gap = solutions.get(solutions.len() / 2).map_or(9, cost);
        let expected: Listing = solutions.iter().filter(|solution| cost(solution) <= gap).cloned().collect();
        for (number, tuning) in BITSET_TUNINGS.iter().enumerate() {
            let bound = CostBound { reduced_costs: &reduced_costs, ..CostBound::default() };
            let search = BitsetSearch::new(setup(matrix, tuning), bound);
            let totals =
                run(&search, Recorder { gap, ..Recorder::listing() }, || [u64::MAX, 300][index % 3 / 2]);
            assert_eq!(totals.solutions, expected, "{name}, tuning {number}");
        }
    }
}

#[test]
fn the_memo_saves_work_and_changes_no_answer() {
    static REPACKING: Tuning =
        Tuning { bitset: tuning::Bitset { always_repacks: true, ..TINY.bitset }, ..TINY };
    let matrix = oracle::dominoes(4, 7);
    let expected = oracle::by_backtracking(&matrix);
    for variant in searches() {
        let search = variant.on(&matrix);
        assert_eq!(count(&*search).count, 781, "{}", variant.name);
        assert_eq!(run(&*search, Recorder::counting(), || 9).count, 781, "{}", variant.name);
        assert_eq!(run(&*search, Recorder::listing(), || 9).solutions, expected, "{}", variant.name);
    }
    let nodes = |cache_bytes| {
        count(&BitsetSearch::new(
            SearchSetup { cache_bytes, ..setup(&matrix, &REPACKING) },
            CostBound::default(),
        ))
        .nodes
    };
    assert!(2 * nodes(1 << 20) < nodes(0));
}

#[test]
fn sliced_counts_match_the_oracle_with_full_lanes_and_too_many_items() {
    let slicing =
        Vec::from_iter(BITSET_TUNINGS.iter().filter(|tuning| tuning.bitset.forced_leaf_ticks[1].is_some()));
    let mut large = 0;
    for seed in 0..120 {
        let expected = oracle::by_backtracking(&oracle::short_options(seed, 1)).len() as u64;
        let matrix = oracle::short_options(seed, if seed % 8 == 0 { 30 } else { 1 });
        for &tuning in &slicing {
            let search = BitsetSearch::new(setup(&matrix, tuning), CostBound::default());
            assert_eq!(count(&search).count, expected, "seed {seed}");
            assert_eq!(run(&search, Recorder::counting(), || 20_000).count, expected, "seed {seed}");
        }
        large += usize::from(expected > 2000);
    }
    assert!(slicing.len() == 3 * Processor::all().count() && large > 10, "{large}");
}

#[test]
fn every_processor_searches_the_same_tree() {
    let problems = [
        oracle::queens(13),
        oracle::dominoes(8, 8),
        oracle::wide_matrix(1, 2200),
        oracle::word_square(4, 150, 12),
    ];
    for matrix in &problems {
        let outcomes = Vec::from_iter(Processor::all().map(|processor| {
            let bitset =
                tuning::Bitset { processor: Some(processor), leaf_delay: 0, ..tuning::Bitset::DEFAULT };
            let tuning = Box::leak(Box::new(Tuning { bitset, ..Tuning::DEFAULT }));
            let run = count(&BitsetSearch::new(setup(matrix, tuning), CostBound::default()));
            (run.count, run.nodes, run.ticks)
        }));
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
    }
}

#[test]
fn slicing_takes_over_where_it_saves_work() {
    static UNSLICED: Tuning = Tuning {
        bitset: tuning::Bitset { sliced_most_ticks: 0, ..tuning::Bitset::DEFAULT },
        ..Tuning::DEFAULT
    };
    let matrix = oracle::queens(14);
    let [sliced, unsliced] = [&Tuning::DEFAULT, &UNSLICED]
        .map(|tuning| count(&BitsetSearch::new(setup(&matrix, tuning), CostBound::default())));
    assert_eq!((sliced.count, unsliced.count), (365_596, 365_596));
    assert!(3 * sliced.ticks < 2 * unsliced.ticks, "{}, {}", sliced.ticks, unsliced.ticks);
}

#[test]
fn the_kernels_keep_within_the_stack_that_they_ask_for() {
    for options in [60, 1024] {
        // All options but one are chosen, a level for each.
        let mut matrix = Matrix::new(vec![Item::Primary { lo: options - 1, hi: options }]);
        (0..options).for_each(|_| matrix.push([Entry::once(0)]));
        let deepest = |tuning: &&Tuning| {
            options == 60 || tuning.bitset.least_words == 32 && !tuning.bitset.always_repacks
        };
        for tuning in BITSET_TUNINGS.iter().filter(deepest) {
            let search = BitsetSearch::new(setup(&matrix, tuning), CostBound::default());
            let thread = std::thread::Builder::new().stack_size(stack_bytes(&matrix, tuning));
            let counted = std::thread::scope(|scope| {
                thread.spawn_scoped(scope, || count(&search).count).unwrap().join()
            });
            assert_eq!(counted.unwrap(), u64::from(options) + 1);
        }
    }
}

#[test]
fn depth_is_no_limit() {
    let matrix = oracle::dominoes(1, 200_000);
    for new in crate::engine::ENGINES.iter().filter_map(|engine| engine.search()) {
        let totals = run(&*new(setup(&matrix, &TINY)).unwrap(), Recorder::listing(), || u64::MAX);
        assert_eq!((totals.count, totals.solutions[0].len()), (1, 100_000));
    }
}

#[test]
fn siblings_with_shared_colours_match_the_oracle() {
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut matrix = Matrix::new([[Item::EXACT; 3], [Item::Secondary; 3]].concat());
        for _ in 0..rng.usize(10..60) {
            let mut entries = vec![Entry::once(rng.u32(..3))];
            for item in 3..6 {
                entries.extend((rng.u32(..6) >= item - 2).then(|| Entry { item, mark: rng.u32(..4) }));
            }
            matrix.push(entries);
        }
        let expected = oracle::by_backtracking(&matrix);
        let search = crate::engine::sparse::Sparse.search().unwrap()(setup(&matrix, &TINY)).unwrap();
        assert_eq!(run(&*search, Recorder::listing(), || u64::MAX).solutions, expected, "seed {seed}");
        assert_eq!(run(&*search, Recorder::listing(), || rng.u64(..9)).solutions, expected, "seed {seed}");
    }
}

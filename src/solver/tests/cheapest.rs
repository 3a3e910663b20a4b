//! The cheapest solutions.

use super::*;

fn assert_cheapest(matrix: Matrix, costs: Vec<i64>, all: &Listing, seed: u64) {
    let costs = oracle::without_idle_gains(&matrix, costs);
    let mut expected: Vec<i64> =
        all.iter().map(|solution| solution.iter().map(|&option| costs[option as usize]).sum()).collect();
    expected.sort_unstable();
    let model = Model::costed(matrix, costs, 0);
    for strategy in [Strategy::Auto, Strategy::Bitset, Strategy::Sweep] {
        for limit in [1, 2, 7, 40] {
            let solver = tiny(&model).strategy(strategy).threads(1 + seed as usize % 3 / 2);
            let best = if seed % 5 == 4 { bare(solver) } else { solver }.best(limit).unwrap();
            let costs: Vec<i64> = best.iter().map(|solution| model.total_cost(solution)).collect();
            assert_eq!(costs, expected[..limit.min(expected.len())], "seed {seed}, {strategy}, {limit}");
            let found = listed(best.into_iter().map(Ok));
            assert!(
                found.iter().all(|solution| all.contains(solution))
                    && found.windows(2).all(|pair| pair[0] != pair[1]),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_cheapest_of_small_problems_match_brute_force() {
    for seed in 0..1500 {
        let matrix = oracle::small_matrix(seed);
        assert_cheapest(matrix.clone(), oracle::costs(&matrix, seed), &oracle::by_subsets(&matrix), seed);
    }
}

#[test]
fn the_cheapest_with_weights_match_brute_force() {
    for seed in 0..1200 {
        let matrix = oracle::knapsacks(seed);
        assert_cheapest(matrix.clone(), oracle::costs(&matrix, seed), &oracle::by_subsets(&matrix), seed);
    }
}

#[test]
fn the_cheapest_of_wide_problems_match_plain_backtracking() {
    for (seed, options) in (0..).zip([40, 70, 150].repeat(16)) {
        let matrix = if seed % 8 == 7 { oracle::dominoes(4, 5) } else { oracle::wide_matrix(seed, options) };
        assert_cheapest(
            matrix.clone(),
            oracle::costs(&matrix, 4 * seed),
            &oracle::by_backtracking(&matrix),
            seed,
        );
    }
}

#[test]
fn symmetry_is_used_only_where_it_keeps_costs() {
    for seed in 0..500 {
        let (matrix, elements) = oracle::symmetric_matrix(seed);
        let own = oracle::costs(&matrix, seed);
        let orbit =
            |option: usize| elements.iter().map(|element| own[element[option] as usize]).min().unwrap();
        let costs = if seed % 3 == 0 { own.clone() } else { (0..own.len()).map(orbit).collect() };
        assert_cheapest(matrix.clone(), costs, &oracle::by_subsets(&matrix), seed);
    }
}

#[test]
fn cuts_cores_and_merged_twins_keep_the_cheapest() {
    for seed in 0..600 {
        let matrix = oracle::structured_matrix(seed);
        // Twins need costs that differ only by a price.
        let by_first_item = || {
            matrix
                .options()
                .map(|option| i64::from(option[0].item % 4 + option[option.len() - 1].item % 3) - 3)
                .collect()
        };
        let costs = if seed % 4 == 1 { by_first_item() } else { oracle::costs(&matrix, seed) };
        assert_cheapest(matrix.clone(), costs, &oracle::by_decisions(&matrix), seed);
    }
}

/// Jobs that are dealt to agents, and goods that may be packed. They take enough branching for cuts, fixed options and rounds.
#[test]
fn larger_knapsacks_cost_what_a_sweep_finds() {
    let notes = Arc::new(Mutex::new(String::new()));
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (jobs, goods) = [(12, 0), (0, 26), (6, 12)][seed as usize % 3];
        let mut sack = |hi: u32| Item::Primary { lo: [0, hi / 2, hi - 2][rng.usize(..3)], hi };
        let mut matrix =
            Matrix::new([vec![sack(36), sack(40), sack(45)], vec![Item::EXACT; jobs as usize]].concat());
        for (job, agent) in (3..3 + jobs).flat_map(|job| (0..3).map(move |agent| (job, agent))) {
            matrix.push([Entry::once(job), Entry { item: agent, mark: rng.u32(3..14) }]);
        }
        for _ in 0..goods {
            let sacks = rng.choose_multiple(0..3, 2);
            matrix.push(sacks.into_iter().map(|item| Entry { item, mark: rng.u32(2..12) }));
        }
        let most = [20, 1000][seed as usize / 3 % 2];
        let costs = (0..matrix.option_count()).map(|_| rng.i64(-most..most / 4)).collect();
        assert_costs_what_a_sweep_finds(&Model::costed(matrix, costs, 0), seed, &notes);
    }
    let cut = notes.lock().unwrap().matches("cuts raise").count();
    assert!(cut > 50, "{cut}");
}

fn assert_costs_what_a_sweep_finds(model: &Model, seed: u64, notes: &Arc<Mutex<String>>) {
    let heard = notes.clone();
    let solver = tiny(model)
        .threads(1 + seed as usize % 2)
        .observe(move |event| *heard.lock().unwrap() += &format!("{event:?}"));
    let costs = |solver: Solver| {
        Vec::from_iter(
            solver.best(1 + seed as usize / 4 % 3).unwrap().iter().map(|best| model.total_cost(best)),
        )
    };
    assert_eq!(
        costs(solver.strategy([Strategy::Auto, Strategy::Bitset][seed as usize / 2 % 2])),
        costs(Solver::new(model).strategy(Strategy::Sweep)),
        "seed {seed}"
    );
}

/// Sweeps use no relaxation, so they are a check on problems that are large enough to need cuts.
#[test]
fn larger_problems_cost_what_a_sweep_finds() {
    let notes = Arc::new(Mutex::new(String::new()));
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let kind =
            |item| if item % 5 == 0 && seed % 2 == 0 { Item::Primary { lo: 1, hi: 2 } } else { Item::EXACT };
        let mut matrix = Matrix::new((0..18).map(kind).collect());
        (0..90).for_each(|option| {
            matrix.push(rng.choose_multiple(0..18, 2 + option % 3).into_iter().map(Entry::once))
        });
        let model = Model::costed(matrix, (0..90).map(|_| rng.i64(10..30)).collect(), 0);
        assert_costs_what_a_sweep_finds(&model, seed, &notes);
    }
    let cut = notes.lock().unwrap().matches("cuts raise").count();
    assert!(cut > 10, "{cut}");
}

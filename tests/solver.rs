//! The solver through its public API, at its real thresholds, on problems with published answers.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::common::{self, model, tiler};
use polycover::{
    Branching, Candidate, ErrorKind, Event, Measurement, Model, Outcome, Rule, Solver, Strategy, Task,
};

fn decisions(solver: Solver) -> (Solver, Arc<Mutex<String>>) {
    let notes = Arc::<Mutex<String>>::default();
    let heard = notes.clone();
    let listen = move |event: Event| {
        if let Event::Decision(decision) = event {
            heard.lock().unwrap().extend([decision, "\n"]);
        }
    };
    (solver.observe(listen), notes)
}

#[test]
fn every_strategy_and_thread_count_gives_the_published_answers() {
    for (text, count) in [
        (common::queens(10), 724),
        (common::langford(8), 300),
        (common::dominating_queens(6, 3), 4),
        (common::latin_squares(4), 576),
        (common::scrambled_tiling("3x20", "pentominoes", 1), 8),
        (common::scrambled_tiling("6x9", "L3:any", 1), 4312),
    ] {
        let model = model(&text);
        for (&strategy, threads) in
            crate::common::LISTERS.iter().flat_map(|strategy| [(strategy, 1), (strategy, 3)])
        {
            let solver = Solver::new(&model).strategy(strategy).threads(threads);
            assert_eq!(solver.count().unwrap(), count, "{strategy}, {threads}");
            let listed: Vec<_> = solver.solutions().unwrap().map(Result::unwrap).collect();
            assert!(listed.iter().all(|solution| model.verify(solution.options()).is_ok()));
            assert_eq!(
                [listed.len(), HashSet::<_>::from_iter(&listed).len()],
                [count as usize; 2],
                "{strategy}, {threads}"
            );
        }
    }
}

#[test]
fn colours_agree_with_the_baseline() {
    let model = model(&common::word_square(4, 90, 5, 1));
    let expected = Solver::new(&model).strategy(Strategy::Links).count().unwrap();
    assert!(expected.to_u64() > Some(20));
    for &strategy in crate::common::LISTERS {
        assert_eq!(Solver::new(&model).strategy(strategy).count().unwrap(), expected, "{strategy}");
    }
}

#[test]
fn auto_sweeps_scrambled_boards_and_finds_symmetry() {
    for (text, count, decision) in [
        (common::scrambled_tiling("14x14", "I2:any", 1), "112202208776036178000000", "sweep"),
        (common::scrambled_tiling("16x16", "T4:any", 1), "1668091536", "sweep"),
        (common::scrambled_tiling("6x10", "pentominoes", 1), "9356", "symmetries: 4;"),
        (common::queens(13), "73712", "symmetries: 8;"),
    ] {
        let (solver, notes) = decisions(Solver::new(&model(&text)));
        assert_eq!(solver.count().unwrap().to_string(), count);
        let notes = notes.lock().unwrap();
        let winner = notes.lines().find(|line| line.ends_with("answered")).unwrap();
        assert!(
            winner.starts_with(decision) || decision.ends_with(';') && notes.contains(decision),
            "{notes}"
        );
    }
}

/// The engines' own ceilings are for the portable kernels. These are for whole runs, with their symmetry and
/// their choice of engine. They are about twice what a run takes with AVX2, so that any processor keeps them.
#[test]
fn whole_runs_keep_under_their_ceilings_in_ticks() {
    let mut faults = Vec::new();
    for (name, solver, ceiling) in [
        ("pentominoes", tiler("6x10", "pentominoes").solver(), 45_000_000),
        ("soma", tiler("3x3x3", "soma").solver(), 1_200_000),
        ("queens", Solver::new(&model(&common::queens(12))), 2_500_000),
        ("trominoes", Solver::new(&model(&common::scrambled_tiling("12x12", "L3:any", 1))), 6_000_000),
    ] {
        let (count, statistics) = common::statistics(solver.tick_limit(u64::MAX), Solver::count);
        assert_ne!(count.unwrap(), 0);
        if !(ceiling / 4..=ceiling).contains(&statistics.ticks) {
            faults.push(format!("{name} took {} ticks; its ceiling is {ceiling}", statistics.ticks));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn independent_parts_multiply() {
    let items: Vec<String> = (0..100).map(|item| format!("i{item}")).collect();
    let model = model(&format!("{}\n{1}\n{1}", items.join(" "), items.join("\n")));
    assert_eq!(Solver::new(&model).count().unwrap().to_string(), (1u128 << 100).to_string());
}

#[test]
fn one_solution_of_a_large_problem() {
    for text in [
        common::queens(150),
        common::scrambled_tiling("60x60", "L3:any", 1),
        common::scrambled_tiling("100x100", "I2:any", 1),
    ] {
        let model = model(&text);
        let found: Vec<_> = Solver::new(&model)
            .threads(2)
            .tick_limit(5_000_000_000)
            .solutions()
            .unwrap()
            .take(100)
            .map(Result::unwrap)
            .collect();
        assert!(
            HashSet::<_>::from_iter(&found).len() == 100
                && found.iter().all(|solution| model.verify(solution.options()).is_ok())
        );
    }
}

#[test]
fn an_easy_listing_of_classes_starts_no_hopeless_sweep() {
    let (solver, notes) =
        decisions(tiler("30x30", "I2:any").distinct_solver(polycover::Distinct::All).memory_limit(64 << 20));
    assert_eq!(
        solver.solutions().unwrap().take(2500).map(Result::unwrap).collect::<HashSet<_>>().len(),
        2500
    );
    assert!(!notes.lock().unwrap().contains("sweep"), "{notes:?}");
}

#[test]
fn samples_of_a_huge_set_are_solutions() {
    let tiler = tiler("14x14", "I2:any");
    let drawn: HashSet<_> = tiler.solver().samples(1).unwrap().take(50).map(Result::unwrap).collect();
    assert!(
        drawn.len() == 50 && drawn.iter().all(|solution| tiler.model().verify(solution.options()).is_ok())
    );
}

/// Fourteen colours for fifteen vertices that all touch: no solution, and none of our methods is quick to tell.
fn uncolourable() -> Model {
    let edge =
        |one: usize, other: usize, colour: usize| format!("e{}-{}-{colour}", one.min(other), one.max(other));
    let edges = |vertex: usize, colour| {
        (0..15).filter(move |&other| other != vertex).map(move |other| edge(vertex, other, colour))
    };
    let options =
        (0..15 * 14).map(|n| format!("v{} {}\n", n / 14, Vec::from_iter(edges(n / 14, n % 14)).join(" ")));
    let primary = Vec::from_iter((0..15).map(|vertex| format!("v{vertex}")));
    let secondary = std::collections::BTreeSet::from_iter((0..15 * 14).flat_map(|n| edges(n / 14, n % 14)));
    model(&format!(
        "{} | {}\n{}",
        primary.join(" "),
        Vec::from_iter(secondary).join(" "),
        String::from_iter(options)
    ))
}

#[test]
fn a_stopped_run_is_never_an_answer() {
    for &strategy in crate::common::LISTERS {
        let solver = Solver::new(&uncolourable()).strategy(strategy).time_limit(Duration::from_millis(30));
        let error = solver.count().unwrap_err();
        assert!(
            error.kind() == ErrorKind::Stopped && error.partial_count().is_some_and(|least| *least == 0),
            "{strategy}: {error:?}"
        );
        assert_eq!(solver.solve().unwrap_err().kind(), ErrorKind::Stopped, "{strategy}");
        for mut stream in [solver.solutions().unwrap(), solver.samples(1).unwrap()] {
            assert!(stream.next().unwrap().is_err() && stream.next().is_none(), "{strategy}");
        }
    }
    let listing =
        tiler("12x12", "I2:any").solver().time_limit(Duration::from_millis(30)).solutions().unwrap();
    assert_eq!(listing.last().unwrap().unwrap_err().kind(), ErrorKind::Stopped);
}

#[test]
fn a_frontier_that_is_too_wide_is_refused() {
    let model = model(&common::queens(400));
    for strategy in [Strategy::First, Strategy::Sweep] {
        assert_eq!(
            Solver::new(&model).strategy(strategy).count().unwrap_err().kind(),
            ErrorKind::Unsupported
        );
    }
}

#[test]
fn samples_that_are_traced_through_a_symmetric_count_are_uniform() {
    let solver = common::tiler("3x20", "pentominoes").solver().strategy(Strategy::Sweep).threads(1);
    let mut tally = std::collections::BTreeMap::<_, u32>::new();
    for seed in 0..40 {
        solver
            .samples(seed)
            .unwrap()
            .take(20)
            .for_each(|drawn| *tally.entry(drawn.unwrap()).or_default() += 1);
    }
    assert!(
        tally.len() == 8 && tally.values().all(|drawn| (65..135).contains(drawn)),
        "{:?}",
        tally.values()
    );
}

#[test]
fn a_sample_takes_fewer_ticks_than_two_counts() {
    let solver = common::tiler("5x11", "L3,L4,T4,S4,F5,L5,N5,P5,U5,V5,W5,Y5").solver().threads(1);
    let ticks = common::statistics(solver.clone(), |solver| solver.count().unwrap()).1.ticks;
    assert!(solver.tick_limit(2 * ticks).samples(1).unwrap().next().unwrap().is_ok());
}

/// Notes each item that it is shown, and takes the last.
#[derive(Clone, Default)]
struct Last(Arc<Mutex<Vec<(usize, usize)>>>);

impl Branching for Last {
    fn score(&mut self, candidate: Candidate) -> f64 {
        assert!(candidate.options().all(|mut items| items.any(|item| item.item() == candidate.item())));
        self.0.lock().unwrap().push((candidate.item(), candidate.branches()));
        -(candidate.item() as f64)
    }
}

#[test]
fn a_rule_sees_the_items_as_the_model_numbers_them() {
    let model = common::model("0:1|idle a b 0:2|c\na\na\na\nb\nb c\nc\n");
    let rule = Last::default();
    let solver = Solver::new(&model).rule(Rule::new("last", rule.clone())).threads(1).force([5]);
    assert_eq!(solver.count().unwrap(), 6);
    assert_eq!(rule.0.lock().unwrap()[..3], [(1, 3), (2, 2), (1, 3)]);
    assert_eq!(solver.strategy(Strategy::Bitset).count().unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn rules_differ_and_repeat_exactly() {
    let solver = Solver::new(&common::model(&common::langford(8))).threads(1).use_symmetry(false);
    let work = |rule: Rule| {
        let run = Measurement::take(&solver.clone().rule(rule), Task::Count);
        assert_eq!((run.outcome, run.symmetries), (Outcome::Count(300.into()), Some(1)));
        (run.nodes.unwrap(), run.ticks.unwrap())
    };
    let all = || Vec::from_iter(Rule::built_in().chain([Rule::new("last", Last::default())]).map(work));
    assert_eq!(all(), all());
    assert_eq!(std::collections::BTreeSet::from_iter(all().iter().map(|work| work.0)).len(), 5);
}

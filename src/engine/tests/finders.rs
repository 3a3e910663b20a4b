//! The role of finding one solution, with a stop after every step.

use std::sync::LazyLock;

use super::{Case, TINY, Unlimited, cases};
use crate::engine::{ENGINES, FinderKind, FinderSetup, Outcome, REFUTERS};
use crate::oracle;
use crate::presolve::{Prepared, Residual, reduce};

static STRUCTURED: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let case = |seed| {
        let matrix = oracle::structured_matrix(seed);
        Case { name: format!("structured {seed}"), solutions: oracle::by_decisions(&matrix), matrix }
    };
    (0..2000).map(case).collect()
});

fn setup(problem: &Residual, seed: u64) -> FinderSetup<'_> {
    FinderSetup { problem, graph: None, seed, bytes: 1 << 24, tuning: &TINY }
}

/// One that has no outcome after so many stops is taken to have given up.
fn run(method: &FinderKind, setup: FinderSetup, stops: usize) -> Outcome {
    let mut finder = (method.new)(setup);
    let steps = std::iter::repeat_with(|| finder.advance(1, &Unlimited::default()));
    steps.take(stops).flatten().next().unwrap_or(Outcome::GaveUp)
}

/// Checks what a method says of every case. Returns the cases that it solved, refuted, and gave up on with a solution and without.
fn tally(method: &FinderKind, stops: usize) -> [usize; 4] {
    let mut tally = [0; 4];
    for (seed, Case { name, matrix, solutions }) in (0..).zip(cases().chain(&*STRUCTURED)) {
        let name = format!("{name}, {}", method.name);
        let Some(problem) = reduce(matrix, &[]) else {
            assert!(solutions.is_empty(), "{name}");
            continue;
        };
        match run(method, setup(&problem, seed % 3), stops) {
            Outcome::Found(job) => {
                tally[0] += 1;
                assert!(solutions.contains(&oracle::sorted(vec![job.forced().collect()])[0]), "{name}");
                for solution in solutions {
                    let parts = job.clone().into_plain().filter(|part| oracle::obeys(solution, part));
                    assert_eq!(parts.count(), 1, "{name}: its job has each solution once");
                }
            }
            Outcome::NoSolution(proof) => {
                tally[1] += 1;
                assert!(solutions.is_empty(), "{name}");
                assert!(proof.is_none_or(|proof| proof.check(&problem.matrix).is_some()), "{name}");
            }
            Outcome::GaveUp => tally[2 + usize::from(solutions.is_empty())] += 1,
        }
    }
    tally
}

#[test]
fn a_finder_gives_a_solution_just_when_there_is_one() {
    for engine in ENGINES {
        let Some(method) = engine.finder() else { continue };
        let [solved, refuted, missed, open] = tally(method, usize::MAX);
        // Those that only find may miss a solution, and never say that there is none.
        let most_missed = match engine.name() {
            "beam" => Some(1),
            "repair" | "local" => Some(30),
            _ => None,
        };
        let [proved, unproved] = if most_missed.is_some() { [open, refuted] } else { [refuted, open] };
        assert!(solved > 1500 && proved > 500, "{}: {solved} {proved}", engine.name());
        assert!(unproved == 0 && missed <= most_missed.unwrap_or(0), "{}: {missed}", engine.name());
    }
}

#[test]
fn a_refuter_is_never_wrong() {
    for method in REFUTERS {
        let [_, refuted, ..] = tally(method, 500);
        assert!(refuted > 80, "{}: {refuted}", method.name);
    }
}

#[test]
fn matching_settles_every_graph_and_dives_solve_most() {
    let graphs = || STRUCTURED.iter().step_by(4).filter_map(|case| Some((reduce(&case.matrix, &[])?, case)));
    let outcomes = |method: &'static FinderKind| {
        graphs().map(move |(problem, case)| (run(method, setup(&problem, 0), 500), case))
    };
    assert!(
        outcomes(&crate::engine::refute::MATCHING).all(|(outcome, _)| !matches!(outcome, Outcome::GaveUp))
    );
    let missed = outcomes(&crate::engine::refute::RELAXATION)
        .filter(|(outcome, case)| matches!(outcome, Outcome::GaveUp) && !case.solutions.is_empty());
    assert!(missed.count() < 5);
}

#[test]
fn planted_solutions_are_never_denied() {
    let methods =
        Vec::from_iter(ENGINES.iter().filter_map(|engine| engine.finder()).chain(REFUTERS.iter().copied()));
    let mut solved = vec![0; methods.len()];
    for seed in 0..24 {
        let matrix = oracle::planted_matrix(seed, [20, 60, 150][seed as usize % 3]);
        let whole = reduce(&matrix, &[]).unwrap();
        let Prepared { problem, graph, restorer } = Prepared::new(&whole.matrix, &TINY).unwrap();
        for (method, solved) in methods.iter().zip(&mut solved) {
            match run(method, FinderSetup { graph: graph.as_ref(), ..setup(&problem, seed) }, 3000) {
                Outcome::Found(job) => {
                    let options = Vec::from_iter(whole.widen(restorer.restore(job.forced().collect())));
                    assert!(oracle::is_solution(&matrix, &options), "seed {seed}, {}", method.name);
                    *solved += 1;
                }
                Outcome::NoSolution(_) => panic!("seed {seed}, {}", method.name),
                Outcome::GaveUp => {}
            }
        }
    }
    // Congruences find nothing.
    assert_eq!(solved.iter().filter(|&&solved| solved >= 4).count(), methods.len() - 1, "{solved:?}");
}

//! A ceiling on each engine's work, so that a lost speed-up fails a test. Each is about a fifth above
//! what the engine takes. When an engine gets faster, lower its ceiling.

use std::sync::atomic::Ordering::Relaxed;

use super::sweeps::{Serial, finished};
use super::{Unlimited, Variant, searches};
use crate::engine::{ENGINES, Engine, FinderSetup, Outcome};
use crate::model::matrix::Matrix;
use crate::oracle;
use crate::presolve::{Prepared, reduce};
use crate::tuning::Tuning;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Search,
    Finder,
    Sweep,
}

/// An engine, its role, a problem, and the most ticks.
type Ceiling = (&'static str, Role, fn() -> Matrix, u64);

const CEILINGS: &[Ceiling] = &[
    ("bitset", Role::Search, || oracle::queens(11), 1_500_000),
    ("bitset", Role::Search, || oracle::dominoes(6, 10), 630_000),
    ("bitset", Role::Search, || oracle::wide_matrix(1, 2200), 910_000),
    ("bitset", Role::Search, || oracle::wide_matrix(2, 2200), 950_000),
    ("first", Role::Search, || oracle::dominoes(10, 4), 920_000),
    ("sparse", Role::Search, || oracle::queens(9), 880_000),
    ("sparse", Role::Finder, || oracle::queens(120), 590_000),
    ("first", Role::Finder, || oracle::queens(18), 10_000),
    ("learn", Role::Finder, || oracle::queens(60), 340_000),
    ("beam", Role::Finder, || oracle::dominoes(40, 40), 5_100_000),
    ("sweep", Role::Sweep, || oracle::dominoes(40, 12), 18_000_000),
    ("colours", Role::Search, || oracle::word_square(4, 150, 12), 1_700_000),
    ("colours", Role::Finder, || oracle::word_square(5, 1200, 14), 650_000),
    ("repair", Role::Finder, || oracle::dominoes(40, 40), 120_000),
    ("local", Role::Finder, || oracle::queens(60), 145_000),
    ("links", Role::Search, || oracle::queens(9), 510_000),
];

/// `None` if the engine lacks the role.
fn ticks(engine: &dyn Engine, role: Role, matrix: &Matrix, tuning: &'static Tuning) -> Option<u64> {
    let whole = reduce(matrix, &[]).unwrap();
    Some(match role {
        Role::Search => searches::count(&*engine.search()?(searches::setup(matrix, tuning)).unwrap()).ticks,
        Role::Finder => {
            let budget = Unlimited::default();
            let Prepared { problem, graph, .. } = &Prepared::new(&whole.matrix, tuning).unwrap();
            let setup = FinderSetup { problem, graph: graph.as_ref(), seed: 0, bytes: 1 << 26, tuning };
            let outcome = (engine.finder()?.new)(setup).advance(u64::MAX, &budget);
            assert!(matches!(outcome, Some(Outcome::Found(_))));
            budget.0.load(Relaxed)
        }
        Role::Sweep => {
            let serial = Serial::default();
            let variant = Variant { name: String::new(), new: engine.sweep()?, tuning };
            finished(variant.counting(&whole.matrix, &serial), &serial);
            serial.budget.0.load(Relaxed)
        }
    })
}

#[test]
fn each_engine_keeps_under_its_ceilings() {
    let mut faults = Vec::new();
    for &engine in ENGINES {
        for role in [Role::Search, Role::Finder, Role::Sweep] {
            let ceilings =
                Vec::from_iter(CEILINGS.iter().filter(|row| (row.0, row.1) == (engine.name(), role)));
            let has_role = ticks(engine, role, &oracle::dominoes(2, 4), &Tuning::DEFAULT).is_some();
            assert_eq!(has_role, !ceilings.is_empty(), "{} as {role:?} needs a ceiling", engine.name());
            for &(name, _, problem, ceiling) in ceilings {
                let ticks = ticks(engine, role, &problem(), &Tuning::DEFAULT).unwrap();
                if !(ceiling / 2..=ceiling).contains(&ticks) {
                    faults.push(format!("{name} as {role:?} took {ticks} ticks; its ceiling is {ceiling}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

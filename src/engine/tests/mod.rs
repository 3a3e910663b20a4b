//! Every engine, in every role that it has, against brute force. All run the same table of cases, so an
//! engine is tested as soon as it is in [`ENGINES`].

mod counts;
mod finders;
mod searches;
mod sweeps;
mod ticks;

#[cfg(feature = "gpu")]
pub(super) use sweeps::Serial;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Budget, ENGINES, Engine};
use crate::cpu::Processor;
use crate::model::matrix::Matrix;
use crate::oracle::{self, Listing};
use crate::tuning::{self, Tuning};

static TINY: Tuning = Tuning::tiny();

/// A problem, and all its solutions.
struct Case {
    name: String,
    matrix: Matrix,
    solutions: Listing,
}

/// Problems of a few options, on items of every kind. Some are tables of colours, and the last have weights.
static SMALL: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let case = |seed| {
        let (matrix, solve): (_, fn(&Matrix) -> Listing) = match seed % 5 {
            4 => (oracle::table_matrix(seed), oracle::by_backtracking),
            _ => (oracle::small_matrix(seed), oracle::by_subsets),
        };
        Case { name: format!("small {seed}"), solutions: solve(&matrix), matrix }
    };
    let weighted = |seed| {
        let matrix = oracle::knapsacks(seed);
        Case { name: format!("knapsacks {seed}"), solutions: oracle::by_subsets(&matrix), matrix }
    };
    (0..1500).map(case).chain((0..400).map(weighted)).collect()
});

/// Problems with a planted solution, whose sizes lie on both sides of each kernel's width.
static WIDE: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let case = |(seed, options)| {
        let matrix = oracle::wide_matrix(seed, options);
        Case { name: format!("wide {seed}"), solutions: oracle::by_backtracking(&matrix), matrix }
    };
    (0..).zip([63, 64, 65, 128, 129, 256, 300, 512, 700, 1024, 1100, 2200].repeat(3)).map(case).collect()
});

fn cases() -> impl Iterator<Item = &'static Case> {
    SMALL.iter().chain(&*WIDE)
}

/// Tunings that take the bitset engine down each of its paths, on each kind of processor.
static BITSET_TUNINGS: LazyLock<Vec<Tuning>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for processor in Processor::all().map(Some) {
        let base = tuning::Bitset { processor, ..TINY.bitset };
        for least_words in [1, 2, 4, 8, 12, 16, 32, 36] {
            all.extend([false, true].map(|always_repacks| tuning::Bitset {
                least_words,
                always_repacks,
                ..base
            }));
        }
        all.extend([0, 64].map(|memo_bytes| tuning::Bitset { memo_bytes, always_repacks: true, ..base }));
        for (ticks, always_repacks) in [(0, false), (30, true), (u64::MAX, false)] {
            // A sliced step costs far more than a top-left node.
            for forced_leaf_ticks in [[Some(ticks), None], [None, Some(ticks.saturating_mul(100))]] {
                all.push(tuning::Bitset { forced_leaf_ticks, least_words: 4, always_repacks, ..base });
            }
        }
        all.extend([0, 6].map(|most_options| tuning::Bitset { most_options, ..base }));
    }
    all.into_iter().map(|bitset| Tuning { bitset, ..TINY }).collect()
});

/// An engine in one role, with one tuning.
struct Variant<New> {
    name: String,
    new: New,
    tuning: &'static Tuning,
}

fn variants<New: Copy>(role: fn(&dyn Engine) -> Option<New>) -> Vec<Variant<New>> {
    let mut variants = Vec::new();
    for &engine in ENGINES {
        let Some(new) = role(engine) else { continue };
        let tunings =
            if engine.name() == "bitset" { &BITSET_TUNINGS[..] } else { std::slice::from_ref(&TINY) };
        for (index, tuning) in tunings.iter().enumerate() {
            variants.push(Variant { name: format!("{} with tuning {index}", engine.name()), new, tuning });
        }
    }
    assert!(!variants.is_empty());
    variants
}

/// Counts ticks, and never stops.
#[derive(Default)]
pub(super) struct Unlimited(AtomicU64);

impl Budget for Unlimited {
    fn spend(&self, ticks: u64) {
        self.0.fetch_add(ticks, Relaxed);
    }

    fn must_stop(&self) -> bool {
        false
    }
}

#[test]
fn the_cases_have_solutions_and_the_engines_have_roles() {
    assert!(SMALL.iter().filter(|case| case.solutions.len() > 1).count() > 500);
    assert!(SMALL.iter().filter(|case| case.solutions.is_empty()).count() > 200);
    assert!(WIDE.iter().all(|case| !case.solutions.is_empty()));
    for engine in ENGINES {
        assert!(engine.search().is_some() || engine.finder().is_some() || engine.sweep().is_some());
    }
}

//! Which methods each task starts with, and their first weights.

use super::methods::{Answer, Shared, Start, elimination, finder, own, search, sweep};
use super::schedule::{FIRST, Schedule};

/// A weight of 0 leaves the method out. So does a strategy that has no engine for it.
///
/// `Solve` looks for one solution, and is also the first stage of a listing. `List` and `Sample` choose between the search and
/// the sweep. In the other tasks, the finders and refuters run only while no solution is known, since they may prove that
/// there is none, or give `Best` its first. `Best` adds [its own methods](super::methods::optimiser).
#[rustfmt::skip]
const LINEUP: &[(Start, [f64; 5])] = &[
    //                     Count  Solve  List  Sample  Best
    (search::start,        [1.0,  1.0,   1.0,  1.0,    0.0]),
    (sweep::start,         [1.0,  0.3,   1.0,  1.0,    0.0]),
    (elimination::start,   [1.0,  0.0,   0.0,  0.0,    0.0]),
    (own::start,           [0.0,  45.0,  0.0,  0.0,    0.0]),
    (finder::start_quick,  [0.05, FIRST, 0.0,  0.05,   0.03]),
    (finder::refuters,     [0.01, 1.0,   0.0,  0.01,   0.015]),
    (finder::presolve,     [0.05, 8.0,   0.0,  0.05,   0.1]),
    (finder::finders,      [0.01, 1.0,   0.0,  0.01,   0.015]),
];

pub(super) fn schedule<'a>(shared: &'a Shared<'a>) -> Schedule<'a, Answer<'a>> {
    let mut schedule = Schedule::new(&shared.context.runtime);
    for (start, weights) in LINEUP {
        let weight = weights[shared.task as usize];
        if weight > 0.0 {
            start(shared).into_iter().for_each(|method| schedule.add(weight, method));
        }
    }
    schedule
}

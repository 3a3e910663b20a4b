//! The scheduler by itself, on made-up methods.

use std::cell::Cell;

use super::*;
use crate::model::Model;
use crate::solver::runtime::Settings;
use crate::tuning::{self, Tuning};

const TUNING: tuning::Schedule = Tuning::DEFAULT.schedule;
const SECOND: u64 = 1_000_000_000;

/// It answers with its number once it has had `needs` ticks, and claims that `forecast` ticks are left, whatever the truth.
struct MadeUp<'a> {
    number: usize,
    needs: u64,
    set_up: u64,
    forecast: Option<f64>,
    ticks: &'a Cell<u64>,
    deadline: &'a Deadline,
}

impl Method<usize> for MadeUp<'_> {
    fn name(&self) -> &'static str {
        "made up"
    }

    fn advance(&mut self, slice: Slice) -> Result<Step<usize>> {
        let ticks = slice.ticks.min(self.needs - self.ticks.get());
        self.deadline.spend(ticks);
        self.ticks.update(|before| before + ticks);
        Ok(if self.ticks.get() == self.needs { Step::Answered(self.number) } else { Step::Unfinished })
    }

    fn forecast(&self) -> Option<f64> {
        self.forecast
    }

    fn least_slice(&self) -> u64 {
        if self.ticks.get() == 0 { self.set_up } else { 0 }
    }
}

/// A method's weight, the ticks that it needs, its set-up and its forecast.
type Row = (f64, u64, u64, Option<f64>);

/// The method that answered, and the ticks that each had.
fn race(rows: &[Row]) -> (usize, Vec<u64>) {
    let runtime = Runtime::start(&Settings::default(), &Model::nameless(Default::default()));
    let ticks = vec![Cell::new(0); rows.len()];
    let mut schedule = Schedule::new(&runtime);
    for (number, &(weight, needs, set_up, forecast)) in rows.iter().enumerate() {
        let method =
            MadeUp { number, needs, set_up, forecast, ticks: &ticks[number], deadline: &runtime.deadline };
        schedule.add(weight, Box::new(method));
    }
    (schedule.run().unwrap().unwrap(), ticks.iter().map(Cell::get).collect())
}

#[test]
fn each_method_gets_its_floor_and_the_worst_case_holds_whatever_the_forecasts() {
    // A method is at most one slice behind the level of any other.
    let slack = 1.0 + TUNING.slice_growth;
    for seed in 0..300 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut row = |_| {
            let forecast = rng.bool().then(|| 10f64.powf(30.0 * rng.f64()));
            (0.1 + 10.0 * rng.f64(), rng.u64(SECOND / 10..10 * SECOND), 0, forecast)
        };
        let rows = Vec::from_iter((0..2 + seed % 5).map(&mut row));
        let (_, ticks) = race(&rows);
        let all = ticks.iter().sum::<u64>() as f64;
        let weights: f64 = rows.iter().map(|row| row.0).sum();
        for (&(weight, needs, _, forecast), own) in rows.iter().zip(ticks) {
            let floor = weight * forecast.map_or(1.0, |_| TUNING.least_weight) / weights;
            assert!(slack * (own + TUNING.shortest_slice) as f64 >= floor * all, "seed {seed}");
            assert!(all <= slack * needs as f64 / floor, "seed {seed}");
        }
    }
}

#[test]
fn shares_follow_the_weights() {
    let (winner, ticks) = race(&[(1.0, u64::MAX, 0, None), (4.0, SECOND, 0, None), (0.0, 1, 0, None)]);
    assert!(winner == 1 && (SECOND / 5..=SECOND / 4).contains(&ticks[0]) && ticks[2] == 0, "{ticks:?}");
}

#[test]
fn a_method_that_is_sure_to_lose_costs_little() {
    let (_, ticks) = race(&[(1.0, u64::MAX, 0, Some(1e20)), (1.0, SECOND, 0, Some(1e9))]);
    assert!(ticks[0] <= SECOND / 40, "{ticks:?}");
}

#[test]
fn nothing_cheap_waits_behind_a_costly_set_up() {
    let costly = (1.0, SECOND, SECOND, None);
    assert_eq!(race(&[costly, (1.0, SECOND / 2, 0, None)]), (1, vec![0, SECOND / 2]));
    assert_eq!(race(&[costly, (1.0, 2 * SECOND, 0, None)]).0, 0);
}

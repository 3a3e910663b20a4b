//! The sweeping role: solutions by rank and by cost.

use super::{Case, Unlimited, Variant, cases, variants};
use crate::engine::{Budget, CostLimit, CountingSweep, LayeredSweep, NewSweep, Resources, Sweep, SweepSetup};
use crate::model::matrix::Matrix;
use crate::oracle::{self, Listing};
use crate::presolve::{Residual, find_order, reduce};

/// Runs its workers one after another.
#[derive(Default)]
pub(in crate::engine) struct Serial {
    pub budget: Unlimited,
    pub helpers: usize,
    pub pauses: bool,
    pub bytes: Option<usize>,
}

impl Resources for Serial {
    fn budget(&self) -> &dyn Budget {
        &self.budget
    }

    fn must_pause(&self) -> bool {
        self.pauses
    }

    #[cfg(feature = "gpu")]
    fn now(&self) -> std::time::Duration {
        std::time::Duration::ZERO
    }

    fn workers(&self) -> usize {
        1 + self.helpers
    }

    fn spread(&self, work: &(dyn Fn() + Sync)) {
        (0..self.workers()).for_each(|_| work());
    }

    fn bytes(&self) -> usize {
        self.bytes.unwrap_or(usize::MAX)
    }
}

impl Variant<NewSweep> {
    fn setup<'a>(&self, matrix: &'a Matrix, ranks: &'a [u32]) -> SweepSetup<'a> {
        SweepSetup { matrix, ranks, window: None, tuning: self.tuning }
    }

    pub fn counting(&self, matrix: &Matrix, serial: &Serial) -> Box<dyn CountingSweep> {
        (self.new.counting)(self.setup(matrix, &find_order(matrix, self.tuning)), None, serial).unwrap()
    }

    fn layered(
        &self,
        matrix: &Matrix,
        cost_limit: Option<CostLimit>,
        serial: &Serial,
    ) -> Box<dyn LayeredSweep> {
        (self.new.layered)(self.setup(matrix, &find_order(matrix, self.tuning)), cost_limit, serial).unwrap()
    }
}

pub(super) fn finished<S: Sweep + ?Sized>(mut sweep: Box<S>, serial: &Serial) -> Box<S> {
    while sweep.position() < sweep.end() {
        sweep.step(serial).unwrap();
    }
    sweep
}

/// Calls `check` with each sweep and each case that is neither plainly unsolvable nor slow to sweep.
fn for_each_case(check: impl Fn(&Variant<NewSweep>, &Case, &Residual, usize)) {
    for variant in variants(|engine| engine.sweep()) {
        let small = cases().filter(|case| case.matrix.option_count() <= 512);
        let residuals = small.filter_map(|case| Some((case, reduce(&case.matrix, &[])?)));
        let checked =
            residuals.enumerate().map(|(index, (case, whole))| check(&variant, case, &whole, index));
        assert!(checked.count() > 1000);
    }
}

#[test]
fn each_solution_has_one_rank() {
    for_each_case(|variant, Case { name, solutions, .. }, whole, index| {
        let serial = Serial { helpers: index % 3, ..Serial::default() };
        let sweep = finished(variant.layered(&whole.matrix, None, &serial), &serial);
        assert_eq!(sweep.count(), solutions.len().into(), "{name}, {}", variant.name);
        let index = sweep.into_index(&serial).unwrap();
        let listed = (0..solutions.len()).map(|rank| whole.widen(index.solution(rank.into())).collect());
        assert_eq!(oracle::sorted(listed.collect()), *solutions, "{name}, {}", variant.name);
    });
}

#[test]
fn solutions_within_a_gap_come_cheapest_first() {
    for_each_case(|variant, Case { name, solutions, .. }, whole, _| {
        let cost =
            |options: &Vec<u32>| options.iter().map(|&option| u64::from(option * option % 7)).sum::<u64>();
        let reduced_costs: Vec<u64> = whole.origin.iter().map(|&option| cost(&vec![option])).collect();
        let costs: Vec<i64> = reduced_costs.iter().map(|&cost| cost as i64).collect();
        let gap = solutions.get(solutions.len() / 2).map_or(9, cost);
        let serial = Serial::default();
        let sweep = variant.layered(&whole.matrix, Some(CostLimit { reduced_costs, gap }), &serial);
        let mut found = Listing::new();
        let mut take = |options: Vec<u32>| {
            found.extend(Some(whole.widen(options).collect()));
            true
        };
        finished(sweep, &serial).into_cheapest(&costs, &mut take, &serial).unwrap();
        assert!(found.is_sorted_by_key(cost), "{name}, {}", variant.name);
        found.retain(|solution| cost(solution) <= gap);
        let expected: Listing = solutions.iter().filter(|solution| cost(solution) <= gap).cloned().collect();
        assert_eq!(oracle::sorted(found), expected, "{name}, {}", variant.name);
    });
}

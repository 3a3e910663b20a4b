//! The linear relaxation. Without a solution, it gives weights: the general form of a colouring argument. With
//! one, a *dive* chooses the options that it has most of, and solves it again.

use crate::engine::lp::{Basis, Program, Simplex, Status};
use crate::engine::roles::{Budget, Finder, FinderSetup, Outcome};
use crate::model::matrix::Matrix;
use crate::presolve::{Coverage, Proof, slack};
use crate::sort;
use crate::tuning::tolerance::INTEGRALITY;

pub(super) struct Relaxation<'m> {
    setup: FinderSetup<'m>,
    /// `None` if the problem does not suit.
    program: Option<Program>,
    basis: Basis,
    /// The dive so far.
    chosen: Vec<u32>,
    excluded: Vec<u32>,
    /// For each step of the dive, the lengths of those two before it.
    steps: Vec<(usize, usize)>,
    failures: u32,
    dives: u64,
    ticks: u64,
    /// The ticks for which the first relaxation keeps its full weight.
    early_ticks: u64,
}

/// Colours are left out. Any costs would do; random ones keep the pivots from stalling.
fn program(matrix: &Matrix, seed: u64) -> Program {
    let mut rng = fastrand::Rng::with_seed(seed);
    let columns = matrix.options().map(|option| {
        let rows = option.iter().map(|&entry| (entry.item, matrix.weight(entry))).filter(|row| row.1 > 0);
        (rows.clone().count() as f64 * (1.0 + 1e-3 * rng.f64()), rows)
    });
    Program::new(matrix.items.iter().map(|item| (item.bounds(), 0.0)), columns)
}

/// Rounds a ray to the smallest whole weights that are a proof.
fn rounded(matrix: &Matrix, ray: &[f64]) -> Option<Proof> {
    let largest = ray.iter().fold(0.0, |largest: f64, weight| largest.max(weight.abs()));
    // The smallest is often 1 in the model's own terms, as an hour is beside a shift.
    let ratio = largest
        / ray.iter().map(|weight| weight.abs()).filter(|&size| size > 1e-9 * largest).fold(largest, f64::min);
    let mut scales = Vec::from_iter(
        (1..=12).chain([24, 60, 360, 5040, 1 << 20, 1 << 30]).map(f64::from).chain([ratio, 2.0 * ratio]),
    );
    sort::by(&mut scales, f64::total_cmp);
    scales.into_iter().find_map(|scale| {
        let weights = (0..).zip(ray).map(|(item, weight)| (item, (scale * weight / largest).round() as i64));
        let proof = Proof::Weights(weights.filter(|weight| weight.1 != 0).collect());
        proof.check(matrix).map(|_| proof)
    })
}

impl<'m> Relaxation<'m> {
    pub fn new(setup: FinderSetup<'m>) -> Self {
        let matrix = &setup.problem.matrix;
        let tuning = &setup.tuning.refutation;
        let suits = matrix.items.len() <= tuning.most_rows;
        let is_tight = suits && slack(matrix, &setup.tuning.presolve).is_some();
        Self {
            setup,
            program: suits.then(|| program(matrix, setup.seed)),
            basis: Basis::new(),
            chosen: Vec::new(),
            excluded: Vec::new(),
            steps: Vec::new(),
            failures: 0,
            dives: 0,
            ticks: 0,
            early_ticks: if is_tight { tuning.early_packing_ticks } else { tuning.early_ticks },
        }
    }

    /// Chooses the option that the relaxation has most of short of all or, if it has only whole ones, those.
    /// `false` if there is none to choose.
    fn descend(&mut self, coverage: &mut Coverage, mut support: Vec<(usize, f64)>) -> bool {
        let before = (self.chosen.len(), self.excluded.len());
        let is_whole = |value: f64| value > 1.0 - INTEGRALITY;
        sort::by(&mut support, |a, b| is_whole(a.1).cmp(&is_whole(b.1)).then(b.1.total_cmp(&a.1)));
        let is_integral = support.iter().all(|part| is_whole(part.1));
        let wanted = support.iter().take(if is_integral { usize::MAX } else { 1 });
        self.chosen.extend(wanted.map(|part| part.0 as u32).filter(|&option| coverage.choose(option)));
        self.steps.extend((self.chosen.len() > before.0).then_some(before));
        self.chosen.len() > before.0
    }

    /// Takes the last step back and excludes its first option, or begins another dive.
    fn back_out(&mut self) {
        self.failures += 1;
        match self.steps.pop() {
            Some((chosen, excluded)) if self.failures < self.setup.tuning.refutation.dive_failures => {
                self.excluded.truncate(excluded);
                self.excluded.extend(self.chosen.drain(chosen..).take(1));
            }
            _ => {
                let (dives, basis) = (self.dives + 1, std::mem::take(&mut self.basis));
                let setup = FinderSetup { seed: self.setup.seed.wrapping_add(dives << 32), ..self.setup };
                *self = Self { dives, basis, ..Self::new(setup) };
            }
        }
    }

    /// Solves the relaxation under the dive so far, or goes on with that for so many ticks, and takes the next step.
    fn step(&mut self, ticks: &mut u64, budget: &dyn Budget) -> Option<Outcome> {
        let problem = self.setup.problem;
        let Some(program) = &self.program else { return Some(Outcome::GaveUp) };
        let mut coverage = Coverage::of(&problem.matrix, self.chosen.iter().copied()).expect("they fit");
        let clashing = (0..problem.origin.len() as u32).filter(|&option| !coverage.fits(option));
        let closed = clashing.chain(self.chosen.iter().chain(&self.excluded).copied());
        let program = program.clone().with_rows(coverage.bounds());
        let mut simplex =
            Simplex::new(&program, std::mem::take(&mut self.basis), closed.map(|option| option as usize));
        let status = simplex.solve(f64::INFINITY, *ticks, &|| budget.must_stop());
        let spent = simplex.ticks() + 4 * program.size() as u64;
        budget.spend(spent);
        self.ticks += spent;
        *ticks = ticks.saturating_sub(spent);
        self.basis = simplex.basis().clone();
        match status {
            Status::Unfinished => {}
            Status::Infeasible(ray) if self.chosen.is_empty() && self.excluded.is_empty() => {
                let proof = rounded(&problem.matrix, &ray);
                return Some(proof.map_or(Outcome::GaveUp, |proof| Outcome::NoSolution(Some(proof))));
            }
            Status::Infeasible(_) => self.back_out(),
            Status::Optimal | Status::CutOff => {
                let has_moved = self.descend(&mut coverage, simplex.support());
                if coverage.is_complete() {
                    return Some(Outcome::found(problem, self.chosen.iter().copied()));
                } else if !has_moved {
                    self.back_out();
                }
            }
        }
        None
    }
}

impl Finder for Relaxation<'_> {
    fn advance(&mut self, mut ticks: u64, budget: &dyn Budget) -> Option<Outcome> {
        let mut outcome = None;
        while outcome.is_none() && ticks > 0 && !budget.must_stop() {
            outcome = self.step(&mut ticks, budget);
        }
        outcome
    }

    fn promise(&self) -> f64 {
        let tuning = &self.setup.tuning.refutation;
        let is_at_root = self.dives == 0 && self.failures == 0 && self.chosen.is_empty();
        if is_at_root && self.ticks < self.early_ticks {
            1.0
        } else {
            tuning.late_promise * tuning.dive_decay.powf(self.dives as f64)
        }
    }
}

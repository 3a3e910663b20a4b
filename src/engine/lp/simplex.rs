//! The dual simplex method, with steepest-edge pricing and a ratio test that flips bounds.
//!
//! Every variable has two bounds, so any basis is dual feasible once each other variable sits at the
//! bound that its reduced cost prefers. There is no first phase, and a search can start from any basis.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Program;
use super::factor::Factor;
use crate::tuning::tolerance::{FEASIBILITY, PIVOT};

/// The basic variables, each with the squared length of its row of the inverse.
pub(crate) type Basis = Vec<(u32, f32)>;

#[derive(Debug, PartialEq)]
pub(crate) enum Status {
    Optimal,
    /// The objective has passed the cutoff.
    CutOff,
    /// There is no solution, and the duals can go this way for ever.
    Infeasible(Vec<f64>),
    /// The ticks ran out.
    Unfinished,
}

#[derive(Clone)]
pub(crate) struct Simplex<'p> {
    program: &'p Program,
    upper: Vec<f64>,
    /// By row.
    basis: Basis,
    values: Vec<f64>,
    /// For each variable, the direction in which it can move: 1 from its lower bound, -1 from its upper, or 0
    /// if it is basic or fixed.
    directions: Vec<f64>,
    reduced: Vec<f64>,
    factor: Factor,
    upkeep: Upkeep,
    objective: f64,
    ticks: u64,
}

/// The basis is factored afresh once the factor's growth has cost as much as that takes.
#[derive(Clone, Default)]
struct Upkeep {
    factoring_ticks: u64,
    fresh_size: usize,
    growth_ticks: u64,
}

/// Vectors that a pivot works in.
struct WorkVectors {
    /// A row of the inverse, and of the tableau.
    inverse: Vec<f64>,
    tableau: Vec<f64>,
    column: Vec<f64>,
    /// The variables that the step of the duals passes, with their entries.
    passed: Vec<(usize, f64)>,
}

impl<'p> Simplex<'p> {
    /// Starts from some basic variables. The `closed` ones are held at 0.
    pub fn new(program: &'p Program, basis: Basis, closed: impl Iterator<Item = usize>) -> Self {
        let (upper, variables) = (program.upper.clone(), program.costs.len());
        let mut simplex = Self {
            program,
            upper,
            basis,
            values: Vec::new(),
            directions: vec![1.0; variables],
            reduced: vec![0.0; variables],
            factor: Factor::default(),
            upkeep: Upkeep::default(),
            objective: 0.0,
            ticks: 0,
        };
        closed.for_each(|column| simplex.upper[program.rows + column] = 0.0);
        simplex.refactor();
        simplex
    }

    /// Holds more columns at 0.
    pub fn close(&mut self, columns: impl Iterator<Item = usize>) {
        for variable in columns.map(|column| self.program.rows + column) {
            (self.upper[variable], self.directions[variable]) = (0.0, 0.0);
        }
        self.place();
    }

    pub fn objective(&self) -> f64 {
        self.objective
    }

    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The work so far.
    pub fn ticks(&self) -> u64 {
        self.ticks + self.factor.work
    }

    /// For each row, what its sum's reduced cost would be if the sum cost nothing.
    pub fn duals(&self) -> Vec<f64> {
        self.program
            .unscaled(self.reduced.iter().zip(&self.program.costs).map(|(reduced, cost)| reduced - cost))
    }

    /// Each column's reduced cost.
    pub fn reduced_costs(&self) -> &[f64] {
        &self.reduced[self.program.rows..]
    }

    /// The columns above 0 that are not closed, with their values.
    pub fn support(&self) -> Vec<(usize, f64)> {
        let rows = self.program.rows;
        let basic = self.basis.iter().zip(&self.values).map(|(basic, &value)| (basic.0 as usize, value));
        let raised = (rows..self.directions.len())
            .filter(|&variable| self.directions[variable] < 0.0)
            .map(|variable| (variable, 1.0));
        let counts = |&(variable, value): &(usize, f64)| {
            variable >= rows && value > 10.0 * FEASIBILITY && self.upper[variable] > 0.0
        };
        basic.chain(raised).filter(counts).map(|(variable, value)| (variable - rows, value)).collect()
    }

    /// Pivots for about so many ticks.
    pub fn solve(&mut self, cutoff: f64, ticks: u64, must_stop: &dyn Fn() -> bool) -> Status {
        let (rows, end) = (vec![0.0; self.program.rows], self.ticks().saturating_add(ticks));
        let mut work = WorkVectors {
            inverse: rows.clone(),
            tableau: vec![0.0; self.directions.len()],
            column: rows,
            passed: Vec::new(),
        };
        let mut checked = self.ticks();
        loop {
            if self.objective > cutoff {
                return Status::CutOff;
            }
            let Some((row, excess)) = self.leaving() else { return Status::Optimal };
            if self.ticks() > checked + 1_000_000 {
                checked = self.ticks();
                if must_stop() {
                    return Status::Unfinished;
                }
            }
            if self.ticks() > end {
                return Status::Unfinished;
            }
            work.inverse.fill(0.0);
            work.inverse[row] = 1.0;
            self.factor.solve_transposed(&mut work.inverse);
            let read = self.program.multiply(&work.inverse, &mut work.tableau);
            self.ticks += (200 + read + 3 * self.directions.len() + 10 * self.basis.len()) as u64;
            let Some(entering) = self.entering(excess, &mut work) else {
                return Status::Infeasible(
                    self.program.unscaled(work.inverse.iter().map(|value| value * excess.signum())),
                );
            };
            let is_accurate = self.pivot(row, excess, entering, &mut work);
            self.upkeep.growth_ticks += 2 * (self.factor.size() - self.upkeep.fresh_size) as u64;
            if !is_accurate || self.upkeep.growth_ticks > self.upkeep.factoring_ticks {
                self.refactor();
            }
        }
    }

    /// The row whose variable is furthest out of bounds, for the length of its edge, and by how much.
    fn leaving(&self) -> Option<(usize, f64)> {
        let (mut best, mut score) = (None, 0.0);
        for (row, (&(variable, weight), &value)) in self.basis.iter().zip(&self.values).enumerate() {
            let excess =
                value - value.max(self.program.lower[variable as usize]).min(self.upper[variable as usize]);
            if excess * excess > (score * f64::from(weight)).max(FEASIBILITY * FEASIBILITY) {
                (best, score) = (Some((row, excess)), excess * excess / f64::from(weight));
            }
        }
        best
    }

    fn range(&self, variable: usize) -> f64 {
        self.upper[variable] - self.program.lower[variable]
    }

    /// Steps the duals past variables, which go to their other bounds, while the objective still rises.
    fn entering(&self, excess: f64, work: &mut WorkVectors) -> Option<usize> {
        let (sign, mut slope) = (excess.signum(), excess.abs() - FEASIBILITY / 2.0);
        let (mut breaks, mut furthest) = (Vec::new(), f64::INFINITY);
        for (variable, ((entry, direction), reduced)) in
            work.tableau.iter().zip(&self.directions).zip(&self.reduced).enumerate()
        {
            let (entry, room) = (sign * entry * direction, reduced * direction);
            if (entry > PIVOT) & (room <= furthest * entry) {
                let step = if room > 0.0 { room / entry } else { 0.0 };
                // Positive floats are in the order of their bits.
                breaks.push(Reverse((step.to_bits(), variable)));
                if entry * self.range(variable) >= slope {
                    furthest = step * (1.0 + 1e-12);
                }
            }
        }
        let mut breaks = BinaryHeap::from(breaks);
        work.passed.clear();
        while slope > 0.0 {
            let Reverse((_, variable)) = breaks.pop()?;
            work.passed.push((variable, work.tableau[variable].abs()));
            slope -= work.tableau[variable].abs() * self.range(variable);
        }
        // A shorter step is better than a small pivot.
        let largest = work.passed.iter().fold(0.0, |largest: f64, passed| largest.max(passed.1));
        std::iter::from_fn(|| work.passed.pop())
            .find(|passed| passed.1 >= 0.05 * largest)
            .map(|passed| passed.0)
    }

    /// Returns whether the two ways of working out the pivot agree.
    fn pivot(&mut self, row: usize, excess: f64, entering: usize, work: &mut WorkVectors) -> bool {
        let WorkVectors { inverse, tableau, column, passed } = work;
        let leaving = self.basis[row].0 as usize;
        let step = self.reduced[entering] / tableau[entering];
        let bound = self.values[row] - excess;
        self.reduced.iter_mut().zip(&*tableau).for_each(|(reduced, entry)| *reduced -= step * entry);
        self.objective += step * excess;
        if !passed.is_empty() {
            column.fill(0.0);
            for &(variable, _) in &*passed {
                let change = self.directions[variable] * self.range(variable);
                self.directions[variable] *= -1.0;
                self.objective += change * self.reduced[variable];
                self.program.for_each_entry(variable, |row, entry| column[row] += change * entry);
            }
            self.factor.solve(column);
            self.values.iter_mut().zip(&*column).for_each(|(value, change)| *value -= change);
        }

        column.fill(0.0);
        self.program.for_each_entry(entering, |row, entry| column[row] = entry);
        self.factor.solve(column);
        let (pivot, weight) = (column[row], inverse.iter().map(|value| value * value).sum::<f64>());
        let (change, start) = ((self.values[row] - bound) / pivot, self.resting(entering));
        self.factor.solve(inverse);
        for (((basic, value), entry), overlap) in
            self.basis.iter_mut().zip(&mut self.values).zip(&*column).zip(&*inverse)
        {
            let ratio = entry / pivot;
            *value -= change * entry;
            basic.1 =
                (f64::from(basic.1) + ratio * (ratio * weight - 2.0 * overlap)).clamp(1e-4, 1e30) as f32;
        }
        (self.basis[row], self.values[row]) =
            ((entering as u32, (weight / (pivot * pivot)) as f32), start + change);
        (self.directions[entering], self.reduced[entering]) = (0.0, 0.0);
        self.directions[leaving] = if self.range(leaving) > 0.0 { -excess.signum() } else { 0.0 };
        self.factor.replace(row, column);
        (pivot - tableau[entering]).abs() < 1e-6 * pivot.abs()
    }

    /// The value of a variable that is not basic.
    fn resting(&self, variable: usize) -> f64 {
        if self.directions[variable] < 0.0 { self.upper[variable] } else { self.program.lower[variable] }
    }

    /// Factors the basis afresh, and works out all that follows from it.
    fn refactor(&mut self) {
        let (program, before) = (self.program, self.ticks());
        let (factor, owners) = Factor::new(program, self.basis.iter().map(|basic| basic.0 as usize));
        let weighed = |(variable, weight): (u32, f32)| (variable, if weight > 0.0 { weight } else { 1.0 });
        let basic = |(row, owner): (u32, Option<u32>)| {
            owner.map_or((row, 1.0), |index| weighed(self.basis[index as usize]))
        };
        self.basis = (0..).zip(owners).map(basic).collect();
        (self.ticks, self.factor) = (before + 3 * program.size() as u64, factor);

        let mut duals: Vec<f64> = self.basis.iter().map(|basic| program.costs[basic.0 as usize]).collect();
        self.factor.solve_transposed(&mut duals);
        program.multiply(&duals, &mut self.reduced);
        for (variable, &cost) in program.costs.iter().enumerate() {
            let reduced = cost - self.reduced[variable];
            self.reduced[variable] = reduced;
            if self.range(variable) <= 0.0 {
                self.directions[variable] = 0.0;
            } else if self.directions[variable] == 0.0
                || reduced * self.directions[variable] < -1e-10 * (1.0 + cost.abs())
            {
                self.directions[variable] = reduced.signum();
            }
        }
        for &(variable, _) in &self.basis {
            (self.directions[variable as usize], self.reduced[variable as usize]) = (0.0, 0.0);
        }
        self.place();
        self.upkeep = Upkeep {
            factoring_ticks: self.ticks() - before,
            fresh_size: self.factor.size(),
            growth_ticks: 0,
        };
    }

    /// Works out the basic variables and the objective from the others.
    fn place(&mut self) {
        let mut resting: Vec<f64> =
            (0..self.directions.len()).map(|variable| self.resting(variable)).collect();
        self.basis.iter().for_each(|basic| resting[basic.0 as usize] = 0.0);
        (self.values, self.objective) = (vec![0.0; self.program.rows], 0.0);
        for (variable, &value) in resting.iter().enumerate().filter(|(_, value)| **value != 0.0) {
            self.objective += value * self.reduced[variable];
            self.program.for_each_entry(variable, |row, entry| self.values[row] -= value * entry);
        }
        self.factor.solve(&mut self.values);
    }
}

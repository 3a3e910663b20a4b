//! Unit propagation over items, counters and clauses.

use super::clauses::{BINARY, Clauses, Watch};
use super::constraints::Constraints;
use super::literal::Literal;
use super::trail::{Reason, Trail};
use crate::model::matrix::Matrix;

/// A literal that is false, and the reason why it should be true.
pub(super) type Conflict = (Literal, Reason);

pub(super) struct Propagator {
    pub constraints: Constraints,
    pub clauses: Clauses,
    pub trail: Trail,
    /// The trail up to here has been propagated, and is in the counters.
    head: usize,
    pub ticks: u64,
}

/// Which of a counter's two rooms a true literal uses up.
fn side(literal: Literal) -> usize {
    usize::from(!literal.is_positive())
}

impl Propagator {
    /// `None` if the problem plainly has no solution. The matrix must be a residual one.
    pub fn new(matrix: &Matrix) -> Option<Self> {
        let mut all = Vec::new();
        let constraints =
            Constraints::new(matrix, |clause| all.push(smallvec::SmallVec::<[Literal; 4]>::from(clause)));
        let mut clauses = Clauses::new(constraints.variables);
        let mut trail = Trail::new(constraints.variables);
        for clause in all {
            match clause[..] {
                [unit] if trail.value(unit) == 0 => trail.assign(unit, Reason::Decision),
                [_] => {}
                _ => drop(clauses.add(&clause, 0)),
            }
        }
        let is_possible = constraints.counters.iter().all(|counter| counter.room[1] >= 0);
        is_possible.then_some(Self { constraints, clauses, trail, head: 0, ticks: 0 })
    }

    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(&literal) = self.trail.literals.get(self.head) {
            self.head += 1;
            self.ticks += 12;
            if !self.constraints.counters.is_empty() {
                self.count(literal)?;
            }
            if literal.is_positive() {
                self.exclude(literal)?;
            }
            self.visit_watches(!literal)?;
        }
        Ok(())
    }

    fn exclude(&mut self, chosen: Literal) -> Result<(), Conflict> {
        let Constraints { exclusive, exclusive_of, .. } = &self.constraints;
        for &row in exclusive_of.of(chosen.variable()) {
            self.ticks += 4 + 2 * exclusive.option(row).len() as u64;
            for entry in exclusive.option(row) {
                let excluded = Literal::new(entry.item, false);
                match self.trail.value(excluded) {
                    0 => self.trail.assign(excluded, Reason::Binary(!chosen)),
                    -1 if excluded != !chosen => return Err((excluded, Reason::Binary(!chosen))),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn count(&mut self, literal: Literal) -> Result<(), Conflict> {
        let Constraints { counters, counters_of, .. } = &mut self.constraints;
        let own = &counters_of[literal.variable()];
        for &(number, times) in own {
            let counter = &mut counters[number as usize];
            counter.room[side(literal)] -= i64::from(times);
            counter.counted[side(literal)].push((literal, times));
        }
        for &(number, _) in own {
            let counter = &counters[number as usize];
            let room = counter.room[side(literal)];
            self.ticks += 4;
            if room < 0 {
                return Err((!literal, Reason::Bound(number)));
            } else if room < counter.heaviest {
                self.ticks += 2 * counter.members.len() as u64;
                for &(variable, times) in &counter.members {
                    let implied = Literal::new(variable, !literal.is_positive());
                    if i64::from(times) > room && self.trail.value(implied) == 0 {
                        self.trail.assign(implied, Reason::Bound(number));
                    }
                }
            }
        }
        Ok(())
    }

    fn visit_watches(&mut self, falsified: Literal) -> Result<(), Conflict> {
        let Self { clauses: Clauses { words, watches: all }, trail, .. } = self;
        let mut watches = std::mem::take(&mut all[falsified.index()]);
        let mut ticks = 2 * watches.len();
        let mut result = Ok(());
        let mut kept = 0;
        let mut next = 0;
        while next < watches.len() && result.is_ok() {
            let Watch { blocker, clause } = watches[next];
            watches[kept] = watches[next];
            next += 1;
            kept += 1;
            if trail.value(blocker) > 0 {
                continue;
            }
            let (implied, reason) = if clause == BINARY {
                (blocker, Reason::Binary(falsified))
            } else {
                ticks += 22;
                let (cursor, literals) = Clauses::open(words, clause);
                let other = Literal(literals[0] ^ literals[1] ^ falsified.0);
                watches[kept - 1].blocker = other;
                if trail.value(other) > 0 {
                    continue;
                }
                let is_usable = |&word: &u32| trail.value(Literal(word)) >= 0;
                let start = *cursor as usize;
                let later = literals[start..].iter().position(is_usable).map(|place| start + place);
                let found =
                    later.or_else(|| literals[2..start].iter().position(is_usable).map(|place| 2 + place));
                literals[0] = other.0;
                if let Some(place) = found {
                    *cursor = place as u32;
                    literals[1] = std::mem::replace(&mut literals[place], falsified.0);
                    all[literals[1] as usize].push(Watch { blocker: other, clause });
                    kept -= 1;
                    continue;
                }
                literals[1] = falsified.0;
                ticks += literals.len();
                (other, Reason::Clause(clause))
            };
            if trail.value(implied) < 0 {
                result = Err((implied, reason))
            } else {
                trail.assign(implied, reason)
            }
        }
        watches.drain(kept..next);
        all[falsified.index()] = watches;
        self.ticks += ticks as u64;
        result
    }

    /// Calls `visit` with the false literals that make one true, or would if it were not false. Bounds are explained only now.
    #[inline(always)]
    pub fn explain(&self, implied: Literal, reason: Reason, mut visit: impl FnMut(Literal) -> bool) -> bool {
        match reason {
            Reason::Decision => false,
            Reason::Binary(other) => visit(other),
            Reason::Clause(clause) => self.clauses.literals(clause).skip(1).all(visit),
            Reason::Bound(number) => {
                let place = self.trail.of(implied).place;
                let counter = &self.constraints.counters[number as usize];
                let counted = counter.counted[side(!implied)].iter();
                let mut earlier = counted.take_while(|other| self.trail.of(other.0).place < place);
                if counter.heaviest > 1 {
                    self.largest_terms(implied, number, earlier.copied().collect())
                        .iter()
                        .all(|other| visit(!other.0))
                } else {
                    earlier.all(|other| visit(!other.0))
                }
            }
        }
    }

    /// Of the literals that have used up a counter's room for one, as few as do that.
    fn largest_terms(
        &self,
        implied: Literal,
        number: u32,
        mut terms: Vec<(Literal, u32)>,
    ) -> Vec<(Literal, u32)> {
        let Constraints { counters, counters_of, .. } = &self.constraints;
        let own = counters_of[implied.variable()].iter().find(|own| own.0 == number).map_or(0, |own| own.1);
        let mut room = counters[number as usize].capacity[side(!implied)] - i64::from(own);
        crate::sort::by_key(&mut terms, |term| std::cmp::Reverse(term.1));
        terms.retain(|term| {
            let is_needed = room >= 0;
            room -= i64::from(term.1);
            is_needed
        });
        terms
    }

    /// Undoes the levels above one, which must not be the current one.
    pub fn backtrack(&mut self, level: u32) {
        let start = self.trail.starts[level as usize];
        let Constraints { counters, counters_of, .. } = &mut self.constraints;
        if !counters.is_empty() {
            for &literal in &self.trail.literals[start..self.head] {
                for &(number, times) in &counters_of[literal.variable()] {
                    let counter = &mut counters[number as usize];
                    counter.room[side(literal)] += i64::from(times);
                    counter.counted[side(literal)].pop();
                }
            }
        }
        self.head = start;
        self.trail.truncate(level);
    }
}

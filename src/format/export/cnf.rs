//! DIMACS CNF. Each helper variable is defined as a function of the options', so that the formula
//! has exactly one model for each solution.

use std::io::{self, Write};

use super::claims::claims;
use super::comments::BANNER;
use crate::limits;
use crate::model::Model;
use crate::model::matrix::{Columns, Item};

/// Up to so many literals, a clause for each pair is the better way to say "at most one".
const PAIRWISE: usize = 8;
/// Literals for the constants, which are each other's negations.
const TRUE: i64 = i64::MAX;
const FALSE: i64 = -TRUE;

struct Formula<'a> {
    out: &'a mut dyn Write,
    variables: i64,
    clauses: u64,
}

pub(super) fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    let matrix = model.matrix();
    let counter = |((item, size), total): ((&Item, u32), u64)| {
        let [lo, hi] = <[u32; 2]>::from(item.bounds()).map(u64::from);
        if item.is_primary() && lo <= total { u64::from(size) * if hi < total { hi } else { lo } } else { 0 }
    };
    let counters = matrix.items.iter().zip(matrix.column_sizes()).zip(matrix.column_totals()).map(counter);
    if counters.fold(0, u64::saturating_add) > limits::COUNTERS {
        return Err(io::Error::other(format!(
            "the bounds need more than {} variables in CNF",
            limits::COUNTERS
        )));
    }
    // The header has the sizes, so a first pass only counts.
    let (variables, clauses) = encode(model, &mut io::sink())?;
    writeln!(
        out,
        "c {BANNER}\nc Variable 8 is option 7, from 0. Those above {} follow from the options.",
        model.option_count()
    )?;
    writeln!(out, "p cnf {variables} {clauses}")?;
    encode(model, out).map(drop)
}

fn encode(model: &Model, out: &mut dyn Write) -> io::Result<(i64, u64)> {
    let (matrix, columns) = (model.matrix(), Columns::new(model.matrix()));
    let mut formula = Formula { out, variables: matrix.option_count() as i64, clauses: 0 };
    let literals = |options: &[u32]| Vec::from_iter(options.iter().map(|&option| i64::from(option) + 1));
    model.idle_options().try_for_each(|option| formula.clause(&[-1 - option as i64]))?;
    for (item, &kind) in matrix.items.iter().enumerate() {
        match kind {
            Item::Primary { lo, hi } => {
                let term = |(option, weight): (u32, u32)| (i64::from(option) + 1, weight as usize);
                formula.between(
                    &Vec::from_iter(columns.marked(matrix, item).map(term)),
                    lo as usize,
                    hi as usize,
                )?
            }
            Item::Secondary => {
                let claims = claims(matrix, &columns, item);
                let claims: io::Result<Vec<_>> =
                    claims.iter().map(|group| Ok((formula.any(&literals(group))?, 1))).collect();
                formula.between(&claims?, 0, 1)?;
            }
        }
    }
    Ok((formula.variables, formula.clauses))
}

impl Formula<'_> {
    fn clause(&mut self, literals: &[i64]) -> io::Result<()> {
        if literals.contains(&TRUE) {
            return Ok(());
        }
        // Not every solver takes an empty clause.
        if literals.iter().all(|&literal| literal == FALSE) {
            let variable = self.fresh();
            return self.clause(&[variable]).and_then(|()| self.clause(&[-variable]));
        }
        self.clauses += 1;
        literals
            .iter()
            .filter(|&&literal| literal != FALSE)
            .try_for_each(|literal| write!(self.out, "{literal} "))?;
        writeln!(self.out, "0")
    }

    fn fresh(&mut self) -> i64 {
        self.variables += 1;
        self.variables
    }

    /// A literal that is true just when one of these is.
    fn any(&mut self, literals: &[i64]) -> io::Result<i64> {
        if let [only] = literals {
            return Ok(*only);
        }
        let any = self.fresh();
        literals.iter().try_for_each(|literal| self.clause(&[-literal, any]))?;
        self.clause(&[literals, &[-any]].concat()).map(|()| any)
    }

    /// Says that the weights of the true literals add up to from `lo` to `hi`.
    fn between(&mut self, terms: &[(i64, usize)], lo: usize, hi: usize) -> io::Result<()> {
        let literals = Vec::from_iter(terms.iter().map(|term| term.0));
        let total = terms.iter().map(|term| term.1).fold(0, usize::saturating_add);
        if lo > total || lo == 1 {
            self.clause(if lo == 1 { &literals } else { &[] })?;
        }
        if lo > total || lo <= 1 && hi >= total {
            return Ok(());
        } else if lo <= 1 && hi == 1 && total == literals.len() && total <= PAIRWISE {
            let mut pairs = literals
                .iter()
                .enumerate()
                .flat_map(|(place, a)| literals[..place].iter().map(move |b| [-a, -b]));
            return pairs.try_for_each(|pair| self.clause(&pair));
        }
        // A unary counter: `reached[k]` says that the true literals so far weigh at least `k`.
        let mut reached = vec![FALSE; if hi < total { hi } else { lo } + 1];
        reached[0] = TRUE;
        let mut seen = 0usize;
        for &(literal, weight) in terms {
            if hi < total {
                self.clause(&[-literal, -reached[(hi + 1).saturating_sub(weight)]])?;
            }
            seen = seen.saturating_add(weight).min(reached.len() - 1);
            for k in (1..=seen).rev() {
                let (now, before, below) = (self.fresh(), reached[k], reached[k.saturating_sub(weight)]);
                self.clause(&[-before, now])?;
                self.clause(&[-literal, -below, now])?;
                self.clause(&[-now, before, literal])?;
                self.clause(&[-now, before, below])?;
                reached[k] = now;
            }
        }
        self.clause(&[reached[lo]])
    }
}

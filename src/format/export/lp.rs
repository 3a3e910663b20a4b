//! An integer program, in CPLEX LP format.

use std::io::{self, Write};

use super::claims::claims;
use super::comments::{BANNER, explain};
use crate::decimal::Decimal;
use crate::model::Model;
use crate::model::matrix::{Columns, Item, NO_TOP};

/// Writes a named sum, a few terms to a line. Its factors are in units of a decimal place. `one` is a variable fixed at 1, so no sum is empty.
fn sum(
    out: &mut dyn Write,
    name: &str,
    (terms, places): (impl Iterator<Item = (i64, String)>, u32),
    end: &str,
) -> io::Result<()> {
    let mut terms = terms.peekable();
    write!(out, " {name}:{}", if terms.peek().is_none() { " 0 one" } else { "" })?;
    for (index, (factor, variable)) in terms.enumerate() {
        let (space, sign) = (if index % 6 == 5 { "\n   " } else { " " }, if factor < 0 { '-' } else { '+' });
        match Decimal::trimmed(factor.abs(), places) {
            size if size == 1.into() => write!(out, "{space}{sign} {variable}")?,
            size => write!(out, "{space}{sign} {size} {variable}")?,
        }
    }
    writeln!(out, "{end}")
}

pub(super) fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    let (matrix, x) = (model.matrix(), |option: &u32| format!("x{option}"));
    let (columns, options) = (Columns::new(matrix), || 0..matrix.option_count() as u32);
    writeln!(out, "\\ {BANNER}\n\\ x7 is option 7, from 0. Rows that begin with i7 are for item 7.")?;
    (0..matrix.items.len())
        .try_for_each(|item| explain(out, "\\", &format!("i{item}"), model.item_name(item)))?;
    writeln!(out, "Minimize")?;
    let costs = options().map(|option| (model.cost(option as usize), x(&option)));
    sum(out, "cost", (costs.chain([(model.fixed_cost(), "one".into())]), model.cost_places()), "")?;

    writeln!(out, "Subject To\n fixed: + one = 1")?;
    let mut colours = 0;
    for (item, &kind) in matrix.items.iter().enumerate() {
        let terms = || (columns.marked(matrix, item).map(|(option, weight)| (weight.into(), x(&option))), 0);
        match kind {
            Item::Primary { lo, hi } if lo == hi => {
                sum(out, &format!("i{item}"), terms(), &format!(" = {lo}"))?
            }
            Item::Primary { lo, hi } => {
                sum(out, &format!("i{item}_lo"), terms(), &format!(" >= {lo}"))?;
                if hi != NO_TOP {
                    sum(out, &format!("i{item}_hi"), terms(), &format!(" <= {hi}"))?;
                }
            }
            // A colour that several options give has a variable, which is at least each of theirs.
            Item::Secondary => {
                let mut terms = Vec::new();
                for group in claims(matrix, &columns, item) {
                    terms.push((1, if let [only] = &group[..] { x(only) } else { format!("c{colours}") }));
                    if group.len() > 1 {
                        group.iter().try_for_each(|option| {
                            writeln!(out, " i{item}_{option}: + x{option} - c{colours} <= 0")
                        })?;
                        colours += 1;
                    }
                }
                sum(out, &format!("i{item}"), (terms.into_iter(), 0), " <= 1")?;
            }
        }
    }
    model.idle_options().try_for_each(|option| writeln!(out, " never{option}: + x{option} = 0"))?;
    writeln!(out, "Binary\n one")?;
    options().try_for_each(|option| writeln!(out, " x{option}"))?;
    writeln!(out, "End")
}

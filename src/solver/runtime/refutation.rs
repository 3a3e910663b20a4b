//! A proof that there is no solution, in words.

use std::fmt::{self, Write};

use crate::error::quoted;
use crate::escape::printable;
use crate::model::Model;
use crate::presolve::{Proof, Shortfall};
use crate::sort;

/// The items of one kind, and the kinds, that are listed unless all are asked for.
const LISTED: usize = 24;
/// The items that a sentence names.
const NAMED: usize = 3;

/// Why a model has no solution; see [`Event::Refuted`](crate::Event::Refuted). It has been checked in exact integers.
///
/// It displays as a sentence about the model's items, and then the figures behind that, with long lists cut short. With
/// `{:#}` they are whole. [`Problem::explain`](crate::Problem::explain) draws them on a puzzle's board.
#[derive(Clone, Debug)]
pub struct Refutation {
    model: Model,
    proof: Proof,
    shortfall: Shortfall,
}

impl Refutation {
    pub(super) fn new(model: &Model, proof: Proof) -> Option<Self> {
        let has_names = model.item_count() == model.matrix().items.len();
        let shortfall = proof.check(model.matrix())?;
        has_names.then(|| Self { model: model.clone(), proof, shortfall })
    }

    /// The items that it is about, each with what one cover of it counts for. The highest come first.
    pub(crate) fn values(&self) -> Vec<(u32, i64)> {
        let mut values = match &self.proof {
            Proof::Weights(weights) | Proof::Congruence { weights, .. } => weights.clone(),
            Proof::Barrier(items) => items.iter().map(|&item| (item, 1)).collect(),
        };
        sort::by_key(&mut values, |&(item, value)| (std::cmp::Reverse(value), item));
        values
    }

    /// Whether the values matter, and not only which items have one.
    pub(crate) fn has_values(&self) -> bool {
        matches!(self.proof, Proof::Weights(_) | Proof::Congruence { modulus: 3.., .. })
    }

    /// The argument, which ends where the items' values can follow. `describe` names some items, as the subject of a sentence.
    pub(crate) fn argument(&self, describe: &dyn Fn(&[u32]) -> String) -> String {
        let (values, Shortfall { needed, available }) = (self.values(), self.shortfall);
        let items =
            |sign: i64| Vec::from_iter(values.iter().filter(|own| own.1.signum() == sign).map(|own| own.0));
        let all = || describe(&Vec::from_iter(values.iter().map(|own| own.0)));
        match &self.proof {
            Proof::Weights(_) => {
                let bounds = |item: u32| self.model.matrix().items[item as usize].bounds();
                let wanted = values
                    .iter()
                    .filter(|own| own.1 > 0)
                    .map(|own| i128::from(own.1) * i128::from(bounds(own.0).0));
                let wanted: i128 = wanted.sum();
                let (needy, used) = (items(1), items(-1));
                let verb =
                    |items: &[u32], [one, many]: [&'static str; 2]| if items.len() == 1 { one } else { many };
                let demand =
                    format!("{} {} {wanted} in all", describe(&needy), verb(&needy, ["needs", "need"]));
                let supply = format!(
                    "{}, which {} only {}",
                    describe(&used),
                    verb(&used, ["has", "have"]),
                    wanted - needed
                );
                let matrix = self.model.matrix();
                let is_coloured = |&entry| matrix.is_coloured(entry);
                let aside = if matrix.entries().iter().any(is_coloured) { " without a colour" } else { "" };
                let (sentence, options) = match (used.is_empty(), available) {
                    (true, _) => {
                        (format!("{demand}, but all options together bring only {available}"), String::new())
                    }
                    (_, 0) => (
                        format!("{demand}, and that must come from {supply}"),
                        ", and no option's total is above 0".into(),
                    ),
                    _ => (
                        format!(
                            "{demand}, and at least {} of that must come from {supply}",
                            wanted - available
                        ),
                        format!(", and the options whose totals are above 0 come to {available}"),
                    ),
                };
                format!("{sentence}\neach cover{aside} counts as below{options}")
            }
            Proof::Congruence { modulus: 2, .. } => {
                format!("every option covers {} an even number of times, but the total must be odd", all())
            }
            Proof::Congruence { modulus, .. } => format!(
                "every option brings {} a multiple of {modulus}, but the total must be {needed} more than a multiple\n\
                 each cover counts as below",
                all()
            ),
            Proof::Barrier(_) if values.is_empty() => {
                "the options pair items off, but some connected group of items has an odd number of them"
                    .into()
            }
            Proof::Barrier(_) => format!(
                "the options pair items off. Without {}, {needed} groups of an odd size are left, and each needs one of those",
                all()
            ),
        }
    }

    /// A few of some items by name, and the number of the others.
    pub(crate) fn name_some(&self, items: &[u32]) -> String {
        let shown = if items.len() > NAMED + 1 { NAMED } else { items.len() };
        let mut names =
            Vec::from_iter(items[..shown].iter().map(|&item| quoted(self.model.item_name(item as usize))));
        names.extend((shown < items.len()).then(|| format!("{} more items", items.len() - shown)));
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }

    /// A line for each value, with its items. Each begins with a line break.
    pub(crate) fn table(&self, values: &[(u32, i64)], is_whole: bool) -> String {
        let most = if is_whole { usize::MAX } else { LISTED };
        let mut text = String::new();
        let mut rows = values.chunk_by(|a, b| a.1 == b.1);
        for row in rows.by_ref().take(most) {
            let _ = write!(text, "\n  {:3}:", row[0].1);
            for &(item, _) in row.iter().take(most) {
                text.extend([" ", &printable(self.model.item_name(item as usize))]);
            }
            text.extend((row.len() > most).then(|| format!(" and {} more", row.len() - most)));
        }
        text.extend(
            Some(rows.count()).filter(|&rest| rest > 0).map(|rest| format!("\n  and {rest} more values")),
        );
        text
    }
}

impl fmt::Display for Refutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.argument(&|items| self.name_some(items)))?;
        f.write_str(&self.table(&self.values(), f.alternate()))
    }
}

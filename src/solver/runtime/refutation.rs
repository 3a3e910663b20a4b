//! A proof that there is no solution, in words.

use std::collections::BTreeMap;
use std::fmt;

use crate::escape::printable;
use crate::model::Model;
use crate::presolve::{Proof, Shortfall};

/// The items of one kind, and the weights, that are shown unless all are asked for.
const SHOWN: usize = 24;

/// Why a model has no solution; see [`Event::Refuted`](crate::Event::Refuted). It has been checked in exact integers.
///
/// It displays as an argument about the model's items, with long lists cut short. With `{:#}` they are whole.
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

    fn list(&self, f: &mut fmt::Formatter<'_>, items: &[u32]) -> fmt::Result {
        let mut items = items.to_vec();
        items.sort_unstable();
        let shown = if f.alternate() { items.len() } else { items.len().min(SHOWN) };
        items[..shown]
            .iter()
            .try_for_each(|&item| write!(f, " {}", printable(self.model.item_name(item as usize))))?;
        if shown < items.len() { write!(f, " and {} more", items.len() - shown) } else { Ok(()) }
    }

    fn table(&self, f: &mut fmt::Formatter<'_>, weights: &[(u32, i64)]) -> fmt::Result {
        let mut by_weight = BTreeMap::<i64, Vec<u32>>::new();
        weights.iter().for_each(|&(item, weight)| by_weight.entry(weight).or_default().push(item));
        let shown = if f.alternate() { by_weight.len() } else { by_weight.len().min(SHOWN) };
        for (weight, items) in by_weight.iter().rev().take(shown) {
            write!(f, "\n  {weight:3}:")?;
            self.list(f, items)?;
        }
        if shown < by_weight.len() {
            write!(f, "\n  and {} more weights", by_weight.len() - shown)
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Refutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shortfall { needed, available } = self.shortfall;
        match &self.proof {
            Proof::Weights(weights) => {
                write!(
                    f,
                    "with the weights below, covering the items as their bounds ask comes to at least {needed}, but "
                )?;
                match available {
                    0 => f.write_str("no option weighs more than 0")?,
                    _ => write!(f, "the options that weigh more than 0 come to only {available}")?,
                }
                let matrix = self.model.matrix();
                if matrix.entries().iter().any(|&entry| matrix.is_coloured(entry)) {
                    f.write_str(", not counting items to which they give a colour")?;
                }
                self.table(f, weights)
            }
            Proof::Congruence { weights, modulus: 2 } => {
                f.write_str("every option has an even number of the items below, but those must be covered an odd number of times in all\n ")?;
                self.list(f, &Vec::from_iter(weights.iter().map(|weight| weight.0)))
            }
            Proof::Congruence { weights, modulus } => {
                write!(
                    f,
                    "with the weights below, every option weighs a multiple of {modulus}, but the items come to {needed} more than one"
                )?;
                self.table(f, weights)
            }
            Proof::Barrier(items) if items.is_empty() => f.write_str(
                "the options pair items off, but some connected group of items has an odd number of them",
            ),
            Proof::Barrier(items) => {
                write!(
                    f,
                    "the options pair items off. Without the {available} below, {needed} groups of an odd size are left, and each needs one of those\n "
                )?;
                self.list(f, items)
            }
        }
    }
}

//! A count as a sum of products, for counting, estimating and splitting.
//!
//! By Burnside's lemma, the classes of solutions number the mean of those that each symmetry fixes. Each
//! such *term* is in turn the product of the counts of its matrix's components.

use std::borrow::Cow;

use super::query::Query;
use crate::error::Result;
use crate::model::matrix::Matrix;
use crate::presolve::{Residual, components};
use crate::solver::context::{Context, Instance};
use crate::symmetry::fixed_by;

pub(super) struct Term<'a> {
    pub instance: Instance<'a>,
    /// The symmetries that it stands for, which all fix as many solutions.
    pub weight: usize,
}

/// The terms whose weighted counts add up to the answer times [`Query::class_order`]. The first is of all solutions.
pub(super) fn terms(query: &Query) -> impl Iterator<Item = Term<'_>> {
    let fixed = query.classes.iter().flat_map(move |group| {
        group.families().skip(1).map(move |(images, weight)| {
            let matrix = Cow::Owned(fixed_by(query.model.matrix(), &images));
            Term { instance: Instance::new(matrix, None, query.is_unsolvable), weight }
        })
    });
    std::iter::once(Term { instance: query.instance(), weight: 1 }).chain(fixed)
}

pub(super) enum Factors {
    /// It plainly has no solution.
    Zero,
    /// The problem is counted whole, and this is its residual.
    Whole(Residual),
    Components(Vec<Matrix>),
}

pub(super) fn factorise(context: &Context, instance: &Instance, may_split: bool) -> Result<Factors> {
    let Some(whole) = instance.residual(context)? else { return Ok(Factors::Zero) };
    let parts = if may_split { components(&whole.matrix) } else { None };
    Ok(parts.map_or(Factors::Whole(whole), Factors::Components))
}

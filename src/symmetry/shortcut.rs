//! How a count's sweep uses symmetry. Either way recasts the problem as another that a plain sweep can take.
//!
//! Saved sweeps hold their shortcut, so what each makes of a matrix is permanent.

use num_bigint::BigUint;

use super::anchor::Anchor;
use super::group::Group;
use super::mirror::Mirror;
use super::recast::Recast;
use crate::model::matrix::Matrix;
use crate::presolve::{Residual, spread_items};
use crate::tuning::Tuning;

pub(crate) enum Shortcut {
    Anchor(Anchor),
    Mirror(Mirror),
}

impl Shortcut {
    /// The best for a sweep in this order. The group is of the problem that `whole` is the residual of.
    pub fn find(whole: &Residual, ranks: &[u32], group: &Group, tuning: &Tuning) -> Option<Self> {
        let restricted;
        let group = if group.permutations().first()?.len() == whole.origin.len() {
            group
        } else {
            let own = |option: u32| whole.origin.binary_search(&option).ok().map(|own| own as u32);
            let restrict =
                |element| whole.origin.iter().map(|&option| own(group.apply(element, option))).collect();
            restricted = Group::new(group.elements().map(restrict).collect::<Option<_>>()?);
            &restricted
        };
        let matrix = &whole.matrix;
        let is_spread = spread_items(matrix, ranks);
        if let Some(anchor) = Anchor::find(matrix, ranks, group, &is_spread) {
            return Some(Self::Anchor(anchor));
        }
        // A sweep with hubs keeps its states in lists, which gain more than halving does.
        let hubs = matrix.items.iter().zip(&is_spread).filter(|item| *item.1);
        let has_hubs = hubs.map(|hub| f64::from(hub.0.need()) + 1.0).product::<f64>()
            >= tuning.frontier.least_indices.into();
        if has_hubs { None } else { Mirror::find(matrix, ranks, group, &tuning.symmetry).map(Self::Mirror) }
    }

    /// `None` if it is not for this problem, or if that plainly has no solution.
    pub fn recast(&self, matrix: &Matrix, ranks: &[u32]) -> Option<Recast> {
        match self {
            Self::Anchor(anchor) => anchor.recast(matrix, ranks),
            Self::Mirror(mirror) => mirror.recast(matrix, ranks),
        }
    }

    /// From the [odds](crate::engine::sweep_odds) of the recast problem, numbers for the matrix's options that
    /// add up to as much as its own do over each orbit, but for the factor.
    pub fn odds(&self, matrix: &Matrix, recast: Vec<BigUint>) -> Option<Vec<BigUint>> {
        let mut odds = vec![BigUint::ZERO; matrix.option_count()];
        match self {
            Self::Anchor(anchor) => {
                anchor
                    .origin(matrix)?
                    .into_iter()
                    .zip(recast)
                    .for_each(|(option, own)| odds[option as usize] += own);
            }
            Self::Mirror(Mirror { images }) => {
                for (option, &image) in images.iter().enumerate() {
                    odds[option] = (&recast[option]).max(&recast[image as usize]).clone();
                }
            }
        }
        Some(odds)
    }

    /// Its method, in words for the user.
    pub fn description(&self) -> &'static str {
        match self {
            Self::Anchor(_) => "keeps one option of each class for an item that symmetries fix",
            Self::Mirror(_) => "meets in the middle, since a symmetry reverses its order",
        }
    }

    /// 0, the item, the factor and the copies; or 1 and the images.
    pub fn numbers(&self) -> Vec<u32> {
        match self {
            Self::Anchor(Anchor { item, factor, copies }) => [&[0, *item, *factor], &copies[..]].concat(),
            Self::Mirror(Mirror { images }) => [&[1], &images[..]].concat(),
        }
    }

    pub fn from_numbers(numbers: &[u32]) -> Option<Self> {
        match *numbers {
            [0, item, factor, ref copies @ ..] => {
                Some(Self::Anchor(Anchor { item, factor, copies: copies.into() }))
            }
            [1, ref images @ ..] => Some(Self::Mirror(Mirror { images: images.into() })),
            _ => None,
        }
    }
}

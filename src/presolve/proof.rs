//! Short proofs that a problem has no solution, and their checker. It shares no code with whatever found them.

use super::components::leader;
use super::residual::Coverage;
use crate::model::matrix::{Entry, Item, Matrix};

/// Items that are not listed weigh nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Proof {
    /// The items' bounds ask for more weight than all options together can bring (Farkas). An entry with a
    /// colour weighs nothing.
    Weights(Vec<(u32, i64)>),
    /// Every option weighs a multiple of the modulus, but the items, each as often as it must be covered, do not.
    Congruence { weights: Vec<(u32, i64)>, modulus: i64 },
    /// Options have at most two items. Without these items, the rest fall into more odd groups than these could
    /// each take one from (Tutte).
    Barrier(Vec<u32>),
}

/// The two numbers that a proof sets against each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shortfall {
    pub needed: i128,
    pub available: i128,
}

impl Proof {
    /// The same proof with other numbers for its items.
    pub fn renumbered(mut self, numbers: &[u32]) -> Self {
        match &mut self {
            Self::Weights(weights) | Self::Congruence { weights, .. } => {
                weights.iter_mut().for_each(|(item, _)| *item = numbers[*item as usize]);
            }
            Self::Barrier(items) => items.iter_mut().for_each(|item| *item = numbers[*item as usize]),
        }
        self
    }

    /// `None` unless it proves that this matrix has no solution. All arithmetic is exact.
    pub fn check(&self, matrix: &Matrix) -> Option<Shortfall> {
        let empty = Coverage::of(matrix, [])?;
        let usable = (0..matrix.option_count() as u32)
            .filter(|&option| matrix.is_choosable(option) && empty.fits(option));
        let options = usable.map(|option| matrix.option(option));
        match self {
            Self::Weights(weights) => check_weights(matrix, options, &by_item(matrix, weights)?),
            Self::Congruence { weights, modulus } => {
                check_congruence(matrix, options, &by_item(matrix, weights)?, *modulus)
            }
            Self::Barrier(items) => check_barrier(matrix, options, items),
        }
    }
}

fn by_item(matrix: &Matrix, listed: &[(u32, i64)]) -> Option<Vec<i128>> {
    let mut weights = vec![0; matrix.items.len()];
    for &(item, weight) in listed {
        *weights.get_mut(item as usize)? = i32::try_from(weight).ok()?.into();
    }
    Some(weights)
}

fn weight(matrix: &Matrix, option: &[Entry], weights: &[i128]) -> i128 {
    option.iter().map(|&entry| weights[entry.item()] * i128::from(matrix.weight(entry))).sum()
}

fn check_weights<'m>(
    matrix: &Matrix,
    options: impl Iterator<Item = &'m [Entry]>,
    weights: &[i128],
) -> Option<Shortfall> {
    let least = |(&item, &weight): (&Item, &i128)| {
        weight * i128::from(if weight > 0 { item.bounds().0 } else { item.bounds().1 })
    };
    let needed = matrix.items.iter().zip(weights).map(least).sum();
    let available = options.map(|option| weight(matrix, option, weights).max(0)).sum();
    (needed > available).then_some(Shortfall { needed, available })
}

fn check_congruence<'m>(
    matrix: &Matrix,
    mut options: impl Iterator<Item = &'m [Entry]>,
    weights: &[i128],
    modulus: i64,
) -> Option<Shortfall> {
    let mut total = 0;
    for (&item, &weight) in matrix.items.iter().zip(weights).filter(|(_, weight)| **weight != 0) {
        let (lo, hi) = item.bounds();
        total += (lo == hi).then_some(weight * i128::from(lo))?;
    }
    let needed = total.checked_rem_euclid(modulus.into())?;
    let is_sound = options.all(|option| weight(matrix, option, weights) % i128::from(modulus) == 0);
    (is_sound && needed != 0).then_some(Shortfall { needed, available: 0 })
}

fn check_barrier<'m>(
    matrix: &Matrix,
    options: impl Iterator<Item = &'m [Entry]>,
    barrier: &[u32],
) -> Option<Shortfall> {
    let count = matrix.items.len();
    let mut is_barrier = vec![false; count];
    for &item in barrier {
        *is_barrier.get_mut(item as usize)? = true;
        (matrix.items[item as usize].bounds().1 <= 1).then_some(())?;
    }
    // A group is *closed* if its items are all exact, and no option covers one of them alone.
    let mut is_open = Vec::from_iter(matrix.items.iter().map(|&item| item != Item::EXACT));
    let mut leaders = Vec::from_iter(0..count as u32);
    for option in options {
        option.iter().all(|&entry| !matrix.is_coloured(entry) && entry.mark <= 1).then_some(())?;
        match *option {
            [only] => is_open[only.item()] = true,
            [a, b] if is_barrier[a.item()] || is_barrier[b.item()] => {}
            [a, b] => {
                let root = leader(&mut leaders, a.item);
                leaders[root as usize] = leader(&mut leaders, b.item);
            }
            _ => return None,
        }
    }
    // By leader: whether the group's size is odd, and whether it is open.
    let mut groups = vec![(false, false); count];
    for item in (0..count).filter(|&item| !is_barrier[item]) {
        let group = &mut groups[leader(&mut leaders, item as u32) as usize];
        *group = (!group.0, group.1 || is_open[item]);
    }
    let needed = groups.iter().filter(|&&group| group == (true, false)).count() as i128;
    let available = is_barrier.iter().filter(|&&is_in| is_in).count() as i128;
    (needed > available).then_some(Shortfall { needed, available })
}

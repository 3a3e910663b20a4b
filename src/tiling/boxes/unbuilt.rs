//! The model of bricks that would pass the limits. It has no options, so a solution holds its packing in code.

use super::problem::{Boxes, Packing};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Brick;
use crate::limits;
use crate::model::{Model, Recipe, Solution};

pub(in crate::tiling) struct Unbuilt(pub Boxes);

/// Seven numbers for each copy, in an order that depends on the packing alone.
pub(in crate::tiling) fn coded(mut packing: Packing) -> Solution {
    crate::sort::by(&mut packing, Ord::cmp);
    Solution::coded(packing.into_iter().flat_map(|(kind, Brick { at, size: [width, height, depth] })| {
        [kind as u32, at.x as u32, at.y as u32, at.z as u32, width, height, depth]
    }))
}

pub(in crate::tiling) fn decoded(solution: &Solution) -> impl Iterator<Item = (usize, Brick)> {
    solution.options().as_chunks().0.iter().map(|&[kind, x, y, z, width, height, depth]| {
        (
            kind,
            Brick {
                at: [x, y, z].map(|at| at as i32).into(),
                size: [width, height, depth].map(|side| side as u32),
            },
        )
    })
}

impl Recipe for Unbuilt {
    fn build(&self) -> Model {
        Model::nameless(Default::default())
    }

    fn total_cost(&self, solution: &Solution) -> i64 {
        self.0.cost(decoded(solution).map(|copy| copy.0))
    }

    fn check_size(&self) -> Result<()> {
        let cause = "the puzzle is too large to list its placements, so only one solution or the cheapest can be found, with no checkpoint, and perhaps only by the strategy `auto`";
        Err(Error::new(ErrorKind::Unsupported, cause))
    }

    fn check_costs(&self) -> Result<()> {
        let cause = format!(
            "the costs can add up to more than {}; give the sizes in a larger unit, or lower `gap_cost`",
            limits::TOTAL_COST
        );
        if self.0.has_exact_costs() { Ok(()) } else { Err(Error::input(cause)) }
    }
}

//! Answers as JSON for a page, which arranges their parts to suit its screen.

use serde_json::{Value, json};

use crate::error::Result;
use crate::problem::Problem;
use crate::render::Picture;
use crate::render::svg::parts::{Part, icon_of};
use crate::solution::Solution;
use crate::solver::Odds;
use crate::tiling::Tiler;

fn listed(parts: Vec<Part>) -> Value {
    parts.into_iter().map(|(svg, caption)| json!({ "svg": svg, "caption": caption })).collect()
}

/// A tiling's views, its legend and, for a solid, the steps that build it or the reason why there are none. The
/// sheet has them all in one document.
pub fn picture(picture: Picture) -> Value {
    let (steps, cause) =
        picture.step_parts().map_or_else(|cause| (Vec::new(), Some(cause)), |steps| (steps, None));
    json!({
        "views": listed(picture.view_parts()),
        "legend": listed(picture.legend_parts()),
        "steps": listed(steps),
        "whyNoSteps": cause,
        "sheet": Picture::svg(&[picture]),
    })
}

/// A heat map for each piece, and the sheet of them all.
pub fn heat_maps(tiler: &Tiler, odds: &Odds) -> Result<Value> {
    let (puzzle, cells) = (tiler.puzzle(), tiler.cell_odds(odds)?);
    let maps = Picture::heat_maps(puzzle, &cells, odds.total());
    Ok(json!({
        "count": odds.total().to_string(),
        "maps": Value::from_iter(maps.iter().map(|(name, map)| json!({ "name": name, "views": listed(map.view_parts()) }))),
        "sheet": Picture::svg(&[Picture::of_heat_maps(maps, odds.total())]),
    }))
}

/// A puzzle's board with some pieces on it, as an SVG document. It shows half of a solution, or else just the given
/// pieces, since a puzzle that has those is spoilt by more.
pub fn thumbnail(tiler: &Tiler, solution: &Solution) -> String {
    let (start, tiling) = (tiler.start(), tiler.tiling(solution));
    let copies = tiling.copies().len();
    let is_solid = tiler.lattice().is_solid();
    let shown = if start.copies().len() > 0 {
        start
    } else {
        tiling.select(|copy| is_solid || copy % 2 == 0 || copies < 4)
    };
    icon_of(shown.picture())
}

/// A sudoku's side, the height of its boxes, and its cells with the clues or with a solution. Null for another problem.
pub fn sudoku_grid(problem: &Problem, solution: Option<&Solution>) -> Value {
    problem.sudoku_cells(solution).map_or(Value::Null, |cells| {
        let side = cells.len().isqrt();
        json!({ "side": side, "boxHeight": side.isqrt(), "cells": cells })
    })
}

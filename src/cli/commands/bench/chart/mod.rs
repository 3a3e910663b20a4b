//! A comparison as SVG: bars for a few problems, cactus plots for many, and lines for a range of sizes.

mod bars;
mod cactus;
mod canvas;
mod plot;
mod sizes;

use self::canvas::Canvas;
use super::cases::Case;
use crate::Comparison;
use crate::bench::comparison::Block;

/// The most problems that get bars.
const FEW_PROBLEMS: usize = 4;

impl Comparison {
    /// A chart, as an SVG document. Up to four problems get a bar for each row, and more get a cactus plot for
    /// each task. What it looks like may change between releases. It needs the feature `cli`.
    pub fn svg(&self) -> String {
        let blocks = shown(self);
        let mut canvas = Canvas::new(&blocks);
        if blocks.len() <= FEW_PROBLEMS {
            bars::draw(&mut canvas, &blocks)
        } else {
            cactus::draw(&mut canvas, &blocks)
        }
        canvas.finish()
    }
}

/// The chart of the command's own cases.
pub(super) fn svg(comparison: &Comparison, cases: &[Case]) -> String {
    let blocks = shown(comparison);
    let size = |block: &Block| cases.iter().find(|case| case.name == block.problem)?.size.as_ref();
    let Some(sized) = blocks.iter().map(|block| Some((size(block)?, block))).collect::<Option<Vec<_>>>()
    else {
        return comparison.svg();
    };
    let mut canvas = Canvas::new(&blocks);
    sizes::draw(&mut canvas, &sized);
    canvas.finish()
}

fn shown(comparison: &Comparison) -> Vec<Block<'_>> {
    let mut blocks = comparison.blocks();
    blocks.iter_mut().for_each(|block| block.rows.retain(|row| !row.is_unconfirmed()));
    blocks
}

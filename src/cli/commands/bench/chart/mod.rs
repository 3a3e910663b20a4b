//! A comparison as SVG: bars for a few problems, and cactus plots for many.

mod bars;
mod cactus;
mod canvas;

use self::canvas::Canvas;
use crate::Comparison;

/// The most problems that get bars.
const FEW_PROBLEMS: usize = 4;

impl Comparison {
    /// A chart, as an SVG document. Up to four problems get a bar for each row, and more get a cactus plot for
    /// each task. What it looks like may change between releases. It needs the feature `cli`.
    pub fn svg(&self) -> String {
        let mut blocks = self.blocks();
        blocks.iter_mut().for_each(|block| block.rows.retain(|row| !row.is_unconfirmed()));
        let mut canvas = Canvas::new(&blocks);
        if blocks.len() <= FEW_PROBLEMS {
            bars::draw(&mut canvas, &blocks)
        } else {
            cactus::draw(&mut canvas, &blocks)
        }
        canvas.finish()
    }
}

//! A plot of time against size for each problem.

use super::canvas::{BOLD, Canvas, START, fitted};
use super::plot::{self, Series};
use crate::bench::comparison::Block;

/// Each block comes with the names of its problem and its board. The boards of one problem ascend.
pub(super) fn draw(canvas: &mut Canvas, blocks: &[(&[String; 2], &Block)]) {
    for own in blocks.chunk_by(|a, b| a.0[0] == b.0[0]) {
        let mut series = Series::new();
        for (column, (_, block)) in own.iter().enumerate() {
            block.rows.iter().for_each(|row| series.entry(row.strategy).or_default().push((column, row)));
        }
        canvas.paragraph(BOLD, &format!("{} ({})", fitted(&own[0].0[0], 72), own[0].1.task));
        let labels = Vec::from_iter(own.iter().map(|(names, _)| names[1].clone()));
        plot::draw(canvas, &series, &labels, "board, in order of area");
    }
    canvas.paragraph(
        START,
        "Elapsed time on a logarithmic scale; lower is better. A cross is a run that was stopped.",
    );
}

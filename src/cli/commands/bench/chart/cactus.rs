//! A cactus plot for each task: each strategy's times, in ascending order.

use indexmap::IndexSet;

use super::canvas::{BOLD, Canvas, START};
use super::plot::{self, Series};
use crate::bench::comparison::{Block, Row};
use crate::sort;

pub(super) fn draw(canvas: &mut Canvas, blocks: &[Block]) {
    for task in IndexSet::<_>::from_iter(blocks.iter().map(|block| block.task)) {
        let blocks = || blocks.iter().filter(|block| block.task == task);
        let mut series = Series::new();
        for row in blocks().flat_map(|block| &block.rows) {
            series.entry(row.strategy).or_default().push((0, row));
        }
        let order = |row: &Row| (!row.is_finished(), !row.is_stopped());
        for rows in series.values_mut() {
            sort::by(rows, |(_, a), (_, b)| order(a).cmp(&order(b)).then(a.seconds.total_cmp(&b.seconds)));
            rows.iter_mut().enumerate().for_each(|(rank, row)| row.0 = rank);
        }
        let problems = blocks().count();
        canvas
            .paragraph(BOLD, &format!("{task}: {problems} problem{}", if problems == 1 { "" } else { "s" }));
        let columns = series.values().map(Vec::len).fold(problems, usize::max);
        let labels = Vec::from_iter((1..=columns).map(|number| number.to_string()));
        plot::draw(canvas, &series, &labels, "problems finished");
    }
    canvas.paragraph(
        START,
        "Each line has a strategy's elapsed times in ascending order, so lower and longer is better.",
    );
    canvas.paragraph(START, "A cross is a run that was stopped.");
}

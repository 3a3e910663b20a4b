//! A bar for each row, on one logarithmic axis.

use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, Canvas, END, GRID, LETTER, LINE, MARGIN, MIDDLE, START, WIDTH, fitted};
use crate::bench::comparison::{Block, Row, time};

const NAME_COLUMNS: usize = 24;
/// Room is left for the words after the longest bar.
const RIGHT: f64 = WIDTH - 140.0;
const THICKNESS: f64 = 14.0;

pub(super) fn draw(canvas: &mut Canvas, blocks: &[Block]) {
    let rows = || blocks.iter().flat_map(|block| &block.rows);
    let longest = rows().map(|row| row.strategy.width().min(NAME_COLUMNS)).max().unwrap_or(0);
    let left = MARGIN + LETTER * (longest + 1) as f64;
    for block in blocks {
        canvas.paragraph(BOLD, &format!("{} ({})", fitted(block.problem, 72), block.task));
        let top = canvas.bottom;
        let bottom = top + LINE * block.rows.len() as f64;
        for (place, label) in canvas.ticks() {
            let x = left + place * (RIGHT - left);
            canvas.line([x, top], [x, bottom], GRID);
            canvas.text([x, bottom + LINE / 2.0], MIDDLE, &label);
        }
        for (index, row) in block.rows.iter().enumerate() {
            bar(canvas, row, [left, top + LINE * (index as f64 + 0.5)]);
        }
        canvas.bottom = bottom + 1.5 * LINE;
    }
    let mut key = String::from("Elapsed time on a logarithmic scale; shorter is better.");
    if rows().any(|row| row.runs > 1) {
        key += " Bars are medians, and lines the range.";
    }
    canvas.paragraph(START, &key);
}

fn bar(canvas: &mut Canvas, row: &Row, [left, y]: [f64; 2]) {
    canvas.text([left - LETTER, y], END, &fitted(row.strategy, NAME_COLUMNS));
    let colour = canvas.colour(row.strategy);
    let (style, words) = if row.is_finished() {
        (format!(r#"fill="{colour}" fill-opacity=".75""#), time(row.seconds))
    } else if row.is_stopped() {
        (
            format!(r#"fill="none" stroke="{colour}" stroke-dasharray="4 3""#),
            format!("stopped at {}", time(row.seconds)),
        )
    } else {
        return canvas.text([left + LETTER, y], r#"font-style="italic""#, &row.shown.outcome.word());
    };
    let [low, middle, high] = [row.range[0], row.seconds, row.range[1]]
        .map(|seconds| left + canvas.place(seconds) * (RIGHT - left));
    let (top, length) = (y - THICKNESS / 2.0, middle - left);
    canvas.add(format!(
        r#"<rect x="{left:.1}" y="{top:.1}" width="{length:.1}" height="{THICKNESS}" {style}/>"#
    ));
    if row.runs > 1 {
        let ends = format!("M{low:.1} {0:.1}v8M{high:.1} {0:.1}v8", y - 4.0);
        canvas.add(format!(r##"<path d="M{low:.1} {y:.1}H{high:.1}{ends}" stroke="#222"/>"##));
    }
    canvas.text([high + LETTER, y], START, &words);
}

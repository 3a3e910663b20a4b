//! A line for each strategy over a row of columns, with times on a logarithmic axis.

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, END, GRID, LETTER, LINE, MARGIN, MIDDLE, START, fitted};
use crate::bench::comparison::Row;

const LEFT: f64 = MARGIN + 48.0;
const RIGHT: f64 = 420.0;
const HEIGHT: f64 = 200.0;
const NAME_COLUMNS: usize = 16;
const MOST_LABELS: usize = 12;
/// Closed paths around the pen, so that the plots can be read without colour.
const MARKERS: [&str; 4] =
    ["m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7", "m0-5l4.5 8h-9", "m0-5l5 5-5 5-5-5"];

/// Each strategy's rows, each with its column, from left to right.
pub(super) type Series<'a> = IndexMap<&'a str, Vec<(usize, &'a Row<'a>)>>;

/// `labels` has one for each column, and `caption` says what they are.
pub(super) fn draw(canvas: &mut Canvas, series: &Series, labels: &[String], caption: &str) {
    let top = canvas.bottom + LINE / 2.0;
    let plot = Plot { columns: labels.len(), top, height: HEIGHT.max(LINE * series.len() as f64) };
    plot.axes(canvas, labels, caption);
    for (index, (strategy, rows)) in series.iter().enumerate() {
        plot.line(canvas, strategy, rows);
        legend(canvas, strategy, rows, top + LINE * index as f64);
    }
    canvas.bottom = top + plot.height + 2.0 * LINE;
}

struct Plot {
    columns: usize,
    top: f64,
    height: f64,
}

impl Plot {
    fn x(&self, column: usize) -> f64 {
        LEFT + (RIGHT - LEFT) * (column as f64 + 0.5) / self.columns as f64
    }

    fn y(&self, place: f64) -> f64 {
        self.top + self.height * (1.0 - place)
    }

    fn axes(&self, canvas: &mut Canvas, labels: &[String], caption: &str) {
        for (place, label) in canvas.ticks() {
            canvas.line([LEFT, self.y(place)], [RIGHT, self.y(place)], GRID);
            canvas.text([LEFT - 6.0, self.y(place)], END, &label);
        }
        let widest = labels.iter().map(|label| label.width()).max().unwrap_or(0);
        let room = ((RIGHT - LEFT) / (LETTER * (widest + 1) as f64)) as usize;
        let step = self.columns.div_ceil(room.clamp(1, MOST_LABELS));
        for number in (step..=self.columns).step_by(step) {
            canvas.text([self.x(number - 1), self.y(0.0) + LINE / 2.0], MIDDLE, &labels[number - 1]);
        }
        canvas.text([(LEFT + RIGHT) / 2.0, self.y(0.0) + 1.3 * LINE], MIDDLE, caption);
    }

    fn line(&self, canvas: &mut Canvas, strategy: &str, rows: &[(usize, &Row)]) {
        // Strategies stand a little apart, so that their crosses at the time limit all show.
        let shift = (canvas.index(strategy) % 8) as f64 - 3.5;
        let shift = shift * 4f64.min((RIGHT - LEFT) / self.columns as f64 / 9.0);
        let colour = canvas.colour(strategy);
        let mut corners = String::new();
        for &(column, row) in rows.iter().filter(|(_, row)| row.is_finished() || row.is_stopped()) {
            let [x, y] = [self.x(column), self.y(canvas.place(row.seconds))];
            if row.is_finished() {
                corners += &format!("{x:.1},{y:.1} ");
                marker(canvas, strategy, [x, y]);
            } else {
                let x = x + shift;
                canvas.add(format!(
                    r#"<path d="M{x:.1} {y:.1}m-3-3l6 6m0-6l-6 6" stroke="{colour}" stroke-width="1.5"/>"#
                ));
            }
        }
        canvas.add(format!(
            r#"<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="1.5"/>"#
        ));
    }
}

fn marker(canvas: &mut Canvas, strategy: &str, [x, y]: [f64; 2]) {
    let (shape, colour) = (MARKERS[canvas.index(strategy) % MARKERS.len()], canvas.colour(strategy));
    canvas.add(format!(r#"<path d="M{x:.1} {y:.1}{shape}z" fill="{colour}"/>"#));
}

fn legend(canvas: &mut Canvas, strategy: &str, rows: &[(usize, &Row)], y: f64) {
    let mut tally = IndexMap::from([("finished".to_owned(), 0)]);
    for (_, row) in rows {
        *tally
            .entry(if row.is_finished() { "finished".into() } else { row.shown.outcome.word() })
            .or_default() += 1;
    }
    let tally = Vec::from_iter(tally.iter().map(|(word, number)| format!("{number} {word}"))).join(", ");
    marker(canvas, strategy, [RIGHT + 18.0, y]);
    canvas.text([RIGHT + 28.0, y], START, &format!("{}: {tally}", fitted(strategy, NAME_COLUMNS)));
}

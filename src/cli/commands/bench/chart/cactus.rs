//! A cactus plot for each task: each strategy's times, in ascending order.

use indexmap::{IndexMap, IndexSet};

use super::canvas::{BOLD, Canvas, END, GRID, LINE, MARGIN, MIDDLE, START, fitted};
use crate::bench::comparison::{Block, Row};
use crate::sort;

const LEFT: f64 = MARGIN + 48.0;
const RIGHT: f64 = 420.0;
const HEIGHT: f64 = 200.0;
const NAME_COLUMNS: usize = 16;
const MOST_LABELS: usize = 12;
/// Closed paths around the pen, so that the plots can be read without colour.
const MARKERS: [&str; 4] =
    ["m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7", "m0-5l4.5 8h-9", "m0-5l5 5-5 5-5-5"];

pub(super) fn draw(canvas: &mut Canvas, blocks: &[Block]) {
    for task in IndexSet::<_>::from_iter(blocks.iter().map(|block| block.task)) {
        let blocks = || blocks.iter().filter(|block| block.task == task);
        let mut series = IndexMap::<&str, Vec<&Row>>::new();
        for row in blocks().flat_map(|block| &block.rows) {
            series.entry(row.strategy).or_default().push(row);
        }
        let problems = blocks().count();
        canvas
            .paragraph(BOLD, &format!("{task}: {problems} problem{}", if problems == 1 { "" } else { "s" }));
        let top = canvas.bottom + LINE / 2.0;
        let height = HEIGHT.max(LINE * series.len() as f64);
        let plot = Plot { problems: series.values().map(Vec::len).fold(problems, usize::max), top, height };
        plot.axes(canvas);
        for (index, (strategy, rows)) in series.into_iter().enumerate() {
            plot.series(canvas, strategy, &rows);
            legend(canvas, strategy, &rows, top + LINE * index as f64);
        }
        canvas.bottom = top + height + 2.0 * LINE;
    }
    canvas.paragraph(
        START,
        "Each line has a strategy's elapsed times in ascending order, so lower and longer is better.",
    );
    canvas.paragraph(START, "A cross is a run that was stopped.");
}

struct Plot {
    problems: usize,
    top: f64,
    height: f64,
}

impl Plot {
    fn x(&self, rank: usize) -> f64 {
        LEFT + (RIGHT - LEFT) * (rank as f64 + 0.5) / self.problems as f64
    }

    fn y(&self, place: f64) -> f64 {
        self.top + self.height * (1.0 - place)
    }

    fn axes(&self, canvas: &mut Canvas) {
        for (place, label) in canvas.ticks() {
            canvas.line([LEFT, self.y(place)], [RIGHT, self.y(place)], GRID);
            canvas.text([LEFT - 6.0, self.y(place)], END, &label);
        }
        let step = self.problems.div_ceil(MOST_LABELS);
        for number in (step..=self.problems).step_by(step) {
            canvas.text([self.x(number - 1), self.y(0.0) + LINE / 2.0], MIDDLE, &number.to_string());
        }
        canvas.text([(LEFT + RIGHT) / 2.0, self.y(0.0) + 1.3 * LINE], MIDDLE, "problems finished");
    }

    fn series(&self, canvas: &mut Canvas, strategy: &str, rows: &[&Row]) {
        let mut rows = Vec::from_iter(rows.iter().filter(|row| row.is_finished() || row.is_stopped()));
        sort::by(&mut rows, |a, b| a.is_stopped().cmp(&b.is_stopped()).then(a.seconds.total_cmp(&b.seconds)));
        // Strategies stand a little apart, so that their crosses at the time limit all show.
        let shift = (canvas.index(strategy) % 8) as f64 - 3.5;
        let shift = shift * 4f64.min((RIGHT - LEFT) / self.problems as f64 / 9.0);
        let colour = canvas.colour(strategy);
        let mut corners = String::new();
        for (rank, row) in rows.into_iter().enumerate() {
            let [x, y] = [self.x(rank), self.y(canvas.place(row.seconds))];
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

fn legend(canvas: &mut Canvas, strategy: &str, rows: &[&Row], y: f64) {
    let mut tally = IndexMap::from([("finished".to_owned(), 0)]);
    for row in rows {
        *tally
            .entry(if row.is_finished() { "finished".into() } else { row.shown.outcome.word() })
            .or_default() += 1;
    }
    let tally = Vec::from_iter(tally.iter().map(|(word, number)| format!("{number} {word}"))).join(", ");
    marker(canvas, strategy, [RIGHT + 18.0, y]);
    canvas.text([RIGHT + 28.0, y], START, &format!("{}: {tally}", fitted(strategy, NAME_COLUMNS)));
}

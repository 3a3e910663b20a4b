//! The line of progress on a terminal, and rough numbers for people.

use std::sync::Mutex;
use std::time::Instant;

use crate::{Count, Model, Progress, Solver};

use crate::cli::terminal;

/// Makes a solver draw its progress, if standard error is a terminal.
pub fn show(solver: Solver) -> Solver {
    show_after(String::new(), solver)
}

/// Draws the progress of one run of many. `stage` says which, and is drawn at once.
pub fn show_stage(stage: &str, solver: Solver) -> Solver {
    if terminal::can_show_status() {
        terminal::show_status(stage);
    }
    show_after(format!("{stage}: "), solver)
}

/// How far a task of so many like parts has got.
pub fn parts_done(done: usize, all: usize, parts: &str, start: Instant) -> String {
    let (words, seconds) = (format!("{done} of {all} {parts} done"), start.elapsed().as_secs_f64());
    if seconds < 1.0 { words } else { format!("{words} in {}", span(seconds)) }
}

fn show_after(prefix: String, solver: Solver) -> Solver {
    if !terminal::can_show_status() {
        return solver;
    }
    let (first, model) = (Mutex::new(None), solver.model().clone());
    solver.on_progress(move |progress| {
        // A resumed run starts with solutions that took it no time.
        let now = (progress.elapsed.as_secs_f64(), progress.solutions.to_f64());
        let (then, before) = first.lock().map_or(now, |mut first| {
            let since = first.filter(|first: &(f64, f64)| first.1 <= now.1).unwrap_or(now);
            *first.insert(since)
        });
        terminal::show_status(&(prefix.clone() + &line(progress, &model, (now.1 - before) / (now.0 - then))));
    })
}

fn line(progress: &Progress, model: &Model, rate: f64) -> String {
    let parts = [
        progress.share.map(|share| format!("{:.1}% done", (1000.0 * share).floor() / 10.0)),
        (progress.solutions != 0).then(|| format!("{} solutions", progress.solutions)),
        (rate >= 1.0).then(|| format!("{} a second", rough(&Count::from(rate as u64)))),
        progress.best_cost.map(|cost| format!("best cost {}", model.amount(cost))),
        progress.lower_bound.map(|bound| format!("lower bound {}", model.amount(bound))),
        Some(format!("{} so far", span(progress.elapsed.as_secs_f64()))),
        progress.remaining.map(|left| format!("about {} left", span(left.as_secs_f64()))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

/// A count to three figures.
pub fn rough(count: &Count) -> String {
    let digits = count.to_string();
    match digits.len() {
        ..=3 => digits,
        length @ 4..=6 => format!("{:0<length$}", &digits[..3]),
        length => format!("{}.{}e{}", &digits[..1], &digits[1..3], length - 1),
    }
}

/// A time to about two figures.
pub fn span(seconds: f64) -> String {
    let units = [("years", 31_557_600.0), ("days", 86400.0), ("h", 3600.0), ("min", 60.0), ("s", 1.0)];
    let (unit, size) = units.into_iter().find(|unit| seconds >= 2.0 * unit.1).unwrap_or(("ms", 1e-3));
    match seconds / size {
        number if seconds >= 1.0 && unit == "ms" => format!("{:.1} s", number / 1e3),
        number @ ..10.0 => format!("{number:.1} {unit}"),
        number @ ..1e4 => format!("{number:.0} {unit}"),
        number => format!("{number:.1e} {unit}"),
    }
}

//! Printing solutions, or why there is none.

use std::time::Duration;

use crate::{Picture, Problem, Reason, Record, Solution, Solver};

use crate::cli::args::{Drawing, Results};
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Output, write_file};
use crate::cli::terminal::{Screen, say};

/// The longest that looking for hints takes.
const HINT_TIME: Duration = Duration::from_secs(2);
/// The most pictures on one SVG sheet, and the pieces after which it takes no more. A larger one is slow to open.
const SHEET_PICTURES: usize = 1000;
const SHEET_PIECES: usize = 100_000;

/// Where solutions come from.
#[derive(Clone, Copy)]
pub enum Flow {
    /// From a search, after so many that earlier runs wrote.
    Live {
        earlier: u64,
    },
    Stored,
}

/// Writes solutions as they come, and returns how many there are in all.
pub fn write_all(
    problem: &Problem,
    results: &Results,
    drawing: &Drawing,
    costs: Costs,
    mut solutions: impl Iterator<Item = Result<Solution>>,
    flow: Flow,
) -> Result<u64> {
    let mut output = Output::open(results)?;
    let earlier = if let Flow::Live { earlier } = flow { earlier } else { 0 };
    let style = Style { problem, json: results.json, screen: output.screen, costs };
    let mut written = earlier;
    let mut sheet = Vec::new();
    let mut pieces = 0;
    let ended = loop {
        // What has been written is out before the search is waited for, or saves.
        let may_wait = solutions.size_hint().0 == 0 || written == earlier + 1;
        if matches!(flow, Flow::Live { .. }) && written > earlier && may_wait {
            output.flush()?;
        }
        let solution = match solutions.next().transpose() {
            Ok(Some(solution)) => solution,
            other => break other.map(drop),
        };
        // The watchdog has the limits of this search.
        let separable = problem.tiler().filter(|tiler| tiler.puzzle().is_separable());
        let disassembly =
            match separable.map(|tiler| tiler.tiling(&solution).disassembly(&Solver::new(tiler.model()))) {
                Some(Err(error)) => break Err(error.into()),
                found => found.and_then(|found| found.ok()?),
            };
        let record = disassembly.iter().fold(style.record(&solution), Record::with_moves);
        if drawing.svg.is_some() && sheet.len() < SHEET_PICTURES && pieces < SHEET_PIECES {
            sheet.extend(record.picture());
            pieces += solution.options().len();
        }
        output.write(style.lines(record, written))?;
        written += 1;
    };
    // A failed run leaves the output alone if it found nothing, or was only copying a stored listing.
    if ended.is_err() && (written == earlier || matches!(flow, Flow::Stored)) {
        return ended.map(|()| written);
    }
    output.end(ended.is_ok())?;
    if let Some(path) = &drawing.svg
        && !sheet.is_empty()
    {
        write_file(path, Picture::svg(&sheet), ended.is_ok())?;
        if written > sheet.len() as u64 {
            let (path, shown) = (path.display(), sheet.len());
            say(format_args!("warning: {path} shows only the first {shown} of the {written} solutions"));
        }
    }
    ended.map(|()| written)
}

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub problem: &'a Problem,
    pub json: bool,
    pub screen: Option<Screen>,
    pub costs: Costs,
}

#[derive(Clone, Copy)]
pub enum Costs {
    Hidden,
    Proved,
    Unproved { lower_bound: i64 },
}

impl<'a> Style<'a> {
    pub fn record(self, solution: &'a Solution) -> Record<'a> {
        match self.costs {
            Costs::Hidden => self.problem.record(solution),
            Costs::Proved => self.problem.record(solution).proved(),
            Costs::Unproved { lower_bound } => self.problem.record(solution).unproved(lower_bound),
        }
    }

    /// The lines of a solution that has so many before it.
    pub fn lines(self, record: Record, index: u64) -> String {
        if self.json {
            return record.json() + "\n";
        }
        // One blank line parts the layers of a box, so two part the boxes.
        let is_box = self.problem.tiler().is_some_and(|tiler| tiler.lattice().is_solid());
        let gap = match (index, is_box) {
            (0, _) => "",
            (_, false) => "\n",
            (_, true) => "\n\n",
        };
        match self.screen {
            Some(Screen { columns, has_colour: true }) => format!("{gap}{}\n", record.ansi(columns)),
            Some(Screen { columns, has_colour: false }) => format!("{gap}{}\n", record.plain(columns)),
            None => format!("{gap}{record}\n"),
        }
    }
}

/// Refuses to draw what has no picture.
pub fn check_drawing(problem: &Problem, drawing: &Drawing) -> Result {
    if drawing.svg.is_some() && problem.tiler().is_none() {
        return Err(Failure::error("--svg needs a puzzle with a board, and this problem has none"));
    }
    Ok(())
}

/// Says why a finished search found nothing, with hints if there is time to look for them.
pub fn explain(problem: &Problem, reason: Option<String>, time_left: Duration) -> Failure {
    let reason = problem.obstacle().or(reason);
    say(format_args!("no solution: {}", reason.as_deref().unwrap_or("the search was exhaustive")));
    if let Some(tiler) = problem.tiler()
        && let Some(label) = tiler.puzzle().labels().next()
        && let Some(&Reason::Area { required, most: Some(most), .. }) = tiler.obstacle()
        && let Some(surplus @ 1..) = (required as u64).checked_sub(most)
    {
        say(format_args!(
            "hint: the cells have labels, so take {surplus} off the board with a --leave for each, as in `--leave {label}`"
        ));
    }
    if let Some(tiler) = problem.tiler()
        && time_left > HINT_TIME
    {
        tiler.hints().iter().for_each(|hint| say(format_args!("hint: {hint}")));
    }
    Failure::Negative
}

//! A solution as it is printed.

use std::fmt;

use super::loaded::{Adapter, Problem};
use super::moves;
use crate::decimal::Decimal;
use crate::escape::is_obeyed;
use crate::model::{Model, Solution};
use crate::render::Picture;
use crate::sliding::Disassembly;

/// A solution in its problem's own terms, as the command prints it. It displays as plain text, with no line
/// break at the end.
///
/// ```
/// let problem = polycover::Source::new("two.dlx", "a b\na |4\nb\n").load()?;
/// let solution = problem.solver().solve()?.unwrap();
/// assert_eq!(problem.record(&solution).to_string(), "a\nb");
/// assert_eq!(problem.record(&solution).proved().json(), r#"{"options": [0, 1], "cost": 4, "proved": true}"#);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    problem: &'a Problem,
    solution: &'a Solution,
    cost: Cost,
    disassembly: Option<&'a Disassembly>,
}

#[derive(Clone, Copy, Debug)]
enum Cost {
    Hidden,
    Proved,
    Unproved { lower_bound: i64 },
}

impl Problem {
    /// A solution of this problem's model, ready to print. Printing another model's may panic.
    pub fn record<'a>(&'a self, solution: &'a Solution) -> Record<'a> {
        Record { problem: self, solution, cost: Cost::Hidden, disassembly: None }
    }
}

impl<'a> Record<'a> {
    /// Adds the moves that take it apart, which must be [its tiling's own](crate::Tiling::disassembly).
    #[must_use]
    pub fn with_moves(self, disassembly: &'a Disassembly) -> Self {
        Self { disassembly: Some(disassembly), ..self }
    }

    /// Adds the cost, as that of a solution that [`Solver::best`](crate::Solver::best) returned.
    #[must_use]
    pub fn proved(self) -> Self {
        Self { cost: Cost::Proved, ..self }
    }

    /// Adds the cost, as that of a solution from a search for the best that was stopped at this lower bound.
    #[must_use]
    pub fn unproved(self, lower_bound: i64) -> Self {
        Self { cost: Cost::Unproved { lower_bound }, ..self }
    }

    /// One line of JSON, which [`Problem::read_json`] reads back.
    pub fn json(&self) -> String {
        let mut json = String::with_capacity(64 + 96 * self.solution.options().len());
        json.push('{');
        self.problem.push_fields(&mut json, self.solution);
        match self.cost {
            Cost::Hidden => {}
            Cost::Proved => json += &format!(", \"cost\": {}, \"proved\": true", self.total_cost()),
            Cost::Unproved { lower_bound } => {
                let (cost, lower_bound) = (self.total_cost(), self.problem.model().amount(lower_bound));
                json += &format!(", \"cost\": {cost}, \"proved\": false, \"lower_bound\": {lower_bound}");
            }
        }
        self.disassembly.iter().for_each(|own| moves::push_json(&mut json, own));
        json + "}"
    }

    /// The picture, if the problem is a puzzle.
    pub fn picture(&self) -> Option<Picture> {
        let tiling = self.problem.tiler()?.tiling(self.solution);
        Some(self.disassembly.map_or_else(|| tiling.picture(), |own| tiling.picture_with_moves(own)))
    }

    /// The text for a 256-colour terminal that is so many columns wide.
    pub fn ansi(&self, columns: usize) -> String {
        self.picture().map_or_else(
            || self.to_string(),
            |picture| self.heading() + &picture.ansi(columns) + &self.moves(),
        )
    }

    /// The text for a terminal without colour that is so many columns wide.
    pub fn plain(&self, columns: usize) -> String {
        self.picture().map_or_else(
            || self.to_string(),
            |picture| self.heading() + &picture.plain(columns) + &self.moves(),
        )
    }

    /// The lines that follow the picture.
    fn moves(&self) -> String {
        let both = self.problem.tiler().zip(self.disassembly);
        both.map(|(tiler, own)| moves::text(&tiler.tiling(self.solution), own)).unwrap_or_default()
    }

    fn total_cost(&self) -> Decimal {
        let model = self.problem.model();
        model.amount(model.total_cost(self.solution))
    }

    fn heading(&self) -> String {
        match self.cost {
            Cost::Hidden => String::new(),
            Cost::Proved => format!("cost {}\n", self.total_cost()),
            Cost::Unproved { lower_bound } => {
                let lower_bound = self.problem.model().amount(lower_bound);
                format!("cost {}, unproved; lower bound {lower_bound}\n", self.total_cost())
            }
        }
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.heading())?;
        match &self.problem.adapter {
            Adapter::Model(model) => f.write_str(&option_lines(model, self.solution)),
            Adapter::Tiler(tiler) => write!(f, "{}{}", tiler.tiling(self.solution).picture(), self.moves()),
            Adapter::Sudoku(sudoku, form) => f.write_str(&form.filled(sudoku.grid(self.solution))),
        }
    }
}

/// A line for each option, as in a DLX file.
fn option_lines(model: &Model, solution: &Solution) -> String {
    if solution.options().is_empty() {
        return "| no option is chosen".into();
    }
    let mut text = String::with_capacity(32 * solution.options().len());
    for &option in solution.options() {
        let start = text.len();
        for ((item, colour), weight) in model.option(option).zip(model.weights(option)) {
            if weight > 1 {
                text += &format!("{weight}|");
            }
            text.push_str(item);
            colour.into_iter().for_each(|colour| text.extend([":", colour]));
            text.push(' ');
        }
        text.pop();
        // A terminal would obey a control character in a name.
        if !text[start..].bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
            let line = text.split_off(start);
            text.extend(line.chars().map(|c| if is_obeyed(c) { char::REPLACEMENT_CHARACTER } else { c }));
        }
        text.push('\n');
    }
    text.pop();
    text
}

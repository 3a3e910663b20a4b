//! Solutions as they are printed.

use polycover::{Lattice, Model, Solution, Tiling};

use crate::args::{Drawing, Results};
use crate::failure::{Result, say};
use crate::output::{Output, draw, push_array, push_cells, push_number, write_svg};
use crate::problem::Problem;

/// The most pictures on one SVG sheet.
const SHEET: usize = 1000;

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
    mut solutions: impl Iterator<Item = polycover::Result<Solution>>,
    flow: Flow,
) -> Result<u64> {
    let mut output = Output::open(results)?;
    let earlier = if let Flow::Live { earlier } = flow { earlier } else { 0 };
    let style = Style { problem, json: results.json, columns: output.columns, costs };
    let (mut record, mut written, mut sheet) = (String::new(), earlier, Vec::new());
    let ended = loop {
        // What has been written is out before the search is waited for, or saves.
        if matches!(flow, Flow::Live { .. }) && solutions.size_hint().0 == 0 {
            output.flush()?;
        }
        let solution = match solutions.next().transpose() {
            Ok(Some(solution)) => solution,
            other => break other.map(drop),
        };
        record.clear();
        style.push(&mut record, &solution, written);
        if let Problem::Puzzle(tiler) = problem {
            sheet.extend(
                (drawing.svg.is_some() && sheet.len() < SHEET).then(|| tiler.tiling(&solution).picture()),
            );
        }
        output.write(&record)?;
        written += 1;
    };
    output.flush()?;
    if let Some(path) = drawing.svg.as_ref().filter(|_| written > 0) {
        write_svg(path, &sheet)?;
        if written > SHEET as u64 {
            say(format_args!(
                "warning: {} shows only the first {SHEET} of the {written} solutions",
                path.display()
            ));
        }
    }
    Ok(ended.map(|()| written)?)
}

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub problem: &'a Problem,
    pub json: bool,
    /// The width of a terminal that has colour.
    pub columns: Option<usize>,
    pub costs: Costs,
}

#[derive(Clone, Copy)]
pub enum Costs {
    Hidden,
    Proved,
    Unproved { lower_bound: i64 },
}

impl Style<'_> {
    /// Appends a solution, which has so many before it.
    pub fn push(self, text: &mut String, solution: &Solution, index: u64) {
        let cost = || self.problem.model().total_cost(solution);
        if self.json {
            match self.problem {
                Problem::Model(_) => {
                    text.push_str("{\"options\": ");
                    push_array(text, solution.options().iter().copied(), push_number);
                }
                Problem::Puzzle(tiler) => push_pieces(text, &tiler.tiling(solution), tiler.lattice()),
            }
            match self.costs {
                Costs::Hidden => {}
                Costs::Proved => *text += &format!(", \"cost\": {}, \"proved\": true", cost()),
                Costs::Unproved { lower_bound } => {
                    *text +=
                        &format!(", \"cost\": {}, \"proved\": false, \"lower_bound\": {lower_bound}", cost())
                }
            }
            return text.push_str("}\n");
        }
        // One blank line parts the layers of a box, so two part the boxes.
        let is_box = matches!(self.problem, Problem::Puzzle(tiler) if tiler.lattice() == Lattice::Cube);
        text.push_str(if index == 0 {
            ""
        } else if is_box {
            "\n\n"
        } else {
            "\n"
        });
        match self.costs {
            Costs::Hidden => {}
            Costs::Proved => *text += &format!("cost {}\n", cost()),
            Costs::Unproved { lower_bound } => {
                *text += &format!("cost {}, unproved; lower bound {lower_bound}\n", cost())
            }
        }
        match self.problem {
            Problem::Model(model) => push_options(text, model, solution),
            Problem::Puzzle(tiler) => *text += &draw(&tiler.tiling(solution).picture(), self.columns),
        }
        text.push('\n');
    }
}

/// A line for each option, as in a DLX file.
fn push_options(text: &mut String, model: &Model, solution: &Solution) {
    text.push_str(if solution.options().is_empty() { "| no option is chosen" } else { "" });
    for (line, &option) in solution.options().iter().enumerate() {
        text.push_str(if line > 0 { "\n" } else { "" });
        for (place, (item, colour)) in model.option(option).enumerate() {
            let parts = [if place > 0 { " " } else { "" }, item]
                .into_iter()
                .chain(colour.into_iter().flat_map(|colour| [":", colour]));
            // A terminal would obey a control character in a name.
            text.extend(
                parts
                    .flat_map(str::chars)
                    .map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }),
            );
        }
    }
}

fn push_pieces(json: &mut String, tiling: &Tiling, lattice: Lattice) {
    json.push_str("{\"pieces\": ");
    push_array(json, tiling.pieces(), |json, piece| {
        json.push_str("{\"name\": ");
        if piece.name.chars().all(char::is_alphanumeric) {
            json.extend(["\"", piece.name, "\""]);
        } else {
            json.push_str(&serde_json::Value::from(piece.name).to_string());
        }
        json.push_str(", \"cells\": ");
        push_cells(json, piece.cells, lattice.coordinates());
        json.push('}');
    });
}

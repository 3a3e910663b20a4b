//! The library as the page's workers call it. `protocol.ts` has the type of each call and of its answer.

mod faults;
mod session;

use polycover::draft::{self, Reading};
use polycover::{Example, Puzzle, Result, Source};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use faults::fault;
use session::Session;

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    /// The last problem that was searched, under its JSON. Its model and its listing are kept until another comes.
    session: Option<(Value, Session)>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The arguments are a JSON list. The answer is JSON too, with either `value` or `fault`.
    pub fn call(&mut self, name: &str, arguments: &str) -> String {
        let arguments: Value = serde_json::from_str(arguments).unwrap_or_default();
        match self.answer(name, &arguments) {
            Ok(value) => json!({ "value": value }),
            Err(error) => json!({ "fault": fault(&error) }),
        }
        .to_string()
    }
}

impl Engine {
    fn answer(&mut self, name: &str, arguments: &Value) -> Result<Value> {
        let text = |index: usize| arguments[index].as_str().unwrap_or_default();
        let number = |index: usize| arguments[index].as_u64().unwrap_or_default() as usize;
        Ok(match name {
            "examples" => examples(),
            "thumbnail" => session::thumbnail(text(0))?,
            "versioned" => draft::versioned(text(0)).into(),
            "migrated" => {
                let labels = list(&arguments[1]).filter_map(|label| Some(label.as_str()?.to_owned()));
                draft::migrated(text(0), &Vec::from_iter(labels)).into()
            }
            "view" => view(text(0), &reading(&arguments[1]), number(2)),
            "edit" => draft::edit(text(0), &arguments[1])?.into(),
            "move" => draft::moved(text(0), text(1), &arguments[2])?.into(),
            "game" => draft::game(text(0), number(1), number(2))?,
            "hint" => draft::hint(text(0), text(1), &session::configured)?,
            _ => self.session(&arguments[0])?.answer(name, &arguments[1])?,
        })
    }

    fn session(&mut self, question: &Value) -> Result<&mut Session> {
        self.session.take_if(|known| known.0 != *question);
        Ok(match &mut self.session {
            Some(known) => &mut known.1,
            none => {
                let text = question["text"].as_str().unwrap_or_default();
                let (problem, _) = reading(&question["reading"]).load(text)?;
                let problem = if question["isSeparable"] == true { problem.separable()? } else { problem };
                &mut none.insert((question.clone(), Session::new(problem))).1
            }
        })
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn reading(fields: &Value) -> Reading {
    Reading {
        file: fields["file"].as_str().unwrap_or_default().into(),
        format: fields["format"].as_str().and_then(|name| name.parse().ok()),
        header: fields["header"].as_bool(),
        problem: fields["problem"].as_u64().map(|number| number as usize),
    }
}

/// The texts of those that are one exact-cover problem, by name.
fn examples() -> Value {
    let problems = Example::ALL.iter().filter(|example| Source::example(example.name()).is_ok());
    problems.map(|example| (example.name(), draft::untitled(example.text()))).collect()
}

/// What can be drawn of a text, or why nothing can; and any mistake in it.
fn view(text: &str, reading: &Reading, piece: usize) -> Value {
    if reading.is_puzzle(text) { puzzle_view(text, piece) } else { problem_view(text, reading) }
}

fn puzzle_view(text: &str, piece: usize) -> Value {
    let drawing = draft::view(text, piece);
    let puzzle = Puzzle::from_toml(text);
    json!({
        "format": "puzzle",
        "lattice": puzzle.as_ref().ok().map(draft::lattice),
        "hasCosts": puzzle.as_ref().is_ok_and(draft::has_costs),
        "drawing": drawing.as_ref().ok(),
        "obstacle": drawing.as_ref().err().map(fault),
        "mistake": puzzle.and_then(|puzzle| draft::check_size(&puzzle)).as_ref().err().map(fault),
    })
}

fn problem_view(text: &str, reading: &Reading) -> Value {
    let (problem, has_others) = match reading.load(text) {
        Ok(loaded) => loaded,
        Err(error) => return json!({ "mistake": fault(&error) }),
    };
    let model = problem.model();
    // A BurrTools file's warning names a setting that the page shows beside its answers.
    let warning = problem.warnings().next().filter(|_| problem.tiler().is_none());
    json!({
        "format": problem.format().map(|format| format.to_string()),
        "lattice": problem.tiler().map(|tiler| tiler.lattice().to_string()),
        "hasCosts": (0..model.option_count()).any(|option| model.cost(option) != 0),
        "hasOthers": has_others,
        "size": [model.item_count(), model.option_count()],
        "sudoku": draft::sudoku_grid(&problem, None),
        "warning": warning.map(|warning| warning.strip_prefix(&reading.file).unwrap_or(warning).trim_start_matches(": ")),
    })
}

//! The library as the page's workers call it. Each answer is JSON, with a `fault` in place of the rest if it fails.

mod session;

use polycover::draft::{self, is_puzzle};
use polycover::{Error, Example, Model, Puzzle, Remedy, Source};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

fn fault(error: &Error) -> Value {
    // The page shows the line itself, so the message's copy of it is left out.
    let is_excerpt =
        |line: &&str| line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|');
    let mut message =
        Vec::from_iter(error.to_string().lines().filter(|line| !is_excerpt(line)).map(String::from));
    message.extend(error.remedy().and_then(advice).map(String::from));
    json!({ "message": message.join("; "), "line": error.line() })
}

/// The page has no settings, so it advises a change of the text, or the command.
fn advice(remedy: Remedy) -> Option<&'static str> {
    match remedy {
        Remedy::SayHeader | Remedy::SayWhetherHeader => Some("begin with a row of names, such as `a,b`"),
        Remedy::NameFormat | Remedy::ReadAs(_) => Some("the polycover command can be told the format"),
        Remedy::LoadAll => Some("the polycover command answers many at once"),
        Remedy::NameLattice => Some("name it with the key `lattice`"),
        Remedy::MakeOptional => Some("`0:1|item` in the first line makes an item optional"),
        _ => None,
    }
}

fn answer(result: polycover::Result<Value>) -> String {
    result.unwrap_or_else(|error| json!({ "fault": fault(&error) })).to_string()
}

/// Those that are one exact-cover problem.
#[wasm_bindgen]
pub fn examples() -> String {
    let problems = Example::ALL.iter().filter(|example| Source::example(example.name()).is_ok());
    answer(Ok(
        json!({ "examples": Vec::from_iter(problems.map(|own| json!({ "name": own.name(), "text": own.text() }))) }),
    ))
}

#[wasm_bindgen]
pub fn versioned(text: &str) -> String {
    answer(Ok(json!({ "text": draft::versioned(text) })))
}

#[wasm_bindgen]
pub fn migrated(text: &str, leave: Vec<String>) -> String {
    answer(Ok(json!({ "text": draft::migrated(text, &leave) })))
}

/// What can be drawn of a text, or why nothing can; and any mistake in it.
#[wasm_bindgen]
pub fn view(text: &str, piece: usize, orientation: usize) -> String {
    answer(Ok(if is_puzzle(text) { puzzle_view(text, piece, orientation) } else { model_view(text) }))
}

fn puzzle_view(text: &str, piece: usize, orientation: usize) -> Value {
    let drawing = draft::view(text, piece, orientation);
    let puzzle = Puzzle::from_toml(text);
    json!({
        "isPuzzle": true,
        "hasCosts": puzzle.as_ref().is_ok_and(draft::has_costs),
        "drawing": drawing.as_ref().ok(),
        "obstacle": drawing.as_ref().err().map(fault),
        "mistake": puzzle.and_then(|puzzle| draft::check_size(&puzzle)).as_ref().err().map(fault),
    })
}

fn model_view(text: &str) -> Value {
    let problem = Source::new("text", text).load();
    let has_costs = |model: &Model| (0..model.option_count()).any(|option| model.cost(option) != 0);
    let mistake = match &problem {
        Ok(problem) => problem.warnings().next().map(|warning| json!({ "message": warning, "line": null })),
        Err(error) => Some(fault(error)),
    };
    json!({
        "isPuzzle": false,
        "hasCosts": problem.is_ok_and(|problem| has_costs(problem.model())),
        "drawing": null,
        "obstacle": null,
        "mistake": mistake,
    })
}

#[wasm_bindgen]
pub fn edit(text: &str, edit: &str) -> String {
    answer(draft::edit(text, edit).map(|text| json!({ "text": text })))
}

//! The searches of one problem.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use polycover::{
    Distinct, Event, Picture, Problem, Puzzle, Result, Solution, Solutions, Solver, Source, draft,
};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::answer;

/// A quarter of what WebAssembly can address. Phones give a page little more.
const MEMORY_LIMIT: u64 = 1 << 30;

#[wasm_bindgen]
extern "C" {
    /// The worker defines it.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(json: &str);
}

#[wasm_bindgen]
pub struct Session {
    problem: Result<Problem>,
    listing: Option<Solutions>,
}

fn configured(solver: Solver) -> Solver {
    solver
        .memory_limit(MEMORY_LIMIT)
        .on_progress(|progress| report_progress(&json!({ "share": progress.share }).to_string()))
}

fn key(solution: &Solution) -> String {
    format!("{:?}", solution.options())
}

fn shown(problem: &Problem, solution: &Solution) -> Value {
    let record = problem.record(solution);
    let svg = record.picture().map(|picture| Picture::svg(&[picture]));
    let cost = problem.model().amount(problem.model().total_cost(solution)).to_string();
    json!({ "solution": { "key": key(solution), "text": record.to_string(), "svg": svg, "cost": cost } })
}

/// Runs a search for one solution, and says why if there is none.
fn one(problem: &Problem, search: impl FnOnce(Solver) -> Result<Option<Solution>>) -> Result<Value> {
    let proof = Arc::new(OnceLock::new());
    let heard = proof.clone();
    let solver = configured(problem.solver()).observe(move |event| {
        if let Event::Refuted(why) = event {
            heard.get_or_init(|| why.to_string());
        }
    });
    if let Some(solution) = search(solver)? {
        return Ok(shown(problem, &solution));
    }
    let reason = problem.obstacle().or(proof.get().cloned()).unwrap_or_else(|| "every way was tried".into());
    let hints =
        Vec::from_iter(problem.tiler().iter().flat_map(|tiler| tiler.hints()).map(|hint| hint.to_string()));
    Ok(json!({ "solution": null, "reason": reason, "hints": hints }))
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Self {
        let puzzle = || {
            let puzzle = Puzzle::from_toml(text)?;
            draft::check_size(&puzzle).and_then(|()| puzzle.tiler()).map(Problem::from)
        };
        Self {
            problem: if draft::is_puzzle(text) { puzzle() } else { Source::new("text", text).load() },
            listing: None,
        }
    }

    /// A solution whose key is none of those that were seen.
    pub fn next(&mut self, seen: Vec<String>) -> String {
        let seen = HashSet::<String>::from_iter(seen);
        answer(self.problem.clone().and_then(|problem| {
            if seen.is_empty() {
                self.listing = None;
                return one(&problem, |solver| solver.solve());
            }
            let listing = match &mut self.listing {
                Some(listing) => listing,
                none => none.insert(configured(problem.solver()).solutions()?),
            };
            let fresh = listing
                .find(|solution| !solution.as_ref().is_ok_and(|solution| seen.contains(&key(solution))))
                .transpose();
            // A listing that has failed would look finished the next time.
            let fresh = fresh.inspect_err(|_| self.listing = None)?;
            Ok(fresh.map_or(json!({ "solution": null }), |solution| shown(&problem, &solution)))
        }))
    }

    pub fn best(&self) -> String {
        answer(self.problem.clone().and_then(|problem| one(&problem, |solver| Ok(solver.best(1)?.pop()))))
    }

    pub fn count(&self, is_distinct: bool) -> String {
        answer(self.problem.clone().and_then(|problem| {
            let solver = if is_distinct { problem.distinct_solver(Distinct::All)? } else { problem.solver() };
            let count = configured(solver).count()?;
            Ok(json!({ "count": count.to_string(), "reason": (count == 0).then(|| problem.obstacle()) }))
        }))
    }
}

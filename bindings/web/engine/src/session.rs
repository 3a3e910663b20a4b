//! The searches of one problem.

use std::sync::{Arc, OnceLock};

use polycover::{Distinct, Event, Problem, Puzzle, Result, Solution, Solutions, Solver, draft};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::list;

/// A quarter of what WebAssembly can address. Phones give a page little more.
const MEMORY_LIMIT: u64 = 1 << 30;
const THUMBNAIL_TICKS: u64 = 30_000_000;

#[wasm_bindgen]
extern "C" {
    /// The worker defines it.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(share: Option<f64>, solutions: &str);
}

pub fn configured(solver: Solver) -> Solver {
    let solver = solver.memory_limit(MEMORY_LIMIT);
    solver.on_progress(|progress| report_progress(progress.share, &progress.solutions.to_string()))
}

pub fn thumbnail(text: &str) -> Result<Value> {
    let tiler = Puzzle::from_toml(text)?.tiler()?;
    // Where cells may stay empty, the first solution may be an empty board, and the best may take long to prove.
    let solution = match draft::has_costs(tiler.puzzle()) {
        true => tiler
            .solver()
            .tick_limit(THUMBNAIL_TICKS)
            .best(1)
            .unwrap_or_else(|stop| stop.best_so_far().into())
            .pop(),
        false => tiler.solver().solve()?,
    };
    Ok(solution.map(|solution| draft::thumbnail(&tiler, &solution)).into())
}

/// What an event says of why there is no solution.
fn heard_of(problem: &Problem, event: Event) -> Option<String> {
    match event {
        Event::Refuted(why) => Some(problem.explain(why).to_string()),
        Event::Inseparable(1..) => {
            Some("the pieces fit, but no assembly comes apart by straight slides".into())
        }
        _ => None,
    }
}

pub struct Session {
    problem: Problem,
    listing: Option<Solutions>,
}

fn key(solution: &Solution) -> String {
    format!("{:?}", solution.options())
}

impl Session {
    pub fn new(problem: Problem) -> Self {
        Self { problem, listing: None }
    }

    pub fn answer(&mut self, name: &str, argument: &Value) -> Result<Value> {
        let problem = &self.problem;
        match name {
            "next" if argument[0].is_null() => {
                self.listing = None;
                self.one(&|solver| solver.solve())
            }
            "next" => self.next(argument),
            "best" => self.one(&|solver| Ok(solver.best(1)?.pop())),
            "count" => {
                let solver = if *argument == true {
                    problem.distinct_solver(Distinct::All)?
                } else {
                    problem.solver()
                };
                Ok(configured(solver).count()?.to_string().into())
            }
            "odds" => problem.tiler().map_or(Ok(Value::Null), |tiler| {
                tiler.check_cell_odds()?;
                draft::heat_maps(tiler, &configured(tiler.solver()).odds()?)
            }),
            _ => Ok(Value::Null),
        }
    }

    fn shown(&self, solution: &Solution) -> Value {
        let (problem, record) = (&self.problem, self.problem.record(solution));
        json!({ "solution": {
            "key": key(solution),
            "text": record.to_string(),
            "picture": record.picture().map(draft::picture),
            "sudoku": draft::sudoku_grid(problem, Some(solution)),
            "cost": problem.model().amount(problem.model().total_cost(solution)).to_string(),
        } })
    }

    /// Runs a search for one solution, and says why if there is none.
    fn one(&self, search: &dyn Fn(Solver) -> Result<Option<Solution>>) -> Result<Value> {
        let (problem, proof) = (&self.problem, Arc::new(OnceLock::new()));
        let (heard, subject) = (proof.clone(), problem.clone());
        let solver = configured(problem.solver()).observe(move |event| {
            heard_of(&subject, event).into_iter().for_each(|why| drop(heard.set(why)));
        });
        if let Some(solution) = search(solver)? {
            return Ok(self.shown(&solution));
        }
        let mut reasons =
            vec![problem.obstacle().or(proof.get().cloned()).unwrap_or("every way was tried".into())];
        reasons.extend(problem.tiler().iter().flat_map(|tiler| tiler.hints()).map(|hint| hint.to_string()));
        Ok(json!({ "reasons": reasons }))
    }

    /// A solution whose key is none of those that were seen.
    fn next(&mut self, seen: &Value) -> Result<Value> {
        let seen = Vec::from_iter(list(seen).filter_map(Value::as_str));
        let is_seen = |solution: &Solution| seen.contains(&&*key(solution));
        let listing = match &mut self.listing {
            Some(listing) => listing,
            none => none.insert(configured(self.problem.solver()).solutions()?),
        };
        let fresh = listing.find(|solution| !solution.as_ref().is_ok_and(is_seen));
        // A listing that has failed would look finished the next time.
        let fresh = fresh.transpose().inspect_err(|_| self.listing = None)?;
        Ok(fresh.map_or(json!({}), |solution| self.shown(&solution)))
    }
}

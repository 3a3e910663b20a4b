//! `solve` and `sample`.

use polycover::{Distinct, Lattice, Model, Solution, Solver, Tiling};

use crate::args::{self, Drawing, Results, Search};
use crate::failure::{Result, say};
use crate::limits::Limits;
use crate::output::{Output, check_paths, push_array, push_cells, push_number, write_svg};
use crate::problem::{Problem, needs_puzzle};

/// The most pictures on one SVG sheet.
const SHEET: usize = 1000;

pub fn solve(args: &args::Solve) -> Result {
    let listing = Listing::load(&args.problem, &args.search, &args.results, &args.drawing)?;
    let solver = listing.solver(args.classes.distinct)?;
    match args.limit.unwrap_or(if args.all { u64::MAX } else { 1 }) {
        1 => listing.write(std::iter::from_fn(|| solver.solve().transpose()), 1),
        limit => listing.write(solver.solutions()?, limit),
    }
}

pub fn sample(args: &args::Sample) -> Result {
    let listing = Listing::load(&args.problem, &args.search, &args.results, &args.drawing)?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    if args.search.means.verbose {
        say(format_args!("seed {seed}"));
    }
    listing.write(listing.solver(None)?.samples(seed)?, args.limit)
}

struct Listing<'a> {
    problem: Problem,
    limits: Limits<'a>,
    search: &'a Search,
    results: &'a Results,
    drawing: &'a Drawing,
}

impl<'a> Listing<'a> {
    fn load(
        problem: &args::Problem,
        search: &'a Search,
        results: &'a Results,
        drawing: &'a Drawing,
    ) -> Result<Self> {
        let limits = Limits::enforce(&search.means);
        check_paths(problem.file.as_ref(), &[&results.output, &drawing.svg])?;
        match Problem::load(problem)? {
            Problem::Model(_) if drawing.svg.is_some() => Err(needs_puzzle("--svg")),
            problem => Ok(Self { problem, limits, search, results, drawing }),
        }
    }

    fn solver(&self, distinct: Option<Distinct>) -> Result<Solver> {
        Ok(self.limits.configure(self.problem.solver(distinct)?.strategy(self.search.strategy)))
    }

    /// Writes up to `limit` solutions, or says why there is none.
    fn write(&self, solutions: impl Iterator<Item = polycover::Result<Solution>>, limit: u64) -> Result {
        let Self { problem, results, drawing, .. } = self;
        let mut solutions = solutions.take(limit.try_into().unwrap_or(usize::MAX));
        let mut output = Output::open(results)?;
        let (mut record, mut written, mut sheet) = (String::new(), 0, Vec::new());
        let ended = loop {
            if solutions.size_hint().0 == 0 {
                output.flush()?;
            }
            let solution = match solutions.next().transpose() {
                Ok(Some(solution)) => solution,
                other => break other.map(drop),
            };
            record.clear();
            record.push_str(if written > 0 && !results.json { "\n" } else { "" });
            match problem {
                Problem::Model(_) if results.json => {
                    record.push_str("{\"options\": ");
                    push_array(&mut record, solution.options().iter().copied(), push_number);
                    record.push('}');
                }
                Problem::Model(model) => push_options(&mut record, model, &solution),
                Problem::Puzzle(tiler) => {
                    let tiling = tiler.tiling(&solution);
                    if results.json {
                        push_pieces(&mut record, &tiling, tiler.lattice());
                    } else {
                        // One blank line parts the layers of a box, so two part the boxes.
                        record.push_str(if written > 0 && tiler.lattice() == Lattice::Cube {
                            "\n"
                        } else {
                            ""
                        });
                        record.push_str(&output.draw(&tiling.picture()));
                    }
                    sheet.extend((drawing.svg.is_some() && written < SHEET).then(|| tiling.picture()));
                }
            }
            record.push('\n');
            output.write(&record)?;
            written += 1;
        };
        let time_left = self.limits.release();
        output.flush()?;
        if let Some(path) = drawing.svg.as_ref().filter(|_| written > 0) {
            write_svg(path, &sheet)?;
            if written > SHEET {
                say(format_args!(
                    "warning: {} shows only the first {SHEET} of the {written} solutions",
                    path.display()
                ));
            }
        }
        ended?;
        if written == 0 { Err(problem.explain(time_left)) } else { Ok(()) }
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
    json.push('}');
}

//! `solve`, `best` and `sample`.

use polycover::{Distinct, Solution, Solver};

use crate::args::{self, Drawing, Results, Search};
use crate::failure::{Result, say};
use crate::limits::Limits;
use crate::output::{Output, check_paths, write_svg};
use crate::problem::{Problem, needs_puzzle};
use crate::record::{Costs, Style};

/// The most pictures on one SVG sheet.
const SHEET: u64 = 1000;

pub fn solve(args: &args::Solve) -> Result {
    let listing = Listing::load(&args.problem, &args.search, &args.results, &args.drawing)?;
    let solver = listing.solver(args.classes.distinct)?;
    match args.limit.unwrap_or(if args.all { u64::MAX } else { 1 }) {
        1 => listing.write(std::iter::from_fn(|| solver.solve().transpose()), 1, Costs::Hidden),
        limit => listing.write(solver.solutions()?, limit, Costs::Hidden),
    }
}

pub fn best(args: &args::Best) -> Result {
    let listing = Listing::load(&args.problem, &args.search, &args.results, &args.drawing)?;
    let best = listing.solver(None)?.best(args.limit.try_into().unwrap_or(usize::MAX));
    listing.limits.release();
    match best {
        Ok(best) => listing.write(best.into_iter().map(Ok), args.limit, Costs::Proved),
        Err(error) => {
            let Some(lower_bound) = error.lower_bound() else { return Err(error.into()) };
            let found = error.best_so_far().iter().cloned().map(Ok);
            listing.write(found.chain([Err(error.clone())]), u64::MAX, Costs::Unproved { lower_bound })
        }
    }
}

pub fn sample(args: &args::Sample) -> Result {
    let listing = Listing::load(&args.problem, &args.search, &args.results, &args.drawing)?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    if args.search.means.verbose {
        say(format_args!("seed {seed}"));
    }
    listing.write(listing.solver(None)?.samples(seed)?, args.limit, Costs::Hidden)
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
    fn write(
        &self,
        solutions: impl Iterator<Item = polycover::Result<Solution>>,
        limit: u64,
        costs: Costs,
    ) -> Result {
        let Self { problem, results, drawing, .. } = self;
        let mut solutions = solutions.take(limit.try_into().unwrap_or(usize::MAX));
        let mut output = Output::open(results)?;
        let style = Style { problem, json: results.json, columns: output.columns, costs };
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
            style.push(&mut record, &solution, written);
            if let Problem::Puzzle(tiler) = problem {
                sheet.extend(
                    (drawing.svg.is_some() && written < SHEET).then(|| tiler.tiling(&solution).picture()),
                );
            }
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

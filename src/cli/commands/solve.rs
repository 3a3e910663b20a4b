//! `solve`, `best` and `sample`.

use std::time::Duration;

use crate::{Picture, Problem, Solution, Solver, StopReason};

use crate::cli::args::{self, Drawing, Results, Saving, Search, Sliding};
use crate::cli::failure::{Failure, Result};
use crate::cli::input::{self, is_dash};
use crate::cli::limits::Limits;
use crate::cli::listing::{Costs, Flow, Style, check_drawing, explain, write_all};
use crate::cli::output::{Output, Paths, check_appending, check_paths, write_file};
use crate::cli::terminal::say;

pub fn solve(args: &args::Solve) -> Result {
    let checkpoint = &args.saving.checkpoint;
    if checkpoint.is_some() && !args.all {
        return Err(Failure::error("with `solve`, --checkpoint needs --all"));
    } else if checkpoint.is_some() && args.drawing.svg.is_some() {
        return Err(Failure::error(
            "with `solve`, --checkpoint does not go with --svg, since a sheet cannot be resumed",
        ));
    }
    let file = args.results.output.as_ref().filter(|path| !is_dash(path));
    if let (Some(checkpoint), None) = (checkpoint, file) {
        check_appending(checkpoint)?;
    }
    let listing = Listing::load(
        (&args.problem, &args.sliding),
        &args.search,
        &args.results,
        &args.drawing,
        &args.saving,
    )?;
    let solver =
        listing.limits.saving(listing.configure(args.classes.solver(&listing.problem)?), &args.saving);
    let solver = args.seed.into_iter().fold(solver, Solver::seed);
    if args.conflict {
        return listing.write_conflict(&solver);
    }
    match (args.limit.unwrap_or(if args.all { u64::MAX } else { 1 }), checkpoint, file) {
        (1, ..) => listing.write(std::iter::from_fn(|| solver.solve().transpose()), 1),
        (_, Some(_), Some(path)) => {
            let style = Style {
                problem: &listing.problem,
                json: args.results.json,
                screen: None,
                costs: Costs::Hidden,
            };
            let format = if style.json { "json" } else { "text" };
            let written = solver.write_solutions(path, format, |out, solution, index| {
                out.write_all(style.lines(style.record(solution), index).as_bytes())
            })?;
            listing.conclude(written)
        }
        (_, Some(_), None) => {
            let solutions = solver.solutions()?;
            let earlier = solutions.earlier();
            let written = write_all(
                &listing.problem,
                &args.results,
                &args.drawing,
                Costs::Hidden,
                solutions.map(|solution| Ok(solution?)),
                Flow::Live { earlier },
            )?;
            if earlier > 0 {
                say(format_args!("{earlier} solutions were written by earlier runs"));
            }
            listing.conclude(written)
        }
        (limit, ..) => listing.write(solver.solutions()?, limit),
    }
}

pub fn best(args: &args::Best) -> Result {
    let listing = Listing::load(
        (&args.problem, &Sliding::default()),
        &args.search,
        &args.results,
        &args.drawing,
        &args.saving,
    )?;
    let best = listing
        .limits
        .saving(listing.configure(listing.problem.solver()), &args.saving)
        .best_within(args.limit.try_into().unwrap_or(usize::MAX), args.gap.unwrap_or(0.0));
    listing.limits.lift_memory_limit();
    let (found, costs) = match &best {
        Ok((found, bound)) => {
            (&found[..], bound.map_or(Costs::Proved, |lower_bound| Costs::Unproved { lower_bound }))
        }
        Err(error) => {
            (error.best_so_far(), Costs::Unproved { lower_bound: error.lower_bound().ok_or(error)? })
        }
    };
    let stopped = |error: &crate::Error| match error.lower_bound() {
        Some(bound) => Failure::Stopped(format!(
            "{error}; no solution costs less than {}",
            listing.problem.model().amount(bound)
        )),
        None => error.into(),
    };
    // Millions of solutions take longer to print than a limit or a signal allows.
    let in_time = found.iter().enumerate().map(|(index, solution)| match &best {
        _ if index == 0 || !listing.limits.is_overdue() => Ok(solution.clone()),
        Ok(_) => Err(Failure::Stopped(format!(
            "the run ended with {index} of the {} solutions written",
            found.len()
        ))),
        Err(error) => Err(stopped(error)),
    });
    let solutions = in_time.chain(best.as_ref().err().map(|error| Err(stopped(error))));
    let Listing { problem, results, drawing, .. } = &listing;
    listing.conclude(write_all(problem, results, drawing, costs, solutions, Flow::Live { earlier: 0 })?)
}

pub fn sample(args: &args::Sample) -> Result {
    let listing = Listing::load(
        (&args.problem, &Sliding::default()),
        &args.search,
        &args.results,
        &args.drawing,
        &Saving::default(),
    )?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    if args.search.resources.verbose {
        say(format_args!("seed {seed}"));
    }
    listing.write(listing.configure(listing.problem.solver()).samples(seed)?, args.limit)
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
        (problem, sliding): (&args::Problem, &Sliding),
        search: &'a Search,
        results: &'a Results,
        drawing: &'a Drawing,
        saving: &Saving,
    ) -> Result<Self> {
        let limits = Limits::enforce(&search.resources);
        check_paths(problem.file.as_deref(), Paths::of(results).drawing(drawing).saving(saving))?;
        let problem = input::load_sliding(problem, sliding)?;
        check_drawing(&problem, drawing)?;
        Ok(Self { problem, limits, search, results, drawing })
    }

    fn configure(&self, solver: Solver) -> Solver {
        self.limits.configure(self.search.apply(solver))
    }

    /// Writes up to `limit` solutions, or says why there is none.
    fn write(&self, solutions: impl Iterator<Item = crate::Result<Solution>>, limit: u64) -> Result {
        let solutions = solutions.take(limit.try_into().unwrap_or(usize::MAX)).map(|solution| Ok(solution?));
        let Self { problem, results, drawing, .. } = self;
        self.conclude(write_all(
            problem,
            results,
            drawing,
            Costs::Hidden,
            solutions,
            Flow::Live { earlier: 0 },
        )?)
    }

    /// Writes a conflict or, if there is none, a solution.
    fn write_conflict(&self, solver: &Solver) -> Result {
        let Self { problem, limits, results, drawing, .. } = self;
        let conflict = match solver.solve_or_conflict()? {
            Ok(solution) => return self.write(std::iter::once(Ok(solution)), 1),
            Err(conflict) => conflict,
        };
        limits.lift_memory_limit();
        limits.lift_time_limit();
        let mut output = Output::open(results)?;
        output.write(
            if results.json { problem.conflict_json(&conflict) } else { problem.conflict_text(&conflict) }
                + "\n",
        )?;
        output.end(conflict.is_minimal())?;
        if let Some((path, picture)) = drawing.svg.as_ref().zip(problem.conflict_picture(&conflict)) {
            write_file(path, Picture::svg(&[picture]), conflict.is_minimal())?;
        }
        if let Some(reason) = conflict.stop_reason() {
            let cause = format!("{}, so the conflict is perhaps not minimal", reason.cause());
            if reason == StopReason::Cancelled {
                return Err(Failure::Stopped(cause));
            }
            say(cause);
        }
        Err(explain(problem, limits.reason(problem), Duration::ZERO))
    }

    fn conclude(&self, written: u64) -> Result {
        self.limits.lift_memory_limit();
        let time_left = self.limits.lift_time_limit();
        if written == 0 {
            Err(explain(&self.problem, self.limits.reason(&self.problem), time_left))
        } else {
            Ok(())
        }
    }
}

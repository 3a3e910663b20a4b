//! What a child of `bench` does. It has its parent's command line, a step in the environment, and any
//! file of its problem on standard input.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::{Boards, Export, Family, Measurement, Outcome, Problem, Source, Task};
use serde::{Deserialize, Serialize};

use super::cases::{Case, Origin};
use crate::cli::args::{self, Results};
use crate::cli::failure::{Failure, Result};
use crate::cli::input;
use crate::cli::invocation::Invocation;
use crate::cli::limits::Limits;
use crate::cli::output::Output;

const VARIABLE: &str = "POLYCOVER_BENCH_STEP";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Step {
    pub case: usize,
    pub action: Action,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Action {
    /// Load the problem, and say what is wrong with it.
    Check,
    /// Write it as DLX.
    Export,
    /// Run the method with this number, and write a [`Report`].
    Run(usize),
}

impl Step {
    pub fn of_this_process() -> Option<Self> {
        serde_json::from_str(&env::var(VARIABLE).ok()?).ok()
    }

    pub fn command(self) -> std::io::Result<Command> {
        let Invocation { program, words } = Invocation::own();
        let mut command = Command::new(program);
        command.args(words.iter().skip(1)).env(VARIABLE, serde_json::to_string(&self)?);
        Ok(command)
    }

    pub fn carry_out(self, args: &args::Bench, cases: &[Case]) -> Result {
        let case =
            cases.get(self.case).ok_or_else(|| Failure::error(format_args!("{VARIABLE} must not be set")))?;
        let mut resources = args.resources.clone();
        // Most peers have one thread.
        resources.threads = resources.threads.or((!args.peer.is_empty()).then_some(1));
        if matches!(self.action, Action::Run(_)) {
            resources.time_limit = Some(args.time_limit());
        } else if case.is_generated() || matches!(self.action, Action::Export) {
            resources.time_limit = None;
        }
        let limits = Limits::enforce(&resources);
        let problem = self.load(case)?;
        let solver = args.classes.solver(&problem)?;
        let mut output = Output::open(&Results::default())?;
        match self.action {
            Action::Check => {}
            Action::Export => {
                problem.model().check_size()?;
                output.write_with(|out| problem.model().export(Export::Dlx, out))?;
            }
            Action::Run(method) => {
                let solver =
                    case.methods.get(method).into_iter().fold(solver, |solver, method| method.apply(solver));
                let run =
                    Measurement::take(&limits.configure(solver.use_symmetry(!args.no_symmetry)), case.task);
                output.write_with(|out| Ok(serde_json::to_writer(out, &Report::of(run))?))?;
            }
        }
        output.finish()
    }

    fn load(self, case: &Case) -> Result<Problem> {
        let passed = |name: &str| input::read(Path::new("-")).map(|file| Source::new(name, file.bytes()));
        match (&case.origin, self.action) {
            (Origin::Suite(_), Action::Run(_)) => Ok(passed("suite.dlx")?.load()?),
            (Origin::Suite(generate), _) => Ok(Source::new("suite.dlx", generate()).load()?),
            (Origin::Given(problem), _) => {
                let source = match &problem.file {
                    Some(path) => Some(input::with_flags(passed(&input::name_of(path))?, problem)),
                    None => input::source(problem)?,
                };
                let loaded = input::load_from(problem, source.as_ref())?;
                let Some(board) = problem.reading.board.as_ref().filter(|_| source.is_some()) else {
                    return Ok(loaded);
                };
                let lacking = "--board needs a puzzle with a board, and this problem has none";
                let own = loaded.tiler().ok_or_else(|| Failure::error(lacking))?;
                let family = Family::on_boards(own.puzzle().clone(), Boards::parse(board, None)?)?;
                Ok(problem
                    .reading
                    .leave
                    .iter()
                    .try_fold(family, |own, label| own.leave(label))?
                    .tiler(0)?
                    .into())
            }
        }
    }
}

/// A [`Measurement`] on its way to the parent.
#[derive(Serialize, Deserialize)]
pub struct Report {
    ending: Ending,
    seconds: f64,
    statistics: [Option<u64>; 4],
}

#[derive(Serialize, Deserialize)]
enum Ending {
    Count(String),
    Solvable(bool),
    Cost(Option<String>),
    Stopped(String, String),
    Unsupported(String),
    Wrong(String),
    Failed(String),
}

impl Report {
    fn of(run: Measurement) -> Self {
        let ending = match run.outcome {
            Outcome::Count(count) => Ending::Count(count.to_string()),
            Outcome::Solvable(solvable) => Ending::Solvable(solvable),
            Outcome::Cost(_) | Outcome::DecimalCost(_) => {
                Ending::Cost(run.outcome.cost().map(|cost| cost.to_string()))
            }
            Outcome::Stopped { reason, at_least } => Ending::Stopped(reason, at_least.to_string()),
            Outcome::Unsupported(reason) => Ending::Unsupported(reason),
            Outcome::Wrong(reason) => Ending::Wrong(reason),
            other => Ending::Failed(other.reason().unwrap_or_default().into()),
        };
        Self { ending, seconds: run.seconds, statistics: [run.nodes, run.ticks, run.threads, run.symmetries] }
    }

    /// `seconds` are those of the whole process.
    pub fn read(json: &str, task: Task, seconds: f64) -> Option<Measurement> {
        let report: Self = serde_json::from_str(json).ok()?;
        let outcome = match report.ending {
            Ending::Count(count) => Outcome::Count(count.parse().ok()?),
            Ending::Solvable(solvable) => Outcome::Solvable(solvable),
            Ending::Cost(cost) => Outcome::of_cost(cost.map(|cost| cost.parse()).transpose().ok()?),
            Ending::Stopped(reason, at_least) => {
                Outcome::Stopped { reason, at_least: at_least.parse().ok()? }
            }
            Ending::Unsupported(reason) => Outcome::Unsupported(reason),
            Ending::Wrong(reason) => Outcome::Wrong(reason),
            Ending::Failed(reason) => Outcome::Failed(reason),
        };
        let mut run = Measurement::new(task, outcome, seconds);
        run.setup_seconds = Some((seconds - report.seconds).max(0.0));
        [run.nodes, run.ticks, run.threads, run.symmetries] = report.statistics;
        Some(run)
    }
}

//! Starting the children of `bench`, and turning their ends into measurements.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{Count, Measurement, Outcome, Task};

use super::cases::Case;
use super::child::{Action, Report, Step};
use super::process::{self, Ended};
use super::strays::Strays;
use crate::cli::args::{self, Peer};
use crate::cli::failure::{Failure, Result};
use crate::cli::input::{self, is_dash};
use crate::cli::signals;
use crate::cli::terminal::say;

/// A strategy stops by itself, with its statistics, and is killed only this long after its limit.
const GRACE: Duration = Duration::from_secs(2);
const TOO_LATE: &str = "the time limit ended the run, so the answer is unknown";

/// What a child gets on standard input.
pub enum Input {
    Nothing,
    Path(PathBuf),
    /// A file with no name, so that nothing is left of it, however this process ends.
    Temporary(File),
}

impl Input {
    fn open(&self) -> io::Result<Stdio> {
        Ok(match self {
            Self::Nothing => Stdio::null(),
            Self::Path(path) => File::open(path)?.into(),
            Self::Temporary(file) => rewound(file)?.into(),
        })
    }
}

fn rewound(file: &File) -> io::Result<File> {
    let mut file = file.try_clone()?;
    file.rewind().map(|()| file)
}

pub struct Runner<'a> {
    args: &'a args::Bench,
    strays: Strays,
}

impl<'a> Runner<'a> {
    pub fn new(args: &'a args::Bench) -> Self {
        Self { args, strays: Strays::adopt() }
    }

    /// Keeps a copy of a file that can be read only once.
    pub fn input(case: &Case) -> Result<Input> {
        Ok(match case.file() {
            None => Input::Nothing,
            Some(path) => {
                let unreadable = |cause| {
                    Failure::error(format_args!(
                        "cannot read {}: {cause}",
                        input::name_of(path).escape_debug()
                    ))
                };
                input::check_not_example(path)?;
                let mut file: Box<dyn Read> = if is_dash(path) {
                    Box::new(io::stdin())
                } else {
                    Box::new(File::open(path).map_err(unreadable)?)
                };
                if !is_dash(path) && path.is_file() && !path.starts_with("/dev") {
                    Input::Path(path.into())
                } else {
                    let mut copy = temporary()?;
                    io::copy(&mut file, &mut copy).map_err(unreadable)?;
                    Input::Temporary(copy)
                }
            }
        })
    }

    /// Sees that a problem loads, and returns its warnings.
    pub fn check(&self, case: &Case, input: &Input) -> Result<String> {
        if case.is_generated() {
            return Ok(String::new());
        }
        succeeded(&self.step(case, Action::Check, input, Duration::MAX)?.0).map(String::from)
    }

    pub fn export(&self, case: &Case, input: &Input) -> Result<Input> {
        let (ended, dlx) = self.step(case, Action::Export, input, Duration::MAX)?;
        succeeded(&ended).map(|_| Input::Temporary(dlx))
    }

    pub fn strategy(&self, case: &Case, method: usize, input: &Input) -> Result<Measurement> {
        let (ended, report) =
            self.step(case, Action::Run(method), input, self.args.time_limit().saturating_add(GRACE))?;
        if self.args.resources.verbose {
            ended.errors.lines().for_each(|line| say(format_args!("{}: {line}", case.methods[method])));
        }
        let report = rewound(&report).and_then(io::read_to_string).map_err(cannot_run)?;
        let run = Report::read(&report, case.task, ended.seconds).unwrap_or_else(|| {
            // Its watchdog ends it with a message and no report.
            let stop = ended.errors.lines().last().and_then(|line| line.strip_prefix("stopped: "));
            Measurement::new(case.task, stop.map_or_else(|| failure(&ended), stopped), ended.seconds)
        });
        Ok(with_usage(run, &ended))
    }

    /// `answer` is that of the strategies, if one has finished.
    pub fn peer(
        &self,
        case: &Case,
        peer: &Peer,
        dlx: &Input,
        answer: Option<&Outcome>,
    ) -> Result<Measurement> {
        let [shell, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
        let mut command = Command::new(shell);
        command.args([flag, &peer.command]).stdout(Stdio::piped());
        let number = match answer {
            Some(Outcome::Count(count)) => Some(count.to_string()),
            _ => answer.and_then(Outcome::cost).map(|cost| cost.to_string()),
        };
        let ended = self.run(command, dlx, self.args.time_limit(), number)?;
        let outcome =
            if ended.status.success() && !ended.is_late { Outcome::Finished } else { failure(&ended) };
        if let Outcome::Failed(reason) = &outcome {
            say(format_args!("warning: the peer `{}` failed: {reason}", peer.name.escape_debug()));
        }
        let mut run = Measurement::new(case.task, outcome, ended.seconds);
        let has_number = case.task != Task::Solve && answer != Some(&Outcome::Cost(None));
        run.confirmed = has_number.then_some(ended.has_printed_number);
        Ok(with_usage(run, &ended))
    }

    /// Also returns the child's standard output.
    fn step(&self, case: &Case, action: Action, input: &Input, limit: Duration) -> Result<(Ended, File)> {
        let output = temporary()?;
        let mut command = Step { case: case.number, action }.command().map_err(cannot_run)?;
        command.stdout(output.try_clone().map_err(cannot_run)?);
        Ok((self.run(command, input, limit, None)?, output))
    }

    fn run(
        &self,
        mut command: Command,
        input: &Input,
        limit: Duration,
        number: Option<String>,
    ) -> Result<Ended> {
        command.stdin(input.open().map_err(cannot_run)?);
        let ended = process::run(command, limit, number, &self.strays).map_err(cannot_run)?;
        match signals::received() {
            Some(_) => Err(Failure::Stopped("the run was interrupted, so the answer is unknown".into())),
            None => Ok(ended),
        }
    }
}

fn temporary() -> Result<File> {
    tempfile::tempfile().map_err(|cause| Failure::writing("a temporary file", &cause))
}

fn cannot_run(cause: io::Error) -> Failure {
    Failure::error(format_args!("cannot start a run: {cause}"))
}

/// A step's warnings, or its failure as this process's own.
fn succeeded(ended: &Ended) -> Result<&str> {
    let errors = ended.errors.trim_end();
    let after = |label: &str| errors.split_once(label).map(|(_, message)| message.to_owned());
    match ended.status.code() {
        Some(0) => Ok(errors),
        Some(3) => Err(Failure::Stopped(after("stopped: ").unwrap_or_default())),
        _ => Err(Failure::Error(
            after("error: ").unwrap_or_else(|| format!("loading ended with {}", ended.status)),
        )),
    }
}

fn stopped(reason: &str) -> Outcome {
    Outcome::Stopped { reason: reason.into(), at_least: Count::default() }
}

fn failure(ended: &Ended) -> Outcome {
    const SHOWN: usize = 200;
    let last_words = ended.errors.lines().rfind(|line| !line.trim().is_empty()).map(|line| {
        format!(
            "; it said: {}",
            crate::escape::printable(&String::from_iter(line.trim().chars().take(SHOWN)))
        )
    });
    if ended.is_late {
        stopped(TOO_LATE)
    } else {
        Outcome::Failed(format!("{}{}", ended.status, last_words.unwrap_or_default()))
    }
}

fn with_usage(mut run: Measurement, ended: &Ended) -> Measurement {
    run.cpu_seconds = Some(ended.cpu_seconds);
    run.peak_bytes = Some(ended.peak_bytes);
    run
}
